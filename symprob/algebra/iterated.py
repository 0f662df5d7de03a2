"""Sums and products over a range with no fixed end, and their linearity."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import product
from typing import TypeGuard

from symprob.algebra.evaluate import constant
from symprob.algebra.tidy import summands, tidy
from symprob.terms.build import INFINITY, ONE, add, multiply, number, subtract
from symprob.terms.nodes import Iterated, Negative, Number, Power, Product, Ratio, Span, Symbol, Term
from symprob.terms.tree import free_symbols, map_children, substitute, subterms, walk

Binders = tuple[tuple[Symbol, Term], ...]
Monomial = tuple[Binders, list[tuple[Term, int]]]
"""The sums that it stands under, and its factors, each with its power."""


def length(span: Span) -> Term:
    return span.high if span.low == ONE else tidy(add(subtract(span.high, span.low), ONE))


def is_endless(domain: Term) -> bool:
    return INFINITY in walk(domain)


def runs_to_a_symbol(term: Term) -> bool:
    """Whether a sum or product in it ends at a free symbol, which is then a count."""
    spans = (total.domain for total in subterms(term, Iterated) if total.operator != "integral")
    return any(isinstance(span, Span) and span.high in free_symbols(term) for span in spans)


def is_series(term: Term) -> TypeGuard[Iterated]:
    """Whether it is an endless sum or product."""
    return isinstance(term, Iterated) and term.operator != "integral" and is_endless(term.domain)


def factors(term: Term, power: int = 1) -> list[tuple[Term, int]]:
    match term:
        case Product(parts):
            return [pair for part in parts for pair in factors(part, power)]
        case Ratio(numerator, denominator):
            return factors(numerator, power) + factors(denominator, -power)
        case Power(base, Number(exponent)) if exponent.denominator == 1:
            return factors(base, power * exponent.numerator)
        case Negative(inner) if inner != ONE:
            return [(Negative(ONE), power), *factors(inner, power)]
    return [(term, power)]


def quotient(pairs: list[tuple[Term, int]]) -> Term:
    """The factors put together again, in their order, with those that cancel left out."""
    powers: Counter[Term] = Counter()
    for factor, power in pairs:
        powers[factor] += power
    above, below = (
        [f if n * sign == 1 else Power(f, number(n * sign)) for f, n in powers.items() if n * sign > 0 and f != ONE]
        for sign in (1, -1)
    )
    return Ratio(multiply(*above), multiply(*below)) if below else multiply(*above)


def spread(term: Term, canonical: Callable[[Term], Term]) -> Term:
    """An equal term in which each sum is of one product, each product is of one factor, and constants stand outside.

    Terms that are equal by linearity then differ only by ordinary algebra. No range may end before it begins.
    """
    if not isinstance(term, Iterated) or term.operator == "integral":
        return map_children(term, lambda child: spread(child, canonical))
    if term.operator == "sum":
        return add(*(_summed(monomial, canonical) for monomial in _monomials(term)))
    if term.body == ONE:
        return ONE
    if not isinstance(term.domain, Span) or is_endless(term.domain):
        return _closed_over(term.operator, term.body, term.index, term.domain, canonical)
    if constant(term.body) is not None:
        return Power(tidy(term.body), length(term.domain))
    return quotient(
        [
            (_closed_over("prod", factor, term.index, term.domain, canonical), power)
            if term.index in free_symbols(factor)
            else (Power(spread(factor, canonical), length(term.domain)), power)
            for factor, power in factors(tidy(term.body))
        ]
    )


def _monomials(term: Term, outer: frozenset[Symbol] = frozenset()) -> list[Monomial]:
    """Brackets are multiplied out, except under an endless sum, whose parts might diverge.

    A sum whose range depends on an `outer` index stays whole, as it cannot change places with that sum.
    """
    if isinstance(term, Iterated) and term.operator == "sum":
        if not outer.isdisjoint({term.index, *free_symbols(term.domain)}):
            return [((), [(term, 1)])]
        inner = [((), factors(term.body))] if is_endless(term.domain) else _monomials(term.body, outer | {term.index})
        return [(((term.index, term.domain), *binders), pairs) for binders, pairs in inner]
    if len(parts := summands(term)) > 1:
        return [monomial for part in parts for monomial in _monomials(part, outer)]
    pairs = factors(term)
    found: list[Monomial] = [((), [])]
    for factor, power in pairs:
        opens = power == 1 and factor != term and factor != Negative(ONE)
        choices = _monomials(factor, outer) if opens else [((), [(factor, power)])]
        indices = {index for binders, _ in choices for index, _ in binders}
        taken = {index for binders, _ in found for index, _ in binders} | free_symbols(term)
        if indices & taken or any(is_endless(domain) for binders, _ in choices for _, domain in binders):
            choices = [((), [(factor, power)])]
        found = [(b + more, p + rest) for (b, p), (more, rest) in product(found, choices)]
    return found


def _summed(monomial: Monomial, canonical: Callable[[Term], Term]) -> Term:
    binders, pairs = monomial
    indices = {index for index, _ in binders}
    outside = [(spread(factor, canonical), power) for factor, power in pairs if not indices & free_symbols(factor)]
    body = quotient([(canonical(factor), power) for factor, power in pairs if indices & free_symbols(factor)])
    for index, domain in sorted(binders, key=lambda binder: hash(binder[1])):
        if index not in free_symbols(body) and isinstance(domain, Span) and not is_endless(domain):
            outside.append((length(domain), 1))
        else:
            body = _closed_over("sum", body, index, domain, canonical)
    return multiply(quotient(outside), body)


def _closed_over(operator: str, body: Term, index: Symbol, domain: Term, canonical: Callable[[Term], Term]) -> Term:
    """With an index that no one can type, named after how many others it has beneath it."""
    depth = sum(isinstance(inner, Iterated) for inner in walk(body))
    standard = Symbol(f"#{depth}")
    if standard in free_symbols(body):
        return Iterated(operator, canonical(body), index, domain)
    return Iterated(operator, canonical(substitute(body, {index: standard})), standard, domain)
