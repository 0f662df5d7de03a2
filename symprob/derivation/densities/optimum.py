"""Optima: take logarithms, show the loss, differentiate, and say why that point is the best."""

from __future__ import annotations

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.scope import symbols_in
from symprob.algebra.calculus.simplifying import pending
from symprob.algebra.tidy import summands, tidy
from symprob.derivation.densities.distributions import aggregates, best_order
from symprob.derivation.densities.working import Working
from symprob.kernel.joint.frames import is_listed
from symprob.kernel.joint.model import unsupported
from symprob.kernel.joint.queries import raw
from symprob.kernel.laws.estimates import best, rivals, with_nuisance
from symprob.kernel.proof import Chain
from symprob.terms.build import ONE, ZERO, add, multiply
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Call, Family, Iterated, Negative, Power, Ratio, Relation, Statistic, Symbol, Term
from symprob.terms.tree import children, free_symbols
from symprob.terms.wording import Phrase

NO_OPTIMUM = Phrase(
    "no single best value of {variable} could be established",
    "не удалось установить единственное оптимальное значение {variable}",
    "无法确定 {variable} 的唯一最优值",
)


def estimate(work: Working) -> Chain:
    book, here, term = work.book, work.here, work.statistic
    if is_listed(here.model, term):
        return work.apply("greatest-weight", *map(book.value, rivals(here).values())).done()
    if len(term.arguments) > 1 and any(factor.on_simplex for factor in here.setting.factors):
        named = book.value(Statistic("distribution", term.arguments, term.given))
        if term.name == "mle" or not isinstance(named.end, Family):
            raise unsupported(term)
        return work.apply("family-mode", named).done()
    if len(here.arguments) < len(term.arguments):
        raise unsupported(term)
    work.lemmas += aggregates(work, here.setting)
    order = best_order(here, raw(here.setting))
    work.apply("mode" if term.name == "map" else "likelihood", order).apply("mode-formulas", order).integrate()
    function, over = children(work.line)[:2]
    if not here.scope.is_whole(over) and here.scope.holds(Relation(function, ">=", ZERO)):
        _as_loss(work.apply("logarithm", work.line))
    derive_optimum(work)
    if len(term.arguments) < len(here.arguments) and work.steps[-1].rewrites[0].law == "optimum-in-turn":
        return work.afresh().apply("coordinate", book.value(with_nuisance(here))).done()
    return work.as_variable().done()


def _as_loss(work: Working) -> None:
    """Where every term is a penalty, such as a square over a variance, the first one's divisor is cleared."""
    assert isinstance(work.line, Call)
    function = work.line.arguments[0]
    parts = [
        _penalty(part.term, work.here.arguments) if isinstance(part, Negative) else None for part in summands(function)
    ]
    penalties = [part for part in parts if part]
    if len(penalties) == len(parts):
        scale = penalties[0][1]
        terms = [multiply(*[w] * (w != ONE), top) for top, divisor in penalties for w in [tidy(Ratio(scale, divisor))]]
        if work.here.scope.holds(Relation(scale, ">", ZERO)):
            work.apply("loss", work.line, add(*terms), scale)


def _penalty(term: Term, variables: tuple[Symbol, ...]) -> tuple[Term, Term] | None:
    """A square or an absolute value, or a sum of them, and its divisor."""
    match term:
        case Power() | Call("abs", _):
            return term, ONE
        case Ratio(top, divisor) if free_symbols(divisor).isdisjoint(variables) and (found := _penalty(top, variables)):
            return found[0], multiply(*[found[1]] * (found[1] != ONE), divisor)
        case Iterated("sum", body, index, domain) if found := _penalty(body, variables):
            return None if index in free_symbols(found[1]) else (Iterated("sum", found[0], index, domain), found[1])
    return None


def derive_optimum(work: Working) -> Working:
    """The line is an argmax or an argmin of a closed formula."""
    call = work.line
    assert isinstance(call, Call)
    function, variable = call.arguments[:2]
    if isinstance(variable, Relation) or pending(function):
        raise unsupported(work.start)
    try:
        why = best(work.here, call).why
    except Unsolved:
        raise GaveUp(NO_OPTIMUM(variable=variable)) from None
    slopes = [Call("diff", (function, x)) for x in symbols_in(variable) if not work.here.scope.is_whole(x)]
    lemmas = [Working(work.book, slope).apply("differentiation", slope).done() for slope in slopes]
    return work.apply(f"optimum-{why}", call, *lemmas)
