"""The moves that need no idea, in the order in which one makes them.

Use what is given; steer towards the probabilities that the facts mention; take conditions away by the definition; then
write everything with intersections of named events, in which an identity is plain algebra.
"""

from __future__ import annotations

from collections.abc import Callable

from symprob.derivation.prove.setting import Move, Setting, indices, probabilities
from symprob.terms.build import conjuncts
from symprob.terms.nodes import Count, Not, Or, Probability, Relation, Term
from symprob.terms.tree import walk

MOMENTS = ("each-moment", "indicator", "linearity-n", "variance-n", "linearity", "variance-scaling")
AT_ONCE = {
    "odds",
    "impossible",
    "certain",
    "null",
    "supposed",
    "stated",
    "expectation-sum",
    "each-drawn",
    "telescoping",
    "induction",
    "empty-term",
    "count-the-rest",
    "at-the-bound",
    "each-value",
    *MOMENTS,
}
INDEPENDENCE = {
    "irrelevance": 1.0,
    "independence": 1.1,
    "independence-n": 1.1,
    "independent-members": 1.1,
    "independence-in-case": 1.1,
    "binomial-n": 1.15,
    "lemma": 1.2,
}
KNOWING = {
    "independence",
    "independence-in-case",
    "independence-n",
    "binomial-n",
    "each",
    "each-drawn",
    "least-or-greatest",
}
TOWARDS, GIVING_AWAY = 2.0, 3.9
"""The turns of the moves that only a bold attempt makes freely: conditioning, and the union bound."""
TOWARDS_FACTS = {"total-probability", "total-probability-n", "product", "bayes", "chain-n"}


def turn(setting: Setting, move: Move, moves: Callable[[Term], list[Move]]) -> float | None:
    """The lower, the sooner; None for a move that is no routine."""
    law, old, new = move.rewrite.law, move.rewrite.target, move.rewrite.replacement
    if law in AT_ONCE:
        return 0
    if law == "bayes-odds":
        return -1 if all(_is_known(setting, atom, moves) for atom in probabilities(new)) else None
    if not isinstance(old, Probability) and law != "each":
        return 1 if law in ("marginal", "least-or-greatest", "series") else None
    if law in ("given", "premise", "each"):
        return _by_fact(setting, move)
    assert isinstance(old, Probability)
    if setting.key(old) in setting.kept and (old.given or law not in INDEPENDENCE):
        return None
    if law in INDEPENDENCE and move.relation == "=":
        return INDEPENDENCE[law]
    if law in TOWARDS_FACTS or (law == "almost-sure" and _parts(new) > _parts(old)):
        return _towards_facts(setting, old, new, moves)
    if law in ("first-to-happen", "last-to-happen"):
        return 3.8 if len(indices(setting.goal)) > 1 and not old.given else None
    if law == "union-bound-n" and len(conjuncts(old.event)) > 1:
        return 4.5
    return GIVING_AWAY if law == "union-bound" else _plainer(setting, move, old)


def _by_fact(setting: Setting, move: Move) -> float | None:
    """An equation is used as it is written, and at once. An inequality gives something away, so it comes last."""
    from_left = isinstance(move.fact, Relation) and setting.key(move.fact.left) == setting.key(move.rewrite.target)
    forwards = from_left or move.rewrite.law == "each"
    if move.relation == "=":
        return 0.5 if forwards else None
    return 5 if forwards else 5.5


def _towards_facts(setting: Setting, old: Probability, new: Term, moves: Callable[[Term], list[Move]]) -> float | None:
    """Conditioning is routine when something is known of each conditional probability that it brings in."""
    conditional = [atom for atom in probabilities(new) if atom.given and atom.given != old.given]
    own = [atom for atom in conditional if set(conjuncts(atom.event)) & set(conjuncts(old.event))] or conditional
    if own and all(setting.key(atom) in setting.given for atom in own):
        return TOWARDS - 0.5 - len(conditional) / 100
    return TOWARDS if own and all(_is_known(setting, atom, moves) for atom in own) else None


def _plainer(setting: Setting, move: Move, old: Probability) -> float | None:
    """Conditions go first, then unions, then negations. Each of these moves leaves fewer, so they come to an end."""
    law, new = move.rewrite.law, move.rewrite.replacement
    if law == "almost-sure":
        return 2.5
    if law == "definition":
        simpler = all(_parts(atom) < _parts(old) for atom in probabilities(new))
        return 3 + move.cost / 10 if simpler and not _within_a_case(setting, old) else None
    if law in ("same-event", "same-members", "absorption"):
        return 3.5 if len(list(walk(new))) < len(list(walk(old))) else None
    if law in ("addition", "inclusion-exclusion", "complement", "additivity"):
        order = 4.2 if law in ("complement", "additivity") else 4
        return order + move.cost / 10 if all(_tangle(atom) < _tangle(old) for atom in probabilities(new)) else None
    return None


def _is_known(setting: Setting, atom: Probability, moves: Callable[[Term], list[Move]]) -> bool:
    """Whether a fact mentions it, gives it, or factorises it."""
    return setting.key(atom) in setting.given or any(move.rewrite.law in KNOWING for move in moves(atom))


def _within_a_case(setting: Setting, atom: Probability) -> bool:
    """Whether it is given just what the goal's left side is, under a conditional independence: no need to go lower."""
    return (
        any(claim.given or claim.whether for claim in setting.independences)
        and setting.is_case(atom.given)
        and all(set(conjuncts(atom.given)) <= set(conjuncts(other.given)) for other in probabilities(setting.goal))
    )


def _parts(atom: Term) -> int:
    return len(conjuncts(atom.given)) if isinstance(atom, Probability) else 0


def _tangle(term: Term) -> tuple[int, int]:
    """How far an event is from an intersection of named events: its unions, then its negations."""
    event = term.event if isinstance(term, Probability) else term
    unions = sum(len(t.parts) if isinstance(t, Or) else 20 for t in walk(event) if isinstance(t, Or | Count))
    negated = sum(len(conjuncts(t.event)) for t in walk(event) if isinstance(t, Not))
    return unions, negated
