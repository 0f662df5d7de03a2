"""Medians and quantiles, from the distribution function."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.scope import symbols_in
from symprob.derivation.densities.working import Working
from symprob.kernel.context import Rejected
from symprob.kernel.joint.factors import CONTINUOUS
from symprob.kernel.joint.reading import mentioned, spelt_out
from symprob.kernel.laws.summaries import below, level_of
from symprob.kernel.proof import Chain
from symprob.terms.build import number
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Relation, Statistic, Symbol, Variable
from symprob.terms.tree import random_names
from symprob.terms.wording import Phrase

if TYPE_CHECKING:
    from symprob.derivation.densities.quantities import Derivation

NO_QUANTILE = Phrase(
    "no single point was found at which the distribution function reaches {level}",
    "не найдена единственная точка, в которой функция распределения достигает {level}",
    "未找到分布函数达到 {level} 的唯一点",
)
FARTHEST = 2**14


def quantile(book: Derivation, term: Statistic) -> Chain:
    work = Working(book, term)
    here, quantity = work.here, term.arguments[0]
    try:
        if all(here.model.kind(name) != CONTINUOUS for name in mentioned(spelt_out(quantity))):
            return _whole(book, work, term)
        namesakes = (Symbol(name.name) for name in random_names(term) if isinstance(name, Variable))
        symbol = here.model.symbol(quantity, [*symbols_in(term, *here.scope.assumptions), *namesakes])
        return work.apply("quantile", book.value(below(term, symbol)), symbol).done()
    except (Unsolved, Rejected):
        raise GaveUp(NO_QUANTILE(level=level_of(term))) from None


def _whole(book: Derivation, work: Working, term: Statistic) -> Chain:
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
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if reached(middle) else (middle, high)
    return work.apply("whole-quantile", number(high), *(book.value(below(term, number(k))) for k in (low, high))).done()
