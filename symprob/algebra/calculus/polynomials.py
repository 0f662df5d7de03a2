"""SymPy's polynomial algebra, on values that hold roots, exponentials and high powers as well."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

import sympy

from symprob.algebra.symbolic import Expr

MOST_TO_FACTOR = 400
"""In operations. Factoring can run away, and a longer formula has no form that fits a page."""

MOST_DEGREE = 60


def algebraically(change: Callable[[Expr], Expr], value: Expr) -> Expr:
    """Change a value as a rational function, with roots, exponentials and high powers left whole."""
    hidden: dict[Expr, Expr] = {}

    def hide(part: Expr) -> Expr:
        if part.is_Atom:
            return part
        if part.is_Add or part.is_Mul:
            return part.func(*map(hide, part.args))
        base, power = part.as_base_exp()
        if power.is_Integer and power != 1 and abs(power) <= MOST_DEGREE and base is not sympy.E:
            return hide(base) ** power
        if power.is_Rational and power < 0 and base is not sympy.E:
            return 1 / hide(base**-power)
        return hidden.setdefault(part, sympy.Dummy())

    covered = hide(value)
    if sympy.count_ops(covered) > MOST_TO_FACTOR:
        return value
    return change(covered).xreplace({dummy: part for part, dummy in hidden.items()})


@lru_cache(maxsize=2048)
def factored(value: Expr) -> Expr:
    return value if value.is_Atom else algebraically(sympy.factor, value)


def multiplied_out(value: Expr, *variables: Expr) -> Expr:
    """Multiplied out in the variables, with whatever does not hold them left whole."""
    hidden: dict[Expr, Expr] = {}

    def hide(part: Expr) -> Expr:
        if part.is_Atom:
            return part
        if not part.has(*variables) or isinstance(part, sympy.Sum | sympy.Product | sympy.Integral):
            return hidden.setdefault(part, sympy.Dummy())
        return part if hasattr(part, "limits") else part.func(*map(hide, part.args))

    expanded = hide(value).expand(power_exp=False, power_base=False, log=False)
    return expanded.xreplace({dummy: part for part, dummy in hidden.items()})


def degree_in(polynomial: Expr, variable: Expr) -> int:
    """At most this. Unlike `sympy.degree`, it multiplies nothing out."""
    if not polynomial.has(variable):
        return 0
    if polynomial.is_Pow:
        return degree_in(polynomial.base, variable) * int(polynomial.exp)
    degrees = [degree_in(part, variable) for part in polynomial.args]
    return sum(degrees) if polynomial.is_Mul else max(degrees, default=1)


def summands_in(body: Expr, variable: Expr) -> list[Expr]:
    """The outermost sums that hold the variable, multiplied out."""
    if body.is_Add:
        return list(body.args)
    for factor in sympy.Mul.make_args(body):
        base, power = factor.as_base_exp()
        if base.is_Add and power.is_Integer and 0 < power <= MOST_DEGREE and not base.is_polynomial(variable):
            rest = sympy.Mul(*(other for other in sympy.Mul.make_args(body) if other is not factor))
            multiplied_out = sympy.expand_multinomial(factor, deep=False)
            return [rest * term for term in sympy.Add.make_args(multiplied_out)]
    return [body]
