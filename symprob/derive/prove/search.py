"""Best-first search. A state is the two sides as rewritten so far; the fewer quantities between them, the better."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import count

from symprob.algebra.evaluate import constant
from symprob.derive.prove.cleaning import cleaned
from symprob.derive.prove.fingerprint import TINY, Dual, agree
from symprob.derive.prove.premises import zeros
from symprob.derive.prove.setting import Move, Setting, indices, probabilities
from symprob.kernel.conditions import conditions, possible
from symprob.kernel.context import Rejected
from symprob.kernel.hypotheses import MIRRORED
from symprob.kernel.laws.reasoning import surplus
from symprob.kernel.monotony import demands
from symprob.terms.build import both, number
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import Iterated, Odds, Probability, Product, Relation, Statistic, Symbol, Term
from symprob.terms.statements import ForEach
from symprob.terms.tree import children, free_symbols, substitute, walk

Mover = Callable[[Setting, Term], Iterable[Move]]
Sides = tuple[Term, Term]

GREED = 1.6
"""How much more the distance left counts than the way gone."""
SPLIT = 3.0
"""The cost of having to treat an event of probability 0 as a case of its own."""


@dataclass(frozen=True)
class Use:
    """A move made on the left side (0) or the right (1), and how the old side stands to the new."""

    move: Move
    side: int
    relation: str = "="


@dataclass(frozen=True)
class State:
    """`needs` are the conditions of the last move, until they are looked into; `splits` events that may be null."""

    sides: Sides
    path: tuple[Use, ...] = ()
    cost: float = 0
    needs: tuple[Term, ...] = ()
    splits: tuple[Term, ...] = ()


def spellings(setting: Setting, line: Term, target: Term) -> list[Term]:
    """The occurrences of a move's target."""
    if not isinstance(target, Probability):
        return [target] if target in walk(line) else []
    return [atom for atom in probabilities(line) if setting.key(atom) == setting.key(target)]


class Search:
    """For a proof that the sides stand in the relation."""

    def __init__(self, setting: Setting, sides: Sides, relation: str, movers: Sequence[Mover]) -> None:
        self.setting, self.relation, self.movers = setting, relation, movers
        self.start = State(sides)
        self.allowed: Callable[[Move], bool] = lambda _: True
        self._moves: dict[Term, list[Move]] = {}
        self._order = count()
        self._queue = [(0.0, next(self._order), self.start)]
        self._seen: dict[tuple[float, float, bool], float] = {}
        statements = {f: f.statement if isinstance(f, ForEach) else f for f in setting.facts}
        self._fact_atoms = {
            fact: {setting.key(atom) for atom in probabilities(statement)} for fact, statement in statements.items()
        }
        self._given = set().union(*self._fact_atoms.values())

    def run(self, expansions: int) -> Iterator[State]:
        """The states in which the gap is closed, best first."""
        while self._queue and expansions:
            seconds_left()
            estimate, _, state = heappop(self._queue)
            if state.needs:
                settled = self._settled(state)
                if settled and settled.cost > state.cost:
                    heappush(self._queue, (estimate + settled.cost - state.cost, next(self._order), settled))
                if not settled or settled.cost > state.cost:
                    continue
                state = settled
            if self.closed(state):
                yield state
                continue
            expansions -= 1
            state = replace(state, sides=(cleaned(self.setting, state.sides[0]), cleaned(self.setting, state.sides[1])))
            if not (state.path and state.path[-1].relation != "=" and self._hopeless(state)):
                for child in self.children(state):
                    self._push(child)

    def moves(self, target: Term) -> list[Move]:
        if target not in self._moves:
            found = sorted(
                (move for mover in self.movers for move in mover(self.setting, target)), key=lambda m: m.cost
            )
            useful = [move for move in found if move.rewrite.replacement != target and not self._on_null(move)]
            self._moves[target] = useful
        return [move for move in self._moves[target] if self.allowed(move)]

    def children(self, state: State) -> Iterator[State]:
        left, right = map(self.setting.point.at, state.sides)
        live = set((left - right).unknowns())
        occurrences: dict[Hashable, list[list[Term]]] = {}
        for side, line in enumerate(state.sides):
            for term in dict.fromkeys(walk(line)):
                always = isinstance(term, Iterated | Odds) or Iterated in map(type, children(term))
                if always or isinstance(term, Probability | Statistic | Symbol):
                    key = self.setting.key(term)
                    if always or key in live:
                        occurrences.setdefault(key, [[], []])[side].append(term)
        for places in occurrences.values():
            for move in self.moves((places[0] or places[1])[0]):
                if move.relation == "=":
                    yield self._rewritten(state, move, places)
                elif self.relation != "=":
                    for side in (0, 1):
                        yield from self._bounded(state, move, side, places[side]) if places[side] else ()

    def _rewritten(self, state: State, move: Move, places: list[list[Term]]) -> State:
        new = move.rewrite.replacement
        left, right = (
            substitute(line, dict.fromkeys(targets, new)) if targets else line
            for line, targets in zip(state.sides, places, strict=True)
        )
        uses = tuple(Use(move, side) for side in (0, 1) if places[side])
        return State((left, right), state.path + uses, state.cost + move.cost, tuple(conditions(new)), state.splits)

    def _bounded(self, state: State, move: Move, side: int, targets: list[Term]) -> Iterator[State]:
        """The left side moves towards the right, or the right towards the left."""
        line, new = state.sides[side], move.rewrite.replacement
        changes = dict.fromkeys(targets, new)
        strict = (self.relation if side == 0 else MIRRORED[self.relation])[0]
        for relation in (strict, strict + "=") if len(move.relation) == 1 else (strict + "=",):
            try:
                wanted, signs = demands(line, changes, relation)
            except Rejected:
                return
            if any(each[0] != move.relation[0] for each in wanted.values()):
                return
            plain = all(map(self.setting.context.evident, signs))
            if plain or len(relation) == 2 or len(self.relation) == 1:
                moved = substitute(line, changes)
                sides = (moved, state.sides[1]) if side == 0 else (state.sides[0], moved)
                path = (*state.path, Use(move, side, relation))
                yield State(sides, path, state.cost + move.cost, (*conditions(new), *signs), state.splits)
            if plain:
                return

    def _push(self, state: State) -> None:
        try:
            left, right = map(self.setting.point.at, state.sides)
        except ArithmeticError:
            return
        mark = (round(left.value, 12), round(right.value, 12), _strict(state))
        if self._seen.get(mark, state.cost + 1) > state.cost:
            self._seen[mark] = state.cost
            distance = 0 if self.closed(state) else self.distance(state, left, right)
            heappush(self._queue, (state.cost + GREED * distance, next(self._order), state))

    def distance(self, state: State, left: Dual, right: Dual) -> float:
        live = set((left - right).unknowns())
        if min(abs(left.value), abs(right.value)) > TINY:
            live &= set((left / right).unknowns())
        used = {use.move.fact for use in state.path}
        unused = sum(0.3 if atoms & live else 1 for fact, atoms in self._fact_atoms.items() if fact not in used)
        return 0.5 + unused + sum(0.5 if key in self._given else 1 for key in live)

    def closed(self, state: State) -> bool:
        try:
            left, right = map(self.setting.point.at, state.sides)
        except ArithmeticError:
            return False
        if agree(left, right):
            return self.relation not in ("<", ">") or _strict(state)
        gap = self.gap(state.sides)
        if not gap.unknowns():
            return self.relation != "=" and gap.value > 0
        return self.premise(state) is not None

    def gap(self, sides: Sides) -> Dual:
        """What must be zero, or not negative."""
        left, right = map(self.setting.point.at, sides)
        return right - left if self.relation[0] == "<" else left - right

    def premise(self, state: State) -> tuple[Relation, Term] | None:
        """A fact that says, rearranged, just what is left to show; and by what it must be multiplied."""
        gap = self.gap(state.sides)
        for fact in self.setting.relations:
            if isinstance(fact.left, Probability) or isinstance(fact.right, Probability) or fact.operator == "!=":
                continue
            if not (ratio := gap.multiple_of(self.setting.point.at(surplus(fact)))):
                continue
            enough = self.relation not in ("<", ">") or _strict(state) or fact.operator in ("<", ">")
            if enough and (fact.operator == "=" or (self.relation != "=" and ratio > 0)):
                return fact, number(ratio)
        return None

    def _hopeless(self, state: State) -> bool:
        """A bound may have given away too much."""
        weak = self.relation[0] + "="
        relation = self.relation if not _strict(state) else weak
        if not self.gap(state.sides).unknowns():
            return True
        assumed = tuple(map(possible, state.splits))
        return not assumed and self.setting.refuted(Relation(state.sides[0], relation, state.sides[1]))

    def _on_null(self, move: Move) -> bool:
        setting = self.setting
        null = [setting.node(zero.left) for zero, _, _ in zeros(setting) if isinstance(zero.left, Probability)]
        events = (event for need in conditions(move.rewrite.replacement) for event in _events(need) or ())
        nodes = map(setting.hypotheses.node, events)
        return any(setting.diagram.implies(node, zero) for node in nodes for zero in (0, *null))

    def _settled(self, state: State) -> State | None:
        """The state with its needs met, by a split into cases if must be; None if they cannot be."""
        setting, splits = self.setting, list(state.splits)
        bound = {index: domain for line in state.sides for index, domain in indices(line).items()}
        for need in state.needs:
            events = _events(need)
            if events and all(_implied(setting, event, splits) for event in events):
                continue
            ranged = need
            for index in free_symbols(need) & bound.keys():
                ranged = ForEach(ranged, index, bound[index])
            if setting.context.evident(need) or setting.holds(ranged):
                continue
            if not events or ranged is not need:
                return None
            splits += [event for event in events if not setting.holds(possible(event))]
        cost = state.cost + SPLIT * (len(splits) - len(state.splits))
        return State(state.sides, state.path, cost, (), tuple(splits))


def _implied(setting: Setting, event: Term, positive: Sequence[Term]) -> bool:
    node = setting.hypotheses.node
    return any(setting.diagram.implies(node(known), node(event)) for known in positive)


def _events(need: Term) -> list[Term] | None:
    """The events that must have positive probability for the condition to hold, if that is all that it takes."""
    match need:
        case Relation(left, ">" | "!=", right) if constant(right) == 0:
            factors = left.factors if isinstance(left, Product) else (left,)
            events = [both(factor.event, factor.given) for factor in factors if isinstance(factor, Probability)]
            return events if len(events) == len(factors) else None
    return None


def _strict(state: State) -> bool:
    return any(use.relation in ("<", ">") for use in state.path)
