"""Each law of events holds in random models, and a proof that has been meddled with is rejected."""

from fractions import Fraction
from math import prod
from random import Random

import pytest
from enumeration import Model, obeys
from msgspec.structs import replace
from random_facts import World

from symprob.answers.solver import Solver
from symprob.kernel.check import check
from symprob.kernel.conditions import conditions
from symprob.kernel.context import Context, Rejected
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.law import all_laws
from symprob.kernel.proof import Chain, Proof, Rewrite, Step
from symprob.syntax.reader import read_problem
from symprob.terms.build import ONE, SURE, number
from symprob.terms.nodes import Event, Negative, Not, Number, Probability, Ratio, Relation
from symprob.terms.problem import Fact
from symprob.terms.tree import substitute, walk

LAWS = [law for law in all_laws() if law.instance.__module__.endswith(".events") and law.example]
A, B, C = map(Event, "ABC")


def models(draw):
    """Arbitrary ones, ones with many zeros, and ones in which the events are independent."""
    while True:
        chances = {name: Fraction(draw.randint(1, 2), 3) for name in "ABC"}
        yield Model("ABC", lambda _: draw.randint(1, 9))
        yield Model("ABC", lambda outcome: draw.choice((0, 0, 1, 2)))
        yield Model("ABC", lambda outcome: draw.randint(1, 3) * (sum(outcome.values()) == 1))
        yield Model("ABC", lambda outcome, c=chances: prod(c[k] if v else 1 - c[k] for k, v in outcome.items()))


@pytest.mark.parametrize("law", LAWS, ids=lambda law: law.name)
def test_a_law_holds_whatever_events_it_accepts(law):
    draw, confirmed = Random(law.name), 0
    world = World(draw, 3)
    context = Context(Hypotheses(Fact(1, claim) for claim in law.when), (), lambda _: False)
    for round_, model in zip(range(600), models(draw), strict=False):
        if not model.chance() or not all(obeys(model, claim) for claim in law.when):
            continue
        others = {event: world.event() for event in (A, B, C, SURE) if draw.random() < 0.4 and round_ % 8 < 4}
        try:
            instance = law.instance(context, *(substitute(argument, others) for argument in law.example))
            assert obeys(model, instance), instance
        except (Rejected, ZeroDivisionError):
            continue
        confirmed += 1
    assert confirmed >= 5


PROBLEMS = [
    "P(D) = 1%; P(T | D) = 0.99; P(T | not D) = 0.05; find P(D | T)",
    "P(D) = p; P(T | D) = s; P(T | not D) = f; find P(D | T)",
    "P(R | A) = 0.8; P(R | not A) = 0.3; P(A | R) = 0.5; find P(A)",
    "independent A, B; P(A) = 3 P(B); P(A and B) = 0.12; find P(A or B)",
    "P(A | B) = 0.3; P(B | A) = 0.4; P(A or B) = 0.58; find P(A and not B)",
    "P(H) = 0.2; P(E | H) = 0.9; P(E | not H) = 0.3; find P(H | E) by odds",
]


def changed_terms(term):
    for part in dict.fromkeys(walk(term)):
        if isinstance(part, Number):
            yield substitute(term, {part: number(part.value + 1)})
        elif isinstance(part, Probability):
            yield substitute(term, {part: Probability(Not(part.event), part.given)})
            if part.given:
                yield substitute(term, {part: Probability(part.given, part.event)})


def changed_steps(step):
    for result in changed_terms(step.result):
        yield replace(step, result=result)
    yield replace(step, relation="<")
    for place, rewrite in enumerate(step.rewrites):
        before, after = step.rewrites[:place], step.rewrites[place + 1 :]
        yield replace(step, rewrites=before + after)
        for law in {"given", "lemma", "bayes", "independence", "certain", "no-such-law"} - {rewrite.law}:
            yield replace(step, rewrites=(*before, replace(rewrite, law=law), *after))
        for wrong in changed_terms(rewrite.replacement):
            result = substitute(step.result, {rewrite.replacement: wrong})
            yield replace(step, result=result, rewrites=(*before, replace(rewrite, replacement=wrong), *after))


def mutants(proof):
    for place, chain in enumerate(proof.chains):
        before, after = proof.chains[:place], proof.chains[place + 1 :]
        yield Proof(before + after)
        for at, step in enumerate(chain.steps):
            variants = [(mutant,) for mutant in changed_steps(step)]
            variants += [()] * (step.rewrites[0].law not in ("arithmetic", "algebra"))
            for variant in variants:
                steps = (*chain.steps[:at], *variant, *chain.steps[at + 1 :])
                yield Proof((*before, replace(chain, steps=steps), *after))


@pytest.mark.parametrize("text", PROBLEMS)
def test_every_mutant_of_a_proof_is_rejected(text):
    (part,) = read_problem(text).parts
    solver, (question,) = Solver(part.facts), part.questions
    verdict = solver.answer(question)
    goal, assumed = Relation(question.expression, "=", verdict.value), conditions(question.expression)
    check(verdict.proof, goal, solver.hypotheses, assumed, lambda _: False)
    tried = list(mutants(verdict.proof))
    assert len(tried) > 30
    for mutant in tried:
        with pytest.raises(Rejected):
            check(mutant, goal, solver.hypotheses, assumed, lambda _: False)


def one_step(start, result, law, *arguments):
    proof = Proof((Chain(start, (Step(result, (Rewrite(law, arguments, start, result),)),)),))
    return check(proof, proof.conclusion, Hypotheses(()), conditions(start), lambda _: False)


def test_a_condition_that_does_not_follow_travels_with_the_result():
    product = read_problem("find P(A | B) P(B)").parts[0].questions[0].expression
    start = read_problem("find P(A and B)").parts[0].questions[0].expression
    assert one_step(start, product, "product", SURE, B, A) == [Relation(Probability(B), ">", number(0))]


@pytest.mark.parametrize(
    "step",
    [
        (Probability(A, B), Probability(A), "irrelevance", A, B, SURE),
        (Probability(A), ONE, "solver", Relation(Probability(A), "=", ONE)),
        (Probability(A), ONE, "lemma", Relation(Probability(A), "=", ONE)),
        (
            Probability(A),
            ONE,
            "combination",
            Relation(Probability(A), "=", ONE),
            ONE,
            Relation(Probability(A), "=", ONE),
        ),
        (Ratio(ONE, number(3)), Negative(ONE), "arithmetic", Ratio(ONE, number(3)), Negative(ONE)),
    ],
)
def test_nothing_is_taken_on_trust(step):
    with pytest.raises(Rejected):
        one_step(*step)
