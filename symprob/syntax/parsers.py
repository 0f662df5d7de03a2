"""Loads a grammar, and keeps its parsing tables in the user's cache folder."""

from __future__ import annotations

import os
import pickle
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
    """Like `build`, but quick after the first run. The options must pickle, since they are kept with the tables."""
    settings = pickle.dumps((options, lark.__version__, sys.version))
    key = zlib.crc32((grammar_folder() / f"{name}.lark").read_bytes() + settings)
    tables = user_cache_path("symprob") / f"{name}-{key:08x}.tables"
    # A missing or damaged file can fail in any way, and is simply made again.
    with suppress(Exception), tables.open("rb") as file:
        return Lark.load(file)
    built = build(name, **options)
    # Another process may be starting too, so the file appears only once it is complete.
    draft = tables.with_suffix(f".{os.getpid()}-{id(built)}")
    with suppress(OSError):
        tables.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            built.save(file)
        draft.replace(tables)
    return built
