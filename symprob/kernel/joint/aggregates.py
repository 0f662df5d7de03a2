"""Sums, least and greatest values of independent variables, each as one variable with a distribution of its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from symprob.algebra.calculus.scope import Scope
from symprob.algebra.calculus.simplifying import simplified
from symprob.algebra.iterated import length
from symprob.algebra.tidy import tidy
from symprob.kernel.joint.extremes import extremes
from symprob.kernel.joint.factors import LISTED, Factor, of_family
from symprob.kernel.joint.families import moments, square, summed
from symprob.kernel.joint.linearity import Linear, combined, linear
from symprob.kernel.joint.model import unsupported
from symprob.kernel.joint.reading import both_extremes, run_of
from symprob.terms.build import ONE, TWO, ZERO, add, multiply, subtract
from symprob.terms.nodes import (
    Call,
    Family,
    Iterated,
    Label,
    Negative,
    Power,
    Product,
    Ratio,
    Relation,
    Sum,
    Term,
    Variable,
)
from symprob.terms.tree import children, free_symbols, map_children, random_names, substitute, subterms, walk

MOST_SQUARES = 3
"""So many squares of normal variables are integrated as they stand."""


def aggregated(scope: Scope, query: Term, factors: list[Factor]) -> tuple[Term, list[Factor]]:
    """With each aggregate that is the only way in which the query uses its variables put in their place."""
    squares = [power for power in subterms(query, Power) if power.exponent == TWO and len(random_names(power)) == 1]
    for part in (*subterms(query, Iterated, Call), *squares * (len(squares) > MOST_SQUARES)):
        run = run_of(part)
        if not (leaves := _leaves(members := [run] if run else _members(part), factors)):
            continue
        parts = both_extremes(query, run) if run and isinstance(part, Call) else []
        new: dict[Term, Variable] = {each: _made_up(each) for each in parts} or {part: _made_up(part)}
        if isinstance(part, Call):
            made = extremes(scope, {each.name: new[each] for each in parts or [part]}, leaves)
        else:
            made = _plate_sum(new[part], leaves[0]) if run else _square(scope, new[part], part, leaves[0])
        if made and set(members).isdisjoint(walk(rest := substitute(query, new))):
            query, factors = rest, _replaced(factors, leaves, replace(made, stands_for=tuple(new)))
        elif run:
            raise unsupported(part)
    for form in list(_forms(query)):
        query, factors = _with_sum(scope, form, query, factors) or (query, factors)
    return query, factors


def _made_up(meaning: object) -> Variable:
    """A name that no user can write."""
    return Variable(f" {abs(hash(meaning))}")


def _members(part: Term) -> list[Term]:
    if isinstance(part, Call) and part.name in ("min", "max"):
        return list(part.arguments)
    return random_names(part) if isinstance(part, Power) else []


def _square(scope: Scope, new: Variable, power: Term, leaf: Factor) -> Factor | None:
    """The square of a normal variable that is centred: chi-squared on one degree of freedom, up to scale."""
    [variable], form = leaf.variables, linear(children(power)[0])
    if not leaf.family or leaf.family.name != "Normal" or leaf.parents or form.keys() - {variable, ONE}:
        return None
    mean, variance = _scaled(leaf.family, form.get(variable, ZERO)).parameters
    if not (scope.equal(add(mean, form.get(ONE, ZERO)), ZERO) and scope.holds(Relation(variance, ">", ZERO))):
        return None
    return of_family((new,), Family("Gamma", (Ratio(ONE, TWO), simplified(scope, Ratio(ONE, multiply(TWO, variance))))))


def _childless(factors: list[Factor]) -> dict[Term, Factor]:
    """The variables that have a factor to themselves, and on which nothing depends."""
    parents = {parent for factor in factors for parent in factor.parents}
    return {f.variables[0]: f for f in factors if len(f.variables) == 1 and f.variables[0] not in parents}


def _leaves(members: Sequence[Term], factors: list[Factor]) -> list[Factor]:
    own = _childless(factors) if members else {}
    return [own[member] for member in members] if len(own.keys() & members) == len(members) else []


def _replaced(factors: list[Factor], leaves: list[Factor], made: Factor) -> list[Factor]:
    parents = tuple(dict.fromkeys(parent for leaf in leaves for parent in leaf.parents))
    gone = set(leaves)
    return [replace(made, parents=parents), *(factor for factor in factors if factor not in gone)]


def _plate_sum(new: Variable, plate: Factor) -> Factor | None:
    assert plate.plate
    index, span = plate.plate
    count = length(span)

    def total(terms: Sequence[Term]) -> Term:
        return (
            Iterated("sum", terms[0], index, span)
            if index in free_symbols(terms[0])
            else tidy(multiply(count, terms[0]))
        )

    families = [piece.family and summed([piece.family], total) for piece in plate.pieces]
    if all(family and index not in free_symbols(family) for family in families):
        made = [of_family((new,), f, piece.given) for f, piece in zip(families, plate.pieces, strict=True) if f]
        return replace(made[0], pieces=tuple(factor.pieces[0] for factor in made))
    each = plate.family and moments(plate.family)
    if plate.kind == LISTED and plate.cases == [None] and Label not in map(type, plate.values):
        weighted = [(piece.formula, value) for piece, value in zip(plate.pieces, plate.values, strict=True)]
        mean = tidy(add(*(multiply(p, value) for p, value in weighted)))
        each = mean, tidy(add(*(multiply(p, square(subtract(value, mean))) for p, value in weighted)))
    return Factor((new,), (), (), plate.kind, moments=(total(each[:1]), total(each[1:]))) if each else None


def _forms(term: Term) -> Iterator[Linear]:
    """The largest linear forms in the term."""
    if isinstance(term, Relation) and term.operator != "in" and random_names(term.left) and random_names(term.right):
        term = subtract(term.left, term.right)
    form: Linear = linear(term) if isinstance(term, Sum | Product | Ratio | Negative) else {term: ONE}
    if list(form) != [term]:
        yield form
    for part in form:
        for child in children(part):
            yield from _forms(child)


def _with_sum(scope: Scope, form: Linear, query: Term, factors: list[Factor]) -> tuple[Term, list[Factor]] | None:
    own = _childless(factors)
    leaves = [own[part] for part in form if part in own and all(piece.family for piece in own[part].pieces)]
    if not leaves or len({tuple(leaf.cases) for leaf in leaves}) > 1 or not leaves[0].pieces:
        return None
    names = {piece.family.name for leaf in leaves for piece in leaf.pieces if piece.family}
    weights = {leaf.variables[0]: form[leaf.variables[0]] for leaf in leaves}
    if names != {"Normal"}:
        if len(set(weights.values())) > 1:
            return None
        weights = dict.fromkeys(weights, ONE)
    elif not all(scope.holds(Relation(weight, "!=", ZERO)) for weight in weights.values()):
        return None
    if len(leaves) == 1 and not (leaves[0].stands_for and ONE not in weights.values()):
        return None
    new = _made_up(tuple(weights.items()))
    made = []
    for pieces in zip(*(leaf.pieces for leaf in leaves), strict=True):
        scaled = [_scaled(p.family, weight) for p, weight in zip(pieces, weights.values(), strict=True) if p.family]
        if (family := summed(scaled, lambda terms: tidy(add(*terms)))) is None:
            return None
        plain = (p if random_names(p) else simplified(scope, p) for p in family.parameters)
        made.append(of_family((new,), Family(family.name, tuple(plain)), pieces[0].given))
    rest = _through(scope, query, weights, new)
    if used := weights.keys() & walk(rest):
        return _with_sum(scope, {v: w for v, w in form.items() if v not in used}, query, factors)
    meaning = substitute(
        combined(weights), {leaf.variables[0]: leaf.stands_for[0] for leaf in leaves if leaf.stands_for}
    )
    whole = replace(made[0], pieces=tuple(factor.pieces[0] for factor in made), stands_for=(meaning,))
    return rest, _replaced(factors, leaves, whole)


def _scaled(family: Family, weight: Term) -> Family:
    if weight == ONE:
        return family
    mean, variance = family.parameters
    return Family(family.name, (tidy(multiply(weight, mean)), tidy(multiply(tidy(square(weight)), variance))))


def _through(scope: Scope, term: Term, weights: Linear, new: Variable) -> Term:
    """The term with each multiple of the weighted sum in it written with the new variable."""
    if weights.keys().isdisjoint(walk(term)):
        return term
    if isinstance(term, Relation) and term.operator != "in" and random_names(term.left) and random_names(term.right):
        return Relation(_through(scope, subtract(term.left, term.right), weights, new), term.operator, ZERO)
    form = linear(term) if isinstance(term, Sum | Product | Ratio | Negative) else {}
    if weights.keys() <= form.keys():
        ratios = [tidy(Ratio(form[variable], weight)) for variable, weight in weights.items()]
        if all(scope.equal(ratio, ratios[0]) for ratio in ratios[1:]):
            others = {_through(scope, p, weights, new): c for p, c in form.items() if p not in weights}
            return combined({new: ratios[0]} | others)
    return map_children(term, lambda child: _through(scope, child, weights, new))
