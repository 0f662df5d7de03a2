"""Text as people type it, made clean without moving anything to another line or column."""

from __future__ import annotations

import re
import unicodedata

from symprob.syntax.limits import MOST_CHARACTERS
from symprob.terms.errors import InputError

_QUOTED_OR_ODD = re.compile(r'["＂](?:[^"＂\\\n]|\\.)*["＂]|[“„][^“”"\n]*[”“"]|«[^«»\n]*»|[#＃"＂].*|[^\t\n -~]')
_PLAIN = dict(zip("。、【】’‘′ʹ−–—‐‑\u200b\u2060\ufeff\u00adµ𝔼", ".,[]''''-----    μE", strict=True))
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x19\ud800-\udfff]")


def unified(text: str) -> str:
    """With one kind of line end and one spelling for each accented letter. Errors quote this text."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"the problem is longer than the limit of {MOST_CHARACTERS:,} characters", 1, 1)
    text = unicodedata.normalize("NFC", text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    if found := _NOT_TEXT.search(text):
        line, column = text.count("\n", 0, found.start()) + 1, found.start() - text.rfind("\n", 0, found.start())
        raise InputError("this is not UTF-8 text. Save the problem as plain text, in UTF-8", line, column)
    return text


def plain(text: str) -> str:
    """Full-width and typeset characters as their keyboard forms, except in quotes."""
    return text if text.isascii() and "\f" not in text else _QUOTED_OR_ODD.sub(_plain, text)


def _plain(found: re.Match[str]) -> str:
    piece = found.group()
    if piece[0] in "#＃":
        return f"#{piece[1:]}"
    if len(piece) > 1:
        return '"' + piece[1:-1] + ('"' if piece[-1] in '"＂”“»' else piece[-1])
    if piece in _PLAIN:
        return _PLAIN[piece]
    if piece.isspace():
        return " "
    if "\uff01" <= piece <= "\uff5e" or "\U0001d400" <= piece <= "\U0001d7ff":
        return unicodedata.normalize("NFKC", piece)
    return piece
