"""What a section of a document has said so far, and how sure it is that each thing is still meant."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal

from symprob.algebra.evaluate import constant
from symprob.decide.statements import bearing_on
from symprob.marking.align import is_plain_number
from symprob.marking.documents.aliases import plain_events
from symprob.marking.documents.attempt import Attempt
from symprob.marking.documents.calculation import Calculation
from symprob.marking.documents.facts import conflict
from symprob.marking.knowledge import EarlierResult
from symprob.marking.quantities import numeric, parts
from symprob.marking.verdicts import Finding
from symprob.terms.nodes import Event, Record, Relation, Term

Kind = Literal["stated", "result", "taken"]


class Given(Record, frozen=True):
    """A number that was stated, that a chain arrived at, or that was put in. `place` counts the section's chains."""

    kind: Kind
    relation: Relation
    line: int
    place: int


def numbers_in(findings: Iterable[Finding]) -> set[Fraction]:
    """The numbers that the failing steps put in."""
    written = (part for finding in findings if finding.fails for part in parts(finding.relation.right))
    return {value for part in written if is_plain_number(part) and (value := constant(part)) and value < 1}


def values_of(givens: Iterable[Given]) -> set[Fraction]:
    """Their numbers, and the complements."""
    values = {value for given in givens if (value := constant(given.relation.right)) is not None}
    return values | {1 - value for value in values}


class Scope:
    """A place is the number of a chain within the section."""

    def __init__(self) -> None:
        self.givens: list[Given] = []
        self.results: dict[Term, EarlierResult] = {}
        self.premises: list[Relation] = []
        """The relations that were laid down, and not shown."""
        self.slips: list[Relation] = []
        self.formulas: dict[Term, Term] = {}
        """What each quantity was last shown to equal."""
        self.place = 0
        self.example_start = 0
        """What precedes this place may belong to another example."""
        self.givens_start = 0
        """A number that is stated may overrule what precedes this place."""
        self.varied_at = 0
        """Where the words last spoke of a change."""
        self.equal_chances = self.quiz = False
        self._restated_at = 0
        self._mentioned: dict[Fraction, int] = {}
        """Each number in the words, with where it last stood."""

    def advance(self, calculation: Calculation) -> None:
        prose = calculation.prose
        self.place += 1
        self.equal_chances |= prose.equal_chances
        self.quiz |= prose.quiz
        if prose.varied or prose.defined.intersection(self.events):
            self.varied_at = self.place
        self._mentioned |= dict.fromkeys(prose.numbers, self.place)
        if prose.new_example:
            self.example_start = self.givens_start = self.place
        elif calculation.is_bare_value and prose.new_supposition:
            self.givens_start = self.place
        if not calculation.is_bare_value:
            self._restated_at = 0

    @property
    def events(self) -> list[Event]:
        """Those that the givens are about."""
        return plain_events(*(given.relation for given in self.givens))

    def bearing_on(self, terms: Sequence[Term]) -> list[Given]:
        """The givens that bear on these terms, directly or through each other."""
        tied = set(bearing_on(terms, (given.relation for given in self.givens)))
        return [given for given in self.givens if given.relation in tied]

    def still_meant(
        self, givens: list[Given], calculation: Calculation, failed: Attempt, new_example: bool
    ) -> list[Given]:
        """Without the givens that the words or the chain restate; for a `new_example`, also without the last one's."""
        steps, bare, prose = calculation.steps, calculation.is_bare_value, calculation.prose
        if prose.states_a_law and not any(numeric(step.right) for step in steps):
            return []
        stating = bare and not prose.concluded
        new_numbers = numbers_in(failed.findings) - values_of(givens)
        since = max((self._mentioned.get(number, 0) for number in new_numbers), default=0)
        if new_example:
            since = max(since, self.givens_start if stating else self.example_start)
        canonical = failed.known.canonical
        subjects = {canonical(step.left) for step in (steps if bare else steps[:1])}

        def overruled(given: Given) -> bool:
            if canonical(given.relation.left) not in subjects:
                return False
            if given.kind == "stated":
                return bare or numeric(steps[0].right)
            return stating or not (bare or prose.continues)

        return [given for given in givens if given.place >= since and given.kind != "taken" and not overruled(given)]

    def add(self, given: Given) -> list[Given]:
        """Returns the older givens that had to make way."""

        def firmness(old: Given) -> tuple[bool, bool, int]:
            return old.kind == "stated", old.relation.left != given.relation.left, old.place

        dropped: list[Given] = []
        while clash := conflict(each.relation for each in (*self.bearing_on([given.relation]), given)):
            culprits = [old for old in self.givens if old.relation in clash]
            if not culprits:
                return dropped
            dropped.append(min(culprits, key=firmness))
            self.givens.remove(dropped[-1])
        if dropped:
            self._after_restating(given, dropped)
        self.givens = [old for old in self.givens if old.relation != given.relation] + [given]
        return dropped

    def _after_restating(self, given: Given, dropped: list[Given]) -> None:
        """One changed number is a variation on the example. Two in a row are another example."""
        if any(old.kind == "stated" for old in dropped):
            stale = [
                old for old in self.bearing_on([given.relation]) if old.kind != "stated" and old.place < self.place
            ]
            self.givens = [old for old in self.givens if old not in stale]
            self.example_start = max(self.example_start, self._restated_at)
            self.varied_at = max(self.varied_at, self._restated_at)
            self._restated_at = self._restated_at or self.place
            self.givens_start = max(self.givens_start, self._restated_at)
        self.results.clear()
