"""Means, variances, counts and sums over values, written out in plain probabilities."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from symprob.algebra.diagram import OTHER
from symprob.algebra.evaluate import NotRational, constant, rational_truth
from symprob.kernel.conditions import conditions, possible_event
from symprob.kernel.finite.families import support
from symprob.kernel.finite.variables import (
    Domains,
    Outcome,
    assignments,
    happening,
    has_value,
    put_in,
    range_of,
    total_weight,
    unrolled,
    value_at,
)
from symprob.terms.build import add, both, conjuncts, multiply, number, subtract, value_term
from symprob.terms.build import probability as P
from symprob.terms.nodes import (
    Event,
    If,
    Iterated,
    Label,
    Named,
    Power,
    Probability,
    Span,
    Statistic,
    Term,
    Values,
    Variable,
)
from symprob.terms.statements import (
    Joint,
    Value,
)
from symprob.terms.tree import children, is_event, map_children, random_names, substitute, subterms

if TYPE_CHECKING:
    from symprob.kernel.hypotheses import Hypotheses


def expanded(hypotheses: Hypotheses, term: Term) -> Term:
    """E, Var, Cov, count and sums over a variable's values, in plain probabilities. What is not finite stays."""
    try:
        found = _expanded(hypotheses, term)
    except NotRational:
        return term
    return map_children(term, lambda inner: expanded(hypotheses, inner)) if found is None else found


def cases_needed(hypotheses: Hypotheses, term: Term) -> list[Term]:
    """Written out, E[E[Y | X]] needs P(X = x) > 0 for every x, although it is defined without that."""
    if not any(map(_conditioned_on, subterms(term, Statistic))):
        return []
    own = conditions(term)
    return [c for c in dict.fromkeys(conditions(expanded(hypotheses, term))) if possible_event(c) and c not in own]


def _expanded(hypotheses: Hypotheses, term: Term) -> Term | None:
    known = hypotheses.diagram.domains
    match term:
        case Statistic(_, _, Term() as given) if not is_event(given):
            raise NotRational(term)
        case Statistic("E", (quantity,), given):
            return expanded(hypotheses, weighted_sum(known, quantity, given))
        case Statistic("Var" | "Cov"):
            return expanded(hypotheses, by_moments(term))
        case Statistic("count", (event,), given):
            names = set(random_names(term))
            for table in hypotheses.claims:
                if isinstance(table, Joint) and table.kind != "joint" and names <= set(table.variables):
                    return multiply(total_weight(table.weights), P(both(event, given)))
        case Iterated("sum" | "prod" as operator, body, index, domain) if not isinstance(domain, Span):
            values = support(domain) if isinstance(domain, Values) else _closed(range_of(known, domain), domain)
            terms = [expanded(hypotheses, substitute(body, {index: value_term(value)})) for value in values]
            return add(*terms) if operator == "sum" else multiply(*terms)
    return None


def _closed(values: Sequence[Value], term: Term) -> Sequence[Value]:
    if OTHER in values:
        raise NotRational(term)
    return values


def by_moments(statistic: Statistic) -> Term:
    """Var(X) = E[X²] − E[X]², and Cov(X, Y) = E[XY] − E[X] E[Y]."""
    means = [Statistic("E", (argument,), statistic.given) for argument in statistic.arguments]
    if statistic.name == "Var":
        square = Power(statistic.arguments[0], number(2))
        return subtract(Statistic("E", (square,), statistic.given), Power(means[0], number(2)))
    return subtract(Statistic("E", (multiply(*statistic.arguments),), statistic.given), multiply(*means))


def weighted_sum(known: Domains, quantity: Term, given: Term | None) -> Term:
    """The definition of E: the quantity at each outcome of its variables, times the outcome's probability.

    Raises NotRational if the quantity is undefined at an outcome that the condition allows.
    """
    names = _varying(quantity)
    terms = []
    for outcome in assignments(known, names):
        _closed(list(outcome.values()), quantity)
        value = settled(_at(quantity, outcome))
        if names and any(rational_truth(needed) is False for needed in conditions(value)):
            if any(set(random_names(p)) <= set(names) and not value_at(p, outcome) for p in conjuncts(given)):
                continue
            raise NotRational(quantity)
        if len(names) < 2 or constant(value) != 0:
            terms.append(multiply(value, P(happening(outcome), given)) if names else value)
    return add(*terms)


def settled(term: Term) -> Term:
    """A number with each `if` decided that can be. Raises NotRational for a value that is a word."""
    if isinstance(term, Probability | Statistic):
        return term
    if isinstance(term, If):
        try:
            holds = value_at(term.condition, {})
        except NotRational:
            return term
        return settled(term.then if holds else term.otherwise)
    if isinstance(term, Label) or is_event(term):
        raise NotRational(term)
    return map_children(term, settled)


def _conditioned_on(term: Statistic | Probability) -> list[Term]:
    """E[Y | X] is a function of X; E[Y | X = 1] is a number."""
    return [part for part in conjuncts(term.given) if not is_event(part)]


def _varying(term: Term) -> list[Term]:
    if isinstance(term, Statistic | Probability):
        return random_names(*_conditioned_on(term))
    if isinstance(term := unrolled(term), Variable | Event):
        return [term]
    return list(dict.fromkeys(name for child in children(term) for name in _varying(child)))


def _at(term: Term, outcome: Outcome) -> Term:
    if isinstance(term, Statistic | Probability):
        bare = _conditioned_on(term)
        parts = [has_value(p, value_at(p, outcome)) if p in bare else p for p in conjuncts(term.given)]
        return replace(term, given=both(*parts)) if bare else term
    if is_event(term := unrolled(term)) or isinstance(term, Variable):
        return put_in(term, outcome)
    if isinstance(term, Named):
        return _at(term.definition, outcome)
    return map_children(term, lambda inner: _at(inner, outcome))
