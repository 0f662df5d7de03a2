"""The table: natural frequencies, joint probabilities, or the Bayes table."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate
from math import lcm

from symprob.algebra.evaluate import constant
from symprob.answers.figures.records import ASKED, OBSERVED, Known, Tree, leaves
from symprob.answers.finite.remarks import HEADINGS, TOTAL
from symprob.kernel.finite.variables import total_weight
from symprob.layout.figures.shapes import Drawing, Easel, Path, Rectangle, Shape, Writing
from symprob.terms.build import ONE, ZERO
from symprob.terms.nodes import Record, Term
from symprob.terms.statements import Joint
from symprob.terms.wording import Text

MOST_PEOPLE, ROW, PAD = 10**7, 1.7, 0.8


class Cell(Record, frozen=True):
    text: Text
    role: str = ""


class Cells(Record, frozen=True):
    """The first row is the header and the last has the totals. Whole numbers are `flush` right."""

    rows: tuple[tuple[Cell, ...], ...]
    flush: bool = False


def population(tree: Tree) -> int | None:
    """A round number of cases of which every cell holds a whole number: the data's own, if there are data."""
    shares = [constant(leaf.joint.value) for leaf in leaves(tree.branches)]
    if None in shares or tree.densities:
        return None
    least = lcm(*(share.denominator for share in shares if share is not None))
    hundreds = least * (100 if least < 12 else 1)
    sizes = data_size(tree), *(10**power for power in range(2, 8)), min(hundreds, MOST_PEOPLE)
    return next((size for size in sizes if size and size % least == 0), None)


def data_size(tree: Tree) -> int | None:
    tables = (f.statement for f in tree.facts if isinstance(f.statement, Joint) and f.statement.kind != "joint")
    return next((int(total) for table in tables if (total := constant(total_weight(table.weights)))), None)


def grouped(count: int, lang: str) -> str:
    return str(count) if lang != "en" and count < 10**4 else f"{count:,}".replace(",", "," if lang == "en" else " ")


def counted(known: Known, people: int) -> int:
    return int((constant(known.value) or Fraction(0)) * people)


def frequencies(tree: Tree, people: int | None, lang: str) -> Cells:
    """Without `people`, the probabilities themselves."""

    def cell(known: Known | None, role: str = "") -> Cell:
        if people:
            return Cell((grouped(counted(known, people) if known else 0, lang),), role)
        return Cell((known.value if known else ZERO,), role)

    total = Cell(TOTAL().text(lang))
    columns = list(dict.fromkeys(leaf.event for leaf in leaves(tree.branches)))
    rows = [(Cell(()), *(Cell((column,)) for column in columns), total)]
    for case in tree.branches:
        inner = {leaf.event: cell(leaf.joint, leaf.role) for leaf in case.branches}
        rows.append((Cell((case.event,)), *(inner.get(column, cell(None)) for column in columns), cell(case.joint)))
    return Cells((*rows, (total, *map(cell, tree.margins), cell(Known(ONE, ONE)))), bool(people))


def bayes(tree: Tree, lang: str) -> Cells:
    def cell(value: Term, role: str = "") -> Cell:
        return Cell((value,), role)

    rows = [(Cell(()), *(Cell(heading().text(lang)) for heading in HEADINGS))]
    for case, posterior in zip(tree.branches, tree.posteriors, strict=True):
        seen = case.branches[0]
        numbers = cell(case.chance.value), cell(seen.chance.value), cell(seen.joint.value, seen.role)
        rows.append((cell(case.event), *numbers, cell(posterior.value, ASKED if seen.role == ASKED else "")))
    totals = cell(ONE), Cell(()), cell(tree.margins[0].value, OBSERVED), cell(ONE)
    return Cells((*rows, (Cell(TOTAL().text(lang)), *totals)))


def draw(table: Cells, easel: Easel) -> Drawing:
    columns = list(zip(*table.rows, strict=True))
    widths = [max(2, *(easel.measure(cell.text) for cell in column)) + 2 * PAD for column in columns]
    edges, bottom = list(accumulate(widths, initial=0.0)), 0.1 + ROW * len(table.rows)

    def shapes() -> Iterator[Shape]:
        for place, column in enumerate(columns):
            left, width = edges[place], widths[place]
            digits = max(easel.measure(cell.text) for cell in column[1:])
            for row, cell in enumerate(column):
                y = 0.1 + ROW * row
                if cell.role:
                    yield Rectangle(left + 0.15, y + 0.15, width - 0.3, ROW - 0.3, f"{cell.role}-tint", radius=0.25)
                if not place:
                    yield Writing(left + PAD / 2, y + ROW / 2, cell.text, "start")
                elif row and table.flush:
                    yield Writing(left + (width + digits) / 2, y + ROW / 2, cell.text, "end")
                else:
                    yield Writing(left + width / 2, y + ROW / 2, cell.text)
        for y, weight in ((0.1, 0.08), (0.1 + ROW, 0.04), (bottom - ROW, 0.04), (bottom, 0.08)):
            yield Path(((0, y), (edges[-1], y)), "ink", weight)

    written = (shape for shape in shapes() if not isinstance(shape, Writing) or shape.text)
    return Drawing(edges[-1], bottom + 0.1, tuple(written))
