"""The checker. It builds each law's instance and compares; it does no search, and nothing else makes a theorem."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from symprob.algebra.evaluate import NotRational
from symprob.algebra.isolate import isolate
from symprob.kernel.conditions import conditions
from symprob.kernel.context import Context, Oracle, Rejected, need
from symprob.kernel.hypotheses import MIRRORED, Hypotheses
from symprob.kernel.law import find_law
from symprob.kernel.monotony import Sums, demands
from symprob.kernel.proof import Chain, Proof, Rewrite, Step
from symprob.kernel.rearranging import STRONGER, rearranges
from symprob.terms.nodes import Do, Iterated, Probability, Relation, Statistic, Term
from symprob.terms.tree import children, free_symbols, kinds, substitute, walk

MALFORMED = (TypeError, AttributeError, AssertionError, ValueError, ArithmeticError, LookupError, NotRational)


def check(proof: Proof, goal: Relation, hypotheses: Hypotheses, assumed: Iterable[Term], oracle: Oracle) -> list[Term]:
    """Replay the proof of the goal, or raise Rejected.

    The goal then holds in every model of the facts that meets the `assumed` conditions and those returned.
    """
    context = Context(hypotheses, assumed, oracle, goal)
    need(proof.chains, "the proof is empty")
    for number, chain in enumerate(proof.chains, 1):
        try:
            _replay(context.supposing(chain.supposing), chain)
        except MALFORMED as fault:
            raise Rejected(f"a step of chain {number} is malformed") from fault
    need(not proof.chains[-1].supposing, "only one case is proved")
    need(concludes(hypotheses, proof.conclusion, goal), "the conclusion is not what was asked")
    return list(context.open)


def concludes(hypotheses: Hypotheses, shown: Relation, goal: Relation) -> bool:
    turned = Relation(shown.right, MIRRORED[shown.operator], shown.left) if shown.operator in MIRRORED else shown
    return any(
        each.operator in (goal.operator, *STRONGER.get(goal.operator, ()))
        and hypotheses.same(each.left, goal.left)
        and hypotheses.same(each.right, goal.right)
        for each in (shown, turned)
    )


def _replay(context: Context, chain: Chain) -> None:
    used = {step.relation for step in chain.steps} - {"="}
    alone = len(used) == 1 and sum(step.relation != "=" for step in chain.steps) == 1
    need(alone or used <= {"<", "<="} or used <= {">", ">="} or used == {"∝"}, "the relations do not make a chain")
    context.bound, context.subject, context.varying = {}, chain.start, set()
    for lemma in (a for step in chain.steps for r in step.rewrites if r.law == "lemma" for a in r.arguments):
        context.varying.update(context.functions.get(lemma, ()))
    context.require(*context.defined(chain.start))
    line = chain.start
    for step in chain.steps:
        _step(context, line, step)
        line = step.result
    context.lemmas.add(chain.conclusion)
    context.functions[chain.conclusion] = context.varying
    context.assume(chain.conclusion)
    if context.supposed:
        context.cases.append((context.supposed, chain.conclusion))


def _step(context: Context, line: Term, step: Step) -> None:
    need(step.rewrites, "a step has no reason")
    need(not step.backwards or step.relation in MIRRORED, "that relation cannot be read backwards")
    old, new = (step.result, line) if step.backwards else (line, step.result)
    relation = MIRRORED[step.relation] if step.backwards else step.relation
    context.bound = {}
    if step.backwards and relation != "=":
        context.require(*context.defined(old))
    changes = {rewrite.target: rewrite.replacement for rewrite in step.rewrites}
    relations = dict.fromkeys(changes, relation)
    if relation != "=" and list(changes) != [old]:
        relations, signs = demands(old, changes, relation)
        for sign, sums in signs:
            _enter(context, [sums], sign)
            context.require(sign)
    present, plain, under_a_sum = set(walk(old)), Iterated not in kinds(old), False
    for rewrite in step.rewrites:
        need(rewrite.target in present and rewrite.target in relations, "a step rewrites what is not in the line")
        places: list[Sums] = [()] if plain else list(_places(old, rewrite.target, ()))
        under_a_sum |= any(places)
        _enter(context, places, rewrite.target, rewrite.replacement)
        if step.backwards:
            context.require(*context.defined(rewrite.target))
        _justify(context, rewrite, relations[rewrite.target])
        if rewrite.law == "lemma" and context.hypotheses.continuous and Statistic in kinds(rewrite.target):
            from symprob.kernel.laws.densities import citable

            need(citable(context, old, rewrite.target, step.backwards), "a density is used off its support")
    need(context.hypotheses.same(substitute(old, changes), new), "a line is not what its reasons give")
    # Equals were put in for equals, so the new line is defined as the old one was. Under a sum that is not so plain.
    totals = (term for term in walk(step.result) if under_a_sum and isinstance(term, Iterated))
    doubtful = {condition for total in totals for condition in conditions(total)}
    context.assume(*(condition for condition in context.defined(step.result) if condition not in doubtful))


def _places(term: Term, target: Term, sums: Sums) -> Iterator[Sums]:
    """For each occurrence of the target, the sums and products that it stands under."""
    if term == target or Iterated not in kinds(term):
        yield from [sums] * (target in walk(term))
    elif isinstance(term, Iterated):
        need(term.index != target, "an index cannot be rewritten")
        yield from _places(term.body, target, (*sums, term))
        yield from _places(term.domain, target, sums)
    else:
        for child in children(term):
            yield from _places(child, target, sums)


def _enter(context: Context, places: list[Sums], *terms: Term) -> None:
    """An index counts as in its range only if it is so at every place, and if nothing else is known of it."""
    ranges = [{total.index: total.domain for total in sums} for sums in places]
    context.bound = {i: domain for i, domain in ranges[0].items() if all(own.get(i) == domain for own in ranges)}
    if not any(ranges):
        return
    for sums in places:
        for depth, total in enumerate(sums):
            outer = {s for each in sums[:depth] for s in (each.index, *free_symbols(each.domain))}
            need(total.index not in outer | free_symbols(total.domain), "an index is used twice")
    partly = {index for own in ranges for index in own} - context.bound.keys()
    need(all(partly.isdisjoint(free_symbols(term)) for term in terms), "an index has two ranges in one line")
    context.unconstrained(*(index for own in ranges for index in own))


def _justify(context: Context, rewrite: Rewrite, relation: str) -> None:
    same = context.hypotheses.same
    target, replacement = rewrite.target, rewrite.replacement
    instance = find_law(rewrite.law).instance(context, *rewrite.arguments)
    if Do in kinds(instance):
        events = (atom.event for atom in walk(instance) if isinstance(atom, Probability))
        need(all(Do not in kinds(event) for event in events), "an intervention has no probability")
    context.require(*context.defined(replacement))
    claim = Relation(target, relation, replacement)
    if concludes(context.hypotheses, instance, claim):
        return
    solved = isolate(instance, lambda term: same(term, target)) if instance.operator == relation == "=" else None
    fits = (solved and same(solved, replacement)) or rearranges(context.hypotheses, instance, claim)
    need(fits, f"a step is not an instance of the law {rewrite.law!r}")
    context.require(*context.defined(instance))
