"""Medians and quantiles, from the distribution function."""

from __future__ import annotations

from bisect import bisect_left

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.scope import symbols_in
from symprob.derivation.densities.working import Working
from symprob.kernel.context import Rejected
from symprob.kernel.joint.factors import WHOLE
from symprob.kernel.joint.reading import mentioned, spelt_out, takes_whole_values
from symprob.kernel.laws.quantiles import below, level_of
from symprob.kernel.proof import Chain
from symprob.terms.build import number
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Relation, Symbol, Variable
from symprob.terms.tree import random_names
from symprob.terms.wording import Phrase

NO_QUANTILE = Phrase(
    "no single point was found at which the distribution function reaches {level}",
    "не найдена единственная точка, в которой функция распределения достигает {level}",
    "未找到分布函数达到 {level} 的唯一点",
)
FARTHEST = 2**14


def derive_quantile(work: Working) -> Chain:
    book, term = work.book, work.statistic
    here, quantity = work.here, term.arguments[0]
    try:
        if takes_whole_values(here.model, spelt_out(quantity)):
            return _of_a_count(work)
        if {here.model.kind(name) for name in mentioned(spelt_out(quantity))} == {WHOLE}:
            raise Unsolved(term)
        namesakes = (Symbol(name.name) for name in random_names(term) if isinstance(name, Variable))
        symbol = here.model.symbol(quantity, [*symbols_in(term, *here.scope.assumptions), *namesakes])
        return work.apply("quantile", book.value(below(term, symbol)), symbol).as_variable().done()
    except (Unsolved, Rejected):
        raise GaveUp(NO_QUANTILE(level=level_of(term))) from None


def _of_a_count(work: Working) -> Chain:
    book, term = work.book, work.statistic

    def reached(value: int) -> bool:
        share = book.value(below(term, number(value))).end
        if abs(value) > FARTHEST or symbols_in(share, level_of(term)):
            raise Unsolved(term)
        return work.here.scope.holds(Relation(share, ">=", level_of(term)))

    low, high = -1, 1
    while reached(low):
        low *= 2
    while not reached(high):
        low, high = high, high * 2
    first = low + bisect_left(range(low, high), True, key=reached)
    sides = (book.value(below(term, number(k))) for k in (first - 1, first))
    return work.apply("whole-quantile", number(first), *sides).done()
