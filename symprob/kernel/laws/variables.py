"""The laws of finite variables: what rows and tables give, counting, and means and variances."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from symprob.algebra.diagram import OTHER
from symprob.algebra.evaluate import NotRational, constant
from symprob.kernel.conditions import conditions
from symprob.kernel.context import Context, need
from symprob.kernel.finite import chances, decisions, moments, samples, totals, trials
from symprob.kernel.finite.chances import Formula
from symprob.kernel.finite.expanding import by_moments, expanded, weighted_sum
from symprob.kernel.finite.summaries import best, from_distribution, piecewise
from symprob.kernel.finite.variables import assignments, happening, has_value, range_of
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.law import find_law, law
from symprob.kernel.laws.events import INDEPENDENCE, addition, bayes
from symprob.kernel.laws.reasoning import GIVEN
from symprob.terms.build import SURE, TWO, ZERO, add, both, conjuncts, multiply, subtract, value_term
from symprob.terms.build import probability as P
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Call, Power, Probability, Relation, Statistic, Symbol, Term, Values, Variable, Weights
from symprob.terms.tree import is_event, random_names
from symprob.terms.wording import Phrase

SHARE = Phrase("share of the counts", "доля наблюдений", "频率")
BINOMIAL = Phrase("binomial distribution", "формула Бернулли", "二项分布")
HYPERGEOMETRIC = Phrase("hypergeometric distribution", "гипергеометрическое распределение", "超几何分布")
EXPECTATION = Phrase("definition of expectation", "определение математического ожидания", "数学期望的定义")
VARIANCE = Phrase("properties of variance", "свойства дисперсии", "方差的性质")
COVARIANCE = Phrase("properties of covariance", "свойства ковариации", "协方差的性质")
TOTAL_MEAN = Phrase("total expectation", "формула полного математического ожидания", "全期望公式")
TOTAL_VARIANCE = Phrase("total variance", "формула полной дисперсии", "全方差公式")
IDENTICAL = Phrase(
    "independent terms with one distribution", "независимые одинаково распределённые слагаемые", "独立同分布"
)

Rule = Callable[[Hypotheses, Any], Formula]
RULES: dict[str, tuple[Phrase, tuple[Rule, ...]]] = {
    "row": (GIVEN, (chances.by_row,)),
    "row-rest": (Phrase("complement", "противоположное событие", "对立事件"), (chances.by_row,)),
    "binomial": (BINOMIAL, (chances.by_row, totals.by_total)),
    "hypergeometric": (HYPERGEOMETRIC, (chances.by_row, totals.by_total)),
    "multinomial": (Phrase("multinomial distribution", "полиномиальная схема", "多项分布"), (chances.by_row,)),
    "equally-likely": (
        Phrase("counting equally likely outcomes", "классическое определение вероятности", "古典概型"),
        (chances.by_row, trials.by_counting),
    ),
    "each-case": (find_law("total-probability").title, (chances.by_each_case,)),
    "row-mean": (EXPECTATION, (moments.by_values,)),
    "average": (Phrase("average over the rows", "среднее по наблюдениям", "各行的平均值"), (samples.by_average,)),
    "rank": (
        Phrase(
            "the first of the sorted rows to reach the level",
            "первое из упорядоченных наблюдений, достигающее уровня",
            "排序后首个达到该水平的观测值",
        ),
        (samples.by_rank,),
    ),
    "second-moment": (
        Phrase("the variance plus the mean squared", "дисперсия плюс квадрат среднего", "方差加均值的平方"),
        (moments.by_family,),
    ),
    "extreme": (
        Phrase("independence: all lie on one side", "независимость: все по одну сторону", "独立性：各变量都在同一侧"),
        (trials.by_extreme,),
    ),
    "least-squares": (
        Phrase("the mean has the least squared error", "среднее минимизирует квадрат ошибки", "均值使平方误差最小"),
        (decisions.by_least_squares,),
    ),
    "hands": (
        Phrase("counting equally likely selections", "подсчёт равновозможных выборок", "等可能取法的计数"),
        (totals.by_hands, trials.by_extreme),
    ),
    "substitution": (
        Phrase("given values and independence", "подставляем значения; независимость", "代入已知值并利用独立性"),
        (moments.by_substitution,),
    ),
    "tower": (TOTAL_MEAN, (moments.by_parents,)),
    "tower-variance": (TOTAL_VARIANCE, (moments.by_parents,)),
    "symmetry": (Phrase("by symmetry", "по симметрии", "由对称性"), (moments.by_symmetry,)),
    "convolution": (Phrase("convolution", "свёртка распределений", "卷积"), (totals.by_total,)),
    "all-different": (
        Phrase("each differs from those before", "каждое значение отлично от предыдущих", "每个都与前面的不同"),
        (trials.by_difference,),
    ),
    "draw": (Phrase("drawing without replacement", "выбор без возвращения", "不放回抽样"), (chances.by_draw,)),
    "draw-by-symmetry": (
        Phrase("draws in any order are alike", "порядок извлечений не важен", "抽签与次序无关"),
        (chances.by_draw,),
    ),
    "frequency": (SHARE, (samples.by_table,)),
    "share": (SHARE, (samples.by_share,)),
    "count": (Phrase("counting", "подсчитываем", "计数"), (samples.by_table,)),
    "cells": (Phrase("from the table", "по таблице", "查表"), (samples.by_table,)),
    "family-mean": (Phrase("its known mean", "среднее распределения", "该分布的均值"), (moments.by_family,)),
    "family-variance": (
        Phrase("its known variance", "дисперсия распределения", "该分布的方差"),
        (moments.by_family,),
    ),
    "linearity": (
        Phrase("linearity of expectation", "линейность математического ожидания", "期望的线性性质"),
        (moments.by_linearity,),
    ),
    "mean-of-product": (INDEPENDENCE, (moments.by_linearity,)),
    "indicator-moment": (Phrase("an indicator", "индикатор события", "示性变量"), (moments.by_indicator,)),
    "draws-E": (Phrase("all draws are alike", "все извлечения равноправны", "各次抽取同分布"), (moments.by_linearity,)),
    "draws-Var": (
        Phrase("a total drawn without replacement", "сумма при выборе без возвращения", "不放回抽样之和"),
        (moments.by_linearity,),
    ),
    "iid-E": (IDENTICAL, (moments.by_linearity,)),
    "iid-Var": (IDENTICAL, (moments.by_linearity,)),
    "variance-scaling": (VARIANCE, (moments.by_linearity,)),
    "variance-sum": (Phrase("variance of a sum", "дисперсия суммы", "和的方差"), (moments.by_linearity,)),
    "variance-independent": (
        Phrase("variances of independent terms add", "дисперсия суммы независимых величин", "独立变量之和的方差"),
        (moments.by_linearity,),
    ),
    "covariance-self": (COVARIANCE, (moments.by_linearity,)),
    "covariance-independent": (INDEPENDENCE, (moments.by_linearity,)),
    "covariance-of-sums": (COVARIANCE, (moments.by_linearity,)),
}  # fmt: skip
"""Each law's title, and the functions that work out its right side from its left."""


def is_number(quantity: Term) -> bool:
    """P(Y = 1 | X) and E[Y | X] are not: they vary with X."""
    if isinstance(quantity, Probability | Statistic):
        event = quantity.event if isinstance(quantity, Probability) else None
        return all(map(is_event, (*conjuncts(event), *conjuncts(quantity.given))))
    return isinstance(quantity, Call)


def applied(rule: Rule, hypotheses: Hypotheses, quantity: Term) -> Formula:
    try:
        return hypotheses.factorisation.once(rule, hypotheses, quantity)
    except NotRational:
        return None


def _equation(name: str, found: Formula, quantity: Term, *written: Term) -> Relation:
    """A number may be `written` in another way: as a decimal, or added up."""
    formula = need(found if found and found[0] == name else None, "the law does not apply")[1]
    need(all(constant(formula) == constant(each) is not None for each in written), "that is another number")
    return Relation(quantity, "=", written[0] if written else formula)


def declare(name: str, title: Phrase, rules: tuple[Rule, ...]) -> None:
    def instance(context: Context, quantity: Term) -> Relation:
        need(is_number(quantity), "that is not a probability or a statistic given an event")
        each = (applied(rule, context.hypotheses, quantity) for rule in rules)
        return _equation(name, next((f for f in each if f and f[0] == name), None), quantity)

    law(name, title)(instance)


for _name, _declaration in RULES.items():
    declare(_name, *_declaration)


@law("stated", GIVEN)
def stated(context: Context, entry: Relation) -> Relation:
    need(entry in context.hypotheses.givens, "no line or table gives that")
    return entry


@law("row-total", Phrase("the probabilities sum to 1", "сумма вероятностей равна 1", "概率之和为 1"))
def row_total(context: Context, name: Term, given: Term) -> Relation:
    found = need(chances.row_total(context.hypotheses, name, given), "there is no such row")
    context.require(*conditions(P(name, given)))
    return found


@law("vacuous", Phrase("the condition has probability 0", "условие имеет вероятность 0", "条件的概率为 0"))
def vacuous(context: Context, equation: Relation) -> Relation:
    """An equation that is nowhere defined holds wherever it is defined."""
    assert isinstance(equation.left, Probability)
    need(context.ordinary(equation.left.given), "that condition needs no positive probability")
    need(context.oracle(Relation(Probability(both(equation.left.given)), "=", ZERO)), "the condition may be possible")
    return equation


@law("each-value", Phrase("a term for each value", "по всем значениям", "逐个取值展开"))
def each_value(context: Context, term: Term) -> Relation:
    return Relation(term, "=", expanded(context.hypotheses, term))


@law("line-moment", Phrase("known for its family", "известно для этого распределения", "该分布的已知结果"))
def line_moment(context: Context, statistic: Statistic) -> Relation:
    _, formula = need(moments.by_line(context.hypotheses, statistic), "no line gives that")
    return Relation(statistic, "=", formula)


@law("each-condition", Phrase("for each value", "при каждом значении", "对每个取值"))
def each_condition(context: Context, statistic: Statistic) -> Relation:
    """E[Y | X] as a function of X."""
    (name,) = (part for part in conjuncts(statistic.given) if not is_event(part))
    need(isinstance(name, Variable) and statistic.name in ("E", "Var", "Cov"), "that is not a moment given a variable")
    values = range_of(context.hypotheses.diagram.domains, name)
    need(OTHER not in values, "the variable may have other values")
    rest = [part for part in conjuncts(statistic.given) if part != name]
    cases = [has_value(name, value) for value in values]
    each = [(case, Statistic(statistic.name, statistic.arguments, both(case, *rest))) for case in cases]
    return Relation(statistic, "=", piecewise(each[:-1], each[-1][1]))


@law("mean", EXPECTATION)
def mean(context: Context, statistic: Statistic) -> Relation:
    need(statistic.name == "E", "that is not a mean")
    (quantity,) = statistic.arguments
    return Relation(statistic, "=", weighted_sum(context.hypotheses.diagram.domains, quantity, statistic.given))


@law("variance", Phrase("variance by moments", "формула для дисперсии", "方差的计算公式"))
@law("covariance", Phrase("covariance by moments", "формула для ковариации", "协方差的计算公式"))
def variance(_: Context, statistic: Statistic) -> Relation:
    need((statistic.name, len(statistic.arguments)) in (("Var", 1), ("Cov", 2)), "that is not a variance")
    return Relation(statistic, "=", by_moments(statistic))


@law("conditioning", find_law("total-probability").title)
def conditioning(context: Context, quantity: Probability, *cases: Term) -> Relation:
    """Total probability over cases that cover the condition, so that the event's outcomes need no listing."""
    need(isinstance(quantity, Probability) and is_number(quantity), "that is not a probability")
    given = both(quantity.given)
    addition(context, SURE, given, *cases)
    return Relation(quantity, "=", add(*(multiply(P(quantity.event, case, given), P(case, given)) for case in cases)))


@law("mean-by-cases", TOTAL_MEAN)
@law("variance-by-cases", TOTAL_VARIANCE)
def by_cases(context: Context, statistic: Statistic, *cases: Term) -> Relation:
    """For Var: the mean of the variances within the cases, plus the variance of their means."""
    plain = is_number(statistic) and moments.is_unnested(statistic)
    need(plain and statistic.name in ("E", "Var"), "that is not a mean or a variance")
    given = both(statistic.given)
    addition(context, SURE, given, *cases)

    def within(name: str, case: Term) -> Term:
        return Statistic(name, statistic.arguments, both(case, given))

    terms = [multiply(within(statistic.name, case), P(case, given)) for case in cases]
    if statistic.name == "Var":
        overall = Statistic("E", statistic.arguments, statistic.given)
        terms += [multiply(Power(subtract(within("E", c), overall), TWO), P(c, given)) for c in cases]
    return Relation(statistic, "=", add(*terms))


def listing(hypotheses: Hypotheses, statistic: Statistic) -> Weights:
    """The probability of each value, or combination of values, that the condition does not plainly rule out."""
    known, given = hypotheses.diagram.domains, statistic.given
    if len(statistic.arguments) == 1:
        values = range_of(known, statistic.arguments[0])
        events = {has_value(statistic.arguments[0], value): value for value in values}
        keys = {e: e if isinstance(value, bool) else value_term(value) for e, value in events.items()}
    else:
        keys = {happening(outcome): happening(outcome) for outcome in assignments(known, statistic.arguments)}
    if value_term(OTHER) in keys.values():
        raise NotRational(statistic)
    if given and (hypotheses.exclusions or set(random_names(given)) & set(random_names(*statistic.arguments))):
        with suppress(GaveUp):
            keys = {event: key for event, key in keys.items() if hypotheses.node(event, given)}
    return Weights(tuple(keys.values()), tuple(P(event, given) for event in keys))


@law("distribution", Phrase("a probability for each value", "вероятность каждого значения", "各取值的概率"))
def distribution(context: Context, statistic: Statistic) -> Relation:
    need(is_number(statistic) and statistic.name == "distribution", "that is not a distribution")
    return Relation(statistic, "=", listing(context.hypotheses, statistic))


@law("bayes-each", find_law("bayes").title)
def posterior(context: Context, statistic: Statistic, evidence: Term, given: Term) -> Relation:
    """Bayes' theorem for each value at once."""
    need(set(conjuncts(both(evidence, given))) == set(conjuncts(statistic.given)), "that is not the condition")
    listed = distribution(context, statistic).right
    assert isinstance(listed, Weights)
    events = [weight.event for weight in listed.weights if isinstance(weight, Probability)]
    return Relation(
        statistic, "=", Weights(listed.values, tuple(bayes(context, e, evidence, given).right for e in events))
    )


@law("best-number", Phrase("where the slope changes sign", "там, где производная меняет знак", "取导数变号之处"))
def best_number(context: Context, call: Call, worked: Relation) -> Relation:
    """The lemma gives the objective as a formula in the number to be chosen."""
    objective, symbol = call.arguments
    need(call.name in ("argmin", "argmax") and isinstance(symbol, Symbol), "that is no optimum over a number")
    need(worked in context.lemmas and (worked.left, worked.operator) == (objective, "="), "that has not been derived")
    return Relation(call, "=", decisions.optimum(context.hypotheses, call, worked.right))


@law("least-absolute", Phrase("a median has the least absolute error", "медиана минимизирует модуль ошибки",
                              "中位数使绝对误差最小"))  # fmt: skip
def least_absolute(context: Context, call: Call, premise: Relation) -> Relation:
    listed = decisions.absolute_error(context.hypotheses, call)
    need(premise in context.lemmas and (premise.left, premise.operator) == (listed, "="), "that has not been derived")
    assert isinstance(premise.right, Weights)
    return Relation(call, "=", decisions.medians(call.arguments[1], premise.right))


@law("best-choice", Phrase("comparing the choices", "сравниваем варианты", "比较各个选择"))
def best_choice(context: Context, call: Call, *worked: Relation) -> Relation:
    """Each lemma gives the objective at one choice."""
    options = decisions.choices(context.hypotheses, call)
    need(options and [lemma.left for lemma in worked] == list(options.values()), "a choice is missing")
    known = all(lemma.operator == "=" and (lemma in context.lemmas or lemma.left == lemma.right) for lemma in worked)
    values = [value for lemma in worked if (value := constant(lemma.right)) is not None]
    need(known and len(values) == len(worked), "a value has not been derived")
    return Relation(call, "=", best(list(options), values if call.name == "argmax" else [-v for v in values]))


def _summary(name: str, title: Phrase) -> None:
    def instance(context: Context, statistic: Statistic | Probability, premise: Relation, *written: Term) -> Relation:
        known, weights = premise.left, premise.right
        need(premise in context.lemmas and premise.operator == "=", "the distribution has not been derived")
        assert isinstance(known, Statistic) and isinstance(weights, Weights)
        quantity = known.arguments[0] if len(known.arguments) == 1 else Values(known.arguments)
        need((known.name, known.given) == ("distribution", statistic.given), "that is another distribution")
        return _equation(name, from_distribution(statistic, quantity, weights), statistic, *written)

    law(name, title)(instance)


_summary("expectation", EXPECTATION)
_summary("cumulative", Phrase("adding up the values' probabilities", "накапливаем вероятности", "逐个累加概率"))
_summary("most-probable", Phrase("the largest probability", "наибольшая вероятность", "概率最大的取值"))
_summary(
    "least-reaching",
    Phrase(
        "the least value at which the total probability reaches the level",
        "наименьшее значение, при котором накопленная вероятность достигает уровня",
        "累积概率首次达到该水平的取值",
    ),
)
