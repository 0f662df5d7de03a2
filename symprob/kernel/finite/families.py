"""The finite families: their values, and the probability of each as a book writes it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any

from symprob.algebra.evaluate import MOST_TERMS, TOO_LARGE, NotRational, constant, evaluate
from symprob.terms.build import ONE, ZERO, add, multiply, number, subtract
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Call, Draws, Family, Power, Ratio, Span, Term, Values, Weights
from symprob.terms.statements import Value


def int_if_whole(value: Value) -> Value:
    """A whole number as an int, which is many times quicker than a Fraction."""
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else value


def whole(term: Term) -> int:
    """Raises NotRational unless the term is a whole number."""
    value = constant(term)
    if value is None or value.denominator != 1:
        raise NotRational(term)
    return value.numerator


def support(distribution: Term) -> Sequence[Value]:
    """The values of a distribution, a set or a range. Raises NotRational if they cannot be listed."""
    match distribution:
        case Span(low, high):
            return _between(whole(low), whole(high))
        case Values(values) | Weights(values) | Draws(Weights(values)):
            return tuple(dict.fromkeys(int_if_whole(evaluate(value)) for value in values))
        case Family("Uniform", (values,)):
            return support(values)
        case Family("Bernoulli"):
            return range(2)
        case Family("Binomial" | "Multinomial", (trials, *_)):
            return _between(0, whole(trials))
        case Family("Hypergeometric", (total, good, draws)):
            return _between(max(0, whole(draws) + whole(good) - whole(total)), min(whole(good), whole(draws)))
    raise NotRational(distribution)


def _between(low: int, high: int) -> range:
    if high - low > MOST_TERMS:
        raise GaveUp(TOO_LARGE())
    return range(low, high + 1)


@lru_cache(maxsize=256)
def masses(distribution: Term) -> Mapping[Value, Term]:
    """The probability of each value of one variable; for an urn, the number of its items."""
    values = support(distribution)
    match distribution:
        case Weights(names, weights):
            listed: dict[Value, list[Term]] = {}
            for name, weight in zip(names, weights, strict=True):
                listed.setdefault(int_if_whole(evaluate(name)), []).append(weight)
            return {value: add(*parts) for value, parts in listed.items()}
        case Family("Uniform"):
            return dict.fromkeys(values, number(Fraction(1, len(values) or 1)))
        case Family("Bernoulli", (p,)):
            return {0: subtract(ONE, p), 1: p}
        case Family("Binomial", (trials, p)):
            return _OnDemand(values, partial(binomial, whole(trials), p=p))
        case Family("Hypergeometric", (total, good, draws)):
            return _OnDemand(values, partial(hypergeometric, whole(total), whole(good), whole(draws)))
    raise NotRational(distribution)


class _OnDemand(Mapping[Value, Term]):
    """Evidence asks for one value of each row, so a formula is written only when it is looked up."""

    def __init__(self, values: Sequence[Value], formula: Callable[[Any], Term]) -> None:
        self._values, self._formula = values, cache(formula)

    def __getitem__(self, value: Value) -> Term:
        if (value := int_if_whole(value)) not in self._values:
            raise KeyError(value)
        return self._formula(value)

    def __iter__(self) -> Iterator[Value]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


def choose(n: int, k: int) -> Term:
    return Call("binomial", (number(n), number(k)))


def powers(*pairs: tuple[Term, int]) -> list[Term]:
    """Factors with their exponents, as they are written: without the zeroth powers, and with no exponent 1."""
    return [base if exponent == 1 else Power(base, number(exponent)) for base, exponent in pairs if exponent]


def binomial(n: int, k: int, p: Term) -> Term:
    return multiply(*[choose(n, k)] * (0 < k < n), *powers((p, k), (subtract(ONE, p), n - k)))


def multinomial(shares: Sequence[Term], counts: Sequence[int]) -> Term:
    top, *below = (Call("factorial", (number(k),)) for k in (sum(counts), *counts))
    return multiply(Ratio(top, multiply(*below)), *powers(*zip(shares, counts, strict=True)))


def hypergeometric(total: int, good: int, draws: int, k: int) -> Term:
    return Ratio(multiply(choose(good, k), choose(total - good, draws - k)), choose(total, draws))


def sequences(distribution: Term, length: int) -> Iterator[tuple[tuple[Value, ...], Term]]:
    """Each outcome that is not plainly impossible of so many draws, or of a Multinomial, with its probability."""
    match distribution:
        case Draws(urn):
            yield from _draws(dict(masses(urn)), (), (), length)
        case Family("Multinomial", (trials, *shares)) if len(shares) == length:
            for counts in compositions(whole(trials), length):
                yield counts, multinomial(shares, counts)
        case _:
            raise NotRational(distribution)


def next_draw(urn: Mapping[Value, Term], drawn: Sequence[Value], wanted: Sequence[Value]) -> Term:
    """The probability that the next item is one of those wanted."""
    good = _less(add(*(urn.get(value, ZERO) for value in wanted)), sum(value in wanted for value in drawn))
    return Ratio(good, _less(add(*urn.values()), len(drawn)))


def _less(count: Term, taken: int) -> Term:
    value = constant(count)
    if value is not None:
        return number(value - taken)
    return subtract(count, number(taken)) if taken else count


def _draws(
    urn: Mapping[Value, Term], drawn: tuple[Value, ...], factors: tuple[Term, ...], length: int
) -> Iterator[tuple[tuple[Value, ...], Term]]:
    if len(drawn) == length:
        yield drawn, multiply(*factors)
        return
    for value, count in urn.items():
        if constant(count) != drawn.count(value):
            yield from _draws(urn, (*drawn, value), (*factors, next_draw(urn, drawn, [value])), length)


def compositions(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    if parts == 1:
        yield (total,)
        return
    for first in range(total + 1):
        yield from ((first, *rest) for rest in compositions(total - first, parts - 1))


def is_joint(distribution: Term) -> bool:
    """Whether it is the distribution of all its line's variables together, and not of each."""
    return isinstance(distribution, Draws) or (isinstance(distribution, Family) and distribution.name == "Multinomial")


def is_continuous(distribution: Term) -> bool:
    if not isinstance(distribution, Family) or isinstance(distribution.parameters[0], Span | Values):
        return False
    counts = ("Bernoulli", "Binomial", "Geometric", "NegativeBinomial", "Hypergeometric", "Poisson", "Multinomial")
    return distribution.name not in counts
