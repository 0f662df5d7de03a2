"""The area diagram: the unit square in a column for each case, each cut by the second event."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from msgspec.structs import replace

from symprob.algebra.approximate import magnitude
from symprob.answers.figures.plans import MOST_CASES, complement
from symprob.answers.figures.records import ASKED, OBSERVED, Branch, Known, Tree, common_variable, every, leaves
from symprob.layout.figures.shapes import SMALL, Drawing, Easel, Length, Path, Rectangle, Shape, Writing
from symprob.terms.build import both
from symprob.terms.nodes import Label, Probability, Relation, Term
from symprob.terms.wording import Phrase, Sentence, Text

SIDE, THINNEST = 14, 0.008
"""The square's side, and the least share of it that can still be seen."""
LINE, LEADER = 1.15, 0.9
SCHEMATIC = Phrase("Not to scale.", "Масштаб условный.", "示意图，未按比例绘制。")
WIDENED = Phrase(
    "A strip thinner than 0.8% is drawn at that width.",
    "Полосы тоньше 0,8% расширены до этой величины.",
    "不足 0.8% 的条带按 0.8% 绘制。",
)
MOST_NAMED = 6


def caveat(tree: Tree) -> Sentence | None:
    sizes = [magnitude(branch.chance.value) for branch in every(tree.branches)]
    if None in sizes:
        return SCHEMATIC()
    return WIDENED() if any(size and size < THINNEST for size in sizes) else None


def draw(tree: Tree, easel: Easel) -> Drawing:
    return _Geometry(tree, easel).drawing()


class _Geometry:
    def __init__(self, tree: Tree, easel: Easel) -> None:
        self.tree, self.easel, self.cases = tree, easel, tree.branches
        self.cuts = [case.branches[0].chance for case in self.cases]
        self.rows = self.cases[0].branches if len(self.cases[0].branches) != 2 else ()
        """Those of a grid, in which the second stage has many values and is the same in each column."""
        self.pair = len(self.cases) == 2 and not self.rows
        self.above = self._labels([case.chance for case in self.cases], [(case.event,) for case in self.cases])
        self.below = [] if self.pair or self.rows else self._labels(self.cuts, [()] * len(self.cuts))
        self.sides = [self._stacked(cut) for cut in self.cuts] if self.pair else []
        self.names = [[(row.event, ": ", easel.shown(row.chance))] for row in self.rows]
        overhang = max(0, max(sum(map(self._width, labels)) for labels in (self.above, self.below)) - SIDE) / 2
        margins = [self._width(label) + 0.4 for label in self.sides]
        margins = margins or [max(map(self._width, self.names), default=0.2), 0.2]
        self.left = max(overhang, margins[0])
        self.width = self.left + SIDE + max(overhang, margins[1])
        self.top = LINE * max(map(len, self.above)) + LEADER + 0.3
        self.bottom = self.top + SIDE
        self._made_up: dict[tuple[Term, ...], float] = {}
        self.edges = [self.left + length for length in self._divided(self.cases, 1.8)]
        self.levels = [self._levels(case) for case in self.cases]

    def drawing(self) -> Drawing:
        shapes = [*self._cells(), *self._row(self.above, self.top - 0.2, -1), *self._beside()]
        shapes += self._row(self.below, self.bottom + 0.2, 1) if self.below else ()
        remarks = list(self._remarks())
        right = max([self.width, *(each.x + SMALL * self.easel.measure(each.text) for each in remarks)])
        entries = list(self._entries())
        under = self.bottom + (LEADER + LINE * max(map(len, self.below)) + 0.4 if self.below else 0.9)
        key = self.easel.key(entries, self.width + 0.8, self.top, 0)
        if self.pair or key.width > self.easel.room / 0.8:
            room = max(self.width, min(self.easel.room, 34))
            spare = max(0, self.width - self.easel.key(entries, 0, 0, room).width) / 2
            key = self.easel.key(entries, spare + 0.05, under, room)
        return Drawing(max(right, key.width), max(under, key.height), (*shapes, *remarks, *key.shapes))

    def _remarks(self) -> Iterator[Writing]:
        """What a row of labels is about, where they are too crowded to say so themselves."""
        variable, x = common_variable(self.cases), self.width + 0.8
        if variable and not isinstance(self.above[0][0][0], Relation | Probability):
            yield Writing(x, self.top - 0.2 - LEADER - 1.5 * LINE, (variable,), "start", size=SMALL)
        if self.below and len(self.below[0]) == 1 and not isinstance(self.below[0][0][0], Relation | Probability):
            height = Probability(self.cases[0].branches[0].event, variable or Label("…"))
            yield Writing(x, self.bottom + 0.2 + LEADER + LINE / 2, (height,), "start", size=SMALL)

    def _entries(self) -> Iterator[tuple[str, Text]]:
        """The area of each marked cell or, of many, what each colour means."""
        marked, tree = [leaf for leaf in leaves(self.cases) if leaf.role], self.tree
        if len(marked) <= MOST_NAMED:
            for leaf in marked:
                yield f"{leaf.role}-fill", (self.easel.equation(leaf.joint),)
            return
        roles = {leaf.role for leaf in marked}
        if ASKED in roles and tree.event:
            yield f"{ASKED}-fill", (both(tree.event, tree.evidence),)
        if OBSERVED in roles:
            yield f"{OBSERVED}-fill", (both(tree.event and complement(tree.event), tree.evidence),)

    # Sizes

    def _levels(self, case: Branch) -> list[Length]:
        """The heights at which a column is cut, from the bottom."""
        spellings = tuple(cell.chance.value for cell in case.branches)
        ratio = self._made_up.setdefault(spellings, (0.4, 3, 1, 1.8)[len(self._made_up) % 4])
        return [self.bottom - length for length in self._divided(case.branches, ratio)]

    def _divided(self, parts: Sequence[Branch], ratio: float) -> list[Length]:
        """Where the side is cut. Symbols share what the numbers leave: the first against the others in this ratio."""
        sizes = [self.easel.size(part.chance) for part in parts]
        values = [part.chance.value for part, size in zip(parts, sizes, strict=True) if size is None]
        weights = iter([1 if value == values[0] else ratio for value in values])
        rest = 1 - sum(size for size in sizes if size is not None)
        unit = rest / sum(1 if value == values[0] else ratio for value in values) if values else 0
        shares = [self._visible(unit * next(weights) if size is None else size) for size in sizes]
        return [SIDE * edge / sum(shares) for edge in accumulate(shares, initial=0)]

    def _visible(self, share: Length) -> Length:
        """Nothing stays nothing."""
        return self.easel.most(share, self.easel.least(THINNEST, share * 1e30))

    # Labels, each a list of lines

    def _stacked(self, known: Known) -> list[Text]:
        return list(dict.fromkeys([(known.quantity,), (self.easel.shown(known),)]))

    def _labels(self, knowns: Sequence[Known], names: Sequence[Text]) -> list[list[Text]]:
        """The fullest that fit."""
        whole: list[list[Text]] = [[(self.easel.equation(each),)] for each in knowns]
        stacked = list(map(self._stacked, knowns))
        for labels, room in ((whole, SIDE + 6 * self.pair), (stacked, SIDE + 9)):
            if sum(map(self._width, labels)) <= room:
                return labels
        values = [(e.right,) if name and isinstance(e := name[0], Relation) else name for name in names]
        names = values if len(names) > 4 and common_variable(self.cases) else names
        return [[name, label[-1]] if name else [label[-1]] for name, label in zip(names, stacked, strict=True)]

    def _width(self, label: Sequence[Text]) -> float:
        return SMALL * max(map(self.easel.measure, label)) + 0.8

    def _lines(self, label: Sequence[Text], x: Length, y: Length) -> Iterator[Shape]:
        for place, line in enumerate(label):
            yield Writing(x, y + LINE * (place - (len(label) - 1) / 2), line, size=SMALL)

    def _row(self, labels: Sequence[Sequence[Text]], y: float, way: int) -> Iterator[Shape]:
        """A label for each column. However thin that is, a leader joins them."""
        middles = [(a + b) / 2 for a, b in pairwise(self.edges)]
        centres = self.easel.spread(middles, list(map(self._width, labels)), 0, self.width)
        for label, middle, centre in zip(labels, middles, centres, strict=True):
            yield Path(((middle, y), (middle, y + 0.2 * way), (centre, y + (LEADER - 0.1) * way)), weight=0.04)
            yield from self._lines(label, centre, y + way * (LEADER + LINE * len(label) / 2))

    def _beside(self) -> Iterator[Shape]:
        """The two heights of a pair of columns, or the rows of a grid."""
        for label, levels, edge, way in zip(self.sides, self.levels, self.edges[::2], (-1, 1), strict=False):
            near, far, top = edge + 0.25 * way, edge + 0.55 * way, levels[1]
            yield Path(((near, top), (far, top), (far, self.bottom), (near, self.bottom)), weight=0.04)
            y = self.easel.least((top + self.bottom) / 2, self.bottom - 0.5)
            yield from self._lines(label, edge + way * (0.4 + self._width(label) / 2), y)
        middles = [(a + b) / 2 for a, b in pairwise(self.levels[0])][::-1] if self.rows else []
        heights = self.easel.spread(middles, [min(LINE, SIDE / MOST_CASES)] * len(middles), self.top, self.bottom)
        for (name,), y in zip(self.names[::-1], heights, strict=True):
            yield Writing(self.left - 0.5, y, name, "end", size=SMALL)

    # The square

    def _cells(self) -> Iterator[Shape]:
        """The evidence is stroked before it is filled, which leaves one outline and hides none of a thin strip."""
        marked: list[tuple[Rectangle, str]] = []
        cuts: list[Shape] = []
        for place, (case, levels) in enumerate(zip(self.cases, self.levels, strict=True)):
            left, right = self.edges[place : place + 2]
            yield Rectangle(left, self.top, right - left, SIDE, "blank" if place % 2 or self.rows else "shade")
            for cell, (low, high) in zip(case.branches, pairwise(levels), strict=True):
                if cell.role:
                    marked.append((Rectangle(left, high, right - left, low - high), cell.role))
            cuts += (Path(((left, y), (right, y)), weight=0.02) for y in levels[1:-1])
        cuts += (Path(((x, self.top), (x, self.bottom)), weight=0.02) for x in self.edges[1:-1])
        yield Rectangle(self.left, self.top, SIDE, SIDE, colour="rule", weight=0.04)
        yield from (replace(cell, colour="ink", weight=0.16) for cell, _ in marked)
        yield from (replace(cell, fill=f"{role}-fill") for cell, role in marked)
        yield from cuts
