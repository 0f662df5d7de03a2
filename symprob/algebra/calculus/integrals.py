"""One definite integral: from the table, or else by symmetry, by substitution, in halves or term by term."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import sympy
from sympy import oo

from symprob.algebra.calculus.constraints import slope
from symprob.algebra.calculus.forms import merged
from symprob.algebra.calculus.known import Known, Needs
from symprob.algebra.calculus.polynomials import degree_in, factored, summands_in
from symprob.algebra.calculus.shapes import ONE, ZERO, shape
from symprob.algebra.calculus.table import (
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


def _by_terms(body: Expr, variable: Expr, low: Expr, high: Expr, known: Known, needs: Needs) -> Evaluated | None:
    terms = summands_in(body, variable)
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
    """u' exp(u) or u' u^a, where u is monotone."""
    x, powers, exponent = task.shape.variable, task.shape.powers, task.shape.exponent
    odd = [base for base, power in powers.items() if not (power.is_Integer and power > 0)]
    inner, u = odd[0] if odd else exponent, sympy.Dummy(real=True)
    if odd[1:] or slope(inner, x) is not None or task.low.is_infinite or not (side := task.known.sign(inner.diff(x))):
        raise Inapplicable
    others = sympy.Mul(*(base**power for base, power in powers.items() if base != inner or not odd))
    scale = merged(factored(others * sympy.exp(exponent if odd else 0) / inner.diff(x)), task.known)
    ends = [sympy.expand(inner.xreplace({x: end})) for end in (task.low, task.high)]
    if task.high is oo and inner.is_polynomial(x):
        ends[1] = side * oo
    body = u ** powers[inner] if odd else sympy.exp(u)
    if (scale * body).has(x) or any(end.has(sympy.nan, sympy.zoo, oo, -oo) and end not in (oo, -oo) for end in ends):
        raise Inapplicable
    return _substituted(task, body, u, ends[::side], side * scale)


def _square_root_rule(task: Task) -> Expr:
    """x^(k + 1/2) exp(c x), as in a chi-squared density, is a Gaussian in the square root of x."""
    x, u = task.shape.variable, sympy.Dummy(real=True)
    (power,), polynomial = task.split(x)
    if set(task.shape.monomials() or ()) != {1} or not (2 * power + 1).is_even or not task.known.nonnegative(task.low):
        raise Inapplicable
    body = 2 * u ** (2 * power + 1) * (polynomial * sympy.exp(task.shape.exponent)).xreplace({x: u**2})
    return _substituted(task, body, u, [sympy.sqrt(task.low), sympy.sqrt(task.high)], ONE)


def _substituted(task: Task, body: Expr, u: Expr, ends: list[Expr], scale: Expr) -> Expr:
    result = integral(body, u, ends[0], ends[1], _without(task.known, task.shape.variable), task.needs)
    if result is None:
        raise Inapplicable
    return task.infinite(scale * sympy.sign(result.value)) if result.value.is_infinite else scale * result.value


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
    ("gaussian-integral", _square_root_rule),
    ("integration", slow_tail_rule),
]
