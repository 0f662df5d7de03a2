"""Name an unknown, write a fact in terms of it, and solve."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations, islice

from symprob.algebra.evaluate import constant
from symprob.derivation.events.deriver import GLANCE, SHORT, Chains, Deriver
from symprob.derivation.events.exposition import Exposition
from symprob.derivation.events.known import Known, quantities, unsettled
from symprob.derivation.events.plan import Plan
from symprob.derivation.writing import Writer
from symprob.terms.build import both, conjuncts
from symprob.terms.nodes import Event, Not, Probability, Relation, Symbol, Term
from symprob.terms.relations import surplus
from symprob.terms.tree import substitute, walk

MOST_CHOICES = 14
"""Of one unknown, and again of two."""


def by_unknowns(deriver: Deriver, term: Term, leads: Mapping[Term, str]) -> Chains | None:
    candidates = _candidates(deriver, term)
    for size in (1, 2):
        options: list[tuple[float, int, tuple[Term, ...]]] = []
        for chosen in islice(combinations(candidates, size), MOST_CHOICES):
            if not (plan := deriver.plan([term], SHORT, _named(chosen), leads=leads)):
                continue
            if plan.sample(term) == plan.sample(term, shifted=chosen):
                chains = deriver.written(plan, term)
                if not unsettled(chains[-1].end):
                    return chains
            if len(found := clashes(deriver, chosen)) >= size:
                cost = plan.cost + sum(_cost(deriver, *clash) for clash in found[:size])
                # The earlier candidates are the more natural ones.
                options.append((cost + len(options) / 8, len(options), chosen))
        for _, _, chosen in sorted(options):
            solved = _solve_all(deriver, list(chosen))
            if solved and (value := solved.by_moves(term, SHORT, leads)):
                return value
    return None


def with_ties(deriver: Deriver, symbols: Sequence[Symbol]) -> Deriver:
    """Knowing each symbol that the facts fix, or give in terms of those written before it."""
    while chains := _solve_one(deriver, (), [s for s in reversed(symbols) if s not in deriver.knowledge.values]):
        deriver = deriver.knowing(chains)
    return deriver


def clashes(deriver: Deriver, unknowns: Sequence[Term]) -> list[tuple[Plan, Relation]]:
    """The facts whose sides the other facts give in forms that differ, cheapest first."""
    found = []
    for fact in reversed(deriver.hypotheses.relations):
        plan = fact.operator == "=" and deriver.plan([fact.left, fact.right], GLANCE, _named(unknowns), [fact])
        if plan and plan.sample(surplus(fact)):
            found.append((plan, fact))
    return sorted(found, key=lambda clash: _cost(deriver, *clash))


def equation(deriver: Deriver, plan: Plan, fact: Relation) -> Chains:
    """`0.85 = P(A or B) = ...`: from one side's value, through the fact, to the other's."""
    from symprob.derivation.events.solving import like_terms_collected

    exposition = Exposition(plan, deriver.decimals)
    first, last = (exposition.write(side, rough=True) for side in (fact.left, fact.right))
    for side in (first, last):
        # An unknown is spelt in one way throughout, or it would be solved for in terms of itself.
        line = substitute(side.line, {each: deriver.equations.canonical(each) for each in quantities(side.line)})
        side.simplify(like_terms_collected(line, bool(deriver.decimals)))
    if len(first.steps) > len(last.steps):
        first, last = last, first
    if not quantities(first.start) and constant(first.start) is not None:
        first = Writer(first.start)
    chain = first.turned().becomes(last.start, "given", fact).then(last).chain()
    return (*exposition.chains, chain)


def _cost(deriver: Deriver, plan: Plan, fact: Relation) -> float:
    """A fact that relates unknowns is better used to write one in terms of another."""
    return plan.cost + (fact in deriver.knowledge.links)


def _named(unknowns: Sequence[Term]) -> dict[Term, Known]:
    return {unknown: Known(unknown) for unknown in unknowns}


def _candidates(deriver: Deriver, term: Term) -> list[Term]:
    """What a person would call x: a name's probability, then what is asked or related, then an overlap."""
    stated = [q for fact in (*deriver.knowledge.links, term, *deriver.hypotheses.relations) for q in quantities(fact)]
    found = [q for q in quantities(term) if isinstance(getattr(q.event, "event", q.event), Event) and not q.given]
    found += [Probability(name) for quantity in stated for name in walk(quantity) if isinstance(name, Event)]
    found += [q for fact in (*reversed(deriver.knowledge.links), term) for q in reversed(quantities(fact))]
    found += [Probability(both(q.event, q.given)) for q in stated if q.given]
    found += [Probability(q.given) for q in stated if q.given]
    found += [Probability(both(*(p.event if isinstance(p, Not) else p for p in conjuncts(q.event)))) for q in stated]
    known = deriver.last.costs if deriver.last else deriver.knowledge.values
    canonical = dict.fromkeys(deriver.equations.canonical(q) for q in found if isinstance(q, Probability))
    return [quantity for quantity in canonical if quantity not in known]


def _solve_all(deriver: Deriver, unknowns: list[Term]) -> Deriver | None:
    while unknowns:
        if not (chains := _solve_one(deriver, unknowns, unknowns)):
            return None
        deriver = deriver.knowing(chains)
        unknowns.remove(chains[-1].start)
    return deriver


def _solve_one(deriver: Deriver, named: Sequence[Term], unknowns: Sequence[Term]) -> Chains | None:
    if not unknowns:
        return None
    for plan, fact in clashes(deriver, named):
        from symprob.derivation.events.solving import solving_chains

        chains = equation(deriver, plan, fact)
        premise = chains[-1].conclusion
        if not quantities(fact) and len(chains[-1].steps) == 1:
            chains, premise = chains[:-1], fact
        if solution := next(solving_chains(deriver, premise, unknowns), None):
            return chains if chains and solution[-1].conclusion == premise else (*chains, *solution)
    return None
