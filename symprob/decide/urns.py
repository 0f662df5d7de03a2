"""Models made of a few equally likely balls. Inequalities leave so much room that such a one is found by chance."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from symprob.algebra.diagram import Diagram
from symprob.algebra.evaluate import NotRational, truth
from symprob.decide.statements import is_exclusion, is_outcome_name, probabilities_and_odds
from symprob.terms.effort import spend
from symprob.terms.nodes import Probability, Relation, Term
from symprob.terms.statements import Independent, Network
from symprob.terms.tree import walk

MOST_CELLS = 32
DRAWS = 1500
ENOUGH = 4


def small_urn(diagram: Diagram, statements: Sequence[Term], draws: int = DRAWS) -> dict[int, Fraction] | None:
    """The weight of each cell in a model of the statements. None only says that none was found."""
    said = [statement for statement in statements if not is_exclusion(statement)]
    equations = any(isinstance(statement, Relation) and statement.operator == "=" for statement in said)
    if equations or any(isinstance(part, Independent | Network) for statement in said for part in walk(statement)):
        return None
    nodes = [
        diagram.node(e) for statement in said for p in probabilities_and_odds(statement) for e in (p.event, p.given)
    ]
    whole = diagram.all(diagram.node(statement) for statement in statements if is_exclusion(statement))
    cells = diagram.cells(nodes, whole, MOST_CELLS)
    if not cells or not all(is_outcome_name(diagram, name) for cell in cells for name in diagram.support(cell)):
        return None
    urn, draw = _Urn(diagram, cells, said), Random(0)
    found: list[list[int]] = []
    try:
        for _ in range(draws):
            spend(0.05)
            balls = [draw.choice((0, 0, 1, 1, 2, 4)) for _ in cells]
            if urn.meets(balls):
                found.append(urn.thinned(balls))
            if len(found) == ENOUGH:
                break
    except NotRational:
        return None
    best = min(found, key=sum, default=None)
    return {cell: Fraction(count, sum(best)) for cell, count in zip(cells, best, strict=True)} if best else None


class _Urn:
    def __init__(self, diagram: Diagram, cells: list[int], statements: list[Term]) -> None:
        self.diagram, self.cells, self.statements = diagram, cells, statements
        self._places: dict[Term, tuple[list[int], list[int]]] = {}

    def meets(self, balls: list[int]) -> bool:
        def chance(term: Term) -> Fraction:
            inside, among = self._places.get(term) or self._locate(term)
            return Fraction(sum(balls[i] for i in inside), sum(balls[i] for i in among))

        try:
            return any(balls) and all(truth(statement, chance) for statement in reversed(self.statements))
        except ZeroDivisionError:
            return False

    def thinned(self, balls: list[int]) -> list[int]:
        """With balls taken out for as long as the statements hold."""
        fewer = ([*balls[:i], left, *balls[i + 1 :]] for i, count in enumerate(balls) for left in range(count))
        thinner = next(filter(self.meets, fewer), None)
        return balls if thinner is None else self.thinned(thinner)

    def _locate(self, term: Term) -> tuple[list[int], list[int]]:
        if not isinstance(term, Probability):
            raise NotRational(term)
        implies, node = self.diagram.implies, self.diagram.node
        among = [i for i, cell in enumerate(self.cells) if implies(cell, node(term.given))]
        self._places[term] = [i for i in among if implies(self.cells[i], node(term.event))], among
        return self._places[term]
