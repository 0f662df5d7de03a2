"""A function of one variable as smooth arcs, and the places at which it may be greatest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import sympy

from symprob.algebra.calculus.constraints import Case, bounds, case, constraint
from symprob.algebra.calculus.forms import alike_exponents, is_zero, merged
from symprob.algebra.calculus.kinks import pieces
from symprob.algebra.calculus.known import Known
from symprob.algebra.calculus.polynomials import algebraically, factored
from symprob.algebra.calculus.regions import overlaid, slices, solved_cases
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.symbolic import Expr
from symprob.terms.nodes import And, Record, Symbol, Term, Values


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


def arcs_of(scope: Scope, function: Term, variable: Symbol, domain: Case, known: Known) -> Iterator[Arc]:
    x = scope.expression(variable)
    for condition, piece in pieces(function, [variable]):
        value = scope.expression(piece)
        for way in scope.cases(condition):
            for found in slices((*domain, *way), [x], known, ()):
                _, low, high = found.limits[0]
                inside = known.also(found.conditions).between(x, low, high)
                yield Arc(found.conditions, low, high, value, slope_sign(value, x, inside))


def slope_sign(value: Expr, x: Expr, known: Known) -> Expr:
    """Something with the sign of the derivative."""
    slope = merged(value.diff(x), known)
    if value.has(sympy.erf):
        slope = merged(algebraically(sympy.expand, alike_exponents(slope)), known)
    return same_sign(factored(slope), known)


def same_sign(value: Expr, known: Known) -> Expr:
    """Something simpler that has the same sign."""
    return sympy.Mul(*(known.sign(factor) or factor for factor in sympy.Mul.make_args(value)))


def has_no_jump(arcs: list[Arc], x: Expr, known: Known) -> bool:
    meeting = [(a, b) for a in arcs for b in arcs if a.high == b.low and known.allows(a.conditions + b.conditions)]
    return all(is_zero((a.value - b.value).xreplace({x: a.high}), known.also(a.conditions)) for a, b in meeting)


def candidates_on(arcs: list[Arc], x: Expr, low: Expr, high: Expr, known: Known) -> Iterator[Candidate]:
    for arc in arcs:
        for way in solved_cases([constraint(arc.slope, "=")], x, known.also(arc.conditions)):
            if roots := (found := bounds(way, x)).equal:
                place = factored(roots[0])
                within = (constraint(place - arc.low, ">="), constraint(arc.high - place, ">="))
                yield Candidate(place, "stationary", case((*found.others, *within)))
    for end in (end for arc in arcs for end in (arc.low, arc.high) if not end.is_infinite):
        yield Candidate(end, "boundary" if end in (low, high) else "kink", ())


def peak_cases(candidate: Candidate, arcs: list[Arc], x: Expr, allowed: Case, known: Known) -> list[Case]:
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
