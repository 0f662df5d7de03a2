"""Formulas as a JavaScript function, printed by SymPy. This imports SymPy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache
from math import prod

import sympy
from sympy.logic.boolalg import BooleanAtom
from sympy.printing.jscode import JavascriptCodePrinter

from symprob.algebra.symbolic import Expr, Translation
from symprob.terms.nodes import Term

IN_FLOATS: dict[type, Callable[[Iterable[float]], float]] = {
    sympy.Add: sum,
    sympy.Mul: prod,
    sympy.Max: max,
    sympy.Min: min,
}


class Script:
    """A function of the inputs, in their order, built a constant at a time. No name of the user's reaches its text."""

    def __init__(self, inputs: Mapping[Term, Fraction]) -> None:
        self.translation = Translation()
        self.parameters = sympy.symbols(f"g:{len(inputs)}")
        self.translation.symbols |= dict(zip(inputs, self.parameters, strict=True))
        self.start = {self.translation.symbols[name]: float(value) for name, value in inputs.items()}
        self.constants: dict[Expr, Expr] = {}

    def formula(self, term: Term) -> Expr:
        return self.named(self.translation.expression(term))

    def named(self, value: Expr) -> Expr:
        """A constant of the function that holds this value."""
        if value not in self.constants:
            self.constants[value] = name = sympy.Symbol(f"c{len(self.constants)}")
            self.start[name] = self.initially(value)
        return self.constants[value]

    def most(self, a: Expr, b: Expr) -> Expr:
        return self.named(sympy.Max(a, b, evaluate=False))

    def least(self, a: Expr, b: Expr) -> Expr:
        return self.named(sympy.Min(a, b, evaluate=False))

    def initially(self, value: Expr) -> float:
        """The value before any input has moved. Plain floats are many times as quick as SymPy's."""
        if not isinstance(value, sympy.Basic) or value.is_Number:
            return float(value)
        if value in self.start:
            return self.start[value]
        if type(value) in IN_FLOATS:
            return IN_FLOATS[type(value)](map(self.initially, value.args))
        return float(value.xreplace({name: sympy.Float(self.start[name]) for name in value.free_symbols}))

    def condition(self, statement: Term) -> Expr:
        """A sum of floats that is all but 0 counts as 0."""
        return self.translation.condition(statement).replace(lambda part: part.is_Relational, _tolerant)

    def function(self, **results: list[Expr]) -> str:
        """It returns an object with an array under each of these keys."""
        printer = JavascriptCodePrinter({"order": "none"})

        @cache
        def code(value: Expr) -> str:
            return str(value).lower() if isinstance(value, BooleanAtom) else str(printer.doprint(value))

        lines = [f"const {name} = {code(value)};" for value, name in self.constants.items()]
        arrays = (f"{key}: [{', '.join(map(code, values))}]" for key, values in results.items())
        return (
            "\n  ".join([f"({', '.join(map(str, self.parameters))}) => {{", *lines, f"return {{{', '.join(arrays)}}};"])
            + "\n}"
        )


def _tolerant(relation: Expr) -> Expr:
    difference = relation.lhs - relation.rhs
    return relation.func(sympy.floor(difference * 1e12 + 0.5), 0, evaluate=False) if difference.is_Add else relation
