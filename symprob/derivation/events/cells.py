"""The cells of a Venn diagram as the unknowns: which multiples of the facts add up to a goal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import compress

from symprob.algebra.closed import closed_form
from symprob.algebra.evaluate import constant
from symprob.algebra.linear import Form, weights
from symprob.derivation.events.combining import SLACK, Multiple, Premise, derived
from symprob.derivation.events.moves import conjunction
from symprob.derivation.writing import Writer
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import ONE, SURE, ZERO, add, both, conjuncts, multiply, negate, number, subtract
from symprob.terms.nodes import Event, Negative, Probability, Record, Relation, Term
from symprob.terms.tree import random_names

MOST_CELLS = 1024
FEW_NAMES = 3
"""With so few events, a cell that has no plain description is split into the diagram's smallest regions."""


class Row(Record, frozen=True):
    """A premise that is linear in probabilities. `form` is its surplus times `scale`, positive in an inequality."""

    premise: Premise
    form: Form
    scale: Term


class Cells:
    """The coarsest partition of which each event in the forms is a union. None are listed if there are too many."""

    def __init__(self, hypotheses: Hypotheses, forms: Iterable[Form], split_by: Sequence[Term] = ()) -> None:
        self.hypotheses, space = hypotheses, hypotheses.space
        self.events = {a: space.outcomes(a.event) for form in forms for a in form if isinstance(a, Probability)}
        self.names = random_names(*self.events)
        named = sorted((name for name in self.names if isinstance(name, Event)), key=lambda name: name.name)
        self.cells = (
            space.cells([*map(space.outcomes, split_by), *self.events.values()], space.possible, MOST_CELLS) or []
        )
        # A and B, then A and not B, and so on, whatever order the facts come in.
        self.cells.sort(key=lambda cell: [not space.implies(cell, space.node(name)) for name in named])
        self.inside = {event: [space.implies(cell, node) for cell in self.cells] for event, node in self.events.items()}

    def vector(self, form: Form) -> list[Term]:
        """The coefficient of each cell, and then the constant."""
        known = [(form[event], marks) for event, marks in self.inside.items() if event in form]
        sums = (add(*(coefficient for coefficient, marks in known if marks[i])) for i in range(len(self.cells)))
        return [*sums, form.get(ONE, ZERO)]

    def vectors(self, rows: Sequence[Row]) -> list[list[Term]]:
        """That 1 is the sum of the cells, and then the rows."""
        return [[*[Negative(ONE)] * len(self.cells), ONE], *(self.vector(row.form) for row in rows)]

    def are_plain(self) -> bool:
        """Whether each is an event of the facts, or a conjunction of names and their negations."""
        return all(cell in self.events.values() or conjunction(self.hypotheses, cell) for cell in self.cells)

    def spelling(self, cell: int) -> Term:
        """As the facts name it; or by names; or by the fewest of the facts' events and their negations."""
        space = self.hypotheses.space
        named = next((event.event for event, node in self.events.items() if node == cell), None)
        if spelling := named or conjunction(self.hypotheses, cell):
            return spelling
        sides = [e.event if space.implies(cell, node) else negate(e.event) for e, node in self.events.items()]
        parts = list(conjuncts(both(*sides)))
        for part in sorted(parts, key=lambda part: -len(random_names(part))):
            if space.outcomes(both(*(other for other in parts if other != part))) == cell:
                parts.remove(part)
        return both(*parts)


def value_by_cells(
    hypotheses: Hypotheses, rows: Sequence[Row], top: Form, bottom: Form
) -> tuple[Term, list[Multiple]] | None:
    """The value v of top / bottom, and multiples of equations that add up to `top - v × bottom`."""
    found = _fewest(hypotheses, rows, [top, bottom], _solving)
    if found is None:
        return None
    cells, rows, (total, *row_weights, value) = found
    goal = {atom: subtract(top.get(atom, ZERO), multiply(value, bottom.get(atom, ZERO))) for atom in top | bottom}
    return value, _multiples(cells, rows, goal, total, row_weights)


def bound_of(hypotheses: Hypotheses, rows: Sequence[Row], goal: Form, strict: bool) -> list[Multiple] | None:
    """Multiples of premises that add up to the goal, and so show that it is not negative, or is positive."""
    found = _fewest(hypotheses, rows, [goal], partial(_bounding, strict=strict))
    if found is None:
        return None
    cells, rows, (total, *others, slack) = found
    multiples = _multiples(cells, rows, goal, total, others[: len(rows)])
    for cell, weight in zip(cells.cells, others[len(rows) :], strict=True):
        if weight != ZERO:
            event = cells.spelling(cell)
            multiples.append((weight, Premise(Relation(Probability(event), ">=", ZERO), "nonnegative", (event, SURE))))
    return multiples if slack == ZERO else [*multiples, (slack, SLACK)]


Method = Callable[[Cells, Sequence[Row], Sequence[Form]], list[Term] | None]
"""Finds weights: of the cells' sum, of each row, and then its own."""


def _fewest(
    hypotheses: Hypotheses, rows: Sequence[Row], goals: Sequence[Form], method: Method, split_by: Sequence[Term] = ()
) -> tuple[Cells, Sequence[Row], list[Term]] | None:
    """Rows that get no weight are left out and the rest are tried again, as fewer facts make coarser cells."""
    cells = Cells(hypotheses, [*goals, *(row.form for row in rows)], split_by)
    found = method(cells, rows, goals) if cells.cells else None
    if found is None:
        return None
    used = [row for row, weight in zip(rows, found[1:], strict=False) if weight != ZERO]
    if len(used) < len(rows):
        return _fewest(hypotheses, used, goals, method, split_by)
    few = 0 < len(cells.names) <= FEW_NAMES and all(isinstance(name, Event) for name in cells.names)
    if few and not split_by and not cells.are_plain():
        return _fewest(hypotheses, rows, goals, method, cells.names)
    return cells, rows, found


def _solving(cells: Cells, rows: Sequence[Row], goals: Sequence[Form]) -> list[Term] | None:
    """The last weight is that of the denominator: the value."""
    top, bottom = map(cells.vector, goals)
    return weights([*cells.vectors(rows), bottom], top)


def _bounding(cells: Cells, rows: Sequence[Row], goals: Sequence[Form], strict: bool) -> list[Term] | None:
    """The further weights are for each cell's not being negative, and then for 1 > 0."""
    from symprob.decide.farkas import multipliers

    numbers = [[constant(entry) for entry in vector] for vector in (*cells.vectors(rows), cells.vector(goals[0]))]
    rational = [[value for value in vector if value is not None] for vector in numbers]
    if rational != numbers:
        return None
    *vectors, goal = rational
    units = [[Fraction(i == j) for j in range(len(goal))] for i in range(len(goal))]
    signs = ["=", *(row.premise.relation.operator.replace("<", ">") for row in rows), *[">="] * len(cells.cells), ">"]
    found = multipliers([*vectors, *units], signs, goal, strict)
    return None if found is None else [number(weight) for weight in found]


def _multiples(cells: Cells, rows: Sequence[Row], goal: Form, total: Term, found: Sequence[Term]) -> list[Multiple]:
    """The rows, and a lemma for each event that is left over from them and has to be split into cells."""
    weighted = list(zip(found, rows, strict=True))
    multiples = [(closed_form(multiply(weight, row.scale)), row.premise) for weight, row in weighted]
    parts = list(map(cells.spelling, cells.cells))
    for event, marks in cells.inside.items():
        taken = [multiply(weight, row.form[event]) for weight, row in weighted if event in row.form]
        weight = closed_form(subtract(goal.get(event, ZERO), *taken))
        within = list(compress(parts, marks))
        if weight != ZERO and within != [event.event]:
            split = Writer(event).becomes(add(*map(Probability, within)), "cases", event.event, SURE, *within)
            multiples.append((weight, derived(split.chain())))
    if total != ZERO:
        whole = Writer(ONE).becomes(add(*map(Probability, parts)), "partition", SURE, *parts)
        multiples.append((total, derived(whole.chain())))
    return multiples
