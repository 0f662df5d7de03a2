"""A saved counterexample is checked as it stands: another release may well choose a different one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from symprob.answers.solver import Solver
from symprob.kernel.context import Rejected, need
from symprob.syntax.reader import read_problem
from symprob.terms.errors import InputError
from symprob.terms.nodes import Name, Relation, Term
from symprob.terms.problem import Fact, Find, Prove
from symprob.terms.spelling import plain
from symprob.terms.tree import subterms

Example = tuple[tuple[Term, Term], ...]
"""Quantities, each with its value."""

NO_EXAMPLE = "its counterexample cannot be confirmed"


def confirmed(saved: Sequence[dict[str, Any]], fresh: Example, claim: Term, facts: Sequence[Fact]) -> Example:
    """The saved values, if the facts allow them and they rule the claim out. Raises Rejected."""
    known = {plain(term): term for pair in fresh for term in pair}

    def term(text: str) -> Term:
        return known.get(text) or _read(text)

    example = tuple((term(row["quantity"]), term(row["equals"])) for row in saved)
    if example == fresh:
        return fresh
    values = [Relation(quantity, "=", value) for quantity, value in example]
    need(example and _names(values) <= _names([claim, *(fact.statement for fact in facts)]), NO_EXAMPLE)
    model, question = [*facts, *(Fact(0, value) for value in values)], Prove(claim, line=0)
    need(Solver(model).answer(question).status == "refuted", NO_EXAMPLE)
    need(Solver([*model, Fact(0, claim)]).answer(question).status == "contradiction", NO_EXAMPLE)
    return example


def _read(text: str) -> Term:
    try:
        match [question for part in read_problem(f"find {text}").parts for question in part.questions]:
            case [Find(expression)] if plain(expression) == text:
                return expression
    except InputError:
        pass
    raise Rejected(NO_EXAMPLE)


def _names(terms: Sequence[Term]) -> set[Term]:
    return {name for term in terms for name in subterms(term, Name)}
