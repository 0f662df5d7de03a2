"""Products and sums of sparse tables, in whole numbers over a common denominator, and a good order to do them in."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush
from itertools import combinations
from math import lcm, prod
from typing import Any

from symprob.algebra.evaluate import constant
from symprob.terms.build import ZERO, add, digits, multiply, number
from symprob.terms.clock import progress, seconds_left
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Term
from symprob.terms.statements import Potential, SummedOut, Value
from symprob.terms.wording import Phrase

Key = tuple[Value, ...]
MOST_ENTRIES = 3_000_000
WORTH_PLANNING = 50_000
"""Past so many multiplications, a second, slower way of choosing the order is tried too."""
HUB = 40
"""A variable in so many tables is not weighed again each time that one of them changes."""
TOO_WIDE = Phrase(
    "the variables are too interlinked: summing them out would need a table of {size} entries, and the limit is {most}",
    "величины слишком тесно связаны: для их исключения нужна таблица из {size} чисел, а предел — {most}",
    "变量之间联系过密：消元需要一张含 {size} 项的表，而上限为 {most}",
)


def within_limit(size: int) -> None:
    if size > MOST_ENTRIES:
        text = digits(size)
        shown = text if len(text) < 16 else f"{text[0]}.{text[1]}e{len(text) - 1}"
        raise GaveUp(TOO_WIDE(size=shown, most=MOST_ENTRIES))


def potential(names: Sequence[Term], entries: Mapping[Key, Term | Fraction | int]) -> Potential:
    """The table of these entries, without its zeros."""
    values = [w if not isinstance(w, Term) or (c := constant(w)) is None else c for w in entries.values()]
    keys = tuple([key for key, value in zip(entries, values, strict=True) if value])
    numbers = [value for value in values if value and not isinstance(value, Term)]
    if len(numbers) < len(keys):
        return Potential(
            tuple(names), keys, formulas=tuple(w if isinstance(w, Term) else number(w) for w in values if w)
        )
    denominator = lcm(*{value.denominator for value in numbers})
    weights = tuple([value.numerator * (denominator // value.denominator) for value in numbers])
    return Potential(tuple(names), keys, weights, denominator)


def formulas(table: Potential) -> list[Term]:
    return [*table.formulas, *(number(Fraction(weight, table.denominator)) for weight in table.weights)]


def picker(names: Sequence[Term], wanted: Sequence[Term]) -> Callable[[Any], Key]:
    """From a key over the names to one over those wanted."""
    places = [names.index(name) for name in wanted]
    if len(places) > 1:
        return operator.itemgetter(*places)
    return operator.itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def product(tables: Sequence[Potential], summed: Term | None = None) -> Potential:
    """The product, summed over one of its variables if that is given."""
    symbolic = any(table.formulas for table in tables)
    times: Callable[[Any, Any], Any] = multiply if symbolic else operator.mul
    plus: Callable[[Any, Any], Any] = add if symbolic else operator.add
    names: list[Term] = []
    entries: list[tuple[Key, Any]] = [((), number(1) if symbolic else 1)]
    for table in sorted(tables, key=lambda table: -len(table.keys)):
        seconds_left()
        shared = [name for name in table.names if name in names]
        new = [name for name in table.names if name not in names]
        ours, theirs, extra = picker(names, shared), picker(table.names, shared), picker(table.names, new)
        index: dict[Key, list[tuple[Key, Any]]] = {}
        for key, weight in zip(table.keys, formulas(table) if symbolic else table.weights, strict=True):
            index.setdefault(theirs(key), []).append((extra(key), weight))
        entries = [(key + more, times(a, b)) for key, a in entries for more, b in index.get(ours(key), ())]
        names += new
    kept = [name for name in names if name != summed]
    shorter = picker(names, kept)
    sums: dict[Key, Any] = {}
    for key, weight in entries:
        key = shorter(key)
        sums[key] = plus(sums[key], weight) if key in sums else weight
    if symbolic:
        from symprob.algebra.closed import closed_form

        return potential(kept, {key: closed_form(weight) for key, weight in sums.items()})
    return Potential(tuple(kept), tuple(sums), tuple(sums.values()), prod(table.denominator for table in tables))


def total(table: Potential) -> Term:
    """The value of a table over no variables."""
    return formulas(table)[0] if table.keys else ZERO


class Pool:
    """The tables whose product is still to be summed."""

    def __init__(self, tables: Sequence[Potential]) -> None:
        self.tables: dict[int, Potential] = {}
        self._holding: dict[Term, dict[int, None]] = {}
        self._count = 0
        for table in tables:
            self.put(table)

    def put(self, table: Potential) -> None:
        self._count += 1
        self.tables[self._count] = table
        for name in table.names:
            self._holding.setdefault(name, {})[self._count] = None

    def take(self, name: Term) -> SummedOut:
        """Remove all the tables that the variable is in."""
        taken = []
        for place in list(self._holding.get(name, ())):
            taken.append(table := self.tables.pop(place))
            for other in table.names:
                del self._holding[other][place]
        return SummedOut(name, tuple(taken))


def eliminations(pool: Pool, kept: Collection[Term]) -> Iterator[tuple[SummedOut, Potential]]:
    """Sum every other variable out of the pool, one at a time. Gives up at once if a table would be too large."""
    tables = list(pool.tables.values())
    plan = _Plan(tables, kept, by_fill=False)
    if WORTH_PLANNING < plan.work < MOST_ENTRIES**2:
        plan = min(plan, _Plan(tables, kept, by_fill=True), key=lambda plan: plan.work)
    within_limit(plan.largest)
    for done, name in enumerate(plan.order):
        progress("summing out variables", done, len(plan.order))
        step = pool.take(name)
        pool.put(result := product(step.factors, name))
        yield step, result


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
