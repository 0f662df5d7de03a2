"""Which decimals in a step may be roundings, and what the step claims once they are."""

from __future__ import annotations

from fractions import Fraction

from symprob.algebra.evaluate import constant
from symprob.marking.align import is_plain_number, leaves
from symprob.marking.knowledge import Knowledge
from symprob.marking.moves import Moves
from symprob.marking.quantities import parts, replaced, settled
from symprob.marking.rounding import Numeral, numeral
from symprob.terms.build import ONE, both, number, probability, subtract
from symprob.terms.nodes import And, Number, Probability, Relation, Statistic, Term


def loosened(relation: Relation, known: Knowledge) -> Term | None:
    """That the left side lies between two bounds, if the rules of rounding give the right side any slack."""
    left, right = relation.left, relation.right
    if written := numeral(right):
        return _around(left, written) if relation.operator == "≈" or written.significant >= 2 else None
    slack = _roundings(left, right, known)
    if not slack:
        # 0.167 ≈ 1/6 says what 1/6 ≈ 0.167 says.
        written = numeral(left)
        return _around(right, written) if written and written.significant >= 2 and relation.operator == "≈" else None
    lowest: dict[Term, Term] = {}
    highest: dict[Term, Term] = {}
    for decimal, written in slack.items():
        down, up = number(written.value - written.unit / 2), number(written.value + written.unit / 2)
        rising = _rises(replaced(right, {decimal: down}), replaced(right, {decimal: up}), known)
        lowest[decimal], highest[decimal] = (down, up) if rising else (up, down)
    return _between(replaced(right, lowest), left, replaced(right, highest))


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
    return _between(number(written.value - written.unit / 2), term, number(written.value + written.unit / 2))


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


def _replaceable(left: Term, known: Knowledge) -> set[Fraction | None]:
    """The values of its parts, and of those that a law used in the same step would bring in."""
    inner = [*parts(left)[1:]]
    if isinstance(left, Probability) and left.given is not None:
        inner += [probability(both(left.event, left.given)), probability(left.given)]
    elif isinstance(left, Statistic):
        inner += [part for move in Moves(known).of(left) for part in parts(move.formula)[1:]]
    complements = (1 - given for given in known.givens if 0 < given < 1 and not settled(left))
    return {*map(known.number, inner), *complements}


def _rises(low: Term, high: Term, known: Knowledge) -> bool:
    """A wrong guess here only narrows the bounds."""
    a, b = known.size(low), known.size(high)
    if a is None or b is None:
        a, b = known.sample(low), known.sample(high)
    return a is None or b is None or a <= b
