"""The Python API. Each function takes the command's options as keywords, and raises InputError for refused input."""

from __future__ import annotations

from os import PathLike, fspath
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from symprob.api.answers import Answer, Answers, Options, styled
from symprob.api.files import Settings, answer_file, named_files, read_facts
from symprob.api.given import Given, facts_text, own_symbols
from symprob.api.work import TIMEOUT, guarded, work
from symprob.layout.blocks import Style
from symprob.syntax.reader import read_problem
from symprob.terms.errors import InputError
from symprob.terms.problem import Problem

__all__ = ["Answer", "Answers", "InputError", "check", "derive", "prove", "run", "run_file"]

Folder = str | PathLike[str] | None


def run(
    text: str, *, folder: Folder = None, strict: bool = False, timeout: float = TIMEOUT, **options: Unpack[Options]
) -> Answers:
    """Answer a whole problem. It can name files only if it is given a `folder`."""
    with guarded():
        style, problem = styled(Style(), options), _read(text, folder)
        return Answers([work(problem, strict, timeout)], style, sources=_sources(problem, folder))


def run_file(
    path: str | PathLike[str],
    *,
    facts: str | PathLike[str] | None = None,
    strict: bool = False,
    timeout: float = TIMEOUT,
    **options: Unpack[Options],
) -> Answers:
    """Do as the command does with one file: answer a problem, check a document, or replay a saved proof."""
    with guarded():
        stated, sources = (None, ()) if facts is None else read_facts(fspath(facts))
        return answer_file(fspath(path), Settings(styled(Style(), options), strict, timeout, stated, sources))


def derive(
    question: str, given: Given = "", *, folder: Folder = None, timeout: float = TIMEOUT, **options: Unpack[Options]
) -> Answer:
    """Find a value or a formula. The question is what would follow `find`, as in `P(D | T) by odds`."""
    with guarded():
        return _answer(_posed("find", question, given, folder), given, folder, False, timeout, options)


def prove(
    statement: str, given: Given = "", *, folder: Folder = None, timeout: float = TIMEOUT, **options: Unpack[Options]
) -> Answer:
    """Prove or refute an equation, an inequality or an independence."""
    with guarded():
        return _answer(_posed("prove", statement, given, folder), given, folder, False, timeout, options)


def check(
    calculation: str,
    given: Given = "",
    *,
    folder: Folder = None,
    strict: bool = False,
    timeout: float = TIMEOUT,
    **options: Unpack[Options],
) -> Answer:
    """Check a hand calculation, written in the symprob language or in LaTeX."""
    from symprob.marking.meant import as_meant
    from symprob.syntax import latex

    with guarded():
        in_latex = latex.looks_like_latex(calculation)
        problem = _posed("check", "0 = 0" if in_latex else calculation, given, folder)
        if in_latex:
            (part,) = problem.parts
            question = as_meant(latex.read_chain(calculation, part.facts)).check
            problem = replace(problem, parts=(replace(part, questions=(question,)),))
        return _answer(problem, given, folder, strict, timeout, options)


def _read(text: str, folder: Folder) -> Problem:
    return read_problem(text, None if folder is None else Path(folder))


def _sources(problem: Problem, folder: Folder) -> tuple[Path, ...]:
    return () if folder is None else named_files(problem.parts, Path(folder))


def _posed(verb: str, question: str, given: Given, folder: Folder) -> Problem:
    """The facts keep their own line numbers, and the question follows them."""
    question, facts = question.strip(), facts_text(given)
    if not question:
        raise InputError("the question is empty")
    complete = question.endswith("?") or question.lower().startswith((f"{verb} ", "solve "))
    asked = question if complete else f"{verb} {question}"
    problem = _read(f"{facts}\n{asked}" if facts else asked, folder)
    if len(problem.parts) != 1 or len(problem.parts[0].questions) != 1:
        raise InputError("this takes facts and one question; for parts or several questions, call symprob.run")
    return problem


def _answer(problem: Problem, given: Given, folder: Folder, strict: bool, timeout: float, options: Options) -> Answer:
    style = styled(Style(), options)
    return Answer(work(problem, strict, timeout), style, _sources(problem, folder), own_symbols(given))
