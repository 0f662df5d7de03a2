"""The size of a number that may not be rational, closely enough to round it or to tell it from another."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from symprob.algebra.evaluate import COMPARISONS, constant
from symprob.algebra.identity import equal
from symprob.terms.build import members_of
from symprob.terms.nodes import Call, Iterated, Label, Name, Odds, Probability, Statistic, Term, Values
from symprob.terms.tree import contains, free_symbols, random_names, subterms, walk

DIGITS = 60
ROUGH_DIGITS = 20


@lru_cache(maxsize=1024)
def magnitude(term: Term) -> Fraction | None:
    """A rational term's exact value, or another real number's first 60 digits; None if it is not a real number."""
    exact = constant(term)
    bound = {part.arguments[1] for part in walk(term) if isinstance(part, Call) and part.name == "root"}
    unknown = subterms(term, Name, Probability, Odds, Statistic, Values)
    if exact is not None or not bound.issuperset(unknown):
        return exact
    from symprob.algebra.symbolic import numerical

    try:
        return numerical(term, DIGITS)
    except ZeroDivisionError:
        return None


def apart(a: Fraction, b: Fraction) -> bool:
    """Whether two magnitudes differ by more than their errors. If not, the numbers may still differ."""
    return abs(a - b) > max(abs(a), abs(b)) * Fraction(1, 10) ** (DIGITS - 10)


@lru_cache(maxsize=256)
def roughly(term: Term) -> Fraction | None:
    """The magnitude; or, with a sum or an integral that has no closed form, its first 20 digits."""
    if not contains(term, Iterated) or free_symbols(term) or random_names(term):
        return magnitude(term)
    from symprob.algebra.symbolic import numerical

    return numerical(term, ROUGH_DIGITS)


def numeric_truth(left: Term, operator: str, right: Term) -> bool | None:
    """Whether a comparison of two values holds whatever their symbols are; None if that is not plain.

    Digits can show that two numbers differ, but only algebra shows that they are equal.
    """
    if isinstance(left, Label | Values) or isinstance(right, Label | Values):
        these, those = _members(left), _members(right)
        plain = operator in ("=", "!=") and not any(
            isinstance(m, Term) and not isinstance(m, Label) for m in these | those
        )
        return (these == those) == (operator == "=") if plain or (these == those and operator == "=") else None
    a, b = magnitude(left), magnitude(right)
    if a is None or b is None:
        a, b = roughly(left), roughly(right)
        differ = a is not None and b is not None and abs(a - b) * 10 ** (ROUGH_DIGITS // 2) > max(abs(a), abs(b), 1)
    else:
        differ = apart(a, b)
    if differ:
        return bool(COMPARISONS[operator](a, b))
    try:
        return bool(COMPARISONS[operator](0, 0)) if equal(left, right) else None
    except ZeroDivisionError:
        return None


def _members(value: Term) -> set[Term | Fraction]:
    """A value as a set, for the most probable values may be several."""
    listed = members_of(value)
    return {member if (rational := constant(member)) is None else rational for member in listed}
