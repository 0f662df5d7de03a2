"""Families with no fixed end, `A_1..A_n`: what an event says of their members."""

from __future__ import annotations

from symprob.algebra.evaluate import COMPARISONS, constant
from symprob.kernel.context import Context, need
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.ranges import follows, require_ordered, require_proper, require_within, span_of
from symprob.terms.build import INFINITY, ONE, ZERO, conjuncts, negate, number
from symprob.terms.nodes import (
    And,
    Call,
    Count,
    Event,
    Family,
    Iterated,
    Name,
    Named,
    Not,
    Or,
    Record,
    Relation,
    Run,
    Span,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.relations import COUNTED, opposite
from symprob.terms.statements import Distributed
from symprob.terms.tree import free_symbols, random_names, walk


class Members(Record, frozen=True):
    """The event that `every` one, or else at least one, of a family of events happens as the index runs."""

    every: bool
    event: Term
    span: Span


class Tally(Record, frozen=True):
    """The event that the number of members that are `one`, and not `zero`, stands so to the count."""

    operator: str
    count: Term
    one: Term
    zero: Term
    span: Span


def member(run: Run, index: Term) -> Name:
    return type(run.first)(run.first.name, index)


def place(name: Name) -> tuple[str, Term] | None:
    """The family and the index of `A_i`, and of `A_3` too."""
    if name.index is not None:
        return name.name, name.index
    family, _, digits = name.name.rpartition("_")
    plain = family and digits.isascii() and digits.isdigit() and str(int(digits)) == digits
    return (family, number(int(digits))) if plain else None


def positions(term: Term) -> list[Term]:
    """The indices of the members of families that the term names."""
    return list(dict.fromkeys(found[1] for name in walk(term) if isinstance(name, Name) and (found := place(name))))


def tally(context: Context, event: Term, index: Symbol) -> Tally | None:
    """The event as being about how many of a family happen, if it is."""
    need(index not in free_symbols(event), "the index is taken")
    match event:
        case Named(_, definition) | And((definition,)):
            return tally(context, definition, index)
        case Or((Run(Event()) as run,)):
            return tally(context, Count("at least", ONE, (run,)), index)
        case Count(kind, count, (Run(Event()) as run,)):
            return Tally(COUNTED[kind], count, member(run, index), Not(member(run, index)), span_of(run))
        case Relation(Iterated("sum", Variable(name, own) as body, over, Span() as span), operator, count):
            if (
                own == over
                and operator in COMPARISONS
                and not random_names(count)
                and _is_indicator(context, body, span)
            ):
                each = Variable(name, index)
                return Tally(operator, count, Relation(each, "=", ONE), Relation(each, "=", ZERO), span)
    return None


def members(context: Context, event: Term, index: Symbol, happens: bool = True) -> Members | None:
    """The event, or else its opposite, as being about all or any of a family, if it is."""
    if isinstance(event, Not | Named):
        inner = event.event if isinstance(event, Not) else event.definition
        return members(context, inner, index, happens != isinstance(event, Not))
    counted = tally(context, event, index)
    found = _none_some_or_all(counted) if counted else _listed(context, event, index)
    if happens or not found:
        return found
    other = _opposite(found.event) if not counted else counted.one if found.event == counted.zero else counted.zero
    return Members(not found.every, other, found.span)


def _listed(context: Context, event: Term, index: Symbol) -> Members | None:
    match event:
        case Run(Event()):
            return Members(True, member(event, index), span_of(event))
        case Relation(Call("max" | "min" as extreme, (Run() as run,)), "<" | "<=" | ">" | ">=" as operator, bound):
            if not random_names(bound):
                require_ordered(context, span_of(run).low, span_of(run).high)
                every = (extreme == "max") == (operator[0] == "<")
                return Members(every, Relation(member(run, index), operator, bound), span_of(run))
        case Relation(Run(Variable()) as run, "=", Run(Symbol()) as values) if span_of(run) == span_of(values):
            return Members(True, Relation(member(run, index), "=", member(values, index)), span_of(run))
        case And() if parts := conjuncts(event):
            return _joined(context, parts, index)
    return None


def _opposite(event: Term) -> Term:
    return opposite(event) if isinstance(event, Relation) and event.operator[0] in "<>" else negate(event)


def _none_some_or_all(counted: Tally) -> Members | None:
    value, compare, span = constant(counted.count), COMPARISONS[counted.operator], counted.span
    if value is not None and value <= 1 and compare(1, value) == compare(2, value) != compare(0, value):
        return Members(True, counted.zero, span) if compare(0, value) else Members(False, counted.one, span)
    if span.low == ONE and counted.count == span.high != INFINITY and counted.operator in ("=", ">=", "<"):
        return Members(False, counted.zero, span) if counted.operator == "<" else Members(True, counted.one, span)
    return None


def _joined(context: Context, parts: tuple[Term, ...], index: Symbol) -> Members | None:
    """A run with the members next to it: `A_i and A_1..A_(i-1)` is `A_1..A_i`."""
    runs = [part for part in parts if isinstance(part, Run) and isinstance(part.first, Event)]
    if len(runs) != 1:
        return members(context, parts[0], index) if len(parts) == 1 else None
    span, rest = span_of(runs[0]), [part for part in parts if part != runs[0]]
    places = [place(part) if isinstance(part, Event) else None for part in rest]
    indices = [found[1] for found in places if found and found[0] == runs[0].first.name]
    if len(indices) != len(rest):
        return None
    if rest:
        require_proper(context, span)
    while indices:
        if after := next((i for i in indices if follows(span.high, i)), None):
            span = Span(span.low, after)
            indices.remove(after)
        elif before := next((i for i in indices if follows(i, span.low)), None):
            span = Span(before, span.high)
            indices.remove(before)
        else:
            return None
    return Members(True, member(runs[0], index), span)


def lines_of(hypotheses: Hypotheses, variable: Variable) -> list[tuple[Distributed, Run]]:
    """The `~` lines about the variable's family."""
    lines = (claim for claim in hypotheses.claims if isinstance(claim, Distributed))
    return [
        (line, run)
        for line in lines
        for run in line.variables
        if isinstance(run, Run) and member(run, ZERO) == Variable(variable.name, ZERO)
    ]


def _is_indicator(context: Context, variable: Variable, span: Span) -> bool:
    """Whether the members are 0 or 1 in every case."""
    hypotheses, covered = context.hypotheses, 0
    for line, run in lines_of(hypotheses, variable):
        if isinstance(line.distribution, Family) and line.distribution.name == "Bernoulli":
            require_within(context, span, span_of(run))
            covered = hypotheses.diagram.either(covered, hypotheses.node(line.given))
    return covered == hypotheses.possible
