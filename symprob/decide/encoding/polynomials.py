"""Arithmetic on unknowns, written as SMT-LIB text, which Z3 reads far faster than its Python objects are built.

Only generated names and digits go into the text. Nothing is expanded or simplified here, except plain numbers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from symprob.algebra.evaluate import COMPARISONS
from symprob.terms.build import digits, number
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Record, Term
from symprob.terms.wording import Phrase

UNIT = "unit"
"""Stands for 1 beside unknowns. Left free, it makes a linear system homogeneous."""
MOST_DIGITS = 10_000
"""Z3 reads a number in quadratic time, and cannot be stopped while it does."""
TOO_LONG = 10**MOST_DIGITS
LONG_NUMBER = Phrase(
    "the solver Z3 would have to read a number of more than {count} digits",
    "решателю Z3 пришлось бы читать число длиннее {count} цифр",
    "Z3 求解器需要读入超过 {count} 位的数",
)


class Unknown(Record, frozen=True):
    """A polynomial. It is `signed` unless it is known not to be negative."""

    text: str
    degree: int = 1
    signed: bool = True


Amount = Unknown | Fraction


def numeral(value: Fraction) -> str:
    if max(abs(value.numerator), value.denominator) >= TOO_LONG:
        raise GaveUp(LONG_NUMBER(count=MOST_DIGITS))
    text = f"{digits(abs(value.numerator))}.0"
    text = text if value.denominator == 1 else f"(/ {text} {digits(value.denominator)}.0)"
    return f"(- {text})" if value < 0 else text


def written(amount: Amount) -> str:
    return amount.text if isinstance(amount, Unknown) else f"(* {numeral(amount)} {UNIT})"


def degree(amount: Amount) -> int:
    return amount.degree if isinstance(amount, Unknown) else 0


def signed(amount: Amount) -> bool:
    return amount.signed if isinstance(amount, Unknown) else amount < 0


def total(amounts: Iterable[Amount]) -> Amount:
    listed = list(amounts)
    known = sum((amount for amount in listed if isinstance(amount, Fraction)), Fraction(0))
    parts: list[Amount] = [amount for amount in listed if isinstance(amount, Unknown)]
    parts += [known] * bool(known or not parts)
    if len(parts) == 1:
        return parts[0]
    return Unknown(f"(+ {' '.join(map(written, parts))})", max(map(degree, parts)), any(map(signed, parts)))


def times(a: Amount, b: Amount) -> Amount:
    if isinstance(a, Unknown):
        if isinstance(b, Unknown):
            return Unknown(f"(* {a.text} {b.text})", a.degree + b.degree, a.signed or b.signed)
        a, b = b, a
    if isinstance(b, Fraction):
        return a * b
    return a if a == 0 else b if a == 1 else Unknown(f"(* {numeral(a)} {b.text})", b.degree, b.signed or a < 0)


def minus(a: Amount, b: Amount) -> Amount:
    return Fraction(0) if a == b else total([a, times(Fraction(-1), b)])


def compared(a: Amount, operator: str, b: Amount) -> str:
    if a == b:
        a = b = Fraction(0)
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return "true" if COMPARISONS[operator](a, b) else "false"
    return f"({'distinct' if operator == '!=' else operator} {written(a)} {written(b)})"


def sign(top: Amount, bottom: Amount, operator: str) -> str:
    """A quotient beside 0, where its denominator is not 0."""
    zero = Fraction(0)
    if operator in ("=", "!=") or not signed(bottom):
        return compared(top, operator, zero)
    return f"(ite {compared(bottom, '>', zero)} {compared(top, operator, zero)} {compared(zero, operator, top)})"


def joined(connective: str, formulas: Iterable[str]) -> str:
    """`and` or `or` of any number of formulas."""
    return f"({connective} {'true' if connective == 'and' else 'false'} {' '.join(formulas)})"


class Quotient:
    """A number for the evaluator. Z3's own division is total, so it is never used."""

    def __init__(self, top: Amount, bottom: Amount = Fraction(1)) -> None:
        if isinstance(bottom, Fraction):
            top, bottom = times(1 / bottom, top), Fraction(1)
        self.top, self.bottom = top, bottom

    @staticmethod
    def of(value: Quotient | Fraction | int) -> Quotient:
        return value if isinstance(value, Quotient) else Quotient(Fraction(value))

    def __add__(self, value: Quotient | Fraction) -> Quotient:
        other = Quotient.of(value)
        if self.bottom == other.bottom:
            return Quotient(total([self.top, other.top]), self.bottom)
        top = total([times(self.top, other.bottom), times(other.top, self.bottom)])
        return Quotient(top, times(self.bottom, other.bottom))

    def __mul__(self, value: Quotient | Fraction) -> Quotient:
        other = Quotient.of(value)
        if self.bottom == other.top:
            return Quotient(self.top, other.bottom)
        if self.top == other.bottom:
            return Quotient(other.top, self.bottom)
        return Quotient(times(self.top, other.top), times(self.bottom, other.bottom))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Quotient:
        return self * Fraction(-1)

    def __truediv__(self, value: Quotient | Fraction) -> Quotient:
        other = Quotient.of(value)
        return self * Quotient(other.bottom, other.top)

    def __rtruediv__(self, value: Fraction) -> Quotient:
        return Quotient.of(value) / self

    def __pow__(self, exponent: int) -> Quotient:
        top, bottom = (_raised(amount, abs(exponent)) for amount in (self.top, self.bottom))
        return Quotient(top, bottom) if exponent >= 0 else Quotient(bottom, top)


def _raised(amount: Amount, exponent: int) -> Amount:
    if isinstance(amount, Fraction) or not exponent:
        return amount**exponent if isinstance(amount, Fraction) else Fraction(1)
    text = f"(let ((base {amount.text})) (* 1.0{' base' * exponent}))"
    return Unknown(text, amount.degree * exponent, amount.signed and exponent % 2 == 1)


@dataclass(frozen=True)
class Root:
    """An irrational number that Z3 found. `spell` gives its term, if roots can express it."""

    near: Fraction = field(compare=False)
    text: str
    spell: Callable[[], Term | None] = field(compare=False)


Real = Fraction | Root


def near(value: Real) -> Fraction:
    return value.near if isinstance(value, Root) else value


def spelt(value: Real) -> Term | None:
    return value.spell() if isinstance(value, Root) else number(value)


def as_amount(value: Real) -> Amount:
    return Unknown(value.text, degree=0) if isinstance(value, Root) else value
