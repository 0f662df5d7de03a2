"""A line's value and slopes at one random point, where each distinct probability is a free unknown.

That tells the search, without algebra, whether two lines agree and which quantities still stand between them. It only
guides: the kernel confirms each step exactly.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from fractions import Fraction
from math import isclose, log
from random import Random
from typing import Any

from symprob.algebra.evaluate import evaluate
from symprob.terms.build import ONE, add, subtract
from symprob.terms.nodes import Iterated, Power, Span, Symbol, Term
from symprob.terms.tree import substitute

TINY = 1e-12
SHARES = (0.37, 0.63)
"""A sum or product over a range is sampled at two typical members, which stand for these shares of it."""


class Dual:
    """A value with its partial derivatives."""

    __slots__ = ("slopes", "value")

    def __init__(self, value: float, slopes: dict[Hashable, float]) -> None:
        self.value, self.slopes = value, slopes

    def _mixed(self, value: float, weight: float, other: Dual, other_weight: float) -> Dual:
        slopes = {name: slope * weight for name, slope in self.slopes.items()}
        for name, slope in other.slopes.items():
            slopes[name] = slopes.get(name, 0.0) + slope * other_weight
        return Dual(value, slopes)

    def __add__(self, other: Any) -> Dual:
        other = lift(other)
        return self._mixed(self.value + other.value, 1.0, other, 1.0)

    def __sub__(self, other: Dual) -> Dual:
        return self._mixed(self.value - other.value, 1.0, other, -1.0)

    def __mul__(self, other: Any) -> Dual:
        other = lift(other)
        return self._mixed(self.value * other.value, other.value, other, self.value)

    def __truediv__(self, other: Any) -> Dual:
        other = lift(other)
        if abs(other.value) < TINY:
            raise ZeroDivisionError
        ratio = self.value / other.value
        return self._mixed(ratio, 1 / other.value, other, -ratio / other.value)

    def __rtruediv__(self, other: Any) -> Dual:
        return lift(other) / self

    def __neg__(self) -> Dual:
        return Dual(-self.value, {name: -slope for name, slope in self.slopes.items()})

    def __pow__(self, other: Any) -> Dual:
        exponent = lift(other)
        if not self.value:
            return self
        value = (self.value if isinstance(other, int) else abs(self.value)) ** exponent.value
        return self._mixed(value, value * exponent.value / self.value, exponent, value * log(abs(self.value)))

    __radd__, __rmul__ = __add__, __mul__

    def unknowns(self) -> list[Hashable]:
        return [name for name, slope in self.slopes.items() if abs(slope) > TINY]

    def multiple_of(self, other: Dual) -> Fraction | None:
        """The constant by which the other must be multiplied to give this, if there is one."""
        if abs(other.value) < TINY or len(self.unknowns()) != len(other.unknowns()):
            return None
        ratio = self.value / other.value
        return None if (self - other * ratio).unknowns() else Fraction(ratio).limit_denominator(10**6)


def lift(value: Any) -> Dual:
    return value if isinstance(value, Dual) else Dual(float(value), {})


def agree(a: Dual, b: Dual) -> bool:
    return isclose(a.value, b.value, rel_tol=1e-11, abs_tol=1e-14)


class Point:
    """`key` gives one name to all the spellings of a quantity."""

    def __init__(self, key: Callable[[Term], Hashable]) -> None:
        self._key, self._random = key, Random(0)
        self._values: dict[Hashable, float] = {}
        self._lines: dict[Term, Dual] = {}

    def at(self, line: Term) -> Dual:
        """May raise ArithmeticError."""
        found = self._lines.get(line)
        if found is None:
            found = self._lines[line] = self._within(line, {})
        return found

    def _within(self, line: Term, members: dict[Term, Term]) -> Dual:
        return lift(evaluate(line, lambda atom: self._lookup(atom, members)))

    def _lookup(self, atom: Term, members: dict[Term, Term]) -> Dual:
        if isinstance(atom, Power):
            return self._within(atom.base, members) ** self._within(atom.exponent, members)
        if isinstance(atom, Iterated) and atom.operator != "integral":
            return self._iterated(atom, members)
        name = self._key(substitute(atom, members) if members else atom)
        if name not in self._values:
            self._values[name] = self._random.uniform(0.15, 0.85)
        return Dual(self._values[name], {self._key(atom) if members else name: 1.0})

    def _iterated(self, term: Iterated, members: dict[Term, Term]) -> Dual:
        domain = term.domain
        size = add(subtract(domain.high, domain.low), ONE) if isinstance(domain, Span) else domain
        count = self._within(size, members)
        first, second = (
            (self._within(term.body, members | {term.index: Symbol(f"#{share}", domain)}), count * share)
            for share in SHARES
        )
        if term.operator == "sum":
            return first[0] * first[1] + second[0] * second[1]
        return first[0] ** first[1] * second[0] ** second[1]
