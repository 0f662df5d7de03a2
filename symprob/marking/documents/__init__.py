"""Checks every calculation in a document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from symprob.answers.solver import Solver
from symprob.answers.verdicts import Unknown
from symprob.marking.documents.entries import UNREAD, Entry, Remark, Report
from symprob.marking.documents.prose import Prose
from symprob.marking.documents.reader import Reader
from symprob.marking.marker import Marker
from symprob.marking.meant import as_meant
from symprob.syntax.documents.passages import Passage, read_document
from symprob.syntax.latex.reading import Unread
from symprob.terms.clock import progress, time_limit
from symprob.terms.errors import GaveUp
from symprob.terms.problem import Check, Fact
from symprob.terms.wording import Sentence

__all__ = ["Report", "check_document"]


def check_document(
    text: str, suffix: str, facts: Sequence[Fact] | None = None, strict: bool = False, timeout: float = 10
) -> Report:
    """With facts, the rules of `check` apply in full. The time limit is for each chain."""
    passages = read_document(text, suffix, facts or ())
    if facts is not None:
        return Report(tuple(_against_facts(passages, Marker(Solver(facts), strict), timeout)))
    entries: list[Entry] = []
    remarks: list[Remark] = []
    for _, section in groupby(enumerate(passages), lambda numbered: numbered[1].section):
        reader = Reader(strict)
        for done, passage in section:
            progress("checking calculations", done, len(passages))
            try:
                with time_limit(timeout):
                    entry = reader.read(passage)
            except GaveUp as limit:
                entry = _unknown(passage, limit.reason)
            entries += [entry] if entry else []
        remarks += reader.remarks
    return Report(tuple(entries), tuple(remarks), len(passages) - len(entries))


def _against_facts(passages: Sequence[Passage], marker: Marker, timeout: float) -> Iterator[Entry]:
    run_in = ""
    for done, passage in enumerate(passages):
        progress("checking calculations", done, len(passages))
        chain = as_meant(passage.chain)
        prose = Prose(passage, run_in)
        run_in = prose.sentence
        if prose.states_a_condition:
            continue
        if unread := next((side for side in chain.sides if isinstance(side, Unread)), None):
            yield _unknown(passage, UNREAD(cause=unread.cause))
            continue
        with time_limit(timeout):
            verdict = marker.mark(chain.check)
        yield Entry(verdict, chain.lines[0], passage.cell)


def _unknown(passage: Passage, reason: Sentence) -> Entry:
    line = passage.chain.lines[0]
    return Entry(Unknown(question=Check((), (), line=line), reason=reason), line, passage.cell)
