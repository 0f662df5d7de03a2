"""An endless partition whose cases have given probabilities: whether it can exist, and a finite stand-in for it."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import length
from symprob.decide.models import Models
from symprob.kernel.conditions import possible
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.indexed.runs import member
from symprob.kernel.ranges import at, span_of
from symprob.terms.build import INFINITY, INTEGERS, ONE, TWO, ZERO, number
from symprob.terms.nodes import Event, Iterated, Power, Probability, Ratio, Record, Relation, Run, Span, Symbol, Term
from symprob.terms.problem import Fact
from symprob.terms.statements import ForEach, Partition
from symprob.terms.tree import free_symbols, random_names, substitute


class Cases(Record, frozen=True):
    """The facts, when they are: the partition, each case's weight, and the chances of separate events in each case."""

    partition: Partition
    weights: ForEach
    chances: tuple[ForEach, ...]
    restrictions: tuple[Fact, ...]
    """Those about symbols alone."""

    @property
    def total(self) -> Iterated:
        return Iterated("sum", _value(self.weights), self.weights.index, self.weights.domain)


def _value(fact: ForEach) -> Term:
    assert isinstance(fact.statement, Relation)
    return fact.statement.right


def endless_cases(hypotheses: Hypotheses) -> Cases | None:
    restrictions = tuple(fact for fact in hypotheses.facts if not random_names(fact.statement))
    claims = [claim for claim in hypotheses.claims if random_names(claim)]
    partition = next((claim for claim in claims if isinstance(claim, Partition)), None)
    run = partition.events[0] if partition and len(partition.events) == 1 else None
    if not (partition and isinstance(run, Run) and run.last.index == INFINITY and constant(span_of(run).low) in (0, 1)):
        return None
    said: dict[Term | None, ForEach] = {}
    for claim in (claim for claim in claims if claim != partition):
        match claim:
            case ForEach(Relation(Probability(event, given), "=", value), index, span) if not random_names(value):
                case = member(run, index)
                separate = isinstance(event, Event) and not event.index and event.name.rpartition("_")[0] != case.name
                fits = (event, given) == (case, None) or (separate and given == case)
                if fits and span == span_of(run) and said.setdefault(given and event, claim) == claim:
                    continue
        return None
    if not said:
        return None
    weights = said.pop(None, None) or _halves(run, next(iter(said.values())).index)
    return Cases(partition, weights, tuple(said.values()), restrictions)


def _halves(run: Run, index: Symbol) -> ForEach:
    """Where no weights are given, these will do."""
    weight = Ratio(ONE, Power(TWO, length(Span(span_of(run).low, index))))
    return ForEach(Relation(Probability(member(run, index)), "=", weight), index, span_of(run))


def lumped(cases: Cases, demands: Sequence[Term], kept: int) -> list[Fact] | None:
    """The first cases, and one more for all the rest; None unless the endless facts are seen to have a model.

    The last takes its chances from the first of the rest, so what is possible here is possible there.
    """
    symbols = sorted(set().union(*map(free_symbols, (cases.weights, *cases.chances))), key=str)
    model = Models(Hypotheses(cases.restrictions)).example(demands, about=[Relation(s, "=", s) for s in symbols])
    fixed: dict[Term, Term] = dict(model.symbols) if model else {}
    if not (model and _is_sound(cases, fixed)):
        return None
    (run,) = cases.partition.events
    assert isinstance(run, Run)
    last, low = number(kept + 1), span_of(run).low
    claims = [
        substitute(cases.partition, {INFINITY: last}),
        replace(cases.weights, domain=Span(low, number(kept))),
        possible(at(member(run, cases.weights.index), cases.weights.index, last)),
        *(replace(fact, domain=Span(low, last)) for fact in cases.chances),
    ]
    return [Fact(0, substitute(claim, fixed)) for claim in claims]


def _is_sound(cases: Cases, fixed: dict[Term, Term]) -> bool:
    """With these values of the symbols, the weights are positive and sum to 1, and the chances lie in [0, 1]."""
    from symprob.algebra.series import closed_series, convergence

    def always(fact: ForEach, operator: str, bound: Term) -> bool:
        return holds_throughout(replace(fact, statement=Relation(substitute(_value(fact), fixed), operator, bound)))

    total = substitute(cases.total, fixed)
    assert isinstance(total, Iterated)
    bounded = all(always(fact, ">=", ZERO) and always(fact, "<=", ONE) for fact in cases.chances)
    return bounded and always(cases.weights, ">", ZERO) and convergence(total) == () and closed_series(total) == ONE


def holds_throughout(claim: ForEach) -> bool:
    """True only if a statement about an index alone holds for every whole number from the start of its range."""
    from symprob.algebra.calculus.scope import scope

    if not isinstance(claim.domain, Span):
        return False
    ranged = Relation(claim.index, "in", INTEGERS), Relation(claim.index, ">=", claim.domain.low)
    return scope(ranged).holds(claim.statement)
