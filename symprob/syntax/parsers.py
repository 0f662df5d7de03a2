"""Loads a grammar, and keeps its parsing tables in the user's cache folder."""

from __future__ import annotations

import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import lark
from lark import Lark
from platformdirs import user_cache_path


def grammar_folder() -> Path:
    """The one in the installed package, or else the one in the checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "grammar" if (package / "grammar").is_dir() else package.parent / "grammar"


def build(name: str, **options: Any) -> Lark:
    """A new LALR parser for `grammar/NAME.lark`, with Lark's options."""
    return Lark((grammar_folder() / f"{name}.lark").read_text("utf-8"), parser="lalr", **options)


@cache
def parser(name: str, **options: Any) -> Lark:
    """Like `build`, but loading the tables takes a twentieth of the time that making them does."""
    settings = sorted((key, value) for key, value in options.items() if isinstance(value, str | int | tuple))
    key = (grammar_folder() / f"{name}.lark").read_bytes() + repr((settings, lark.__version__, sys.version)).encode()
    tables = user_cache_path("symprob") / f"{name}-{zlib.crc32(key):08x}.tables"
    if tables.is_file():
        with suppress(OSError):
            return build(name, cache=str(tables), **options)
    # Another process may be starting too, so the file appears only once it is complete.
    draft = tables.with_suffix(f".{os.getpid()}")
    try:
        tables.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        built = build(name, cache=str(draft), **options)
        draft.replace(tables)
    except OSError:
        return build(name, **options)
    return built
