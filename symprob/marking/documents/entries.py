"""What is reported of a document."""

from __future__ import annotations

from symprob.answers.verdicts import Detail, Verdict
from symprob.syntax.latex.reading import Unread
from symprob.terms.nodes import Record, Term
from symprob.terms.wording import Phrase, Sentence

UNREAD = Phrase("it cannot be read: {cause}", "не удалось прочитать: {cause}", "无法读取：{cause}")


def why_unread(*sides: Term) -> Sentence | None:
    return next((UNREAD(cause=side.cause) for side in sides if isinstance(side, Unread)), None)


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
    entries: tuple[Entry, ...]
    remarks: tuple[Remark, ...] = ()

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return tuple(entry.verdict for entry in self.entries)
