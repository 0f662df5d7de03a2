"""SymPy's own integration, summation and solving. It runs in the worker, and nothing is believed unconfirmed."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from itertools import islice

import sympy

from symprob.algebra.calculus.inequalities import Unsolved
from symprob.algebra.calculus.known import Known
from symprob.algebra.calculus.numeric import number
from symprob.algebra.calculus.regions import samples
from symprob.algebra.symbolic import Expr, NoSpelling, from_sympy
from symprob.algebra.worker import bounded

SHARES = (Fraction(3, 7), Fraction(9, 11), Fraction(2, 13))


@lru_cache(maxsize=256)
def by_sympy(whole: Expr, known: Known) -> Expr | None:
    """The value of an Integral or a Sum, if the language can spell it and mpmath agrees with it at sample points."""
    [(variable, low, high)] = whole.limits
    dressed = known.between(variable, low, high).dressed({*whole.free_symbols, variable})
    value = bounded(_worked_out, whole.xreplace(dressed), seconds=2.5)
    if value is None or value.has(sympy.Integral, sympy.Sum, sympy.nan, sympy.oo, -sympy.oo, sympy.zoo):
        return None
    value = value.xreplace({stand_in: symbol for symbol, stand_in in dressed.items()})
    try:
        from_sympy(value)
    except NoSpelling:
        return None
    return value if confirmed(whole, value, known) else None


def _worked_out(whole: Expr) -> Expr:
    value = whole.doit()
    if value.has(sympy.exp_polar, sympy.polar_lift, sympy.hyper, sympy.lowergamma, sympy.uppergamma, sympy.I):
        value = sympy.expand_func(sympy.simplify(value))
    return value.rewrite(sympy.exp) if value.has(sympy.sinh, sympy.cosh) else value


def confirmed(whole: Expr, value: Expr, known: Known) -> bool:
    try:
        points = list(islice(samples(known, whole.free_symbols, SHARES), 6)) if whole.free_symbols else [{}]
    except Unsolved:
        return False
    for point in points:
        a, b = number(whole, point, 9), number(value, point)
        if a is None or b is None or abs(a - b) > 1e-8 * abs(b) + 1e-15:
            return False
    return bool(points)


def limit(value: Expr, variable: Expr, end: Expr, side: str, known: Known) -> Expr | None:
    dressed = known.dressed({*value.free_symbols, *end.free_symbols, variable})
    found = bounded(sympy.limit, value.xreplace(dressed), dressed[variable], end.xreplace(dressed), side)
    return None if found is None else found.xreplace({stand_in: symbol for symbol, stand_in in dressed.items()})
