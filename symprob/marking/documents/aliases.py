"""A document's formulas in terms of plain events, as a document declares no variables and no ranges."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar, cast

from msgspec.structs import asdict, replace

from symprob.algebra.evaluate import constant
from symprob.answers.solver import Solver
from symprob.marking.quantities import quantities, short_range, term_by_term
from symprob.syntax.latex.reading import Unread
from symprob.terms.build import either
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
    Statistic,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.relations import MIRRORED, OPPOSITE, mirrored, opposite
from symprob.terms.spelling import plain
from symprob.terms.tree import free_symbols, map_children, subterms
from symprob.terms.wording import Phrase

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


class Aliases:
    """Gives a name of its own to each statement about variables, and to each quantity that is not looked into."""

    def __init__(self) -> None:
        self.originals: dict[Term, Term] = {}
        self.sums: set[Term] = set()
        """The names of sums and integrals."""
        self.defined: dict[Term, Term] = {}
        """The events that a formula such as `E = A \\cup B` has defined."""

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
            self.sums.add(name)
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
