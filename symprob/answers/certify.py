"""No verdict is shown until the kernel has replayed its proofs, against what was asked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from symprob.answers.engine import Engine, subject
from symprob.answers.verdicts import Proved, Value, Verdict
from symprob.kernel.check import check, concludes
from symprob.kernel.context import Rejected, need
from symprob.kernel.definedness import defined
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import equations, outcomes
from symprob.kernel.indexed.generic import generic_equations
from symprob.kernel.joint.independence import factorisations
from symprob.kernel.proof import Proof
from symprob.terms.build import ZERO, both, conjuncts, negate, probability
from symprob.terms.effort import optional
from symprob.terms.nodes import Relation, Run, Term
from symprob.terms.problem import Find, Prove, Solve
from symprob.terms.statements import Disjoint, Implies, Independent, Partition
from symprob.terms.tree import random_names

STEPS = 1000
"""For trying whether a divisor is always 0."""


def certify(verdict: Verdict, engine: Engine) -> list[Term]:
    """Raises Rejected, or returns the conditions that the proofs need beyond the question's being defined."""
    needed: list[Term] = []
    for proof, goal, assumed in _obligations(verdict, engine):
        oracle = partial(engine.entails, assumed=assumed)
        for condition in check(proof, goal, engine.hypotheses, assumed, oracle):
            if isinstance(condition, Relation) and condition.operator == "!=":
                with optional(STEPS):
                    need(not oracle(Relation(condition.left, "=", condition.right)), "it divides by what is always 0")
            needed.append(condition)
    needed = list(dict.fromkeys(needed))
    for each in needed[::-1]:
        ranges = [other for other in needed if other != each and not random_names(other)]
        with optional(STEPS):
            if ranges and engine.entails(each, ranges):
                needed.remove(each)
    return needed


def _obligations(verdict: Verdict, engine: Engine) -> Iterator[tuple[Proof, Relation, Sequence[Term]]]:
    question, proof = verdict.question, verdict.proof
    assert isinstance(question, Find | Prove | Solve)
    needed = defined(engine.hypotheses, subject(question))
    if isinstance(verdict, Proved):
        for each, goal in _matched(verdict, subject(question), engine.hypotheses):
            yield each, goal, list(dict.fromkeys([*needed, *defined(engine.hypotheses, goal)]))
    elif isinstance(verdict, Value) and isinstance(question, Find):
        proof = need(proof, "the value has no proof")
        need(proof.chains, "the proof is empty")
        named = verdict.family if proof.conclusion.operator == "~" else None
        yield proof, Relation(question.expression, "~" if named else "=", named or verdict.value), needed
    elif proof:
        yield proof, proof.conclusion, () if verdict.status in ("contradiction", "undefined") else needed


def _matched(verdict: Proved, statement: Term, hypotheses: Hypotheses) -> Iterator[tuple[Proof, Relation]]:
    """Each relation that the statement means, with its proof. Independence may be shown for generic values."""

    def sides(relation: Relation) -> frozenset[Term]:
        return frozenset(map(hypotheses.canonical, (relation.left, relation.right)))

    proofs: dict[frozenset[Term], list[Proof]] = {}
    for proof in (verdict.proof, *verdict.cases, *verdict.alike) if verdict.proof else ():
        need(proof.chains, "the proof is empty")
        proofs.setdefault(sides(proof.conclusion), []).append(proof)

    def proof_of(goal: Relation) -> Proof | None:
        return next((p for p in proofs.get(sides(goal), ()) if concludes(hypotheses, p.conclusion, goal)), None)

    for part in conjuncts(statement):
        generic = generic_equations(hypotheses, part) if isinstance(part, Independent) else []
        for goal in generic if generic and all(map(proof_of, generic)) else goals(part, hypotheses):
            if not (found := proof_of(goal)):
                raise Rejected("a case has no proof")
            yield found, goal


def goals(statement: Term, hypotheses: Hypotheses) -> Iterator[Relation]:
    for part in conjuncts(statement):
        if isinstance(part, Independent) and any(
            outcomes(hypotheses, t) is None for t in (*part.members, *part.whether)
        ):
            need(Run not in map(type, part.members), "the members cannot be listed")
            yield from factorisations(part)
        elif isinstance(part, Independent):
            yield from equations(hypotheses, part)
        elif isinstance(part, Disjoint | Implies | Partition):
            yield from (Relation(probability(event), "=", ZERO) for event in _ruled_out(part))
        else:
            need(isinstance(part, Relation), "that kind of statement cannot be proved")
            assert isinstance(part, Relation)
            yield part


def _ruled_out(statement: Disjoint | Implies | Partition) -> list[Term]:
    if isinstance(statement, Implies):
        return [both(statement.cause, negate(statement.effect))]
    need(Run not in map(type, statement.events), "the events cannot be listed")
    none = [both(*map(negate, statement.events))] if isinstance(statement, Partition) else []
    return [*(both(*pair) for pair in combinations(statement.events, 2)), *none]
