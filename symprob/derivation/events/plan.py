"""The part of a search that a goal rests on: for each quantity, the formula that gives it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from fractions import Fraction
from functools import partial
from operator import eq
from random import Random

from symprob.algebra.evaluate import evaluate
from symprob.algebra.isolate import isolate
from symprob.derivation.events.equations import Equation
from symprob.derivation.events.known import Known, Quantity, quantities
from symprob.derivation.events.search import Search
from symprob.kernel.conditions import conditions
from symprob.terms.build import number
from symprob.terms.nodes import Odds, Probability, Symbol, Term
from symprob.terms.tree import substitute


class Plan:
    """The part of a search that these terms rest on."""

    def __init__(self, search: Search, *terms: Term) -> None:
        self.search, self.canonical = search, search.equations.canonical
        self.ways: dict[Quantity, Known | Equation] = {}
        self.formulas: dict[Quantity, Term | None] = {}
        """What each quantity is replaced by; None where its equation cannot be solved for it."""
        self.parts: dict[Quantity, list[Quantity]] = {}
        """The quantities in each formula. Each quantity comes after those that it rests on."""
        self.shared: set[Quantity] = set()
        """Those that are in several formulas."""
        self.terms = terms
        self._used: set[Quantity] = set()
        for term in terms:
            for quantity in quantities(term):
                self._follow(self.canonical(quantity))

    def _follow(self, quantity: Quantity) -> None:
        if quantity in self.formulas:
            return
        way = self.ways[quantity] = self.search.way(quantity, self.parts)
        if isinstance(way, Known):
            formula = way.value if way.law else None
        else:
            formula = isolate(way.relation, partial(eq, self.spelling(way, quantity)))
        self.formulas[quantity] = formula
        parts = list(map(self.canonical, quantities(formula))) if formula else []
        for part in parts:
            self._follow(part)
        self.parts[quantity] = parts
        self.shared |= self._used.intersection(parts)
        self._used.update(parts)

    def spelling(self, equation: Equation, quantity: Quantity) -> Quantity:
        """The quantity as the equation has it."""
        written = quantities(equation.relation)
        return written[list(map(self.canonical, written)).index(quantity)]

    @property
    def cost(self) -> float:
        return sum(self.search.costs[self.canonical(q)] for term in self.terms for q in quantities(term))

    def needs(self) -> Iterator[tuple[object, Term | None]]:
        """Each condition that the plan takes, with what to bar if it fails. None is a condition that does fail."""
        for quantity, formula in self.formulas.items():
            way = self.ways[quantity]
            for condition in conditions(quantity):
                yield quantity, condition
            if isinstance(way, Known):
                for condition in way.needs:
                    yield way.arguments[0], condition
            elif formula is None:
                yield (way, quantity), None
            else:
                own = set().union(*map(conditions, quantities(formula)))
                yield from (((way, quantity), c) for c in conditions(formula) if c not in own)

    def sample(self, term: Term, shifted: Collection[Term] = ()) -> Fraction | None:
        """The term's value at arbitrary values of the unknowns and symbols: a quick test of what depends on what."""
        values: dict[Term, Fraction] = {}
        draw, known = Random(0), self.search.equations.knowledge.values

        def lookup(atom: Term) -> Fraction:
            atom = self.canonical(atom) if isinstance(atom, Probability) else atom
            if atom not in values:
                formula = known[atom].value if isinstance(atom, Symbol) and atom in known else None
                formula = self.formulas[atom] if isinstance(atom, Probability) else formula
                values[atom] = (
                    value(formula) if formula else Fraction(draw.randrange(1, 10**6) + (atom in shifted), 1_000_003)
                )
            return values[atom]

        def value(formula: Term) -> Fraction:
            # Odds stand for themselves here, and are not the ratio that the evaluator takes them for.
            odds = {q: self.formulas[self.canonical(q)] for q in quantities(formula) if isinstance(q, Odds)}
            put: dict[Term, Term] = {q: number(value(inner)) for q, inner in odds.items() if inner}
            return Fraction(evaluate(substitute(formula, put) if put else formula, lookup))

        try:
            return value(term)
        except ZeroDivisionError:
            return None
