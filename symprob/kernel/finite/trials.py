"""Probabilities about several independent variables, or several draws: by counting outcomes.

Each function returns the name of its law and the formula, or None if it does not apply.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import perm, prod

from symprob.algebra.counting import distinct_sequences, patterns
from symprob.algebra.evaluate import NotRational, constant
from symprob.kernel.finite.chances import FEW_TERMS, Formula, common_urn, unused_index
from symprob.kernel.finite.families import powers
from symprob.kernel.finite.totals import (
    SCORE,
    all_alike,
    counted_totals,
    independent_rows,
    score_at,
    sole_total,
    whole_weights,
)
from symprob.kernel.finite.variables import merged, value_at
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import ONE, SURE, both, conjuncts, members_of, multiply, number, subtract
from symprob.terms.nodes import (
    AllDifferent,
    And,
    Call,
    Count,
    Do,
    Iterated,
    Named,
    Not,
    Or,
    Power,
    Probability,
    Ratio,
    Record,
    Relation,
    Span,
    Term,
    Variable,
)
from symprob.terms.statements import Value
from symprob.terms.tree import children, random_names, substitute, unnamed, walk

MOST_LISTED = 2_000
MOST_PATTERNED = 9


class Space(Record, frozen=True):
    """Equally likely outcomes: those combinations of the names' values that are `allowed`."""

    ranges: tuple[tuple[Term, tuple[Value, ...]], ...]
    allowed: Term
    condition: Term
    """The part of a question's condition that is about these names."""

    def count(self, event: Term) -> int:
        return _count(self.ranges, both(event, self.allowed))


def equally_likely(hypotheses: Hypotheses, quantity: Probability) -> Space | None:
    """For independent uniform variables, or draws from an urn whose items all differ."""
    structure, own = hypotheses.factorisation.structure, random_names(quantity.event)
    above = {parent for name in own for parent in structure.parents.get(name, ())} - set(own)
    background = [p for p in conjuncts(quantity.given) if isinstance(p, Do) or above.issuperset(random_names(p))]
    inside = both(*(part for part in conjuncts(quantity.given) if part not in background))
    names = random_names(quantity.event, inside)
    if urn := common_urn(hypotheses, names, both(*background)):
        if set(map(constant, urn.values())) != {1}:
            return None
        return Space(tuple((name, tuple(urn)) for name in names), AllDifferent(tuple(names)), inside)
    rows = independent_rows(hypotheses, names, both(*background))
    if not rows or any(len({constant(weight) or weight for weight in set(row.values())}) > 1 for row in rows):
        return None
    return Space(tuple((name, tuple(row)) for name, row in zip(names, rows, strict=True)), SURE, inside)


def by_counting(hypotheses: Hypotheses, quantity: Probability) -> Formula:
    """Favourable outcomes over possible ones."""
    if (space := equally_likely(hypotheses, quantity)) is None:
        return None
    counts = space.count(both(quantity.event, space.condition)), space.count(space.condition)
    return "equally-likely", Ratio(*map(number, counts))


def favourable(ranges: Mapping[Term, Sequence[Value]], event: Term) -> Iterator[tuple[Value, ...]]:
    return (values for values in product(*ranges.values()) if value_at(event, dict(zip(ranges, values, strict=True))))


@lru_cache(maxsize=256)
def _count(space: tuple[tuple[Term, tuple[Value, ...]], ...], event: Term) -> int:
    ranges = dict(space)
    for part in conjuncts(event):
        if len(names := random_names(part)) == 1:
            ranges[names[0]] = tuple(value for value in ranges[names[0]] if value_at(part, {names[0]: value}))
    rest = both(*(part for part in conjuncts(event) if len(random_names(part)) != 1))
    tied = {name: ranges.pop(name) for name in random_names(rest)}
    free, size = prod(map(len, ranges.values())), prod(map(len, tied.values()))
    if size and (found := sole_total(rest)):
        scores: list[dict[Fraction | int, int]] = [{} for _ in found[0]]
        for term, score in zip(found[0], scores, strict=True):
            name = next(iter(random_names(term)), SCORE)
            for value in tied.get(name, [0]):
                points = value if term == name and isinstance(value, int) else score_at(term, {name: value})
                score[points] = score.get(points, 0) + 1
        return free * counted_totals(scores, found[1])[0]
    if size <= MOST_LISTED:
        return free * sum(1 for _ in favourable(tied, rest))
    whole, named = {name: dict(space)[name] for name in random_names(event)}, _compared_with(event)
    if len(set(whole.values())) > 1 or len(whole) + len(named) > MOST_PATTERNED:
        raise NotRational(event)
    values = next(iter(whole.values()))
    each = patterns(len(whole), [v for v in values if v in named], [v for v in values if v not in named])
    count = sum(ways for chosen, ways in each if value_at(event, dict(zip(whole, chosen, strict=True))))
    return count * prod(len(values) for name, values in space if name not in whole)


def _compared_with(event: Term) -> set[Value]:
    """The values that the event names. Raises NotRational unless it asks only which things are equal."""
    match event:
        case Relation(left, "=" | "!=" | "in", right):
            sides = (left, *members_of(right))
        case AllDifferent(sides):
            pass
        case Not() | And() | Or() | Named():
            return set().union(*map(_compared_with, children(event)))
        case Count(_, size, events) if not random_names(size):
            return set().union(*map(_compared_with, events))
        case _:
            raise NotRational(event)
    return {value_at(side, {}) for side in sides if not isinstance(side, Variable)}


def by_extreme(hypotheses: Hypotheses, quantity: Probability) -> Formula:
    """The greatest of independent variables, or of draws, is at most m when each is; and the least likewise."""
    calls = {t for t in walk(quantity.event) if isinstance(t, Call) and t.name in ("min", "max") and random_names(t)}
    if len(calls) != 1 or list((call := calls.pop()).arguments) != random_names(quantity.event):
        return None
    test, urn = substitute(quantity.event, {call: SCORE}), common_urn(hypotheses, call.arguments, quantity.given)
    rows = [urn] if urn else independent_rows(hypotheses, call.arguments, quantity.given)
    if not rows or random_names(test) != [SCORE] or any(isinstance(value, str) for row in rows for value in row):
        return None
    values = sorted({value for row in rows for value in row}, reverse=call.name == "min")
    places = [place for place, value in enumerate(values) if value_at(test, {SCORE: value})]
    if not places or places[-1] - places[0] >= len(places):
        return None

    def all_among(size: int) -> Term:
        factors = Counter(merged([row[value] for value in values[:size] if value in row]) for row in rows)
        return ONE if size == len(values) else multiply(*powers(*factors.items()))

    if urn:
        sizes = (merged([urn[value] for value in values[:size]]) for size in (places[-1] + 1, places[0], len(values)))
        most, fewer, total = (Call("binomial", (size, number(len(call.arguments)))) for size in sizes)
        return "hands", Ratio(subtract(most, fewer) if places[0] else most, total)
    within = all_among(places[-1] + 1)
    return "extreme", subtract(within, all_among(places[0])) if places[0] else within


def by_difference(hypotheses: Hypotheses, quantity: Probability) -> Formula:
    """Each must miss the values taken before it."""
    event = unnamed(quantity.event)
    if not isinstance(event, AllDifferent) or list(event.variables) != random_names(event):
        return None
    names = event.variables
    if urn := common_urn(hypotheses, names, quantity.given):
        counts = [int(score_at(count, {})) for count in urn.values()]
        return "all-different", Ratio(
            number(distinct_sequences(counts, len(names))), number(perm(sum(counts), len(names)))
        )
    rows = independent_rows(hypotheses, names, quantity.given)
    if not rows or not all_alike(rows):
        return None
    counts, length = whole_weights(list(rows[0].values())), len(names)
    size = number(sum(counts))
    if set(counts) != {1} or length > len(counts):
        return "all-different", Ratio(number(distinct_sequences(counts, length)), Power(size, number(length)))
    if length <= FEW_TERMS:
        return "all-different", multiply(*(Ratio(number(len(counts) - i), size) for i in range(length)))
    i = unused_index(hypotheses, "i")
    return "all-different", Iterated("prod", Ratio(subtract(size, i), size), i, Span(ONE, number(length - 1)))
