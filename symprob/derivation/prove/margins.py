"""The last move of a proof of an inequality: the one side is the other, plus a margin whose sign is known."""

from __future__ import annotations

from symprob.algebra.closed import closed_form, factored_form
from symprob.algebra.iterated import factors, quotient
from symprob.derivation.prove.fingerprint import agree
from symprob.derivation.prove.setting import Move, Setting
from symprob.derivation.prove.states import State, Use, spellings
from symprob.kernel.conditions import conditions
from symprob.kernel.laws.proving import turned_round
from symprob.kernel.proof import Rewrite
from symprob.terms.build import ZERO, add, multiply, subtract
from symprob.terms.nodes import Probability, Ratio, Relation, Term
from symprob.terms.relations import surplus
from symprob.terms.tree import substitute


def by_fact(setting: Setting, state: State, relation: str) -> State | None:
    """The margin is a positive multiple of that by which a given inequality holds."""
    for fact in setting.relations:
        if fact.operator in ("<", "<=", ">", ">=") and _tight_with(setting, state, fact):
            multiplier = closed_form(Ratio(surplus(Relation(state.sides[0], relation, state.sides[1])), surplus(fact)))
            return _dropped(state, relation, multiply(multiplier, surplus(fact)), "rearranged", multiplier, fact)
    return None


def by_sign(setting: Setting, state: State, relation: str) -> State | None:
    """The margin is a square, or a product of what is plainly not negative."""
    pairs = factors(factored_form(surplus(Relation(state.sides[0], relation, state.sides[1]))))
    turned = [(factor, power) for factor, power in pairs if power % 2 and not _plain(setting, factor, power)]
    pairs = [(turned_round(factor) if (factor, power) in turned else factor, power) for factor, power in pairs]
    sign = Relation(quotient([pair for pair in pairs if pair[1] > 0]), ">" if relation in ("<", ">") else ">=", ZERO)
    if len(turned) % 2 or not setting.context.evident(sign):
        return None
    return _dropped(state, relation, quotient(pairs), "margin", quotient([p for p in pairs if p[1] < 0]), sign)


def _plain(setting: Setting, factor: Term, power: int) -> bool:
    """A divisor's sign is a side condition, for which any reason will do."""
    sign = Relation(factor, ">=", ZERO)
    return setting.context.evident(sign) if power > 0 else setting.holds(sign)


def _dropped(state: State, relation: str, margin: Term, law: str, multiplier: Term, premise: Relation) -> State:
    left, right = state.sides
    line = subtract(right, margin) if relation[0] == "<" else add(right, margin)
    shown = relation[0] + "=" * (premise.operator in ("<=", ">="))
    drop = Move(Rewrite(law, (Relation(line, shown, right), multiplier, premise), line, right), 1, shown)
    uses = (Use(Move(Rewrite("algebra", (left, line), left, line), 1), 0), Use(drop, 0, shown))
    needs = (*conditions(multiplier), Relation(multiplier, ">", ZERO))
    return State((right, right), state.path + uses, state.cost + 2, needs, state.splits)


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
