"""The laws of Σ and Π: summing over cases or over a variable's values, and the algebra of sums and products."""

from __future__ import annotations

from msgspec.structs import replace

from symprob.algebra.identity import equal
from symprob.algebra.iterated import is_endless, spread
from symprob.algebra.tidy import tidy
from symprob.kernel.context import Context, Rejected, need
from symprob.kernel.convergence import has_no_negative_term, summable
from symprob.kernel.indexed.generic import is_discrete
from symprob.kernel.indexed.runs import member
from symprob.kernel.law import law
from symprob.kernel.ranges import at, calculable, follows, require_proper, span_of
from symprob.terms.build import INFINITY, ONE, SURE, TWO, ZERO, add, both, conjuncts, multiply, subtract
from symprob.terms.build import probability as P
from symprob.terms.nodes import (
    And,
    Event,
    Iterated,
    Negative,
    Probability,
    Ratio,
    Relation,
    Run,
    Span,
    Statistic,
    Sum,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.statements import Partition
from symprob.terms.tree import free_symbols, random_names, substitute, walk
from symprob.terms.wording import Phrase

i, n, C = Symbol("i"), Symbol("n"), Event("C")
RUN = Run(Event("A", ONE), Event("A", n))
RANGE = span_of(RUN)
A_I = P(Event("A", i))
UP_TO_I = P(And((Run(Event("A", ONE), Event("A", i)),)))


def fresh(index: Symbol, *terms: Term) -> None:
    need(isinstance(index, Symbol) and not index.index, "that is no index")
    need(all(index not in free_symbols(term) for term in terms), "the index is taken")


def cases_of(context: Context, cases: Term, index: Symbol) -> tuple[Term, Term]:
    """The typical case of a partition or of a finite variable, and the range of its index."""
    match cases:
        case Partition((Run(Event()) as run,)) if cases in context.hypotheses.claims:
            return member(run, index), span_of(run)
        case Variable() if is_discrete(context.hypotheses, cases):
            return Relation(cases, "=", index), cases
    raise Rejected("those are not known to be all the cases")


@law("marginal", Phrase("summing over the cases", "суммируем по всем случаям", "对各种情形求和"),
     C, SURE, Partition((RUN,)), i, when=(Partition((RUN,)),))  # fmt: skip
def marginal(context: Context, event: Term, given: Term, cases: Term, index: Symbol) -> Relation:
    fresh(index, event, given, cases)
    case, domain = cases_of(context, cases, index)
    return Relation(P(event, given), "=", Iterated("sum", P(both(event, case), given), index, domain))


@law("partition-n", Phrase("the cases sum to 1", "полная группа событий", "完备事件组"),
     Partition((RUN,)), i, when=(Partition((RUN,)),))  # fmt: skip
def partition(context: Context, cases: Term, index: Symbol) -> Relation:
    return Relation(marginal(context, SURE, SURE, cases, index).right, "=", ONE)


@law("total-probability-n", Phrase("total probability", "формула полной вероятности", "全概率公式"),
     C, SURE, Partition((RUN,)), i, when=(Partition((RUN,)),))  # fmt: skip
def total_probability(context: Context, event: Term, given: Term, cases: Term, index: Symbol) -> Relation:
    fresh(index, event, given, cases)
    case, domain = cases_of(context, cases, index)
    weighted = multiply(P(event, case, given), P(case, given))
    return Relation(P(event, given), "=", Iterated("sum", weighted, index, domain))


@law("telescoping", Phrase("consecutive terms cancel", "соседние члены сокращаются", "相邻项相消"),
     Iterated("prod", Ratio(UP_TO_I, at(UP_TO_I, i, subtract(i, ONE))), i, RANGE))  # fmt: skip
def telescoping(context: Context, total: Iterated, *others: Term) -> Relation:
    """`others` are further factors or terms, which are kept. No step divides by the first member."""
    match total:
        case Iterated("prod", Ratio(this, last), index, Span(low, high) as span):
            join = multiply
        case Iterated("sum", Sum((this, Negative(last))), index, Span(low, high) as span):
            join = add
        case _:
            raise Rejected("that does not telescope")
    need(context.hypotheses.same(at(this, index, subtract(index, ONE)), last), "the terms are not consecutive")
    need(not is_endless(span), "there is no last term")
    require_proper(context, span)
    return Relation(join(at(last, index, low), total, *others), "=", join(at(this, index, high), *others))


@law("empty-term", Phrase("a sum of no terms is 0", "пустая сумма равна 0", "空和为 0"),
     Iterated("sum", Iterated("sum", A_I, Symbol("j"), Span(ONE, subtract(i, ONE))), i, Span(TWO, n)))  # fmt: skip
def empty_term(context: Context, total: Iterated) -> Relation:
    """A sum of sums may take in one more index, at either end, at which the inner sum is empty."""
    match total:
        case Iterated("sum", Iterated("sum", _, _, Span() as inner), index, Span(low, high) as span):
            require_proper(context, span)
            before, after = tidy(subtract(low, ONE)), tidy(add(high, ONE))
            for place, wider in ((before, Span(before, high)), (after, Span(low, after))):
                if follows(at(inner.high, index, place), at(inner.low, index, place)):
                    return Relation(total, "=", replace(total, domain=wider))
    raise Rejected("no term next to the range is empty")


@law("expectation-sum", Phrase("definition of expectation", "определение математического ожидания", "期望的定义"))
def expectation(context: Context, mean: Statistic, index: Symbol) -> Relation:
    fresh(index, mean)
    (variable,) = random_names(*mean.arguments)
    inside = [term for term in walk(mean.arguments[0]) if isinstance(term, Statistic | Probability)]
    need(mean.name == "E" and not inside, "that is not the mean of a function of one variable")
    need(not any(isinstance(part, Variable) for part in conjuncts(mean.given)), "that is a random variable")
    case, domain = cases_of(context, variable, index)
    term = multiply(substitute(mean.arguments[0], {variable: index}), P(case, mean.given))
    return Relation(mean, "=", Iterated("sum", term, index, domain))


@law("sums", Phrase("simplifying", "упрощаем", "化简"),
     Iterated("sum", subtract(ONE, A_I), i, RANGE), subtract(n, Iterated("sum", A_I, i, RANGE)))  # fmt: skip
def sums(context: Context, left: Term, right: Term) -> Relation:
    calculable(context, left, right)
    canonical = context.hypotheses.canonical
    need(equal(*(canonical(spread(side, canonical)) for side in (left, right))), "the two sides differ")
    return Relation(left, "=", right)


@law("series", Phrase("in closed form, by SymPy", "в замкнутой форме (SymPy)", "由 SymPy 化为闭式"),
     Iterated("sum", i, i, RANGE))  # fmt: skip
def series(context: Context, total: Iterated) -> Relation:
    from symprob.algebra.series import closed_series

    assert isinstance(total.domain, Span)
    need(total.operator != "integral" and not random_names(total), "that is not a formula in its index")
    calculable(context, total)
    value = need(closed_series(total), "SymPy finds no closed form")
    if value == INFINITY:
        need(total.operator == "sum" and has_no_negative_term(context, total), "the sum may have no value")
    else:
        summable(context, total, finite=True)
    return Relation(total, "=", value)


@law(
    "vanishing",
    Phrase("powers of a number below 1 tend to 0", "степени числа, меньшего 1, стремятся к 0", "小于 1 的数的幂趋于 0"),
)
def vanishing(context: Context, total: Iterated) -> Relation:
    assert isinstance(total.domain, Span)
    need(total.operator == "prod" and total.domain.high == INFINITY, "that is no endless product")
    fresh(total.index, total.body)
    context.require(Relation(total.body, ">=", ZERO), Relation(total.body, "<", ONE))
    return Relation(total, "=", ZERO)
