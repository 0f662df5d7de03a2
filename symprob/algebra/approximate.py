"""The size of a number that may not be rational, closely enough to round it or to tell it from another."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from symprob.algebra.evaluate import constant
from symprob.terms.nodes import Name, Odds, Probability, Statistic, Term, Values
from symprob.terms.tree import walk

DIGITS = 60


@lru_cache(maxsize=1024)
def magnitude(term: Term) -> Fraction | None:
    """A rational term's exact value, or another real number's first 60 digits; None if it is not a real number."""
    exact = constant(term)
    if exact is not None or any(
        isinstance(part, Name | Probability | Odds | Statistic | Values) for part in walk(term)
    ):
        return exact
    from symprob.algebra.symbolic import numerical

    try:
        return numerical(term, DIGITS)
    except ZeroDivisionError:
        return None


def apart(a: Fraction, b: Fraction) -> bool:
    """Whether two magnitudes differ by more than their errors. If not, the numbers may still differ."""
    return abs(a - b) > max(abs(a), abs(b)) * Fraction(1, 10) ** (DIGITS - 10)
