"""Observations from a CSV file, as people save it."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from symprob.syntax.constants import value_of
from symprob.syntax.files import unreadable
from symprob.syntax.trees import clipped
from symprob.syntax.vocabulary import TOTALS, suggestion
from symprob.terms.build import number
from symprob.terms.clock import progress
from symprob.terms.errors import InputError
from symprob.terms.nodes import Variable
from symprob.terms.statements import Joint, Value

DELIMITERS = "\t;,|"
_SAMPLE, _BATCH = 200, 50_000
_DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+")
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}(([, ']\d{3})+([.,]\d+)?|(\.\d{3})+,\d+|(\.\d{3}){2,})")
_UNSEEN = str.maketrans("", "", "\u200b\u2060\ufeff\u00ad")
Cells = tuple[str, ...]
Row = tuple[Value | None, ...]


@dataclass(frozen=True)
class Observations:
    """The table, and for each column the fault, if any, that makes a question about it unsafe to answer."""

    table: Joint
    faults: dict[str, str]


def read_observations(path: Path, name: str, weight: str | None, skip_empty: bool, problem: str) -> Observations:
    """`problem` is the text that uses the data: a column of identifiers that it never names is not kept."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            table = _Reader(file, name, path.stat().st_size).read(weight, skip_empty, problem)
    except (OSError, UnicodeError, csv.Error) as fault:
        raise unreadable(name, fault) from None
    faults = {variable.name: _fault(table, place) for place, variable in enumerate(table.variables)}
    return Observations(table, {column: fault for column, fault in faults.items() if fault})


def _fault(table: Joint, place: int) -> str:
    lines: dict[Value | None, int] = {}
    for row, line in zip(table.rows, table.lines, strict=True):
        lines.setdefault(row[place], line)
    spellings: dict[str, str] = {}
    for value, line in lines.items():
        if value is None and not table.skip_empty:
            found, advice = "an empty cell", f'Fill it in, or write `data "{table.file}" skip empty` to leave it out'
        elif not isinstance(value, str):
            continue
        elif _GROUPED.fullmatch(value):
            found, advice = f"`{clipped(value)}`", "Write numbers with no mark between thousands, and a decimal point"
        # Single letters and genotypes (`Aa`, `aa`) may well differ in case alone.
        elif len(set(value.lower())) > 1 and (other := spellings.setdefault(value.lower(), value)) != value:
            found, advice = f"`{clipped(value)}`", f"Row {lines[other]} has `{clipped(other)}`: spell them alike"
        else:
            continue
        return f'row {line} of "{table.file}" has {found} in the column `{table.variables[place].name}`. {advice}'
    return ""


def _clean(cell: str) -> str:
    return " ".join((cell if cell.isascii() else unicodedata.normalize("NFC", cell).translate(_UNSEEN)).split())


def _value(cell: str) -> Value | None:
    text = _clean(cell)
    if _DECIMAL_COMMA.fullmatch(text) and not _GROUPED.fullmatch(text):
        return value_of(text.replace(",", "."))
    return value_of(text) if text else None


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _layout(sample: list[str]) -> tuple[str, list[list[str]]]:
    """The delimiter that gives the most rows of one width, and the rows as it parts them."""

    def evenness(delimiter: str) -> tuple[bool, int]:
        width, count = _usual_width(_rows(sample, delimiter))
        return width > 1, count

    delimiter = max(DELIMITERS, key=evenness)
    return delimiter, list(_rows(sample, delimiter))


def _usual_width(rows: Iterable[list[str]]) -> tuple[int, int]:
    """The commonest number of cells in a row, and how many rows have it."""
    widths = Counter(len(row) for row in rows if _filled(row))
    return max(widths.items(), key=lambda entry: entry[::-1], default=(0, 0))


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _header_place(rows: list[list[str]]) -> int | None:
    """The first row that fills most columns. What stands above it is a title."""
    width, _ = _usual_width(rows)
    fullest = max((_filled(row) for row in rows if len(row) == width), default=0)
    for place, row in enumerate(rows):
        beside_index = len(row) == 2 and not row[0].strip() and _filled(row)
        comment = row and row[0].startswith("# ")
        if (_filled(row) * 2 > fullest or beside_index) and not comment and not _is_title(row, rows[place + 1 :]):
            return place
    return None


def _is_title(row: list[str], below: list[list[str]]) -> bool:
    """Whether the next row has another width, and is made of names that no later row repeats."""
    following, *later = [other for other in below if _filled(other)] or [row]
    if len(following) == len(row) or not later or not all(isinstance(_value(cell), str) for cell in following):
        return False
    return all(len(other) == len(following) and set(following).isdisjoint(other) for other in later)


class _Reader:
    def __init__(self, file: TextIO, name: str, size: int) -> None:
        self.file, self.name, self.size = file, name, size
        self.value = lru_cache(_BATCH)(_value)
        sample = list(islice(file, _SAMPLE))
        file.seek(0)
        if any("\0" in line for line in sample):
            raise UnicodeError
        self.delimiter, rows = _layout(sample)
        if (top := _header_place(rows)) is None:
            raise InputError(f'"{name}" has no header. Name the columns in its first row')
        self.top, self.header, self.sample = top, list(map(_clean, rows[top])), rows[top + 1 :]

    def fault(self, line: int, message: str) -> InputError:
        return InputError(f'row {line} of "{self.name}" {message}')

    def read(self, weight: str | None, skip_empty: bool, problem: str) -> Joint:
        places = self._columns(weight)
        weights = None if weight is None else places.pop(weight)
        unused = [places.pop(column) for column in list(places) if column not in problem and self._is_key(column)]
        found: dict[Row, list[Any]] = {}
        for cells, (line, count) in self._distinct(unused):
            self._check(cells, line, weights is not None)
            row = tuple([self.value(cells[place]) for place in places.values()])
            tally = found.setdefault(row, [0, line, 0])
            tally[0] += count if weights is None else count * self._weight(cells[weights], line)
            tally[2] += count
        if not places or not any(size for size, _, _ in found.values()):
            raise InputError(f'"{self.name}" has no observations below its header')
        sizes, lines, repeats = zip(*found.values(), strict=True)
        variables, counts = tuple(map(Variable, places)), tuple(map(cache(number), sizes))
        return Joint("data", variables, tuple(found), counts, self.name, skip_empty, lines, repeats)

    def _columns(self, weight: str | None) -> dict[str, int]:
        """Each with its place. A column with no name holds row numbers, or nothing."""
        places = {cell: place for place, cell in enumerate(self.header) if cell}
        if len(places) < _filled(self.header):
            twice = clipped(next(cell for place, cell in enumerate(self.header) if cell and places[cell] != place))
            raise self.fault(self.top + 1, f"is taken as the header, and has `{twice}` twice. Name each column once")
        if weight is not None and weight not in places:
            known = ", ".join(map(clipped, islice(places, 12)))
            raise InputError(f'"{self.name}" has no column `{weight}`. It has {known}.{suggestion(weight, places)}')
        return places

    def _is_key(self, column: str) -> bool:
        place = self.header.index(column)
        return len({row[place] for row in self.sample if place < len(row)}) > _SAMPLE // 2

    def _distinct(self, unused: list[int]) -> Iterator[tuple[Cells, list[int]]]:
        """Rows that are not blank, each with its first place and how often it occurs, a batch at a time."""
        seen: dict[Cells, list[int]] = {}
        width = len(self.header)
        unused = unused + [place for place, column in enumerate(self.header) if not column and len(self.sample) > 99]
        for line, row in enumerate(islice(_rows(self.file, self.delimiter), self.top + 1, None), self.top + 2):
            for place in unused:
                if (
                    len(row) == width
                    and row[place].strip()
                    and "\n" not in row[place]
                    and row[place].lower() not in TOTALS
                ):
                    row[place] = "…"
            if found := seen.get(cells := tuple(row)):
                found[1] += 1
            elif any(map(str.strip, cells)):
                seen[cells] = [line, 1]
            if not line % _BATCH:
                progress(self.name, self.file.buffer.tell(), self.size)
                yield from seen.items()
                seen = {}
        yield from seen.items()

    def _check(self, cells: Cells, line: int, weighted: bool) -> None:
        header, found, wanted = self.header, len(cells), len(self.header)
        if found > wanted and _filled(cells[wanted:]):
            raise self.fault(line, f"has {found} cells, and the header {wanted}. Quote a cell with a delimiter in it")
        if found < wanted and any(header[found:]):
            raise self.fault(line, f"has {found} of the header's {wanted} cells. Complete it or remove it")
        if cells[0].strip().lower() in TOTALS and (weighted or _filled(cells) < _filled(header)):
            raise self.fault(line, "is a total, not an observation. Remove it")
        if _clean(cells[0]) == header[0] and list(map(_clean, cells)) == header:
            raise self.fault(line, "repeats the header. Remove it")
        for cell in cells:
            if "\n" in cell and cell.strip().partition("\n")[2].partition("\n")[0].count(self.delimiter) == wanted - 1:
                raise self.fault(line, "opens a quote that takes in the next rows. Close it, or remove it")

    def _weight(self, cell: str, line: int) -> Fraction | int:
        value = self.value(cell)
        if value is None or isinstance(value, str) or value < 0:
            found = f"`{clipped(cell)}`" if cell.strip() else "nothing"
            raise self.fault(line, f"has {found} for its weight. Write a plain number that is not negative, as in 1000")
        return value
