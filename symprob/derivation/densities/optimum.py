"""Optima: take logarithms, show the loss, differentiate, and say why that point is the best."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.scope import symbols_in
from symprob.algebra.calculus.simplifying import pending
from symprob.algebra.tidy import summands, tidy
from symprob.derivation.densities.working import Working
from symprob.kernel.joint.model import unsupported
from symprob.kernel.joint.queries import proper, raw
from symprob.kernel.laws.estimates import best, with_nuisance
from symprob.kernel.proof import Chain
from symprob.terms.build import ONE, ZERO, add, in_integers, multiply
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Call, Family, Iterated, Negative, Power, Ratio, Relation, Statistic, Symbol, Term
from symprob.terms.tree import free_symbols
from symprob.terms.wording import Phrase

if TYPE_CHECKING:
    from symprob.derivation.densities.quantities import Derivation

NO_OPTIMUM = Phrase(
    "no single best value of {variable} could be established",
    "не удалось установить единственное оптимальное значение {variable}",
    "无法确定 {variable} 的唯一最优值",
)


def estimate(book: Derivation, term: Statistic) -> Chain:
    work = Working(book, term)
    here = work.here
    if len(term.arguments) > 1 and any(factor.on_simplex for factor in here.setting.factors):
        named = book.value(Statistic("distribution", term.arguments, term.given))
        if term.name == "mle" or not isinstance(named.end, Family):
            raise unsupported(term)
        return work.apply("family-mode", named).done()
    if len(here.arguments) < len(term.arguments):
        raise unsupported(term)
    work.lemmas += book.aggregates(here.setting, term)
    variant = book.variant(here, proper(here.model, raw(here.setting)))
    work.apply("mode" if term.name == "map" else "likelihood", variant).apply("mode-formulas", variant).integrate()
    assert isinstance(work.line, Call)
    function, over = work.line.arguments
    if in_integers(over) not in here.scope.assumptions and here.scope.holds(Relation(function, ">=", ZERO)):
        work.apply("logarithm", work.line)
        _as_loss(work)
    assert isinstance(work.line, Call)
    optimum(work, work.line)
    if len(term.arguments) < len(here.arguments) and work.steps[-1].rewrites[0].law == "optimum-in-turn":
        return Working(book, term).apply("coordinate", book.value(with_nuisance(here))).done()
    return work.apply("as-variable", work.line).done()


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


def optimum(work: Working, call: Call) -> Working:
    """The line is `argmax(f, x)` or `argmin(f, x)`, for a closed formula f."""
    call = work.line if isinstance(work.line, Call) else call
    function, variable = call.arguments
    if isinstance(variable, Relation) or pending(function):
        raise unsupported(call)
    try:
        why = best(work.here, call).why
    except Unsolved:
        raise GaveUp(NO_OPTIMUM(variable=variable)) from None
    lemmas = []
    for x in (x for x in symbols_in(variable) if in_integers(x) not in work.here.scope.assumptions):
        slope = Working(work.book, Call("diff", (function, x)))
        lemmas.append(slope.apply("differentiation", slope.start).done())
    return work.apply(f"optimum-{why}", call, *lemmas)
