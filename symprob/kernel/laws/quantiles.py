"""Medians and quantiles of stated densities and masses."""

from __future__ import annotations

from symprob.algebra.calculus.equations import crossings
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.evaluate import constant
from symprob.kernel.context import Context, need
from symprob.kernel.joint.frames import frame
from symprob.kernel.joint.reading import spelt_out, takes_whole_values
from symprob.kernel.law import law
from symprob.kernel.laws.densities import known, statistic
from symprob.terms.build import ONE, TWO, ZERO, both, conjuncts, either, number, probability
from symprob.terms.nodes import Probability, Ratio, Relation, Statistic, Symbol, Term
from symprob.terms.tree import children, free_symbols, has_quantity, substitute, walk
from symprob.terms.wording import Phrase


def level_of(subject: Statistic) -> Term:
    return subject.arguments[1] if subject.name == "quantile" else Ratio(ONE, TWO)


def below(subject: Statistic, value: Term) -> Probability:
    return probability(Relation(subject.arguments[0], "<=", value), subject.given)


def _jump(scope: Scope, function: Term, level: Term, symbol: Symbol) -> Term | None:
    edges = (side for part in walk(function) if isinstance(part, Relation) for side in children(part))
    for edge in (edge for edge in edges if symbol not in free_symbols(edge)):
        before = scope.assuming(Relation(symbol, "<", edge)).holds(Relation(function, "<", level))
        if before and scope.holds(Relation(substitute(function, {symbol: edge}), ">=", level)):
            return edge
    return None


@law("quantile", Phrase("solving for the level", "приравниваем функцию распределения к уровню", "令分布函数等于该水平"))
def quantile(context: Context, lemma: Relation, symbol: Symbol) -> Relation:
    """The only point at which the distribution function has the level, or jumps over it."""
    here = frame(context)
    subject = statistic(here, "median", "quantile")
    known(context, lemma)
    fresh = symbol not in free_symbols(subject).union(*map(free_symbols, here.scope.assumptions))
    need(fresh and lemma == Relation(below(subject, symbol), "=", lemma.right), "that is not the distribution function")
    need(not has_quantity(lemma.right), "that is not a formula")
    level = here.model.solved(level_of(subject))
    inside = Relation(ZERO, "<", level), Relation(level, "<", ONE)
    context.require(*inside)
    scope = here.scope.assuming(*inside)
    found = [each for each in crossings(scope, lemma.right, level, symbol) if scope.possible(each.condition)]
    if not found and (jump := _jump(scope, lemma.right, level, symbol)):
        return Relation(subject, "=", jump)
    need(len({each.values for each in found}) == 1 and found[0].values, "the level is not reached at just one point")
    context.require(*(c for c in conjuncts(either(*(each.condition for each in found))) if not scope.holds(c)))
    return Relation(subject, "=", found[0].values[0][1])


@law(
    "whole-quantile",
    Phrase("the first value to reach the level", "первое значение, достигающее уровня", "首个达到该水平的值"),
)
def whole_quantile(context: Context, value: Term, before: Relation, after: Relation) -> Relation:
    here = frame(context)
    subject = statistic(here, "median", "quantile")
    known(context, before, after)
    place = constant(value)
    need(place is not None and place.denominator == 1, "that is not a whole number")
    assert place is not None
    need(
        (before.left, after.left) == (below(subject, number(place - 1)), below(subject, value)),
        "those are other values",
    )
    need(takes_whole_values(here.model, spelt_out(subject.arguments[0])), "that is not a count")
    level = level_of(subject)
    need(
        here.scope.holds(both(Relation(before.right, "<", level), Relation(level, "<=", after.right))),
        "it is not first",
    )
    return Relation(subject, "=", value)
