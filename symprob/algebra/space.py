"""The sample space: the outcomes that `disjoint`, `partition` and `implies` leave."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from symprob.algebra.diagram import ALWAYS, Diagram
from symprob.terms.build import conjuncts
from symprob.terms.nodes import Event, Term
from symprob.terms.statements import Disjoint, Independent, Partition, Value
from symprob.terms.tree import random_names


class SampleSpace(Diagram):
    """A diagram in which a `partition` or `disjoint` of plain events is one name, whose values are its cases.

    A case is then one small node however many there are.
    """

    def __init__(self, domains: Mapping[Term, Sequence[Value]], exclusions: Sequence[Term]) -> None:
        super().__init__(domains)
        self.cases: dict[Term, Term] = {}
        """The claim that each of those events is a case of."""
        self._whether: dict[Independent, dict[Term, dict[Term, None]]] = {}
        for claim in exclusions:
            if isinstance(claim, Disjoint | Partition) and self._are_new_names(claim.events):
                # With `disjoint`, the last value is that none of them happens.
                size = len(claim.events) + isinstance(claim, Disjoint)
                self._of_term |= {case: self._among(claim, size, [place]) for place, case in enumerate(claim.events)}
                self._of_term[claim] = ALWAYS
                self.cases |= dict.fromkeys(claim.events, claim)
        self.possible = self.all([self.node(claim) for claim in exclusions])

    def outcomes(self, event: Term | None, given: Term | None = None) -> int:
        """The possible outcomes in both events."""
        node = self.node(event)
        if given is not None:
            node = self.both(node, self.node(given))
        return node if self.possible == ALWAYS else self.both(node, self.possible)

    def whether(self, claim: Independent, given: Term | None) -> Iterator[Term]:
        """The terms after the claim's `whether`, less the other cases of a partition when one of them is given."""
        if claim not in self._whether:
            groups = self._whether[claim] = {}
            for term in claim.whether:
                groups.setdefault(self.cases.get(term, term), {})[term] = None
        for group in self._whether[claim].values():
            yield from [part for part in conjuncts(given) if part in group] or group

    def _tabulate(self, event: Term) -> int:
        """A case that is asked about inside a formula is first taken for a name of its own."""
        node = super()._tabulate(event)
        for name in (name for name in random_names(event) if name in self.cases):
            then, otherwise = (self.restricted(node, name, position) for position in (0, 1))
            node = self.either(self.both(then, self.node(name)), self.without(otherwise, self.node(name)))
        return node

    def _are_new_names(self, events: Sequence[Term]) -> bool:
        new = {event for event in events if isinstance(event, Event) and not event.index and event not in self._of_term}
        return len(new) == len(events) > 0
