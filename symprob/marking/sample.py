"""A model picked at random. Formulas that agree in it are, but for a freak, the same whatever the facts.

It only helps to explain a step. No verdict rests on it.
"""

from __future__ import annotations

from fractions import Fraction
from random import Random

from symprob.algebra.diagram import ALWAYS, NEVER
from symprob.algebra.evaluate import evaluate
from symprob.kernel.finite.expanding import expanded
from symprob.kernel.hypotheses import Hypotheses
from symprob.marking.quantities import as_probability, kind_of
from symprob.terms.build import both, conjuncts, probability
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Event, Probability, Term, Variable

MIXED = 4
"""So many models with independent names are mixed, which leaves no independence among a few of them."""


class Sample:
    """With `laws` off, each distinct quantity gets a number of its own, so that only algebra makes formulas agree."""

    def __init__(self, hypotheses: Hypotheses, laws: bool = True) -> None:
        self._hypotheses, self._laws = hypotheses, laws
        self._random = Random(0)
        self._atoms: dict[Term, Fraction] = {}
        self._weights: dict[Term, list[list[Fraction]]] = {}
        self._measures = {NEVER: [Fraction(0)] * MIXED, ALWAYS: [Fraction(1)] * MIXED}

    def __call__(self, term: Term) -> Fraction | None:
        try:
            value = evaluate(term, self._lookup)
        except (ZeroDivisionError, TypeError, GaveUp):
            return None
        return value if isinstance(value, Fraction) else None

    def agree(self, first: Term, second: Term) -> bool:
        value = self(first)
        return value is not None and value == self(second)

    def _lookup(self, atom: Term) -> Fraction:
        if atom not in self._atoms:
            self._atoms[atom] = self._draw(atom)
        return self._atoms[atom]

    def _draw(self, atom: Term) -> Fraction:
        if self._laws and isinstance(atom, Probability):
            node = self._hypotheses.node
            inside, within = self._measure(node(atom.event, atom.given)), self._measure(node(atom.given))
            return sum(inside, Fraction(0)) / sum(within)
        if self._laws and kind_of(atom) == "density":
            joint = as_probability(atom)
            return self._lookup(probability(_as_events(joint.event), _as_events(joint.given)))
        if self._laws and (plain := expanded(self._hypotheses, atom)) != atom:
            return Fraction(evaluate(plain, self._lookup))
        canonical = self._hypotheses.canonical(atom)
        return self._atoms.setdefault(canonical, Fraction(self._random.randrange(1, 2**31), 2**31))

    def _measure(self, node: int) -> list[Fraction]:
        if node not in self._measures:
            name, branches = self._hypotheses.diagram.branches(node)
            if name not in self._weights:
                drawn = [[self._random.randrange(1, 2**12) for _ in branches] for _ in range(MIXED)]
                self._weights[name] = [[Fraction(weight, sum(row)) for weight in row] for row in drawn]
            below = [self._measure(branch) for branch in branches]
            self._measures[node] = [
                sum((weight * measure[i] for weight, measure in zip(row, below, strict=True)), Fraction(0))
                for i, row in enumerate(self._weights[name])
            ]
        return self._measures[node]


def _as_events(variables: Term | None) -> Term:
    return both(*(Event(t.name, t.index) if isinstance(t, Variable) else t for t in conjuncts(variables)))
