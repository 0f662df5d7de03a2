"""The shape of a product as a function of one variable."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import sympy

from symprob.algebra.calculus.constraints import slope
from symprob.algebra.calculus.known import Known
from symprob.algebra.calculus.polynomials import multiplied_out
from symprob.algebra.symbolic import Expr

ZERO, ONE = sympy.S.Zero, sympy.S.One


def powers_of(value: Expr, known: Known) -> Iterator[tuple[Expr, Expr]]:
    """Bases and exponents, with a power of a product taken apart where the signs allow, and bases made positive."""
    for factor in sympy.Mul.make_args(value):
        base, exponent = factor.as_base_exp()
        if factor.is_Rational:
            yield factor, ONE
            continue
        inner = sympy.factor(base) if base.is_Add and _small(base) else base
        parts = [part.as_base_exp() if part.is_Pow else (part, ONE) for part in sympy.Mul.make_args(inner)]
        sign, turned = ONE, []
        for part, power in parts:
            if power.is_Integer and not known.nonnegative(part) and known.nonnegative(-part):
                part, sign = -part, sign * (-1) ** power
            elif power.is_even and not exponent.is_Integer and not known.nonnegative(part):
                part = sympy.Abs(part)
            turned.append((part, power))
        if exponent.is_Integer or (sign == 1 and all(known.nonnegative(part) for part, _ in turned)):
            if sign != 1:
                yield sign**exponent, ONE
            yield from ((part, power * exponent) for part, power in turned if part != 1)
        else:
            yield base, exponent


def _small(value: Expr) -> bool:
    powers = value.atoms(sympy.Pow)
    return not value.atoms(sympy.Function) and all(p.exp.is_Integer and abs(p.exp) <= 40 for p in powers)


class Shape(NamedTuple):
    """constant × the product of base^power × exp(exponent). A linear base has the coefficient 1 or -1."""

    variable: Expr
    constant: Expr
    powers: dict[Expr, Expr]
    exponent: Expr

    def split(self, *bases: Expr) -> tuple[list[Expr], Expr] | None:
        """The powers of these bases, and all the others as one polynomial, if they make one."""
        rest = dict(self.powers)
        wanted = [rest.pop(sympy.expand(base), ZERO) for base in bases]
        if not all(
            power.is_Integer and power > 0 and base.is_polynomial(self.variable) for base, power in rest.items()
        ):
            return None
        return wanted, sympy.Mul(*(base**power for base, power in rest.items()))

    def only(self, *bases: Expr) -> list[Expr] | None:
        found = self.split(*bases)
        return found[0] if found and found[1] == 1 else None

    def monomials(self) -> dict[Expr, Expr] | None:
        """The exponent's coefficient for each power of the variable."""
        found: dict[Expr, Expr] = {}
        for term in sympy.Add.make_args(self.exponent) if self.exponent != 0 else ():
            coefficient, rest = term.as_independent(self.variable, as_Add=False)
            base, power = rest.as_base_exp()
            if base != self.variable or power.has(self.variable):
                return None
            found[power] = found.get(power, ZERO) + coefficient
        return {power: sympy.factor(total) if _small(total) else total for power, total in found.items()}


def shape(value: Expr, variable: Expr, known: Known) -> Shape:
    constant, value = value.as_independent(variable, as_Add=False)
    powers: dict[Expr, Expr] = {}
    exponent = ZERO
    for base, power in powers_of(value, known):
        if not base.has(variable):
            fixed, moving = multiplied_out(power, variable).as_independent(variable, as_Add=True)
            constant *= base**fixed
            exponent += sum(term * sympy.log(base) for term in sympy.Add.make_args(moving))
            continue
        if (steep := slope(base, variable)) is not None:
            scale = steep * known.sign(steep) or ONE
            if not power.has(variable):
                constant, base = (
                    constant * scale**power,
                    sympy.expand(sympy.cancel(base / scale) if scale != 1 else base),
                )
        powers[base] = powers.get(base, ZERO) + power
    return Shape(variable, constant, {base: power for base, power in powers.items() if power != 0}, exponent)
