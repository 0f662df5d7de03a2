"""What it takes for a term to be defined when variables may be continuous, and densities are functions."""

from __future__ import annotations

from collections.abc import Collection

from symprob.kernel.conditions import conditions, possible
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import ZERO, both, conjuncts
from symprob.terms.nodes import Odds, Probability, Relation, Statistic, Term, Variable
from symprob.terms.tree import children, free_symbols, is_event, kinds, walk


def defined(hypotheses: Hypotheses, term: Term, varying: Collection[Term] = ()) -> list[Term]:
    """A condition on a continuous value needs a positive density there, and not a positive probability.

    A function of `varying` symbols or of bare variables is meant wherever it is defined, so nothing is asked of them.
    """
    found = conditions(term)
    if not found or not (hypotheses.continuous or varying or _has_open_end(term)):
        return found
    restated = (_restated(hypotheses, each) for each in found if free_symbols(each).isdisjoint(varying))
    return [each for each in restated if each]


def _restated(hypotheses: Hypotheses, condition: Term) -> Term | None:
    match condition:
        case Relation(Probability(event, None), ">", zero) if zero == ZERO:
            parts = [part for part in conjuncts(event) if is_event(part) or part in hypotheses.diagram.domains]
            values = (part for part in parts if isinstance(part, Relation) and part.operator == "=")
            if any(hypotheses.is_continuous(name) for part in values for name in walk(part)):
                return Relation(Statistic("density", tuple(parts)), ">", ZERO)
            return possible(both(*parts)) if parts else None
    return None if _is_function(hypotheses, condition) else condition


def _has_open_end(term: Term) -> bool:
    return not kinds(term).isdisjoint((Variable, Statistic)) and any(map(_is_open_ended, walk(term)))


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
