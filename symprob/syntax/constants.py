"""Numbers that the reader itself needs: literals, the ends of ranges, and values in files."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction
from math import prod

from symprob.syntax.limits import MOST_DIGITS
from symprob.terms.nodes import Named, Negative, Number, Power, Product, Ratio, Sum, Term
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


def known(term: Term) -> Fraction | None:
    """The value of plain arithmetic on literals. Raises OverflowError rather than work out a vast power."""
    match term:
        case Number(value):
            return value
        case Named(_, definition):
            return known(definition)
        case Negative(inner):
            return None if (size := known(inner)) is None else -size
        case Sum(parts) | Product(parts):
            values = [found for found in map(known, parts) if found is not None]
            if len(values) == len(parts):
                _bound(sum(map(_bits, values)))
                return Fraction(sum(values) if isinstance(term, Sum) else prod(values))
        case Ratio(top, bottom):
            if (a := known(top)) is not None and (b := known(bottom)):
                return a / b
        case Power(base, exponent):
            a, b = known(base), known(exponent)
            if a is not None and b is not None and b.denominator == 1 and (a or b > 0):
                _bound(_bits(a) * abs(b))
                return a**b.numerator
    return None


def _bits(value: Fraction) -> int:
    return max(abs(value.numerator), value.denominator).bit_length() - 1


def _bound(bits: Fraction | int) -> None:
    if bits > 4 * MOST_DIGITS:
        raise OverflowError
