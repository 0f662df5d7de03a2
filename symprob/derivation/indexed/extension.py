"""When a model with a few members shows that there is one with any number of them, or with endlessly many."""

from __future__ import annotations

from itertools import combinations

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import factors
from symprob.derivation.indexed.conditions import is_general
from symprob.derivation.indexed.endless import endless_cases, holds_throughout, lumped
from symprob.derivation.indexed.weights import totals
from symprob.derivation.prove.setting import probabilities
from symprob.kernel.conditions import conditions
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.indexed.runs import place
from symprob.kernel.laws.induction import transition
from symprob.kernel.ranges import follows, least_sizes, span_of
from symprob.terms.build import INFINITY, ONE, ZERO, both, negate, number
from symprob.terms.nodes import Event, Iterated, Name, Not, Probability, Relation, Run, Span, Term
from symprob.terms.statements import Disjoint, Distributed, ForEach, Independent, Partition
from symprob.terms.tree import free_symbols, random_names, substitute, subterms, walk

KEPT = 2
"""How many members of an endless family its model has."""


def has_endless_family(hypotheses: Hypotheses, term: Term) -> bool:
    return any(INFINITY in walk(each) for each in (term, *hypotheses.claims))


def repeats_itself(hypotheses: Hypotheses) -> bool:
    """Whether the facts say the same of each member of a family, whatever its size, and nothing of several at once.

    More members can then be drawn as the first one is, independently in each of the cases that the facts speak of.
    """
    sizes = {INFINITY, *least_sizes(hypotheses.claims)}

    def fixed(*terms: Term | None) -> bool:
        parts = [inner for term in terms if term for inner in walk(term)]
        return sizes.isdisjoint(parts) and not any(map(is_general, parts)) and not _members(hypotheses, *parts)

    def steady(claim: Term) -> bool:
        match claim:
            case Independent((Run() as run,), given, whether):
                return span_of(run).low == ONE and fixed(given, *whether)
            case Distributed((Run() as run,), distribution, (), given, True):
                return span_of(run).low == ONE and fixed(given, distribution) and not random_names(distribution)
            case ForEach(Relation(Probability(Event(_, own), given), _, value), index, Span(low, high)):
                plain = own == index and index not in walk(both(given)) and not random_names(value)
                plain = plain and (index not in walk(value) or _only_limit(hypotheses, claim, value))
                return plain and low == ONE and high in sizes and fixed(given, value) and _is_a_case(hypotheses, given)
            case Relation(left) if left in sizes:
                return not random_names(claim)
        return fixed(claim)

    cases = [hypotheses.node(claim.given) for claim in hypotheses.independences if is_general(claim)]
    apart = not any(hypotheses.diagram.both(a, b) for a, b in combinations(cases, 2))
    return apart and all(map(steady, hypotheses.claims))


def _only_limit(hypotheses: Hypotheses, claim: ForEach, value: Term) -> bool:
    """Whether the chance, which differs from member to member, can always be met, and is all that is said of them."""
    assert isinstance(claim.statement, Relation)
    alone = all(other == claim or not isinstance(other, ForEach) for other in hypotheses.claims)
    limits = (replace(claim, statement=Relation(value, *limit)) for limit in ((">=", ZERO), ("<=", ONE)))
    return alone and claim.statement.operator in ("=", "<=", ">=") and all(map(holds_throughout, limits))


def _is_a_case(hypotheses: Hypotheses, given: Term | None) -> bool:
    """Many independent events cannot all lean towards another: their chances may depend on the stated cases alone."""
    diagram = hypotheses.diagram
    return given is None or all(
        (claim.given is None and set(random_names(given)) <= set(claim.whether))
        or diagram.node(claim.given) in (diagram.node(given), diagram.complement(diagram.node(given)))
        for claim in hypotheses.independences
        if is_general(claim)
    )


def _members(hypotheses: Hypotheses, *terms: Term) -> list[Term]:
    """The indices of the members of families that the terms name one by one, as `A_3`."""
    general = (inner for claim in hypotheses.claims for inner in subterms(claim, Name) if inner.index)
    families = {name.name for name in general}
    named = (place(name) for term in terms for name in subterms(term, Name) if not name.index)
    return [found[1] for found in named if found and found[0] in families]


def _is_a_chain(hypotheses: Hypotheses) -> bool:
    """Whether each event has the same chances given the one before, and nothing else is said but of the first.

    If both outcomes are still possible after one step, they are after each.
    """
    steps = [(claim, transition(claim)) for claim in hypotheses.claims if is_general(claim)]
    match steps:
        case [(ForEach(_, index, Span(low, _)) as one, (event, given, a)), (ForEach() as other, (same, opposite, b))]:
            before = given.event if isinstance(given, Not) else given
            paired = (other.index, other.domain, same, opposite) == (index, one.domain, event, negate(given))
            if paired and low == ONE and before == Event(event.name, index) and follows(index, event.index or index):
                steady = index not in walk(a) and index not in walk(b)
                return steady and set(_members(hypotheses, *hypotheses.claims)) <= {ONE}
    return False


def _is_sum_of_chances(condition: Term) -> bool:
    """Whether it says that a sum of products of probabilities is not 0, for which its first terms are enough."""
    match condition:
        case Relation(Iterated("sum", body), "!=", right) if right == ZERO:
            return all(isinstance(factor, Probability) and power > 0 for factor, power in factors(body))
    return False


def cut_short(hypotheses: Hypotheses, term: Term) -> tuple[Hypotheses, Term] | None:
    """The problem with each endless family cut short, if a model of that shows that the whole has one."""
    if not has_endless_family(hypotheses, term):
        return hypotheses, term
    needed, claims = conditions(term), hypotheses.claims
    exclusions = [claim for claim in claims if is_general(claim)]
    bare = len(exclusions) <= 1 and all(isinstance(claim, Disjoint | Partition) for claim in exclusions)
    cases = endless_cases(hypotheses)
    if not (
        cases or repeats_itself(hypotheses) or _is_a_chain(hypotheses) or (bare and not _members(hypotheses, *claims))
    ):
        return None
    if any((constant(position) or 0) > KEPT for position in _members(hypotheses, *needed)):
        return None
    doubtful = [each for each in needed if not (bare and not cases and _is_sum_of_chances(each))]
    if any(INFINITY in walk(each.statement if isinstance(each, ForEach) else each) for each in doubtful):
        return None
    endless = (each for each in needed if isinstance(each, ForEach) and not random_names(each))
    if not all(holds_throughout(each) for each in endless if free_symbols(each.statement) == {each.index}):
        return None
    if cases:
        plain = all(isinstance(each, Relation) and each.left in probabilities(each) for each in needed)
        stand_in = lumped(cases, [total.demand for total in totals(hypotheses)], KEPT) if plain else None
        return (Hypotheses(stand_in), substitute(term, {INFINITY: number(KEPT + 1)})) if stand_in else None
    short: dict[Term, Term] = {INFINITY: number(KEPT)}
    facts = [replace(fact, statement=substitute(fact.statement, short)) for fact in hypotheses.facts]
    return Hypotheses(facts), substitute(term, short)
