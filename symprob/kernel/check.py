"""The checker. It builds each law's instance and compares; it does no search, and nothing else makes a theorem."""

from __future__ import annotations

from collections.abc import Iterable

from symprob.algebra.evaluate import NotRational
from symprob.algebra.isolate import isolate
from symprob.kernel.conditions import conditions
from symprob.kernel.context import Context, Oracle, Rejected, need
from symprob.kernel.hypotheses import MIRRORED, Hypotheses
from symprob.kernel.law import find_law
from symprob.kernel.monotony import demands
from symprob.kernel.proof import Chain, Proof, Rewrite, Step
from symprob.kernel.rearranging import STRONGER, rearranges
from symprob.terms.nodes import Iterated, Relation, Symbol, Term
from symprob.terms.tree import free_symbols, substitute, walk

MALFORMED = (TypeError, AttributeError, AssertionError, ValueError, ZeroDivisionError, IndexError, NotRational)


def check(proof: Proof, goal: Relation, hypotheses: Hypotheses, assumed: Iterable[Term], oracle: Oracle) -> list[Term]:
    """Replay the proof of the goal, or raise Rejected.

    The goal then holds in every model of the facts that meets the `assumed` conditions and those returned.
    """
    assumed = list(assumed)
    context = Context(hypotheses, assumed, oracle)
    need(proof.chains, "the proof is empty")
    for number, chain in enumerate(proof.chains, 1):
        try:
            _replay(context.supposing(chain.supposing), chain, assumed)
        except MALFORMED as fault:
            raise Rejected(f"a step of chain {number} is malformed") from fault
    need(not proof.chains[-1].supposing, "only one case is proved")
    need(concludes(hypotheses, proof.conclusion, goal), "the conclusion is not what was asked")
    return list(context.open)


def concludes(hypotheses: Hypotheses, shown: Relation, goal: Relation) -> bool:
    turned = Relation(shown.right, MIRRORED.get(shown.operator, ""), shown.left)
    return any(
        each.operator in (goal.operator, *STRONGER.get(goal.operator, ()))
        and hypotheses.same(each.left, goal.left)
        and hypotheses.same(each.right, goal.right)
        for each in (shown, turned)
    )


def _replay(context: Context, chain: Chain, assumed: list[Term]) -> None:
    used = {step.relation for step in chain.steps} - {"="}
    alone = len(used) == 1 and sum(step.relation != "=" for step in chain.steps) == 1
    need(alone or used <= {"<", "<="} or used <= {">", ">="} or used == {"∝"}, "the relations do not make a chain")
    context.bound, context.subject, context.varying = {}, chain.start, set()
    for lemma in (a for step in chain.steps for r in step.rewrites if r.law == "lemma" for a in r.arguments):
        context.varying.update(context.functions.get(lemma, ()))
    context.require(*context.defined(chain.start))
    line = chain.start
    for step in chain.steps:
        _step(context, line, step, assumed)
        line = step.result
    context.lemmas.add(chain.conclusion)
    context.functions[chain.conclusion] = context.varying
    context.assume(chain.conclusion)
    if context.supposed:
        context.cases.append((context.supposed, chain.conclusion))


def _step(context: Context, line: Term, step: Step, assumed: list[Term]) -> None:
    old, new = (step.result, line) if step.backwards else (line, step.result)
    relation = MIRRORED.get(step.relation, "") if step.backwards else step.relation
    need(step.rewrites, "a step has no reason")
    present = set(walk(old))
    context.bound = {}
    if step.backwards and relation != "=":
        context.require(*context.defined(old))
    changes = {rewrite.target: rewrite.replacement for rewrite in step.rewrites}
    around = {t for t in present if isinstance(t, Iterated) and not changes.keys().isdisjoint(walk(t.body))}
    bound = _indices(context, around, assumed)
    relations = dict.fromkeys(changes, relation)
    if relation != "=" and list(changes) != [old]:
        relations, signs = demands(old, changes, relation)
        context.bound = bound
        context.require(*signs)
    for rewrite in step.rewrites:
        need(rewrite.target in present and rewrite.target in relations, "a step rewrites what is not in the line")
        # An equation for the whole line is not under any of the line's own sums.
        context.bound = {} if rewrite.target == old else bound
        if step.backwards:
            context.require(*context.defined(rewrite.target))
        _justify(context, rewrite, relations[rewrite.target])
    need(context.hypotheses.same(substitute(old, changes), new), "a line is not what its reasons give")
    # Equals were put in for equals, so the new line is defined as the old one was. Under a sum that is not so plain.
    under = (
        {c for term in walk(step.result) if isinstance(term, Iterated) for c in conditions(term)} if bound else set()
    )
    context.assume(*(c for c in context.defined(step.result) if c not in under))


def _indices(context: Context, around: set[Iterated], assumed: list[Term]) -> dict[Symbol, Term]:
    """The ranges of the indices around a change. An index has one range, and the facts say nothing else of it."""
    bound: dict[Symbol, Term] = {}
    for term in around:
        need(bound.setdefault(term.index, term.domain) == term.domain, "an index has two ranges in one line")
    if bound:
        fixed = context.hypotheses.symbols.union(*map(free_symbols, [*assumed, *context.open]))
        need(fixed.isdisjoint(bound), "an index is also a parameter")
    return bound


def _justify(context: Context, rewrite: Rewrite, relation: str) -> None:
    same = context.hypotheses.same
    target, replacement = rewrite.target, rewrite.replacement
    instance = find_law(rewrite.law).instance(context, *rewrite.arguments)
    context.require(*context.defined(replacement))
    claim = Relation(target, relation, replacement)
    if concludes(context.hypotheses, instance, claim):
        return
    solved = isolate(instance, lambda term: same(term, target)) if instance.operator == relation == "=" else None
    fits = (solved and same(solved, replacement)) or rearranges(context.hypotheses, instance, claim)
    need(fits, f"a step is not an instance of the law {rewrite.law!r}")
    context.require(*context.defined(instance))
