"""A law used inside a longer sum or product: from a = b + c follows a - c + d = b + d, and likewise for factors."""

from __future__ import annotations

from collections import Counter

from symprob.algebra.iterated import factors
from symprob.algebra.tidy import summands
from symprob.kernel.hypotheses import MIRRORED, Hypotheses
from symprob.terms.build import ONE, ZERO
from symprob.terms.nodes import Negative, Relation, Term

STRONGER = {"<=": ("=", "<"), ">=": ("=", ">"), "!=": ("<", ">")}


def rearranges(hypotheses: Hypotheses, known: Relation, claim: Relation) -> bool:
    """Whether the claim only moves terms, or factors, across what is known. All four sides must be defined."""
    if known.operator not in MIRRORED:
        return False
    for way in (known, Relation(known.right, MIRRORED[known.operator], known.left)):
        if way.operator in (claim.operator, *STRONGER.get(claim.operator, ())):
            if _balance(*(_terms(hypotheses, s) for s in (way.left, way.right))) == _balance(
                *(_terms(hypotheses, s) for s in (claim.left, claim.right))
            ):
                return True
            left, right = _factors(hypotheses, way.left), _factors(hypotheses, way.right)
            # A factor on both sides might be 0, and then nothing follows about the others.
            if way.operator == claim.operator == "=" and left.keys().isdisjoint(right):
                sides = (_factors(hypotheses, side) for side in (claim.left, claim.right))
                if _balance(left, right) == _balance(*sides):
                    return True
    return False


def _terms(hypotheses: Hypotheses, side: Term) -> Counter[Term]:
    found: Counter[Term] = Counter()
    for part in summands(side):
        found[hypotheses.canonical(part.term if isinstance(part, Negative) else part)] += (
            -1 if isinstance(part, Negative) else 1
        )
    del found[ZERO]
    return found


def _factors(hypotheses: Hypotheses, side: Term) -> Counter[Term]:
    found: Counter[Term] = Counter()
    for factor, power in factors(side):
        found[hypotheses.canonical(factor)] += power
    del found[ONE]
    return found


def _balance(left: Counter[Term], right: Counter[Term]) -> dict[Term, int]:
    return {part: left[part] - right[part] for part in (*left, *right) if left[part] != right[part]}
