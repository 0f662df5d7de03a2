"""A setting as integrals and sums with their limits: once with each factor by its name, and once by its formula."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.integration import Worked, calculated
from symprob.algebra.calculus.limits import Cell, common_support, piecewise
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.calculus.simplifying import Diverges, pending
from symprob.kernel.joint.families import square
from symprob.kernel.joint.integrands import Integrands
from symprob.kernel.joint.model import Model, per_model
from symprob.kernel.joint.parts import Part
from symprob.kernel.joint.reading import pinned, symbols_of
from symprob.kernel.joint.setting import Setting
from symprob.kernel.joint.tails import converges
from symprob.terms.build import IMPOSSIBLE, INFINITY, ONE, ZERO, add
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Iterated, Record, Relation, Symbol, Term
from symprob.terms.tree import walk
from symprob.terms.wording import Phrase

NO_LIMITS = Phrase(
    "the limits of integration could not be worked out",
    "не удалось найти пределы интегрирования",
    "无法求出积分限",
)


class Expansion(Record, frozen=True):
    """Both forms hold on the `support`, and the value is 0 elsewhere. `data` is asked of a run's values."""

    named: Term
    formula: Term
    support: Term
    data: tuple[Term, ...]
    other_orders: bool


@per_model
def expansion(model: Model, found: Setting, scope: Scope, variant: int, on_support: bool) -> Expansion:
    """Each part is integrated in the order with fewest cells or, as `variant` 1, in the one that can be finished."""
    try:
        return _expansion(model, found, scope, variant, on_support)
    except Unsolved:
        raise GaveUp(NO_LIMITS()) from None


def _expansion(model: Model, found: Setting, scope: Scope, variant: int, on_support: bool) -> Expansion:
    integrands = Integrands(model, found, scope)
    scope, loose = integrands.scope, _continuous_values(model, found)
    cut = _finishable if variant else _fewest_cells
    parts = list(integrands.parts())
    placed = [(part, cell) for part in parts for cell in cut(scope, part, loose)]
    if found.integrand != ONE and not converges(found, [cell for _, cell in placed]):
        parts = [signed for part in parts for signed in _by_sign(scope, part, loose)]
        placed = [(part, cell) for part in parts for cell in cut(scope, part, loose)]
    subjects = symbols_of((*found.loose, *found.arguments))
    where = common_support(scope, [cell for _, cell in placed], loose, subjects) if placed else IMPOSSIBLE
    scope = scope.assuming(where) if on_support and placed else scope
    named, formula = (
        piecewise(scope, [(cell.conditions, part.over(cell, scope, by_name)) for part, cell in placed], loose)
        for by_name in (True, False)
    )
    return Expansion(named, formula, where, tuple(integrands.data), any(len(part.variables) > 1 for part in parts))


def _continuous_values(model: Model, found: Setting) -> tuple[Symbol, ...]:
    """The symbols that stand for the values of continuous quantities, of which no single one matters."""
    quantities = {value: quantity for quantity, value in filter(None, map(pinned, (*found.given, *found.points)))}
    symbols = symbols_of((*found.arguments, *found.loose))
    return tuple(
        symbol for symbol in symbols if symbol in quantities and found.is_continuous(model, quantities[symbol])
    )


def _fewest_cells(scope: Scope, part: Part, loose: Sequence[Symbol]) -> list[Cell]:
    found = []
    for cut in part.cuts(scope, loose):
        if len(cut) <= 1:
            return cut
        found.append(cut)
    return min(found, key=len)


def _finishable(scope: Scope, part: Part, loose: Sequence[Symbol]) -> list[Cell]:
    def left_over(cut: list[Cell]) -> int:
        with suppress(Diverges):
            values = (value.result for value in _values(scope, part, cut, loose))
            return sum(isinstance(each, Iterated) and pending(each) for value in values for each in walk(value))
        return 0

    return min(part.cuts(scope, loose), key=lambda cut: (left_over(cut), len(cut)))


def _values(scope: Scope, part: Part, cut: list[Cell], loose: Sequence[Symbol]) -> Iterator[Worked]:
    """Each cell's integral, as far as the table takes it."""
    for cell in cut:
        yield calculated(scope.assuming(scope.spelt(cell.conditions)), part.over(cell, scope), False, tuple(loose))


def _by_sign(scope: Scope, part: Part, loose: Sequence[Symbol]) -> list[Part]:
    """Positive and negative values are integrated apart, so that they cannot hide an infinity between them."""
    value, inside = part.integrand.value, scope.assuming(part.region)
    if any(inside.holds(Relation(value, sign, ZERO)) for sign in (">=", "<=")):
        return [part]
    # The table looks at each end of a single integral by itself. Elsewhere 1 + value² bounds the absolute value.
    single = len(part.variables) == 1 and not scope.is_whole(part.variables[0])
    bound = part if single else replace(part, integrand=replace(part.integrand, value=add(ONE, square(value))))
    with suppress(Diverges, Unsolved):
        values = _values(scope, bound, _fewest_cells(scope, bound, loose), loose)
        if not any(each.needs or pending(each.result) or INFINITY in walk(each.result) for each in values):
            return [part]
    return [part.within(Relation(value, sign, ZERO)) for sign in "><"]
