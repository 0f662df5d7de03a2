"""Probabilities under an intervention in terms of observed ones, by criteria that the graph alone decides.

Each function returns the formula, or None if its criterion is not met.
"""

from __future__ import annotations

from collections.abc import Sequence

from symprob.algebra.graphs import Parents, ancestors, separated
from symprob.kernel.finite.factors import interventions
from symprob.kernel.finite.rows import name_and_value
from symprob.kernel.finite.variables import assignments, happening
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import SURE, add, both, conjuncts, multiply
from symprob.terms.build import probability as P
from symprob.terms.nodes import Do, Probability, Term
from symprob.terms.tree import kinds, random_names


class Effect:
    """P(event | do(cut), seen). `parents` is the graph, and is empty unless one network has all the names."""

    def __init__(self, hypotheses: Hypotheses, quantity: Probability) -> None:
        self._known, self.event = hypotheses.diagram.domains, quantity.event
        self.cut = interventions(quantity.given)
        self.seen = both(*(part for part in conjuncts(quantity.given) if not isinstance(part, Do)))
        self.outcomes = random_names(self.event)
        names = set(random_names(quantity))
        plain = self.cut and Do not in kinds(both(self.event, self.seen))
        network = next((network for network in hypotheses.networks if plain and names <= set(network.nodes)), None)
        self.parents: Parents = network.graph if network else {}

    def unaffected(self, *terms: Term) -> bool:
        """Whether the terms are about nodes that do not descend from what is set."""
        names = random_names(*terms)
        inside = bool(self.parents) and all(name in self.parents for name in names)
        return inside and self.cut.keys().isdisjoint(ancestors(self.parents, names))

    def _cases(self, names: Sequence[Term]) -> list[Term]:
        return list(map(happening, assignments(self._known, names)))

    def _without_arrows_from(self, names: Sequence[Term]) -> Parents:
        return {node: [parent for parent in own if parent not in names] for node, own in self.parents.items()}

    def _blocks_back_doors(self, causes: Sequence[Term], effects: Sequence[Term], fixed: Sequence[Term]) -> bool:
        return separated(self._without_arrows_from(causes), (causes, effects), set(fixed))

    def none(self) -> Term | None:
        """Setting a node leaves all but its descendants as they were."""
        return P(self.event, self.seen) if self.unaffected(self.event, self.seen) else None

    def back_door(self, adjusted: Sequence[Term]) -> Term | None:
        """Given nodes that block every back-door path, seeing is as good as doing."""
        fixed = [*adjusted, *random_names(self.seen)]
        if random_names(*adjusted) != list(adjusted) or not all(map(name_and_value, conjuncts(self.seen))):
            return None
        if not (self.unaffected(*fixed) and self._blocks_back_doors(list(self.cut), self.outcomes, fixed)):
            return None
        cases, done = self._cases(adjusted), happening(self.cut)
        return add(*(multiply(P(self.event, done, c, self.seen), *[P(c, self.seen)] * (c != SURE)) for c in cases))

    def front_door(self, mediator: Term) -> Term | None:
        """The mediator carries all of the effect, and its own two links can be seen without bias."""
        causes = list(self.cut)
        if self.seen != SURE or len(causes) != 1 or mediator not in self.parents.keys() - {*causes, *self.outcomes}:
            return None
        if causes[0] in ancestors(self._without_arrows_from([mediator]), self.outcomes):
            return None
        if mediator in ancestors(self.parents, causes) or not self._blocks_back_doors(causes, [mediator], ()):
            return None
        if not self._blocks_back_doors([mediator], self.outcomes, causes):
            return None

        def onwards(case: Term) -> Term:
            return add(*(multiply(P(self.event, cause, case), P(cause)) for cause in self._cases(causes)))

        return add(*(multiply(P(case, happening(self.cut)), onwards(case)) for case in self._cases([mediator])))
