"""Writing a chain down a line at a time. Nothing is checked here: the kernel does that."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Self

from symprob.algebra.evaluate import constant
from symprob.kernel.proof import Chain, Rewrite, Step, rewritten
from symprob.terms.build import multiply, number
from symprob.terms.nodes import Negative, Number, Power, Product, Ratio, Relation, Sum, Term
from symprob.terms.numbers import in_decimals, places, spelt
from symprob.terms.relations import MIRRORED
from symprob.terms.tree import children, map_children, substitute, walk

MOST_SUMMANDS = 6
LONG = 10**12
"""A partial result with a larger denominator tells the reader nothing."""


def given(fact: Relation) -> Rewrite:
    return Rewrite("given", (fact,), fact.left, fact.right)


def cited(chain: Chain) -> Rewrite:
    return Rewrite("lemma", (chain.conclusion,), chain.start, chain.end)


def turned(chain: Chain) -> Chain:
    """The same chain, read from its end."""
    lines = [chain.start, *(step.result for step in chain.steps)]
    steps = [
        Step(line, step.rewrites, MIRRORED[step.relation], not step.backwards)
        for line, step in zip(lines, chain.steps, strict=False)
    ]
    return Chain(chain.end, tuple(reversed(steps)), chain.supposing)


def substituted(chain: Chain, replacements: Mapping[Term, Term]) -> Chain:
    """With the replacements made throughout, and without the steps that then change nothing."""
    put = partial(substitute, replacements=replacements)
    steps = []
    for step in chain.steps:
        each = (Rewrite(r.law, tuple(map(put, r.arguments)), put(r.target), put(r.replacement)) for r in step.rewrites)
        rewrites = tuple(r for r in each if r.target != r.replacement or step.relation != "=")
        if rewrites:
            steps.append(Step(put(step.result), rewrites, step.relation, step.backwards))
    return Chain(put(chain.start), tuple(steps), tuple(map(put, chain.supposing)))


class Writer:
    """Each method adds at most the steps that it names, and returns the writer."""

    def __init__(self, start: Term) -> None:
        self.start = self.line = start
        self.steps: list[Step] = []

    def chain(self) -> Chain:
        return Chain(self.start, tuple(self.steps))

    def step(self, step: Step) -> Self:
        self.steps.append(step)
        self.line = step.result
        return self

    def rewrite(self, *rewrites: Rewrite) -> Self:
        """All at once, on one line. Those whose target is not in the line are left out."""
        present = set(walk(self.line))
        used = tuple(dict.fromkeys(r for r in rewrites if r.target in present and r.target != r.replacement))
        return self.step(Step(rewritten(self.line, used), used)) if used else self

    def becomes(self, result: Term, law: str, *arguments: Term, relation: str = "=") -> Self:
        """The whole line, by one law."""
        return self.step(Step(result, (Rewrite(law, arguments, self.line, result),), relation))

    def turned(self) -> Writer:
        """The same steps, read from the last line to the first."""
        writer = Writer(self.line)
        for step in turned(self.chain()).steps:
            writer.step(step)
        return writer

    def then(self, other: Writer) -> Self:
        """Go on as the other does, which starts where this one ends."""
        for step in other.steps:
            self.step(step)
        return self

    def simplify(self, result: Term) -> Self:
        """By algebra alone."""
        if result == self.line:
            return self
        return self.becomes(result, "algebra" if constant(self.line) is None else "arithmetic", self.line, result)

    def finish(self, decimals: bool | None = None) -> Self:
        """Work the line out: numbers to their exact value, by way of a line of partial results; symbols to book form.

        The result is a decimal if it has few places and, unless `decimals` says otherwise, the line has decimals.
        """
        value = constant(self.line)
        if value is None:
            from symprob.algebra.closed import closed_form

            return self.simplify(closed_form(self.line))
        decimals = in_decimals([self.line]) if decimals is None else decimals
        if isinstance(self.line, Number):
            return self
        return self.simplify(_partly(self.line, decimals)).simplify(spelt(value, decimals))


def _partly(line: Term, decimals: bool) -> Term:
    """A fraction's two sides, or a sum's products, worked out; where that helps the reader."""
    parts = children(line)
    if isinstance(line, Product) and len(parts) >= len(set(parts)) + 3:
        powers = ((_worked(factor, decimals), times) for factor, times in Counter(parts).items())
        return multiply(*(Power(factor, number(times)) if times > 1 else factor for factor, times in powers))
    values = [constant(part) for part in parts]
    decimals = decimals and all(value is not None and places(value) is not None for value in values)
    if any(value is not None and value.denominator > LONG for value in values):
        return line
    if isinstance(line, Ratio):
        helps = values[0] and values[1] != 1 and not all(map(_plain, parts))
    else:
        products = any(isinstance(part, Product | Ratio | Power) and not _plain(part) for part in walk(line))
        helps = isinstance(line, Sum) and len(parts) <= MOST_SUMMANDS and (products or len(parts) == 2)
    return map_children(line, partial(_worked, decimals=decimals)) if helps else line


def _worked(part: Term, decimals: bool) -> Term:
    if isinstance(part, Negative):
        return Negative(_worked(part.term, decimals))
    value = constant(part)
    return part if value is None or _plain(part) else spelt(value, decimals)


def _plain(term: Term) -> bool:
    if isinstance(term, Ratio):
        return all(isinstance(side, Number) and not side.spelling for side in (term.numerator, term.denominator))
    return isinstance(term, Number)
