"""What it takes for a term to be defined."""

from __future__ import annotations

from collections.abc import Sequence

from symprob.algebra.evaluate import constant, rational_truth
from symprob.terms.build import INTEGERS, ZERO, both, conjuncts, negate
from symprob.terms.nodes import (
    Call,
    Do,
    Event,
    If,
    Iterated,
    Name,
    Negative,
    Number,
    Odds,
    Or,
    Power,
    Probability,
    Product,
    Ratio,
    Relation,
    Statistic,
    Sum,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.statements import ForEach
from symprob.terms.tree import children, contains, free_symbols, has_quantity, is_event, kinds, remembered

_ALWAYS_DEFINED = frozenset((Number, Symbol, Sum, Negative, Product))


def possible(event: Term) -> Relation:
    return Relation(Probability(event), ">", ZERO)


def possible_event(statement: Term) -> Term | None:
    """The event, if the statement is `P(event) > 0`."""
    match statement:
        case Relation(Probability(event, None), ">", Number(0)):
            return event
    return None


def is_pointwise(condition: Term) -> bool:
    """Whether it is about the variables' values, as Y != 0 is in E[X / Y], and so must hold with probability 1."""
    return contains(condition, Variable) and not has_quantity(condition)


def conditions(term: Term) -> list[Term]:
    """P(B) > 0 for each condition, d != 0 for each divisor, and the domains of roots and logarithms; inner first."""
    return list(_conditions(term))


@remembered
def _conditions(term: Term) -> Sequence[Term]:
    if isinstance(term, Probability):
        return [] if term.given is None else [possible(term.given)]
    if kinds(term) <= _ALWAYS_DEFINED:
        return []
    match term:
        case Relation() | Sum() | Product() | Negative():
            return _of_parts(term)
        case Name() | Call("diff", _):
            return []
        case Odds(event, given):
            return [possible(both(negate(event), given))]
        case Iterated("integral", body, index, _) | Call("root", (body, Symbol() as index, *_)):
            return [c for c in conditions(body) if index not in free_symbols(c)]
        case If(test, then, otherwise):
            return [*conditions(test), *_of_branch(then, negate(test)), *_of_branch(otherwise, test)]
        case Iterated(_, body, index, domain) | ForEach(body, index, domain):
            return [ForEach(c, index, domain) if index in free_symbols(c) else c for c in conditions(body)]
    found = _of_parts(term)
    match term:
        case Ratio(_, divisor) | Call("mod", (_, divisor)) if not constant(divisor):
            found.append(Relation(divisor, "!=", ZERO))
        case Power(base, exponent) if (power := constant(exponent)) is not None:
            if power < 0 or power.denominator > 1:
                found.append(Relation(base, "!=" if power.denominator == 1 else ">" if power < 0 else ">=", ZERO))
        case Call("sqrt" | "log" | "ln" as name, (argument, *_)):
            found.append(Relation(argument, ">=" if name == "sqrt" else ">", ZERO))
        case Call("factorial" | "gamma" as name, (argument,)) if not free_symbols(argument):
            sign = Relation(argument, ">=" if name == "factorial" else ">", ZERO)
            if not rational_truth(no_pole := Or((sign, negate(Relation(argument, "in", INTEGERS))))):
                found.append(no_pole)
        case Statistic(_, _, Term() as given) if events := [part for part in conjuncts(given) if is_event(part)]:
            seen = given if len(events) == len(conjuncts(given)) else both(*events)
            # E[1 / X | X > 0] asks nothing of the outcomes that its condition rules out.
            found = [Or((negate(seen), c)) if is_pointwise(c) and not contains(seen, Do) else c for c in found]
            found.append(possible(seen))
    return found


def _of_branch(branch: Term, skipped: Term) -> list[Term]:
    """A branch of an `if` needs nothing where it is skipped, as far as its conditions can vary with the test."""
    if contains(skipped, Variable, Event):
        return [Or((skipped, c)) if is_pointwise(c) else c for c in conditions(branch)]
    return [c if contains(c, Probability) else Or((skipped, c)) for c in conditions(branch)]


def _of_parts(term: Term) -> list[Term]:
    return [condition for child in children(term) for condition in _conditions(child)]
