"""What is read off a distribution: a mean, the distribution function, quantiles and the most probable values."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from operator import mul

from symprob.algebra.evaluate import NotRational, constant
from symprob.kernel.finite.chances import Formula
from symprob.kernel.finite.expanding import settled
from symprob.kernel.finite.moments import is_unnested
from symprob.kernel.finite.totals import SCORE, score_at, whole_weights
from symprob.kernel.finite.variables import put_in, size_key, value_at
from symprob.terms.build import add, multiply, number
from symprob.terms.nodes import (
    If,
    Probability,
    Relation,
    Statistic,
    Symbol,
    Term,
    Values,
    Weights,
)
from symprob.terms.numbers import in_decimals, is_long, spelt
from symprob.terms.tree import is_event, random_names, substitute

Weighted = Sequence[tuple[Fraction | int, Fraction | int]]
"""Values, each with its weight."""


def best(options: Sequence[Term], scores: Sequence[Fraction | int]) -> Term:
    """The option with the highest score, or all that tie."""
    top = max(scores)
    found = tuple(option for option, score in zip(options, scores, strict=True) if score == top)
    return found[0] if len(found) == 1 else Values(found)


def summarised(statistic: Statistic) -> Term:
    """What a median, a quantile or `map` is of."""
    several = statistic.name == "map" and len(statistic.arguments) > 1
    return Values(statistic.arguments) if several else statistic.arguments[0]


def piecewise(pieces: Sequence[tuple[Term, Term]], otherwise: Term) -> Term:
    for condition, value in reversed(pieces):
        otherwise = If(condition, value, otherwise)
    return otherwise


def _cumulative(event: Term, quantity: Term, pairs: list[tuple[Term, Term]]) -> Formula:
    """P(X <= x) and its like, as a step function of x."""
    if not (isinstance(event, Relation) and event.left == quantity and isinstance(event.right, Symbol)):
        return None
    if event.operator not in ("<", "<=", ">", ">="):
        return None
    values, weights = zip(*sorted(pairs, key=lambda pair: score_at(pair[0], {})), strict=True)
    totals = [add(*(weights[:i] if event.operator[0] == "<" else weights[i:])) for i in range(len(values) + 1)]
    totals = [total if (exact := constant(total)) is None else spelt(exact, in_decimals(weights)) for total in totals]
    before = [Relation(event.right, "<" if event.operator in ("<=", ">") else "<=", value) for value in values]
    return "cumulative", piecewise(list(zip(before, totals, strict=False)), totals[-1])


def from_distribution(statistic: Statistic | Probability, quantity: Term, distribution: Weights) -> Formula:
    """E of a function of the quantity; or its distribution function, a quantile, or its most probable values.

    The quantity is Values when the distribution is a joint one.
    """
    exact = list(map(constant, distribution.weights))
    pairs = [(v, w) for v, w, value in zip(distribution.values, distribution.weights, exact, strict=True) if value != 0]
    if isinstance(statistic, Probability):
        return _cumulative(statistic.event, quantity, pairs)
    if statistic.name == "E" and is_unnested(statistic) and not is_event(quantity):
        shape = substitute(statistic.arguments[0], {quantity: SCORE})
        if random_names(shape) != [SCORE]:
            return None
        with suppress(NotRational):
            if is_long(distribution):
                counts = whole_weights([weight for _, weight in pairs])
                scores = (score_at(shape, {SCORE: value_at(value, {})}) for value, _ in pairs)
                return "expectation", number(Fraction(sum(map(mul, scores, counts)), sum(counts)))
        terms = [multiply(settled(put_in(shape, {SCORE: value_at(v, {})})), weight) for v, weight in pairs]
        return "expectation", add(*terms)
    if summarised(statistic) != quantity or None in exact:
        return None
    weights = whole_weights([weight for _, weight in pairs])
    if statistic.name == "map":
        return "most-probable", best([value for value, _ in pairs], weights)
    if statistic.name not in ("median", "quantile"):
        return None
    place = least_reaching(statistic, [(score_at(v, {}), w) for (v, _), w in zip(pairs, weights, strict=True)])
    return "least-reaching", spelt(Fraction(place), in_decimals(distribution.values))


def least_reaching(statistic: Statistic, weighted: Weighted) -> Fraction | int:
    """The median or quantile of values with positive weights."""
    level = Fraction(1, 2) if statistic.name == "median" else constant(statistic.arguments[1])
    if level is None or not 0 <= level <= 1:
        raise NotRational(statistic)
    return quantiles(weighted, level)[0]


def quantiles(weighted: Weighted, level: Fraction) -> list[Fraction | int]:
    """The least value at which the total weight reaches the level; and the next too, if it only just does."""
    ordered = sorted(weighted, key=lambda pair: size_key(pair[0]))
    reached = list(accumulate(weight for _, weight in ordered))
    needed = level * reached[-1]
    return [value for value, _ in ordered[bisect_left(reached, needed) : bisect_right(reached, needed) + 1]]
