"""When a chance that is written as a formula is positive."""

from __future__ import annotations

from collections.abc import Iterable

from symprob.algebra.diagram import ALWAYS, NEVER, Diagram
from symprob.algebra.evaluate import constant
from symprob.decide.statements import as_limit, one_minus
from symprob.terms.build import ONE, ZERO, subtract
from symprob.terms.nodes import Number, Power, Product, Ratio, Relation, Term


class Signs:
    """A condition on symbols is a node of the diagram, in which each inequality is one more name."""

    def __init__(self, diagram: Diagram, statements: Iterable[Term]) -> None:
        self.diagram = diagram
        self._not_negative: set[Term] = set()
        for limit in filter(None, map(as_limit, statements)):
            value = constant(limit.right) or 0
            if limit.operator[0] in ">=" and value >= 0:
                self._not_negative.add(limit.left)
            if limit.operator[0] in "<=" and value <= 1:
                self._not_negative.add(one_minus(limit.left))

    def positive(self, chance: Term, ranges: list[Term]) -> int | None:
        """None for a negative number. That a formula is not negative goes to `ranges`, unless it is plain."""
        if (found := self._plainly(chance)) is not None:
            return found
        if constant(chance) is not None:
            return None
        ranges.append(_beside_zero(chance, ">="))
        return self.diagram.node(_beside_zero(chance, ">"))

    def short_of_one(self, total: Term, ranges: list[Term]) -> int | None:
        """The same of `1 - total`."""
        value = constant(total)
        if value is None:
            return self.positive(one_minus(total), ranges)
        return ALWAYS if value < 1 else NEVER if value == 1 else None

    def _plainly(self, term: Term) -> int | None:
        """None unless the term is made of parts that are not negative, as a binomial probability is."""
        if (value := constant(term)) is not None:
            return None if value < 0 else ALWAYS if value else NEVER
        match term:
            case _ if term in self._not_negative:
                return self.diagram.node(_beside_zero(term, ">"))
            case Power(base, Number(exponent)) if exponent:
                return self._plainly(base)
            case Ratio(top, Number(bottom)) if bottom:
                return self._plainly(top)
            case Product(factors):
                found = [node for node in map(self._plainly, factors) if node is not None]
                return self.diagram.all(found) if len(found) == len(factors) else None
        return None


def _beside_zero(term: Term, operator: str) -> Relation:
    """`1 - p > 0` is written `p < 1`."""
    inner = one_minus(term)
    return (
        Relation(inner, operator.replace(">", "<"), ONE)
        if subtract(ONE, inner) == term
        else Relation(term, operator, ZERO)
    )
