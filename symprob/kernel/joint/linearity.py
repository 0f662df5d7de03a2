"""A term as a linear combination of its random parts."""

from __future__ import annotations

from symprob.algebra.evaluate import constant
from symprob.algebra.tidy import tidy
from symprob.terms.build import ONE, add, multiply
from symprob.terms.nodes import Negative, Product, Ratio, Sum, Term
from symprob.terms.tree import random_names

Linear = dict[Term, Term]
"""The coefficient of each random part. That of ONE is the constant term."""


def linear(term: Term) -> Linear:
    """The term as a linear combination of parts that cannot be taken further apart."""

    def times(form: Linear, scale: Term) -> Linear:
        return {part: tidy(multiply(scale, coefficient)) for part, coefficient in form.items()}

    if not random_names(term):
        return {ONE: term}
    match term:
        case Negative(inner):
            return times(linear(inner), Negative(ONE))
        case Ratio(numerator, denominator) if not random_names(denominator):
            return times(linear(numerator), Ratio(ONE, denominator))
        case Product(factors) | Ratio(Product(factors), _) if not all(map(random_names, factors)):
            moving = multiply(*filter(random_names, factors))
            scale = multiply(*(factor for factor in factors if not random_names(factor)))
            return times(linear(Ratio(moving, term.denominator) if isinstance(term, Ratio) else moving), scale)
        case Sum(terms):
            total: Linear = {}
            for part, coefficient in (pair for each in terms for pair in linear(each).items()):
                total[part] = tidy(add(total[part], coefficient)) if part in total else coefficient
            return {part: coefficient for part, coefficient in total.items() if constant(coefficient) != 0}
    return {term: ONE}


def combined(form: Linear) -> Term:
    return tidy(add(*(multiply(coefficient, part) for part, coefficient in form.items())))
