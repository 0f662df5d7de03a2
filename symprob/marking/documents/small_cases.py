"""A formula about any number of events, written out for a few."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from symprob.algebra.evaluate import constant
from symprob.marking.documents.aliases import plain_events
from symprob.marking.quantities import QUANTITY, quantities, rewritten, short_range, term_by_term
from symprob.terms.build import INFINITY, add, negate
from symprob.terms.nodes import And, Event, Iterated, Name, Not, Odds, Or, Probability, Run, Span, Symbol, Term
from symprob.terms.tree import children, free_symbols, instantiate, substitute, walk

MEMBERS = 2
"""A sum, product or list of any length is tried with so many members, unless the givens show how many there are."""
MOST_LISTED = 8


def has_any_length(term: Term) -> bool:
    """Whether it has a list, a sum or a product of probabilities that cannot be written out."""
    return any(
        isinstance(part, Run) or (isinstance(part, Iterated) and quantities(part.body) and short_range(part) is None)
        for part in walk(term)
    )


def small_case(sides: Sequence[Term], stated: Iterable[Event]) -> list[Term]:
    """It has as many members `A_i` as there are among the `stated` events."""
    stems = {event.name for event in plain_events(*sides) if event.index}
    places = (event.name.rpartition("_") for event in stated)
    listed = max((int(place) for stem, _, place in places if stem in stems and place.isdecimal()), default=0)
    members = listed if 1 < listed <= MOST_LISTED else MEMBERS
    numbers = {part for side in sides for part in _outside_ranges(side)}
    ends = [t.high if isinstance(t, Span) else t.last for s in sides for t in walk(s) if isinstance(t, Span | Run)]
    for length in {symbol for end in ends for symbol in free_symbols(end)} - numbers:
        sides = [instantiate(side, length, members) for side in sides]
    return [_shortened(side, members) for side in sides]


def _shortened(term: Term, members: int) -> Term:
    """With so many members for an endless range, and two values for a variable that is summed or integrated out."""

    def shorten(part: Term) -> Term | None:
        if not isinstance(part, Iterated) or not quantities(part.body):
            return None
        body, index, domain = part.body, part.index, part.domain
        if (places := short_range(part)) is not None:
            return _shortened(term_by_term(part, places), members)
        if index in _outside_ranges(body):
            return part
        if isinstance(domain, Span) and part.operator != "integral":
            if (low := constant(domain.low)) is None or domain.high != INFINITY:
                return part
            return _shortened(term_by_term(part, range(int(low), int(low) + members)), members)
        events = {event for quantity in quantities(body) for event in _inner_events(quantity)}
        bound = [event for event in events if index in walk(event) or event == Event(index.name, index.index)]
        if part.operator == "prod" or len(bound) != 1:
            return part
        return _shortened(add(body, substitute(body, {bound[0]: negate(bound[0])})), members)

    return rewritten(term, shorten)


def _outside_ranges(term: Term) -> Iterator[Term]:
    """The symbols that are used as numbers, and not just as indices or as the ends of ranges."""
    if isinstance(term, Iterated):
        yield from (symbol for symbol in _outside_ranges(term.body) if symbol != term.index)
        yield from () if quantities(term.body) else free_symbols(term.domain)
    elif isinstance(term, Symbol):
        yield term
    elif not isinstance(term, (*QUANTITY, Name)):
        for child in children(term):
            yield from _outside_ranges(child)


def _inner_events(event: Term) -> Iterator[Term]:
    if isinstance(event, Probability | Odds | Not | And | Or):
        for child in children(event):
            yield from _inner_events(child)
    else:
        yield event
