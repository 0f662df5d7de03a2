"""The cleaning that a writer does without thinking: no `× 1`, no `+ 0`, no `1 - (1 - p)`. Order is kept."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction

from symprob.algebra.evaluate import constant
from symprob.terms.build import ONE, ZERO, add, multiply, number
from symprob.terms.nodes import Call, Negative, Number, Power, Product, Ratio, Sum, Term
from symprob.terms.numbers import in_decimals, spelt
from symprob.terms.tree import map_children


def tidy(term: Term) -> Term:
    """An equal term, wherever this one is defined."""
    if isinstance(term, Number):
        return term
    if (value := constant(term)) is not None:
        return spelt(value, in_decimals([term]))
    if isinstance(term, Sum | Negative):
        return _sum(term)
    if isinstance(term, Product | Ratio):
        return _product(term)
    return map_children(term, tidy) if isinstance(term, Power | Call) else term


def summands(term: Term) -> list[Term]:
    """With brackets opened: `a - (b - c)` has `a`, `-b` and `c`."""
    if isinstance(term, Sum):
        return [inner for part in term.terms for inner in summands(part)]
    return [minus(part) for part in summands(term.term)] if isinstance(term, Negative) else [term]


def minus(term: Term) -> Term:
    return term.term if isinstance(term, Negative) else Negative(term)


def _sum(term: Term) -> Term:
    parts: list[Term] = []
    for part in term.terms if isinstance(term, Sum) else (term,):
        inner = tidy(part.term if isinstance(part, Negative) else part)
        parts += summands(minus(inner) if isinstance(part, Negative) else inner)
    places = [i for i, part in enumerate(parts) if constant(part) is not None]
    if len(places) > 1 or (places and not constant(parts[places[0]])):
        total = sum(constant(parts[i]) or 0 for i in places)
        parts[places[0]] = spelt(Fraction(total), in_decimals(parts[i] for i in places))
        parts = [part for i, part in enumerate(parts) if i not in places[bool(total) :]]
    parts = [part if n == 1 else _product(Product((number(n), part))) for part, n in Counter(parts).items()]
    if len(parts) == 2 and (constant(parts[0]) or 0) < 0 and not isinstance(parts[1], Negative):
        parts.reverse()
    return add(*parts)


def _product(term: Term) -> Term:
    numbers: list[tuple[Term, int]] = []
    powers: dict[Term, int] = {}

    def gather(part: Term, power: int, clean: bool) -> None:
        match part:
            case Product(factors):
                for factor in factors:
                    gather(factor, power, clean)
            case Ratio(numerator, denominator):
                gather(numerator, power, clean)
                gather(denominator, -power, clean)
            case Negative(inner):
                numbers.append((Negative(ONE), power))
                gather(inner, power, clean)
            case Number():
                numbers.append((part, power))
            case _ if not clean:
                gather(tidy(part), power, True)
            case Power(base, Number(exponent)) if exponent.denominator == 1:
                powers[base] = powers.get(base, 0) + power * int(exponent)
            case _:
                powers[part] = powers.get(part, 0) + power

    gather(term, 1, False)
    coefficient = Fraction(1)
    for part, power in numbers:
        value = constant(part)
        if not value:
            return ZERO if power > 0 else term
        coefficient *= value**power
    magnitude = abs(coefficient)
    written = [part for part, power in numbers if power == 1 and constant(part) == magnitude]
    leading = written[0] if written else spelt(magnitude, in_decimals(part for part, _ in numbers))
    sides = (leading.numerator, leading.denominator) if isinstance(leading, Ratio) else (leading, ONE)
    above, below = ([side] * (constant(side) != 1) for side in sides)
    for base, power in powers.items():
        if power:
            (above if power > 0 else below).append(base if abs(power) == 1 else Power(base, number(abs(power))))
    result = Ratio(multiply(*above), multiply(*below)) if below else multiply(*above)
    return Negative(result) if coefficient < 0 else result
