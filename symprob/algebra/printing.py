"""A value as SymPy prints it, but with Euler's number as `exp(1)` and no limit on digits. This imports SymPy."""

from __future__ import annotations

from fractions import Fraction

import sympy
from sympy.printing.str import StrPrinter

from symprob.algebra.symbolic import Expr, NoSpelling, Translation, from_sympy
from symprob.terms.build import number
from symprob.terms.nodes import Call, Term
from symprob.terms.spelling import plain
from symprob.terms.tree import is_event


class _Printer(StrPrinter):  # type: ignore[misc]
    def __init__(self, translation: Translation, order: str | None = None) -> None:
        super().__init__({"order": order})
        self.translation = translation

    def _print_Rational(self, value: Expr) -> str:
        return plain(number(Fraction(value.p, value.q)))

    _print_Integer = _print_Rational

    def _print_Exp1(self, _: Expr) -> str:
        return "exp(1)"

    def _print_Dummy(self, value: Expr) -> str:
        """What SymPy has no word for, such as P(A) or x_i, keeps the language's spelling."""
        return plain(self.translation.term(value))

    def _print_Function(self, value: Expr) -> str:
        unknown = type(value) in self.translation.terms
        return self._print_Dummy(value) if unknown else str(super()._print_Function(value))


def value_of(term: Term, translation: Translation | None = None) -> Expr:
    """A number or formula, or the condition that describes a set of solutions."""
    translation = translation or Translation()
    if isinstance(term, Call) and term.name == "tuple":
        return sympy.Tuple(*map(translation.expression, term.arguments))
    return translation.condition(term) if is_event(term) else translation.expression(term)


def printed(term: Term) -> str:
    translation = Translation()
    value = value_of(term, translation)
    # SymPy sorts numbers by their size, and would integrate numerically to learn it.
    costly = any(whole.is_number for whole in value.atoms(sympy.Integral, sympy.Sum))
    return str(_Printer(translation, "none" if costly else None).doprint(value))


def typed(value: Expr) -> str | None:
    """A user's SymPy value in the language, if it can be said there. A Float is the decimal that it prints as."""
    if not isinstance(value, sympy.Expr):
        return None
    try:
        return plain(from_sympy(value.xreplace({x: sympy.Rational(str(x)) for x in value.atoms(sympy.Float)})))
    except NoSpelling:
        return None
