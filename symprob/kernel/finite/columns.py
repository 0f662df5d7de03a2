"""Each operation in a question as a table, which has 1 where its last column is the result of the others."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod
from typing import Any

from symprob.algebra.evaluate import COMPARISONS, COUNTS, NotRational
from symprob.algebra.tables import Key, picker, within_limit
from symprob.kernel.finite.families import whole
from symprob.kernel.finite.variables import unrolled, value_at
from symprob.terms.build import number
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import (
    AllDifferent,
    And,
    Call,
    Count,
    Event,
    Named,
    Or,
    Product,
    Ratio,
    Relation,
    Span,
    Sum,
    Term,
    Values,
    Variable,
)
from symprob.terms.statements import Potential, Value
from symprob.terms.tree import children, is_event, kinds, map_children, random_names

FEW = 256
"""An expression with so few outcomes is one table, and is not taken apart."""
FOLDS: dict[object, Callable[[Any, Any], Any]] = {
    Sum: operator.add,
    Count: operator.add,
    Product: operator.mul,
    And: operator.and_,
    Or: operator.or_,
    "min": min,
    "max": max,
}


class Columns:
    """Adds to `tables`, and to the `ranges` of their names. Names that begin with # stand for parts of expressions."""

    def __init__(self, ranges: dict[Term, Sequence[Value]]) -> None:
        self.tables: list[Potential] = []
        self._ranges, self._count = ranges, 0
        self._columns: dict[Term, Term] = {}
        self._totals: dict[tuple[object, ...], Term] = {}

    def fresh(self, kind: type[Variable | Event]) -> Term:
        self._count += 1
        while (name := kind(f"#{self._count}")) in self._ranges:
            self._count += 1
        return name

    def of(self, term: Term) -> Term:
        """The name that has the term's value."""
        if isinstance(term, Named):
            return self.of(term.definition)
        if isinstance(term := unrolled(term), Variable | Event):
            return term
        if term not in self._columns:
            self._columns[term] = self._tabulated(term)
        return self._columns[term]

    def _tabulated(self, term: Term) -> Term:
        kind = Event if is_event(term) else Variable
        if len(random_names(term)) > 2:
            term = map_children(term, self._without_definitions)
        names = random_names(term)
        if len(names) > 1 and prod(len(self._ranges[name]) for name in names) > FEW:
            if isinstance(term, AllDifferent):
                pairs = [Relation(a, "!=", b) for i, b in enumerate(term.variables) for a in term.variables[:i]]
                return self.of(And(tuple(pairs)))
            if isinstance(term, Call) and term.name == "mean":
                return self.of(Ratio(Sum(term.arguments), number(len(term.arguments))))
            if fold := FOLDS.get(term.name if isinstance(term, Call) else type(term)):
                return self._folded(term, fold, kind)
            term = map_children(term, self._inner)
            names = random_names(term)
        numeric = not any(isinstance(value, str) for name in names for value in self._ranges[name])
        if numeric and isinstance(term, Relation) and term.operator in COMPARISONS and names == [term.left, term.right]:
            return self._function(kind, names, COMPARISONS[term.operator])
        return self._function(kind, names, lambda *values: value_at(term, dict(zip(names, values, strict=True))))

    def _without_definitions(self, term: Term) -> Term:
        """Each `let` name is worked out once, however often it is used."""
        if isinstance(term, Named) and len(random_names(term)) > 1:
            return self.of(term)
        return map_children(term, self._without_definitions) if Named in kinds(term) else term

    def _inner(self, term: Term) -> Term:
        """An operand, as a name; a set of values keeps its shape."""
        if not random_names(term):
            return term
        return map_children(term, self._inner) if isinstance(term, Values | Span) else self.of(term)

    def _folded(self, term: Term, fold: Callable[[Any, Any], Any], kind: type[Variable | Event]) -> Term:
        """A running total, so that no table has more than two operands."""
        first, *others = map(self.of, term.events if isinstance(term, Count) else children(term))
        if any(isinstance(value, str) for name in (first, *others) for value in self._ranges[name]):
            raise NotRational(term)
        for other in others:
            same = first == other
            step = (lambda a: fold(a, a)) if same else fold
            result = Variable if isinstance(term, Count) else kind
            if (key := (fold, first, other)) not in self._totals:
                self._totals[key] = self._function(result, [first, other][same:], step)
            first = self._totals[key]
        if isinstance(term, Count):
            count, holds = whole(term.count), COUNTS[term.kind]
            return self._function(Event, [first], lambda found: bool(holds(found, count)))
        return first

    def _combinations(self, names: list[Term]) -> Iterable[Key]:
        """Only those that occur, if one table has all the names."""
        size = prod(len(self._ranges[name]) for name in names)
        for table in self.tables if size > FEW and len(names) > 1 else ():
            if all(name in table.names for name in names):
                return dict.fromkeys(map(picker(table.names, names), table.keys))
        within_limit(size)
        return product(*(self._ranges[name] for name in names))

    def _function(self, kind: type[Variable | Event], names: list[Term], value: Callable[..., Value]) -> Term:
        seconds_left()
        keys = tuple([(*key, value(*key)) for key in self._combinations(names)])
        result = self.fresh(kind)
        self._ranges[result] = tuple(dict.fromkeys([key[-1] for key in keys]))
        self.tables.append(Potential((*names, result), keys, (1,) * len(keys)))
        return result
