"""The real solutions of equations and inequalities in which logarithms, roots and the like may stand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

import sympy

from symprob.algebra.calculus.constraints import Case, Unsolved, bounds, case, constraint
from symprob.algebra.calculus.forms import is_zero, merged
from symprob.algebra.calculus.kinks import pieces
from symprob.algebra.calculus.known import Known
from symprob.algebra.calculus.numeric import DIGITS, numeric_value
from symprob.algebra.calculus.polynomials import factored
from symprob.algebra.calculus.regions import slices, solved_cases
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.symbolic import Expr, Root
from symprob.terms.build import SURE, both
from symprob.terms.nodes import Iterated, Record, Relation, Symbol, Term
from symprob.terms.tree import contains


class Solution(Record, frozen=True):
    """Values for some of the unknowns, under a condition on the other symbols."""

    values: tuple[tuple[Term, Term], ...]
    condition: Term

    @property
    def statement(self) -> Term:
        return both(*(Relation(symbol, "=", value) for symbol, value in self.values), self.condition)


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
    if (root := _root(value, x, low, high, known)) is None:
        raise Unsolved(value)
    return [root]


def _root(value: Expr, x: Expr, low: Expr, high: Expr, known: Known) -> Expr | None:
    """Where a monotone function changes sign, if it is seen to: as a simple fraction, if it is one."""
    root = Root(sympy.Lambda(x, value), low, high)
    if (near := numeric_value(root, {}, DIGITS)) is None:
        return None
    guess = sympy.Rational(str(near)).limit_denominator(1000)
    exact = abs(guess - near) < 1e-9 and not value.has(sympy.Integral) and is_zero(value.xreplace({x: guess}), known)
    return guess if exact else root


@lru_cache(maxsize=256)
def crossings(scope: Scope, function: Term, level: Term, variable: Symbol) -> list[Solution]:
    """Where a function that never falls has the level. An analytic piece, unless constant, has it once at most."""
    with suppress(Unsolved):
        if not contains(function, Iterated):
            return solutions(scope, Relation(function, "=", level), (variable,))
    x, found = scope.expression(variable), []
    for condition, piece in pieces(function, [variable]):
        gap = scope.expression(piece) - scope.expression(level)
        if gap == 0 or gap.free_symbols - {x}:
            raise Unsolved(function)
        for part in (part for way in scope.cases(condition) if gap.has(x) for part in slices(way, [x], Known(), ())):
            root = _root(gap, x, part.limits[0][1], part.limits[0][2], scope.known)
            found += [Solution(((variable, scope.term(root)),), SURE)] if root is not None else []
    return found
