"""What a marker writes beside a step once it is judged: its law, or its mistake and the correction."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from symprob.kernel.conditions import conditions
from symprob.marking.correction import in_place_of, true_value
from symprob.marking.diagnose import Diagnoser
from symprob.marking.judge import holds_by_value
from symprob.marking.knowledge import Knowledge
from symprob.marking.labels import Labeller
from symprob.marking.moves import Moves
from symprob.marking.quantities import QUANTITY, parts, quantities, replaced, settled
from symprob.marking.slack import unrounded
from symprob.marking.verdicts import Finding
from symprob.terms.clock import time_limit
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Relation, Term
from symprob.terms.tree import children

SECONDS = 5
"""An explanation that takes longer is left out. The verdict does not depend on it."""


def explained(finding: Finding, known: Knowledge) -> Finding:
    try:
        with time_limit(SECONDS):
            if finding.fails:
                return _diagnosed(finding, known)
            if finding.status in ("holds", "rounded"):
                return replace(finding, laws=_laws(finding.relation, known))
    except GaveUp:
        pass
    return finding


def _laws(relation: Relation, known: Knowledge) -> tuple[str, ...]:
    labeller = Labeller(known, Moves(known, relation.right, relation.left))
    if relation.operator in ("=", "≈"):
        return tuple(labeller.step(relation.left, relation.right) or ())
    return tuple(labeller.inequality(relation) or ())


def _diagnosed(finding: Finding, known: Knowledge) -> Finding:
    relation = finding.relation
    left, right = relation.left, relation.right
    values = true_value(left, known, left, right), true_value(right, known, left, right)
    finding = replace(finding, values=values, marked=(right,), carried=_carried(relation, known))
    if relation.operator not in ("=", "≈"):
        return finding
    diagnoser = Diagnoser(relation, known)
    account = diagnoser.account(left, right)
    if not account.mistakes and not settled(right) and not isinstance(left, QUANTITY):
        backwards = diagnoser.reversed()
        if backwards.mistakes:
            corrected = _checked(backwards.repaired, right, known)
            return replace(finding, mistakes=backwards.mistakes, corrected=corrected)
    present = set(parts(right))
    marked = [part for each in account.marked for part in ([each] if each in present else children(each))]
    corrections = (_checked(left, each, known) for each in _corrections(relation, account.repaired, diagnoser))
    corrected = next(filter(None, corrections), None)
    return replace(finding, marked=tuple(dict.fromkeys(marked)), mistakes=account.mistakes, corrected=corrected)


def _corrections(relation: Relation, repaired: Term, diagnoser: Diagnoser) -> Iterator[Term]:
    """The right sides that might be offered, best first."""
    left, known = relation.left, diagnoser.known
    yield repaired
    formulas = [move.formula for move in diagnoser.moves.in_full(left)]
    for formula in formulas:
        if all(map(diagnoser.labeller.source, quantities(formula))):
            yield in_place_of(relation.right, formula, known)
    yield from filter(None, [true_value(left, known, relation.right), *formulas[:1]])


def _checked(left: Term, right: Term, known: Knowledge) -> Relation | None:
    """A correction is shown only if it says something, and holds."""
    exact, rough = Relation(left, "=", right), Relation(left, "≈", right)
    if left == right:
        return None
    if known.decides(exact) is None:
        return exact if known.follows(exact, conditions(exact)) else None
    return exact if known.decides(exact) else rough if holds_by_value(rough, known) else None


def _carried(relation: Relation, known: Knowledge) -> bool:
    """Whether the step is right if the wrong results of earlier calculations are believed."""
    canonical = known.hypotheses.canonical
    wrong = {canonical(quantity): result.written for quantity, result in known.results.items() if not result.passed}
    believed = {q: wrong[canonical(q)] for q in quantities(relation.left, relation.right) if canonical(q) in wrong}
    readings = unrounded(relation, known, passed=False)
    if believed:
        readings.append(
            Relation(replaced(relation.left, believed), relation.operator, replaced(relation.right, believed))
        )
    return any(holds_by_value(reading, known) for reading in readings)
