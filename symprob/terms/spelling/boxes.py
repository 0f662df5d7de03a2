"""What the printer makes of a term: boxes, whose brackets and order are settled. A target only spells them.

A leaf holds text: `digits`, `letter` (italic), `word` (a user's name, upright), `function`, `text` (our own words),
`sign`, `large` (∑), `binary`, `relation`, `connective` (and, or), `slash`, `comma`, `open`, `close`, and the spaces
`gap` (between factors), `kern` and `indent`.

The others hold boxes: `row`, `fence` (open, body, close), `power`, the marks `changed`, `wrong` and `boxed`, and, on a
page only, `fraction`, `minor` and `major` (a fraction within one, in small type and in full size), `subscript`,
`limits` (sign, low, high), `scripts` (the same, side by side), `root`, `overline`, `binomial`, `cases` (value,
condition, ...), `stack` (lines), `brace` (body, label) and `reason` (lines of small type). A web page adds `live` (an
`index`, a number), for a number that a slider changes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from symprob.terms.tree import remembered

Box = tuple[str, "str | tuple[Box, ...]"]
Spelt = TypeVar("Spelt")
Target = Mapping[str, Callable[..., Spelt]]
"""For each form of box, a function of a leaf's text or of the parts as already spelt."""

GAP: Box = ("gap", " ")
COMMA: Box = ("comma", ",")
SEMICOLON: Box = ("comma", ";")
EQUALS: Box = ("relation", "=")
BAR: Box = ("relation", "|")
DOTS: Box = ("sign", "…")
NOTHING: Box = ("row", ())


def speller(target: Target[Spelt]) -> Callable[[Box], Spelt]:
    """Spells a box for the target. Each line of a proof repeats most of the line above, so spellings are remembered."""

    @remembered
    def spell(box: Box) -> Spelt:
        form, content = box
        return target[form](content) if isinstance(content, str) else target[form](*map(spell, content))

    return spell


def row(*parts: Box) -> Box:
    return ("row", parts)


def joined(sign: Box, parts: Iterable[Box]) -> Box:
    spaced = [box for part in parts for box in (sign, part)]
    return spaced[1] if len(spaced) == 2 else ("row", tuple(spaced[1:]))


def fence(body: Box, brackets: str = "()") -> Box:
    return ("fence", (("open", brackets[0]), body, ("close", brackets[1])))


def call(name: str, body: Box, brackets: str = "()") -> Box:
    return row(("letter" if len(name) == 1 and name.isascii() else "function", name), fence(body, brackets))


def first_leaf(box: Box) -> Box:
    while box[1] and not isinstance(box[1], str):
        box = box[1][0]
    return box


def concatenate(*parts: str) -> str:
    return "".join(parts)


def respelt(spellings: Mapping[str, str], template: str = "{}") -> Callable[[str], str]:
    """For a target's table: a sign as the target spells it, or else as itself."""
    return lambda sign: template.format(spellings.get(sign, sign))
