"""A law used inside a longer sum or product: from a = b + c follows a - c + d = b + d, and likewise for factors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from symprob.algebra.iterated import factors
from symprob.algebra.tidy import summands
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import ONE, ZERO
from symprob.terms.nodes import Negative, Relation, Term
from symprob.terms.relations import MIRRORED, mirrored

Count = Callable[[Hypotheses, Term], Counter[Term]]
STRONGER = {"<=": ("=", "<"), ">=": ("=", ">"), "!=": ("<", ">")}


def rearranges(hypotheses: Hypotheses, known: Relation, claim: Relation) -> bool:
    """Whether the claim only moves terms, or factors, across what is known. All four sides must be defined."""
    if known.operator not in MIRRORED:
        return False
    for way in (known, mirrored(known)):
        if way.operator in (claim.operator, *STRONGER.get(claim.operator, ())):
            if _balance(hypotheses, way, _terms) == _balance(hypotheses, claim, _terms):
                return True
            # A factor on both sides might be 0, and then nothing follows about the others.
            apart = _factors(hypotheses, way.left).keys().isdisjoint(_factors(hypotheses, way.right))
            equations = way.operator == claim.operator == "="
            if apart and equations and _balance(hypotheses, way, _factors) == _balance(hypotheses, claim, _factors):
                return True
    return False


def _terms(hypotheses: Hypotheses, side: Term) -> Counter[Term]:
    found: Counter[Term] = Counter()
    for part in summands(side):
        term, sign = (part.term, -1) if isinstance(part, Negative) else (part, 1)
        found[hypotheses.canonical(term)] += sign
    del found[ZERO]
    return found


def _factors(hypotheses: Hypotheses, side: Term) -> Counter[Term]:
    found: Counter[Term] = Counter()
    for factor, power in factors(side):
        found[hypotheses.canonical(factor)] += power
    del found[ONE]
    return found


def _balance(hypotheses: Hypotheses, relation: Relation, count: Count) -> dict[Term, int]:
    """How many more of each term, or factor, the left side has than the right."""
    left, right = count(hypotheses, relation.left), count(hypotheses, relation.right)
    return {part: left[part] - right[part] for part in (*left, *right) if left[part] != right[part]}
