"""The prior, the likelihood and the posterior, at enough places to be drawn."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, floor

from symprob.answers.densities.curves import Curves, curves
from symprob.answers.figures.records import Plot
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.nodes import Term

PLACES, REFINEMENTS, STEEP = 120, 7, 0.06


def plot(hypotheses: Hypotheses, expression: Term) -> Plot | None:
    found = curves(hypotheses, expression)
    if found is None or not found.low < found.high:
        return None
    formulas = found.prior, found.likelihood, found.posterior
    samples = [_Sample(found, formula) if formula else None for formula in formulas]
    if found.discrete:
        low, high = ceil(found.low), floor(found.high)
        places = [float(x) for x in range(low, high + 1, 1 + (high - low) // (2 * PLACES))]
    else:
        places = _places(found, [sample for sample in reversed(samples) if sample])
    prior, likelihood, posterior = (sample.heights(places) if sample else () for sample in samples)
    if not any((*likelihood, *posterior)):
        return None
    return Plot(found.variable, found.given, tuple(places), prior, likelihood, posterior, found.discrete)


class _Sample:
    """One curve, which is worked out only once at each place."""

    def __init__(self, curves: Curves, formula: Term) -> None:
        self.curves, self.formula = curves, formula
        self.known: dict[float, float | None] = {}

    def at(self, places: Sequence[float]) -> list[float | None]:
        if new := [place for place in places if place not in self.known]:
            self.known.update(zip(new, self.curves.at(self.formula, new), strict=True))
        return [self.known[place] for place in places]

    def heights(self, places: Sequence[float]) -> tuple[float | None, ...]:
        """At each end, the limit from within: a support may be open there, or the curve may have a pole."""
        heights, width = self.at(places), self.curves.high - self.curves.low
        if not self.curves.discrete:
            gaps = 1e-8 * width, 1e-11 * width
            probes = self.at([*(places[0] + gap for gap in gaps), *(places[-1] - gap for gap in gaps)])
            for end, (near, nearer) in ((0, probes[:2]), (-1, probes[2:])):
                heights[end] = None if near and nearer and nearer > 1.1 * near else nearer
        return tuple(heights)


def _places(found: Curves, samples: Sequence[_Sample]) -> list[float]:
    """Evenly spaced, and closer wherever a curve is steep: at a narrow peak, or at a jump."""
    places = [found.low + (found.high - found.low) * k / PLACES for k in range(PLACES + 1)]
    for sample in samples:
        for _ in range(REFINEMENTS):
            if not (between := _steep(list(zip(places, sample.at(places), strict=True)))):
                break
            places = sorted({*places, *between})
    return places


def _steep(points: Sequence[tuple[float, float | None]]) -> set[float]:
    peak = max((y for _, y in points if y), default=0)
    return {(a + b) / 2 for (a, y), (b, z) in pairwise(points) if abs((y or 0) - (z or 0)) > STEEP * peak}
