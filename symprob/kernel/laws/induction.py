"""Events that each depend on the one before: one step of the chain, and all the steps by induction."""

from __future__ import annotations

from symprob.algebra.identity import equal
from symprob.algebra.tidy import tidy
from symprob.kernel.context import Context, Rejected, need
from symprob.kernel.law import law
from symprob.kernel.laws.indexed import one_member
from symprob.kernel.laws.sums import fresh
from symprob.kernel.ranges import at, follows, require_within, whole_coefficients
from symprob.terms.build import INFINITY, ONE, add, multiply, negate, subtract
from symprob.terms.nodes import Event, Not, Power, Probability, Relation, Span, Symbol, Term
from symprob.terms.statements import ForEach
from symprob.terms.tree import random_names, subterms
from symprob.terms.wording import Phrase


def transition(fact: Term) -> tuple[Event, Term, Term] | None:
    """The event, the condition and the chance, if that is what the fact gives for each index."""
    match fact:
        case ForEach(Relation(Probability(event, Term() as given), "=", chance), _, Span()) if not random_names(chance):
            if isinstance(event, Not):
                event, chance = event.event, tidy(subtract(ONE, chance))
            return (event, given, chance) if isinstance(event, Event) else None
    return None


@law("one-step", Phrase("total probability, with the given values", "формула полной вероятности, по условию",
                        "全概率公式，代入已知"))  # fmt: skip
def one_step(context: Context, if_so: ForEach, if_not: ForEach, index: Symbol) -> Relation:
    need(if_so in context.hypotheses.claims and if_not in context.hypotheses.claims, "that is not among the facts")
    need(if_so.domain == if_not.domain and Relation(index, "in", if_so.domain) in context.supposed, "out of range")
    event, given, chance = (at(t, if_so.index, index) for t in need(transition(if_so), "that gives no chance"))
    *others, otherwise = (at(t, if_not.index, index) for t in need(transition(if_not), "that gives no chance"))
    need(others == [event, negate(given)], "those are not the two cases")
    weighted = multiply(chance, Probability(given)), multiply(otherwise, subtract(ONE, Probability(given)))
    return Relation(Probability(event), "=", add(*weighted))


@law("induction", Phrase("by induction", "по индукции", "由归纳法"))
def induction(context: Context, step: Relation, each: Relation, position: Term, limit: Term, ratio: Term) -> Relation:
    """For `each` index, the step multiplies the distance from the limit by the ratio."""
    index, span = each.left, each.right
    if not (isinstance(index, Symbol) and isinstance(span, Span) and isinstance(step.left, Probability)):
        raise Rejected("that is no step of a chain")
    need(each.operator == "in" and step.operator == "=", "that is no step of a chain")
    need((frozenset({each}), step) in context.cases, "the step has not been shown for each index")
    context.unconstrained(index)
    fresh(index, context.goal, span, limit, ratio)
    (before,) = subterms(step.right, Probability)
    (name, (family, earlier)), (later_name, (later_family, later)) = one_member(before), one_member(step.left)
    need((before, step.left) == (Probability(name), Probability(later_name)), "the step is not about whole members")
    offset = whole_coefficients(subtract(earlier, index)) or {}
    need(family == later_family and follows(earlier, later) and list(offset) == [ONE], "they are not neighbours")
    need(not random_names(limit, ratio), "the limit and the ratio must be numbers")
    need(equal(subtract(step.right, limit), multiply(ratio, subtract(before, limit))), "that is not the step")
    first = tidy(at(earlier, index, span.low))
    last = INFINITY if span.high == INFINITY else tidy(at(later, index, span.high))
    require_within(context, Span(position, position), Span(first, last))
    start, wanted = (Probability(at(Event(family, index), index, place)) for place in (first, position))
    distance = multiply(subtract(start, limit), Power(ratio, tidy(subtract(position, first))))
    return Relation(wanted, "=", add(limit, distance))
