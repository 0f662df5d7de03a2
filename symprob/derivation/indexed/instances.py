"""A problem about any n, written out for one n. That can refute a statement or show a model, and never prove one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from symprob.algebra.evaluate import NotRational, constant, truth
from symprob.kernel.finite.expanding import expanded
from symprob.kernel.finite.families import support
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.indexed.generic import is_discrete
from symprob.kernel.ranges import least_sizes
from symprob.terms.build import ONE, ZERO, add, conjuncts, multiply, number, value_term
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import And, Count, Iterated, Name, Number, Relation, Run, Span, Symbol, Term, Values, Variable
from symprob.terms.problem import Fact
from symprob.terms.statements import ForEach
from symprob.terms.tree import children, free_symbols, instantiate, map_children, random_names, substitute, walk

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


def plain_truth(claim: Term) -> bool | None:
    """None unless it is a relation between numbers alone."""
    try:
        return truth(claim)
    except (NotRational, ZeroDivisionError, TypeError):
        return None


def _allows(claim: Term) -> bool:
    return plain_truth(claim) is not False


def large(hypotheses: Hypotheses, size: Symbol) -> Iterator[Term]:
    """Each size up to some hundreds, then ever larger ones, as far as the facts about symbols allow."""
    plain = [claim for claim in hypotheses.relations if not random_names(claim)]
    if size in least_sizes(hypotheses.claims) and all(free_symbols(claim) <= {size} for claim in plain):
        for value in map(number, (*range(1, 500), *(500 * 2**power for power in range(8)))):
            seconds_left()
            if all(_allows(substitute(claim, {size: value})) for claim in plain):
                yield value


def at_choice(term: Term, choice: Choice, hypotheses: Hypotheses | None = None) -> Term:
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
            parts = [at_choice(body, {index: value_term(value)}) for value in support(span)]
            if isinstance(term, ForEach):
                return And(tuple(claim for part in parts for claim in Fact(0, part).claims))
            return add(*parts) if term.operator == "sum" else multiply(*parts)
        case Relation(Run() as left, "=", Run() as right):
            names, values = (conjuncts(_unrolled(run)) for run in (left, right))
            return And(tuple(Relation(a, "=", b) for a, b in zip(names, values, strict=True)))
        case Relation(Run() as left, "in", values):
            return And(tuple(Relation(name, "in", values) for name in conjuncts(_unrolled(left))))
        case Run():
            listed = instantiate(And((term,)), Symbol("#"), 0)
            if Run in map(type, conjuncts(listed)):
                raise NotRational(term)
            return listed
    return map_children(term, _unrolled)


def written_facts(hypotheses: Hypotheses, subject: Term, choice: Choice) -> list[Fact]:
    """A variable whose values nothing lists is given two."""
    found = [Fact(0, Relation(name, "in", Values(BINARY)), True) for name in _unlisted(hypotheses, subject)]
    for fact in hypotheses.facts:
        statement = at_choice(fact.statement, choice)
        parts = (
            conjuncts(statement)
            if isinstance(fact.statement, ForEach) or Run in map(type, children(fact.statement))
            else (statement,)
        )
        found += [Fact(fact.line, part, fact.implied) for part in parts]
    return found


def _unlisted(hypotheses: Hypotheses, subject: Term) -> list[Term]:
    names = random_names(subject, *hypotheses.claims)
    return [name for name in names if name not in hypotheses.diagram.domains and is_discrete(hypotheses, name)]
