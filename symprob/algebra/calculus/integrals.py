"""Definite integrals of the shapes that densities have. Each rule is a textbook formula, with its conditions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import sympy
from sympy import oo

from symprob.algebra.calculus.inequalities import slope
from symprob.algebra.calculus.known import Known, Needs
from symprob.algebra.calculus.shapes import ONE, ZERO, Shape, shape
from symprob.algebra.symbolic import Expr

LONGEST = 30
"""Past this degree, an integral up to a symbol says more than the polynomial that it equals."""
PLAIN_DEGREE = 8
"""Up to this degree a polynomial is multiplied out, as it would be by hand."""


class Result(NamedTuple):
    """`method` names the formula that was used."""

    value: Expr
    method: str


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


def integral(body: Expr, variable: Expr, low: Expr, high: Expr, known: Known, needs: Needs) -> Result | None:
    """The limits are in order. None if no rule fits."""
    if body == 0:
        return Result(ZERO, "integration")
    if body.is_infinite:
        return Result(body, "integration")
    finite = not (low.is_infinite or high.is_infinite)
    if finite and body.is_polynomial(variable) and _degree(body, variable) <= PLAIN_DEGREE:
        return Result(_of_polynomial(body, variable, low, high), "integration")
    inside = known.between(variable, low, high)
    if low is sympy.S.NegativeInfinity and not high.is_infinite:
        return integral(body.xreplace({variable: -variable}), variable, -high, oo, _without(known, variable), needs)
    task = Task(shape(body, variable, inside), low, high, inside, needs)
    for base, power in task.shape.powers.items():
        side = slope(base, variable)
        if power.is_negative and side in (1, -1):
            pole = variable - side * base
            if known.positive(pole - low) and known.positive(high - pole):
                return _in_halves(body, variable, (low, pole, high), known, needs)
    for method, rule in RULES:
        mark = len(needs)
        try:
            value = rule(task)
            scale = task.shape.constant
            return Result(task.infinite(scale * sympy.sign(value)) if value.is_infinite else scale * value, method)
        except Inapplicable:
            del needs[mark:]
    found = _by_terms(body, variable, low, high, known, needs)
    if not found and low.is_infinite and body.is_rational_function(variable):
        return _in_halves(body, variable, (low, ZERO, high), known, needs)
    return found


def _in_halves(body: Expr, variable: Expr, cuts: tuple[Expr, ...], known: Known, needs: Needs) -> Result | None:
    first, second = (integral(body, variable, low, high, known, needs) for low, high in pairwise(cuts))
    return Result(first.value + second.value, "splitting") if first and second else None


def _without(known: Known, variable: Expr) -> Known:
    return known._replace(constraints=tuple(c for c in known.constraints if not c.value.has(variable)))


def _degree(polynomial: Expr, variable: Expr) -> int:
    if not polynomial.has(variable):
        return 0
    if polynomial.is_Pow:
        return _degree(polynomial.base, variable) * int(polynomial.exp)
    degrees = [_degree(part, variable) for part in polynomial.args]
    return sum(degrees) if polynomial.is_Mul else max(degrees, default=1)


def _of_polynomial(body: Expr, variable: Expr, low: Expr, high: Expr) -> Expr:
    constant, body = body.as_independent(variable, as_Add=False)
    antiderivative = sympy.Poly(body, variable).integrate().as_expr()
    return constant * (antiderivative.xreplace({variable: high}) - antiderivative.xreplace({variable: low}))


def summands(body: Expr, variable: Expr) -> list[Expr]:
    """The outermost sums that hold the variable, multiplied out."""
    if body.is_Add:
        return list(body.args)
    for factor in sympy.Mul.make_args(body):
        base, power = factor.as_base_exp()
        if base.is_Add and power.is_Integer and 0 < power <= 2 * LONGEST and not base.is_polynomial(variable):
            rest = sympy.Mul(*(other for other in sympy.Mul.make_args(body) if other is not factor))
            opened = sympy.expand_multinomial(factor, deep=False)
            return [rest * term for term in sympy.Add.make_args(opened)]
    return [body]


def _by_terms(body: Expr, variable: Expr, low: Expr, high: Expr, known: Known, needs: Needs) -> Result | None:
    terms = summands(body, variable)
    if len(terms) == 1:
        return None
    mark, results = len(needs), []
    for term in terms:
        if (result := integral(term, variable, low, high, known, needs)) is None:
            break
        results.append(result)
    else:
        total = sympy.Add(*(result.value for result in results))
        infinite = {result.value for result in results if result.value.is_infinite}
        if len(infinite) < 2:
            methods = {result.method for result in results}
            return Result(infinite.pop() if infinite else total, methods.pop() if len(methods) == 1 else "integration")
    del needs[mark:]
    return None


def _power(task: Task) -> Expr:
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
        if not power.is_Integer and base.is_polynomial(x) and _degree(base, x) == 2:
            scale = -base.diff(x, 2) / 2
            if sympy.expand(base - scale * ends[0] * ends[1]) == 0 and task.known.positive(scale):
                (shared, *own), polynomial = task.split(base, *ends)
                return [shared + each for each in own], polynomial, scale**shared
    return *task.split(*ends), ONE


def _beta(task: Task) -> Expr:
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


def _polynomial(task: Task) -> Expr:
    if task.shape.exponent != 0 or task.low.is_infinite or task.high.is_infinite:
        raise Inapplicable
    if (
        _degree(task.split()[1], task.shape.variable) > LONGEST
        and len(task.shape.powers) > 1
        and task.high.free_symbols - task.needs.bound
    ):
        raise Inapplicable
    return _of_polynomial(task.split()[1], task.shape.variable, task.low, task.high)


def _gamma(task: Task) -> Expr:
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


def _exponential(task: Task) -> Expr:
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


def _gaussian(task: Task) -> Expr:
    """Complete the square; the moments of what is left follow by parts."""
    terms = task.shape.monomials()
    if not terms or 2 not in terms or not set(terms) <= {1, 2}:
        raise Inapplicable
    polynomial = task.split()[1]
    if not task.known.positive(-terms[2]):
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


def _probit(task: Task) -> Expr:
    """A Gaussian times the error function of a linear form, over the whole line."""
    found, terms = task.shape, task.shape.monomials()
    if len(found.powers) != 1 or not (task.low.is_infinite and task.high.is_infinite and terms and 2 in terms):
        raise Inapplicable
    [(call, power)] = found.powers.items()
    if not isinstance(call, sympy.erf) or power != 1 or (steep := slope(call.args[0], found.variable)) is None:
        raise Inapplicable
    area, variance = _gaussian(task._replace(shape=found._replace(powers={}))), -1 / (2 * terms[2])
    centre = call.args[0].xreplace({found.variable: terms.get(1, ZERO) * variance})
    return area * sympy.erf(centre / sympy.sqrt(1 + 2 * steep**2 * variance))


def _heavy_tail(task: Task) -> Expr:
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


def _slow_tail(task: Task) -> Expr:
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


def _chain_rule(task: Task) -> Expr:
    """u' exp(u), or u' u^a, where u is a polynomial and the limits are finite or the integrand dies away."""
    variable, powers, exponent = task.shape.variable, task.shape.powers, task.shape.exponent
    odd = [base for base, power in powers.items() if not (power.is_Integer and power > 0)]
    if len(odd) != (exponent == 0):
        raise Inapplicable
    inner = odd[0] if odd else exponent
    if not inner.is_polynomial(variable) or slope(inner, variable) is not None:
        raise Inapplicable
    found, polynomial = task.split(*odd)
    unknown = sympy.Dummy(real=True)
    scale = sympy.cancel(polynomial / inner.diff(variable))
    if scale.has(variable) or task.low.is_infinite or not task.known.sign(inner.diff(variable)):
        raise Inapplicable
    side = task.known.sign(inner.diff(variable))
    ends = [side * oo if end is oo else sympy.expand(inner.xreplace({variable: end})) for end in task[1:3]][::side]
    body = unknown ** found[0] if odd else sympy.exp(unknown)
    result = integral(body, unknown, ends[0], ends[1], _without(task.known, variable), task.needs)
    if result is None:
        raise Inapplicable
    return (
        task.infinite(side * scale * sympy.sign(result.value))
        if result.value.is_infinite
        else side * scale * result.value
    )


RULES: list[tuple[str, Callable[[Task], Expr]]] = [
    ("integration", _power),
    ("beta-integral", _beta),
    ("integration", _polynomial),
    ("integration", _exponential),
    ("gaussian-integral", _gaussian),
    ("gaussian-integral", _probit),
    ("gamma-integral", _gamma),
    ("beta-integral", _heavy_tail),
    ("integration", _chain_rule),
    ("integration", _slow_tail),
]
