"""Finding the cheapest way from known values to a goal, through instances of the laws.

Each instance is an equation that gives any one of its quantities once the others have values. Quantities are
opened in order of their distance from the goal or from what is known, so the search works from both ends.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from heapq import heappop, heappush
from math import inf
from typing import cast

from symprob.derivation.events.known import Knowledge, Known, Quantity, quantities, spelt_alike
from symprob.derivation.events.moves import Moves
from symprob.kernel.context import Context, Rejected
from symprob.kernel.law import find_law
from symprob.terms.build import SURE, both, conjuncts, negate
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import And, Event, Named, Odds, Or, Probability, Ratio, Relation, Term
from symprob.terms.tree import free_symbols, walk

# Costs are about the lines that a step adds to the page. A law's is 1 unless it is here.
COSTS = {
    "given": 0.3,
    "same-event": 0.7,
    "irrelevance": 0.6,
    "trials": 0.7,
    "independence": 0.7,
    "any-of": 0.9,
    "bayes": 0.9,
    "cases": 1.1,
}
SMALL_LAWS = ("complement", "same-event", "given", "partition")
"""When they lead straight to given values, they are taken while the numbers are put in, for a tenth of the cost."""
BY_SHAPE = ("independence", "any-of", "irrelevance", "addition", "inclusion-exclusion", "product", "chain")
"""These take hold of an event's `and` or `or`, so it may first have to be spelt in another way."""
SMALL = 0.5
PER_NAME, MOST_INK = 0.012, 0.3
RESPELT = 0.6
TURNED = {"given": 0, "partition": 0, "complement": 0.1, "same-event": 0, "cases": 0.3, "inclusion-exclusion": 0.3}
"""For solving a law for a quantity other than its left side; more for the rest, where it takes a division."""
BESIDE = 0.35
"""The share of their cost that all but the dearest part add, as parts are rewritten on the same lines."""
FROM_KNOWN = 1.2
PER_UNKNOWN = 0.7


@dataclass(eq=False, slots=True)
class Equation:
    """`members` are its quantities in canonical spelling, the left side first; `twice` are those that repeat."""

    law: str
    arguments: tuple[Term, ...]
    relation: Relation
    members: tuple[Quantity, ...]
    twice: Collection[Quantity]
    cost: float
    small: bool


class Equations:
    """The instances of the laws around each quantity, made on demand and kept."""

    def __init__(self, knowledge: Knowledge, context: Context) -> None:
        self.knowledge, self.context = knowledge, context
        self.moves = Moves(knowledge)
        self._made: dict[tuple[str, tuple[Term, ...]], Equation | None] = {}
        self._around: dict[Quantity, tuple[list[Equation], Iterator[tuple[str, tuple[Term, ...]]]]] = {}
        self.canonical = cast("Callable[[Quantity], Quantity]", knowledge.hypotheses.canonical)
        self.order: dict[Term, int] = {}
        """The place of each conjunct in the question."""

    def ordered(self, quantity: Quantity) -> Quantity:
        """With the conjuncts that the question has in the question's order."""

        def ordered(event: Term) -> Term:
            if not isinstance(event, And) or not all(part in self.order for part in event.parts):
                return event
            return And(tuple(sorted(event.parts, key=self.order.__getitem__)))

        return type(quantity)(ordered(quantity.event), quantity.given and ordered(quantity.given))

    def forced(self, quantity: Quantity, lead: str | None) -> list[Equation]:
        """The only equations worth trying, where the user has chosen the law or the event's shape does."""
        if lead and lead != "from-odds":
            return [equation for equation in self.around(quantity) if equation.law == lead]
        move = (lead, (quantity.event, quantity.given or SURE)) if lead else self.moves.forced(self.ordered(quantity))
        return [equation] if move and (equation := self.make(*move)) else []

    def around(self, quantity: Quantity) -> Iterator[Equation]:
        if quantity not in self._around:
            self._around[quantity] = [], self.moves.on(self.ordered(quantity))
        made, moves = self._around[quantity]
        yield from made
        for move in moves:
            if equation := self.make(*move):
                if equation.law in BY_SHAPE and not spelt_alike(quantity, quantities(equation.relation)[0]):
                    equation.cost += RESPELT
                made.append(equation)
                yield equation

    def at_once(self, quantity: Quantity) -> Iterator[Equation | None]:
        """The small steps that lead straight to a given value."""
        if isinstance(quantity, Probability):
            knowledge, other = self.knowledge, Probability(negate(quantity.event), quantity.given)
            if alike := knowledge.alike(quantity):
                yield self.make("same-event", (quantity, alike))
            if self.canonical(other) in knowledge.values:
                yield self.make("complement", (quantity.event, quantity.given or SURE))
            for cases in self.moves.partitions:
                if quantity.event in cases and self._has_a_given(cases, quantity):
                    yield self.make("partition", (quantity.given or SURE, *cases))

    def _has_a_given(self, cases: Iterable[Term], quantity: Quantity) -> bool:
        other = next(case for case in (*cases, SURE) if case != quantity.event)
        return self.canonical(Probability(other, quantity.given)) in self.knowledge.values

    def make(self, law: str, arguments: tuple[Term, ...]) -> Equation | None:
        if (law, arguments) not in self._made:
            self._made[law, arguments] = self._instance(law, arguments)
        return self._made[law, arguments]

    def _instance(self, law: str, arguments: tuple[Term, ...]) -> Equation | None:
        try:
            relation = find_law(law).instance(self.context, *arguments)
        except Rejected:
            return None
        written = [self.canonical(quantity) for quantity in quantities(relation)]
        members = tuple(dict.fromkeys(written))
        twice = () if len(members) == len(written) else {member for member in members if written.count(member) > 1}
        ink = sum(map(self._ink, members))
        cost, small = COSTS.get(law, 1) + min(MOST_INK, PER_NAME * ink), law in SMALL_LAWS
        if law == "complement":
            # De Morgan's law is no small step.
            small = not any(map(_is_compound, members)) or members[0].event == negate(members[-1].event)
        elif law == "bayes" and not self.knowledge.hypotheses.node(both(*arguments[::2]), negate(arguments[1])):
            # With a likelihood that is 1 by logic alone, the definition says it more plainly.
            cost += RESPELT
        return Equation(law, arguments, relation, members, twice, cost, small)

    def _ink(self, quantity: Quantity) -> int:
        """The names in it, with a penalty for each compound part."""
        parts = (*conjuncts(quantity.event), *conjuncts(quantity.given))
        plain = (Event, Named, Relation)
        return 1 + sum(1 if isinstance(getattr(part, "event", part), plain) else len([*walk(part)]) for part in parts)


class Search:
    """`named` stand in for known values. Nothing in `barred` is used: a fact, a quantity, or an equation for one.

    `leads` has the law by which a quantity must be found.
    """

    def __init__(
        self,
        equations: Equations,
        named: Mapping[Term, Known],
        barred: Collection[object],
        leads: Mapping[Term, str],
    ) -> None:
        self.equations, self.named, self.barred, self.leads = equations, named, barred, leads
        self.costs: dict[Quantity, float] = {}
        self.ways: dict[Quantity, Known | Equation] = {}
        self._uses: dict[Quantity, list[Equation]] = {}
        self._added: set[Equation] = set()
        self._distances: dict[Quantity, float] = {}
        self._queue: list[tuple[float, int, Quantity]] = []
        self._pushed = 0
        self._work = 0.0

    def run(self, goals: Iterable[Quantity], effort: int) -> float:
        """The cost of the goals, or infinity, after trying about so many equations."""
        knowledge = self.equations.knowledge
        goals = dict.fromkeys(goals).keys()
        for goal in goals:
            self._enter(goal, 0)
        for quantity in (*self.named, *knowledge.values):
            if isinstance(quantity, Probability | Odds):
                self._enter(quantity, FROM_KNOWN)
        for fact in knowledge.links:
            if fact not in self.barred:
                self._add(self.equations.make("given", (fact,)), FROM_KNOWN)
        opened: set[Quantity] = set()
        total = inf
        while self._queue and self._work < effort:
            distance, _, quantity = heappop(self._queue)
            cost = max((self.costs.get(goal, inf) for goal in goals), default=0)
            if cost < total == inf:
                # Look further for a shorter way, the more so the longer this one is.
                effort = int(min(3 * effort, self._work + 60 * cost**2))
            total = cost
            if distance + 1.2 >= cost and (opened or cost < 1):
                break
            if quantity not in opened:
                opened.add(quantity)
                seconds_left()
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
            if not solved and self.costs.get(quantity, inf) < 1.5 and goals <= self.costs.keys():
                return

    def _enter(self, quantity: Quantity, distance: float) -> None:
        if quantity not in self._uses:
            self._uses[quantity] = []
            if known := self._known(quantity):
                self.costs[quantity], self.ways[quantity] = _cost(known, quantity, distance == 0), known
            else:
                for equation in self.equations.at_once(quantity):
                    self._add(equation, distance)
        self._reach(quantity, max(distance, FROM_KNOWN) if quantity in self.costs else distance)

    def _known(self, quantity: Quantity) -> Known | None:
        """A value that was found in terms of an unknown serves only where that one is named or has a value."""
        known = self.named.get(quantity) or self.equations.knowledge.lookup(quantity)
        if not known or quantity in self.barred or any(part in self.barred for part in known.arguments):
            return None
        unknowns = quantities(known.value) if known.law == "lemma" else ()
        return known if all(self._known(self.equations.canonical(unknown)) for unknown in unknowns) else None

    def _reach(self, quantity: Quantity, distance: float) -> None:
        if distance < self._distances.get(quantity, inf):
            self._distances[quantity] = distance
            self._pushed += 1
            heappush(self._queue, (distance, self._pushed, quantity))

    def _add(self, equation: Equation | None, distance: float, free: bool = False) -> None:
        """A `free` equation takes no effort, and its members are no further off than the one that it is for."""
        if equation is None or equation in self._added or any(m in self.barred for m in equation.members):
            return
        self._added.add(equation)
        if not free:
            self._work += max(1, len(equation.members) / 8) if equation.law not in SMALL_LAWS else 0.25
            distance += equation.cost
        for member in equation.members:
            if member not in self._uses:
                self._enter(member, inf)
            self._uses[member].append(equation)
        unknown = [member for member in equation.members if self.costs.get(member, inf) > 1.5]
        for member in unknown:
            self._reach(member, distance + PER_UNKNOWN * max(0, len(unknown) - 2) * (not free))
        self._spread(equation)

    def _spread(self, first: Equation) -> None:
        costs, pending = self.costs, [first]
        for equation in pending:
            unknown = [member for member in equation.members if member not in costs]
            if len(unknown) > 1:
                continue
            spent = [costs.get(member, 0.0) for member in equation.members]
            total, (dearest, next_dearest, *_) = sum(spent), sorted([*spent, 0, 0], reverse=True)
            for member in unknown or equation.members:
                own, turned = costs.get(member, 0), member is not equation.members[0]
                longest = next_dearest if own == dearest else dearest
                step = equation.cost + TURNED.get(equation.law, 1.3) * turned
                step *= 0.1 if longest < SMALL and equation.small else 1
                cost = step + longest + BESIDE * (total - own - longest)
                if cost < costs.get(member, inf) - 1e-9 and self._allowed(equation, member, turned):
                    costs[member], self.ways[member] = cost, equation
                    self._reach(member, cost + FROM_KNOWN)
                    pending += self._uses[member]

    def _allowed(self, equation: Equation, member: Quantity, turned: bool) -> bool:
        if member in self.leads and (turned or equation.law != self.leads[member]):
            return False
        return member not in equation.twice and (equation, member) not in self.barred


def _is_compound(quantity: Quantity) -> bool:
    return isinstance(quantity.event, And | Or)


def _cost(known: Known, quantity: Quantity, asked: bool) -> float:
    if known.law == "null" and asked and quantity.given:
        # A reader expects the usual formula, with a 0 in it.
        return 4
    if known.law == "lemma" and isinstance(known.value, Ratio) and free_symbols(known.value) and not asked:
        return 2.5
    return 0 if known.law in ("given", "stated", "") else 0.1
