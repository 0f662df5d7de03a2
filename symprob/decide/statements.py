"""The statements that witnesses are about, and which of them bear on each other.

Here a relation holds wherever it is defined: what it takes to be defined is a statement of its own.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from symprob.algebra.diagram import ALWAYS, NEVER, Diagram
from symprob.algebra.evaluate import constant
from symprob.algebra.graphs import components
from symprob.terms.build import IMPOSSIBLE, ONE, SURE, both, either, number, subtract, value_term
from symprob.terms.nodes import (
    And,
    Call,
    Constant,
    Event,
    Name,
    Named,
    Negative,
    Not,
    Number,
    Odds,
    Power,
    Probability,
    Record,
    Relation,
    Statistic,
    Sum,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.relations import MIRRORED, mirrored
from symprob.terms.statements import Disjoint, Implies, Independent, Network, Partition
from symprob.terms.tree import contains, is_event, outermost, subterms, walk
from symprob.terms.wording import Phrase

BEYOND = Phrase(
    "the search for models cannot take in {term}",
    "поиск моделей не умеет учитывать {term}",
    "模型搜索无法处理 {term}",
)


class Row(Record, frozen=True):
    """P(event | given) = value, where the value has no probability in it."""

    event: Term
    given: Term | None
    value: Term


def is_plain(term: Term) -> bool:
    """Whether it is about numbers and symbols alone."""
    return not contains(term, Probability, Odds, Statistic, Event, Variable)


def has_functions(terms: Iterable[Term]) -> bool:
    """Whether an irrational number may be written in them."""
    return any(isinstance(t, Call | Constant | Power) and constant(t) is None for term in terms for t in walk(term))


def is_exclusion(statement: Term) -> bool:
    """Whether the statement says that an event is sure, as `disjoint A, B` and `X > 0` do."""
    return isinstance(statement, Disjoint | Partition | Implies) or (is_event(statement) and _is_random(statement))


def _is_random(term: Term) -> bool:
    found = outermost(term, Probability, Odds, Statistic, Independent, Variable, Event)
    return any(isinstance(part, Variable | Event) for part in found)


def as_row(statement: Term) -> Row | None:
    if isinstance(statement, Relation) and statement.operator == "=":
        for side, value in ((statement.left, statement.right), (statement.right, statement.left)):
            if isinstance(side, Probability) and is_plain(value):
                return Row(side.event, side.given, value)
            if isinstance(side, Odds) and (odds := constant(value)):
                return Row(side.event, side.given, number(odds / (1 + odds))) if odds > 0 else None
    return None


def as_demand(statement: Term) -> Term | None:
    """The event, if all that the statement says is that an event has positive probability."""
    if isinstance(statement, Relation) and statement.operator in MIRRORED:
        side, operator, limit = statement.left, statement.operator, statement.right
        if isinstance(side, Number):
            side, operator, limit = limit, MIRRORED[operator], side
        if isinstance(side, Probability) and side.given is None and isinstance(limit, Number):
            if limit.value == 0 and operator in (">", "!="):
                return side.event
            if limit.value == 1 and operator in ("<", "!="):
                return Not(side.event)
    return None


def as_limit(statement: Term) -> Relation | None:
    """The statement as `symbol operator number`, if it says no more."""
    if isinstance(statement, Relation) and statement.operator in MIRRORED and statement.operator != "!=":
        if isinstance(statement.right, Symbol):
            statement = mirrored(statement)
        if isinstance(statement.left, Symbol) and constant(statement.right) is not None:
            return statement
    return None


def one_minus(term: Term) -> Term:
    match term:
        case Sum((first, Negative(inner))) if first == ONE:
            return inner
    return subtract(ONE, term)


def mentioned(term: Term) -> set[Term]:
    """Its events, variables and symbols."""
    return set(subterms(term, Event, Variable, Symbol))


def groups(statements: Iterable[Term]) -> list[list[Term]]:
    """The statements, in order, in groups that have no name in common."""
    return components(dict.fromkeys(statements), mentioned)


def bearing_on(terms: Sequence[Term], statements: Iterable[Term]) -> list[Term]:
    """Those of the statements that a chain of shared names ties to the terms."""
    anchor = And(tuple(terms))
    return groups([anchor, *statements])[0][1:]


def probabilities_and_odds(term: Term) -> list[Probability | Odds]:
    return [*subterms(term, Probability), *subterms(term, Odds)]


def is_outcome_name(diagram: Diagram, name: Term) -> bool:
    """False for an event that the diagram could not look into, which may be tied to others in unknown ways."""
    return (isinstance(name, Event) and name.index is None) or name in diagram.domains


def taking(diagram: Diagram, name: Term, position: int) -> Term:
    """The event that a name has its value at this position."""
    if name in diagram.domains:
        return Relation(name, "=", value_term(diagram.values(name)[position]))
    return Not(name) if position else name


def event_of(diagram: Diagram, node: int) -> Term:
    """One way to write a node."""
    written = {NEVER: IMPOSSIBLE, ALWAYS: SURE}

    def write(node: int) -> Term:
        if node not in written:
            name, branches = diagram.branches(node)
            common = diagram.all(branches)
            ways = [
                both(taking(diagram, name, position), write(branch))
                for position, branch in enumerate(branches)
                if branch != common
            ]
            written[node] = either(*ways, *([write(common)] if common else []))
        return written[node]

    return write(node)


def bare(term: Term) -> Name | None:
    """The name, if the term is a name or its negation."""
    while isinstance(term, Not | Named):
        term = term.event if isinstance(term, Not) else term.definition
    return term if isinstance(term, Event | Variable) else None


def independences(statement: Term) -> Iterator[Independent]:
    """The statement as mutual independences."""
    if isinstance(statement, Network):
        for place, (node, parents) in enumerate(zip(statement.nodes, statement.parents, strict=True)):
            if others := tuple(other for other in statement.nodes[:place] if other not in parents):
                yield Independent((Values(others), node), whether=parents)
    elif isinstance(statement, Independent):
        for members in combinations(statement.members, 2 if statement.pairwise else len(statement.members)):
            yield Independent(members, statement.given, statement.whether)
