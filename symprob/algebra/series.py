"""What SymPy says of a sum or product of a formula in its index: its closed form, and when it converges."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

import sympy
from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import is_endless, length
from symprob.algebra.symbolic import Expr, NoSpelling, Translation
from symprob.algebra.worker import UNTIL_TIMEOUT, in_worker
from symprob.terms.build import INFINITY, ONE, TWO, add, number, subtract
from symprob.terms.nodes import Call, Iterated, Number, Ratio, Relation, Span, Term
from symprob.terms.tree import free_symbols, substitute, subterms

HUGE = 10**30
SAMPLE_SIZES = (1, 2, 5, 60)


@lru_cache(maxsize=256)
def closed_series(term: Iterated) -> Term | None:
    """For an endless sum, it holds where the conditions of `convergence` do."""
    found: Term | None = in_worker(_closed_form, term)
    return found if found and all(_agrees(term, found, size) for size in SAMPLE_SIZES) else None


@lru_cache(maxsize=256)
def convergence(total: Iterated) -> tuple[Term, ...] | None:
    """Conditions on its symbols under which an endless sum converges; None if none are found."""
    found: tuple[Term, ...] | None = in_worker(_convergence, total, seconds=UNTIL_TIMEOUT)
    return found


def with_binomials_cancelled(formula: Term) -> Term:
    translation = Translation()
    with suppress(NoSpelling):
        return translation.term(sympy.combsimp(sympy.powsimp(translation.expression(formula))))
    return formula


def _agrees(term: Iterated, form: Term, size: int) -> bool:
    """Factorials have poles where a product has a factor 0, so the formula is tried against plain arithmetic."""
    point: dict[Term, Term] = dict.fromkeys(free_symbols(term), Ratio(TWO, number(7)))
    point |= dict.fromkeys(free_symbols(term.domain), number(size))
    count = constant(substitute(length(term.domain), point)) if isinstance(term.domain, Span) else None
    value = constant(substitute(term, point)) if count is not None and 0 <= count <= 2 * size else None
    return value is None or value == constant(substitute(form, point))


def _closed_form(term: Iterated) -> Term | None:
    translation = Translation({symbol: {"integer": True} for symbol in (term.index, *free_symbols(term.domain))})
    for each in (term, *_reversed(term)):
        total = translation.expression(each)
        value = _endless_sum(total) if isinstance(total, sympy.Sum) and is_endless(term.domain) else total.doit()
        if value == sympy.oo:
            return INFINITY
        value = value if value.has(sympy.Sum, sympy.Product) else sympy.combsimp(value.rewrite(sympy.factorial))
        if not value.has(sympy.Sum, sympy.Product, sympy.Piecewise, sympy.oo, sympy.zoo, sympy.nan):
            with suppress(NoSpelling):
                form = translation.term(sympy.factor(value))
                # 365! written out in digits is no closed form.
                return form if all(part.value < HUGE for part in subterms(form, Number)) else None
    return None


def _reversed(term: Iterated) -> list[Iterated]:
    """From the last term to the first: SymPy knows rising factorials better than falling ones."""
    if not isinstance(span := term.domain, Span) or is_endless(span) or term.operator != "prod":
        return []
    return [replace(term, body=substitute(term.body, {term.index: subtract(add(span.low, span.high), term.index)}))]


def _endless_sum(total: Expr) -> Expr:
    """SymPy gives a closed form where the sum converges, and the sum itself elsewhere."""

    def where_convergent(*branches: Expr) -> Expr:
        closed = len(branches) == 2 and branches[1][0].has(sympy.Sum) and not branches[0][1].has(sympy.Eq, sympy.Ne)
        return branches[0][0] if closed else sympy.Piecewise(*branches)

    (index, low, _), *others = total.limits
    if others:
        return total
    first, rate, rest = _power_series(total.function.subs(index, index + low), index)
    return first * sympy.summation(rest * rate**index, (index, 0, sympy.oo)).replace(sympy.Piecewise, where_convergent)


def _power_series(body: Expr, index: Expr) -> tuple[Expr, Expr, Expr]:
    """The body as `first * rate^index * rest`. SymPy sees no geometric series in a^(i - 1) / b^i."""
    first = rate = rest = sympy.S.One
    for factor in sympy.Mul.make_args(body):
        base, exponent = factor.as_base_exp()
        if not base.has(index) and (slope := exponent.diff(index)).is_Integer:
            first, rate = first * factor.subs(index, 0), rate * base**slope
        else:
            rest *= factor
    return first, rate, rest


def _convergence(total: Iterated) -> tuple[Term, ...] | None:
    """By the ratio test; where that says nothing and the terms have no symbols, by SymPy's other tests."""
    translation = Translation({total.index: {"integer": True, "positive": True}})
    index = translation.expression(total.index)
    first, rate, rest = _power_series(translation.expression(total.body), index)
    if (limit := _limit_of_ratio(rest, index)) is not None:
        if not (ratio := rate * limit).is_number:
            return (Relation(Call("abs", (translation.term(ratio),)), "<", ONE),)
        if abs(ratio) != 1 and first != 0:
            return () if abs(ratio) < 1 else None
    varying = rest * rate**index
    plain = varying.free_symbols <= {index}
    return () if first == 0 or (plain and sympy.Sum(varying, (index, 1, sympy.oo)).is_convergent()) else None


def _limit_of_ratio(body: Expr, index: Expr) -> Expr | None:
    """Of one term to the one before, where that is a quotient of polynomials and has a finite limit."""
    ratio = sympy.combsimp(body.subs(index, index + 1) / body)
    if not ratio.is_rational_function(index):
        return None
    top, bottom = (sympy.Poly(part, index) for part in ratio.as_numer_denom())
    if not bottom.LC().is_number or top.degree() > bottom.degree():
        return None
    return top.nth(bottom.degree()) / bottom.LC()
