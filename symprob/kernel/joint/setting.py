"""A quantity set against the model: what is asked, what is observed, and the factors that bear on it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from symprob.algebra.graphs import components
from symprob.kernel.joint.aggregates import aggregated
from symprob.kernel.joint.determinacy import NotDetermined, factorised
from symprob.kernel.joint.factors import CONTINUOUS, WHOLE, Factor
from symprob.kernel.joint.linearity import linear
from symprob.kernel.joint.model import Model, per_model, unsupported
from symprob.kernel.joint.reading import (
    apart_from_members,
    is_bare,
    mentioned,
    pinned,
    random_length,
    spelt_out,
    without_steps,
)
from symprob.terms.build import ONE, ZERO, both, conjuncts
from symprob.terms.nodes import (
    Call,
    Event,
    Iterated,
    Named,
    Probability,
    Record,
    Relation,
    Run,
    Statistic,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.tree import children, free_symbols, has_quantity, is_event, substitute, subterms


def _values_of(model: Model, bare: Iterable[Term], taken: Collection[Term]) -> dict[Term, Term]:
    """What each bare quantity's value is called."""
    values: dict[Term, Term] = {}
    for quantity in bare:
        if isinstance(quantity, Run):
            name = model.symbol(Variable(quantity.first.name)).name
            values[quantity] = Run(Symbol(name, quantity.first.index), Symbol(name, quantity.last.index))
        else:
            values[quantity] = model.symbol(quantity, [*taken, *values.values()])
    return values


class Setting(Record, frozen=True, dict=True):
    """The joint density of `points`, or else the expectation of `integrand` on the event `asked`, given `given`.

    All are in terms of the variables of `factors`, children first, and of those that `given` fixes. `evidence` is
    the part of the condition that is about the factors' variables, as it was written, and `context` the part that
    fixes their other parents. `arguments` are the symbols of the bare quantities before the bar, `loose` those after.
    """

    integrand: Term
    asked: tuple[Term, ...]
    points: tuple[Term, ...]
    given: tuple[Term, ...]
    factors: tuple[Factor, ...]
    evidence: tuple[Term, ...]
    context: tuple[Term, ...]
    arguments: tuple[Term, ...]
    loose: tuple[Term, ...]

    def kind(self, model: Model, variable: Term) -> str:
        return next((f.kind for f in self.factors if variable in f.variables), None) or model.kind(variable)

    def is_continuous(self, model: Model, quantity: Term) -> bool:
        return any(self.kind(model, name) == CONTINUOUS for name in mentioned(without_steps(quantity)))

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.integrand, *self.asked, *self.given, *self.points)

    @cached_property
    def variables(self) -> set[Term]:
        return {variable for factor in self.factors for variable in factor.variables}

    @property
    def fixed(self) -> dict[Term, Term]:
        """The variables that the condition gives one value each."""
        pairs = filter(None, map(pinned, self.given))
        return {name: value for name, value in reversed(list(pairs)) if isinstance(name, Variable | Event | Run)}


@per_model
def setting(model: Model, quantity: Term) -> Setting:
    """For a probability, an expectation or a density. Raises NotDetermined."""
    assert isinstance(quantity, Probability | Statistic)
    density = isinstance(quantity, Statistic) and quantity.name == "density"
    before = [part for each in children(quantity)[: -1 if quantity.given else None] for part in conjuncts(each)]
    written = list(conjuncts(quantity.given))
    loose = _values_of(model, filter(is_bare, written), free_symbols(quantity))
    arguments = _values_of(
        model, filter(is_bare, before if density else ()), {*free_symbols(quantity), *loose.values()}
    )
    head, given = (
        [spelt_out(model.solved(Relation(part, "=", values[part]) if part in values else part)) for part in parts]
        for parts, values in ((before, arguments), (written, loose))
    )
    query: Term = Values((Values(tuple(head)), Values(tuple(given))))
    query = substitute(query, apart_from_members(query))
    if has_quantity(query):
        raise unsupported(quantity)
    if any(map(random_length, names := mentioned(query))) and not _is_a_random_sum(model, names):
        raise unsupported(quantity)
    fixed = {pair[0] for pair in map(pinned, given) if pair}
    factors = factorised(model, names, fixed, given)
    query, factors = aggregated(model.scope, query, factors)
    factors = [replace(f, stands_for=tuple(_as_written(each, quantity) for each in f.stands_for)) for f in factors]
    head, given = (children(each) for each in children(query))
    fixed = {pair[0] for pair in map(pinned, given) if pair}
    kept = _bearing(factors, mentioned(*head), given, fixed)
    own = {variable for factor in kept for variable in factor.variables}
    parents = {parent for factor in kept for parent in factor.parents} | set(mentioned(*head))
    evidence = [i for i, part in enumerate(given) if not own.isdisjoint(mentioned(part))]
    parents |= {name for i in evidence for name in mentioned(given[i])}
    context = [i for i, part in enumerate(given) if i not in evidence and not parents.isdisjoint(mentioned(part))]
    expectation = isinstance(quantity, Statistic) and not density
    return Setting(
        head[0] if expectation else ONE,
        tuple(head) if isinstance(quantity, Probability) else (),
        tuple(head) if density else (),
        tuple(given[i] for i in sorted(evidence + context)),
        tuple(kept),
        tuple(written[i] for i in evidence),
        tuple(written[i] for i in context),
        tuple(arguments.values()),
        tuple(loose.values()),
    )


def _is_a_random_sum(model: Model, names: Sequence[Term]) -> bool:
    """Whether they are just X_1..X_N, with N a count that is independent of the terms, as Wald's identity needs."""
    match names:
        case [Run(Variable(_, first), Variable(_, Variable() as count)) as run] if first == ONE:
            own, terms, value = model.factor(count), model.factor(run), Symbol(" n")
            if not own or own.kind != WHOLE or not terms or terms.parents:
                return False
            regions = (substitute(piece.region, {count: value}) for piece in own.pieces)
            with suppress(NotDetermined):
                factorised(model, [run, count], set(), ())
                return not any(model.scope.possible(both(region, Relation(value, "<", ZERO))) for region in regions)
    return False


def _as_written(aggregate: Term, quantity: Term) -> Term:
    """It goes by its `let` name, or as the mean or the sum that it was written as."""
    names = (part for part in subterms(quantity, Named, Call, Iterated) if not is_event(part))
    return next((name for name in names if linear(spelt_out(name)) == linear(aggregate)), aggregate)


def linked_groups(factors: Sequence[Factor], ties: Sequence[Sequence[Term]], fixed: Iterable[Term]) -> list[set[Term]]:
    """The variables that are not fixed, in groups that no factor and no tie joins."""
    known = set(fixed)
    cliques = [set(clique) - known for clique in (*(factor.variables + factor.parents for factor in factors), *ties)]
    return [set().union(*group) for group in components(filter(None, cliques), lambda clique: clique)]


def _bearing(factors: list[Factor], targets: list[Term], given: Sequence[Term], fixed: set[Term]) -> list[Factor]:
    """The factors that do not cancel between the joint and the condition, with any that lie below them."""
    groups = linked_groups(factors, [targets, *map(mentioned, given)], fixed)
    reached = {variable for group in groups if not group.isdisjoint(targets) for variable in group}
    while True:
        kept = [factor for factor in factors if not reached.isdisjoint(factor.variables + factor.parents)]
        own = {variable for factor in kept for variable in factor.variables}
        touched = own.union(*(factor.parents for factor in kept))
        wider = reached.union(own, *(group for group in groups if not group.isdisjoint(touched)))
        if wider == reached:
            return kept
        reached = wider
