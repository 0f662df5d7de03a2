"""The real solutions of a polynomial equation in one quantity."""

from __future__ import annotations

import sympy

from symprob.algebra.exact import decided
from symprob.algebra.identity import fractions
from symprob.algebra.solutions import real_roots
from symprob.algebra.symbolic import NoSpelling
from symprob.terms.build import ONE, ZERO
from symprob.terms.nodes import And, Relation, Term


def roots(quantity: Term, zero: Term, chance: bool) -> list[Term] | None:
    """Every value of the quantity at which the term vanishes; for a `chance`, without those outside [0, 1].

    None when the term has another unknown, is always 0, or has a root with no spelling.
    """
    (value,), unknowns = fractions([zero])
    if unknowns != [quantity] or not value:
        return None
    try:
        found = real_roots(sympy.Poly(value.numer.as_expr(), value.field.symbols[0]))
    except NoSpelling:
        return None
    ranges = {root: And((Relation(ZERO, "<=", root), Relation(root, "<=", ONE))) for root in found}
    return [root for root in found if not chance or decided(ranges[root]) is not False]
