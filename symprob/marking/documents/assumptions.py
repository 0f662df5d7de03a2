"""The independence, disjointness or partition that would make a step true. Sampling proposes; algebra confirms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, permutations, product

from msgspec.structs import replace

from symprob.algebra.diagram import Diagram
from symprob.algebra.graphs import ancestors
from symprob.algebra.identity import equal
from symprob.kernel.conditions import conditions
from symprob.marking.align import above_and_below
from symprob.marking.documents.aliases import plain_events, unrelated
from symprob.marking.documents.facts import knowledge_of
from symprob.marking.documents.partitions import exclusions
from symprob.marking.judge import is_law
from symprob.marking.quantities import quantities, replaced, rewritten
from symprob.marking.sample import Sample
from symprob.terms.build import ONE, add, both, conjuncts, multiply, negate, probability, subtract
from symprob.terms.effort import spend
from symprob.terms.nodes import Event, Not, Probability, Product, Ratio, Relation, Symbol, Term, Values
from symprob.terms.statements import Disjoint, Implies, Independent

MOST_NAMES = 8
Assumed = tuple[Term, ...]
Graph = dict[Term, tuple[Term, ...]]
"""Each event with its parents, which come before it."""


def assumptions(left: Term, right: Term) -> Iterator[Assumed]:
    """Each set of assumptions under which the sides are equal whatever the numbers, the mildest first."""
    independences: list[Term] = []
    merged = _merged(left, independences), _merged(right, independences)
    readings: list[tuple[Term, Term, Assumed]] = [(left, right, ())]
    if independences:
        readings.append((*merged, tuple(dict.fromkeys(independences))))
    if isinstance(left, Probability) and left.given is not None:
        readings.append((left, *_under(right, left.given)))
    for first, second, needed in readings:
        if identical(first, second):
            yield needed
            return
    for first, second, needed in readings:
        for apart in dict.fromkeys(exclusions(first, second)):
            if identical(first, second, apart):
                yield (*needed, *apart)
    names = plain_events(left, right)
    if 1 < len(names) <= MOST_NAMES:
        unlinked: Graph = dict.fromkeys(names, ())
        for graph in (_graph(right, names), _graph(left, names), unlinked):
            if _identical_in(graph, left, right):
                yield _independences(graph, left, right)
    if len(names) <= 4:
        literals = [*names, *map(Not, names)]
        for cause, effect in permutations(literals, 2):
            if cause in names and effect != Not(cause) and identical(left, right, (Implies(cause, effect),)):
                yield (Disjoint((cause, effect.event)) if isinstance(effect, Not) else Implies(cause, effect),)


def renamings(left: Term, right: Term) -> Iterator[dict[Term, Term]]:
    """Ways in which a step may call one event by two names; the plain reading is among them.

    `pos` and `+` may shorten `Positive`, and `x` may stand for the features that the other side lists.
    """
    words: dict[Term, str] = {name: name.name.casefold() for name in plain_events(left, right)}
    pairs = combinations(sorted(words, key=lambda name: len(words[name])), 2)
    if short := {a: b for a, b in pairs if len(words[a]) > 2 and words[b].isalpha() and words[b].startswith(words[a])}:
        yield short
    # A name that stands on one side only is likelier to be short for something than independent of everything.
    likelier: list[dict[Term, Term]] = []
    unlikelier: list[dict[Term, Term]] = []
    for side, other in ((left, right), (right, left)):
        new = [name for name in plain_events(other) if name not in plain_events(side)]
        for name in plain_events(side) if new else ():
            members = all(words[member].lstrip("[").startswith(f"{words[name]}_") for member in new)
            sign = len(new) == 1 and {words[name][:3], words[new[0]][:3]} in ({"+", "pos"}, {"-", "neg"})
            if members or sign or (words[name] == "x" and len(new) > 1):
                (unlikelier if name in plain_events(other) else likelier).append({name: both(*new)})
    yield from (*likelier, {}, *unlikelier)


def distinct(statements: Iterable[Term]) -> Assumed:
    """Each once, in whatever order it names its events."""
    found: dict[object, Term] = {}
    for each in statements:
        key = (frozenset(each.members), replace(each, members=())) if isinstance(each, Independent) else each
        found.setdefault(key, each)
    return tuple(found.values())


def identical(left: Term, right: Term, assumed: Assumed = ()) -> bool:
    """It is no excuse that both sides become 0, or that a term which should not be there does."""
    spend(1)
    known = knowledge_of(assumed)
    sample = known.sample
    if not sample.agree(left, right):
        return False
    if assumed and not all(map(sample, [left, *(quantities(right) or quantities(left))])):
        return False
    relation = Relation(left, "=", right)
    return is_law(relation, known) or known.follows(relation, conditions(relation))


def _without_not(event: Term) -> Term:
    return event.event if isinstance(event, Not) else event


def _merged(term: Term, independences: list[Term]) -> Term:
    """With `P(A | C) P(B | C)` as `P(A, B | C)`, noting the independence that this takes."""

    def merge(part: Term) -> Term | None:
        if not isinstance(part, Product):
            return None
        groups: dict[Term | None, list[Term]] = {}
        others = []
        for factor in (_merged(factor, independences) for factor in part.factors):
            if isinstance(factor, Probability) and unrelated([factor.event], groups.get(factor.given, ())):
                groups.setdefault(factor.given, []).append(factor.event)
            else:
                others.append(factor)
        for given, events in groups.items():
            members = tuple(map(_without_not, events))
            if len(members) > 1:
                independences.append(Independent(members, given))
        return multiply(*(Probability(both(*events), given) for given, events in groups.items()), *others)

    return rewritten(term, merge)


def _under(term: Term, condition: Term) -> tuple[Term, Assumed]:
    """With a condition put back where it was left out, and the independence that leaving it out takes."""
    bare = [q for q in quantities(term) if isinstance(q, Probability) and unrelated([q], [condition])]
    needed = (Independent((_without_not(q.event), condition), q.given) for q in bare)
    return replaced(term, {q: probability(q.event, q.given, condition) for q in bare}), tuple(dict.fromkeys(needed))


def _graph(side: Term, names: Sequence[Term]) -> Graph:
    """The network whose factors stand in the formula. Among events that it does not place, nothing is assumed."""
    above = [q for factor in above_and_below(side)[0] for q in quantities(factor) if isinstance(q, Probability)]
    parents: Graph = {}
    for factor in sorted(above, key=lambda q: q.given is None):
        given, own = plain_events(*conjuncts(factor.given)), plain_events(factor.event)
        for place, name in enumerate(own):
            parents.setdefault(name, tuple(other for other in (*given, *own[:place]) if other != name))
    free = [name for name in names if name not in parents]
    parents = {name: tuple(free[:place]) for place, name in enumerate(free)} | parents
    try:
        placed = [name for name in TopologicalSorter(parents).static_order() if name not in free]
    except CycleError:
        return {}
    return {name: parents[name] for name in (*free, *placed)}


def _identical_in(graph: Graph, left: Term, right: Term) -> bool:
    if not graph:
        return False
    diagram = Diagram()

    def mass(event: Term | None) -> Term:
        outcomes = (o for path in diagram.paths(diagram.node(event)) for o in _with_ancestors(path, graph))
        return add(*(multiply(*(_entry(name, outcome, graph) for name in outcome)) for outcome in outcomes))

    def in_entries(part: Term) -> Term | None:
        spend(1)
        return Ratio(mass(both(part.event, part.given)), mass(part.given)) if isinstance(part, Probability) else None

    sides = rewritten(left, in_entries), rewritten(right, in_entries)
    return Sample(knowledge_of(()).hypotheses, laws=False).agree(*sides) and equal(*sides)


def _with_ancestors(path: Mapping[Term, object], graph: Graph) -> Iterator[dict[Term, object]]:
    missing = [name for name in ancestors(graph, path) if name not in path]
    for values in product((True, False), repeat=len(missing)):
        yield dict(path) | dict(zip(missing, values, strict=True))


def _entry(name: Term, outcome: dict[Term, object], graph: Graph) -> Term:
    """The number in the network's table for this event and the values of its parents."""
    assert isinstance(name, Event)
    entry = Symbol(f"{name.name} | {[outcome[parent] for parent in graph[name]]}")
    return entry if outcome[name] else subtract(ONE, entry)


def _independences(graph: Graph, left: Term, right: Term) -> Assumed:
    """That each event is independent of the earlier ones given its parents, with siblings named together."""
    found: dict[tuple[Term, ...], list[Term]] = {}
    order = list(graph)
    for place, name in enumerate(order):
        if others := [other for other in order[:place] if other not in graph[name]]:
            earlier = found.get(graph[name])
            if earlier and set(plain_events(*earlier)) == set(others):
                earlier.append(name)
            else:
                group = Values(tuple(others)) if len(others) > 1 else others[0]
                found[graph[name] if earlier is None else (*graph[name], name)] = [group, name]
    literals = {event for q in quantities(left, right) for event in conjuncts(getattr(q, "given", None))}
    statements: list[Term] = []
    for members in found.values():
        parents = graph[members[-1]]
        either_way = tuple(parent for parent in parents if (parent in literals) == (Not(parent) in literals))
        fixed = [parent if parent in literals else negate(parent) for parent in parents if parent not in either_way]
        statements.append(Independent(tuple(members), both(*fixed) if fixed else None, either_way))
    return tuple(statements)
