"""What can be said of one relation in a hand calculation, and of the whole chain."""

from __future__ import annotations

from typing import Literal

from symprob.answers.solver import Solver
from symprob.answers.verdicts import Detail, Table, Verdict
from symprob.kernel.proof import Proof
from symprob.terms.clock import time_limit
from symprob.terms.effort import optional
from symprob.terms.nodes import Record, Relation, Term
from symprob.terms.problem import Fact, Find
from symprob.terms.wording import Sentence

EFFORT = 5000
"""An explanation that takes more steps is left out. The verdict does not depend on it."""
SECONDS = 30
"""A solution is sought when the answer is shown, after the question's own time limit has ended."""
Status = Literal["holds", "rounded", "false", "open", "undefined", "unknown"]
"""`rounded` holds up to rounding; `open` does not follow, being true in some models only."""


class Diagnosis(Record, frozen=True):
    """A mistake of the catalogue, as it was made here."""

    name: str
    explanation: Sentence


class Finding(Record, frozen=True):
    """One relation, judged by itself against the facts."""

    relation: Relation
    status: Status
    provided: tuple[Term, ...] = ()
    values: tuple[Term | None, Term | None] = (None, None)
    """What each side of a failing relation really equals."""
    counterexample: tuple[tuple[Term, Term], ...] = ()
    notes: tuple[Sentence | Table, ...] = ()
    reason: Sentence | None = None
    laws: tuple[str, ...] = ()
    marked: tuple[Term, ...] = ()
    """The wrong parts of the right side."""
    misplaced: tuple[tuple[Term, Term], ...] = ()
    """Where no mistake is named: each wrong part, with what belongs in its place."""
    mistakes: tuple[Diagnosis, ...] = ()
    corrected: Relation | None = None
    carried: bool = False
    """Whether it fails only because it uses the wrong result of an earlier calculation."""

    @property
    def passes(self) -> bool:
        return self.status in ("holds", "rounded")

    @property
    def fails(self) -> bool:
        return self.status in ("false", "open")

    def details(self) -> dict[str, Detail]:
        relation = self.relation
        keys: dict[str, Detail] = {"lhs": relation.left, "relation": relation.operator, "rhs": relation.right}
        further: dict[str, Detail] = {
            "laws": list(self.laws),
            "lhs_equals": self.values[0],
            "rhs_equals": self.values[1],
            "counterexample": [{"quantity": name, "equals": value} for name, value in self.counterexample],
            "marked": list(self.marked),
            "mistakes": [mistake.name for mistake in self.mistakes],
            "explanations": [mistake.explanation for mistake in self.mistakes],
            "corrected": self.corrected,
            "carried": self.carried,
            "reason": self.reason,
        }
        return keys | {"status": self.status} | {key: value for key, value in further.items() if value}


class Drift(Record, frozen=True):
    """Rounding on the way has moved the result, written in relation `position`, by so many units of its last digit.

    `right` is the side that it `start`ed from, rounded to the same digit.
    """

    position: int
    units: int
    start: Term
    written: Term
    right: Term


class Solution(Record, frozen=True):
    """The way to the true answer. Most readers are not shown it, so it is sought only on request."""

    facts: tuple[Fact, ...]
    quantity: Term

    def proof(self) -> Proof | None:
        with optional(EFFORT), time_limit(SECONDS):
            return Solver(self.facts).answer(Find(self.quantity, line=0)).proof
        return None


class Marked(Verdict, frozen=True, kw_only=True):
    """`answer` is the true value of the first side, where the chain misses it. A document adds what it `assumes`."""

    findings: tuple[Finding, ...]
    answer: Term | None = None
    drift: Drift | None = None
    assumes: tuple[Term, ...] = ()

    @property
    def passes(self) -> bool:
        return True

    def details(self) -> dict[str, Detail]:
        keys: dict[str, Detail] = {"relations": [finding.details() for finding in self.findings]}
        further: dict[str, Detail] = {
            "answer": self.answer,
            "drift": self.drift.units if self.drift else None,
            "assumes": list(self.assumes),
        }
        return keys | {key: value for key, value in further.items() if value}


class Correct(Marked, frozen=True):
    status = "correct"


class Rounded(Marked, frozen=True, kw_only=True):
    status = "rounded"
    strict: bool = False

    @property
    def passes(self) -> bool:
        return not self.strict


class Wrong(Marked, frozen=True, kw_only=True):
    """`first_wrong` counts from 1. Where the facts leave the answer open, there are `bounds`."""

    status = "wrong"
    first_wrong: int
    right_result: bool = False
    """Whether the chain ends in the right answer all the same."""
    solution: Solution | None = None
    bounds: tuple[Term, Term] | None = None

    @property
    def passes(self) -> bool:
        return False

    @property
    def fault(self) -> Finding:
        return self.findings[self.first_wrong - 1]

    @property
    def mistakes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(mistake.name for mistake in self.fault.mistakes))

    def details(self) -> dict[str, Detail]:
        return {"first_wrong": self.first_wrong, "mistakes": [*self.mistakes], **super().details()}
