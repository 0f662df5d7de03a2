"""A document's facts are plain numbers for plain events, and no derivation from them is ever shown."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property

from symprob.answers.engine import Asked
from symprob.answers.solver import Solver
from symprob.answers.verdicts import Undetermined, Verdict
from symprob.decide.models import Models
from symprob.decide.venn import filled_in
from symprob.marking.knowledge import Knowledge, Result
from symprob.terms.build import ONE, ZERO, number
from symprob.terms.nodes import Probability, Term
from symprob.terms.problem import Fact, Find
from symprob.terms.tree import random_names


class _Valuer(Solver):
    """Most quantities in a document have no value, and the models say so sooner than a search for a proof."""

    @cached_property
    def models(self) -> Models:
        return Models(self.hypotheses)

    def answer(self, question: Asked) -> Verdict:
        return Undetermined(question=question) if isinstance(question, Find) else super().answer(question)

    def value(self, expression: Term) -> Term | None:
        if not isinstance(expression, Probability):
            return None
        hypotheses = self.hypotheses
        inside, within = hypotheses.node(expression.event, expression.given), hypotheses.node(expression.given)
        if inside in (0, within):
            return None if not within else ONE if inside else ZERO
        if hypotheses.diagram.support(inside).isdisjoint(random_names(*hypotheses.claims)):
            return None
        possible = self.models.range(expression)
        values = possible.some(2) if possible else []
        return number(values[0]) if len(values) == 1 and isinstance(values[0], Fraction) else None


def knowing(statements: Iterable[Term], results: Mapping[Term, Result] | None = None) -> Knowledge:
    return Knowledge(_Valuer(Fact(0, statement) for statement in statements), dict(results or {}))


def conflict(statements: Iterable[Term]) -> list[Term]:
    """A smallest set of them that cannot all hold; empty if they can."""
    valuer = _Valuer(Fact(0, statement) for statement in statements)
    return [] if filled_in(valuer.hypotheses) else [fact.statement for fact in valuer.models.conflict() or ()]
