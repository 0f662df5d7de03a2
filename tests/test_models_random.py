"""Witnesses for random linear facts, against the simplex method."""

from itertools import combinations
from random import Random

import pytest
from random_facts import World, meets, rational
from simplex import feasible, supremum

from symprob.decide.models import Models
from symprob.kernel.conditions import possible
from symprob.kernel.hypotheses import Hypotheses


@pytest.mark.parametrize("seed", range(200))
def test_random_linear_facts(seed):
    draw = Random(seed)
    world = World(draw, draw.choice((2, 2, 3, 3, 3, 4, 4, 5)))
    facts = world.facts(draw.randint(1, 7))
    models = Models(Hypotheses(facts))

    def consistent(chosen):
        return feasible(world.constraints(fact.statement for fact in chosen), world.size)

    conflict = models.conflict()
    assert (conflict is None) == consistent(facts)
    if conflict:
        assert not consistent(conflict)
        assert all(map(consistent, combinations(facts, len(conflict) - 1)))
        return
    constraints = world.constraints(fact.statement for fact in facts)
    assert meets(constraints, world.weights_of(models.example().quantities()))

    term = world.probability()
    top, bottom = world.vectors(term)
    event = world.event(simple=0.3)
    inside = world.vectors(possible(event).left)[0]
    assert models.satisfiable([possible(event)]) == feasible([*constraints, (inside, ">")], world.size)
    assert models.entails(possible(event)) != feasible([*constraints, (inside, "=")], world.size)

    bounds = models.bounds(term)
    assert (bounds is not None) == feasible([*constraints, (bottom, ">")], world.size)
    if bounds:
        upper, reached = supremum(top, bottom, constraints)
        lower, touched = supremum([-a for a in top], bottom, constraints)
        assert (rational(bounds.lower), rational(bounds.upper), bounds.attained) == (-lower, upper, (touched, reached))
