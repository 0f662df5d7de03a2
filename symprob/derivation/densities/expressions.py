"""Formulas that hold quantities: each quantity is derived as a lemma, and its value put in."""

from __future__ import annotations

from collections.abc import Sequence

from symprob.algebra.calculus.simplifying import is_optimum
from symprob.derivation.densities.optimum import derive_optimum
from symprob.derivation.densities.working import Notebook, Working
from symprob.kernel.context import Rejected
from symprob.kernel.joint.frames import is_function
from symprob.kernel.joint.model import unsupported
from symprob.kernel.joint.reading import quantities
from symprob.kernel.proof import Chain
from symprob.terms.build import ONE, SURE
from symprob.terms.nodes import And, Family, Iterated, Odds, Probability, Statistic, Symbol, Term, Values, Weights
from symprob.terms.tree import has_quantity, subterms, walk


def expression(book: Notebook, term: Term) -> Chain:
    if (stated := next((chain for chain in book.preamble if chain.start == term != ONE), None)) is not None:
        return stated
    work = Working(book, term)
    for odds in subterms(term, Odds):
        work.apply("odds", odds.event, odds.given or SURE)
    return completed(work).done()


def derive_nested(work: Working, inner: Sequence[Term]) -> Chain:
    """A quantity with others inside it, such as E[Var(Y | X)]."""
    try:
        for function in filter(is_function, inner):
            work.apply("at-its-variable", work.book.value(function))
    except Rejected:
        raise unsupported(work.start) from None
    return completed(work.cite(_single(work.book.value(each)) for each in inner if not is_function(each))).done()


def completed(work: Working) -> Working:
    """With a lemma cited for each quantity and solved parameter in the line, and the rest worked out."""
    book = work.book
    solved = [chain for chain in book.preamble if isinstance(chain.start, Symbol) and not has_quantity(work.line)]
    if bound := [q for total in subterms(work.line, Iterated) for q in quantities(total) if is_function(q)]:
        work.apply("with-support", work.line, *map(book.value, dict.fromkeys(bound)))
    work.cite([*map(_single, map(book.value, quantities(work.line))), *solved])
    if not isinstance(work.start, Probability | Statistic):
        work.apply("simplifying", work.line, work.here.plain(work.line))
    while call := next(filter(is_optimum, walk(work.line)), None):
        if call == work.line and is_optimum(work.start):
            derive_optimum(work.integrate())
        else:
            work.cite([book.value(call) if call == work.line else _single(book.value(call))])
    return work.work_out()


def _single(chain: Chain) -> Chain:
    """Ties, tuples and families cannot be calculated with."""
    if isinstance(chain.end, Values | And | Family | Weights) or getattr(chain.end, "name", "") == "tuple":
        raise unsupported(chain.start)
    return chain
