"""A network's graph, from its arrows or from the facts."""

from __future__ import annotations

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from symprob.algebra.graphs import ancestors
from symprob.syntax.limits import MOST_LINKED
from symprob.terms.errors import InputError
from symprob.terms.nodes import Draws, Family, Odds, Probability, Term
from symprob.terms.statements import Density, Disjoint, Distributed, Joint, Network, Partition
from symprob.terms.tree import random_names, walk

Graph = dict[Term, dict[Term, None]]
"""Each node with its parents, in the order in which they were written."""


def connect(graph: Graph, parents: Iterable[Term], nodes: Iterable[Term]) -> None:
    before = dict.fromkeys(parents)
    for parent in before:
        graph.setdefault(parent, {})
    for node in nodes:
        graph.setdefault(node, {}).update(before)


def network(graph: Graph, file: str = "") -> Network:
    """The nodes keep their order as far as putting parents first allows."""
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as fault:
        names = [node.name for node in fault.args[1]]
        shown = " -> ".join(names if len(names) < 10 else [*names[:4], "…", *names[-4:]])
        raise InputError(f"a network cannot have a cycle, and this has {shown}. Remove one of these arrows") from None
    parents = {node: tuple(own) for node, own in graph.items()}
    nodes = tuple(ancestors(parents, parents))
    return Network(nodes, tuple(parents[node] for node in nodes), file)


def from_facts(statements: Iterable[Term]) -> Graph:
    """Each variable's parents are those after its bars. Variables that one fact ties together are all linked."""
    graph: Graph = {}
    for statement in statements:
        match statement:
            case Distributed() | Density():
                connect(graph, random_names(*statement.parents, statement.given), statement.variables)
                if isinstance(statement, Density) or _is_joint(statement):
                    _link(graph, list(statement.variables))
            case Joint(_, members) | Partition(members) | Disjoint(members):
                _link(graph, random_names(*members))
            case Network():
                pass
            case _:
                for term in walk(statement):
                    if isinstance(term, Probability | Odds):
                        parents = random_names(term.given)
                        connect(graph, parents, [node for node in random_names(term.event) if node not in parents])
    return graph


def _is_joint(statement: Distributed) -> bool:
    return not statement.iid and isinstance(statement.distribution, Draws | Family)


def _link(graph: Graph, nodes: list[Term]) -> None:
    if len(nodes) > MOST_LINKED:
        raise InputError(f"`network from facts` links at most {MOST_LINKED} events or variables of one fact")
    for place, node in enumerate(nodes):
        connect(graph, nodes[:place], [node])
