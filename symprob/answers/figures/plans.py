"""The stages in which a question's cases might be drawn, from the most detailed to the coarsest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symprob.algebra.diagram import OTHER
from symprob.algebra.evaluate import NotRational
from symprob.answers.figures.influence import Influence, Query
from symprob.kernel.finite.variables import has_value, range_of
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import SURE, both, conjuncts, negate
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Do, Record, Relation, Term
from symprob.terms.relations import OPPOSITE, opposite
from symprob.terms.statements import Joint, Partition
from symprob.terms.tree import is_event

Stage = tuple[Term, ...]
"""Events of which exactly one happens."""

FEW_LEAVES, MOST_LEAVES, MOST_CELLS = 16, 24, 64
MOST_CASES, MOST_STAGES = 12, 8


class Plan(Record, frozen=True):
    """The whole figure is drawn given the `background`, and the `evidence` is marked in it.

    It may have `most` leaves. Unless it is `complete`, a path stops once the later stages no longer matter.
    """

    background: Term
    evidence: Term
    stages: Sequence[Stage]
    most: int
    complete: bool


class Planner:
    def __init__(self, hypotheses: Hypotheses, influence: Influence, query: Query) -> None:
        self.hypotheses, self.influence, self.query = hypotheses, influence, query

    def plans(self, kind: str) -> Iterator[Plan]:
        influence, target = self.influence, self.query.target
        assert target
        for background, evidence in self._conditions():
            asked, fixed = influence.units(target, evidence), influence.units(background)
            units = [unit for unit in influence.above(target, evidence) if unit in asked or unit not in fixed]
            if kind == "tree":
                yield Plan(background, evidence, self.stages(units), MOST_CASES, complete=True)
                choices = self._coarser(target, evidence, units)
                for most in (FEW_LEAVES, MOST_LEAVES):
                    yield from (Plan(background, evidence, stages, most, complete=False) for stages in choices)
            for pair in self._pairs(kind, target, evidence, units):
                yield Plan(background, evidence, pair, MOST_LEAVES if kind == "tree" else MOST_CELLS, complete=True)

    def _conditions(self) -> Iterator[tuple[Term, Term]]:
        """The background and the evidence. All that can be is evidence, unless the facts then say too little."""
        parts, targets = conjuncts(self.query.given), set(self.influence.units(self.query.target))
        done = tuple(part for part in parts if isinstance(part, Do))
        earlier = tuple(part for part in parts if part in done or targets.isdisjoint(self.influence.above(part)))
        singly = [(*done, part) for part in parts] if len(parts) > 1 else []
        for background in dict.fromkeys([done, earlier, *singly]):
            yield both(*background), both(*(part for part in parts if part not in background))

    def _coarser(self, target: Term, evidence: Term, units: list[Term]) -> list[list[Stage]]:
        """All the units; causes, and then each event of the question; and ever fewer of the units."""
        influence, event = self.influence, self.query.event
        asked = influence.ordered(influence.units(target, evidence))
        parents = {parent for unit in units for parent in influence.parents.get(unit, ())}
        causes = [unit for unit in units if unit not in asked or unit in parents]
        if not event:
            causes += [unit for unit in influence.units(target) if unit not in causes]
        parts = sorted([*conjuncts(event), *conjuncts(evidence)], key=self._place)
        tests = [either_way(part) for part in parts]
        between = [unit for unit in units if not set(asked).isdisjoint(influence.above(unit))]
        return [self.stages(units), [*self.stages(causes), *tests], self.stages(between), self.stages(asked), tests]

    def _pairs(self, kind: str, target: Term, evidence: Term, units: list[Term]) -> Iterator[Sequence[Stage]]:
        """Cases, and an event that may happen in each; or else the values of two variables against each other."""
        influence = self.influence
        asked = influence.ordered(influence.units(target, evidence))
        mixed = any(len(influence.units(term)) > 1 for term in (target, evidence))
        data = kind == "table" and any(isinstance(claim, Joint) for claim in self.hypotheses.claims)
        if len(asked) == len(units) == 2 and (mixed or data):
            yield self.stages(asked)
        if evidence != SURE:
            orders = [(target, evidence), (evidence, target)] if self.query.event else [(target, evidence)]
            if set(influence.units(evidence)) <= set(influence.above(target)) - set(influence.units(target)):
                orders.reverse()
            yield from ((cases, either_way(second)) for first, second in orders for cases in self._cases(first))
        elif self.query.event:
            others = [unit for unit in (*units, *influence.order) if [unit] != influence.units(target)]
            yield from ((cases, either_way(target)) for cases in self.stages(others[:MOST_STAGES]))

    def _cases(self, term: Term) -> list[Stage]:
        """A quantity's values. For an event, those of the one unit that it is about, and then just yes or no."""
        if not is_event(term):
            return self.stages([term])
        units = self.influence.units(term)
        return [*(self.stages(units) if len(units) == 1 else ()), either_way(term)]

    def _place(self, event: Term) -> int:
        return max(map(self.influence.place, self.influence.units(event)), default=0)

    def stages(self, units: Sequence[Term]) -> list[Stage]:
        """Those of the units that have few values."""
        stages = (unit.events if isinstance(unit, Partition) else self.values(unit) for unit in units)
        return [stage for stage in stages if 0 < len(stage) <= MOST_CASES]

    def values(self, quantity: Term) -> Stage:
        try:
            values = range_of(self.hypotheses.diagram.domains, quantity)
        except (NotRational, GaveUp):
            return ()
        return tuple(has_value(quantity, value) for value in values[: MOST_CASES + 1] if value != OTHER)


def either_way(event: Term) -> Stage:
    return event, complement(event)


def complement(event: Term) -> Term:
    return opposite(event) if isinstance(event, Relation) and event.operator in OPPOSITE else negate(event)
