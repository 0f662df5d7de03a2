"""The values of one unknown at which a statement holds, by a sign chart: its truth changes only at given points."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import groupby
from math import floor

from symprob.algebra.approximate import magnitude
from symprob.decide.bounds import INFINITY, simplest
from symprob.terms.build import either, number
from symprob.terms.nodes import And, Negative, Record, Relation, Term, Values


class Piece(Record, frozen=True):
    """A point, or the open interval between two. None is no end, and no sample means no whole number inside."""

    low: Term | None
    high: Term | None
    sample: Term | None


def solution_set(unknown: Term, points: Sequence[Term], holds: Callable[[Term], bool], whole: bool) -> Term:
    """A number, a set of Values, or a statement about the unknown. With `whole`, only whole numbers count."""
    if whole:
        points = [number(n) for n in sorted({floor(_place(point)) + step for point in points for step in (-1, 0, 1)})]
    pieces: list[Piece] = []
    for low, high in zip([None, *points], [*points, None], strict=True):
        pieces += [Piece(low, high, _between(low, high, whole)), *([Piece(high, high, high)] if high else [])]
    judged = groupby(
        (piece for piece in pieces if piece.sample), key=lambda piece: piece.sample and holds(piece.sample)
    )
    runs = [(run[0], run[-1]) for run in (list(run) for good, run in judged if good)]
    alone = tuple(first.low for first, last in runs if first.low and first.low == last.high)
    if len(alone) == len(runs):
        return alone[0] if len(alone) == 1 else Values(alone)
    return either(*(_interval(unknown, first, last) for first, last in runs))


def _place(point: Term) -> Fraction:
    return magnitude(point) or Fraction(0)


def _between(low: Term | None, high: Term | None, whole: bool) -> Term | None:
    if not (low and high):
        return number(floor(_place(low)) + 2 if low else floor(_place(high)) - 1 if high else 0)
    a, b = _place(low), _place(high)
    if whole:
        return number(a + 1) if a + 1 < b else None
    return number(simplest(a + (b - a) / 4, b - (b - a) / 4))


def _interval(unknown: Term, first: Piece, last: Piece) -> Term:
    low, high = first.low, last.high
    if low and low == high:
        return Relation(unknown, "=", low)
    above, below = ("=" if piece.low and piece.low == piece.high else "" for piece in (first, last))
    if low and not high:
        return Relation(unknown, ">" + above, low)
    if high and not low:
        return Relation(unknown, "<" + below, high)
    return And(
        (Relation(low or Negative(INFINITY), "<" + above, unknown), Relation(unknown, "<" + below, high or INFINITY))
    )
