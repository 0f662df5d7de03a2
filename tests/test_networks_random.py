"""Random networks and questions, against plain enumeration."""

import os
from random import Random

import pytest
from random_networks import RandomNetwork
from reading import part

import symprob
from symprob.algebra.evaluate import constant
from symprob.derivation.finite.planner import Planner
from symprob.derivation.finite.summaries import moves
from symprob.kernel.hypotheses import Hypotheses

SEEDS = range(int(os.environ.get("SYMPROB_SEEDS", "24")))


def ratio(top, bottom):
    return top / bottom if bottom else "undefined"


def found(answer):
    return answer.value if answer.status == "value" else answer.status


def questions(network, draw):
    """Each with its answer by enumeration."""
    for _ in range(3):
        (event, holds), (given, seen) = network.event(), network.event()
        yield f"P({event}) = ?", network.mass(holds)
        yield f"P({event} | {given}) = ?", ratio(network.mass(holds, seen), network.mass(seen))
    if network.variables:
        a, b = draw.choice(network.variables), draw.choice(network.variables)

        def mean(function):
            return ratio(sum(function(o) * w for o, w in network.joint() if seen(o)), network.mass(seen))

        yield f"find E[{a} + 2 {b} | {given}]", mean(lambda o: o[a] + 2 * o[b])
        if network.mass(seen):
            yield f"find Var({a} | {given})", mean(lambda o: o[a] ** 2) - mean(lambda o: o[a]) ** 2
            covariance = mean(lambda o: o[a] * o[b]) - mean(lambda o: o[a]) * mean(lambda o: o[b])
            yield f"find Cov({a}, {b} | {given})", covariance


@pytest.mark.parametrize("seed", SEEDS)
def test_a_network_answers_as_enumeration_does(seed):
    draw = Random(seed)
    network = RandomNetwork(draw, draw.randint(2, 6), zeros=seed % 2)
    asked = list(questions(network, draw))
    text = "\n".join([network.facts(), network.edges(), *(question for question, _ in asked)])
    assert [found(answer) for answer in symprob.run(text)] == [expected for _, expected in asked], text


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fact_given_what_cannot_happen_is_a_contradiction(seed):
    network = RandomNetwork(Random(seed), 4, zeros=True)
    stated, (event, holds) = network.facts(possible_only=False), network.event(0)
    (answer,) = symprob.run(f"{stated}\n{network.edges()}\nP({event}) = ?")
    assert found(answer) == (network.mass(holds) if stated == network.facts() else "contradiction"), stated


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_an_intervention_cuts_the_edges(seed):
    draw = Random(seed)
    network = RandomNetwork(draw, draw.randint(3, 6), zeros=False)
    name = draw.choice(list(network.values))
    cut = {name: draw.choice(network.values[name])}
    (event, holds), (given, seen) = network.event(), network.event(0)
    done = f"do({network.literal(name, cut[name])})"
    text = f"{network.facts()}\n{network.edges()}\nP({event} | {done}) = ?\nP({event} | {given}, {done}) = ?"
    expected = [network.mass(holds, cut=cut), ratio(network.mass(holds, seen, cut=cut), network.mass(seen, cut=cut))]
    assert [found(answer) for answer in symprob.run(text)] == expected, text


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_independence_is_proved_just_when_it_holds(seed):
    draw = Random(seed)
    network = RandomNetwork(draw, draw.randint(3, 5), zeros=seed % 4)
    names = draw.sample(list(network.values), 3)

    holds = network.independent(names[:1], names[1:2], names[2:])
    text = "{}\n{}\nprove independent {}, {} given whether {}".format(network.facts(), network.edges(), *names)
    assert symprob.run(text)[0].status == ("proved" if holds else "refuted"), text


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_rows_alone_give_no_independence(seed):
    network = RandomNetwork(Random(seed), 3, zeros=False)
    event, holds = network.event()
    text = f"{network.partial_facts()}\nP({event}) = ?"
    assert found(symprob.run(text)[0]) in (network.mass(holds), "undetermined"), text


def test_rows_are_multiplied_only_as_far_as_the_stated_independences_allow():
    answered = 0
    for seed in range(4 * len(SEEDS)):
        network = RandomNetwork(Random(seed), 4, zeros=False, most_parents=1)
        (a, first), (b, second) = network.event(), network.event()
        text = f"{network.partial_facts()}\n{network.true_independences()}\nP({a} and {b}) = ?"
        problem = part(text)
        planner = Planner(Hypotheses(problem.facts), moves, lambda _: False)
        if move := planner.elimination(problem.questions[0].expression):
            answered += 1
            assert constant(move.rewrite.replacement) == network.mass(first, second), text
    assert answered > len(SEEDS)
