"""Formulas as a JavaScript function, printed by SymPy. This imports SymPy."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

import sympy
from sympy.logic.boolalg import BooleanAtom
from sympy.printing.jscode import jscode

from symprob.algebra.symbolic import Expr, Translation
from symprob.terms.nodes import Term


class Script:
    """A function of the inputs, in their order, built a constant at a time. No name of the user's reaches its text."""

    def __init__(self, inputs: Mapping[Term, Fraction]) -> None:
        self.translation = Translation()
        self.parameters = sympy.symbols(f"g:{len(inputs)}")
        self.translation.symbols |= dict(zip(inputs, self.parameters, strict=True))
        self.start: dict[Expr, Expr] = {
            self.translation.symbols[name]: sympy.Float(float(inputs[name])) for name in inputs
        }
        self.constants: dict[Expr, Expr] = {}

    def formula(self, term: Term) -> Expr:
        return self.named(self.translation.expression(term))

    def named(self, value: Expr) -> Expr:
        """A constant of the function that holds this value."""
        if value not in self.constants:
            self.constants[value] = name = sympy.Symbol(f"c{len(self.constants)}")
            self.start[name] = sympy.Float(self.initially(value))
        return self.constants[value]

    def most(self, a: Expr, b: Expr) -> Expr:
        return self.named(sympy.Max(a, b, evaluate=False))

    def least(self, a: Expr, b: Expr) -> Expr:
        return self.named(sympy.Min(a, b, evaluate=False))

    def initially(self, value: Expr) -> float:
        return float(value.xreplace(self.start) if isinstance(value, sympy.Basic) else value)

    def condition(self, statement: Term) -> Expr:
        """A sum of floats that is all but 0 counts as 0."""
        return self.translation.condition(statement).replace(lambda part: part.is_Relational, _tolerant)

    def function(self, **results: list[Expr]) -> str:
        """It returns an object with an array under each of these keys."""
        lines = [f"const {name} = {jscode(value)};" for value, name in self.constants.items()]
        arrays = (f"{key}: [{', '.join(map(_code, values))}]" for key, values in results.items())
        return (
            "\n  ".join([f"({', '.join(map(str, self.parameters))}) => {{", *lines, f"return {{{', '.join(arrays)}}};"])
            + "\n}"
        )


def _tolerant(relation: Expr) -> Expr:
    difference = relation.lhs - relation.rhs
    return relation.func(sympy.floor(difference * 1e12 + 0.5), 0, evaluate=False) if difference.is_Add else relation


def _code(value: Expr) -> str:
    return str(value).lower() if isinstance(value, BooleanAtom) else str(jscode(value))
