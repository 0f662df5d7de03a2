"""The calls to Z3. Importing this module imports Z3, so callers do it when they first need to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import cbrt, inf
from random import Random
from threading import local
from typing import Any

import z3

from symprob.algebra.exact import real_root
from symprob.decide.encoding.polynomials import UNIT, Amount, Real, Root, Unknown, degree, joined, numeral, written
from symprob.terms.clock import seconds_left
from symprob.terms.effort import spend, steps_left
from symprob.terms.errors import GaveUp
from symprob.terms.wording import Phrase

UNDECIDED = Phrase(
    "the solver Z3 could not decide ({reason})",
    "решатель Z3 не смог дать ответ ({reason})",
    "Z3 求解器无法判定（{reason}）",
)
HIGHEST_DEGREE = 6
FIRST_TRY = 80_000
"""The ticks that each method has on its first turn. Z3 counts its own work in ticks."""
TICKS_IN_A_STEP = 2000
SLOWING = 30_000
"""A nonlinear search slows down as its numbers grow: n times so many ticks cost about n³ steps."""
LARGEST_LIMIT = 2**32 - 1


_thread = local()


class _Z3:
    """A context of Z3's, which one thread uses, and the ticks that it has counted."""

    def __init__(self) -> None:
        self.context, self.ticks = z3.Context(), 0

    def check(self, solver: Any, extra: Any, linear: bool, most_ticks: float = inf) -> Any:
        """Z3's verdict within so many ticks. Raises GaveUp if the work or the time in hand runs out."""
        spend(0.3)
        solver.add(extra)
        affordable = TICKS_IN_A_STEP * steps_left() if linear else SLOWING * cbrt(steps_left())
        solver.set(rlimit=_as_limit(min(most_ticks, affordable)), timeout=_as_limit(1000 * seconds_left()))
        verdict = solver.check()
        if verdict == z3.unknown and solver.reason_unknown() == "interrupted from keyboard":
            raise KeyboardInterrupt  # Z3 takes Ctrl-C for itself while it runs
        with suppress(z3.Z3Exception):  # There is no count until it is above 0.
            ticks = solver.statistics().get_key_value("rlimit count") - self.ticks
            self.ticks += ticks
            spend(ticks / TICKS_IN_A_STEP + (0 if linear else (ticks / SLOWING) ** 3))
        return verdict


def start_afresh() -> None:
    """Which solution Z3 finds, and how soon, depends on all that it has been asked before. This makes it forget."""
    _thread.z3 = _Z3()
    _nlsat.cache_clear()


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
        if not hasattr(_thread, "z3"):
            start_afresh()
        self._z3: _Z3 = _thread.z3
        self._context, self.linear, self._levers = self._z3.context, linear, levers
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
        attempts = self._attempts()
        while True:
            solver, ticks, guess = next(attempts)
            verdict = self._z3.check(
                self._loaded(solver), self._parsed([*formulas, *guess]) if guess else extra, False, ticks
            )
            if verdict == z3.sat:
                return Solution(self, solver.model())
            if verdict == z3.unsat and not guess:
                return None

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
        solver.add(z3.ForAll([self.term(unknown) for unknown in unknowns], closed) if unknowns else closed)
        return self._run(self._loaded(solver) if solving else solver, self._parsed(formulas))

    def _run(self, solver: Any, extra: Any) -> Solution | None:
        verdict = self._z3.check(solver, extra, self.linear)
        if verdict == z3.unknown:
            if solver.reason_unknown() == "canceled":
                raise KeyboardInterrupt  # Some solvers have one word for this and for a limit, and none was reached.
            raise GaveUp(UNDECIDED(reason=solver.reason_unknown()))
        return Solution(self, solver.model()) if verdict == z3.sat else None

    def _attempts(self) -> Iterator[tuple[Any, float, list[str]]]:
        """The work that a nonlinear problem takes hangs on luck, so several methods take turns of growing length."""
        draw = Random(0)
        for turn in count():
            ticks = FIRST_TRY * 2 ** (turn / 2)
            yield _nlsat(self._context, turn).solver(), ticks, []
            yield z3.SolverFor("QF_NIRA" if turn % 2 else "ALL", ctx=self._context), ticks, []
            for _ in range(6 if self._levers else 0):
                chosen = draw.sample(self._levers, draw.randint(len(self._levers) // 2, len(self._levers)))
                values = (Fraction(draw.randint(0, 4), draw.choice((4, 5, 20))) for _ in chosen)
                guess = [f"(= {lever.text} {numeral(value)})" for lever, value in zip(chosen, values, strict=True)]
                yield _nlsat(self._context, turn).solver(), ticks / 6, guess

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


def _as_limit(amount: float) -> int:
    """A little more, so that our own limit is passed when Z3 stops at it."""
    return int(min(amount + 2, LARGEST_LIMIT))


def _fraction(value: Any) -> Fraction:
    top, _, bottom = value.as_string().partition("/")
    return Fraction(Decimal(top)) / Fraction(Decimal(bottom or 1))


def _real(value: Any) -> Real:
    if not z3.is_algebraic_value(value):
        return _fraction(value)
    coefficients, position = [_fraction(c) for c in value.poly()], value.index() - 1
    return Root(_fraction(value.approx(40)), value.sexpr(), lambda: real_root(coefficients, position))
