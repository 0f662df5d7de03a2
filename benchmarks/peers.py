"""One kind of question that all five peers can be asked: the root of a tree of events, given some of the others."""

from __future__ import annotations

import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple


class Link(NamedTuple):
    event: str
    parent: str
    if_so: float
    if_not: float


class Tree(NamedTuple):
    """Parents come before their children, and the events in `seen` all happened."""

    root: str
    prior: float
    links: list[Link]
    seen: list[str]


def _exact(chance: float) -> Fraction:
    return Fraction(str(chance))


def sympy_stats(tree: Tree) -> Any:
    from sympy import And, Eq, Rational
    from sympy.stats import Bernoulli, P

    value = {tree.root: Bernoulli(tree.root, Rational(str(tree.prior)))}
    for event, parent, *chances in tree.links:
        if_so, if_not = (Bernoulli(f"{event}_{i}", Rational(str(chance))) for i, chance in enumerate(chances))
        value[event] = value[parent] * if_so + (1 - value[parent]) * if_not
    return P(Eq(value[tree.root], 1), And(*(Eq(value[event], 1) for event in tree.seen)))


def lea(tree: Tree) -> Any:
    import lea

    sys.setrecursionlimit(max(sys.getrecursionlimit(), 20 * len(tree.links)))
    value = {tree.root: lea.event(_exact(tree.prior))}
    for event, parent, *chances in tree.links:
        value[event] = lea.if_(value[parent], *(lea.event(_exact(chance)) for chance in chances))
    return lea.P(value[tree.root].given(*(value[event] for event in tree.seen)))


def problog(tree: Tree) -> Any:
    from problog import get_evaluatable
    from problog.program import PrologString

    rules = [f"{a}::e{event} :- e{parent}. {b}::e{event} :- \\+e{parent}." for event, parent, a, b in tree.links]
    evidence = [f"evidence(e{event})." for event in tree.seen]
    program = "\n".join([f"{tree.prior}::e{tree.root}.", *rules, *evidence, f"query(e{tree.root})."])
    (chance,) = get_evaluatable().create_from(PrologString(program)).evaluate().values()
    return chance


def pgmpy(tree: Tree) -> Any:
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork

    model = DiscreteBayesianNetwork([(link.parent, link.event) for link in tree.links])
    model.add_cpds(TabularCPD(tree.root, 2, [[1 - tree.prior], [tree.prior]]))
    model.add_cpds(
        *(TabularCPD(event, 2, [[1 - b, 1 - a], [b, a]], [parent], [2]) for event, parent, a, b in tree.links)
    )
    hidden = [link.event for link in tree.links if link.event not in tree.seen]
    inference, evidence = VariableElimination(model), dict.fromkeys(tree.seen, 1)
    return inference.query([tree.root], evidence, elimination_order=hidden, show_progress=False).values[1]


def pyagrum(tree: Tree) -> Any:
    import pyagrum

    model = pyagrum.BayesNet()
    model.cpt(model.add(tree.root, 2)).fillWith([1 - tree.prior, tree.prior])
    for event, parent, a, b in tree.links:
        model.add(event, 2)
        model.addArc(parent, event)
        model.cpt(event).fillWith([1 - b, b, 1 - a, a])
    return pyagrum.getPosterior(model, target=tree.root, evs=dict.fromkeys(tree.seen, 1))[1]


PEERS: dict[str, Callable[[Tree], Any]] = {
    "sympy.stats": sympy_stats,
    "Lea": lea,
    "ProbLog": problog,
    "pgmpy": pgmpy,
    "pyAgrum": pyagrum,
}
