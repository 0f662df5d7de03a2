"""An event built from independent ones comes apart as a circuit does, with no search.

Parts in series multiply, so do the failures of parts in parallel, and any other shape is split on one of its names.
"""

from __future__ import annotations

from math import comb

from symprob.algebra.diagram import Diagram
from symprob.algebra.evaluate import counts
from symprob.derivation.events.shapes import conjoined, factored, grouped, restricted, unfolded
from symprob.terms.build import conjuncts, either, negate
from symprob.terms.nodes import Event, Named, Not, Or, Term
from symprob.terms.tree import random_names

Move = tuple[str, tuple[Term, ...]]

FEW_WAYS = 11
"""A count that can happen in more ways than this is not written out."""


def taken_apart(diagram: Diagram, event: Term, given: Term) -> Move:
    """The one move for an event whose names are independent."""
    shape = unfolded(event)
    if counted := counts(event):
        events, sizes = counted
        ways = sum(comb(len(events), size) for size in sizes)
        others = 2 ** len(events) - ways
        if min(ways, others) > FEW_WAYS:
            return _split(diagram, event, given)
        if others < ways and sizes != list(range(1, len(events) + 1)):
            return "complement", (event, given)
    elif isinstance(event, Not) and not all(map(_is_literal, conjuncts(shape))):
        return "complement", (event, given)
    if len(parts := in_series(diagram, event)) > 1:
        return "independence", (given, *parts)
    if len(parts := in_parallel(diagram, event)) > 1:
        return "any-of", (given, *parts)
    if isinstance(shape, Or) and diagram.disjoint(map(diagram.node, shape.parts)):
        return "addition", (shape, given, *shape.parts)
    return _split(diagram, event, given)


def in_series(diagram: Diagram, event: Term) -> list[Term]:
    shape = unfolded(event)
    shape = (isinstance(shape, Or) and factored(diagram, shape)) or shape
    return max((grouped(diagram, parts) for parts in (conjuncts(shape), conjoined(shape))), key=lambda g: len(g) > 1)


def in_parallel(diagram: Diagram, event: Term) -> list[Term]:
    shape = unfolded(event)
    return grouped(diagram, shape.parts, either) if isinstance(shape, Or) else [event]


def _is_literal(event: Term) -> bool:
    return isinstance(getattr(event, "event", event), Event)


def _split(diagram: Diagram, event: Term, given: Term) -> Move:
    """On the name that leaves the smallest pieces, as the middle link of a bridge does."""

    def branches(name: Term) -> list[Term]:
        body = event.definition if isinstance(event, Named) else event
        return [restricted(diagram, body, diagram.node(case)) for case in (name, negate(name))]

    def tangle(name: Term) -> int:
        pieces = (max(in_series(diagram, b), in_parallel(diagram, b), key=len) for b in branches(name))
        return sum(max(len(diagram.support(diagram.node(piece))) for piece in each) for each in pieces)

    names = [name for name in random_names(event) if name in diagram.support(diagram.node(event))]
    name = names[-1] if counts(event) else min(names, key=tangle)
    return "pivot", (event, given, name, *branches(name))
