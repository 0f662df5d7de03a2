"""Simple values for symbols, found by trying. Most conditions on symbols are met so, with no solver."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from symprob.algebra.evaluate import NotRational, refuse, truth
from symprob.algebra.exact import is_true
from symprob.terms.build import number
from symprob.terms.nodes import Number, Term
from symprob.terms.tree import free_symbols, substitute, walk

SIMPLE = tuple(map(Fraction, ("1/2", "1/3", "2/3", "1/4", "3/4", "1/10", "1", "2", "3", "0", "10", "1/100", "-1")))
GENERIC = tuple(map(Fraction, ("2/5", "3/4", "1/3", "1/10", "5/6", "3/7", "1/8")))
FEW = (Fraction(1, 2), Fraction(0), Fraction(1))
TRIES_FOR_EACH = 20


def guess(statements: Sequence[Term], generic: bool = False) -> dict[Term, Fraction] | None:
    """Values at which the statements, which are about symbols alone, all hold. None only says that none was found.

    `generic` values are all different, where that comes easily.
    """
    if not any(map(free_symbols, statements)):
        return {} if all(_holds(statement, {}) for statement in statements) else None
    places: dict[Term, int] = {}
    due: dict[int, list[Term]] = {}
    for statement in statements:
        own = sorted(free_symbols(statement), key=lambda symbol: symbol.name)
        due.setdefault(max((places.setdefault(s, len(places)) for s in own), default=-1), []).append(statement)
    symbols = list(places)
    values: dict[Term, Fraction] = {}

    def extend(place: int, candidates: Callable[[int], Iterable[Fraction]], budget: Iterator[int]) -> bool:
        if not all(_holds(statement, values) for statement in due.get(place - 1, ())):
            return False
        if place == len(symbols):
            return True
        for value, _ in zip(candidates(place), budget, strict=False):
            values[symbols[place]] = value
            if extend(place + 1, candidates, budget):
                return True
        return False

    def few(place: int) -> Iterable[Fraction]:
        return (GENERIC[(place + i) % len(GENERIC)] for i in range(len(GENERIC))) if generic else FEW

    tries = range(TRIES_FOR_EACH * (len(symbols) + 1))
    orders = (few, lambda place: _candidates(due.get(place, [])))
    return values if any(extend(0, candidates, iter(tries)) for candidates in orders) else None


def _candidates(statements: Sequence[Term]) -> Iterator[Fraction]:
    yield from SIMPLE
    written = {term.value for statement in statements for term in walk(statement) if isinstance(term, Number)}
    for value in sorted(written.difference(SIMPLE)):
        yield from (value, value / 2, value + 1)


def _holds(statement: Term, values: Mapping[Term, Fraction]) -> bool:
    try:
        return truth(statement, lambda atom: values[atom] if atom in values else refuse(atom))
    except ZeroDivisionError:
        return False
    except NotRational:
        return is_true(substitute(statement, {symbol: number(value) for symbol, value in values.items()}))
