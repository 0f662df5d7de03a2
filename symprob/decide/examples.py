"""Choosing, among all the models, one that a person can check: few outcomes, and small fractions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain
from math import ceil, floor, lcm
from typing import TYPE_CHECKING

from symprob.algebra.diagram import ALWAYS, Diagram
from symprob.algebra.exact import in_closed_form, is_true, reduced
from symprob.decide.encoding.cells import Cells
from symprob.decide.encoding.constraints import Encoding
from symprob.decide.encoding.flows import Flows
from symprob.decide.encoding.polynomials import Amount, Real, Unknown, as_amount, compared, joined, near, spelt
from symprob.decide.guesses import SIMPLE, guess
from symprob.decide.model import Outcome
from symprob.decide.statements import groups, is_plain
from symprob.decide.urns import small_urn
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import ONE, ZERO, number, subtract
from symprob.terms.effort import optional
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Relation, Term
from symprob.terms.statements import Disjoint, Partition
from symprob.terms.wording import Phrase

if TYPE_CHECKING:
    from symprob.decide.smt import Solution, System

Outcomes = list[tuple[Outcome, Term]]
DENOMINATORS = (2, 4, 3, 5, 10, 6, 8, 12, 20, 100)
SHORT_TABLE = 8
STEPS_TO_TIDY, STEPS_FOR_EACH = 3000, 300
NO_EXAMPLE = Phrase(
    "there is a model, but its numbers cannot be written down and checked",
    "модель существует, но её числа не удаётся записать и проверить",
    "模型存在，但无法写出并验证其数值",
)


def tidy_model(hypotheses: Hypotheses, statements: Sequence[Term]) -> tuple[Outcomes, dict[Term, Term]]:
    """The outcomes and the symbols' values, for statements that have a model."""
    tables: list[Outcomes] = []
    symbols: dict[Term, Term] = {}
    for group in groups(statements):
        if urn := small_urn(hypotheses.diagram, group):
            tables.append(
                [(_outcome(hypotheses.diagram, cell), number(weight)) for cell, weight in urn.items() if weight]
            )
            continue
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
    with optional(STEPS_TO_TIDY):
        for unknown in encoding.symbols.values():
            choice.fix(unknown, [[value] for value in SIMPLE])
        # A factor of 0 or 1 halves the table, which is worth more than symmetry once that is long.
        ends = (Fraction(1), Fraction(0)) if len(leaves) > SHORT_TABLE else ()
        for unknown in measure.factors:
            choice.fix(unknown, [[value] for value in dict.fromkeys((*ends, *SIMPLE))])
        for unknown in dict.fromkeys(encoding.branches) if leaves else ():
            choice.fix(unknown, _grids(1))
        unknowns = [weight for weight in leaves.values() if isinstance(weight, Unknown)]
        left = [weight for weight in unknowns if not choice.empty(weight)]
        grid = lcm(*(weight.denominator for weight in leaves.values() if isinstance(weight, Fraction)))
        for weight in left:
            choice.fix(weight, _grids(grid))
            grid = lcm(grid, near(choice.solution[weight]).denominator)
    if isinstance(measure, Flows):
        return list(measure.paths(lambda flow: near(choice.solution[flow])))
    return [(_outcome(encoding.diagram, cell), choice.solution[weight]) for cell, weight in leaves.items()]


def _written(value: Real) -> Term:
    if (term := spelt(value)) is None or not in_closed_form(term):
        raise GaveUp(NO_EXAMPLE())
    return term


class _Choice:
    """Fixes one unknown after another. Only whether each try succeeds matters, so Z3's whims do not show."""

    def __init__(self, system: System, solution: Solution) -> None:
        self.system, self.solution = system, solution
        self.fixed: list[str] = []

    def fix(self, unknown: Unknown, batches: Iterable[Sequence[Fraction]]) -> None:
        """To the first value that is possible, or else to one with few digits."""
        value = self.solution[unknown]
        with optional(STEPS_TO_TIDY if self.system.linear else STEPS_FOR_EACH):
            if self._solve(compared(unknown, "!=", as_amount(value))):
                for batch in chain(batches, _roundings(near(value))):
                    hopeful = len(batch) == 1 or self._solve(joined("or", (compared(unknown, "=", v) for v in batch)))
                    if hopeful and self._meet(unknown, batch):
                        return
        self.fixed.append(compared(unknown, "=", as_amount(value)))

    def empty(self, weight: Unknown) -> bool:
        """Make the weight 0 if it can be."""
        with optional(STEPS_TO_TIDY if self.system.linear else STEPS_FOR_EACH):
            return self._meet(weight, [Fraction(0)])
        return False

    def _meet(self, amount: Amount, values: Sequence[Fraction]) -> bool:
        for value in values:
            equation = compared(amount, "=", value)
            if solution := self.solution if self.solution[amount] == value else self._solve(equation):
                self.solution = solution
                self.fixed.append(equation)
                return True
        return False

    def _solve(self, formula: str) -> Solution | None:
        return self.system.solve(*self.fixed, formula)


def _grids(first: int) -> Iterator[Sequence[Fraction]]:
    return map(_grid, dict.fromkeys([*(size for size in DENOMINATORS if first % size == 0), *DENOMINATORS]))


@cache
def _grid(size: int) -> Sequence[Fraction]:
    """The fractions between 0 and 1 with this denominator, from the middle outwards."""
    return [Fraction(k, size) for k in sorted(range(1, size), key=lambda k: abs(2 * k - size))]


def _roundings(value: Fraction) -> Iterator[list[Fraction]]:
    for scale in (10**places for places in range(13)):
        yield [Fraction(floor(value * scale), scale), Fraction(ceil(value * scale), scale)]


def _outcome(diagram: Diagram, cell: int) -> Outcome:
    """One outcome in the cell. The facts do not tell its outcomes apart, so that one may have all its weight."""
    outcome: dict[Term, int] = {}
    while cell > ALWAYS:
        name, branches = diagram.branches(cell)
        position, cell = next((position, branch) for position, branch in enumerate(branches) if branch)
        if isinstance(name, Partition | Disjoint):
            outcome |= dict.fromkeys(name.events[position : position + 1], 0)
        else:
            outcome[name] = position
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
