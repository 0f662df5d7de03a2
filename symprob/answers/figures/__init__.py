"""The numbers of the figures that a question asks for."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from symprob.algebra.approximate import magnitude
from symprob.answers.figures.graphs import graph
from symprob.answers.figures.influence import Influence, Query, query
from symprob.answers.figures.readings import by_density
from symprob.answers.figures.records import Plot, Tree, Undrawn
from symprob.answers.figures.trees import ENDLESS, Grower
from symprob.answers.figures.values import Calculator
from symprob.answers.verdicts import Verdict
from symprob.terms.clock import seconds_left
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Record
from symprob.terms.problem import Fact
from symprob.terms.wording import Phrase

CLASH = Phrase("the facts cannot all hold", "условия противоречат друг другу", "已知条件不能同时成立")
NO_CURVES = Phrase(
    "it takes the posterior of one quantity, with numbers for all the symbols",
    "нужно апостериорное распределение одной величины, без буквенных параметров",
    "需要单个量的后验分布，且所有参数都是具体数值",
)


class Illustrator:
    """For one part's facts. It has a solver of its own, so that asking for a figure changes no derivation."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self.calculator = Calculator(facts)
        self.solver = self.calculator.solver

    @cached_property
    def influence(self) -> Influence:
        return Influence(self.solver.hypotheses)

    def figures(self, verdict: Verdict) -> tuple[Record, ...]:
        """Each figure, or the reason why there is none."""
        return tuple(self._figure(kind, verdict) for kind in dict.fromkeys(verdict.question.shows))

    def _figure(self, kind: str, verdict: Verdict) -> Record:
        asked = query(verdict.question)
        kind = kind or self._fittest(asked)
        try:
            if kind == "network":
                return graph(self.influence, verdict.question, asked, bool(self.solver.hypotheses.networks))
            if verdict.status == "contradiction":
                return Undrawn(kind, CLASH())
            if kind == "plot":
                return self._plot(asked)
            general = verdict.status == "proved" or bool(getattr(verdict.question, "in_terms_of", ()))
            return self._cases(kind, asked, general and kind != "table")
        except GaveUp as limit:
            return Undrawn(kind, limit.reason)

    def _cases(self, kind: str, asked: Query, general: bool = False) -> Tree:
        grower = Grower(self.calculator, self.influence, asked, general)
        try:
            return grower.tree(kind)
        except GaveUp as limit:
            if kind in ("table", "plot") and limit.reason.phrase == ENDLESS and (table := by_density(grower, kind)):
                return table
            raise

    def _has_densities(self, asked: Query) -> bool:
        return "densities" in self.solver.kinds(asked.whole)

    def _fittest(self, asked: Query) -> str:
        """What a bare `show` draws."""
        return "plot" if self._has_densities(asked) else "network" if self.solver.hypotheses.networks else "tree"

    def _plot(self, asked: Query) -> Plot:
        """Curves for a quantity with a density, and bars for a few hypotheses."""
        if self._has_densities(asked):
            from symprob.answers.figures.plots import plot

            if found := plot(self.solver.hypotheses, asked.whole):
                return found
        cases = None
        with suppress(GaveUp):
            cases = self._cases("plot", asked)
        seconds_left()
        if cases and cases.posteriors:
            columns = (
                [c.chance for c in cases.branches],
                [c.branches[0].chance for c in cases.branches],
                cases.posteriors,
            )
            sizes = [[magnitude(known.value) for known in column] for column in columns]
            if not any(None in column for column in sizes):
                prior, likelihood, posterior = (tuple(float(size or 0) for size in column) for column in sizes)
                return Plot(None, cases.evidence, tuple(range(len(prior))), prior, likelihood, posterior, True, cases)
        raise GaveUp(NO_CURVES())
