"""A region as limits of integration: it is cut until each variable has one lower and one upper limit."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import sympy

from symprob.algebra.calculus.constraints import FALSE, Bound, Case, Constraint, Unsolved, bounds, case, constraint, put
from symprob.algebra.calculus.inequalities import is_solved, solved
from symprob.algebra.calculus.known import Known
from symprob.algebra.symbolic import Expr
from symprob.terms.clock import seconds_left


class Slice(NamedTuple):
    """The limits, outermost first, hold under the conditions on the other symbols."""

    conditions: Case
    limits: tuple[tuple[Expr, Expr, Expr], ...]


def loosened(constraints: Sequence[Constraint], continuous: Collection[Expr]) -> Case:
    """Without the boundary, which has no volume. The constraints are solved, or at least not identically 0."""
    return case(
        each
        if each.value.free_symbols.isdisjoint(continuous)
        else FALSE
        if each.sign == "="
        else each._replace(sign=">")
        for each in constraints
    )


def solved_cases(constraints: Sequence[Constraint], variable: Expr, known: Known) -> Iterator[Case]:
    """The disjoint cases that may occur, each with every constraint solved for the variable."""
    choices = sorted((solved(each, variable) for each in constraints), key=len)

    def extend(chosen: Case, rest: Sequence[Sequence[Case]]) -> Iterator[Case]:
        while rest and len(rest[0]) == 1:
            chosen, rest = chosen + rest[0][0], rest[1:]
        if not known.allows(chosen):
            return
        if not rest:
            yield case(chosen)
            return
        for choice in rest[0]:
            yield from extend(chosen + choice, rest[1:])

    return extend((), choices)


def slices(constraints: Case, variables: Sequence[Expr], known: Known, loose: Collection[Expr]) -> Iterator[Slice]:
    """The variables are given outermost first. Single values of the `loose` symbols do not matter."""
    seconds_left()
    if not variables:
        for choice in product(*map(_plainly, known.reduced(constraints))):
            conditions = loosened([each for way in choice for each in way], loose)
            if known.allows(conditions):
                yield Slice(known.reduced(conditions), ())
        return
    *outer, variable = variables
    continuous = {*loose, *(each for each in variables if not each.is_integer)}
    if any(_difficult(each, variable) for each in constraints):
        constraints = known.reduced(constraints)
    for chosen in solved_cases(constraints, variable, known):
        for conditions, low, high in _limits(chosen, variable, known, continuous):
            for found in slices(conditions, outer, known, loose):
                yield Slice(found.conditions, (*found.limits, (variable, low, high)))


def _plainly(each: Constraint) -> list[Case]:
    """Solved, if it is about one symbol."""
    symbols = each.value.free_symbols
    return solved(each, *symbols) if len(symbols) == 1 and not _difficult(each, *symbols) else [(each,)]


def _difficult(each: Constraint, variable: Expr) -> bool:
    try:
        solved(each, variable)
    except Unsolved:
        return True
    return False


def _limits(chosen: Case, variable: Expr, known: Known, continuous: set[Expr]) -> Iterator[tuple[Case, Expr, Expr]]:
    lower, upper, equal, others = bounds(chosen, variable)
    whole = variable.is_integer
    if equal:
        if whole and equal[0].is_integer:
            yield put(chosen, variable, equal[0]), equal[0], equal[0]
        elif whole and not equal[0].is_number and equal[0].free_symbols.isdisjoint(continuous):
            raise Unsolved(equal[0])
        return
    lows = [-_whole_below(Bound(-b.value, b.strict)) if whole else b.value for b in lower]
    highs = [_whole_below(b) if whole else b.value for b in upper]
    if any(not step.free_symbols.isdisjoint(continuous) for edge in lows + highs for step in edge.atoms(sympy.floor)):
        raise Unsolved(variable)
    around = known.also(loosened(others, [s for s in continuous if all(c.sign != "=" for c in others)]))
    for low, greatest in _extreme(lows, 1, around):
        for high, least in _extreme(highs, -1, around):
            conditions = (*others, *greatest, *least, constraint(high - low, ">=" if whole else ">"))
            if known.allows(_interior(conditions, continuous)):
                yield case(conditions), low, high


def _interior(conditions: Sequence[Constraint], continuous: set[Expr]) -> Case:
    """Loosened, where a constraint is plainly not 0 for some value of the whole numbers and parameters."""
    plain = [c for c in conditions if any(is_solved(c, s) for s in c.value.free_symbols & continuous)]
    return (*loosened(plain, continuous), *(c for c in conditions if c not in plain))


def _whole_below(bound: Bound) -> Expr:
    """The greatest whole number within an upper bound."""
    return -sympy.floor(-bound.value) - 1 if bound.strict else sympy.floor(bound.value)


def _extreme(edges: list[Expr], side: int, known: Known) -> Iterator[tuple[Expr, Case]]:
    """Each edge that can be the greatest (or least), with the conditions for that. A tie goes to the first."""
    edges = list(dict.fromkeys(edges))
    for edge in edges[::-1]:
        if any(other != edge and known.implies(constraint(side * (other - edge), ">=")) for other in edges):
            edges.remove(edge)
    if not edges:
        yield -side * sympy.oo, ()
    for i, edge in enumerate(edges):
        yield edge, case(constraint(side * (edge - e), ">" if j < i else ">=") for j, e in enumerate(edges) if j != i)


def overlaid(cases: Sequence[Case], known: Known, loose: Collection[Expr]) -> list[tuple[Case, list[int]]]:
    """Cases that overlap as cases that do not, each with the positions of those that hold in it."""

    def split(chosen: Case, candidates: list[int]) -> Iterator[tuple[Case, list[int]]]:
        here = known.also(chosen)
        candidates = [i for i in candidates if here.allows(cases[i])]
        undecided = next((c for i in candidates for c in cases[i] if not here.implies(c)), None)
        if undecided is None or undecided in chosen:
            yield known.reduced(chosen), candidates
            return
        yield from split((*chosen, undecided), candidates)
        for way in loosened(undecided.opposites(), loose):
            if here.allows([way]):
                yield from split((*chosen, way), [i for i in candidates if undecided not in cases[i]])

    return list(split((), list(range(len(cases)))))


def hull(cases: Sequence[Case], known: Known, loose: Collection[Expr]) -> Case:
    """Those of the cases' constraints that hold in all of them, but for single values of the loose symbols."""

    def shared(each: Constraint) -> bool:
        weak = each._replace(sign=">=") if each.sign == ">" and not each.value.free_symbols.isdisjoint(loose) else each
        return all(known.also(one).implies(weak) for one in cases)

    return known.reduced(filter(shared, case(each for one in cases for each in one)))


def samples(known: Known, symbols: Collection[Expr], shares: Sequence[Fraction]) -> Iterator[dict[Expr, Expr]]:
    """Points that meet the constraints: for each slice, one at each share of the way between the limits."""
    every = {*symbols, *(symbol for each in known.constraints for symbol in each.value.free_symbols)}
    order = sorted(every, key=lambda symbol: (not symbol.is_integer, symbol.name))
    for found in slices(known.constraints, order, Known(), ()):
        for share in shares:
            point: dict[Expr, Expr] = {}
            for place, (symbol, low, high) in enumerate(found.limits):
                part = sympy.Rational(share ** (1 + place % 3) if place % 2 == 0 else 1 - share / (1 + place))
                low, high = sympy.S(low.xreplace(point)), sympy.S(high.xreplace(point))
                if low is sympy.S.NegativeInfinity:
                    low = -1 if high is sympy.oo else high - 5
                high = low + (9 if symbol.is_integer else 4) if high is sympy.oo else high
                value = low + (high - low) * part
                point[symbol] = sympy.floor(value + sympy.S.Half) if symbol.is_integer else value
            if all(value.xreplace(point) != 0 for value in known.nonzero):
                yield point
