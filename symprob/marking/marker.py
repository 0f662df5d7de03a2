"""The verdict on a whole hand calculation."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.answers.solver import Solver
from symprob.answers.verdicts import Undefined, Undetermined, Unknown, Verdict
from symprob.marking.align import is_plain_number
from symprob.marking.correction import true_value
from symprob.marking.explain import explained
from symprob.marking.judge import holds_by_value, judge
from symprob.marking.knowledge import EarlierResult, Knowledge
from symprob.marking.mistakes import ROUNDING
from symprob.marking.quantities import QUANTITY, is_equation, numeric, settled
from symprob.marking.rounding import numeral, rounded_like
from symprob.marking.verdicts import EFFORT, Correct, Drift, Finding, Rounded, Solution, Wrong
from symprob.terms.effort import optional
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Relation, Term
from symprob.terms.problem import Check, Find


class Marker:
    """Marks the calculations of one part in order, so that a rounded result may be used in the next."""

    def __init__(self, solver: Solver, strict: bool = False) -> None:
        self.solver, self.strict = solver, strict
        self._known: Knowledge | None = None

    def mark(self, check: Check) -> Verdict:
        """Runs under the caller's `time_limit`."""
        try:
            known = self._known = self._known or Knowledge(self.solver)
            if obstacle := known.obstacle():
                return replace(obstacle, question=check)
            findings = [judge(relation, known) for relation in check.relations]
            return conclude(check, [explained(finding, known) for finding in findings], known, self.strict)
        except GaveUp as limit:
            return Unknown(question=check, reason=limit.reason)


def conclude(check: Check, findings: Sequence[Finding], known: Knowledge, strict: bool = False) -> Verdict:
    """The chain's verdict from those on its relations. Its result is noted in `known`."""
    verdict = _verdict(check, tuple(findings), known, strict)
    relations = _last_equations(check.relations)
    if relations and isinstance(quantity := relations[0].left, QUANTITY):
        known.found.add(known.canonical(quantity))
        result = relations[-1].right
        if numeric(result) and any(finding.status != "holds" for finding in findings):
            known.results[quantity] = EarlierResult(result, isinstance(verdict, Correct | Rounded))
    return verdict


def _verdict(check: Check, findings: tuple[Finding, ...], known: Knowledge, strict: bool) -> Verdict:
    for position, finding in enumerate(findings, 1):
        if finding.fails:
            return _with_answer(Wrong(question=check, findings=findings, first_wrong=position), known)
        if finding.status == "undefined":
            return _undefined(check, finding.relation, known)
    for finding in findings:
        if finding.reason is not None:
            return Unknown(question=check, reason=finding.reason)
    provided = _provided(findings, known)
    rounded = [finding.relation.operator for finding in findings if finding.status == "rounded"]
    drift = _drift(check.relations, known) if rounded else None
    if drift and drift.units > 1:
        drifted = findings[drift.position - 1]
        mistake = ROUNDING.made(drift.start, drift.written, drift.right)
        corrected = Relation(drift.start, "≈", drift.right)
        drifted = replace(drifted, marked=(drift.written,), mistakes=(mistake,), corrected=corrected)
        findings = (*findings[: drift.position - 1], drifted, *findings[drift.position :])
        return _with_answer(Wrong(question=check, findings=findings, first_wrong=drift.position, drift=drift), known)
    if drift or "=" in rounded:
        answer = true_value(check.relations[0].left, known)
        return Rounded(question=check, findings=findings, provided=provided, drift=drift, answer=answer, strict=strict)
    return Correct(question=check, findings=findings, provided=provided)


def _provided(findings: Sequence[Finding], known: Knowledge) -> tuple[Term, ...]:
    """What the sides take to be defined, without what follows from the rest."""
    needed: list[Term] = []
    for condition in dict.fromkeys(condition for finding in findings for condition in finding.provided):
        if not (needed and known.entails(condition, needed)):
            needed.append(condition)
    return tuple(needed)


def _last_equations(relations: Sequence[Relation]) -> Sequence[Relation]:
    """Those after the last inequality, all of whose sides are meant to be one number."""
    others = [i for i, relation in enumerate(relations, 1) if not is_equation(relation)]
    return relations[max(others, default=0) :]


def _drift(relations: Sequence[Relation], known: Knowledge) -> Drift | None:
    equations = list(_last_equations(relations))
    position = len(relations)
    # 0.2 = 20% only says the result again, and claims no further digit.
    while equations[1:] and numeral(last := equations[-1].left) and constant(last) == constant(equations[-1].right):
        equations.pop()
        position -= 1
    if not equations or not (written := numeral(result := equations[-1].right)):
        return None
    for start in (equation.left for equation in equations):
        if (exact := known.size(start)) is not None:
            units = written.drift(exact)
            return Drift(position, units, start, result, rounded_like(result, exact)) if units else None
    return None


def _undefined(check: Check, relation: Relation, known: Knowledge) -> Verdict:
    """With the derivation that a condition has probability 0, if one side alone is at fault."""
    for side in (relation.left, relation.right):
        verdict = known.solver.answer(Find(side, line=check.line))
        if isinstance(verdict, Undefined):
            return replace(verdict, question=check)
    return Undefined(question=check)


def _with_answer(verdict: Wrong, known: Knowledge) -> Wrong:
    relations = [finding.relation for finding in verdict.findings]
    start = relations[0].left
    with optional(EFFORT):
        answer = true_value(start, known, *(relation.right for relation in relations))
        ends = Relation(start, "=", relations[-1].right)
        right = _last_equations(relations) == relations and holds_by_value(ends, known)
        asked = not settled(start) or (numeric(start) and not is_plain_number(start))
        verdict = replace(verdict, answer=answer if asked else None, right_result=right)
        if settled(start):
            return verdict
        if answer:
            return replace(verdict, solution=Solution(known.solver.facts, start))
        found = known.solver.answer(Find(start, line=0))
        if isinstance(found, Undetermined) and found.lower is not None and found.upper is not None:
            return replace(verdict, bounds=(found.lower, found.upper))
    return verdict
