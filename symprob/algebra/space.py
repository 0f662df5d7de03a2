"""The sample space: the outcomes that `disjoint`, `partition` and `implies` leave."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from symprob.algebra.diagram import ALWAYS, Diagram
from symprob.terms.nodes import Event, Term
from symprob.terms.statements import Disjoint, Partition, Value


class SampleSpace(Diagram):
    """A diagram in which a `partition` or `disjoint` of plain events is one name, whose values are its cases.

    A case is then one small node however many there are.
    """

    def __init__(self, domains: Mapping[Term, Sequence[Value]], exclusions: Sequence[Term]) -> None:
        super().__init__(domains)
        for claim in exclusions:
            if isinstance(claim, Disjoint | Partition) and self._are_new_names(claim.events):
                # With `disjoint`, the last value is that none of them happens.
                size = len(claim.events) + isinstance(claim, Disjoint)
                self._of_term |= {case: self._among(claim, size, [place]) for place, case in enumerate(claim.events)}
                self._of_term[claim] = ALWAYS
        self.possible = self.all([self.node(claim) for claim in exclusions])

    def outcomes(self, event: Term | None, given: Term | None = None) -> int:
        """The possible outcomes in both events."""
        node = self.node(event)
        if given is not None:
            node = self.both(node, self.node(given))
        return node if self.possible == ALWAYS else self.both(node, self.possible)

    def _are_new_names(self, events: Sequence[Term]) -> bool:
        new = {event for event in events if isinstance(event, Event) and not event.index and event not in self._of_term}
        return len(new) == len(events) > 0
