"""The numbers of the figures that a question asks for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from symprob.answers.figures.graphs import graph
from symprob.answers.figures.influence import Influence, query
from symprob.answers.figures.records import Undrawn
from symprob.answers.figures.trees import Grower
from symprob.answers.solver import Solver
from symprob.answers.verdicts import Verdict
from symprob.terms.clock import time_limit
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Record
from symprob.terms.problem import Fact
from symprob.terms.wording import Phrase

CLASH = Phrase("the facts cannot all hold", "условия противоречат друг другу", "已知条件不能同时成立")


class Illustrator:
    """For one part's facts. It has a solver of its own, so that asking for a figure changes no derivation."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self.solver = Solver(facts)

    @cached_property
    def influence(self) -> Influence:
        return Influence(self.solver.hypotheses)

    def figures(self, verdict: Verdict, timeout: float) -> tuple[Record, ...]:
        """Each figure, or the reason why there is none. They share one time limit, apart from the answer's."""
        with time_limit(timeout):
            return tuple(self._figure(kind, verdict) for kind in dict.fromkeys(verdict.question.shows))

    def _figure(self, kind: str, verdict: Verdict) -> Record:
        asked = query(verdict.question)
        try:
            if kind == "network":
                return graph(self.influence, verdict.question, asked, bool(self.solver.hypotheses.networks))
            if verdict.status == "contradiction":
                return Undrawn(kind, CLASH())
            return Grower(self.solver, self.influence, asked).tree(kind)
        except GaveUp as limit:
            return Undrawn(kind, limit.reason)
