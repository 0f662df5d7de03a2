"""Terms with `if`, `abs`, `min` and `max` in them, and events about those, taken apart into cases."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import combinations

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.evaluate import NotRational, constant, truth
from symprob.terms.build import ONE, ZERO, add, both, either, in_integers, negate, number
from symprob.terms.nodes import (
    AllDifferent,
    And,
    Call,
    Count,
    If,
    Iterated,
    Label,
    Negative,
    Not,
    Or,
    Relation,
    Run,
    Span,
    Term,
    Values,
)
from symprob.terms.relations import COUNTED
from symprob.terms.tree import children, free_symbols, substitute


def pieces(term: Term, symbols: Collection[Term] | None = None) -> Iterator[tuple[Term, Term]]:
    """Disjoint conditions, each with what the term is there: no `if`, `abs`, `min` or `max` of the symbols is left."""
    part = kink(term, symbols)
    if part is None:
        yield both(), term
        return
    for condition, value in _branches(part):
        for inner, result in pieces(substitute(term, {part: value}), symbols):
            yield both(condition, inner), result


def kink(term: Term, symbols: Collection[Term] | None) -> Term | None:
    bends = isinstance(term, If) or (isinstance(term, Call) and term.name in ("abs", "min", "max"))
    if (
        bends
        and Run not in map(type, children(term))
        and (symbols is None or not free_symbols(term).isdisjoint(symbols))
    ):
        return term
    if isinstance(term, Iterated):
        return None
    return next((found for child in children(term) if (found := kink(child, symbols))), None)


def _branches(term: Term) -> Iterator[tuple[Term, Term]]:
    match term:
        case If(condition, then, otherwise):
            yield from ((condition, then), (negate(condition), otherwise))
        case Call("abs", (inner,)):
            yield from ((Relation(inner, ">=", ZERO), inner), (Relation(inner, "<", ZERO), Negative(inner)))
        case Call(name, values):
            sign = ">" if name == "max" else "<"
            for i, value in enumerate(values):
                yield both(*(Relation(value, sign + "=" * (j > i), v) for j, v in enumerate(values) if j != i)), value


def plainer(event: Term) -> Term | None:
    """The same event in simpler terms, if there are any."""
    match event:
        case Relation(left, "in", Values(members)):
            return either(*(Relation(left, "=", member) for member in members))
        case Relation(left, "in", Span(low, high)):
            return And((in_integers(left), Relation(low, "<=", left), Relation(left, "<=", high)))
        case Count(kind, count, events):
            return Relation(add(*(If(each, ONE, ZERO) for each in events)), COUNTED[kind], count)
        case AllDifferent(variables):
            return And(tuple(Relation(a, "!=", b) for a, b in combinations(variables, 2)))
        case Relation(left, operator, right) if isinstance(left, Label) or isinstance(right, Label):
            try:
                return And(()) if truth(event) else Or(())
            except (NotRational, TypeError):
                raise Unsolved(event) from None
        case Relation(Call("min" | "max" as name, values), operator, right) if operator[0] in "<>" and len(values) > 1:
            each = tuple(Relation(value, operator, right) for value in values)
            return And(each) if (name == "max") == ("<" in operator) else Or(each)
        case Relation(Call("floor", (inner,)), operator, right) if (value := constant(right)) is not None:
            return _of_floor(inner, operator, value)
        case Relation() if part := kink(event, None):
            return Or(tuple(And((when, substitute(event, {part: value}))) for when, value in _branches(part)))
    return None


def _of_floor(inner: Term, operator: str, value: Fraction) -> Term:
    least, beyond = number(-(-value // 1)), number(value // 1 + 1)
    reached, within = Relation(inner, ">=", least), Relation(inner, "<", beyond)
    equal = And((reached, within))
    return {">=": reached, "<": Not(reached), "<=": within, ">": Not(within), "=": equal, "!=": Not(equal)}[operator]
