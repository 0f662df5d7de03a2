"""The numbers on a figure, and how they are spelt."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from symprob.algebra.evaluate import constant
from symprob.answers.figures.records import Known
from symprob.answers.solver import Solver
from symprob.kernel.context import Rejected
from symprob.terms.build import number
from symprob.terms.nodes import Number, Probability, Ratio, Statistic, Term
from symprob.terms.numbers import spelt
from symprob.terms.problem import Fact
from symprob.terms.tree import contains


class Calculator:
    """The values of quantities under some facts, without proofs. The figures of a question ask for the same ones."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self.solver = Solver(facts)
        self._values: dict[Term, Term | None] = {}

    def value(self, quantity: Term) -> Term | None:
        """A number, or a formula in the problem's symbols."""
        if quantity not in self._values:
            try:
                value = self.solver.value(quantity)
            except Rejected:
                value = None
            self._values[quantity] = None if value is None or contains(value, Probability, Statistic) else value
        return self._values[quantity]


def alike(chances: list[Known]) -> list[Known]:
    """Branches from one point are spelt alike: all as fractions, in per cent or over one denominator, if one is."""
    exact = [value for chance in chances if (value := constant(chance.value)) is not None]
    spellings = [chance.value for chance in chances]
    if len(exact) < len(chances):
        return chances
    if Ratio in map(type, spellings):
        spellings = [each if isinstance(each, Ratio) else number(x) for each, x in zip(spellings, exact, strict=True)]
    for model in spellings:
        if isinstance(model, Number) and model.spelling.endswith("%"):
            numbers = [spelt(100 * value, True) for value in exact]
            if all(isinstance(each, Number) for each in numbers):
                spellings = [_per_cent(each) for each in numbers if isinstance(each, Number)]
        elif isinstance(model, Ratio) and model != number(constant(model) or 0):
            below = constant(model.denominator) or Fraction(1)
            if all((value * below).denominator == 1 for value in exact):
                spellings = [Ratio(number(value * below), model.denominator) for value in exact]
    return [Known(chance.quantity, spelling) for chance, spelling in zip(chances, spellings, strict=True)]


def _per_cent(hundredths: Number) -> Term:
    return Number(hundredths.value / 100, f"{hundredths.spelling or hundredths.value}%")
