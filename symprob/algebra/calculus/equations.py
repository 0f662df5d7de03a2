"""The real solutions of equations and inequalities in which logarithms, roots and the like may stand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

import sympy

from symprob.algebra.calculus.forms import factored, is_zero, merged
from symprob.algebra.calculus.inequalities import Case, Unsolved, bounds, case, constraint
from symprob.algebra.calculus.known import Known
from symprob.algebra.calculus.numeric import number
from symprob.algebra.calculus.regions import slices, solved_cases
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.symbolic import Expr, Root
from symprob.terms.nodes import Record, Symbol, Term


class Solution(Record, frozen=True):
    """Values for some of the unknowns, under a condition on the other symbols."""

    values: tuple[tuple[Term, Term], ...]
    condition: Term


@lru_cache(maxsize=256)
def solutions(scope: Scope, statement: Term, unknowns: tuple[Symbol, ...]) -> list[Solution]:
    """All of them, within the scope's assumptions. Raises Unsolved. The first unknowns are solved for first."""
    xs = [scope.expression(unknown) for unknown in unknowns]
    outer = scope.without(unknowns)
    found = []
    for way in scope.cases(statement):
        for values, rest in _eliminated(case((*way, *scope.known.constraints)), xs, {}):
            if any(is_zero(each.xreplace(values), outer.known) for each in scope.known.nonzero):
                continue
            pairs = tuple((scope.term(x), scope.neat(values[x])) for x in xs if x in values)
            found.append(Solution(pairs, scope.spelt(outer.known.reduced(rest), unknowns)))
    return list(dict.fromkeys(found))


def _eliminated(
    constraints: Case, xs: Sequence[Expr], values: dict[Expr, Expr]
) -> Iterator[tuple[dict[Expr, Expr], Case]]:
    known = Known(tuple(each for each in constraints if each.sign != "="))
    if not known.allows(constraints):
        return
    equations = [each for each in constraints if each.sign == "=" and each.value.has(*xs)] if xs else []
    if not equations:
        if len(xs) != 1:
            yield values, constraints
        else:
            yield from ((values, _rounded(way, xs[0])) for way in solved_cases(constraints, xs[0], Known()))
        return
    pairs = [(equation, x) for x in xs for equation in equations if equation.value.has(x)]
    for equation, x in sorted(pairs, key=lambda pair: not _linear(pair[0].value, pair[1])):
        others = tuple(each for each in constraints if each != equation)
        try:
            ways = list(solved_cases([equation], x, known))
        except Unsolved:
            continue
        for way in ways:
            roots = bounds(way, x).equal
            yield from (
                _given(x, roots[0], (*others, *way), xs, values) if roots else _eliminated((*others, *way), xs, values)
            )
        return
    equation, x = pairs[0]
    others = tuple(each for each in constraints if each != equation)
    for found in slices(tuple(each for each in known.constraints if each.value.has(x)), [x], Known(), ()):
        for root in monotone_roots(equation.value, x, found.limits[0][1], found.limits[0][2], known):
            yield from _given(x, root, others, xs, values)


def _rounded(way: Case, x: Expr) -> Case:
    """Bounds on a whole number, as whole numbers."""
    for found in (
        slices(way, [x], Known(), ()) if x.is_integer and all(c.value.free_symbols == {x} for c in way) else ()
    ):
        return Known().between(*found.limits[0]).constraints
    return way


def _linear(value: Expr, x: Expr) -> bool:
    return bool(value.is_polynomial(x) and not value.diff(x).has(x))


def _given(
    x: Expr, root: Expr, constraints: Case, xs: Sequence[Expr], values: dict[Expr, Expr]
) -> Iterator[tuple[dict[Expr, Expr], Case]]:
    root = factored(merged(root, Known()))
    if x.is_integer and root.is_number and not root.is_integer:
        return
    left = []
    for each in constraints:
        value = each.value.xreplace({x: root})
        if value.has(sympy.zoo, sympy.nan):
            return
        left.append(constraint(sympy.S.Zero if each.value.has(x) and is_zero(value, Known()) else value, each.sign))
    values = {name: value.xreplace({x: root}) for name, value in values.items()} | {x: root}
    yield from _eliminated(case(left), [each for each in xs if each != x], values)


def monotone_roots(value: Expr, x: Expr, low: Expr, high: Expr, known: Known) -> list[Expr]:
    """The zero of a function that is strictly monotone between the limits, where it has no closed form."""
    inside = known.between(x, low, high)
    if x.is_integer or value.free_symbols != {x} or not (low.is_number and high.is_number):
        raise Unsolved(value)
    slope = merged(value.diff(x), inside)
    if not (inside.sign(slope) or inside.sign(merged(factored(slope), inside))):
        raise Unsolved(value)
    root = Root(sympy.Lambda(x, value), low, high)
    if (near := number(root, {}, 10)) is None:
        raise Unsolved(value)
    guess = sympy.Rational(str(near)).limit_denominator(1000)
    return [guess if abs(guess - near) < 1e-9 and is_zero(value.xreplace({x: guess}), known) else root]
