"""When an expectation is sure to converge absolutely, so that its integrals may be taken in any order."""

from __future__ import annotations

from collections.abc import Sequence

from symprob.algebra.calculus.limits import Cell
from symprob.algebra.evaluate import constant
from symprob.kernel.joint.factors import LISTED, Factor
from symprob.kernel.joint.setting import Setting
from symprob.terms.build import INFINITY
from symprob.terms.nodes import Call, If, Negative, Power, Product, Ratio, Span, Sum, Term, Variable
from symprob.terms.tree import children, random_names, walk

BOUNDED = ("Bernoulli", "Beta", "Dirichlet")
GROWING = ("Normal", "Laplace", "Poisson", "Binomial", "Multinomial", "Hypergeometric", "Uniform")
"""Families whose moments are at most polynomial in their parameters."""


def is_tame(term: Term) -> bool:
    """Whether it grows no faster than a polynomial in the variables, and has no pole."""
    match term:
        case _ if isinstance(term, Variable) or not random_names(term):
            return True
        case Sum() | Product() | Negative() | Span() | Call("abs" | "min" | "max" | "floor" | "sqrt", _):
            return all(map(is_tame, children(term)))
        case If(_, then, otherwise):
            return is_tame(then) and is_tame(otherwise)
        case Ratio(numerator, denominator):
            return is_tame(numerator) and not random_names(denominator)
        case Power(base, exponent):
            return is_tame(base) and (constant(exponent) or -1) > 0
    return False


def is_light(factor: Factor) -> bool:
    """Whether its variables have every moment when its parents have."""
    if factor.kind == LISTED or (factor.moments and not factor.parents):
        return True
    for family in (piece.family for piece in factor.pieces):
        if family is None or family.name in ("Pareto", "InverseGamma"):
            return False
        growing = family.parameters if family.name in GROWING else family.parameters[:-1]
        rate = () if family.name in GROWING else family.parameters[-1:]
        if family.name not in BOUNDED and (random_names(*rate) or not all(map(is_tame, growing))):
            return False
    return bool(factor.pieces)


def converges(found: Setting, cells: Sequence[Cell]) -> bool:
    limits = [limit for cell in cells for limit in cell.limits]
    unbounded = {limit.variable for limit in limits if INFINITY in (*walk(limit.low), *walk(limit.high))}
    return is_tame(found.integrand) and (not unbounded or all(map(is_light, found.factors)))
