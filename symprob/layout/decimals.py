"""The decimal that follows an exact result."""

from __future__ import annotations

from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal, Inexact
from fractions import Fraction

from symprob.algebra.evaluate import constant
from symprob.terms.build import literal, multiply, number
from symprob.terms.nodes import Label, Negative, Power, Probability, Statistic, Term, Values
from symprob.terms.tree import free_symbols, walk


def approximation(term: Term, digits: int) -> Term | None:
    """To so many significant digits. None if the term is not a number, or if those digits would be all of it."""
    exact = constant(term)
    value = _irrational(term, digits + 10) if exact is None else exact
    if value is None or (exact is not None and exact.denominator == 1 and abs(exact) < 10**15):
        return None
    context = Context(prec=digits, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX)
    rounded = context.divide(Decimal(abs(value.numerator)), Decimal(value.denominator))
    if not rounded or (exact is not None and not context.flags[Inexact]):
        return None
    exponent = rounded.adjusted()
    if -5 <= exponent < digits:
        shown: Term = literal(f"{rounded:f}")
    else:
        shown = multiply(literal(f"{context.scaleb(rounded, -exponent):f}"), Power(number(10), number(exponent)))
    return Negative(shown) if value < 0 else shown


def _irrational(term: Term, digits: int) -> Fraction | None:
    if free_symbols(term) or any(isinstance(part, Probability | Statistic | Label | Values) for part in walk(term)):
        return None
    from symprob.algebra.symbolic import numerical

    return numerical(term, digits)
