"""Instances of the laws as equations between quantities, each with what it costs to write down."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import cast

from symprob.derivation.events.circuits import Move
from symprob.derivation.events.known import Knowledge, Quantity, quantities, spelt_alike
from symprob.derivation.events.moves import Moves
from symprob.kernel.context import Context
from symprob.kernel.law import instance_of
from symprob.terms.build import SURE, both, conjuncts, negate
from symprob.terms.nodes import And, Event, Named, Not, Or, Probability, Relation, Term
from symprob.terms.tree import remembered, walk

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
PER_NAME, MOST_INK = 0.012, 0.3
"""What each name in an equation adds to its cost, and all of them at most."""
RESPELT = 0.6
"""For a line that only spells an event in another way."""
PLAIN = frozenset((Event, Named, Relation))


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
        self._made: dict[Move, Equation | None] = {}
        self._around: dict[Quantity, tuple[list[Equation], Iterator[Move]]] = {}
        self.canonical = cast("Callable[[Quantity], Quantity]", knowledge.hypotheses.canonical)
        self.order: dict[Term, int] = {}
        """The place of each conjunct in the question."""

    def ordered(self, quantity: Quantity) -> Quantity:
        """With the conjuncts that the question has in the question's order."""
        if type(quantity.event) is not And and type(quantity.given) is not And:
            return quantity
        return type(quantity)(self._in_order(quantity.event), quantity.given and self._in_order(quantity.given))

    def _in_order(self, event: Term) -> Term:
        if not isinstance(event, And) or not all(part in self.order for part in event.parts):
            return event
        return And(tuple(sorted(event.parts, key=self.order.__getitem__)))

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
        """The steps that lead straight to given values."""
        if isinstance(quantity, Probability):
            knowledge, other = self.knowledge, Probability(negate(quantity.event), quantity.given)
            if alike := knowledge.alike(quantity):
                yield self.make("same-event", (quantity, alike))
            if self.canonical(other) in knowledge.values:
                yield self.make("complement", (quantity.event, quantity.given or SURE))
            if type(quantity.event) is And and (move := self.moves.product_of_given(self.ordered(quantity))):
                yield self.make(*move)
            for cases in self.moves.partitions_with.get(quantity.event, ()):
                if self._has_a_given(cases, quantity):
                    yield self.make("partition", (quantity.given or SURE, *cases))

    def _has_a_given(self, cases: Iterable[Term], quantity: Quantity) -> bool:
        other = next((case for case in cases if case != quantity.event), SURE)
        return self.canonical(Probability(other, quantity.given)) in self.knowledge.values

    def make(self, law: str, arguments: tuple[Term, ...]) -> Equation | None:
        if (law, arguments) not in self._made:
            self._made[law, arguments] = self._instance(law, arguments)
        return self._made[law, arguments]

    def _instance(self, law: str, arguments: tuple[Term, ...]) -> Equation | None:
        relation = instance_of(self.context, law, *arguments)
        if relation is None or not quantities(relation):
            return None
        written = list(map(self.canonical, quantities(relation)))
        members = tuple(dict.fromkeys(written))
        twice = () if len(members) == len(written) else {member for member, n in Counter(written).items() if n > 1}
        ink = sum(map(_ink, members))
        cost, small = COSTS.get(law, 1) + min(MOST_INK, PER_NAME * ink), law in SMALL_LAWS
        if law == "complement":
            # De Morgan's law is no small step.
            small = not any(map(_is_compound, members)) or members[0].event == negate(members[-1].event)
        elif law == "bayes" and not self.knowledge.space.outcomes(both(*arguments[::2]), negate(arguments[1])):
            # With a likelihood that is 1 by logic alone, the definition says it more plainly.
            cost += RESPELT
        elif law == "cases" and _is_negated_compound(members[0]) and members[0] not in self.knowledge.values:
            # No one splits `not (A and B)` into cases unless it is given or asked for.
            cost += RESPELT
        return Equation(law, arguments, relation, members, twice, cost, small)


@remembered
def _ink(quantity: Quantity) -> int:
    """The names in it, with a penalty for each compound part."""
    ink = 1
    for part in (*conjuncts(quantity.event), *conjuncts(quantity.given)):
        ink += 1 if type(part.event if type(part) is Not else part) in PLAIN else len([*walk(part)])
    return ink


def _is_compound(quantity: Quantity) -> bool:
    return isinstance(quantity.event, And | Or)


def _is_negated_compound(quantity: Quantity) -> bool:
    return isinstance(quantity.event, Not) and isinstance(quantity.event.event, And | Or)
