"""The greatest value found by comparing: among several peaks, or among whole numbers."""

from __future__ import annotations

import sympy

from symprob.algebra.calculus.arcs import Arc, Candidate, Optimum, same_sign, slope_sign
from symprob.algebra.calculus.constraints import Case, Unsolved, constraint, put
from symprob.algebra.calculus.forms import forms, is_zero
from symprob.algebra.calculus.known import Known
from symprob.algebra.calculus.polynomials import factored
from symprob.algebra.calculus.regions import Slice, slices
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.symbolic import Expr
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import Term, Values

MOST_COMPARED = 2000


def by_comparing(scope: Scope, candidates: list[Candidate], arcs: list[Arc], x: Expr, allowed: Case) -> Optimum:
    """With several peaks, or a flat top, and no other symbol."""
    heights = _heights([c.place for c in candidates if Known().allows(c.conditions)], arcs, x)
    best = greatest(heights)
    if not all(Known().allows(put(allowed, x, place)) for place in best):
        raise Unsolved(best)
    flat = [arc for arc in arcs if arc.slope == 0 and is_zero((arc.value - heights[best[0]]), Known())]
    if not flat:
        return Optimum(listed(scope, best), "compared")
    if flat[1:] or set(best) != {flat[0].low, flat[0].high}:
        raise Unsolved(best)
    return Optimum(scope.spelt([constraint(x - flat[0].low, ">="), constraint(flat[0].high - x, ">=")]), "compared")


def _heights(places: list[Expr], arcs: list[Arc], x: Expr) -> dict[Expr, Expr]:
    """The finite values at the places. The function must fall towards each infinite end, and towards each pole."""
    heights: dict[Expr, Expr] = {}
    for arc in arcs:
        inside = [p for p in places if Known().allows([constraint(p - arc.low, ">="), constraint(arc.high - p, ">=")])]
        for place in inside:
            height, other = arc.value.xreplace({x: place}), heights.get(place)
            if other is not None and bool(height.is_finite) != bool(other.is_finite):
                raise Unsolved(place)
            heights[place] = sympy.Max(height, other) if other is not None and other.is_finite else height
        for side, end in ((-1, arc.low), (1, arc.high)):
            beyond = [constraint(side * (x - place), ">") for place in inside]
            if end.is_infinite and Known().allows([*beyond, constraint(side * arc.slope, ">")]):
                raise Unsolved(arc.value)
    for pole in (place for place, height in heights.items() if not height.is_finite):
        near = constraint(sympy.Rational(1, 10**9) - (x - pole) ** 2, ">")
        if any(Known().between(x, a.low, a.high).allows([near, constraint((pole - x) * a.slope, ">")]) for a in arcs):
            raise Unsolved(pole)
    return {place: height for place, height in heights.items() if height.is_finite}


def greatest(heights: dict[Expr, Expr], known: Known = Known()) -> list[Expr]:  # noqa: B008
    best: list[Expr] = []
    for place, height in heights.items():
        seconds_left()
        gap = height - heights[best[0]] if best else sympy.S.One
        if known.positive(gap):
            best = [place]
        elif not known.positive(-gap):
            if not is_zero(gap, known):
                raise Unsolved(gap)
            best.append(place)
    if not best:
        raise Unsolved(heights)
    return best


def listed(scope: Scope, places: list[Expr]) -> Term:
    ordered = sorted(places) if all(place.is_number for place in places) else places
    return scope.neat(places[0]) if len(places) == 1 else Values(tuple(map(scope.neat, ordered)))


def of_a_sequence(scope: Scope, value: Expr, x: Expr, low: Expr, high: Expr, known: Known) -> Optimum:
    """By comparing every value, or else by the ratio of each to the one before."""
    count = high - low
    if count.is_Integer and count < MOST_COMPARED:
        return Optimum(
            listed(scope, greatest({low + j: value.xreplace({x: low + j}) for j in range(count + 1)}, known)),
            "compared",
        )
    inside = known.between(x, low, high - 1)
    if not (low.is_infinite or value.atoms(sympy.Function)):
        between = sympy.Dummy(real=True)
        falling = known.between(between, low, high)
        if falling.positive(-slope_sign(value.xreplace({x: between}), between, falling)):
            return Optimum(scope.neat(low), "boundary")
    ratio = min(forms(value.xreplace({x: x + 1}) / value, inside), key=sympy.count_ops)
    ends = []
    for sign in (">", ">="):
        region = Known().between(x, low, high - 1).also([constraint(same_sign(factored(ratio - 1), inside), sign)])
        rising: list[Slice] = list(slices(region.constraints, [x], known, ()))
        if rising and (len(rising) > 1 or rising[0].conditions or rising[0].limits[0][1] != low):
            raise Unsolved(value)
        ends.append(rising[0].limits[0][2] + 1 if rising else low)
    if low.is_infinite or ends[1].is_infinite or not (ties := ends[1] - ends[0]).is_Integer or ties > 10:
        raise Unsolved(value)
    return Optimum(listed(scope, [ends[0] + j for j in range(ties + 1)]), "ratio")
