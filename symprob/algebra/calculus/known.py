"""What is known of the symbols at a point in a calculation, and the signs that follow."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import sympy
from sympy.core.function import AppliedUndef

from symprob.algebra.calculus.constraints import TRUE, Case, Constraint, case, constraint
from symprob.algebra.calculus.feasibility import feasible
from symprob.algebra.symbolic import Expr


class Known(NamedTuple):
    """Each answer is True only if it is sure. `nonzero` holds what no single inequality can say."""

    constraints: Case = ()
    nonzero: frozenset[Expr] = frozenset()

    def also(self, more: Iterable[Constraint]) -> Known:
        return Known(case((*self.constraints, *more)), self.nonzero)

    def between(self, variable: Expr, low: Expr, high: Expr) -> Known:
        sign = ">=" if variable.is_integer else ">"
        return self.also([constraint(variable - low, sign), constraint(high - variable, sign)])

    def allows(self, more: Iterable[Constraint]) -> bool:
        more = tuple(more)
        if any(c.sign == "=" and not self.nonzero.isdisjoint((c.value, -c.value)) for c in more):
            return False
        return feasible((*self.constraints, *more))

    def implies(self, claim: Constraint) -> bool:
        if claim == TRUE or claim in self.constraints:
            return True
        return not any(self.allows([way]) for way in claim.opposites())

    def positive(self, value: Expr) -> bool:
        return _signed(self, value, ">")

    def nonnegative(self, value: Expr) -> bool:
        return _signed(self, value, ">=")

    def sign(self, value: Expr) -> int:
        """1 or -1, or 0 if that is not known."""
        return 1 if self.positive(value) else -1 if self.positive(-value) else 0

    def reduced(self, constraints: Iterable[Constraint]) -> Case:
        """Without those that the rest imply."""
        kept = list(case(constraints))
        for each in sorted(kept, key=lambda c: -sympy.count_ops(c.value)):
            if self.also(other for other in kept if other != each).implies(each):
                kept.remove(each)
        return tuple(kept)

    def dressed(self, symbols: Iterable[Expr]) -> dict[Expr, Expr]:
        """Stand-ins that carry each symbol's sign, for SymPy's own rules."""
        found: dict[Expr, Expr] = {}
        for symbol in sorted(symbols, key=str):
            signs = {"positive": self.positive(symbol), "negative": self.positive(-symbol)}
            signs |= {"nonnegative": self.nonnegative(symbol), "integer": bool(symbol.is_integer), "real": True}
            found[symbol] = sympy.Symbol(f"s{len(found)}", **{name: True for name, holds in signs.items() if holds})
        return found


@lru_cache(maxsize=8192)
def _signed(known: Known, value: Expr, sign: str) -> bool:
    if value.is_number:
        return constraint(value, sign) == TRUE
    if value.is_Mul and not value.as_coeff_Mul()[1].is_Atom:
        flipped = False
        for factor in value.args:
            if not _signed(known, factor, sign):
                odd = factor.is_Pow and factor.exp.is_odd
                if not (
                    (odd or factor.is_Atom or factor.is_Add) and _signed(known, -(factor.base if odd else factor), sign)
                ):
                    break
                flipped = not flipped
        else:
            if not flipped:
                return True
        return value.is_rational_function() and len(value.args) == 2 and known.implies(constraint(value, sign))
    if value.is_Pow:
        if value.exp.is_even:
            nonzero = value.base in known.nonzero or isinstance(value.base, sympy.factorial | sympy.gamma)
            return sign == ">=" or nonzero or bool(known.sign(value.base))
        return _signed(known, value.base, sign) or (sign == ">=" and value.exp.is_Rational and not value.exp.is_Integer)
    if isinstance(value, sympy.exp) or (isinstance(value, AppliedUndef) and value.is_positive):
        return True
    if isinstance(value, sympy.polygamma) and value.args[0] == 1:
        return known.positive(value.args[1])
    if isinstance(value, sympy.Abs):
        return _signed(known, value.args[0] ** 2, sign)
    if isinstance(value, sympy.gamma | sympy.beta):
        return all(map(known.positive, value.args))
    if isinstance(value, sympy.factorial):
        return known.nonnegative(value.args[0])
    if isinstance(value, sympy.binomial):
        n, k = value.args
        return known.nonnegative(k) and known.nonnegative(n - k)
    if (
        value.is_Add
        and all(map(known.nonnegative, value.args))
        and (sign == ">=" or any(map(known.positive, value.args)))
    ):
        return True
    if known.implies(constraint(value, sign)):
        return True
    return sign == ">" and value in known.nonzero and known.nonnegative(value)


class Needs(list[Constraint]):
    """The conditions on free symbols that a result takes. `bound` are the variables of the integrals around it."""

    def __init__(self, bound: Iterable[Expr] = ()) -> None:
        self.bound = frozenset(bound)

    def positive(self, value: Expr, known: Known) -> bool | None:
        """Whether the value is positive, asking that it be if that is open. None if one may not ask."""
        if known.positive(value):
            return True
        wanted = constraint(value, ">")
        if known.nonnegative(-value) or not known.also(self).allows([wanted]):
            return None if self and known.allows([wanted]) else False
        if not self.bound.isdisjoint(value.free_symbols):
            return None
        self.append(wanted)
        return True
