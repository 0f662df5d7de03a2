"""One definite integral: from the table, or else by symmetry, by substitution, in halves or term by term."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import sympy
from sympy import oo

from symprob.algebra.calculus.constraints import slope
from symprob.algebra.calculus.known import Known, Needs
from symprob.algebra.calculus.polynomials import degree_in
from symprob.algebra.calculus.shapes import ZERO, shape
from symprob.algebra.calculus.table import (
    LONGEST,
    Inapplicable,
    Task,
    beta_rule,
    exponential_rule,
    gamma_rule,
    gaussian_rule,
    heavy_tail_rule,
    of_polynomial,
    polynomial_rule,
    power_rule,
    probit_rule,
    slow_tail_rule,
)
from symprob.algebra.symbolic import Expr

PLAIN_DEGREE = 8
"""Up to this degree a polynomial is multiplied out, as it would be by hand."""


class Evaluated(NamedTuple):
    """`method` names the formula that was used."""

    value: Expr
    method: str


def integral(body: Expr, variable: Expr, low: Expr, high: Expr, known: Known, needs: Needs) -> Evaluated | None:
    """The limits are in order. None if no rule fits."""
    if body == 0:
        return Evaluated(ZERO, "integration")
    if body.is_infinite:
        return Evaluated(body, "integration")
    finite = not (low.is_infinite or high.is_infinite)
    if finite and body.is_polynomial(variable) and degree_in(body, variable) <= PLAIN_DEGREE:
        return Evaluated(of_polynomial(body, variable, low, high), "integration")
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
            return Evaluated(task.infinite(scale * sympy.sign(value)) if value.is_infinite else scale * value, method)
        except Inapplicable:
            del needs[mark:]
    found = _by_terms(body, variable, low, high, known, needs)
    if not found and low.is_infinite and body.is_rational_function(variable):
        return _in_halves(body, variable, (low, ZERO, high), known, needs)
    return found


def _in_halves(body: Expr, variable: Expr, cuts: tuple[Expr, ...], known: Known, needs: Needs) -> Evaluated | None:
    first, second = (integral(body, variable, low, high, known, needs) for low, high in pairwise(cuts))
    return Evaluated(first.value + second.value, "splitting") if first and second else None


def _without(known: Known, variable: Expr) -> Known:
    return known._replace(constraints=tuple(c for c in known.constraints if not c.value.has(variable)))


def summands(body: Expr, variable: Expr) -> list[Expr]:
    """The outermost sums that hold the variable, multiplied out."""
    if body.is_Add:
        return list(body.args)
    for factor in sympy.Mul.make_args(body):
        base, power = factor.as_base_exp()
        if base.is_Add and power.is_Integer and 0 < power <= 2 * LONGEST and not base.is_polynomial(variable):
            rest = sympy.Mul(*(other for other in sympy.Mul.make_args(body) if other is not factor))
            multiplied_out = sympy.expand_multinomial(factor, deep=False)
            return [rest * term for term in sympy.Add.make_args(multiplied_out)]
    return [body]


def _by_terms(body: Expr, variable: Expr, low: Expr, high: Expr, known: Known, needs: Needs) -> Evaluated | None:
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
            return Evaluated(
                infinite.pop() if infinite else total, methods.pop() if len(methods) == 1 else "integration"
            )
    del needs[mark:]
    return None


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
    ("integration", power_rule),
    ("beta-integral", beta_rule),
    ("integration", polynomial_rule),
    ("integration", exponential_rule),
    ("gaussian-integral", gaussian_rule),
    ("gaussian-integral", probit_rule),
    ("gamma-integral", gamma_rule),
    ("beta-integral", heavy_tail_rule),
    ("integration", _chain_rule),
    ("integration", slow_tail_rule),
]
