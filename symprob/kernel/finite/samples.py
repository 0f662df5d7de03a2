"""Summaries of a data file, taken over its rows as a statistician would, with no distribution set out first.

Each `by_` function returns the name of its law and the formula, or None if it does not apply.
"""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction

from symprob.algebra.evaluate import NotRational
from symprob.algebra.tables import picker
from symprob.kernel.finite.chances import Formula, rows_in, table_of
from symprob.kernel.finite.moments import is_plain, least_reaching
from symprob.kernel.finite.totals import score_at
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import both
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import Do, Ratio, Statistic
from symprob.terms.numbers import spelt
from symprob.terms.tree import kinds, random_names

Weighted = list[tuple[Fraction | int, Fraction | int]]


def _sample(hypotheses: Hypotheses, statistic: Statistic) -> Weighted:
    """The quantity's value in each row that meets the condition, with the row's count."""
    table = table_of(hypotheses, statistic)
    if not is_plain(statistic) or Do in kinds(statistic) or not table or not table.file:
        return []
    quantity = statistic.arguments[0]
    names, counts = random_names(quantity), {weight: score_at(weight, {}) for weight in set(table.weights)}
    keys = map(picker(table.variables, names), table.rows)
    found: Weighted = []
    for key, weight, inside in zip(keys, table.weights, rows_in(table, both(statistic.given)), strict=True):
        if not (inside and counts[weight]):
            continue
        seconds_left()
        value = key[0] if names == [quantity] else score_at(quantity, dict(zip(names, key, strict=True)))
        if isinstance(value, str) or any(cell is None for cell in key):
            raise NotRational(quantity)
        found.append((value, counts[weight]))
    return found


def by_average(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    if statistic.name != "E" or not (sample := _sample(hypotheses, statistic)):
        return None
    # Whole numbers add up many times faster than fractions.
    totals: defaultdict[int, int] = defaultdict(int)
    for value, count in sample:
        totals[value.denominator * count.denominator] += value.numerator * count.numerator
    total = sum((Fraction(above, below) for below, above in totals.items()), Fraction(0))
    size = Fraction(sum(count for _, count in sample))
    return "average", Ratio(spelt(total, decimals=True), spelt(size, decimals=True))


def by_rank(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    if (statistic.name, len(statistic.arguments)) not in (("median", 1), ("quantile", 2)):
        return None
    sample = _sample(hypotheses, statistic)
    return ("rank", spelt(Fraction(least_reaching(statistic, sample)), decimals=True)) if sample else None
