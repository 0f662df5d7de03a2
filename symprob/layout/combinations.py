"""The reason for a step that adds multiples of numbered equations: `from (3) − (1) + 2 × (2)`."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from math import gcd, lcm

from symprob.algebra.evaluate import constant
from symprob.kernel.proof import Rewrite
from symprob.terms.build import digits
from symprob.terms.nodes import Relation, Term
from symprob.terms.wording import Phrase, Sentence

FROM = Phrase("from {sum}", "из {sum}", "由 {sum}")
MOST_SHOWN = 12


def multiples(rewrite: Rewrite, numbers: Mapping[Term, int | None]) -> Sentence | None:
    """In the smallest whole multiples. None unless there are several premises, and all are numbered equations."""
    weights: dict[int, Fraction] = {}
    for multiplier, premise in zip(rewrite.arguments[1::2], rewrite.arguments[2::2], strict=True):
        weight, number = constant(multiplier), numbers.get(premise)
        if weight is None or not number or not (isinstance(premise, Relation) and premise.operator == "="):
            return None
        weights[number] = weights.get(number, Fraction(0)) + weight
    order = sorted(number for number in weights if weights[number])
    if not 1 < len(order) <= MOST_SHOWN:
        return None
    unit = Fraction(gcd(*(weights[n].numerator for n in order)), lcm(*(weights[n].denominator for n in order)))
    if min(weights.values()) < 0:
        # These are the signs that the equations' left sides have in the line.
        unit = -unit
    words = []
    for number in sorted(order, key=lambda number: weights[number] / unit < 0):
        times = int(weights[number] / unit)
        words += ["+" if times > 0 else "−", f"({number})" if abs(times) == 1 else f"{digits(abs(times))} × ({number})"]
    return FROM(sum=" ".join(words[1:]))
