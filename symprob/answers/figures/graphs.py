"""The network of a question, with what is asked and what is observed."""

from __future__ import annotations

from symprob.algebra.graphs import ancestors
from symprob.answers.figures.influence import Influence, Query
from symprob.answers.figures.records import ASKED, OBSERVED, Graph, Node
from symprob.terms.build import conjuncts
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Do, Term, Values
from symprob.terms.problem import Prove, Question
from symprob.terms.statements import Independent, Partition
from symprob.terms.wording import Phrase

MOST_NODES = 50
NO_ARROWS = Phrase(
    "no network is declared, and no fact has a condition",
    "сеть не задана, и условных вероятностей нет",
    "没有声明网络，也没有带条件的已知量",
)
TOO_LARGE = Phrase(
    "the question involves {count} nodes, and the limit is {most}",
    "вершин, связанных с вопросом, — {count}, а предел — {most}",
    "问题涉及 {count} 个节点，上限为 {most} 个",
)


def graph(influence: Influence, question: Question, query: Query, declared: bool) -> Graph:
    """All of it, or else the part that the question depends on. Raises GaveUp if that is too large as well."""
    asked, given = influence.units(query.target), conjuncts(query.given)
    if isinstance(question, Prove) and isinstance(claim := question.statement, Independent):
        asked, given = influence.units(*claim.members), (*conjuncts(claim.given), *claim.whether)
    observed, units = influence.units(*given), influence.order
    if not declared and not any(influence.parents.values()):
        raise GaveUp(NO_ARROWS())
    if len(units) > MOST_NODES:
        needed = ancestors(influence.parents, [*asked, *observed])
        units = [unit for unit in units if unit in needed]
    if not 0 < len(units) <= MOST_NODES:
        raise GaveUp(TOO_LARGE(count=len(units or influence.order), most=MOST_NODES))

    def node(unit: Term) -> Node:
        said = [part for part in given if influence.units(part) == [unit]]
        name = Values(unit.events) if isinstance(unit, Partition) else unit
        role = ASKED if unit in asked else OBSERVED if unit in observed else ""
        label = said[0] if len(said) == 1 and role == OBSERVED else name
        return Node(label, tuple(map(units.index, influence.parents[unit])), role, Do in map(type, said))

    return Graph(tuple(map(node, units)), declared, len(influence.order) - len(units))
