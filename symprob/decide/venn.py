"""The usual exercise: a few numbers given to the regions of a Venn diagram. It needs neither Z3 nor SymPy.

Each given is a linear equation in the weights of the cells. The weights that meet them all form a cone, whose edges
are found by the double description method. Every model is a mixture of those edges.
"""

from __future__ import annotations

from fractions import Fraction
from math import gcd

from symprob.algebra.diagram import NEVER, Diagram
from symprob.algebra.evaluate import constant, rational_truth
from symprob.decide.statements import as_row, bearing_on, is_plain
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import outcomes
from symprob.terms.build import both, number
from symprob.terms.nodes import And, Count, Event, Named, Not, Number, Or, Probability, Record, Term, Values
from symprob.terms.problem import Fact
from symprob.terms.statements import Disjoint, Implies, Independent, Let, Partition
from symprob.terms.tree import children, random_names, remembered, substitute, walk

MOST_CELLS, MOST_EDGES = 32, 150
LOGIC = (Disjoint, Partition, Implies, Independent)
Row = tuple[int, int, Fraction]
"""Some outcomes, the condition that they lie within, and the share of it that they have."""
Edge = dict[int, int]
"""The cells that have a weight, each with a whole number in proportion to it."""


class Venn(Record, frozen=True):
    """`cells` are those that can have a positive probability, and `possible` is their union."""

    diagram: Diagram
    cells: frozenset[int]
    possible: int
    edges: list[Edge]

    def value(self, quantity: Probability) -> Fraction | None:
        """None if it is undefined or open, as it is when it cuts through a cell. Its events must be `elementary`."""
        diagram = self.diagram
        within = diagram.both(diagram.node(quantity.given), self.possible)
        inside = diagram.both(diagram.node(quantity.event), within)
        if not inside or inside == within:
            return Fraction(bool(inside)) if within else None
        tops, bottoms = self._weights(inside), self._weights(within)
        if tops is None or bottoms is None:
            return None
        above, below = sum(tops), sum(bottoms)
        fixed = all(top * below == bottom * above for top, bottom in zip(tops, bottoms, strict=True))
        return Fraction(above, below) if fixed else None

    def _weights(self, node: int) -> list[int] | None:
        """Its weight on each edge, if it is a union of cells."""
        inside = {self.diagram.both(cell, node) for cell in self.cells} - {NEVER}
        return [sum(edge.get(cell, 0) for cell in inside) for edge in self.edges] if inside <= self.cells else None


def elementary(*terms: Term | None) -> bool:
    """Whether the terms are about named events alone, whose logic the diagram knows in full."""
    return all(map(_is_elementary, filter(None, terms)))


@remembered
def _is_elementary(term: Term) -> bool:
    logic = Probability | Not | And | Or | Count | Named | Number
    return all(isinstance(part, logic) or (isinstance(part, Event) and not part.index) for part in walk(term))


def filled_in(hypotheses: Hypotheses) -> Venn | None:
    """None unless the facts are logic, given numbers and independence, about a few events, and have a model."""
    diagram = hypotheses.diagram
    if len(hypotheses.claims) > 2 * MOST_CELLS or len(random_names(*hypotheses.claims)) > MOST_CELLS:
        return None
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
    edges: list[Edge] = [{cell: 1} for cell in cells or ()]
    equations = [_equation(row, cells or [], diagram) for row in rows]
    for equation in sorted(equations, key=len):  # In a tree, the leaves come first and the edges only get fewer.
        edges = _meeting(equation, edges)
    live = frozenset(cell for edge in edges for cell in edge)
    possible = hypotheses.possible if len(live) == len(cells or ()) else diagram.any(live)
    defined = all(diagram.both(within, possible) for _, within, _ in rows)
    return Venn(diagram, live, possible, edges) if edges and defined else None


def is_open(quantity: Probability, hypotheses: Hypotheses) -> bool:
    """Whether the facts about its events leave it with no one value, once some numbers are put for their symbols."""
    if not elementary(quantity) or len(hypotheses.claims) > 2 * MOST_CELLS:
        return False
    symbols = sorted(hypotheses.symbols, key=repr)
    values: dict[Term, Term] = {symbol: number(Fraction(1, 7 + 4 * place)) for place, symbol in enumerate(symbols)}
    claims = [substitute(claim, values) for claim in bearing_on([quantity], hypotheses.claims)]
    facts = (Fact(0, claim) for claim in claims if not (is_plain(claim) and rational_truth(claim)))
    venn = filled_in(Hypotheses(facts))
    return venn is not None and venn.value(quantity) is None


def _equation(row: Row, cells: list[int], diagram: Diagram) -> dict[int, int]:
    """The coefficients of the cells' weights, in a sum that must be 0."""
    inside, within, share = row
    return {
        cell: share.denominator * diagram.implies(cell, inside) - share.numerator
        for cell in cells
        if diagram.implies(cell, within)
    }


def _meeting(equation: dict[int, int], edges: list[Edge]) -> list[Edge]:
    """The edges of the part of the cone where the equation holds; none, too, if they would be too many."""
    sums = [(sum(equation.get(cell, 0) * weight for cell, weight in edge.items()), edge) for edge in edges]
    over, under = [pair for pair in sums if pair[0] > 0], [pair for pair in sums if pair[0] < 0]
    if len(over) * len(under) > MOST_EDGES:
        return []
    kept = [edge for total, edge in sums if not total]
    mixtures = [
        {cell: high * b.get(cell, 0) - low * a.get(cell, 0) for cell in a | b} for high, a in over for low, b in under
    ]
    for mixture in sorted(mixtures, key=len):
        # One that covers all the cells of an edge is itself a mixture of edges.
        if not any(edge.keys() <= mixture.keys() for edge in kept):
            divisor = gcd(*mixture.values())
            kept.append({cell: weight // divisor for cell, weight in mixture.items()})
    return kept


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
