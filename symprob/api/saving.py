"""Writing the output file: never over an input, and whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from symprob.render import EXTENSIONS, PICTURES
from symprob.terms.errors import InputError


def format_of(output: Path, format: str | None) -> str:
    """The format that was asked for, or else the one that the file's extension picks."""
    suffix = output.suffix.lower()
    picked = EXTENSIONS.get(suffix)
    if picked in PICTURES:
        if format not in (None, "typst"):
            raise InputError(f"a {suffix} file is made through Typst: leave the format out, or write {format} as text")
        return picked
    if suffix and not (format or picked):
        raise InputError(f"no format has the extension {suffix}: use one of {', '.join(EXTENSIONS)}, or name a format")
    return format or picked or "text"


def protect(output: Path, inputs: Iterable[str | int | Path]) -> None:
    """Refuses an output that is one of the inputs, by any name or link."""
    for name in inputs:
        with suppress(OSError):
            if output.is_file() and os.path.samestat(output.stat(), os.stat(name)):
                raise InputError(
                    "this is an input, so it is not overwritten; give the output another name", file=str(output)
                )


def save(output: Path, content: str | bytes) -> None:
    if isinstance(content, str):
        content = content.encode(errors="backslashreplace")
    try:
        if output.exists() and not output.is_file():
            output.write_bytes(content)  # a pipe or a device is not to be replaced
            return
        target = Path(os.path.realpath(output))
        draft = target.with_name(f".symprob-{os.urandom(6).hex()}")
        try:
            draft.write_bytes(content)
            if target.exists():
                open(target, "ab").close()  # a read-only file stays as it is
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as fault:
        raise InputError(f"cannot write the file: {fault.strerror}", file=str(output)) from None
