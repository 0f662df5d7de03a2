"""A witness that facts which leave a joint distribution open leave a quantity open too.

Probability is moved between the four corners of a rectangle in two variables. That changes no distribution that
omits either variable, so every fact still holds; the quantity changes unless it is additive across the corners.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product
from random import Random

from msgspec.structs import replace

from symprob.algebra.approximate import magnitude
from symprob.algebra.calculus.scope import symbols_in
from symprob.algebra.evaluate import NotRational, constant, evaluate, truth
from symprob.answers.densities.standing import Standing
from symprob.kernel.definedness import defined
from symprob.kernel.joint.determinacy import NotDetermined, pinned_by
from symprob.kernel.joint.factors import CONTINUOUS, LISTED, WHOLE, Factor
from symprob.kernel.joint.integrands import Point
from symprob.kernel.joint.model import Model
from symprob.kernel.joint.reading import is_bare, mentioned, pinned, spelt_out
from symprob.terms.build import ONE, SURE, TWO, ZERO, both, conjuncts, either, in_integers, multiply, negate, number
from symprob.terms.clock import seconds_left
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import If, Power, Probability, Relation, Run, Statistic, Symbol, Term, Values, Variable
from symprob.terms.statements import Independent
from symprob.terms.tree import substitute, walk

TRIES = 300
MOST_CASES = 16


def missing_independence(model: Model, quantity: Probability | Statistic) -> Independent | None:
    """The statement to add, if the quantity is shown to depend on how two variables are related."""
    quantity = spelt_out(model.solved(quantity))  # type: ignore[assignment]
    names = sorted(model.ancestors(mentioned(quantity)), key=repr)
    factors = list(dict.fromkeys(factor for name in names if (factor := model.factor(name))))
    if any(isinstance(name, Run) for name in names) or any(is_bare(part) for part in conjuncts(quantity.given)):
        return None
    if isinstance(quantity, Statistic) and quantity.name in ("median", "quantile", "map"):
        return None  # probability can be moved without moving these
    for pair in combinations(mentioned(quantity), 2):
        if _unconstrained(model, pair, names, factors) and _sensitive(model, quantity, pair, names, factors):
            asked = [
                name
                for name in mentioned(quantity)
                if name in pair or _unconstrained(model, (pair[0], name), names, factors)
            ]
            parents = tuple(
                dict.fromkeys(p for f in factors for p in f.parents if not set(f.variables).isdisjoint(pair))
            )
            return Independent(tuple(name for name in asked if name not in parents), None, parents)
    return None


def _unconstrained(model: Model, pair: Sequence[Term], names: Sequence[Term], factors: Sequence[Factor]) -> bool:
    """Whether no fact is about both variables, even by way of what lies below them."""
    if any(set(pair) <= {*factor.variables, *factor.parents} for factor in factors):
        return False
    for claim in (*model.independences, *model.networks, *model.others, *model.restrictions):
        about = mentioned(claim)
        if set(pair) <= {*about, *model.ancestors(name for name in about if name not in names)}:
            return False
        if any(isinstance(name, Run) for name in about):
            return False
    return True


def _measured(quantity: Probability | Statistic) -> Term:
    """Something whose expectation the quantity goes with."""
    if isinstance(quantity, Probability):
        return If(quantity.event, ONE, ZERO)
    events = [
        If(part, ONE, ZERO) if not is_bare(part) else part
        for part in quantity.arguments[: 1 if quantity.name == "quantile" else None]
    ]
    term = multiply(*events)
    return term if quantity.name in ("E", "Cov") else Power(term, TWO)


def _sensitive(
    model: Model,
    quantity: Probability | Statistic,
    pair: Sequence[Term],
    names: Sequence[Term],
    factors: Sequence[Factor],
) -> bool:
    support = both(*(either(*(both(p.given, p.region) for p in factor.pieces)) for factor in factors))
    measured, given = _measured(quantity), quantity.given or SURE
    formulas = (piece.formula for factor in factors for piece in factor.pieces)
    base = next(model.scope.examples(symbols_in(support, quantity, *formulas), SURE), {})
    pools = _pools(model, names, support, quantity, base)
    if not all(pools.values()):
        return False
    # A value in the support may still have no probability to move, as 0 has none under Bernoulli(1).
    pieces = (p for f in factors for p in f.pieces if f.kind != CONTINUOUS or not p.family)
    support = both(support, *(negate(both(p.given, p.region, Relation(p.formula, "=", ZERO))) for p in pieces))
    draw, ratios = Random(0), set()
    for _ in range(TRIES):
        seconds_left()
        point = base | {name: draw.choice(pool) for name, pool in pools.items()}
        corners = product(*((point[name], draw.choice(pools[name])) for name in pair))
        try:
            values = [_at(Values((support, given, measured)), point | dict(zip(pair, c, strict=True))) for c in corners]
        except (NotRational, ZeroDivisionError, TypeError):
            continue
        if None not in values:
            top, bottom = (sum(s * v[k] for s, v in zip((1, -1, -1, 1), values, strict=True) if v) for k in (0, 1))
            ratios |= {top / bottom} if bottom else set()
            if len(ratios) > 1 or (float(top) ** 2 > 1e-80 and not bottom):
                return True
    return False


def _at(terms: Values, point: Point) -> tuple[Fraction, Fraction] | None:
    """The measured quantity times the indicator of the condition, and that indicator; None outside the support."""

    def lookup(atom: Term) -> Fraction:
        if (value := magnitude(atom)) is None:
            raise NotRational(atom)
        return value

    support, given, measured = (substitute(term, point) for term in terms.members)
    if not truth(support, lookup):
        return None
    return (evaluate(measured, lookup), Fraction(1)) if truth(given, lookup) else (Fraction(0), Fraction(0))


def _pools(
    model: Model, names: Sequence[Term], support: Term, quantity: Probability | Statistic, base: Point
) -> dict[Term, list[Term]]:
    """Values to try for each variable, near where the quantity changes, with the symbols at `base`."""
    pools = {name: model.listed(name) if model.kind(name) == LISTED else [] for name in names}
    symbols: Point = {name: Symbol(f" {i}") for i, name in enumerate(names) if model.kind(name) != LISTED}
    scope = model.scope.without(base).assuming(
        *(in_integers(s) for name, s in symbols.items() if model.kind(name) == WHOLE)
    )
    listed = {name: pool[0] for name, pool in pools.items() if pool}
    observed = dict(filter(None, map(pinned, conjuncts(quantity.given))))
    event = quantity.event if isinstance(quantity, Probability) else SURE
    draw = Random(1)
    for region in (support, both(support, event), both(support, negate(event)), both(support, quantity.given)):
        for point in islice(scope.examples(symbols.values(), substitute(region, base | listed | symbols)), 12):
            for name, symbol in symbols.items():
                value = constant(point[symbol]) or magnitude(point[symbol]) or Fraction(0)
                # Off any boundary, where a continuous variable has no probability to move.
                jitter = Fraction(draw.randrange(1, 10**6), 10**9) if model.kind(name) == CONTINUOUS else 0
                pools[name].append(number(value + jitter))
    for name in observed.keys() & symbols.keys():
        pools[name] += [substitute(observed[name], base)] * len(pools[name])
    return pools


def depends_on(standing: Standing, asked: Probability | Statistic, lacking: Sequence[Term]) -> bool:
    """Whether the quantity changes with the value of variables that may have any distribution."""
    own = standing.model
    about = asked.arguments if isinstance(asked, Statistic) else ()
    if partial := list(filter(None, map(own.factor, lacking))):
        # The case that has no distribution counts, unless the question can tell it from the others.
        head, given = mentioned(replace(asked, given=None)), mentioned(asked.given or SURE)
        return all(set(f.parents).isdisjoint(head) and set(f.variables).isdisjoint(given) for f in partial)
    if any(name in about and name not in pinned_by(asked.given) for name in lacking):
        return True
    listed = [name for name in lacking if own.kind(name) == LISTED]
    bare = [name for name in lacking if name not in listed]
    cases = product(*([_having(name, value) for value in own.listed(name)] for name in listed))
    values = []
    for case in islice(cases, MOST_CASES):
        inner = replace(asked, given=both(asked.given, *case, *bare))
        with suppress(NotDetermined, GaveUp, ArithmeticError):
            if not standing.impossible(needed := tuple(defined(standing.hypotheses, inner))):
                values.append(standing.book(needed).value(inner).end)
    varying = {*bare, *map(own.symbol, bare)}
    if any(not varying.isdisjoint(walk(value)) for value in values):
        return True
    return any(value != values[0] and not own.scope.equal(value, values[0]) for value in values)


def _having(name: Term, value: Term) -> Term:
    return Relation(name, "=", value) if isinstance(name, Variable) else name if value == SURE else negate(name)
