"""Short ways to write terms. They drop empty and single-member brackets, and nothing else."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from symprob.terms.nodes import (
    And,
    Constant,
    Label,
    Name,
    Named,
    Negative,
    Not,
    Number,
    Or,
    Probability,
    Product,
    Ratio,
    Relation,
    Span,
    Sum,
    Symbol,
    Term,
    Values,
)
from symprob.terms.statements import Value
from symprob.terms.tree import remembered, spliced

ZERO, ONE, TWO = (Number(Fraction(n)) for n in range(3))
INFINITY, INTEGERS = Constant("oo"), Constant("integers")
WHOLE_LINE = Span(Negative(INFINITY), INFINITY)
SURE, IMPOSSIBLE = And(()), Or(())


@lru_cache(maxsize=256)
def digits(whole: int) -> str:
    """Unlike `str`, this has no limit on length. A long number takes a while, and is printed more than once."""
    return f"{Decimal(whole):f}"


def literal(spelling: str) -> Number:
    """A number as it is typed: `12`, `0.95`, `0,95`, `95%` or `1e-6`."""
    above, below = Decimal(spelling.removesuffix("%").replace(",", ".")).as_integer_ratio()
    return Number(
        Fraction(above, 100 * below if spelling[-1] == "%" else below), "" if spelling.isdigit() else spelling
    )


def number(value: Fraction | int) -> Term:
    """A whole number, or a fraction in lowest terms."""
    if value.numerator < 0:
        return Negative(number(-value))
    top = Number(Fraction(value.numerator))
    return top if value.denominator == 1 else Ratio(top, Number(Fraction(value.denominator)))


def decimal(value: Fraction, places: int) -> Term:
    """The value rounded to so many places, with a half rounded away from zero."""
    units = (2 * abs(value.numerator) * 10**places + value.denominator) // (2 * value.denominator)
    text = digits(units).rjust(places + 1, "0")
    rounded = Number(Fraction(units, 10**places), f"{text[:-places]}.{text[-places:]}" if places else "")
    return Negative(rounded) if units and value.numerator < 0 else rounded


def value_term(value: Value) -> Term:
    return Label(value) if isinstance(value, str) else number(value)


def add(*terms: Term) -> Term:
    return spliced(Sum(terms)) if len(terms) > 1 else terms[0] if terms else ZERO


def subtract(first: Term, *others: Term) -> Term:
    return add(first, *map(Negative, others))


def multiply(*factors: Term) -> Term:
    return spliced(Product(factors)) if len(factors) > 1 else factors[0] if factors else ONE


def negate(event: Term) -> Term:
    return event.event if isinstance(event, Not) else Not(event)


def conjuncts(event: Term | None) -> tuple[Term, ...]:
    if type(event) is And:
        if And not in map(type, event.parts):
            return event.parts
        return tuple(inner for part in event.parts for inner in conjuncts(part))
    return () if event is None else (event,)


@remembered
def both(*events: Term | None) -> Term:
    """The conjunction, with each part once."""
    parts = tuple(dict.fromkeys(part for event in events for part in conjuncts(event)))
    return parts[0] if len(parts) == 1 else And(parts)


def members_of(term: Term) -> tuple[Term, ...]:
    """What stands in the braces, or else the term alone."""
    return term.members if isinstance(term, Values) else (term,)


def either(*events: Term) -> Term:
    return events[0] if len(events) == 1 else Or(events)


@remembered
def probability(event: Term, *given: Term | None) -> Probability:
    """P(event | all the conditions), where None and the sure event are no condition."""
    condition = both(*given) if given else SURE
    return Probability(event, None if condition == SURE else condition)


def lower(quantity: Term) -> Symbol:
    """What a quantity's value is called: x for X, and t for one that has no name."""
    if isinstance(quantity, Name | Named):
        return Symbol(quantity.name.lower(), getattr(quantity, "index", None))
    return Symbol("t")


def in_integers(term: Term) -> Relation:
    return Relation(term, "in", INTEGERS)
