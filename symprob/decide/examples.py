"""Choosing, among all the models, one that a person can check: few outcomes, and small fractions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil, floor, lcm
from typing import TYPE_CHECKING

from symprob.algebra.diagram import ALWAYS, Diagram
from symprob.algebra.exact import is_true, reduced
from symprob.decide.cells import Cells
from symprob.decide.encoding import Encoding
from symprob.decide.flows import Flows
from symprob.decide.formulas import Amount, Real, Unknown, as_amount, compared, joined, near, spelt
from symprob.decide.guesses import SIMPLE, guess
from symprob.decide.model import Outcome
from symprob.decide.statements import groups, is_plain
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import ONE, ZERO, number, subtract
from symprob.terms.clock import patiently
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Relation, Term
from symprob.terms.wording import Phrase

if TYPE_CHECKING:
    from symprob.decide.smt import Solution, System

Outcomes = list[tuple[Outcome, Term]]
DENOMINATORS = (2, 4, 3, 5, 10, 6, 8, 20)
PATIENCE = 3.0
PATIENCE_FOR_EACH = 0.25
NO_EXAMPLE = Phrase(
    "there is a model, but its numbers cannot be written down and checked",
    "модель существует, но её числа не удаётся записать и проверить",
    "模型存在，但无法写出并验证其数值",
)


def tidy_model(hypotheses: Hypotheses, statements: Sequence[Term]) -> tuple[Outcomes, dict[Term, Term]]:
    """The outcomes and the symbols' values, for statements that have a model."""
    tables, symbols = [], {}
    for group in groups(statements):
        encoding = Encoding(hypotheses, group)
        if encoding.omitted:
            encoding = Encoding(hypotheses, group, guess(list(filter(is_plain, group))))
        system = encoding.system()
        if encoding.omitted or (solution := system.solve()) is None:
            raise GaveUp(NO_EXAMPLE())
        choice = _Choice(system, solution)
        tables.append([(outcome, _written(weight)) for outcome, weight in _tidy(encoding, choice) if weight])
        symbols |= {symbol: number(value) for symbol, value in encoding.values.items()}
        symbols |= {symbol: _written(choice.solution[unknown]) for symbol, unknown in encoding.symbols.items()}
    return _coupled(tables), symbols


def _tidy(encoding: Encoding, choice: _Choice) -> list[tuple[Outcome, Real]]:
    measure = encoding.measure
    leaves = measure.leaves() if isinstance(measure, Cells) else {}
    with patiently(PATIENCE):
        for unknown in (*encoding.symbols.values(), *measure.factors):
            choice.fix(unknown, [[value] for value in SIMPLE])
        unknowns = [weight for weight in leaves.values() if isinstance(weight, Unknown)]
        left = [weight for weight in unknowns if not choice.meet(weight, [Fraction(0)])]
        grid = lcm(*(weight.denominator for weight in leaves.values() if isinstance(weight, Fraction)))
        for weight in left:
            choice.fix(weight, _grids(grid))
            grid = lcm(grid, near(choice.solution[weight]).denominator)
    if isinstance(measure, Flows):
        return list(measure.paths(lambda flow: near(choice.solution[flow])))
    return [(_outcome(encoding.diagram, cell), choice.solution[weight]) for cell, weight in leaves.items()]


def _written(value: Real) -> Term:
    if (term := spelt(value)) is None:
        raise GaveUp(NO_EXAMPLE())
    return term


class _Choice:
    """Fixes one unknown after another. Only whether each try succeeds matters, so Z3's whims do not show."""

    def __init__(self, system: System, solution: Solution) -> None:
        self.system, self.solution = system, solution
        self.fixed: list[str] = []

    def fix(self, unknown: Unknown, batches: Sequence[Sequence[Fraction]]) -> None:
        """To the first value that is possible, or else to one with few digits."""
        value = self.solution[unknown]
        if not self._solve(compared(unknown, "!=", as_amount(value))):
            return
        for batch in (*batches, *_roundings(near(value))):
            hopeful = len(batch) == 1 or self._solve(joined("or", (compared(unknown, "=", v) for v in batch)))
            if hopeful and self.meet(unknown, batch):
                return
        self.fixed.append(compared(unknown, "=", as_amount(value)))

    def meet(self, amount: Amount, values: Sequence[Fraction]) -> bool:
        for value in values:
            equation = compared(amount, "=", value)
            if solution := self.solution if self.solution[amount] == value else self._solve(equation):
                self.solution = solution
                self.fixed.append(equation)
                return True
        return False

    def _solve(self, formula: str) -> Solution | None:
        with patiently(PATIENCE if self.system.linear else PATIENCE_FOR_EACH):
            return self.system.solve(*self.fixed, formula)
        return None


def _grids(first: int) -> list[list[Fraction]]:
    """Fractions between 0 and 1 for each denominator, from the middle outwards."""
    sizes = dict.fromkeys([*(d for d in DENOMINATORS if first % d == 0), *DENOMINATORS, 100])
    return [sorted((Fraction(k, d) for k in range(1, d)), key=lambda x: abs(2 * x - 1)) for d in sizes]


def _roundings(value: Fraction) -> Iterator[list[Fraction]]:
    for scale in (10**places for places in range(13)):
        yield [Fraction(floor(value * scale), scale), Fraction(ceil(value * scale), scale)]


def _outcome(diagram: Diagram, cell: int) -> Outcome:
    """One outcome in the cell. The facts do not tell its outcomes apart, so that one may have all its weight."""
    outcome = {}
    while cell > ALWAYS:
        name, branches = diagram.branches(cell)
        outcome[name] = next(position for position, branch in enumerate(branches) if branch)
        cell = branches[outcome[name]]
    return outcome


def _coupled(tables: Sequence[Outcomes]) -> Outcomes:
    """One table with these marginals, which have no name in common, and with as few rows as they have together."""
    found: Outcomes = [({}, ONE)]
    for table in tables:
        left, right, found = found[::-1], table[::-1], []
        while left and right:
            (first, a), (second, b) = left.pop(), right.pop()
            shared = a if is_true(Relation(a, "<=", b)) else b
            found.append(({**first, **second}, shared))
            for stack, outcome, weight in ((left, first, a), (right, second, b)):
                if (rest := reduced(subtract(weight, shared))) != ZERO:
                    stack.append((outcome, rest))
    return found
