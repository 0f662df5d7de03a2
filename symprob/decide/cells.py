"""The unknown weights of the coarsest cells that the facts tell apart.

Cells are split on demand. A part whose weight the facts give, as a number or as a product, gets no unknown of its
own: that keeps most problems linear, and the rest small.
"""

from __future__ import annotations

from fractions import Fraction

from symprob.algebra.diagram import NEVER, Diagram
from symprob.decide.formulas import Amount, Unknown, compared, degree, minus, total
from symprob.terms.errors import GaveUp
from symprob.terms.wording import Phrase

MOST_CELLS = 8192
TOO_MANY_CELLS = Phrase(
    "the facts tie together more than {count} cases",
    "условия связывают между собой более {count} случаев",
    "已知条件把超过 {count} 种情形联系在一起",
)


class Cells:
    """A script of declarations and assertions. Its names start with the prefix."""

    def __init__(self, diagram: Diagram, whole: int, prefix: str) -> None:
        self.diagram, self.whole, self.prefix = diagram, whole, prefix
        self.assertions: list[str] = [] if whole else ["false"]
        self.degree = 0
        self.factors: list[Unknown] = []
        """The unknowns that products are made with."""
        self._weights: dict[int, Amount] = {whole: Fraction(1)}
        self._masses: dict[int, Amount] = {NEVER: Fraction(0)}
        self._halves: dict[int, tuple[int, int]] = {}
        self._free: dict[Unknown, None] = {}
        self._sums: list[str] = []
        self._definitions: list[str] = []
        self._count = 0

    def script(self) -> str:
        declarations = [f"(declare-const {unknown.text} Real)" for unknown in self._free]
        signs = [f"(>= {unknown.text} 0.0)" for unknown in self._free if not unknown.signed]
        assertions = [f"(assert {formula})" for formula in (*signs, *self.assertions) if formula != "true"]
        return "".join([*declarations, *reversed(self._sums), *self._definitions, *assertions])

    def leaves(self) -> dict[int, Amount]:
        found, stack = {}, [self.whole]
        while stack:
            cell = stack.pop()
            if cell in self._halves:
                stack += reversed(self._halves[cell])
            else:
                found[cell] = self._weights[cell]
        return found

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

    def mass(self, node: int) -> Amount:
        node = self.diagram.both(node, self.whole)
        if node not in self._masses:
            self._masses[node] = self._named(total(self._within(self.whole, node)))
        return self._masses[node]

    def fix(self, node: int, weight: Amount) -> None:
        """Say that the event has this probability."""
        diagram = self.diagram
        cell, node = self.whole, diagram.both(node, self.whole)
        while inner := next((half for half in self._halves.get(cell, ()) if diagram.implies(node, half)), NEVER):
            cell = inner
        if node in (NEVER, cell) or cell in self._halves:
            self.require(self.mass(node), "=", weight)
            self.note(node, weight)
            return
        rest = minus(self._weights[cell], weight)
        for amount in (weight, rest):
            self.require(amount, ">=", Fraction(0))
        self._split(cell, node, self._named(weight), self._named(rest))

    def note(self, node: int, weight: Amount) -> None:
        """Keep a simpler way to write a probability. It must follow from what is asserted."""
        node = self.diagram.both(node, self.whole)
        if node and (node not in self._masses or degree(weight) <= degree(self._masses[node])):
            self._masses[node] = self._named(weight)

    def _within(self, cell: int, node: int) -> list[Amount]:
        found, stack = [], [cell]
        while stack:
            cell = stack.pop()
            part = self.diagram.both(cell, node)
            if part == cell:
                found.append(self._masses.get(cell, self._weights[cell]))
            elif part:
                if cell not in self._halves:
                    self._split_freely(cell, part)
                stack += self._halves[cell]
        return found

    def _split_freely(self, cell: int, part: int) -> None:
        weight = self._weights[cell]
        halves = (weight, weight) if weight == Fraction(0) else (self.unknown(), self.unknown())
        both = total(halves)
        if isinstance(weight, Unknown) and isinstance(both, Unknown) and weight in self._free:
            del self._free[weight]
            self._sums.append(f"(define-fun {weight.text} () Real {both.text})")
        else:
            self.require(both, "=", weight)
        self._split(cell, part, *halves)

    def _split(self, cell: int, part: int, weight: Amount, rest: Amount) -> None:
        if len(self._halves) >= MOST_CELLS:
            raise GaveUp(TOO_MANY_CELLS(count=MOST_CELLS))
        other = self.diagram.without(cell, part)
        self._halves[cell] = part, other
        self._weights |= {part: weight, other: rest}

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
