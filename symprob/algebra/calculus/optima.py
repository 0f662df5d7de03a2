"""Where a function of one variable is greatest, and why: from the sign of its derivative on each side."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import sympy
from sympy.core.function import AppliedUndef

from symprob.algebra.calculus.constraints import Case, Unsolved, bounds, case, constraint, put
from symprob.algebra.calculus.equations import monotone_roots
from symprob.algebra.calculus.forms import alike_exponents, forms, is_zero, merged
from symprob.algebra.calculus.inequalities import is_solved
from symprob.algebra.calculus.kinks import pieces
from symprob.algebra.calculus.known import Known
from symprob.algebra.calculus.polynomials import algebraically, factored
from symprob.algebra.calculus.regions import Slice, overlaid, slices, solved_cases
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.symbolic import Expr, Root
from symprob.terms.build import conjuncts
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import And, Call, If, Record, Symbol, Term, Values
from symprob.terms.tree import free_symbols

MOST_COMPARED = 2000


class Optimum(Record, frozen=True):
    """`why` is `stationary`, `boundary`, `kink`, `piecewise`, `compared` or `ratio`."""

    place: Term
    why: str
    needs: tuple[Term, ...] = ()

    @property
    def is_tie(self) -> bool:
        """Several places are listed as Values, and a whole interval as its two inequalities."""
        return isinstance(self.place, Values | And)


class Arc(NamedTuple):
    """A stretch on which the function is smooth."""

    conditions: Case
    low: Expr
    high: Expr
    value: Expr
    slope: Expr


class Candidate(NamedTuple):
    place: Expr
    why: str
    conditions: Case


@lru_cache(maxsize=256)
def maximum(scope: Scope, function: Term, variable: Symbol, closed: bool) -> Optimum:
    """Over the values that the scope allows, and their ends too if `closed`. Raises Unsolved."""
    x = scope.expression(variable)
    domain = tuple(each for each in scope.known.constraints if each.value.has(x))
    known = scope.known._replace(constraints=tuple(each for each in scope.known.constraints if each not in domain))
    ranges = list(slices(domain, [x], known, ()))
    if not ranges or any(variable in free_symbols(each) for each in scope.unread):
        raise Unsolved(function)
    found = [_in_range(scope, function, variable, closed, domain, known, each) for each in ranges]
    if len(found) == 1:
        return found[0]
    if any(each.needs or each.is_tie for each in found):
        raise Unsolved(function)
    places = [best.place for best in found]
    for name, side in (("max", 1), ("min", 2)):
        if all(is_solved(c, x) for c in domain) and places == [scope.neat(each.limits[0][side]) for each in ranges]:
            return Optimum(Call(name, tuple(dict.fromkeys(places))), "boundary")
    branches = [(each.conditions, best.place) for each, best in zip(ranges, found, strict=True)]
    return Optimum(_in_cases(scope, branches), found[0].why if len({each.why for each in found}) == 1 else "piecewise")


def _in_range(
    scope: Scope, function: Term, variable: Symbol, closed: bool, domain: Case, known: Known, between: Slice
) -> Optimum:
    known = known.also(between.conditions)
    x, low, high = between.limits[0]
    if x.is_integer:
        return _discrete(scope, scope.expression(function), x, low, high, known)
    arcs = list(_arcs(scope, function, variable, domain, known))
    numeric = all(arc.value.free_symbols <= {x} and arc.low.is_number and arc.high.is_number for arc in arcs)
    continuous = _continuous(arcs, x, known)
    if not (continuous or (numeric and closed)) or any(arc.slope.atoms(AppliedUndef) for arc in arcs):
        raise Unsolved(function)
    try:
        candidates = list(dict.fromkeys(_candidates(arcs, x, low, high, known)))
    except Unsolved:
        return _concave(scope, arcs, x, known)
    ends = [constraint(x - low, ">="), constraint(high - x, ">=")]
    poles = [any(arc.value.xreplace({x: end}).has(sympy.zoo, sympy.nan) for arc in arcs) for end in (low, high)]
    inside = [end._replace(sign=">") if pole else end for end, pole in zip(ends, poles, strict=True)]
    # A density that is unbounded at an end has its mode there, if it has no other.
    for allowed in (inside, ends) if closed else (list(domain),):
        if peaks := [(c, way) for c in candidates for way in _peak(c, arcs, x, case(allowed), known)]:
            break
    leaves = overlaid([way for _, way in peaks], known, ())
    if continuous and all(active for _, active in leaves):
        return _by_cases(scope, peaks, known)
    if numeric:
        return _compared(scope, candidates, arcs, x, case(ends if closed else domain))
    best = min(peaks, key=lambda peak: (peak[0].why != "stationary", any(c.sign == "=" for c in peak[1])), default=None)
    if best is None or not known.allows(each._replace(sign=">") for each in best[1]):
        raise Unsolved(function)
    candidate, needs = best
    # Counts do reach the ends, as k / n does when k is 0.
    for weaker in _peak(candidate, arcs, x, case(ends), known) if closed else ():
        counted = all(symbol.is_integer for each in weaker for symbol in each.value.free_symbols)
        if counted and all(map(known.also(needs).implies, weaker)):
            needs = weaker
    return Optimum(scope.neat(candidate.place), candidate.why, conjuncts(scope.spelt(needs)))


def _arcs(scope: Scope, function: Term, variable: Symbol, domain: Case, known: Known) -> Iterator[Arc]:
    x = scope.expression(variable)
    for condition, piece in pieces(function, [variable]):
        value = scope.expression(piece)
        for way in scope.cases(condition):
            for found in slices((*domain, *way), [x], known, ()):
                _, low, high = found.limits[0]
                inside = known.also(found.conditions).between(x, low, high)
                yield Arc(found.conditions, low, high, value, _slope(value, x, inside))


def _slope(value: Expr, x: Expr, known: Known) -> Expr:
    """Something with the sign of the derivative."""
    slope = merged(value.diff(x), known)
    if value.has(sympy.erf):
        slope = merged(algebraically(sympy.expand, alike_exponents(slope)), known)
    return _sign_of(factored(slope), known)


def _sign_of(value: Expr, known: Known) -> Expr:
    """Something simpler that has the same sign."""
    return sympy.Mul(*(known.sign(factor) or factor for factor in sympy.Mul.make_args(value)))


def _continuous(arcs: list[Arc], x: Expr, known: Known) -> bool:
    meeting = [(a, b) for a in arcs for b in arcs if a.high == b.low and known.allows(a.conditions + b.conditions)]
    return all(is_zero((a.value - b.value).xreplace({x: a.high}), known.also(a.conditions)) for a, b in meeting)


def _candidates(arcs: list[Arc], x: Expr, low: Expr, high: Expr, known: Known) -> Iterator[Candidate]:
    for arc in arcs:
        for way in solved_cases([constraint(arc.slope, "=")], x, known.also(arc.conditions)):
            if roots := (found := bounds(way, x)).equal:
                place = factored(roots[0])
                within = (constraint(place - arc.low, ">="), constraint(arc.high - place, ">="))
                yield Candidate(place, "stationary", case((*found.others, *within)))
    for end in (end for arc in arcs for end in (arc.low, arc.high) if not end.is_infinite):
        yield Candidate(end, "boundary" if end in (low, high) else "kink", ())


def _peak(candidate: Candidate, arcs: list[Arc], x: Expr, allowed: Case, known: Known) -> list[Case]:
    """The cases in which the function rises all the way to the candidate, and falls all the way after it."""
    place = candidate.place
    own = (*candidate.conditions, *(constraint(each.value.xreplace({x: place}), each.sign) for each in allowed))
    if not known.allows(own):
        return []
    here = known.also(own)
    faults = []
    for arc in arcs:
        for side in (1, -1):
            wrong = [constraint(side * (x - place), ">"), constraint(side * arc.slope, ">=")]
            region = Known().between(x, arc.low, arc.high).also((*arc.conditions, *wrong)).constraints
            faults += [found.conditions for found in slices(region, [x], here, ())]
    return [known.reduced((*own, *way)) for way, active in overlaid(faults, here, ()) if not active]


def _by_cases(scope: Scope, peaks: list[tuple[Candidate, Case]], known: Known) -> Optimum:
    for candidate in dict.fromkeys(candidate for candidate, _ in peaks):
        ways = [way for other, way in peaks if other.place == candidate.place]
        if all(active for _, active in overlaid(ways, known, ())):
            at_end = next((c.why for c, _ in peaks if c.place == candidate.place and c.why != "stationary"), None)
            return Optimum(scope.neat(candidate.place), at_end if at_end == "kink" else candidate.why)
    branches: list[tuple[Case, Expr]] = []
    for candidate, way in peaks:
        earlier = [when for when, _ in branches]
        if not all(active for _, active in overlaid(earlier, known.also(way), ())):
            branches.append((way, candidate.place))
    return Optimum(_in_cases(scope, [(way, scope.neat(place)) for way, place in branches]), "piecewise")


def _in_cases(scope: Scope, branches: list[tuple[Case, Term]]) -> Term:
    """The last branch serves wherever no other does."""
    result = branches[-1][1]
    for way, place in reversed(branches[:-1]):
        result = result if place == result else If(scope.spelt(way), place, result)
    return result


def _compared(scope: Scope, candidates: list[Candidate], arcs: list[Arc], x: Expr, allowed: Case) -> Optimum:
    """With several peaks, or a flat top, and no other symbol."""
    heights = _heights([c.place for c in candidates if Known().allows(c.conditions)], arcs, x)
    best = _greatest(heights)
    if not all(Known().allows(put(allowed, x, place)) for place in best):
        raise Unsolved(best)
    flat = [arc for arc in arcs if arc.slope == 0 and is_zero((arc.value - heights[best[0]]), Known())]
    if not flat:
        return Optimum(_listed(scope, best), "compared")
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


def _greatest(heights: dict[Expr, Expr], known: Known = Known()) -> list[Expr]:  # noqa: B008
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


def _listed(scope: Scope, places: list[Expr]) -> Term:
    ordered = sorted(places) if all(place.is_number for place in places) else places
    return scope.neat(places[0]) if len(places) == 1 else Values(tuple(map(scope.neat, ordered)))


def _concave(scope: Scope, arcs: list[Arc], x: Expr, known: Known) -> Optimum:
    """Where the derivative's zero has no closed form."""
    if len(arcs) != 1:
        raise Unsolved(arcs)
    _, low, high, value, slope = arcs[0]
    inside = known.between(x, low, high)
    for function in (value.diff(x), slope):
        if inside.positive(-merged(function.diff(x), inside)):
            root: Root = monotone_roots(function, x, low, high, known)[0]
            return Optimum(scope.term(root), "stationary")
    raise Unsolved(value)


def _discrete(scope: Scope, value: Expr, x: Expr, low: Expr, high: Expr, known: Known) -> Optimum:
    """By comparing every value, or else by the ratio of each to the one before."""
    count = high - low
    if count.is_Integer and count < MOST_COMPARED:
        return Optimum(
            _listed(scope, _greatest({low + j: value.xreplace({x: low + j}) for j in range(count + 1)}, known)),
            "compared",
        )
    inside = known.between(x, low, high - 1)
    if not (low.is_infinite or value.atoms(sympy.Function)):
        between = sympy.Dummy(real=True)
        falling = known.between(between, low, high)
        if falling.positive(-_slope(value.xreplace({x: between}), between, falling)):
            return Optimum(scope.neat(low), "boundary")
    ratio = min(forms(value.xreplace({x: x + 1}) / value, inside), key=sympy.count_ops)
    ends = []
    for sign in (">", ">="):
        region = Known().between(x, low, high - 1).also([constraint(_sign_of(factored(ratio - 1), inside), sign)])
        rising: list[Slice] = list(slices(region.constraints, [x], known, ()))
        if rising and (len(rising) > 1 or rising[0].conditions or rising[0].limits[0][1] != low):
            raise Unsolved(value)
        ends.append(rising[0].limits[0][2] + 1 if rising else low)
    if low.is_infinite or ends[1].is_infinite or not (ties := ends[1] - ends[0]).is_Integer or ties > 10:
        raise Unsolved(value)
    return Optimum(_listed(scope, [ends[0] + j for j in range(ties + 1)]), "ratio")
