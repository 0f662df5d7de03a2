"""The laws for any number of events, with Σ and Π. Each is tested by writing it out for small n."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from msgspec.structs import replace

from symprob.algebra.evaluate import COMPARISONS, NotRational, constant
from symprob.algebra.iterated import is_endless, length
from symprob.algebra.tidy import tidy
from symprob.kernel.context import Context, Rejected, need
from symprob.kernel.finite.families import is_joint, masses, whole
from symprob.kernel.finite.variables import parents_of, value_at
from symprob.kernel.independence import covers
from symprob.kernel.indexed.runs import Members, lines_of, member, members, place, tally
from symprob.kernel.law import law
from symprob.kernel.laws.events import INDEPENDENCE
from symprob.kernel.laws.reasoning import GIVEN
from symprob.kernel.laws.sums import A_I, RANGE, RUN, C, fresh, i, n
from symprob.kernel.ranges import at, require_ordered, require_within, span_of, whole_coefficients
from symprob.terms.build import INFINITY, ONE, SURE, TWO, ZERO, add, both, conjuncts, multiply, number, subtract
from symprob.terms.build import probability as P
from symprob.terms.nodes import (
    And,
    Call,
    Count,
    Event,
    Iterated,
    Name,
    Not,
    Power,
    Probability,
    Ratio,
    Relation,
    Run,
    Span,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.problem import Fact
from symprob.terms.statements import Disjoint, ForEach, Independent, Partition, Value
from symprob.terms.tree import contains, free_symbols, random_names, substitute
from symprob.terms.wording import Phrase

ALL, ANY = And((RUN,)), Count("at least", ONE, (RUN,))
ALIKE = ForEach(Relation(A_I, "=", Ratio(ONE, number(3))), i, RANGE)
MOST_COUNTS = 10


def _gap(first: Term, second: Term) -> Fraction | None:
    """Their difference, if it is a number."""
    apart = whole_coefficients(subtract(first, second))
    return apart[ONE] if apart and list(apart) == [ONE] else None


def one_member(term: Term) -> tuple[Name, tuple[str, Term]]:
    """The only name in the term, with its family and index. Under a sum, one name stands for many members."""
    names = random_names(term) if not contains(term, Iterated) else []
    if len(names) == 1 and isinstance(name := names[0], Name) and (found := place(name)):
        return name, found
    raise Rejected("that is not about one member of a family")


def _family(context: Context, event: Term, given: Term, index: Symbol, every: bool) -> Members:
    fresh(index, event, given)
    found = members(context, event, index)
    if not found or found.every != every:
        raise Rejected("the event is not about a whole family in that way")
    return found


@law("addition-n", Phrase("disjoint events", "несовместные события", "互斥事件的加法公式"),
     ANY, C, SURE, i, when=(Disjoint((RUN,)),))  # fmt: skip
def addition(context: Context, union: Term, also: Term, given: Term, index: Symbol) -> Relation:
    fresh(index, also)
    found = _family(context, union, given, index, every=False)
    runs = [run for c in context.hypotheses.claims if isinstance(c, Disjoint | Partition) for run in c.events]
    run = next((run for run in runs if isinstance(run, Run) and member(run, index) == found.event), None)
    need(run, "the events are not known to be disjoint")
    assert run
    require_within(context, found.span, span_of(run))
    return Relation(
        P(both(also, union), given), "=", Iterated("sum", P(both(also, found.event), given), index, found.span)
    )


@law("union-bound-n", Phrase("union bound", "неравенство Буля", "布尔不等式"), ANY, SURE, i)
def union_bound(context: Context, event: Term, given: Term, index: Symbol, also: Term = SURE) -> Relation:
    fresh(index, also)
    found = _family(context, event, given, index, every=False)
    total = Iterated("sum", P(both(also, found.event), given), index, found.span)
    return Relation(P(both(also, event), given), "<=", total)


@law("first-to-happen", Phrase("by the first that happens", "по первому наступившему событию", "按首个发生的事件分解"),
     ANY, SURE, i)  # fmt: skip
def first_to_happen(context: Context, event: Term, given: Term, index: Symbol) -> Relation:
    found = _family(context, event, given, index, every=False)
    return _disjointly(event, given, index, found, Span(found.span.low, subtract(index, ONE)))


@law("last-to-happen", Phrase("by the last that happens", "по последнему наступившему событию", "按最后发生的事件分解"),
     ANY, SURE, i)  # fmt: skip
def last_to_happen(context: Context, event: Term, given: Term, index: Symbol) -> Relation:
    found = _family(context, event, given, index, every=False)
    need(not is_endless(found.span), "there may be no last")
    return _disjointly(event, given, index, found, Span(add(index, ONE), found.span.high))


def _disjointly(union: Term, given: Term, index: Symbol, found: Members, others: Span) -> Relation:
    """A union as that of each member with none of the others."""
    if not isinstance(found.event, Event):
        raise Rejected("the members are not named events")
    run = Run(replace(found.event, index=others.low), replace(found.event, index=others.high))
    alone = both(found.event, Not(Count("at least", ONE, (run,))))
    return Relation(P(union, given), "=", Iterated("sum", P(alone, given), index, found.span))


@law("monotone-n", Phrase("one event implies the other", "одно событие влечёт другое", "概率的单调性"), ALL, SURE, i, n)
def monotone(context: Context, event: Term, given: Term, index: Symbol, position: Term) -> Relation:
    fresh(index, event, given, position)
    found = members(context, event, index)
    need(found, "the event is not about a whole family")
    assert found
    require_within(context, Span(position, position), found.span)
    return Relation(P(event, given), "<=" if found.every else ">=", P(at(found.event, index, position), given))


def independent_run(context: Context, event: Term, index: Symbol, span: Span, given: Term) -> Term:
    """The statement by which the family's members are mutually independent, with its run.

    What is so of two typical members is so of all.
    """
    other = Symbol("##")
    fresh(other, event, given)
    for claim in (claim for claim in context.hypotheses.independences if not claim.pairwise):
        for run in (run for run in claim.members if isinstance(run, Run)):
            typical = replace(_in_case(context, claim, given), members=(member(run, index), member(run, other)))
            if covers(context.hypotheses, typical, (event, at(event, index, other)), given):
                require_within(context, span, span_of(run))
                return replace(claim, members=(run,))
    raise Rejected("that independence is not stated")


def _in_case(context: Context, claim: Independent, given: Term) -> Independent:
    """Given whether each case of a partition happens is, in particular, given that one of them does."""
    if (
        len(claim.whether) == 1
        and isinstance(run := claim.whether[0], Run)
        and Partition((run,)) in context.hypotheses.claims
    ):
        for case in conjuncts(given):
            if isinstance(case, Event) and (found := place(case)) and found[0] == run.first.name:
                require_within(context, Span(found[1], found[1]), span_of(run))
                return replace(claim, given=both(claim.given, case), whether=())
    return claim


@law("independence-n", INDEPENDENCE, ALL, SURE, i, when=(Independent((RUN,)),))
def independence(context: Context, event: Term, given: Term, index: Symbol) -> Relation:
    found = _family(context, event, given, index, every=True)
    independent_run(context, found.event, index, found.span, given)
    return Relation(P(event, given), "=", Iterated("prod", P(found.event, given), index, found.span))


@law("independence-in-case", INDEPENDENCE)
def independence_in_case(context: Context, given: Term, *events: Term) -> Relation:
    hypotheses = context.hypotheses
    claims = (_in_case(context, claim, given) for claim in hypotheses.independences if Run in map(type, claim.whether))
    need(any(covers(hypotheses, claim, events, given) for claim in claims), "that independence is not stated")
    return Relation(P(both(*events), given), "=", multiply(*(P(event, given) for event in events)))


@law("independent-members", INDEPENDENCE, SURE, Event("A", n), Not(Event("A", subtract(n, ONE))),
     when=(Independent((RUN,)), Relation(n, ">=", TWO)))  # fmt: skip
def independent_members(context: Context, given: Term, *events: Term) -> Relation:
    """Each event is about one member, or counts those in a range, and no member is in two of them."""
    spans, statements, index = [], set(), Symbol("#")
    fresh(index, given, *events)
    for event in events:
        if counted := tally(context, event, index):
            typical, span = counted.one, counted.span
        else:
            name, (family, position) = one_member(event)
            typical, span = substitute(event, {name: type(name)(family, index)}), Span(position, position)
        statements.add(independent_run(context, typical, index, span, given))
        spans.append(span)
    need(len(statements) == 1, "the events are not of one independent family")
    for a, b in combinations(spans, 2):
        if a.low == a.high and b.low == b.high and _gap(a.low, b.low) is None:
            context.require(Relation(a.low, "!=", b.low))
        else:
            need((_gap(b.low, a.high) or 0) > 0 or (_gap(a.low, b.high) or 0) > 0, "two events share a member")
    return Relation(P(both(*events), given), "=", multiply(*(P(event, given) for event in events)))


@law("count-the-rest", Phrase("counting the others", "считаем остальные", "对其余事件计数"),
     Event("A_1"), Count("exactly", ONE, (RUN,)), SURE)  # fmt: skip
def count_the_rest(context: Context, one: Term, count: Count | Relation, given: Term) -> Relation:
    """With the first or the last member known, a count of all is a count of the others."""
    index, (_, (_, position)) = Symbol("#"), one_member(one)
    counted = need(tally(context, count, index), "the event is not about a count")
    low, high = counted.span.low, counted.span.high
    need(position in (low, high) and position != INFINITY, "that is not the first or the last")
    require_ordered(context, low, high)
    rest = Span(tidy(add(low, ONE)), high) if position == low else Span(low, tidy(subtract(high, ONE)))
    happens, fails = (one == at(outcome, index, position) for outcome in (counted.one, counted.zero))
    need(happens or fails, "that is not one of the members")
    left = tidy(subtract(counted.count, ONE)) if happens else counted.count
    match count:
        case Count(kind, _, (Run() as run,)):
            others: Term = Count(kind, left, (Run(member(run, rest.low), member(run, rest.high)),))
        case Relation(Iterated() as total, operator, _):
            others = Relation(replace(total, domain=rest), operator, left)
        case _:
            raise Rejected("the event is not about a count")
    return Relation(P(both(one, count), given), "=", P(both(one, others), given))


@law("binomial-n", Phrase("binomial distribution", "формула Бернулли", "二项分布"),
     Count("at most", ONE, (RUN,)), SURE, i, when=(Independent((RUN,)), ALIKE))  # fmt: skip
def binomial(context: Context, event: Term, given: Term, over: Symbol) -> Relation:
    """The number of independent events, each as likely as the next, that happen."""
    index = Symbol("#")
    fresh(index, given)
    counted = tally(context, event, index)
    need(counted and not is_endless(counted.span), "the event is not about a count")
    assert counted
    independent_run(context, counted.one, index, counted.span, given)
    chance, size = _common_chance(context, counted.one, index, counted.span, given), length(counted.span)

    def formula(count: Term) -> Term:
        misses = tidy(subtract(size, count)) if (gap := _gap(size, count)) is None else number(gap)
        ways = (
            [] if ZERO in (count, misses) else [size] if ONE in (count, misses) else [Call("binomial", (size, count))]
        )
        powers = ((chance, count), (subtract(ONE, chance), misses))
        return multiply(*ways, *(base if k == ONE else Power(base, k) for base, k in powers if k != ZERO))

    def exactly(count: Term) -> Term:
        require_within(context, Span(count, count), Span(ZERO, size))
        return formula(count)

    if counted.operator == "=":
        return Relation(P(event, given), "=", exactly(counted.count))
    # The few counts at one end are listed, and those at the other end are their complement.
    compare = COMPARISONS[counted.operator]
    for sign, bound in ((1, constant(counted.count)), (-1, _gap(size, counted.count))):
        if bound is not None and bound.denominator == 1 and 0 <= bound <= MOST_COUNTS:
            beyond = compare(sign * (bound + 1), sign * bound)
            few = [k for k in range(int(bound) + 1) if compare(sign * k, sign * bound) != beyond]
            listed = [exactly(number(k) if sign == 1 else tidy(subtract(size, number(k)))) for k in few]
            return Relation(P(event, given), "=", subtract(ONE, *listed) if beyond else add(*listed))
    need(counted.operator in ("<=", ">="), "the counts cannot be listed")
    fresh(over, event, given, chance)
    require_within(context, Span(counted.count, counted.count), Span(ZERO, size))
    span = Span(ZERO, counted.count) if counted.operator == "<=" else Span(counted.count, size)
    return Relation(P(event, given), "=", Iterated("sum", formula(over), over, span))


def _common_chance(context: Context, event: Term, index: Symbol, span: Span, given: Term) -> Term:
    inner = context.under(index, span)
    if isinstance(event, Relation):
        return each_drawn(inner, event, given).right
    for fact in (claim for claim in context.hypotheses.claims if isinstance(claim, ForEach)):
        match fact.statement:
            case Relation(left, "=", chance) if fact.index not in free_symbols(chance):
                if context.hypotheses.same(at(left, fact.index, index), P(event, given)):
                    return each(inner, fact, index).right
    raise Rejected("the events are not known to be equally likely")


@law("absorption", Phrase("the same event", "то же событие", "同一事件"), ANY, SURE, n)
def absorption(context: Context, event: Term, given: Term, position: Term) -> Relation:
    """One member is part of the event that any happens, and the event that all do is part of it."""
    found = members(context, event, Symbol("#"))
    need(found, "the event is not about a whole family")
    assert found
    require_within(context, Span(position, position), found.span)
    one = at(found.event, Symbol("#"), position)
    return Relation(P(both(one, event), given), "=", P(event if found.every else one, given))


@law("chain-n", Phrase("chain rule", "теорема умножения", "乘法公式"), ALL, SURE, i)
def chain(context: Context, event: Term, given: Term, index: Symbol) -> Relation:
    found = _family(context, event, given, index, every=True)
    need(isinstance(found.event, Event) and found.span.low == ONE, "the events do not run from the first")
    assert isinstance(found.event, Event)
    require_ordered(context, ONE, found.span.high)
    earlier = And((Run(Event(found.event.name, ONE), Event(found.event.name, subtract(index, ONE))),))
    rest = Iterated("prod", P(found.event, earlier, given), index, Span(TWO, found.span.high))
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
    need(first and first == second and replace(old, event=new.event) == new, "the events differ")
    return Relation(old, "=", new)


@law("each", GIVEN, ForEach(Relation(P(Event("A", i)), "<=", P(C)), i, RANGE), n,
     when=(ForEach(Relation(P(Event("A", i)), "<=", P(C)), i, RANGE),))  # fmt: skip
def each(context: Context, fact: ForEach, position: Term, link: Term = ZERO) -> Relation:
    """A repeated fact at one index. In a chain of relations, `link` says which."""
    need(fact in context.hypotheses.claims and isinstance(fact.domain, Span), "that is not among the facts")
    assert isinstance(fact.domain, Span)
    require_within(context, Span(position, position), fact.domain)
    claims = Fact(0, at(fact.statement, fact.index, position)).claims
    need(0 <= whole(link) < len(claims), "the fact has no such link")
    said = claims[whole(link)]
    assert isinstance(said, Relation)
    return said


@law("each-drawn", GIVEN)
def each_drawn(context: Context, event: Term, given: Term) -> Relation:
    """The probability of an event about one member of a family that has a `~` line."""
    variable, _ = one_member(event)
    weights = [w for value, w in masses_of(context, variable, given).items() if value_at(event, {variable: value})]
    return Relation(P(event, given), "=", add(*weights) if len(weights) < 3 else tidy(add(*weights)))


def masses_of(context: Context, variable: Term, given: Term) -> Mapping[Value, Term]:
    """The distribution of one member of a family, under the condition of a `~` line about it."""
    _, found = one_member(variable)
    need(isinstance(variable, Variable), "that is no variable")
    node = context.hypotheses.diagram.node
    for line, run in lines_of(context.hypotheses, Variable(found[0])):
        if node(line.given) == node(given) and not parents_of(line) and not is_joint(line.distribution):
            require_within(context, Span(found[1], found[1]), span_of(run))
            with suppress(NotRational):
                return masses(line.distribution)
    raise Rejected("no line gives that")


@law("at-the-bound", Phrase("the difference of two events", "разность двух событий", "两个事件之差"))
def at_the_bound(_: Context, event: Relation, given: Term) -> Relation:
    """The greatest is t when it is at most t and not below t; and likewise for the least."""
    need(event.operator == "=" and isinstance(event.left, Call) and event.left.name in ("max", "min"), "no such bound")
    sign = "<" if isinstance(event.left, Call) and event.left.name == "max" else ">"
    wider, narrower = (P(replace(event, operator=operator), given) for operator in (sign + "=", sign))
    return Relation(P(event, given), "=", subtract(wider, narrower))
