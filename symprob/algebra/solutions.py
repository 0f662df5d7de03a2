"""Where formulas vanish."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sympy

from symprob.algebra.symbolic import NoSpelling, Translation
from symprob.terms.build import add
from symprob.terms.nodes import Term

JUMPS = (sympy.floor, sympy.Mod, sympy.Piecewise, sympy.Sum, sympy.Product, sympy.Integral)


def cleared(term: Term, unknown: Term) -> Term | None:
    """The numerator, as a polynomial in the unknown with no common factor; None if it is not one."""
    translation = Translation()
    x, top = translation.expression(unknown), sympy.numer(translation.expression(term).cancel())
    if not (top.has(x) and top.is_polynomial(x)):
        return None
    polynomial = sympy.Poly(top, x).clear_denoms(convert=True)[1].primitive()[1]
    polynomial = -polynomial if polynomial.LC().could_extract_minus_sign() else polynomial
    return add(*(translation.term(coefficient * x**power) for (power,), coefficient in polynomial.terms()))


def sign_changes(terms: Sequence[Term], unknown: Term) -> list[Term] | None:
    """In rising order, every real number at which one of the terms is 0 or has a pole. None if they are not found."""
    translation = Translation({unknown: {"real": True}})
    x = translation.expression(unknown)
    points: dict[Any, Any] = {}
    for value in map(translation.expression, terms):
        for part in value.together().as_numer_denom():
            zeros = _zeros(part, x)
            if zeros is None:
                return None
            points = {zero.evalf(50).round(40): zero for zero in zeros} | points
    try:
        return [translation.term(points[place]) for place in sorted(points)]
    except NoSpelling:
        return None


def _zeros(value: Any, x: Any) -> list[Any] | None:
    if not value.has(x):
        return []
    if value.is_polynomial(x) and (polynomial := sympy.Poly(value, x)).domain.is_Numerical:
        return [in_radicals(root) for root in polynomial.real_roots()]
    found = None if value.has(*JUMPS) else sympy.solveset(value, x, sympy.S.Reals)
    return list(found) if found is sympy.S.EmptySet or isinstance(found, sympy.FiniteSet) else None


def in_radicals(root: Any) -> Any:
    """A polynomial's real root with square and higher roots, where the polynomial is simple enough for that."""
    if not isinstance(root, sympy.CRootOf):
        return root
    radicals = sympy.roots(root.poly, cubics=False, quartics=False)
    return next((each for each in radicals if each.is_real and root.poly.same_root(each, root)), root)


def formulas(zeros: Sequence[Term], unknowns: Sequence[Term]) -> list[dict[Term, Term]] | None:
    """The solutions in terms of the other symbols, for values of those that are not special."""
    translation = Translation()
    numerators = [sympy.numer(translation.expression(zero).cancel()) for zero in zeros]
    xs = [translation.expression(unknown) for unknown in unknowns]
    if not all(numerator.is_polynomial(*xs) for numerator in numerators):
        return None
    try:
        found = sympy.solve(numerators, xs, dict=True, cubics=False, quartics=False, incomplete=False)
        real = [solution for solution in found if not any(value.is_real is False for value in solution.values())]
        return [{translation.term(x): translation.term(solution[x]) for x in xs if x in solution} for solution in real]
    except (NotImplementedError, NoSpelling):
        return None
