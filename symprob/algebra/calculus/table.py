"""A table of definite integrals, for the shapes that densities have. Each rule is a formula with its conditions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import sympy
from sympy import oo

from symprob.algebra.calculus.constraints import slope
from symprob.algebra.calculus.known import Known, Needs
from symprob.algebra.calculus.polynomials import degree_in
from symprob.algebra.calculus.shapes import ONE, ZERO, Shape
from symprob.algebra.evaluate import TOO_LARGE
from symprob.algebra.symbolic import Expr
from symprob.terms.errors import GaveUp

HIGHEST = 20_000
"""The degree up to which a polynomial is multiplied out."""
LONGEST = 30
"""Past this degree, an integral up to a symbol says more than the polynomial that it equals."""
LONGEST_NUMERICAL = 1500
"""And past this one, an integral between numbers says more than a fraction with thousands of digits."""


class Inapplicable(Exception):
    """The rule does not fit."""


class Task(NamedTuple):
    """One integral. `known` includes that the variable lies between the limits."""

    shape: Shape
    low: Expr
    high: Expr
    known: Known
    needs: Needs

    def split(self, *bases: Expr) -> tuple[list[Expr], Expr]:
        found = self.shape.split(*bases)
        if found is None or any(power.has(self.shape.variable) for power in found[0]):
            raise Inapplicable
        return found

    def coefficients(self, polynomial: Expr, origin: Expr) -> Iterator[tuple[int, Expr]]:
        """In powers of the variable's distance from the origin, lowest first."""
        variable = self.shape.variable
        _refuse_huge(polynomial, variable)
        moved = sympy.Poly(polynomial.xreplace({variable: variable + origin}), variable)
        return ((power, coefficient) for (power,), coefficient in reversed(moved.terms()))

    def positive(self, *values: Expr) -> bool:
        verdicts = [self.needs.positive(value, self.known) for value in values]
        if None in verdicts:
            raise Inapplicable
        return all(verdicts)

    def infinite(self, coefficient: Expr) -> Expr:
        """The value of a divergent integral, whose dominant term has this coefficient."""
        sign = self.known.sign(coefficient)
        if not sign:
            raise Inapplicable
        return sign * oo


def _refuse_huge(polynomial: Expr, variable: Expr) -> None:
    if degree_in(polynomial, variable) > HIGHEST:
        raise GaveUp(TOO_LARGE())


def of_polynomial(body: Expr, variable: Expr, low: Expr, high: Expr) -> Expr:
    _refuse_huge(body, variable)
    constant, body = body.as_independent(variable, as_Add=False)
    primitive = _antiderivative(body, variable)
    return constant * (primitive.xreplace({variable: high}) - primitive.xreplace({variable: low}))


@lru_cache(maxsize=256)
def _antiderivative(polynomial: Expr, variable: Expr) -> Expr:
    return sympy.Poly(polynomial, variable).integrate().as_expr()


def power_rule(task: Task) -> Expr:
    """A polynomial times one power of a linear form, and times a power of its logarithm."""
    variable = task.shape.variable
    logs = [base for base in task.shape.powers if isinstance(base, sympy.log)]
    odd = [b for b, p in task.shape.powers.items() if b not in logs and not (p.is_Integer and p > 0)]
    base = logs[0].args[0] if logs else odd[0] if odd else variable
    side = slope(base, variable)
    if task.shape.exponent != 0 or side not in (1, -1) or not (odd or logs or task.high is oo):
        raise Inapplicable
    (power, *rest), polynomial = task.split(base, *logs[:1])
    times = rest[0] if rest else ZERO
    if not (times.is_Integer and times >= 0 and task.known.nonnegative(base)):
        raise Inapplicable
    origin = variable - side * base
    ends = [sympy.expand(side * (end - origin)) if end is not oo else oo for end in (task.low, task.high)]
    near, far = ends[:: int(side)]
    terms = [(power + j + 1, c * side**j) for j, c in task.coefficients(polynomial, origin)]
    diverging = []
    if far is oo and not task.positive(-terms[-1][0]):
        diverging.append(terms[-1][1])
    if near == 0 and not task.positive(terms[0][0]):
        diverging.append(terms[0][1] * (-1) ** times)
    if diverging:
        total = sum(map(task.infinite, diverging))
        if total is sympy.nan:
            raise Inapplicable
        return total
    may_touch_zero = near != 0 and not task.known.positive(near)
    if may_touch_zero and (times or not task.positive(terms[0][0])) and not task.positive(near):
        raise Inapplicable

    def antiderivative(rise: Expr, at: Expr) -> Expr:
        if at in (0, oo):
            return ZERO
        if rise == 0:
            return sympy.log(at) ** (times + 1) / (times + 1)
        parts = (sympy.ff(times, j) * (-1 / rise) ** j * sympy.log(at) ** (times - j) for j in range(times + 1))
        return at**rise / rise * sum(parts)

    return sum(c * (antiderivative(rise, far) - antiderivative(rise, near)) for rise, c in terms)


def _at_the_ends(task: Task) -> tuple[list[Expr], Expr, Expr]:
    """The powers of x - low and of high - x, also as factors of a quadratic; the polynomial that is left; a scale."""
    x = task.shape.variable
    ends = x - task.low, task.high - x
    for base, power in task.shape.powers.items():
        if not power.is_Integer and base.is_polynomial(x) and degree_in(base, x) == 2:
            scale = -base.diff(x, 2) / 2
            if sympy.expand(base - scale * ends[0] * ends[1]) == 0 and task.known.positive(scale):
                (shared, *own), polynomial = task.split(base, *ends)
                return [shared + each for each in own], polynomial, scale**shared
    return *task.split(*ends), ONE


def beta_rule(task: Task) -> Expr:
    low, high = task.low, task.high
    if task.shape.exponent != 0 or low.is_infinite or high.is_infinite:
        raise Inapplicable
    (a, b), polynomial, scale = _at_the_ends(task)
    if (a == 0 or b == 0) and a.is_Integer and b.is_Integer and polynomial != 1:
        raise Inapplicable
    if not task.positive(a + 1, b + 1):
        if polynomial != 1:
            raise Inapplicable
        return oo
    width = high - low
    return scale * sum(
        c * width ** (a + b + j + 1) * sympy.beta(a + j + 1, b + 1) for j, c in task.coefficients(polynomial, low)
    )


def polynomial_rule(task: Task) -> Expr:
    if task.shape.exponent != 0 or task.low.is_infinite or task.high.is_infinite:
        raise Inapplicable
    x, polynomial = task.shape.variable, task.split()[1]
    longest = LONGEST if task.high.free_symbols - task.needs.bound else LONGEST_NUMERICAL
    if len(task.shape.powers) > 1 and degree_in(polynomial, x) > longest:
        raise Inapplicable
    return of_polynomial(polynomial, x, task.low, task.high)


def gamma_rule(task: Task) -> Expr:
    """t^a exp(-c t^p) from 0 to infinity: p is 1 for a Gamma kernel, and -1 for an inverse Gamma."""
    variable, low, terms = task.shape.variable, task.low, task.shape.monomials()
    if not terms or len(terms) > 1 or task.high is not oo or low.is_infinite:
        raise Inapplicable
    [(p, c)] = terms.items()
    (a,), polynomial = task.split(variable - low)
    side = task.known.sign(p)
    if (low != 0 and p != 1) or not side or (p == 1 and a == 0):
        raise Inapplicable
    shapes = [((a + j + 1) / p, coefficient) for j, coefficient in task.coefficients(polynomial, low)]
    if not task.positive(-c):
        raise Inapplicable
    first, coefficient = shapes[0 if side > 0 else -1]
    if not task.positive(first):
        return task.infinite(coefficient)
    return sympy.exp(c * low) * sum(k * sympy.gamma(s) / (side * p * (-c) ** s) for s, k in shapes)


def exponential_rule(task: Task) -> Expr:
    """A polynomial times exp(c x), by parts."""
    variable, terms = task.shape.variable, task.shape.monomials()
    if not terms or set(terms) != {1} or task.low.is_infinite:
        raise Inapplicable
    rate, polynomial = terms[1], sympy.Poly(task.split()[1], variable)
    if task.high is oo and not task.positive(-rate):
        return task.infinite(polynomial.LC())
    if not task.known.sign(rate) and any(symbol.is_integer for symbol in rate.free_symbols & task.needs.bound):
        raise Inapplicable
    parts, derivative = ZERO, polynomial
    for j in range(polynomial.degree() + 1):
        parts, derivative = parts + (-1) ** j * derivative.as_expr() / rate ** (j + 1), derivative.diff()
    ends = [ZERO if end is oo else parts.xreplace({variable: end}) * sympy.exp(rate * end) for end in task[1:3]]
    return ends[1] - ends[0]


def gaussian_rule(task: Task) -> Expr:
    """Complete the square; the moments of what is left follow by parts."""
    terms = task.shape.monomials()
    if not terms or 2 not in terms or not set(terms) <= {1, 2}:
        raise Inapplicable
    polynomial = task.split()[1]
    if task.known.positive(terms[2]) and task.high is oo:
        return task.infinite(polynomial)
    if not task.positive(-terms[2]):
        raise Inapplicable
    variance = -1 / (2 * terms[2])
    mean = sympy.factor(terms.get(1, ZERO) * variance)

    def edge(end: Expr, power: int) -> Expr:
        return ZERO if end.is_infinite else (end - mean) ** power * sympy.exp(-((end - mean) ** 2) / (2 * variance))

    def area(end: Expr) -> Expr:
        return sympy.sign(end) if end.is_infinite else sympy.erf((end - mean) / sympy.sqrt(2 * variance))

    coefficients = dict(task.coefficients(polynomial, mean))
    moments = [sympy.sqrt(sympy.pi * variance / 2) * (area(task.high) - area(task.low))]
    for j in range(1, max(coefficients) + 1):
        before = (j - 1) * moments[j - 2] if j > 1 else ZERO
        moments.append(variance * (before + edge(task.low, j - 1) - edge(task.high, j - 1)))
    return sympy.exp(mean**2 / (2 * variance)) * sum(c * moments[j] for j, c in coefficients.items())


def probit_rule(task: Task) -> Expr:
    """A Gaussian times the error function of a linear form, over the whole line."""
    found, terms = task.shape, task.shape.monomials()
    if len(found.powers) != 1 or not (task.low.is_infinite and task.high.is_infinite and terms and 2 in terms):
        raise Inapplicable
    [(call, power)] = found.powers.items()
    if not isinstance(call, sympy.erf) or power != 1 or (steep := slope(call.args[0], found.variable)) is None:
        raise Inapplicable
    area, variance = gaussian_rule(task._replace(shape=found._replace(powers={}))), -1 / (2 * terms[2])
    centre = call.args[0].xreplace({found.variable: terms.get(1, ZERO) * variance})
    return area * sympy.erf(centre / sympy.sqrt(1 + 2 * steep**2 * variance))


def heavy_tail_rule(task: Task) -> Expr:
    """t^a (t^p + c)^-b from 0 to infinity; over the whole line, with p = 2, the kernel of Student's t."""
    variable = task.shape.variable
    if task.shape.exponent != 0 or task.high is not oo:
        raise Inapplicable
    whole_line = task.low is sympy.S.NegativeInfinity
    tails = [b for b, p in task.shape.powers.items() if not (p.is_Integer and p > 0) and b != variable - task.low]
    if len(tails) != 1 or not tails[0].is_polynomial(variable):
        raise Inapplicable
    base = sympy.Poly(tails[0], variable)
    origin = -base.nth(base.degree() - 1) / (base.degree() * base.LC()) if whole_line else task.low
    moved = [(j, sympy.factor(c)) for j, c in task.coefficients(tails[0], origin) if sympy.cancel(c) != 0]
    if len(moved) != 2 or moved[0][0] or (whole_line and moved[1][0] % 2):
        raise Inapplicable
    (_, c), (p, lead) = moved
    (b, *a), polynomial = task.split(tails[0], *[variable - origin] * (not whole_line))
    if not (task.known.positive(c) and task.known.positive(lead)):
        raise Inapplicable
    terms = [((sum(a) + j + ONE) / p, j, k) for j, k in task.coefficients(polynomial, origin)]
    if not task.positive(terms[0][0]):
        raise Inapplicable
    if not task.positive(-b - terms[-1][0]):
        if whole_line and terms[-1][1] % 2:
            raise Inapplicable
        return task.infinite(terms[-1][2])
    halves = [(1 + (-1) ** j if whole_line else 1) * k * (c / lead) ** s * sympy.beta(s, -b - s) for s, j, k in terms]
    return c**b * sum(halves) / p


def slow_tail_rule(task: Task) -> Expr:
    """A rational function of one sign that falls no faster than 1/x has no finite integral up to infinity."""
    x, powers = task.shape.variable, task.shape.powers
    rational = all(base.is_polynomial(x) and power.is_Integer for base, power in powers.items())
    if task.shape.exponent != 0 or task.high is not oo or not rational:
        raise Inapplicable
    if not all(task.known.sign(sympy.Poly(base, x).LC()) for base in powers):
        raise Inapplicable
    if sum(sympy.degree(base, x) * power for base, power in powers.items()) < -1:
        raise Inapplicable
    return task.infinite(sympy.Mul(*(base**power for base, power in powers.items())))
