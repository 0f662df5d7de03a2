"""A proof of one equation or inequality: which laws it may cite, and the cases that it falls into."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from symprob.derivation.prove.common_factor import by_common_factor
from symprob.derivation.prove.moves.events import identities
from symprob.derivation.prove.moves.independence import factorings
from symprob.derivation.prove.moves.premises import bounds, premises
from symprob.derivation.prove.search import Mover, Search
from symprob.derivation.prove.setting import Judge, Move, Setting
from symprob.derivation.prove.writeup import reading_effort, write_ups
from symprob.derivation.writing import Writer
from symprob.kernel.check import check
from symprob.kernel.conditions import conditions
from symprob.kernel.context import Rejected
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.laws.proving import null_cases, separate_bounds
from symprob.kernel.proof import Chain, Proof
from symprob.terms.build import ONE, ZERO
from symprob.terms.nodes import Odds, Probability, Relation, Term
from symprob.terms.tree import contains

MOVERS: tuple[Mover, ...] = (premises, factorings, identities, bounds)
MOST_SPLITS = 3
EASY = 45
"""A proof that takes no more effort to read is not worth bettering."""
RANKS = {
    "complement": 1,
    "product": 1,
    "at-most-one": 2,
    "inclusion-exclusion": 2,
    "monotone": 2,
    "bayes": 3,
    "bayes-odds": 3,
    "total-probability": 3,
    "total-probability-n": 3,
    "chain-n": 3,
    "union-bound": 3,
}
"""The order in which a course derives its laws from the definition and additivity. A law's proof cites earlier ones."""
SHORTCUTS = {"background", "bayes", "bayes-odds", "chain-n", "product", "total-probability", "total-probability-n"}
"""An identity that needs no facts is one of these in another dress, so it is proved without them."""


class Prover:
    """`effort` is the number of states that one search may look at."""

    def __init__(self, hypotheses: Hypotheses, judge: Judge, effort: int, movers: Sequence[Mover] = MOVERS) -> None:
        self.hypotheses, self.judge, self.effort, self.movers = hypotheses, judge, effort, movers

    def proof(self, goal: Relation, assumed: Sequence[Term]) -> Proof | None:
        """One that the kernel accepts with no further condition."""
        chains = self._argument(goal, [*assumed, *conditions(goal)], ())
        return Proof(tuple(dict.fromkeys(chains))) if chains else None

    def accepts(self, proof: Proof, goal: Relation, assumed: Sequence[Term], supposing: Sequence[Term] = ()) -> bool:
        return self.needs(proof, goal, assumed, supposing) == []

    def needs(
        self, proof: Proof, goal: Relation, assumed: Sequence[Term], supposing: Sequence[Term] = ()
    ) -> list[Term] | None:
        """The further conditions under which the kernel accepts the proof; None if it rejects it."""
        known = [*assumed, *conditions(goal)]
        try:
            return check(proof, goal, self.hypotheses, [*known, *supposing], lambda c: bool(self.judge(c, known)))
        except Rejected:
            return None

    def _argument(self, goal: Relation, assumed: Sequence[Term], supposing: tuple[Term, ...]) -> list[Chain] | None:
        if parts := separate_bounds(goal):
            proofs = [self._argument(part, assumed, supposing) for part in parts]
            return _together(proofs, goal, supposing, "all-bounds", goal)
        if goal.operator == "!=":
            ways = (replace(goal, operator=operator) for operator in "<>")
            goal = next((way for way in ways if self.judge(way, assumed)), goal)
        if goal.operator not in ("=", "<", "<=", ">", ">="):
            return None
        setting = Setting(self.hypotheses, goal, assumed, supposing, self.judge)
        search = Search(setting, (goal.left, goal.right), goal.operator, self.movers)
        try:
            _forbid_circles(search)
        except ArithmeticError:
            return None
        factored = (each for each in by_common_factor(setting) if self.accepts(Proof(tuple(each)), goal, assumed))
        effort = partial(reading_effort, setting)
        # The search seldom gets anywhere with an inequality between odds.
        about_odds = goal.operator != "=" and any(contains(each, Odds) for each in (goal, *setting.relations))
        if about_odds and not supposing and (found := min(factored, key=effort, default=None)):
            return found
        found = self._searched(search, goal, assumed, supposing)
        if supposing or (found and effort(found) <= EASY):
            return found
        return min(filter(None, (*factored, found)), key=effort, default=None)

    def _searched(
        self, search: Search, goal: Relation, assumed: Sequence[Term], supposing: tuple[Term, ...]
    ) -> list[Chain] | None:
        for ends in search.run(self.effort):
            for chains in write_ups(search, [end for end in ends if not end.splits]):
                if self.accepts(Proof(tuple(chains)), goal, assumed, supposing):
                    return [replace(chain, supposing=(*supposing, *chain.supposing)) for chain in chains]
            if len(supposing) < MOST_SPLITS and (end := next((end for end in ends if end.splits), None)):
                events = [search.setting.P(event).event for event in end.splits[: MOST_SPLITS - len(supposing)]]
                found = [self._argument(goal, assumed, (*supposing, *case)) for case in null_cases(events)]
                return _together(found, goal, supposing, "either-way", goal, *events)
        return self._squeezed(goal, assumed, supposing)

    def _squeezed(self, goal: Relation, assumed: Sequence[Term], supposing: tuple[Term, ...]) -> list[Chain] | None:
        """A probability is 0 if it is at most 0, and 1 if it is at least 1."""
        if goal.operator != "=" or not isinstance(goal.left, Probability) or goal.right not in (ZERO, ONE):
            return None
        bound = self._argument(replace(goal, operator="<=" if goal.right == ZERO else ">="), assumed, supposing)
        chains = _together([bound], goal, supposing, "squeeze", goal.left, goal.right)
        return chains if chains and not supposing and self.accepts(Proof(tuple(chains)), goal, assumed) else None


def _together(
    parts: Sequence[list[Chain] | None], goal: Relation, supposing: tuple[Term, ...], law: str, *arguments: Term
) -> list[Chain] | None:
    if not all(parts):
        return None
    last = Writer(goal.left).becomes(goal.right, law, *arguments, relation=goal.operator).chain()
    return [*(chain for part in parts for chain in part or ()), replace(last, supposing=supposing)]


def _forbid_circles(search: Search) -> None:
    """A statement that is just one of the laws is proved from those that come before it."""
    setting, hypotheses = search.setting, search.setting.hypotheses
    closing = () if search.closed(search.start) else filter(search.closed, search.children(search.start))
    direct = [child.path[0].move for child in closing]
    banned: set[str] = set()
    if search.relation == "=" and not (
        setting.given or setting.independences or hypotheses.givens or hypotheses.networks
    ):
        banned |= SHORTCUTS
    for move in direct if not setting.supposing else ():
        if move.rewrite.law in RANKS or move.kind == "background":
            rank = RANKS.get(move.rewrite.law, 1)
            banned |= {"background", *(law for law in RANKS if RANKS[law] >= rank)}
        elif move.kind:
            banned |= {move.kind, "consequence"}

    def allowed(move: Move) -> bool:
        return move.rewrite.law not in banned and move.kind not in banned

    search.allowed = allowed
