"""An unknown probability measure, as a script of declarations and assertions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from fractions import Fraction

from symprob.algebra.diagram import NEVER, Diagram
from symprob.decide.encoding.polynomials import Amount, Unknown, compared, degree, joined
from symprob.terms.wording import Phrase

MOST_CASES = 8192
TOO_MANY_CASES = Phrase(
    "the facts tie together more than {count} cases",
    "условия связывают между собой более {count} случаев",
    "已知条件把超过 {count} 种情形联系在一起",
)


class Measure(ABC):
    """It lives on the outcomes in `whole`, and its names start with the prefix."""

    def __init__(self, diagram: Diagram, whole: int, prefix: str) -> None:
        self.diagram, self.whole, self.prefix = diagram, whole, prefix
        self.assertions: list[str] = [] if whole else ["false"]
        self.degree = 0
        self.factors: list[Unknown] = []
        """The unknowns that products are made with."""
        self._masses: dict[int, Amount] = {whole: Fraction(1), NEVER: Fraction(0)}
        self._free: dict[Unknown, None] = {}
        self._sums: list[str] = []
        self._definitions: list[str] = []
        self._count = 0

    @abstractmethod
    def mass(self, node: int) -> Amount:
        """The probability of an event."""

    def fix(self, node: int, weight: Amount) -> None:
        """Say that the event has this probability."""
        self.require(self.mass(node), "=", weight)
        self.note(node, weight)

    def note(self, node: int, weight: Amount) -> None:
        """Keep a simpler way to write a probability. It must follow from what is asserted."""
        node = self.diagram.both(node, self.whole)
        if node and (node not in self._masses or degree(weight) <= degree(self._masses[node])):
            self._masses[node] = self._named(weight)

    def script(self) -> str:
        declarations = [f"(declare-const {unknown.text} Real)" for unknown in self._free]
        signs = [f"(>= {unknown.text} 0.0)" for unknown in self._free if not unknown.signed]
        assertion = f"(assert {joined('and', (*signs, *self.assertions))})"
        return "".join([*declarations, *reversed(self._sums), *self._definitions, assertion])

    def unknowns(self) -> list[Unknown]:
        return list(self._free)

    def unknown(self, signed: bool = False) -> Unknown:
        unknown = Unknown(self._name(), signed=signed)
        self._free[unknown] = None
        return unknown

    def compare(self, a: Amount, operator: str, b: Amount) -> str:
        if a != b:
            self.degree = max(self.degree, degree(a), degree(b))
        return compared(a, operator, b)

    def require(self, a: Amount, operator: str, b: Amount) -> None:
        self.assertions.append(self.compare(a, operator, b))

    def _named(self, weight: Amount) -> Amount:
        """A probability under a name of its own, so that its text is written once."""
        if isinstance(weight, Fraction):
            return weight
        name = self._name()
        self._definitions.append(f"(define-fun {name} () Real {weight.text})")
        return Unknown(name, weight.degree, signed=False)

    def _name(self) -> str:
        self._count += 1
        return f"{self.prefix}{self._count}"
