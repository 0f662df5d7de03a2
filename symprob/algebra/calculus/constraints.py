"""Equations and inequalities in one standard form, and the bounds that linear ones put on a variable."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import sympy

from symprob.algebra.symbolic import Expr


class Unsolved(ValueError):
    """An inequality cannot be solved for the variable."""


class Constraint(NamedTuple):
    """`value sign 0`, where the sign is `>`, `>=` or `=`."""

    value: Expr
    sign: str

    def opposites(self) -> list[Constraint]:
        """The disjoint ways in which it fails."""
        if self.sign == "=":
            return [constraint(self.value, ">"), constraint(-self.value, ">")]
        return [constraint(-self.value, ">" if self.sign == ">=" else ">=")]


Case = tuple[Constraint, ...]

TRUE = Constraint(sympy.S.One, ">")

FALSE = Constraint(sympy.S.Zero, ">")


@lru_cache(maxsize=8192)
def constraint(value: Expr, sign: str) -> Constraint:
    """In lowest terms; between whole numbers, never strict; TRUE or FALSE where that is plain."""
    if infinite := [term for term in sympy.Add.make_args(value) if term.as_coeff_Mul()[0].is_infinite]:
        if infinite[1:] or not infinite[0].is_number:
            raise Unsolved(value)
        return TRUE if sign != "=" and infinite[0] is sympy.oo else FALSE
    if value.is_number:
        side = _side(value)
        if side is None:
            return Constraint(value, sign)
        return TRUE if (side > 0 and sign != "=") or (side == 0 and sign != ">") else FALSE
    if value.is_Add or value.is_Mul:
        value = sympy.expand_mul(value, deep=False) if value.is_Add else value
        if value.is_number:
            return constraint(value, sign)
    shift, rest = value.as_coeff_Add()
    scale, rest = rest.primitive()
    shift /= scale
    if rest.is_integer and shift.is_Rational:
        if sign == "=":
            return Constraint(rest + shift, sign) if shift.is_Integer else FALSE
        return Constraint(rest + (sympy.ceiling(shift) - 1 if sign == ">" else sympy.floor(shift)), ">=")
    return Constraint(rest + shift, sign)


def _side(number: Expr) -> int | None:
    if number.is_Rational:
        return int(sympy.sign(number))
    near = number.evalf(30)
    if near.is_Float and near.is_comparable and abs(near) > 1e-60:
        return 1 if near > 0 else -1
    if number.expand() == 0 or number.equals(0):
        return 0
    return (1 if near > 0 else -1) if near.is_Float and near.is_comparable else None


def case(constraints: Iterable[Constraint]) -> Case:
    return tuple(c for c in dict.fromkeys(constraints) if c != TRUE)


def slope(value: Expr, variable: Expr) -> Expr | None:
    """The coefficient of the variable, if the value is linear in it."""
    total = sympy.S.Zero
    for term in sympy.Add.make_args(value):
        coefficient, rest = term.as_independent(variable, as_Add=False)
        if rest.is_Add:
            rest = slope(rest, variable)
            if rest is None:
                return None
            total += coefficient * rest
        elif rest == variable:
            total += coefficient
        elif rest.has(variable):
            return None
    return total


class Bound(NamedTuple):
    value: Expr
    strict: bool


class Bounds(NamedTuple):
    """A solved case, sorted by what each constraint says of the variable."""

    lower: list[Bound]
    upper: list[Bound]
    equal: list[Expr]
    others: list[Constraint]


def bounds(constraints: Iterable[Constraint], variable: Expr) -> Bounds:
    found = Bounds([], [], [], [])
    for each in constraints:
        if variable not in each.value.free_symbols:
            found.others.append(each)
            continue
        coefficient = slope(each.value, variable)
        assert coefficient is not None
        edge = -each.value.xreplace({variable: 0}) / coefficient
        if each.sign == "=":
            found.equal.append(edge)
        else:
            (found.lower if coefficient > 0 else found.upper).append(Bound(edge, each.sign == ">"))
    return found


def put(constraints: Iterable[Constraint], variable: Expr, value: Expr) -> Case:
    return case(constraint(c.value.xreplace({variable: value}), c.sign) for c in constraints)
