"""Breaking boxes into lines that fit, at the places where a compositor would, for any measure of size."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import ceil

from symprob.terms.nodes import Record
from symprob.terms.spelling.boxes import (
    COMMA,
    EQUALS,
    GAP,
    NOTHING,
    SEMICOLON,
    Box,
    call,
    fence,
    first_leaf,
    joined,
    row,
)
from symprob.terms.spelling.printer import MINUS, PLUS

Size = tuple[float, float]
"""Width and height: in columns and lines on a terminal, and in ems on a page."""

Sides = Sequence[tuple[Box | None, Box]]
"""Each line of a chain: its left side if it has one, and its right side, which starts with the relation."""

BREAKS_BEFORE = ("binary", "relation", "connective", "gap", "slash", "text")
NEVER_FIRST = tuple(",.;:)，。；：）")
MARKS = ("changed", "wrong", "brace")
FRACTIONS = ("fraction", "minor", "major")
TALLEST = 10
"""A fraction or a frame that would be taller than this, once folded, is given up for lines that a page can break."""

WORD = r"[\u2e80-\u9fff][，。；：、）？]*|[^\s\u2e80-\u9fff]+\s*|\s+"
"""A Chinese character is a word. So large a range is slow to compile, and most runs break no text."""
INDENT: Box = ("indent", " ")


class Row(Record, frozen=True):
    """A printed row of a chain: what stands on each side of the alignment, and which line it is part of.

    The line's reason is beside its last row, or else in rows of its own that are `aside`.
    """

    left: Box
    right: Box
    line: int
    reason: Box = NOTHING
    aside: bool = False
    opens: bool = False
    closes: bool = False
    """Whether the right side starts here, and whether it ends here."""


class Folder:
    def __init__(self, size: Callable[[Box], Size], times: Box) -> None:
        self.size, self.times = size, times
        self.sign = max(self.width(times), self.width(EQUALS))
        """The width of a sign that leads a line."""

    def width(self, box: Box) -> float:
        return self.size(box)[0]

    def margin(self, sides: Sides) -> float:
        return max([0, *[self.width(left) for left, _ in sides if left]])

    def longest(self, sides: Sides) -> float:
        """The width of the chain, if no line of it is broken."""
        return self.margin(sides) + max([0, *[self.width(right) for _, right in sides]])

    def widest_term(self, box: Box) -> float:
        """The least room in which the box needs no break but those between the terms of a sum."""
        form, content = box
        if isinstance(content, str) or not (form in ("row", "changed") and content):
            return self.width(box)
        divided = len(content) == 1 or any(part[0] == "relation" or part in (PLUS, MINUS) for part in content)
        return max(map(self.widest_term, content)) if divided else self.width(box)

    def rows(self, sides: Sides, room: float, hang: bool) -> list[Row]:
        """A chain within the room. To `hang` is to give each left side rows of its own, above an indented right."""
        indent = self.width(INDENT)
        margin = indent if hang else self.margin(sides)
        rows = []
        for place, (left, right) in enumerate(sides):
            if left and hang:
                rows += [Row(NOTHING, box, place) for box in self.lines(left, room, indent)]
            boxes = self.lines(right, room - margin, indent)
            for number, box in enumerate(boxes):
                opens, closes = number == 0, number == len(boxes) - 1
                beside = left if left and opens and not hang else NOTHING
                rows.append(Row(beside, row(INDENT, box) if hang else box, place, opens=opens, closes=closes))
        return rows

    def lines(self, box: Box, room: float, indent: float = 0, prose: bool = False) -> list[Box]:
        """As few lines as fit: of about equal length, but for `prose`. An `indent` applies to all but the first."""
        if self.width(box) <= room:
            return [box]
        room -= indent
        pieces = self.pieces(box, max(room - self.sign, 3))
        lines = self._filled(pieces, room)
        even = sum(map(self.width, pieces)) / len(lines)
        for share in (1.1, 1.25) if len(lines) <= 4 and not prose else ():
            if even * share < room and len(better := self._filled(pieces, even * share)) == len(lines):
                lines = better
                break
        first, *rest = (row(*line) for line in lines)
        return [first, *(row(INDENT, line) if indent else line for line in rest)]

    def _filled(self, pieces: list[Box], room: float) -> list[list[Box]]:
        """A line that takes up a broken product does not go on to the next term of the sum."""
        lines, used = [[pieces[0]]], self.width(pieces[0])
        for piece in pieces[1:]:
            used += self.width(piece)
            if used > room or (first_leaf(piece) in (PLUS, MINUS) and first_leaf(lines[-1][0]) == self.times):
                piece = self._resumed(piece)
                lines.append([])
                used = self.width(piece)
            lines[-1].append(piece)
        return lines

    def _resumed(self, box: Box) -> Box:
        """A line that starts between two factors starts with the sign for multiplying."""
        form, content = box
        if isinstance(content, str) or not content:
            return self.times if form == "gap" else box
        return (form, (self._resumed(content[0]), *content[1:]))

    def pieces(self, box: Box, room: float) -> list[Box]:
        """The box cut, only where it must be, into pieces with a fair break between each and the next.

        A piece may exceed the room by the sign that leads it.
        """
        if self.width(box) <= room:
            return [box]
        form, content = box
        if isinstance(content, str):
            return list(self._cut(form, content, room))
        if form in ("row", "fence"):
            return self._parted(content, room)
        if form in ("changed", "wrong"):
            return [(form, (piece,)) for piece in self.pieces(content[0], room)]
        form = "fraction" if form in FRACTIONS else form
        if form in ("fraction", "boxed"):
            inside = room - (0.8 if form == "boxed" else 0.3)
            stacked: Box = form, tuple(self._stacked(part, inside, bracketed=form == "fraction") for part in content)
            if self.size(stacked)[1] <= TALLEST:
                return [stacked]
        if form in ("power", "subscript") and self.width(content[1]) < room / 3:
            *first, last = self.pieces(content[0], room - self.width(content[1]))
            return [*first, (form, (last, content[1]))]
        return self.pieces(unstacked(form, content), room)

    def _stacked(self, box: Box, room: float, bracketed: bool) -> Box:
        """Brackets show how far a numerator or a denominator of several lines reaches."""
        if self.width(box) <= room:
            return box
        bracketed = bracketed and not isinstance(box[1], str)
        lines = self.lines(box, room - 2 * bracketed)
        stack: Box = ("stack", tuple(lines)) if lines[1:] else lines[0]
        return fence(stack, "[]") if bracketed and lines[1:] else stack

    def _parted(self, parts: Sequence[Box], room: float) -> list[Box]:
        pieces: list[Box] = []
        free = True
        for part, following in pairwise((*parts, NOTHING)):
            form, content = part
            words = isinstance(content, str) and form == "text"
            cut = list(self._cut(form, str(content), room)) if words else self.pieces(part, room)
            if cut[1:] and following in (GAP, self.times) and _is_fraction(part):
                cut = self.pieces(fence(part), room)  # on one level, a factor after it would seem to divide too
            if not cut:
                continue
            if form in BREAKS_BEFORE and not str(first_leaf(cut[0])[1]).startswith(NEVER_FIRST):
                free = True
            if not free and self.width(self._resumed(pieces[-1])) + self.width(cut[0]) <= room + self.sign:
                cut[0] = row(pieces.pop(), cut[0])
            pieces += cut
            free = form == "comma" or (words and str(content).endswith(" "))
        return pieces

    def _cut(self, form: str, text: str, room: float) -> Iterator[Box]:
        """Words apart, and then any word or number that is still too long."""
        for word in re.findall(WORD, text):
            width = self.width((form, word))
            if width <= room or len(word) == 1:
                yield (form, word)
                continue
            step = min(ceil(len(word) / ceil(1.1 * width / room)), len(word) - 1)
            for start in range(0, len(word), step):
                yield from self._cut(form, word[start : start + step], room)


def _is_fraction(box: Box) -> bool:
    form, content = box
    return _is_fraction(content[0]) if form in MARKS and not isinstance(content, str) else form in FRACTIONS


def unstacked(form: str, parts: tuple[Box, ...]) -> Box:
    """The same meaning on one level, where a line can break."""
    match form:
        case "fraction":
            top, bottom = (part if isinstance(part[1], str) else fence(part, "[]") for part in parts)
            return row(top, ("binary", "/"), bottom)
        case "power" | "subscript":
            base, script = parts
            return row(
                base, ("sign", "^" if form == "power" else "_"), script if script[0] == "fence" else fence(script)
            )
        case "root":
            return row(("sign", "√"), fence(parts[0]))
        case "overline":
            return row(("sign", "¬"), fence(parts[0]))
        case "binomial":
            return call("binomial", joined(COMMA, parts))
        case "limits" | "scripts":
            return row(parts[0], fence(joined(COMMA, (part for part in parts[1:] if part != NOTHING)), "[]"))
        case "cases":
            branches = (row(value, COMMA, when) for value, when in zip(parts[::2], parts[1::2], strict=True))
            return fence(joined(SEMICOLON, branches), "{}")
    return parts[0]
