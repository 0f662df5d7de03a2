"""A state of the search: the two sides as rewritten so far, and the states that one more move leads to."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from symprob.algebra.evaluate import constant
from symprob.derivation.prove.setting import Move, Setting, indices, probabilities
from symprob.kernel.conditions import conditions, possible
from symprob.kernel.context import Rejected
from symprob.kernel.monotony import demands
from symprob.terms.build import both
from symprob.terms.nodes import Iterated, Odds, Probability, Product, Record, Relation, Statistic, Symbol, Term
from symprob.terms.statements import ForEach
from symprob.terms.tree import children, free_symbols, substitute, walk

Sides = tuple[Term, Term]
Places = tuple[list[Term], list[Term]]
"""The spellings of one quantity on each side."""

SPLIT = 1.5
"""The cost of having to treat an event of probability 0 as a case of its own."""


class Use(Record, frozen=True):
    """A move made on the left side (0) or the right (1), and how the old side stands to the new."""

    move: Move
    side: int
    relation: str = "="


class State(Record, frozen=True):
    """`needs` are the conditions of the last move, until they are looked into; `splits` events that may be null."""

    sides: Sides
    path: tuple[Use, ...] = ()
    cost: float = 0
    needs: tuple[Term, ...] = ()
    splits: tuple[Term, ...] = ()

    @property
    def strict(self) -> bool:
        return any(use.relation in ("<", ">") for use in self.path)


def spellings(setting: Setting, line: Term, target: Term) -> list[Term]:
    """The occurrences of a move's target."""
    if not isinstance(target, Probability):
        return [
            term
            for term in dict.fromkeys(walk(line))
            if type(term) is type(target) and setting.key(term) == setting.key(target)
        ]
    return [atom for atom in probabilities(line) if setting.key(atom) == setting.key(target)]


def targets(setting: Setting, state: State) -> list[Places]:
    """What is worth rewriting: the quantities that the gap depends on, and what gathers several."""
    left, right = map(setting.point.at, state.sides)
    live = set((left - right).unknowns())
    found: dict[Hashable, Places] = {}
    for side, line in enumerate(state.sides):
        for term in dict.fromkeys(walk(line)):
            whole = isinstance(term, Iterated | Odds | Product) or Iterated in map(type, children(term))
            if whole or (isinstance(term, Probability | Statistic | Symbol) and setting.key(term) in live):
                found.setdefault(setting.key(term), ([], []))[side].append(term)
    return list(found.values())


def after_move(state: State, move: Move, places: Places) -> State:
    new = move.rewrite.replacement
    left, right = (
        substitute(line, dict.fromkeys(own, new)) if own else line
        for line, own in zip(state.sides, places, strict=True)
    )
    uses = tuple(Use(move, side) for side in (0, 1) if places[side])
    return State((left, right), state.path + uses, state.cost + move.cost, tuple(conditions(new)), state.splits)


def bounding_moves(
    setting: Setting, state: State, move: Move, side: int, own: list[Term], wanted: str
) -> Iterator[State]:
    """One side moves towards the other, to which it should stand in the wanted relation."""
    line, new = state.sides[side], move.rewrite.replacement
    changes = dict.fromkeys(own, new)
    strict, weak = wanted[0], wanted[0] + "="
    for relation in (strict, weak) if len(move.relation) == 1 else (weak,):
        try:
            asked, placed = demands(line, changes, relation)
        except Rejected:
            return
        if any(each[0] != move.relation[0] for each in asked.values()):
            return
        signs = [sign for sign, _ in placed]
        plain = all(map(setting.context.evident, signs))
        if plain or weak == relation or strict == wanted:
            moved = substitute(line, changes)
            sides = (moved, state.sides[1]) if side == 0 else (state.sides[0], moved)
            path = (*state.path, Use(move, side, relation))
            yield State(sides, path, state.cost + move.cost, (*conditions(new), *signs), state.splits)
        if plain:
            return


def with_needs_met(setting: Setting, state: State) -> State | None:
    """The state with its needs met, by a split into cases if must be; None if they cannot be."""
    splits = list(state.splits)
    for need in state.needs:
        events = positive_events(need)
        if setting.context.evident(need) or (events and all(_implied(setting, event, splits) for event in events)):
            continue
        bound = {index: domain for line in state.sides for index, domain in indices(line).items()}
        ranged = need
        for index in free_symbols(need) & bound.keys():
            ranged = ForEach(ranged, index, bound[index])
        if setting.holds(ranged):
            continue
        if not events or ranged is not need:
            return None
        splits += [event for event in events if not setting.holds(possible(event))]
    return State(state.sides, state.path, state.cost + SPLIT * (len(splits) - len(state.splits)), (), tuple(splits))


def _implied(setting: Setting, event: Term, positive: Sequence[Term]) -> bool:
    node = setting.hypotheses.node
    return any(setting.diagram.implies(node(known), node(event)) for known in positive)


def positive_events(need: Term) -> list[Term] | None:
    """The events that must have positive probability for the condition to hold, if that is all that it takes."""
    match need:
        case Relation(left, ">" | "!=", right) if constant(right) == 0:
            factors = left.factors if isinstance(left, Product) else (left,)
            events = [both(factor.event, factor.given) for factor in factors if isinstance(factor, Probability)]
            return events if len(events) == len(factors) else None
    return None
