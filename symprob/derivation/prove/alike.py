"""Independence means one equation for each outcome, and most of them are proved by the same argument."""

from __future__ import annotations

from symprob.derivation.writing import substituted
from symprob.kernel.proof import Proof
from symprob.terms.build import conjuncts
from symprob.terms.nodes import Probability, Relation
from symprob.terms.tree import random_names


def carried_over(proof: Proof, proved: Relation, goal: Relation) -> Proof | None:
    """The proof with one equation's outcomes, or names, exchanged for the other's. It may or may not hold."""
    if not (isinstance(proved.left, Probability) and isinstance(goal.left, Probability)):
        return None
    old, new = ((*conjuncts(atom.event), *conjuncts(atom.given)) for atom in (proved.left, goal.left))
    if len(old) != len(new):
        return None
    if random_names(*old) == random_names(*new):
        swaps = {a: b for pair in zip(old, new, strict=True) for a, b in (pair, pair[::-1]) if a != b}
    else:
        swaps = dict(zip(random_names(*old), random_names(*new), strict=False))
    return Proof(tuple(substituted(chain, swaps) for chain in proof.chains))
