"""Calculation on terms, under assumptions about their symbols."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

import sympy

from symprob.algebra.calculus.constraints import FALSE, Case, Constraint, Unsolved, bounds, case, constraint
from symprob.algebra.calculus.forms import forms, is_zero
from symprob.algebra.calculus.inequalities import is_solved
from symprob.algebra.calculus.kinks import kink, pieces, plainer
from symprob.algebra.calculus.known import Known
from symprob.algebra.calculus.reals import Reals, of_statistics
from symprob.algebra.calculus.regions import samples
from symprob.algebra.closed import size
from symprob.algebra.evaluate import constant
from symprob.algebra.symbolic import Expr, NoSpelling
from symprob.terms.build import INFINITY, INTEGERS, ZERO, both, conjuncts, either
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import And, Call, Constant, Iterated, Named, Negative, Not, Or, Relation, Symbol, Term, Values
from symprob.terms.relations import OPPOSITE
from symprob.terms.statements import ForEach
from symprob.terms.tree import children, contains, free_symbols, subterms, walk


class Scope:
    """Assumptions that are no conjunction of inequalities are left `unread`, so `holds` is never wrongly True."""

    def __init__(self, assumptions: tuple[Term, ...]) -> None:
        self.assumptions = assumptions
        integers = frozenset(a.left for a in assumptions if isinstance(a, Relation) and a.right == INTEGERS)
        self.known = Known()
        self.unread: list[Term] = []
        self.reals = Reals(integers, lambda: self.known)
        self.expression, self.term = self.reals.expression, self.reals.term
        # The signs of sums over data follow from the rest, which is therefore read first.
        for assumption in sorted(
            (*assumptions, *of_statistics(assumptions)), key=lambda each: contains(each, Iterated)
        ):
            self._assume(assumption.statement if isinstance(assumption, ForEach) else assumption)

    def _assume(self, statement: Term) -> None:
        try:
            match statement:
                case And(parts):
                    for part in parts:
                        self._assume(part)
                case Relation(left, "!=", right):
                    value = self.expression(left) - self.expression(right)
                    bases = {part.as_base_exp()[0] for part in sympy.Mul.make_args(value)}
                    self.known = self.known._replace(nonzero=self.known.nonzero | bases | {value})
                case Relation(left, ">", right) if constant(right) == 0 and self.expression(left).is_Pow:
                    self._assume(Relation(left, "!=", right))
                    self.known = self.known.also([constraint(self.expression(left), ">")] * (not self.holds(statement)))
                case _ if len(ways := list(self.cases(statement))) <= 1:
                    self.known = self.known.also(ways[0] if ways else [FALSE])
                case _:
                    self.unread.append(statement)
        except (Unsolved, NoSpelling, ZeroDivisionError):
            self.unread.append(statement)

    def assuming(self, *statements: Term) -> Scope:
        return scope(tuple(dict.fromkeys((*self.assumptions, *statements))))

    def without(self, symbols: Collection[Term]) -> Scope:
        """With nothing assumed of these symbols."""
        return scope(tuple(a for a in self.assumptions if free_symbols(a).isdisjoint(symbols)))

    def left_out(self, *terms: Term) -> list[Term]:
        """The assumptions on these terms' symbols that are no bounds, which an example or a solution must also meet."""
        parts = (part for assumption in self.assumptions for part in conjuncts(assumption))
        unequal = (part for part in parts if isinstance(part, Relation) and part.operator == "!=")
        symbols = self._linked(free_symbols(Values(terms)))
        return [each for each in (*self.unread, *unequal) if not symbols.isdisjoint(free_symbols(each))]

    def _linked(self, symbols: Iterable[Symbol]) -> set[Symbol]:
        """These, and the symbols that assumptions tie to them."""
        found = set(symbols)
        wider = found.union(*(own for own in map(free_symbols, self.assumptions) if not found.isdisjoint(own)))
        return found if wider == found else self._linked(wider)

    def is_whole(self, symbol: Term) -> bool:
        return symbol in self.reals.integers

    def cases(self, event: Term, holds: bool = True, within: Case = ()) -> Iterator[Case]:
        """The disjoint ways for an event to hold, or to fail, that are not ruled out. Each begins with `within`."""
        seconds_left()
        match event:
            case Not(inner):
                yield from self.cases(inner, not holds, within)
            case Named(_, inner):
                yield from self.cases(inner, holds, within)
            case And(parts) | Or(parts):
                every = isinstance(event, And)
                going = [within]
                for part in parts:
                    if holds != every:
                        yield from (found for way in going for found in self.cases(part, holds, way))
                    going = [found for way in going for found in self.cases(part, every, way)]
                if holds == every:
                    yield from going
            case Relation(_, operator, _) if operator in OPPOSITE and not (simpler := plainer(event)):
                yield from self._compared(event.left, operator if holds else OPPOSITE[operator], event.right, within)
            case Relation(left, "in", Constant("integers")):
                verdict = self.expression(left).is_integer
                if verdict is None:
                    raise Unsolved(event)
                yield from [within] * (verdict == holds)
            case _:
                if not (simpler := plainer(event)):
                    raise Unsolved(event)
                yield from self.cases(simpler, holds, within)

    def _compared(self, left: Term, operator: str, right: Term, within: Case) -> Iterator[Case]:
        for side, other in ((left, right), (right, left)):
            if side in (INFINITY, Negative(INFINITY)) and side == other:
                yield from [within] * (operator in ("=", "<=", ">="))
                return
        gap = self.expression(left) - self.expression(right)
        ways = [(gap, ">"), (-gap, ">")] if operator == "!=" else [(gap, operator)]
        for value, sign in [(-gap, operator.replace("<", ">"))] if "<" in operator else ways:
            found = case((*within, constraint(value, sign)))
            if self.known.allows(found):
                yield found

    def holds(self, statement: Term) -> bool:
        if isinstance(statement, Or) and any(map(self.holds, statement.parts)):
            return True
        try:
            if isinstance(statement, Relation) and statement.operator in OPPOSITE and not kink(statement, None):
                gap = self.expression(statement.left) - self.expression(statement.right)
                if _evident(gap, statement.operator, self.known):
                    return True
            return next(self.cases(statement, False), None) is None
        except (Unsolved, NoSpelling, ZeroDivisionError):
            return False

    def possible(self, statement: Term) -> bool:
        """False only if it cannot hold."""
        try:
            return next(self.cases(statement), None) is not None and self.known.allows(())
        except (Unsolved, NoSpelling):
            return True

    def equal(self, left: Term, right: Term) -> bool:
        if left == right:
            return True
        for condition, pair in pieces(Values((left, right))):
            inner = self.assuming(condition)
            a, b = map(inner.expression, children(pair))
            if self.possible(condition) and a != b and not is_zero(a - b, inner.known):
                return False
        return True

    def neat(self, value: Expr) -> Term:
        """The shortest of the value's forms."""
        return _neat(self, value)

    def spelt(self, constraints: Sequence[Constraint], subjects: Sequence[Term] = ()) -> Term:
        """Constraints as a condition, each solved for one of the subjects if it can be: `0 < y < x`."""
        left = list(constraints)
        parts: list[Term] = []
        others = sorted({s for each in left for s in each.value.free_symbols}, key=lambda s: s.name)
        for symbol in [*map(self.expression, subjects), *others]:
            mine = [each for each in left if symbol in each.value.free_symbols and is_solved(each, symbol)]
            lower, upper, equal, _ = bounds(mine, symbol)
            left, name = [each for each in left if each not in mine], self.term(symbol)
            above = [Relation(name, "<" if b.strict else "<=", self.neat(b.value)) for b in upper]
            below = [Relation(self.neat(b.value), "<" if b.strict else "<=", name) for b in lower]
            turned = [Relation(name, each.operator.replace("<", ">"), each.left) for each in below]
            parts += [*(below if above else turned), *above, *(Relation(name, "=", self.neat(e)) for e in equal)]
        return both(*parts, *(Relation(self.neat(each.value), each.sign, ZERO) for each in left))

    def neatly(self, condition: Term) -> Term:
        """The same condition, without what is known already."""
        return either(*(self.spelt(self.known.reduced(way)) for way in self.cases(condition)))

    def examples(self, symbols: Iterable[Term], statement: Term) -> Iterator[dict[Term, Term]]:
        """Values for the symbols, and for those in the assumptions, at which the statement holds."""
        shares = [Fraction(1, 2), Fraction(1, 4), Fraction(4, 5), Fraction(3, 7), Fraction(1, 50), Fraction(49, 50)]
        try:
            for way in self.cases(statement):
                for point in samples(self.known.also(way), list(map(self.expression, symbols)), shares):
                    yield {self.term(symbol): self.term(value) for symbol, value in point.items()}
        except (Unsolved, NoSpelling):
            return


@lru_cache(maxsize=512)
def scope(assumptions: tuple[Term, ...]) -> Scope:
    return Scope(assumptions)


@lru_cache(maxsize=2048)
def _neat(within: Scope, value: Expr) -> Term:
    if value.is_Atom:
        return within.term(value)
    written = (within.term(form) for form in dict.fromkeys(forms(value, within.known)))
    return min(written, key=lambda term: size(term) + 3 * sum(isinstance(part, Call) for part in walk(term)))


def _evident(gap: Expr, operator: str, known: Known) -> bool:
    if operator == "=":
        return is_zero(gap, known)
    if operator == "!=":
        return all(known.positive(part.as_base_exp()[0] ** 2) for part in sympy.Mul.make_args(gap))
    return (known.nonnegative if "=" in operator else known.positive)(-gap if "<" in operator else gap)


def symbols_in(*terms: Term) -> list[Symbol]:
    """The free symbols, in the order in which they are written."""
    free = set().union(*map(free_symbols, terms))
    return [symbol for symbol in subterms(Values(terms), Symbol) if symbol in free]


def briefly(statements: Sequence[Term]) -> tuple[Term, ...]:
    """Without the inequalities that the others imply, and with `0 < p` and `p < 1` as one chain."""
    kept = list(dict.fromkeys(part for statement in statements for part in conjuncts(statement)))
    for each in list(kept):
        others = tuple(other for other in kept if other != each)
        if isinstance(each, Relation) and each.operator != "in" and scope(others).holds(each):
            kept.remove(each)
    chains: list[Term] = []
    for each in kept:
        last = chains[-1] if chains else None
        if isinstance(last, Relation) and isinstance(each, Relation) and each.operator[0] == "<":
            rising = Relation(last.right, last.operator.replace(">", "<"), last.left) if ">" in last.operator else last
            if rising.operator[0] == "<" and rising.right == each.left:
                chains[-1] = And((rising, each))
                continue
        chains.append(each)
    return tuple(chains)
