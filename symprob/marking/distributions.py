"""A step between whole distributions is a step for each of their probabilities, or for each parameter."""

from __future__ import annotations

from contextlib import suppress

from symprob.algebra.evaluate import NotRational, constant
from symprob.kernel.finite.families import masses
from symprob.marking.knowledge import Knowledge
from symprob.marking.quantities import kind_of
from symprob.terms.build import ZERO, number, value_term
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Family, Relation, Term, Weights
from symprob.terms.tree import is_event
from symprob.terms.wording import Phrase

NOT_COMPARED = Phrase(
    "the distributions in {relation} could not be compared",
    "не удалось сравнить распределения в {relation}",
    "无法比较 {relation} 中的两个分布",
)


def is_distribution(term: Term) -> bool:
    return isinstance(term, Family | Weights) or kind_of(term) == "distribution"


def entries(relation: Relation, known: Knowledge) -> list[Relation]:
    """Relations between numbers that all hold just when this one does."""
    sides = (relation.left, relation.right)
    left, right = (side if isinstance(side, Family | Weights) else known.value(side) for side in sides)
    sign = "≈" if relation.operator == "≈" else "="
    if relation.operator in ("=", "≈", "~") and left and right:
        with suppress(NotRational):
            these, those = _table(left, known), _table(right, known)
            return [Relation(these.get(value, ZERO), sign, those.get(value, ZERO)) for value in these | those]
        if isinstance(left, Family) and isinstance(right, Family):
            if left.name == right.name and len(left.parameters) == len(right.parameters):
                return [Relation(a, sign, b) for a, b in zip(left.parameters, right.parameters, strict=True)]
            from symprob.kernel.joint.families import moments

            # Two families may overlap, so only a difference settles it.
            for a, b in zip(moments(left) or (), moments(right) or (), strict=False):
                if known.decides(Relation(a, "=", b)) is False:
                    return [Relation(a, sign, b)]
    raise GaveUp(NOT_COMPARED(relation=relation))


def _table(distribution: Term, known: Knowledge) -> dict[Term | int, Term]:
    if not isinstance(distribution, Weights):
        return {value_term(value): mass for value, mass in masses(distribution).items()}
    keys = [_key(value, known) for value in distribution.values]
    if len(set(keys)) < len(keys):
        raise NotRational(distribution)
    return dict(zip(keys, distribution.weights, strict=True))


def _key(value: Term, known: Knowledge) -> Term | int:
    if is_event(value):
        return known.hypotheses.node(value)
    return value if (rational := constant(value)) is None else number(rational)
