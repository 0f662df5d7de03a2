"""Exclusive events with given probabilities: what their total, which is 1 or at most 1, says of the symbols."""

from __future__ import annotations

from collections.abc import Iterator

from symprob.algebra.closed import closed_form
from symprob.algebra.isolate import isolate
from symprob.algebra.iterated import is_endless, length
from symprob.derivation.prove.joining import by_algebra
from symprob.derivation.writing import Writer
from symprob.kernel.conditions import conditions
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.indexed.runs import member
from symprob.kernel.proof import Chain, Proof, Rewrite
from symprob.kernel.ranges import span_of
from symprob.terms.build import INFINITY, ONE, multiply
from symprob.terms.nodes import Iterated, Probability, Record, Relation, Run, Symbol, Term
from symprob.terms.statements import Disjoint, ForEach, Partition
from symprob.terms.tree import free_symbols, random_names, walk


class Total(Record, frozen=True):
    """The chain leads from the sum of the events' probabilities to its closed form."""

    exclusion: Disjoint | Partition
    weights: ForEach
    chain: Chain

    @property
    def demand(self) -> Relation:
        return Relation(self.chain.end, "=" if isinstance(self.exclusion, Partition) else "<=", ONE)


def totals(hypotheses: Hypotheses) -> Iterator[Total]:
    for exclusion in (claim for claim in hypotheses.exclusions if isinstance(claim, Disjoint | Partition)):
        run = exclusion.events[0]
        for fact in hypotheses.claims if isinstance(run, Run) and len(exclusion.events) == 1 else ():
            match fact:
                case ForEach(Relation(Probability(event, None), "=", weight), index, span) if not random_names(weight):
                    assert isinstance(run, Run)
                    if (event, span) == (member(run, index), span_of(run)) and (chain := _summed(fact, run)):
                        yield Total(exclusion, fact, chain)


def _summed(fact: ForEach, run: Run) -> Chain | None:
    said, span = fact.statement, span_of(run)
    assert isinstance(said, Relation)
    writer = Writer(Iterated("sum", said.left, fact.index, span))
    writer.rewrite(Rewrite("each", (fact, fact.index), said.left, said.right))
    if fact.index not in free_symbols(said.right) and not is_endless(span):
        return writer.step(by_algebra(writer.line, closed_form(multiply(length(span), said.right)))).chain()
    from symprob.algebra.series import closed_series, convergence

    total = Iterated("sum", said.right, fact.index, span)
    value = closed_series(total)
    trusted = value and (value == INFINITY or not is_endless(span) or convergence(total) is not None)
    return writer.becomes(value, "series", total).chain() if value and trusted else None


def normalised(total: Total, proof: Proof) -> Proof:
    """With the one symbol that a partition's total fixes put in: the c of `P(B_i) = c i`."""
    value, last = total.chain.end, proof.chains[-1]
    unknown: list[Term] = [
        t for t in walk(value) if isinstance(t, Symbol) and t not in free_symbols(total.weights.domain)
    ]
    unknown = [last.start] if unknown.count(last.start) == 1 else unknown
    if len(unknown) != 1 or unknown[0] not in free_symbols(last.end) or not isinstance(total.exclusion, Partition):
        return proof
    whole = Writer(ONE).becomes(total.chain.start, "partition-n", total.exclusion, total.weights.index).chain()
    lemma = Chain(ONE, whole.steps + total.chain.steps)
    solved = isolate(lemma.conclusion, lambda term: term == unknown[0])
    if solved is None or any(unknown[0] in free_symbols(each) for each in conditions(last.end)):
        return proof
    ending: Term = last.end
    rest = Writer(ending).rewrite(Rewrite("lemma", (lemma.conclusion,), unknown[0], solved))
    steps = (rest if random_names(ending) else rest.finish()).steps
    return Proof((*proof.chains[:-1], lemma, Chain(last.start, (*last.steps, *steps))))
