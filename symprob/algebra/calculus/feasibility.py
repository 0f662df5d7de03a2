"""Whether inequalities can hold together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from symprob.algebra.calculus.constraints import FALSE, TRUE, Case, Constraint, Unsolved, bounds, constraint, put, slope
from symprob.algebra.calculus.inequalities import solved
from symprob.algebra.graphs import components
from symprob.algebra.symbolic import Expr
from symprob.terms.clock import seconds_left


def feasible(constraints: Iterable[Constraint]) -> bool:
    """False only if the constraints cannot hold together: Fourier-Motzkin elimination, with cases where not linear."""
    wanted = set(constraints) - {TRUE}
    return FALSE not in wanted and all(map(_feasible, _groups(wanted)))


def _groups(constraints: Iterable[Constraint]) -> Iterator[frozenset[Constraint]]:
    open_ones = (each for each in constraints if _symbols(each.value))
    return map(frozenset, components(open_ones, lambda each: _symbols(each.value)))


@lru_cache(maxsize=8192)
def _symbols(value: Expr) -> frozenset[Expr]:
    return frozenset(value.free_symbols)


@lru_cache(maxsize=8192)
def _difficulty(value: Expr, variable: Expr) -> int:
    if variable not in _symbols(value):
        return 0
    coefficient = slope(value, variable)
    return 1000 if coefficient is None else 1 if coefficient.is_Rational else 30


@lru_cache(maxsize=16384)
def _feasible(constraints: frozenset[Constraint]) -> bool:
    seconds_left()
    symbols = {symbol for each in constraints for symbol in _symbols(each.value)}
    variable = min(symbols, key=lambda s: (sum(_difficulty(c.value, s) for c in constraints), s.name))
    signed = Constraint(variable, ">" if variable.is_positive else ">=")
    choices: list[list[Case]] = [[(signed,)]] if variable.is_nonnegative else []
    for each in constraints:
        try:
            choices.append(solved(each, variable))
        except Unsolved:
            continue
    return _some(sorted(choices, key=len), (), variable)


def _some(choices: Sequence[Sequence[Case]], chosen: Case, variable: Expr) -> bool:
    while choices and len(choices[0]) == 1:
        chosen, choices = chosen + choices[0][0], choices[1:]
    if choices and not choices[0]:
        return False
    if not feasible(_eliminated(chosen, variable)):
        return False
    return not choices or any(_some(choices[1:], chosen + choice, variable) for choice in choices[0])


def _eliminated(constraints: Case, variable: Expr) -> Case:
    lower, upper, equal, others = bounds(constraints, variable)
    if equal:
        return put(constraints, variable, equal[0])
    gaps = (constraint(b.value - a.value, ">" if a.strict or b.strict else ">=") for a in lower for b in upper)
    return (*others, *gaps)
