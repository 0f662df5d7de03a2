"""Whether one relation holds. Nothing here looks at the route that was taken, so any valid one passes."""

from __future__ import annotations

from collections.abc import Iterator

from symprob.answers.solver import NO_METHOD
from symprob.answers.verdicts import Refuted, Unknown
from symprob.kernel.conditions import conditions
from symprob.marking.distributions import entries, is_distribution
from symprob.marking.knowledge import Knowledge
from symprob.marking.moves import Moves
from symprob.marking.proportion import as_equations
from symprob.marking.quantities import is_equation, kind_of, quantities, replaced
from symprob.marking.rounding import numeral
from symprob.marking.slack import loosened, unrounded
from symprob.marking.verdicts import Finding, Status
from symprob.terms.build import ONE, ZERO, conjuncts
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import And, Relation, Symbol, Term, Variable
from symprob.terms.problem import Find, Prove
from symprob.terms.relations import OPPOSITE, opposite
from symprob.terms.tree import random_names, walk

ABSURD = Relation(ZERO, ">", ONE)


def judge(relation: Relation, known: Knowledge) -> Finding:
    """The facts must be consistent. A limit that is reached makes the finding `unknown`."""
    try:
        return _judge(relation, known)
    except GaveUp as limit:
        return Finding(relation, "unknown", reason=limit.reason)


def _exactly(relation: Relation) -> Relation:
    return Relation(relation.left, "=", relation.right) if relation.operator == "≈" else relation


def holds_by_value(relation: Relation, known: Knowledge) -> bool:
    """Whether the values of the sides agree, exactly or up to rounding."""
    return any(map(known.decides, _readings(relation, known)))


def _readings(relation: Relation, known: Knowledge) -> Iterator[Term]:
    """What the relation may mean, the exact claim first."""
    if is_distribution(relation.left) or is_distribution(relation.right):
        each = entries(relation, known)
        yield And(tuple(map(_exactly, each)))
        yield And(tuple(loosened(entry, known) or _exactly(entry) for entry in each))
        return
    yield as_equations(relation, known) if relation.operator == "∝" else _exactly(relation)
    if is_equation(relation):
        carried = [] if numeral(relation.right) else unrounded(relation, known)
        yield from map(_exactly, carried)
        yield from filter(None, (loosened(each, known) for each in (*carried, relation)))


def _judge(relation: Relation, known: Knowledge) -> Finding:
    provided = _provided(relation, known)
    if provided is None:
        return Finding(relation, "undefined")
    tried: list[Term] = []
    for claim in _readings(relation, known):
        if known.follows(claim, provided):
            return Finding(relation, "rounded" if tried else "holds", provided)
        tried.append(claim)
    if all(known.decides(claim) is False for claim in tried):
        return Finding(relation, "false", provided)
    if is_equation(relation) and is_law(relation, known):
        return Finding(relation, "holds", provided)

    # That a claim was not shown to follow does not make it wrong: that takes a counterexample.
    weakest = tried[-1]
    verdict = known.solver.answer(Prove(weakest, line=0))
    if verdict.status == "proved":
        ranges = (each for each in verdict.provided if not random_names(each))
        return Finding(relation, "holds" if len(tried) == 1 else "rounded", (*ranges, *provided))
    if verdict.status == "undefined":
        return Finding(relation, "undefined")
    status: Status = "false" if any(_never(part, known, provided) for part in conjuncts(weakest)) else "open"
    if isinstance(verdict, Refuted):
        example, notes = verdict.counterexample, verdict.notes
        formulas = known.value(relation.left) and known.value(relation.right)
        if formulas and (symbols := tuple(row for row in example if isinstance(row[0], Symbol))):
            # The sides are formulas in the symbols, so the rest of the model only distracts.
            example, notes = symbols, notes[-1:]
        return Finding(relation, status, provided, counterexample=example, notes=notes)
    if status == "false":
        return Finding(relation, status, provided)
    return Finding(relation, "unknown", reason=verdict.reason if isinstance(verdict, Unknown) else NO_METHOD())


def is_law(relation: Relation, known: Knowledge) -> bool:
    """Whether the step is exactly one law. It then holds even if no engine can work out its sides."""
    left, right = relation.left, relation.right
    moves, target = Moves(known, right, left), known.canonical(right)
    changed = set(quantities(left)).difference(quantities(right))
    made = (replaced(left, {q: move.formula}) for q in changed if kind_of(q) != "density" for move in moves.in_full(q))
    return any(known.canonical(line) == target for line in made)


def _never(claim: Term, known: Knowledge, provided: tuple[Term, ...]) -> bool:
    if not isinstance(claim, Relation) or claim.operator not in OPPOSITE:
        return False
    return known.follows(opposite(claim), provided)


def _provided(relation: Relation, known: Knowledge) -> tuple[Term, ...] | None:
    """What it takes, beyond the facts, for both sides to be defined; None if they never are."""
    needed: list[Term] = []
    for side in (relation.left, relation.right):
        if side in known.always_defined:
            continue
        for condition in conditions(known.written_out(side)):
            if known.evident(condition):
                continue
            if any(isinstance(t, Variable) and t not in known.hypotheses.diagram.domains for t in walk(condition)):
                # A condition on a continuous variable may have probability 0 and still have a density.
                if known.value(side) is None and known.solver.answer(Find(side, line=0)).status == "undefined":
                    return None
            elif known.decides(condition) is False:
                return None
            elif not known.follows(condition, tuple(needed)):
                needed.append(condition)
        if not needed:
            known.always_defined.add(side)
    return None if needed and known.entails(ABSURD, needed) else tuple(dict.fromkeys(needed))
