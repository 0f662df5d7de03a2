"""A written formula as arithmetic on quantities, such as P(A | B) or E[X], whose insides are left alone."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from symprob.algebra.evaluate import constant
from symprob.terms.build import add, both, conjuncts, multiply, negate
from symprob.terms.nodes import Iterated, Name, Named, Not, Number, Odds, Probability, Relation, Span, Statistic, Term
from symprob.terms.tree import children, contains, instantiate, map_children, remembered

MOST_TERMS = 40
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
    return list(dict.fromkeys(quantity for term in terms for quantity in _quantities(term)))


@remembered
def _quantities(term: Term) -> tuple[Term, ...]:
    return tuple(part for part in parts(term) if isinstance(part, QUANTITY))


@remembered
def numeric(term: Term) -> bool:
    """Whether it is made of numbers alone."""
    return not any(isinstance(part, (Name, Named, *QUANTITY)) for part in parts(term))


def settled(term: Term) -> bool:
    """Whether nothing is left to look up or to sum: it is a number, or a formula in symbols."""
    return not contains(term, Iterated, *QUANTITY)


def is_equation(relation: Relation) -> bool:
    """Exact or rounded."""
    return relation.operator in ("=", "≈")


def complement(quantity: Probability) -> Probability:
    return Probability(negate(quantity.event), quantity.given)


def kind_of(quantity: Term) -> str:
    """`P`, `odds`, or the name of a statistic."""
    return quantity.name if isinstance(quantity, Statistic) else "odds" if isinstance(quantity, Odds) else "P"


def as_probability(density: Term) -> Probability:
    """Densities obey the product rule and Bayes' theorem just as probabilities do, so they are handled as those."""
    assert isinstance(density, Statistic)
    return Probability(both(*density.arguments), density.given)


def as_density(formula: Term) -> Term | None:
    """The way back. None if a variable has been negated as if it were an event."""
    if contains(formula, Not, Odds):
        return None
    return rewritten(
        formula, lambda p: Statistic("density", conjuncts(p.event), p.given) if isinstance(p, Probability) else None
    )


def short_range(total: Iterated) -> range | None:
    """What the index of a sum or product runs over, if that is a few whole numbers."""
    if not isinstance(total.domain, Span) or total.operator == "integral":
        return None
    low, high = constant(total.domain.low), constant(total.domain.high)
    if low is None or high is None or not 0 <= high - low < MOST_TERMS or low % 1 or high % 1:
        return None
    return range(int(low), int(high) + 1)


def term_by_term(total: Iterated, places: Iterable[int]) -> Term:
    return (multiply if total.operator == "prod" else add)(*(instantiate(total.body, total.index, i) for i in places))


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
