"""Each law of finite variables, on random models: whatever it is offered, it refuses or says something true."""

from contextlib import suppress
from fractions import Fraction
from itertools import combinations, permutations, product
from math import comb, prod
from random import Random

import pytest
from random_networks import RandomNetwork
from reading import part

import symprob
from symprob.algebra.evaluate import NotRational, evaluate, truth
from symprob.kernel.check import MALFORMED
from symprob.kernel.context import Context, Rejected
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.law import find_law
from symprob.kernel.laws.variables import RULES
from symprob.terms import nodes as n
from symprob.terms.build import conjuncts
from symprob.terms.tree import is_event, random_names

ON_ONE_QUANTITY = [*RULES, "factorisation", "branches", "mean", "variance", "distribution", "no-effect", "adjustment"]


class World:
    """`listed(cut)` gives each outcome, a dict by name, with its weight."""

    def __init__(self, facts, listed):
        self.facts, self.listed = facts, listed

    def under(self, given):
        done = [part.event for part in conjuncts(given) if isinstance(part, n.Do)]
        cut = {random_names(event)[0].name: _set_to(event) for event in done}
        seen = n.And(tuple(part for part in conjuncts(given) if not isinstance(part, n.Do)))
        return [(outcome, weight) for outcome, weight in self.listed(cut) if weight and self.value(seen, outcome)]

    def mean(self, term, given):
        rows = self.under(given)
        return Fraction(sum(self.value(term, o) * weight for o, weight in rows)) / sum(weight for _, weight in rows)

    def value(self, term, outcome=None):
        def lookup(atom):
            match atom:
                case n.Variable(name) | n.Event(name) if outcome:
                    return outcome[name]
                case n.Probability(inner, given) | n.Statistic("E", (inner,), given):
                    return self.mean(inner, given)
                case n.Statistic("Var" | "Cov", (*_, last) as both, given):
                    return self.mean(n.Product((both[0], last)), given) - self.mean(both[0], given) * self.mean(
                        last, given
                    )
                case n.Statistic("count", (event,), None):
                    return sum(weight for _, weight in self.under(event))
                case n.Statistic("distribution", (inner,), given):
                    values = {self.value(inner, outcome) for outcome, _ in self.under(given)}
                    return {v: self.mean(n.Relation(inner, "=", n.Number(v)), given) for v in values}
                case n.Weights(values, weights):
                    return {self.value(v): p for v, w in zip(values, weights, strict=True) if (p := self.value(w))}
            raise NotRational(atom)

        return truth(term, lookup) if is_event(term) else evaluate(term, lookup)


def _set_to(event):
    return evaluate(event.right) if isinstance(event, n.Relation) else isinstance(event, n.Event)


def _world(facts, rows):
    listed = [(dict(zip("ABC", values, strict=True)), weight) for values, weight in rows]
    return World(facts, lambda _: listed)


def _binomial(size, p, k):
    return comb(size, k) * p**k * (1 - p) ** (size - k)


def worlds(draw):
    """Each is about A, B and C."""
    p, size = Fraction(draw.randint(1, 4), 5), draw.randint(3, 4)
    yield _world(f"A, B, C ~ iid Uniform{{1..{size}}}", ((o, 1) for o in product(range(1, size + 1), repeat=3)))
    for high, low in ((1, 0), (2, -1)):
        rows = ((o, prod(p if v == high else 1 - p for v in o)) for o in product((high, low), repeat=3))
        yield _world(f"A, B, C ~ iid {{{high}: {p}, {low}: {1 - p}}}", rows)
    for counts in ([draw.randint(1, 3) for _ in range(3)], [1, 1, 1, 1]):
        items = [value for value, count in enumerate(counts) for _ in range(count)]
        yield _world(f"A, B, C ~ draws from {dict(enumerate(counts))}", ((o, 1) for o in permutations(items, 3)))
    rolls = (([o.count(k) for k in range(3)], 1) for o in product((0, 0, 1, 2), repeat=3))
    yield _world("A, B, C ~ Multinomial(3, 1/2, 1/4, 1/4)", rolls)
    mixture = [
        ((a, b, c), _binomial(2, Fraction(a, 8), b) * comb(3, c) * comb(2, 2 - c))
        for a, b, c in product(range(1, 8), range(3), range(3))
    ]
    lines = "A ~ Uniform{1..7}; B | A ~ Binomial(2, A/8); C ~ Hypergeometric(5, 3, 2); independent C, {A, B}"
    yield _world(lines, mixture)
    cells = {o: draw.randint(1, 4) for o in product(range(3), repeat=2)}
    for kind, below in (("counts", ""), ("joint", f"/{sum(cells.values())}")):
        lines = [f"{a} " + " ".join(f"{cells[a, b]}{below}" for b in range(3)) for a in range(3)]
        facts = "\n".join([f"{kind} A, B", "0 1 2", *lines, "end", "let C = A + B"])
        yield _world(facts, (((*o, sum(o)), count) for o, count in cells.items()))


EVENTS = [
    *("A = 1", "B = 1", "C >= 1", "A > B", "A + B + C = 3", "max(A, B) <= 1", "all different (A, B, C)"),
    *("A = 1 and B = 2 and C = 0", "exactly 1 of (A = 1, B = 1, C = 1)"),
    "exactly 1 of (A = 1, B = 1, C = 1) and exactly 1 of (A = 2, B = 2, C = 2)",
]
NUMBERS = ["A", "B", "C", "A^2", "A + B + C", "2 A - 3 B", "-2 A + 1", "A B", "if A > B then 1 else 0"]
CONDITIONS = ["", " | A = 1", " | B = 1", " | A + B + C = 3", " | A > 0"]
QUANTITIES = [
    *(f"P({event}{given})" for event in EVENTS for given in CONDITIONS),
    *(f"{name}({number}{given})" for name in ("E", "Var") for number in NUMBERS for given in CONDITIONS),
    *(f"Cov({pair}{given})" for pair in ("A, A", "A, B", "A + B, 2 B - C") for given in CONDITIONS),
    *(f"distribution({number}{given})" for number in ("A", "A + B") for given in CONDITIONS),
]


def offered(world, texts, offers):
    """The names of the laws that took an offer. Each instance must hold wherever both its sides are defined."""
    problem = part("\n".join([world.facts, *(f"find {text}" for text in texts)]))
    context, used = Context(Hypotheses(problem.facts), (), lambda _: False), set()
    for question in problem.questions:
        for name, *arguments in offers(question.expression):
            try:
                instance = find_law(name).instance(context, *arguments)
            except (Rejected, *MALFORMED):
                continue
            with suppress(ZeroDivisionError):
                assert world.value(instance.left) == world.value(instance.right), (name, world.facts, instance)
                used.add(name)
    return used


def test_a_law_on_one_quantity_holds_whenever_it_applies():
    used = set()
    for world in worlds(Random(1)):
        texts = [*QUANTITIES, *["count(A = 1)"] * world.facts.startswith("counts")]
        used |= offered(world, texts, lambda quantity: ((name, quantity) for name in ON_ONE_QUANTITY))
    assert set(ON_ONE_QUANTITY) - used == {"least-squares", "row-rest", "average", "rank", "no-effect", "adjustment"}


def test_the_criteria_for_an_intervention_hold_whatever_nodes_are_named():
    used = set()
    for seed in range(40):
        draw = Random(seed)
        network = RandomNetwork(draw, 4, zeros=False)
        world = World(f"{network.facts()}\n{network.edges()}", lambda cut, network=network: network.joint(cut))
        nodes = [(n.Variable if name in network.variables else n.Event)(name) for name in network.values]
        literals = [network.literal(name, values[0]) for name, values in network.values.items()]
        texts = [f"P({y} | do({x}){more})" for y, x, w in draw.sample(list(permutations(literals, 3)), 3)
                 for more in ("", f", {w}")]  # fmt: skip

        def offers(quantity, nodes=nodes):
            yield "no-effect", quantity
            yield from (("front-door", quantity, node) for node in nodes)
            yield from (("adjustment", quantity, *chosen) for size in range(3) for chosen in combinations(nodes, size))

        used |= offered(world, texts, offers)
    assert used == {"no-effect", "adjustment", "front-door"}


@pytest.mark.parametrize("seed", range(3))
def test_every_step_of_a_derivation_is_true(seed):
    draw, checked = Random(seed), 0
    for world in worlds(draw):
        for answer in symprob.run("\n".join([world.facts, *(f"find {text}" for text in draw.sample(QUANTITIES, 6))])):
            assert answer.status in ("value", "undefined"), answer.text()
            for rewrite in (r for chain in answer.verdict.proof.chains for step in chain.steps for r in step.rewrites):
                if rewrite.law != "sum-out":
                    assert world.value(rewrite.target) == world.value(rewrite.replacement), (world.facts, rewrite)
                    checked += 1
    assert checked > 100
