"""Best-first search: the fewer quantities between the two sides, the better.

From each state it also tries what a student would: the routine moves, in their order, until none is left.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf

from msgspec.structs import replace

from symprob.derivation.prove.cleaning import cleaned
from symprob.derivation.prove.fingerprint import TINY, Dual, agree
from symprob.derivation.prove.margins import by_fact, by_sign
from symprob.derivation.prove.moves.premises import rearrangeable, zeros
from symprob.derivation.prove.routine import GIVING_AWAY, TOWARDS, turn
from symprob.derivation.prove.setting import Move, Setting, probabilities
from symprob.derivation.prove.states import (
    Places,
    Sides,
    State,
    Use,
    after_move,
    bounding_moves,
    positive_events,
    targets,
    with_needs_met,
)
from symprob.kernel.conditions import conditions
from symprob.kernel.proof import Chain
from symprob.terms.build import number
from symprob.terms.effort import spend
from symprob.terms.nodes import Odds, Probability, Relation, Term
from symprob.terms.relations import MIRRORED, surplus
from symprob.terms.tree import walk

Mover = Callable[[Setting, Term], Iterable[Move]]
Mark = tuple[float, float, int, bool]

GREED = 1.4
"""How much more the distance left counts than the way gone."""
MOST_ROUTINE_MOVES = 40
MOST_PATIENCE = 14
BEFORE_ALGEBRA = 60
"""How many states to look at before trying to factorise the gap, which seldom reads as well."""


class Search:
    """For a proof that the sides stand in the relation."""

    def __init__(self, setting: Setting, sides: Sides, relation: str, movers: Sequence[Mover]) -> None:
        self.setting, self.relation, self.movers = setting, relation, movers
        self.start = State(sides)
        self.allowed: Callable[[Move], bool] = lambda _: True
        self._moves: dict[Term, list[Move]] = {}
        self._order = count()
        self._turns: dict[Term, list[tuple[float, Move]]] = {}
        self._queue = [(0.0, next(self._order), self.start)]
        self._seen: dict[Mark | None, float] = {self._mark(self.start): 0}
        self._tried: set[tuple[Mark | None, bool]] = set()
        self._normal: State | None = None
        """Where the routine equations lead from the start."""
        self._premises = list(rearrangeable(setting))
        self._null = [0, *(setting.node(z.left) for z, _, _ in zeros(setting) if isinstance(z.left, Probability))]

    def run(self, expansions: int) -> Iterator[list[State]]:
        """States in which the gap is closed, cheapest first, a batch at a time.

        After each find it looks on for a while, and the longer the proof, the longer it looks.
        """
        found: list[State] = []
        patience, expanded = MOST_PATIENCE, 0
        while self._queue and expanded < expansions:
            spend(4)
            if not (state := self._next()):
                continue
            expanded += 1
            ends = [state] if self.closed(state) else list(self._expanded(state))
            if not found and (expanded == BEFORE_ALGEBRA or not self._queue):
                ends += filter(None, [self._by_margin(by_sign, self._normal)])
            found += ends
            patience = min([patience, *(int(3 * end.cost) - 5 for end in ends)]) - bool(found)
            if found and patience <= 0:
                yield sorted(found, key=lambda end: end.cost)
                found, patience = [], MOST_PATIENCE
        yield sorted(found, key=lambda end: end.cost)

    def routine_path(self) -> tuple[Use, ...]:
        """The routine moves from the start, to the last."""
        end = self._by_routine(self.start, bold=False) or self._normal
        return end.path if end else ()

    def _next(self) -> State | None:
        estimate, _, state = heappop(self._queue)
        ready = with_needs_met(self.setting, state)
        if ready and ready.cost > state.cost:
            heappush(self._queue, (estimate + ready.cost - state.cost, next(self._order), ready))
            return None
        return ready

    def _expanded(self, state: State) -> Iterator[State]:
        """Queues the state's children, and gives those of its descendants in which the gap is seen to close."""
        state = self._cleaned(state)
        if state.path and state.path[-1].relation != "=" and self._hopeless(state):
            return
        if end := self._by_routine(state, bold=False) or self._by_routine(state, bold=True):
            yield end
        for child in self.children(state):
            if self.closed(child):
                yield from filter(None, [with_needs_met(self.setting, child)])
            else:
                self._push(child)

    def _cleaned(self, state: State) -> State:
        return replace(state, sides=(cleaned(self.setting, state.sides[0]), cleaned(self.setting, state.sides[1])))

    def moves(self, target: Term) -> list[Move]:
        if target not in self._moves:
            found = (move for mover in self.movers for move in mover(self.setting, target))
            useful = (move for move in found if move.rewrite.replacement != target and not self._on_null(move))
            weighed = (replace(m, cost=m.cost + self.setting.oddness(m.rewrite.replacement)) for m in useful)
            self._moves[target] = sorted(weighed, key=lambda move: move.cost)
        return [move for move in self._moves[target] if self.allowed(move)]

    def children(self, state: State) -> Iterator[State]:
        for places in targets(self.setting, state):
            for move in self.moves((places[0] or places[1])[0]):
                yield from self._made(state, move, places)

    def _made(self, state: State, move: Move, places: Places) -> Iterator[State]:
        if move.relation == "=":
            yield after_move(state, move, places)
        elif self.relation != "=":
            for side, wanted in enumerate((self.relation, MIRRORED[self.relation])):
                yield from bounding_moves(self.setting, state, move, side, places[side], wanted) if places[side] else ()

    def _by_routine(self, state: State, bold: bool) -> State | None:
        """A `bold` attempt may use the union bound, and condition on an event that might have probability 0."""
        if bold and not (self.setting.independences or (self.relation != "=" and len(self.setting.names) > 2)):
            return None
        unbounded = state
        for _ in range(MOST_ROUTINE_MOVES):
            if (mark := (self._mark(state), bold)) in self._tried:
                return None
            self._tried.add(mark)
            if not (following := next(self._routine(state, bold), None)):
                self._normal = self._normal or unbounded
                return self._by_margin(by_fact, unbounded)
            if self.closed(following):
                return following
            state = self._cleaned(following)
            unbounded = state if all(use.relation == "=" for use in state.path) else unbounded
        return None

    def _by_margin(self, way: Callable[[Setting, State, str], State | None], state: State | None) -> State | None:
        ended = way(self.setting, state, self.relation) if state and self.relation != "=" else None
        return with_needs_met(self.setting, ended) if ended and self.closed(ended) else None

    def _routine(self, state: State, bold: bool) -> Iterator[State]:
        choices = []
        for places in targets(self.setting, state):
            if (target := (places[0] or places[1])[0]) not in self._turns:
                turns = ((turn(self.setting, move, self.moves), move) for move in self.moves(target))
                self._turns[target] = [(order, move) for order, move in turns if order is not None]
            choices += [(order, move, places) for order, move in self._turns[target] if bold or order != GIVING_AWAY]
        for order, move, places in sorted(choices, key=lambda choice: choice[0]):
            for child in self._made(state, move, places):
                ready = with_needs_met(self.setting, child) if self._mark(child) else None
                if ready and (ready.splits == state.splits or (bold and order <= TOWARDS)):
                    yield ready

    def _mark(self, state: State) -> Mark | None:
        """The same for states whose sides are equal by algebra; None if one divides by zero."""
        try:
            left, right = map(self.setting.point.at, state.sides)
        except ArithmeticError:
            return None
        odds = sum(isinstance(t, Odds) for side in state.sides for t in walk(side)) if self.setting.has_odds else 0
        return round(left.value, 12), round(right.value, 12), odds, state.strict

    def _push(self, state: State) -> None:
        if (mark := self._mark(state)) and self._seen.get(mark, inf) > state.cost:
            self._seen[mark] = state.cost
            distance = self.distance(state, *map(self.setting.point.at, state.sides))
            heappush(self._queue, (state.cost + GREED * distance, next(self._order), state))

    def distance(self, state: State, left: Dual, right: Dual) -> float:
        """A quantity that a fact mentions counts for less, and a fact that has not been touched counts too."""
        live = set((left - right).unknowns())
        if min(abs(left.value), abs(right.value)) > TINY:
            live &= set((left / right).unknowns())
        used = {use.move.fact for use in state.path}
        unused = sum(0.3 if keys & live else 1 for fact, keys in self.setting.mentions.items() if fact not in used)
        return unused + sum(0.5 if key in self.setting.given else 1 for key in live)

    def closed(self, state: State) -> bool:
        try:
            left, right = map(self.setting.point.at, state.sides)
        except ArithmeticError:
            return False
        if (
            self.setting.has_odds
            and len({frozenset(t for t in walk(s) if isinstance(t, Odds)) for s in state.sides}) > 1
        ):
            return False
        if agree(left, right):
            return self.relation not in ("<", ">") or state.strict
        if self.relation == "=" and not self._premises:
            return False
        gap = self.gap(state.sides)
        return self.premise(state) is not None if gap.unknowns() else self.relation != "=" and gap.value > 0

    def gap(self, sides: Sides) -> Dual:
        """What must be zero, or not negative."""
        left, right = map(self.setting.point.at, sides)
        return right - left if self.relation[0] == "<" else left - right

    def premise(self, state: State) -> tuple[Relation, Term, tuple[Chain, ...]] | None:
        """A fact that says, rearranged, just what is left to show; its multiplier; and the lemma that states it."""
        gap = self.gap(state.sides)
        for fact, lemmas in self._premises:
            if ratio := gap.multiple_of(self.setting.point.at(surplus(fact))):
                enough = self.relation not in ("<", ">") or state.strict or fact.operator in ("<", ">")
                if enough and (fact.operator == "=" or (self.relation != "=" and ratio > 0)):
                    return fact, number(ratio), lemmas
        return None

    def _hopeless(self, state: State) -> bool:
        """A bound may have given away too much."""
        left = Relation(state.sides[0], self.relation[0] + "=" if state.strict else self.relation, state.sides[1])
        if not self.gap(state.sides).unknowns() or not probabilities(left):
            return True
        return not state.splits and self.setting.refuted(left)

    def _on_null(self, move: Move) -> bool:
        events = (event for need in conditions(move.rewrite.replacement) for event in positive_events(need) or ())
        nodes = map(self.setting.hypotheses.node, events)
        return any(self.setting.diagram.implies(node, zero) for node in nodes for zero in self._null)
