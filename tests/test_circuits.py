"""Events built from independent ones: each value agrees with enumeration, and its derivation stays short."""

from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest
from sympy import Symbol, expand

import symprob

NAMES = "ABCDEF"
BRIDGE = "(A and D) or (B and E) or (A and C and E) or (B and C and D)"


def circuit(draw, depth):
    """An event as it is written, and as a test on outcomes."""
    if not depth:
        name = draw.choice(NAMES)
        return name, lambda outcome: outcome[name]
    texts, tests = zip(*(circuit(draw, draw.randrange(depth)) for _ in range(draw.randint(2, 3))), strict=True)
    return draw.choice(
        [
            (f"({' and '.join(texts)})", lambda outcome: all(test(outcome) for test in tests)),
            (f"({' or '.join(texts)})", lambda outcome: any(test(outcome) for test in tests)),
            (f"(not ({' or '.join(texts)}))", lambda outcome: not any(test(outcome) for test in tests)),
            (f"(exactly 1 of ({', '.join(texts)}))", lambda outcome: sum(test(outcome) for test in tests) == 1),
        ]
    )


def chance(chances, *tests):
    outcomes = (dict(zip(chances, ways, strict=True)) for ways in product((True, False), repeat=len(chances)))
    met = (outcome for outcome in outcomes if all(test(outcome) for test in tests))
    return sum(prod(chances[name] if on else 1 - chances[name] for name, on in outcome.items()) for outcome in met)


def facts(chances):
    return "; ".join([f"independent {', '.join(chances)}", *(f"P({name}) = {p}" for name, p in chances.items())])


@pytest.mark.parametrize("seed", range(30))
def test_a_random_circuit(seed):
    draw = Random(seed)
    chances = {name: Fraction(draw.randint(0, 10), 10) for name in NAMES}
    (event, happens), (given, holds) = circuit(draw, 3), circuit(draw, seed % 3)
    alone, conditional = symprob.run(f"{facts(chances)}; find P({event}); find P({event} | {given})")
    assert alone.value == chance(chances, happens)
    if whole := chance(chances, holds):
        assert conditional.value == chance(chances, happens, holds) / whole
    else:
        assert conditional.status == "undefined"


def test_a_bridge_is_split_on_its_middle_link_whatever_its_chance():
    p = Symbol("p")
    answer = symprob.derive(f"P({BRIDGE})", facts(dict.fromkeys("ABCDE", p)))
    assert expand(answer.value) == 2 * p**2 + 2 * p**3 - 5 * p**4 + 2 * p**5
    assert answer.provided == ("0 <= p <= 1",)
    assert any(step.rhs.startswith("P(C) P(") for step in answer.steps)
    assert len(answer.steps) <= 15


def test_a_count_of_unlike_events_is_worked_out_one_event_at_a_time():
    chances = {f"A_{i}": Fraction(i, 10) for i in range(1, 9)}
    answer = symprob.derive("P(at least 4 of (A_1..A_8))", facts(chances))
    assert answer.value == chance(chances, lambda outcome: sum(outcome.values()) >= 4)
    assert len(answer.steps) < 70
