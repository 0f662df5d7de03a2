"""The laws of the probability of events. Each holds under a background condition `given`, which may be Ω."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, pairwise

from symprob.algebra.evaluate import counts
from symprob.kernel.context import Context, Rejected, need
from symprob.kernel.finite.families import binomial
from symprob.kernel.independence import independent
from symprob.kernel.law import law
from symprob.terms.build import ONE, SURE, TWO, ZERO, add, both, either, multiply, negate, number, subtract
from symprob.terms.build import probability as P
from symprob.terms.nodes import (
    And,
    Count,
    Event,
    Negative,
    Not,
    Odds,
    Or,
    Probability,
    Ratio,
    Relation,
    Run,
    Term,
    Values,
)
from symprob.terms.statements import Disjoint, Implies, Independent, Partition
from symprob.terms.wording import Phrase

A, B, C = Event("A"), Event("B"), Event("C")


def _odds(event: Term, *given: Term) -> Odds:
    return Odds(event, P(event, *given).given)


def _union(context: Context, events: Sequence[Term], given: Term) -> int:
    """The union of events that must be disjoint."""
    space = context.hypotheses.space
    union = space.disjoint_union([space.outcomes(event, given) for event in events])
    if union is None:
        raise Rejected("the events are not disjoint")
    return union


def _outcomes(context: Context, event: Term | None, given: Term | None = None) -> int:
    return context.hypotheses.space.outcomes(event, given)


def _implies(context: Context, event: Term, wider: Term, given: Term) -> bool:
    return context.hypotheses.space.implies(_outcomes(context, event, given), _outcomes(context, wider))


def _need_independent(context: Context, events: Sequence[Term], given: Term) -> None:
    need(independent(context.hypotheses, events, given), "that independence is not stated")


@law("definition", Phrase("conditional probability", "определение условной вероятности", "条件概率的定义"), A, B, SURE)
def definition(_: Context, event: Term, condition: Term, given: Term) -> Relation:
    return Relation(P(event, condition, given), "=", Ratio(P(both(event, condition), given), P(condition, given)))


@law("chain", Phrase("chain rule", "теорема умножения", "乘法公式"), SURE, A, B, C)
@law("product", Phrase("product rule", "теорема умножения", "乘法公式"), SURE, B, A)
def chain(_: Context, given: Term, *events: Term) -> Relation:
    factors = [P(event, *events[:i], given) for i, event in enumerate(events)]
    return Relation(P(both(*events), given), "=", multiply(*(factors[::-1] if len(events) == 2 else factors)))


@law("nested", Phrase("chain rule", "теорема умножения", "乘法公式"), SURE, A, B, when=(Implies(B, A),))
def nested(context: Context, given: Term, *events: Term) -> Relation:
    """Each event implies the one before, so that one is all that it need be conditioned on."""
    need(all(_implies(context, later, earlier, given) for earlier, later in pairwise(events)), "not nested")
    factors = [P(event, before, given) for before, event in pairwise((SURE, *events))]
    return Relation(P(events[-1], given), "=", multiply(*factors))


@law("total-probability", Phrase("total probability", "формула полной вероятности", "全概率公式"),
     A, SURE, Values((B, Not(B))), Values(()))  # fmt: skip
def total_probability(context: Context, event: Term, given: Term, cases: Values, unweighted: Values) -> Relation:
    """A case that may have probability 0 is not conditioned on: it is among the `unweighted`."""
    union = _union(context, cases.members + unweighted.members, given)
    need(context.hypotheses.space.implies(_outcomes(context, event, given), union), "a case is missing")
    weighted = [multiply(P(event, case, given), P(case, given)) for case in cases.members]
    return Relation(P(event, given), "=", add(*weighted, *(P(both(event, c), given) for c in unweighted.members)))


@law("bayes", Phrase("Bayes' theorem", "формула Байеса", "贝叶斯公式"), A, B, SURE)
def bayes(_: Context, hypothesis: Term, evidence: Term, given: Term) -> Relation:
    joint = multiply(P(evidence, hypothesis, given), P(hypothesis, given))
    return Relation(P(hypothesis, evidence, given), "=", Ratio(joint, P(evidence, given)))


@law("bayes-odds", Phrase("Bayes' theorem for odds", "формула Байеса для шансов", "贝叶斯公式的几率形式"), A, B, SURE)
def bayes_odds(_: Context, hypothesis: Term, evidence: Term, given: Term) -> Relation:
    ratio = Ratio(P(evidence, hypothesis, given), P(evidence, negate(hypothesis), given))
    return Relation(_odds(hypothesis, evidence, given), "=", multiply(ratio, _odds(hypothesis, given)))


@law("odds", Phrase("definition of odds", "определение шансов", "几率的定义"), A, SURE)
def odds(_: Context, event: Term, given: Term) -> Relation:
    return Relation(_odds(event, given), "=", Ratio(P(event, given), P(negate(event), given)))


@law("from-odds", Phrase("probability from odds", "вероятность через шансы", "由几率求概率"), A, SURE)
def from_odds(_: Context, event: Term, given: Term) -> Relation:
    return Relation(P(event, given), "=", Ratio(_odds(event, given), add(ONE, _odds(event, given))))


@law("complement", Phrase("complement", "противоположное событие", "对立事件"), Not(A), SURE)
def complement(_: Context, event: Term, given: Term) -> Relation:
    return Relation(P(event, given), "=", subtract(ONE, P(negate(event), given)))


@law("addition", Phrase("disjoint events", "несовместные события", "互斥事件的加法公式"),
     Or((A, B)), SURE, A, B, when=(Disjoint((A, B)),))  # fmt: skip
@law("cases", Phrase("splitting into cases", "разбиваем на случаи", "分情况"),
     A, SURE, And((A, B)), And((A, Not(B))))  # fmt: skip
def addition(context: Context, event: Term, given: Term, *parts: Term) -> Relation:
    need(_union(context, parts, given) == _outcomes(context, event, given), "the parts do not make the event")
    return Relation(P(event, given), "=", add(*(P(part, given) for part in parts)))


@law("partition", Phrase("the cases sum to 1", "полная группа событий", "完备事件组"),
     SURE, A, B, C, when=(Partition((A, B, C)),))  # fmt: skip
def partition(context: Context, given: Term, *cases: Term) -> Relation:
    return Relation(addition(context, SURE, given, *cases).right, "=", ONE)


@law("inclusion-exclusion", Phrase("inclusion–exclusion", "теорема сложения", "加法公式"), SURE, A, B)
def inclusion_exclusion(_: Context, given: Term, *events: Term) -> Relation:
    need(0 < len(events) <= 12 and Run not in map(type, events), "the events cannot be listed")
    terms: list[Term] = []
    for size in range(1, len(events) + 1):
        overlaps = [P(both(*chosen), given) for chosen in combinations(events, size)]
        terms += overlaps if size % 2 else map(Negative, overlaps)
    return Relation(P(either(*events), given), "=", add(*terms))


INDEPENDENCE = Phrase("independence", "независимость", "独立性")


@law("independence", INDEPENDENCE, SURE, A, B, when=(Independent((A, B)),))
def independence(context: Context, given: Term, *events: Term) -> Relation:
    _need_independent(context, events, given)
    return Relation(P(both(*events), given), "=", multiply(*(P(event, given) for event in events)))


@law("irrelevance", INDEPENDENCE, A, B, SURE, when=(Independent((A, B)),))
def irrelevance(context: Context, event: Term, dropped: Term, given: Term) -> Relation:
    _need_independent(context, (event, dropped), given)
    return Relation(P(event, dropped, given), "=", P(event, given))


@law("any-of", Phrase("complement and independence", "противоположное событие и независимость", "对立事件与独立性"),
     SURE, A, B, when=(Independent((A, B)),))  # fmt: skip
def any_of(context: Context, given: Term, *events: Term) -> Relation:
    failures = [subtract(ONE, P(event, given)) for event in events]
    _need_independent(context, events, given)
    return Relation(P(either(*events), given), "=", subtract(ONE, multiply(*failures)))


@law("pivot", Phrase("total probability and independence", "полная вероятность и независимость", "全概率公式与独立性"),
     Or((And((A, B)), And((Not(A), C)))), SURE, A, B, C, when=(Independent((A, B, C)),))  # fmt: skip
def pivot(context: Context, event: Term, given: Term, case: Term, then: Term, otherwise: Term) -> Relation:
    """The event comes to `then` in the case and to `otherwise` outside it. Either may have probability 0."""
    node, terms = context.hypotheses.space.outcomes, []
    for side, rest in ((case, then), (negate(case), otherwise)):
        need(node(both(event, side), given) == node(both(rest, side), given), "the events differ")
        terms.append(independence(context, given, side, rest).right)
    return Relation(P(event, given), "=", add(*terms))


THIRD = Ratio(ONE, number(3))
TRIALS = tuple(Relation(P(event), "=", THIRD) for event in (A, B, C))


@law("trials", Phrase("binomial formula", "формула Бернулли", "二项概率公式"),
     Count("at least", TWO, (A, B, C)), SURE, *TRIALS, when=(Independent((A, B, C)), *TRIALS))  # fmt: skip
def trials(context: Context, event: Term, given: Term, *facts: Relation) -> Relation:
    """Each fact gives one of the independent events the same probability."""
    events, sizes = need(counts(event), "that is not a count")
    _need_independent(context, events, given)
    need(Run not in map(type, events), "the events cannot be listed")
    need(len(facts) == len(events) > 0, "a trial has no probability")
    p = facts[0].right
    for each, fact in zip(events, facts, strict=True):
        stated = context.hypotheses.same(fact.left, P(each, given)) and context.evident(fact)
        need(stated and fact.operator == "=" and fact.right == p, "the trials are not alike")
    return Relation(P(event, given), "=", add(*(binomial(len(events), size, p) for size in sizes)))


@law("same-event", Phrase("the same event", "то же событие", "同一事件"), P(And((A, B))), P(A), when=(Implies(A, B),))
@law(
    "de-morgan", Phrase("De Morgan's law", "закон де Моргана", "德摩根律"), P(Not(Or((A, B)))), P(And((Not(A), Not(B))))
)
def same_event(context: Context, old: Probability, new: Probability) -> Relation:
    need(type(old) is type(new), "the quantities differ")
    node = context.hypotheses.space.outcomes
    need(node(old.given) == node(new.given), "the conditions differ")
    need(node(old.event, old.given) == node(new.event, new.given), "the events differ")
    return Relation(old, "=", new)


@law("certain", Phrase("a sure event", "достоверное событие", "必然事件"), B, A, when=(Implies(A, B),))
def certain(context: Context, event: Term, given: Term) -> Relation:
    need(not _outcomes(context, negate(event), given), "the event is not sure")
    return Relation(P(event, given), "=", ONE)


@law("impossible", Phrase("an impossible event", "невозможное событие", "不可能事件"), And((A, Not(A))), SURE)
def impossible(context: Context, event: Term, given: Term) -> Relation:
    need(not _outcomes(context, event, given), "the event is possible")
    return Relation(P(event, given), "=", ZERO)


@law("null", Phrase("part of an event of probability 0", "часть события нулевой вероятности", "零概率事件的子事件"),
     And((A, B)), SURE, Relation(P(B), "=", ZERO), when=(Relation(P(B), "=", ZERO),))  # fmt: skip
def null(context: Context, event: Term, given: Term, premise: Relation) -> Relation:
    hypotheses, wider = context.hypotheses, premise.left
    assert isinstance(wider, Probability)
    need(premise.operator == "=" and context.evident(premise), "that has not been derived")
    need(context.evident(Relation(premise.right, "=", ZERO)), "that probability is not 0")
    alike = hypotheses.diagram.node(given) == hypotheses.diagram.node(wider.given)
    need(alike or context.ordinary(both(given, wider.given)), "that condition may have probability 0")
    need(_implies(context, event, both(wider.event, wider.given), given), "the event is not part of that one")
    return Relation(P(event, given), "=", ZERO)


@law("nonnegative", Phrase("a probability is not negative", "вероятность неотрицательна", "概率非负"), A, SURE)
def nonnegative(_: Context, event: Term, given: Term) -> Relation:
    return Relation(P(event, given), ">=", ZERO)


@law(
    "monotone",
    Phrase("one event implies the other", "одно событие влечёт другое", "概率的单调性"),
    And((A, B)),
    A,
    SURE,
)
def monotone(context: Context, smaller: Term, larger: Term, given: Term) -> Relation:
    need(_implies(context, smaller, larger, given), "the one event is not part of the other")
    return Relation(P(smaller, given), "<=", P(larger, given))
