"""What each mistake writes in place of the quantity that was meant."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from msgspec.structs import replace

from symprob.algebra.tidy import summands
from symprob.kernel.indexed.runs import member
from symprob.kernel.ranges import span_of
from symprob.marking.moves import Cases, Moves, definition_of, patterns, splits
from symprob.terms.build import ONE, SURE, TWO, add, both, conjuncts, either, multiply, negate, number, subtract
from symprob.terms.build import probability as P
from symprob.terms.nodes import (
    Iterated,
    Negative,
    Odds,
    Or,
    Probability,
    Product,
    Ratio,
    Record,
    Relation,
    Run,
    Statistic,
    Symbol,
    Term,
)
from symprob.terms.statements import Disjoint, Independent
from symprob.terms.tree import free_symbols, random_names, substitute

MOST_TO_COMBINE = 4


class Slip(Record, frozen=True):
    """What a mistake writes for a quantity, and what is `right` in its place. Its sentence may be `about` a part."""

    written: Term
    right: Term
    about: tuple[Term, ...] = ()
    by_formula_only: bool = False
    """Whether its value alone is better explained by another mistake."""


def transposed(meant: Probability, _: Moves) -> Iterator[Slip]:
    for evidence, rest in splits(meant.given):
        written = P(evidence, meant.event, rest)
        yield Slip(written, Ratio(multiply(written, P(meant.event, rest)), P(evidence, rest)))


def joint_for_conditional(meant: Probability, _: Moves) -> Iterator[Slip]:
    for evidence, rest in splits(meant.given):
        joint, divisor = P(both(meant.event, evidence), rest), P(evidence, rest)
        for written in (joint, multiply(P(evidence, meant.event, rest), P(meant.event, rest))):
            yield Slip(written, Ratio(written, divisor), (divisor,))
    for part, rest in _halves(meant.event):
        written, factor = P(part, rest, meant.given), P(rest, meant.given)
        yield Slip(written, multiply(written, factor), (factor,))


def factorised(meant: Probability, moves: Moves) -> Iterator[Slip]:
    each, given = conjuncts(definition_of(meant.event)), meant.given
    halves = _halves(meant.event) if len(each) > 2 else []
    for group in [each, *halves] if len(each) > 1 else []:
        right = multiply(*(P(part, *group[:i], given) for i, part in enumerate(group)))
        yield Slip(multiply(*(P(part, given) for part in group)), right, (Independent(group, given),))
    yield from unconditioned(meant, moves)


def unconditioned(meant: Probability | Odds | Statistic, _: Moves) -> Iterator[Slip]:
    subject = meant.arguments[0] if isinstance(meant, Statistic) else meant.event
    for dropped, rest in splits(meant.given):
        others = None if rest == SURE else rest
        yield Slip(replace(meant, given=others), meant, (Independent((subject, dropped), others),))


def mean_factorised(meant: Statistic, moves: Moves) -> Iterator[Slip]:
    (subject,) = meant.arguments
    if isinstance(subject, Product) and len(random := tuple(filter(random_names, subject.factors))) > 1:
        written = multiply(*(replace(meant, arguments=(f,)) if f in random else f for f in subject.factors))
        right = add(written, Statistic("Cov", random, meant.given)) if len(subject.factors) == 2 else meant
        yield Slip(written, right, (Independent(random, meant.given),))
    yield from unconditioned(meant, moves)


def variances_added(meant: Statistic, moves: Moves) -> Iterator[Slip]:
    signed = [term for term in summands(meant.arguments[0]) if random_names(term)]
    if len(signed) > 1:
        plain = tuple(term.term if isinstance(term, Negative) else term for term in signed)
        written = add(*(replace(meant, arguments=(term,)) for term in plain))
        covariances = (multiply(TWO, Statistic("Cov", pair, meant.given)) for pair in combinations(signed, 2))
        yield Slip(written, add(written, *covariances), (Independent(plain, meant.given),))
    yield from unconditioned(meant, moves)


def added(meant: Probability, moves: Moves) -> Iterator[Slip]:
    union = definition_of(meant.event)
    if isinstance(union, Or) and len(union.parts) == 1 and isinstance(run := union.parts[0], Run):
        index = next(Symbol(name) for name in "ijk" if Symbol(name) not in free_symbols(run))
        written = Iterated("sum", P(member(run, index), meant.given), index, span_of(run))
        yield Slip(written, meant, (Disjoint(union.parts),))
    elif isinstance(union, Or) and len(union.parts) > 1:
        few = len(union.parts) <= MOST_TO_COMBINE
        right = moves.instance("inclusion-exclusion", meant.given or SURE, *union.parts) if few else None
        yield Slip(add(*(P(part, meant.given) for part in union.parts)), right or meant, (Disjoint(union.parts),))


def complemented_condition(meant: Probability, _: Moves) -> Iterator[Slip]:
    event = meant.event
    for condition, rest in splits(meant.given):
        other = negate(condition)
        elsewhere = multiply(P(event, other, rest), P(other, rest))
        right = Ratio(subtract(P(event, rest), elsewhere), P(condition, rest))
        yield Slip(subtract(ONE, P(event, other, rest)), right, (P(negate(event), other, rest),))


def complemented_joint(meant: Probability, _: Moves) -> Iterator[Slip]:
    each, given = conjuncts(meant.event), meant.given
    if len(each) > 1:
        for i, part in enumerate(each):
            joint = both(*each[:i], negate(part), *each[i + 1 :])
            right = subtract(P(both(*each[:i], *each[i + 1 :]), given), P(joint, given))
            yield Slip(subtract(ONE, P(joint, given)), right, (P(negate(joint), given),))
        opposites = tuple(map(negate, each))
        joint, right = both(*opposites), subtract(ONE, P(Or(opposites), given))
        yield Slip(subtract(ONE, P(joint, given)), right, (P(negate(joint), given),))


def without_prior(meant: Probability, moves: Moves) -> Iterator[Slip]:
    for evidence, rest in splits(meant.given):
        likelihood, prior, marginal = P(evidence, meant.event, rest), P(meant.event, rest), P(evidence, rest)
        joint = multiply(likelihood, prior)
        yield Slip(Ratio(likelihood, marginal), Ratio(joint, marginal), (prior,))
        for cases in moves.rivals(meant.event):
            total = _weighted(marginal, cases)
            for divisor in (add(*(_within(marginal, case) for case in cases)), total):
                yield Slip(Ratio(likelihood, divisor), Ratio(joint, total), (prior,))


def without_prior_odds(meant: Odds, _: Moves) -> Iterator[Slip]:
    for evidence, rest in splits(meant.given):
        ratio = Ratio(P(evidence, meant.event, rest), P(evidence, negate(meant.event), rest))
        prior = Odds(meant.event, None if rest == SURE else rest)
        yield Slip(ratio, multiply(ratio, prior), (prior,))


def missing_case(meant: Probability | Statistic, moves: Moves) -> Iterator[Slip]:
    if isinstance(meant, Probability):
        yield from _missing_way(meant, moves)
    for values, cases in _tabulated(meant, moves):
        terms = [multiply(value, P(case, meant.given)) for value, case in zip(values, cases, strict=True)]
        yield from (Slip(add(*terms[:i], *terms[i + 1 :]), add(*terms), (case,)) for i, case in enumerate(cases))
    node = moves.known.hypotheses.node
    for cases in moves.partitions(meant):
        if isinstance(meant, Probability) and moves.ways_among(meant.event, cases):
            continue
        for size in dict.fromkeys((len(cases) - 1, *range(1, len(cases) if len(cases) <= MOST_TO_COMBINE else 2))):
            for kept in combinations(cases, size):
                if isinstance(meant, Probability) and not node(negate(meant.event), either(*kept)):
                    continue  # These cases lie within the event, so their sum would be just their own probability.
                missing = tuple(case for case in cases if case not in kept)
                yield Slip(_weighted(meant, kept), _weighted(meant, cases), missing)
                if isinstance(meant, Probability):
                    written, right = (add(*(P(both(meant.event, c), meant.given) for c in cs)) for cs in (kept, cases))
                    yield Slip(written, right, missing)
    if isinstance(meant, Probability):
        # The denominator of Bayes' theorem, without the hypothesis itself.
        for evidence, rest in splits(meant.given):
            own, other = (_weighted(P(evidence, rest), (case,)) for case in (meant.event, negate(meant.event)))
            yield Slip(Ratio(own, other), Ratio(own, add(own, other)), (meant.event,), by_formula_only=True)


def _missing_way(meant: Probability, moves: Moves) -> Iterator[Slip]:
    """An event that is a union of cases is the sum of their own probabilities."""
    each = [moves.ways_among(meant.event, cases) for cases in (*moves.partitions(meant), patterns(meant.event))]
    for ways in dict.fromkeys(each):
        for missing in ways if len(ways) > 1 else ():
            written = add(*(P(way, meant.given) for way in ways if way != missing))
            yield Slip(written, add(*(P(way, meant.given) for way in ways)), (missing,))


def _tabulated(meant: Probability | Statistic, moves: Moves) -> Iterator[tuple[list[Term], Cases]]:
    """For the mean of a function of one finite variable: what it is in each case, and the cases."""
    if isinstance(meant, Statistic) and len(names := random_names(subject := meant.arguments[0])) == 1:
        for cases in moves.declared(names):
            values = [substitute(subject, {case.left: case.right}) for case in cases if isinstance(case, Relation)]
            if len(values) == len(cases) and not random_names(*values):
                yield values, cases


def unweighted(meant: Probability | Statistic, moves: Moves) -> Iterator[Slip]:
    for values, cases in _tabulated(meant, moves):
        weights = tuple(P(case, meant.given) for case in cases)
        for written in (add(*values), Ratio(add(*values), number(len(cases)))):
            yield Slip(written, add(*map(multiply, values, weights)), weights)
    for cases in moves.partitions(meant):
        total, weights = add(*(_within(meant, case) for case in cases)), tuple(P(case, meant.given) for case in cases)
        for written in (total, Ratio(total, number(len(cases)))):
            yield Slip(written, _weighted(meant, cases), weights)


def odds_for_probability(meant: Probability, _: Moves) -> Iterator[Slip]:
    odds = Odds(meant.event, meant.given)
    yield Slip(odds, Ratio(odds, add(ONE, odds)))
    for evidence, rest in splits(meant.given):
        own, other = (_weighted(P(evidence, rest), (case,)) for case in (meant.event, negate(meant.event)))
        yield Slip(Ratio(own, other), Ratio(own, add(own, other)))


def probability_for_odds(meant: Odds, _: Moves) -> Iterator[Slip]:
    chance = Probability(meant.event, meant.given)
    yield Slip(chance, Ratio(chance, subtract(ONE, chance)))


def _halves(event: Term) -> list[tuple[Term, Term]]:
    """A conjunction as one part and the others, both ways round."""
    return list(dict.fromkeys(pair for a, b in splits(definition_of(event))[1:] for pair in ((a, b), (b, a))))


def _within(quantity: Probability | Statistic, case: Term) -> Term:
    narrows = isinstance(quantity.given, Or) and case in quantity.given.parts
    return replace(quantity, given=case if narrows else both(case, quantity.given))


def _weighted(quantity: Probability | Statistic, cases: Cases) -> Term:
    return add(*(multiply(_within(quantity, case), P(case, quantity.given)) for case in cases))
