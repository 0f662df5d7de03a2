"""Whether two formulas are the same function of their quantities."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from symprob.algebra.evaluate import constant, evaluate
from symprob.algebra.tidy import tidy
from symprob.terms.nodes import Call, Constant, If, Iterated, Power, Span, Symbol, Term
from symprob.terms.tree import subterms, walk


def equal(left: Term, right: Term) -> bool:
    """True only if the two agree wherever both are defined. Each distinct P(...) is one unknown."""
    if left == right:
        return True
    a, b = constant(left), constant(right)
    if a is not None and b is not None:
        return a == b
    if tidy(left) == tidy(right):
        return True
    (first, second), atoms = fractions([left, right])
    if first == second:
        return True
    if not any(isinstance(atom, Call | Constant | Power | If | Iterated) for atom in atoms):
        return False
    from symprob.algebra.symbolic import Translation

    translation = Translation()
    difference = translation.expression(left) - translation.expression(right)
    totals = (term for side in (left, right) for term in walk(side) if isinstance(term, Iterated))
    return bool(difference.expand() == 0 or difference.simplify(doit=all(map(_runs_forwards, totals))) == 0)


def _runs_forwards(total: Iterated) -> bool:
    """SymPy takes a sum that ends before it begins for a negative one, and here it is empty."""
    match total:
        case Iterated("sum" | "prod", body, index, Span(low, high)) if not isinstance(high, Constant):
            steady = all(index not in walk(span) for span in subterms(body, Span))
            return constant(low) in (0, 1) and isinstance(high, Symbol) and steady
    return True


def nonzero_with(term: Term, nonzero: Sequence[Term]) -> bool:
    """Whether the term cannot vanish unless one of the others does: its factors are all among theirs."""
    (value, *others), _ = fractions([term, *nonzero])
    rest = value.numer
    for other in others:
        while rest and not (common := rest.gcd(other.numer)).is_ground:
            rest = rest.exquo(common)
    return bool(rest and rest.is_ground)


def fractions(terms: Sequence[Term]) -> tuple[list[Any], list[Term]]:
    """The terms in one of SymPy's fields of rational functions, and what each of its generators stands for."""
    atoms: dict[Term, int] = {}
    size = 4
    while True:
        field = _field(size)

        def generator(atom: Term, generators: Sequence[Any] = field.gens) -> Any:
            return generators[atoms.setdefault(atom, len(atoms))]

        try:
            values = [evaluate(term, generator) for term in terms]
        except IndexError:
            size *= 2
            continue
        return [field(v.numerator) / v.denominator if isinstance(v, Fraction) else v for v in values], list(atoms)


@cache
def _field(size: int) -> Any:
    from sympy import QQ
    from sympy.polys.fields import FracField

    return FracField([f"x{i}" for i in range(size)], QQ)
