"""Equations that are linear in their unknowns, with coefficients that may hold symbols."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from symprob.algebra.closed import formula
from symprob.algebra.evaluate import constant
from symprob.algebra.identity import fractions
from symprob.terms.build import ONE, number
from symprob.terms.nodes import Term
from symprob.terms.tree import walk

Form = dict[Term, Term]
"""The coefficient of each unknown; the constant is that of ONE."""


def linear_forms(term: Term, unknown: Callable[[Term], bool]) -> tuple[Form | None, Form | None, Term]:
    """The term as a fraction: its numerator and denominator, each None if not linear, and the denominator itself."""
    (value,), atoms = fractions([term])
    field = value.field
    places = [i for i, atom in enumerate(atoms) if unknown(atom)]
    hidden = any(unknown(part) for i, atom in enumerate(atoms) if i not in places for part in walk(atom))
    sign = -1 if all(coefficient < 0 for coefficient in value.denom.coeffs()) else 1
    scale = sign * value.denom.content()
    top, bottom = value.numer.quo_ground(scale), value.denom.quo_ground(scale)
    forms: list[Form | None] = []
    for polynomial in (top, bottom):
        if hidden or any(sum(powers[i] for i in places) > 1 for powers in polynomial.monoms()):
            forms.append(None)
            continue
        slopes = {atoms[i]: polynomial.diff(field.ring.gens[i]) for i in places}
        slopes[ONE] = polynomial.subs([(field.ring.gens[i], 0) for i in places]) if places else polynomial
        forms.append({atom: formula(field(slope), atoms) for atom, slope in slopes.items() if slope})
    return forms[0], forms[1], formula(field(bottom), atoms)


def weights(vectors: Sequence[Sequence[Term]], target: Sequence[Term]) -> list[Term] | None:
    """Multiples of the vectors that sum to the target, using the earliest that serve; None if there are none."""
    entries = list(dict.fromkeys(entry for vector in (*vectors, target) for entry in vector))
    numbers = [value for entry in entries if (value := constant(entry)) is not None]
    atoms: list[Term]
    if len(numbers) == len(entries):
        values, atoms, domain = [QQ(n.numerator, n.denominator) for n in numbers], [], QQ
    else:
        values, atoms = fractions(entries)
        domain = values[0].field.to_domain()
    place = dict(zip(entries, values, strict=True))
    rows = [[place[entry] for entry in row] for row in zip(*vectors, target, strict=True)]
    reduced, pivots = DomainMatrix(rows, (len(rows), len(vectors) + 1), domain).to_sparse().rref()
    if len(vectors) in pivots:
        return None
    found = [number(0)] * len(vectors)
    for row, column in zip(reduced.to_list(), pivots, strict=False):
        value = row[-1]
        found[column] = (
            formula(value, atoms) if atoms else number(Fraction(int(value.numerator), int(value.denominator)))
        )
    return found
