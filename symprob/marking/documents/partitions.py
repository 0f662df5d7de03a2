"""The partitions, and the lists of disjoint events, that the form of a step suggests."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, pairwise

from symprob.algebra.evaluate import constant
from symprob.algebra.exact import is_true
from symprob.marking.documents.aliases import plain_events, unrelated
from symprob.marking.quantities import parts, quantities
from symprob.terms.build import both, conjuncts, negate, number
from symprob.terms.nodes import Name, Or, Probability, Relation, Sum, Term
from symprob.terms.statements import Disjoint, Implies, Partition
from symprob.terms.tree import substitute, walk

MOST_VALUES = 100


def exclusions(left: Term, right: Term) -> Iterator[tuple[Term, ...]]:
    """Each set of statements that is worth assuming, the mildest first."""
    unions = [part.parts for side in (left, right) for part in walk(side) if isinstance(part, Or) and part.parts]
    if unions:
        yield tuple(dict.fromkeys(map(Disjoint, unions)))
    splits = [partition.events for partition in partitions(left, right)]
    for cases in splits:
        yield (Partition(cases),)
    for cases in splits:
        yield (Disjoint(cases),)
    for pair in combinations(splits[:6], 2):
        yield tuple(map(Partition, pair))
    names = plain_events(left, right)
    if len(names) > 1:
        yield (Partition(tuple(names)),)
    outcomes = tuple(dict.fromkeys(q.event for q in quantities(left, right) if isinstance(q, Probability)))
    if len(outcomes) == len(quantities(left, right)) == 2 and all(len(plain_events(each)) == 1 for each in outcomes):
        yield (Partition(outcomes),)
    if isinstance(left, Probability):
        for cases in splits:
            if unrelated([left.event], cases):
                # The cases cover the event, though maybe not everything.
                yield Disjoint(cases), Implies(left.event, Or(cases))


def partitions(left: Term, right: Term) -> list[Partition]:
    """The cases that the terms of each sum are about."""
    sums = [part for side in (left, right) for part in parts(side) if isinstance(part, Sum)]
    return list(dict.fromkeys(Partition(cases) for each in sums for cases in _cases(each)))


def _cases(total: Sum) -> Iterator[tuple[Term, ...]]:
    """What sets each term of a sum apart from the others."""
    terms = [quantities(term) for term in total.terms if quantities(term)]
    if len(terms) < 2:
        return
    for side in ("given", "event"):
        mentioned = [dict.fromkeys(e for q in term for e in conjuncts(getattr(q, side, None))) for term in terms]
        own = [[event for event in each if not all(event in other for other in mentioned)] for each in mentioned]
        if all(own) and len(cases := tuple(dict.fromkeys(both(*events) for events in own))) > 1:
            yield cases


def value_partitions(left: Term, right: Term, restored: Callable[[Term], Term]) -> Iterator[Partition]:
    """The events of a step, one of them perhaps denied, if each value that the step spans falls in just one."""
    events = list(dict.fromkeys(q.event for q in quantities(left, right) if isinstance(q, Probability)))
    written = list(map(restored, events))
    inside = [part for event in written for part in walk(event)]
    names = {part for part in inside if isinstance(part, Name)}
    comparisons = [part for part in inside if isinstance(part, Relation)]
    ends = {constant(side) for part in comparisons for side in (part.left, part.right) if side not in names}
    bounds = sorted(end for end in ends if end is not None)
    if len(names) != 1 or names.intersection(written) or not bounds or None in ends or len(events) < 2:
        return
    (name,) = names
    if not (points := _points(bounds, {part.operator for part in comparisons}, name)):
        return
    happens = [[is_true(substitute(event, {name: number(point)})) for point in points] for event in written]
    for denied in (None, *range(len(events))):
        rows = ([truth != (place == denied) for truth in row] for place, row in enumerate(happens))
        if all(sum(column) == 1 for column in zip(*rows, strict=True)):
            yield Partition(tuple(negate(event) if place == denied else event for place, event in enumerate(events)))


def _points(bounds: list[Fraction], operators: set[str], name: Name) -> list[Fraction]:
    """Whole numbers for a count. For what looks continuous, a point between each two bounds and beyond them."""
    whole = all(bound.denominator == 1 for bound in bounds)
    if "=" in operators or (whole and name.name != "Z"):
        values = range(int(bounds[0]), int(bounds[-1]) + 1)
        return list(map(Fraction, values)) if whole and bounds[-1] - bounds[0] <= MOST_VALUES else []
    return [bounds[0] - 1, *((low + high) / 2 for low, high in pairwise(bounds)), bounds[-1] + 1]
