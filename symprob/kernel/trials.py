"""Probabilities about several independent variables, or several draws: by counting, by a family, or by convolution.

Each function returns the name of its law and the formula, or None if it does not apply.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import lcm, perm, prod

from symprob.algebra.counting import Ways, convolution, distinct_sequences, patterns
from symprob.algebra.evaluate import NotRational, constant
from symprob.kernel.chances import FEW_TERMS, Formula, row_under, under_distribution, unused_index, urn_under
from symprob.kernel.families import powers
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import independent
from symprob.kernel.rows import Masses, literal
from symprob.kernel.variables import Outcome, unrolled, value_at
from symprob.terms.build import ONE, SURE, ZERO, add, both, conjuncts, multiply, number, subtract
from symprob.terms.nodes import (
    AllDifferent,
    And,
    Call,
    Count,
    Do,
    Family,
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
    Sum,
    Term,
    Values,
    Variable,
)
from symprob.terms.statements import Value
from symprob.terms.tree import children, map_children, random_names, substitute, walk

MOST_LISTED = 2_000
MOST_PATTERNED = 9
SCORE = Variable("#score")
COUNTED = {"at least": ">=", "at most": "<=", "exactly": "="}


def independent_rows(hypotheses: Hypotheses, names: Sequence[Term], given: Term | None) -> list[Masses] | None:
    """Each name's distribution, if its row gives it under this condition and they are independent under it."""
    rows = []
    for name in names:
        found = row_under(hypotheses, name, given)
        if not found or (row := found[0].masses(found[1])) is None:
            return None
        rows.append(row)
    return rows if len(names) < 2 or independent(hypotheses, names, given) else None


def summands(term: Term) -> list[Term]:
    """The terms of a sum, with names and Σ opened."""
    if isinstance(term, Named):
        return summands(term.definition)
    term = unrolled(term)
    return [inner for part in term.terms for inner in summands(part)] if isinstance(term, Sum) else [term]


def tally(event: Term) -> tuple[list[Term], Callable[[Value], bool]] | None:
    """The terms of the one total that the event is about, each with a name of its own, and the test on that total."""
    totals: set[tuple[Term, ...]] = set()

    def visit(term: Term) -> Term:
        if isinstance(term, Count):
            totals.add(term.events)
            return Relation(SCORE, COUNTED[term.kind], term.count)
        if isinstance(term, Call) and term.name == "mean" and random_names(term):
            totals.add(term.arguments)
            return Ratio(SCORE, number(len(term.arguments)))
        if len(random_names(term)) > 1 and len(terms := summands(term)) > 1:
            totals.add(tuple(terms))
            return SCORE
        return visit(term.definition) if isinstance(term, Named) else map_children(term, visit)

    test = visit(event)
    if len(totals) != 1 or random_names(test) != [SCORE]:
        return None
    terms = list(totals.pop())
    each = [random_names(term) for term in terms]
    if any(len(names) > 1 for names in each) or sum(map(len, each)) != len(random_names(*terms)):
        return None
    return terms, lambda total: bool(value_at(test, {SCORE: total}))


def by_total(hypotheses: Hypotheses, quantity: Probability) -> Formula:
    """An event about a total. The condition may give the values of some of its terms."""
    found = tally(quantity.event)
    if found is None:
        return None
    terms, holds = found
    names = set(random_names(*terms))
    literals = {part: pair for part in conjuncts(quantity.given) if (pair := literal(part)) and pair[0] in names}
    fixed, background = dict(literals.values()), both(*(p for p in conjuncts(quantity.given) if p not in literals))
    free = [(name, term) for term in terms for name in random_names(term) if name not in fixed]
    shift = sum(_number(term, fixed) for term in terms if fixed.keys() >= set(random_names(term)))
    if not free or len(fixed) < len(literals):
        return None
    rows = independent_rows(hypotheses, [*(name for name, _ in free), *fixed], background)
    if rows is None:
        family = _hypergeometric(hypotheses, free, background) if not fixed else None
    else:
        scores = [_scores(name, term, row) for (name, term), row in zip(free, rows, strict=False)]
        if not all(score.keys() <= {0, 1} and score.get(1) == scores[0].get(1) for score in scores):
            return "convolution", _convolved(scores, lambda total: holds(total + shift))
        family = Family("Binomial", (number(len(free)), scores[0].get(1, ZERO)))
    return under_distribution(hypotheses, family, lambda total: holds(int(total) + shift)) if family else None


def _number(term: Term, outcome: Outcome) -> Fraction | int:
    value = value_at(term, outcome)
    if isinstance(value, str):
        raise NotRational(term)
    return value


def _scores(name: Term, term: Term, row: Masses) -> Mapping[Fraction | int, Term]:
    """The distribution of a term, from that of its name."""
    groups: dict[Fraction | int, list[Term]] = {}
    for value, weight in row.items():
        groups.setdefault(_number(term, {name: value}), []).append(weight)
    return {score: _merged(weights) for score, weights in groups.items()}


def _merged(weights: list[Term]) -> Term:
    value = constant(add(*weights)) if len(weights) > 1 else None
    return add(*weights) if value is None else number(value)


def _hypergeometric(hypotheses: Hypotheses, terms: list[tuple[Term, Term]], given: Term) -> Family | None:
    """Draws from one urn, each of which scores 1 for the same items and 0 for the rest."""
    sources, first = hypotheses.factorisation.structure.sources, terms[0][0]
    urn = urn_under(hypotheses, first, given)
    if urn is None or any(name not in sources[first].names for name, _ in terms):
        return None
    scores = {tuple(_number(term, {name: value}) for value in urn) for name, term in terms}
    if len(scores) > 1 or not set(score := scores.pop()) <= {0, 1}:
        return None
    good = [count for count, scored in zip(urn.values(), score, strict=True) if scored]
    return Family("Hypergeometric", (_merged(list(urn.values())), _merged(good), number(len(terms))))


def whole_weights(weights: Sequence[Term]) -> list[int]:
    """Whole numbers in the same proportions."""
    values = {weight: constant(weight) for weight in set(weights)}
    known = {weight: value for weight, value in values.items() if value is not None}
    if len(known) < len(values):
        raise NotRational(weights[0])
    scale = lcm(*(value.denominator for value in known.values()))
    scaled = {weight: int(value * scale) for weight, value in known.items()}
    return [scaled[weight] for weight in weights]


def _convolved(scores: Sequence[Mapping[Fraction | int, Term]], holds: Callable[[Fraction], bool]) -> Term:
    favourable, size = _counted_totals(
        [dict(zip(score, whole_weights(list(score.values())), strict=True)) for score in scores], holds
    )
    return Ratio(number(favourable), number(size))


def _counted_totals(
    scores: Sequence[Mapping[Fraction | int, int]], holds: Callable[[Fraction], bool]
) -> tuple[int, int]:
    scale = lcm(*{value.denominator for score in scores for value in score})
    ways: list[Ways] = [{int(value * scale): count for value, count in score.items() if count} for score in scores]
    totals = convolution(ways)
    return sum(count for total, count in totals.items() if holds(Fraction(total, scale))), sum(totals.values())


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
    if urn := names and urn_under(hypotheses, names[0], both(*background)):
        if set(map(constant, urn.values())) != {1} or not set(names) <= set(structure.sources[names[0]].names):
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
    if size and (found := tally(rest)):
        scores: list[dict[Fraction | int, int]] = [{} for _ in found[0]]
        for term, score in zip(found[0], scores, strict=True):
            name = next(iter(random_names(term)), SCORE)
            for value in tied.get(name, [0]):
                points = value if term == name and isinstance(value, int) else _number(term, {name: value})
                score[points] = score.get(points, 0) + 1
        return free * _counted_totals(scores, found[1])[0]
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
            sides = (left, *(right.members if isinstance(right, Values) else (right,)))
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
    """The greatest of independent variables is at most m when each is; the least is at least m when each is."""
    calls = {t for t in walk(quantity.event) if isinstance(t, Call) and t.name in ("min", "max") and random_names(t)}
    if len(calls) != 1 or list((call := calls.pop()).arguments) != random_names(quantity.event):
        return None
    test, rows = substitute(quantity.event, {call: SCORE}), independent_rows(hypotheses, call.arguments, quantity.given)
    if not rows or random_names(test) != [SCORE] or any(isinstance(value, str) for row in rows for value in row):
        return None
    values = sorted({value for row in rows for value in row}, reverse=call.name == "min")
    places = [place for place, value in enumerate(values) if value_at(test, {SCORE: value})]
    if not places or places[-1] - places[0] >= len(places):
        return None

    def all_among(size: int) -> Term:
        factors = Counter(_merged([row[value] for value in values[:size] if value in row]) for row in rows)
        return ONE if size == len(values) else multiply(*powers(*factors.items()))

    within = all_among(places[-1] + 1)
    return "extreme", subtract(within, all_among(places[0])) if places[0] else within


def by_difference(hypotheses: Hypotheses, quantity: Probability) -> Formula:
    """Each must miss the values taken before it."""
    event = quantity.event
    while isinstance(event, Named):
        event = event.definition
    if not isinstance(event, AllDifferent) or list(event.variables) != random_names(event):
        return None
    names, sources = event.variables, hypotheses.factorisation.structure.sources
    if (urn := urn_under(hypotheses, names[0], quantity.given)) and set(names) <= set(sources[names[0]].names):
        counts = [int(_number(count, {})) for count in urn.values()]
        return "all-different", Ratio(
            number(distinct_sequences(counts, len(names))), number(perm(sum(counts), len(names)))
        )
    rows = independent_rows(hypotheses, names, quantity.given)
    if not rows or any(row != rows[0] for row in rows):
        return None
    counts, length = whole_weights(list(rows[0].values())), len(names)
    size = number(sum(counts))
    if set(counts) != {1} or length > len(counts):
        return "all-different", Ratio(number(distinct_sequences(counts, length)), Power(size, number(length)))
    if length <= FEW_TERMS:
        return "all-different", multiply(*(Ratio(number(len(counts) - i), size) for i in range(length)))
    i = unused_index(hypotheses, "i")
    return "all-different", Iterated("prod", Ratio(subtract(size, i), size), i, Span(ONE, number(length - 1)))
