"""The exact infimum and supremum of a term over all the models."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import floor

from symprob.algebra.exact import reduced
from symprob.decide.encoding.constraints import Encoding
from symprob.decide.encoding.polynomials import (
    Amount,
    Real,
    Unknown,
    as_amount,
    compared,
    degree,
    minus,
    near,
    sign,
    signed,
    spelt,
    times,
    written,
)
from symprob.decide.statements import is_plain
from symprob.terms.build import INFINITY, number
from symprob.terms.effort import optional
from symprob.terms.nodes import Negative, Power, Product, Ratio, Record, Sum, Term
from symprob.terms.tree import map_children

FEW = 6
STEPS_FOR_A_BOUND = 3000
HUGE = Fraction(10**9)
PRECISION = Fraction(1, 10**9)


class Bounds(Record, frozen=True):
    """None is a bound that was not found. `values` lists all that are possible, when they are few."""

    lower: Term | None
    upper: Term | None
    attained: tuple[bool | None, bool | None]
    values: tuple[Term, ...] = ()


class Range:
    """The values that a term takes over the solutions of an encoding, which must say that it is defined."""

    def __init__(self, encoding: Encoding, term: Term) -> None:
        self.encoding, self.quotient = encoding, encoding.quotient(term)
        if encoding.linear and degree(self.quotient.top) > 1:
            self.quotient = encoding.quotient(_factors_settled(encoding, term))
        top, bottom = self.quotient.top, self.quotient.bottom
        self.linear = encoding.linear and max(degree(top), degree(bottom)) <= 1
        self.system = encoding.system(self.linear)
        self._limit = Unknown("limit")

    def some(self, most: int) -> list[Real]:
        """Up to so many different values; fewer only if there are no more."""
        found: list[Real] = []
        while len(found) < most and (value := self._find(*(self._is("!=", as_amount(v)) for v in found))) is not None:
            found.append(value)
        return sorted(found, key=near)

    def inner(self) -> Fraction | None:
        """A value with nothing special about it, or None if there is only one value or none is rational."""
        values = self.some(2)
        if len(values) < 2:
            return None
        between = simplest(*(near(values[0]) + (near(values[1]) - near(values[0])) * Fraction(k, 29) for k in (11, 12)))
        if (self.linear and not self.encoding.branching) or self._find(self._is("=", between)) is not None:
            return between
        return next((value for value in values if isinstance(value, Fraction)), None)

    def bounds(self) -> Bounds | None:
        """None if the term is never defined."""
        values = self.some(2)
        if len(values) < 2:
            return _listed(values) if values else None
        if not self.linear or self.encoding.branching:
            with optional(STEPS_FOR_A_BOUND / 2):
                if len(values := self.some(FEW + 1)) <= FEW:
                    return _listed(values)
        (lower, low), (upper, high) = self._extreme(-1, near(values[0])), self._extreme(1, near(values[-1]))
        return Bounds(lower, upper, (low, high))

    def _is(self, operator: str, value: Amount, side: int = 1) -> str:
        """The term, or its negative, beside a value."""
        top, bottom = times(Fraction(side), self.quotient.top), self.quotient.bottom
        return sign(minus(top, times(value, bottom)), bottom, operator)

    def _find(self, *formulas: str) -> Real | None:
        solution = self.system.solve(*formulas)
        return None if solution is None else solution.ratio(self.quotient.top, self.quotient.bottom)

    def _extreme(self, side: int, start: Fraction) -> tuple[Term | None, bool | None]:
        """The supremum of the term, or for the side -1 its infimum."""
        if self.linear and not (self.encoding.whole_numbers or signed(self.quotient.bottom)):
            # Scaling all the unknowns until the denominator is 1 makes the objective linear (Charnes and Cooper).
            scaled = self.encoding.system(linear=True, scaled=True)
            scale = f"(= {written(self.quotient.bottom)} 1.0)"
            limit = scaled.supremum(times(Fraction(side), self.quotient.top), scale)
            if limit is None:
                return _infinite(side), False
            if self._find(self._is(">", limit, side)) is None:
                return number(side * limit), self._find(self._is("=", limit, side)) is not None
        with optional(STEPS_FOR_A_BOUND):
            return self._searched(side, side * start)
        return None, None

    def _searched(self, side: int, low: Fraction) -> tuple[Term | None, bool | None]:
        """Close in on the bound by simple fractions, and then have it proved."""
        high = next((h for h in _growing(low) if self._find(self._is(">", h, side)) is None), None)
        if high is None:
            return (None, None) if self._bounded(side) else (_infinite(side), False)
        while True:
            if self._find(self._is("=", high, side)) is not None:
                return number(side * high), True
            if self._find(self._is(">", high - PRECISION, side)) is not None:
                break
            low, high = self._narrowed(side, low, high)
        if self._bounded(side, compared(self._limit, "<", high)) is None:
            return number(side * high), False
        return self._maximum(side)

    def _narrowed(self, side: int, low: Fraction, high: Fraction) -> tuple[Fraction, Fraction]:
        """A smaller upper bound, and a number that the supremum is not below."""
        while True:
            for trial in (simplest(low, high), (low + high) / 2):
                if low <= trial < high:
                    value = self._find(self._is(">", trial, side))
                    if value is None:
                        return low, trial
                    low = max(trial, min(high, Fraction(floor(side * near(value) * 10**12), 10**12)))

    def _bounded(self, side: int, *formulas: str, solving: bool = False) -> Real | None:
        """An upper bound that meets the formulas."""
        system = self.encoding.system(linear=False, more=f"(declare-const {self._limit.text} Real)")
        beyond = self._is(">", self._limit, side)
        solution = system.solve_against_all(self.encoding.measure.unknowns(), beyond, formulas, solving)
        return None if solution is None else solution[self._limit]

    def _maximum(self, side: int) -> tuple[Term | None, bool | None]:
        """The value at a solution that no other beats."""
        limit = self._bounded(side, self._is("=", self._limit, side), solving=True)
        term = None if limit is None else spelt(limit)
        return (reduced(Negative(term)) if side < 0 else term, True) if term else (None, None)


def _listed(values: list[Real]) -> Bounds:
    terms = [spelt(value) for value in values]
    return Bounds(terms[0], terms[-1], (True, True), tuple(filter(None, terms)) if all(terms) else ())


def _factors_settled(encoding: Encoding, term: Term) -> Term:
    """With a number for each linear factor that has one value, as E[X] in a variance may. That keeps a term linear."""

    def settled(factor: Term) -> Term:
        if not is_plain(factor) and degree(encoding.quotient(factor).top) <= 1:
            values = Range(encoding, factor).some(2)
            if len(values) == 1 and isinstance(values[0], Fraction):
                return number(values[0])
        return _factors_settled(encoding, factor)

    if not isinstance(term, Sum | Negative | Product | Ratio | Power) or degree(encoding.quotient(term).top) <= 1:
        return term
    return map_children(term, settled if isinstance(term, Product | Power) else partial(_factors_settled, encoding))


def _infinite(side: int) -> Term:
    return INFINITY if side > 0 else Negative(INFINITY)


def _growing(start: Fraction) -> Iterator[Fraction]:
    return (limit for limit in (Fraction(0), Fraction(1), Fraction(100), HUGE) if limit >= start)


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the smallest denominator from `low` up to, but without, `high`."""
    for most in (2**power for power in range(64)):
        found = ((low + high) / 2).limit_denominator(most)
        if low <= found < high:
            return found
    return low
