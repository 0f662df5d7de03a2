"""Plain text, aligned. On a terminal it is also coloured and fitted to the width."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from math import inf
from typing import TYPE_CHECKING

from symprob.layout.blocks import Block, Equations, Grid, Line, Paragraph, Style
from symprob.render.folding import Folder, Row, Size
from symprob.render.page import PART, QUESTION, SHEET, Heading, Renderer
from symprob.render.tables import column_groups, fitted_widths
from symprob.terms.problem import Notation
from symprob.terms.spelling import TYPED
from symprob.terms.spelling.boxes import Box, Target, speller
from symprob.terms.wording import Text, columns, harmless, padded

if TYPE_CHECKING:
    from symprob.layout.figures import Figure

GUTTER, NARROWEST_REASON = 4, 13
WIDEST_ALIGNED = 100
"""Where there is no width to fit, a longer line does not push the reasons of the others aside."""

COLOURS = {"bold": "1", "aside": "2", "bad": "31", "good": "32", "changed": "36", "wrong": "4;31", "boxed": "1;32"}
RAISED = str.maketrans("0123456789c−", "⁰¹²³⁴⁵⁶⁷⁸⁹ᶜ⁻", "()")


def _power(base: str, exponent: str) -> str:
    raised = re.fullmatch(r"c|[0-9]+|\(−[0-9]+\)", exponent)
    return base + exponent.translate(RAISED) if raised else f"{base}^{exponent}"


TEXT: Target[str] = {
    **TYPED,
    **dict.fromkeys(("binary", "relation", "connective"), " {} ".format),
    **dict.fromkeys(("sign", "changed", "boxed"), str),
    "word": harmless,
    "wrong": "»{}«".format,
    "power": _power,
    "indent": lambda _: "  ",
}


def _across(*parts: Size) -> Size:
    return sum(width for width, _ in parts), 1


def _measured(spelt: Callable[[str], str]) -> Callable[[str], Size]:
    return lambda text: (columns(spelt(text)), 1)


RULER: Target[Size] = {
    **{form: _measured(spelt) for form, spelt in TEXT.items()},
    **dict.fromkeys(("row", "fence", "changed"), _across),
    "boxed": lambda part: part,
    **dict.fromkeys(("power", "wrong"), lambda *parts: _across((2, 1), *parts)),
    "stack": lambda *_: (0, inf),
}


def _in_colour(tone: str, text: str) -> str:
    start = f"\x1b[{COLOURS[tone]}m"
    return start + text.replace("\x1b[0m", "\x1b[0m" + start) + "\x1b[0m"


UNMARKED: Target[str] = {**TEXT, "wrong": str}
COLOURED: Target[str] = {**TEXT, **{form: partial(_in_colour, form) for form in ("changed", "wrong", "boxed")}}
_plain, _unmarked, _coloured = map(speller, (TEXT, UNMARKED, COLOURED))
_size = speller(RULER)


class Terminal(Renderer):
    def __init__(self, style: Style, width: float = inf, coloured: bool = False) -> None:
        super().__init__(style)
        self.width, self.coloured = max(width, 30), coloured
        self.shows_changes = coloured
        self.spelt = _coloured if coloured else _plain

    def _pen(self, tone: str) -> Callable[[str], str]:
        return partial(_in_colour, tone) if self.coloured and tone in COLOURS else str

    def use(self, notation: Notation) -> None:
        super().use(notation)
        self.folder = Folder(_size, self.printer.times)

    def assemble(self, blocks: Iterator[Block]) -> str:
        pieces: list[str] = []
        last: Block | None = None
        for block in blocks:
            close = isinstance(block, Paragraph) and isinstance(last, Paragraph)
            close = close or (isinstance(last, Heading) and last.level == QUESTION and not isinstance(block, Heading))
            pieces += "\n" * (last is not None and not close), self.block(block), "\n"
            last = block
        return "".join(pieces)

    def wrapped(self, text: Text, room: float) -> list[str]:
        return [self.spelt(line).strip() for line in self.folder.lines(self.phrase(text), room, prose=True)]

    def heading(self, block: Heading) -> str:
        lines = self.wrapped(block.text, self.width)
        rule = {SHEET: "=", PART: "-"}.get(block.level)
        return "\n".join([*map(self._pen("bold"), lines), *([rule * max(map(columns, lines))] if rule else [])])

    def paragraph(self, block: Paragraph) -> str:
        if block.tone == "item":
            return "  • " + "\n    ".join(self.wrapped(block.text, self.width - 4))
        return "\n".join(map(self._pen(block.tone), self.wrapped(block.text, self.width)))

    def equations(self, block: Equations) -> str:
        label = f"({block.number}) " if block.number else ""
        room = self.width - len(label)
        sides = self.sides(block, braced=False)
        margin, longest = self.folder.margin(sides), self.folder.longest(sides)
        rows = self.folder.rows(sides, room, hang=longest + NARROWEST_REASON > room and margin > room / 4)
        return label + f"\n{' ' * len(label)}".join(self._annotated(rows, block.lines, room))

    def _annotated(self, rows: list[Row], lines: tuple[Line, ...], room: float) -> Iterator[str]:
        """The reasons stand in one column. One that has no room there goes under its line."""
        lefts = [self._width(row.left) for row in rows]
        margin = max(lefts, default=0)
        ends = {row.line: margin + self._width(row.right) for row in rows}
        reasons = [self._reason(line) for line in lines]
        lengths = [self._width(self.phrase(text)) for reason in reasons for text in reason]
        limit = WIDEST_ALIGNED if room == inf else room - GUTTER - min(max(lengths, default=0), NARROWEST_REASON)
        column = GUTTER + max((end for i, end in ends.items() if end <= limit and reasons[i]), default=margin)
        for row, left in zip(rows, lefts, strict=True):
            formula = " " * (margin - left) + self.spelt(row.left) + self.spelt(row.right)
            if not (row.closes and reasons[row.line]):
                yield formula.rstrip()
                continue
            pen = self._pen("aside")
            first, *rest = (pen(line) for text in reasons[row.line] for line in self.wrapped(text, room - column))
            gap = max(column - ends[row.line], GUTTER * (room == inf))
            yield from [formula + " " * gap + first] if gap >= 2 else [formula, " " * column + first]
            yield from (" " * column + more for more in rest)

    def _reason(self, line: Line) -> list[Text]:
        """What braces would name comes under the reason."""
        return [*filter(None, [line.reason]), *((term, ": ", *label) for term, label in line.braces)]

    def _width(self, box: Box) -> int:
        return columns(_unmarked(box) if self.coloured else _plain(box))

    def figure(self, block: Figure) -> str:
        from symprob.render.figures.text import in_text

        return in_text(self, block)

    def grid(self, block: Grid) -> str:
        natural = [max(self._width(self.phrase(cell)) for cell in column) for column in zip(*block.rows, strict=True)]
        widths = fitted_widths(natural, self.width - 2, gap=3, least=16)
        tables = []
        for group in column_groups(widths, self.width - 2, gap=3):
            cells = [[self.wrapped(row[i], widths[i]) for i in group] for row in block.rows]
            sizes = [max(columns(line) for cell in column for line in cell) for column in zip(*cells, strict=True)]
            cells.insert(1, [["─" * size] for size in sizes])
            tables.append("\n".join(line for row in cells for line in _side_by_side(row, sizes)))
        return "\n\n".join(tables)


def _side_by_side(cells: list[list[str]], sizes: list[int]) -> Iterator[str]:
    for depth in range(max(map(len, cells))):
        texts = [cell[depth] if depth < len(cell) else "" for cell in cells]
        yield ("  " + "   ".join(map(padded, texts, sizes))).rstrip()
