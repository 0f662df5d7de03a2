"""The mean and the variance of a sum of any number of terms."""

from __future__ import annotations

from msgspec.structs import replace

from symprob.algebra.closed import closed_form
from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import is_endless
from symprob.kernel.context import Context, Rejected, need
from symprob.kernel.finite.moments import by_indicator, is_unnested
from symprob.kernel.finite.variables import put_in
from symprob.kernel.law import find_law, law
from symprob.kernel.laws.indexed import independent_run, masses_of, one_member
from symprob.kernel.laws.reasoning import GIVEN
from symprob.kernel.laws.sums import fresh
from symprob.kernel.laws.variables import is_number
from symprob.terms.build import TWO, add, both, multiply, number, subtract
from symprob.terms.nodes import Iterated, Power, Relation, Span, Statistic, Term
from symprob.terms.tree import random_names, unnamed
from symprob.terms.wording import Phrase


def _quantity(statistic: Statistic, *names: str) -> Term:
    need(statistic.name in names and is_number(statistic) and is_unnested(statistic), "the law does not apply")
    (quantity,) = statistic.arguments
    return unnamed(quantity)


def _term_by_term(statistic: Statistic, name: str) -> tuple[Iterated, Relation]:
    match _quantity(statistic, name):
        case Iterated("sum", body, index, Span() as span) as total if not (is_endless(span) or random_names(span)):
            fresh(index, both(statistic.given))
            return total, Relation(statistic, "=", replace(total, body=replace(statistic, arguments=(body,))))
    raise Rejected("that is not a sum of finitely many terms")


@law("linearity-n", find_law("linearity").title)
def linearity(_: Context, mean: Statistic) -> Relation:
    return _term_by_term(mean, "E")[1]


@law("variance-n", find_law("variance-independent").title)
def variance(context: Context, statistic: Statistic) -> Relation:
    total, relation = _term_by_term(statistic, "Var")
    assert isinstance(total.domain, Span)
    independent_run(context, total.body, total.index, total.domain, both(statistic.given))
    return relation


@law("indicator", Phrase("the mean of an indicator", "математическое ожидание индикатора", "示性变量的期望"))
def indicator(context: Context, mean: Statistic) -> Relation:
    _quantity(mean, "E")
    _, chance = need(by_indicator(context.hypotheses, mean), "that is no indicator")
    return Relation(mean, "=", chance)


@law("each-moment", GIVEN)
def each_moment(context: Context, statistic: Statistic) -> Relation:
    """The mean or variance of a function of one member of a family that has a `~` line."""
    quantity = _quantity(statistic, "E", "Var")
    variable, _ = one_member(quantity)
    weights = masses_of(context, variable, both(statistic.given))

    def mean(term: Term) -> Term:
        return add(*(multiply(put_in(term, {variable: value}), weight) for value, weight in weights.items()))

    moment = mean(quantity)
    if statistic.name == "Var":
        moment = subtract(mean(Power(quantity, TWO)), Power(moment, TWO))
    need(not random_names(moment), "that is not a function of one variable")
    value = constant(moment)
    return Relation(statistic, "=", closed_form(moment) if value is None else number(value))
