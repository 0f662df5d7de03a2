"""Events about totals of independent variables or of draws: by a family's formula, or by convolution.

Each `by_` function returns the name of its law and the formula, or None if it does not apply.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import comb, lcm
from operator import le, mul

from symprob.algebra.counting import Ways, convolution
from symprob.algebra.evaluate import NotRational, constant
from symprob.kernel.finite.chances import FEW_TERMS, Formula, common_urn, row_under, under_distribution
from symprob.kernel.finite.families import choose, compositions, whole
from symprob.kernel.finite.rows import Masses, name_and_value
from symprob.kernel.finite.variables import Outcome, merged, unrolled, value_at
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import independent
from symprob.terms.build import SURE, ZERO, add, both, conjuncts, multiply, number
from symprob.terms.nodes import (
    Call,
    Count,
    Family,
    Named,
    Negative,
    Probability,
    Ratio,
    Relation,
    Sum,
    Term,
    Variable,
)
from symprob.terms.relations import COUNTED
from symprob.terms.statements import Value
from symprob.terms.tree import map_children, random_names

SCORE = Variable("#score")
MOST_HANDS = 50_000


def independent_rows(hypotheses: Hypotheses, names: Sequence[Term], given: Term | None) -> list[Masses] | None:
    """Each name's distribution, if its row gives it under this condition and they are independent under it."""
    rows = []
    for name in names:
        found = row_under(hypotheses, name, given)
        if not found or (row := found[0].masses(found[1])) is None:
            return None
        rows.append(row)
    return rows if len(names) < 2 or independent(hypotheses, names, given) else None


def all_alike(rows: Sequence[Masses]) -> bool:
    return all(row is rows[0] or row == rows[0] for row in rows)


def terms_of_sum(term: Term) -> list[Term]:
    """The terms of a sum, with names and Σ opened."""
    if isinstance(term, Named):
        return terms_of_sum(term.definition)
    term = unrolled(term)
    return [inner for part in term.terms for inner in terms_of_sum(part)] if isinstance(term, Sum) else [term]


def totals_in(event: Term) -> tuple[dict[tuple[Term, ...], Term], Term] | None:
    """The totals that the event is about, each with a name; and the event in those names.

    Within a total, each term has a variable of its own.
    """
    totals: dict[tuple[Term, ...], Term] = {}

    def named(terms: Sequence[Term]) -> Term:
        return totals.setdefault(tuple(terms), Variable(f"#{len(totals)}"))

    def visit(term: Term) -> Term:
        match term:
            case Count(kind, count, events):
                return Relation(named(events), COUNTED[kind], count)
            case Call("mean", terms) if random_names(term):
                return Ratio(named(terms), number(len(terms)))
            case Relation(left, "<" | "<=" | ">" | ">=" as sign, right) if random_names(left) and random_names(right):
                if set(random_names(left)).isdisjoint(random_names(right)):
                    return Relation(named([*terms_of_sum(left), *map(Negative, terms_of_sum(right))]), sign, ZERO)
        if len(random_names(term)) > 1 and len(parts := terms_of_sum(term)) > 1:
            return named(parts)
        return visit(term.definition) if isinstance(term, Named) else map_children(term, visit)

    test = visit(event)
    for terms in totals:
        each = [len(random_names(term)) for term in terms]
        if max(each, default=2) > 1 or sum(each) != len(random_names(*terms)):
            return None
    return (totals, test) if totals and set(random_names(test)) == set(totals.values()) else None


def sole_total(event: Term) -> tuple[list[Term], Callable[[Value], bool]] | None:
    """The terms of the one total that the event is about, and the test on that total."""
    totals, test = totals_in(event) or ({}, event)
    if len(totals) != 1:
        return None
    ((terms, name),) = totals.items()
    return list(terms), lambda total: bool(value_at(test, {name: total}))


def by_total(hypotheses: Hypotheses, quantity: Probability) -> Formula:
    """An event about a total. The condition may give the values of some of its terms."""
    found = sole_total(quantity.event)
    if found is None:
        return None
    terms, holds = found
    names = set(random_names(*terms))
    literals = {part: pair for part in conjuncts(quantity.given) if (pair := name_and_value(part)) and pair[0] in names}
    fixed, background = dict(literals.values()), both(*(p for p in conjuncts(quantity.given) if p not in literals))
    free = [(name, term) for term in terms for name in random_names(term) if name not in fixed]
    shift = sum(score_at(term, fixed) for term in terms if fixed.keys() >= set(random_names(term)))
    if not free or len(fixed) < len(literals):
        return None
    if fixed and not independent(hypotheses, [*(name for name, _ in free), *fixed], background):
        return None
    if family := successes(hypotheses, [term for _, term in free], background):
        return under_distribution(hypotheses, family, lambda total: holds(int(total) + shift))
    if rows := independent_rows(hypotheses, [name for name, _ in free], background):
        scores = [_scores(name, term, row) for (name, term), row in zip(free, rows, strict=True)]
        if len(scores) > 2 and len(scores[0]) == 2 and all(score == scores[0] for score in scores):
            # Steps of two sizes: the total tells how many were the larger.
            low, high = sorted(scores[0])
            family, least = Family("Binomial", (number(len(scores)), scores[0][high])), shift + len(scores) * low
            return under_distribution(hypotheses, family, lambda k: holds(least + int(k) * (high - low)))
        return "convolution", _convolved(scores, lambda total: holds(total + shift))
    return None


def successes(hypotheses: Hypotheses, terms: Sequence[Term], given: Term | None) -> Family | None:
    """The family of a total that counts successes, in like independent trials or among draws."""
    names = random_names(*terms)
    if [random_names(term) for term in terms] != [[name] for name in names]:
        return None
    if rows := independent_rows(hypotheses, names, given):
        scores = [_scores(*each) for each in zip(names, terms, rows, strict=True)]
        like = all(score.keys() <= {0, 1} and score.get(1) == scores[0].get(1) for score in scores)
        return Family("Binomial", (number(len(terms)), scores[0].get(1, ZERO))) if like else None
    kinds = _kinds(hypotheses, [terms], given)
    if not kinds or not kinds.keys() <= {(0,), (1,)}:
        return None
    return Family("Hypergeometric", (merged(list(kinds.values())), kinds.get((1,), ZERO), number(len(terms))))


def _kinds(
    hypotheses: Hypotheses, totals: Sequence[Sequence[Term]], given: Term | None
) -> dict[tuple[Fraction | int, ...], Term] | None:
    """An urn's items by what they add to each total, if each total treats all the same draws alike."""
    names = random_names(*totals[0])
    if (urn := common_urn(hypotheses, names, given)) is None:
        return None
    columns = []
    for terms in totals:
        scores = {tuple(score_at(term, dict.fromkeys(names, value)) for value in urn) for term in terms}
        if len(scores) > 1 or len(terms) != len(names) or set(random_names(*terms)) != set(names):
            return None
        columns.append(scores.pop())
    kinds: dict[tuple[Fraction | int, ...], list[Term]] = {}
    for count, *points in zip(urn.values(), *columns, strict=True):
        kinds.setdefault(tuple(points), []).append(count)
    return {points: merged(counts) for points, counts in kinds.items()}


def by_hands(hypotheses: Hypotheses, quantity: Probability) -> Formula:
    """Several totals over the same draws: the hands in the event, by how many items they have of each kind."""
    totals, test = totals_in(quantity.event) or ({}, SURE)
    kinds = _kinds(hypotheses, list(totals), quantity.given) if len(totals) > 1 else None
    length = len(random_names(quantity.event))
    if not kinds or comb(length + len(kinds) - 1, length) > MOST_HANDS:
        return None
    sizes, terms = [whole(count) for count in kinds.values()], []
    for taken in compositions(length, len(kinds)):
        sums = (sum(map(mul, taken, column)) for column in zip(*kinds, strict=True))
        if all(map(le, taken, sizes)) and value_at(test, dict(zip(totals.values(), sums, strict=True))):
            terms.append(multiply(*(choose(size, k) for size, k in zip(sizes, taken, strict=True) if k)))
    return "hands", Ratio(add(*terms) if len(terms) <= FEW_TERMS else merged(terms), choose(sum(sizes), length))


def score_at(term: Term, outcome: Outcome) -> Fraction | int:
    value = value_at(term, outcome)
    if isinstance(value, str):
        raise NotRational(term)
    return value


def _scores(name: Term, term: Term, row: Masses) -> Mapping[Fraction | int, Term]:
    """The distribution of a term, from that of its name."""
    groups: dict[Fraction | int, list[Term]] = {}
    for value, weight in row.items():
        groups.setdefault(score_at(term, {name: value}), []).append(weight)
    return {score: merged(weights) for score, weights in groups.items()}


def whole_weights(weights: Sequence[Term]) -> list[int]:
    """Whole numbers in the same proportions."""
    values = {weight: constant(weight) for weight in set(weights)}
    known = {weight: value for weight, value in values.items() if value is not None}
    if len(known) < len(values):
        raise NotRational(weights[0])
    scale = lcm(*(value.denominator for value in known.values()))
    scaled = {weight: value.numerator * (scale // value.denominator) for weight, value in known.items()}
    return [scaled[weight] for weight in weights]


def _convolved(scores: Sequence[Mapping[Fraction | int, Term]], holds: Callable[[Fraction], bool]) -> Term:
    favourable, size = counted_totals(
        [dict(zip(score, whole_weights(list(score.values())), strict=True)) for score in scores], holds
    )
    return Ratio(number(favourable), number(size))


def counted_totals(
    scores: Sequence[Mapping[Fraction | int, int]], holds: Callable[[Fraction], bool]
) -> tuple[int, int]:
    scale = lcm(*{value.denominator for score in scores for value in score})
    ways: list[Ways] = [{int(value * scale): count for value, count in score.items() if count} for score in scores]
    totals = convolution(ways)
    return sum(count for total, count in totals.items() if holds(Fraction(total, scale))), sum(totals.values())
