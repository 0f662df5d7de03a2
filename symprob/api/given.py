"""Facts given as Python values, in the words of the language."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from symprob.terms.build import number
from symprob.terms.errors import InputError
from symprob.terms.spelling import plain

Given = str | Mapping[str, object] | Iterable[str] | None
"""Text, lines of text, or a value for each quantity."""


def facts_text(given: Given) -> str:
    if given is None or isinstance(given, str):
        return given or ""
    if isinstance(given, Mapping):
        return "\n".join(f"{quantity} = {_spelt(quantity, value)}" for quantity, value in given.items())
    return "\n".join(given)


def own_symbols(given: Given) -> tuple[Any, ...]:
    values = given.values() if isinstance(given, Mapping) else ()
    return tuple({symbol for value in values for symbol in getattr(value, "free_symbols", ())})


def _spelt(quantity: str, value: object) -> str:
    """A float means the decimal that it prints as."""
    if isinstance(value, str):
        return value
    if isinstance(value, Rational) and not isinstance(value, bool):
        return plain(number(Fraction(int(value.numerator), int(value.denominator))))
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        if Decimal(str(value)).is_finite():
            return str(value).lower()
    elif hasattr(value, "free_symbols"):
        from symprob.algebra.printing import typed

        if (text := typed(value)) is not None:
            return text
    raise InputError(f"{quantity} cannot be {value!r}: give a number, a SymPy expression or text such as '1%'")
