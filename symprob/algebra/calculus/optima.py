"""Where a function of one variable is greatest, and why: from the sign of its derivative on each side."""

from __future__ import annotations

from functools import lru_cache

import sympy
from sympy.core.function import AppliedUndef

from symprob.algebra.calculus.arcs import Arc, Candidate, Optimum, arcs_of, candidates_on, has_no_jump, peak_cases
from symprob.algebra.calculus.constraints import Case, Unsolved, case, constraint
from symprob.algebra.calculus.equations import monotone_roots
from symprob.algebra.calculus.forms import merged
from symprob.algebra.calculus.heights import by_comparing, of_a_sequence
from symprob.algebra.calculus.inequalities import is_solved
from symprob.algebra.calculus.known import Known
from symprob.algebra.calculus.regions import Slice, overlaid, slices
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.symbolic import Expr, Root
from symprob.terms.build import ZERO, conjuncts
from symprob.terms.nodes import Call, If, Relation, Symbol, Term
from symprob.terms.tree import free_symbols


@lru_cache(maxsize=256)
def maximum(scope: Scope, function: Term, variable: Symbol, closed: bool) -> Optimum:
    """Over the values that the scope allows, and their ends too if `closed`. Raises Unsolved."""
    if isinstance(function, If) and function.otherwise == ZERO and free_symbols(function.condition) == {variable}:
        inside = scope.assuming(*conjuncts(function.condition))
        if scope.possible(function.condition) and inside.holds(Relation(function.then, ">", ZERO)):
            return maximum(inside, function.then, variable, closed)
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
        return of_a_sequence(scope, scope.expression(function), x, low, high, known)
    arcs = list(arcs_of(scope, function, variable, domain, known))
    numeric = all(arc.value.free_symbols <= {x} and arc.low.is_number and arc.high.is_number for arc in arcs)
    continuous = has_no_jump(arcs, x, known)
    if not (continuous or (numeric and closed)) or any(arc.slope.atoms(AppliedUndef) for arc in arcs):
        raise Unsolved(function)
    try:
        candidates = list(dict.fromkeys(candidates_on(arcs, x, low, high, known)))
    except Unsolved:
        return _concave(scope, arcs, x, known)
    ends = [constraint(x - low, ">="), constraint(high - x, ">=")]
    poles = [any(arc.value.xreplace({x: end}).has(sympy.zoo, sympy.nan) for arc in arcs) for end in (low, high)]
    inside = [end._replace(sign=">") if pole else end for end, pole in zip(ends, poles, strict=True)]
    # A density that is unbounded at an end has its mode there, if it has no other.
    for allowed in (inside, ends) if closed else (list(domain),):
        if peaks := [(c, way) for c in candidates for way in peak_cases(c, arcs, x, case(allowed), known)]:
            break
    leaves = overlaid([way for _, way in peaks], known, ())
    if continuous and all(active for _, active in leaves):
        return _by_cases(scope, peaks, known)
    if numeric:
        return by_comparing(scope, candidates, arcs, x, case(ends if closed else domain))
    best = min(peaks, key=lambda peak: (peak[0].why != "stationary", any(c.sign == "=" for c in peak[1])), default=None)
    if best is None or not known.allows(each._replace(sign=">") for each in best[1]):
        raise Unsolved(function)
    candidate, needs = best
    # Counts do reach the ends, as k / n does when k is 0.
    for weaker in peak_cases(candidate, arcs, x, case(ends), known) if closed else ():
        counted = all(symbol.is_integer for each in weaker for symbol in each.value.free_symbols)
        if counted and all(map(known.also(needs).implies, weaker)):
            needs = weaker
    return Optimum(scope.neat(candidate.place), candidate.why, conjuncts(scope.spelt(needs)))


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
