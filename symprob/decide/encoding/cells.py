"""The unknown weights of the coarsest cells that the facts tell apart.

Cells are split on demand. A part whose weight the facts give, as a number or as a product, gets no unknown of its
own: that keeps most problems linear, and the rest small.
"""

from __future__ import annotations

from fractions import Fraction

from symprob.algebra.diagram import NEVER, Diagram
from symprob.decide.encoding.measure import MOST_CASES, TOO_MANY_CASES, Measure
from symprob.decide.encoding.polynomials import Amount, Unknown, minus, total
from symprob.terms.errors import GaveUp


class Cells(Measure):
    def __init__(self, diagram: Diagram, whole: int, prefix: str) -> None:
        super().__init__(diagram, whole, prefix)
        self._weights: dict[int, Amount] = {whole: Fraction(1)}
        self._halves: dict[int, tuple[int, int]] = {}
        self._latest = whole

    def leaves(self) -> dict[int, Amount]:
        found, stack = {}, [self.whole]
        while stack:
            cell = stack.pop()
            if cell in self._halves:
                stack += reversed(self._halves[cell])
            else:
                found[cell] = self._weights[cell]
        return found

    def mass(self, node: int) -> Amount:
        node = self.diagram.both(node, self.whole)
        if node in self._weights and node != self.whole:
            self._latest = node
        if node not in self._masses:
            self._masses[node] = self._named(total(self._within(self._around(node), node)))
        return self._masses[node]

    def fix(self, node: int, weight: Amount) -> None:
        diagram = self.diagram
        node = diagram.both(node, self.whole)
        cell = self._around(node)
        while inner := next((half for half in self._halves.get(cell, ()) if diagram.implies(node, half)), NEVER):
            cell = inner
        if node in (NEVER, cell) or cell in self._halves:
            super().fix(node, weight)
            return
        rest = minus(self._weights[cell], weight)
        for amount in (weight, rest):
            self.require(amount, ">=", Fraction(0))
        self._split(cell, node, self._named(weight), self._named(rest))

    def _around(self, node: int) -> int:
        """A cell that holds the event. Facts go through a partition case by case, so the latest one often does."""
        return self._latest if node and self.diagram.implies(node, self._latest) else self.whole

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
        if len(self._halves) >= MOST_CASES:
            raise GaveUp(TOO_MANY_CASES(count=MOST_CASES))
        other = self._latest = self.diagram.without(cell, part)
        self._halves[cell] = part, other
        self._weights |= {part: weight, other: rest}
