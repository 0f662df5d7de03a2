"""The steps of a calculation: integrating from the inside out, simplifying, collecting, recognising a kernel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache

import sympy

from symprob.algebra.calculus import forms
from symprob.algebra.calculus.general import by_sympy
from symprob.algebra.calculus.inequalities import Unsolved
from symprob.algebra.calculus.integrals import Result, integral
from symprob.algebra.calculus.kinks import pieces, whole
from symprob.algebra.calculus.known import Needs
from symprob.algebra.calculus.limits import FEW, cells, few_points, piecewise, recut
from symprob.algebra.calculus.reals import over_data
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.calculus.series import discrete_family, total
from symprob.algebra.calculus.shapes import continuous_family, dirichlet_family, opened
from symprob.algebra.evaluate import constant
from symprob.algebra.symbolic import Expr, Root
from symprob.terms.build import ONE, add, conjuncts, multiply, negate, number
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import (
    Call,
    Family,
    If,
    Iterated,
    Negative,
    Number,
    Odds,
    Probability,
    Product,
    Ratio,
    Record,
    Relation,
    Span,
    Statistic,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.tree import children, free_symbols, map_children, substitute, walk


class Diverges(ArithmeticError):
    """The value is infinity minus infinity, or is not real."""


class Worked(Record, frozen=True):
    """`methods` name the formulas that were used, and `needs` are their conditions."""

    result: Term
    methods: tuple[str, ...] = ()
    needs: tuple[Term, ...] = ()


def pending(term: Term) -> bool:
    """Whether an integral or a sum is still to be worked out."""
    return any(isinstance(part, Iterated) and part.operator != "prod" and not over_data(part) for part in walk(term))


def mentions_quantity(term: Term) -> bool:
    return any(isinstance(part, Probability | Statistic | Odds | Variable) for part in walk(term))


def under(scope: Scope, term: Iterated) -> Scope:
    """The scope of the body."""
    assert isinstance(term.domain, Span)
    sign = "<" if term.operator == "integral" else "<="
    between = Relation(term.domain.low, sign, term.index), Relation(term.index, sign, term.domain.high)
    return scope.without([term.index]).assuming(*[whole(term.index)] * (sign == "<="), *between)


def in_branches(scope: Scope, term: If, change: Callable[[Scope, Term], Term]) -> Term:
    if scope.holds(term.condition) or not scope.possible(term.condition):
        return change(scope, term.then if scope.possible(term.condition) else term.otherwise)
    found = []
    for condition, branch in ((term.condition, term.then), (negate(term.condition), term.otherwise)):
        # Where a branch divides by 0 the term is undefined, and nothing is claimed.
        with suppress(ZeroDivisionError):
            found.append(change(scope.assuming(condition), branch))
    if not found:
        raise ZeroDivisionError
    return found[0] if found[0] == found[-1] else If(term.condition, *found)


@lru_cache(maxsize=1024)
def integrated(scope: Scope, term: Term, general: bool, arguments: tuple[Symbol, ...] = ()) -> Worked:
    """With each innermost integral or sum worked out, where it can be. `general` calls on SymPy as well.

    No condition is put on the `arguments`.
    """
    methods: list[str] = []
    needs: list[Term] = []

    def visit(scope: Scope, term: Term, bound: tuple[Symbol, ...]) -> Term:
        seconds_left()
        if not pending(term):
            return term
        if isinstance(term, If):
            return in_branches(scope, term, lambda inner, branch: visit(inner, branch, bound))
        if not isinstance(term, Iterated) or not isinstance(term.domain, Span):
            return map_children(term, lambda child: visit(scope, child, bound))
        inner = under(scope, term)
        if pending(term.body):
            body = visit(inner, term.body, (*bound, term.index))
            low, high = constant(term.domain.low), constant(term.domain.high)
            if (
                body == term.body
                and term.operator == "sum"
                and None not in (low, high)
                and (high or 0) - (low or 0) < FEW
            ):
                methods.append("summation")
                return add(
                    *(substitute(body, {term.index: number(k)}) for k in range(int(low or 0), int(high or 0) + 1))
                )
            return Iterated(term.operator, body, term.index, term.domain)
        with suppress(Unsolved):
            cut = term if term.operator == "prod" or _ready(scope, inner, term) else recut(scope, term)
            if cut != term and not _merely_wrapped(scope, cut, term):
                methods.append("splitting")
                return cut
        asked = Needs(map(inner.expression, (*arguments, *bound, term.index)))
        found = _innermost(scope, inner, term, asked, general)
        if found is None:
            return term
        methods.append(found.method)
        needs.extend(conjuncts(scope.spelt(asked)))
        scope.reals.terms |= inner.reals.terms
        special = (
            found.method == "beta-integral" and found.value.has(sympy.beta) and len(found.value.atoms(sympy.beta)) < 4
        )
        return scope.term(found.value) if special and not bound else scope.neat(found.value)

    return Worked(visit(scope, term, ()), tuple(dict.fromkeys(methods)), tuple(dict.fromkeys(needs)))


def worked_out(scope: Scope, term: Term, general: bool, arguments: tuple[Symbol, ...] = ()) -> Worked:
    """As far as it will go, and then simplified. Our own formulas are always tried first."""
    needs: list[Term] = []
    while pending(term):
        seconds_left()
        step = integrated(scope, term, False, arguments)
        step = integrated(scope, term, True, arguments) if general and not step.methods else step
        if not step.methods:
            break
        term, needs = step.result, [*needs, *step.needs]
    return Worked(simplified(scope, term), (), tuple(needs))


def _merely_wrapped(scope: Scope, cut: Term, term: Iterated) -> bool:
    """Whether the same integral is back under a condition, and is no readier there."""
    if isinstance(cut, If):
        sides = (cut.condition, cut.then), (negate(cut.condition), cut.otherwise)
        return any(_merely_wrapped(scope.assuming(condition), side, term) for condition, side in sides)
    return term in walk(cut) and not _ready(scope, under(scope, term), term)


def _ready(scope: Scope, inner: Scope, term: Iterated) -> bool:
    """Whether the limits are in order and the formula has no kink."""
    assert isinstance(term.domain, Span)
    gap = inner.expression(term.domain.high) - inner.expression(term.domain.low) + int(term.operator == "sum")
    in_order = gap is sympy.oo or scope.without([term.index]).known.nonnegative(gap)
    return in_order and next(pieces(term.body, [term.index]))[1] == term.body


def _innermost(scope: Scope, inner: Scope, term: Iterated, needs: Needs, general: bool) -> Result | None:
    assert isinstance(term.domain, Span)
    if term.operator == "prod" or not _ready(scope, inner, term):
        return None
    body, x, low, high = map(inner.expression, (term.body, term.index, term.domain.low, term.domain.high))
    known = scope.without([term.index]).known
    if any(call.has(x) for call in body.atoms(sympy.core.function.AppliedUndef)) or mentions_quantity(term):
        return None
    if any(call.has(sympy.exp) or call.args[0].is_Mul for call in body.atoms(sympy.log) if call.has(x)):
        body = forms.logarithms(body, inner.known)
    found = (total if term.operator == "sum" else integral)(body, x, low, high, known, needs)
    if found is None and general:
        value = by_sympy((sympy.Sum if term.operator == "sum" else sympy.Integral)(body, (x, low, high)), known)
        found = None if value is None else Result(value, "sympy")
    if found and found.value is sympy.nan:
        raise Diverges(term)
    return None if found is None or found.value.has(sympy.nan, sympy.zoo, sympy.I) else found


@lru_cache(maxsize=2048)
def simplified(scope: Scope, term: Term) -> Term:
    """Raises Diverges, or ZeroDivisionError."""
    if isinstance(term, If):
        return _merged_branches(scope, in_branches(scope, term, simplified))
    branch = _outer_branch(term)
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
        raise Diverges(term)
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


def _outer_branch(term: Term) -> If | None:
    if isinstance(term, If):
        return term
    if isinstance(term, Iterated) or (isinstance(term, Call) and term.name in ("argmax", "argmin", "root")):
        return None
    return next((found for child in children(term) if (found := _outer_branch(child))), None)


def _put(term: Term, old: Term, new: Term) -> Term:
    if term == old:
        return new
    return term if isinstance(term, Iterated) else map_children(term, lambda child: _put(child, old, new))


def variable_part(term: Term, variables: Sequence[Term]) -> Term:
    """A product without its factors that are free of the variables, in the order in which it is written."""
    if free_symbols(term).isdisjoint(variables):
        return ONE
    match term:
        case Product(factors):
            return multiply(*(kept for factor in factors if (kept := variable_part(factor, variables)) != ONE))
        case Ratio(numerator, denominator):
            above, below = variable_part(numerator, variables), variable_part(denominator, variables)
            return above if below == ONE else Ratio(above, below)
        case Iterated(kind, body, index, domain) if kind == "prod" and free_symbols(domain).isdisjoint(variables):
            return Iterated(kind, variable_part(body, variables), index, domain)
    return term


@lru_cache(maxsize=512)
def collected(scope: Scope, term: Term, variables: tuple[Symbol, ...]) -> Term:
    """A multiple of the term, with each base once and nothing that is free of the variables."""
    if pending(term) or _outer_branch(term):
        return simplified(scope, term)
    xs = [scope.expression(variable) for variable in variables]
    value = scope.expression(term)
    value = forms.factored(forms.merged(value, scope.known)) if value.is_Add else value
    kept = forms.collected(value, xs, scope.known).as_independent(*xs, as_Add=False)[1]
    result = variable_part(scope.term(kept), variables)
    signed = scope.known.sign(scope.expression(result))
    return variable_part(result.term, variables) if signed < 0 and hasattr(result, "term") else result


def proportional(scope: Scope, left: Term, right: Term, variables: Sequence[Term]) -> bool:
    """Whether the ratio of the two is free of the variables, wherever they are not 0."""
    if pending(left) or pending(right):
        return left == right
    xs = [scope.expression(variable) for variable in variables]
    ratios = []
    for condition, pair in pieces(Ratio(left, right), variables):
        if scope.possible(condition):
            inner = scope.assuming(condition)
            a, b = map(inner.expression, children(pair))
            if (a == 0) != (b == 0):
                return False
            ratios += [] if a == 0 else [(inner, forms.merged(forms.factored(a / b), inner.known))]
    return all(
        all(forms.is_zero(ratio.diff(x), inner.known) for x in xs if ratio.has(x))
        and forms.is_zero(ratio - ratios[0][1], inner.known)
        for inner, ratio in ratios
    )


def _folded_in_two(scope: Scope, kernel: Term, x: Symbol) -> Term:
    """Two pieces that mirror each other about 0, as one formula in abs(x)."""
    match kernel:
        case If(Relation(left, "<" | "<=", edge), below, above) if left == x and constant(edge) == 0:
            if not pending(kernel) and scope.without([x]).equal(substitute(below, {x: Negative(x)}), above):
                return substitute(above, {x: Call("abs", (x,))})
    return kernel


def recognised(scope: Scope, kernel: Term, variables: Sequence[Symbol], span: Span | None) -> Family | None:
    """The family whose density is a multiple of the kernel: for one variable on a span, for several on the simplex."""
    kernel = _folded_in_two(scope, kernel, variables[0])
    if pending(kernel) or _outer_branch(kernel):
        return None
    value, xs = scope.expression(kernel), [scope.expression(variable) for variable in variables]
    if span is None:
        found = dirichlet_family(value, xs, scope.known)
    elif xs[0].is_integer:
        value = sympy.factor_terms(sympy.expand_power_exp(value)) if value.is_Add else value
        found = discrete_family(value, xs[0], scope.expression(span.low), scope.expression(span.high))
    else:
        found = continuous_family(value, xs[0], scope.expression(span.low), scope.expression(span.high), scope.known)
    if found is None or any(parameter.has(*xs) for parameter in found[1]):
        return None
    name, parameters = found[0], tuple(map(scope.neat, found[1]))
    return Family(name, (Span(*parameters),) if name == "Uniform" and xs[0].is_integer else parameters)


def over_support(scope: Scope, body: Term, support: Term, variable: Symbol) -> Term:
    """The integral or the sum over the support, given that the support is not empty."""
    kind = "sum" if whole(variable) in scope.assumptions else "integral"
    fixed = [part for part in conjuncts(support) if variable not in free_symbols(part)]
    found = cells(scope.assuming(*fixed), support, [variable], ())
    if len(found) != 1:
        parts = [(c.conditions, Iterated(kind, body, variable, Span(c.limits[0].low, c.limits[0].high))) for c in found]
        return piecewise(scope.assuming(*fixed), parts, ())
    return Iterated(kind, body, variable, Span(found[0].limits[0].low, found[0].limits[0].high))


def expanded_in(scope: Scope, term: Term, variables: Sequence[Term]) -> Term:
    """Multiplied out, if it is a polynomial in the variables."""
    value, xs = scope.expression(term), [scope.expression(variable) for variable in variables]
    return scope.term(opened(value, *xs)) if xs and value.is_polynomial(*xs) else term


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
    return sympy.Add(*(forms.merged(each, scope.known) for each in terms))
