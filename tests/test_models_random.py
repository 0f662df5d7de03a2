"""Verdicts on random facts: linear ones against the simplex method, and independences against a hidden model."""

from fractions import Fraction
from itertools import combinations, product
from math import prod
from random import Random

import pytest
from random_facts import World, meets, rational
from simplex import feasible, supremum

from symprob.algebra.evaluate import constant, truth
from symprob.answers.events.refuted import refute
from symprob.answers.solver import Solver
from symprob.decide.encoding.constraints import Encoding
from symprob.decide.models import Models
from symprob.decide.symbols import formula_bounds, restrictions
from symprob.kernel.conditions import possible
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import both, number, probability
from symprob.terms.clock import time_limit
from symprob.terms.nodes import Not, Relation, Symbol
from symprob.terms.problem import Fact, Find, Prove
from symprob.terms.statements import Implies, Independent, Network
from symprob.terms.tree import substitute


def linear_problem(seed):
    draw = Random(seed)
    world = World(draw, draw.choice((2, 2, 2, 3, 3, 3, 4, 4, 5)))
    facts = world.facts(draw.randint(1, 7))
    return world, facts, world.constraints(fact.statement for fact in facts)


def extremes(world, term, constraints):
    top, bottom = world.vectors(term)
    upper, reached = supremum(top, bottom, constraints)
    lower, touched = supremum([-a for a in top], bottom, constraints)
    return -lower, upper, (touched, reached)


@pytest.mark.parametrize("seed", range(100))
def test_verdicts_on_linear_facts(seed):
    world, facts, constraints = linear_problem(seed)
    term = world.probability()
    with time_limit(60):
        verdict = Solver(facts).answer(Find(term, line=0))

    def consistent(chosen):
        return feasible(world.constraints(fact.statement for fact in chosen), world.size)

    if not consistent(facts):
        assert verdict.status == "contradiction"
        assert not consistent(verdict.conflict)
        assert all(map(consistent, combinations(facts, len(verdict.conflict) - 1)))
    elif not feasible([*constraints, (world.vectors(term)[1], ">")], world.size):
        assert verdict.status == "undefined"
    elif (expected := extremes(world, term, constraints))[0] == expected[1]:
        assert (verdict.status, constant(verdict.value)) == ("value", expected[0])
    else:
        assert verdict.status == "undetermined"
        assert (constant(verdict.lower), constant(verdict.upper), verdict.attained) == expected


@pytest.mark.parametrize("few_cells", [0, 64], ids=["flows", "cells"])
@pytest.mark.parametrize("seed", range(1000, 1060))
def test_witnesses_for_linear_facts(seed, few_cells, monkeypatch):
    monkeypatch.setattr("symprob.decide.encoding.constraints.FEW_CELLS", few_cells)
    world, facts, constraints = linear_problem(seed)
    models = Models(Hypotheses(facts))
    assert (models.conflict() is None) == feasible(constraints, world.size)
    if models.conflict():
        return
    event = world.event(simple=0.3)
    inside = world.vectors(probability(event))[0]
    assert models.satisfiable([possible(event)]) == feasible([*constraints, (inside, ">")], world.size)
    assert models.entails(possible(event)) != feasible([*constraints, (inside, "=")], world.size)

    term, limit = world.probability(), number(Fraction(world.draw.randint(0, 4), 4))
    denied = world.constraints([Relation(term, ">", limit)])
    verdict = refute(Prove(Relation(term, "<=", limit), line=0), models)
    assert (verdict is not None) == feasible([*constraints, *denied], world.size)
    if verdict:
        assert meets([*constraints, *denied], world.weights_of(verdict.counterexample))
    if bounds := models.bounds(term):
        assert (rational(bounds.lower), rational(bounds.upper), bounds.attained) == extremes(world, term, constraints)


def hidden_network(draw):
    """A world drawn from a random network, with zeros and ones; and statements that are true in it."""
    world = World(draw, draw.randint(2, 4))
    events, shape = world.events, draw.choice(("apart", "fork", "any"))
    earlier = [events[:i] for i in range(len(events))]
    parents = [
        tuple({"apart": (), "fork": above[:1], "any": [e for e in above if draw.random() < 0.5]}[shape])
        for above in earlier
    ]
    chances, rows = {}, []
    for event, above in zip(events, parents, strict=True):
        for case in product((True, False), repeat=len(above)):
            chance = chances[event, case] = Fraction(draw.choice((0, 1, 1, 2, 2, 3, 3, 4)), 4)
            given = both(*(e if happens else Not(e) for e, happens in zip(above, case, strict=True)))
            rows.append((event, given, chance))
    world.weights = [
        prod(
            abs(chances[event, tuple(world.happens(e, outcome) for e in above)] - (not happens))
            for event, above, happens in zip(events, parents, outcome, strict=True)
        )
        for outcome in world.outcomes
    ]
    structure = Network(tuple(events), tuple(parents))
    if shape == "apart" or (shape == "fork" and len(events) > 2):
        structure = Independent(tuple(events[shape == "fork" :]), whether=parents[-1])
    said = [
        Implies(given, event)
        if chance == 1 and draw.random() < 0.3
        else Relation(probability(event, given), "=", number(chance))
        for event, given, chance in rows
        if true_value(world, probability(event, given)) is not None
    ]
    return world, structure, said


def true_value(world, term):
    top, bottom = (sum(a * b for a, b in zip(v, world.weights, strict=True)) for v in world.vectors(term))
    return top / bottom if bottom else None


@pytest.mark.parametrize("few_cells", [0, 64], ids=["flows", "cells"])
@pytest.mark.parametrize("seed", range(60))
def test_a_whole_network_has_just_its_hidden_model(seed, few_cells, monkeypatch):
    monkeypatch.setattr("symprob.decide.encoding.constraints.FEW_CELLS", few_cells)
    world, structure, said = hidden_network(Random(seed))
    models = Models(Hypotheses(Fact(line, statement) for line, statement in enumerate([structure, *said])))
    assert models.conflict() is None
    for _ in range(4):
        event = world.event(simple=0.2)
        positive = true_value(world, probability(event)) > 0
        assert models.satisfiable([possible(event)]) == models.entails(possible(event)) == positive
    term = world.probability()
    bounds, value = models.bounds(term), true_value(world, term)
    assert bounds is None if value is None else bounds.values == (number(value),)


@pytest.mark.parametrize("seed", range(60))
def test_peeling_changes_no_answer_about_part_of_a_network(seed):
    draw = Random(seed)
    world, structure, said = hidden_network(draw)
    statements = [each for each in (structure, *said) if draw.random() < 0.75]
    statements += [world.statement() for _ in range(draw.randint(0, 1))]
    models = Models(Hypotheses(Fact(line, statement) for line, statement in enumerate(statements)))

    def solvable(*more):
        return Encoding(models.hypotheses, [*models.statements, *more]).system().solve() is not None

    with time_limit(60):
        assert (models.conflict() is None) == solvable()
        for _ in range(3):
            wanted = possible(world.event(simple=0.2))
            assert models.satisfiable([wanted]) == solvable(wanted)
            assert models.entails(wanted) != solvable(Not(wanted)) or not solvable()


@pytest.mark.parametrize("seed", range(40))
def test_formulas_agree_with_the_oracle_at_each_value_of_the_symbols(seed):
    draw = Random(seed)
    world = World(draw, draw.randint(2, 3))
    facts = [Fact(line, Relation(probability(world.event()), "=", Symbol(name))) for line, name in enumerate("abc")]
    facts[2:] = world.facts(1) if draw.random() < 0.5 else facts[2:]
    models, term = Models(Hypotheses(facts)), probability(world.event(simple=0))
    if models.conflict():
        return
    allowed, bounds = restrictions(models, list(models.hypotheses.symbols)), formula_bounds(models, term)
    for _ in range(6):
        values = {symbol: number(Fraction(draw.randint(0, 4), 4)) for symbol in map(Symbol, "abc")}
        constraints = world.constraints(substitute(fact.statement, values) for fact in facts)
        possible_here = feasible(constraints, world.size)
        assert all(truth(substitute(condition, values)) for condition in allowed) == possible_here
        if possible_here and bounds and bounds.lower:
            ends = tuple(constant(substitute(end, values)) for end in (bounds.lower, bounds.upper))
            assert ends == extremes(world, term, constraints)[:2]
