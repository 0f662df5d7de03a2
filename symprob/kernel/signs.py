"""The signs that are plain from what is known: which events have positive probability, and what is not zero."""

from __future__ import annotations

from contextlib import suppress
from copy import copy

from symprob.algebra.evaluate import COMPARISONS, constant
from symprob.algebra.identity import nonzero_with
from symprob.algebra.iterated import spread
from symprob.kernel.definedness import is_ordinary
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import ONE, ZERO, both, negate
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    Call,
    Do,
    Iterated,
    Negative,
    Number,
    Odds,
    Power,
    Probability,
    Product,
    Ratio,
    Relation,
    Span,
    Sum,
    Symbol,
    Term,
)
from symprob.terms.relations import MIRRORED
from symprob.terms.tree import contains, subterms


class Signs:
    """Most conditions are met word for word, so nothing is worked out here until it is asked for."""

    def __init__(self, hypotheses: Hypotheses) -> None:
        self.hypotheses, self.space = hypotheses, hypotheses.space
        self.unread: list[Term] = []
        """True statements, besides the facts, that have not been looked at yet."""
        self._facts_are_read = False
        self._possible_events: list[tuple[Term, Term | None]] = []
        self._possible_nodes = {self.space.possible}
        self._nonzero: dict[Term, None] = {}

    def copy(self) -> Signs:
        twin = copy(self)
        twin.unread, twin._possible_events = list(self.unread), list(self._possible_events)
        twin._possible_nodes, twin._nonzero = set(self._possible_nodes), dict(self._nonzero)
        return twin

    def has(self, term: Term, operator: str) -> bool:
        """Whether the term is plainly `>`, `>=` or `!=` zero, wherever it is defined."""
        self._read()
        match term:
            case Probability(event, given) | Odds(event, given):
                return operator == ">=" or self._is_possible(event, given)
            case Product(factors):
                return all(self.has(factor, operator) for factor in factors)
            case Ratio(numerator, denominator):
                return self.has(numerator, operator) and self.has(denominator, operator)
            case Sum((Number(1), Negative(Probability(event, given)))):
                return self.has(Probability(negate(event), given), operator)
            case Sum((Probability() as whole, Negative(Probability() as part))) if self._is_part(part, whole):
                if self.has(Probability(both(whole.event, negate(part.event)), whole.given), operator):
                    return True
            case Sum(terms) if all(self.has(part, ">=") for part in terms):
                return operator == ">=" or any(self.has(part, ">") for part in terms) or term in self._nonzero
            case Power(_, Number(exponent)) if operator == ">=" and exponent % 2 == 0:
                return True
            case Power(base, _) if self.has(base, ">"):
                return True
            case Call(name) if name == "exp" or (name, operator) == ("factorial", "!="):
                return True
        value = constant(term)
        if value is not None:
            return bool(COMPARISONS[operator](value, 0))
        return operator == "!=" and term in self._nonzero

    def has_nonzero_factors(self, term: Term) -> bool:
        """Whether each of its factors, as SymPy finds them, divides something that is not zero."""
        self._read()
        if not self._nonzero:
            return False
        if contains(term, Iterated):
            return nonzero_with(self._spread(term), list(map(self._spread, self._nonzero)))
        return nonzero_with(term, list(self._nonzero))

    def _is_part(self, part: Probability, whole: Probability) -> bool:
        return part.given == whole.given and not self.space.outcomes(both(part.event, negate(whole.event)), part.given)

    def _is_possible(self, event: Term, given: Term | None) -> bool:
        """Whether the two together include an event that is known to have positive probability."""
        if not is_ordinary(self.hypotheses, given):
            return False
        try:
            node = self.space.outcomes(event, given)
        except GaveUp:  # An event with too many outcomes to list is left to the oracle.
            return False
        while self._possible_events and node not in self._possible_nodes:
            with suppress(GaveUp):
                self._possible_nodes.add(self.space.outcomes(*self._possible_events.pop()))
        return node in self._possible_nodes or any(self.space.implies(known, node) for known in self._possible_nodes)

    def _spread(self, term: Term) -> Term:
        """With the constants taken out of its sums, if they run over a variable's values or from 1 to a symbol."""
        spans = [total.domain for total in subterms(term, Iterated) if isinstance(total.domain, Span)]
        canonical = self.hypotheses.canonical
        plain = all(span.low == ONE and isinstance(span.high, Symbol) for span in spans)
        return canonical(spread(term, canonical)) if plain else term

    def _read(self) -> None:
        facts = () if self._facts_are_read else (*self.hypotheses.conditions, *self.hypotheses.relations)
        statements, self.unread, self._facts_are_read = (*facts, *self.unread), [], True
        for statement in statements:
            if isinstance(statement, Relation) and statement.operator in MIRRORED:
                self._note(statement.left, statement.operator, statement.right)
                self._note(statement.right, MIRRORED[statement.operator], statement.left)

    def _note(self, term: Term, operator: str, other: Term) -> None:
        """Record what a comparison with a number says about signs."""
        value = constant(other)
        if value is None:
            return
        above_zero = (operator in ("=", ">=") and value > 0) or (operator == ">" and value >= 0)
        nonzero = above_zero or (operator == "!=" and value == 0)
        if isinstance(term, Probability | Odds):
            if not is_ordinary(self.hypotheses, term.given) or contains(term, Do):
                return
            if nonzero:
                self._possible_events.append((term.event, term.given))
            if (operator in ("=", "<=") and value < 1) or (operator == "<" and value <= 1):
                self._possible_events.append((negate(term.event), term.given))
        elif nonzero:
            self._nonzero[term] = None
            for factor in term.factors if isinstance(term, Product) else ():
                self._note(factor, "!=", ZERO)
