"""What the laws ask of the model: where a condition is possible, its weight, and each factor's total."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from symprob.algebra.calculus.integration import calculated
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.calculus.simplifying import Diverges, is_finite, pending
from symprob.kernel.conditions import possible_event
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.expansion import Expansion, expansion
from symprob.kernel.joint.factors import CONTINUOUS, LISTED, Factor, Piece, renamed
from symprob.kernel.joint.model import Model, per_model, unsupported
from symprob.kernel.joint.reading import (
    density,
    is_atom,
    is_bare,
    mentioned,
    pinned,
    presumed,
    spelt_out,
    symbols_of,
    takes_whole_values,
    without_steps,
)
from symprob.kernel.joint.setting import Setting, setting
from symprob.terms.build import IMPOSSIBLE, INFINITY, ONE, ZERO, both, conjuncts, in_integers, lower, probability
from symprob.terms.nodes import (
    Event,
    Ratio,
    Relation,
    Statistic,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.tree import random_names, substitute


class Improper(ValueError):
    """The variable's distribution is improper, so it gives no probabilities."""


def weight(model: Model, found: Setting) -> Term:
    """The probability or the density of the evidence."""
    pairs = filter(None, (pinned(spelt_out(part)) for part in found.evidence))
    measured = (without_steps(quantity) for quantity, value in pairs if not is_atom(quantity, value))
    point = any(model.kind(name) == CONTINUOUS for name in mentioned(*measured))
    if point or any(map(is_bare, found.evidence)):
        return density(found.evidence, *found.context)
    return probability(both(*found.evidence), *found.context)


def raw(found: Setting) -> Setting:
    """With each prior that is given up to a factor taken as it is written."""
    return replace(
        found, factors=tuple(replace(f, proportional=f.proportional and bool(f.parents)) for f in found.factors)
    )


def with_proper_factors(model: Model, found: Setting) -> Setting:
    return replace(found, factors=tuple(_normalised(model, f) if f.proportional else f for f in found.factors))


@per_model
def _normalised(model: Model, factor: Factor) -> Factor:
    pieces: list[Piece] = []
    for case in factor.cases:
        found, scope = alone(model, factor, case)
        total = calculated(scope, total_of(model, factor, case), True, symbols_of(found.loose))
        if total.result == INFINITY:
            raise Improper(factor.variables[0])
        if total.needs or factor.plate or not is_finite(total.result):
            raise unsupported(factor.claims[0])
        scale = substitute(total.result, {value: name for name, value in found.fixed.items() if value in found.loose})
        pieces += [replace(p, formula=Ratio(p.formula, scale)) for p in factor.pieces if p.given == case]
    return replace(factor, pieces=tuple(pieces), proportional=False)


@per_model
def alone(model: Model, factor: Factor, case: Term | None) -> tuple[Setting, Scope]:
    """The total of one case of a factor, as it is written, with what is known of its parents' values."""
    if factor.plate:
        member = Variable(lower(factor.variables[0]).name.upper())
        pieces = tuple(renamed(piece, {factor.variables[0]: member}) for piece in factor.pieces)
        factor = replace(factor, variables=(member,), pieces=pieces, plate=None)
    bare = [parent for parent in factor.parents if parent not in random_names(case)]
    symbols = [model.symbol(parent) for parent in bare]
    given = [*conjuncts(case), *(Relation(parent, "=", symbol) for parent, symbol in zip(bare, symbols, strict=True))]
    own = replace(factor, pieces=tuple(replace(p, given=None) for p in factor.pieces if p.given == case))
    scope = model.scope.without(symbols)
    scope = scope.assuming(*conjuncts(where(model, both(*bare))))
    fixed = tuple(part for part in given if pinned(part))
    return Setting(ONE, (), (), fixed, (own,), (), (), (), tuple(symbols)), scope


def total_of(model: Model, factor: Factor, case: Term | None) -> Term:
    found, scope = alone(model, factor, case)
    return easiest(lambda variant: expansion(model, found, scope, variant, False), scope, symbols_of(found.loose))[1]


def easiest(expand: Callable[[int], Expansion], scope: Scope, varying: tuple[Symbol, ...]) -> tuple[int, Term]:
    """The variant with fewest cells, unless our own formulas cannot finish that one."""
    plain = expand(0)
    with suppress(Diverges):
        if plain.other_orders and pending(calculated(scope, plain.formula, False, varying).result):
            return 1, expand(1).formula
    return 0, plain.formula


@per_model
def where(model: Model, given: Term) -> Term:
    """A condition on symbols that holds wherever the event has positive probability or density."""
    parts = conjuncts(given)
    values = {part: (part, model.symbol(part)) if is_bare(part) else pinned(spelt_out(part)) for part in parts}
    free = [
        p for p, pair in values.items() if pair and isinstance(pair[0], Variable | Event) and not model.factor(pair[0])
    ]
    known: list[Term] = []
    for variable, value in filter(None, values.values()):
        named = variable in parts or (isinstance(variable, Variable) and model.kind(variable) != LISTED)
        if named and isinstance(value, Symbol) and takes_whole_values(model, spelt_out(variable)):
            known.append(in_integers(value))
        if isinstance(variable, Variable) and not model.factor(variable):
            known += [substitute(limit, {variable: value}) for limit in model.limits(variable)]
    rest = [part for part in parts if part not in free]
    if not rest:
        return both(*known)
    try:
        found = setting(model, density(rest, *free))
    except NotDetermined:
        return both(*known, *(where(model, both(part, *free)) for part in rest if len(rest) > 1))
    scope = model.scope.without(symbols_of(found.arguments)).assuming(*known, *presumed(model, given))
    try:
        result = expansion(model, found, scope, 0, True)
    except NotDetermined:
        return both(*known)
    return IMPOSSIBLE if result.support == IMPOSSIBLE else both(*known, *result.data, result.support)


def conditioning_event(condition: Term) -> Term | None:
    """The event that a condition says is possible."""
    match condition:
        case Relation(Statistic("density", parts, None), ">", zero) if zero == ZERO:
            return both(*parts)
    return possible_event(condition)
