"""Steps of argument that proofs of statements need: cases, signs and bounds."""

from __future__ import annotations

from collections.abc import Sequence

from symprob.algebra.tidy import summands
from symprob.kernel.check import concludes
from symprob.kernel.conditions import possible
from symprob.kernel.context import Context, need
from symprob.kernel.law import law
from symprob.kernel.laws.events import A, B, addition
from symprob.kernel.laws.reasoning import combination, given
from symprob.terms.build import ONE, SURE, ZERO, add, both, either, multiply, negate
from symprob.terms.build import probability as P
from symprob.terms.nodes import Call, Negative, Relation, Run, Term
from symprob.terms.wording import Phrase


@law("either-way", Phrase("in every case", "во всех случаях", "各种情形下都成立"))
def either_way(context: Context, conclusion: Relation, *events: Term) -> Relation:
    """It was shown supposing that all the events have positive probability, and for each supposing that it has none."""
    for case in null_cases(events):
        shown = (each for supposed, each in context.cases if supposed <= context.supposed.union(case))
        need(any(concludes(context.hypotheses, each, conclusion) for each in shown), "a case has no proof")
    return conclusion


def null_cases(events: Sequence[Term]) -> list[tuple[Term, ...]]:
    """What each case supposes."""
    return [tuple(map(possible, events)), *((Relation(P(event), "=", ZERO),) for event in events)]


law("rearranged", Phrase("given, rearranged", "по условию, после преобразования", "由已知变形"))(combination)
law("additivity", Phrase("additivity", "аддитивность", "可加性"))(addition)
law("premise", Phrase("given", "по условию", "由已知"))(given)
law(
    "same-sign",
    Phrase(
        "one factor fixes the sign of both differences",
        "знак обеих разностей определяет один множитель",
        "两个差的符号由同一因式决定",
    ),
)(combination)
law("margin", Phrase("the difference is not negative", "разность неотрицательна", "两者之差非负"))(combination)


@law("supposed", Phrase("in this case", "в этом случае", "在此情形下"))
@law("comparison", Phrase("comparing", "сравниваем", "比较大小"), Relation(ZERO, "<", ONE))
@law("positive", Phrase("a positive probability", "вероятность положительна", "概率为正"),
     possible(A), when=(possible(A),))  # fmt: skip
@law("at-most-one", Phrase("a probability is at most 1", "вероятность не больше 1", "概率不超过 1"),
     Relation(P(A), "<=", ONE))  # fmt: skip
def evident(context: Context, relation: Relation) -> Relation:
    need(context.evident(relation), "that is not evident")
    return relation


@law("almost-sure", Phrase("the condition has probability 1", "условие имеет вероятность 1", "该条件的概率为 1"),
     A, B, SURE, when=(Relation(P(B), "=", ZERO),))  # fmt: skip
def almost_sure(context: Context, event: Term, null: Term, condition: Term) -> Relation:
    need(context.evident(Relation(P(null), "=", ZERO)), "that probability is not 0")
    need(context.ordinary(both(null, condition)), "that condition may have probability 0")
    return Relation(P(event, condition), "=", P(event, negate(null), condition))


@law("union-bound", Phrase("union bound", "неравенство Буля", "布尔不等式"), SURE, A, B)
def union_bound(_: Context, condition: Term, *events: Term) -> Relation:
    need(Run not in map(type, events), "the events cannot be listed")
    return Relation(P(either(*events), condition), "<=", add(*(P(event, condition) for event in events)))


@law("least-or-greatest", Phrase("the least or the greatest", "наименьшее или наибольшее", "最小值或最大值"),
     P(A), Call("max", (P(A), P(B))), P(B))  # fmt: skip
def least_or_greatest(context: Context, quantity: Term, call: Call, *weights: Term) -> Relation:
    need(isinstance(call, Call) and call.name in ("max", "min") and quantity in call.arguments, "it is not among them")
    context.require(*(Relation(weight, ">=", ZERO) for weight in weights))
    return Relation(multiply(quantity, *weights), "<=" if call.name == "max" else ">=", multiply(call, *weights))


def turned_round(term: Term) -> Term:
    """Its negative, with the positive terms first."""
    return add(*sorted(summands(Negative(term)), key=lambda part: isinstance(part, Negative)))


def separate_bounds(relation: Relation) -> list[Relation]:
    """The simpler inequalities that together say the same as one with min, max or abs; none if it has no such form."""
    low, high = (relation.left, relation.right) if relation.operator in ("<", "<=") else (relation.right, relation.left)

    def bound(smaller: Term, larger: Term) -> Relation:
        sides = (smaller, larger) if relation.operator in ("<", "<=") else (larger, smaller)
        return Relation(sides[0], relation.operator, sides[1])

    match low, high:
        case _ if relation.operator not in ("<", "<=", ">", ">="):
            return []
        case _, Call("min", arguments):
            return [bound(low, argument) for argument in arguments]
        case Call("max", arguments), _:
            return [bound(argument, high) for argument in arguments]
        case Call("abs", (argument,)), _:
            return [bound(argument, high), bound(turned_round(argument), high)]
    return []


@law("all-bounds", Phrase("the bounds above together", "объединяем оценки", "综合以上各界"))
def all_bounds(context: Context, conclusion: Relation) -> Relation:
    bounds = separate_bounds(conclusion)
    need(bounds, "that has no separate bounds")
    for bound in bounds:
        known = (lemma for lemma in context.lemmas if isinstance(lemma, Relation))
        need(
            context.evident(bound) or any(concludes(context.hypotheses, k, bound) for k in known), "a bound is missing"
        )
    return conclusion
