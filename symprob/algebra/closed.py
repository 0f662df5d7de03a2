"""A formula as a book would print it: the shortest of the forms that a reader would recognise."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from math import comb
from typing import Any

from symprob.algebra.evaluate import constant
from symprob.algebra.identity import fractions
from symprob.algebra.tidy import summands, tidy
from symprob.terms.build import ONE, add, multiply, number, subtract
from symprob.terms.nodes import (
    Call,
    If,
    Iterated,
    Name,
    Negative,
    Number,
    Power,
    Probability,
    Product,
    Ratio,
    Statistic,
    Sum,
    Term,
    Variable,
)
from symprob.terms.tree import children, contains, free_symbols, subterms

MOST_TO_FACTOR = 60
"""Factoring can run away, and a polynomial with more terms than this has no form that fits a page."""
MOST_TO_EXPAND = 5000
SMOOTH = ("diff", "exp", "ln", "log", "sqrt", "erf", "Phi")


def closed_form(term: Term) -> Term:
    """An equal term. The one given, tidied, is kept unless another is shorter."""
    if contains(term, Call):
        term = _differentiated(term)
    written = tidy(term)
    if constant(written) is not None or isinstance(written, Name | Probability):
        return written
    if not subterms(written, Name, Probability, Statistic):
        return _irrational(written)
    if _is_one_term(written) or _has_high_power(written) or _as_bayes_leaves_it(written):
        return written
    whole = term if isinstance(term, Ratio) else written
    sides = (whole.numerator, whole.denominator) if isinstance(whole, Ratio) else (whole, ONE)
    above, below = (summands(tidy(side)) for side in sides)
    (value, *parts), atoms = fractions([written, *above, *below])
    shortest = min(_Forms(atoms).of(value, parts[: len(above)], parts[len(above) :]), key=size)
    return shortest if size(shortest) < size(written) else written


def _differentiated(term: Term) -> Term:
    """With the derivatives of smooth formulas worked out."""
    calls = subterms(term, Call)
    if not any(call.name == "diff" for call in calls) or not all(call.name in SMOOTH for call in calls):
        return term
    if contains(term, Probability, Statistic, Variable, If, Iterated):
        return term
    from symprob.algebra.symbolic import from_sympy, to_sympy

    return from_sympy(to_sympy(term))


def factored_form(term: Term) -> Term:
    """An equal term, as a quotient of irreducible factors."""
    (value,), atoms = fractions([term])
    return tidy(Ratio(*map(_Forms(atoms).factored, (value.numer, value.denom))))


def _is_one_term(term: Term) -> bool:
    """`0.6 x`, `1.3 - x` or `1 - (5/6)^n`, than which nothing is shorter."""
    varying = [part for part in (term.terms if isinstance(term, Sum) else (term,)) if constant(part) is None]
    if len(varying) != 1:
        return False
    match varying[0].term if isinstance(varying[0], Negative) else varying[0]:
        case Name() | Probability():
            return True
        case Product((factor, Name() | Probability())):
            return varying[0] is term and isinstance(factor, Number)
        case Power(base, Name()):
            return constant(base) is not None
    return False


def _has_high_power(term: Term) -> bool:
    """Whether multiplying out would make thousands of terms, as for (p + q + r)^999."""
    powers = ((power.base, constant(power.exponent)) for power in subterms(term, Power))
    return any(n and n > 0 and comb(int(n) + len(summands(base)) - 1, int(n)) > MOST_TO_EXPAND for base, n in powers)


def _as_bayes_leaves_it(term: Term) -> bool:
    """A product over a sum of products, such as `s p / (s p + f (1 - p))`, in which nothing can cancel or collect.

    That is so when each summand has a symbol of its own and no two share a factor, so SymPy need not be asked.
    """
    if not (isinstance(term, Ratio) and isinstance(term.denominator, Sum)):
        return False
    top, *below = (t.factors if isinstance(t, Product) else (t,) for t in (term.numerator, *term.denominator.terms))
    factors = [factor for product in below for factor in product]
    if not all(size(factor) == 3 and len(free_symbols(factor)) == 1 for factor in (*top, *factors)):
        return False
    uses = Counter(symbol for factor in factors for symbol in free_symbols(factor))
    own = all(any(uses[symbol] == 1 for factor in product for symbol in free_symbols(factor)) for product in below)
    return own and len(set(factors)) == len(factors)


def formula(value: Any, atoms: Sequence[Term]) -> Term:
    """A member of the field that `fractions` gives, as a term."""
    return min(_Forms(atoms).of(value, (), ()), key=size)


def size(term: Term) -> int:
    """Roughly the ink that it takes."""
    if isinstance(term, Number):
        return 1
    if isinstance(term, Name | Probability | Statistic):
        return 3
    match term:
        case Sum((Number(1), Negative(Name() | Probability()))):
            # A reader takes in `1 - p` at a glance.
            return 3
    if isinstance(term, Sum):
        return 1 + size(term.terms[0]) + sum(size(t.term if isinstance(t, Negative) else t) for t in term.terms[1:])
    return sum(map(size, children(term))) + (2 if isinstance(term, Ratio | Negative) else 1)


def _irrational(term: Term) -> Term:
    from symprob.algebra.symbolic import NoSpelling, from_sympy, to_sympy

    value = to_sympy(term)
    try:
        forms = [from_sympy(form) for form in (value, value.radsimp().expand(), value.radsimp().expand().together())]
    except NoSpelling:
        return term
    return min(term, *forms, key=size)


class _Forms:
    """Ways to write SymPy's polynomials, whose generators stand for the atoms."""

    def __init__(self, atoms: Sequence[Term]) -> None:
        self.atoms = atoms
        self._factored: dict[Any, Term] = {}

    def of(self, value: Any, above: Sequence[Any], below: Sequence[Any]) -> Iterator[Term]:
        """`above` and `below` are the summands of the fraction as it was written."""
        top, bottom = value.numer, value.denom
        if bottom.is_ground:
            yield self.shortest(top.quo_ground(bottom.LC))
            yield tidy(Ratio(self.factored(top), self.expanded(bottom)))
        else:
            sign = 1 if self._leads_positive(bottom) else -1
            yield (first := tidy(Ratio(self.shortest(top * sign), self.shortest(bottom * sign))))
            if isinstance(first, Negative):
                yield tidy(Ratio(self.shortest(-top * sign), self.shortest(-bottom * sign)))
        if len(above) + len(below) > 2 and all(part.denom.is_ground for part in (*above, *below)):
            polynomials = [part.numer.quo_ground(part.denom.LC) for part in (*above, *below)]
            common = reduce(lambda a, b: a.gcd(b), polynomials).monic()
            content = reduce(top.ring.domain.gcd, [polynomial.content() for polynomial in polynomials])
            parts = [self.factored(polynomial.exquo(common).quo_ground(content)) for polynomial in polynomials]
            yield tidy(Ratio(add(*parts[: len(above)]), add(*parts[len(above) :])))

    def shortest(self, polynomial: Any) -> Term:
        forms = [self.factored(polynomial), self.expanded(polynomial)]
        # "One minus the chance of none" has a constant term only if the ones cancel.
        if len(polynomial) > 3 and not polynomial.coeff(1) and size(forms[0]) >= size(forms[1]):
            forms.append(tidy(subtract(ONE, self.factored(1 - polynomial))))
        if 2 < len(polynomial) <= MOST_TO_FACTOR and size(forms[0]) >= size(forms[1]):
            forms += self.mixtures(polynomial)
        return min(forms, key=size)

    def mixtures(self, polynomial: Any) -> Iterator[Term]:
        """`p a + (1 - p) b`, as total probability leaves it, for the quantity that is in the most terms."""
        counts = [sum(map(bool, powers)) * (max(powers) == 1) for powers in zip(*polynomial.monoms(), strict=True)]
        if max(counts) > 1:
            place = counts.index(max(counts))
            atom, generator = self.atoms[place], polynomial.ring.gens[place]
            then, otherwise = (self.factored(polynomial.subs(generator, value)) for value in (1, 0))
            if len(polynomial) > 3 or constant(then) is constant(otherwise) is None:
                yield tidy(add(multiply(atom, then), multiply(subtract(ONE, atom), otherwise)))

    def factored(self, polynomial: Any) -> Term:
        if not 1 < len(polynomial) <= MOST_TO_FACTOR:
            return self.expanded(polynomial)
        if polynomial not in self._factored:
            coefficient, factors = polynomial.factor_list()
            signed = []
            for factor, power in sorted(factors, key=lambda pair: (len(pair[0]), [-n for n in pair[0].LM])):
                if not self._leads_positive(factor):
                    factor, coefficient = -factor, coefficient * (-1) ** power
                signed.append((factor, power))
            for place, (factor, power) in enumerate(signed):
                # `n - 1` rather than a minus sign before `1 - n`.
                if coefficient < 0 and power % 2 and min(factor.coeffs()) < 0:
                    signed[place], coefficient = (-factor, power), -coefficient
            written = [_power(self.expanded(factor), power) for factor, power in signed]
            self._factored[polynomial] = tidy(multiply(number(_fraction(coefficient)), *written))
        return self._factored[polynomial]

    def expanded(self, polynomial: Any) -> Term:
        """In rising powers, as in `1 - p`."""
        terms = []
        for powers, coefficient in _rising(polynomial):
            factors = [_power(atom, power) for atom, power in zip(self.atoms, powers, strict=False) if power]
            terms.append(multiply(number(_fraction(coefficient)), *factors))
        leader = next((term for term, (_, c) in zip(terms, _rising(polynomial), strict=True) if c > 0), None)
        return tidy(add(*sorted(terms, key=lambda term: term is not leader)))

    @staticmethod
    def _leads_positive(polynomial: Any) -> bool:
        return bool(_rising(polynomial)[0][1] > 0)


def _rising(polynomial: Any) -> list[tuple[tuple[int, ...], Any]]:
    return sorted(polynomial.terms(), key=lambda term: (sum(term[0]), [-power for power in term[0]]))


def _power(base: Term, exponent: int) -> Term:
    return base if exponent == 1 else Power(base, number(exponent))


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))
