"""The ways to do without `do` that a graph offers."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, combinations, islice

from symprob.algebra.evaluate import NotRational
from symprob.algebra.graphs import ancestors
from symprob.derivation.finite.planner import Planner
from symprob.kernel.finite.causes import Effect
from symprob.kernel.proof import Rewrite
from symprob.terms.nodes import Probability
from symprob.terms.tree import random_names

MOST_SETS, MOST_WAYS, MOST_TERMS = 300, 8, 32


def observed(planner: Planner, quantity: Probability) -> Iterator[Rewrite]:
    """No effect at all; a back door, with the fewest nodes first; a front door."""
    try:
        effect = Effect(planner.hypotheses, quantity)
    except NotRational:
        return
    if not effect.parents:
        return
    if same := planner.by(quantity, "no-effect", quantity):
        yield same
        return
    named = random_names(quantity)
    others = [name for name in ancestors(effect.parents, named) if name not in named]
    before = list(filter(effect.unaffected, others))
    parents = [name for name in before if any(name in effect.parents[cause] for cause in effect.cut)]
    subsets = islice(chain.from_iterable(combinations(before, size) for size in range(4)), MOST_SETS)
    sets = [
        each for each in dict.fromkeys([*subsets, tuple(parents)]) if planner.structure.outcomes(each) <= MOST_TERMS
    ]
    yield from islice(filter(None, (planner.by(quantity, "adjustment", quantity, *each) for each in sets)), MOST_WAYS)
    yield from filter(None, (planner.by(quantity, "front-door", quantity, name) for name in others))
