"""Solving an equation for a quantity by undoing what was done to it, as one does by hand."""

from __future__ import annotations

from collections.abc import Callable

from symprob.algebra.tidy import opposite
from symprob.terms.build import add, multiply
from symprob.terms.nodes import Negative, Product, Ratio, Relation, Sum, Term


def isolate(equation: Relation, wanted: Callable[[Term], bool]) -> Term | None:
    """What the first wanted subterm equals, wherever the result is defined."""
    found = _undo(equation.left, equation.right, wanted)
    return _undo(equation.right, equation.left, wanted) if found is None else found


def _undo(side: Term, other: Term, wanted: Callable[[Term], bool]) -> Term | None:
    if wanted(side):
        return other
    ways: list[tuple[Term, Term]] = []
    match side:
        case Negative(inner):
            ways = [(inner, opposite(other))]
        case Sum(terms):
            for i, term in enumerate(terms):
                rest = terms[:i] + terms[i + 1 :]
                if isinstance(term, Negative):
                    ways.append((term.term, add(*rest, opposite(other))))
                else:
                    ways.append((term, add(other, *map(opposite, rest))))
        case Product(factors):
            ways = [(f, Ratio(other, multiply(*factors[:i], *factors[i + 1 :]))) for i, f in enumerate(factors)]
        case Ratio(numerator, denominator):
            ways = [(numerator, multiply(other, denominator)), (denominator, Ratio(numerator, other))]
    return next((found for way in ways if (found := _undo(*way, wanted)) is not None), None)
