"""The usual exercise: a few given numbers that fill in the whole Venn diagram. It needs neither Z3 nor SymPy."""

from __future__ import annotations

from fractions import Fraction
from math import gcd

from symprob.algebra.evaluate import constant
from symprob.decide.statements import as_row
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import outcomes
from symprob.terms.build import both
from symprob.terms.nodes import And, Count, Event, Named, Not, Number, Or, Probability, Record, Term, Values
from symprob.terms.statements import Disjoint, Implies, Independent, Let, Partition
from symprob.terms.tree import children, walk

MOST_CELLS = 32
LOGIC = (Disjoint, Partition, Implies, Independent)
Row = tuple[int, int, Fraction]
"""Some outcomes, the condition that they lie within, and the share of it that they have."""


class Venn(Record, frozen=True):
    """The cells that the facts tell apart, each with its probability. These are all positive, so there is a model."""

    hypotheses: Hypotheses
    weights: tuple[tuple[int, Fraction], ...]

    def value(self, quantity: Probability) -> Fraction | None:
        """None if it is undefined or open, as it is when it cuts through a cell. Its events must be `elementary`."""
        node = self.hypotheses.node
        inside, within = node(quantity.event, quantity.given), node(quantity.given)
        if not inside or inside == within:
            return Fraction(bool(inside)) if within else None
        top, bottom = self._weight(inside), self._weight(within)
        return None if top is None or bottom is None else top / bottom

    def _weight(self, node: int) -> Fraction | None:
        total = Fraction(0)
        for cell, weight in self.weights:
            if common := self.hypotheses.diagram.both(cell, node):
                if common != cell:
                    return None
                total += weight
        return total


def elementary(*terms: Term | None) -> bool:
    """Whether the terms are about named events alone, whose logic the diagram knows in full."""
    logic = Probability | Not | And | Or | Count | Named | Number
    inside = (part for term in terms if term for part in walk(term))
    return all(isinstance(part, logic) or (isinstance(part, Event) and not part.index) for part in inside)


def filled_in(hypotheses: Hypotheses) -> Venn | None:
    """None unless the facts are logic, given numbers and independence, and give each cell a positive probability."""
    diagram = hypotheses.diagram
    rows: list[Row] = []
    for claim in hypotheses.claims:
        row = as_row(claim)
        if row and elementary(row.event, row.given) and (value := constant(row.value)) is not None:
            rows.append((diagram.node(both(row.event, row.given)), diagram.node(row.given), value))
        elif not isinstance(claim, Let) and not (isinstance(claim, LOGIC) and elementary(*children(claim))):
            return None
    for claim in hypotheses.independences:
        if (further := _repeated(hypotheses, claim, rows)) is None:
            return None
        rows += further
    cells = diagram.cells([node for row in rows for node in row[:2]], hypotheses.possible, MOST_CELLS)
    if not cells or not all(diagram.both(within, hypotheses.possible) for _, within, _ in rows):
        return None
    equations = [[1] * (len(cells) + 1)]
    for inside, within, value in rows:
        implies = diagram.implies
        each = (value.denominator * implies(cell, inside) - value.numerator * implies(cell, within) for cell in cells)
        equations.append([*each, 0])
    weights = _only_solution(equations)
    return Venn(hypotheses, tuple(zip(cells, weights, strict=True))) if weights and min(weights) > 0 else None


def _repeated(hypotheses: Hypotheses, claim: Independent, rows: list[Row]) -> list[Row] | None:
    """Independence as rows: each member has its given probability whatever became of those before it."""
    diagram = hypotheses.diagram
    if claim.pairwise or 2 ** (len(claim.members) + len(claim.whether)) > MOST_CELLS:
        return None
    given = {(inside, within): value for inside, within, value in rows}
    found: list[Row] = []
    for outcome in outcomes(hypotheses, Values(claim.whether)) or ():
        case = diagram.node(both(outcome, claim.given))
        histories = [case] if diagram.both(case, hypotheses.possible) else []
        for member in map(diagram.node, claim.members if histories else ()):
            happens = member if (diagram.both(member, case), case) in given else diagram.complement(member)
            if (value := given.get((diagram.both(happens, case), case))) is None:
                return None
            found += [(diagram.both(happens, history), history, value) for history in histories]
            histories = [half for h in histories for half in (diagram.both(h, member), diagram.without(h, member))]
    return found


def _only_solution(equations: list[list[int]]) -> list[Fraction] | None:
    """By elimination in whole numbers, which is done long before SymPy would have loaded."""
    size = len(equations[0]) - 1
    for column in range(size):
        place = next((i for i in range(column, len(equations)) if equations[i][column]), None)
        if place is None:
            return None
        pivot = equations.pop(place)
        for i, row in enumerate(equations):
            if row[column]:
                row = [a * pivot[column] - b * row[column] for a, b in zip(row, pivot, strict=True)]
                divisor = gcd(*row) or 1
                equations[i] = [entry // divisor for entry in row]
        equations.insert(column, pivot)
    if any(row[-1] for row in equations[size:]):
        return None
    return [Fraction(row[-1], row[i]) for i, row in enumerate(equations[:size])]
