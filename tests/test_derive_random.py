"""Random problems on 2 to 5 events, against plain enumeration and the simplex method."""

import os
from fractions import Fraction
from math import prod
from random import Random

import pytest
from enumeration import Model, read_term
from random_facts import World
from simplex import feasible, supremum

import symprob
from symprob.terms.build import number
from symprob.terms.nodes import Relation
from symprob.terms.spelling import plain

SEEDS = range(int(os.environ.get("SYMPROB_SEEDS", "120")))


def assert_steps_hold(answer, model):
    assert answer.steps
    for step in answer.steps:
        assert model.holds(read_term(step.lhs), step.relation, read_term(step.rhs)), step
        assert "solver" not in step.laws


@pytest.mark.parametrize("seed", SEEDS)
def test_whatever_linear_facts_determine_is_derived(seed):
    """True facts are added until they fix the answer, so that nearly every one is needed."""
    draw = Random(seed)
    world = World(draw, draw.choice((2, 2, 3, 3, 3, 3, 4, 4, 4, 5)))
    names = [event.name for event in world.events]
    model = Model(names, lambda outcome: world.weights[world.outcomes.index(tuple(outcome.values()))])

    def defined():
        return next(term for term in iter(world.probability, None) if model.chance(term.given))

    def determined():
        constraints, (top, bottom) = world.constraints(facts), world.vectors(question)
        assert feasible(constraints, world.size)
        return supremum(top, bottom, constraints)[0] == -supremum([-a for a in top], bottom, constraints)[0]

    question, facts = defined(), []
    while not determined():
        terms = (defined() for _ in range(max(1, world.size // 2 - 1)))
        facts += [Relation(term, "=", number(model.value(term))) for term in terms if term != question]
        if len(facts) > 3 * world.size:
            facts.append(Relation(question, "=", number(model.value(question))))
    detail = draw.choice(("normal", "full"))
    answer = symprob.derive(plain(question), "\n".join(map(plain, facts)), detail=detail, timeout=300)
    assert answer.status == "value", answer.text()
    assert answer.value == model.value(question)
    assert_steps_hold(answer, model)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 2])
def test_conditionally_independent_events(seed):
    draw = Random(seed)
    world = World(draw, draw.randint(2, 5))
    cause, *effects = names = [event.name for event in world.events]
    prior = Fraction(draw.randint(1, 9), 10)
    chances = {(name, case): Fraction(draw.randint(0, 10), 10) for name in effects for case in (True, False)}

    def weight(outcome):
        each = [(prior, outcome[cause]), *((chances[name, outcome[cause]], outcome[name]) for name in effects)]
        return prod(chance if happened else 1 - chance for chance, happened in each)

    model = Model(names, weight)
    facts = [f"P({name} | {'' if case else 'not '}{cause}) = {chance}" for (name, case), chance in chances.items()]
    facts += [f"P({cause}) = {prior}"] + [f"independent {', '.join(effects)} given whether {cause}"] * (len(names) > 2)
    question = next(term for term in iter(world.probability, None) if model.chance(term.given))
    answer = symprob.derive(plain(question), "\n".join(facts))
    assert answer.status == "value", answer.text()
    assert answer.value == model.value(question)
    assert_steps_hold(answer, model)
