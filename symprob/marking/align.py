"""Which part of a line stands for which part of the line before."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from symprob.marking.rounding import numeral
from symprob.terms.build import add, multiply
from symprob.terms.nodes import Call, Negative, Number, Power, Product, Ratio, Sum, Term

Pair = tuple[Term, Term]
Agree = Callable[[Term, Term], bool]


def is_plain_number(term: Term) -> bool:
    """A numeral or a common fraction, which a reader takes for one number."""
    match term:
        case Number() | Ratio(Number(_, ""), Number(_, "")) | Power(Number(10)):
            return True
    return numeral(term) is not None


def above_and_below(term: Term) -> tuple[list[Term], list[Term]]:
    """What is multiplied, and what is divided by."""
    if isinstance(term, Product) and not is_plain_number(term):
        each = [above_and_below(factor) for factor in term.factors]
        return [f for above, _ in each for f in above], [f for _, below in each for f in below]
    if isinstance(term, Ratio) and not is_plain_number(term):
        (a, b), (c, d) = above_and_below(term.numerator), above_and_below(term.denominator)
        return a + d, b + c
    return [term], []


def corresponding(old: Term, new: Term, agree: Agree) -> list[Pair] | None:
    """The members of two terms of one shape, in pairs; None if their shapes differ.

    Members that agree are paired first, whatever their order. The rest go by position, or else as one group.
    """
    match old, new:
        case Ratio(a, b), Ratio(c, d) if not is_plain_number(old) and (
            not is_plain_number(new) or (agree(a, c) and agree(b, d))
        ):
            pairs = [(a, c), (b, d)]
            return pairs if any(agree(*pair) for pair in pairs) else _as_products(old, new, agree) or pairs
        case _ if is_plain_number(old) or is_plain_number(new):
            return None
        case Sum(), Sum():
            return _paired(_signed(old), _signed(new), add, agree)
        case Product() | Ratio(), Product() | Ratio():
            return _as_products(old, new, agree)
        case Negative(a), Negative(b):
            return [(a, b)]
        case Power(a, b), Power(c, d):
            return [(a, c), (b, d)]
        case Call(name, these), Call(other, those) if name == other and len(these) == len(those):
            return list(zip(these, those, strict=True))
    return None


def leaves(old: Term, new: Term, agree: Agree) -> Iterator[Pair]:
    """The smallest corresponding parts."""
    pairs = corresponding(old, new, agree)
    if pairs is None:
        yield old, new
    for pair in pairs or ():
        yield from leaves(*pair, agree)


def _signed(term: Sum) -> tuple[list[Term], list[Term]]:
    """What is added, and what is taken away. A bracket stays one member."""
    added = [member for member in term.terms if not isinstance(member, Negative)]
    return added, [member.term for member in term.terms if isinstance(member, Negative)]


def _as_products(old: Term, new: Term, agree: Agree) -> list[Pair] | None:
    return _paired(above_and_below(old), above_and_below(new), multiply, agree)


def _paired(
    old: tuple[list[Term], list[Term]], new: tuple[list[Term], list[Term]], join: Callable[..., Term], agree: Agree
) -> list[Pair] | None:
    pairs: list[Pair] = []
    for these, those in zip(old, new, strict=True):
        rest, others = [], list(those)
        for member in these:
            partner = member if member in others else next((other for other in others if agree(member, other)), None)
            if partner is None:
                rest.append(member)
            else:
                others.remove(partner)
                pairs.append((member, partner))
        if len(rest) == len(others):
            pairs += zip(rest, others, strict=True)
        elif rest and others and pairs:
            pairs.append((join(*rest), join(*others)))
        else:
            return None
    return pairs
