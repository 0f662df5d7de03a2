"""Terms in their simplest form, branch by branch; and their derivatives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache

import sympy

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.forms import merged
from symprob.algebra.calculus.kinks import pieces
from symprob.algebra.calculus.limits import few_points
from symprob.algebra.calculus.numeric import approximate
from symprob.algebra.calculus.polynomials import multiplied_out
from symprob.algebra.calculus.reals import over_data
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.evaluate import constant
from symprob.algebra.symbolic import Expr, Root
from symprob.terms.build import INFINITY, in_integers, negate
from symprob.terms.nodes import Call, If, Iterated, Number, Ratio, Relation, Span, Symbol, Term
from symprob.terms.tree import children, free_symbols, map_children, substitute, walk


class Diverges(ArithmeticError):
    """The value is infinity minus infinity."""


def pending(term: Term) -> bool:
    """Whether an integral or a sum is still to be worked out."""
    return any(isinstance(part, Iterated) and part.operator != "prod" and not over_data(part) for part in walk(term))


def under(scope: Scope, term: Iterated) -> Scope:
    """The scope of the body."""
    assert isinstance(term.domain, Span)
    sign = "<" if term.operator == "integral" else "<="
    between = Relation(term.domain.low, sign, term.index), Relation(term.index, sign, term.domain.high)
    return scope.without([term.index]).assuming(*[in_integers(term.index)] * (sign == "<="), *between)


def in_branches(scope: Scope, term: If, change: Callable[[Scope, Term], Term]) -> Term:
    if scope.holds(term.condition) or not scope.possible(term.condition):
        return change(scope, term.then if scope.possible(term.condition) else term.otherwise)
    found, diverging = [], 0
    for condition, branch in ((term.condition, term.then), (negate(term.condition), term.otherwise)):
        try:
            found.append(change(scope.assuming(condition), branch))
        except Diverges:
            diverging += 1
        except ZeroDivisionError:
            continue  # the term is undefined there, as its own conditions say
    if diverging:
        raise Unsolved(term) if found else Diverges(term)
    if not found:
        raise ZeroDivisionError
    return found[0] if found[0] == found[-1] else If(term.condition, *found)


@lru_cache(maxsize=2048)
def simplified(scope: Scope, term: Term) -> Term:
    """Raises Diverges, or ZeroDivisionError."""
    if isinstance(term, If):
        return _merged_branches(scope, in_branches(scope, term, simplified))
    branch = outer_branch(term)
    if branch is not None:
        then, otherwise = (_put(term, branch, value) for value in (branch.then, branch.otherwise))
        return simplified(scope, If(branch.condition, then, otherwise))
    if isinstance(term, Call) and term.name in ("argmax", "argmin", "root"):
        return term
    if pending(term):
        if isinstance(term, Ratio) and constant(term.denominator) == 0:
            raise ZeroDivisionError
        if isinstance(term, Iterated) and isinstance(term.domain, Span):
            body = simplified(under(scope, term), term.body)
            unwieldy = any(isinstance(part, Number) and part.value > 10**12 for part in walk(body))
            return term if unwieldy else Iterated(term.operator, body, term.index, term.domain)
        return map_children(term, lambda child: simplified(scope, child))
    value = scope.expression(term)
    if value.replace(Root, lambda *_: sympy.Dummy()).has(sympy.oo, -sympy.oo):
        value = _infinite(value, scope)
    if value.has(sympy.nan, sympy.zoo, sympy.I):
        raise Diverges(term) if value is sympy.nan and INFINITY in walk(term) else Unsolved(term)
    return scope.neat(value)


def _merged_branches(scope: Scope, term: Term) -> Term:
    """Without a branch for a few points at which the other's formula is right too."""
    if isinstance(term, If):
        for kept, other, where in (
            (term.then, term.otherwise, negate(term.condition)),
            (term.otherwise, term.then, term.condition),
        ):
            points = few_points(scope, where)
            with suppress(ZeroDivisionError, Unsolved):
                if (
                    points
                    and not pending(term)
                    and all(scope.equal(substitute(kept, p), substitute(other, p)) for p in points)
                ):
                    return kept
    return term


def _infinite(value: Expr, scope: Scope) -> Expr:
    signs = set()
    for part in sympy.Add.make_args(value):
        if part.has(sympy.oo, -sympy.oo):
            coefficient, rest = part.as_coeff_Mul()
            signs.add(sympy.sign(coefficient) * scope.known.sign(rest) if coefficient.is_infinite else 0)
    if 0 in signs:
        raise Unsolved(value)
    return signs.pop() * sympy.oo if len(signs) == 1 else sympy.nan


def outer_branch(term: Term) -> If | None:
    if isinstance(term, If):
        return term
    if isinstance(term, Iterated) or (isinstance(term, Call) and term.name in ("argmax", "argmin", "root")):
        return None
    return next((found for child in children(term) if (found := outer_branch(child))), None)


def _put(term: Term, old: Term, new: Term) -> Term:
    if term == old:
        return new
    return term if isinstance(term, Iterated) else map_children(term, lambda child: _put(child, old, new))


def expanded_in(scope: Scope, term: Term, variables: Sequence[Term]) -> Term:
    """Multiplied out, if it is a polynomial in the variables."""
    value, xs = scope.expression(term), [scope.expression(variable) for variable in variables]
    return scope.term(multiplied_out(value, *xs)) if xs and value.is_polynomial(*xs) else term


def derivative(scope: Scope, term: Term, variable: Symbol) -> Term:
    """In pieces, if the term has kinks; at a kink itself it says nothing."""
    found = [
        (condition, scope.assuming(condition).term(_derivative(scope.assuming(condition), piece, variable)))
        for condition, piece in pieces(term, [variable])
        if scope.possible(condition)
    ]
    result = found.pop()[1]
    for condition, piece in reversed(found):
        result = If(condition, piece, result)
    return result


def _derivative(scope: Scope, term: Term, variable: Symbol) -> Expr:
    x = scope.expression(variable)
    terms = sympy.Add.make_args(scope.expression(term).diff(x))
    return sympy.Add(*(merged(each, scope.known) for each in terms))


def is_finite(value: Term) -> bool:
    """Whether it is a finite formula, or an integral that quadrature finds a value for."""
    if pending(value):
        return not free_symbols(value) and approximate(value, 6) is not None
    return INFINITY not in walk(value)


def is_optimum(term: Term) -> bool:
    return isinstance(term, Call) and term.name in ("argmax", "argmin")
