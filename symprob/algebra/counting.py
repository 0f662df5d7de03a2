"""Counting outcomes without listing them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import factorial

from symprob.algebra.tables import within_limit
from symprob.terms.clock import progress, seconds_left
from symprob.terms.statements import Value

Ways = Mapping[int, int]
"""In how many ways each total comes about."""


def convolution(summands: Sequence[Ways]) -> Ways:
    """The ways for the sum."""
    found: Ways = {0: 1}
    kinds = Counter(tuple(sorted(ways.items())) for ways in summands)
    for done, (items, times) in enumerate(kinds.items()):
        progress("adding up variables", done, len(kinds))
        compact = times > 1 and items[-1][0] - items[0][0] <= 100 * len(items)
        for ways in [_repeated(items, times)] if compact else [dict(items)] * times:
            found = _added(found, ways)
    return found


def _added(first: Ways, second: Ways) -> Ways:
    within_limit(min(len(first) * len(second), max(first) + max(second) - min(first) - min(second)))
    found: dict[int, int] = {}
    for a, x in first.items():
        seconds_left()
        for b, y in second.items():
            found[a + b] = found.get(a + b, 0) + x * y
    return found


def _repeated(items: Sequence[tuple[int, int]], times: int) -> Ways:
    """J. C. P. Miller's recurrence, which gives each total from the few before it."""
    (low, lowest), *others = items
    steps = [(value - low, ways) for value, ways in others]
    length = times * (items[-1][0] - low)
    within_limit(length)
    found = [lowest**times]
    for k in range(1, length + 1):
        if k % 1024 == 0:
            progress("adding up variables", k, length)
        found.append(sum([((times + 1) * j - k) * w * found[k - j] for j, w in steps if j <= k]) // (k * lowest))
    return {times * low + k: ways for k, ways in enumerate(found) if ways}


def patterns(length: int, named: Sequence[Value], others: Sequence[Value]) -> Iterator[tuple[tuple[Value, ...], int]]:
    """One sequence of values for each way in which they can coincide, with the number of sequences like it.

    The `named` values are told apart, and the `others` are alike.
    """

    def extend(chosen: tuple[Value, ...], used: int, ways: int) -> Iterator[tuple[tuple[Value, ...], int]]:
        if len(chosen) == length:
            yield chosen, ways
            return
        for value in (*named, *others[:used]):
            yield from extend((*chosen, value), used, ways)
        if used < len(others):
            yield from extend((*chosen, others[used]), used + 1, ways * (len(others) - used))

    return extend((), 0, 1)


def distinct_sequences(counts: Sequence[int], length: int) -> int:
    """The sequences of items that are all of different kinds, when there are so many items of each kind."""
    sets = [1] + [0] * length
    for count in counts:
        seconds_left()
        for size in range(length, 0, -1):
            sets[size] += sets[size - 1] * count
    return sets[length] * factorial(length)
