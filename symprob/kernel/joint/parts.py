"""One smooth formula on one region, and the change of variable that puts an observed quantity at its value."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.kinks import pieces
from symprob.algebra.calculus.limits import Cell, cells, inverses, orders
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.evaluate import constant
from symprob.kernel.joint.families import folded
from symprob.kernel.joint.model import unsupported
from symprob.terms.build import ONE, ZERO, both, multiply
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Call, Iterated, Record, Relation, Span, Symbol, Term
from symprob.terms.tree import free_symbols, substitute, subterms
from symprob.terms.wording import Phrase

NO_DENSITY = Phrase(
    "{quantity} has no density: it takes some value with positive probability",
    "у величины {quantity} нет плотности: одно из значений имеет положительную вероятность",
    "{quantity} 没有密度：它以正概率取某个值",
)


class Integrand(Term, frozen=True):
    """The value whose mean is taken, times the factors: by their names, such as density(X), or by their formulas."""

    value: Term
    names: tuple[Term, ...]
    formulas: tuple[Term, ...]


class Part(Record, frozen=True):
    region: Term
    integrand: Integrand
    variables: tuple[Symbol, ...]

    def within(self, condition: Term | None) -> Part:
        return replace(self, region=both(self.region, condition))

    def cuts(self, scope: Scope, loose: Collection[Term]) -> Iterator[list[Cell]]:
        """The cells of the region, in each order of integration whose limits can be found. Raises Unsolved if none."""
        solved = False
        for order in orders(self.variables):
            with suppress(Unsolved):
                found, solved = cells(scope, self.region, order, loose), True
                yield found
        if not solved:
            raise Unsolved(self)

    def over(self, cell: Cell, scope: Scope, named: bool = False) -> Term:
        """The iterated integral or sum."""
        factors = self.integrand.names if named else self.integrand.formulas
        body = multiply(*(each for each in (self.integrand.value, *factors) if each != ONE))
        for limit in reversed(cell.limits):
            if not scope.is_whole(limit.variable):
                body = Iterated("integral", body, limit.variable, Span(limit.low, limit.high))
            elif limit.low == limit.high:
                body = substitute(body, {limit.variable: limit.low})
                body = body if named else folded(body)
            else:
                body = Iterated("sum", body, limit.variable, Span(limit.low, limit.high))
        return body


def smooth(part: Part) -> Iterator[Part]:
    """Cut where a formula has a kink, and without the pieces on which it is 0."""
    for condition, integrand in pieces(part.integrand, part.variables):
        assert isinstance(integrand, Integrand)
        if not any(constant(factor) == 0 for factor in (integrand.value, *integrand.formulas)):
            yield replace(part.within(condition), integrand=integrand)


class ChangeOfVariable(Record, frozen=True):
    """`meanings` are what the variables of integration stand for."""

    scope: Scope
    meanings: Mapping[Term, Term]

    def free_in(self, quantity: Term, part: Part) -> list[Symbol]:
        """The continuous variables of integration that it holds, innermost first."""
        return [s for s in reversed(part.variables) if s in free_symbols(quantity) and not self.scope.is_whole(s)]

    def observe(self, part: Part, observed: Sequence[Relation]) -> Iterator[Part]:
        """With a variable eliminated for each equation `quantity = value`."""
        if not observed:
            yield part
            return
        first, *others = observed
        for condition, quantity in pieces(first.left):
            inner, equation = part.within(condition), replace(first, left=quantity)
            if not self.free_in(self.scope.term(self.scope.expression(quantity)), part):
                self._refuse_atom(inner.within(equation), first.left)
            elif self.scope.possible(inner.region):
                self._refuse_fold(inner, equation, first)
                yield from self._inverted(inner, equation, others)

    def _refuse_fold(self, part: Part, equation: Relation, observed: Relation) -> None:
        """Where two branches of `abs` meet, the point belongs to one alone, and half the density would be lost."""
        there = both(part.region, equation)
        folds = [call.arguments[0] for call in subterms(observed.left, Call) if call.name == "abs"]
        for fold in folds if constant(equation.right) is not None else ():
            if self.scope.possible(there) and not self.scope.possible(both(there, Relation(fold, "!=", ZERO))):
                raise unsupported(observed)

    def _refuse_atom(self, part: Part, quantity: Term) -> None:
        """The quantity has its value throughout the part, which must then have no volume."""
        if all(part.cuts(self.scope, ())):
            raise GaveUp(NO_DENSITY(quantity=substitute(quantity, self.meanings)))

    def _inverted(self, part: Part, equation: Relation, others: Sequence[Relation]) -> Iterator[Part]:
        for symbol in self.free_in(equation.left, part):
            try:
                ways = list(inverses(self.scope, equation.left, equation.right, symbol))
            except Unsolved:
                continue
            for condition, root, jacobian in ways:
                if jacobian == ZERO:
                    self._refuse_atom(part.within(condition), equation.left)
                    continue
                changed = Part(
                    both(condition, substitute(part.region, {symbol: root})),
                    self._changed(part.integrand, symbol, root, jacobian),
                    tuple(each for each in part.variables if each != symbol),
                )
                rest = [replace(each, left=substitute(each.left, {symbol: root})) for each in others]
                yield from self.observe(changed, rest)
            return
        raise Unsolved(equation)

    def _changed(self, integrand: Integrand, symbol: Symbol, root: Term, jacobian: Term) -> Integrand:
        put: dict[Term, Term] = {symbol: root}
        names = (substitute(_with_value(name, self.meanings[symbol], symbol), put) for name in integrand.names)
        formulas = (substitute(formula, put) for formula in integrand.formulas)
        tidied = (formula if isinstance(formula, Iterated) else folded(formula) for formula in formulas)
        extra = [jacobian] * (jacobian != ONE)
        return Integrand(substitute(integrand.value, put), (*names, *extra), (*tidied, *extra))


def _with_value(name: Term, variable: Term, symbol: Symbol) -> Term:
    """With a bare variable as `X = x`, so that something can be put in for x."""
    kept: dict[Term, Term] = {part: part for part in subterms(name, Relation)}
    return substitute(name, kept | {variable: Relation(variable, "=", symbol)})
