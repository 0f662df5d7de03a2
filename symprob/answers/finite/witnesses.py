"""Models that are built and not searched for, where a problem has too many outcomes for the general engine."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise

from symprob.algebra.evaluate import NotRational, constant
from symprob.algebra.graphs import ancestors
from symprob.answers.engine import Engine
from symprob.answers.events.missing import ADD, THEN
from symprob.answers.finite.remarks import open_path_for
from symprob.answers.verdicts import Refuted, Undetermined
from symprob.kernel.finite.totals import independent_rows
from symprob.kernel.finite.variables import assignments, happening, has_value, values_of
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import equations
from symprob.terms.build import number, value_term
from symprob.terms.build import probability as P
from symprob.terms.nodes import Relation, Term, Values, Variable
from symprob.terms.problem import Fact, Find, Prove
from symprob.terms.statements import Distributed, Independent, Joint, Let, Network, Value
from symprob.terms.tree import random_names
from symprob.terms.wording import Phrase

IN_STEP = Phrase(
    "If instead they all move through their values in step, which meets the facts too, {answer}.",
    "Если же все они меняются синхронно, что тоже отвечает условиям, то {answer}.",
    "若它们同步取值（同样满足已知条件），则 {answer}。",
)
UNEQUAL = Phrase(
    "Each node depends only on the parents shown, and any other is a fair coin. Then {left}, but {right}.",
    "Каждая вершина зависит только от указанных родителей, остальные — симметричные монеты. Тогда {left}, но {right}.",
    "每个节点只依赖于所列的父节点，其余节点均为均匀硬币。此时 {left}，而 {right}。",
)


def _value(engine: type[Engine], statements: list[Term], term: Term) -> Term | None:
    return engine(Hypotheses(Fact(0, statement) for statement in statements)).value(term)


def without_independence(question: Find, hypotheses: Hypotheses, engine: type[Engine]) -> Undetermined | None:
    """Separate `~` lines hold if their variables are independent, and also if they move together."""
    term, names = question.expression, random_names(question.expression)
    plain = all(isinstance(c, Let) or (isinstance(c, Distributed) and not c.iid) for c in hypotheses.claims)
    parents = hypotheses.factorisation.structure.parents
    variables = tuple(name for name in names if isinstance(name, Variable))
    if not plain or any(parents.values()) or len(variables) < max(2, len(names)) or question.in_terms_of:
        return None
    try:
        together = _in_step(hypotheses, variables)
    except NotRational:
        return None
    claim = Independent(variables)
    apart, tied = _value(engine, [*hypotheses.claims, claim], term), _value(engine, [together], term)
    if apart is None or tied is None or None in (constant(apart), constant(tied)) or apart == tied:
        return None
    advice = THEN(advice=ADD(what=claim), answer=Relation(term, "=", apart))
    return Undetermined(question=question, missing=(advice,), notes=(IN_STEP(answer=Relation(term, "=", tied)),))


def _in_step(hypotheses: Hypotheses, variables: tuple[Variable, ...]) -> Joint:
    """Each variable as a function of one uniform number between 0 and 1."""
    ends: list[list[tuple[Fraction, Value]]] = []
    for name in variables:
        (row,) = independent_rows(hypotheses, [name], None) or [{}]
        weights = [value for weight in row.values() if (value := constant(weight)) is not None]
        if not row or len(weights) < len(row):
            raise NotRational(name)
        ends.append(list(zip(accumulate(weights), row, strict=True)))
    cuts = list(pairwise(sorted({Fraction(0), *(end for own in ends for end, _ in own)})))
    rows = tuple(tuple(next(value for end, value in own if end >= high) for own in ends) for _, high in cuts)
    return Joint("joint", variables, rows, tuple(number(high - low) for low, high in cuts))


def along_an_open_path(question: Prove, hypotheses: Hypotheses, engine: type[Engine]) -> Refuted | None:
    """When the facts give only a graph: numbers under which dependence travels along the path, and nowhere else."""
    claim, network, known = question.statement, hypotheses.networks[0], hypotheses.diagram.domains
    declared = [c for c in hypotheses.claims if isinstance(c, Relation) and isinstance(c.left, Variable)]
    others = [c for c in hypotheses.claims if c != network and c not in declared]
    found = open_path_for(hypotheses, claim) if isinstance(claim, Independent) else None
    if others or not found or not found[0] or not isinstance(claim, Independent):
        return None
    edges = _active(network, *found)
    try:
        shown = [row for node in edges for row in _rows(hypotheses, node, edges[node])]
        coins = [row for node in random_names(claim) if node not in edges for row in _rows(hypotheses, node, [])]
    except NotRational:
        return None
    nodes = tuple(node for node in network.nodes if node in edges or node in random_names(claim))
    lists = [Relation(n, "in", Values(tuple(map(value_term, known[n])))) for n in nodes if n in known]
    model = [*lists, Network(nodes, tuple(tuple(edges.get(node, ())) for node in nodes)), *shown, *coins]
    for goal in equations(hypotheses, claim):
        left, right = _value(engine, model, goal.left), _value(engine, model, goal.right)
        if left and right and left != right:
            note = UNEQUAL(left=Relation(goal.left, "=", left), right=Relation(goal.right, "=", right))
            return Refuted(question=question, counterexample=tuple((r.left, r.right) for r in shown), notes=(note,))
    return None


def _active(network: Network, path: list[Term], fixed: list[Term]) -> dict[Term, list[Term]]:
    """Each node's parents along the path, and on the way down from each collider to what opens it."""
    parents = network.graph
    arrows = [(a, b) if a in parents[b] else (b, a) for a, b in pairwise(path)]
    opened = ancestors(parents, fixed)
    for node in [node for node in path if sum(child == node for _, child in arrows) > 1]:
        while node not in fixed:
            arrows.append((node, node := next(child for child in opened if node in parents[child])))
    used = [node for node in network.nodes if any(node in arrow for arrow in arrows)]
    return {node: [parent for parent in parents[node] if (parent, node) in arrows] for node in used}


def _rows(hypotheses: Hypotheses, node: Term, parents: list[Term]) -> Iterator[Relation]:
    """The node's first value is the likelier, the more of its parents have theirs."""
    known = hypotheses.diagram.domains
    first, *rest = values_of(known, node)
    if not rest:
        raise NotRational(node)
    for case in assignments(known, parents):
        agreeing = sum(value == values_of(known, parent)[0] for parent, value in case.items())
        chance = Fraction(1 + agreeing, 2 + len(parents))
        for value in (first, *rest[:-1]):
            weight = chance if value == first else (1 - chance) / len(rest)
            yield Relation(P(has_value(node, value), happening(case)), "=", number(weight))
