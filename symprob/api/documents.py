"""A checked document as a Python object."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from symprob.api.answers import Answer, Answers, alone
from symprob.layout import report as reports
from symprob.layout.blocks import Sheet, Style
from symprob.marking.documents import Report
from symprob.render import data
from symprob.terms.problem import Notation


class Findings(Answers):
    """An answer for each calculation in a document. Together they are shown as the command's report."""

    report: Report

    def __new__(cls, report: Report, style: Style, name: str, sources: Sequence[Path]) -> Self:
        answers = [
            Answer(alone(entry.verdict, (), Notation()), style, sources, keys={"line": entry.line, **entry.details()})
            for entry in report.entries
        ]
        self = tuple.__new__(cls, answers)
        self.__dict__.update(report=report, style=style, name=name, sources=tuple(sources))
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Findings, (self.report, self.style, self.name, self.sources)

    def sheets(self, style: Style, title: str = "") -> list[Sheet]:
        return [reports.sheet(self.name, self.report, style)]

    def _json(self, style: Style) -> str:
        return data.result(self.name, answers=[answer.json(detail=style.detail, lang=style.lang) for answer in self])
