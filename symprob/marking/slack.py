"""Which decimals in a step may be roundings, and what the step claims once they are."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from symprob.algebra.evaluate import constant
from symprob.marking.align import is_plain_number, leaves
from symprob.marking.knowledge import Knowledge
from symprob.marking.moves import Moves
from symprob.marking.quantities import parts, replaced, replaced_at, settled
from symprob.marking.rounding import Numeral, numeral
from symprob.terms.build import ONE, both, probability, subtract
from symprob.terms.nodes import And, Negative, Number, Power, Probability, Ratio, Relation, Statistic, Term


def loosened(relation: Relation, known: Knowledge) -> Term | None:
    """What the step claims, if the rules of rounding give it any slack: mostly, that its left side lies in a range."""
    left, right = relation.left, relation.right
    if written := numeral(right):
        return _around(left, written) if relation.operator == "≈" or written.significant >= 2 else None
    slack = _roundings(left, right, known)
    if not slack:
        # 0.167 ≈ 1/6 says what 1/6 ≈ 0.167 says.
        written = numeral(left)
        return _around(right, written) if written and written.significant >= 2 and relation.operator == "≈" else None
    if known.decides(exact := Relation(left, "=", _put_back(left, right, slack, known))):
        return exact
    for divisor in _divisors(right):
        low, high = map(known.size, _extremes(divisor, slack, known))
        if low is not None and high is not None and low * high <= 0:
            return None  # Rounding that could make a divisor 0 would excuse almost anything.
    lowest, highest = _extremes(right, slack, known)
    return _between(lowest, left, highest)


def unrounded(relation: Relation, known: Knowledge, passed: bool = True) -> list[Relation]:
    """The step with exact values put back for numbers that earlier calculations arrived at, rightly or else wrongly.

    A number may be such a result or be itself, so there is a reading for all of them and one for each.
    Beside a result may stand what is left of 1.
    """
    before = {constant(part) for part in parts(relation.left) if is_plain_number(part)}
    written = {part: constant(part) for part in parts(relation.right) if is_plain_number(part)}
    exact: dict[Term, Term] = {}
    opposite: dict[Term, Term] = {}
    for quantity, result in known.results.items():
        if result.passed == passed and (value := constant(result.written)) not in before:
            exact |= {part: quantity for part in written if written[part] == value}
            if value is not None and isinstance(quantity, Probability) and 1 - value not in before:
                opposite |= {part: subtract(ONE, quantity) for part in written if written[part] == 1 - value}
    readings = [exact, *({part: quantity} for part, quantity in exact.items() if len(exact) > 1)] if exact else []
    readings += [opposite | exact] if exact and opposite else []
    return [Relation(relation.left, relation.operator, replaced(relation.right, each)) for each in readings]


def _around(term: Term, written: Numeral) -> Term:
    low, high = written.ends
    return _between(low, term, high)


def _between(low: Term, term: Term, high: Term) -> Term:
    return And((Relation(low, "<=", term), Relation(term, "<=", high)))


def _roundings(left: Term, right: Term, known: Knowledge) -> dict[Term, Numeral]:
    """The decimals that are new, have two significant digits, and are neither givens nor exactly what they replace."""
    old = {part.value for part in parts(left) if isinstance(part, Number)}
    decimals = (part for part in parts(right) if isinstance(part, Number) and part.spelling not in ("", "100%"))
    new: dict[Term, Numeral] = {
        decimal: written
        for decimal in decimals
        if (written := numeral(decimal)) and written.significant >= 2 and written.value not in old | known.givens
    }
    if not new:
        return new
    pairs = [(before, after) for before, after in leaves(left, right, known.agree) if before != left]
    anywhere = _replaceable(left, known) | {known.number(before) for before, _ in pairs}

    def is_exact(decimal: Term, written: Numeral) -> bool:
        """Where the shapes of the sides do not say what it replaces, that may be any part of the left one."""
        replaces = {known.number(before) for before, after in pairs if after == decimal} - {None} or anywhere
        others = replaces - {written.value} - old
        return written.value in replaces and not any(value and written.admits(value) for value in others)

    return {decimal: written for decimal, written in new.items() if not is_exact(decimal, written)}


def _put_back(left: Term, right: Term, slack: dict[Term, Numeral], known: Knowledge) -> Term:
    """The right side with what each decimal is a right rounding of. One decimal may stand for several numbers."""
    rounded = [
        (after, before)
        for before, after in leaves(left, right, known.agree)
        if after in slack and (exact := known.size(before)) is not None and slack[after].admits(exact)
    ]
    return replaced(replaced_at(right, rounded), dict(rounded))


def _replaceable(left: Term, known: Knowledge) -> set[Fraction | None]:
    """The values of its parts, and of those that a law used in the same step would bring in."""
    inner = [*parts(left)[1:]]
    if isinstance(left, Probability) and left.given is not None:
        inner += [probability(both(left.event, left.given)), probability(left.given)]
    elif isinstance(left, Statistic):
        inner += [part for move in Moves(known).of(left) for part in parts(move.formula)[1:]]
    complements = (1 - given for given in known.givens if 0 < given < 1 and not settled(left))
    return {*map(known.number, inner), *complements}


def _divisors(term: Term) -> Iterator[Term]:
    for part in parts(term):
        if isinstance(part, Ratio):
            yield part.denominator
        elif isinstance(part, Power) and isinstance(part.exponent, Negative):
            yield part.base


def _extremes(term: Term, slack: dict[Term, Numeral], known: Knowledge) -> tuple[Term, Term]:
    """The term with each decimal at the end of its slack that makes it least, and at the other end."""
    lowest: dict[Term, Term] = {}
    highest: dict[Term, Term] = {}
    for decimal, written in slack.items():
        down, up = written.ends
        rising = _rises(replaced(term, {decimal: down}), replaced(term, {decimal: up}), known)
        lowest[decimal], highest[decimal] = (down, up) if rising else (up, down)
    return replaced(term, lowest), replaced(term, highest)


def _rises(low: Term, high: Term, known: Knowledge) -> bool:
    """A wrong guess here only narrows the bounds."""
    a, b = known.size(low), known.size(high)
    if a is None or b is None:
        a, b = known.sample(low), known.sample(high)
    return a is None or b is None or a <= b
