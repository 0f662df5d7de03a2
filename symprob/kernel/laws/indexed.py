"""The laws for any number of events, with Σ and Π. Each is tested by writing it out for small n."""

from __future__ import annotations

from msgspec.structs import replace

from symprob.algebra.evaluate import NotRational
from symprob.algebra.identity import equal
from symprob.algebra.iterated import INFINITY, closed_series, is_endless, spread
from symprob.kernel.context import Context, Rejected, need
from symprob.kernel.families import masses, whole
from symprob.kernel.generic import is_discrete
from symprob.kernel.independence import covers
from symprob.kernel.law import law
from symprob.kernel.laws.events import INDEPENDENCE
from symprob.kernel.runs import Members, at, lines_of, member, members, ordered, place, proper, span_of, within
from symprob.kernel.variables import parents_of, value_at
from symprob.terms.build import ONE, SURE, ZERO, add, both, conjuncts, multiply, number, subtract
from symprob.terms.build import probability as P
from symprob.terms.nodes import (
    And,
    Count,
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
from symprob.terms.problem import Fact
from symprob.terms.statements import Disjoint, ForEach, Independent, Partition
from symprob.terms.tree import free_symbols, random_names, substitute, walk
from symprob.terms.wording import Phrase

i, n, C = Symbol("i"), Symbol("n"), Event("C")
RUN = Run(Event("A", ONE), Event("A", n))
ALL, ANY, RANGE = And((RUN,)), Count("at least", ONE, (RUN,)), span_of(RUN)
UP_TO_I = P(And((Run(Event("A", ONE), Event("A", i)),)))
GIVEN = Phrase("given", "по условию", "由已知")


def _fresh(index: Symbol, *terms: Term) -> None:
    need(isinstance(index, Symbol) and not index.index, "that is no index")
    need(all(index not in free_symbols(term) for term in terms), "the index is taken")


def _family(context: Context, event: Term, given: Term, index: Symbol, every: bool) -> Members:
    _fresh(index, event, given)
    found = members(context, event, index)
    if not found or found.every != every:
        raise Rejected("the event is not about a whole family in that way")
    return found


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
    _fresh(index, event, given, cases)
    case, domain = cases_of(context, cases, index)
    return Relation(P(event, given), "=", Iterated("sum", P(both(event, case), given), index, domain))


@law("total-probability-n", Phrase("total probability", "формула полной вероятности", "全概率公式"),
     C, SURE, Partition((RUN,)), i, when=(Partition((RUN,)),))  # fmt: skip
def total_probability(context: Context, event: Term, given: Term, cases: Term, index: Symbol) -> Relation:
    _fresh(index, event, given, cases)
    case, domain = cases_of(context, cases, index)
    weighted = multiply(P(event, case, given), P(case, given))
    return Relation(P(event, given), "=", Iterated("sum", weighted, index, domain))


@law("addition-n", Phrase("disjoint events", "несовместные события", "互斥事件的加法公式"),
     ANY, C, SURE, i, when=(Disjoint((RUN,)),))  # fmt: skip
def addition(context: Context, union: Term, also: Term, given: Term, index: Symbol) -> Relation:
    _fresh(index, also)
    found = _family(context, union, given, index, every=False)
    runs = [run for c in context.hypotheses.claims if isinstance(c, Disjoint | Partition) for run in c.events]
    run = next((run for run in runs if isinstance(run, Run) and member(run, index) == found.event), None)
    need(run, "the events are not known to be disjoint")
    assert run
    within(context, found.span, span_of(run))
    return Relation(
        P(both(also, union), given), "=", Iterated("sum", P(both(also, found.event), given), index, found.span)
    )


@law("union-bound-n", Phrase("union bound", "неравенство Буля", "布尔不等式"), ANY, SURE, i)
def union_bound(context: Context, event: Term, given: Term, index: Symbol) -> Relation:
    found = _family(context, event, given, index, every=False)
    return Relation(P(event, given), "<=", Iterated("sum", P(found.event, given), index, found.span))


@law("monotone-n", Phrase("one event implies the other", "одно событие влечёт другое", "概率的单调性"), ALL, SURE, i, n)
def monotone(context: Context, event: Term, given: Term, index: Symbol, position: Term) -> Relation:
    _fresh(index, event, given, position)
    found = members(context, event, index)
    need(found, "the event is not about a whole family")
    assert found
    within(context, Span(position, position), found.span)
    return Relation(P(event, given), "<=" if found.every else ">=", P(at(found.event, index, position), given))


@law("independence-n", INDEPENDENCE, ALL, SURE, i, when=(Independent((RUN,)),))
def independence(context: Context, event: Term, given: Term, index: Symbol) -> Relation:
    found = _family(context, event, given, index, every=True)
    other = Symbol("#")
    for claim in (claim for claim in context.hypotheses.independences if not claim.pairwise):
        for run in (run for run in claim.members if isinstance(run, Run)):
            # What is so of two typical members is so of all of them together, as the claim is mutual.
            typical = replace(claim, members=(member(run, index), member(run, other)))
            if covers(context.hypotheses, typical, (found.event, substitute(found.event, {index: other})), given):
                within(context, found.span, span_of(run))
                return Relation(P(event, given), "=", Iterated("prod", P(found.event, given), index, found.span))
    raise Rejected("that independence is not stated")


@law("chain-n", Phrase("chain rule", "теорема умножения", "乘法公式"), ALL, SURE, i)
def chain(context: Context, event: Term, given: Term, index: Symbol) -> Relation:
    found = _family(context, event, given, index, every=True)
    need(isinstance(found.event, Event) and found.span.low == ONE, "the events do not run from the first")
    assert isinstance(found.event, Event)
    ordered(context, ONE, found.span.high, event)
    earlier = And((Run(Event(found.event.name, ONE), Event(found.event.name, subtract(index, ONE))),))
    rest = Iterated("prod", P(found.event, earlier, given), index, Span(number(2), found.span.high))
    return Relation(P(event, given), "=", multiply(P(at(found.event, index, ONE), given), rest))


@law("same-members", Phrase("the same event", "то же событие", "同一事件"),
     P(And((RUN, Event("A", add(n, ONE))))), P(And((Run(Event("A", ONE), Event("A", add(n, ONE))),))))  # fmt: skip
def same_members(context: Context, old: Probability, new: Probability) -> Relation:
    """Besides the parts that they share, the two events say the same of one family."""
    shared = set(conjuncts(old.event)) & set(conjuncts(new.event))
    first, second = (
        members(context, both(*(part for part in conjuncts(atom.event) if part not in shared)), Symbol("#"))
        for atom in (old, new)
    )
    need(first and first == second and old.given == new.given, "the events differ")
    return Relation(old, "=", new)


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
    proper(context, span)
    return Relation(join(at(last, index, low), total, *others), "=", join(at(this, index, high), *others))


@law("each", GIVEN, ForEach(Relation(P(Event("A", i)), "<=", P(C)), i, RANGE), n,
     when=(ForEach(Relation(P(Event("A", i)), "<=", P(C)), i, RANGE),))  # fmt: skip
def each(context: Context, fact: ForEach, position: Term, link: Term = ZERO) -> Relation:
    """A repeated fact at one index. In a chain of relations, `link` says which."""
    need(fact in context.hypotheses.claims and isinstance(fact.domain, Span), "that is not among the facts")
    assert isinstance(fact.domain, Span)
    within(context, Span(position, position), fact.domain)
    claims = Fact(0, at(fact.statement, fact.index, position)).claims
    need(0 <= whole(link) < len(claims), "the fact has no such link")
    said = claims[whole(link)]
    assert isinstance(said, Relation)
    return said


@law("each-drawn", GIVEN)
def each_drawn(context: Context, event: Term, given: Term) -> Relation:
    """The probability of an event about one member of a family that has a `~` line."""
    (variable,) = random_names(event)
    assert isinstance(variable, Variable)
    found = place(variable)
    need(found, "that is no member of a family")
    assert found
    for line, run in lines_of(context.hypotheses, Variable(found[0])):
        if context.hypotheses.node(line.given) == context.hypotheses.node(given) and line.iid and not parents_of(line):
            within(context, Span(found[1], found[1]), span_of(run))
            try:
                weights = [w for value, w in masses(line.distribution).items() if value_at(event, {variable: value})]
            except NotRational:
                break
            return Relation(P(event, given), "=", add(*weights))
    raise Rejected("no line gives that")


@law("expectation-sum", Phrase("definition of expectation", "определение математического ожидания", "期望的定义"))
def expectation(context: Context, mean: Statistic, index: Symbol) -> Relation:
    _fresh(index, mean)
    (variable,) = random_names(*mean.arguments)
    inside = [term for term in walk(mean.arguments[0]) if isinstance(term, Statistic | Probability)]
    need(mean.name == "E" and not inside, "that is not the mean of a function of one variable")
    need(not any(isinstance(part, Variable) for part in conjuncts(mean.given)), "that is a random variable")
    case, domain = cases_of(context, variable, index)
    term = multiply(substitute(mean.arguments[0], {variable: index}), P(case, mean.given))
    return Relation(mean, "=", Iterated("sum", term, index, domain))


@law("sums", Phrase("simplifying", "упрощаем", "化简"),
     Iterated("sum", subtract(ONE, P(Event("A", i))), i, RANGE), subtract(n, Iterated("sum", P(Event("A", i)), i, RANGE)))  # fmt: skip
def sums(context: Context, left: Term, right: Term) -> Relation:
    for term in (*walk(left), *walk(right)):
        if isinstance(term, Iterated) and term.operator != "integral" and isinstance(term.domain, Span):
            proper(context, term.domain)
    canonical = context.hypotheses.canonical
    need(equal(*(canonical(spread(side, canonical)) for side in (left, right))), "the two sides differ")
    return Relation(left, "=", right)


@law("series", Phrase("in closed form, by SymPy", "в замкнутой форме (SymPy)", "由 SymPy 化为闭式"),
     Iterated("sum", i, i, RANGE))  # fmt: skip
def series(context: Context, total: Iterated) -> Relation:
    assert isinstance(total.domain, Span)
    need(total.operator != "integral" and not random_names(total), "that is not a formula in its index")
    proper(context, total.domain)
    value = closed_series(total)
    need(value, "SymPy finds no closed form")
    assert value
    return Relation(total, "=", value)


@law(
    "vanishing",
    Phrase("powers of a number below 1 tend to 0", "степени числа, меньшего 1, стремятся к 0", "小于 1 的数的幂趋于 0"),
)
def vanishing(context: Context, total: Iterated) -> Relation:
    assert isinstance(total.domain, Span)
    need(total.operator == "prod" and total.domain.high == INFINITY, "that is no endless product")
    _fresh(total.index, total.body)
    context.require(Relation(total.body, ">=", ZERO), Relation(total.body, "<", ONE))
    return Relation(total, "=", ZERO)
