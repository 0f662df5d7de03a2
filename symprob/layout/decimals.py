"""The decimal that follows an exact result."""

from __future__ import annotations

from fractions import Fraction

from symprob.algebra.evaluate import constant
from symprob.terms.build import literal, multiply, number
from symprob.terms.nodes import Label, Negative, Power, Probability, Statistic, Term, Values
from symprob.terms.numbers import significant
from symprob.terms.tree import contains, free_symbols


def approximation(term: Term, digits: int) -> Term | None:
    """To so many significant digits. None if the term is not a number, or if those digits would be all of it."""
    exact = constant(term)
    value = _irrational(term, digits + 10) if exact is None else exact
    if value is None or (exact is not None and exact.denominator == 1 and abs(exact) < 10**15):
        return None
    rounded = significant(abs(value), digits)
    if not rounded or (exact is not None and Fraction(rounded) == abs(exact)):
        return None
    exponent = rounded.adjusted()
    if -5 <= exponent < digits:
        shown: Term = literal(f"{rounded:f}")
    else:
        shown = multiply(literal(f"{rounded:e}".partition("e")[0]), Power(number(10), number(exponent)))
    return Negative(shown) if value < 0 else shown


def _irrational(term: Term, digits: int) -> Fraction | None:
    if free_symbols(term) or contains(term, Probability, Statistic, Label, Values):
        return None
    from symprob.algebra.symbolic import numerical

    return numerical(term, digits)
