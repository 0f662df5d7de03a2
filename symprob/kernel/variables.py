"""What the facts say of finite variables."""

from __future__ import annotations

from collections.abc import Sequence

from symprob.algebra.evaluate import evaluate
from symprob.terms.nodes import Relation, Term, Values, Variable
from symprob.terms.problem import Fact
from symprob.terms.statements import Value


def domains(facts: Sequence[Fact]) -> dict[Term, Sequence[Value]]:
    """Every value that each finite variable can have."""
    found: dict[Term, Sequence[Value]] = {}
    for fact in facts:
        match fact.statement:
            case Relation(Variable() as variable, "in", Values(members)):
                found[variable] = tuple(dict.fromkeys(map(evaluate, members)))
    return found
