"""What a saved answer shows to a reader of the file must be what was replayed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from msgspec.structs import replace

from symprob.answers.verdicts import Proved, Verdict
from symprob.kernel.context import need
from symprob.kernel.proof import Chain
from symprob.layout.blocks import Style
from symprob.layout.sheet import solutions
from symprob.render import data
from symprob.terms.clock import seconds_left
from symprob.terms.spelling import plain

CLAIMS = ("line", "status", "value", "values", "family", "parameters", "support", "lower", "upper", "attained",
          "conflict", "first_wrong", "mistakes", "answer", "provided")  # fmt: skip
"""The keys that must be just what the facts give. Wording and the choice of an example may change between releases."""

BOUNDS = ("lower", "upper", "attained", "values")
OF_A_RELATION = ("lhs", "relation", "rhs", "status")

Shown = tuple[str, str, str, frozenset[str]]
"""A step: its left side, relation, right side and laws."""

Place = tuple[int, int]
"""A chain of the proof, and a line of it."""


def compare(answer: dict[str, Any], verdict: Verdict) -> None:
    """Raises Rejected. An answer that ran out of time claims nothing."""
    if answer["status"] == "unknown" and "reason" in answer and "value" not in answer and not answer["steps"]:
        return
    true = data.answer(verdict, (), "en")
    where = f"of the answer at line {verdict.question.line}"
    for key in CLAIMS:
        # Bounds are left out when they take too long, so one side may lack them.
        optional = key in BOUNDS and None in (answer.get("lower"), true.get("lower"))
        need(optional or answer.get(key) == true.get(key), f"the key {key!r} {where} is not what the facts give")
    need(_marks(answer) == _marks(true), f"the key 'relations' {where} is not what the facts give")
    steps = [(s["lhs"], s.get("relation", "="), s["rhs"], frozenset(s["laws"])) for s in answer["steps"]]
    need(_tells(steps, verdict), f"the steps {where} are not those of its proof")


def _marks(answer: dict[str, Any]) -> list[list[str]]:
    return [[relation[key] for key in OF_A_RELATION] for relation in answer.get("relations", ())]


def _tells(steps: Sequence[Shown], verdict: Verdict) -> bool:
    """Whether the steps go through whole chains, at any level of detail, and the concluding chain is among them."""
    cases = verdict.cases if isinstance(verdict, Proved) else ()
    proofs = (verdict.proof, *cases) if verdict.proof else ()
    chains = _Chains([chain for proof in proofs for chain in proof.chains])

    @cache
    def outside(detail: str) -> set[Shown]:
        """The lines that are no part of a proof: an equation's solution, or a marked calculation."""
        (solution,) = solutions([replace(verdict, proof=None, figures=())], Style(detail), alone=False)
        return {(s.lhs, s.relation, s.rhs, frozenset(s.laws)) for s in data.steps(solution.blocks)}

    reached: set[Place] = set()
    told: set[int] = set()
    between = True
    for step in steps:
        seconds_left()
        starts = reached | chains.starting[step[0]] if between else reached
        reached = {end for start in starts for end in chains.ends(start, step)}
        if not (reached or (between and (step in outside("normal") or step in outside("full")))):
            return False
        ended = {chain for chain, line in reached if line == len(chains.chains[chain].steps)}
        told |= ended
        between = bool(ended) or not reached
    if verdict.proof:
        return between and len(verdict.proof.chains) - 1 in told
    return outside("brief") <= set(steps)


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
