"""Numbers as they are written, with a last digit; and the rules of rounding."""

from __future__ import annotations

from decimal import ROUND_FLOOR, Decimal
from fractions import Fraction

from symprob.algebra.evaluate import constant
from symprob.terms.build import decimal, digits, literal, multiply, number
from symprob.terms.nodes import Negative, Number, Power, Product, Record, Term
from symprob.terms.numbers import significant
from symprob.terms.tree import remembered

MOST_ZEROS = 8
CLOSE = Fraction(1, 8)


class Numeral(Record, frozen=True):
    """`unit` is what the last digit is worth: 1/1000 in both 0.167 and 16.7%."""

    value: Fraction
    unit: Fraction
    significant: int

    @property
    def ends(self) -> tuple[Term, Term]:
        """The least and the greatest number that it may be a rounding of."""
        return number(self.value - self.unit / 2), number(self.value + self.unit / 2)

    def admits(self, exact: Fraction) -> bool:
        """Whether it is a right rounding of the number. A half may go either way."""
        return 2 * abs(exact - self.value) <= self.unit

    def drift(self, exact: Fraction) -> int:
        """By how many units of its last digit it misses the right rounding."""
        return -((self.unit - 2 * abs(exact - self.value)) // (2 * self.unit))

    def cuts_off(self, exact: Fraction) -> bool:
        return 0 < abs(exact) - abs(self.value) < self.unit and exact * self.value >= 0

    def is_near(self, exact: Fraction) -> bool:
        """Whether rounding of some kind gives it: up, down, or to fewer digits than are shown."""
        unit = self.unit
        while self.value and self.value % (10 * unit) == 0:
            unit *= 10
        return abs(exact - self.value) < self.unit or 2 * abs(exact - self.value) <= unit


def is_close(written: Fraction, exact: Fraction) -> bool:
    """Whether a reader would take the one for an attempt at the other."""
    return abs(written - exact) <= CLOSE * abs(exact)


@remembered
def numeral(term: Term) -> Numeral | None:
    """The term as one written number: `12`, `-0.167`, `16.7%`, `1e-6` or `1.2 * 10^-3`."""
    match term:
        case Number(value, spelling):
            written = Decimal((spelling or digits(int(value))).removesuffix("%").replace(",", ".")).as_tuple()
            unit = Fraction(10) ** (int(written.exponent) - 2 * spelling.endswith("%"))
            return Numeral(value, unit, len(written.digits) if value else 0)
        case Negative(inner) if found := numeral(inner):
            return Numeral(-found.value, found.unit, found.significant)
        case Product((Number() | Negative(Number()) as first, Power(Number(10)) | Number(1, "100%") as scale)):
            found, factor = numeral(first), constant(scale)
            if found and factor and isinstance(scale, Power):
                return Numeral(found.value * factor, found.unit * factor, found.significant)
            return found if factor else None
    return None


def rounded_like(model: Term, exact: Fraction) -> Term:
    """The number rounded as the model is, in per cent if that is, to at least two significant digits."""
    if exact < 0:
        return Negative(rounded_like(model, -exact))
    percent = isinstance(model, Number) and model.spelling.endswith("%")
    scale, written = 100 if percent else 1, numeral(model)
    leading = _exponent(exact * scale) if exact else 1
    places = max(0, 1 - leading, -_exponent(written.unit * scale) if written else 0)
    if leading < -MOST_ZEROS:
        mantissa = decimal(exact * scale / Fraction(10) ** leading, places + leading)
        return multiply(mantissa, Power(number(10), number(leading - 2 * percent)))
    rounded = decimal(exact * scale, places)
    assert isinstance(rounded, Number)
    return literal(f"{rounded.spelling or digits(int(rounded.value))}%") if percent else rounded


def _exponent(positive: Fraction) -> int:
    """That of the power of ten at or below it."""
    return significant(positive, 1, ROUND_FLOOR).adjusted()
