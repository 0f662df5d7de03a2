"""Exact numbers that need not be rational."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symprob.algebra.evaluate import COMPARISONS, NotRational, constant, truth
from symprob.terms.build import number, subtract
from symprob.terms.nodes import And, Call, Not, Or, Relation, Term
from symprob.terms.tree import walk

DISTINCT = Fraction(1, 10**30)
"""Numbers that are closer than this are compared by algebra, and others by their digits."""


def is_true(statement: Term) -> bool:
    """True only if the statement, which has no unknowns, is defined and holds."""
    return decided(statement) is True


def decided(statement: Term) -> bool | None:
    """Whether the statement is defined and holds, or None if that cannot be told."""
    try:
        return truth(statement)
    except ZeroDivisionError:
        return False
    except NotRational:
        return _decided(statement)


def _decided(statement: Term) -> bool | None:
    from symprob.algebra.symbolic import Translation

    match statement:
        case And(parts) | Or(parts):
            found, settles = set(map(_decided, parts)), isinstance(statement, Or)
            return settles if settles in found else None if None in found else not settles
        case Not(inner):
            return None if (holds := _decided(inner)) is None else not holds
        case Relation(left, operator, right):
            try:
                if operator in COMPARISONS and (gap := approximately(subtract(left, right))) and abs(gap) > DISTINCT:
                    return bool(COMPARISONS[operator](gap, 0))
                condition = Translation().condition(statement)
                return bool(condition.simplify() if condition.is_Relational else condition)
            except (TypeError, ZeroDivisionError):
                return None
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


def approximately(term: Term, digits: int = 40) -> Fraction | None:
    """A real number to so many significant digits. None if the term is not one."""
    from symprob.algebra.symbolic import to_sympy

    value = to_sympy(term).evalf(digits)
    return Fraction(str(value)) if value.is_Float or value.is_Rational else None


def real_root(coefficients: Sequence[Fraction], position: int) -> Term | None:
    """A polynomial's real root, counted from the smallest, with the constant first. None if it has no spelling."""
    import sympy

    from symprob.algebra.solutions import real_roots
    from symprob.algebra.symbolic import NoSpelling

    try:
        return real_roots(sympy.Poly([sympy.Rational(c) for c in reversed(coefficients)], sympy.Dummy()))[position]
    except NoSpelling:
        return None
