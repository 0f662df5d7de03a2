"""Terms as text. `printer` makes boxes of a term, and a table for each target spells them."""

from __future__ import annotations

from symprob.terms.nodes import Term
from symprob.terms.spelling.boxes import Target, concatenate, respelt, speller
from symprob.terms.spelling.printer import Printer
from symprob.terms.wording import Text

ASCII = {"−": "-", "×": "*", "≠": "!=", "≤": "<=", "≥": ">=", "∈": "in", "→": "->"}
TYPED: Target[str] = {
    **dict.fromkeys(("digits", "letter", "word", "function", "text", "slash", "open", "close", "gap"), str),
    **dict.fromkeys(("binary", "relation", "connective"), respelt(ASCII, " {} ")),
    **dict.fromkeys(("row", "fence"), concatenate),
    "sign": respelt(ASCII),
    "comma": "{} ".format,
    "power": "{}^{}".format,
}
_PRINTER, _spelt = Printer(), speller(TYPED)


def plain(term: Term) -> str:
    """The language's own spelling, which reads back as the same term. Decimals always have a point."""
    return _spelt(_PRINTER.box(term))


def plain_text(text: Text) -> str:
    return "".join(piece if isinstance(piece, str) else plain(piece) for piece in text)
