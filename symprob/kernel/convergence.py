"""That the endless sums and products in a line are numbers, which is what algebra takes them for."""

from __future__ import annotations

from collections.abc import Iterator

from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import factors, is_series
from symprob.algebra.tidy import summands
from symprob.kernel.context import Context, need
from symprob.terms.build import INFINITY, ONE, ZERO, conjuncts, subtract
from symprob.terms.nodes import Event, Iterated, Negative, Number, Probability, Relation, Run, Span, Sum, Term
from symprob.terms.statements import Disjoint, Partition
from symprob.terms.tree import contains, free_symbols, random_names, walk


def summable(context: Context, line: Term, finite: bool = False) -> None:
    """Each of them converges, or what that takes is required.

    Unless the line must be `finite`, it may add or subtract one sum of terms that are not negative, which may be ∞.
    """
    totals = [part for part in walk(line) if is_series(part)] if contains(line, Iterated) else []
    if len(totals) == 1 and not finite:
        added = {totals[0], Negative(totals[0])} & set(summands(line))
        if added and totals[0].operator == "sum" and has_no_negative_term(context, totals[0]):
            return
    for total in totals:
        if total.operator == "sum":
            context.require(*_needs(context, total))
        elif not _is_chance(context, total.body):
            each = context.under(total.index, total.domain)
            each.require(Relation(total.body, ">=", ZERO), Relation(total.body, "<=", ONE))


def has_no_negative_term(context: Context, total: Iterated) -> bool:
    low = constant(total.domain.low) if isinstance(total.domain, Span) else None
    return all(
        (factor == total.index and low is not None and low >= 0) or context.evident(Relation(factor, ">=", ZERO))
        for factor, _ in factors(total.body)
    )


def _needs(context: Context, total: Iterated) -> tuple[Term, ...]:
    if total.body == ZERO or _is_dominated(context, total):
        return ()
    from symprob.algebra.series import convergence

    needs = None if random_names(total) else convergence(total)
    need(needs is not None, "an endless sum is not known to converge")
    return needs or ()


def _is_chance(context: Context, term: Term) -> bool:
    """Whether it plainly lies between 0 and 1."""
    match term:
        case Sum((Number(1), Negative(inner))):
            return _is_chance(context, inner)
    return all(context.evident(Relation(side, ">=", ZERO)) for side in (term, subtract(ONE, term)))


def _is_dominated(context: Context, total: Iterated) -> bool:
    """Whether each term is at most a constant times the probability of one of some disjoint events."""
    varying = [(factor, power) for factor, power in factors(total.body) if total.index in free_symbols(factor)]
    cases = set(_disjoint_events(context, total))
    return all(power > 0 and _is_chance(context, factor) for factor, power in varying) and any(
        isinstance(factor, Probability)
        and not cases.isdisjoint(conjuncts(factor.event))
        and not (factor.given and total.index in free_symbols(factor.given))
        for factor, _ in varying
    )


def _disjoint_events(context: Context, total: Iterated) -> Iterator[Term]:
    for claim in context.hypotheses.exclusions:
        for run in claim.events if isinstance(claim, Disjoint | Partition) else ():
            if isinstance(run, Run) and run.last.index == INFINITY:
                yield Event(run.first.name, total.index)
