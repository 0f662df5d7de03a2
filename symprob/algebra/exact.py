"""Exact numbers that need not be rational."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symprob.algebra.approximate import numeric_truth
from symprob.algebra.evaluate import COMPARISONS, constant, rational_truth
from symprob.terms.build import INFINITY, number
from symprob.terms.nodes import And, Call, Not, Or, Relation, Term, Values
from symprob.terms.tree import walk


def is_true(statement: Term) -> bool:
    """True only if the statement, which has no unknowns, is defined and holds."""
    return decided(statement) is True


def decided(statement: Term) -> bool | None:
    """Whether the statement is defined and holds, or None if that cannot be told."""
    holds = rational_truth(statement)
    return _decided(statement) if holds is None else holds


def _decided(statement: Term) -> bool | None:
    match statement:
        case And(parts) | Or(parts):
            found, settles = set(map(_decided, parts)), isinstance(statement, Or)
            return settles if settles in found else None if None in found else not settles
        case Not(inner):
            return None if (holds := _decided(inner)) is None else not holds
        case Relation(left, "in", Values(members)):
            return _decided(Or(tuple(Relation(left, "=", member) for member in members)))
        case Relation(left, operator, right) if operator in COMPARISONS:
            if any(infinite := [side == INFINITY for side in (left, right)]):
                return bool(COMPARISONS[operator](*infinite))
            return numeric_truth(left, operator, right)
    return None


def in_closed_form(term: Term) -> bool:
    """False for a number that is only described as some function's root, with which nothing can be worked out."""
    return not any(isinstance(part, Call) and part.name == "root" for part in walk(term))


def reduced(term: Term) -> Term:
    """A number in its simplest form."""
    value = constant(term)
    if value is not None:
        return number(value)
    from symprob.algebra.symbolic import from_sympy, to_sympy

    return from_sympy(to_sympy(term).radsimp().expand())


def real_root(coefficients: Sequence[Fraction], position: int) -> Term | None:
    """A polynomial's real root, counted from the smallest, with the constant first. None if it has no spelling."""
    import sympy

    from symprob.algebra.solutions import real_roots
    from symprob.algebra.symbolic import NoSpelling

    try:
        return real_roots(sympy.Poly([sympy.Rational(c) for c in reversed(coefficients)], sympy.Dummy()))[position]
    except NoSpelling:
        return None
