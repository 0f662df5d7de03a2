"""The values of one unknown at which a statement holds, by a sign chart: its truth changes only at a few points."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from math import ceil, floor

from symprob.algebra.approximate import magnitude
from symprob.algebra.calculus.kinks import pieces
from symprob.algebra.evaluate import constant, rational_truth
from symprob.algebra.exact import decided, in_closed_form
from symprob.algebra.solutions import sign_changes
from symprob.decide.bounds import simplest
from symprob.decide.models import Models
from symprob.decide.statements import as_demand, as_limit, bearing_on, is_exclusion, is_plain
from symprob.decide.symbols import always_possible, restrictions
from symprob.kernel.conditions import conditions
from symprob.terms.build import INFINITY, INTEGERS, ZERO, conjuncts, either, number, subtract
from symprob.terms.clock import seconds_left
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import And, Constant, Negative, Not, Record, Relation, Span, Term, Values
from symprob.terms.relations import surplus
from symprob.terms.tree import free_symbols, map_children, substitute, subterms
from symprob.terms.wording import Phrase

MOST_TRIED = 1000
NEGLIGIBLE = Fraction(1, 10**40)
UNSOLVED = Phrase("{statement} could not be solved", "не удалось решить {statement}", "未能解出 {statement}")


class Piece(Record, frozen=True):
    """A point, or the open interval between two. None is no end."""

    low: Term | None
    high: Term | None
    sample: Term

    @property
    def is_point(self) -> bool:
        return self.low is not None and self.low == self.high


class Chart:
    """`statement` is what was `asked`, with a formula in the unknown for each probability."""

    def __init__(self, asked: Term, statement: Term, unknown: Term, models: Models) -> None:
        self.asked, self.statement, self.unknown, self.models = asked, statement, unknown, models
        self.allowed = restrictions(models, [unknown], alone=True)
        self._demands = _demands(asked, unknown, models)
        self._tests = [*self.allowed, *(self._demands or ()), *conditions(statement), statement]
        ranges = (r.right for test in self.allowed for r in relations(test) if (r.left, r.operator) == (unknown, "in"))
        self.whole = any(isinstance(values, Constant | Span) for values in ranges)
        points = sign_changes(list(dict.fromkeys(gap for test in self._tests for gap in _gaps(test))), unknown)
        self._points = self._each_whole_number() if points is None else points

    def roots(self) -> list[Term]:
        """Where the two sides of the statement are equal, whether or not the facts allow it."""
        if not isinstance(self.statement, Relation):
            return []
        gap = surplus(self.statement)
        return [point for point, vanishing in self._points.items() if gap in vanishing]

    def solutions(self) -> Term:
        """A number, a set of Values, or a statement about the unknown."""
        judged = groupby(self._pieces(), key=lambda piece: self._holds(piece.sample))
        runs = [(run[0], run[-1]) for run in (list(run) for good, run in judged if good)]
        answer = either(*(_interval(self.unknown, first, last) for first, last in runs))
        if self._demands is None:
            self._confirm(answer, runs)
        if any(first != last or not first.is_point for first, last in runs):
            return answer
        return runs[0][0].sample if len(runs) == 1 else Values(tuple(first.sample for first, _ in runs))

    def _each_whole_number(self) -> dict[Term, set[Term]]:
        """Where no roots can be found, a short range is simply tried."""
        limits = [limit for test in self.allowed for limit in map(as_limit, conjuncts(test)) if limit]
        ends = {limit.operator[0]: _place(limit.right) for limit in limits}
        if not (self.whole and "<" in ends and ">" in ends and ends["<"] - ends[">"] <= MOST_TRIED):
            raise GaveUp(UNSOLVED(statement=self.statement))
        return {number(n): set() for n in range(floor(ends[">"]), ceil(ends["<"]) + 1)}

    def _pieces(self) -> Iterator[Piece]:
        points = list(self._points)
        if self.whole:
            nearest = {floor(_place(point)) + step for point in points for step in (-1, 0, 1)}
            points = list(map(number, sorted(nearest)))
        for low, high in zip([None, *points], [*points, None], strict=True):
            if sample := _between(low, high, self.whole):
                yield Piece(low, high, sample)
            if high:
                yield Piece(high, high, high)

    def _holds(self, point: Term) -> bool:
        seconds_left()
        if not all(self._passes(test, point) for test in self._tests):
            return False
        return self._demands is not None or self.models.satisfiable([Relation(self.unknown, "=", point), self.asked])

    def _passes(self, test: Term, point: Term) -> bool:
        vanishing = self._points.get(point, set()) if constant(point) is None else set()
        # A root that has no closed form is very slow to calculate with, and a quotient needs only its digits.
        near = {self.unknown: number(_place(point))}
        by_digits = not in_closed_form(point) and rational_truth(substitute(test, near)) is not None
        there = near if by_digits else {self.unknown: point}

        def settled(term: Term) -> Term:
            """An irrational root is believed if, put in, it gives 0 to 40 places. Algebra might never show more."""
            inner = map_children(term, settled)
            if isinstance(inner, Relation) and inner.operator != "in" and not vanishing.isdisjoint(_gaps(term)):
                size = magnitude(substitute(surplus(inner), there))
                if size is not None and abs(size) < NEGLIGIBLE:
                    return Relation(ZERO, inner.operator, ZERO)
                if surplus(inner) in vanishing and not in_closed_form(point):
                    raise GaveUp(UNSOLVED(statement=self.statement))
            return inner

        verdict = decided(substitute(settled(test) if vanishing else test, there))
        if verdict is None:
            raise GaveUp(UNSOLVED(statement=self.statement))
        return verdict

    def _confirm(self, answer: Term, runs: Sequence[tuple[Piece, Piece]]) -> None:
        """Where the facts tie the unknown to other things, a sample does not speak for its whole interval."""
        spans = [(first.low, last.high) for first, last in runs if first.low is None or first.low != last.high]
        insides = (_inside(self.unknown, *span) for span in spans)
        complete = not self.models.satisfiable([self.asked, Not(answer)])
        if not (complete and all(always_possible(self.models, self.unknown, each, self.asked) for each in insides)):
            raise GaveUp(UNSOLVED(statement=self.statement))


def relations(statement: Term) -> list[Relation]:
    """Those between numbers, and not the events inside a probability."""
    return [part for part in subterms(statement, Relation) if not is_exclusion(part)]


def _demands(asked: Term, unknown: Term, models: Models) -> list[Term] | None:
    """Just what the unknown must meet for the question to be defined in a model, if that needs no solver to tell."""
    found = list(bearing_on([unknown], models.peeled.core))
    for condition in conditions(asked):
        event = as_demand(condition)
        found.append((event and models.peeled.demand(models.diagram.node(event))) or condition)
    return found if all(is_plain(each) and free_symbols(each) <= {unknown} for each in found) else None


def _gaps(statement: Term) -> Iterator[Term]:
    """The differences whose signs decide the statement, each without `if`, `abs`, `min` or `max`."""
    for relation in relations(statement):
        match relation.right:
            case Values(ends):
                gaps = [subtract(relation.left, end) for end in ends]
            case Span(low, high):
                gaps = [subtract(relation.left, end) for end in (low, high) if not isinstance(end, Constant)]
            case right:
                gaps = [] if right in (INTEGERS, INFINITY) else [surplus(relation)]
        for condition, smooth in (piece for gap in gaps for piece in pieces(gap)):
            seconds_left()
            yield smooth
            yield from _gaps(condition)


def _place(point: Term) -> Fraction:
    return magnitude(point) or Fraction(0)


def _between(low: Term | None, high: Term | None, whole: bool) -> Term | None:
    if not (low and high):
        return number(floor(_place(low)) + 2 if low else floor(_place(high)) - 1 if high else 0)
    a, b = _place(low), _place(high)
    if whole:
        return number(a + 1) if a + 1 < b else None
    return number(simplest(a + (b - a) / 4, b - (b - a) / 4))


def _inside(unknown: Term, low: Term | None, high: Term | None) -> Term:
    """The open interval, with a fraction just inside for an irrational end."""
    ends = ((low, ">", NEGLIGIBLE), (high, "<", -NEGLIGIBLE))
    limits = ((sign, _place(end) + (inwards if constant(end) is None else 0)) for end, sign, inwards in ends if end)
    return And(tuple(Relation(unknown, sign, number(limit)) for sign, limit in limits))


def _interval(unknown: Term, first: Piece, last: Piece) -> Term:
    low, high = first.low, last.high
    if low and low == high:
        return Relation(unknown, "=", low)
    above, below = ("=" if piece.is_point else "" for piece in (first, last))
    if low and not high:
        return Relation(unknown, ">" + above, low)
    if high and not low:
        return Relation(unknown, "<" + below, high)
    return And(
        (Relation(low or Negative(INFINITY), "<" + above, unknown), Relation(unknown, "<" + below, high or INFINITY))
    )
