"""Limits on work that an answer can do without. It is counted and not timed, so a busy machine prints the same.

A step is as much work as takes about a millisecond.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from math import inf

from symprob.terms.clock import seconds_left
from symprob.terms.errors import GaveUp
from symprob.terms.wording import Phrase

TOO_MUCH_WORK = Phrase("it would take too much work", "потребовалось бы слишком много вычислений", "所需计算量过大")

_left: ContextVar[float] = ContextVar("steps left", default=inf)


@contextmanager
def optional(steps: float) -> Iterator[None]:
    """The block is dropped if it takes more steps, or reaches any other limit. An outer block pays for it too."""
    outer = _left.get()
    allowed = min(outer, steps)
    _left.set(allowed)
    try:
        with suppress(GaveUp):
            yield
    finally:
        _left.set(outer if outer == inf else outer - allowed + _left.get())


def steps_left() -> float:
    return _left.get()


def spend(steps: float) -> None:
    """Raises GaveUp when the steps or the question's time have run out, so long loops call this."""
    seconds_left()
    _left.set(left := _left.get() - steps)
    if left <= 0:
        raise GaveUp(TOO_MUCH_WORK())
