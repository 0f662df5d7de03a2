"""Statements about densities that the facts do not give."""

from __future__ import annotations

from contextlib import suppress

from symprob.answers.engine import Asked
from symprob.answers.verdicts import Proved, Refuted, Undetermined, Verdict
from symprob.derivation.densities import unspecified
from symprob.derivation.densities.quantities import Derivation
from symprob.derivation.densities.statements import compare
from symprob.kernel.context import Rejected
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.joint.model import Model
from symprob.kernel.laws.unspecified import is_density
from symprob.kernel.proof import Proof
from symprob.terms.build import ONE, ZERO, add, both, conjuncts, multiply, number
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Ratio, Relation, Term, Variable
from symprob.terms.problem import Fact, Find, Prove
from symprob.terms.statements import Density
from symprob.terms.tree import random_names, walk
from symprob.terms.wording import Phrase

TAKING = Phrase("The example has {fact}.", "В примере {fact}.", "此例取 {fact}。")
MOST_VARIABLES = 4


def is_unspecified(model: Model, term: Term) -> bool:
    return any(map(is_density, walk(term))) and not any(map(model.factor, random_names(term)))


def about_any_densities(hypotheses: Hypotheses, question: Asked, refute: bool = True) -> Verdict | None:
    if isinstance(question, Find) and is_density(question.expression) and not hypotheses.relations:
        return Undetermined(question=question)
    if not isinstance(question, Prove):
        return None
    proofs = []
    for claim in conjuncts(question.statement):
        if not isinstance(claim, Relation):
            return None
        chain = None
        with suppress(Rejected):
            chain = unspecified.proof(hypotheses, claim) if claim.operator in ("=", "∝") else None
        if chain is None:
            return _refuted(question, claim) if refute and not any(map(random_names, hypotheses.claims)) else None
        proofs.append(Proof((chain,)))
    return Proved(question=question, proof=proofs[0], cases=tuple(proofs[1:]))


def _refuted(question: Prove, claim: Relation) -> Verdict | None:
    """By a density on the unit cube in which everything depends on everything."""
    names = random_names(claim)
    if len(names) > MOST_VARIABLES or not all(isinstance(name, Variable) for name in names):
        return None
    weighted = add(*(multiply(*[number(i)] * (i > 1), name) for i, name in enumerate(names, 1)))
    formula = Ratio(multiply(number(4), weighted), number(len(names) * (len(names) + 1)))
    cube = both(*(both(Relation(ZERO, "<", name), Relation(name, "<", ONE)) for name in names))
    example = Density(tuple(names), formula, cube)
    with suppress(GaveUp, ArithmeticError):
        if found := compare(Derivation(Hypotheses([Fact(0, example)])), claim).example:
            return Refuted(question=question, counterexample=found, notes=(TAKING(fact=example),))
    return None
