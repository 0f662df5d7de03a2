"""The decision diagram against plain sets of outcomes."""

from itertools import product
from random import Random

import pytest

from symprob.algebra.diagram import Diagram
from symprob.algebra.graphs import components
from symprob.terms.build import number
from symprob.terms.nodes import And, Event, Not, Or, Relation, Values, Variable

A, X, Y = Event("A"), Variable("X"), Variable("Y")
OUTCOMES = set(product((True, False), range(7), range(3)))


def random_event(draw, depth):
    """An event, and its outcomes."""
    k, chosen = draw.randrange(8), draw.sample(range(7), 3)
    if not depth:
        event, holds = draw.choice(
            [
                (A, lambda a, x, y: a),
                (Relation(X, "=", number(k)), lambda a, x, y: x == k),
                (Relation(Y, "!=", number(k)), lambda a, x, y: y != k),
                (Relation(X, "<=", number(k)), lambda a, x, y: x <= k),
                (Relation(X, ">", Y), lambda a, x, y: x > y),
                (Relation(X, "in", Values(tuple(map(number, chosen)))), lambda a, x, y: x in chosen),
            ]
        )
        return event, frozenset(outcome for outcome in OUTCOMES if holds(*outcome))
    (first, these), (second, those) = (random_event(draw, draw.randrange(depth)) for _ in range(2))
    return draw.choice(
        [
            (And((first, second)), these & those),
            (Or((first, second)), these | those),
            (Not(first), frozenset(OUTCOMES - these)),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_events_are_one_node_just_when_they_have_the_same_outcomes(seed):
    draw, diagram = Random(seed), Diagram({X: range(7), Y: range(3)})
    events = [random_event(draw, 3) for _ in range(200)]
    pairs = {(diagram.node(event), outcomes) for event, outcomes in events}
    assert len(pairs) == len({node for node, _ in pairs}) == len({outcomes for _, outcomes in pairs}) > 30
    for node, outcomes in pairs:
        paths = list(diagram.paths(node))
        reached = {o for o in OUTCOMES if any(p.items() <= set(zip((A, X, Y), o, strict=True)) for p in paths)}
        assert reached == outcomes


def test_components_keep_their_order():
    assert components(["ab", "xy", "cd", "", "bc", "yz"], set) == [["ab", "cd", "bc"], ["xy", "yz"], [""]]
