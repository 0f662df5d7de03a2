"""Whether the facts are shaped like a network, so that the product of their rows is a model of them all.

That takes rows that neither overlap nor form a cycle, and independences that the product has. What remains is about
numbers alone: each row must be a distribution.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import lcm

from symprob.algebra.evaluate import NotRational, constant, rational_truth
from symprob.algebra.graphs import Parents, ancestors
from symprob.kernel.conditions import possible
from symprob.kernel.finite.chances import row_total
from symprob.kernel.finite.families import masses, support
from symprob.kernel.finite.rows import Row, Source, Structure, name_and_value
from symprob.kernel.finite.samples import table_of
from symprob.kernel.finite.variables import Outcome, happening, total_weight, value_at, values_of
from symprob.kernel.independence import d_separated, equations, outcomes
from symprob.kernel.joint.families import ranges
from symprob.terms.build import ONE, SURE, ZERO, add, both, conjuncts, number
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import Draws, Family, Relation, Span, Term, Values, Variable
from symprob.terms.statements import ConditionalTable, Distributed, Independent, Joint, Let, Network, Value
from symprob.terms.tree import free_symbols, random_names


class Misshapen(Exception):
    """The product of the rows may not be a model. The source is given if its own numbers are at fault."""

    def __init__(self, source: Source | None = None) -> None:
        super().__init__()
        self.source = source


class NetworkShape:
    """Raises Misshapen, or has `demands` on the symbols and `relations` on probabilities that must also hold."""

    def __init__(self, structure: Structure) -> None:
        self.structure, self.hypotheses = structure, structure.hypotheses
        self.demands: dict[Term, None] = {}
        self.totals: dict[Relation, tuple[Term, Term]] = {}
        """The demands that a row sum to 1, each with the row's name and condition."""
        self.relations: list[Relation] = []
        self._seen: set[object] = set()
        self.parents: dict[Term, Sequence[Term]] = {
            name: (*source.parents, *source.names[:place]) if place else source.parents
            for source in structure.each()
            for place, name in enumerate(source.names)
        }
        places = {name: place for place, name in enumerate(ancestors(self.parents, self.parents))}
        if any(places[parent] >= places[name] for name, own in self.parents.items() for parent in own):
            raise Misshapen
        try:
            for source in structure.each():
                self._source(source)
            for claim in structure.loose:
                self._loose(claim)
            for independence in self.hypotheses.independences:
                self.relations += () if self._has(independence) else self._in_cells(independence)
            self.relations += self._unwitnessed()
        except (NotRational, TypeError):
            raise Misshapen from None

    def _demand(self, source: Source | None, *statements: Term) -> None:
        for statement in statements:
            if (holds := rational_truth(statement)) is None:
                self.demands[statement] = None
            elif not holds:
                raise Misshapen(source)

    def _weights(self, source: Source, weights: Sequence[Term], total: str) -> None:
        if (key := (total, *weights)) in self._seen:
            return
        self._seen.add(key)
        self._demand(source, *(Relation(weight, ">=", ZERO) for weight in dict.fromkeys(weights)))
        self._demand(source, Relation(add(*weights), total, ZERO if total == ">" else ONE))

    def _source(self, source: Source) -> None:
        known, table = self.structure.known, source.table
        if isinstance(table, ConditionalTable):
            if not all(map(_is_distribution, table.rows)):
                raise Misshapen(source)
        elif isinstance(table, Joint):
            self._demand(source, *(Relation(weight, ">=", ZERO) for weight in set(table.weights)))
            self._demand(
                source, Relation(total_weight(table.weights), *(("=", ONE) if table.kind == "joint" else (">", ZERO)))
            )
            self._note_total(source, SURE)
            listed = {claim.left for claim in self.structure.loose if isinstance(claim, Relation)}
            for place, variable in enumerate(table.variables):
                if variable in listed and not {row[place] for row in table.rows} <= {None, *known[variable]}:
                    raise Misshapen
        elif (key := (*source.rows, *map(known.get, source.names))) not in self._seen:
            self._seen.add(key)
            for case, rows in self.structure.cases(source).values():
                if len(rows) > 1:
                    raise Misshapen
                for row in rows:
                    demanded = len(self.demands)
                    self._row(source, row, case)
                    if len(self.demands) > demanded:
                        bare = happening({term: value_at(term, case) for term in row.bare})
                        self._note_total(source, both(bare, row.given))

    def _note_total(self, source: Source, condition: Term) -> None:
        if self.demands and (total := row_total(self.hypotheses, source.names[0], condition)) in self.demands:
            assert total is not None
            self.totals.setdefault(total, (source.names[0], condition))

    def _row(self, source: Source, row: Row, case: Outcome) -> None:
        if not isinstance(row.claim, Distributed):
            if not row.stated:
                raise Misshapen
            complete = len(row.stated) == self.structure.size(source.names[0])
            self._weights(source, [fact.right for fact in row.stated.values()], "=" if complete else "<=")
            return
        distribution = row.distribution(case)
        assert distribution is not None
        values, known = support(distribution), self.structure.known
        if not values or random_names(distribution):
            raise Misshapen
        if not all(values == own or set(values) <= set(own) for own in map(known.__getitem__, source.names)):
            raise Misshapen
        match distribution:
            case Family("Uniform"):
                pass
            case Family():
                self._demand(source, *ranges(distribution))
            case Draws(urn):
                counts = list(masses(urn).values())
                if any((value := constant(count)) is not None and value.denominator != 1 for count in counts):
                    raise Misshapen
                self._weights(source, counts, ">")
                self._demand(source, Relation(add(*counts), ">=", number(len(source.names))))
            case _:
                self._weights(source, list(masses(distribution).values()), "=")

    def _loose(self, claim: Term) -> None:
        match claim:
            case Let() | Independent():
                pass
            case Network(nodes, parents):
                if not all(set(self.parents.get(n, ())) <= set(own) for n, own in zip(nodes, parents, strict=True)):
                    raise Misshapen
            case Relation(Variable() as name, "in", Values() | Span() as values):
                if set(support(values)) != set(self.structure.known.get(name, ())):
                    raise Misshapen
            case Relation() if not random_names(claim):
                self._demand(None, claim)
            case Relation(_, "=" | "!=" | "<" | "<=" | ">" | ">=", _):
                self.relations.append(claim)
            case _:
                raise Misshapen

    def _has(self, claim: Independent) -> bool:
        """Whether the product of the rows has the independence. Rows that its condition rules out make no edges."""
        if free_symbols(claim):
            return False
        if d_separated(self.hypotheses, self.parents, claim):
            return True
        return claim.given is not None and d_separated(self.hypotheses, self._edges_under(claim.given), claim)

    def _in_cells(self, claim: Independent) -> Iterator[Relation]:
        """Between the columns of a joint table, an independence is a set of equations in its cells."""
        table = table_of(self.hypotheses, claim)
        if not table or table.kind != "joint" or claim.given or claim.whether or free_symbols(claim):
            raise Misshapen
        if not all(outcomes(self.hypotheses, member) for member in claim.members):
            raise Misshapen
        return equations(self.hypotheses, claim)

    def _edges_under(self, given: Term) -> Parents:
        edges = dict(self.parents)
        for source in self.structure.each():
            if len(source.names) > 1 or source.table:
                continue
            if all(rows for _, rows in self.structure.cases(source).values()):
                active = [row for row in source.rows if self.hypotheses.node(row.given, given)]
                edges[source.names[0]] = [name for row in active for name in row.mentioned]
        return edges

    def _unwitnessed(self) -> Iterator[Relation]:
        """A fact's condition must be possible. Most plainly are, and others are met by an outcome built for them."""
        rows = (row for source in self.structure.each() for row in source.rows if row.stated)
        conditions = {row.given: row.fixed for row in rows}
        lasting = cache(self._lasting_values)
        waiting = [
            condition
            for condition, values in conditions.items()
            if values is None or not all(value in lasting(name) for name, value in values.items())
        ]
        names = list(ancestors(self.parents, random_names(*waiting)))
        while waiting and (outcome := self._outcome(names, waiting)):
            seconds_left()
            left = [condition for condition in waiting if not value_at(condition, outcome)]
            if len(left) == len(waiting):
                break
            waiting = left
        return map(possible, waiting)

    def _lasting_values(self, name: Term) -> set[Value]:
        """Those with a positive probability whatever the values of the name's parents."""
        values, source = set(values_of(self.structure.known, name)), self.structure.sources.get(name)
        if source and source.table:
            return set()
        for case, rows in self.structure.cases(source).values() if source else ():
            for row in rows:
                found = row.masses(case) or {}
                values = {value for value in values if value in found and constant(found[value])}
        return values

    def _outcome(self, names: list[Term], conditions: list[Term]) -> Outcome | None:
        """One with positive probability, whatever the symbols are."""
        wanted: Outcome = {}
        for condition in conditions:
            literals = [found for part in conjuncts(condition) if (found := name_and_value(part))]
            if all(wanted.get(name, value) == value for name, value in literals):
                wanted |= literals
        outcome: Outcome = {}
        for name in names:
            source = self.structure.sources.get(name)
            rows = [row for row in source.rows if value_at(row.given, outcome)] if source else []
            row = rows[0].masses(outcome) or {} if rows else dict.fromkeys(values_of(self.structure.known, name), ONE)
            ordered = sorted(row, key=lambda value: value != wanted.get(name))
            if (value := next((value for value in ordered if constant(row[value])), None)) is None:
                return None
            outcome[name] = value
        return outcome


def _is_distribution(row: Sequence[Fraction]) -> bool:
    scale = lcm(*[weight.denominator for weight in row])
    parts = [weight.numerator * (scale // weight.denominator) for weight in row]
    return min(parts) >= 0 and sum(parts) == scale
