"""Prior, likelihood and posterior on one pair of axes: curves, or bars for a few values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor, log10

from symprob.answers.figures.records import ASKED, OBSERVED, Plot
from symprob.answers.finite.remarks import HEADINGS
from symprob.layout.figures.shapes import SMALL, Drawing, Easel, Path, Rectangle, Shape, Writing
from symprob.terms.build import literal
from symprob.terms.nodes import Negative, Record, Term
from symprob.terms.numbers import spelt
from symprob.terms.wording import Phrase

WIDTH, HEIGHT, TOP, MOST_BARS = 25, 12.5, 2.2, 16
DISTRIBUTION = Phrase("distribution", "распределение", "分布")


class Series(Record, frozen=True):
    name: Phrase
    heights: tuple[float, ...]
    colour: str
    fill: str


def series(plot: Plot) -> tuple[list[Series], float]:
    """The curves, and the height at which they are cut off. The likelihood is scaled as if it were a density."""
    places = plot.places
    margin = 0.02 * (places[-1] - places[0])
    likelihood = [y or 0 for y in plot.likelihood]
    total = sum((b - a) * (y + z) / 2 for (a, y), (b, z) in pairwise(zip(places, likelihood, strict=False)))
    total = (sum(likelihood) * (places[1] - places[0]) if plot.discrete and places[1:] else total) or 1
    curves: list[tuple[Phrase, Sequence[float | None], str, str]] = [
        (HEADINGS[0], plot.prior, "rule", "shade"),
        (HEADINGS[1], [y and y / total for y in plot.likelihood], OBSERVED, f"{OBSERVED}-fill"),
        (HEADINGS[3] if plot.given else DISTRIBUTION, plot.posterior, ASKED, f"{ASKED}-fill"),
    ]
    peak = 0.0
    for _, heights, _, _ in curves:
        poles = [x for x, y in zip(places, heights, strict=False) if y is None]
        clear = (y or 0 for x, y in zip(places, heights, strict=False) if all(abs(x - p) > margin for p in poles))
        peak = max([peak, *clear])
    top = 1.06 * peak or 1
    kept = (curve for curve in curves if curve[1])
    return [Series(name, tuple(top if y is None else min(y, top) for y in ys), *pens) for name, ys, *pens in kept], top


def ticks(low: float, high: float, whole: bool = False, most: int = 7) -> list[Fraction]:
    """Round numbers in the range."""
    unit = Fraction(10) ** floor(log10((high - low) / most))
    step = max(next(unit * k for k in (1, 2, 5, 10) if (high - low) / (unit * k) <= most), Fraction(whole))
    return [step * k for k in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]


def axis_label(value: Fraction) -> Term:
    if value and not 1e-5 <= abs(value) < 1e7:
        size = literal(f"{Decimal(float(abs(value))).normalize(Context(prec=10)):e}".replace("+", ""))
        return Negative(size) if value < 0 else size
    return spelt(value, True, 20)


def has_bars(plot: Plot) -> bool:
    return plot.discrete and len(plot.places) <= MOST_BARS


def draw(plot: Plot, easel: Easel) -> Drawing:
    curves, top = series(plot)
    low, high = (plot.places[0] - 0.6, plot.places[-1] + 0.6) if has_bars(plot) else (plot.places[0], plot.places[-1])
    if plot.cases:
        marks = [(float(place), case.event) for place, case in enumerate(plot.cases.branches)]
    else:
        marks = [(float(x), axis_label(x)) for x in ticks(low, high, plot.discrete, MOST_BARS if has_bars(plot) else 7)]
    levels = [(float(y), axis_label(y)) for y in ticks(0, top, most=5)]
    widest = SMALL * max((easel.measure((label,)) for _, label in marks), default=0)
    left = max(0.7 + SMALL * max(easel.measure((label,)) for _, label in levels), widest / 2)
    width, bottom = max(WIDTH, (widest + 0.6) * len(marks)), TOP + HEIGHT

    def x(place: float) -> float:
        return left + width * (place - low) / (high - low)

    def y(height: float) -> float:
        return bottom - HEIGHT * height / top

    def shapes() -> Iterator[Shape]:
        for rank, curve in enumerate(curves):
            points = tuple(zip(map(x, plot.places), map(y, curve.heights), strict=True))
            if has_bars(plot):
                bar = min(2.2, 0.8 * (x(1) - x(0)) / len(curves))
                for at, height in points:
                    start = at + bar * (rank - len(curves) / 2)
                    yield Rectangle(start, height, bar, bottom - height, curve.fill, curve.colour, 0.04)
            else:
                within = [i for i, height in enumerate(curve.heights) if height < top] or [0]
                yield _line(points[max(within[0] - 1, 0) : within[-1] + 2], curve)
            if plot.discrete and MOST_BARS < len(points) <= 60:
                yield from (Rectangle(a - 0.14, b - 0.14, 0.28, 0.28, curve.colour, radius=0.14) for a, b in points)
        yield Path(((left, TOP), (left, bottom), (left + width + 0.4, bottom)), "ink")
        for place, label in marks:
            yield Path(((x(place), bottom), (x(place), bottom + 0.25)), "ink")
            yield Writing(x(place), bottom + 1, (label,), size=SMALL)
        for height, label in levels:
            yield Path(((left - 0.25, y(height)), (left, y(height))), "ink")
            yield Writing(left - 0.5, y(height), (label,), "end", size=SMALL)

    wash: list[Shape] = []
    if plot.posterior and not plot.discrete:
        outline = zip(map(x, plot.places), map(y, curves[-1].heights), strict=True)
        wash.append(Path(((left, bottom), *outline, (left + width, bottom)), fill=f"{ASKED}-tint"))
    name = [Writing(left + width + 0.7, bottom, (plot.variable,), "start")] if plot.variable else []
    right = left + width + max(widest / 2, 0.8 + (easel.measure((plot.variable,)) if plot.variable else 0))
    key = easel.key([(curve.fill, curve.name().text(easel.lang)) for curve in curves], left + 0.5, 0, 1000)
    samples = list(key.shapes)
    for rank, curve in enumerate(() if has_bars(plot) else curves):
        patch = samples[2 * rank]
        assert isinstance(patch, Rectangle)
        samples[2 * rank] = _line(((patch.x - 0.4, 0.7), (patch.x + 1, 0.7)), curve)
    return Drawing(max(right, key.width), bottom + 1.7, (*wash, *shapes(), *name, *samples))


def _line(points: tuple[tuple[float, float], ...], curve: Series) -> Path:
    """Dashed, thin and thick, so that the three differ without colour too."""
    prior = curve.colour == "rule"
    return Path(points, "ink" if prior else curve.colour, 0.15 if curve.colour == ASKED else 0.075, dashed=prior)
