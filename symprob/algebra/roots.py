"""The real solutions of polynomial equations."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import sympy

from symprob.algebra.identity import fractions
from symprob.algebra.symbolic import NoSpelling, from_sympy
from symprob.terms.nodes import Probability, Term


def values_between(quantity: Term, zeros: Sequence[Term], chances: Collection[Term] = ()) -> list[Term] | None:
    """Every value of the quantity, one of the unknowns, at which all the terms vanish with each unknown in [0, 1].

    None when there are infinitely many solutions, when a root has no closed form, or when an unknown is neither a
    probability nor among the `chances`.
    """
    (_, *values), unknowns = fractions([quantity, *zeros])
    if unknowns[:1] != [quantity]:
        return None
    if not all(isinstance(unknown, Probability) or unknown in chances for unknown in unknowns):
        return None
    symbols = values[0].field.symbols[: len(unknowns)]
    try:
        solutions = sympy.solve_poly_system([value.numer.as_expr() for value in values], *symbols, strict=True)
    except (NotImplementedError, sympy.polys.polyerrors.BasePolynomialError):
        return None
    limits = sympy.Interval(0, 1)
    found = []
    for solution in solutions or ():
        inside = [limits.contains(value) if value.is_real is not False else sympy.false for value in solution]
        if sympy.false in inside:
            continue
        if any(verdict is not sympy.true for verdict in inside):
            return None
        found.append(sympy.radsimp(solution[0]).expand())
    try:
        return [from_sympy(value) for value in dict.fromkeys(found)]
    except NoSpelling:
        return None
