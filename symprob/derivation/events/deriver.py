"""Runs searches until one gives a plan whose conditions all hold."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from math import inf

from symprob.algebra.evaluate import constant
from symprob.derivation.events.equations import Equations
from symprob.derivation.events.exposition import Exposition
from symprob.derivation.events.known import Knowledge, Known, in_probabilities, quantities, unsettled
from symprob.derivation.events.plan import Plan
from symprob.derivation.events.search import Search
from symprob.kernel.context import Context, Oracle
from symprob.kernel.proof import Chain
from symprob.terms.build import conjuncts
from symprob.terms.nodes import Ratio, Relation, Term
from symprob.terms.numbers import in_decimals, spelt
from symprob.terms.tree import contains, free_symbols

Chains = tuple[Chain, ...]
"""Lemmas, then the chain that they lead to."""

GLANCE, SHORT, LONG = 150, 500, 4000
"""How many equations a search may try."""
MOST_RETRIES = 25


class Deriver:
    """Derives under the `assumed` conditions. A `generic` one may also take a formula in symbols to be non-zero."""

    def __init__(self, knowledge: Knowledge, assumed: Sequence[Term], oracle: Oracle, generic: bool = False) -> None:
        self.knowledge, self.assumed, self.oracle, self.generic = knowledge, assumed, oracle, generic
        self.hypotheses = knowledge.hypotheses
        self.context = Context(self.hypotheses, assumed, oracle)
        self.equations = Equations(knowledge, self.context)
        facts = self.hypotheses.relations
        self.decimals = in_decimals(facts) or (False if any(contains(fact, Ratio) for fact in facts) else None)
        """Whether results are decimals; None where the facts have only whole numbers, and each line decides."""
        self.last: Search | None = None
        self._barred: set[object] = set()
        self._holds: dict[Term, bool] = {}

    def knowing(self, *results: Chains) -> Deriver:
        knowledge = self.knowledge.copy()
        for chains in results:
            knowledge.learn_proof(chains)
        deriver = Deriver(knowledge, self.assumed, self.oracle, self.generic)
        deriver._holds = self._holds
        return deriver

    def holds(self, condition: Term) -> bool:
        if condition not in self._holds:
            self._holds[condition] = self.context.evident(condition) or self.oracle(condition)
            if self.generic and not self._holds[condition]:
                self._holds[condition] = self._usually(condition)
        return self._holds[condition]

    def _usually(self, condition: Term) -> bool:
        """Whether it fails only for special values of the symbols."""
        if not isinstance(condition, Relation) or constant(condition.right) != 0:
            return False
        value = self.by_moves(condition.left, SHORT)
        in_symbols = value and free_symbols(value[-1].end)
        return bool(in_symbols) and not self.oracle(Relation(condition.left, "=", condition.right))

    def plan(
        self,
        terms: Sequence[Term],
        effort: int,
        named: Mapping[Term, Known] | None = None,
        without: Collection[object] = (),
        leads: Mapping[Term, str] | None = None,
    ) -> Plan | None:
        """The search is hopeful about conditions. Those that turn out to fail are barred, and it starts again."""
        asked = [quantity for term in terms for quantity in quantities(term)]
        goals, order = list(map(self.equations.canonical, asked)), self.equations.order
        for quantity in asked:
            for part in (*conjuncts(quantity.event), *conjuncts(quantity.given)):
                order.setdefault(part, len(order))
        for _ in range(MOST_RETRIES):
            search = Search(self.equations, named or {}, {*self._barred, *without}, leads or {})
            if search.run(goals, effort) == inf:
                self.last = search
                return None
            plan = Plan(search, *terms)
            failed = {culprit for culprit, need in plan.needs() if need is None or not self.holds(need)}
            if not failed:
                return plan
            self._barred |= failed
        return None

    def by_moves(self, term: Term, effort: int, leads: Mapping[Term, str] | None = None) -> Chains | None:
        opening = in_probabilities(self.hypotheses, term)
        plan = self.plan([opening.line], effort, leads=leads)
        if plan is None or unsettled((chains := self.written(plan, opening.line))[-1].end):
            return None
        return (*chains[:-1], Chain(term, (*opening.steps, *chains[-1].steps))) if opening.steps else chains

    def written(self, plan: Plan, term: Term) -> Chains:
        exposition = Exposition(plan, self.decimals)
        chain = exposition.write(term).chain()
        lemmas = tuple(exposition.chains)
        # A value that has just been found needs no chain to repeat it.
        if lemmas and lemmas[-1].conclusion == chain.conclusion:
            return lemmas
        return (*lemmas, chain)

    def spelt(self, value: Term) -> Term:
        exact = constant(value)
        return value if exact is None else spelt(exact, bool(self.decimals))
