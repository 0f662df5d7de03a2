"""Problems and proofs as JSON and back: a table in which each record stands once, after those that it holds."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from msgspec.structs import fields

from symprob.kernel import proof
from symprob.terms import nodes, problem, statements
from symprob.terms.build import digits, literal
from symprob.terms.nodes import Number, Record

CLASSES = {
    name: kind
    for module in (nodes, statements, problem, proof)
    for name, kind in vars(module).items()
    if isinstance(kind, type) and issubclass(kind, Record) and kind.__module__ == module.__name__
}
MOST_EXPONENT = 6
"""The digits in the exponent of a number's spelling."""


class Packer:
    """A number is kept as it is spelt, so that its value cannot differ from what a reader sees."""

    def __init__(self) -> None:
        self.table: list[Any] = []
        self._places: dict[Record, int] = {}

    def place(self, record: Record) -> int:
        place = self._places.get(record)
        if place is None:
            row: Any
            if isinstance(record, Number):
                row = record.spelling or digits(record.value.numerator)
            else:
                row = {"is": type(record).__name__}
                for name, default in _defaults(type(record)):
                    if (value := getattr(record, name)) != default:
                        row[name] = self._field(value)
            place = self._places[record] = len(self.table)
            self.table.append(row)
        return place

    def _field(self, value: Any) -> Any:
        if isinstance(value, Record):
            return self.place(value)
        if isinstance(value, tuple):
            return [self._field(member) for member in value]
        if isinstance(value, Fraction):
            return {"numerator": digits(value.numerator), "denominator": digits(value.denominator)}
        # JSON readers, Python's among them, refuse very long whole numbers.
        return {"hex": hex(value)} if type(value) is int and value.bit_length() > 53 else value


def unpacked(table: list[Any]) -> list[Record]:
    """Raises ValueError, TypeError, LookupError or ArithmeticError unless every field has its declared type."""
    records: list[Record] = []
    for row in table:
        if isinstance(row, str):
            if row[:1] not in "0123456789." or len(row.lower().partition("e")[2]) > MOST_EXPONENT:
                raise ValueError(row)
            records.append(literal(row))
        else:
            kind = CLASSES[row["is"]]
            hints = {} if kind is Number else _hints(kind)
            records.append(kind(**{key: _field(row[key], hints[key], records) for key in row.keys() - {"is"}}))
    return records


def _field(value: Any, hint: Any, records: list[Record]) -> Any:
    for kind in get_args(hint) if get_origin(hint) is UnionType else (hint,):
        if get_origin(kind) is tuple:
            if isinstance(value, list):
                return tuple(_field(member, get_args(kind)[0], records) for member in value)
        elif kind is int and isinstance(value, dict):
            return int(value["hex"], 16)
        elif kind is Fraction and isinstance(value, dict) and "hex" not in value:
            return Fraction(int(Decimal(value["numerator"])), int(Decimal(value["denominator"])))
        elif issubclass(kind, Record) and type(value) is int and isinstance(records[value], kind):
            return records[value]
        elif kind in (NoneType, bool, int, str) and type(value) is kind:
            return value
    raise TypeError(hint)


@cache
def _defaults(kind: type[Record]) -> list[tuple[str, Any]]:
    return [(field.name, field.default) for field in fields(kind)]


@cache
def _hints(kind: type[Record]) -> dict[str, Any]:
    return get_type_hints(kind)
