"""Events about one variable's values, such as `X = 0` and `X <= 1`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise

from symprob.algebra.evaluate import constant
from symprob.algebra.exact import is_true
from symprob.marking.quantities import quantities
from symprob.terms.build import negate, number
from symprob.terms.nodes import Name, Probability, Relation, Term
from symprob.terms.statements import Partition
from symprob.terms.tree import substitute, walk

MOST_VALUES = 100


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
    points = _points(bounds, {part.operator for part in comparisons}, name)
    happens = [[is_true(substitute(event, {name: number(point)})) for point in points] for event in written]
    for denied in (None, *range(len(events))) if points else ():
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
