"""From a formula on a region to iterated integrals and sums with their limits, in pieces where need be."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import permutations

from symprob.algebra.calculus.constraints import Case, Unsolved, bounds, constraint, slope
from symprob.algebra.calculus.inequalities import is_solved
from symprob.algebra.calculus.kinks import pieces
from symprob.algebra.calculus.regions import hull, overlaid, slices, solved_cases
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.symbolic import Expr
from symprob.terms.build import INFINITY, ZERO, add, both, conjuncts, in_integers
from symprob.terms.nodes import Call, If, Iterated, Negative, Record, Relation, Span, Symbol, Term
from symprob.terms.tree import free_symbols, substitute

FEW = 50


class Limit(Record, frozen=True):
    variable: Symbol
    low: Term
    high: Term


class Cell(Record, frozen=True):
    """Part of a region: its limits, outermost first, under conditions on the other symbols."""

    conditions: Case
    limits: tuple[Limit, ...]


def cells(scope: Scope, region: Term, variables: Sequence[Symbol], loose: Collection[Term]) -> list[Cell]:
    """Raises Unsolved if the limits cannot be worked out in this order."""
    order = [scope.expression(variable) for variable in variables]
    found = []
    for way in scope.cases(region):
        for conditions, limits in slices(way, order, scope.known, [scope.expression(each) for each in loose]):
            spelt = (Limit(name, *map(scope.neat, ends)) for name, (_, *ends) in zip(variables, limits, strict=True))
            found.append(Cell(conditions, tuple(spelt)))
    return found


def orders(variables: Sequence[Symbol]) -> Iterator[tuple[Symbol, ...]]:
    """The orders of integration that are worth trying, beginning with the one given."""
    if len(variables) <= 3:
        return permutations(variables)
    return iter((tuple(variables), tuple(reversed(variables))))


def inverses(scope: Scope, quantity: Term, value: Term, variable: Symbol) -> Iterator[tuple[Term, Term, Term]]:
    """Each way for the quantity to have the value: its condition, the variable there, and |d variable / d value|.

    The quantity has no kink. Where it has the value whatever the variable is, the last is 0.
    """
    x, level = scope.expression(variable), scope.expression(quantity)
    derivative = level.diff(x)
    for way in solved_cases([constraint(level - scope.expression(value), "=")], x, scope.known):
        equal = bounds(way, x).equal
        if not equal:
            yield scope.spelt(way), variable, ZERO
            continue
        rest = [each for each in way if each.sign != "=" or x not in each.value.free_symbols]
        at: dict[Term, Term] = {variable: scope.neat(equal[0])}
        condition = substitute(scope.spelt(rest), at)
        steepness = derivative.xreplace({x: equal[0]})
        inner = scope.assuming(condition)
        for side in (1, -1):
            rising = constraint(side * steepness, ">")
            if steepness != 0 and inner.known.allows([rising]):
                sure = inner.known.implies(rising) or inner.known.nonnegative(side * steepness)
                yield (
                    both(condition, None if sure else scope.spelt([rising])),
                    at[variable],
                    inner.neat(side / steepness),
                )


def common_support(scope: Scope, found: Sequence[Cell], loose: Sequence[Term], subjects: Sequence[Term]) -> Term:
    """What all the cells' conditions have in common."""
    shared = hull([cell.conditions for cell in found], scope.known, [scope.expression(each) for each in loose])
    if subjects:
        *others, x = map(scope.expression, subjects)
        own = [each for each in shared if each.value.has(x) and (slope(each.value, x) or not each.value.has(*others))]
        shared = (*(each for each in shared if each not in own), *_for(scope, tuple(own), x))
    return scope.spelt(shared, subjects[::-1])


def _for(scope: Scope, constraints: Case, variable: Expr) -> Case:
    """Solved for the variable, where the signs that are known leave one case: n t > 0 is t > 0."""
    with suppress(Unsolved):
        ways = list(solved_cases(constraints, variable, scope.known))
        if len(ways) == 1 and not all(is_solved(each, variable) for each in constraints):
            return scope.known.reduced(ways[0])
    return constraints


def piecewise(scope: Scope, parts: Sequence[tuple[Case, Term]], loose: Sequence[Term]) -> Term:
    """The sum of the terms whose conditions hold."""
    leaves = overlaid([when for when, _ in parts], scope.known, [scope.expression(each) for each in loose])
    branches = [(when, add(*(parts[i][1] for i in active))) for when, active in leaves if active]
    if len(loose) == 1:
        x = scope.expression(loose[0])
        branches.sort(key=lambda branch: _start(branch[0], x))
    result = branches.pop()[1] if branches and len(branches) == len(leaves) else ZERO
    for when, term in reversed(branches):
        result = term if term == result else If(scope.spelt(when, loose[::-1]), term, result)
    return result


def _start(conditions: Case, variable: object) -> float:
    """Where a piece begins, if that is a number, so that pieces are listed from left to right."""
    try:
        lower = bounds(conditions, variable).lower
    except (AssertionError, Unsolved):
        return 0
    return max((float(bound.value) if bound.value.is_number else 1e300 for bound in lower), default=-1e300)


def recut(scope: Scope, term: Iterated) -> Term:
    """An integral or a sum as several, whose limits are in order and whose formulas have no kink."""
    assert isinstance(term.domain, Span)
    index, low, high = term.index, term.domain.low, term.domain.high
    inner = scope.without([index]).assuming(*[in_integers(index)] * (term.operator == "sum"))
    parts = []
    for condition, body in pieces(term.body, [index]):
        for first, last in [(low, high), (high, low)][: 1 + (term.operator == "integral")] if body != ZERO else ():
            region = both(condition, Relation(first, "<=", index), Relation(index, "<=", last))
            for cell in cells(inner, region, [index], ()):
                piece = Iterated(term.operator, body, index, Span(cell.limits[0].low, cell.limits[0].high))
                parts.append((cell.conditions, piece if first == low else Negative(piece)))
    return piecewise(inner, parts, ())


def span(scope: Scope, condition: Term, variable: Symbol) -> Span:
    """The ends of the variable's range under a conjunction, as far as they are given outright."""
    x = scope.expression(variable)
    [way] = scope.without([variable]).assuming(*[in_integers(variable)] * bool(x.is_integer)).cases(condition)
    lower, upper, equal, _ = bounds((each for each in way if is_solved(each, x)), x)
    ends = []
    for name, edges, infinity in (("max", lower, Negative(INFINITY)), ("min", upper, INFINITY)):
        values = tuple(map(scope.neat, equal[:1] or [edge.value for edge in edges]))
        ends.append(Call(name, values) if values[1:] else values[0] if values else infinity)
    return Span(*ends)


def few_points(scope: Scope, condition: Term) -> list[dict[Term, Term]]:
    """The values of its one symbol at which a condition holds, if there are only a few."""
    symbols = free_symbols(condition)
    if len(symbols) != 1:
        return []
    symbol = symbols.pop()
    points: list[dict[Term, Term]] = []
    x = scope.expression(symbol)
    own = tuple(each for each in scope.known.constraints if each.value.free_symbols == {x})
    try:
        for way in (solved for each in scope.cases(condition) for solved in solved_cases(each + own, x, scope.known)):
            lower, upper, equal, _ = bounds(way, x)
            if not equal and not (lower and upper):
                return []
            low, high = equal[:1] * 2 or (max(b.value for b in lower), min(b.value for b in upper))
            if low != high and not (x.is_integer and low.is_Integer and high - low < FEW):
                return []
            points += [{symbol: scope.term(low + j)} for j in range(int(high - low) + 1)]
    except Unsolved:
        return []
    return points


def over_support(scope: Scope, body: Term, support: Term, variable: Symbol) -> Term:
    """The integral or the sum over the support, given that the support is not empty."""
    kind = "sum" if scope.is_whole(variable) else "integral"
    fixed = [part for part in conjuncts(support) if variable not in free_symbols(part)]
    found = cells(scope.assuming(*fixed), support, [variable], ())
    if len(found) != 1:
        parts = [(c.conditions, Iterated(kind, body, variable, Span(c.limits[0].low, c.limits[0].high))) for c in found]
        return piecewise(scope.assuming(*fixed), parts, ())
    return Iterated(kind, body, variable, Span(found[0].limits[0].low, found[0].limits[0].high))


def closed_range(scope: Scope, variables: Sequence[Symbol]) -> Term:
    """What the scope says of the variables, with the ends of each range included."""
    xs = [scope.expression(variable) for variable in variables]
    own = [each for each in scope.known.constraints if each.value.has(*xs)]
    rest = scope.known._replace(constraints=tuple(each for each in scope.known.constraints if each not in own))
    closed = [each._replace(sign=">=") if each.sign == ">" else each for each in rest.reduced(own)]
    limits = scope.spelt(rest.reduced(closed), variables)
    if len(xs) == 1 and xs[0].is_integer and all(is_solved(each, xs[0]) for each in closed):
        return Relation(variables[0], "in", span(scope, limits, variables[0]))
    return both(*map(in_integers, filter(scope.is_whole, variables)), limits)
