"""What a marker writes beside a step once it is judged: its law, or its mistake and the correction."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from symprob.algebra.closed import size
from symprob.marking.align import Pair, leaves
from symprob.marking.correction import in_place_of, true_value
from symprob.marking.diagnose import Account, Diagnoser
from symprob.marking.distributions import entries, is_distribution
from symprob.marking.judge import holds_by_value, judge
from symprob.marking.knowledge import Knowledge
from symprob.marking.labels import Labeller
from symprob.marking.mistakes import BASE_RATE
from symprob.marking.moves import Moves
from symprob.marking.quantities import QUANTITY, is_equation, numeric, parts, quantities, replaced, settled
from symprob.marking.slack import unrounded
from symprob.marking.verdicts import EFFORT, Finding
from symprob.terms.build import multiply
from symprob.terms.effort import optional
from symprob.terms.nodes import Probability, Relation, Statistic, Term
from symprob.terms.tree import children, walk

LONGEST = 80
"""A correction with more terms than this would teach less than the bare value."""


def explained(finding: Finding, known: Knowledge) -> Finding:
    with optional(EFFORT):
        if finding.fails:
            finding = _with_values(finding, known)
            return _diagnosed(finding, known)
        if finding.passes:
            return replace(finding, laws=_laws(finding.relation, known))
    return finding


def _laws(relation: Relation, known: Knowledge) -> tuple[str, ...]:
    if is_distribution(relation.left):
        return ()
    labeller = Labeller(known, Moves(known, relation.right, relation.left))
    if is_equation(relation):
        laws = labeller.step(known.written_out(relation.left), known.written_out(relation.right)) or []
        worked_again = laws == ["lemma"] and isinstance(relation.left, QUANTITY)
        return () if worked_again else tuple(laws)
    if relation.operator == "∝":
        return tuple(labeller.proportion(relation.left, relation.right) or ())
    return tuple(labeller.inequality(relation) or ())


def _with_values(finding: Finding, known: Knowledge) -> Finding:
    left, right = finding.relation.left, finding.relation.right
    if finding.relation.operator == "∝" or is_distribution(left):
        return replace(finding, marked=(right,))
    values = true_value(left, known, left, right), true_value(right, known, left, right)
    return replace(finding, values=values, marked=(right,), carried=carried(finding.relation, known))


def _diagnosed(finding: Finding, known: Knowledge) -> Finding:
    relation = finding.relation
    left, right = relation.left, relation.right
    if is_distribution(left) or is_distribution(right):
        return _wrong_entries(finding, known)
    if relation.operator == "∝":
        return _without_prior(finding, known)
    if not is_equation(relation):
        return finding
    diagnoser = Diagnoser(relation, known)
    account = diagnoser.account(known.written_out(left), right)
    if (isinstance(right, QUANTITY) or not account.mistakes) and (backwards := diagnoser.backwards()):
        return replace(finding, mistakes=backwards.mistakes, corrected=_checked(backwards.repaired, right, known))
    account = replace(account, marked=tuple(each for pair in account.marked for each in _narrowed(*pair, known)))
    marked = [shown for part, _ in account.marked for shown in _pointed_out(part, account, right)]
    marked = [part for part in marked if not any(part in parts(outer)[1:] for outer in marked)]
    corrections = (_checked(left, each, known) for each in _corrections(relation, account.repaired, diagnoser))
    corrected = next(filter(None, corrections), None)
    unnamed = () if account.mistakes or corrected is None else account.marked
    return replace(
        finding,
        marked=tuple(dict.fromkeys(marked)),
        misplaced=tuple(dict.fromkeys(pair for pair in unnamed if pair[0] is not right)),
        mistakes=account.mistakes,
        corrected=corrected,
    )


def _narrowed(part: Term, mended: Term, known: Knowledge) -> list[Pair]:
    """Of a formula in numbers that is mended by changing one of them, only that one."""
    if numeric(part):
        pairs = leaves(mended, part, known.agree)
        changed = [(wrong, right) for right, wrong in pairs if not known.agree(right, wrong)]
        if len(changed) == 1 and changed[0][0] in parts(part):
            return changed
    return [(part, mended)]


def _pointed_out(part: Term, account: Account, line: Term) -> list[Term]:
    """A mark falls on every occurrence of a term, so one that is right elsewhere is shown by what surrounds it."""
    present = parts(line)
    if part not in present:
        return [member for member in children(part) if member in present]
    if present.count(part) == sum(each == part for each, _ in account.marked):
        return [part]
    around = (outer for outer in reversed(present) if any(inner is part for inner in parts(outer)))
    return [next((outer for outer in around if present.count(outer) == 1), line)]


def _wrong_entries(finding: Finding, known: Knowledge) -> Finding:
    """Each probability or parameter of a distribution is marked as a step of its own."""
    right = finding.relation.right
    each = (judge(entry, known) for entry in entries(finding.relation, known))
    wrong = [_with_values(entry, known) for entry in each if entry.fails]
    present = set(walk(right))
    pairs = ((f.relation.right, f.values[0]) for f in wrong if f.values[0] and f.relation.right in present)
    misplaced = tuple(dict.fromkeys(pairs))
    return replace(finding, marked=tuple(written for written, _ in misplaced) or (right,), misplaced=misplaced)


def _without_prior(finding: Finding, known: Knowledge) -> Finding:
    """The one mistake that a proportion shows."""
    left, right = finding.relation.left, finding.relation.right
    if isinstance(left, Probability | Statistic) and left.given is not None:
        prior = replace(left, given=None)
        corrected = Relation(left, "∝", multiply(right, in_place_of(right, prior, known)))
        if judge(corrected, known).status == "holds":
            return replace(finding, mistakes=(BASE_RATE.made(left, right, prior),), corrected=corrected)
    return finding


def _corrections(relation: Relation, repaired: Term, diagnoser: Diagnoser) -> Iterator[Term]:
    """The right sides that might be offered, best first."""
    left, known = relation.left, diagnoser.known
    yield repaired
    formulas = [move.formula for move in diagnoser.moves.in_full(left) if size(move.formula) <= LONGEST]
    yield from (formula for formula in formulas if set(quantities(formula)) == set(quantities(relation.right)))
    for formula in formulas:
        if all(map(diagnoser.labeller.source, quantities(formula))):
            yield in_place_of(relation.right, formula, known)
    if (value := true_value(left, known, relation.right)) is not None:
        yield value
    elif not settled(relation.right):
        yield from formulas[:1]


def _checked(left: Term, right: Term, known: Knowledge) -> Relation | None:
    """A correction is shown only if it says something, and holds."""
    status = None if left == right else judge(Relation(left, "≈", right), known).status
    return Relation(left, "=" if status == "holds" else "≈", right) if status in ("holds", "rounded") else None


def carried(relation: Relation, known: Knowledge) -> bool:
    """Whether the step is right if the wrong results of earlier calculations are believed."""
    canonical = known.canonical
    wrong = {canonical(quantity): result.written for quantity, result in known.results.items() if not result.passed}
    believed = {q: wrong[canonical(q)] for q in quantities(relation.left, relation.right) if canonical(q) in wrong}
    readings = unrounded(relation, known, passed=False)
    if believed:
        left, right = replaced(relation.left, believed), replaced(relation.right, believed)
        readings.append(Relation(left, relation.operator, right))
    return any(holds_by_value(reading, known) for reading in readings)
