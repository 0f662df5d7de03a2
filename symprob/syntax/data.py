"""Observations from a CSV file, as people save it."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TextIO

from symprob.syntax.constants import value_of
from symprob.syntax.files import unreadable
from symprob.syntax.trees import clipped
from symprob.syntax.vocabulary import TOTALS, suggestion
from symprob.terms.clock import progress
from symprob.terms.errors import InputError
from symprob.terms.statements import Value

DELIMITERS = "\t;,|"
_SAMPLE = 200
_DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")
Cells = tuple[str, ...]
Row = tuple[Value | None, ...]


@dataclass(frozen=True)
class Observations:
    """Each distinct row, with its count and the line on which it first stands."""

    columns: tuple[str, ...]
    counts: dict[Row, Fraction | int]
    lines: dict[Row, int]
    repeats: dict[Row, int]


def read_observations(path: Path, name: str, weight: str | None) -> Observations:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return _Reader(file, name, path.stat().st_size).read(weight)
    except (OSError, UnicodeError, csv.Error) as fault:
        raise unreadable(name, fault) from None


def _clean(cell: str) -> str:
    return cell.strip() if cell.isascii() else " ".join(unicodedata.normalize("NFC", cell).split())


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


class _Reader:
    def __init__(self, file: TextIO, name: str, size: int) -> None:
        self.file, self.name, self.size = file, name, size
        self.value = cache(self._value)

    def fault(self, line: int, message: str) -> InputError:
        return InputError(f'row {line} of "{self.name}" {message}')

    def read(self, weight: str | None) -> Observations:
        delimiter, top = self._layout()
        reader = csv.reader(self.file, delimiter=delimiter, skipinitialspace=True, strict=False)
        header = [_clean(cell) for cell in next(islice(reader, top, None))]
        places = {cell: place for place, cell in enumerate(header) if cell}
        if len(places) < _filled(header):
            twice = next(cell for cell in places if header.count(cell) > 1)
            raise self.fault(
                top + 1, f"is taken as the header, and has `{clipped(twice)}` twice. Name each column once"
            )
        if weight is not None and weight not in places:
            known = ", ".join(map(clipped, islice(places, 12)))
            raise InputError(f'"{self.name}" has no column `{weight}`. It has {known}.{suggestion(weight, places)}')
        weights = None if weight is None else places.pop(weight)
        counts: dict[Row, Fraction | int] = {}
        lines: dict[Row, int] = {}
        repeats: dict[Row, int] = {}
        for cells, (line, count) in self._distinct(reader, top + 2):
            self._check(cells, line, header, weights is not None)
            row = tuple(self.value(cells[place]) if place < len(cells) else None for place in places.values())
            size = 1 if weights is None else self._weight(cells[weights] if weights < len(cells) else "", line)
            counts[row] = counts.get(row, 0) + count * size
            lines.setdefault(row, line)
            repeats[row] = repeats.get(row, 0) + count
        if not any(counts.values()) or not places:
            raise InputError(f'"{self.name}" has no observations below its header')
        return Observations(tuple(places), counts, lines, repeats)

    def _layout(self) -> tuple[str, int]:
        """The delimiter that gives the most rows of one width, and how many rows of title stand above the header."""
        sample = list(islice(self.file, _SAMPLE))
        self.file.seek(0)
        if any("\0" in line for line in sample):
            raise UnicodeError
        best: tuple[tuple[bool, int], str, list[list[str]]] | None = None
        for delimiter in DELIMITERS:
            rows = list(csv.reader(sample, delimiter=delimiter, skipinitialspace=True))
            widths = [len(row) for row in rows if _filled(row)]
            if not widths:
                raise InputError(f'"{self.name}" is empty')
            width = max(set(widths), key=lambda width: (widths.count(width), width))
            score = (width > 1, widths.count(width))
            if best is None or score > best[0]:
                best = score, delimiter, rows
        assert best
        (several, _), delimiter, rows = best
        fullest = max(map(_filled, rows))
        for top, row in enumerate(rows):
            if _filled(row) * 2 > fullest or (_filled(row) == 1 and len(row) == 2 and not row[0].strip()):
                if not row[0].startswith("#") or len(row) == len(rows[-1]):
                    return delimiter, top
        raise InputError(f'"{self.name}" has no header. Name the columns in its first row')

    def _distinct(self, reader: Iterator[list[str]], start: int) -> Iterator[tuple[Cells, list[int]]]:
        """Rows that are not blank, each with its first place and how often it occurs. Memory stays small."""
        seen: dict[Cells, list[int]] = {}
        for line, cells in enumerate(map(tuple, reader), start):
            if found := seen.get(cells):
                found[1] += 1
            elif any(map(str.strip, cells)):
                seen[cells] = [line, 1]
            if not line % 50_000:
                progress(self.name, self.file.buffer.tell(), self.size)
                yield from seen.items()
                seen = {}
        yield from seen.items()

    def _check(self, cells: Cells, line: int, header: list[str], weighted: bool) -> None:
        if len(cells) > len(header) and any(map(str.strip, cells[len(header) :])):
            raise self.fault(
                line, f"has {len(cells)} cells, and the header {len(header)}. Quote a cell that has a comma"
            )
        if len(cells) < len(header) and any(header[len(cells) :]):
            raise self.fault(line, f"has {len(cells)} of the header's {len(header)} cells. Complete it or remove it")
        if cells[0].strip().lower() in TOTALS and (weighted or not all(map(str.strip, cells))):
            raise self.fault(line, "is a total, not an observation. Remove it")
        if cells[0].strip() == header[0] and [_clean(cell) for cell in cells] == header:
            raise self.fault(line, "repeats the header. Remove it")

    def _value(self, cell: str) -> Value | None:
        text = _clean(cell)
        if _DECIMAL_COMMA.fullmatch(text) and not _THOUSANDS.fullmatch(text):
            return value_of(text.replace(",", "."))
        return value_of(text) if text else None

    def _weight(self, cell: str, line: int) -> Fraction | int:
        value = self.value(cell)
        if value is None or isinstance(value, str) or value < 0:
            found = f"`{clipped(cell)}`" if cell.strip() else "nothing"
            raise self.fault(line, f"has {found} for its weight. Write a plain number that is not negative, as in 1000")
        return value
