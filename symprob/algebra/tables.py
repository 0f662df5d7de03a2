"""Products and sums of sparse tables, in whole numbers over a common denominator."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from math import lcm, prod
from typing import Any

from symprob.algebra.evaluate import constant
from symprob.terms.build import ONE, ZERO, add, digits, multiply, number
from symprob.terms.clock import seconds_left
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Term
from symprob.terms.statements import Potential, SummedOut, Value
from symprob.terms.wording import Phrase

Key = tuple[Value, ...]
Operation = Callable[[Any, Any], Any]
_Table = tuple[tuple[Term, ...], dict[Key, Any]]
MOST_ENTRIES = 3_000_000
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
    ratios: dict[Key, tuple[int, int]] = {}
    for key, weight in entries.items():
        if (value := constant(weight) if isinstance(weight, Term) else weight) is None:
            return _in_symbols(names, entries)
        if (ratio := value.as_integer_ratio())[0]:
            ratios[key] = ratio
    denominator = lcm(*{below for _, below in ratios.values()})
    weights = [above * (denominator // below) for above, below in ratios.values()]
    return Potential(tuple(names), tuple(ratios), tuple(weights), denominator)


def _in_symbols(names: Sequence[Term], entries: Mapping[Key, Term | Fraction | int]) -> Potential:
    values = {key: w if not isinstance(w, Term) or (c := constant(w)) is None else c for key, w in entries.items()}
    terms = {key: value if isinstance(value, Term) else number(value) for key, value in values.items() if value}
    return Potential(tuple(names), tuple(terms), formulas=tuple(terms.values()))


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
    join = partial(_joined, multiply, add) if symbolic else partial(_joined, operator.mul, operator.add)
    unit: _Table = (), {(): ONE if symbolic else 1}
    factors: list[_Table] = []
    for table in sorted(tables, key=lambda table: -len(table.keys)):
        own = table.names, dict(zip(table.keys, formulas(table) if symbolic else table.weights, strict=True))
        # It is cheapest to multiply a table into the smallest one that has all its variables.
        for place in reversed(range(len(factors))):
            if set(table.names).issubset(factors[place][0]):
                factors[place] = join(factors[place], own)
                break
        else:
            factors.append(own)
    *first, last = factors if len(factors) > 1 else [*(factors or [unit]), unit]
    names, entries = join(reduce(join, first), last, summed)
    if symbolic:
        from symprob.algebra.closed import closed_form

        return potential(names, {key: closed_form(weight) for key, weight in entries.items()})
    return Potential(names, tuple(entries), tuple(entries.values()), prod([table.denominator for table in tables]))


def _joined(times: Operation, plus: Operation, first: _Table, second: _Table, summed: Term | None = None) -> _Table:
    """The product of two tables, summed over a variable as it is made."""
    (names, entries), (others, factors) = first, second
    if names == others and summed is None:
        return names, {key: times(weight, factors[key]) for key, weight in entries.items() if key in factors}
    seconds_left()
    shared = [name for name in others if name in names]
    old = [name for name in names if name != summed]
    new = [name for name in others if name not in names and name != summed]
    ours, theirs, head, tail = picker(names, shared), picker(others, shared), picker(names, old), picker(others, new)
    matching: dict[Key, list[tuple[Key, Any]]] = {}
    for key, factor in factors.items():
        matching.setdefault(theirs(key), []).append((tail(key), factor))
    result: dict[Key, Any] = {}
    for key, weight in entries.items():
        start = head(key)
        for end, factor in matching.get(ours(key), ()):
            term, before = times(weight, factor), result.get(whole := start + end)
            result[whole] = term if before is None else plus(before, term)
    return (*old, *new), result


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
