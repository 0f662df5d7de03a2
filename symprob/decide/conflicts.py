"""A smallest set of things that cannot all hold."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations, islice
from typing import TypeVar

from symprob.terms.clock import patiently

Item = TypeVar("Item")
MOST_SUBSETS = 200_000
PATIENCE = 3.0


def smallest_conflict(items: Sequence[Item], consistent: Callable[[list[Item]], bool]) -> list[Item]:
    """The items must clash. None of those returned can be left out, and no fewer clash, unless that took too long."""

    def holds(chosen: set[int]) -> bool:
        return consistent([items[i] for i in sorted(chosen)])

    conflict = _minimal(set(), list(range(len(items))), holds)
    with patiently(PATIENCE):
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
    for chosen in islice(subsets, MOST_SUBSETS):
        if not any(outside.isdisjoint(chosen) for outside in outsides):
            grown = needed.union(chosen)
            if not holds(grown):
                return grown
            for other in spare:
                if other not in grown and holds(grown | {other}):
                    grown.add(other)
            outsides.append(everything - grown)
    return conflict
