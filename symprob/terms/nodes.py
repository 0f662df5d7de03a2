"""The tree of terms. Constructors never simplify or reorder, so a term prints as it was written."""

from __future__ import annotations

from fractions import Fraction

from msgspec import Struct


class Record(Struct, frozen=True, cache_hash=True):
    """An immutable value that compares by class and fields, and pickles."""


class Term(Record, frozen=True, gc=False):
    """A number, an event or a statement. Terms form no cycles, so the garbage collector need not look at them."""


# Numbers


class Number(Term, frozen=True):
    """A literal that is not negative. Without a spelling (`0.95`, `0,95`, `95%`, `1e-6`) it is a whole number."""

    value: Fraction
    spelling: str = ""


class Constant(Term, frozen=True):
    """`pi`, `e`, `oo`, or the set `integers`."""

    name: str


class Name(Term, frozen=True):
    """A user's name. `A_3` is the name "A_3"; only an index with a symbol in it (`A_(i-1)`) is kept apart."""

    name: str
    index: Term | None = None


class Symbol(Name, frozen=True):
    """A parameter, or the index of a sum."""


class Variable(Name, frozen=True):
    """A random variable."""


class Label(Name, frozen=True):
    """A variable's value that is not a number: `sun`."""


class Sum(Term, frozen=True):
    """`a - b` is the sum of `a` and the negative of `b`."""

    terms: tuple[Term, ...]


class Negative(Term, frozen=True):
    term: Term


class Product(Term, frozen=True):
    factors: tuple[Term, ...]


class Ratio(Term, frozen=True):
    numerator: Term
    denominator: Term


class Power(Term, frozen=True):
    base: Term
    exponent: Term


class Call(Term, frozen=True):
    """A function of the language: `sqrt`, `binomial`, `min`, and also `diff`, `argmin` and `argmax`."""

    name: str
    arguments: tuple[Term, ...]


class If(Term, frozen=True):
    condition: Term
    then: Term
    otherwise: Term


class Iterated(Term, frozen=True):
    """A `sum`, `prod` or `integral` whose index runs over a Span, a set of Values, or a Variable's values."""

    operator: str
    body: Term
    index: Symbol
    domain: Term


class Probability(Term, frozen=True):
    event: Term
    given: Term | None = None


class Odds(Term, frozen=True):
    event: Term
    given: Term | None = None


class Statistic(Term, frozen=True):
    """`E`, `Var`, `Cov`, `median`, `quantile`, `density`, `distribution`, `map`, `mle` or `count`."""

    name: str
    arguments: tuple[Term, ...]
    given: Term | None = None


# Collections


class Span(Term, frozen=True):
    """`1..n`, with both ends."""

    low: Term
    high: Term


class Values(Term, frozen=True):
    """`{sun, fog}`. Among the members of Independent, a braced group."""

    members: tuple[Term, ...]


class Run(Term, frozen=True):
    """`A_1..A_n` inside a list, when an end is symbolic. Here both ends keep their index apart."""

    first: Name
    last: Name


# Events


class Event(Name, frozen=True):
    """A named event: the statement that a two-valued variable is true."""


class Not(Term, frozen=True):
    event: Term


class And(Term, frozen=True):
    """With no parts, the sure event. `1 < X <= 4` and `P(A) = P(B) = p` are relations that share their sides."""

    parts: tuple[Term, ...]


class Or(Term, frozen=True):
    """With no parts, the impossible event."""

    parts: tuple[Term, ...]


class Count(Term, frozen=True):
    """`at least`, `at most` or `exactly` so many of the events."""

    kind: str
    count: Term
    events: tuple[Term, ...]


class AllDifferent(Term, frozen=True):
    variables: tuple[Term, ...]


class Relation(Term, frozen=True):
    """An event when it is about variables, else a statement. One of `= != < <= > >= ≈ ∝ ~ in`."""

    left: Term
    operator: str
    right: Term


class Do(Term, frozen=True):
    """An intervention, among the conditions."""

    event: Term


class Named(Term, frozen=True):
    """A use of a `let` name. It prints as the name and means the definition."""

    name: str
    definition: Term


# Distributions


class Family(Term, frozen=True):
    """Parameters stand in one order: Normal has mean and variance, Gamma shape and rate, Exponential the rate.

    `Uniform{1..6}` has one parameter, a Span or Values; `Uniform(0, 1)` has two.
    """

    name: str
    parameters: tuple[Term, ...]


class Weights(Term, frozen=True):
    """`{red: 1/4, blue: 3/4}`."""

    values: tuple[Term, ...]
    weights: tuple[Term, ...]


class Draws(Term, frozen=True):
    """`draws from {red: 5, blue: 3}`, without replacement."""

    urn: Weights
