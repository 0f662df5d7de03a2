"""Sums of the shapes that mass functions have, known by the ratio of one term to the one before."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import sympy
from sympy import oo

from symprob.algebra.calculus.constraints import slope
from symprob.algebra.calculus.forms import as_gammas
from symprob.algebra.calculus.integrals import Evaluated
from symprob.algebra.calculus.known import Known, Needs
from symprob.algebra.calculus.polynomials import summands_in
from symprob.algebra.calculus.shapes import ONE, ZERO
from symprob.algebra.evaluate import TOO_LARGE
from symprob.algebra.symbolic import Expr
from symprob.terms.clock import progress
from symprob.terms.errors import GaveUp

MOST_ADDED = 20_000
MOST_TAKEN_OFF = 200
FARTHEST = 10**6
"""Beyond this index, a power or a factorial has too many digits."""


class Series(NamedTuple):
    """polynomial × core, where core(k + 1) / core(k) = rate × the product of (k + above) / that of (k + below)."""

    index: Expr
    polynomial: Expr
    core: Expr
    rate: Expr
    above: list[Expr]
    below: list[Expr]


def series(body: Expr, index: Expr) -> Series | None:
    polynomial, core, rate = ONE, ONE, ONE
    above: list[Expr] = []
    below: list[Expr] = []
    for factor in sympy.Mul.make_args(body):
        if factor.has(index) and factor.is_polynomial(index):
            polynomial *= factor
        elif factor.is_Pow and factor.exp == -1 and slope(factor.base, index) == 1:
            core = as_gammas(core) * sympy.gamma(factor.base) / sympy.gamma(factor.base + 1)
        else:
            core *= factor
    core = as_gammas(core) if core.has(sympy.gamma) else core
    for factor in sympy.Mul.make_args(as_gammas(core.as_independent(index, as_Add=False)[1])):
        base, power = factor.as_base_exp()
        if not base.has(index):
            if (steep := slope(power, index)) is None:
                return None
            rate *= base**steep
        elif isinstance(base, sympy.gamma) and power.is_Integer and slope(base.args[0], index) in (1, -1):
            rising = slope(base.args[0], index) == 1
            start = base.args[0].xreplace({index: 0})
            (above if rising == bool(power > 0) else below).extend([start if rising else 1 - start] * abs(power))
            rate *= 1 if rising else (-1) ** power
        else:
            return None
    for shared in list(above):
        if shared in below:
            above.remove(shared)
            below.remove(shared)
    return Series(index, polynomial, core, rate, above, below)


def closed_sum(body: Expr, index: Expr, low: Expr, high: Expr, known: Known, needs: Needs) -> Evaluated | None:
    """The range is not empty. None if no formula fits."""
    count = sympy.expand(high - low + 1)
    if count.is_Integer and count <= MOST_ADDED:
        terms = []
        for j in range(count):
            progress("adding", j, int(count))
            terms.append(body.xreplace({index: low + j}))
        return Evaluated(sympy.Add(*terms), "summation")
    if body == 0:
        return Evaluated(ZERO, "summation")
    if low.is_infinite:
        return None if high is oo else closed_sum(body.xreplace({index: -index}), index, -high, oo, known, needs)
    if any(end.is_Integer and abs(end) > FARTHEST for end in (low, high)) and not body.is_rational_function(index):
        raise GaveUp(TOO_LARGE())
    found = series(body, index)
    if found is not None:
        return _by_formula(found, low, high, known, needs)
    parts = summands_in(body, index)
    results = [closed_sum(part, index, low, high, known, needs) for part in parts] if len(parts) > 1 else [None]
    values = [result.value for result in results if result]
    if len(values) < len(results) or any(value.is_infinite for value in values):
        return None
    return Evaluated(sympy.Add(*values), "summation")


def _by_formula(found: Series, low: Expr, high: Expr, known: Known, needs: Needs) -> Evaluated | None:
    index, polynomial, core, rate, above, below = found
    if not above and not below:
        return _geometric(found, low, high, known, needs)
    if len(below) != 1 or len(above) > 1:
        return None
    start = 1 - below[0]
    order = above[0] + start if above else None
    finite = high is not oo
    end = -above[0] if finite and above else oo
    missing = [sympy.expand(low - start), sympy.expand(end - high) if finite else ZERO]
    if not all(gap.is_Integer and 0 <= gap <= MOST_TAKEN_OFF for gap in missing):
        return None
    if order is not None and not finite and not (known.nonnegative(rate) and needs.positive(1 - rate, known)):
        return None
    value = _whole_series(found, start, order)
    outside = [*(start + j for j in range(missing[0])), *(end - j for j in range(missing[1]))]
    value -= sum((polynomial * core).xreplace({index: k}) for k in outside)
    return Evaluated(value, "exponential-series" if order is None else "binomial-series")


def _whole_series(found: Series, start: Expr, order: Expr | None) -> Expr:
    """The series of exp(z), or of (1 - z)^-order, weighted by a polynomial in falling factorials."""
    index, polynomial, core, rate, _, _ = found
    differences = [polynomial.xreplace({index: start + j}) for j in range(sympy.degree(polynomial, index) + 1)]
    weight = ZERO
    for m in range(len(differences)):
        moment = rate**m if order is None else sympy.Mul(*(order + j for j in range(m))) * (rate / (1 - rate)) ** m
        weight += differences[0] / sympy.factorial(m) * moment
        differences = [sympy.expand(b - a) for a, b in pairwise(differences)]
    whole = sympy.exp(rate) if order is None else sympy.together(1 - rate) ** -order
    return core.xreplace({index: start}) * whole * sympy.together(weight)


def _geometric(found: Series, low: Expr, high: Expr, known: Known, needs: Needs) -> Evaluated | None:
    index, polynomial, core, rate, _, _ = found
    if rate == 1 and high is not oo:
        return Evaluated(
            core.xreplace({index: low}) * sympy.summation(polynomial.expand(), (index, low, high)), "summation"
        )
    if high is oo:
        converges = needs.positive(1 - rate, known)
        if converges is False and (sign := known.sign(core * sympy.Poly(polynomial, index).LC())):
            return Evaluated(sign * oo, "geometric-series")
        if not (converges and needs.positive(1 + rate, known)):
            return None
    beyond = ZERO if high is oo else _whole_series(found, high + 1, ONE)
    return Evaluated(_whole_series(found, low, ONE) - beyond, "geometric-series")
