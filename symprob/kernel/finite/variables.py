"""Outcomes of finite variables, and the values of terms in them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from symprob.algebra.diagram import MOST_OUTCOMES, OTHER, TOO_MANY
from symprob.algebra.evaluate import NotRational, constant, evaluate, truth
from symprob.kernel.conditions import conditions
from symprob.kernel.finite.families import int_if_whole
from symprob.terms.build import SURE, add, both, multiply, negate, number, value_term
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    Call,
    Constant,
    Event,
    Iterated,
    Label,
    Named,
    Odds,
    Power,
    Probability,
    Relation,
    Statistic,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.statements import (
    Distributed,
    Independent,
    Value,
)
from symprob.terms.tree import is_event, kinds, map_children, random_names, written_out

if TYPE_CHECKING:
    pass

Domains = Mapping[Term, Sequence[Value]]
Outcome = dict[Term, Value]
"""A value for each of some variables, and True or False for each of some events."""


def values_of(known: Domains, name: Term) -> Sequence[Value]:
    """Raises NotRational for a variable that is not finite."""
    if isinstance(name, Event):
        return (True, False)
    if name not in known:
        raise NotRational(name)
    return known[name]


def assignments(known: Domains, names: Sequence[Term]) -> Iterator[Outcome]:
    """Each combination of values, the last name's fastest."""
    ranges = [values_of(known, name) for name in names]
    if prod(map(len, ranges)) > MOST_OUTCOMES:
        raise GaveUp(TOO_MANY(most=MOST_OUTCOMES))
    return (dict(zip(names, values, strict=True)) for values in product(*ranges))


def value_at(term: Term, outcome: Mapping[Term, Value]) -> Value:
    """A quantity's value, or an event's truth. Raises NotRational if the outcome does not settle it."""

    def lookup(atom: Term) -> Value:
        if atom not in outcome or outcome[atom] == OTHER:
            raise NotRational(atom)
        return outcome[atom]

    try:
        return truth(term, lookup) if is_event(term) else int_if_whole(evaluate(term, lookup))
    except (TypeError, AttributeError, ZeroDivisionError):
        raise NotRational(term) from None
    except NotRational as fault:
        if is_event(term) and isinstance(fault.args[0], Call | Constant | Power):
            return _irrational_truth(put_in(term, outcome))
        raise


def _irrational_truth(statement: Term) -> bool:
    """As in abs(X - 2) <= sqrt(5), once X has its value."""
    if not kinds(statement).isdisjoint((Symbol, Variable, Event, Label, Probability, Odds, Statistic)):
        raise NotRational(statement)
    from symprob.algebra.exact import decided

    if not all(map(decided, conditions(statement))) or (holds := decided(statement)) is None:
        raise NotRational(statement)
    return holds


def has_value(term: Term, value: Value) -> Term:
    """The event that a quantity has this value, or that an event has this truth."""
    if is_event(term):
        return term if value else negate(term)
    return Relation(term, "=", value_term(value))


def happening(outcome: Mapping[Term, Value]) -> Term:
    return both(*(has_value(term, value) for term, value in outcome.items()))


def unrolled(term: Term) -> Term:
    """sum(X_i, i = 1..3) as X_1 + X_2 + X_3, and a product likewise. Any other term stays."""
    if not isinstance(term, Iterated) or (parts := written_out(term)) is None:
        return term
    return add(*parts) if term.operator == "sum" else multiply(*parts)


def put_in(term: Term, outcome: Mapping[Term, Value]) -> Term:
    """The term with values in place of variables, and the sure or the impossible event in place of events."""

    def visit(term: Term) -> Term:
        if (term := unrolled(term)) in outcome:
            return has_value(SURE, outcome[term]) if is_event(term) else value_term(outcome[term])
        if isinstance(term, Named) and any(name in outcome for name in random_names(term)):
            return visit(term.definition)
        return map_children(term, visit)

    return visit(term) if outcome else term


def range_of(known: Domains, term: Term) -> Sequence[Value]:
    """The values that a quantity can have."""
    if isinstance(term, Variable | Event):
        return values_of(known, term)
    return ordered(value_at(term, outcome) for outcome in assignments(known, random_names(term)))


def ordered(values: Iterable[Value]) -> Sequence[Value]:
    """Each once: numbers by size, and words as they came."""
    found = tuple(dict.fromkeys(values))
    numbers = [value for value in found if not isinstance(value, str)]
    return tuple(sorted(numbers, key=size_key)) if len(numbers) == len(found) else found


def size_key(value: Fraction | int) -> tuple[int, Fraction | int]:
    """Fractions are slow to compare, so a whole number goes first and settles nearly every pair."""
    return (value.numerator << 32) // value.denominator, value


def parents_of(line: Distributed) -> tuple[Term, ...]:
    """What the line holds given each value of: the bare variables after its bar, and any others in its parameters."""
    inside = set(random_names(*line.parents))
    return (*line.parents, *(name for name in random_names(line.distribution) if name not in inside))


def independence_of(line: Distributed) -> Independent:
    """What `iid` says."""
    return Independent(line.variables, line.given, parents_of(line))


def total_weight(weights: Sequence[Term]) -> Term:
    """A number if they all are. A million rows have few different weights."""
    total = add(*(multiply(number(times), weight) for weight, times in Counter(weights).items()))
    return add(*weights) if (value := constant(total)) is None else number(value)


def merged(weights: list[Term]) -> Term:
    """The total, in which a single weight keeps its spelling."""
    return total_weight(weights) if len(weights) > 1 else add(*weights)
