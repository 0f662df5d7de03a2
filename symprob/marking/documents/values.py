"""Events about one variable's whole values, such as `X = 0` and `X <= 1`."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from symprob.algebra.evaluate import constant
from symprob.algebra.exact import is_true
from symprob.marking.quantities import quantities
from symprob.terms.build import negate, number
from symprob.terms.nodes import Name, Number, Probability, Relation, Term
from symprob.terms.statements import Partition
from symprob.terms.tree import substitute, walk

MOST_VALUES = 100


def value_partitions(left: Term, right: Term, restored: Callable[[Term], Term]) -> Iterator[Partition]:
    """The values that are listed, and the rest: only if no whole number between them is missed or counted twice."""
    events = list(dict.fromkeys(q.event for q in quantities(left, right) if isinstance(q, Probability)))
    written = {event: restored(event) for event in events}
    listed = {e: constant(w.right) for e, w in written.items() if isinstance(w, Relation) and w.operator == "="}
    others = [event for event in events if event not in listed]
    inside = [part for event in written.values() for part in walk(event)]
    names = {part for part in inside if isinstance(part, Name)}
    if len(names) != 1 or len(others) != 1 or not listed or names == {written[others[0]]}:
        return
    numbers = [int(part.value) for part in inside if isinstance(part, Number)]
    if max(numbers) - min(numbers) > MOST_VALUES or any(value is None or value % 1 for value in listed.values()):
        return
    whole = range(min(numbers), max(numbers) + 1)
    happens = {n for n in whole if is_true(substitute(written[others[0]], dict.fromkeys(names, number(n))))}
    for rest, values in ((negate(others[0]), happens), (others[0], set(whole) - happens)):
        if values == set(listed.values()):
            yield Partition((*listed, rest))
