"""A document's formulas in terms of plain events, as a document declares no variables and no ranges."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from msgspec.structs import astuple, fields

from symprob.algebra.evaluate import constant
from symprob.answers.solver import Solver
from symprob.kernel.hypotheses import MIRRORED
from symprob.marking.quantities import quantities, rewritten
from symprob.syntax.latex.reading import Unread
from symprob.terms.build import add, both, either, multiply, negate
from symprob.terms.clock import patiently
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    And,
    Constant,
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
from symprob.terms.spelling import plain
from symprob.terms.tree import children, free_symbols, instantiate, map_children, substitute, walk
from symprob.terms.wording import Phrase

MEMBERS = 2
"""A sum, product or list of any length is tried with so many members, unless the givens show how many there are."""
MOST_LISTED, MOST_MEMBERS = 8, 40
SECONDS = 5
NOT_WORKED_OUT = Phrase("{term} could not be worked out", "не удалось вычислить {term}", "未能算出 {term}")
_DENIED = {"!=": "=", ">": "<=", "<": ">="}
Kept = TypeVar("Kept")


def atoms(*terms: Term) -> list[Term]:
    """The plain events in these terms, in order."""
    return list(dict.fromkeys(part for term in terms for part in walk(term) if isinstance(part, Event)))


def is_general(term: Term) -> bool:
    """Whether it has a list, a sum or a product of probabilities that cannot be written out."""
    return any(
        isinstance(part, Run) or (isinstance(part, Iterated) and quantities(part.body) and _places(part) is None)
        for part in walk(term)
    )


def _places(term: Iterated) -> range | None:
    if not isinstance(term.domain, Span) or term.operator == "integral":
        return None
    low, high = constant(term.domain.low), constant(term.domain.high)
    if low is None or high is None or not 0 <= high - low < MOST_MEMBERS or low % 1:
        return None
    return range(int(low), int(high) + 1)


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

    def small(self, sides: Sequence[Term], stated: Iterable[Term]) -> list[Term]:
        """A small case of each side. It has as many members `A_i` as there are among the `stated` events."""
        stems = {event.name for event in atoms(*sides) if isinstance(event, Event) and event.index}
        places = (event.name.rpartition("_") for event in stated if isinstance(event, Event))
        listed = max((int(place) for stem, _, place in places if stem in stems and place.isdecimal()), default=0)
        members = listed if 1 < listed <= MOST_LISTED else MEMBERS
        numbers = {part for side in sides for part in _outside_ranges(side)}
        ends = [t.high if isinstance(t, Span) else t.last for s in sides for t in walk(s) if isinstance(t, Span | Run)]
        for length in {symbol for end in ends for symbol in free_symbols(end)} - numbers:
            sides = [instantiate(side, length, members) for side in sides]
        return [self.plain(_shortened(side, members)) for side in sides]

    def restored(self, kept: Kept) -> Kept:
        """Any record, with what was written back in the place of the names given here."""
        found: Any = kept
        if isinstance(found, Event | Symbol):
            found = self.originals.get(found, found)
        elif isinstance(found, Not) and isinstance(inner := self.originals.get(found.event), Relation):
            opposite = next((sign for sign, denied in _DENIED.items() if denied == inner.operator), None)
            found = Relation(inner.left, opposite, inner.right) if opposite else Not(inner)
        elif isinstance(found, Term):
            found = type(found)(*map(self.restored, astuple(found)))
        elif isinstance(found, Record):
            found = type(found)(**{f.name: self.restored(getattr(found, f.name)) for f in fields(found)})
        elif isinstance(found, tuple):
            found = tuple(map(self.restored, found))
        return found if self.originals else kept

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
        if isinstance(term, Iterated) and (places := _places(term)) is not None:
            return self.plain(_written_out(term, places))
        if isinstance(term, Iterated) and not (quantities(term.body) or free_symbols(term)):
            with patiently(SECONDS):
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
                return (
                    type(event)(tuple(inner))
                    if len(inner) > 1
                    else (both if isinstance(event, And) else either)(*inner)
                )
            case Relation(left, operator, Variable() as right) if operator in MIRRORED and not isinstance(
                left, Variable
            ):
                return self.event(Relation(right, MIRRORED[operator], left))
            case Relation(left, operator, right) if operator in _DENIED:
                return Not(self.named(Event, Relation(left, _DENIED[operator], right)))
        return self.named(Event, event)


def alike(sides: Sequence[Term]) -> list[Term]:
    """Beside p(x), the event X = x is x."""
    short: dict[Term, Term] = {
        Relation(Variable(name.name.upper()), "=", Symbol(name.name)): name
        for name in atoms(*sides)
        if isinstance(name, Event) and name.name.islower()
    }
    return [substitute(side, short) if short else side for side in sides]


def _written_out(term: Iterated, places: Iterable[int]) -> Term:
    return (multiply if term.operator == "prod" else add)(*(instantiate(term.body, term.index, i) for i in places))


def _shortened(term: Term, members: int) -> Term:
    """With so many members for an endless range, and two values for a variable that is summed or integrated out."""

    def shorten(part: Term) -> Term | None:
        if not isinstance(part, Iterated) or not quantities(part.body):
            return None
        body, index, domain = part.body, part.index, part.domain
        if (places := _places(part)) is not None:
            return _shortened(_written_out(part, places), members)
        if index in _outside_ranges(body):
            return part
        if isinstance(domain, Span) and part.operator != "integral":
            if (low := constant(domain.low)) is None or domain.high != Constant("oo"):
                return part
            return _shortened(_written_out(part, range(int(low), int(low) + members)), members)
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
