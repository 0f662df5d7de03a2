"""Which decimals in a step may be roundings, and what the step claims once they are."""

from __future__ import annotations

from fractions import Fraction

from symprob.algebra.evaluate import constant
from symprob.marking.align import Pair, is_plain_number, leaves
from symprob.marking.knowledge import Knowledge
from symprob.marking.moves import Moves
from symprob.marking.quantities import QUANTITY, parts, replaced
from symprob.marking.rounding import Numeral, is_close, numeral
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


def _numbers(term: Term) -> set[Fraction]:
    return {part.value for part in parts(term) if isinstance(part, Number)}


def _roundings(left: Term, right: Term, known: Knowledge) -> dict[Term, Numeral]:
    """The decimals that are new, have two significant digits, and are neither givens nor exactly what they replace."""
    old = _numbers(left)
    found: dict[Term, Numeral] = {}
    for part in parts(right):
        if isinstance(part, Number) and part.spelling not in ("", "100%") and part.value not in old:
            written = numeral(part)
            if written and written.significant >= 2 and part.value not in known.givens:
                found[part] = written
    if not found:
        return found
    pairs = [(before, after) for before, after in leaves(left, right, known.agree) if before != left]
    if _strays(pairs, found, known):
        return {}
    replaceable = [*parts(left)[1:], *(before for before, _ in pairs)]
    if isinstance(left, Probability) and left.given is not None:
        replaceable += [probability(both(left.event, left.given)), probability(left.given)]
    elif isinstance(left, Statistic):
        replaceable += [part for move in Moves(known).of(left) for part in parts(move.formula)[1:]]
    values = {value for part in replaceable if (value := known.number(part)) is not None}
    values |= {1 - given for given in known.givens if 0 < given < 1}
    return {
        decimal: written
        for decimal, written in found.items()
        if written.value not in values or any(written.admits(value) for value in values - {written.value} - old)
    }


def _strays(pairs: list[Pair], decimals: dict[Term, Numeral], known: Knowledge) -> bool:
    """Whether a decimal is plainly meant for what stood in its place, and is no rounding of it.

    The slack of the others must not make up for that. Several that differ from formulas may come of cancelling.
    """
    differing = [(before, after) for before, after in pairs if not known.agree(before, after)]
    for before, after in differing:
        written, exact = decimals.get(after), known.number(before)
        if written and exact is not None and is_close(written.value, exact):
            if isinstance(before, QUANTITY) or is_plain_number(before):
                return True
            # What is worked out from rounded numbers may be off by a unit.
            if len(differing) == 1 and (exact % written.unit == 0 or written.drift(exact) > 1):
                return True
    return False


def _rises(low: Term, high: Term, known: Knowledge) -> bool:
    """A wrong guess here only narrows the bounds."""
    a, b = known.size(low), known.size(high)
    if a is None or b is None:
        a, b = known.sample(low), known.sample(high)
    return a is None or b is None or a <= b
