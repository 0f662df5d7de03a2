"""Outcomes of finite variables, and what lines, tables and statistics mean in plain probabilities."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING

from msgspec.structs import replace

from symprob.algebra.diagram import MOST_OUTCOMES, OTHER, TOO_MANY
from symprob.algebra.evaluate import NotRational, constant, evaluate, truth
from symprob.kernel.conditions import conditions
from symprob.kernel.finite.families import is_joint, masses, sequences, simplest, support
from symprob.terms.build import SURE, ZERO, add, both, conjuncts, multiply, negate, number, subtract, value_term
from symprob.terms.build import probability as P
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    Call,
    Constant,
    Event,
    Family,
    If,
    Iterated,
    Label,
    Named,
    Odds,
    Power,
    Probability,
    Ratio,
    Relation,
    Span,
    Statistic,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.statements import (
    ConditionalTable,
    Distributed,
    Independent,
    Joint,
    Network,
    Value,
)
from symprob.terms.tree import children, is_event, kinds, map_children, random_names, substitute, written_out

if TYPE_CHECKING:
    from symprob.kernel.hypotheses import Hypotheses

Domains = Mapping[Term, Sequence[Value]]
Outcome = dict[Term, Value]
"""A value for each of some variables, and True or False for each of some events."""

MOST_STATEMENTS = 5_000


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
        return truth(term, lookup) if is_event(term) else simplest(evaluate(term, lookup))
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


def meaning(hypotheses: Hypotheses, claim: Term) -> list[Term]:
    """What a `~` line, a table or a network says, as Relations and Independents.

    Each holds wherever its condition is possible, and none says that it is. Raises NotRational if the claim is about
    more than finite variables, and GaveUp if it says too much to list.
    """
    found = list(islice(_meaning(hypotheses.diagram.domains, claim), MOST_STATEMENTS + 1))
    if len(found) > MOST_STATEMENTS:
        raise GaveUp(TOO_MANY(most=MOST_STATEMENTS))
    return found


def _meaning(known: Domains, claim: Term) -> Iterator[Term]:
    match claim:
        case Distributed():
            parents = parents_of(claim)
            for values in product(*(range_of(known, parent) for parent in parents)):
                case = dict(zip(parents, values, strict=True))
                distribution = put_in(claim.distribution, case)
                yield from _row(known, claim.variables, distribution, both(happening(case), claim.given))
            if claim.iid and len(claim.variables) > 1:
                yield independence_of(claim)
        case ConditionalTable(variable, parents, rows):
            for case, row in zip(assignments(known, parents), rows, strict=True):
                for value, weight in zip(known[variable], row, strict=True):
                    yield Relation(P(has_value(variable, value), happening(case)), "=", number(weight))
        case Joint():
            yield from _cells(known, claim)
        case Network(nodes, parents):
            for position, (node, own) in enumerate(zip(nodes, parents, strict=True)):
                if others := tuple(other for other in nodes[:position] if other not in own):
                    yield Independent((node, others[0] if len(others) == 1 else Values(others)), None, own)
        case _:
            raise NotRational(claim)


def _row(known: Domains, variables: Sequence[Term], distribution: Term, given: Term) -> Iterator[Relation]:
    ranges = [values_of(known, variable) for variable in variables]
    if is_joint(distribution):
        listed = False
        for values, weight in sequences(distribution, len(variables)):
            listed = True
            yield Relation(P(happening(dict(zip(variables, values, strict=True))), given), "=", weight)
        if not listed or isinstance(distribution, Family):
            total = add(*distribution.parameters[1:]) if isinstance(distribution, Family) else ZERO
            yield Relation(P(SURE, given), "=", total)
        return
    row = masses(distribution)
    for variable, possible in zip(variables, ranges, strict=True):
        for value in dict.fromkeys([*row, *possible]):
            yield Relation(P(has_value(variable, value), given), "=", row.get(value, ZERO))


def summed(weights: Sequence[Term]) -> Term:
    """A number if they all are. A million rows have few different weights."""
    total = add(*(multiply(number(times), weight) for weight, times in Counter(weights).items()))
    return add(*weights) if (value := constant(total)) is None else number(value)


def merged(weights: list[Term]) -> Term:
    return summed(weights) if len(weights) > 1 else add(*weights)


def table_total(table: Joint) -> Term:
    return summed(table.weights)


def _cells(known: Domains, table: Joint) -> Iterator[Relation]:
    """A column with an empty cell has no one distribution, so nothing is said of it."""
    full = [i for i in range(len(table.variables)) if all(row[i] is not None for row in table.rows)]
    cells: dict[Term, list[Term]] = {}
    for row, weight in zip(table.rows, table.weights, strict=True):
        outcome: Outcome = {table.variables[i]: value for i in full if (value := row[i]) is not None}
        cells.setdefault(happening(outcome), []).append(weight)
    total = table_total(table)
    for event, weights in cells.items():
        yield Relation(P(event), "=", add(*weights) if table.kind == "joint" else Ratio(add(*weights), total))
    if table.kind == "joint":
        for outcome in assignments(known, [table.variables[i] for i in full]):
            if happening(outcome) not in cells:
                yield Relation(P(happening(outcome)), "=", ZERO)


def givens(hypotheses: Hypotheses) -> dict[Relation, Term]:
    """The probabilities that `~` lines and tables give, each with its claim. The law `stated` cites them."""
    found: dict[Relation, Term] = {}
    for claim in hypotheses.claims:
        if isinstance(claim, Distributed | Joint | ConditionalTable):
            try:
                found |= {said: claim for said in meaning(hypotheses, claim) if isinstance(said, Relation)}
            except (NotRational, GaveUp):
                continue
    return found


def expanded(hypotheses: Hypotheses, term: Term) -> Term:
    """E, Var, Cov, count and sums over a variable's values, in plain probabilities. What is not finite stays."""
    try:
        found = _expanded(hypotheses, term)
    except NotRational:
        return term
    return map_children(term, lambda inner: expanded(hypotheses, inner)) if found is None else found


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
                    return multiply(table_total(table), P(both(event, given)))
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
    """The definition of E: the quantity at each outcome of its variables, times the outcome's probability."""
    names = _varying(quantity)
    terms = []
    for outcome in assignments(known, names):
        _closed(list(outcome.values()), quantity)
        value = settled(_at(quantity, outcome))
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
