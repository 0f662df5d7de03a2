"""Whether a side condition holds for every n. Only plain reasons are tried, so False means no more than "not shown"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import is_series
from symprob.decide.models import Models
from symprob.kernel.conditions import conditions
from symprob.kernel.context import Context, Rejected
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.indexed.runs import place, positions
from symprob.kernel.ranges import at, least_sizes, plainly_ordered
from symprob.terms.build import INFINITY, both, conjuncts, number
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Iterated, Name, Probability, Relation, Run, Span, Symbol, Term, Variable
from symprob.terms.problem import Fact
from symprob.terms.statements import ForEach
from symprob.terms.tree import children, free_symbols, walk, written_out


def is_general(term: Term) -> bool:
    """Whether it is about a family with no fixed end. `sum(X_i, i = 1..50)` is not."""
    if isinstance(term, Run | ForEach) or is_series(term) or (isinstance(term, Name) and term.index is not None):
        return True
    return any(map(is_general, written_out(term) or children(term)))


class Conditions:
    def __init__(self, hypotheses: Hypotheses) -> None:
        self.hypotheses = hypotheses

    def hold(self, statement: Term, assumed: Sequence[Term]) -> bool:
        context = Context(self.hypotheses, assumed, lambda _: False)
        while isinstance(statement, ForEach):
            context.bound[statement.index] = statement.domain
            statement = statement.statement
        if not isinstance(statement, Relation):
            return False
        if not self.hypotheses.symbols.union(*map(free_symbols, assumed)).isdisjoint(context.bound):
            return False
        known = [*self.hypotheses.claims, *(c for claim in self.hypotheses.relations for c in conditions(claim))]
        for each in (claim for claim in self.hypotheses.claims if isinstance(claim, ForEach)):
            # A fact repeated over an empty range says nothing, not even that its conditions are possible.
            filled = isinstance(each.domain, Span) and self._ordered(context, each.domain.low, each.domain.high)
            known += [condition for condition in conditions(each) if filled or isinstance(condition, ForEach)]
        context.assume(*(each for each in known if isinstance(each, Relation)))
        instances = list(self._instances(context, statement, [*known, *assumed]))
        context.assume(*instances)
        if context.evident(statement):
            return True
        if statement.operator == "<=" and plainly_ordered(context, statement.left, statement.right):
            return True
        if self._part_of_run(context, statement, [*known, *assumed]):
            return True
        return self._by_models(statement, [*assumed, *instances, *self._ranges(context)])

    def _instances(self, context: Context, statement: Relation, known: Sequence[Term]) -> Iterator[Term]:
        """What holds for each index, at the indices that the statement is about."""
        places = positions(statement)
        for each in (claim for claim in known if isinstance(claim, ForEach)):
            indices: list[Term] = [index for index, domain in context.bound.items() if domain == each.domain]
            if isinstance(span := each.domain, Span):
                indices += [
                    p for p in places if self._ordered(context, span.low, p) and self._ordered(context, p, span.high)
                ]
            for position in dict.fromkeys(indices):
                try:
                    yield from Fact(0, at(each.statement, each.index, position)).claims
                except Rejected:
                    continue

    def _ordered(self, context: Context, low: Term, high: Term) -> bool:
        relation = Relation(low, "<=", high)
        return plainly_ordered(context, low, high) or self._by_models(
            relation, [*context.assumed, *self._ranges(context)]
        )

    def _part_of_run(self, context: Context, statement: Relation, known: Sequence[Term]) -> bool:
        """Fewer of a run's members are at least as likely to happen together as more of them."""
        if not _says_positive(statement):
            return False
        assert isinstance(statement.left, Probability)
        for other in filter(_says_positive, known):
            assert isinstance(other, Relation) and isinstance(other.left, Probability)
            larger = conjuncts(both(other.left.event, other.left.given))
            smaller = [
                part for part in conjuncts(both(statement.left.event, statement.left.given)) if part not in larger
            ]
            runs = [run for run in larger if isinstance(run, Run)]
            if all(any(self._among(context, part, run) for run in runs) for part in smaller):
                return True
        return False

    def _among(self, context: Context, event: Term, run: Run) -> bool:
        ends = (event.first, event.last) if isinstance(event, Run) else (event, event)
        found = [place(end) if type(end) is type(run.first) and isinstance(end, Name) else None for end in ends]
        if not (found[0] and found[1] and found[0][0] == run.first.name and run.first.index and run.last.index):
            return False
        return self._ordered(context, run.first.index, found[0][1]) and self._ordered(
            context, found[1][1], run.last.index
        )

    @staticmethod
    def _ranges(context: Context) -> list[Term]:
        spans = [(index, span) for index, span in context.bound.items() if isinstance(span, Span)]
        return [r for i, span in spans for r in (Relation(span.low, "<=", i), Relation(i, "<=", span.high))]

    def _by_models(self, statement: Relation, assumed: Sequence[Term]) -> bool:
        """From those of the facts that are about no family. Leaving facts out can only make less follow."""
        if not _is_concrete(statement):
            return False
        try:
            return self.models.entails(statement, list(filter(_is_concrete, assumed)))
        except GaveUp:
            return False

    @cached_property
    def models(self) -> Models:
        """Of what the facts say whatever the sizes are."""
        return Models(Hypotheses(concrete_facts(self.hypotheses)))


def concrete_facts(hypotheses: Hypotheses) -> list[Fact]:
    """What the facts say whatever the sizes are: of no family, and of each family's first member."""
    context = Context(hypotheses, (), lambda _: False)
    sizes = ((fact.line, *least) for fact in hypotheses.facts for least in least_sizes(fact.claims).items())
    facts = list({(n, low): Fact(line, Relation(n, ">=", number(low)), True) for line, n, low in sizes}.values())
    for fact in hypotheses.facts:
        match fact.statement:
            case ForEach(statement, index, Span(low, high)) if constant(low) is not None:
                facts += [Fact(fact.line, at(statement, index, low))] * plainly_ordered(context, low, high)
            case _:
                facts.append(fact)
    return [fact for fact in facts if _is_concrete(fact.statement)]


def _is_concrete(term: Term) -> bool:
    generic = any(isinstance(t, Iterated) or has_generic_value(t) for t in walk(term))
    return not (is_general(term) or generic or INFINITY in walk(term))


def has_generic_value(term: Term) -> bool:
    """`X = x`."""
    return isinstance(term, Relation) and isinstance(term.left, Variable) and isinstance(term.right, Symbol)


def _says_positive(statement: Term) -> bool:
    match statement:
        case Relation(Probability(), ">" | "!=", right):
            return constant(right) == 0
    return False
