"""What the typeset formats share: everything is measured, then arranged to fit the width of the page."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from symprob.layout.blocks import Equations, Grid
from symprob.render.folding import INDENT, Folder, Row
from symprob.render.page import Renderer, worded
from symprob.render.ruler import SMALL, size_of
from symprob.render.tables import column_groups, fitted_widths
from symprob.terms.nodes import Ratio, Record, Term
from symprob.terms.problem import Notation
from symprob.terms.spelling.boxes import NOTHING, Box, row
from symprob.terms.spelling.shapes import whole_ratio
from symprob.terms.tree import subterms
from symprob.terms.wording import Text

GUTTER, TAG, CELL_GAP = 1.1, 2.5, 1.3
"""In ems: before the reasons, for a lemma's number, and between the columns of a table."""

NARROWEST_REASON, USUAL_REASON, LONG_FORMULA = 7, 11, 20
MOST_ROWS = 30
"""A table or a chain is cut after so many rows, for formats that keep each on one page."""


class FittedTable(Record, frozen=True):
    """A table that fits. A column has a width in ems if its cells wrap, and is `centred` unless it holds prose."""

    rows: tuple[tuple[Text, ...], ...]
    widths: tuple[float | None, ...]
    centred: tuple[bool, ...]


class Typeset(Renderer):
    bookish = True
    spelt: Callable[[Box], str]
    room: float
    """The width of a line, in ems."""
    full_size: str
    """A template for mathematics in running text whose fractions are to be as large as in a display."""
    flushes = False
    """Whether reasons stand against the right margin. Otherwise they have a column, or go under their lines."""

    def use(self, notation: Notation) -> None:
        super().use(notation)
        self.folder = Folder(size_of, self.printer.times)

    def prose(self, text: Text, room: float | None = None, font: str = "{}", asks: bool = False) -> str:
        """Running text, with its words in `font`. Mathematics comes in pieces, between which a line may break."""
        room = (room or self.room) - 1
        parts = []
        for piece in worded(text, self.style.lang):
            if isinstance(piece, str):
                parts.append(font.format(self.words(piece, room)) if piece.strip() else piece)
                continue
            if asks and (stacked := self.stacked(piece)):
                parts.append(self.displayed(stacked))
                continue
            box = self.printer.inline(piece)
            whole = self.spelt(box)
            short = len(whole) < room / 1.2
            parts.append(self.mathematics([whole] if short else [*map(self.spelt, self.folder.pieces(box, room - 1))]))
        return "".join(parts)

    def stacked(self, term: Term) -> Box | None:
        """A question's formula with its fractions stacked, if with slashes it would be too long to take in."""
        if all(map(whole_ratio, subterms(term, Ratio))) or self.folder.width(self.printer.inline(term)) < LONG_FORMULA:
            return None
        return self.in_display(term)

    def in_display(self, term: Term) -> Box | None:
        """With its fractions stacked, if it then fits a line."""
        box = self.printer.box(term)
        return box if self.folder.width(box) < self.room - 2 else None

    def displayed(self, box: Box) -> str:
        return self.mathematics([self.full_size.format(self.spelt(box))])

    @abstractmethod
    def words(self, text: str, room: float) -> str:
        """Text that stays text."""

    @abstractmethod
    def mathematics(self, pieces: list[str]) -> str:
        """Mathematics in running text."""

    def arranged(self, block: Equations) -> list[Row]:
        """The chain in rows that fit. A long left side has a row to itself when the lines need the room."""
        folder, room = self.folder, self.room - TAG * bool(block.number)
        sides = self.sides(block)
        reasons = [self.phrase(line.reason) if line.reason else None for line in block.lines]
        margin = folder.margin(sides)
        spare = GUTTER + NARROWEST_REASON if margin > room / 3 or not self.flushes else 0
        hang = margin > room / 5 and folder.longest(sides) + spare * any(reasons) > room
        rows, margin = folder.rows(sides, room, hang), 1 if hang else margin
        if self.flushes:
            return list(self._flushed(rows, reasons, room - margin))
        widest = max(folder.width(right) for _, right in sides)
        if margin + widest <= room and (beside := self._beside(reasons, (room - margin - widest - GUTTER) / SMALL)):
            return _annotated(rows, beside)
        # Breaking sums between their terms may leave room for a column of reasons.
        narrower = room - GUTTER - SMALL * USUAL_REASON
        if margin + max(folder.widest_term(right) for _, right in sides) + 5 <= narrower:
            broken, beside = folder.rows(sides, narrower, hang), self._beside(reasons, USUAL_REASON)
            if beside and len(broken) <= len(rows) + sum(map(bool, reasons)):
                return _annotated(broken, beside)
        return list(self._under(rows, reasons, room - margin - 3))

    def _flushed(self, rows: list[Row], reasons: list[Box | None], room: float) -> Iterator[Row]:
        """Each reason at the right margin: beside its line if that is short, and else just under it."""
        for each in rows:
            reason = reasons[each.line]
            if not (reason and each.closes):
                yield each
            elif beside := self._folded(reason, (room - self.folder.width(each.right) - GUTTER) / SMALL):
                yield replace(each, reason=beside)
            else:
                yield each
                for line in self.folder.lines(reason, 0.7 * self.room / SMALL, prose=True):
                    yield Row(NOTHING, NOTHING, each.line, ("reason", (line,)), aside=True)

    def _beside(self, reasons: list[Box | None], room: float) -> list[Box] | None:
        """The reasons in a column of this width, if they all go."""
        folded = [self._folded(reason, room) if reason else NOTHING for reason in reasons]
        return [box for box in folded if box] if all(folded) else None

    def _folded(self, reason: Box, room: float) -> Box | None:
        """In at most two lines of this width, if it goes."""
        if self.folder.width(reason) <= room:
            return ("reason", (reason,))
        if room < NARROWEST_REASON:
            return None
        lines = self._clauses(reason, room)
        return ("reason", tuple(lines)) if len(lines) <= 2 else None

    def _clauses(self, reason: Box, room: float) -> list[Box]:
        """A reason in lines, which part at a semicolon if they can."""
        lines = self.folder.lines(reason, room, prose=True)
        match reason:
            case ("row", (("text", str(words)),)) if len(lines) == 2:
                for stop in re.finditer("; |；", words):
                    halves: list[Box] = [("text", words[: stop.end()].strip()), ("text", words[stop.end() :])]
                    if max(map(self.folder.width, halves)) <= room:
                        return halves
        return lines

    def _under(self, rows: list[Row], reasons: list[Box | None], room: float) -> Iterator[Row]:
        for each in rows:
            yield each
            if (reason := reasons[each.line]) and each.closes:
                for line in self.folder.lines(reason, room / SMALL, prose=True):
                    yield Row(NOTHING, row(INDENT, INDENT, ("reason", (line,))), each.line, aside=True)

    def tables(self, block: Grid) -> Iterator[FittedTable]:
        columns = list(zip(*block.rows, strict=True))
        natural = [1.02 * max(self.folder.width(self.phrase(cell)) for cell in column) for column in columns]
        widths = fitted_widths(natural, self.room - CELL_GAP, CELL_GAP, least=9)
        header, *body = block.rows
        for group in column_groups(widths, self.room - CELL_GAP, CELL_GAP):
            wrapping = tuple(widths[i] if widths[i] < natural[i] else None for i in group)
            centred = tuple(i > 0 and all(isinstance(x, Term) for cell in columns[i][1:] for x in cell) for i in group)
            for start in range(0, len(body) or 1, MOST_ROWS):
                rows = tuple(tuple(cells[i] for i in group) for cells in (header, *body[start : start + MOST_ROWS]))
                yield FittedTable(rows, wrapping, centred)

    def cells(self, table: FittedTable) -> list[list[str]]:
        return [[self.prose(*pair) for pair in zip(cells, table.widths, strict=True)] for cells in table.rows]


def _annotated(rows: list[Row], reasons: list[Box]) -> list[Row]:
    return [replace(each, reason=reasons[each.line]) if each.closes else each for each in rows]
