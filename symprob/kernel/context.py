"""What is established at a point in a proof, and what the proof has so far had to take for granted."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from typing import TypeVar

from symprob.algebra.evaluate import COMPARISONS, OPPOSITE, constant
from symprob.algebra.identity import nonzero_with
from symprob.algebra.iterated import spread
from symprob.kernel.conditions import possible
from symprob.kernel.definedness import defined
from symprob.kernel.hypotheses import MIRRORED, Hypotheses
from symprob.terms.build import ONE, SURE, ZERO, both, negate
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
    Values,
    Variable,
)
from symprob.terms.statements import ForEach
from symprob.terms.tree import free_symbols, kinds, walk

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
        self.supposed: frozenset[Term] = frozenset()
        self.cases: list[tuple[frozenset[Term], Relation]] = []
        """What has been shown in one case only, with what that case supposes."""
        self._true: set[Term] = set()
        self._positive: set[int] = {hypotheses.possible}
        self._unread: list[tuple[Term, Term | None]] = []
        """Events with positive probability, and their conditions, which few proofs need to have in the diagram."""
        self._nonzero: list[Term] = []
        self._unnoted: list[Term] = []
        for relation in hypotheses.relations:
            self.assume(*self.defined(relation), relation)
        self.assume(*self.assumed)

    def supposing(self, statements: Sequence[Term]) -> Context:
        """The context within one case. Nothing learnt there gets out, except through `cases`."""
        if not statements:
            return self
        self._note_all()
        inner = copy(self)
        inner.supposed = self.supposed.union(statements)
        shown = [conclusion for supposed, conclusion in self.cases if supposed <= inner.supposed]
        inner.lemmas = self.lemmas.union(shown)
        inner._true, inner._positive, inner._nonzero = set(self._true), set(self._positive), list(self._nonzero)
        inner._unread, inner._unnoted = list(self._unread), []
        inner.assume(*statements, *shown)
        return inner

    def under(self, index: Symbol, domain: Term) -> Context:
        """The context beneath one more sum."""
        self.unconstrained(index)
        need(index not in free_symbols(Values((domain, *self.bound, *self.bound.values()))), "an index is used twice")
        self._note_all()
        inner = copy(self)
        inner.bound = self.bound | {index: domain}
        return inner

    def unconstrained(self, *indices: Symbol) -> None:
        """What is known of a parameter must not be taken for each value of an index with its name."""
        known = self.hypotheses.symbols.union(*map(free_symbols, [*self.assumed, *self.open, *self.supposed]))
        need(known.isdisjoint(indices), "an index is also a parameter")

    def defined(self, term: Term) -> list[Term]:
        return defined(self.hypotheses, term, self.varying)

    def assume(self, *statements: Term) -> None:
        self._true.update(statements)
        self._unnoted += statements

    def _note_all(self) -> None:
        """Most conditions are met word for word, so signs are worked out only when one is not."""
        statements, self._unnoted = self._unnoted, []
        for statement in statements:
            if isinstance(statement, Relation) and statement.operator in MIRRORED:
                self._note(statement.left, statement.operator, statement.right)
                self._note(statement.right, MIRRORED[statement.operator], statement.left)

    def require(self, *statements: Term) -> None:
        """Show that each holds, or else let it travel with the result."""
        for statement in statements:
            if self.evident(statement):
                continue
            for index, domain in reversed(self.bound.items()):
                if index in free_symbols(statement):
                    statement = ForEach(statement, index, domain)
            if not (statement in self._true or self._divides(statement) or self.oracle(statement)):
                need(free_symbols(statement).isdisjoint(self.bound), "a condition is about an index out of its range")
                need(not self._absurd(statement), "a condition cannot be met")
                self.open[statement] = None
            self.assume(statement)

    def _absurd(self, statement: Term) -> bool:
        match statement:
            case Relation(Probability(event, given), ">" | "!=", right) if right == ZERO:
                return self.ordinary(both(event, given)) and not self.hypotheses.node(event, given)
            case Relation(left, operator, right) if operator in OPPOSITE:
                return self.evident(Relation(left, OPPOSITE[operator], right))
        return False

    def ordinary(self, given: Term | None) -> bool:
        """Whether a condition is an event: no intervention, bare variable or single value of a continuous one."""
        if given is None or kinds(given).isdisjoint((Variable, Do)):
            return True
        return Do not in kinds(given) and defined(self.hypotheses, Probability(SURE, given)) == [possible(given)]

    def evident(self, statement: Term) -> bool:
        """Whether it is a fact, a lemma, a true sum of numbers, or plain from what has positive probability."""
        if statement in self._true or statement in self.hypotheses.claims:
            return True
        if not isinstance(statement, Relation) or statement.operator not in MIRRORED:
            return False
        left, operator, right = statement.left, statement.operator, statement.right
        if constant(left) is not None:
            left, operator, right = right, MIRRORED[operator], left
        a, b = constant(left), constant(right)
        if a is not None and b is not None:
            return bool(COMPARISONS[operator](a, b))
        if b == 0 and operator in (">", "!=", ">="):
            return self._signed(left, operator)
        return isinstance(left, Probability) and operator == "<=" and b == 1

    def positive(self, node: int) -> bool:
        """Whether the outcomes include an event that is known to have positive probability."""
        self._note_all()
        while self._unread and node not in self._positive:
            with suppress(GaveUp):
                self._positive.add(self.hypotheses.node(*self._unread.pop()))
        implies = self.hypotheses.diagram.implies
        return node in self._positive or any(implies(known, node) for known in self._positive)

    def _signed(self, term: Term, operator: str) -> bool:
        self._note_all()
        match term:
            case Probability(event, given) | Odds(event, given):
                # An event with too many outcomes to list is left to the oracle.
                with suppress(GaveUp):
                    return operator == ">=" or (
                        self.ordinary(given) and self.positive(self.hypotheses.node(event, given))
                    )
                return False
            case Product(factors):
                return all(self._signed(factor, operator) for factor in factors)
            case Ratio(numerator, denominator):
                return self._signed(numerator, operator) and self._signed(denominator, operator)
            case Sum((Number(1), Negative(Probability(event, given)))):
                return self._signed(Probability(negate(event), given), operator)
            case Sum((Probability() as whole, Negative(Probability() as part))) if whole.given == part.given:
                inner, outer = (self.hypotheses.node(each.event, each.given) for each in (part, whole))
                rest = self.hypotheses.diagram.without(outer, inner)
                if self.hypotheses.diagram.implies(inner, outer) and (
                    operator == ">=" or (self.ordinary(whole.given) and self.positive(rest))
                ):
                    return True
            case Power(_, Number(exponent)) if operator == ">=" and exponent % 2 == 0:
                return True
            case Sum(terms) if all(self._signed(part, ">=") for part in terms):
                return operator == ">=" or any(self._signed(part, ">") for part in terms) or term in self._nonzero
            case Call(name) if name == "exp" or (name, operator) == ("factorial", "!="):
                return True
            case Power(base, _) if self._signed(base, ">"):
                return True
        value = constant(term)
        if value is not None:
            return bool(COMPARISONS[operator](value, 0))
        return operator == "!=" and term in self._nonzero

    def _divides(self, statement: Term) -> bool:
        self._note_all()
        match statement:
            case Relation(left, "!=", right) if constant(right) == 0 and self._nonzero:
                if Iterated in map(type, walk(left)):
                    return nonzero_with(self._spread(left), list(map(self._spread, self._nonzero)))
                return nonzero_with(left, self._nonzero)
        return False

    def _spread(self, term: Term) -> Term:
        """With the constants taken out of its sums, if they run over a variable's values or from 1 to a symbol."""
        spans = [inner.domain for inner in walk(term) if isinstance(inner, Iterated) and isinstance(inner.domain, Span)]
        canonical = self.hypotheses.canonical
        plain = all(span.low == ONE and isinstance(span.high, Symbol) for span in spans)
        return canonical(spread(term, canonical)) if plain else term

    def _note(self, term: Term, operator: str, other: Term) -> None:
        """Record what a comparison with a number says about signs."""
        value = constant(other)
        if value is None:
            return
        above = (operator in ("=", ">=") and value > 0) or (operator == ">" and value >= 0)
        if isinstance(term, Probability | Odds):
            if not self.ordinary(term.given) or Do in kinds(term):
                return
            if above or (operator == "!=" and value == 0):
                self._unread.append((term.event, term.given))
            if (operator in ("=", "<=") and value < 1) or (operator == "<" and value <= 1):
                self._unread.append((negate(term.event), term.given))
        elif above or (operator == "!=" and value == 0):
            self._nonzero.append(term)
            for factor in term.factors if isinstance(term, Product) else ():
                self._note(factor, "!=", ZERO)
