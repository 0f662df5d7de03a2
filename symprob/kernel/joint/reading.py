"""What a question says of its variables: which it mentions, which it fixes, and which take whole values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, takewhile

from msgspec.structs import replace

from symprob.algebra.calculus.kinks import pieces
from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import length
from symprob.kernel.joint.factors import CONTINUOUS, INDEX, LISTED, WHOLE
from symprob.kernel.joint.linearity import linear
from symprob.kernel.joint.model import Model, position, unsupported
from symprob.terms.build import IMPOSSIBLE, ONE, SURE, add, both, in_integers, multiply, number, subtract
from symprob.terms.nodes import (
    Call,
    Do,
    Event,
    If,
    Iterated,
    Named,
    Negative,
    Not,
    Number,
    Power,
    Probability,
    Product,
    Ratio,
    Relation,
    Run,
    Span,
    Statistic,
    Sum,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.tree import (
    children,
    contains,
    free_symbols,
    has_quantity,
    instantiate,
    is_event,
    map_children,
    outermost,
    random_names,
    substitute,
    subterms,
    walk,
)


def run_of(term: Term) -> Run | None:
    """The run that a sum over a plate, or the least or greatest of a run, is about."""
    match term:
        case Iterated("sum", Variable(name, index), bound, Span(low, high)) if index == bound:
            return Run(Variable(name, low), Variable(name, high))
        case Call("min" | "max", (Run(Variable(), _) as run,)):
            return run
    return None


MOST_WRITTEN_OUT = 2000


def spelt_out(term: Term) -> Term:
    """Without `let` names and means, and with sums over so many variables written out."""
    match term:
        case Named(_, definition):
            return spelt_out(definition)
        case Call("mean", (Run(first, last),)) if first.index and last.index and isinstance(first, Variable):
            span = Span(first.index, last.index)
            return Ratio(Iterated("sum", Variable(first.name, INDEX), INDEX, span), length(span))
        case Call("mean", values) if random_names(term):
            return Ratio(add(*map(spelt_out, values)), number(len(values)))
        case Iterated("sum" | "prod" as kind, body, index, Span(low, high)) if random_names(body):
            start, end = constant(low), constant(high)
            if start is not None and end is not None and 0 < end - start < MOST_WRITTEN_OUT:
                parts = tuple(spelt_out(instantiate(body, index, i)) for i in range(int(start), int(end) + 1))
                return add(*parts) if kind == "sum" else Product(parts)
        case Call("mod", (a, m)) if random_names(a):
            return spelt_out(subtract(a, multiply(m, Call("floor", (Ratio(a, m),)))))
        case Do():
            raise unsupported(term)
    return map_children(term, spelt_out)


def mentioned(*terms: Term) -> list[Term]:
    """The variables, events and runs, each once."""

    def visit(term: Term) -> Iterator[Term]:
        if isinstance(term, Variable | Event) and term.index and random_names(term.index):
            raise unsupported(term)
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


def random_length(name: Term) -> bool:
    """Whether it is a run such as X_1..X_N, with a variable at one of its ends."""
    return isinstance(name, Run) and bool(random_names(name.first.index, name.last.index))


def is_bare(part: Term) -> bool:
    """Whether a part of a list is a quantity, such as X or X_1..X_n, and not an event."""
    return not is_event(part)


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


def presumed(model: Model, term: Term) -> list[Term]:
    """That a symbol is whole if a count is compared with it, as in X > n; that a run is long enough."""
    comparisons = (part for part in subterms(term, Relation) if part.operator != "in")
    symbols = {symbol for part in comparisons if _is_about_counts(model, part) for symbol in free_symbols(part)}
    whole = [in_integers(symbol) for symbol in sorted(symbols - model.parameters, key=repr) if not symbol.index]
    rests = (rest.domain for total in apart_from_members(term).values() for rest in subterms(total, Iterated))
    paired = (place[1] for run in subterms(term, Run) if both_extremes(term, run) and (place := position(run)))
    several = (Relation(span.high, ">", span.low) for span in paired)
    return [*whole, *(Relation(rest.high, ">=", rest.low) for rest in rests if isinstance(rest, Span)), *several]


def both_extremes(term: Term, run: Run) -> list[Call]:
    """The least and the greatest of a run of variables, if the term has both."""
    calls = [Call(name, (run,)) for name in ("min", "max")]
    return calls if isinstance(run.first, Variable) and set(calls) <= set(walk(term)) else []


def apart_from_members(term: Term) -> dict[Term, Term]:
    """Each sum over a run whose first members are named by themselves too, as those plus the sum of the rest."""
    if not contains(term, Iterated, Run):
        return {}
    term = spelt_out(term)
    found: dict[Term, Term] = {}
    for total in subterms(term, Iterated):
        match total.domain:
            case Span(Number(low), high) if run_of(total):
                members = (instantiate(total.body, total.index, i) for i in count(int(low)))
                if named := list(takewhile(subterms(term, Variable).__contains__, members)):
                    found[total] = add(*named, replace(total, domain=Span(number(low + len(named)), high)))
    return found


def _is_about_counts(model: Model, comparison: Relation) -> bool:
    """Whether it is linear in whole-number variables and in symbols, with whole coefficients."""
    if has_quantity(comparison) or not random_names(comparison) or contains(comparison, Run):
        return False
    symbols: dict[Term, Term] = {symbol: Variable(f" {symbol.name}") for symbol in free_symbols(comparison)}
    form = linear(substitute(spelt_out(add(comparison.left, Negative(comparison.right))), symbols)) if symbols else {}
    weights = map(constant, form.values())
    variables = [part for part in form if part != ONE and part not in symbols.values()]
    counts = all(
        part in random_floors(part) or (isinstance(part, Variable) and model.kind(part) == WHOLE) for part in variables
    )
    return counts and all(weight is not None and weight.denominator == 1 for weight in weights)


def random_floors(*terms: Term) -> list[Call]:
    """Where something random is rounded down."""
    calls = (part for term in terms for part in subterms(term, Call) if part.name == "floor")
    return list(dict.fromkeys(filter(random_names, calls)))


def without_steps(quantity: Term) -> Term:
    """With a whole number for each part that is rounded down."""
    return substitute(quantity, dict.fromkeys(random_floors(quantity), ONE))


def is_atom(quantity: Term, value: Term) -> bool:
    """Whether the quantity has the value on a whole piece, as min(X, 5) has 5: then that is an ordinary event."""
    sides = (children(pair) for _, pair in pieces(Values((quantity, value))))
    return any(a == b or constant(subtract(a, b)) == 0 for a, b in sides)


def density(arguments: Sequence[Term], *given: Term | None) -> Statistic:
    condition = both(*given)
    return Statistic("density", tuple(arguments), None if condition == SURE else condition)


def quantities(term: Term) -> list[Probability | Statistic]:
    return outermost(term, Probability, Statistic)


def symbols_of(values: Sequence[Term]) -> tuple[Symbol, ...]:
    return tuple(value for value in values if isinstance(value, Symbol))


def takes_whole_values(model: Model, quantity: Term) -> bool:
    match quantity:
        case Call("floor"):
            return True
        case Variable() | Run():
            values = map(constant, model.listed(quantity) if model.kind(quantity) == LISTED else ())
            return model.kind(quantity) != CONTINUOUS and all(v is not None and v.denominator == 1 for v in values)
        case _ if run := run_of(quantity):
            return takes_whole_values(model, run)
        case Sum() | Product() | Negative() | Call("min" | "max" | "abs"):
            return all(takes_whole_values(model, part) for part in children(quantity))
        case If(_, then, otherwise):
            return takes_whole_values(model, then) and takes_whole_values(model, otherwise)
        case Power(base, Number(exponent)):
            return exponent.denominator == 1 and takes_whole_values(model, base)
    return not random_names(quantity) and model.scope.holds(in_integers(quantity))
