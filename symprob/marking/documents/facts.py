"""A document's facts are plain numbers for plain events, and no derivation from them is ever shown."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property

from symprob.answers.engine import Asked
from symprob.answers.solver import Solver
from symprob.answers.verdicts import Undetermined, Verdict
from symprob.decide.models import Models
from symprob.kernel.hypotheses import Hypotheses
from symprob.marking.knowledge import EarlierResult, Knowledge
from symprob.terms.build import number
from symprob.terms.nodes import Probability, Term
from symprob.terms.problem import Fact, Find


class _ByModels(Solver):
    """Most quantities in a document have no value, and the models say so sooner than a search for a proof."""

    @cached_property
    def models(self) -> Models:
        return Models(self.hypotheses)

    def answer(self, question: Asked) -> Verdict:
        return Undetermined(question=question) if isinstance(question, Find) else super().answer(question)

    def value(self, expression: Term) -> Term | None:
        if not isinstance(expression, Probability):
            return None
        return None if (value := self.models.value(expression)) is None else number(value)


def knowledge_of(statements: Iterable[Term], results: Mapping[Term, EarlierResult] | None = None) -> Knowledge:
    return Knowledge(_ByModels(Fact(0, statement) for statement in statements), dict(results or {}))


def conflict(statements: Iterable[Term]) -> list[Term]:
    """A smallest set of them that cannot all hold; empty if they can."""
    return [fact.statement for fact in Models(Hypotheses(Fact(0, each) for each in statements)).conflict() or ()]
