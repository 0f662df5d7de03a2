"""Whether the stated formulas can be densities and masses: not negative, in range, and with no piece said twice."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from msgspec.structs import replace

from symprob.algebra.calculus.scope import Scope
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.expansion import expansion
from symprob.kernel.joint.factors import CONTINUOUS, LISTED, Factor, Piece
from symprob.kernel.joint.families import ranges
from symprob.kernel.joint.model import Model, per_model, unsupported
from symprob.kernel.joint.queries import alone
from symprob.kernel.joint.reading import mentioned
from symprob.kernel.joint.setting import Setting, setting
from symprob.terms.build import IMPOSSIBLE, INTEGERS, ONE, SURE, ZERO, add, both, either, negate, probability
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import If, Iterated, Record, Relation, Term
from symprob.terms.tree import contains, free_symbols, random_names, substitute


class Flaw(Record, frozen=True):
    """What is wrong with some claims, where the condition on symbols holds: the `culprit` is `negative`, is given
    `twice`, or is a `range` that is left.
    """

    claims: tuple[Term, ...]
    when: Term
    kind: str
    culprit: Term
    certain: bool = True


@per_model
def flaws(model: Model) -> list[Flaw]:
    """A flaw that is not `certain` is a formula whose sign could not be settled."""
    found: list[Flaw] = []
    for factor in dict.fromkeys(model.factors.values()):
        found += _of_formulas(model, factor)
    needs = {(c, f.claims) for f in model.factors.values() for p in f.pieces if p.family for c in _ranges(p)}
    for condition, claims in sorted([*needs, *((c, (c,)) for c in model.restrictions)], key=repr):
        if (when := _violated(model, condition)) != IMPOSSIBLE:
            priors = filter(None, map(model.factor, random_names(condition)))
            found.append(
                Flaw((*claims, *(claim for prior in priors for claim in prior.claims)), when, "range", condition)
            )
    return [flaw for flaw in found if model.scope.possible(flaw.when)]


def _ranges(piece: Piece) -> list[Term]:
    assert piece.family
    return [either(negate(piece.given), c) if piece.given and random_names(c) else c for c in ranges(piece.family)]


def _when(model: Model, found: Setting, event: Term) -> Term:
    """The condition on symbols for the event to have positive measure under the setting's factors."""
    result = expansion(model, replace(found, asked=(event,)), model.scope, 0, False)
    return _nonzero(result.formula)


def _nonzero(total: Term) -> Term:
    if isinstance(total, If):
        sides = ((total.condition, _nonzero(total.then)), (negate(total.condition), _nonzero(total.otherwise)))
        return either(*(both(condition, inner) for condition, inner in sides if inner != IMPOSSIBLE))
    return IMPOSSIBLE if total == ZERO else SURE


def _with_volume(model: Model, found: Setting, scope: Scope, region: Term) -> Term:
    """The condition on symbols for a region of one factor's variables and parents to have positive measure."""
    loose = {value: name for name, value in found.fixed.items() if value in found.loose and model.factor(name)}
    known = [substitute(each, loose) for each in scope.assumptions if not free_symbols(each).isdisjoint(loose)]
    inside = both(region, *(each for each in known if not (isinstance(each, Relation) and each.right == INTEGERS)))
    flat = [Factor((name,), (), (Piece(ONE, SURE),), model.kind(name)) for name in loose.values()]
    given = tuple(part for part in found.given if loose.keys().isdisjoint(free_symbols(part)))
    factors = (replace(found.factors[0], pieces=(Piece(ONE, inside),)), *flat)
    return _when(model, replace(found, factors=factors, given=given, loose=()), SURE)


def _of_formulas(model: Model, factor: Factor) -> Iterator[Flaw]:
    for case in factor.cases if not all(piece.family for piece in factor.pieces) else ():
        found, scope = alone(model, factor, case)
        own = found.factors[0]
        names = {name: model.symbol(name) for name in own.variables} | found.fixed
        for piece in own.pieces:
            inside = scope.assuming(substitute(piece.region, names)) if own.kind == CONTINUOUS else scope
            if not inside.holds(substitute(Relation(piece.formula, ">=", ZERO), names)):
                negative = both(piece.region, Relation(piece.formula, "<", ZERO))
                try:
                    yield Flaw(factor.claims, _with_volume(model, found, scope, negative), "negative", piece.formula)
                except GaveUp:
                    yield Flaw(factor.claims, negative, "negative", piece.formula, certain=False)
        for a, b in combinations(own.pieces, 2) if own.kind != LISTED else ():
            if (when := _with_volume(model, found, scope, both(a.region, b.region))) != IMPOSSIBLE:
                if scope.equal(substitute(a.formula, names), substitute(b.formula, names)):
                    raise unsupported(factor.claims[-1])
                yield Flaw(factor.claims, when, "twice", b.formula)


def _violated(model: Model, condition: Term) -> Term:
    """Where a condition on parameters fails with positive probability."""
    names = [] if contains(condition, Iterated) else mentioned(condition)
    if not names:
        return IMPOSSIBLE if free_symbols(condition) or model.scope.holds(condition) else SURE
    factors = [factor for name in names if (factor := model.factor(name))]
    if len(factors) < len(names):
        return IMPOSSIBLE
    if isinstance(condition, Relation) and condition.right == INTEGERS:
        return SURE if any(factor.kind == CONTINUOUS for factor in factors) else IMPOSSIBLE
    if not any(factor.on_simplex and condition == Relation(add(*factor.variables), "=", ONE) for factor in factors):
        with suppress(NotDetermined):
            return _when(model, setting(model, probability(negate(condition))), negate(condition))
    return IMPOSSIBLE
