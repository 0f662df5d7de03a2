"""Steps beneath a sum or product: what may be taken as known of its index there."""

from __future__ import annotations

from collections.abc import Iterator

from symprob.kernel.context import Context, need
from symprob.terms.nodes import Iterated, Term
from symprob.terms.tree import children, contains, free_symbols, walk

Sums = tuple[Iterated, ...]
"""Those that a part of a line stands under, outermost first."""


def sums_around(term: Term, target: Term, sums: Sums = ()) -> Iterator[Sums]:
    """For each occurrence of the target, the sums and products that it stands under."""
    if term == target or not contains(term, Iterated):
        if target in walk(term):
            yield sums
    elif isinstance(term, Iterated):
        need(term.index != target, "an index cannot be rewritten")
        yield from sums_around(term.body, target, (*sums, term))
        yield from sums_around(term.domain, target, sums)
    else:
        for child in children(term):
            yield from sums_around(child, target, sums)


def enter(context: Context, found: list[Sums], *terms: Term) -> None:
    """An index counts as in its range only if it is so at every place found, and if nothing else is known of it."""
    ranges = [{total.index: total.domain for total in sums} for sums in found]
    context.bound = {i: domain for i, domain in ranges[0].items() if all(own.get(i) == domain for own in ranges)}
    if not any(ranges):
        return
    for sums in found:
        for depth, total in enumerate(sums):
            outer = {symbol for each in sums[:depth] for symbol in (each.index, *free_symbols(each.domain))}
            need(total.index not in outer | free_symbols(total.domain), "an index is used twice")
    partly = {index for own in ranges for index in own} - context.bound.keys()
    need(all(partly.isdisjoint(free_symbols(term)) for term in terms), "an index has two ranges in one line")
    context.unconstrained(*(index for own in ranges for index in own))
