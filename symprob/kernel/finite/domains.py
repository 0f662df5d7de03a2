"""The values that each finite variable can have."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

from symprob.algebra.diagram import ALWAYS, OTHER, Diagram
from symprob.algebra.evaluate import NotRational
from symprob.kernel.finite.families import int_if_whole, support
from symprob.kernel.finite.variables import Domains, assignments, ordered, put_in
from symprob.terms.nodes import (
    Family,
    Relation,
    Span,
    Term,
    Values,
    Variable,
)
from symprob.terms.problem import Fact
from symprob.terms.statements import (
    Disjoint,
    Distributed,
    Implies,
    Joint,
    Partition,
    Value,
)
from symprob.terms.tree import random_names


def domains(facts: Sequence[Fact]) -> dict[Term, Sequence[Value]]:
    """Every value that each finite variable can have. OTHER stands for the rest, where its lines leave a case open."""
    found: dict[Term, Sequence[Value]] = {}
    lines: dict[Term, list[Distributed]] = {}
    for claim in (claim for fact in facts for claim in fact.claims):
        match claim:
            case Relation(Variable() as variable, "in", Values() | Span() as values):
                try:
                    found.setdefault(variable, support(values))
                except NotRational:
                    continue
            case Distributed():
                for name in claim.variables:
                    if isinstance(name, Variable) and name.index is None:
                        lines.setdefault(name, []).append(claim)
    for table in (fact.statement for fact in facts if isinstance(fact.statement, Joint)):
        for position, variable in enumerate(table.variables):
            found.setdefault(variable, _ColumnValues(table, position))
    if lines:
        _add_distributed(found, lines, [f.statement for f in facts])
    return found


class _ColumnValues(Sequence[Value]):
    """Sorting a million measurements takes seconds, and most questions about data never list them."""

    def __init__(self, table: Joint, position: int) -> None:
        self._rows, self._position = table.rows, position

    @cached_property
    def _values(self) -> Sequence[Value]:
        return ordered(int_if_whole(value) for row in self._rows if (value := row[self._position]) is not None)

    def __getitem__(self, place: Any) -> Any:
        return self._values[place]

    def __iter__(self) -> Iterator[Value]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


def _add_distributed(
    found: dict[Term, Sequence[Value]], lines: dict[Term, list[Distributed]], said: list[Term]
) -> None:
    needs = {line: random_names(line.given, line.distribution) for own in lines.values() for line in own}
    order = TopologicalSorter({name: [n for line in own for n in needs[line]] for name, own in lines.items()})
    try:
        names = list(order.static_order())
    except CycleError:
        names = list(lines)
    exclusions = [claim for claim in said if isinstance(claim, Disjoint | Partition | Implies)]
    shared: dict[tuple[tuple[Term, Term | None], ...], Sequence[Value] | None] = {}
    for name in (name for name in names if name in lines and name not in found):
        key = tuple((line.distribution, line.given) for line in lines[name])
        if key not in shared:
            shared[key] = _union(found, lines[name], exclusions)
        if values := shared[key]:
            found[name] = values


def _union(known: Domains, lines: list[Distributed], exclusions: Sequence[Term]) -> Sequence[Value] | None:
    values: list[Value] = []
    for line in lines:
        try:
            values += support(line.distribution)
        except NotRational:
            family = line.distribution
            sizes = family.parameters[:1] if isinstance(family, Family) and family.name == "Binomial" else (family,)
            try:
                for outcome in assignments(known, random_names(*sizes)):
                    values += support(put_in(family, outcome))
            except (NotRational, TypeError):
                return None
    if any(line.given is None for line in lines):
        return ordered(values)
    diagram = Diagram(known)
    excluded = diagram.complement(diagram.all(map(diagram.node, exclusions)))
    covered = diagram.any([excluded, *(diagram.node(line.given) for line in lines)]) == ALWAYS
    return ordered(values) if covered else (*ordered(values), OTHER)
