"""The least and the greatest of independent variables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from symprob.algebra.calculus.integration import integrated
from symprob.algebra.calculus.limits import cells
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.calculus.simplifying import pending
from symprob.algebra.iterated import length
from symprob.algebra.tidy import tidy
from symprob.kernel.joint.factors import CONTINUOUS, Factor, Piece, member_of, of_family, renamed
from symprob.terms.build import ONE, add, both, conjuncts, multiply, number, subtract
from symprob.terms.nodes import Family, Iterated, Power, Relation, Span, Symbol, Term, Variable
from symprob.terms.tree import free_symbols, random_names, substitute

ONE_VALUE = Symbol(" x")


def extremes(scope: Scope, wanted: Mapping[str, Variable], leaves: Sequence[Factor]) -> Factor | None:
    """The factor for `min`, for `max` or for both, of the leaves' variables."""
    plate = leaves[0].plate
    count = length(plate[1]) if plate else number(len(leaves))
    families = [leaf.family for leaf in leaves if leaf.family and leaf.family.name == "Exponential"]
    if list(wanted) == ["min"] and len(families) == len(leaves):
        rates = [family.parameters[0] for family in families]
        if not plate or plate[0] not in free_symbols(rates[0]):
            rate = tidy(multiply(count, *rates) if plate else add(*rates))
            return of_family((wanted["min"],), Family("Exponential", (rate,)))
    piece = _shared(leaves) if plate or len(leaves) > 2 else None
    return _order_statistics(scope, wanted, piece, count) if piece else None


def _shared(leaves: Sequence[Factor]) -> Piece | None:
    """The one density that they all have, at ONE_VALUE."""
    if any(leaf.kind != CONTINUOUS or leaf.pieces[1:] or leaf.cases != [None] or leaf.proportional for leaf in leaves):
        return None
    pieces = {renamed(replace(leaf.pieces[0], family=None), {member_of(leaf): ONE_VALUE}) for leaf in leaves}
    piece, plate = pieces.pop(), leaves[0].plate
    return None if pieces or (plate and plate[0] in free_symbols(both(piece.region, piece.formula))) else piece


def _order_statistics(scope: Scope, wanted: Mapping[str, Variable], piece: Piece, count: Term) -> Factor | None:
    """n f F^(n - 1) for one and n (n - 1) f f F^(n - 2) for both, where F is the probability of lying within them."""
    variables = tuple(wanted.values())
    names = (*variables, *random_names(piece.formula, piece.region))
    symbols: dict[Term, Term] = {name: Symbol(f" {place}") for place, name in enumerate(names)}
    at = [renamed(piece, {ONE_VALUE: variable}) for variable in variables]
    ordered = Relation(wanted["min"], "<", wanted["max"]) if len(wanted) == 2 else None
    region = both(*(each.region for each in at), ordered)
    interior = (replace(e, operator=e.operator[0]) if isinstance(e, Relation) else e for e in conjuncts(region))
    inside = scope.assuming(*(substitute(edge, symbols) for edge in interior))
    within = (Relation(ONE_VALUE, "<" if end == "max" else ">", variable) for end, variable in wanted.items())
    found = cells(
        inside, substitute(both(piece.region, *within), symbols), [ONE_VALUE], [symbols[v] for v in variables]
    )
    if len(found) != 1 or found[0].conditions:
        return None
    limits = Span(found[0].limits[0].low, found[0].limits[0].high)
    area = integrated(inside, Iterated("integral", substitute(piece.formula, symbols), ONE_VALUE, limits), False)
    if pending(area.result) or area.needs:
        return None
    ways = [count, subtract(count, ONE)][: len(wanted)]
    others = Power(
        substitute(area.result, {s: name for name, s in symbols.items()}), subtract(count, number(len(wanted)))
    )
    return Factor(variables, (), (Piece(multiply(*ways, others, *(each.formula for each in at)), region),), CONTINUOUS)
