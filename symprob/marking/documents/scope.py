"""What a section of a document has said so far, and how sure it is that each thing is still meant."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Literal

from symprob.marking.documents.facts import conflict
from symprob.marking.documents.instances import atoms
from symprob.marking.documents.prose import Prose
from symprob.marking.knowledge import Result
from symprob.terms.nodes import Record, Relation, Term

Kind = Literal["stated", "result", "taken"]


class Given(Record, frozen=True):
    """A number that was stated, that a chain arrived at, or that was put in. `place` counts the section's chains."""

    kind: Kind
    relation: Relation
    line: int
    place: int


class Scope:
    """What precedes `firm_from` may belong to another example. A new given may overrule what precedes `fresh_from`."""

    def __init__(self) -> None:
        self.givens: list[Given] = []
        self.results: dict[Term, Result] = {}
        self.premises: list[Relation] = []
        self.slips: list[Relation] = []
        self.place = self.firm_from = self.fresh_from = 0
        self.special = False
        self._restated_at = 0
        self._mentioned: dict[Fraction, int] = {}

    def advance(self, prose: Prose, lone: bool) -> None:
        self.place += 1
        self.special |= prose.special
        self._mentioned |= dict.fromkeys(prose.numbers, self.place)
        if prose.afresh:
            self.firm_from = self.fresh_from = self.place
        elif lone and prose.introduces:
            self.fresh_from = self.place
        if not lone:
            self._restated_at = 0

    def about(self, terms: Iterable[Term]) -> list[Given]:
        """The givens that bear on these terms, directly or through each other."""
        names, size = set(atoms(*terms)), 0
        own = [set(atoms(given.relation)) for given in self.givens]
        while len(names) > size:
            size = len(names)
            names = names.union(*(each for each in own if each & names))
        return [given for given, each in zip(self.givens, own, strict=True) if each & names]

    def last_mention(self, numbers: Iterable[Fraction]) -> int:
        """Where the words last gave one of these numbers."""
        return max((self._mentioned.get(number, 0) for number in numbers), default=0)

    def add(self, given: Given) -> list[Given]:
        """Returns the older givens that had to make way."""
        dropped: list[Given] = []
        while clash := conflict(each.relation for each in (*self.about([given.relation]), given)):
            culprits = [old for old in self.givens if old.relation in clash]
            if not culprits:
                return dropped
            dropped.append(
                min(
                    culprits,
                    key=lambda old: (old.kind == "stated", old.relation.left != given.relation.left, old.place),
                )
            )
            self.givens.remove(dropped[-1])
        if dropped:
            self._after_restating(given, dropped)
        self.givens = [old for old in self.givens if old.relation != given.relation] + [given]
        return dropped

    def _after_restating(self, given: Given, dropped: list[Given]) -> None:
        """One changed number is a variation on the example. Two in a row are another example."""
        if any(old.kind == "stated" for old in dropped):
            stale = [old for old in self.about([given.relation]) if old.kind != "stated" and old.place < self.place]
            self.givens = [old for old in self.givens if old not in stale]
            self.firm_from = max(self.firm_from, self._restated_at)
            self._restated_at = self._restated_at or self.place
            self.fresh_from = max(self.fresh_from, self._restated_at)
        self.results.clear()
