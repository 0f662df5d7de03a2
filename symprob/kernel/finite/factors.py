"""A question as a product of tables: one for each variable's rows, and one for each operation in the question."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import compress, filterfalse, product
from typing import Any

from symprob.algebra.evaluate import NotRational, constant
from symprob.algebra.ordering import elimination_order
from symprob.algebra.tables import Key, Pool, picker, potential, total, within_limit
from symprob.algebra.tables import product as multiplied
from symprob.kernel.finite.columns import Columns
from symprob.kernel.finite.factorisation import Link
from symprob.kernel.finite.families import int_if_whole, masses, sequences
from symprob.kernel.finite.rows import Row, name_and_value
from symprob.kernel.finite.variables import Outcome, merged, total_weight, unrolled, value_at, values_of
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import conjuncts
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import (
    Do,
    Draws,
    Ratio,
    Term,
    Variable,
)
from symprob.terms.statements import ConditionalTable, Distributed, Joint, Potential, Value
from symprob.terms.tree import children, is_event, random_names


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

    Raises NotRational unless the facts fix that.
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
        self._columns = columns = Columns(self._ranges)
        self._kinds: dict[Term, dict[Value, Value]] = {}
        if any(link.has_gaps for link in self.links):
            self._check_gaps()
        self._merge_values([*seen, *([] if quantity is None else [quantity])])
        seen = [part for part in seen if not self._restrict(part)]
        columns.tables += [table for link in self.links for table in self._of(link)]
        columns.tables += [potential([name], {(value,): 1 for value in self._ranges[name]}) for name in cut]
        self.kept: tuple[Term, ...] = () if quantity is None else (columns.of(quantity),)
        true = {columns.of(part) for part in seen}
        self._ranges |= dict.fromkeys(true, (True,))
        settled = {name for name, values in self._ranges.items() if len(values) == 1}.difference(self.kept)
        self.tables = [_observed(table, true, settled) for table in columns.tables]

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
            after = [] if name == link.names[-1] else [self._columns.fresh(Variable)]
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
