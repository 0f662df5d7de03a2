"""What is reported of a document."""

from __future__ import annotations

from symprob.answers.verdicts import Detail, Verdict
from symprob.terms.nodes import Record, Term
from symprob.terms.problem import Notation
from symprob.terms.wording import Phrase, Sentence

UNREAD = Phrase("it cannot be read: {cause}", "не удалось прочитать: {cause}", "无法读取：{cause}")


class Entry(Record, frozen=True):
    """The verdict on one chain. `cell` is 0 outside notebooks; `taken` are the numbers that were taken as given."""

    verdict: Verdict
    line: int
    cell: int = 0
    taken: tuple[Term, ...] = ()

    def details(self) -> dict[str, Detail]:
        keys: dict[str, Detail] = {"cell": self.cell, "taken": list(self.taken)}
        return {key: value for key, value in keys.items() if value}


class Remark(Record, frozen=True):
    line: int
    cell: int
    sentence: Sentence


class Report(Record, frozen=True):
    """`givens` counts the formulas that only state something."""

    findings: tuple[Entry, ...]
    remarks: tuple[Remark, ...] = ()
    givens: int = 0
    notation: Notation = Notation()

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return tuple(entry.verdict for entry in self.findings)
