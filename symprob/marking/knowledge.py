"""What one set of facts says about the terms of a calculation. Each thing is asked of the solver once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from msgspec.structs import astuple

from symprob.algebra.approximate import apart, magnitude, numeric_truth, roughly
from symprob.algebra.evaluate import COMPARISONS, NotRational, constant, evaluate
from symprob.answers.engine import Engine
from symprob.answers.solver import ENGINES, Solver
from symprob.answers.verdicts import Contradiction, Unknown, Verdict
from symprob.decide.venn import Venn, elementary, filled_in, is_open
from symprob.kernel.context import Context, Rejected
from symprob.kernel.finite.expanding import expanded
from symprob.marking.quantities import (
    QUANTITY,
    kind_of,
    numeric,
    parts,
    quantities,
    rewritten,
    settled,
    short_range,
    term_by_term,
)
from symprob.marking.rounding import numeral
from symprob.marking.sample import Sample
from symprob.terms.build import ONE, number
from symprob.terms.effort import spend
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    And,
    Iterated,
    Named,
    Number,
    Odds,
    Probability,
    Record,
    Relation,
    Span,
    Symbol,
    Term,
)
from symprob.terms.problem import Find
from symprob.terms.tree import contains

LOOKED_UP = (*QUANTITY, Symbol, Iterated)


def knows_proportions(engine: Engine) -> bool:
    return type(engine).__name__ == ENGINES["densities"]


class EarlierResult(Record, frozen=True):
    """The number at which an earlier calculation arrived, and whether that calculation passed."""

    written: Term
    passed: bool


class Knowledge:
    """`results` has each quantity that an earlier calculation did not get exactly. Any method may run out of time."""

    def __init__(self, solver: Solver, results: dict[Term, EarlierResult] | None = None) -> None:
        self.solver, self.hypotheses = solver, solver.hypotheses
        self.results = {} if results is None else results
        self._values: dict[Term, Term | None] = {}
        self._numbers: dict[Term, Fraction | None] = {}
        self.found: set[Term] = set()
        """The quantities that earlier calculations were about, in their canonical spelling."""
        self.always_defined: set[Term] = set()
        self._spellings: dict[Term, Term] = {}
        self._consistency: Verdict | None = None

    @cached_property
    def context(self) -> Context:
        """For building instances of laws."""
        return Context(self.hypotheses, (), lambda _: False)

    @cached_property
    def evident(self) -> Callable[[Term], bool]:
        """Whether a condition plainly holds. It has a context of its own, as a law takes its conditions for granted."""
        return Context(self.hypotheses, (), lambda _: False).evident

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.hypotheses)

    @cached_property
    def stated(self) -> dict[Term, Term]:
        """Each quantity that a fact, a `~` line or a table gives a value to, in its canonical spelling."""
        return self._values_in(self.hypotheses.givens) | self._equated

    @cached_property
    def givens(self) -> set[Fraction]:
        """The numbers that the facts state."""
        written = (part for claim in self.hypotheses.claims for part in parts(claim))
        return {value for part in written if (value := constant(part)) is not None}

    def canonical(self, term: Term) -> Term:
        """One spelling for equivalent terms, except those whose events have too many outcomes to look into."""
        if term not in self._spellings:
            try:
                self._spellings[term] = self.hypotheses.canonical(term)
            except GaveUp:
                spend(0)
                self._spellings[term] = term
        return self._spellings[term]

    def given(self, quantity: Term) -> Term | None:
        """Its value as the facts spell it, if they state it."""
        return self.stated.get(self.canonical(quantity))

    def agree(self, old: Term, new: Term) -> bool:
        """Whether the one part may well stand for the other. This guides explanations, and never a verdict."""
        if old == new:
            return True
        b = self.number(new)
        a = None if b is None else self.number(old)
        if a is None or b is None:
            if self.sample.agree(old, new):
                return True
            right = self._at_hand(new)
            left = right and self._at_hand(old)
            if left is None or right is None:
                return False
            a, b = magnitude(left), magnitude(right)
            if a is None or b is None:
                return self.sample.agree(left, right)
            if not apart(a, b):
                return True
        if a == b:
            return True
        written = numeral(new)
        return written is not None and written.significant >= 2 and written.admits(a) and b not in self.givens

    def differ(self, first: Term, second: Term) -> bool:
        """Whether they are two different rational numbers."""
        b = self.number(second)
        return b is not None and self.number(first) not in (None, b)

    def obstacle(self) -> Contradiction | Unknown | None:
        """None if the facts are known to be consistent."""
        if self._venn:
            return None
        if self._consistency is None or isinstance(self._consistency, Unknown):
            self._consistency = self.solver.answer(Find(ONE, line=0))
        return self._consistency if isinstance(self._consistency, Contradiction | Unknown) else None

    def number(self, term: Term) -> Fraction | None:
        """The value, if the facts make every quantity in the term a rational number."""
        if isinstance(term, Number):
            return term.value
        if term not in self._numbers:
            try:
                value = evaluate(term, self._rational)
            except (NotRational, ZeroDivisionError, TypeError):
                value = None
            self._numbers[term] = value if isinstance(value, Fraction) else None
        return self._numbers[term]

    def value(self, term: Term) -> Term | None:
        """The one value that the facts leave it: a number, or a formula in symbols."""
        if (rational := self.number(term)) is not None:
            return number(rational)
        return self._at_hand(term) or self._asked(term)

    def written_out(self, term: Term) -> Term:
        """With each short sum or product as its terms."""

        def listed(part: Term) -> Term | None:
            if not isinstance(part, Iterated):
                return None
            if places := short_range(part):
                return self.written_out(term_by_term(part, places))
            return None if isinstance(part.domain, Span) and numeric(part.domain) else expanded(self.hypotheses, part)

        return rewritten(term, listed) if contains(term, Iterated) else term

    def size(self, term: Term) -> Fraction | None:
        """The value as a fraction: exact if it is rational, else near enough to round."""
        if (rational := self.number(term)) is not None:
            return rational
        value = self.value(term)
        return None if value is None else roughly(value)

    def decides(self, statement: Term) -> bool | None:
        """Whether a comparison, or several, holds by the values of its sides alone; None if they do not say."""
        if isinstance(statement, And):
            each = [self.decides(part) for part in statement.parts]
            return False if False in each else None if None in each else True
        if not isinstance(statement, Relation) or statement.operator not in COMPARISONS:
            return None
        compare = COMPARISONS[statement.operator]
        a, b = self.number(statement.left), self.number(statement.right)
        if a is not None and b is not None:
            return bool(compare(a, b))
        left, right = self.value(statement.left), self.value(statement.right)
        if left is None or right is None:
            return None
        return numeric_truth(left, statement.operator, right)

    def follows(self, statement: Term, assumed: Sequence[Term] = ()) -> bool:
        """True only if it holds in every model of the facts that meets the assumed conditions."""
        # The lines after a density hold on its support only, which its engine learns by being asked.
        about_a_density = isinstance(statement, Relation) and kind_of(statement.left) == "density"
        if about_a_density and self.entails(statement, assumed):
            return True
        decided = self.decides(statement)
        if decided is not None:
            return decided
        if isinstance(statement, And):
            return all(self.follows(part, assumed) for part in statement.parts)
        return self.entails(statement, assumed)

    def entails(self, statement: Term, assumed: Sequence[Term]) -> bool:
        for engine in self.solver.engines(And((statement, *assumed))):
            if isinstance(statement, Relation) and statement.operator == "∝" and not knows_proportions(engine):
                continue
            with suppress(GaveUp, Rejected):
                if engine.entails(statement, assumed):
                    return True
            spend(0)
        return False

    @cached_property
    def _venn(self) -> Venn | None:
        return filled_in(self.hypotheses)

    @cached_property
    def _equated(self) -> dict[Term, Term]:
        return self._values_in(self.hypotheses.relations)

    def _values_in(self, relations: Iterable[Relation]) -> dict[Term, Term]:
        return {
            self.canonical(quantity): value
            for fact in relations
            for quantity, value in ((fact.left, fact.right), (fact.right, fact.left))
            if fact.operator == "=" and isinstance(quantity, QUANTITY) and settled(value)
        }

    def _rational(self, atom: Term) -> Fraction:
        rational = self._numbers.get(atom)
        if rational is None and isinstance(atom, LOOKED_UP) and (value := self._asked(atom)) is not None:
            rational = self._numbers[atom] = constant(value)
        if rational is None:
            raise NotRational(atom)
        return rational

    def _at_hand(self, term: Term) -> Term | None:
        """The value from those of its quantities. Finding that open ones cancel takes the solver."""
        filled = rewritten(term, self._filled)
        return self._values.get(term) if quantities(filled) else filled

    def _filled(self, part: Term) -> Term | None:
        if isinstance(part, Named):
            return rewritten(part.definition, self._filled)
        return (self._asked(part) or part) if isinstance(part, LOOKED_UP) else None

    def _asked(self, term: Term) -> Term | None:
        if term not in self._values:
            self._values[term] = self._look_up(term)
        return self._values[term]

    def _look_up(self, term: Term) -> Term | None:
        if isinstance(term, Symbol) and term not in self.hypotheses.symbols:
            return term
        if self._venn and isinstance(term, Probability) and elementary(term):
            share = self._venn.value(term)
            return None if share is None else number(share)
        plain = isinstance(term, Probability | Odds) and "indexed" not in self.solver.kinds(term)
        if plain and is_open(Probability(*astuple(term)), self.hypotheses):
            return None  # The search for a derivation of its value would be long and vain.
        if isinstance(term, Iterated) and (listed := self.written_out(term)) != term:
            return self.value(listed)
        stated = self._equated.get(self.canonical(term)) if self._equated and isinstance(term, QUANTITY) else None
        if stated is not None and not contains(stated, Symbol):
            return stated
        with suppress(GaveUp, Rejected):
            value = self.solver.value(term)
            return None if value is None or quantities(value) else value
        spend(0)
        return None
