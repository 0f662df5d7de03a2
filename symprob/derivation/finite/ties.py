"""The equations that rows and facts put on the symbols, each with its derivation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from symprob.derivation.finite.comparing import both_sides, by_independence
from symprob.derivation.finite.lemmas import Setter, distinct
from symprob.derivation.writing import Writer, cited
from symprob.kernel.proof import Chain, Step
from symprob.terms.nodes import Relation, Term


def summing_to_one(equation: Relation, name: Term, condition: Term) -> tuple[Chain, ...]:
    return (Writer(equation.left).becomes(equation.right, "row-total", name, condition).chain(),)


def in_symbols(setter: Setter, fact: Term) -> tuple[Chain, ...] | None:
    """A fact such as E[X] = 5, with each side's formula in its place: 20 p = 5."""
    if not isinstance(fact, Relation) or fact.operator != "=" or (sides := both_sides(setter, fact)) is None:
        return None
    (chains, left, _), hypotheses = sides, setter.planner.hypotheses
    by_start = {chain.start: chain for chain in chains}
    writer = Writer(left)
    if fact.left in by_start:
        writer.step(Step(fact.left, (cited(by_start[fact.left]),), backwards=True))
    if fact not in hypotheses.claims and (independence := by_independence(hypotheses, fact)):
        writer.step(independence.chains[0].steps[0])
    else:
        writer.becomes(fact.right, "given", fact)
    if fact.right in by_start:
        writer.rewrite(cited(by_start[fact.right]))
    return (*chains, writer.chain())


def grafted(
    chains: Sequence[Chain],
    premises: Sequence[Term],
    derived: Mapping[Term, Sequence[Chain]],
    facts: Mapping[Term, object],
) -> tuple[Chain, ...] | None:
    """A proof from the premises, made into one from the facts; None if it uses a premise that has no derivation."""
    rewrites = [rewrite for chain in chains for step in chain.steps for rewrite in step.rewrites]
    used = [p for p in premises if p not in facts and any(p in rewrite.arguments for rewrite in rewrites)]
    if not all(premise in derived for premise in used):
        return None

    def citing(step: Step) -> Step:
        changed = (replace(r, law="lemma") if r.law == "given" and r.arguments[0] in used else r for r in step.rewrites)
        return replace(step, rewrites=tuple(changed))

    lemmas = [chain for premise in used for chain in derived[premise]]
    return distinct([*lemmas, *(replace(chain, steps=tuple(map(citing, chain.steps))) for chain in chains)])
