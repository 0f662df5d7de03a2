"""Decimal values from mpmath: for integrals, sums and roots with no closed form, and to confirm those of SymPy."""

from __future__ import annotations

import operator
from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath
import sympy

from symprob.algebra.calculus.polynomials import summands_in
from symprob.algebra.symbolic import Expr, Root, to_sympy
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import Term

DIGITS = 10
MOST_DIGITS = 60
MOST_BY_QUADRATURE = 20
MOST_TERMS, STRETCH = 20_000, 50
MOST_BITS = 10**6
MOST_BY_SERIES = 1500
Point = Mapping[Expr, Any]
SPECIAL = ("exp", "log", "gamma", "beta", "binomial", "factorial", "erf", "erfc", "erfinv", "floor", "atan", "asin")
FUNCTIONS: dict[Any, Callable[..., Any]] = {
    sympy.Add: lambda *terms: mpmath.fsum(terms),
    sympy.Mul: lambda *factors: mpmath.fprod(factors),
    sympy.Pow: mpmath.power,
    sympy.polygamma: lambda order, x: mpmath.psi(int(order), x),
    sympy.Abs: abs,
    sympy.Max: max,
    sympy.Min: min,
    sympy.Mod: operator.mod,
    sympy.And: lambda *parts: all(parts),
    sympy.Or: lambda *parts: any(parts),
    sympy.Not: operator.not_,
    sympy.Lt: operator.lt,
    sympy.Le: operator.le,
    sympy.Gt: operator.gt,
    sympy.Ge: operator.ge,
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
} | {getattr(sympy, name): getattr(mpmath, name) for name in SPECIAL}


class Imprecise(ArithmeticError):
    """The value is not a real number, or could not be found to the precision wanted."""


def approximate(term: Term, digits: int = 12) -> Fraction | None:
    """The value of a term without symbols, to about so many significant digits; None if that cannot be had."""
    whole = to_sympy(term)
    if whole.has(sympy.Integral) and digits > MOST_BY_QUADRATURE:
        return None
    value = numeric_value(
        whole, {}, min(digits, DIGITS) if whole.has(sympy.Integral) and digits <= DIGITS + 4 else digits
    )
    if value is None or (value and abs(mpmath.mag(value)) > MOST_BITS):
        return None
    return Fraction(*mpmath.libmp.to_rational(value._mpf_))


def heights(term: Term, symbol: Term, places: Sequence[float]) -> list[float | None]:
    """A function's values, for drawing. None where it has no finite one."""
    value, x = to_sympy(term), to_sympy(symbol)
    evaluation, found = _Evaluation(6), []
    for place in places:
        try:
            height = evaluation.at(value, {x: mpmath.mpf(place)})
        except (ArithmeticError, ValueError, TypeError):
            height = None
        found.append(float(height) if isinstance(height, mpmath.mpf) and mpmath.isfinite(height) else None)
    return found


def numeric_value(value: Expr, point: Mapping[Expr, Expr], digits: int = 12) -> Any:
    """A finite real mpmath number, or None."""
    with mpmath.workdps(digits + (6 if value.has(sympy.Integral) else 40)):
        try:
            found = _Evaluation(digits).at(value.xreplace(point) if point else value, {})
        except (ArithmeticError, ValueError, TypeError, mpmath.libmp.NoConvergence):
            return None
        return +found if isinstance(found, mpmath.mpf) and mpmath.isfinite(found) else None


class _Evaluation:
    def __init__(self, digits: int) -> None:
        self.tolerance = mpmath.mpf(10) ** -digits
        self.depth = 0
        self.constants: dict[Expr, Any] = {}

    def at(self, value: Expr, point: Point) -> Any:
        if value in point:
            return point[value]
        if value in self.constants:
            return self.constants[value]
        found = self._at(value, point)
        if self._fixed(value):
            self.constants[value] = found
        return found

    @staticmethod
    @lru_cache(maxsize=4096)
    def _fixed(value: Expr) -> bool:
        return not value.free_symbols

    def _at(self, value: Expr, point: Point) -> Any:
        kind = type(value)
        if kind in FUNCTIONS:
            return FUNCTIONS[kind](*[self.at(part, point) for part in value.args])
        if value is sympy.true or value is sympy.false:
            return bool(value)
        if kind is sympy.Piecewise:
            return next(self.at(branch.expr, point) for branch in value.args if self.at(branch.cond, point))
        if kind in (sympy.Integral, sympy.Sum):
            *inner, (variable, low, high) = value.limits
            body = kind(value.function, *inner) if inner else value.function
            if kind is sympy.Integral and (shape := _beta_shape(body, variable)):
                scale, a, b, start, end = (self.at(part, point) for part in (*shape, low, high))
                if a > 0 and b > 0 and a + b < MOST_BY_SERIES and 0 <= start <= end <= 1:
                    return scale * mpmath.betainc(a, b, start, end)
            method = self._integral if kind is sympy.Integral else self._sum
            ends = self.at(low, point), self.at(high, point)
            return mpmath.fsum(
                method(lambda x, part=part: self.at(part, {**point, variable: x}), *ends)  # type: ignore[misc]
                for part in _humps(body, variable)
            )
        if kind is Root:
            function, low, high = value.args
            ends = self.at(low, point), self.at(high, point)
            return self._root(lambda x: self.at(function.expr, {**point, function.variables[0]: x}), *ends)
        if value.is_number:
            return value._to_mpmath(mpmath.mp.prec, allow_ints=False)
        raise Imprecise(value)

    def _integral(self, function: Callable[[Any], Any], low: Any, high: Any) -> Any:
        """Cut around the integrand's peak, which may be too narrow for quadrature to find."""
        seconds_left()
        self.depth += 1
        try:
            cuts, height = _cuts(function, low, high) if self.depth == 1 else ([low, high], 1)
            height *= min(1, abs(high - low)) or 1  # mpmath judges the error absolutely
            value, error = mpmath.quad(lambda x: _safely(function, x) / height, cuts, error=True)
        finally:
            self.depth -= 1
        # mpmath never puts the error above 1, however large the value that a divergent integral comes to.
        if not self.depth and not (error < 1 and error <= self.tolerance * max(abs(value), self.tolerance)):
            raise Imprecise(error)
        return value * height

    def _sum(self, function: Callable[[Any], Any], low: Any, high: Any) -> Any:
        """Term by term, until the terms no longer matter and are seen to go on falling."""
        total, k = mpmath.mpf(0), low
        if mpmath.isinf(low):
            raise Imprecise(low)
        while k <= high:
            seconds_left()
            total, k = total + function(k), k + 1
            if mpmath.isinf(high) and (k - low) % STRETCH == 0:
                ahead = (k + j if j < 8 else k + 8 * int(1.5 ** (j - 8)) for j in range(48))
                if all(abs(function(j)) * (j - k + 1) < abs(total) * self.tolerance**2 for j in ahead):
                    break
                if k > low + MOST_TERMS:
                    raise Imprecise(total)
        return total

    def _root(self, function: Callable[[Any], Any], low: Any, high: Any) -> Any:
        """Of a function that changes sign once: bracketed, and then bisected."""
        grid = _grid(low, high, 64)
        first = function(grid[0]) > 0
        if (function(grid[-1]) > 0) == first:
            raise Imprecise(low, high)
        place = bisect(grid, False, key=lambda x: (function(x) > 0) != first)
        low, high = grid[place - 1], grid[place]
        while high - low > self.tolerance * max(abs(low), abs(high), self.tolerance) / 100:
            seconds_left()
            middle = (low + high) / 2
            low, high = (middle, high) if (function(middle) > 0) == first else (low, middle)
        return (low + high) / 2


@lru_cache(maxsize=64)
def _beta_shape(body: Expr, x: Expr) -> tuple[Expr, Expr, Expr] | None:
    """c, a and b, if the body is c x^(a - 1) (1 - x)^(b - 1): a posterior too common to leave to quadrature."""
    scale, kernel = body.as_independent(x, as_Add=False)
    powers = dict(kernel.as_powers_dict())
    a, b = (sympy.S(powers.pop(base, 0)) + 1 for base in (x, 1 - x))
    return None if powers or (a + b).has(x) else (scale, a, b)


@lru_cache(maxsize=64)
def _humps(body: Expr, x: Expr) -> list[Expr]:
    """A mixture of bell curves term by term: each may have its peak where the others show nothing."""
    parts = summands_in(body, x)
    bells = [part for part in parts if any(call.args[0].diff(x).has(x) for call in part.atoms(sympy.exp))]
    return parts if len(bells) > 1 and len(bells) == len(parts) else [body]


def _safely(function: Callable[[Any], Any], x: Any) -> Any:
    """Quadrature comes so near an end that it may land on a singularity there."""
    try:
        value = function(x)
    except ZeroDivisionError:
        return mpmath.mpf(0)
    return value if mpmath.isfinite(value) else mpmath.mpf(0)


def _grid(low: Any, high: Any, size: int) -> list[Any]:
    """Points inside the range, over many scales."""
    steps = [mpmath.mpf(10) ** (mpmath.mpf(9 * j) / size) for j in range(-size, size + 1)]
    if mpmath.isinf(low) and mpmath.isinf(high):
        return [*(-step for step in reversed(steps)), *steps]
    if mpmath.isinf(low) or mpmath.isinf(high):
        return [low + step for step in steps] if mpmath.isinf(high) else [high - step for step in reversed(steps)]
    return [low + (high - low) * step / (1 + step) for step in steps]


def _cuts(function: Callable[[Any], Any], low: Any, high: Any) -> tuple[list[Any], Any]:
    """Points around each peak that shows on a grid, and the height of the integrand."""
    grid = _grid(low, high, 27)
    points = [(abs(_safely(function, x)), x) for x in grid]
    triples = zip(points, points[1:], points[2:], strict=False)
    peaks = [_zoomed(function, a[1], top, b[1]) for a, top, b in triples if a[0] < top[0] >= b[0]]
    peaks = sorted(peaks, reverse=True)[:4]
    for inwards in (points, points[::-1]):
        # A steep slope up to a finite height at an end, as in a far tail, is a peak too.
        height = inwards[0][0]
        if height >= max(points)[0] and 1.01 * inwards[1][0] > height > 10**6 * inwards[len(grid) // 2][0]:
            peaks.insert(0, (height, [x for value, x in inwards if height / 2 > value > height / 10**40]))
    if not peaks:
        middle = len(grid) // 2
        return [low, grid[middle], high], max(points[middle - 2 : middle + 3])[0] or max(points)[0] or 1
    return [low, *sorted({x for _, cuts in peaks for x in cuts if low < x < high}), high], peaks[0][0]


def _zoomed(function: Callable[[Any], Any], left: Any, top: tuple[Any, Any], right: Any) -> tuple[Any, list[Any]]:
    """The height of the peak between two points, and cuts at distances that suit its width."""
    height, peak = top
    for _ in range(30):
        sides = [(abs(_safely(function, x)), x) for x in ((left + peak) / 2, (peak + right) / 2)]
        if min(sides)[0] > height / 10:
            break
        if max(sides)[0] > height:
            left, right = (left, peak) if sides[0] > sides[1] else (peak, right)
            height, peak = max(sides)
        else:
            left, right = sides[0][1], sides[1][1]
    return height, [peak, *(peak + (edge - peak) * scale for edge in (left, right) for scale in (1, 4, 16))]
