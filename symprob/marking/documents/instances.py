"""A document's formulas in terms of plain events, as a document declares no variables and no ranges."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar, cast

from msgspec.structs import asdict, replace

from symprob.algebra.evaluate import constant
from symprob.answers.solver import Solver
from symprob.marking.quantities import quantities, rewritten, short_range, term_by_term
from symprob.syntax.latex.reading import Unread
from symprob.terms.build import INFINITY, add, either, negate
from symprob.terms.effort import optional
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    And,
    Count,
    Event,
    Iterated,
    Name,
    Not,
    Odds,
    Or,
    Probability,
    Record,
    Relation,
    Run,
    Span,
    Statistic,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.relations import MIRRORED, OPPOSITE, mirrored, opposite
from symprob.terms.spelling import plain
from symprob.terms.tree import children, free_symbols, instantiate, map_children, substitute, subterms, walk
from symprob.terms.wording import Phrase

MEMBERS = 2
"""A sum, product or list of any length is tried with so many members, unless the givens show how many there are."""
MOST_LISTED = 8
EFFORT = 5000
NOT_WORKED_OUT = Phrase("{term} could not be worked out", "не удалось вычислить {term}", "未能算出 {term}")
DENIALS = ("!=", ">", "<")
"""An event with one of these signs is named by its opposite, so that the two are known to be complements."""
Kept = TypeVar("Kept")


def plain_events(*terms: Term) -> list[Event]:
    return list(dict.fromkeys(event for term in terms for event in subterms(term, Event)))


def unrelated(these: Iterable[Term], those: Iterable[Term]) -> bool:
    """Whether they have no event in common."""
    return set(plain_events(*these)).isdisjoint(plain_events(*those))


def has_any_length(term: Term) -> bool:
    """Whether it has a list, a sum or a product of probabilities that cannot be written out."""
    return any(
        isinstance(part, Run) or (isinstance(part, Iterated) and quantities(part.body) and short_range(part) is None)
        for part in walk(term)
    )


def _inner_events(event: Term) -> Iterator[Term]:
    if isinstance(event, Probability | Odds | Not | And | Or):
        for child in children(event):
            yield from _inner_events(child)
    else:
        yield event


class Instances:
    """Gives a name of its own to each statement about variables, and to each quantity that is not looked into."""

    def __init__(self) -> None:
        self.originals: dict[Term, Term] = {}
        self.opaque: set[Term] = set()
        """The names of sums and integrals."""
        self.defined: dict[Term, Term] = {}
        """The events that a formula such as `E = A \\cup B` has defined."""

    def small(self, sides: Sequence[Term], stated: Iterable[Event]) -> list[Term]:
        """A small case of each side. It has as many members `A_i` as there are among the `stated` events."""
        stems = {event.name for event in plain_events(*sides) if event.index}
        places = (event.name.rpartition("_") for event in stated)
        listed = max((int(place) for stem, _, place in places if stem in stems and place.isdecimal()), default=0)
        members = listed if 1 < listed <= MOST_LISTED else MEMBERS
        numbers = {part for side in sides for part in _outside_ranges(side)}
        ends = [t.high if isinstance(t, Span) else t.last for s in sides for t in walk(s) if isinstance(t, Span | Run)]
        for length in {symbol for end in ends for symbol in free_symbols(end)} - numbers:
            sides = [instantiate(side, length, members) for side in sides]
        return [self.plain(_shortened(side, members)) for side in sides]

    def restored(self, kept: Kept) -> Kept:
        """Any record, with what was written back in the place of the names given here."""
        return cast(Kept, self._restored(kept)) if self.originals else kept

    def _restored(self, kept: object) -> object:
        match kept:
            case Event() | Symbol():
                return self.originals.get(kept, kept)
            case Not(event) if isinstance(written := self.originals.get(event), Relation):
                return opposite(written) if OPPOSITE.get(written.operator) in DENIALS else Not(written)
            case Record():
                return replace(kept, **{name: self._restored(value) for name, value in asdict(kept).items()})
            case tuple():
                return tuple(map(self._restored, kept))
        return kept

    def named(self, kind: type[Name], original: Term) -> Term:
        name = kind(f"[{plain(original)}]")
        self.originals[name] = original
        if isinstance(original, Iterated):
            self.opaque.add(name)
        return name

    def plain(self, term: Term) -> Term:
        if isinstance(term, Unread):
            self.originals[term] = Symbol(term.name)
        if isinstance(term, Probability | Odds):
            return map_children(term, self.event)
        if isinstance(term, Iterated) and (places := short_range(term)) is not None:
            return self.plain(term_by_term(term, places))
        if isinstance(term, Iterated) and not (quantities(term.body) or free_symbols(term)):
            with optional(EFFORT):
                if (value := Solver(()).value(term)) is not None:
                    return value
            raise GaveUp(NOT_WORKED_OUT(term=term))
        if isinstance(term, Statistic | Iterated) or (
            isinstance(term, Name) and (term.index or not isinstance(term, Symbol))
        ):
            return self.named(Symbol, term)
        return map_children(term, self.plain)

    def event(self, event: Term) -> Term:
        match event:
            case Event(_, None):
                return event
            case Not():
                return Not(self.event(event.event))
            case Count("at least", count, members) if constant(count) == 1:
                return self.event(Or(members))
            case Run():
                return self.named(Event, And((event,)))
            case Or(members) if Run in map(type, members):
                return either(*(self.named(Event, Or((m,))) if isinstance(m, Run) else self.event(m) for m in members))
            case And(members) | Or(members):
                # A run that is empty or has one member leaves brackets behind.
                inner = [self.event(member) for member in members]
                return inner[0] if len(inner) == 1 else type(event)(tuple(inner))
            case Relation(left, operator, Variable()) if operator in MIRRORED and not isinstance(left, Variable):
                return self.event(mirrored(event))
            case Relation(_, operator) if operator in DENIALS:
                return Not(self.named(Event, opposite(event)))
        return self.named(Event, event)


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
    elif not isinstance(term, Probability | Odds | Statistic | Name):
        for child in children(term):
            yield from _outside_ranges(child)
