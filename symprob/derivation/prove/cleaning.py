"""Cancelling what a reader would cancel at sight."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import factors, is_endless, length, quotient
from symprob.algebra.tidy import minus, summands, tidy
from symprob.derivation.prove.setting import Setting, probabilities
from symprob.terms.build import ONE, ZERO, add, multiply
from symprob.terms.nodes import (
    Iterated,
    Name,
    Negative,
    Number,
    Odds,
    Power,
    Probability,
    Product,
    Ratio,
    Span,
    Statistic,
    Sum,
    Term,
)
from symprob.terms.numbers import in_decimals, spelt
from symprob.terms.tree import children, free_symbols, map_children, substitute, subterms, walk


def cleaned(setting: Setting, line: Term) -> Term:
    """The line itself, unless cancelling leaves less in it, or less under its sums."""
    if line not in setting.cleaned:
        setting.cleaned[line] = _cleaned(setting, line)
    return setting.cleaned[line]


def _cleaned(setting: Setting, line: Term) -> Term:
    if (value := constant(line)) is not None:
        plain = isinstance(line, Number) or (isinstance(line, Ratio) and extent(line) == 2)
        return line if plain else spelt(value, in_decimals([line]))
    uniform = substitute(line, {atom: setting.P(atom.event, atom.given) for atom in probabilities(line)})
    shorter = _cancelled(tidy(uniform))
    if in_decimals([line]):
        fractions = {t: value for t in subterms(shorter, Ratio) if (value := constant(t)) is not None}
        shorter = substitute(shorter, {term: spelt(value, True) for term, value in fractions.items()})
    return shorter if _clutter(shorter) < _clutter(line) else line


def extent(term: Term) -> int:
    """How many numbers and quantities there are to read."""
    if isinstance(term, Probability | Odds | Statistic | Number | Name):
        return 1
    return 2 + extent(term.body) if isinstance(term, Iterated) else sum(map(extent, children(term)))


def without_opposites(parts: Iterable[Term]) -> list[Term]:
    kept: list[Term] = []
    for part in parts:
        if minus(part) in kept:
            kept.remove(minus(part))
        else:
            kept.append(part)
    return kept


def _cancelled(term: Term) -> Term:
    if isinstance(term, Iterated):
        return _constants_outside(replace(term, body=_cancelled(tidy(term.body))))
    if not isinstance(term, Sum | Product | Ratio | Negative):
        return term
    inner = map_children(term, _cancelled)
    if isinstance(inner, Sum):
        inner = _over_one_denominator(without_opposites(summands(inner)))
    return inner if inner == term else tidy(inner)


def _over_one_denominator(parts: list[Term]) -> Term:
    fractions = [part.term if isinstance(part, Negative) else part for part in parts]
    ratios = [each for each in fractions if isinstance(each, Ratio) and probabilities(each.denominator)]
    if len(parts) < 2 or len(ratios) < len(parts) or len({ratio.denominator for ratio in ratios}) > 1:
        return add(*parts)
    tops = (
        Negative(r.numerator) if isinstance(p, Negative) else r.numerator for p, r in zip(parts, ratios, strict=True)
    )
    return Ratio(add(*without_opposites(summands(add(*tops)))), ratios[0].denominator)


def _constants_outside(term: Iterated) -> Term:
    pairs = factors(term.body)
    inside = [pair for pair in pairs if term.index in free_symbols(pair[0])]
    if term.body == (ZERO if term.operator == "sum" else ONE):
        return term.body
    if not inside and isinstance(term.domain, Span) and not is_endless(term.domain):
        size = length(term.domain)
        return multiply(size, term.body) if term.operator == "sum" else Power(term.body, size)
    if term.operator != "sum" or len(inside) in (0, len(pairs)):
        return term
    return quotient([*(pair for pair in pairs if pair not in inside), (replace(term, body=quotient(inside)), 1)])


def _clutter(term: Term) -> tuple[int, int, int]:
    """How much there is to read; then how much of it is under sums; then the fractions that stand beside a product."""
    beside = (p.factors for p in subterms(term, Product) if Iterated in map(type, p.factors))
    summed = sum(extent(total.body) for total in walk(term) if isinstance(total, Iterated))
    return extent(term), summed, sum(isinstance(factor, Ratio) for parts in beside for factor in parts)
