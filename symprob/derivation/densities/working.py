"""A chain that is written by applying laws, and the lemmas that it rests on."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Self

from symprob.algebra.calculus.integration import integrated
from symprob.algebra.calculus.simplifying import pending, simplified
from symprob.algebra.closed import size
from symprob.algebra.evaluate import constant
from symprob.algebra.graphs import ancestors
from symprob.derivation.writing import Writer, cited
from symprob.kernel.context import Context
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.joint.frames import Frame, frame
from symprob.kernel.law import find_law
from symprob.kernel.laws.calculation import METHODS
from symprob.kernel.proof import Chain, Proof, Rewrite, Step
from symprob.terms.build import number
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import Relation, Statistic, Term
from symprob.terms.tree import substitute


class Notebook(ABC):
    """The chains found under one set of assumed conditions. The `preamble` fixes parameters, and opens every proof."""

    def __init__(self, hypotheses: Hypotheses, assumed: Sequence[Term] = (), preamble: Sequence[Chain] = ()) -> None:
        self.preamble = tuple(preamble)
        self.context = Context(hypotheses, assumed, lambda _: True)
        self.context.lemmas.update(chain.conclusion for chain in preamble)
        self.found: dict[object, Chain] = {}
        self.uses: dict[Chain, tuple[Chain, ...]] = {}

    def value(self, term: Term) -> Chain:
        """A chain that starts from the term. May raise NotDetermined, Improper or GaveUp."""
        if term not in self.found:
            seconds_left()
            self.found[term] = self.derive(term)
        return self.found[term]

    @abstractmethod
    def derive(self, term: Term) -> Chain: ...

    def frame(self, subject: Term) -> Frame:
        self.context.subject = subject
        return frame(self.context)

    def proof(self, *chains: Chain) -> Proof:
        ordered = ancestors(self.uses, (*self.preamble, *chains))
        if not any(chains[-1] in self.uses.get(chain, ()) for chain in ordered):
            ordered[chains[-1]] = ordered.pop(chains[-1])
        return Proof(tuple(ordered))


class Working(Writer):
    def __init__(self, book: Notebook, start: Term) -> None:
        super().__init__(start)
        self.book, self.here = book, book.frame(start)
        self.lemmas: list[Chain] = []

    @property
    def statistic(self) -> Statistic:
        assert isinstance(self.start, Statistic)
        return self.start

    def afresh(self) -> Working:
        return Working(self.book, self.start)

    def as_variable(self) -> Self:
        return self.apply("as-variable", self.line) if self.here.conditions or self.here.runs else self

    def instance(self, law: str, *arguments: Term | Chain) -> tuple[Rewrite, str]:
        """A chain among the arguments is cited."""
        self.lemmas += [each for each in arguments if isinstance(each, Chain)]
        terms = tuple(each.conclusion if isinstance(each, Chain) else each for each in arguments)
        self.book.context.subject = self.start
        found: Relation = find_law(law).instance(self.book.context, *terms)
        return Rewrite(law, terms, found.left, found.right), found.operator

    def apply(self, law: str, *arguments: Term | Chain, citing: Iterable[Chain] = ()) -> Self:
        """The law's left side becomes its right side, unless the two are the same."""
        rewrite, relation = self.instance(law, *arguments)
        citing = list(citing)
        self.lemmas += citing
        rewrites = [*[rewrite] * (rewrite.target != rewrite.replacement), *map(cited, citing)]
        if rewrites:
            self.step(
                Step(substitute(self.line, {r.target: r.replacement for r in rewrites}), tuple(rewrites), relation)
            )
        return self

    def cite(self, chains: Iterable[Chain]) -> Self:
        chains = [chain for chain in chains if chain.steps]
        self.lemmas += chains
        return self.rewrite(*map(cited, chains))

    def integrate(self) -> Self:
        """From the inside out, as far as it will go."""
        while pending(self.line):
            seconds_left()
            methods = integrated(self.here.scope, self.line, False, self.here.varying).methods
            if methods:
                self.apply(next((m for m in methods if m not in ("integration", "summation")), methods[0]), self.line)
            elif integrated(self.here.scope, self.line, True, self.here.varying).methods:
                self.apply("sympy", self.line)
            else:
                break
        return self

    def work_out(self) -> Self:
        self.integrate()
        value = constant(self.line)
        if value is not None:
            return self if self.line == number(value) else self.simplify(number(value))
        plain = self.here.plain(self.line)
        result = simplified(self.here.scope, plain)
        worthwhile = plain != self.line or size(result) < size(plain) or constant(result) is not None
        if self.steps and self.book.context.hypotheses.same(result, self.line):
            return self
        return self.apply("simplifying", self.line, result) if worthwhile or not self._just_worked_out() else self

    def _just_worked_out(self) -> bool:
        return bool(self.steps) and self.steps[-1].rewrites[0].law in METHODS

    def done(self) -> Chain:
        chain = self.chain()
        self.book.uses[chain] = tuple(dict.fromkeys(self.lemmas))
        self.book.context.lemmas.add(chain.conclusion)
        return chain
