"""The conditions under which an answer holds."""

from __future__ import annotations

from symprob.answers.engine import Asked, subject
from symprob.decide.models import Models
from symprob.decide.symbols import STEPS_FOR_A_CONDITION, restrictions
from symprob.kernel.conditions import conditions
from symprob.terms.effort import optional
from symprob.terms.nodes import Term
from symprob.terms.tree import free_symbols


def provided(question: Asked, models: Models, value: Term | None = None) -> tuple[Term, ...]:
    """What the facts ask of the value's symbols, and then what the question's being defined takes beyond the facts."""
    asked = subject(question)
    needed = list(dict.fromkeys(conditions(asked)))
    for condition in needed[::-1]:
        others = [other for other in needed if other != condition and condition not in conditions(other)]
        with optional(STEPS_FOR_A_CONDITION):
            if models.entails(condition, others):
                needed.remove(condition)
    symbols = free_symbols(asked) | models.hypotheses.symbols if value is None else free_symbols(value)
    return (*(restrictions(models, list(symbols)) if symbols else ()), *needed)
