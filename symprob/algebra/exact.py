"""Exact numbers that need not be rational."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symprob.algebra.evaluate import NotRational, constant, truth
from symprob.terms.build import number
from symprob.terms.nodes import And, Not, Or, Relation, Term


def is_true(statement: Term) -> bool:
    """True only if the statement, which has no unknowns, is defined and holds."""
    try:
        return truth(statement)
    except ZeroDivisionError:
        return False
    except NotRational:
        return _decided(statement) is True


def _decided(statement: Term) -> bool | None:
    from symprob.algebra.symbolic import Translation

    match statement:
        case And(parts) | Or(parts):
            found, settles = set(map(_decided, parts)), isinstance(statement, Or)
            return settles if settles in found else None if None in found else not settles
        case Not(inner):
            return None if (holds := _decided(inner)) is None else not holds
        case Relation():
            try:
                condition = Translation().condition(statement)
                return bool(condition.simplify() if condition.is_Relational else condition)
            except (TypeError, ZeroDivisionError):
                return None
    return None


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
    """A polynomial's real root, counted from the smallest, with the constant first. None if it has no closed form."""
    import sympy

    from symprob.algebra.solutions import in_radicals
    from symprob.algebra.symbolic import NoSpelling, from_sympy

    polynomial = sympy.Poly([sympy.Rational(c) for c in reversed(coefficients)], sympy.Dummy())
    try:
        return from_sympy(in_radicals(list(dict.fromkeys(polynomial.real_roots()))[position]))
    except NoSpelling:
        return None
