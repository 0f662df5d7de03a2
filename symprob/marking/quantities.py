"""A written formula as arithmetic on quantities, such as P(A | B) or E[X], whose insides are left alone."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from symprob.terms.build import both, conjuncts
from symprob.terms.nodes import Iterated, Name, Named, Not, Number, Odds, Probability, Statistic, Term
from symprob.terms.tree import children, map_children, walk

QUANTITY = (Probability, Odds, Statistic)
WHOLE = (Number, Name, Named, *QUANTITY)


def parts(term: Term) -> list[Term]:
    """Each subterm that is not inside a quantity or a name, parents first."""
    found, stack = [], [term]
    while stack:
        found.append(term := stack.pop())
        if not isinstance(term, WHOLE):
            stack += reversed(children(term))
    return found


def quantities(*terms: Term) -> list[Term]:
    return list(dict.fromkeys(part for term in terms for part in parts(term) if isinstance(part, QUANTITY)))


@lru_cache(maxsize=1024)
def numeric(term: Term) -> bool:
    """Whether it is made of numbers alone."""
    return not any(isinstance(part, (Name, Named, *QUANTITY)) for part in parts(term))


@lru_cache(maxsize=1024)
def settled(term: Term) -> bool:
    """Whether nothing is left to look up or to sum: it is a number, or a formula in symbols."""
    return not any(isinstance(part, (Iterated, *QUANTITY)) for part in walk(term))


def kind_of(quantity: Term) -> str:
    """`P`, `odds`, or the name of a statistic."""
    return quantity.name if isinstance(quantity, Statistic) else "odds" if isinstance(quantity, Odds) else "P"


def as_probability(density: Term) -> Probability:
    """Densities obey the product rule and Bayes' theorem just as probabilities do, so they are handled as those."""
    assert isinstance(density, Statistic)
    return Probability(both(*density.arguments), density.given)


def as_density(formula: Term) -> Term | None:
    """The way back. None if a variable has been negated as if it were an event."""
    if any(isinstance(part, Not | Odds) for part in walk(formula)):
        return None
    return rewritten(
        formula, lambda p: Statistic("density", conjuncts(p.event), p.given) if isinstance(p, Probability) else None
    )


def rewritten(term: Term, change: Callable[[Term], Term | None]) -> Term:
    """With each outermost part for which `change` has an answer replaced. Brackets stay as they were."""
    found = change(term)
    if found is not None:
        return found
    if isinstance(term, WHOLE):
        return term
    return map_children(term, lambda child: rewritten(child, change))


def replaced(term: Term, replacements: Mapping[Term, Term]) -> Term:
    return rewritten(term, replacements.get)


def replaced_at(term: Term, replacements: Iterable[tuple[Term, Term]]) -> Term:
    """The same number may be right in one place and wrong in another, so these parts are known by identity."""
    places = {id(part): replacement for part, replacement in replacements}
    return rewritten(term, lambda part: places.get(id(part)))
