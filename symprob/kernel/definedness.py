"""What it takes for a term to be defined when variables may be continuous, and densities are functions."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from symprob.kernel.conditions import conditions, possible, possible_event
from symprob.terms.build import SURE, ZERO, both, conjuncts
from symprob.terms.nodes import Do, Odds, Probability, Relation, Statistic, Term, Variable
from symprob.terms.tree import children, contains, free_symbols, is_event, walk

if TYPE_CHECKING:
    from symprob.kernel.hypotheses import Hypotheses


def defined(hypotheses: Hypotheses, term: Term, varying: Collection[Term] = ()) -> list[Term]:
    """A condition on a continuous value needs a positive density there, and not a positive probability.

    A function of `varying` symbols or of bare variables is meant wherever it is defined, so nothing is asked of them.
    """
    found = conditions(term)
    if not found or not (hypotheses.continuous or varying or _has_open_end(term)):
        return found
    restated = (_restated(hypotheses, each) for each in found if free_symbols(each).isdisjoint(varying))
    return [each for each in restated if each]


def is_ordinary(hypotheses: Hypotheses, given: Term | None) -> bool:
    """Whether a condition is an event: no intervention, bare variable or single value of a continuous one."""
    if given is None or not contains(given, Variable, Do):
        return True
    return not contains(given, Do) and defined(hypotheses, Probability(SURE, given)) == [possible(given)]


def _restated(hypotheses: Hypotheses, condition: Term) -> Term | None:
    event = possible_event(condition)
    if event is None:
        return None if _is_function(hypotheses, condition) else condition
    parts = [part for part in conjuncts(event) if is_event(part) or part in hypotheses.diagram.domains]
    values = (part for part in parts if isinstance(part, Relation) and part.operator == "=")
    if any(hypotheses.is_continuous(name) for part in values for name in walk(part)):
        return Relation(Statistic("density", tuple(parts)), ">", ZERO)
    return possible(both(*parts)) if parts else None


def _has_open_end(term: Term) -> bool:
    return contains(term, Variable, Statistic) and any(map(_is_open_ended, walk(term)))


def _is_open_ended(term: Term) -> bool:
    """Whether it is about a density, or is given the value of a bare variable."""
    bare = isinstance(term, Probability | Statistic) and not all(map(is_event, conjuncts(term.given)))
    return bare or (isinstance(term, Statistic) and term.name == "density")


def _is_function(hypotheses: Hypotheses, term: Term) -> bool:
    if isinstance(term, Probability | Odds | Statistic):
        before = term.arguments if isinstance(term, Statistic) and term.name == "density" else ()
        return not all(map(is_event, (*before, *conjuncts(term.given))))
    if isinstance(term, Variable):
        return term not in hypotheses.diagram.domains
    return any(_is_function(hypotheses, child) for child in children(term))
