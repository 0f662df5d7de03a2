"""A fact and a goal that say the same in different words: the two differences have one factor that fixes their sign.

So P(A | B) > P(A | not B) and P(B | A) > P(B | not A) both say that P(A and B) - P(A) P(B) is positive.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symprob.algebra.closed import factored_form
from symprob.algebra.iterated import factors, quotient
from symprob.algebra.tidy import summands
from symprob.derivation.prove.halves import half
from symprob.derivation.prove.joining import before_algebra, by_algebra
from symprob.derivation.prove.moves.events import identities
from symprob.derivation.prove.search import Search
from symprob.derivation.prove.setting import Setting, probabilities
from symprob.derivation.writing import Writer
from symprob.kernel.conditions import conditions
from symprob.kernel.context import Rejected
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.laws.proving import turned_round
from symprob.kernel.proof import Chain
from symprob.terms.build import ONE, ZERO
from symprob.terms.nodes import Iterated, Negative, Odds, Ratio, Relation, Term, Values
from symprob.terms.relations import surplus
from symprob.terms.tree import contains, kinds, random_names


def by_common_factor(setting: Setting) -> Iterator[list[Chain]]:
    goal = setting.goal
    assert isinstance(goal, Relation)
    for fact in (fact for fact in setting.hypotheses.relations if random_names(fact)):
        alike = set(random_names(fact)) == set(random_names(goal)) and Iterated not in kinds(Values((fact, goal)))
        if alike and fact.operator != "!=" and (fact.operator == "=") == (goal.operator == "="):
            # Bayes' theorem for odds leads straight from the one's quantities to the other's.
            for kept in (
                (),
                *(probabilities(other) for one, other in ((fact, goal), (goal, fact)) if contains(one, Odds)),
            ):
                with suppress(Rejected, ArithmeticError):
                    yield from _compared(setting, fact, goal, kept)


def _compared(setting: Setting, fact: Relation, goal: Relation, kept: Sequence[Term]) -> Iterator[list[Chain]]:
    """Both differences are written with the `kept` probabilities, and otherwise with those of plain intersections."""
    bare = Setting(Hypotheses(()), Values((fact, goal)), [*setting.assumed, *conditions(fact)], (), lambda *_: None)
    bare.given = bare.kept = set(map(bare.key, kept))
    known = _factored(bare, surplus(fact))
    wanted = _factored(bare, surplus(goal), known.end)
    ratio = _upright(bare, Ratio(wanted.end, known.end))
    if setting.context.evident(Relation(ratio, "!=" if goal.operator == "=" else ">", ZERO)):
        lemmas = [(weight, chain) for weight, chain in ((Negative(ratio), known), (ONE, wanted)) if chain.steps]
        pairs = [ratio, fact, *(term for weight, chain in lemmas for term in (weight, chain.conclusion))]
        last = Writer(goal.left).becomes(goal.right, "same-sign", goal, *pairs, relation=goal.operator)
        yield [*(chain for _, chain in lemmas), last.chain()]


def _factored(setting: Setting, difference: Term, like: Term = ONE) -> Chain:
    """In the probabilities of plain intersections, as a quotient of factors, each spelt as in `like` if it is there."""
    path = Search(setting, (difference, ZERO), "=", (identities,)).routine_path()
    if not path:
        return Chain(difference, ())
    chain = before_algebra(half(setting, difference, path))
    spelt = {setting.key(factor): factor for factor, _ in factors(like)}
    end = quotient([(spelt.get(setting.key(f), f), power) for f, power in factors(_upright(setting, chain.end))])
    return chain if end == chain.end else Chain(difference, (*chain.steps, by_algebra(chain.end, end)))


def _upright(setting: Setting, term: Term) -> Term:
    """Factored, with each factor that has a plain sign made positive. One of the others takes the minus sign."""

    def plain(factor: Term) -> bool:
        return setting.context.evident(Relation(factor, ">=", ZERO))

    pairs, negative = [], False
    for factor, power in factors(factored_form(term)):
        turns = not plain(factor) and plain(turned_round(factor))
        pairs.append((turned_round(factor) if turns else factor, power))
        negative ^= turns and power % 2 == 1
    if negative:
        pairs = _negated(pairs, [factor for factor, power in pairs if power % 2 and not plain(factor)])
    return quotient(pairs)


def _negated(pairs: Sequence[tuple[Term, int]], doubtful: Sequence[Term]) -> list[tuple[Term, int]]:
    if doubtful and len(summands(doubtful[0])) > 1 and probabilities(doubtful[0]):
        return [(turned_round(factor) if factor == doubtful[0] else factor, power) for factor, power in pairs]
    return [(Negative(ONE), 1), *pairs]
