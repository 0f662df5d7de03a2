"""The product of a setting's factors, in parts: one for each choice of a listed value and of a piece of a formula."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import prod

from msgspec.structs import replace

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import length
from symprob.algebra.symbolic import NoSpelling
from symprob.kernel.conditions import conditions
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.factors import CONTINUOUS, LISTED, MOST_LISTED, WHOLE, Factor, Piece, member_of, uncovered
from symprob.kernel.joint.families import folded, ranges
from symprob.kernel.joint.model import Model, unsupported
from symprob.kernel.joint.parts import ChangeOfVariable, Integrand, Part, smooth
from symprob.kernel.joint.reading import density, is_atom, mentioned, pinned, random_floors, random_length, spelt_out
from symprob.kernel.joint.setting import Setting
from symprob.terms.build import ONE, SURE, ZERO, add, both, conjuncts, in_integers, lower, negate, probability
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    Call,
    Event,
    Iterated,
    Name,
    Named,
    Not,
    Power,
    Relation,
    Run,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.statements import ForEach
from symprob.terms.tree import free_symbols, random_names, substitute
from symprob.terms.wording import Phrase

FEW_VALUES = 21
AMBIGUOUS = Phrase(
    "conditioning on {event}, which has probability 0, is ambiguous: give one quantity a value, as in X - Y = 0",
    "условие {event} имеет вероятность 0 и неоднозначно: задайте значение одной величины, например X - Y = 0",
    "以零概率事件 {event} 为条件有歧义：请给出某个量的取值，例如 X - Y = 0",
)
NOT_REAL = Phrase(
    "{quantity} may be negative, and then has no real root or logarithm",
    "величина {quantity} может быть отрицательной, и тогда её корень или логарифм не определён",
    "{quantity} 可能为负，此时其根式或对数没有实数值",
)
POLE = Phrase(
    "the divisor {divisor} may be 0 with positive probability",
    "делитель {divisor} может быть равен 0 с положительной вероятностью",
    "除数 {divisor} 可能以正概率等于 0",
)
Point = dict[Term, Term]


class Integrands:
    """Each variable is `fixed` at a value, or runs through its `listed` values, or has one of the `symbols`.

    `events` make the region, `observed` are values of continuous quantities, and `data` is asked of a run's values.
    """

    def __init__(self, model: Model, found: Setting, scope: Scope) -> None:
        self.model, self.found = model, found
        for meaning in (meaning for factor in found.factors for meaning in factor.stands_for):
            if any(map(random_length, mentioned(spelt_out(meaning)))):
                raise unsupported(meaning)
        self.fixed: Point = {}
        self.events: list[Term] = list(found.asked)
        self.observed: list[Relation] = []
        self.data: dict[Term, None] = {}
        for part in (*found.given, *found.points):
            self._observe(part)
        variables = [v for factor in reversed(found.factors) for v in factor.variables if v not in self.fixed]
        self.listed = {variable: values for variable in variables if (values := self._listed(variable))}
        self.symbols: dict[Term, Symbol] = {}
        for variable in (variable for variable in variables if variable not in self.listed):
            if isinstance(variable, Run):
                raise unsupported(variable)
            self.symbols[variable] = self._fresh(self._meaning(variable))
        integers = [symbol for variable, symbol in self.symbols.items() if found.kind(model, variable) == WHOLE]
        integers += self._count_steps()
        self.data |= dict.fromkeys(map(in_integers, self._whole_extremes()))
        self.scope = scope.without(self.symbols.values()).assuming(*map(in_integers, integers), *self.data)

    def _fresh(self, quantity: Term) -> Symbol:
        return self.model.symbol(quantity, [*free_symbols(Values(self.found.terms)), *self.symbols.values()])

    def _meaning(self, variable: Term) -> Term:
        made = (factor for factor in self.found.factors if factor.stands_for and variable in factor.variables)
        return next((factor.stands_for[factor.variables.index(variable)] for factor in made), variable)

    def _count_steps(self) -> list[Symbol]:
        """Each floor(u) becomes a whole number j to be summed over, outermost, with j <= u < j + 1."""
        formulas = (piece.formula for factor in self.found.factors if not factor.plate for piece in factor.pieces)
        moving = [
            s
            for s in random_floors(*self.found.terms, *formulas)
            if not self.symbols.keys().isdisjoint(random_names(s))
        ]
        for step in moving:
            self.symbols[step] = self._fresh(Variable("J"))
            self.events += [Relation(step, "<=", step.arguments[0]), Relation(step.arguments[0], "<", add(step, ONE))]
        self.symbols = {name: self.symbols[name] for name in (*moving, *self.symbols)}
        return [self.symbols[step] for step in moving]

    def _whole_extremes(self) -> Iterator[Term]:
        """The least and the greatest of observed counts, where these bound a parameter."""
        for factor in (factor for factor in self.found.factors if factor.plate and factor.kind == WHOLE):
            bounds = random_names(*(piece.region for piece in factor.pieces))
            if isinstance(run := self.fixed.get(factor.variables[0]), Run) and set(bounds) & set(factor.parents):
                yield from (Call(name, (run,)) for name in ("min", "max"))

    def _observe(self, part: Term) -> None:
        pair = pinned(part)
        if pair and isinstance(pair[0], Variable | Event | Run) and pair[0] not in self.fixed:
            name, value = pair
            self.fixed[name] = value
            if self.found.kind(self.model, name) == WHOLE and constant(value) is not None:
                self.events.append(in_integers(value))
        elif (
            not isinstance(part, Relation)
            or part.operator != "="
            or is_atom(part.left, part.right)
            or not self.found.is_continuous(self.model, part)
        ):
            self.events.append(part)
        elif pair:
            self.observed.append(Relation(pair[0], "=", pair[1]))
        else:
            raise GaveUp(AMBIGUOUS(event=part))

    def _listed(self, variable: Term) -> list[Term]:
        """Its values, if it has a table, is a coin, or is one of a few counts that bound a continuous variable."""
        factors = self.found.factors
        factor = next(factor for factor in factors if variable in factor.variables)
        if factor.kind == LISTED:
            if not (values := self.model.listed(variable) or factor.values) or isinstance(variable, Run):
                raise unsupported(self._meaning(variable))
            return values
        if factor.pieces and all(piece.family and piece.family.name == "Bernoulli" for piece in factor.pieces):
            return [ONE, ZERO]
        regions = (piece.region for other in factors if other.kind == CONTINUOUS for piece in other.pieces)
        few = 0 < len(self.model.domains.get(variable, ())) < FEW_VALUES
        return self.model.listed(variable) if few and variable in random_names(*regions) else []

    def parts(self) -> Iterator[Part]:
        if prod(map(len, self.listed.values())) > MOST_LISTED:
            raise unsupported(Values(tuple(self.listed)))
        change = ChangeOfVariable(self.scope, {symbol: self._meaning(name) for name, symbol in self.symbols.items()})
        for values in product(*self.listed.values()):
            at: Point = self.fixed | self.symbols | dict(zip(self.listed, values, strict=True))
            observed = [replace(each, left=substitute(each.left, at)) for each in self.observed]
            for part in self._products(at):
                tied: list[Relation] = []
                for total in (substitute(add(*f.variables), at) for f in self.found.factors if f.on_simplex):
                    if change.free_in(total, part):
                        tied.append(Relation(total, "=", ONE))
                    elif free_symbols(total).isdisjoint((*self.found.arguments, *self.found.loose)):
                        # All the variables of a simplex are given: it is enough that they lie on it.
                        part = part.within(Relation(total, "=", ONE))
                for changed in change.observe(part, [*observed, *tied]):
                    yield from smooth(changed)

    def _products(self, at: Point) -> Iterator[Part]:
        factors, region = self.found.factors, substitute(both(*self.events), at)
        if not self.scope.possible(region):
            return
        for choice in product(*(list(self._pieces(factor, at)) for factor in factors)):
            if not self.scope.possible(within := both(region, *(where for where, _ in choice))):
                continue
            self._refuse_unreal(within, at)
            self._refuse_poles(within, at)
            if None in (formulas := [formula for _, formula in choice]):
                raise NotDetermined((), factors[formulas.index(None)].variables)
            names = tuple(self._name(factor, at) for factor in factors)
            integrand = Integrand(substitute(self.found.integrand, at), names, tuple(filter(None, formulas)))
            yield Part(within, integrand, tuple(self.symbols.values()))

    def _refuse_unreal(self, region: Term, at: Point) -> None:
        """An inequality is solved as if its roots and logarithms were real, so they must be."""
        for condition in conditions(Values((*self.events, *self.observed))):
            if isinstance(condition, Relation) and condition.operator != "!=" and random_names(condition):
                negative = substitute(Relation(condition.left, "<", ZERO), at)
                if self.scope.possible(both(region, negative)):
                    raise GaveUp(NOT_REAL(quantity=condition.left))

    def _refuse_poles(self, region: Term, at: Point) -> None:
        """A sum must not skip a whole value at which the quantity divides by 0."""
        counts = set(filter(self.scope.is_whole, self.symbols.values()))
        for condition in conditions(self.found.integrand):
            if isinstance(condition, Relation) and condition.operator == "!=":
                divisor = substitute(condition.left, at)
                if free_symbols(divisor) and free_symbols(divisor) <= counts:
                    with suppress(Unsolved, NoSpelling):
                        zeros = self.scope.cases(both(region, Relation(divisor, "=", ZERO)))
                        if self.scope.expression(divisor).is_polynomial() and next(zeros, None) is not None:
                            raise GaveUp(POLE(divisor=condition.left))

    def _pieces(self, factor: Factor, at: Point) -> Iterator[tuple[Term, Term | None]]:
        """Each piece's region and formula. Where the facts give none, the formula is None."""
        if not factor.pieces:
            raise unsupported(self._meaning(factor.variables[0]))
        for place, piece in enumerate(factor.pieces):
            where = substitute(both(piece.given, *self._implied(piece)), at)
            if not self.scope.possible(where):
                continue
            if factor.plate:
                inside, formula = self._plate(factor, piece, at)
            else:
                inside, formula = substitute(piece.region, at), folded(substitute(piece.formula, at))
                inside = both(inside, *self._off_shared_edges(factor, place, at))
            if constant(formula) != 0:
                yield both(where, inside), formula
        if (rest := uncovered(factor)) is not None and self.model.node(rest):
            yield substitute(rest, at), None

    def _off_shared_edges(self, factor: Factor, place: int, at: Point) -> Iterator[Term]:
        """An observed value on the edge between two pieces of a density counts once, in the first."""
        piece = factor.pieces[place]
        if factor.kind == CONTINUOUS and (
            self.observed or not self.fixed.keys().isdisjoint(random_names(piece.region))
        ):
            for other in (other for other in factor.pieces[:place] if other.given == piece.given):
                if self.scope.possible(substitute(both(piece.region, other.region), at)):
                    yield negate(substitute(other.region, at))

    def _implied(self, piece: Piece) -> Iterator[Term]:
        """The ranges of those of a family's parameters that have no factor here to say so."""
        for condition in ranges(piece.family) if piece.family else ():
            names = random_names(condition)
            if names and self.found.variables.isdisjoint(names) and condition.operator != "in":
                yield condition

    def _plate(self, factor: Factor, piece: Piece, at: Point) -> tuple[Term, Term]:
        """A whole run of observations. A bound on each of them is a bound on their least or greatest."""
        assert factor.plate
        (index, span), values = factor.plate, at[factor.variables[0]]
        alone = sum(other.given == piece.given for other in factor.pieces) == 1
        if not (alone and isinstance(values, Run) and (values.first.index, values.last.index) == (span.low, span.high)):
            raise unsupported(values)
        one = Symbol(values.first.name, index)
        inner = at | {member_of(factor): one}
        moving = {value for value in at.values() if isinstance(value, Symbol)}
        region = []
        for condition in conjuncts(substitute(piece.region, inner)):
            assert isinstance(condition, Relation)
            if moving.isdisjoint(free_symbols(condition)):
                # Where the values are left open, it does not matter that one of them might lie on an edge.
                edge = (
                    factor.kind == CONTINUOUS
                    and values in (*self.found.loose, *self.found.arguments)
                    and condition.operator in ("<=", ">=")
                )
                self.data[
                    ForEach(replace(condition, operator=condition.operator[0]) if edge else condition, index, span)
                ] = None
            elif one in (condition.left, condition.right) and condition.operator[0] in "<>":
                greatest = (condition.left == one) == ("<" in condition.operator)
                region.append(substitute(condition, {one: Call("max" if greatest else "min", (values,))}))
            else:
                raise unsupported(condition)
        if index in free_symbols(both(*region)):
            raise unsupported(both(*region))
        formula = folded(substitute(piece.formula, inner))
        if index not in free_symbols(formula):
            return both(*region), Power(formula, length(span))
        return both(*region), Iterated("prod", formula, index, span)

    def _name(self, factor: Factor, at: Point) -> Term:
        """Such as P(K = k | theta) or density(theta)."""
        if factor.plate:
            values, member = at[factor.variables[0]], member_of(factor)
            assert isinstance(values, Run)
            at = at | {member: Symbol(values.first.name, factor.plate[0])}
            return Iterated("prod", self._name(replace(factor, variables=(member,), plate=None), at), *factor.plate)

        def said(variable: Term) -> Term:
            value, meaning = at[variable], self._meaning(variable)
            if isinstance(variable, Event):
                return variable if value == SURE else negate(variable)
            kind = factor.kind if variable in factor.variables else self.found.kind(self.model, variable)
            bare = kind == CONTINUOUS and isinstance(meaning, Name | Named) and value == lower(meaning)
            return meaning if bare else Relation(meaning, "=", value)

        known = [parent for parent in factor.parents if parent in at]
        own, parents = (_shortened([said(name) for name in names]) for names in (factor.variables, known))
        if factor.kind == CONTINUOUS:
            return density(own, *parents, factor.after)
        return probability(both(*own), *parents, factor.after)


def _shortened(parts: list[Term]) -> list[Term]:
    """Of the events of a partition, only the one that happens."""
    happening: list[Term] = [part for part in parts if isinstance(part, Event)]
    events = all(isinstance(part, Event | Not) for part in parts)
    return happening if events and len(parts) > 2 and len(happening) == 1 else parts
