"""The integrals and sums in a term, worked out from the inside, a step at a time."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

import sympy

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.forms import logarithms
from symprob.algebra.calculus.general import by_sympy
from symprob.algebra.calculus.integrals import Evaluated, integral
from symprob.algebra.calculus.kinks import pieces
from symprob.algebra.calculus.known import Needs
from symprob.algebra.calculus.limits import FEW, recut
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.calculus.series import closed_sum
from symprob.algebra.calculus.simplifying import Diverges, in_branches, pending, simplified, under
from symprob.algebra.evaluate import constant
from symprob.terms.build import add, conjuncts, negate, number
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import If, Iterated, Odds, Probability, Record, Span, Statistic, Symbol, Term, Variable
from symprob.terms.tree import contains, map_children, substitute, walk


class Worked(Record, frozen=True):
    """`methods` name the formulas that were used, and `needs` are their conditions."""

    result: Term
    methods: tuple[str, ...] = ()
    needs: tuple[Term, ...] = ()


@lru_cache(maxsize=1024)
def integrated(scope: Scope, term: Term, general: bool, arguments: tuple[Symbol, ...] = ()) -> Worked:
    """With each innermost integral or sum worked out, where it can be. `general` calls on SymPy as well.

    No condition is put on the `arguments`.
    """
    methods: list[str] = []
    needs: list[Term] = []

    def visit(scope: Scope, term: Term, bound: tuple[Symbol, ...]) -> Term:
        seconds_left()
        if not pending(term):
            return term
        if isinstance(term, If):
            return in_branches(scope, term, lambda inner, branch: visit(inner, branch, bound))
        if not isinstance(term, Iterated) or not isinstance(term.domain, Span):
            return map_children(term, lambda child: visit(scope, child, bound))
        inner = under(scope, term)
        if pending(term.body):
            body = visit(inner, term.body, (*bound, term.index))
            low, high = constant(term.domain.low), constant(term.domain.high)
            if (
                body == term.body
                and term.operator == "sum"
                and None not in (low, high)
                and (high or 0) - (low or 0) < FEW
            ):
                methods.append("summation")
                return add(
                    *(substitute(body, {term.index: number(k)}) for k in range(int(low or 0), int(high or 0) + 1))
                )
            return Iterated(term.operator, body, term.index, term.domain)
        with suppress(Unsolved):
            cut = term if term.operator == "prod" or _ready(scope, inner, term) else recut(scope, term)
            if cut != term and not _merely_wrapped(scope, cut, term):
                methods.append("splitting")
                return cut
        asked = Needs(map(inner.expression, (*arguments, *bound, term.index)))
        found = _innermost(scope, inner, term, asked, general)
        if found is None:
            return term
        methods.append(found.method)
        needs.extend(conjuncts(scope.spelt(asked)))
        scope.reals.terms |= inner.reals.terms
        special = (
            found.method == "beta-integral" and found.value.has(sympy.beta) and len(found.value.atoms(sympy.beta)) < 4
        )
        return scope.term(found.value) if special and not bound else scope.neat(found.value)

    return Worked(visit(scope, term, ()), tuple(dict.fromkeys(methods)), tuple(dict.fromkeys(needs)))


def calculated(scope: Scope, term: Term, general: bool, arguments: tuple[Symbol, ...] = ()) -> Worked:
    """As far as it will go, and then simplified. Our own formulas are always tried first."""
    needs: list[Term] = []
    while pending(term):
        seconds_left()
        step = integrated(scope, term, False, arguments)
        step = integrated(scope, term, True, arguments) if general and not step.methods else step
        if not step.methods:
            break
        term, needs = step.result, [*needs, *step.needs]
    return Worked(simplified(scope, term), (), tuple(needs))


def _merely_wrapped(scope: Scope, cut: Term, term: Iterated) -> bool:
    """Whether the same integral is back under a condition, and is no readier there."""
    if isinstance(cut, If):
        sides = (cut.condition, cut.then), (negate(cut.condition), cut.otherwise)
        return any(_merely_wrapped(scope.assuming(condition), side, term) for condition, side in sides)
    return term in walk(cut) and not _ready(scope, under(scope, term), term)


def _ready(scope: Scope, inner: Scope, term: Iterated) -> bool:
    """Whether the limits are in order and the formula has no kink."""
    assert isinstance(term.domain, Span)
    gap = inner.expression(term.domain.high) - inner.expression(term.domain.low) + int(term.operator == "sum")
    in_order = gap is sympy.oo or scope.without([term.index]).known.nonnegative(gap)
    return in_order and next(pieces(term.body, [term.index]))[1] == term.body


def _innermost(scope: Scope, inner: Scope, term: Iterated, needs: Needs, general: bool) -> Evaluated | None:
    assert isinstance(term.domain, Span)
    if term.operator == "prod" or not _ready(scope, inner, term):
        return None
    body, x, low, high = map(inner.expression, (term.body, term.index, term.domain.low, term.domain.high))
    known = scope.without([term.index]).known
    if any(call.has(x) for call in body.atoms(sympy.core.function.AppliedUndef)) or contains(
        term, Probability, Statistic, Odds, Variable
    ):
        return None
    if any(call.has(sympy.exp) or call.args[0].is_Mul for call in body.atoms(sympy.log) if call.has(x)):
        body = logarithms(body, inner.known)
    found = (closed_sum if term.operator == "sum" else integral)(body, x, low, high, known, needs)
    if found is None and general:
        value = by_sympy((sympy.Sum if term.operator == "sum" else sympy.Integral)(body, (x, low, high)), known)
        found = None if value is None else Evaluated(value, "sympy")
    if found and found.value is sympy.nan and found.method == "splitting":
        raise Diverges(term)
    return None if found is None or found.value.has(sympy.nan, sympy.zoo, sympy.I) else found
