"""Proofs by linear equations: the kernel accepts them, each line is true, and they show how they combine."""

from random import Random

import pytest
from enumeration import Model
from random_facts import World
from simplex import supremum

import symprob
from symprob.derivation.events.deriver import Deriver
from symprob.derivation.events.known import Knowledge
from symprob.derivation.events.linear import Linear
from symprob.kernel.check import check
from symprob.kernel.conditions import conditions
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.proof import Proof
from symprob.terms.build import number
from symprob.terms.nodes import Relation
from symprob.terms.problem import Fact


@pytest.mark.parametrize("seed", range(40))
def test_the_bound_that_the_simplex_method_gives_is_proved(seed):
    draw = Random(seed)
    world = World(draw, draw.choice((2, 3)))
    names = [event.name for event in world.events]
    model = Model(names, lambda outcome: world.weights[world.outcomes.index(tuple(outcome.values()))])
    question, *stated = [term for term in (world.probability() for _ in range(12)) if model.chance(term.given)][:5]
    facts = [Relation(term, draw.choice(("=", "=", "<=", ">=")), number(model.value(term))) for term in stated]
    most, _ = supremum(*world.vectors(question), world.constraints(facts))
    hypotheses, assumed = Hypotheses(Fact(1, fact) for fact in facts), conditions(question)
    for claim in (Relation(question, "<=", number(most)), Relation(question, "<", number(most + 1))):
        chains = Linear(Deriver(Knowledge(hypotheses), assumed, lambda _: False)).prove(claim)
        assert check(Proof(chains), claim, hypotheses, assumed, lambda _: False) == []
        for chain in chains:
            lines = [chain.start, *(step.result for step in chain.steps)]
            assert all(map(model.holds, lines, (step.relation for step in chain.steps), lines[1:]))


def test_an_equation_is_collected_and_then_solved():
    steps = symprob.derive("P(H)", "P(E) = 0.3; P(E | H) = 0.9; P(E | not H) = 0.1").steps
    assert [step.rhs for step in steps[-3:]] == ["0.1 + 0.8 P(H)", "(0.3 - 0.1) / 0.8", "0.25"]


def test_a_fraction_is_cleared_first():
    steps = symprob.derive("P(H)", "P(H | E) = 0.6; P(E | H) = 0.7; P(E | not H) = 0.3").steps
    assert [step.rhs for step in steps[-4:]] == ["0.6 (3 + 4 P(H))", "1.8 + 2.4 P(H)", "1.8 / (7 - 2.4)", "9/23"]


def test_the_reason_says_how_equations_are_added():
    given = "P(A) = 0.28; P(B) = 0.29; P(C) = 0.19; P(exactly 2 of (A, B, C)) = 0.12; P(A, B, C) = 0.08"
    answer = symprob.derive("P(A or B or C)", given)
    assert [step.rhs for step in answer.steps[-2:]] == ["0.28 + 0.29 + 0.19 - 0.12 - 2 * 0.08", "0.48"]
    assert "from (2) + (3) + (4) − (1) − (5)" in answer.text()


def test_an_unknown_that_is_spelt_in_two_ways():
    given = "P(A and B) + 2 P(B and A) = 0.6; P(B) = 0.5"
    assert symprob.derive("P(A | B)", given).value * 5 == 2


def test_a_quadratic_is_put_in_factors():
    steps = symprob.derive("P(A)", "independent A, B; P(A) = 2 P(B); P(A or B) = 0.52").steps
    assert [step.rhs for step in steps[-3:]] == ["25 P(A)^2 - 75 P(A) + 26", "(13 - 5 P(A)) (2 - 5 P(A))", "0.4"]
