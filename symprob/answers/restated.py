"""Questions that take one step before any engine can start: a mean inside an event, or `do` with only a graph."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from symprob.answers.engine import Asked, subject
from symprob.answers.verdicts import Proved, Refuted, Undefined, Value, Verdict
from symprob.derivation.finite.causes import observed
from symprob.derivation.finite.lemmas import distinct
from symprob.derivation.finite.planner import Planner, atoms
from symprob.derivation.writing import Writer, cited
from symprob.kernel.laws.variables import is_number
from symprob.kernel.proof import Chain, Proof
from symprob.terms.nodes import Do, Odds, Probability, Relation, Statistic, Term, Values
from symprob.terms.problem import Find, Prove
from symprob.terms.tree import children, contains

Answer = Callable[[Asked], Verdict | None]


def _inner_numbers(term: Term) -> list[Term]:
    """The E[X] of P(X > E[X]) and of E[(X - E[X])^3]."""
    outer = (atom for atom in atoms(term) if isinstance(atom, Probability | Odds | Statistic))
    inner = atoms(Values(tuple(child for atom in outer for child in children(atom))))
    return [atom for atom in inner if isinstance(atom, Probability | Statistic) and is_number(atom)]


def with_numbers(question: Asked, answer: Answer) -> Verdict | None:
    """Each inner number is a lemma."""
    term = subject(question)
    suits = not question.in_terms_of if isinstance(question, Find) else isinstance(question, Prove)
    if not suits or not (inner := _inner_numbers(term)):
        return None
    lemmas: list[Chain] = []
    rewrites = []
    for atom in inner:
        verdict = answer(Find(atom, line=question.line))
        if not (isinstance(verdict, Value) and verdict.proof):
            return replace(verdict, question=question) if isinstance(verdict, Undefined) else None
        lemmas += verdict.proof.chains
        rewrites.append(cited(lemmas[-1]))
    match question:
        case Find():
            return _continued(question, Writer(term).rewrite(*rewrites), lemmas, answer)
        case Prove(Relation(left, operator, right)):
            sides = Writer(left).rewrite(*rewrites), Writer(right).rewrite(*rewrites)
            return _compared(question, sides[0], operator, sides[1], lemmas, answer)
    return None


def _continued(question: Find, opening: Writer, lemmas: list[Chain], answer: Answer) -> Verdict | None:
    verdict = answer(replace(question, expression=opening.line))
    if isinstance(verdict, Value) and verdict.proof:
        *earlier, last = verdict.proof.chains
        whole = Chain(opening.start, (*opening.steps, *last.steps))
        return replace(verdict, question=question, proof=Proof(distinct([*lemmas, *earlier, whole])))
    return replace(verdict, question=question) if isinstance(verdict, Undefined) else None


def by_the_graph(question: Asked, planner: Planner, answer: Answer) -> Verdict | None:
    """A formula for one probability under `do`, or an equation with one on its left."""
    match question:
        case Find(Probability() as quantity):
            for way in observed(planner, quantity):
                if isinstance(found := _continued(question, Writer(quantity).rewrite(way), [], answer), Value):
                    return found
        case Prove(Relation(Probability() as quantity, "=", right)) if not contains(right, Do):
            ways = list(observed(planner, quantity))
            for way in sorted(ways, key=lambda way: not set(atoms(way.replacement)) <= set(atoms(right)))[:1]:
                writer = Writer(quantity).rewrite(way)
                if planner.hypotheses.same(writer.line, right):
                    return Proved(question=question, proof=Proof((writer.chain(),)))
                return _compared(question, writer, "=", Writer(right), [], answer)
    return None


def _compared(
    question: Prove, left: Writer, operator: str, right: Writer, lemmas: list[Chain], answer: Answer
) -> Verdict | None:
    """The relation between two sides, from that between what each has been rewritten to."""
    verdict = answer(replace(question, statement=Relation(left.line, operator, right.line)))
    if isinstance(verdict, Proved) and verdict.proof:
        left.becomes(right.line, "lemma", verdict.proof.conclusion, relation=operator).then(right.turned())
        chains = distinct([*lemmas, *verdict.proof.chains, left.chain()])
        return replace(verdict, question=question, proof=Proof(chains))
    return replace(verdict, question=question) if isinstance(verdict, Refuted) else None
