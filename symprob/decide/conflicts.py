"""A smallest set of things that cannot all hold."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from itertools import combinations
from typing import TypeVar

from symprob.terms.effort import optional, spend

Item = TypeVar("Item")
STEPS_TO_SHRINK = 3000
MOST_TESTED, TESTS_OF_EACH = 5000, 20
"""How many items all the tests of a LONG conflict may have together: so many, and so many more for each item."""
LONG = 30


class _Enough(Exception):
    """To show that each member of a long conflict is needed takes a test for each, which is quadratic."""


def smallest_conflict(
    items: Sequence[Item], consistent: Callable[[list[Item]], bool], *suspects: Collection[Item]
) -> list[Item]:
    """The items must clash. None of those returned can be left out, and none fewer clash, as far as was searched.

    The search starts from the first set of suspects that clash.
    """
    conflict, tested = set(range(len(items))), 0

    def holds(chosen: set[int]) -> bool:
        nonlocal conflict, tested
        spend(0.05 * len(chosen))
        if (tested := tested + len(chosen)) > MOST_TESTED + TESTS_OF_EACH * len(items) and len(conflict) > LONG:
            raise _Enough
        if consistent([items[i] for i in sorted(chosen)]):
            return True
        conflict = min(chosen, conflict, key=len)
        return False

    with suppress(_Enough):
        for some in filter(None, suspects):
            if not holds({i for i, item in enumerate(items) if item in some}):
                break
        conflict = _minimal(set(), sorted(conflict), holds)
        with optional(STEPS_TO_SHRINK):
            conflict = _fewest(len(items), conflict, holds)
    return [items[i] for i in sorted(conflict)]


def _minimal(kept: set[int], candidates: list[int], holds: Callable[[set[int]], bool]) -> set[int]:
    """Junker's QuickXplain: halving finds a short conflict among many candidates with few tests."""
    if len(candidates) == 1:
        return set(candidates)
    first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
    late = _minimal(kept | set(first), second, holds) if holds(kept | set(first)) else set()
    return late | (_minimal(kept | late, first, holds) if not late or holds(kept | late) else set())


def _fewest(size: int, conflict: set[int], holds: Callable[[set[int]], bool]) -> set[int]:
    """Every conflict has a member outside each consistent set, so only sets that do need be tried."""
    everything = set(range(size))
    needed = {i for i in conflict if holds(everything - {i})}
    spare = sorted(everything - needed)
    outsides: list[set[int]] = []
    subsets = (chosen for extra in range(len(conflict) - len(needed)) for chosen in combinations(spare, extra))
    for chosen in subsets:
        spend(0.002 * (1 + len(outsides) / 10))
        if not any(outside.isdisjoint(chosen) for outside in outsides):
            grown = needed.union(chosen)
            if not holds(grown):
                return grown
            for other in spare:
                if other not in grown and holds(grown | {other}):
                    grown.add(other)
            outsides.append(everything - grown)
    return conflict
