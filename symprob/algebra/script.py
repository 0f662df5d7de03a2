"""Formulas as a JavaScript function, printed by SymPy. This imports SymPy."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

import sympy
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
        return self.translation.condition(statement)

    def function(self, **results: list[Expr]) -> str:
        """It returns an object with an array under each of these keys."""
        lines = [f"const {name} = {jscode(value)};" for value, name in self.constants.items()]
        arrays = (f"{key}: [{', '.join(map(jscode, values))}]" for key, values in results.items())
        return (
            "\n  ".join([f"({', '.join(map(str, self.parameters))}) => {{", *lines, f"return {{{', '.join(arrays)}}};"])
            + "\n}"
        )
