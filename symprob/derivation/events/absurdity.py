"""From facts that cannot all hold to something that is plainly false."""

from __future__ import annotations

from fractions import Fraction

from symprob.algebra.evaluate import COMPARISONS, constant
from symprob.derivation.events.deriver import GLANCE, SHORT, Chains, Deriver
from symprob.derivation.events.exposition import Exposition
from symprob.derivation.events.find import sampled
from symprob.derivation.events.known import Known, quantities
from symprob.derivation.events.shapes import restricted
from symprob.kernel.conditions import conditions
from symprob.kernel.proof import Rewrite, Step
from symprob.terms.build import ONE, SURE, ZERO, add, both, either
from symprob.terms.nodes import And, Event, Probability, Relation
from symprob.terms.statements import Disjoint, Partition
from symprob.terms.tree import free_symbols, random_names, substitute
from symprob.terms.wording import Phrase, Sentence

FEW_FACTS = 12
OUT_OF_RANGE = Phrase(
    "But a probability lies between 0 and 1.",
    "Но вероятность лежит между 0 и 1.",
    "但概率必须介于 0 与 1 之间。",
)
NOT_ONE = Phrase(
    "But the probabilities of a partition sum to 1.",
    "Но сумма вероятностей полной группы событий равна 1.",
    "但完备事件组的概率之和应为 1。",
)
AGAINST = Phrase("But line {line} says {fact}.", "Но в строке {line} дано: {fact}.", "但第 {line} 行给出 {fact}。")
CONDITIONED = Phrase(
    "But line {line} conditions on this event, which takes a positive probability.",
    "Но в строке {line} это событие служит условием, а для этого его вероятность должна быть положительна.",
    "但第 {line} 行以该事件为条件，这要求其概率为正。",
)

Absurdity = tuple[Chains, Sentence]


def absurdity(deriver: Deriver) -> Absurdity | None:
    """The shortest that moves reach. The deriver must take no condition on trust, since these facts entail anything."""
    found = _sums(deriver)
    if not found or len(deriver.hypotheses.relations) <= FEW_FACTS:
        found = [*found, *_out_of_range(deriver), *_against_facts(deriver)] or _overfull(deriver)
    return min(found, key=lambda each: sum(len(chain.steps) for chain in each[0]), default=None)


def against(deriver: Deriver, claim: Relation) -> Sentence:
    return AGAINST(line=deriver.hypotheses.claims[claim].line, fact=claim)


def _sums(deriver: Deriver) -> list[Absurdity]:
    found = []
    for claim in deriver.hypotheses.exclusions:
        if isinstance(claim, Partition | Disjoint):
            for given in dict.fromkeys(q.given for fact in deriver.hypotheses.relations for q in quantities(fact)):
                total = add(*(Probability(event, given) for event in claim.events))
                whole = isinstance(claim, Partition)
                start = total if whole else Probability(either(*claim.events), given)
                stated = all(deriver.equations.canonical(q) in deriver.knowledge.values for q in quantities(total))
                chains = deriver.by_moves(start, SHORT) if stated else None
                value = chains and constant(chains[-1].end)
                if chains and isinstance(value, Fraction) and (value != 1 if whole else value > 1):
                    found.append((chains, NOT_ONE() if whole else OUT_OF_RANGE()))
    return found


def _out_of_range(deriver: Deriver) -> list[Absurdity]:
    def cells_first(sample: tuple[Probability, object]) -> tuple[bool, bool]:
        """A negative probability for `A and not B` is the plainest absurdity, unless `A` alone says the same."""
        event, space = sample[0].event, deriver.hypotheses.space
        cell = isinstance(event, And) and restricted(space, event, space.possible) == event
        return sample[0].given is not None, not cell

    # No search reaches a name that the facts do not have, so this one goes everywhere.
    deriver.plan([Probability(Event(""))], SHORT)
    stated = [(q, constant(known.value)) for q, known in deriver.knowledge.values.items() if isinstance(q, Probability)]
    for quantity, value in [*stated, *sorted(sampled(deriver), key=cells_first)]:
        if isinstance(value, Fraction) and not 0 <= value <= 1 and (chains := deriver.by_moves(quantity, SHORT)):
            exact = constant(chains[-1].end)
            if exact is not None and not 0 <= exact <= 1:
                return [(chains, OUT_OF_RANGE())]
    return []


def _overfull(deriver: Deriver) -> list[Absurdity]:
    """Three events that, less their overlaps in pairs, already come to more than 1."""
    events = random_names(*deriver.hypotheses.relations)
    if len(events) != 3 or not all(isinstance(event, Event) for event in events):
        return []
    union, overlap = Probability(either(*events)), deriver.equations.canonical(Probability(both(*events)))
    plan = deriver.plan([union], GLANCE, {overlap: Known(overlap)})
    exposition = plan and Exposition(plan, deriver.decimals)
    if not exposition or quantities((writer := exposition.write(union)).line) != (overlap,):
        return []
    least, most = (constant(substitute(writer.line, {overlap: value})) for value in (ZERO, ONE))
    if least is None or most is None or not 1 < least < most:
        return []
    dropped = Rewrite("nonnegative", (overlap.event, SURE), overlap, ZERO)
    writer.step(Step(substitute(writer.line, {overlap: ZERO}), (dropped,), ">=")).finish(deriver.decimals)
    return [((*exposition.chains, writer.chain()), OUT_OF_RANGE())]


def _against_facts(deriver: Deriver) -> list[Absurdity]:
    """A fact, or a condition in one, whose quantities the other facts give differently."""
    found = []
    for claim in reversed(deriver.hypotheses.relations):
        for fact in (claim, *conditions(claim)):
            if not isinstance(fact, Relation) or not (
                plan := deriver.plan([fact.left, fact.right], GLANCE, {}, [claim])
            ):
                continue
            if None in (plan.sample(fact.left), plan.sample(fact.right)):
                continue
            sides = [deriver.written(plan, side) for side in (fact.left, fact.right)]
            left, right = (constant(chains[-1].end) for chains in sides)
            if left is None or right is None or COMPARISONS[fact.operator](left, right):
                continue
            worked = [
                chain for chains in sides for chain in chains if quantities(chain.start) or free_symbols(chain.start)
            ]
            line = deriver.hypotheses.claims[claim].line
            if worked:
                found.append(
                    (tuple(dict.fromkeys(worked)), against(deriver, claim) if fact is claim else CONDITIONED(line=line))
                )
    return found
