"""Results in the user's own style: decimals for one who gave decimals, fractions otherwise."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from symprob.terms.build import decimal, number
from symprob.terms.nodes import Number, Ratio, Term, Weights
from symprob.terms.tree import walk

MOST_PLACES = 12


def in_decimals(terms: Iterable[Term]) -> bool:
    """Whether there are decimals or percentages, and no fewer of them than fractions."""
    decimals = fractions = 0
    for term in terms:
        for part in walk(term):
            if type(part) is Number:
                decimals += bool(part.spelling)
            elif type(part) is Ratio:
                fractions += is_whole(part.denominator)
    return decimals >= max(1, fractions)


def is_whole(term: Term) -> bool:
    """Whether it is a whole number, written in digits."""
    return isinstance(term, Number) and not term.spelling


def places(value: Fraction, most: int = MOST_PLACES) -> int | None:
    """How many decimal places the value has, if it has few."""
    denominator = value.denominator
    return None if 10**most % denominator else next(n for n in range(most + 1) if 10**n % denominator == 0)


def significant(value: Fraction, digits: int, rounding: str = ROUND_HALF_UP) -> Decimal:
    """The value to so many significant digits, however large or small it is."""
    context = Context(prec=digits, rounding=rounding, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))


def spelt(value: Fraction, decimals: bool, most: int = MOST_PLACES) -> Term:
    """Always the exact value."""
    needed = places(value, most) if decimals else None
    return decimal(value, needed) if needed else number(value)


def is_long(distribution: Weights) -> bool:
    """Whether its numbers are too many, or too large, for a line."""
    numbers = (part.value.numerator for part in walk(distribution) if isinstance(part, Number))
    return len(distribution.values) > 12 or sum(value.bit_length() for value in numbers) > 500
