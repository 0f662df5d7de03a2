"""One input of the command, to its sheets or its refusal. Jobs and results pickle."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from symprob.api.files import Settings, answer_file, placed
from symprob.api.work import guarded
from symprob.layout.blocks import Sheet
from symprob.render import data
from symprob.terms.errors import InputError
from symprob.terms.nodes import Record

if TYPE_CHECKING:
    from symprob.marking.documents import Report


class Job(Record, frozen=True):
    """The text is read from the file of that name, unless it is here already."""

    name: str
    settings: Settings
    format: str
    text: str | None = None


class Result(Record, frozen=True):
    """`status` is the exit status that this input alone would give, and `sources` are the files that it read."""

    name: str
    status: int
    sheets: tuple[Sheet, ...] = ()
    json: str = ""
    error: InputError | None = None
    report: Report | None = None
    sources: tuple[Path, ...] = ()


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
    answers = answer_file(job.name, job.settings, job.text)
    status = 0 if answers.ok else 1
    if job.format == "json":
        return Result(job.name, status, json=answers.render("json"), sources=answers.sources)
    sheets = answers.sheets(answers.style, job.name if job.format == "text" else Path(job.name).stem)
    return Result(job.name, status, tuple(sheets), report=getattr(answers, "report", None), sources=answers.sources)
