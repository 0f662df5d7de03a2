"""Answers as JSON, for programs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from symprob.algebra.evaluate import constant
from symprob.answers.verdicts import Detail, Table, Verdict
from symprob.layout.blocks import Block, Equations
from symprob.terms.build import number
from symprob.terms.errors import InputError
from symprob.terms.nodes import Family, Label, Record, Span, Term, Values, Weights
from symprob.terms.spelling import plain, plain_text
from symprob.terms.wording import Sentence

VERSION = 1
AS_IN_SYMPY = ("value", "values", "lower", "upper", "support", "parameters")


class Step(Record, frozen=True):
    """A line that a reader sees, with both sides in the language's plain spelling."""

    lhs: str
    relation: str
    rhs: str
    laws: tuple[str, ...]
    reason: str

    def __str__(self) -> str:
        return f"{self.lhs} {self.relation} {self.rhs}"


def steps(blocks: Iterable[Block]) -> Iterator[Step]:
    for block in blocks:
        before = ""
        for line in block.lines if isinstance(block, Equations) else ():
            left, before = before if line.left is None else plain(line.left), plain(line.right)
            if left and line.relation:
                yield Step(left, line.relation, before, line.laws, plain_text(line.reason))


def exact(term: Term) -> str:
    """As SymPy prints it. A rational number does not wait for SymPy to load."""
    match term:
        case Label(name):
            return name
        case Values(members):
            return "{" + ", ".join(map(exact, members)) + "}"
        case Weights(values, weights):
            return "{" + ", ".join(f"{exact(v)}: {exact(w)}" for v, w in zip(values, weights, strict=True)) + "}"
    if isinstance(term, Family | Span):
        return plain(term)
    if (value := constant(term)) is not None:
        return plain(number(value))
    from symprob.algebra.printing import printed

    return printed(term)


def answer(verdict: Verdict, blocks: Iterable[Block], lang: str, **more: Detail) -> dict[str, Any]:
    keys: dict[str, Detail] = {"line": verdict.question.line, "status": verdict.status, **verdict.details(), **more}
    keys["provided"] = list(verdict.provided)
    if verdict.notes:
        keys["notes"] = [[[*row] for row in note.rows] if isinstance(note, Table) else note for note in verdict.notes]
    spelt = {key: encoded(detail, lang, key in AS_IN_SYMPY) for key, detail in keys.items()}
    return spelt | {"steps": list(map(_step, steps(blocks)))}


def _step(step: Step) -> dict[str, Any]:
    relation = {} if step.relation == "=" else {"relation": step.relation}
    return {"laws": list(step.laws), "lhs": step.lhs, **relation, "rhs": step.rhs, "reason": step.reason}


def encoded(detail: Detail, lang: str, as_in_sympy: bool) -> Any:
    if isinstance(detail, Term):
        return exact(detail) if as_in_sympy else plain(detail)
    if isinstance(detail, Sentence):
        return plain_text(detail.text(lang))
    if isinstance(detail, list):
        return [encoded(each, lang, as_in_sympy) for each in detail]
    if isinstance(detail, dict):
        return {key: encoded(each, lang, key in AS_IN_SYMPY) for key, each in detail.items()}
    return detail


def result(file: str, **keys: Any) -> str:
    """One input's line of output."""
    import json

    return json.dumps({"format": VERSION, "file": file, **keys}, ensure_ascii=False) + "\n"


def refusal(file: str, error: InputError) -> str:
    return result(file, error={"line": error.line, "column": error.column, "message": error.message})
