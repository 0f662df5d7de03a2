"""Which independences follow at once from the stated ones, and what a statement of independence means."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, product

from symprob.algebra.evaluate import NotRational
from symprob.algebra.graphs import Parents, components, separated
from symprob.kernel.finite.variables import assignments, range_of, unrolled, value_at
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import both, conjuncts, members_of, multiply, negate, probability, value_term
from symprob.terms.nodes import Do, Event, Probability, Relation, Run, Statistic, Term, Values, Variable
from symprob.terms.statements import Independent, Network
from symprob.terms.tree import children, contains, is_event, random_names


def independent(hypotheses: Hypotheses, events: Sequence[Term], given: Term | None) -> Term | None:
    """The statement by which the events, or variables, are mutually independent given an event, if there is one."""
    stated = (claim for claim in hypotheses.independences if covers(hypotheses, claim, events, given))
    drawn = (network for network in hypotheses.networks if _separates(hypotheses, network, events, given))
    return next(chain(stated, drawn), None)


def _separates(hypotheses: Hypotheses, network: Network, events: Sequence[Term], given: Term | None) -> bool:
    if any(contains(term, Run, Do, Statistic, Probability) for term in (*events, both(given))):
        return False
    parents = network.graph
    inside = all(name in parents for name in random_names(*events, given))
    return inside and d_separated(hypotheses, parents, Independent(tuple(events), given))


def d_separated(hypotheses: Hypotheses, parents: Parents, claim: Independent) -> bool:
    """A condition that leaves its variable several values blocks no path, and ties what it mentions."""
    fixed = {name for part in conjuncts(claim.given) if (name := fixed_by(hypotheses, part))}
    fixed |= {term for term in claim.whether if isinstance(term, Variable | Event)}
    ties = [random_names(term) for term in (*conjuncts(claim.given), *claim.whether)]
    return separated(parents, [random_names(member) for member in claim.members], fixed, ties)


def fixed_by(hypotheses: Hypotheses, event: Term) -> Term | None:
    """The variable, or named event, that the event is about and leaves at most one value."""
    names = random_names(event)
    if len(names) != 1:
        return None
    if _fixes(event, names[0]):
        return names[0]
    try:
        cases = assignments(hypotheses.diagram.domains, names)
        return names[0] if sum(bool(value_at(event, case)) for case in cases) <= 1 else None
    except NotRational:
        return None


def covers(hypotheses: Hypotheses, claim: Independent, events: Sequence[Term], given: Term | None) -> bool:
    """Each event must be about members of its own, and conditions on members must not tie two events together."""
    case = _case(hypotheses, claim, given)
    if case is None:
        return False
    space = hypotheses.space
    extra = [part for part in conjuncts(given) if not space.implies(case, space.node(part))]
    if not extra and not Counter(events) - Counter(claim.members):
        return not claim.pairwise or (len(events) == 2 and Run not in map(type, events))
    owners = _owners(hypotheses, claim)
    about = []
    for term in (*events, *extra):
        if (members := _about(hypotheses, term, owners, case)) is None:
            return False
        about.append(members)
    tied = components(range(len(about)), about.__getitem__)
    if any(sum(place < len(events) for place in places) > 1 for places in tied):
        return False
    return not claim.pairwise or len(set().union(*about)) <= 2


def _case(hypotheses: Hypotheses, claim: Independent, given: Term | None) -> int | None:
    """The one of the claim's conditions that the given event lies within."""
    space, inside = hypotheses.space, hypotheses.space.outcomes(given)
    case = space.outcomes(claim.given)
    for term in space.whether(claim, given):
        if isinstance(term, Run):
            return None
        fixed = [part for part in conjuncts(given) if _fixes(part, term)]
        nodes = map(space.node, fixed or outcomes(hypotheses, term) or ())
        chosen = next((node for node in nodes if space.implies(inside, node)), None)
        if chosen is None:
            return None
        case = space.both(case, chosen)
    return case if space.implies(inside, case) else None


def _fixes(event: Term, variable: Term) -> bool:
    if not isinstance(event, Relation) or (event.left, event.operator) != (variable, "="):
        return False
    return not contains(event.right, Variable, Event)


def _owners(hypotheses: Hypotheses, claim: Independent) -> dict[Term | int, int]:
    """The member that each variable, and each event by its node, belongs to."""
    owners: dict[Term | int, int] = {}
    for position, member in enumerate(claim.members):
        for term in members_of(member):
            if is_event(term) and not isinstance(term, Run):
                node = hypotheses.space.node(term)
                owners[node] = owners[hypotheses.space.complement(node)] = position
            elif not (claim.pairwise and isinstance(term, Run)):
                owners[term] = position
    return owners


def _about(hypotheses: Hypotheses, term: Term, owners: dict[Term | int, int], case: int) -> set[int] | None:
    """The members that settle the term in this case, or None if they do not."""
    if isinstance(term := unrolled(term), Run | Do | Statistic):
        return {owners[term]} if isinstance(term, Run) and term in owners else None
    if is_event(term):
        node = hypotheses.space.node(term)
        if node in owners:
            return {owners[node]}
        if hypotheses.space.both(case, node) in (case, 0):
            return set()
    if term in owners:
        return {owners[term]}
    if isinstance(term, Event | Variable):
        return None
    members: set[int] = set()
    for child in children(term):
        inner = _about(hypotheses, child, owners, case)
        if inner is None:
            return None
        members |= inner
    return members


def outcomes(hypotheses: Hypotheses, term: Term) -> list[Term] | None:
    """The ways in which an event, a finite quantity or a braced group can turn out; None if they cannot be listed."""
    if isinstance(term, Values):
        each = [found for member in term.members if (found := outcomes(hypotheses, member)) is not None]
        return [both(*choice) for choice in product(*each)] if len(each) == len(term.members) else None
    if is_event(term):
        return None if isinstance(term, Run) else [term, negate(term)]
    try:
        return [Relation(term, "=", value_term(value)) for value in range_of(hypotheses.diagram.domains, term)]
    except NotRational:
        return None


def equations(hypotheses: Hypotheses, claim: Independent) -> Iterator[Relation]:
    """The definition: the claim holds just when each of these does, wherever its condition is possible.

    Every member must have `outcomes`. The last outcome of each is left out, since it follows from the others.
    """
    listed = [outcomes(hypotheses, term) for term in (Values(claim.whether), *claim.members)]
    cases, *members = (found for found in listed if found is not None)
    assert len(members) == len(claim.members)
    for given in (both(claim.given, case) for case in cases):
        if hypotheses.space.outcomes(given):
            yield from products([member[:-1] for member in members], given, claim.pairwise)


def products(members: Sequence[Sequence[Term]], given: Term, pairwise: bool) -> Iterator[Relation]:
    """P(A and B) = P(A) P(B), for each choice of two or more members and of one outcome for each."""
    for size in range(2, 3 if pairwise else len(members) + 1):
        for chosen in combinations(members, size):
            for events in product(*chosen):
                factors = [probability(event, given) for event in events]
                yield Relation(probability(both(*events), given), "=", multiply(*factors))
