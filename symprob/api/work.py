"""Answering a whole problem, within limits of time, depth and memory."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

from msgspec.structs import replace

from symprob.answers.solver import Solver
from symprob.answers.verdicts import Unknown, Verdict
from symprob.layout.sheet import Worked
from symprob.terms.clock import time_limit
from symprob.terms.errors import GaveUp, InputError
from symprob.terms.nodes import Record
from symprob.terms.problem import Check, Fact, Find, Part, Problem, Prove, Question, Solve
from symprob.terms.wording import Phrase, Sentence

if TYPE_CHECKING:
    from symprob.answers.figures import Illustrator
    from symprob.marking.marker import Marker

TIMEOUT = 30.0
DEPTH = 20_000
"""Enough for decision diagrams on a few thousand names, and well inside the interpreter's own stack."""
RARELY = (50_000, 20, 100)
"""Thresholds for the garbage collector: terms are many, long-lived, and never in cycles."""

TOO_DEEP = Phrase("the problem is nested too deeply", "в задаче слишком глубокая вложенность", "问题的嵌套层次过深")
NO_MEMORY = Phrase("there is not enough memory", "не хватает памяти", "内存不足")
LIMITS = GaveUp, RecursionError, MemoryError
EXHAUSTED: dict[type[Exception], Phrase] = {RecursionError: TOO_DEEP, MemoryError: NO_MEMORY}

_lock = Lock()
_settings: list[tuple[int, tuple[int, int, int]]] = []


@contextmanager
def guarded() -> Iterator[None]:
    """While any thread is inside, recursion may be deep and collections are rare. The last to leave undoes that."""
    with _lock:
        _settings.append((sys.getrecursionlimit(), gc.get_threshold()))
        sys.setrecursionlimit(max(DEPTH, _settings[0][0]))
        gc.set_threshold(*RARELY)
    try:
        yield
    except RecursionError:
        raise InputError(TOO_DEEP.en) from None
    except MemoryError:
        raise InputError(NO_MEMORY.en) from None
    finally:
        with _lock:
            depth, threshold = _settings.pop()
            sys.setrecursionlimit(depth)
            gc.set_threshold(*threshold)


def work(problem: Problem, strict: bool, timeout: float) -> Worked:
    return Worked(problem, tuple(tuple(_verdicts(part, strict, timeout)) for part in problem.parts))


class _Engines:
    """What answers the questions of one part, each loaded when it is first needed."""

    def __init__(self, facts: tuple[Fact, ...], strict: bool) -> None:
        self.solver, self.strict = Solver(facts), strict

    @cached_property
    def marker(self) -> Marker:
        from symprob.marking.marker import Marker

        return Marker(self.solver, self.strict)

    @cached_property
    def illustrator(self) -> Illustrator:
        from symprob.answers.figures import Illustrator

        return Illustrator(self.solver.facts)

    def verdict(self, question: Question, timeout: float) -> Verdict:
        assert isinstance(question, Find | Prove | Solve | Check)
        with time_limit(timeout):
            return self.marker.mark(question) if isinstance(question, Check) else self.solver.answer(question)

    def figures(self, verdict: Verdict, timeout: float) -> tuple[Record, ...]:
        """They share one time limit, apart from the answer's."""
        with time_limit(timeout):
            return self.illustrator.figures(verdict)


def _verdicts(part: Part, strict: bool, timeout: float) -> Iterator[Verdict]:
    """Work that reaches a limit may be cut off anywhere, so the next question gets new engines."""
    engines = _Engines(part.facts, strict)
    for question in part.questions:
        try:
            verdict = engines.verdict(question, timeout)
        except LIMITS as limit:
            verdict, engines = Unknown(question=question, reason=_reason(limit)), _Engines(part.facts, strict)
        if verdict.question.shows:
            try:
                figures = engines.figures(verdict, timeout)
            except LIMITS as limit:
                from symprob.answers.figures.records import Undrawn

                figures = tuple(Undrawn(kind, _reason(limit)) for kind in dict.fromkeys(verdict.question.shows))
                engines = _Engines(part.facts, strict)
            verdict = replace(verdict, figures=figures)
        yield verdict


def _reason(limit: Exception) -> Sentence:
    return limit.reason if isinstance(limit, GaveUp) else EXHAUSTED[type(limit)]()


def passes(verdict: Verdict) -> bool:
    """Under `strict`, a calculation that is `rounded` says for itself that it does not pass."""
    return bool(getattr(verdict, "passes", verdict.status in ("value", "proved")))
