"""What the facts ask of their symbols, said once and tidily, and bounds that are formulas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from symprob.algebra.closed import closed_form, size
from symprob.algebra.evaluate import constant
from symprob.decide.bounds import INFINITY, Bounds
from symprob.decide.models import Models
from symprob.decide.parametric import NotLinear, Parametric
from symprob.decide.statements import bearing_on, is_plain
from symprob.kernel.conditions import conditions
from symprob.kernel.hypotheses import MIRRORED
from symprob.terms.build import conjuncts
from symprob.terms.clock import patiently
from symprob.terms.nodes import And, Call, Negative, Or, Relation, Symbol, Term, Values
from symprob.terms.tree import free_symbols, walk

PATIENCE = 1.0


def restrictions(models: Models, symbols: Sequence[Term], alone: bool = False) -> list[Term]:
    """Conditions on these symbols, and those tied to them, that every model meets. With linear facts, all of them.

    `alone` leaves out the other symbols, and gives each of these the range that they leave it.
    """
    group = bearing_on(symbols, models.peeled.core)
    found = [part for statement in filter(is_plain, group) for part in conjuncts(statement)]
    loose = {symbol for statement in group if not is_plain(statement) for symbol in free_symbols(statement)}
    exact = not loose
    if loose:
        with suppress(NotLinear):
            system = Parametric(models.hypotheses, group)
            found, exact = [*found, *system.restrictions()], system.exact
    compound = [statement for statement in found if not _limit(statement)]
    measured = {own.pop() for own in map(free_symbols, compound) if len(own) == 1} | (set() if exact else loose)
    if alone and not all(free_symbols(statement) <= set(symbols) for statement in found):
        measured.update(s for s in symbols if isinstance(s, Symbol))
        found = [statement for statement in found if free_symbols(statement) <= set(symbols)]
    order = list(dict.fromkeys(t for s in (*models.statements, *symbols) for t in walk(s) if isinstance(t, Symbol)))
    order = [symbol for symbol in order if not alone or symbol in symbols]
    for symbol in filter(measured.__contains__, order):
        with patiently(PATIENCE):
            found += _range(symbol, models.bounds(symbol))
    limits = list(filter(None, map(_limit, found)))
    ranges = [interval for symbol in order if (interval := _interval(symbol, limits))]
    kept = list(dict.fromkeys(statement for statement in found if not _limit(statement)))
    for statement in sorted(kept, key=size, reverse=True):
        others = [other for other in kept if other != statement]
        with patiently(PATIENCE):
            if models.implies([*ranges, *others], statement):
                kept = others
    return [*ranges, *kept]


def formula_bounds(models: Models, term: Term) -> Bounds | None:
    """The infimum and supremum as functions of the symbols, if the facts and the term are linear."""
    term = models.expanded(term)
    defined = models.prepared(conditions(term))
    group = models.about([term, *defined], defined)
    try:
        system = Parametric(models.hypotheses, group, [term])
        limits = list(dict.fromkeys(system.limits(term))) if system.exact else []
        known = [*filter(is_plain, group), *system.restrictions()]
    except NotLinear:
        return None
    (lower, low), (upper, high) = (_best(models, known, limits, side) for side in "><")
    return Bounds(lower, upper, (low, high))


def _best(
    models: Models, known: list[Term], limits: list[tuple[str, Term]], side: str
) -> tuple[Term | None, bool | None]:
    """The largest of the lower limits, or the smallest of the upper ones, without those that never count."""
    strict = {closed_form(limit) for operator, limit in limits if operator == side}
    kept = sorted(dict.fromkeys(closed_form(limit) for operator, limit in limits if operator[0] == side), key=size)
    for limit in reversed(kept):
        others = [other for other in kept if other != limit]
        if others and models.implies(known, Or(tuple(Relation(other, side + "=", limit) for other in others))):
            kept = others
    if not kept:
        return None, None
    bound = Call("max" if side == ">" else "min", tuple(kept)) if kept[1:] else kept[0]
    return bound, False if strict.issuperset(kept) else None if strict else True


def _limit(statement: Term) -> Relation | None:
    """The statement as `symbol operator number`, if it says no more."""
    if isinstance(statement, Relation) and statement.operator in MIRRORED and statement.operator != "!=":
        for each in (statement, Relation(statement.right, MIRRORED[statement.operator], statement.left)):
            if isinstance(each.left, Symbol) and constant(each.right) is not None:
                return each
    return None


def _range(symbol: Term, bounds: Bounds | None) -> Iterator[Term]:
    if bounds is None:
        return
    if bounds.values:
        yield (
            Relation(symbol, "in", Values(bounds.values))
            if bounds.values[1:]
            else Relation(symbol, "=", bounds.values[0])
        )
        return
    for bound, side, attained in zip((bounds.lower, bounds.upper), "><", bounds.attained, strict=True):
        if bound and bound not in (INFINITY, Negative(INFINITY)):
            yield Relation(symbol, side + "=" * bool(attained), bound)


def _interval(symbol: Term, limits: Sequence[Relation]) -> Term | None:
    """The tightest of its limits, as `0 < p <= 1`."""

    def tightest(side: str, direction: int) -> Relation | None:
        own = (limit for limit in limits if limit.left == symbol and limit.operator[0] in (side, "="))
        return max(
            own, key=lambda r: (direction * (constant(r.right) or Fraction(0)), r.operator == side), default=None
        )

    low, high = tightest(">", 1), tightest("<", -1)
    if not (low and high):
        return low or high
    if constant(low.right) == constant(high.right):
        return Relation(symbol, "=", low.right)
    return And((Relation(low.right, MIRRORED[low.operator], symbol), high))
