"""What comes before what, as the facts are written, and what a question is about."""

from __future__ import annotations

from collections.abc import Iterator

from symprob.algebra.graphs import ancestors
from symprob.kernel.finite.variables import parents_of
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import Draws, Event, Odds, Probability, Record, Statistic, Term
from symprob.terms.problem import Check, Find, Prove, Question, Solve
from symprob.terms.statements import Density, Distributed, Implies, Network, Partition
from symprob.terms.tree import is_event, random_names, walk


class Query(Record, frozen=True):
    """`target` is an event, or a quantity whose distribution, mean or the like is wanted."""

    whole: Term
    target: Term | None
    given: Term | None

    @property
    def event(self) -> Term | None:
        return self.target if self.target and is_event(self.target) else None


def query(question: Question) -> Query:
    """The first probability in the question, or the first that has a condition."""
    assert isinstance(question, Find | Prove | Solve | Check)
    if isinstance(question, Check):
        whole = question.relations[0].left
    else:
        whole = question.expression if isinstance(question, Find) else question.statement
    found = [part for part in walk(whole) if isinstance(part, Probability | Odds | Statistic)]
    if not found:
        return Query(whole, None, None)
    first = next((part for part in found if part.given), found[0])
    whole = whole if isinstance(question, Find | Check) else first
    return Query(whole, first.arguments[0] if isinstance(first, Statistic) else first.event, first.given)


class Influence:
    """A graph on units. A unit is a variable, an event, or a partition of named events."""

    def __init__(self, hypotheses: Hypotheses) -> None:
        self._partitions: dict[Term, Term] = {
            event: claim
            for claim in reversed(hypotheses.exclusions)
            if isinstance(claim, Partition) and all(isinstance(event, Event) for event in claim.events)
            for event in claim.events
        }
        self.parents: dict[Term, list[Term]] = {}
        claims: list[Term] = [*(hypotheses.networks or hypotheses.claims)]
        for claim in claims:
            for unit in self.units(claim):
                self.parents.setdefault(unit, [])
        # An implication has no direction of its own, so it gives way to the bars.
        for claim in sorted(claims, key=lambda claim: isinstance(claim, Implies)):
            seconds_left()
            for before, after in _arrows(claim):
                for child in self.units(after):
                    self._join(self.units(*before), child, bool(hypotheses.networks))
        self.order = list(ancestors(self.parents, self.parents))
        self._places = {unit: place for place, unit in enumerate(self.order)}

    def _join(self, parents: list[Term], child: Term, acyclic: bool) -> None:
        """Of two facts that point opposite ways, the first has its arrow."""
        for parent in parents:
            if parent not in self.parents[child] and (acyclic or child not in ancestors(self.parents, [parent])):
                self.parents[child].append(parent)

    def units(self, *terms: Term | None) -> list[Term]:
        return list(dict.fromkeys(self._partitions.get(name, name) for name in random_names(*terms)))

    def ordered(self, units: list[Term]) -> list[Term]:
        return sorted(units, key=self.place)

    def place(self, unit: Term) -> int:
        return self._places.get(unit, len(self.order))

    def above(self, *terms: Term | None) -> list[Term]:
        """The terms' units and all that comes before them, in order."""
        return self.ordered(list(ancestors(self.parents, self.units(*terms))))


def _arrows(claim: Term) -> Iterator[tuple[tuple[Term | None, ...], Term]]:
    match claim:
        case Network(nodes, parents):
            yield from zip(parents, nodes, strict=True)
        case Distributed(variables, Draws()):
            yield from (((*variables[:i], claim.given), each) for i, each in enumerate(variables))
        case Distributed():
            yield from (((*parents_of(claim), claim.given), variable) for variable in claim.variables)
        case Density():
            yield from (((*claim.parents, claim.given), variable) for variable in claim.variables)
        case Implies(cause, effect):
            yield (effect,), cause
        case _:
            yield from (((p.given,), p.event) for p in walk(claim) if isinstance(p, Probability | Odds) and p.given)
