"""Numbers that the reader itself needs: literals, and values in files."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction

from symprob.syntax.limits import MOST_DIGITS
from symprob.terms.statements import Value

_NUMERAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)


def too_long(spelling: str) -> bool:
    digits, _, exponent = spelling.lower().removesuffix("%").partition("e")
    return len(exponent) > 9 or len(digits) + abs(int(exponent or 0)) > MOST_DIGITS


def value_of(text: str) -> Value:
    """A cell of a file: a number if it is written as one, and else a label."""
    if len(text) > 100 or not _NUMERAL.fullmatch(text):
        return text
    above, below = Decimal(text).as_integer_ratio()
    return above if below == 1 else Fraction(above, below)


def simplest(value: Fraction) -> Fraction | int:
    return value.numerator if value.denominator == 1 else value
