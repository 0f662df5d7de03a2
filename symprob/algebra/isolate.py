"""Solving an equation for a quantity by undoing what was done to it, as one does by hand."""

from __future__ import annotations

from collections.abc import Callable

from symprob.algebra.tidy import minus
from symprob.terms.build import add, multiply
from symprob.terms.nodes import Negative, Product, Ratio, Relation, Sum, Term
from symprob.terms.tree import children


def isolate(equation: Relation, wanted: Callable[[Term], bool]) -> Term | None:
    """What the first wanted subterm equals, wherever the result is defined."""
    found = _undo(equation.left, equation.right, wanted)
    return _undo(equation.right, equation.left, wanted) if found is None else found


def _undo(side: Term, other: Term, wanted: Callable[[Term], bool]) -> Term | None:
    if wanted(side):
        return other
    for place, part in enumerate(_operands(side)):
        if _has(part, wanted) and (found := _undo(*_moved(side, place, other), wanted)) is not None:
            return found
    return None


def _operands(term: Term) -> list[Term]:
    return children(term) if isinstance(term, Negative | Sum | Product | Ratio) else []


def _has(term: Term, wanted: Callable[[Term], bool]) -> bool:
    return wanted(term) or any(_has(part, wanted) for part in _operands(term))


def _moved(side: Term, place: int, other: Term) -> tuple[Term, Term]:
    """Both sides of `side = other`, once all but the operand at this place is moved across."""
    rest = _operands(side)
    part = rest.pop(place)
    match side, part:
        case Sum(), Negative(inner):
            return inner, add(*rest, minus(other))
        case Sum(), _:
            return part, add(other, *map(minus, rest))
        case Product(), _:
            return part, Ratio(other, multiply(*rest))
        case Ratio(), _:
            return part, Ratio(rest[0], other) if place else multiply(other, rest[0])
    return part, minus(other)
