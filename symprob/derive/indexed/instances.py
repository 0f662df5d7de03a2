"""A problem about any n, written out for one n. That can refute a statement or show a model, and never prove one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice, product

from msgspec.structs import replace

from symprob.algebra.evaluate import NotRational, constant, truth
from symprob.algebra.iterated import INFINITY
from symprob.derive.indexed.conditions import is_general
from symprob.kernel.conditions import conditions
from symprob.kernel.families import support
from symprob.kernel.generic import is_discrete
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.runs import least_sizes, place
from symprob.kernel.variables import expanded
from symprob.terms.build import ONE, ZERO, add, both, conjuncts, multiply, number, value_term
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import (
    And,
    Count,
    Event,
    Iterated,
    Name,
    Number,
    Probability,
    Relation,
    Run,
    Span,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.problem import Fact
from symprob.terms.statements import Disjoint, Distributed, ForEach, Independent, Partition
from symprob.terms.tree import free_symbols, instantiate, map_children, random_names, substitute, walk

Choice = Mapping[Term, Term]
"""A value for each size, each index that nothing binds, and each generic value of a variable."""
SMALL = (2, 3, 1, 4)
MOST_CHOICES = 5000
BINARY = (ZERO, ONE)


def choices(hypotheses: Hypotheses, subject: Term) -> Iterator[Choice]:
    """Small values that the facts about symbols alone allow."""
    terms = [*hypotheses.claims, subject]
    free = set().union(*map(free_symbols, terms))
    ranges: dict[Term, Sequence[Term]] = {}
    plain = [c for c in hypotheses.relations if not random_names(c)]
    for term in (inner for outer in terms for inner in walk(outer)):
        match term:
            case Relation(Variable() as variable, "=", Symbol(_, None) as value) if value in free:
                if variable in _unlisted(hypotheses, subject):
                    ranges.setdefault(value, BINARY)
                elif variable in hypotheses.diagram.domains:
                    ranges.setdefault(value, [value_term(each) for each in hypotheses.diagram.domains[variable]])
            case (
                Name(_, Term() as whole)
                | Count(_, whole)
                | Relation(Iterated(_, Variable()), "=", whole)
                | (Span() as whole)
            ):
                for symbol in sorted(free_symbols(whole) & free, key=str):
                    if symbol.index is None:
                        ranges[symbol] = list(map(number, dict.fromkeys([*SMALL, *_near(symbol, plain)])))
    for values in sorted(islice(product(*ranges.values()), MOST_CHOICES), key=_weight):
        choice = dict(zip(ranges, values, strict=True))
        if all(_allows(substitute(claim, choice)) for claim in plain):
            yield choice


def _weight(values: Sequence[Term]) -> int:
    numbers = [constant(value) for value in values]
    return sum(SMALL.index(int(n)) if n in SMALL else int(abs(n)) for n in numbers if n is not None)


def _near(symbol: Symbol, plain: Sequence[Relation]) -> list[int]:
    """`assume n >= 10` makes 10 and 11 small."""
    bounds = [
        term.value
        for claim in plain
        if symbol in free_symbols(claim)
        for term in walk(claim)
        if isinstance(term, Number)
    ]
    return [int(bound) + step for bound in bounds for step in (0, 1) if SMALL[-1] < bound + step <= 1000]


def _allows(claim: Term) -> bool:
    try:
        return truth(claim)
    except (NotRational, ZeroDivisionError, TypeError):
        return True


def large(hypotheses: Hypotheses, size: Symbol) -> Iterator[Term]:
    """Each size up to some hundreds, then ever larger ones, as far as the facts about symbols allow."""
    plain = [claim for claim in hypotheses.relations if not random_names(claim)]
    if size in least_sizes(hypotheses.claims) and all(free_symbols(claim) <= {size} for claim in plain):
        for value in map(number, (*range(1, 500), *(500 * 2**power for power in range(8)))):
            seconds_left()
            if all(_allows(substitute(claim, {size: value})) for claim in plain):
                yield value


def repeats_itself(hypotheses: Hypotheses) -> bool:
    """Whether the facts say the same of each member of a family, whatever its size, and nothing of several at once.

    A model for two members then gives one for any number: draw more in the same way.
    """
    sizes = {INFINITY, *least_sizes(hypotheses.claims)}

    def steady(claim: Term) -> bool:
        match claim:
            case Independent((Run(),), given, whether):
                return all(map(_is_fixed, (both(given), *whether)))
            case Distributed((Run(),), distribution, (), given, True):
                return _is_fixed(both(given)) and _is_fixed(distribution)
            case ForEach(Relation(Probability(Event(_, own), given), _, value), index):
                return own == index and not random_names(value) and all(map(_is_fixed, (both(given), value)))
        return _is_fixed(claim) or (isinstance(claim, Relation) and not random_names(claim) and claim.left in sizes)

    def _is_fixed(term: Term) -> bool:
        indices = {claim.index for claim in hypotheses.claims if isinstance(claim, ForEach)}
        families = {run.first.name for claim in hypotheses.claims for run in walk(claim) if isinstance(run, Run)}
        named = (found[0] for name in walk(term) if isinstance(name, Name) and (found := place(name)))
        return families.isdisjoint(named) and (sizes | indices).isdisjoint(walk(term)) and not is_general(term)

    independences = [
        claim for claim in hypotheses.claims if isinstance(claim, Independent | Distributed) and is_general(claim)
    ]
    return all(map(steady, hypotheses.claims)) and _agree(hypotheses, independences)


def _agree(hypotheses: Hypotheses, independences: Sequence[Term]) -> bool:
    """A family is independent in one way only: under no condition, or in each of cases that exclude each other."""
    nodes = [hypotheses.node(claim.given) for claim in independences if isinstance(claim, Independent | Distributed)]
    return not any(hypotheses.diagram.both(a, b) for a, b in combinations(nodes, 2))


def cut_short(hypotheses: Hypotheses, term: Term) -> tuple[Hypotheses, Term] | None:
    """An endless family with two members, if a model of that shows that the endless one has one too."""
    if not any(INFINITY in walk(each) for each in (term, *hypotheses.claims)):
        return hypotheses, term
    bare = all(isinstance(claim, Disjoint | Partition) or not is_general(claim) for claim in hypotheses.claims)
    endless_condition = any(isinstance(t, Run) and INFINITY in walk(t) for c in conditions(term) for t in walk(c))
    if endless_condition or any(
        isinstance(c, Relation) and c.operator == "!=" for c in conditions(term) if is_general(c)
    ):
        return None
    if not (bare or repeats_itself(hypotheses)):
        return None
    two: Choice = {INFINITY: number(2)}
    return Hypotheses(replace(f, statement=substitute(f.statement, two)) for f in hypotheses.facts), substitute(
        term, two
    )


def written(term: Term, choice: Choice, hypotheses: Hypotheses | None = None) -> Term:
    """With the values put in, and runs, sums, products and repeated facts written out.

    Raises NotRational if a range has no whole ends.
    """
    for symbol, value in {Symbol("#"): ZERO, **choice}.items():
        whole = constant(value)
        if isinstance(symbol, Symbol) and whole is not None and whole.denominator == 1:
            term = instantiate(term, symbol, whole.numerator)
        else:
            term = substitute(term, {symbol: value})
    return expanded(hypotheses, _unrolled(term)) if hypotheses else _unrolled(term)


def _unrolled(term: Term) -> Term:
    match term:
        case Iterated("sum" | "prod", body, index, Span() as span) | ForEach(body, index, Span() as span):
            parts = [written(body, {index: value_term(value)}) for value in support(span)]
            if isinstance(term, ForEach):
                return And(tuple(claim for part in parts for claim in Fact(0, part).claims))
            return add(*parts) if term.operator == "sum" else multiply(*parts)
        case Relation(Run() as left, "=", Run() as right):
            names, values = (conjuncts(written(And((run,)), {})) for run in (left, right))
            return And(tuple(Relation(a, "=", b) for a, b in zip(names, values, strict=True)))
        case Run():
            raise NotRational(term)
    return map_children(term, _unrolled)


def written_facts(hypotheses: Hypotheses, subject: Term, choice: Choice) -> list[Fact]:
    """A variable whose values nothing lists is given two."""
    found = [Fact(0, Relation(name, "in", Values(BINARY)), True) for name in _unlisted(hypotheses, subject)]
    for fact in hypotheses.facts:
        statement = written(fact.statement, choice)
        parts = conjuncts(statement) if isinstance(fact.statement, ForEach) else (statement,)
        found += [Fact(fact.line, part, fact.implied) for part in parts]
    return found


def _unlisted(hypotheses: Hypotheses, subject: Term) -> list[Term]:
    names = random_names(subject, *hypotheses.claims)
    return [name for name in names if name not in hypotheses.diagram.domains and is_discrete(hypotheses, name)]
