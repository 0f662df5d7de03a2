"""A document's formulas in terms of plain events, as a document declares no variables and no ranges."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from msgspec.structs import astuple, fields

from symprob.algebra.evaluate import constant
from symprob.answers.solver import Solver
from symprob.kernel.hypotheses import MIRRORED
from symprob.marking.quantities import quantities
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

MEMBERS = 3
"""A sum, product or list of any length is checked with so many members."""
MOST_MEMBERS = 40
SECONDS = 5
NOT_WORKED_OUT = Phrase("{term} could not be worked out", "не удалось вычислить {term}", "未能算出 {term}")
_DENIED = {"!=": "=", ">": "<=", "<": ">="}
Kept = TypeVar("Kept")


def atoms(*terms: Term) -> list[Term]:
    """The plain events in these terms, in order."""
    return list(dict.fromkeys(part for term in terms for part in walk(term) if isinstance(part, Event)))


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
        self.general = False
        """Whether the last chain had a range that was cut down."""

    def of(self, sides: Sequence[Term]) -> list[Term]:
        self.general = False
        numbers = {part for side in sides for part in _outside_ranges(side)}
        ends = [t.high if isinstance(t, Span) else t.last for s in sides for t in walk(s) if isinstance(t, Span | Run)]
        for length in {symbol for end in ends for symbol in free_symbols(end)} - numbers:
            sides, self.general = [instantiate(side, length, MEMBERS) for side in sides], True
        # Beside p(x), the event X = x is x.
        short: dict[Term, Term] = {
            Relation(Variable(name.name.upper()), "=", Symbol(name.name)): name
            for name in atoms(*sides)
            if isinstance(name, Event) and name.name.islower()
        }
        return [self._plain(substitute(side, short) if short else side) for side in sides]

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

    def _named(self, kind: type[Name], original: Term) -> Term:
        name = kind(f"[{plain(original)}]")
        self.originals[name] = original
        if isinstance(original, Iterated):
            self.opaque.add(name)
        return name

    def _plain(self, term: Term) -> Term:
        if isinstance(term, Unread):
            self.originals[term] = Symbol(term.name)
        if isinstance(term, Probability | Odds):
            return map_children(term, self._event)
        if isinstance(term, Iterated) and (written_out := self._written_out(term)) is not None:
            return self._plain(written_out)
        if isinstance(term, Iterated) and not (quantities(term.body) or free_symbols(term)):
            with patiently(SECONDS):
                if (value := Solver(()).value(term)) is not None:
                    return value
            raise GaveUp(NOT_WORKED_OUT(term=term))
        if isinstance(term, Statistic | Iterated) or (
            isinstance(term, Name) and (term.index or not isinstance(term, Symbol))
        ):
            return self._named(Symbol, term)
        return map_children(term, self._plain)

    def _event(self, event: Term) -> Term:
        match event:
            case Event(_, None):
                return event
            case Not():
                return Not(self._event(event.event))
            case Count("at least", count, members) if constant(count) == 1:
                return self._event(Or(members))
            case And(members) | Or(members):
                # A run that is empty or has one member leaves brackets behind.
                inner = [self._event(member) for member in members]
                return (
                    type(event)(tuple(inner))
                    if len(inner) > 1
                    else (both if isinstance(event, And) else either)(*inner)
                )
            case Relation(left, operator, Variable() as right) if operator in MIRRORED and not isinstance(
                left, Variable
            ):
                return self._event(Relation(right, MIRRORED[operator], left))
            case Relation(left, operator, right) if operator in _DENIED:
                return Not(self._named(Event, Relation(left, _DENIED[operator], right)))
        return self._named(Event, event)

    def _written_out(self, term: Iterated) -> Term | None:
        body, index, domain = term.body, term.index, term.domain
        join = multiply if term.operator == "prod" else add
        if isinstance(domain, Span) and term.operator != "integral":
            low, high = constant(domain.low), constant(domain.high)
            if low is not None and domain.high == Constant("oo") and index not in _outside_ranges(body):
                high, self.general = low + MEMBERS - 1, True
            if low is None or high is None or not 0 <= high - low < MOST_MEMBERS or low % 1:
                return None
            return join(*(instantiate(body, index, place) for place in range(int(low), int(high) + 1)))
        # Summing or integrating a variable out obeys the same laws whatever its values are, so two will do.
        events = {event for quantity in quantities(body) for event in _inner_events(quantity)}
        bound = [event for event in events if index in walk(event) or event == Event(index.name, index.index)]
        if term.operator == "prod" or len(bound) != 1 or index in _outside_ranges(body):
            return None
        self.general = True
        return add(body, substitute(body, {bound[0]: negate(bound[0])}))


def _outside_ranges(term: Term) -> Iterator[Term]:
    """The symbols that are used as numbers, and not just as indices or as the ends of ranges."""
    if isinstance(term, Iterated):
        yield from (symbol for symbol in _outside_ranges(term.body) if symbol != term.index)
    elif isinstance(term, Symbol):
        yield term
    elif not isinstance(term, Probability | Odds | Statistic | Name):
        for child in children(term):
            yield from _outside_ranges(child)
