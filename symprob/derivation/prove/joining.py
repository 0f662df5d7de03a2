"""Two chains that meet in the middle, as one."""

from __future__ import annotations

from symprob.algebra.evaluate import constant
from symprob.derivation.writing import Writer, cited, turned
from symprob.kernel.proof import Chain, Proof, Rewrite, Step
from symprob.terms.nodes import Iterated, Relation, Term
from symprob.terms.tree import contains

ALGEBRA = ("algebra", "arithmetic", "sums")


def is_algebra(step: Step) -> bool:
    return len(step.rewrites) == 1 and step.rewrites[0].law in ALGEBRA


def before_algebra(chain: Chain) -> Chain:
    return Chain(chain.start, chain.steps[:-1]) if chain.steps and is_algebra(chain.steps[-1]) else chain


def by_algebra(line: Term, result: Term) -> Step:
    if contains(line, Iterated) or contains(result, Iterated):
        return Step(result, (Rewrite("sums", (line, result), line, result),))
    return Writer(line).simplify(result).steps[0]


def joined(first: Chain, second: Chain, *bridge: Step) -> Chain:
    """From the start of the first to the start of the second. With no bridge, their ends are equal by algebra."""
    if not bridge and first.end != second.end:
        bridge = (by_algebra(first.end, second.end),)
    return Chain(first.start, (*first.steps, *bridge, *turned(second).steps))


def compared(left: Proof, right: Proof, relation: str) -> Proof:
    """From proofs of the value of each side, a proof that compares them."""
    first, second = left.chains[-1], right.chains[-1]
    lemmas = [*left.chains[:-1], *right.chains[:-1]]
    if first.steps and len(second.steps) > 2:
        lemmas += [first, second]
        first, second = (Writer(chain.start).rewrite(cited(chain)).chain() for chain in (first, second))
    a, b = constant(first.end), constant(second.end)
    if relation == "=" or a is None or b is None or a == b:
        last = joined(before_algebra(first) if a is None else first, second)
    else:
        found = Relation(first.end, "<" if a < b else ">", second.end)
        bridge = Writer(first.end).becomes(second.end, "comparison", found, relation=found.operator)
        last = joined(first, second, *bridge.steps)
    return Proof((*dict.fromkeys(lemmas), last))
