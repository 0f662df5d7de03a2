"""The verdicts when there is nothing to ask about: the facts clash, or the question is nowhere defined."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial

from symprob.algebra.evaluate import COMPARISONS, constant
from symprob.answers.engine import Asked, subject
from symprob.answers.verdicts import Contradiction, Undefined
from symprob.decide.models import Models
from symprob.derivation.events.absurdity import Absurdity, absurdity, against
from symprob.derivation.events.deriver import SHORT, Chains, Deriver
from symprob.derivation.events.find import by_any_means
from symprob.derivation.events.known import Knowledge, quantities
from symprob.kernel.conditions import conditions, possible
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.proof import Proof
from symprob.terms.build import ZERO
from symprob.terms.effort import optional
from symprob.terms.nodes import Relation, Term
from symprob.terms.numbers import in_decimals, spelt
from symprob.terms.problem import Fact
from symprob.terms.wording import Phrase

STEPS_TO_EXPLAIN = 5000
OPPOSITES = {"=": ("<", ">"), "!=": ("=",), "<": (">=",), "<=": (">",), ">": ("<=",), ">=": ("<",)}
NO_MODEL = Phrase(
    "Z3 established that no probabilities meet them all.",
    "Решатель Z3 установил, что одновременно они выполняться не могут.",
    "Z3 求解器判定，没有任何概率能同时满足这些条件。",
)
NULL_CONDITION = Phrase(
    "One cannot condition on an event of probability 0.",
    "Условная вероятность при условии нулевой вероятности не определена.",
    "不能以概率为 0 的事件为条件。",
)
FAILS = Phrase(
    "The question needs {conditions}, which the facts rule out.",
    "Вопрос имеет смысл лишь при {conditions}, а условия задачи это исключают.",
    "该问题要求 {conditions}，而已知条件排除了这种可能。",
)


def contradiction(question: Asked, conflict: tuple[Fact, ...], explain: bool = True) -> Contradiction:
    found = None
    if explain:
        with optional(STEPS_TO_EXPLAIN):
            found = _absurdity(conflict)
    if found is None:
        return Contradiction(question=question, conflict=conflict, notes=(NO_MODEL(),) * (len(conflict) > 1))
    return Contradiction(question=question, conflict=conflict, proof=Proof(found[0]), notes=(found[1],))


def undefined(question: Asked, deriver_for: Callable[[Sequence[Term]], Deriver] | None, models: Models) -> Undefined:
    """Shows that a condition fails; each inner condition is assumed for those that contain it."""
    needed = list(dict.fromkeys(conditions(subject(question))))
    for place, condition in enumerate(needed if deriver_for else ()):
        if deriver_for and isinstance(condition, Relation) and not models.satisfiable([condition]):
            deriver, claim = deriver_for(needed[:place]), Relation(condition.left, "=", ZERO)
            chains = deriver.by_moves(claim.left, SHORT) or by_any_means(deriver, claim.left, {})
            if chains is None or constant(chains[-1].end) is None:
                chains = _proved(deriver, claim, models) if deriver.oracle(claim) else None
            null = condition in (possible(q.given) for q in quantities(subject(question)) if q.given)
            note = NULL_CONDITION() if null else FAILS(conditions=condition)
            return Undefined(question=question, proof=Proof(chains) if chains else None, notes=(note,))
    return Undefined(question=question, notes=(FAILS(conditions=tuple(needed)),))


def _absurdity(conflict: Sequence[Fact]) -> Absurdity | None:
    """By moves if they serve; otherwise one of the facts is disproved from the rest, which do have a model."""
    everything = Deriver(Knowledge(Hypotheses(conflict)), (), lambda _: False)
    if found := absurdity(everything):
        return found
    claims = everything.hypotheses.claims
    for claim in reversed(everything.hypotheses.relations):
        others = Models(Hypotheses(Fact(fact.line, other) for other, fact in claims.items() if other != claim))
        assumed = conditions(claim)
        if not quantities(claim) or not others.satisfiable(assumed):
            continue
        deriver = Deriver(Knowledge(others.hypotheses), assumed, partial(others.entails, assumed=assumed))
        for opposite in _opposites(claim, others):
            if others.entails(opposite, assumed) and (chains := _proved(deriver, opposite, others)):
                return chains, against(everything, claim)
    return None


def _opposites(claim: Relation, others: Models) -> Iterator[Relation]:
    """Statements that exclude the claim, the sharpest first."""
    bounds = others.bounds(claim.left) if (value := constant(claim.right)) is not None else None
    for operator, bound in (("<=", bounds.upper), (">=", bounds.lower)) if bounds else ():
        limit = bound and constant(bound)
        opposed = not claim.operator.startswith((operator[0], "!"))
        if opposed and isinstance(limit, Fraction) and not COMPARISONS[operator](value, limit):
            yield Relation(claim.left, operator, spelt(limit, in_decimals([claim])))
    yield from (Relation(claim.left, operator, claim.right) for operator in OPPOSITES[claim.operator])


def _proved(deriver: Deriver, claim: Relation, models: Models) -> Chains | None:
    from symprob.answers.events.proving import with_steps

    proof = with_steps(claim, deriver.assumed, models)
    return proof.chains if proof else None
