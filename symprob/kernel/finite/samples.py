"""Shares, means and quantiles taken over the rows of a table or a data file, with no distribution set out first.

Each `by_` function returns the name of its law and the formula, or None if it does not apply.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import compress
from operator import itemgetter
from types import NoneType
from typing import Any

from symprob.algebra.evaluate import COMPARISONS, NotRational, constant
from symprob.algebra.tables import Key, picker
from symprob.kernel.finite.chances import FEW_TERMS, Formula
from symprob.kernel.finite.moments import is_unnested
from symprob.kernel.finite.summaries import Weighted, least_reaching
from symprob.kernel.finite.totals import score_at
from symprob.kernel.finite.variables import total_weight, value_at
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import add, both, conjuncts, number
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import (
    Do,
    Probability,
    Ratio,
    Relation,
    Statistic,
    Term,
    Variable,
)
from symprob.terms.numbers import spelt
from symprob.terms.statements import Joint, Value
from symprob.terms.tree import contains, random_names


def table_of(hypotheses: Hypotheses, *terms: Term | None) -> Joint | None:
    """The table that has a column for every name in the terms."""
    names = set(random_names(*terms))
    return next((c for c in hypotheses.claims if isinstance(c, Joint) and names <= set(c.variables)), None)


def _column(table: Joint, rows: Iterable[Sequence[Value | None]], term: Term) -> list[Any]:
    """The term's value in each of these rows. Raises NotRational if one has an empty cell for it."""
    if term in table.variables:
        values = list(map(itemgetter(table.variables.index(term)), rows))
        if NoneType in map(type, values):
            raise NotRational(term)
        return values
    names = random_names(term)

    @cache
    def value(key: Key) -> Value:
        seconds_left()
        if NoneType in map(type, key):
            raise NotRational(term)
        return value_at(term, dict(zip(names, key, strict=True)))

    return list(map(value, map(picker(table.variables, names), rows)))


def _meets(table: Joint, event: Term) -> list[bool]:
    """Whether each row is in the event. Whole numbers are compared many times faster than fractions."""
    match event:
        case Relation(Variable() as name, sign, right) if sign in COMPARISONS:
            bound, values = constant(right), _column(table, table.rows, name)
            if bound is not None and str not in map(type, values):
                compare, (above, below) = COMPARISONS[sign], bound.as_integer_ratio()
                return [compare(value.numerator * below, above * value.denominator) for value in values]
    return _column(table, table.rows, event)


def _rows_in(hypotheses: Hypotheses, table: Joint, event: Term) -> list[bool]:
    each = [hypotheses.factorisation.once(_meets, table, part) for part in conjuncts(event)]
    return list(map(all, zip(*each, strict=True))) if each else [True] * len(table.rows)


def _cells(hypotheses: Hypotheses, table: Joint, event: Term) -> list[Term]:
    """The weights of the rows in the event."""
    return list(compress(table.weights, _rows_in(hypotheses, table, event)))


def by_table(hypotheses: Hypotheses, quantity: Probability | Statistic) -> Formula:
    """A probability as a share of the counts, a count, or a sum of a joint table's cells."""
    table = table_of(hypotheses, quantity)
    if table is None or contains(quantity, Do):
        return None
    if isinstance(quantity, Probability) and table.kind != "joint":
        size = total_weight(table.weights) if quantity.given is None else Statistic("count", (quantity.given,))
        return "frequency", Ratio(Statistic("count", (both(quantity.event, quantity.given),)), size)
    if isinstance(quantity, Probability):
        return None if quantity.given else ("cells", add(*_cells(hypotheses, table, quantity.event)))
    if quantity.name != "count" or table.kind == "joint":
        return None
    weights = _cells(hypotheses, table, both(*quantity.arguments, quantity.given))
    return "count", total_weight(weights) if table.file or len(weights) > FEW_TERMS else add(*weights)


def by_share(hypotheses: Hypotheses, quantity: Probability) -> Formula:
    """A share of the counts, in numbers at once."""
    table = table_of(hypotheses, quantity)
    if table is None or table.kind == "joint" or contains(quantity, Do):
        return None
    events = both(quantity.event, quantity.given), both(quantity.given)
    part, size = (constant(total_weight(_cells(hypotheses, table, event))) for event in events)
    return None if part is None or not size else ("share", Ratio(number(part), number(size)))


def _sample(hypotheses: Hypotheses, statistic: Statistic) -> Weighted:
    """The quantity's value in each row of a data file that meets the condition, with the row's count."""
    table = table_of(hypotheses, statistic)
    if not is_unnested(statistic) or contains(statistic, Do) or not table or not table.file:
        return []
    sizes = {weight: score_at(weight, {}) for weight in set(table.weights)}
    inside = _rows_in(hypotheses, table, both(statistic.given))
    counts = [sizes[weight] if met else 0 for weight, met in zip(table.weights, inside, strict=True)]
    values = _column(table, compress(table.rows, counts), statistic.arguments[0])
    if str in map(type, values):
        raise NotRational(statistic)
    return list(zip(values, filter(None, counts), strict=True))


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
