"""Answering a whole problem, within limits of time, depth and memory."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock

from msgspec.structs import replace

from symprob.answers.solver import Solver
from symprob.answers.verdicts import Unknown, Verdict
from symprob.layout.sheet import Worked
from symprob.terms.clock import time_limit
from symprob.terms.errors import GaveUp, InputError
from symprob.terms.nodes import Record
from symprob.terms.problem import Check, Find, Part, Problem, Prove, Solve
from symprob.terms.wording import Phrase

TIMEOUT = 30.0
DEPTH = 20_000
"""Enough for decision diagrams on a few thousand names, and well inside the interpreter's own stack."""
RARELY = (50_000, 20, 100)
"""Thresholds for the garbage collector: terms are many, long-lived, and never in cycles."""

TOO_DEEP = Phrase("the problem is nested too deeply", "в задаче слишком глубокая вложенность", "问题的嵌套层次过深")
NO_MEMORY = Phrase("there is not enough memory", "не хватает памяти", "内存不足")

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


def _verdicts(part: Part, strict: bool, timeout: float) -> Iterator[Verdict]:
    solver = Solver(part.facts)

    @cache
    def marker() -> Callable[[Check], Verdict]:
        from symprob.marking.marker import Marker

        return Marker(solver, strict).mark

    @cache
    def illustrator() -> Callable[[Verdict, float], tuple[Record, ...]]:
        from symprob.answers.figures import Illustrator

        return Illustrator(part.facts).figures

    for question in part.questions:
        assert isinstance(question, Find | Prove | Solve | Check)
        try:
            with time_limit(timeout):
                verdict = marker()(question) if isinstance(question, Check) else solver.answer(question)
        except GaveUp as limit:
            verdict = Unknown(question=question, reason=limit.reason)
        except RecursionError:
            verdict = Unknown(question=question, reason=TOO_DEEP())
        except MemoryError:
            verdict = Unknown(question=question, reason=NO_MEMORY())
        yield replace(verdict, figures=illustrator()(verdict, timeout)) if verdict.question.shows else verdict


def passes(verdict: Verdict) -> bool:
    """Under `strict`, a calculation that is `rounded` says for itself that it does not pass."""
    return bool(getattr(verdict, "passes", verdict.status in ("value", "proved")))
