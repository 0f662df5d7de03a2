"""Where formulas vanish."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from symprob.algebra.approximate import magnitude
from symprob.algebra.symbolic import NoSpelling, Translation, from_sympy, to_sympy
from symprob.algebra.worker import UNTIL_TIMEOUT, in_worker
from symprob.terms.build import add, number
from symprob.terms.nodes import Negative, Power, Term

DIGITS = 40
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


def sign_changes(terms: Sequence[Term], unknown: Term) -> dict[Term, set[Term]] | None:
    """In rising order, every real number at which one of the terms is 0 or has a pole, with those that are 0 there.

    None if they are not found.
    """
    translation = Translation({unknown: {"real": True}})
    x = translation.expression(unknown)
    points: dict[Any, tuple[Term, set[Term]]] = {}
    try:
        for term in terms:
            for side, part in enumerate(translation.expression(term).together().as_numer_denom()):
                if (zeros := _zeros(part, x)) is None:
                    return None
                for zero in zeros:
                    _, vanishing = points.setdefault(round(magnitude(zero) or 0, DIGITS), (zero, set()))
                    (vanishing.discard if side else vanishing.add)(term)
    except NoSpelling:
        return None
    return dict(points[place] for place in sorted(points))


@lru_cache(maxsize=256)
def _zeros(value: Any, x: Any) -> list[Term] | None:
    if not value.has(x):
        return []
    if value.is_polynomial(x) and (polynomial := sympy.Poly(value, x)).domain.is_Numerical:
        return real_roots(polynomial)
    alternating = any(power.exp.has(x) and not power.base.is_positive for power in value.atoms(sympy.Pow))
    if value.has(*JUMPS) or alternating:
        return None
    found = in_worker(sympy.solveset, value, x, sympy.S.Reals, seconds=UNTIL_TIMEOUT)
    return list(map(from_sympy, found)) if found is sympy.S.EmptySet or isinstance(found, sympy.FiniteSet) else None


def real_roots(polynomial: Any) -> list[Term]:
    """Each once, in rising order: in radicals where that is simple, and otherwise as the only root in an interval."""
    if polynomial.degree() == 1:
        return [from_sympy(-polynomial.TC() / polynomial.LC())]
    found = [root for factor, _ in polynomial.to_field().factor_list()[1] for root in _irreducible(factor)]
    return sorted(found, key=lambda root: to_sympy(root).evalf(DIGITS))


def _irreducible(polynomial: Any) -> list[Term]:
    degree = polynomial.degree()
    centre = -polynomial.nth(degree - 1) / (degree * polynomial.LC())
    if degree > 2 and (centred := polynomial.shift(centre)).length() == 2:
        # A power such as (1 - p)^10 = 1/2, written out.
        level = -centred.TC() / centred.LC()
        radius = Power(from_sympy(abs(level)), number(Fraction(1, degree)))
        sides = [level > 0] if degree % 2 else [False, True] * bool(level > 0)
        return [add(*[from_sympy(centre)] * bool(centre), radius if side else Negative(radius)) for side in sides]
    roots = polynomial.real_roots()
    radicals = [root for root in sympy.roots(polynomial, cubics=False, quartics=False) if root.is_real]
    return list(map(from_sympy, radicals if len(radicals) == len(roots) else roots))


def general_solutions(zeros: Sequence[Term], unknowns: Sequence[Term]) -> list[dict[Term, Term]] | None:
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
