"""Whether the stated formulas can be densities and masses: not negative, in range, and with no piece said twice."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from msgspec.structs import replace

from symprob.algebra.calculus.scope import Scope
from symprob.algebra.evaluate import constant
from symprob.kernel.families import ranges
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.expansion import expansion
from symprob.kernel.joint.factors import CONTINUOUS, LISTED, Factor, Piece
from symprob.kernel.joint.model import Model, per_model, unsupported
from symprob.kernel.joint.queries import alone
from symprob.kernel.joint.reading import mentioned
from symprob.kernel.joint.setting import Setting, setting
from symprob.terms.build import IMPOSSIBLE, INTEGERS, ONE, SURE, ZERO, add, both, either, negate, probability
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import If, Iterated, Record, Relation, Term
from symprob.terms.tree import free_symbols, random_names, substitute, walk
from symprob.terms.wording import Phrase, Sentence

NEGATIVE = Phrase(
    "The formula {formula} is negative on part of its region.",
    "Выражение {formula} отрицательно на части своей области.",
    "公式 {formula} 在其区域的一部分上为负。",
)
TWICE = Phrase(
    "Two different formulas are given on one region.",
    "На одной области заданы две разные формулы.",
    "同一区域上给出了两个不同的公式。",
)
OUT_OF_RANGE = Phrase(
    "{condition} is required, but fails with positive probability.",
    "Требуется {condition}, но это нарушается с положительной вероятностью.",
    "要求 {condition}，但它以正概率不成立。",
)


class Flaw(Record, frozen=True):
    """What is wrong with some claims, where the condition on symbols holds."""

    claims: tuple[Term, ...]
    when: Term
    what: Sentence
    certain: bool = True


@per_model
def flaws(model: Model) -> list[Flaw]:
    """A flaw that is not `certain` is a formula whose sign could not be settled."""
    found: list[Flaw] = []
    for factor in dict.fromkeys(model.factors.values()):
        found += _of_formulas(model, factor)
    needs = {(c, f.claims) for f in model.factors.values() for p in f.pieces if p.family for c in _ranges(p)}
    for condition, claims in sorted([*needs, *((c, (c,)) for c in model.restrictions)], key=repr):
        found += _of_range(model, condition, claims)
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
                what = NEGATIVE(formula=piece.formula)
                try:
                    yield Flaw(
                        factor.claims,
                        _with_volume(model, found, scope, both(piece.region, Relation(piece.formula, "<", ZERO))),
                        what,
                    )
                except GaveUp:
                    yield Flaw(factor.claims, both(piece.region, Relation(piece.formula, "<", ZERO)), what, False)
        for a, b in combinations(own.pieces, 2) if own.kind != LISTED else ():
            if (when := _with_volume(model, found, scope, both(a.region, b.region))) != IMPOSSIBLE:
                if scope.equal(substitute(a.formula, names), substitute(b.formula, names)):
                    raise unsupported(factor.claims[-1])
                yield Flaw(factor.claims, when, TWICE())


def _of_range(model: Model, condition: Term, claims: tuple[Term, ...]) -> Iterator[Flaw]:
    names = mentioned(condition) if not any(isinstance(part, Iterated) for part in walk(condition)) else []
    what = OUT_OF_RANGE(condition=condition)
    if not names:
        if not free_symbols(condition) and not model.scope.holds(condition):
            yield Flaw(claims, SURE, what)
        return
    if not all(map(model.factor, names)):
        return
    causes = (
        *claims,
        *(claim for name in names for factor in [model.factor(name)] if factor for claim in factor.claims),
    )
    if isinstance(condition, Relation) and condition.right == INTEGERS:
        if any(model.kind(name) == CONTINUOUS for name in names):
            yield Flaw(causes, SURE, what)
        return
    simplex = any(
        factor and factor.on_simplex and add(*factor.variables) == getattr(condition, "left", None)
        for factor in map(model.factor, names)
    )
    if simplex and constant(getattr(condition, "right", ZERO)) == 1:
        return
    with suppress(NotDetermined):
        yield Flaw(causes, _when(model, setting(model, probability(negate(condition))), negate(condition)), what)
