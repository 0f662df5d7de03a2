"""The checker. It builds each law's instance and compares; it does no search, and nothing else makes a theorem."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from symprob.algebra.evaluate import NotRational
from symprob.algebra.isolate import isolate
from symprob.kernel.binders import check_binders
from symprob.kernel.conditions import conditions
from symprob.kernel.context import Context, Oracle, Rejected, need
from symprob.kernel.convergence import summable
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.indices import enter, sums_around
from symprob.kernel.law import find_law
from symprob.kernel.monotony import demands
from symprob.kernel.powers import require_brought_in, require_powers
from symprob.kernel.proof import Chain, Proof, Rewrite, Step, rewritten
from symprob.kernel.ranges import check_counts
from symprob.kernel.rearranging import STRONGER, rearranges
from symprob.terms.nodes import Do, Iterated, Power, Probability, Relation, Statistic, Term
from symprob.terms.relations import MIRRORED, mirrored
from symprob.terms.tree import contains, subterms, walk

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
    check_binders(context, proof)
    if context.presumed:
        check_counts(context)
    return list(context.open)


def concludes(hypotheses: Hypotheses, shown: Relation, goal: Relation) -> bool:
    """Whether what is shown says as much as the goal, read from either side."""
    if shown == goal:
        return True
    return any(
        way.operator in (goal.operator, *STRONGER.get(goal.operator, ()))
        and hypotheses.same(way.left, goal.left)
        and hypotheses.same(way.right, goal.right)
        for way in ((shown, mirrored(shown)) if shown.operator in MIRRORED else (shown,))
    )


def _replay(context: Context, chain: Chain) -> None:
    """Check each step, and then let later chains cite the conclusion."""
    used = [step.relation for step in chain.steps if step.relation != "="]
    compose = len(used) <= 1 or set(used) <= {"<", "<="} or set(used) <= {">", ">="} or set(used) == {"∝"}
    need(compose, "the relations do not make a chain")
    cited = [lemma for step in chain.steps for r in step.rewrites if r.law == "lemma" for lemma in r.arguments]
    context.varying = {symbol for lemma in cited for symbol in context.functions.get(lemma, ())}
    context.bound, context.subject = {}, chain.start
    context.require(*context.defined(chain.start))
    if contains(chain.start, Power):
        require_powers(context, chain.start, context.goal, *context.hypotheses.claims, *context.lemmas)
    line = chain.start
    for step in chain.steps:
        _step(context, line, step)
        line = step.result
    conclusion = chain.conclusion
    context.lemmas.add(conclusion)
    context.functions[conclusion] = context.varying
    context.assume(conclusion)
    if context.supposed:
        context.cases.append((context.supposed, conclusion))


def _step(context: Context, line: Term, step: Step) -> None:
    """The line is known to be defined. Afterwards, so is the step's result."""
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
        relations = _monotone(context, old, changes, relation)
    present, has_sums, under_a_sum = set(walk(old)), contains(old, Iterated), False
    for rewrite in step.rewrites:
        need(rewrite.target in present and rewrite.target in relations, "a step rewrites what is not in the line")
        if has_sums:
            found = list(sums_around(old, rewrite.target))
            under_a_sum |= any(found)
            enter(context, found, rewrite.target, rewrite.replacement)
        if step.backwards:
            context.require(*context.defined(rewrite.target))
        instance = _justify(context, rewrite, relations[rewrite.target])
        if contains(step.result, Power):
            require_brought_in(context, rewrite, instance, step.backwards)
        if rewrite.law == "lemma" and context.hypotheses.continuous and contains(rewrite.target, Statistic):
            from symprob.kernel.laws.densities import citable

            need(citable(context, old, rewrite.target, step.backwards), "a density is used off its support")
    need(context.hypotheses.same(rewritten(old, step.rewrites), new), "a line is not what its reasons give")
    # Equals were put in for equals, so the new line is defined as the old one was. Under a sum that is not so plain.
    granted = context.defined(step.result)
    if under_a_sum:
        doubtful = {condition for total in subterms(step.result, Iterated) for condition in conditions(total)}
        granted = [condition for condition in granted if condition not in doubtful]
    context.assume(*granted)


def _monotone(context: Context, line: Term, changes: Mapping[Term, Term], relation: str) -> dict[Term, str]:
    """How each part must stand to what replaces it. The signs of the factors around the parts are required."""
    summable(context, line, finite=relation in ("<", ">"))
    relations, signs = demands(line, changes, relation)
    for sign, sums in signs:
        enter(context, [sums], sign)
        context.require(sign)
    return relations


def _justify(context: Context, rewrite: Rewrite, relation: str) -> Relation:
    """The law's instance must say what the rewrite does: as it stands, solved for the target, or rearranged."""
    same = context.hypotheses.same
    target, replacement = rewrite.target, rewrite.replacement
    instance = find_law(rewrite.law).instance(context, *rewrite.arguments)
    if contains(instance.left, Do) or contains(instance.right, Do):
        events = (chance.event for chance in subterms(instance, Probability))
        need(not any(contains(event, Do) for event in events), "an intervention has no probability")
    context.require(*context.defined(replacement))
    claim = Relation(target, relation, replacement)
    if concludes(context.hypotheses, instance, claim):
        return instance
    solved = isolate(instance, lambda term: same(term, target)) if instance.operator == relation == "=" else None
    fits = (solved and same(solved, replacement)) or rearranges(context.hypotheses, instance, claim)
    need(fits, f"a step is not an instance of the law {rewrite.law!r}")
    context.require(*context.defined(instance))
    for side in (target, replacement):
        summable(context, side)
    return instance
