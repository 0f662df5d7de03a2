"""The calls to Z3. Importing this module imports Z3, so callers do it when they first need to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import count
from random import Random
from threading import local
from typing import Any

import z3

from symprob.algebra.exact import real_root
from symprob.decide.formulas import UNIT, Amount, Real, Root, Unknown, degree, joined, numeral, written
from symprob.terms.clock import out_of_time, seconds_left
from symprob.terms.errors import GaveUp
from symprob.terms.wording import Phrase

UNDECIDED = Phrase(
    "the solver Z3 could not decide ({reason})",
    "решатель Z3 не смог дать ответ ({reason})",
    "Z3 求解器无法判定（{reason}）",
)
HIGHEST_DEGREE = 6
FIRST_TRY = 0.1
MOST_SECONDS = 1_000_000
_thread = local()


class Solution:
    def __init__(self, system: System, model: Any) -> None:
        self._system, self._model = system, model

    def __getitem__(self, amount: Amount) -> Real:
        if isinstance(amount, Fraction):
            return amount
        return self._value(self._system.term(amount), degree(amount))

    def ratio(self, top: Amount, bottom: Amount) -> Real:
        return self._value(self._system.term(top) / self._system.term(bottom), degree(top) + degree(bottom))

    def _value(self, term: Any, power: int) -> Real:
        # Z3 cannot be stopped while it evaluates, and it takes very long over products of roots of high degree.
        values = [self._model[name] for name in self._model.decls()] if power > HIGHEST_DEGREE else []
        if any(z3.is_algebraic_value(value) and len(value.poly()) > HIGHEST_DEGREE + 1 for value in values):
            raise GaveUp(UNDECIDED(reason="algebraic numbers"))
        return _real(self._model.eval(term, model_completion=True))


class System:
    """A script that is asked many questions. `levers` are unknowns that, once fixed, leave little to search."""

    def __init__(self, script: str, linear: bool, levers: Sequence[Unknown] = (), scaled: bool = False) -> None:
        if not hasattr(_thread, "context"):
            _thread.context = z3.Context()
        self._context, self.linear, self._levers = _thread.context, linear, levers
        self._parser = z3.ParserContext(self._context)
        unit = f"(declare-const {UNIT} Real)(assert (> {UNIT} 0.0))" if scaled else f"(define-fun {UNIT} () Real 1.0)"
        self._assertions = list(self._parser.from_string(unit + script))
        self._terms: dict[Amount, Any] = {}
        self._incremental: Any = None

    def term(self, amount: Amount) -> Any:
        if amount not in self._terms:
            self._terms[amount] = self._parser.from_string(f"(assert (>= {written(amount)} 0.0))")[0].arg(0)
        return self._terms[amount]

    def solve(self, *formulas: str) -> Solution | None:
        """A solution that meets the formulas too, or None if there is none."""
        extra = self._parsed(formulas)
        if self.linear:
            if self._incremental is None:
                self._incremental = self._loaded(z3.SimpleSolver(ctx=self._context))
            solver = self._incremental
            solver.push()
            try:
                return self._run(solver, extra)
            finally:
                solver.pop()
        for solver, seconds, guess in self._attempts():
            verdict = _check(self._loaded(solver), self._parsed([*formulas, *guess]) if guess else extra, seconds)
            if verdict == z3.sat:
                return Solution(self, solver.model())
            if verdict == z3.unsat and not guess:
                return None
        raise out_of_time()

    def supremum(self, objective: Amount, *formulas: str) -> Fraction | None:
        """Of a linear system that has a solution. None if there is no upper bound."""
        optimiser = self._loaded(z3.Optimize(ctx=self._context))
        handle = optimiser.maximize(self.term(objective))
        self._run(optimiser, self._parsed(formulas))
        infinite, value, _ = map(_fraction, handle.upper_values())
        return None if infinite else value

    def solve_against_all(
        self, unknowns: Sequence[Unknown], never: str, formulas: Sequence[str], solving: bool
    ) -> Solution | None:
        """A solution of the formulas, and of the script if `solving`, at which no other values of these unknowns
        solve the script and meet `never`."""
        closed = z3.Not(z3.And(*self._assertions, self._parsed([never])))
        solver = z3.Then("simplify", "qe-light", "nlqsat", ctx=self._context).solver()
        solver.add(z3.ForAll([self.term(unknown) for unknown in unknowns], closed))
        return self._run(self._loaded(solver) if solving else solver, self._parsed(formulas))

    def _run(self, solver: Any, extra: Any) -> Solution | None:
        verdict = _check(solver, extra, MOST_SECONDS)
        if verdict == z3.unknown:
            reason = solver.reason_unknown()
            if reason == "canceled" and seconds_left() > FIRST_TRY:
                raise KeyboardInterrupt  # some solvers have one word for it and for the end of their time
            raise out_of_time() if reason in ("timeout", "canceled") else GaveUp(UNDECIDED(reason=reason))
        return Solution(self, solver.model()) if verdict == z3.sat else None

    def _attempts(self) -> Iterator[tuple[Any, float, list[str]]]:
        """The time that a nonlinear problem takes hangs on luck, so several methods take turns of growing length."""
        draw = Random(0)
        for turn in count():
            seconds = FIRST_TRY * 2 ** (turn / 2)
            yield _nlsat(self._context, turn).solver(), seconds, []
            yield z3.SolverFor("QF_NIRA" if turn % 2 else "ALL", ctx=self._context), seconds, []
            for _ in range(6 if self._levers else 0):
                chosen = draw.sample(self._levers, draw.randint(len(self._levers) // 2, len(self._levers)))
                values = (Fraction(draw.randint(0, 4), draw.choice((4, 5, 20))) for _ in chosen)
                guess = [f"(= {lever.text} {numeral(value)})" for lever, value in zip(chosen, values, strict=True)]
                yield _nlsat(self._context, turn).solver(), seconds / 6, guess

    def _loaded(self, solver: Any) -> Any:
        solver.add(self._assertions)
        return solver

    def _parsed(self, formulas: Sequence[str]) -> Any:
        return self._parser.from_string(f"(assert {joined('and', formulas)})")[0]


@lru_cache(maxsize=16)
def _nlsat(context: Any, seed: int) -> Any:
    expanded = z3.With("simplify", som=True, ctx=context)
    search = z3.With("qfnra-nlsat", seed=seed, shuffle_vars=bool(seed), ctx=context)
    return z3.Then("simplify", "propagate-values", "solve-eqs", expanded, search, ctx=context)


def _check(solver: Any, extra: Any, seconds: float) -> Any:
    solver.add(extra)
    solver.set(timeout=int(1000 * min(seconds, seconds_left())) + 1)
    verdict = solver.check()
    if verdict == z3.unknown and solver.reason_unknown() == "interrupted from keyboard":
        raise KeyboardInterrupt  # Z3 takes Ctrl-C for itself while it runs
    return verdict


def _fraction(value: Any) -> Fraction:
    top, _, bottom = value.as_string().partition("/")
    return Fraction(Decimal(top)) / Fraction(Decimal(bottom or 1))


def _real(value: Any) -> Real:
    if not z3.is_algebraic_value(value):
        return _fraction(value)
    coefficients, position = [_fraction(c) for c in value.poly()], value.index() - 1
    return Root(_fraction(value.approx(40)), value.sexpr(), lambda: real_root(coefficients, position))
