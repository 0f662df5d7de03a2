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
    if found.discrete:
        low, high = ceil(found.low), floor(found.high)
        places = [float(x) for x in range(low, high + 1, 1 + (high - low) // (2 * PLACES))]
    else:
        places = _places(found)
    formulas = found.prior, found.likelihood, found.posterior
    prior, likelihood, posterior = (_heights(found, curve, places) if curve else () for curve in formulas)
    if not any((*likelihood, *posterior)):
        return None
    return Plot(found.variable, found.given, tuple(places), prior, likelihood, posterior, found.discrete)


def _heights(found: Curves, curve: Term, places: Sequence[float]) -> tuple[float | None, ...]:
    """At each end, the limit from within: a support may be open there, or the curve may have a pole."""
    heights = found.at(curve, places)
    for end, way in () if found.discrete else ((0, 1), (-1, -1)):
        near, nearer = found.at(curve, [places[end] + way * (found.high - found.low) * gap for gap in (1e-8, 1e-11)])
        heights[end] = None if near and nearer and nearer > 1.1 * near else nearer
    return tuple(heights)


def _places(found: Curves) -> list[float]:
    """Evenly spaced, and closer wherever a curve is steep: at a narrow peak, or at a jump."""
    places = {found.low + (found.high - found.low) * k / PLACES for k in range(PLACES + 1)}
    for curve in filter(None, (found.posterior, found.likelihood, found.prior)):
        heights: dict[float, float | None] = {}
        for _ in range(REFINEMENTS):
            new = sorted(places - heights.keys())
            heights |= zip(new, found.at(curve, new), strict=True)
            places |= _steep(sorted(heights.items()))
    return sorted(places)


def _steep(points: Sequence[tuple[float, float | None]]) -> set[float]:
    peak = max((y for _, y in points if y), default=0)
    return {(a + b) / 2 for (a, y), (b, z) in pairwise(points) if abs((y or 0) - (z or 0)) > STEEP * peak}
