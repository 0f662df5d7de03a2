"""Saved proofs. The JSON output holds each problem and its proofs, and nothing in it is trusted when it comes back."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from symprob.answers.certify import certify
from symprob.answers.engine import subject
from symprob.answers.solver import Solver
from symprob.answers.verdicts import Proved, Unknown, Value, Verdict
from symprob.api.claims import compare
from symprob.api.work import work
from symprob.kernel.context import Rejected, need
from symprob.kernel.finite.data import complete_cases
from symprob.kernel.proof import Proof
from symprob.layout.sheet import Worked
from symprob.render import data
from symprob.render.records import Packer, unpacked
from symprob.terms.clock import time_limit
from symprob.terms.errors import GaveUp, InputError
from symprob.terms.problem import Find, Part, Problem, Prove, Solve
from symprob.terms.spelling import plain, plain_text

NOT_BLANK = re.compile(r"\S")


def record(problems: Sequence[Worked]) -> dict[str, Any]:
    packer = Packer()
    proofs = [_proofs(verdict) for worked in problems for verdicts in worked.verdicts for verdict in verdicts]
    return {
        "problems": [packer.place(worked.problem) for worked in problems],
        "proofs": [{key: list(map(packer.place, each)) for key, each in held.items()} for held in proofs],
        "table": packer.table,
    }


def _proofs(verdict: Verdict) -> dict[str, tuple[Any, ...]]:
    """The verdict's fields that hold proofs."""
    held: dict[str, tuple[Proof, ...]] = {"proof": (verdict.proof,) if verdict.proof else ()}
    held |= {"cases": verdict.cases, "alike": verdict.alike} if isinstance(verdict, Proved) else {}
    return {key: proofs for key, proofs in held.items() if proofs}


def replay(text: str, strict: bool, timeout: float) -> list[Worked]:
    """Each problem, with its saved proofs. Each verdict is reached afresh, and the kernel replays each proof."""
    try:
        problems = [
            worked for saved in _objects(text) if "error" not in saved for worked in _replayed(saved, strict, timeout)
        ]
    except json.JSONDecodeError as fault:
        raise InputError(f"this is not JSON: {fault.msg}", fault.lineno, fault.colno) from None
    except Rejected as fault:
        raise InputError(f"the saved proof does not hold: {fault}") from None
    except GaveUp as limit:
        raise InputError(f"the saved proof could not be replayed: {plain_text(limit.reason.text())}") from None
    except InputError:
        raise
    except Exception:  # the engines take a problem to be well formed, and fail in many ways on one that is not
        raise InputError("the saved proof is damaged; make it again with --format json") from None
    if not problems:
        raise InputError("there is no saved proof here; make one with --format json")
    return problems


def _objects(text: str) -> Iterator[Any]:
    decoder, end = json.JSONDecoder(), 0
    while start := NOT_BLANK.search(text, end):
        saved, end = decoder.raw_decode(text, start.start())
        yield saved


def _replayed(saved: Any, strict: bool, timeout: float) -> Iterator[Worked]:
    if not isinstance(saved, dict) or "record" not in saved:
        raise InputError("there is no saved proof here; make one from a .prob file with --format json")
    if saved["format"] in range(data.VERSION + 1, 1000):
        raise InputError(f"this proof is in format {saved['format']}, which needs a later symprob")
    need(saved["format"] == data.VERSION, f"its key 'format' is not the number {data.VERSION}")
    records = unpacked(saved["record"]["table"])
    stored = [*zip(saved["answers"], saved["record"]["proofs"], strict=True)][::-1]
    for problem in (records[place] for place in saved["record"]["problems"]):
        assert isinstance(problem, Problem)
        for part in problem.parts:
            for fact in part.facts:
                plain(fact.statement)  # one that no answer uses must still be fit to print
        parts = []
        for part, verdicts in zip(problem.parts, work(problem, strict, timeout).verdicts, strict=True):
            answers = [stored.pop() for _ in verdicts]
            proofs = [{key: tuple(records[i] for i in held[key]) for key in held} for _, held in answers]
            with time_limit(timeout * max(1, len(verdicts))):
                parts.append(tuple(_restored(part, *pair) for pair in zip(verdicts, proofs, strict=True)))
                for (answer, _), verdict in zip(answers, parts[-1], strict=True):
                    compare(answer, verdict)
        yield Worked(problem, tuple(parts))
    need(not stored, "it has more answers than questions")


def _restored(part: Part, fresh: Verdict, proofs: dict[str, tuple[Any, ...]]) -> Verdict:
    question = fresh.question
    if not proofs or not isinstance(question, Find | Prove | Solve) or proofs == _proofs(fresh):
        return fresh
    if isinstance(fresh, Unknown):
        raise GaveUp(fresh.reason)
    assert all(isinstance(proof, Proof) for each in proofs.values() for proof in each)
    (proof,) = proofs["proof"]
    verdict = replace(fresh, proof=proof)
    if isinstance(verdict, Proved):
        verdict = replace(verdict, cases=proofs.get("cases", ()), alike=proofs.get("alike", ()))
    elif isinstance(verdict, Value) and fresh.proof and fresh.proof.conclusion.right == verdict.value:
        verdict = replace(verdict, value=proof.conclusion.right)
    fault: Rejected | None = None
    for engine in Solver(complete_cases(part.facts, subject(question)) or part.facts).engines(subject(question)):
        try:
            if set(certify(verdict, engine)) <= set(fresh.provided):
                return verdict
        except Rejected as rejection:
            fault = fault or rejection
    raise fault or Rejected("it needs a condition that the answer does not state")
