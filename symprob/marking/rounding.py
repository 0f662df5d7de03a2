"""Numbers as they are written, with a last digit; and the rules of rounding."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction

from symprob.algebra.evaluate import constant
from symprob.terms.build import decimal, digits, literal
from symprob.terms.nodes import Negative, Number, Power, Product, Record, Term


class Numeral(Record, frozen=True):
    """`unit` is what the last digit is worth: 1/1000 in both 0.167 and 16.7%."""

    value: Fraction
    unit: Fraction
    significant: int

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
    written = numeral(model)
    percent = isinstance(model, Number) and model.spelling.endswith("%")
    scale = 100 if percent else 1
    places = 0
    while exact and (abs(exact) * scale * 10**places < 10 or (written and written.unit * scale * 10**places < 1)):
        places += 1
    rounded = decimal(exact * scale, places)
    if percent and isinstance(rounded, Number):
        return literal(f"{rounded.spelling or digits(int(rounded.value))}%")
    return decimal(exact, places + 2) if percent else rounded
