"""The last move of a proof from one inequality x > y: the left side is the right, plus a multiple of x - y."""

from __future__ import annotations

from symprob.derive.prove.fingerprint import agree
from symprob.derive.prove.setting import Move, Setting
from symprob.derive.prove.states import State, Use, spellings
from symprob.kernel.conditions import conditions
from symprob.kernel.laws.reasoning import surplus
from symprob.kernel.proof import Rewrite
from symprob.terms.build import ZERO, add, multiply, subtract
from symprob.terms.nodes import Probability, Ratio, Relation
from symprob.terms.tree import substitute


def with_margin(setting: Setting, state: State, relation: str) -> State | None:
    left, right = state.sides
    for fact in (fact for fact in setting.relations if fact.operator in ("<", "<=", ">", ">=")):
        if not _tight_with(setting, state, fact):
            continue
        from symprob.algebra.closed import closed_form

        margin = surplus(fact)
        gap = surplus(Relation(left, relation, right))
        multiplier = closed_form(Ratio(gap, margin))
        multiple = multiply(multiplier, margin)
        line = subtract(right, multiple) if relation[0] == "<" else add(right, multiple)
        strict = fact.operator in ("<", ">") and relation in ("<", ">")
        drop = Move(Rewrite("premise", (fact,), margin, ZERO), 0.5, ">" if strict else ">=", fact=fact)
        uses = (
            Use(Move(Rewrite("algebra", (left, line), left, line), 1), 0),
            Use(drop, 0, relation[0] if strict else relation[0] + "="),
        )
        needs = (*conditions(multiplier), Relation(multiplier, ">" if strict else ">=", ZERO))
        return State((right, right), state.path + uses, state.cost + 2, needs, state.splits)
    return None


def _tight_with(setting: Setting, state: State, fact: Relation) -> bool:
    """Whether the two sides would be equal if the fact's two were."""
    for atom, other in ((fact.left, fact.right), (fact.right, fact.left)):
        if isinstance(atom, Probability):
            lines = [substitute(line, dict.fromkeys(spellings(setting, line, atom), other)) for line in state.sides]
            try:
                if tuple(lines) != state.sides and agree(*map(setting.point.at, lines)):
                    return True
            except ArithmeticError:
                continue
    return False
