"""Other ways to spell an event, so that a law can take hold of it."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from math import comb

from symprob.algebra.diagram import Diagram
from symprob.algebra.evaluate import constant, counts
from symprob.algebra.graphs import components
from symprob.terms.build import IMPOSSIBLE, SURE, both, conjuncts, either, negate, number
from symprob.terms.nodes import And, Count, Event, Named, Not, Or, Relation, Term, Values
from symprob.terms.tree import map_children, remembered

MOST_WAYS = 40


def unfolded(event: Term) -> Term:
    """With its outermost `and` or `or` in view: a name unfolded, De Morgan applied, a count written out."""
    match event:
        case Event():
            return event
        case Named(_, definition):
            return unfolded(definition)
        case Not(Not(inner)):
            return unfolded(inner)
        case Not(Named(_, definition)):
            return unfolded(Not(definition))
        case Not(And(parts)):
            return either(*map(negate, parts))
        case Not(Or(parts)):
            return both(*map(negate, parts))
        case Count() | Not(Count()):
            return _ways(event)
        case Relation(variable, "in", Values(members)):
            return either(*(Relation(variable, "=", member) for member in members))
    return event


@remembered
def affirmed(event: Term) -> Term:
    """With `A or B` wherever it has `not (not A and not B)`, and likewise for `and`."""
    match event:
        case Not(And(parts) | Or(parts)) if all(isinstance(part, Not) for part in parts):
            return affirmed(unfolded(event))
        case And(parts):
            return both(*map(affirmed, parts))
        case Not() | Or():
            return map_children(event, affirmed)
    return event


def _ways(event: Term) -> Term:
    if not (counted := counts(event)):
        return event
    events, sizes = counted
    if sizes == list(range(1, len(events) + 1)):
        return either(*events)
    if sum(comb(len(events), size) for size in sizes) > MOST_WAYS:
        return event
    chosen = (places for size in sizes for places in combinations(range(len(events)), size))
    return either(*(both(*(e if i in places else negate(e) for i, e in enumerate(events))) for places in chosen))


def conjoined(event: Term | None) -> tuple[Term, ...]:
    """The conjuncts, looking inside names and negations too."""
    found: list[Term] = []
    for part in conjuncts(event):
        inner = unfolded(part)
        found += conjoined(inner) if isinstance(inner, And) else (part,)
    return tuple(dict.fromkeys(found))


def restricted(diagram: Diagram, event: Term, within: int) -> Term:
    """The event without the parts that are settled, or that add nothing, inside these outcomes."""
    inside = diagram.both(diagram.node(event), within)
    if inside in (0, within):
        return SURE if inside else IMPOSSIBLE
    if isinstance(event, Event):
        return event
    if isinstance(event, Count) and (wanted := constant(event.count)) is not None:
        events = [restricted(diagram, part, within) for part in event.events]
        left = tuple(part for part in events if part not in (SURE, IMPOSSIBLE))
        rest = Count(event.kind, number(wanted - events.count(SURE)), left)
        plainer = left != event.events and (len(left) <= 2 or len(conjuncts(unfolded(rest))) == len(left))
        return unfolded(rest) if plainer else rest
    if isinstance(event, Not):
        inner = restricted(diagram, event.event, within)
        return event if inner == event.event else negate(inner)
    shape = unfolded(event)
    if not isinstance(shape, And | Or) or len(shape.parts) > MOST_WAYS:
        return event
    parts = list(shape.parts)
    for i in reversed(range(len(parts))):
        others = diagram.node(type(shape)(tuple(parts[:i] + parts[i + 1 :])))
        if isinstance(shape, And):
            parts[i : i + 1] = conjuncts(restricted(diagram, parts[i], diagram.both(within, others)))
        elif diagram.implies(diagram.both(diagram.node(parts[i]), within), others):
            del parts[i]
        else:
            parts[i] = restricted(diagram, parts[i], within)
    if tuple(parts) == shape.parts:
        return event
    return both(*parts) if isinstance(shape, And) else either(*parts)


def factored(diagram: Diagram, union: Or) -> Term | None:
    """`AC or AD or BC or BD` as `(A or B) and (C or D)`: events that never stand together share a bracket."""
    ways = [conjoined(part) for part in union.parts]
    brackets: list[set[Term]] = []
    for event in dict.fromkeys(event for way in ways for event in way):
        partners = {other for way in ways if event in way for other in way}
        apart = [bracket for bracket in brackets if bracket - partners]
        brackets = [bracket for bracket in brackets if bracket not in apart] + [{event}.union(*apart)]
    unions = [
        dict.fromkeys(both(*(event for event in way if event in bracket)) for way in ways) for bracket in brackets
    ]
    product = both(*(either(*parts) for parts in unions))
    return product if len(brackets) > 1 and diagram.node(product) == diagram.node(union) else None


def grouped(diagram: Diagram, parts: tuple[Term, ...], join: Callable[..., Term] = both) -> list[Term]:
    """The parts, with those that are about the same names put together."""
    return [join(*group) for group in components(parts, lambda part: diagram.support(diagram.node(part)))]
