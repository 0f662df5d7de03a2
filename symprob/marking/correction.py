"""A wrong part written rightly, in the manner of what it replaces: with numbers if that had numbers."""

from __future__ import annotations

from symprob.algebra.closed import closed_form
from symprob.marking.align import is_plain_number
from symprob.marking.knowledge import Knowledge
from symprob.marking.quantities import QUANTITY, rewritten, settled
from symprob.marking.rounding import numeral, rounded_like
from symprob.terms.nodes import Family, Label, Number, Term, Values, Weights
from symprob.terms.numbers import in_decimals, spelt


def true_value(term: Term, known: Knowledge, *beside: Term) -> Term | None:
    """What it really equals: in decimals, where those are exact and the terms beside it or the facts have them."""
    rational = known.number(term)
    if rational is not None:
        return spelt(rational, in_decimals([*beside, *known.hypotheses.claims]))
    value = known.value(term)
    return value if value is None or isinstance(value, Family | Weights | Values | Label) else closed_form(value)


def in_place_of(wrong: Term, right: Term, known: Knowledge) -> Term:
    if not settled(wrong):
        return right

    def put_in(part: Term) -> Term | None:
        return (known.given(part) or true_value(part, known, wrong)) if isinstance(part, QUANTITY) else None

    if not is_plain_number(wrong):
        return rewritten(right, put_in)
    exact, size = put_in(right) or true_value(right, known, wrong), known.size(right)
    if exact is None or known.given(right):
        return exact or right
    if size is None or not numeral(wrong) or not (in_decimals([wrong]) or abs(size) >= 10):
        return exact
    rounded = rounded_like(wrong, size)
    if known.number(rounded) == size:
        return rounded if isinstance(wrong, Number) and wrong.spelling.endswith("%") else exact
    return exact if isinstance(exact, Number) else rounded
