"""Problems and proofs as JSON and back: a table in which each record stands once, after those that it holds."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache
from textwrap import shorten
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from msgspec.structs import astuple, fields, replace

from symprob.algebra.evaluate import constant
from symprob.kernel import proof
from symprob.terms import nodes, problem, statements
from symprob.terms.build import digits, literal
from symprob.terms.errors import InputError
from symprob.terms.nodes import (
    And,
    Family,
    Negative,
    Not,
    Number,
    Odds,
    Or,
    Power,
    Probability,
    Product,
    Ratio,
    Record,
    Relation,
    Statistic,
    Sum,
    Term,
    Weights,
)
from symprob.terms.problem import Check, Find, Question
from symprob.terms.statements import ConditionalTable, Joint, Network
from symprob.terms.tree import children, is_event, map_children

CLASSES = {
    name: kind
    for module in (nodes, statements, problem, proof)
    for name, kind in vars(module).items()
    if isinstance(kind, type) and issubclass(kind, Record) and kind.__module__ == module.__name__
}
NUMBER = re.compile(r"([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[-+]?0*1?[0-9]{1,5})?%?", re.IGNORECASE)
RELATION = "=|!=|<=?|>=?|≈|∝|~|in|->"
SPELLINGS = {
    "Constant.name": "pi|e|oo|integers",
    "Relation.operator": RELATION,
    "Step.relation": RELATION,
    "Iterated.operator": "sum|prod|integral",
    "Count.kind": "at least|at most|exactly",
    "Joint.kind": "counts|joint|data",
    **{f"{question}.shows": "tree|area|table|network|plot|" for question in ("Find", "Prove", "Solve", "Check")},
    **dict.fromkeys(("Call.name", "Statistic.name", "Family.name"), "[A-Za-z]+"),
}
"""These fields are our own words, which the formats print without escaping them."""

QUANTITIES = Number, Probability, Odds, Statistic

MOST_DIGITS = 1_100_000
MOST_SIZE, MOST_DEPTH = 4_000_000, 2_000
"""Of a term with its shared parts written out: a short table could otherwise stand for an endless one."""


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
    """Raises InputError unless every row is well formed, and every field has its declared type."""
    records: list[Record] = []
    extents: dict[int, tuple[int, int]] = {}
    for row in table:
        try:
            record = _record(row, records)
            if isinstance(record, Term):
                extents[id(record)] = _extent([extents[id(part)] for part in _held(astuple(record))])
        except (ValueError, TypeError, LookupError, ArithmeticError):
            shown = shorten(json.dumps(row), 60, placeholder=" ...")
            raise InputError(f"the saved proof is damaged at entry {len(records)} of its table: {shown}") from None
        records.append(record)
    return records


def _extent(parts: list[tuple[int, int]]) -> tuple[int, int]:
    """A term's size and depth, from those of its parts."""
    size, depth = 1 + sum(size for size, _ in parts), 1 + max((depth for _, depth in parts), default=0)
    if size > MOST_SIZE or depth > MOST_DEPTH:
        raise ValueError("too large")
    return size, depth


def _record(row: Any, records: list[Record]) -> Record:
    if isinstance(row, str):
        if len(row) > MOST_DIGITS or not NUMBER.fullmatch(row):
            raise ValueError(row)
        return literal(row)
    kind = CLASSES[row["is"]]
    hints = {} if kind is Number else _hints(kind)
    values = {key: _field(row[key], hints[key], records) for key in row.keys() - {"is"}}
    for key, value in values.items():
        spelling = SPELLINGS.get(f"{kind.__name__}.{key}")
        words = [value] if isinstance(value, str) else value
        if spelling and not all(re.fullmatch(spelling, word) for word in words):
            raise ValueError(value)
    record = kind(**values)
    if not _well_formed(record):
        raise ValueError(record)
    return _unshared(record) if isinstance(record, Check) else record


def _well_formed(record: Record) -> bool:
    """What the reader of the language sees to, and the engines take for granted."""
    match record:
        case Joint(_, variables, rows, weights):
            distinct = len(set(rows)) == len(rows) == len(weights) and len(set(variables)) == len(variables)
            full = {len(row) for row in rows} == {len(variables)}
            return distinct and full and all((constant(weight) or 0) >= 0 for weight in set(weights))
        case Network(nodes, parents):
            places = {node: place for place, node in enumerate(nodes)}
            ordered = all(places[parent] < place for place, own in enumerate(parents) for parent in own)
            return ordered and len(places) == len(nodes) == len(parents)
        case ConditionalTable(rows=rows):
            return len({len(row) for row in rows}) == 1 and all(sum(row) == 1 and min(row) >= 0 for row in rows)
        case Weights(values, weights):
            return len(set(values)) == len(values) == len(weights)
        case Statistic(_, parts) | Family(_, parts):
            return bool(parts)
        case Sum() | Negative() | Product() | Ratio() | Power():
            return bool(parts := tuple(children(record))) and not any(map(is_event, parts))
        case Probability() | Odds() | Not() | And() | Or():
            return not any(isinstance(part, QUANTITIES) for part in children(record))
        case Find(expression):
            return not is_event(expression)
    return type(record) not in (Record, Term, Question)


def _unshared(check: Check) -> Check:
    """Marking tells one occurrence of a number from another by identity, so a calculation shares no part."""

    def copy(term: Term) -> Term:
        return map_children(term, copy) if children(term) else replace(term)

    relations: list[Relation] = []
    for relation in check.relations:
        left = relations[-1].right if relations and relation.left == relations[-1].right else copy(relation.left)
        relations.append(replace(relation, left=left, right=copy(relation.right)))
    return replace(check, relations=tuple(relations))


def _held(values: tuple[Any, ...]) -> Iterator[Term]:
    for value in values:
        if isinstance(value, tuple):
            yield from _held(value)
        elif isinstance(value, Term):
            yield value


def _field(value: Any, hint: Any, records: list[Record]) -> Any:
    for kind in get_args(hint) if get_origin(hint) is UnionType else (hint,):
        if get_origin(kind) is tuple:
            if isinstance(value, list):
                return tuple(_field(member, get_args(kind)[0], records) for member in value)
        elif kind is int and isinstance(value, dict):
            return int(value["hex"], 16)
        elif kind is Fraction and isinstance(value, dict) and "hex" not in value:
            return Fraction(_whole(value["numerator"]), _whole(value["denominator"]))
        elif issubclass(kind, Record) and type(value) is int and value >= 0 and isinstance(records[value], kind):
            return records[value]
        elif kind in (NoneType, bool, int, str) and type(value) is kind:
            return value
    raise TypeError(hint)


def _whole(text: str) -> int:
    if len(text) > MOST_DIGITS or not text.removeprefix("-").isdecimal():
        raise ValueError(text)
    return int(Decimal(text))


@cache
def _defaults(kind: type[Record]) -> list[tuple[str, Any]]:
    return [(field.name, field.default) for field in fields(kind)]


@cache
def _hints(kind: type[Record]) -> dict[str, Any]:
    return get_type_hints(kind)
