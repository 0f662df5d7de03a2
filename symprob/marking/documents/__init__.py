"""Checks every calculation in a document.

For each chain, the `reader` makes a `calculation` in plain events (`aliases`, `small_cases`), takes the givens from the
section's `scope`, and makes an `attempt` at its steps. A step that fails is an error unless there are `doubts`.
"""

from __future__ import annotations

from collections.abc import Sequence

from symprob.answers.solver import Solver
from symprob.answers.verdicts import Unknown
from symprob.marking.documents.entries import Entry, Remark, Report, why_unread
from symprob.marking.documents.prose import Prose
from symprob.marking.documents.reader import Reader
from symprob.marking.marker import Marker
from symprob.marking.meant import as_meant
from symprob.syntax.documents.passages import Passage, read_document
from symprob.terms.clock import progress, time_limit
from symprob.terms.errors import GaveUp
from symprob.terms.problem import Check, Fact
from symprob.terms.watchdog import Stopped

__all__ = ["Report", "check_document"]


def check_document(
    text: str, suffix: str, facts: Sequence[Fact] | None = None, strict: bool = False, timeout: float = 10
) -> Report:
    """With facts, the rules of `check` apply in full. The time limit is for each chain."""
    passages = read_document(text, suffix, facts or ())
    entries: list[Entry | None] = []
    remarks: list[Remark] = []
    reader = Reader(strict, remarks) if facts is None else _Examiner(facts, strict)
    for passage in passages:
        progress("checking calculations", len(entries), len(passages))
        try:
            with time_limit(timeout):
                entries.append(reader.read(passage))
        except GaveUp as limit:
            if isinstance(limit, Stopped) and facts is not None:
                reader = _Examiner(facts, strict)  # A Reader keeps no solver from chain to chain, only the givens.
            line = passage.chain.lines[0]
            entries.append(Entry(Unknown(question=Check((), (), line=line), reason=limit.reason), line, passage.cell))
    return Report(tuple(filter(None, entries)), tuple(remarks))


class _Examiner:
    """Marks each chain against stated facts, and takes nothing from the prose."""

    def __init__(self, facts: Sequence[Fact], strict: bool) -> None:
        self.marker = Marker(Solver(facts), strict)
        self.prose: Prose | None = None

    def read(self, passage: Passage) -> Entry | None:
        chain, self.prose = as_meant(passage.chain), Prose(passage, self.prose)
        if self.prose.states_a_condition:
            return None
        if reason := why_unread(*chain.sides):
            raise GaveUp(reason)
        return Entry(self.marker.mark(chain.check), chain.lines[0], passage.cell)
