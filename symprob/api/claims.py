"""What a saved answer shows to a reader of the file must be what was replayed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from msgspec.structs import replace

from symprob.answers.verdicts import Proved, Refuted, Verdict
from symprob.api.examples import confirmed
from symprob.kernel.context import need
from symprob.kernel.proof import Chain
from symprob.layout.blocks import Style
from symprob.layout.elimination import is_unreadable
from symprob.layout.sheet import solutions
from symprob.render import data
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import Relation
from symprob.terms.problem import Fact, Prove
from symprob.terms.spelling import plain

CLAIMS = ("line", "status", "value", "family", "parameters", "support", "conflict", "first_wrong", "mistakes", "answer",
          "drift", "provided")  # fmt: skip
"""The keys that must be just what the facts give. Wording may change between releases."""

BOUNDS = ("lower", "upper", "attained", "values")
"""These are left out, one by one, when they take too long."""

OF_A_RELATION = ("lhs", "relation", "rhs", "status")
OF_A_FAULT = ("lhs_equals", "rhs_equals", "mistakes", "corrected")
OF_NO_ANSWER = {"line", "status", "reason", "provided", "steps", "notes"}

Shown = tuple[str, str, str, frozenset[str]]
"""A step: its left side, relation, right side and laws."""

Place = tuple[int, int]
"""A chain of the proof, and a line of it."""


class Audit:
    """Of one part's saved answers, in order, since a later one may cite the lemmas of an earlier."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self.facts = facts
        self.told: set[Relation] = set()

    def passed(self, answer: dict[str, Any], verdict: Verdict) -> Verdict:
        """The verdict with the saved counterexample, if it has one. Raises Rejected."""
        bare = answer.keys() <= OF_NO_ANSWER and "reason" in answer and not answer["steps"]
        if bare and answer["status"] == "unknown":
            return verdict  # it ran out of time, and claims nothing
        where = f"of the answer at line {verdict.question.line}"
        true = data.answer(verdict, (), "en")
        if isinstance(ends := answer.get("attained"), list) and "attained" in true:
            true["attained"] = [None if end is None else now for end, now in zip(ends, true["attained"], strict=True)]
        for key in (*CLAIMS, *(key for key in BOUNDS if answer.get(key) is not None)):
            need(answer.get(key) == true.get(key), f"the key {key!r} {where} is not what the facts give")
        need(self._marks(answer, true, verdict), f"the key 'relations' {where} is not what the facts give")
        steps = [(s["lhs"], s.get("relation", "="), s["rhs"], frozenset(s["laws"])) for s in answer["steps"]]
        need(self._tells(steps, verdict), f"the steps {where} are not those of its proof")
        if not (isinstance(verdict, Refuted) and isinstance(verdict.question, Prove)):
            need("counterexample" not in answer, f"the key 'counterexample' {where} is not what the facts give")
            return verdict
        example = confirmed(answer["counterexample"], verdict.counterexample, verdict.question.statement, self.facts)
        return verdict if example == verdict.counterexample else replace(verdict, counterexample=example, notes=())

    def _marks(self, answer: dict[str, Any], true: dict[str, Any], verdict: Verdict) -> bool:
        """Whether each relation of a hand calculation is marked as it is now."""
        marks, findings = answer.get("relations", []), getattr(verdict, "findings", ())
        if len(marks) != len(findings):
            return False
        for mark, true_mark, finding in zip(marks, true.get("relations", []), findings, strict=True):
            if any(mark[key] != true_mark.get(key) for key in (*OF_A_RELATION, *mark.keys() & OF_A_FAULT)):
                return False
            if "counterexample" in mark:
                confirmed(mark["counterexample"], finding.counterexample, finding.relation, self.facts)
        return True

    def _tells(self, steps: Sequence[Shown], verdict: Verdict) -> bool:
        """Whether the steps go through whole chains, at any level of detail, and leave out none that a reader needs."""
        cases = verdict.cases if isinstance(verdict, Proved) else ()
        proofs = (verdict.proof, *cases) if verdict.proof else ()
        chains = _Chains([chain for proof in proofs for chain in proof.chains])

        @cache
        def outside(detail: str) -> set[Shown]:
            """The lines that are no part of a proof: an equation's solution, or a marked calculation."""
            (solution,) = solutions([replace(verdict, proof=None, figures=())], Style(detail), alone=False)
            return {(s.lhs, s.relation, s.rhs, frozenset(s.laws)) for s in data.steps(solution.blocks)}

        reached: set[Place] = set()
        told: set[Relation] = set()
        between = True  # whether a new chain may start here
        for step in steps:
            seconds_left()
            starts = reached | chains.starting[step[0]] if between else reached
            reached = {end for start in starts for end in chains.ends(start, step)}
            if not (reached or (between and (step in outside("normal") or step in outside("full")))):
                return False
            ended = [chains.chains[chain] for chain, line in reached if line == len(chains.chains[chain].steps)]
            told.update(chain.conclusion for chain in ended)
            between = bool(ended) or not reached
        if not proofs:
            return outside("brief") <= set(steps)
        self.told |= told
        lemmas = {chain.conclusion for proof in proofs for chain in proof.chains[:-1] if not is_unreadable(chain)}
        return between and lemmas <= self.told and all(proof.conclusion in told for proof in proofs)


class _Chains:
    def __init__(self, chains: Sequence[Chain]) -> None:
        self.chains = chains
        self.spelt = cache(plain)
        self.starting: defaultdict[str, set[Place]] = defaultdict(set)
        for number, chain in enumerate(chains):
            self.starting[self.spelt(chain.start)].add((number, 0))

    def ends(self, start: Place, shown: Shown) -> Iterator[Place]:
        """Where this step may end, as one line for a run of the chain's own steps."""
        number, first = start
        chain = self.chains[number]
        lines = (chain.start, *(step.result for step in chain.steps))
        for last in range(first, len(lines)) if self.spelt(lines[first]) == shown[0] else ():
            if self.spelt(lines[last]) == shown[2]:
                run = replace(chain, steps=chain.steps[first:last])
                laws = frozenset(rewrite.law for step in run.steps for rewrite in step.rewrites)
                if (run.conclusion.operator, laws) == (shown[1], shown[3]):
                    yield number, last
