"""A counterexample that a reader can check by hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from symprob.algebra.evaluate import constant
from symprob.answers.verdicts import Refuted
from symprob.decide.model import Model
from symprob.decide.models import Models
from symprob.decide.statements import probabilities_and_odds
from symprob.kernel.conditions import conditions
from symprob.terms.nodes import And, Not, Relation, Term
from symprob.terms.numbers import in_decimals, places, spelt
from symprob.terms.problem import Prove
from symprob.terms.tree import children, substitute
from symprob.terms.wording import Phrase, Sentence

MOST_NUMBERS = 6
NO_OTHERS = Phrase(
    "Every other outcome has probability 0.", "Вероятности остальных исходов равны 0.", "其余结果的概率均为 0。"
)
LEFT_OUT = Phrase(
    "The facts about the names that are left out can be met as well.",
    "Условиям на остальные события и величины тоже можно удовлетворить.",
    "涉及未列出的事件和变量的条件也能同时满足。",
)
BUT = Phrase("Here {left}, but {right}.", "Здесь {left}, но {right}.", "此时 {left}，但 {right}。")
HERE = Phrase("Here {side}.", "Здесь {side}.", "此时 {side}。")


def refute(question: Prove, models: Models, within: Sequence[Term] = ()) -> Refuted | None:
    """None if the statement holds in every model in which it is defined, among those that meet `within`."""
    statement = question.statement
    for failure in models.failures(statement):
        if model := models.example([*within, *conditions(statement), failure], about=[statement]):
            notes = (*reading([model]), *_sides(model, failure, models))
            table = tuple((quantity, value) for quantity, value in styled(model.quantities(), models))
            return Refuted(question=question, counterexample=table, notes=notes)
    return None


def reading(models: Sequence[Model]) -> Iterator[Sentence]:
    """What a table of these models does not show."""
    if len({event for model in models for event, _ in model.table()}) < models[0].size:
        yield NO_OTHERS()
    if not models[0].complete:
        yield LEFT_OUT()


def styled(rows: Sequence[Sequence[Term]], models: Models) -> list[tuple[Term, ...]]:
    """The numbers as decimals, if the facts have decimals and each of these is a short one."""
    values = {term: value for row in rows for term in row if (value := constant(term)) is not None}
    decimals = in_decimals(models.hypotheses.relations) and None not in map(places, values.values())
    return [tuple(spelt(values[term], decimals) if term in values else term for term in row) for row in rows]


def _sides(model: Model, failure: Term, models: Models) -> Iterator[Sentence]:
    relation = failure.event if isinstance(failure, Not) else failure
    if isinstance(relation, Relation):
        worked = [found for side in children(relation) if (found := _worked(model, side, models))]
        if worked:
            yield BUT(left=worked[0], right=worked[1]) if worked[1:] else HERE(side=worked[0])


def _worked(model: Model, side: Term, models: Models) -> Term | None:
    """`P(A) P(B) = 1/2 × 1/2 = 1/4`, or None for a side that is a number already."""
    if constant(side) is not None or (value := model.value(side)) is None:
        return None
    expanded = models.expanded(side)
    quantities = [*probabilities_and_odds(expanded), *model.symbols]
    ((value, *numbers),) = styled([(value, *map(model.numbers, quantities))], models)
    filled = substitute(expanded, dict(zip(quantities, numbers, strict=True)))
    lines = list(dict.fromkeys([side, *[filled] * (len(quantities) <= MOST_NUMBERS), value]))
    return And(tuple(Relation(a, "=", b) for a, b in pairwise(lines))) if lines[1:] else None
