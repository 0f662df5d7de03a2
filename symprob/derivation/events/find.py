"""The ways to a value, in the order in which a person would try them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from symprob.derivation.events.deriver import GLANCE, LONG, SHORT, Chains, Deriver
from symprob.derivation.events.equations import Equation
from symprob.derivation.events.known import Known, quantities
from symprob.derivation.events.plan import Plan
from symprob.derivation.events.unknowns import by_unknowns
from symprob.terms.nodes import Odds, Probability, Term

MOST_SAMPLED = 150
MANY_STEPS = 14
"""A longer derivation by moves gives way to one by linear equations, if that is shorter and has no symbols."""


def leads(deriver: Deriver, term: Term, method: str) -> dict[Term, str]:
    """The first moves that `by bayes`, `by odds`, `by definition` or `by table` asks for."""
    found: dict[Term, str] = {}
    for quantity in quantities(term) if method else ():
        odds, chance = (
            deriver.equations.canonical(kind(quantity.event, quantity.given)) for kind in (Odds, Probability)
        )
        if method == "odds" or (method == "bayes" and isinstance(quantity, Odds)):
            found |= {chance: "from-odds"} if isinstance(quantity, Probability) else {}
            found |= {odds: "bayes-odds"} if quantity.given else {}
        elif quantity.given:
            found[chance] = "bayes" if method == "bayes" else "definition"
    return found


def by_any_means(deriver: Deriver, term: Term, first: Mapping[Term, str]) -> Chains | None:
    """For a value that a short search did not reach."""
    from symprob.derivation.events.linear import Linear

    while zeros := [chains for chains in islice(_zeros(deriver), 4) if chains]:
        deriver = deriver.knowing(*zeros)
        if chains := deriver.by_moves(term, SHORT, first):
            return chains
    ways = [partial(deriver.by_moves, term, LONG, first), partial(by_unknowns, deriver, term, first)]
    if deriver.knowledge.links:
        # Facts that relate two unknowns are rarely got round by a longer search.
        ways.reverse()
    found = ways[0]() or ways[1]()
    if first or (found and (deriver.hypotheses.symbols or _length(found) <= MANY_STEPS)):
        return found
    return min(filter(None, (found, Linear(deriver).find(term))), key=_length, default=None)


def _length(chains: Chains) -> float:
    """The steps, with a wide one counted as several."""
    return sum(max(1, len(quantities(step.result)) / 4) for chain in chains for step in chain.steps)


def in_terms_of(deriver: Deriver, term: Term, wanted: Sequence[Term], first: Mapping[Term, str]) -> Chains | None:
    """A formula in the wanted quantities alone or, failing that, in them and the given values."""
    values = [known.arguments[0] for known in deriver.knowledge.values.values()]
    knowledge = deriver.knowledge.copy()
    for quantity in (quantity for each in wanted for quantity in quantities(each)):
        knowledge.stated.append(quantity)
        knowledge.learn(quantity, Known(quantity))
    deriver = Deriver(knowledge, deriver.assumed, deriver.oracle)
    for without in (values, ()):
        if plan := deriver.plan([term], LONG, None, without, first):
            return deriver.written(plan, term)
    return None


def sampled(deriver: Deriver) -> Iterator[tuple[Probability, object]]:
    """The probabilities that the last search reached, nearest first, each with its value at an arbitrary point."""
    search = deriver.last
    reached = sorted(search.costs, key=search.costs.__getitem__) if search else []
    for quantity in reached[:MOST_SAMPLED]:
        if search and isinstance(quantity, Probability) and isinstance(search.ways[quantity], Equation):
            yield quantity, Plan(search, quantity).sample(quantity)


def _zeros(deriver: Deriver) -> Iterator[Chains | None]:
    """A case that works out to probability 0 can be dropped, though nothing is known within it."""
    space, seen = deriver.hypotheses.space, 0
    for quantity, value in list(sampled(deriver)):
        node = space.outcomes(quantity.event, quantity.given)
        if value == 0 and not (deriver.knowledge.is_null(quantity.event, quantity.given) or space.implies(node, seen)):
            seen = space.either(seen, node)
            yield deriver.by_moves(quantity, GLANCE)
