"""What every kind of problem provides: a verdict, and a judge of the conditions that its proofs need."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from symprob.answers.verdicts import Verdict
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.nodes import Term
from symprob.terms.problem import Find, Prove, Solve

Asked = Find | Prove | Solve


class Engine(ABC):
    """Lives as long as one part's facts, so it may keep what it works out."""

    def __init__(self, hypotheses: Hypotheses) -> None:
        self.hypotheses = hypotheses

    @abstractmethod
    def answer(self, question: Asked) -> Verdict | None:
        """The verdict, once all the facts are known to be consistent or not; or None, to leave it to the next engine.

        The caller has the kernel replay its proofs.
        """

    @abstractmethod
    def entails(self, statement: Term, assumed: Sequence[Term]) -> bool:
        """True only if the statement holds in every model of the facts that meets the assumed conditions."""

    def value(self, expression: Term) -> Term | None:
        """The expression's one value, if it has one. No proof is wanted, so an engine may have a quicker way."""
        return getattr(self.answer(Find(expression, line=0)), "value", None)


def subject(question: Asked) -> Term:
    return question.expression if isinstance(question, Find) else question.statement
