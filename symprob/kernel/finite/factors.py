"""A question as a product of tables: one for each variable's rows, and one for each operation in the question."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import compress, filterfalse, product
from math import prod
from typing import Any

from symprob.algebra.evaluate import COMPARISONS, COUNTS, NotRational, constant
from symprob.algebra.ordering import elimination_order
from symprob.algebra.tables import Key, Pool, picker, potential, total, within_limit
from symprob.algebra.tables import product as multiplied
from symprob.kernel.finite.factorisation import Link
from symprob.kernel.finite.families import int_if_whole, masses, sequences, whole
from symprob.kernel.finite.rows import Row, name_and_value
from symprob.kernel.finite.variables import Outcome, merged, total_weight, unrolled, value_at, values_of
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import conjuncts, number
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import (
    AllDifferent,
    And,
    Call,
    Count,
    Do,
    Draws,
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
from symprob.terms.statements import ConditionalTable, Distributed, Joint, Potential, Value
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


def interventions(given: Term | None) -> Outcome:
    """The values that `do(...)` sets."""
    cut: Outcome = {}
    for part in (inner for outer in conjuncts(given) if isinstance(outer, Do) for inner in conjuncts(outer.event)):
        found = name_and_value(part)
        if found is None or cut.setdefault(*found) != found[1]:
            raise NotRational(part)
    return cut


class Factors:
    """Summed over all names but `kept`, the product of `tables` is P(quantity = its value, evidence).

    Raises NotRational unless the facts fix that. Names that begin with # stand for parts of expressions.
    """

    def __init__(self, hypotheses: Hypotheses, quantity: Term | None, evidence: Term | None) -> None:
        self._known, cut = hypotheses.diagram.domains, interventions(evidence)
        seen = [part for part in conjuncts(evidence) if not isinstance(part, Do)]
        self.links = hypotheses.factorisation.links(random_names(quantity, *seen), cut)
        self._ranges: dict[Term, Sequence[Value]] = {n: values_of(self._known, n) for k in self.links for n in k.names}
        for name, value in cut.items():
            if value not in values_of(self._known, name):
                raise NotRational(name)
            self._ranges[name] = (value,)
        self._columns: dict[Term, Term] = {}
        self._totals: dict[tuple[object, ...], Term] = {}
        self._kinds: dict[Term, dict[Value, Value]] = {}
        self._fresh = 0
        if any(link.has_gaps for link in self.links):
            self._check_gaps()
        self._merge_values([*seen, *([] if quantity is None else [quantity])])
        seen = [part for part in seen if not self._restrict(part)]
        self.tables: list[Potential] = [table for link in self.links for table in self._of(link)]
        self.tables += [potential([name], {(value,): 1 for value in self._ranges[name]}) for name in cut]
        self.kept: tuple[Term, ...] = () if quantity is None else (self._column(quantity),)
        true = {self._column(part) for part in seen}
        self._ranges |= dict.fromkeys(true, (True,))
        settled = {name for name, values in self._ranges.items() if len(values) == 1}.difference(self.kept)
        self.tables = [_observed(table, true, settled) for table in self.tables]

    def _check_gaps(self) -> None:
        """A case may lack a row if it has probability 0, which is so just when the rest have probability 1."""
        pool = Pool(tables := [table for link in self.links for table in self._of(link)])
        for name in elimination_order(tables, ()):
            pool.put(multiplied(pool.take(name).factors, name))
        if constant(total(multiplied(list(pool.tables.values())))) != 1:
            raise NotRational(next(link.names[0] for link in self.links if link.has_gaps))

    def _restrict(self, event: Term) -> bool:
        """If the evidence is about one name, keep only the values that it allows."""
        if (found := name_and_value(event)) and found[1] in self._ranges[found[0]]:
            self._ranges[found[0]] = (found[1],)
            return True
        if len(names := random_names(event)) == 1:
            self._ranges[names[0]] = [value for value in self._ranges[names[0]] if value_at(event, {names[0]: value})]
        return len(names) == 1

    # The facts

    def _of(self, link: Link) -> list[Potential]:
        source, table = link.source, link.source.table
        if isinstance(table, Joint):
            return [self._marginal(table, link.names)]
        names = (*source.parents, *link.names)
        allowed, values = [self._ranges[parent] for parent in source.parents], self._ranges[names[-1]]
        entries: dict[Key, Term | Fraction | int] = {}
        if isinstance(table, ConditionalTable):
            wanted = [(i, v) for i, v in enumerate(self._known[table.variable]) if v in values]
            rows = dict(zip(product(*(self._known[parent] for parent in table.parents)), table.rows, strict=True))
            return [potential(names, {(*key, v): rows[key][i] for key in product(*allowed) for i, v in wanted})]
        cases = [(key, *link.rows[key]) for key in product(*allowed) if key in link.rows]
        if _is_drawn(link):
            return self._draws(link, cases)
        for key, case, row in cases:
            if row.joint:
                outcomes = sequences(row.distribution(case) or row.given, len(source.names))
                entries |= {(*key, *k): w for k, w in self._summed(source.names, link.names, outcomes).items()}
            elif len(source.names) > 1:
                raise NotRational(names[-1])
            elif found := row.masses(case):
                if len(values) > 1:
                    seconds_left()
                    within_limit(len(cases) * min(len(found), len(values)))
                for value in values:
                    if value in found:
                        entries[*key, value] = found[value]
        return [potential(names, entries)]

    def _summed(
        self, names: Sequence[Term], wanted: Sequence[Term], rows: Iterable[tuple[Any, Term]]
    ) -> dict[Key, Term]:
        shorter = picker(names, wanted)
        groups: dict[Key, list[Term]] = {}
        for count, (row, weight) in enumerate(rows):
            within_limit(count)
            groups.setdefault(shorter(row), []).append(weight)
        if any(None in key for key in groups):
            raise NotRational(wanted[0])
        allowed = [set(self._ranges[name]) for name in wanted]
        kept = (key for key in groups if all(map(operator.contains, allowed, key)))
        return {tuple(map(int_if_whole, key)): merged(groups[key]) for key in kept}

    def _marginal(self, table: Joint, names: Sequence[Term]) -> Potential:
        cells = self._summed(table.variables, names, zip(table.rows, table.weights, strict=True))
        size = total_weight(table.weights)
        if constant(size) == 0:
            raise NotRational(table)
        return potential(names, cells if table.kind == "joint" else {k: Ratio(w, size) for k, w in cells.items()})

    def _merge_values(self, terms: list[Term]) -> None:
        """Items of an urn that nothing tells apart count as one kind: aces and the rest, and not thirteen ranks."""
        for link in filter(_is_drawn, self.links):
            rows = [row for other in self.links for row in other.source.rows]
            tests = _tests([*terms, *(term for row in rows for term in (row.given, *row.bare))], set(link.names))
            if tests is not None:
                first: dict[tuple[Value, ...], Value] = {}
                values = dict.fromkeys(value for name in link.names for value in self._ranges[name])
                alike = {v: first.setdefault(tuple(value_at(t, {n: v}) for n, t in tests), v) for v in values}
                self._kinds[link.names[0]] = alike
                self._ranges |= dict.fromkeys(link.names, tuple(first.values()))

    def _draws(self, link: Link, cases: list[tuple[Key, Outcome, Row]]) -> list[Potential]:
        """A chain whose state is what has been drawn. Draws are exchangeable, so those not wanted are passed over."""
        alike, urns = self._kinds.get(link.names[0], {}), []
        for key, case, row in cases:
            distribution = row.distribution(case) or row.given
            urn: dict[Value, Fraction] = {}
            for value, weight in masses(distribution.urn if isinstance(distribution, Draws) else distribution).items():
                if (count := constant(weight)) is None:
                    raise NotRational(weight)
                urn[alike.get(value, value)] = urn.get(alike.get(value, value), 0) + count
            urns.append((key, urn, sum(urn.values()), int(row.joint)))
        tables: list[Potential] = []
        before: list[Term] = []
        states: dict[tuple[Value, ...], int] = {(): 0}
        for taken, name in enumerate(link.names):
            within_limit(len(urns) * len(states) * len(self._ranges[name]))
            after = [] if name == link.names[-1] else [self._new(Variable)]
            following: dict[tuple[Value, ...], int] = {}
            entries: dict[Key, Fraction] = {}
            for (key, urn, size, lost), (drawn, state), value in product(urns, states.items(), self._ranges[name]):
                if (left := urn.get(value, 0) - lost * drawn.count(value)) > 0 < size - lost * taken:
                    reached = following.setdefault(tuple(sorted((*drawn, value), key=str)), len(following))
                    whole_key = (*key, *[state] * len(before), value, *[reached] * len(after))
                    entries[whole_key] = Fraction(left, size - lost * taken)
            tables.append(potential([*link.source.parents, *before, name, *after], entries))
            self._ranges |= dict.fromkeys(after, range(len(following)))
            before, states = after, following
        return tables

    # The question

    def _new(self, kind: type[Variable | Event]) -> Term:
        self._fresh += 1
        while (name := kind(f"#{self._fresh}")) in self._ranges:
            self._fresh += 1
        return name

    def _column(self, term: Term) -> Term:
        """The name that has the term's value."""
        if isinstance(term, Named):
            return self._column(term.definition)
        if isinstance(term := unrolled(term), Variable | Event):
            return term
        if term not in self._columns:
            self._columns[term] = self._worked(term)
        return self._columns[term]

    def _worked(self, term: Term) -> Term:
        kind = Event if is_event(term) else Variable
        if len(random_names(term)) > 2:
            term = map_children(term, self._without_definitions)
        names = random_names(term)
        if len(names) > 1 and prod(len(self._ranges[name]) for name in names) > FEW:
            if isinstance(term, AllDifferent):
                pairs = [Relation(a, "!=", b) for i, b in enumerate(term.variables) for a in term.variables[:i]]
                return self._column(And(tuple(pairs)))
            if isinstance(term, Call) and term.name == "mean":
                return self._column(Ratio(Sum(term.arguments), number(len(term.arguments))))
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
            return self._column(term)
        return map_children(term, self._without_definitions) if Named in kinds(term) else term

    def _inner(self, term: Term) -> Term:
        """An operand, as a name; a set of values keeps its shape."""
        if not random_names(term):
            return term
        return map_children(term, self._inner) if isinstance(term, Values | Span) else self._column(term)

    def _folded(self, term: Term, fold: Callable[[Any, Any], Any], kind: type[Variable | Event]) -> Term:
        """A running total, so that no table has more than two operands."""
        first, *others = map(self._column, term.events if isinstance(term, Count) else children(term))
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
        result = self._new(kind)
        self._ranges[result] = tuple(dict.fromkeys([key[-1] for key in keys]))
        self.tables.append(Potential((*names, result), keys, (1,) * len(keys)))
        return result


def _observed(table: Potential, true: set[Term], settled: set[Term]) -> Potential:
    """Only the entries in which the `true` events happen, and without the columns that have one value."""
    keys, weights, formulas = table.keys, table.weights, table.formulas
    if not true.isdisjoint(table.names):
        inside = list(map(all, map(picker(table.names, [name for name in table.names if name in true]), keys)))
        keys, weights = tuple(compress(keys, inside)), tuple(compress(weights, inside))
        formulas = tuple(compress(formulas, inside))
    names = tuple(filterfalse(settled.__contains__, table.names))
    if names != table.names:
        keys = tuple(map(picker(table.names, names), keys))
    return Potential(names, keys, weights, table.denominator, formulas)


def _is_drawn(link: Link) -> bool:
    claims = (row.claim for _, row in link.rows.values())
    return link.source.joint and any(isinstance(c, Distributed) and isinstance(c.distribution, Draws) for c in claims)


def _tests(terms: list[Term], names: set[Term]) -> list[tuple[Term, Term]] | None:
    """The events about one name each through which alone the terms depend on the names; None if there are none."""
    found = []
    stack = list(terms)
    while stack:
        term = unrolled(stack.pop())
        inside = random_names(term)
        if term in names:
            return None
        if len(inside) == 1 and inside[0] in names and is_event(term):
            found.append((inside[0], term))
        elif not names.isdisjoint(inside):
            stack += children(term)
    return found
