"""A setting as integrals and sums with their limits: once with each factor by its name, and once by its formula."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from math import prod

from msgspec.structs import replace

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.integration import calculated
from symprob.algebra.calculus.kinks import pieces
from symprob.algebra.calculus.limits import Cell, cells, inverses, orders, piecewise, support
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.calculus.simplifying import Diverges, pending
from symprob.algebra.evaluate import constant
from symprob.kernel.families import folded, ranges
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.factors import CONTINUOUS, LISTED, MOST_LISTED, WHOLE, Factor, Piece, member_of, uncovered
from symprob.kernel.joint.model import Model, per_model, unsupported
from symprob.kernel.joint.reading import is_atom, pinned, steps
from symprob.kernel.joint.setting import Setting, is_continuous
from symprob.kernel.joint.tails import converges
from symprob.terms.build import (
    IMPOSSIBLE,
    INFINITY,
    ONE,
    SURE,
    ZERO,
    add,
    both,
    conjuncts,
    in_integers,
    lower,
    multiply,
    negate,
    probability,
)
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    Call,
    Event,
    Iterated,
    Name,
    Named,
    Negative,
    Power,
    Record,
    Relation,
    Run,
    Span,
    Statistic,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.statements import ForEach
from symprob.terms.tree import children, free_symbols, random_names, substitute, walk
from symprob.terms.wording import Phrase

FEW_VALUES = 21
NO_LIMITS = Phrase(
    "the limits of integration could not be worked out",
    "не удалось найти пределы интегрирования",
    "无法求出积分限",
)
NO_DENSITY = Phrase(
    "{quantity} has no density: it takes some value with positive probability",
    "у величины {quantity} нет плотности: одно из значений имеет положительную вероятность",
    "{quantity} 没有密度：它以正概率取某个值",
)
AMBIGUOUS = Phrase(
    "conditioning on {event}, which has probability 0, is ambiguous: give one quantity a value, as in X - Y = 0",
    "условие {event} имеет вероятность 0 и неоднозначно: задайте значение одной величины, например X - Y = 0",
    "以零概率事件 {event} 为条件有歧义：请给出某个量的取值，例如 X - Y = 0",
)


class Expansion(Record, frozen=True):
    """Both forms hold on the `support`, and the value is 0 elsewhere. `data` is asked of a run's values."""

    named: Term
    formula: Term
    support: Term
    data: tuple[Term, ...]
    orders: int


class Part(Record, frozen=True):
    """One smooth formula on one region. The terms are the integrand, and then each factor's name and formula."""

    region: Term
    terms: Values
    variables: tuple[Symbol, ...]


@per_model
def expansion(model: Model, found: Setting, scope: Scope, variant: int, on_support: bool) -> Expansion:
    """Each part is integrated in the order with fewest cells or, as `variant` 1, in the one that can be finished."""
    builder = _Builder(model, found, scope)
    try:
        return builder.expansion(variant, on_support)
    except Unsolved:
        raise GaveUp(NO_LIMITS()) from None


class _Builder:
    def __init__(self, model: Model, found: Setting, scope: Scope) -> None:
        self.model, self.found = model, found
        self.loose = [s for s in (*found.arguments, *found.loose) if isinstance(s, Symbol)]
        self.at: dict[Term, Term] = {}
        self.events: list[Term] = list(found.asked)
        self.observed: list[tuple[Term, Term]] = []
        self.data: list[Term] = []
        for part in (*found.given, *found.points):
            self._observe(part)
        variables = [v for factor in reversed(found.factors) for v in factor.variables if v not in self.at]
        self.listed = {v: values for v in variables if (values := self._listed(v))}
        taken = [*free_symbols(Values((found.integrand, *found.asked, *found.given, *found.points)))]
        self.symbols: dict[Term, Symbol] = {}
        for variable in (v for v in variables if v not in self.listed):
            if isinstance(variable, Run):
                raise unsupported(variable)
            self.symbols[variable] = model.symbol(self._meaning(variable), [*taken, *self.symbols.values()])
        integers = [s for v, s in self.symbols.items() if found.kind(model, v) == WHOLE]
        integers += self._count_steps(taken)
        self.scope = scope.without(self.symbols.values()).assuming(*map(in_integers, integers))
        self.continuous = [symbol for symbol in self.symbols.values() if symbol not in integers]
        self.loose = [symbol for symbol in self.loose if in_integers(symbol) not in scope.assumptions]

    def _count_steps(self, taken: Sequence[Term]) -> list[Symbol]:
        """Each floor(u) becomes a whole number j to be summed over, outermost, with j <= u < j + 1."""
        found = self.found
        counters: dict[Term, Symbol] = {}
        formulas = (piece.formula for factor in found.factors if not factor.plate for piece in factor.pieces)
        for step in steps(found.integrand, *found.asked, *found.given, *found.points, *formulas):
            if not self.symbols.keys().isdisjoint(random_names(step)):
                j = self.model.symbol(Variable("J"), [*taken, *self.symbols.values(), *counters.values()])
                inner, counters[step] = step.arguments[0], j
                self.events += [Relation(step, "<=", inner), Relation(inner, "<", add(step, ONE))]
        self.symbols = {**counters, **self.symbols}
        return list(counters.values())

    def _observe(self, part: Term) -> None:
        pair = pinned(part)
        if pair and isinstance(pair[0], Variable | Event | Run) and pair[0] not in self.at:
            self.at[pair[0]] = pair[1]
            if self.found.kind(self.model, pair[0]) == WHOLE and not isinstance(pair[0], Run):
                self.events.append(in_integers(pair[1]) if constant(pair[1]) is not None else SURE)
        elif isinstance(part, Relation) and part.operator == "=" and is_atom(part.left, part.right):
            self.events.append(part)
        elif pair and is_continuous(self.model, self.found, pair[0]):
            self.observed.append(pair)
        elif isinstance(part, Relation) and part.operator == "=" and is_continuous(self.model, self.found, part):
            raise GaveUp(AMBIGUOUS(event=part))
        else:
            self.events.append(part)

    def _listed(self, variable: Term) -> list[Term]:
        factor = next(factor for factor in self.found.factors if variable in factor.variables)
        if factor.kind == LISTED:
            if not (values := self.model.listed(variable) or factor.values) or isinstance(variable, Run):
                raise unsupported(self._meaning(variable))
            return values
        coin = factor.pieces and all(piece.family and piece.family.name == "Bernoulli" for piece in factor.pieces)
        bounding = any(
            variable in random_names(piece.region)
            for f in self.found.factors
            if f.kind == CONTINUOUS
            for piece in f.pieces
        )
        few = bounding and len(self.model.domains.get(variable, ())) in range(1, FEW_VALUES)
        return [ONE, ZERO] if coin else self.model.listed(variable) if few else []

    def _meaning(self, variable: Term) -> Term:
        return next((f.stands_for for f in self.found.factors if f.variables == (variable,) and f.stands_for), variable)

    def expansion(self, variant: int, on_support: bool) -> Expansion:
        parts = list(self._parts())
        chosen = [self._cut(part, variant, self.loose) for part in parts]
        every = [cell for _, found in chosen for cell in found]
        if self.found.integrand != ONE and not converges(self.found, every):
            parts = [signed for part in parts for signed in self._by_sign(part)]
            chosen = [self._cut(part, variant, self.loose) for part in parts]
            every = [cell for _, found in chosen for cell in found]
        subjects = [s for s in (*self.found.loose, *self.found.arguments) if isinstance(s, Symbol)]
        where = support(self.scope, every, self.loose, subjects) if every else IMPOSSIBLE
        scope = self.scope.assuming(where) if on_support and every else self.scope
        forms = []
        for side in (1, 2):
            nested = [
                (c.conditions, _nested(p, c, side, scope))
                for p, (_, cut) in zip(parts, chosen, strict=True)
                for c in cut
            ]
            forms.append(piecewise(scope, nested, self.loose))
        return Expansion(forms[0], forms[1], where, tuple(dict.fromkeys(self.data)), max([1, *(n for n, _ in chosen)]))

    def _cut(self, part: Part, variant: int, loose: Sequence[Term]) -> tuple[int, list[Cell]]:
        """The cells, and how many orders of integration there are."""
        ways = list(orders(part.variables))
        found: list[list[Cell]] = []
        for order in ways:
            with suppress(Unsolved):
                found.append(cells(self.scope, part.region, order, loose))
            if found and not variant and len(found[-1]) <= 1:
                break
        if not found:
            raise Unsolved(part)
        return len(ways), min(found, key=lambda cut: (self._left_over(part, cut) if variant else 0, len(cut)))

    def _left_over(self, part: Part, cut: list[Cell]) -> int:
        """How many integrals our own formulas leave."""
        scopes = [self.scope.assuming(self.scope.spelt(cell.conditions)) for cell in cut]
        with suppress(Diverges):
            terms = [_nested(part, cell, 2, self.scope) for cell in cut]
            left = [
                calculated(scope, term, False, tuple(self.loose)).result
                for scope, term in zip(scopes, terms, strict=True)
            ]
            return sum(isinstance(each, Iterated) and pending(each) for term in left for each in walk(term))
        return 0

    def _by_sign(self, part: Part) -> Iterator[Part]:
        """Positive and negative values are integrated apart, so that they cannot hide an infinity between them."""
        integrand, inside = part.terms.members[0], self.scope.assuming(part.region)
        if any(inside.holds(Relation(integrand, sign, ZERO)) for sign in (">=", "<=")) or self._is_finite(part):
            yield part
        else:
            yield from (replace(part, region=both(part.region, Relation(integrand, sign, ZERO))) for sign in "><")

    def _is_finite(self, part: Part) -> bool:
        """Whether our own formulas, which look at each end by itself, give a single integral a finite value."""
        if len(part.variables) > 1 or list(part.variables) != self.continuous:
            return False
        with suppress(Diverges, Unsolved):
            terms = [_nested(part, cell, 2, self.scope) for cell in self._cut(part, 0, self.loose)[1]]
            values = [calculated(self.scope, term, False, tuple(self.loose)) for term in terms]
            return not any(v.needs or pending(v.result) or INFINITY in walk(v.result) for v in values)
        return False

    def _parts(self) -> Iterator[Part]:
        found = self.found
        if prod(map(len, self.listed.values())) > MOST_LISTED:
            raise unsupported(Values(tuple(self.listed)))
        for values in product(*self.listed.values()):
            at: dict[Term, Term] = self.at | self.symbols | dict(zip(self.listed, values, strict=True))
            region = substitute(both(*self.events), at)
            if not self.scope.possible(region):
                continue
            choices = [list(self._pieces(factor, at, region)) for factor in found.factors]
            for choice in product(*choices):
                if not self.scope.possible(within := both(region, *(where for where, _ in choice))):
                    continue
                if None in (formulas := [formula for _, formula in choice]):
                    raise NotDetermined((), found.factors[formulas.index(None)].variables)
                names = Values(tuple(self._name(factor, at) for factor in found.factors))
                terms = Values((substitute(found.integrand, at), names, Values(tuple(filter(None, formulas)))))
                simplex = [(add(*factor.variables), ONE) for factor in found.factors if factor.on_simplex]
                observed = substitute(Values(tuple(Values(pair) for pair in (*self.observed, *simplex))), at)
                yield from self._solved(Part(within, terms, tuple(self.symbols.values())), children(observed))

    def _pieces(self, factor: Factor, at: dict[Term, Term], region: Term) -> Iterator[tuple[Term, Term | None]]:
        """Each piece's region and formula. Where the facts give none, the formula is None."""
        if not factor.pieces:
            raise unsupported(factor.stands_for or factor.variables[0])
        own = {variable for other in self.found.factors for variable in other.variables}
        for piece in factor.pieces:
            implied = [
                c
                for c in (ranges(piece.family) if piece.family else ())
                if (names := random_names(c)) and own.isdisjoint(names)
            ]
            implied = [c for c in implied if isinstance(c, Relation) and c.operator != "in"]
            where = substitute(both(piece.given, *implied), at)
            if not self.scope.possible(where):
                continue
            if factor.plate:
                inside, formula = self._plate(factor, piece, at)
            else:
                inside, formula = substitute(piece.region, at), folded(substitute(piece.formula, at))
            if constant(formula) != 0:
                yield both(where, inside), formula
        if (rest := uncovered(factor)) is not None:
            yield substitute(rest, at), None

    def _plate(self, factor: Factor, piece: Piece, at: dict[Term, Term]) -> tuple[Term, Term]:
        """A whole run of observations. A bound on each of them is a bound on their least or greatest."""
        assert factor.plate
        (index, span), values = factor.plate, at[factor.variables[0]]
        cases = [other for other in factor.pieces if other.given == piece.given]
        if (
            not isinstance(values, Run)
            or len(cases) > 1
            or Span(values.first.index or ONE, values.last.index or ONE) != span
        ):
            raise unsupported(values)
        one = Symbol(values.first.name, index)
        inner = at | {member_of(factor): one}
        region = []
        for condition in conjuncts(substitute(piece.region, inner)):
            assert isinstance(condition, Relation)
            if not random_names(substitute(condition, {s: v for v, s in at.items() if isinstance(s, Symbol)})):
                self.data.append(ForEach(condition, index, span))
            elif one in (condition.left, condition.right) and condition.operator[0] in "<>":
                greatest = (condition.left == one) == ("<" in condition.operator)
                region.append(substitute(condition, {one: Call("max" if greatest else "min", (values,))}))
            else:
                raise unsupported(condition)
        if index in free_symbols(both(*region)):
            raise unsupported(both(*region))
        formula = folded(substitute(piece.formula, inner))
        if index not in free_symbols(formula):
            return both(*region), Power(formula, folded(add(span.high, Negative(span.low), ONE)))
        return both(*region), Iterated("prod", formula, index, span)

    def _name(self, factor: Factor, at: dict[Term, Term]) -> Term:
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
            bare = (
                isinstance(meaning, Name | Named)
                and value == lower(meaning)
                and self.found.kind(self.model, variable) == CONTINUOUS
            )
            return meaning if bare else Relation(meaning, "=", value)

        own, parents = (_shortened([said(name) for name in names]) for names in (factor.variables, factor.parents))
        given = both(*parents, factor.after)
        if factor.kind == CONTINUOUS:
            return Statistic("density", tuple(own), None if given == SURE else given)
        return probability(both(*own), given)

    def _solved(self, part: Part, observed: Sequence[Term]) -> Iterator[Part]:
        """With a variable eliminated for each observed quantity, and then cut where a formula has a kink."""
        if not observed:
            for condition, terms in pieces(part.terms, part.variables):
                assert isinstance(terms, Values)
                if not any(constant(factor) == 0 for factor in (terms.members[0], *children(terms.members[2]))):
                    yield Part(both(part.region, condition), terms, part.variables)
            return
        quantity, value = children(observed[0])
        free = [symbol for symbol in part.variables if symbol in self.continuous]
        if free_symbols(quantity).isdisjoint(free) and value == ONE:
            # All the variables of a simplex are given: it is enough that they lie on it.
            on = free_symbols(quantity).isdisjoint(self.loose)
            yield from self._solved(
                replace(part, region=both(part.region, Relation(quantity, "=", ONE) if on else None)), observed[1:]
            )
            return
        for condition, piece in pieces(quantity):
            inner = replace(part, region=both(part.region, condition))
            if free_symbols(self.scope.term(self.scope.expression(piece))).isdisjoint(free):
                self._refuse_atom(inner, Relation(piece, "=", value), quantity)
            elif self.scope.possible(inner.region):
                yield from self._inverted(inner, piece, value, observed[1:])

    def _refuse_atom(self, part: Part, condition: Term, quantity: Term) -> None:
        """The quantity has its value throughout the condition, which must then have no volume."""
        if self._cut(replace(part, region=both(part.region, condition)), 0, ())[1]:
            raise self._no_density(quantity)

    def _no_density(self, quantity: Term) -> GaveUp:
        return GaveUp(NO_DENSITY(quantity=substitute(quantity, {s: v for v, s in self.symbols.items()})))

    def _inverted(self, part: Part, quantity: Term, value: Term, others: Sequence[Term]) -> Iterator[Part]:
        for symbol in (s for s in reversed(part.variables) if s in self.continuous and s in free_symbols(quantity)):
            try:
                ways = list(inverses(self.scope, quantity, value, symbol))
            except Unsolved:
                continue
            for condition, root, scale in ways:
                if scale == ZERO:
                    self._refuse_atom(part, condition, quantity)
                    continue
                put: dict[Term, Term] = {symbol: root}
                integrand, names, formulas = children(part.terms)
                variable = self._meaning(next(v for v, s in self.symbols.items() if s == symbol))
                names = substitute(_with_value(names, variable, symbol), put)
                formulas = Values(tuple(map(_refolded, children(substitute(formulas, put)))))
                extra = (scale,) * (scale != ONE)
                terms = Values(
                    (substitute(integrand, put), *(Values((*children(each), *extra)) for each in (names, formulas)))
                )
                left = tuple(each for each in part.variables if each != symbol)
                rest = [substitute(each, put) for each in others]
                yield from self._solved(Part(both(condition, substitute(part.region, put)), terms, left), rest)
            return
        raise Unsolved(quantity)


def _shortened(parts: list[Term]) -> list[Term]:
    """Of the events of a partition, only the one that happens."""
    happening: list[Term] = [part for part in parts if isinstance(part, Event)]
    return (
        happening
        if len(parts) > 2
        and len(happening) == 1
        and len(random_names(*parts)) == len(parts)
        and not any(isinstance(p, Relation | Variable) for p in parts)
        else parts
    )


def _refolded(formula: Term) -> Term:
    return formula if isinstance(formula, Iterated) else folded(formula)


def _with_value(names: Term, variable: Term, symbol: Symbol) -> Term:
    """With a bare variable as `X = x`, so that something can be put in for x."""
    explicit = Relation(variable, "=", symbol)
    return substitute(names, {variable: explicit} | {part: part for part in walk(names) if isinstance(part, Relation)})


def _nested(part: Part, cell: Cell, side: int, scope: Scope) -> Term:
    integrand = part.terms.members[0]
    body = multiply(*(each for each in (integrand, *children(part.terms.members[side])) if each != ONE))
    for limit in reversed(cell.limits):
        if in_integers(limit.variable) not in scope.assumptions:
            body = Iterated("integral", body, limit.variable, Span(limit.low, limit.high))
        elif limit.low == limit.high:
            body = substitute(body, {limit.variable: limit.low})
            body = folded(body) if side == 2 else body
        else:
            body = Iterated("sum", body, limit.variable, Span(limit.low, limit.high))
    return body
