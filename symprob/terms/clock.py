"""The time limit on the question in hand, and its progress."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic

from symprob.terms.errors import GaveUp
from symprob.terms.watchdog import Stopped, watch
from symprob.terms.wording import Phrase

OUT_OF_TIME = Phrase(
    "the time limit of {seconds} s was reached",
    "истекло отведённое время ({seconds} с)",
    "已达到 {seconds} 秒的时间上限",
)

_limit: ContextVar[tuple[float, float]] = ContextVar("limit", default=(inf, inf))
watcher: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("watcher", default=None)
"""Told of long work: what it is, how much is done, and out of how much."""


GRACE = 0.5
"""Seconds past the limit in which the work may still notice it, and end in good order."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """An inner limit never outlasts an outer one. Work that ignores the outermost is cut off, with Stopped."""
    outer, deadline = _limit.get(), monotonic() + seconds
    token = _limit.set(min(outer, (deadline, seconds)))
    caller = sys._getframe(2)  # beyond this frame and that of `__enter__`
    guard = watch(deadline + GRACE, caller) if outer[0] == inf > deadline else None
    try:
        yield
    finally:
        _limit.reset(token)
        if guard:
            guard.end()
            if guard.stopped:
                raise Stopped(OUT_OF_TIME(seconds=f"{seconds:g}") if monotonic() > deadline else None)


def out_of_time() -> GaveUp:
    return GaveUp(OUT_OF_TIME(seconds=f"{_limit.get()[1]:g}"))


def seconds_left() -> float:
    """Raises GaveUp when there are none, so long loops call this."""
    left = _limit.get()[0] - monotonic()
    if left <= 0:
        raise out_of_time()
    return left


def progress(task: str, done: int, total: int) -> None:
    seconds_left()
    if report := watcher.get():
        report(task, done, total)
