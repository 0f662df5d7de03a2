"""Proving a relation by working out both its sides."""

from __future__ import annotations

from symprob.algebra.evaluate import constant
from symprob.algebra.identity import equal
from symprob.derivation.finite.lemmas import Setter, distinct
from symprob.derivation.finite.planner import atoms
from symprob.derivation.writing import Writer, cited
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import independent
from symprob.kernel.proof import Chain, Proof, Step
from symprob.terms.build import both
from symprob.terms.nodes import Probability, Product, Relation, Term
from symprob.terms.statements import Network


def both_sides(setter: Setter, goal: Relation) -> tuple[tuple[Chain, ...], Term, Term] | None:
    """The chains that work the sides out, and their values."""
    if not all(map(setter.planner.solve, atoms(goal))):
        return None
    left, right = (setter.chains(side) if atoms(side) else () for side in (goal.left, goal.right))
    return distinct([*left, *right]), left[-1].end if left else goal.left, right[-1].end if right else goal.right


def by_values(goal: Relation, chains: tuple[Chain, ...], left: Term, right: Term) -> Proof | None:
    """From the left side down to its value, and from the right side's value back up."""
    by_start = {chain.start: chain for chain in chains}
    writer = Writer(goal.left)
    if goal.left in by_start and not atoms(goal.right):
        writer.steps, writer.line = list(by_start[goal.left].steps), left
        chains = chains[:-1]
    elif goal.left in by_start:
        writer.rewrite(cited(by_start[goal.left]))
    if equal(left, right):
        if goal.operator not in ("=", "<=", ">="):
            return None
        writer.simplify(right)
    elif (a := constant(left)) is not None and (b := constant(right)) is not None:
        sign = "<" if a < b else ">"
        if not goal.operator.startswith((sign, "!")):
            return None
        writer.becomes(right, "comparison", Relation(left, sign, right), relation=sign)
    else:
        return None
    if goal.right in by_start:
        writer.step(Step(goal.right, (cited(by_start[goal.right]),), backwards=True))
    return Proof((*chains, writer.chain()))


def by_independence(hypotheses: Hypotheses, goal: Relation) -> Proof | None:
    """One equation of an independence, when a network or a stated independence gives it."""
    assert isinstance(goal.left, Probability) and isinstance(goal.right, Product)
    events = [factor.event for factor in goal.right.factors if isinstance(factor, Probability)]
    reason = independent(hypotheses, events, goal.left.given)
    law = "d-separation" if isinstance(reason, Network) else "independence"
    writer = Writer(goal.left).becomes(goal.right, law, both(goal.left.given), *events)
    return Proof((writer.chain(),)) if reason else None
