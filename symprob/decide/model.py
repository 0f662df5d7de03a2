"""One model of the facts, in which any term can be worked out exactly."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import prod

from symprob.algebra.diagram import ALWAYS
from symprob.algebra.exact import is_true, reduced
from symprob.decide.statements import BEYOND, independences, is_exclusion, is_outcome_name, taking
from symprob.kernel.conditions import conditions
from symprob.kernel.finite.expanding import expanded
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import equations
from symprob.terms.build import ONE, ZERO, add, both, negate
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import And, Not, Odds, Or, Probability, Ratio, Relation, Term
from symprob.terms.statements import Independent, Network
from symprob.terms.tree import map_children

Outcome = Mapping[Term, int]
"""The position of each name's value. An event that is left out does not happen."""


class Model:
    """The outcomes that have positive probability, and the symbols' values.

    It is `complete` unless it leaves out names that can be given their stated chances whatever the others do.
    """

    def __init__(
        self,
        hypotheses: Hypotheses,
        names: Sequence[Term],
        outcomes: Iterable[tuple[Outcome, Term]],
        symbols: Mapping[Term, Term],
        complete: bool = True,
    ) -> None:
        self.hypotheses, self.names, self.symbols, self.complete = hypotheses, names, symbols, complete
        self.weights = {tuple(self._position(outcome, name) for name in names): weight for outcome, weight in outcomes}
        self._places = {name: place for place, name in enumerate(names)}

    @property
    def size(self) -> int:
        """How many outcomes the names have together."""
        return prod(len(self.hypotheses.diagram.values(name)) for name in self.names) if self.names else 0

    def event(self, positions: Sequence[int]) -> Term:
        diagram = self.hypotheses.diagram
        return both(*(taking(diagram, name, position) for name, position in zip(self.names, positions, strict=True)))

    def table(self) -> list[tuple[Term, Term]]:
        """Each outcome as an event, with its probability."""
        return [(self.event(outcome), self.weights[outcome]) for outcome in sorted(self.weights) if outcome]

    def quantities(self) -> tuple[tuple[Term, Term], ...]:
        """Each symbol and each P(outcome), with its value."""
        return (*self.symbols.items(), *((Probability(event), weight) for event, weight in self.table()))

    def value(self, term: Term) -> Term | None:
        """An exact number in lowest terms, or None where the term is not defined."""
        term = expanded(self.hypotheses, term)
        return reduced(self.numbers(term)) if all(map(self.holds, conditions(term))) else None

    def numbers(self, term: Term) -> Term:
        """The term with a number in place of each probability and symbol. It must be defined."""
        match term:
            case Probability(event, None):
                return self._mass(event)
            case Probability(event, given):
                return reduced(Ratio(self._mass(both(event, given)), self._mass(both(given))))
            case Odds(event, given):
                return reduced(Ratio(self._mass(both(event, given)), self._mass(both(negate(event), given))))
        return self.symbols.get(term) or map_children(term, self.numbers)

    def holds(self, statement: Term) -> bool:
        """A relation holds where it is not defined."""
        match statement:
            case _ if is_exclusion(statement):
                return self._mass(statement) == ONE
            case And(parts) | Or(parts):
                return (all if isinstance(statement, And) else any)(map(self.holds, parts))
            case Not(inner):
                return not self.holds(inner)
            case Independent() | Network():
                stated = independences(statement)
                return all(self.holds(equation) for claim in stated for equation in equations(self.hypotheses, claim))
            case Relation(Probability(event, None), ">", right) if right == ZERO:
                return self._mass(event) != ZERO
        statement = expanded(self.hypotheses, statement)
        return not all(map(self.holds, conditions(statement))) or is_true(self.numbers(statement))

    def _position(self, outcome: Outcome, name: Term) -> int:
        return outcome.get(name, int(name not in self.hypotheses.diagram.domains))

    def _mass(self, event: Term) -> Term:
        node = self.hypotheses.diagram.node(event)
        return reduced(add(*(weight for outcome, weight in self.weights.items() if self._happens(node, outcome))))

    def _happens(self, node: int, outcome: Sequence[int]) -> bool:
        while node > ALWAYS:
            name, branches = self.hypotheses.diagram.branches(node)
            if name not in self._places and not (self.complete and is_outcome_name(self.hypotheses.diagram, name)):
                raise GaveUp(BEYOND(term=name))
            node = branches[outcome[self._places[name]] if name in self._places else self._position({}, name)]
        return node == ALWAYS
