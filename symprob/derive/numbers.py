"""Results in the user's own style: decimals for one who gave decimals, fractions otherwise."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from symprob.terms.build import decimal, number
from symprob.terms.nodes import Number, Term
from symprob.terms.tree import walk

MOST_PLACES = 10


def in_decimals(terms: Iterable[Term]) -> bool:
    return any(isinstance(part, Number) and part.spelling for term in terms for part in walk(term))


def places(value: Fraction) -> int | None:
    """How many decimal places the value has, if it has few."""
    return next((n for n in range(MOST_PLACES + 1) if 10**n % value.denominator == 0), None)


def spelt(value: Fraction, decimals: bool) -> Term:
    """Always the exact value."""
    needed = places(value) if decimals else None
    return decimal(value, needed) if needed else number(value)
