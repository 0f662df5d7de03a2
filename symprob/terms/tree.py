"""Walking and rewriting terms of any class."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any, TypeVar, cast

from msgspec.structs import astuple, replace

from symprob.terms.nodes import (
    AllDifferent,
    And,
    Call,
    Constant,
    Count,
    Do,
    Event,
    Iterated,
    Name,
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
    Run,
    Span,
    Statistic,
    Sum,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.statements import ForEach

remembered = lru_cache(maxsize=2048)
"""For what is asked of the same terms again and again, by search, kernel and layout in turn."""

Kind = TypeVar("Kind", bound=Term)
MOST_WRITTEN = 1000
LEAVES = frozenset((Number, Constant))
# The commonest classes, whose children need not be looked for: all their fields, or their one list.
_OF_TERMS = frozenset((Ratio, Negative, Power, Not))
_OF_A_LIST = frozenset((Sum, Product, And, Or))


def children(term: Term) -> list[Term]:
    """The term's own objects, which marking tells apart by identity. What is remembered may be an equal term's."""
    kind = type(term)
    if kind in LEAVES:
        return []
    if kind in _OF_TERMS:
        return list(astuple(term))
    if kind in _OF_A_LIST:
        return list(astuple(term)[0])
    found: list[Term] = []
    for field in astuple(term):
        if type(field) is tuple:
            found += field if field and isinstance(field[0], Term) else ()
        elif isinstance(field, Term):
            found.append(field)
    return found


@remembered
def _children(term: Term) -> tuple[Term, ...]:
    return tuple(children(term))


def walk(term: Term) -> Iterator[Term]:
    """Each subterm, parents first and from left to right. A `let` name's definition is entered once."""
    return iter(_subterms(term))


@remembered
def _subterms(term: Term) -> tuple[Term, ...]:
    found, stack, entered = [], [term], set()
    while stack:
        found.append(term := stack.pop())
        if type(term) is Named:
            if term in entered:
                continue
            entered.add(term)
        stack += _children(term)[::-1]
    return tuple(found)


@lru_cache(maxsize=1 << 15)  # asked of every fact, in several passes
def kinds(term: Term) -> frozenset[type[Term]]:
    """The classes of its subterms."""
    found = {type(term)}
    for child in children(term):
        found.update((type(child),) if type(child) in LEAVES else kinds(child))
    return frozenset(found)


def contains(term: Term, *classes: type[Term]) -> bool:
    """Whether a subterm is of one of these classes, and not merely of a subclass."""
    return not kinds(term).isdisjoint(classes)


def has_quantity(term: Term) -> bool:
    return contains(term, Probability, Odds, Statistic)


def subterms(term: Term, *classes: type[Kind]) -> list[Kind]:
    """Those of these classes, each once, in the order of `walk`."""
    return list(dict.fromkeys(part for part in _subterms(term) if isinstance(part, classes)))


def outermost(term: Term, *classes: type[Kind]) -> list[Kind]:
    """The subterms of these classes that lie inside no other such, each once, from left to right."""
    if isinstance(term, classes):
        return [term]
    return list(dict.fromkeys(found for child in _children(term) for found in outermost(child, *classes)))


def unnamed(term: Term) -> Term:
    """What a `let` name stands for, and any other term itself."""
    while isinstance(term, Named):
        term = term.definition
    return term


def free_symbols(term: Term) -> set[Symbol]:
    """The symbols that no sum, integral, `root` or `for` binds."""
    if Symbol not in kinds(term):
        return set()
    if kinds(term).isdisjoint((Iterated, ForEach, Call)):
        return {part for part in _subterms(term) if isinstance(part, Symbol)}
    found = {term} if isinstance(term, Symbol) else set()
    for child in _children(term):
        found |= free_symbols(child)
    if isinstance(term, Call) and term.name == "root":
        return found.difference(term.arguments[1:2])
    return found - {term.index} if isinstance(term, Iterated | ForEach) else found


def is_event(term: Term) -> bool:
    while isinstance(term, Named | Run):
        term = term.definition if isinstance(term, Named) else term.first
    return isinstance(term, Event | Not | And | Or | Count | AllDifferent | Relation | Do)


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    kind = type(term)
    if kind in _OF_TERMS:
        return kind(*map(change, astuple(term)))
    if kind in _OF_A_LIST:
        return cast("type[Sum]", kind)(tuple(map(change, astuple(term)[0])))
    if not _children(term):
        return term
    fields: list[Any] = []
    for field in astuple(term):
        if type(field) is tuple:
            field = tuple(map(change, field)) if field and isinstance(field[0], Term) else field
        elif isinstance(field, Term):
            field = change(field)
        fields.append(field)
    return kind(*fields)


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace every occurrence at once. A sum put into a sum, or a product into a product, loses its brackets."""
    found = replacements.get(term)
    if found is not None:
        return found
    kind = type(term)
    if kind is Number or (kind in (Probability, Statistic) and replacements.keys().isdisjoint(_subterms(term))):
        return term
    return spliced(map_children(term, lambda child: substitute(child, replacements)))


def spliced(term: Term) -> Term:
    """`a + (b + c)` as `a + b + c`, and `a (b c)` as `a b c`, at the top of the term only."""
    if type(term) is Sum and Sum in map(type, term.terms):
        return Sum(tuple(t for part in term.terms for t in (part.terms if isinstance(part, Sum) else (part,))))
    if type(term) is Product and Product in map(type, term.factors):
        return Product(tuple(f for x in term.factors for f in (x.factors if isinstance(x, Product) else (x,))))
    return term


@remembered
def instantiate(term: Term, index: Symbol, value: int) -> Term:
    """Put a whole number in for an index, so that `A_(i-1)` at i = 3 is the name `A_2`, and write out runs."""
    put = Number(Fraction(value)) if value >= 0 else Negative(Number(Fraction(-value)))

    def visit(term: Term) -> Term:
        if term == index:
            return put
        if isinstance(term, Iterated | ForEach) and term.index == index:
            return replace(term, domain=visit(term.domain))
        if isinstance(term, Run):
            first, last = (type(end)(end.name, end.index and visit(end.index)) for end in (term.first, term.last))
            return Run(first, last)
        term = map_children(term, visit)
        if isinstance(term, Name) and term.index and (place := _position(term.index)) is not None:
            return type(term)(f"{term.name}_{place}")
        return type(term)(*map(_written_out, astuple(term)))

    return visit(term)


def written_out(term: Term) -> list[Term] | None:
    """The terms of a sum or product between whole numbers, if they vary or have indexed names: X_1, X_2, X_3."""
    if not (isinstance(term, Iterated) and term.operator != "integral" and isinstance(term.domain, Span)):
        return None
    low, high = _position(term.domain.low), _position(term.domain.high)
    if low is None or high is None:
        return None
    inside = kinds(term.body)
    random = Variable in inside and inside.isdisjoint((Probability, Statistic)) and high - low < MOST_WRITTEN
    if not (random or any(isinstance(t, Name) and t.index for t in walk(term.body))):
        return None
    return [instantiate(term.body, term.index, i) for i in range(low, high + 1)]


@lru_cache(maxsize=4096)
def _random_names(term: Term) -> tuple[Term, ...]:
    if isinstance(term, Variable | Event):
        return (term,)
    parts = written_out(term)
    return tuple(random_names(*(children(term) if parts is None else parts)))


def random_names(*terms: Term | None) -> list[Term]:
    """The variables and named events in the terms, each once, in order."""
    return list(dict.fromkeys(name for term in terms if term is not None for name in _random_names(term)))


def _position(index: Term | None) -> int | None:
    """An index's value, once it has no symbol left."""
    match index:
        case Number(value) if value.denominator == 1:
            return value.numerator
        case Negative(inner):
            return None if (place := _position(inner)) is None else -place
        case Sum(parts) | Product(parts):
            places = [place for part in parts if (place := _position(part)) is not None]
            if len(places) == len(parts):
                return sum(places) if isinstance(index, Sum) else prod(places)
    return None


def _written_out(field: Any) -> Any:
    if not isinstance(field, tuple):
        return field
    members: list[Any] = []
    for member in field:
        if isinstance(member, Run):
            low, high = _position(member.first.index), _position(member.last.index)
            if low is not None and high is not None:
                members += [type(member.first)(f"{member.first.name}_{i}") for i in range(low, high + 1)]
                continue
        members.append(member)
    return tuple(members)
