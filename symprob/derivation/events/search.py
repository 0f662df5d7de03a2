"""Finding the cheapest way from known values to a goal, through instances of the laws.

Each instance is an equation that gives any one of its quantities once the others have values. Quantities are
opened in order of their distance from the goal or from what is known, so the search works from both ends.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Set
from heapq import heappop, heappush
from itertools import count
from math import inf

from symprob.derivation.events.equations import SMALL_LAWS, Equation, Equations
from symprob.derivation.events.known import Known, Quantity, quantities
from symprob.terms.build import SURE
from symprob.terms.effort import spend
from symprob.terms.nodes import Ratio, Term
from symprob.terms.tree import free_symbols

TURNED = {"given": 0, "partition": 0, "complement": 0.1, "same-event": 0, "cases": 0.3, "inclusion-exclusion": 0.3}
"""The cost of solving a law for a quantity other than its left side; DIVIDING for the rest."""
DIVIDING = 1.3
SMALL = 0.5
"""A value that costs less than this is as good as given."""
ONE_STEP = 1.5
"""One that costs less than this is a single law away from given values, and is not improved on."""
BESIDE = 0.35
"""The share of their cost that all but the dearest part add, as parts are rewritten on the same lines."""
FROM_KNOWN = 1.2
"""How far from the goal a quantity with a value counts as being."""
MANY_VALUES, FAR = 100, 5
"""With more given values than this, they count as so far off, and the effort grows in proportion."""
PER_UNKNOWN = 0.7
"""How much further off an equation's members are for each unknown in it beyond two."""


class Search:
    """`named` stand in for known values. Nothing in `barred` is used: a fact, a quantity, or an equation for one.

    `leads` has the law by which a quantity must be found.
    """

    def __init__(
        self,
        equations: Equations,
        named: Mapping[Term, Known],
        barred: Set[object],
        leads: Mapping[Term, str],
    ) -> None:
        self.equations, self.named, self.barred, self.leads = equations, named, barred, leads
        self.costs: dict[Quantity, float] = {}
        self.ways: dict[Quantity, Known | Equation] = {}
        self._uses: dict[Quantity, list[Equation]] = {}
        self._added: set[Equation] = set()
        self._distances: dict[Quantity, float] = {}
        self._queue: list[tuple[float, int, Quantity]] = []
        self._arrivals = count()
        self._work = 0.0
        self._from_known = FROM_KNOWN if len(equations.knowledge.values) <= MANY_VALUES else FAR

    def run(self, goals: Iterable[Quantity], effort: int) -> float:
        """The cost of the goals, or infinity, after trying about so many equations."""
        knowledge = self.equations.knowledge
        further = 3 * effort
        effort = max(effort, effort * len(knowledge.values) // MANY_VALUES)
        goals = dict.fromkeys(goals).keys()
        for goal in goals:
            self._enter(goal, 0)
        for quantity in (*self.named, *knowledge.values):
            if isinstance(quantity, Quantity):
                self._enter(quantity, self._from_known)
        for fact in knowledge.links:
            if fact not in self.barred:
                self._add(self.equations.make("given", (fact,)), self._from_known)
        opened: set[Quantity] = set()
        total = inf
        while self._queue and self._work < effort:
            distance, _, quantity = heappop(self._queue)
            cost = max((self.costs.get(goal, inf) for goal in goals), default=0)
            if cost < total == inf:
                # Look further for a shorter way, the more so the longer this one is.
                effort = int(min(3 * effort, self._work + min(further, 60 * cost**2)))
            total = cost
            if distance + 1.2 >= cost and (opened or cost < 1):
                break
            if quantity not in opened:
                opened.add(quantity)
                spend(0.3)
                self._open(quantity, distance, goals)
        return sum(self.costs.get(goal, inf) for goal in goals)

    def way(self, quantity: Quantity, found: Collection[Quantity]) -> Known | Equation:
        """The cheapest way once those `found` are free. Costs alone do not see what two branches share."""
        costs, best = self.costs, self.ways[quantity]
        if isinstance(best, Known) or costs[quantity] <= 1 or all(costs[other] <= 1 for other in found):
            return best

        def further(equation: Equation) -> float:
            others = [costs.get(m, inf) for m in equation.members if m != quantity and m not in found]
            # Each must be cheaper than this one, or it might rest on it.
            return equation.cost + sum(cost if cost < costs[quantity] else inf for cost in others)

        options = [self.equations.make("complement", (quantity.event, quantity.given or SURE)), *self._uses[quantity]]
        shared = (e for e in options if e and e.members[0] == quantity and any(m in found for m in e.members))
        return min([best, *(e for e in shared if self._allowed(e, quantity, turned=False))], key=further)

    def _open(self, quantity: Quantity, distance: float, goals: Set[Quantity]) -> None:
        solved = quantity in self.costs
        forced = self.equations.forced(quantity, self.leads.get(quantity))
        forced = [equation for equation in forced if (equation, quantity) not in self.barred]
        for equation in forced or self.equations.around(quantity):
            self._add(equation, distance, free=bool(forced))
            if not solved and self.costs.get(quantity, inf) < ONE_STEP and goals <= self.costs.keys():
                return

    def _enter(self, quantity: Quantity, distance: float) -> None:
        if quantity not in self._uses:
            self._uses[quantity] = []
            if known := self._known(quantity):
                self.costs[quantity], self.ways[quantity] = _cost(known, quantity, distance == 0), known
            else:
                for equation in self.equations.at_once(quantity):
                    self._add(equation, distance)
        self._reach(quantity, max(distance, self._from_known) if quantity in self.costs else distance)

    def _known(self, quantity: Quantity) -> Known | None:
        """A value that was found in terms of an unknown serves only where that one is named or has a value."""
        known = self.named.get(quantity) or self.equations.knowledge.lookup(quantity)
        if not known or (self.barred and not self.barred.isdisjoint((quantity, *known.arguments))):
            return None
        if known.law == "lemma" and not all(map(self._known, map(self.equations.canonical, quantities(known.value)))):
            return None
        return known

    def _reach(self, quantity: Quantity, distance: float) -> None:
        if distance < self._distances.get(quantity, inf):
            self._distances[quantity] = distance
            heappush(self._queue, (distance, next(self._arrivals), quantity))

    def _add(self, equation: Equation | None, distance: float, free: bool = False) -> None:
        """A `free` equation takes no effort, and its members are no further off than the one that it is for."""
        if equation is None or equation in self._added or not self.barred.isdisjoint(equation.members):
            return
        self._added.add(equation)
        if not free:
            self._work += max(1, len(equation.members) / 8) if equation.law not in SMALL_LAWS else 0.25
            distance += equation.cost
        for member in equation.members:
            if member not in self._uses:
                self._enter(member, inf)
            self._uses[member].append(equation)
        unknown = [member for member in equation.members if self.costs.get(member, inf) > ONE_STEP]
        for member in unknown:
            self._reach(member, distance + PER_UNKNOWN * max(0, len(unknown) - 2) * (not free))
        self._spread(equation)

    def _spread(self, first: Equation) -> None:
        """An equation can improve only on its dearest member, which is the one with no value if there is one."""
        costs, pending = self.costs, [first]
        for equation in pending:
            others = [costs.get(member, inf) for member in equation.members]
            place = others.index(max(others))
            member, own = equation.members[place], others.pop(place)
            longest = max(others, default=0)
            if longest == inf:
                continue
            step = equation.cost + (TURNED.get(equation.law, DIVIDING) if place else 0)
            step *= 0.1 if longest < SMALL and equation.small else 1
            cost = step + longest + BESIDE * (sum(others) - longest)
            if cost < own - 1e-9 and self._allowed(equation, member, turned=place > 0):
                costs[member], self.ways[member] = cost, equation
                self._reach(member, cost + self._from_known)
                pending += self._uses[member]

    def _allowed(self, equation: Equation, member: Quantity, turned: bool) -> bool:
        if member in self.leads and (turned or equation.law != self.leads[member]):
            return False
        return member not in equation.twice and (equation, member) not in self.barred


def _cost(known: Known, quantity: Quantity, asked: bool) -> float:
    if known.law == "null" and asked and quantity.given:
        # A reader expects the usual formula, with a 0 in it.
        return 4
    if known.law == "lemma" and isinstance(known.value, Ratio) and free_symbols(known.value) and not asked:
        return 2.5
    return 0 if known.law in ("given", "stated", "") else 0.1
