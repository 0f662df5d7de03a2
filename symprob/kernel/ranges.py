"""The ranges of indices: that their ends are whole numbers, and in which order they come.

A symbol that ends a range of the facts or of the goal is a whole number, and at least 1 unless the range starts at 0.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from symprob.algebra.evaluate import constant, evaluate
from symprob.kernel.context import Context, need
from symprob.kernel.convergence import summable
from symprob.terms.build import INFINITY, ONE, in_integers, number, subtract
from symprob.terms.nodes import (
    And,
    Constant,
    Count,
    Iterated,
    Name,
    Negative,
    Number,
    Power,
    Probability,
    Product,
    Ratio,
    Relation,
    Run,
    Span,
    Sum,
    Symbol,
    Term,
)
from symprob.terms.statements import ForEach
from symprob.terms.tree import children, contains, free_symbols, instantiate, kinds, random_names, substitute, walk


def span_of(run: Run) -> Span:
    assert run.first.index and run.last.index
    return Span(run.first.index, run.last.index)


def at(term: Term, index: Symbol, value: Term) -> Term:
    whole = constant(value)
    if whole is not None and whole.denominator == 1:
        # A run is written out only where it stands in a list.
        listed = substitute(
            term,
            {
                t: Probability(And((t.event,)), t.given)
                for t in walk(term)
                if isinstance(t, Probability) and isinstance(t.event, Run)
            },
        )
        return instantiate(listed, index, whole.numerator)
    inner = {t.index for t in walk(term) if isinstance(t, Iterated)}
    need(index not in inner and inner.isdisjoint(free_symbols(value)), "an index is used twice")
    return substitute(term, {index: value})


def whole_coefficients(term: Term) -> dict[Term, Fraction] | None:
    """The coefficients of a sum of whole multiples of symbols, with the constant under ONE; else None."""
    for part in walk(term):
        whole = isinstance(part, Number) and part.value.denominator == 1
        scaled = isinstance(part, Product) and sum(bool(free_symbols(factor)) for factor in part.factors) < 2
        if not (whole or scaled or isinstance(part, Sum | Negative) or (isinstance(part, Symbol) and not part.index)):
            return None

    def with_only(symbol: Term | None) -> Fraction:
        return Fraction(evaluate(term, lambda atom: Fraction(atom == symbol)))

    base = with_only(None)
    slopes: dict[Term, Fraction] = {symbol: with_only(symbol) - base for symbol in free_symbols(term)}
    return {ONE: base} | {symbol: slope for symbol, slope in slopes.items() if slope}


def follows(first: Term, second: Term) -> bool:
    """Whether the second index is the one after the first."""
    return whole_coefficients(subtract(second, first)) == whole_coefficients(ONE)


def least_sizes(terms: Iterable[Term]) -> dict[Term, Fraction]:
    """The free symbols that end ranges, each with the least value that this allows it."""
    least: dict[Term, Fraction] = {}
    for outer in terms:
        for term in walk(outer):
            span = span_of(term) if isinstance(term, Run) else term
            if isinstance(span, Span) and span.high in free_symbols(outer) and (low := constant(span.low)) is not None:
                least[span.high] = max(least.get(span.high, Fraction(0)), min(low, Fraction(1)))
    return least


def plainly_ordered(context: Context, low: Term, high: Term) -> bool:
    """Whether low <= high follows from the ranges alone: of the indices in hand, of the facts and of the goal."""
    if high == INFINITY:
        return True
    slopes = whole_coefficients(subtract(high, low))
    for index, span in reversed(context.bound.items()):
        if slopes and index in slopes and isinstance(span, Span):
            end = span.low if slopes[index] > 0 else span.high
            high, low = at(high, index, end), at(low, index, end)
            slopes = whole_coefficients(subtract(high, low))
    if slopes is None:
        return False
    least = {ONE: Fraction(1)} | least_sizes([*context.hypotheses.claims, context.goal, *context.bound.values()])
    if not all(term == ONE or (slope > 0 and term in least) for term, slope in slopes.items()):
        return False
    if sum(slope * least[term] for term, slope in slopes.items()) < 0:
        return False
    context.presumed.update({count: least[count] for count in slopes if count != ONE})
    return True


def check_counts(context: Context) -> None:
    """After `assume n = -1`, a sum up to n is empty, and nothing may rest on n's being at least 1."""
    stated = (claim for fact in context.hypotheses.facts if not fact.implied for claim in fact.claims)
    limited = {symbol for claim in stated if not random_names(claim) for symbol in free_symbols(claim)}
    for count, least in list(context.presumed.items()):
        if count in limited:
            need(not context.oracle(Relation(count, "<", number(least))), "a range ends before it begins")


def require_ordered(context: Context, low: Term, high: Term) -> None:
    """Both are whole numbers, or the second is endless, and they come in this order."""
    for end in (low,) if high == INFINITY else (low, high):
        need(whole_coefficients(end), "an index may not be whole")
        unknown = free_symbols(end) - _whole_symbols(context)
        context.require(*map(in_integers, unknown))
    if not plainly_ordered(context, low, high):
        context.require(Relation(low, "<=", high))


def _whole_symbols(context: Context) -> set[Symbol]:
    """The indices in hand, and the symbols that the problem itself counts with."""
    found = {index for index, domain in context.bound.items() if isinstance(domain, Span)}
    for statement in (*context.hypotheses.claims, context.goal):
        for term in walk(statement):
            match term:
                case (
                    Name(_, Term() as whole)
                    | Count(_, whole)
                    | Iterated("sum" | "prod", _, _, whole)
                    | ForEach(_, _, whole)
                ):
                    found |= free_symbols(whole) & free_symbols(statement)
    return found


def require_proper(context: Context, span: Span) -> None:
    """The range may be empty, but has no negative length."""
    require_ordered(context, subtract(span.low, ONE), span.high)


def require_within(context: Context, inner: Span, outer: Span) -> None:
    require_ordered(context, outer.low, inner.low)
    need(inner.low != INFINITY, "there is no last member")
    if inner.high != INFINITY or outer.high != INFINITY:
        require_ordered(context, inner.high, outer.high)


def calculable(context: Context, *terms: Term) -> None:
    """Algebra takes infinity for a number, and a sum that ends before it begins for a negative one."""
    for term in terms:
        summable(context, term)
    _has_proper_ranges(context, *terms)


def _has_proper_ranges(context: Context, *terms: Term) -> None:
    for term in (term for term in terms if not kinds(term).isdisjoint((Iterated, Constant))):
        need(not isinstance(term, Sum | Product | Ratio | Power) or INFINITY not in children(term), "∞ is no number")
        if isinstance(term, Iterated) and term.operator != "integral" and isinstance(term.domain, Span):
            require_proper(context, term.domain)
            nested = contains(term.body, Iterated)
            _has_proper_ranges(context.under(term.index, term.domain) if nested else context, term.body)
        else:
            _has_proper_ranges(context, *children(term))
