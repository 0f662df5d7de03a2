"""What can be said in answer to a question."""

from __future__ import annotations

from typing import ClassVar

from symprob.kernel.proof import Proof
from symprob.terms.nodes import Family, Record, Term
from symprob.terms.problem import Fact, Question
from symprob.terms.wording import Sentence

Detail = Term | Sentence | str | int | bool | None | list["Detail"] | dict[str, "Detail"]
"""The value of a JSON key. A term under `value`, `lower`, `upper`, `support` or `parameters` prints as in SymPy."""


class Table(Record, frozen=True):
    """A table for the reader, whose first row is its header."""

    rows: tuple[tuple[Term | Sentence | str, ...], ...]


class Verdict(Record, frozen=True, kw_only=True):
    """`provided` is what the answer takes for granted; `notes` are read after the proof, in order."""

    status: ClassVar[str]
    question: Question
    proof: Proof | None = None
    provided: tuple[Term, ...] = ()
    notes: tuple[Sentence | Table, ...] = ()
    figures: tuple[Record, ...] = ()
    """The numbers for what the question `shows`."""

    def details(self) -> dict[str, Detail]:
        """The JSON keys that are particular to the status."""
        return {}


class Value(Verdict, frozen=True):
    status = "value"
    value: Term
    family: Family | None = None
    support: tuple[Term, Term] | None = None

    def details(self) -> dict[str, Detail]:
        keys: dict[str, Detail] = {"value": self.value}
        if self.family:
            keys |= {"family": self.family.name, "parameters": list(self.family.parameters)}
        return keys | ({"support": list(self.support)} if self.support else {})


class Undetermined(Verdict, frozen=True):
    """`attained` says it of the lower and of the upper bound. Each of `missing` would settle the question."""

    status = "undetermined"
    lower: Term | None = None
    upper: Term | None = None
    attained: tuple[bool | None, bool | None] = (None, None)
    values: tuple[Term, ...] = ()
    missing: tuple[Sentence, ...] = ()

    def details(self) -> dict[str, Detail]:
        keys: dict[str, Detail] = {"lower": self.lower, "upper": self.upper, "attained": list(self.attained)}
        keys["missing"] = list(self.missing)
        return keys | ({"values": list(self.values)} if self.values else {})


class Contradiction(Verdict, frozen=True):
    status = "contradiction"
    conflict: tuple[Fact, ...]

    def details(self) -> dict[str, Detail]:
        return {"conflict": [*sorted({fact.line for fact in self.conflict})]}


class Undefined(Verdict, frozen=True):
    status = "undefined"


class Proved(Verdict, frozen=True):
    """A statement that means several equations, as independence does, has a proof of each further one.

    Those in `cases` are shown. Those that are `alike` repeat an argument for other outcomes: they are only checked.
    """

    status = "proved"
    cases: tuple[Proof, ...] = ()
    alike: tuple[Proof, ...] = ()


class Refuted(Verdict, frozen=True):
    """The counterexample gives each quantity, such as P(A and not B) or a symbol, its value."""

    status = "refuted"
    counterexample: tuple[tuple[Term, Term], ...]

    def details(self) -> dict[str, Detail]:
        return {"counterexample": [{"quantity": name, "equals": value} for name, value in self.counterexample]}


class Unknown(Verdict, frozen=True):
    status = "unknown"
    reason: Sentence

    def details(self) -> dict[str, Detail]:
        return {"reason": self.reason}
