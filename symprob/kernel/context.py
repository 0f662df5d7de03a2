"""What is established at a point in a proof, and what the proof has so far had to take for granted."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from fractions import Fraction
from typing import TypeVar

from symprob.algebra.evaluate import COMPARISONS, constant
from symprob.kernel.definedness import defined, is_ordinary
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.signs import Signs
from symprob.terms.build import ZERO, both
from symprob.terms.nodes import Number, Probability, Relation, Symbol, Term, Values
from symprob.terms.relations import MIRRORED, OPPOSITE, opposite
from symprob.terms.statements import ForEach
from symprob.terms.tree import free_symbols

Found = TypeVar("Found")
Oracle = Callable[[Term], bool]
"""Whether a statement holds in every model of the facts in which the question is defined."""


class Rejected(Exception):
    """The proof does not hold."""


def need(found: Found | None, otherwise: str) -> Found:
    """What was found, unless it is None, false or empty."""
    if not found:
        raise Rejected(otherwise)
    return found


class Context:
    """Starts from the facts and from the `assumed` conditions, under which the question is defined."""

    def __init__(self, hypotheses: Hypotheses, assumed: Iterable[Term], oracle: Oracle, goal: Term = ZERO) -> None:
        self.hypotheses, self.oracle, self.goal = hypotheses, oracle, goal
        self.assumed = tuple(assumed)
        self.subject: Term = ZERO
        """What the chain in hand starts from."""
        self.varying: set[Term] = set()
        """The symbols that the subject is a function of, as a density is of its argument."""
        self.functions: dict[Term, set[Term]] = {}
        """Those of each lemma, which a chain that cites it inherits."""
        self.lemmas: set[Term] = set()
        self.bound: dict[Symbol, Term] = {}
        """The range of each index that the part in hand is summed over, outermost first."""
        self.open: dict[Term, None] = {}
        """Conditions that the proof needs and that do not follow."""
        self.presumed: dict[Term, Fraction] = {}
        """The counts whose least value the proof relies on. That is a convention, and not a fact."""
        self.supposed: frozenset[Term] = frozenset()
        self.cases: list[tuple[frozenset[Term], Relation]] = []
        """What has been shown in one case only, with what that case supposes."""
        self._true = set(self.assumed)
        self._signs = Signs(hypotheses)
        self._signs.unread += self.assumed

    def supposing(self, statements: Sequence[Term]) -> Context:
        """The context within one case. Nothing learnt there gets out, except through `cases`."""
        if not statements:
            return self
        inner = copy(self)
        inner.supposed = self.supposed.union(statements)
        shown = [conclusion for supposed, conclusion in self.cases if supposed <= inner.supposed]
        inner.lemmas, inner._true, inner._signs = self.lemmas.union(shown), set(self._true), self._signs.copy()
        inner.assume(*statements, *shown)
        return inner

    def under(self, index: Symbol, domain: Term) -> Context:
        """The context beneath one more sum."""
        self.unconstrained(index)
        need(index not in free_symbols(Values((domain, *self.bound, *self.bound.values()))), "an index is used twice")
        inner = copy(self)
        inner.bound = self.bound | {index: domain}
        return inner

    def unconstrained(self, *indices: Symbol) -> None:
        """What is known of a parameter must not be taken for each value of an index with its name."""
        known = self.hypotheses.symbols.union(*map(free_symbols, [*self.assumed, *self.open, *self.supposed]))
        need(known.isdisjoint(indices), "an index is also a parameter")

    def defined(self, term: Term) -> list[Term]:
        return defined(self.hypotheses, term, self.varying)

    def ordinary(self, given: Term | None) -> bool:
        return is_ordinary(self.hypotheses, given)

    def assume(self, *statements: Term) -> None:
        self._true.update(statements)
        self._signs.unread += statements

    def require(self, *statements: Term) -> None:
        """Show that each holds, or else let it travel with the result."""
        for statement in statements:
            if self.evident(statement):
                continue
            for index, domain in reversed(self.bound.items()):
                if index in free_symbols(statement):
                    statement = ForEach(statement, index, domain)
            if not (self._stated(statement) or self._by_factoring(statement) or self.oracle(statement)):
                need(free_symbols(statement).isdisjoint(self.bound), "a condition is about an index out of its range")
                need(not self._absurd(statement), "a condition cannot be met")
                self.open[statement] = None
            self.assume(statement)

    def evident(self, statement: Term) -> bool:
        """Whether it is a fact, a lemma, a true sum of numbers, or plain from what has positive probability."""
        if self._stated(statement) or statement in self.hypotheses.claims:
            return True
        if not isinstance(statement, Relation) or statement.operator not in MIRRORED:
            return False
        left, operator, right = statement.left, statement.operator, statement.right
        if operator == "!=" and self._stated(Relation(left, ">", right)):
            return True
        if constant(left) is not None:
            left, operator, right = right, MIRRORED[operator], left
        a, b = constant(left), constant(right)
        if a is not None and b is not None:
            return bool(COMPARISONS[operator](a, b))
        if b == 0 and operator in (">", "!=", ">="):
            return self._signs.has(left, operator)
        return isinstance(left, Probability) and operator == "<=" and b == 1

    def _stated(self, statement: Term) -> bool:
        return statement in self._true or statement in self.hypotheses.conditions

    def _by_factoring(self, statement: Term) -> bool:
        match statement:
            case Relation(left, "!=", right) if constant(right) == 0:
                return self._signs.has_nonzero_factors(left)
        return False

    def _absurd(self, statement: Term) -> bool:
        match statement:
            case Relation(Probability(event, given), ">" | "!=", Number(0)):
                return self.ordinary(both(event, given)) and not self.hypotheses.space.outcomes(event, given)
            case Relation(_, operator, _) if operator in OPPOSITE:
                return self.evident(opposite(statement))
        return False
