"""What a drawing is made of. Lengths are in ems, from its top left corner, with y downwards."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from symprob.algebra.approximate import magnitude
from symprob.answers.figures.records import ASKED, OBSERVED, Known
from symprob.terms.nodes import Record, Relation, Term
from symprob.terms.wording import Text

Length = Any
"""A float or, on a page with sliders, a formula in their values."""
Point = tuple[Length, Length]

SMALL = 0.88
COLOURS = {
    "ink": "222222",
    "rule": "8a8f98",
    "paper": "ffffff",
    "blank": "f1f2f4",
    "shade": "e2e4e8",
    ASKED: "c8500a",
    OBSERVED: "1f66b0",
    f"{ASKED}-fill": "f08a3c",
    f"{OBSERVED}-fill": "9cc4ec",
    f"{ASKED}-tint": "fbd3b0",
    f"{OBSERVED}-tint": "dfecfa",
}
"""Orange and blue stay apart for colour-blind readers, and differ in lightness for a printer without colour."""


class Rectangle(Record, frozen=True):
    x: Length
    y: Length
    width: Length
    height: Length
    fill: str = ""
    colour: str = ""
    weight: float = 0.05
    radius: float = 0


class Path(Record, frozen=True):
    """A line through the points or, with a `fill`, the polygon that they enclose."""

    points: tuple[Point, ...]
    colour: str = "rule"
    weight: float = 0.05
    dashed: bool = False
    fill: str = ""


class Writing(Record, frozen=True):
    """One line, whose middle is at `y`, and whose `start`, `middle` or `end` is at `x`."""

    x: Length
    y: Length
    text: Text
    anchor: str = "middle"
    colour: str = "ink"
    size: float = 1

    @property
    def baseline(self) -> Length:
        return self.y + 0.3 * self.size


Shape = Rectangle | Path | Writing


class Drawing(Record, frozen=True):
    """Later shapes cover earlier ones."""

    width: float
    height: float
    shapes: tuple[Shape, ...]


class Easel:
    """What a geometry needs of its page: the room, the width of a label, and numbers to measure and to print.

    A page with sliders answers with formulas, so that the same geometry moves.
    """

    def __init__(self, measure: Callable[[Text], float], room: float, height: float, lang: str) -> None:
        self.measure, self.room, self.height, self.lang = measure, room, height, lang

    def scale(self, drawing: Drawing, largest: float = 1) -> float:
        return min(largest, self.room / drawing.width, self.height / drawing.height)

    def shown(self, known: Known) -> Term:
        return known.value

    def equation(self, known: Known) -> Term:
        return known.quantity if known.value == known.quantity else Relation(known.quantity, "=", self.shown(known))

    def size(self, known: Known) -> Length | None:
        """None for a formula in the problem's symbols."""
        return None if (size := magnitude(known.value)) is None else float(size)

    def most(self, a: Length, b: Length) -> Length:
        return max(a, b)

    def least(self, a: Length, b: Length) -> Length:
        return min(a, b)

    def spread(self, wanted: Sequence[Length], widths: Sequence[float], low: float, high: float) -> list[Length]:
        """Centres near those wanted, for labels that are to stay in order, apart, and between the two ends."""
        centres: list[Length] = []
        edge: Length = low
        for centre, width in zip(wanted, widths, strict=True):
            centres.append(self.most(centre, edge + width / 2))
            edge = centres[-1] + width / 2
        edge = high
        for place in reversed(range(len(centres))):
            centres[place] = self.least(centres[place], edge - widths[place] / 2)
            edge = centres[place] - widths[place] / 2
        return centres

    def key(self, entries: Sequence[tuple[str, Text]], x: float, y: float, room: float) -> Drawing:
        """Patches of colour with their meanings, in rows. Its size includes the offset."""
        shapes: list[Shape] = []
        left = right = x
        for fill, text in entries:
            width = 1.3 + SMALL * self.measure(text)
            if left > x and left + width > x + room:
                left, y = x, y + 1.45
            shapes.append(Rectangle(left, y + 0.25, 0.85, 0.85, fill, "rule", 0.03))
            shapes.append(Writing(left + 1.3, y + 0.7, text, "start", size=SMALL))
            left, right = left + width + 1.4, max(right, left + width)
        return Drawing(right, y + 1.4 * bool(entries), tuple(shapes))
