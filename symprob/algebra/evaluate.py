"""The one evaluator. It stays in Fraction until a symbol or a root appears, so SymPy loads on first use."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, partial, reduce
from types import NoneType
from typing import Any

from symprob.terms.build import negate
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    AllDifferent,
    And,
    Call,
    Count,
    If,
    Iterated,
    Label,
    Named,
    Negative,
    Not,
    Number,
    Odds,
    Or,
    Power,
    Probability,
    Product,
    Ratio,
    Relation,
    Span,
    Sum,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.relations import COUNTED
from symprob.terms.statements import ForEach
from symprob.terms.tree import children, instantiate, remembered
from symprob.terms.wording import Phrase

Lookup = Callable[[Term], Any]
"""Gives a value to what arithmetic cannot: symbols, variables, probabilities, statistics and irrational calls."""

MOST_BITS = 4_000_000
MOST_TERMS = 1_000_000
TOO_LARGE = Phrase(
    "a number would have more than a million digits, or a sum more than a million terms",
    "в числе было бы больше миллиона цифр или в сумме больше миллиона слагаемых",
    "数字将超过一百万位，或求和将超过一百万项",
)
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
COUNTS = {kind: COMPARISONS[sign] for kind, sign in COUNTED.items()}


class NotRational(Exception):
    """The term has a part that the lookup gives no value to."""


def refuse(term: Term) -> Any:
    raise NotRational(term)


@remembered
def constant(term: Term) -> Fraction | None:
    """The term's value if it is a rational number and nothing else."""
    if type(term) is Number:
        return term.value
    if isinstance(term, Probability):
        return None
    try:
        if operation := ARITHMETIC.get(type(term)):
            # By way of its parts, which the writer of a line and the kernel ask about too.
            values = _operands(term, map(constant, children(term)))
            value = None if NoneType in map(type, values) else operation(values)
        else:
            value = evaluate(term)
    except (NotRational, ZeroDivisionError):
        return None
    return value if isinstance(value, Fraction) else None


def evaluate(term: Term, lookup: Lookup = refuse) -> Any:
    """The value, over whatever kind of number the lookup returns. Dividing by zero raises ZeroDivisionError."""
    if type(term) is Number:
        return term.value
    if operation := ARITHMETIC.get(type(term)):
        return operation(_operands(term, (evaluate(part, lookup) for part in children(term))))
    match term:
        case Probability() | Variable() | Symbol():
            return lookup(term)
        case Odds(event, given):
            return _divide(lookup(Probability(event, given)), lookup(Probability(negate(event), given)))
        case Named():
            return evaluate(term.definition, lookup)
        case Label():
            return term.name
    value = _special(term, lookup)
    return lookup(term) if value is None else value


def truth(event: Term, lookup: Lookup = refuse) -> bool:
    """Whether an event or a relation holds, when the lookup gives plain numbers, labels and truth values."""
    match event:
        case Relation(left, "in", Values(members)):
            return evaluate(left, lookup) in [evaluate(member, lookup) for member in members]
        case Relation(left, "in", Span(low, high)):
            value = evaluate(left, lookup)
            return _whole(value) and bool(evaluate(low, lookup) <= value <= evaluate(high, lookup))
        case Relation(left, "in", _):
            return _whole(evaluate(left, lookup))
        case Relation(left, relation, right):
            return bool(COMPARISONS[relation](evaluate(left, lookup), evaluate(right, lookup)))
        case Not():
            return not truth(event.event, lookup)
        case And():
            return all(truth(part, lookup) for part in event.parts)
        case Or():
            return any(truth(part, lookup) for part in event.parts)
        case Count(kind, count, events):
            return bool(COUNTS[kind](sum(truth(part, lookup) for part in events), evaluate(count, lookup)))
        case AllDifferent(variables):
            return len({evaluate(variable, lookup) for variable in variables}) == len(variables)
        case Named():
            return truth(event.definition, lookup)
        case ForEach() if instances := _instances(event, lookup):
            return all(truth(instance, lookup) for instance in instances)
    return bool(lookup(event))


def rational_truth(statement: Term, lookup: Lookup = refuse) -> bool | None:
    """Whether the statement is defined and holds; None if fractions alone cannot tell. SymPy is not loaded."""
    try:
        return truth(statement, lookup)
    except ZeroDivisionError:
        return False
    except NotRational:
        return None


def counts(event: Term) -> tuple[tuple[Term, ...], list[int]] | None:
    """The events that a count is about, and how many of them may happen."""
    count = event.event if isinstance(event, Not) else event
    if not isinstance(count, Count) or (wanted := constant(count.count)) is None:
        return None
    return count.events, [k for k in range(len(count.events) + 1) if COUNTS[count.kind](k, wanted) == (count is event)]


def _divide(top: Any, bottom: Any) -> Any:
    if isinstance(bottom, int):
        bottom = Fraction(bottom)
    if (isinstance(bottom, Fraction) and not bottom) or getattr(bottom, "is_zero", None) is True:
        raise ZeroDivisionError
    return top / bottom


def _operands(term: Term, values: Iterable[Any]) -> list[Any]:
    return _factors(values) if type(term) is Product and len(term.factors) > 2 else list(values)


def _factors(values: Iterable[Any]) -> list[Any]:
    """Gives up as soon as they are too large together, before the rest are worked out."""
    found, bits = [], 0
    for value in values:
        found.append(value)
        _within(bits := bits + (_bits(value) if type(value) is Fraction else 0), MOST_BITS)
    return found


def _by_halves(operation: Callable[[Any, Any], Any], values: list[Any]) -> Any:
    """So that only the last few operations are on long numbers."""
    if len(values) <= 16:
        return reduce(operation, values)
    middle = len(values) // 2
    return operation(_by_halves(operation, values[:middle]), _by_halves(operation, values[middle:]))


def _instances(term: Iterated | ForEach, lookup: Lookup) -> Iterator[Term] | None:
    """The body at each value of the index, or None if those cannot be listed."""
    if not isinstance(term.domain, Span):
        return None
    first, last = evaluate(term.domain.low, lookup), evaluate(term.domain.high, lookup)
    if not (_whole(first) and _whole(last)):
        return None
    body = term.body if isinstance(term, Iterated) else term.statement
    _within((last - first + 1) * _least_terms(body), MOST_TERMS)
    return (instantiate(body, term.index, i) for i in range(int(first), int(last) + 1))


def _least_terms(term: Term) -> int:
    """How many terms the sums and products in it have, as far as their ends are numbers."""
    match term:
        case Iterated("sum" | "prod", body, _, Span(low, high)) | ForEach(body, _, Span(low, high)):
            first, last = constant(low), constant(high)
            return 1 if first is None or last is None else max(1, int(last - first + 1) * _least_terms(body))
    return max(map(_least_terms, children(term))) if type(term) in ARITHMETIC else 1


def _bits(value: Fraction) -> int:
    return max(abs(value.numerator), value.denominator).bit_length() - 1


def _rational(value: Any) -> bool:
    return isinstance(value, Fraction | int)


def _whole(value: Any) -> bool:
    return _rational(value) and value.denominator == 1


def _within(size: Fraction | int, most: int) -> None:
    if size > most:
        raise GaveUp(TOO_LARGE())


def _special(term: Term, lookup: Lookup) -> Any:
    """Powers, calls, branches and finite sums, or None where arithmetic alone cannot say."""
    match term:
        case Power():
            return _power(evaluate(term.base, lookup), evaluate(term.exponent, lookup))
        case Call(name, arguments) if name in FUNCTIONS:
            values = [evaluate(argument, lookup) for argument in arguments]
            value = FUNCTIONS[name](*values) if all(map(_rational, values)) else None
            return None if value is None else Fraction(value)
        case If(condition, then, otherwise):
            try:
                holds = truth(condition, lambda atom: _plain(lookup(atom)))
            except NotRational:
                return None
            return evaluate(then if holds else otherwise, lookup)
        case Iterated("sum") if parts := _instances(term, lookup):
            return _by_halves(operator.add, [Fraction(0), *(evaluate(part, lookup) for part in parts)])
        case Iterated("prod") if parts := _instances(term, lookup):
            return _by_halves(operator.mul, [Fraction(1), *_factors(evaluate(part, lookup) for part in parts)])
    return None


def _plain(value: Any) -> Any:
    if not isinstance(value, Fraction | int | str):
        raise NotRational(value)
    return value


def _power(base: Any, exponent: Any) -> Any:
    if not _rational(exponent):
        return None
    if not _rational(base):
        _within(abs(exponent), MOST_TERMS)
        return base ** int(exponent) if _whole(exponent) else None
    _within(abs(exponent) * _bits(base), MOST_BITS)
    root = base if _whole(exponent) else _square_root(base) if exponent.denominator == 2 else None
    return None if root is None else Fraction(root) ** exponent.numerator


def _square_root(value: Fraction) -> Fraction | None:
    root = Fraction(math.isqrt(abs(value.numerator)), math.isqrt(value.denominator))
    return root if root * root == value else None


def _factorial(n: Fraction) -> int | None:
    if not _whole(n) or n < 0:
        return None
    _within(n * int(n).bit_length(), MOST_BITS)
    return math.factorial(int(n))


@lru_cache(maxsize=256)
def _binomial(n: Fraction, k: Fraction) -> int | None:
    if not (_whole(n) and _whole(k)) or n < 0:
        return None
    _within(min(n, min(k, n - k) * int(n).bit_length()), MOST_BITS)
    return math.comb(int(n), int(k)) if k >= 0 else 0


ARITHMETIC: dict[type[Term], Callable[[list[Any]], Any]] = {
    Sum: partial(reduce, operator.add),
    Product: partial(reduce, operator.mul),
    Negative: lambda values: -values[0],
    Ratio: lambda values: _divide(*values),
}
"""The value of each, from the values of its parts."""
FUNCTIONS: dict[str, Callable[..., Fraction | int | None]] = {
    "abs": abs,
    "binomial": _binomial,
    "exp": lambda x: None if x else 1,
    "factorial": _factorial,
    "floor": math.floor,
    "gamma": lambda x: _factorial(x - 1),
    "max": lambda *values: max(values),
    "mean": lambda *values: Fraction(sum(values), len(values)),
    "min": lambda *values: min(values),
    "mod": operator.mod,
    "sqrt": _square_root,
}
"""The functions that can have a rational value, and None for arguments at which they do not."""
