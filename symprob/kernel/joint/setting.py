"""A quantity set against the model: what is asked, what is observed, and the factors that bear on it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from typing import Any, TypeVar, cast

from msgspec.structs import replace

from symprob.algebra.calculus.kinks import pieces, whole
from symprob.algebra.evaluate import constant
from symprob.algebra.tidy import tidy
from symprob.kernel.joint.aggregates import aggregated, linear, run_of
from symprob.kernel.joint.determinacy import factorised
from symprob.kernel.joint.factors import CONTINUOUS, INDEX, WHOLE, Factor, has_quantity
from symprob.kernel.joint.model import Model, unsupported
from symprob.terms.build import IMPOSSIBLE, ONE, SURE, add, conjuncts, multiply, number, subtract
from symprob.terms.nodes import (
    Call,
    Do,
    Event,
    Iterated,
    Named,
    Negative,
    Not,
    Probability,
    Product,
    Ratio,
    Record,
    Relation,
    Run,
    Span,
    Statistic,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.tree import (
    children,
    free_symbols,
    instantiate,
    is_event,
    map_children,
    random_names,
    substitute,
    walk,
)

Function = TypeVar("Function", bound=Callable[..., Any])
MOST_WRITTEN_OUT = 2000


def remembered(function: Function) -> Function:
    """For a function of a model and terms: the model keeps its results, so that a replay costs little."""

    @wraps(function)
    def recall(model: Model, *arguments: Any) -> Any:
        key = (function, *arguments)
        if key not in model.memory:
            model.memory[key] = function(model, *arguments)
        return model.memory[key]

    return cast(Function, recall)


def opened(term: Term) -> Term:
    """Without `let` names and means, and with sums over so many variables written out."""
    match term:
        case Named(_, definition):
            return opened(definition)
        case Call("mean", (Run(first, last),)) if first.index and last.index and isinstance(first, Variable):
            total = Iterated("sum", Variable(first.name, INDEX), INDEX, Span(first.index, last.index))
            return Ratio(total, tidy(add(last.index, Negative(first.index), ONE)))
        case Call("mean", values) if random_names(term):
            return Ratio(add(*map(opened, values)), number(len(values)))
        case Iterated("sum" | "prod" as kind, body, index, Span(low, high)) if random_names(body):
            start, end = constant(low), constant(high)
            if start is not None and end is not None and 0 < end - start < MOST_WRITTEN_OUT:
                parts = tuple(opened(instantiate(body, index, i)) for i in range(int(start), int(end) + 1))
                return add(*parts) if kind == "sum" else Product(parts)
        case Call("mod", (a, m)) if random_names(a):
            return opened(subtract(a, multiply(m, Call("floor", (Ratio(a, m),)))))
        case Do():
            raise unsupported(term)
    return map_children(term, opened)


def mentioned(*terms: Term) -> list[Term]:
    """The variables, events and runs, each once."""

    def visit(term: Term) -> Iterator[Term]:
        if isinstance(term, Variable | Event) or (isinstance(term, Run) and isinstance(term.first, Variable)):
            yield term
        elif run := run_of(term):
            yield run
        elif isinstance(term, Iterated | Run) and random_names(term):
            raise unsupported(term)
        else:
            for child in children(term):
                yield from visit(child)

    return list(dict.fromkeys(name for term in terms for name in visit(term)))


def is_bare(part: Term) -> bool:
    """Whether a part of a list is a quantity, such as X or X_1..X_n, and not an event."""
    return not is_event(part)


def value_of(model: Model, quantity: Term, taken: Iterable[Term]) -> Term:
    """What a bare quantity's value is called."""
    if isinstance(quantity, Run):
        name = model.symbol(Variable(quantity.first.name)).name
        return Run(Symbol(name, quantity.first.index), Symbol(name, quantity.last.index))
    return model.symbol(quantity, taken)


def pinned(part: Term) -> tuple[Term, Term] | None:
    """The quantity that an event gives one value, and that value."""
    match part:
        case Event():
            return part, SURE
        case Not(Event() as event):
            return event, IMPOSSIBLE
        case Relation(left, "=", right) if bool(random_names(left)) != bool(random_names(right)):
            return (left, right) if random_names(left) else (right, left)
    return None


class Setting(Record, frozen=True):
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

    @property
    def fixed(self) -> dict[Term, Term]:
        """The variables that the condition gives one value each."""
        pairs = filter(None, map(pinned, self.given))
        return {name: value for name, value in reversed(list(pairs)) if isinstance(name, Variable | Event | Run)}


@remembered
def setting(model: Model, quantity: Term) -> Setting:
    """For a probability, an expectation or a density. Raises NotDetermined."""
    assert isinstance(quantity, Probability | Statistic)
    density = isinstance(quantity, Statistic) and quantity.name == "density"
    before = [part for each in children(quantity)[: -1 if quantity.given else None] for part in conjuncts(each)]
    written = list(conjuncts(quantity.given))
    taken: list[Term] = list(free_symbols(quantity))

    def explicit(part: Term, named: list[Term]) -> Term:
        if is_bare(part):
            named.append(value := value_of(model, part, taken))
            taken.append(value)
            part = Relation(part, "=", value)
        return opened(model.solved(part))

    arguments: list[Term] = []
    loose: list[Term] = []
    head = [explicit(part, arguments) if density else opened(model.solved(part)) for part in before]
    given = [explicit(part, loose) for part in written]
    query = Values((Values(tuple(head)), Values(tuple(given))))
    if has_quantity(query):
        raise unsupported(quantity)
    fixed = {pair[0] for pair in map(pinned, given) if pair}
    names = mentioned(query)
    factors = factorised(model, names, fixed, given)
    query, factors = aggregated(model.scope, query, factors)
    factors = [_with_name(factor, quantity) for factor in factors]
    head, given = (children(each) for each in query.members)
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
        tuple(arguments),
        tuple(loose),
    )


def _with_name(factor: Factor, quantity: Term) -> Factor:
    """An aggregate goes by its `let` name, or as the mean or the sum that it was written as."""
    names = (part for part in walk(quantity) if isinstance(part, Named | Call | Iterated) and not is_event(part))
    same = (name for name in names if factor.stands_for and linear(opened(name)) == linear(factor.stands_for))
    return replace(factor, stands_for=next(same, factor.stands_for))


def components(factors: Sequence[Factor], ties: Sequence[Sequence[Term]], fixed: Iterable[Term]) -> list[set[Term]]:
    """The variables that are not fixed, in groups that no factor and no tie joins."""
    groups: list[set[Term]] = []
    for clique in (*(factor.variables + factor.parents for factor in factors), *ties):
        group = set(clique).difference(fixed)
        touching = [other for other in groups if other & group]
        groups = [other for other in groups if other not in touching] + [group.union(*touching)] * bool(group)
    return groups


def _bearing(factors: list[Factor], targets: list[Term], given: Sequence[Term], fixed: set[Term]) -> list[Factor]:
    """The factors that do not cancel between the joint and the condition, with any that lie below them."""
    groups = components(factors, [targets, *map(mentioned, given)], fixed)
    reached = {variable for group in groups if not group.isdisjoint(targets) for variable in group}
    while True:
        kept = [factor for factor in factors if not reached.isdisjoint(factor.variables + factor.parents)]
        own = {variable for factor in kept for variable in factor.variables}
        touched = own.union(*(factor.parents for factor in kept))
        wider = reached.union(own, *(group for group in groups if not group.isdisjoint(touched)))
        if wider == reached:
            return kept
        reached = wider


def whole_symbols(model: Model, term: Term) -> list[Term]:
    """That each symbol is a whole number which a whole-number variable is compared with, as n is in X > n."""
    comparisons = (part for part in walk(term) if isinstance(part, Relation) and part.operator != "in")
    symbols = {symbol for part in comparisons if _is_about_counts(model, part) for symbol in free_symbols(part)}
    return [whole(symbol) for symbol in sorted(symbols - model.parameters, key=repr) if not symbol.index]


def _is_about_counts(model: Model, comparison: Relation) -> bool:
    """Whether it is linear in whole-number variables and in symbols, with whole coefficients."""
    if has_quantity(comparison) or not random_names(comparison) or Run in map(type, walk(comparison)):
        return False
    symbols: dict[Term, Term] = {symbol: Variable(f" {symbol.name}") for symbol in free_symbols(comparison)}
    form = linear(substitute(opened(add(comparison.left, Negative(comparison.right))), symbols)) if symbols else {}
    weights = map(constant, form.values())
    variables = [part for part in form if part != ONE and part not in symbols.values()]
    counts = all(
        part in steps(part) or (isinstance(part, Variable) and model.kind(part) == WHOLE) for part in variables
    )
    return counts and all(weight is not None and weight.denominator == 1 for weight in weights)


def is_continuous(model: Model, found: Setting, quantity: Term) -> bool:
    return any(found.kind(model, name) == CONTINUOUS for name in mentioned(without_steps(quantity)))


def steps(*terms: Term) -> list[Call]:
    """Where something random is rounded down."""
    calls = (part for term in terms for part in walk(term) if isinstance(part, Call) and part.name == "floor")
    return list(dict.fromkeys(filter(random_names, calls)))


def without_steps(quantity: Term) -> Term:
    """With a whole number for each part that is rounded down."""
    return substitute(quantity, dict.fromkeys(steps(quantity), ONE))


def is_atom(quantity: Term, value: Term) -> bool:
    """Whether the quantity has the value on a whole piece, as min(X, 5) has 5: then that is an ordinary event."""
    sides = (children(pair) for _, pair in pieces(Values((quantity, value))))
    return any(a == b or constant(subtract(a, b)) == 0 for a, b in sides)
