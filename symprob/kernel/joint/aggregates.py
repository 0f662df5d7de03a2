"""Sums, least and greatest values of independent variables, each as one variable with a distribution of its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from symprob.algebra.calculus.integration import integrated
from symprob.algebra.calculus.limits import cells
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.calculus.simplifying import pending, simplified
from symprob.algebra.iterated import length
from symprob.algebra.tidy import tidy
from symprob.kernel.families import moments, square, summed
from symprob.kernel.joint.factors import CONTINUOUS, LISTED, Factor, Piece, member_of, of_family
from symprob.kernel.joint.model import unsupported
from symprob.kernel.joint.reading import run_of
from symprob.kernel.linearity import Linear, combined, linear
from symprob.terms.build import ONE, ZERO, add, both, conjuncts, multiply, number, subtract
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
    Span,
    Sum,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.tree import children, free_symbols, map_children, random_names, substitute, walk


def aggregated(scope: Scope, query: Values, factors: list[Factor]) -> tuple[Values, list[Factor]]:
    """With each aggregate that is the only way in which the query uses its variables put in their place."""
    for part in dict.fromkeys(walk(query)):
        run = run_of(part)
        members = (
            [run] if run else list(part.arguments) if isinstance(part, Call) and part.name in ("min", "max") else []
        )
        if not (leaves := _leaves(members, factors)):
            continue
        new = Variable(f" {abs(hash(part))}")
        rest = substitute(query, {part: new})
        made = _plate_sum(new, leaves[0]) if isinstance(part, Iterated) else _extreme(scope, new, part, leaves)
        if made and set(members).isdisjoint(walk(rest)):
            query, factors = _replaced(rest, factors, leaves, replace(made, stands_for=part))
        elif run:
            raise unsupported(part)
    for form in list(_forms(query)):
        query, factors = _with_sum(scope, form, query, factors) or (query, factors)
    return query, factors


def _leaves(members: Sequence[Term], factors: list[Factor]) -> list[Factor]:
    """The members' factors, if each has one to itself and nothing depends on it."""
    own = {factor.variables: factor for factor in factors}
    parents = {parent for factor in factors for parent in factor.parents}
    if all((member,) in own and member not in parents for member in members) and len(set(members)) == len(members):
        return [own[member,] for member in members]
    return []


def _replaced(query: Term, factors: list[Factor], leaves: list[Factor], made: Factor) -> tuple[Values, list[Factor]]:
    assert isinstance(query, Values)
    parents = tuple(dict.fromkeys(parent for leaf in leaves for parent in leaf.parents))
    return query, [replace(made, parents=parents), *(factor for factor in factors if factor not in leaves)]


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


def _extreme(scope: Scope, new: Variable, part: Term, leaves: list[Factor]) -> Factor | None:
    """The least of exponential variables; else the least or greatest of alike ones, with density n f F^(n - 1)."""
    assert isinstance(part, Call)
    first = leaves[0]
    count = length(first.plate[1]) if first.plate else number(len(leaves))
    if first.plate and first.plate[0] in free_symbols(first.family or Values(())):
        return None
    if part.name == "min" and all(leaf.family and leaf.family.name == "Exponential" for leaf in leaves):
        rates = [leaf.family.parameters[0] for leaf in leaves if leaf.family]
        return of_family(
            (new,), Family("Exponential", (tidy(multiply(count, *rates) if first.plate else add(*rates)),))
        )
    x, t = Symbol(" x"), Symbol(" t")
    if any(
        leaf.kind != CONTINUOUS or len(leaf.pieces) != 1 or leaf.cases != [None] or leaf.proportional for leaf in leaves
    ):
        return None
    shapes = {
        substitute(Values((leaf.pieces[0].formula, leaf.pieces[0].region)), {member_of(leaf): x}) for leaf in leaves
    }
    if len(shapes) > 1 or (not first.plate and len(leaves) < 3):
        return None
    names: dict[Term, Term] = {parent: Symbol(f" {i}") for i, parent in enumerate(first.parents)}
    density, region = children(substitute(shapes.pop(), names))
    if first.plate and first.plate[0] in free_symbols(density):
        return None
    edges = conjuncts(substitute(region, {x: t}))
    inside = scope.assuming(*(replace(e, operator=e.operator[0]) if isinstance(e, Relation) else e for e in edges))
    side = Relation(x, "<" if part.name == "max" else ">", t)
    found = cells(inside, both(region, side), [x], [t])
    if len(found) != 1 or found[0].conditions:
        return None
    limit = found[0].limits[0]
    area = integrated(inside, Iterated("integral", density, x, Span(limit.low, limit.high)), False)
    if pending(area.result) or area.needs:
        return None
    whole = multiply(count, Power(area.result, subtract(count, ONE)), density)
    back: dict[Term, Term] = {x: new, t: new} | {symbol: parent for parent, symbol in names.items()}
    return Factor((new,), (), (Piece(substitute(whole, back), substitute(region, back)),), CONTINUOUS)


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


def _with_sum(scope: Scope, form: Linear, query: Values, factors: list[Factor]) -> tuple[Values, list[Factor]] | None:
    leaves = [leaf for part in form for leaf in _leaves([part], factors) if all(p.family for p in leaf.pieces)]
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
    new = Variable(f" {abs(hash(tuple(weights.items())))}")
    made = []
    for pieces in zip(*(leaf.pieces for leaf in leaves), strict=True):
        scaled = [_scaled(p.family, weight) for p, weight in zip(pieces, weights.values(), strict=True) if p.family]
        if (family := summed(scaled, lambda terms: tidy(add(*terms)))) is None:
            return None
        plain = (p if random_names(p) else simplified(scope, p) for p in family.parameters)
        made.append(of_family((new,), Family(family.name, tuple(plain)), pieces[0].given))
    rest = _through(scope, query, weights, new)
    if not weights.keys().isdisjoint(walk(rest)):
        return None
    meaning = substitute(combined(weights), {leaf.variables[0]: leaf.stands_for for leaf in leaves if leaf.stands_for})
    whole = replace(made[0], pieces=tuple(factor.pieces[0] for factor in made), stands_for=meaning)
    return _replaced(rest, factors, leaves, whole)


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
