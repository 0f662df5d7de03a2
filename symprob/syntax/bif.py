"""A Bayesian network from a BIF file."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import lcm, prod
from pathlib import Path
from typing import Any

from lark import Token, UnexpectedInput

from symprob.syntax.constants import value_of
from symprob.syntax.files import unreadable
from symprob.syntax.graphs import network
from symprob.syntax.parsers import parser
from symprob.syntax.trees import clipped
from symprob.terms.errors import InputError
from symprob.terms.nodes import Term, Variable
from symprob.terms.statements import ConditionalTable, Network, Value

MOST_NUMBERS = 2_000_000
"""In all the tables together, since a short `default` can stand for any number of rows."""
_WORDS = re.compile(r'"([^"]*)"|([^\s,|"]+)')
Row = tuple[Fraction, ...]


@dataclass(frozen=True)
class NetworkFile:
    graph: Network
    values: dict[str, tuple[Value, ...]]
    tables: tuple[ConditionalTable, ...]


def read_network(path: Path, name: str) -> NetworkFile:
    try:
        text = unicodedata.normalize("NFC", path.read_text("utf-8-sig"))
    except (OSError, UnicodeError) as fault:
        raise unreadable(name, fault) from None
    return parse_network(text, name)


def parse_network(text: str, name: str) -> NetworkFile:
    try:
        return _Reader(name).read(parser("bif").parse(text).children)
    except UnexpectedInput as fault:
        rest = text[fault.pos_in_stream or 0 :].partition("\n")[0].strip()
        ended = getattr(fault, "token", None) == ""
        found = "the file ends inside a block" if ended else f"`{clipped(rest)}` is not valid BIF here"
        raise InputError(f'line {fault.line} of "{name}": {found}') from None
    except InputError as fault:
        place = f'line {fault.line} of "{name}"' if fault.line else f'"{name}"'
        raise InputError(f"{place}: {fault.message}") from None


def _refusal(token: Token, message: str) -> InputError:
    return InputError(message, token.line or 0)


def _words(token: str) -> list[str]:
    """The names in `(yes, no)`, `{ yes, no }` or `( "a" "b" )`."""
    return [quoted or word for quoted, word in _WORDS.findall(token[1:-1])]


class _Reader:
    def __init__(self, name: str) -> None:
        self.name, self.size = name, 0
        self.states: dict[str, list[str]] = {}
        self.numbers: dict[str, Fraction] = {}
        self.rows: dict[str, tuple[Row, bool]] = {}

    def read(self, blocks: list[Any]) -> NetworkFile:
        for block in blocks:
            if block.data == "variable":
                self._declare(*block.children)
        tables: dict[str, ConditionalTable] = {}
        for block in blocks:
            if block.data == "probability":
                table = self._table(*block.children)
                if tables.setdefault(table.variable.name, table) is not table:
                    raise _refusal(block.children[0], f"`{table.variable.name}` has two probability blocks")
        if not self.states:
            raise InputError("it declares no variable")
        if missing := [name for name in self.states if name not in tables]:
            raise InputError(f"`{missing[0]}` has no probability block")
        by_node: dict[Term, ConditionalTable] = {tables[name].variable: tables[name] for name in self.states}
        ordered = network({node: dict.fromkeys(table.parents) for node, table in by_node.items()}, self.name)
        values = {name: _values(states) for name, states in self.states.items()}
        return NetworkFile(ordered, values, tuple(by_node[node] for node in ordered.nodes))

    def _declare(self, token: Token, size: Token, listed: Token) -> None:
        name, states = token.strip('"'), _words(listed)
        if name in self.states:
            raise _refusal(token, f"`{name}` is declared twice")
        if not states or not len(states) == len(set(states)) == int(size):
            raise _refusal(size, f"`{name}` is said to have {size} values, and {len(set(states))} are listed")
        self.states[name] = states

    def _table(self, heading: Token, *entries: Token) -> ConditionalTable:
        names = _words(heading)
        for name in names or [""]:
            if name not in self.states:
                raise _refusal(heading, f"`{clipped(name)}` is not a declared variable")
        name, *parents = names
        width, height = len(self.states[name]), prod(len(self.states[parent]) for parent in parents)
        if len(set(names)) < len(names):
            raise _refusal(heading, "a variable is named twice in this heading")
        self.size += width * height
        if self.size > MOST_NUMBERS:
            raise _refusal(heading, f"the tables have more numbers than the limit of {MOST_NUMBERS:,}")
        rows: dict[tuple[str, ...], tuple[Row, bool] | None] = dict.fromkeys(
            product(*map(self.states.__getitem__, parents))
        )
        default = None
        for key, numbers in zip(entries[::2], entries[1::2], strict=True):
            if key.type == "DEFAULT":
                default = self._row(numbers.value, width, numbers)
                continue
            if key.type == "NAMES":
                given = {tuple(_words(key)): numbers.value}
            else:
                # In a `table`, the variable's own value changes slowest.
                cells = numbers.replace(",", " ").split()
                if len(cells) != width * height:
                    raise _refusal(numbers, f"this table needs {width * height} numbers, and has {len(cells)}")
                given = {case: " ".join(cells[place::height]) for place, case in enumerate(rows)}
            for case, text in given.items():
                if rows.get(case, True):
                    fault = "is given twice" if case in rows else f"does not match the parents of `{name}`"
                    raise _refusal(key, f"the row ({clipped(', '.join(case))}) {fault}")
                rows[case] = self._row(text, width, numbers)
        filled = []
        for case, row in rows.items():
            if not (row := row or default):
                raise _refusal(heading, f"`{name}` has no row for ({clipped(', '.join(case))})")
            filled.append(row)
        rescaled = any(changed for _, changed in filled)
        return ConditionalTable(
            Variable(name), tuple(map(Variable, parents)), tuple(row for row, _ in filled), rescaled
        )

    def _row(self, text: str, width: int, place: Token) -> tuple[Row, bool]:
        """The probabilities, and whether they had to be rescaled."""
        if text not in self.rows:
            row = tuple(self._number(cell, place) for cell in text.replace(",", " ").split())
            unit = lcm(*(cell.denominator for cell in row))
            total = sum(cell.numerator * (unit // cell.denominator) for cell in row)
            if len(row) == width and abs(total - unit) * 10**6 > unit:
                raise _refusal(place, f"this row adds up to {total / unit:.9g}, which is not within 1e-6 of 1")
            scaled = total not in (0, unit)
            self.rows[text] = tuple(cell * unit / total for cell in row) if scaled else row, scaled
        if (found := len(self.rows[text][0])) != width:
            raise _refusal(place, f"this row needs {width} numbers, and has {found}")
        return self.rows[text]

    def _number(self, text: str, place: Token) -> Fraction:
        if (found := self.numbers.get(text)) is None:
            value = value_of(text)
            if isinstance(value, str) or not 0 <= value.numerator < 2 * value.denominator:
                raise _refusal(place, f"`{clipped(text)}` is not a probability")
            found = self.numbers[text] = Fraction(value) if isinstance(value, int) else value
        return found


def _values(states: list[str]) -> tuple[Value, ...]:
    """States that are written as numbers are numbers, unless that would make two of them equal."""
    values = tuple(map(value_of, states))
    return values if len(set(values)) == len(values) else tuple(states)
