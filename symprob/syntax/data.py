"""Observations from a CSV file, as people save it."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import islice, repeat
from pathlib import Path
from typing import TextIO

from symprob.syntax.constants import value_of
from symprob.syntax.files import unreadable
from symprob.syntax.text import plain
from symprob.syntax.trees import clipped
from symprob.syntax.vocabulary import TOTALS, suggestion
from symprob.terms.build import number
from symprob.terms.clock import progress
from symprob.terms.errors import InputError
from symprob.terms.nodes import Variable
from symprob.terms.statements import Joint, Value

DELIMITERS = "\t;,|"
_SAMPLE, _BATCH = 200, 50_000
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+")
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}(([, ']\d{3})+([.,]\d+)?|(\.\d{3})+,\d+|(\.\d{3}){2,})")
_MISSING = {"na", "n/a", "#n/a", "nan", "null"}
_KEPT = {"", *TOTALS}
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
    lines: dict[str | None, int] = {}
    for row, line in zip(table.rows, table.lines, strict=True):
        if (cell := row[place]) is None or type(cell) is str:
            lines.setdefault(cell, line)
    spellings: dict[str, str] = {}
    for value, line in lines.items():
        if value is None and not table.skip_empty:
            found, advice = "an empty cell", f'Fill it in, or write `data "{table.file}" skip empty` to leave it out'
        elif value is None:
            continue
        elif _GROUPED.fullmatch(value):
            found, advice = f"`{clipped(value)}`", "Write numbers with no mark between thousands, and a decimal point"
        elif (other := spellings.setdefault(_gist(value), value)) != value:
            found, advice = f"`{clipped(value)}`", f"Row {lines[other]} has `{clipped(other)}`: spell them alike"
        else:
            continue
        return f'row {line} of "{table.file}" has {found} in the column `{table.variables[place].name}`. {advice}'
    return ""


def _clean(cell: str) -> str:
    return " ".join((cell if cell.isascii() else unicodedata.normalize("NFC", cell).translate(_UNSEEN)).split())


def _gist(label: str) -> str:
    """What two spellings of one word share. Single letters and genotypes (`Aa`, `aa`) may differ in case alone."""
    folded = unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
    return folded if len(set(folded)) > 1 else label


def _value(cell: str) -> Value | None:
    if cell.isdecimal() and cell.isascii() and len(cell) < 20:
        return int(cell)
    if not isinstance(value := value_of(cell), str):
        return value
    text = _clean(cell)
    digits = plain(text)
    if _DECIMAL_COMMA.fullmatch(digits) and not _GROUPED.fullmatch(digits):
        digits = digits.replace(",", ".")
    value = value_of(digits)
    return (text or None) if isinstance(value, str) else value


def _values(column: list[str]) -> Iterator[Value | None]:
    return map({cell: _value(cell) for cell in set(column)}.__getitem__, column)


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


class _Tally:
    """Each distinct row with its first line. Counts are kept only for rows that repeat, which saves memory."""

    def __init__(self) -> None:
        self.lines: dict[Row, int] = {}
        self.repeats: dict[int, int] = {}
        self.weights: dict[int, Fraction | int] = {}

    def add(self, row: Row, line: int, repeats: int, weight: Fraction | int) -> None:
        if (first := self.lines.setdefault(row, line)) != line:
            repeats, weight = repeats + self.repeats.get(first, 1), weight + self.weights.get(first, 1)
        elif repeats == weight == 1:
            return
        self.repeats[first], self.weights[first] = repeats, weight

    def with_gaps(self) -> _Tally:
        """In a column that has numbers, `NA` is an empty cell."""
        gaps = [_gaps(self.lines, place) for place in range(len(next(iter(self.lines))))]
        if not any(gaps):
            return self
        tally = _Tally()
        for row, line in self.lines.items():
            cells = (None if type(cell) is str and cell in own else cell for cell, own in zip(row, gaps, strict=True))
            tally.add(tuple(cells), line, self.repeats.get(line, 1), self.weights.get(line, 1))
        return tally


def _gaps(rows: Collection[Row], place: int) -> set[str]:
    words = {cell for row in rows if type(cell := row[place]) is str}
    missing = {word for word in words if word.lower() in _MISSING}
    return missing if missing and any(isinstance(row[place], int | Fraction) for row in rows) else set()


class _Reader:
    def __init__(self, file: TextIO, name: str, size: int) -> None:
        self.file, self.name, self.size = file, name, size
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
        unused = [
            place
            for place, column in enumerate(self.header)
            if not (column and column in problem) and len(set(self._sampled(place))) > _SAMPLE // 2
        ]
        places = {column: place for column, place in places.items() if place not in unused}
        tally, totals, last = _Tally(), [], 0
        for batch in self._batches(unused):
            rows = zip(*(_values([cells[place] for cells in batch]) for place in places.values()), strict=True)
            for row, (cells, (line, count)) in zip(rows, batch.items(), strict=False):
                if cells[0].strip().lower() in TOTALS:
                    totals += [line] * min(count, 2)
                tally.add(row, line, count, count if weights is None else count * self._weight(cells[weights], line))
                last = line
        if not any(tally.weights.get(line, 1) for line in tally.lines.values()):
            raise InputError(f'"{self.name}" has no observations below its header')
        if totals == [last]:
            raise self.fault(last, "looks like a total, not an observation. Remove it, or move it from the end")
        tally = tally.with_gaps()
        lines = tuple(tally.lines.values())
        counts = tuple(map(cache(number), map(tally.weights.get, lines, repeat(1))))
        repeats = tuple(map(tally.repeats.get, lines, repeat(1)))
        variables = tuple(map(Variable, places))
        return Joint("data", variables, tuple(tally.lines), counts, self.name, skip_empty, lines, repeats)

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

    def _sampled(self, place: int) -> list[str]:
        return [row[place] for row in self.sample if place < len(row) and row[place].strip()]

    def _batches(self, unused: list[int]) -> Iterator[dict[Cells, list[int]]]:
        """Rows that are not blank, each with its first line and how often it occurs in the batch."""
        seen: dict[Cells, list[int]] = {}
        width = len(self.header)
        for line, row in enumerate(islice(_rows(self.file, self.delimiter), self.top + 1, None), self.top + 2):
            for place in unused if len(row) == width else ():
                if row[place].isprintable() and row[place].strip().lower() not in _KEPT:
                    row[place] = "…"
            if found := seen.get(cells := tuple(row)):
                found[1] += 1
            elif any(map(str.strip, cells)):
                self._check(cells, line)
                seen[cells] = [line, 1]
            if not line % _BATCH:
                progress(self.name, self.file.buffer.tell(), self.size)
                yield seen
                seen = {}
        yield seen

    def _check(self, cells: Cells, line: int) -> None:
        header, found, wanted = self.header, len(cells), len(self.header)
        if found > wanted and _filled(cells[wanted:]):
            raise self.fault(line, f"has {found} cells, and the header {wanted}. Quote a cell with a delimiter in it")
        if found < wanted and any(header[found:]):
            raise self.fault(line, f"has {found} of the header's {wanted} cells. Complete it or remove it")
        if _clean(cells[0]) == header[0] and list(map(_clean, cells)) == header:
            raise self.fault(line, "repeats the header. Remove it")
        for cell in cells:
            if "\n" in cell and cell.strip().partition("\n")[2].partition("\n")[0].count(self.delimiter) == wanted - 1:
                raise self.fault(line, "opens a quote that takes in the next rows. Close it, or remove it")

    def _weight(self, cell: str, line: int) -> Fraction | int:
        value = _value(cell)
        if value is None or isinstance(value, str) or value < 0:
            found = f"`{clipped(cell)}`" if cell.strip() else "nothing"
            raise self.fault(line, f"has {found} for its weight. Write a plain number that is not negative, as in 1000")
        return value
