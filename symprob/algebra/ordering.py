"""A good order in which to sum variables out of a product of tables. Any order gives the same sum."""

from __future__ import annotations

import operator
from collections.abc import Collection, Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import combinations
from math import prod

from symprob.algebra.tables import MOST_ENTRIES, within_limit
from symprob.terms.clock import progress, seconds_left
from symprob.terms.nodes import Term
from symprob.terms.statements import Potential, Value

WORTH_PLANNING = 50_000
"""Past so many multiplications, a second, slower way of choosing the order is tried too."""
HUB = 40
"""A variable in so many tables is not weighed again each time that one of them changes."""


def elimination_order(tables: Sequence[Potential], kept: Collection[Term]) -> Iterator[Term]:
    """Each variable but those kept. Gives up at once if a table on the way would be too large."""
    if {name for table in tables for name in table.names}.issubset(kept):
        return
    plan = _Plan(tables, kept, by_fill=False)
    if WORTH_PLANNING < plan.work < MOST_ENTRIES**2:
        plan = min(plan, _Plan(tables, kept, by_fill=True), key=lambda plan: plan.work)
    within_limit(plan.largest)
    for done, name in enumerate(plan.order):
        progress("summing out variables", done, len(plan.order))
        yield name


class _Plan:
    """A greedy order: next is the variable with the smallest product, or whose product ties the fewest new pairs."""

    def __init__(self, tables: Sequence[Potential], kept: Collection[Term], by_fill: bool) -> None:
        names = list(dict.fromkeys(name for table in tables for name in table.names))
        places = {name: place for place, name in enumerate(names)}
        seen: list[set[Value]] = [set() for _ in names]
        self._holding: list[dict[int, tuple[frozenset[int], int]]] = [{} for _ in names]
        for count, table in enumerate(tables):
            scope = [places[name] for name in table.names]
            for place, column in zip(scope, zip(*table.keys, strict=True), strict=False):
                seen[place].update(column)
            self._put(count, frozenset(scope), len(table.keys))
        self._sizes = [len(values) or 1 for values in seen]
        self.order: list[Term] = []
        self.work = self.largest = 0
        score = self._fill if by_fill else lambda place: self._product(place)[1]
        scores = {place: score(place) for name, place in places.items() if name not in kept}
        heap = [(value, place) for place, value in scores.items()]
        heapify(heap)
        while heap:
            value, place = heappop(heap)
            if scores.get(place) == value:
                del scores[place]
                self.order.append(names[place])
                for other in self._eliminate(place, len(tables) + len(self.order)):
                    if other in scores and len(self._holding[other]) < HUB:
                        scores[other] = score(other)
                        heappush(heap, (scores[other], other))

    def _put(self, count: int, scope: frozenset[int], size: int) -> None:
        for place in scope:
            self._holding[place][count] = scope, size

    def _dense(self, scope: frozenset[int]) -> int:
        return prod([self._sizes[place] for place in scope])

    def _product(self, place: int) -> tuple[frozenset[int], int]:
        """The variables of the product of a variable's tables, and a bound on its size."""
        held = self._holding[place].values()
        scope = frozenset().union(*[own for own, _ in held])
        own, size = max(held, key=operator.itemgetter(1))
        return scope, size * self._dense(scope - own)

    def _fill(self, place: int) -> int:
        scope, size = self._product(place)
        if len(scope) > HUB:
            return size * MOST_ENTRIES
        linked = {other: frozenset().union(*[own for own, _ in self._holding[other].values()]) for other in scope}
        fill = sum(self._sizes[a] * self._sizes[b] for a, b in combinations(scope, 2) if b not in linked[a])
        return fill * MOST_ENTRIES + size

    def _eliminate(self, place: int, count: int) -> frozenset[int]:
        seconds_left()
        scope, size = self._product(place)
        self.work, self.largest = self.work + size, max(self.largest, size)
        for held, (own, _) in list(self._holding[place].items()):
            for other in own:
                del self._holding[other][held]
        scope -= {place}
        self._put(count, scope, min(size, self._dense(scope)))
        return scope
