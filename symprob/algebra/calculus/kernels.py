"""The kernel of a density: what is left without constant factors, and the family that has it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import sympy
from sympy import oo

from symprob.algebra.calculus.constraints import slope
from symprob.algebra.calculus.forms import in_powers_of, is_zero, merged
from symprob.algebra.calculus.kinks import pieces
from symprob.algebra.calculus.known import Known
from symprob.algebra.calculus.polynomials import factored
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.calculus.series import MOST_TAKEN_OFF, series
from symprob.algebra.calculus.shapes import ZERO, shape
from symprob.algebra.calculus.simplifying import outer_branch, pending, simplified
from symprob.algebra.evaluate import constant
from symprob.algebra.symbolic import Expr
from symprob.terms.build import ONE, multiply
from symprob.terms.nodes import Call, Family, If, Iterated, Negative, Product, Ratio, Relation, Span, Symbol, Term
from symprob.terms.tree import children, free_symbols, substitute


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
    if pending(term) or outer_branch(term):
        return simplified(scope, term)
    xs = [scope.expression(variable) for variable in variables]
    value = scope.expression(term)
    value = factored(merged(value, scope.known)) if value.is_Add else value
    kept = in_powers_of(value, xs, scope.known).as_independent(*xs, as_Add=False)[1]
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
            ratios += [] if a == 0 else [(inner, merged(factored(a / b), inner.known))]
    return all(
        all(is_zero(ratio.diff(x), inner.known) for x in xs if ratio.has(x))
        and is_zero(ratio - ratios[0][1], inner.known)
        for inner, ratio in ratios
    )


def recognised(scope: Scope, kernel: Term, variables: Sequence[Symbol], span: Span | None) -> Family | None:
    """The family whose density is a multiple of the kernel: for one variable on a span, for several on the simplex."""
    kernel = _folded_in_two(scope, kernel, variables[0])
    if pending(kernel) or outer_branch(kernel):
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


def _folded_in_two(scope: Scope, kernel: Term, x: Symbol) -> Term:
    """Two pieces that mirror each other about 0, as one formula in abs(x)."""
    match kernel:
        case If(Relation(left, "<" | "<=", edge), below, above) if left == x and constant(edge) == 0:
            if not pending(kernel) and scope.without([x]).equal(substitute(below, {x: Negative(x)}), above):
                return substitute(above, {x: Call("abs", (x,))})
    return kernel


Recognised = tuple[str, list[Expr]]


def continuous_family(kernel: Expr, variable: Expr, low: Expr, high: Expr, known: Known) -> Recognised | None:
    """The family whose density on this support is a multiple of the kernel. The caller checks its parameters."""
    found = shape(kernel, variable, known.between(variable, low, high))
    rate, distance = found.exponent.as_independent(variable, as_Add=False)
    if isinstance(distance, sympy.Abs) and low.is_infinite and high.is_infinite and not found.powers:
        steep, inner = slope(distance.args[0], variable), distance.args[0]
        return ("Laplace", [variable - inner / steep, -1 / (rate * abs(steep))]) if steep in (1, -1) else None
    terms = found.monomials()
    if terms is None or any(power.has(variable) for power in found.powers.values()):
        return None
    if low.is_finite is not False and high.is_finite is not False and not terms:
        if not found.powers:
            return "Uniform", [low, high]
        powers = found.only(variable, 1 - variable)
        return ("Beta", [power + 1 for power in powers]) if powers and (low, high) == (0, 1) else None
    if (
        low is sympy.S.NegativeInfinity
        and high is sympy.oo
        and not found.powers
        and 2 in terms
        and set(terms) <= {1, 2}
    ):
        variance = -1 / (2 * terms[2])
        return "Normal", [terms.get(1, ZERO) * variance, variance]
    powers = found.only(variable)
    if not powers or high is not sympy.oo:
        return None
    if low == 0 and set(terms) == {1}:
        return ("Gamma", [powers[0] + 1, -terms[1]]) if powers[0] != 0 else ("Exponential", [-terms[1]])
    if low == 0 and set(terms) == {-1}:
        return "InverseGamma", [-powers[0] - 1, -terms[-1]]
    return ("Pareto", [-powers[0] - 1, low]) if not terms and low != 0 and low is not -sympy.oo else None


def dirichlet_family(kernel: Expr, variables: list[Expr], known: Known) -> Recognised | None:
    """For a kernel on the simplex."""
    parameters = []
    for variable in variables:
        found = shape(kernel, variable, known)
        powers = found.only(variable)
        if not powers or found.exponent != 0 or powers[0].has(*variables):
            return None
        kernel = found.constant
        parameters.append(powers[0] + 1)
    return "Dirichlet", parameters


def discrete_family(kernel: Expr, index: Expr, low: Expr, high: Expr) -> Recognised | None:
    """The family whose mass function on this range is a multiple of the kernel. The caller checks its parameters."""
    found = series(kernel, index)
    if found is None:
        return None
    _, polynomial, _, rate, above, below = found
    if high is oo and polynomial != 1 and not (above or below) and low.is_Integer and 1 < low <= MOST_TAKEN_OFF:
        trials = sympy.cancel(polynomial / sympy.ff(index - 1, low - 1).expand(func=True))
        return None if trials.has(index) else ("NegativeBinomial", [low, 1 - rate])
    if polynomial != 1:
        return None
    if not above and not below:
        if rate == 1 and high is not oo:
            return "Uniform", [low, high]
        return ("Geometric", [1 - rate]) if (low, high) == (1, oo) else None
    if below != [1 - low]:
        return None
    if high is oo:
        if low == 0 and not above:
            return "Poisson", [rate]
        return ("NegativeBinomial", [low, 1 - rate]) if above == [0] else None
    return ("Binomial", [high, rate / (rate - 1)]) if low == 0 and above == [-high] else None
