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
from symprob.answers.verdicts import Contradiction, Proved, Unknown, Value, Verdict
from symprob.api.claims import Audit
from symprob.api.migrations import with_ranges
from symprob.api.records import Packer, unpacked
from symprob.api.work import work
from symprob.kernel.context import Rejected, need
from symprob.kernel.proof import Proof
from symprob.layout.blocks import Style
from symprob.layout.sheet import Worked, solutions
from symprob.render import data
from symprob.terms.clock import time_limit
from symprob.terms.errors import GaveUp, InputError
from symprob.terms.problem import Find, Part, Problem, Prove, Solve
from symprob.terms.spelling import plain, plain_text

NOT_BLANK = re.compile(r"\S")


def saved(name: str, problems: Sequence[Worked], style: Style) -> str:
    """One line of JSON: the answers as a reader sees them, and the record from which they replay."""
    answers = [
        data.answer(verdict, solution.blocks, style.lang)
        for worked in problems
        for verdicts in worked.verdicts
        for verdict, solution in zip(verdicts, solutions(verdicts, style, alone=False), strict=True)
    ]
    return data.result(name, answers=answers, record=_record(problems))


def _record(problems: Sequence[Worked]) -> dict[str, Any]:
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
            worked for saved in _objects(text) if not _is_refusal(saved) for worked in _replayed(saved, strict, timeout)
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


def _is_refusal(saved: Any) -> bool:
    return isinstance(saved, dict) and "error" in saved and "answers" not in saved


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of a key that stands twice, a reader might see the one that was not checked."""
    found = dict(pairs)
    need(len(found) == len(pairs), "an object has the same key twice")
    return found


def _objects(text: str) -> Iterator[Any]:
    decoder, end = json.JSONDecoder(object_pairs_hook=_unrepeated), 0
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
            audit, passed = Audit(part.facts), []
            for fresh in verdicts:
                answer, held = stored.pop()
                proofs = {key: tuple(records[place] for place in places) for key, places in held.items()}
                if isinstance(fresh, Unknown) and answer["status"] != "unknown":
                    raise GaveUp(fresh.reason)
                with time_limit(timeout):
                    passed.append(_passed(audit, answer, part, fresh, proofs))
            parts.append(tuple(passed))
        yield Worked(problem, tuple(parts))
    need(not stored, "it has more answers than questions")


def _passed(audit: Audit, answer: Any, part: Part, fresh: Verdict, proofs: dict[str, tuple[Any, ...]]) -> Verdict:
    """The kernel checks the proof once it is migrated, and the saved steps are those of the proof as it was saved."""
    if not (fresh.proof and "proof" in proofs and isinstance(fresh.question, Find)):
        return audit.passed(answer, _restored(part, fresh, proofs))
    (stored,) = proofs["proof"]
    verdict = _restored(part, fresh, {**proofs, "proof": (with_ranges(stored, fresh.proof),)})
    return replace(audit.passed(answer, replace(verdict, proof=stored)), proof=verdict.proof)


def _restored(part: Part, fresh: Verdict, proofs: dict[str, tuple[Any, ...]]) -> Verdict:
    question = fresh.question
    if isinstance(fresh, Contradiction) and fresh.proof and not proofs:
        return replace(fresh, proof=None, notes=())  # The time ran out before the clash was explained.
    if not proofs or not isinstance(question, Find | Prove | Solve) or proofs == _proofs(fresh):
        return fresh
    assert all(isinstance(proof, Proof) for each in proofs.values() for proof in each)
    (proof,) = proofs["proof"]
    verdict = replace(fresh, proof=proof)
    if isinstance(verdict, Proved):
        verdict = replace(verdict, cases=proofs.get("cases", ()), alike=proofs.get("alike", ()))
    elif isinstance(verdict, Value) and fresh.proof and fresh.proof.conclusion.right == verdict.value:
        verdict = replace(verdict, value=proof.conclusion.right)
    fault: Rejected | None = None
    facts, question = Solver(part.facts).narrowed(question) or (part.facts, question)
    for engine in Solver(facts).engines(subject(question)):
        try:
            if set(certify(verdict, engine)) <= set(fresh.provided):
                return verdict
        except Rejected as rejection:
            fault = fault or rejection
    raise fault or Rejected("it needs a condition that the answer does not state")
