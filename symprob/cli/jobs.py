"""One input of the command, from its bytes to its sheet or its refusal. Jobs and results pickle."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from symprob.answers.verdicts import Verdict
from symprob.api.work import guarded, passes, work
from symprob.layout.blocks import Sheet, Style
from symprob.layout.sheet import Worked, sheet
from symprob.render import data
from symprob.syntax.reader import read_problem
from symprob.terms.errors import InputError
from symprob.terms.nodes import Record
from symprob.terms.problem import Fact
from symprob.terms.statements import Joint, Network

if TYPE_CHECKING:
    from symprob.marking.documents import Report

MOST_BYTES = 50_000_000
STANDARD_INPUT = "-"
NOT_TEXT = "this is not UTF-8 text; save the file as UTF-8"


class Settings(Record, frozen=True):
    style: Style
    format: str
    strict: bool
    timeout: float
    facts: tuple[Fact, ...] | None


class Job(Record, frozen=True):
    """The text is read from the file of that name, unless it is here already."""

    name: str
    settings: Settings
    text: str | None = None


class Result(Record, frozen=True):
    """`status` is the exit status that this input alone would give, and `files` are those that it names."""

    name: str
    status: int
    sheets: tuple[Sheet, ...] = ()
    json: str = ""
    error: InputError | None = None
    report: Report | None = None
    files: tuple[Path, ...] = ()


def read(name: str) -> str:
    try:
        with open(0 if name == STANDARD_INPUT else name, "rb", closefd=name != STANDARD_INPUT) as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise InputError(f"the file is larger than {MOST_BYTES // 10**6} MB, which is the limit", file=name)
        if b"\0" in content:  # as in UTF-16 and in most binary files
            raise InputError(NOT_TEXT, file=name)
        return content.decode("utf-8-sig")
    except OSError as fault:
        raise InputError(f"cannot read the file: {fault.strerror}", file=name) from None
    except UnicodeDecodeError as fault:
        line = fault.object.count(b"\n", 0, fault.start) + 1
        raise InputError(NOT_TEXT, line, file=name) from None


def named_files(facts: Iterable[Fact], folder: Path) -> tuple[Path, ...]:
    statements = (fact.statement for fact in facts)
    return tuple({folder / each.file for each in statements if isinstance(each, Joint | Network) and each.file})


def placed(error: InputError, name: str) -> InputError:
    return InputError(error.message, error.line, error.column, error.source, error.file or name)


def perform(job: Job) -> Result:
    """Whatever goes wrong with this input, the others go on."""
    try:
        with guarded():
            return _perform(job)
    except InputError as refusal:
        error = placed(refusal, job.name)
    except Exception as fault:
        error = internal(fault, job.name)
    return Result(job.name, 2, json=data.refusal(job.name, error), error=error)


def internal(fault: Exception, name: str) -> InputError:
    if os.environ.get("SYMPROB_DEBUG"):
        raise fault
    message = f"symprob itself failed ({type(fault).__name__}: {fault}); SYMPROB_DEBUG=1 shows where"
    return InputError(message, file=name)


def _perform(job: Job) -> Result:
    settings, path = job.settings, Path(job.name)
    text = read(job.name) if job.text is None else job.text
    suffix = path.suffix.lower()
    if suffix == ".json":
        from symprob.api.saved import replay

        return _answered(job, replay(text, settings.strict, settings.timeout))
    if suffix not in ("", ".prob"):
        from symprob.syntax.documents import SUFFIXES

        if suffix in SUFFIXES:
            return _checked(job, text, suffix)
    if settings.facts is not None:
        raise InputError("--facts is for a document that is being checked; a problem states its own facts")
    problem = read_problem(text, path.parent)
    if not any(part.questions for part in problem.parts):
        raise InputError("there is no question here; ask one, as in P(A | B) = ?")
    result = _answered(job, [work(problem, settings.strict, settings.timeout)])
    return replace(result, files=named_files((fact for part in problem.parts for fact in part.facts), path.parent))


def _answered(job: Job, problems: Sequence[Worked]) -> Result:
    style = job.settings.style
    title = job.name if job.settings.format == "text" else Path(job.name).stem
    sheets = tuple(sheet(title, worked, style) for worked in problems)
    status = _status([verdict for worked in problems for verdicts in worked.verdicts for verdict in verdicts])
    if job.settings.format != "json":
        return Result(job.name, status, sheets)
    from symprob.api.saved import record

    answers: list[dict[str, Any]] = []
    for worked, laid_out in zip(problems, sheets, strict=True):
        for verdicts, section in zip(worked.verdicts, laid_out.sections, strict=True):
            for verdict, solution in zip(verdicts, section.solutions, strict=True):
                answers.append(data.answer(verdict, solution.blocks, style.lang))
    return Result(job.name, status, json=data.result(job.name, answers=answers, record=record(problems)))


def _checked(job: Job, text: str, suffix: str) -> Result:
    from symprob.layout import report as reports
    from symprob.layout.sheet import solutions
    from symprob.marking.documents import check_document

    settings, style = job.settings, job.settings.style
    report = check_document(text, suffix, settings.facts, settings.strict, settings.timeout)
    status = _status(report.verdicts)
    if settings.format != "json":
        return Result(job.name, status, (reports.sheet(job.name, report, style),), report=report)
    answers = [
        data.answer(finding.verdict, solution.blocks, style.lang, **{"line": finding.line, **finding.details()})
        for finding, solution in zip(report.findings, solutions(report.verdicts, style, alone=False), strict=True)
    ]
    return Result(job.name, status, json=data.result(job.name, answers=answers))


def _status(verdicts: Sequence[Verdict]) -> int:
    return 0 if all(map(passes, verdicts)) else 1
