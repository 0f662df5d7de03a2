"""Whether the facts determine a joint distribution. The product of the factors is it only if the chain rule says so."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from symprob.algebra.graphs import separated
from symprob.kernel.joint.factors import Factor
from symprob.kernel.joint.model import Model, per_model, position, unsupported
from symprob.kernel.joint.reading import pinned
from symprob.terms.build import conjuncts, members_of
from symprob.terms.nodes import Event, Name, Relation, Run, Term, Values, Variable
from symprob.terms.statements import Independent
from symprob.terms.tree import random_names


class NotDetermined(ValueError):
    """The facts give no distribution for the `lacking` variables, or do not say how the `tangled` ones depend."""

    def __init__(self, tangled: Sequence[Term], lacking: Sequence[Term] = ()) -> None:
        super().__init__(tangled, lacking)
        self.tangled, self.lacking = tuple(tangled), tuple(lacking)


def factorised(model: Model, variables: Sequence[Term], fixed: set[Term], given: Sequence[Term]) -> list[Factor]:
    """Factors, children first, whose product is the joint of the variables and their ancestors given some fixed ones.

    Each is taken off in turn, once it is known to be independent of what is left, given its parents.
    """
    _keep_apart(model, variables)
    left = {variable: model.factor(variable) for variable in variables}
    found: list[Factor] = []
    while not fixed.issuperset(left):
        factors = list(filter(None, dict.fromkeys(left.values())))
        above = model.ancestors({parent for factor in factors for parent in factor.parents})
        leaves = [factor for factor in factors if above.isdisjoint(factor.variables)]
        leaves.sort(key=lambda factor: fixed.issuperset(factor.variables))
        leaf = next((factor for factor in leaves if _stands_alone(model, factor, left, given)), None)
        if leaf is None:
            lacking = [variable for variable in left if variable not in fixed and not model.factor(variable)]
            raise NotDetermined(list(left), () if leaves else lacking)
        found.append(leaf)
        left |= {parent: model.factor(parent) for parent in leaf.parents}
        for variable in leaf.variables:
            left.pop(variable, None)
    return found


def _keep_apart(model: Model, variables: Sequence[Term]) -> None:
    """Runs and members of one plate must not overlap."""
    indexed = [(v, place) for v in variables if v not in model.factors and (place := position(v))]
    for i, (variable, (name, span)) in enumerate(indexed):
        for _, (other_name, other) in indexed[:i]:
            before, after = Relation(span.high, "<", other.low), Relation(other.high, "<", span.low)
            if name == other_name and not (model.scope.holds(before) or model.scope.holds(after)):
                raise unsupported(variable)


def _stands_alone(model: Model, factor: Factor, left: Collection[Term], given: Sequence[Term]) -> bool:
    """Whether, in each case that can occur, the factor is also the distribution given all else that is left."""
    certain = [case for case in factor.cases if case and set(conjuncts(case)) <= set(given)]
    for case in certain or factor.cases or [None]:
        loose = set(random_names(case)) - pinned_by(case)
        parents = {parent for parent in factor.parents if parent not in loose}
        rest = {*left, *factor.parents} - parents - set(factor.variables)
        # A line such as `Y | X > 0 ~ ...` holds given the event, and says nothing given the value of X.
        alone = len(left) == 1 and loose and len(loose) == len(factor.parents)
        if not (alone or _told_apart(model, factor, rest, parents, case)):
            return False
    return True


def pinned_by(event: Term | None) -> set[Term]:
    """The variables and named events that parts of the event fix."""
    pairs = filter(None, map(pinned, conjuncts(event)))
    return {name for name, _ in pairs if isinstance(name, Variable | Event)}


def _told_apart(model: Model, factor: Factor, rest: set[Term], parents: set[Term], case: Term | None) -> bool:
    own = factor.variables
    if not rest and not factor.plate:
        return True
    if any(_claimed(model, claim, factor, rest, parents, case) for claim in model.independences):
        return True
    for network in model.networks:
        graph = network.graph
        if all(name in graph for name in (*own, *rest, *parents)) and separated(graph, [own, list(rest)], parents):
            return True
    return False


def _claimed(
    model: Model, claim: Independent, factor: Factor, rest: set[Term], parents: set[Term], case: Term | None
) -> bool:
    """By weak union, parents may come from the other members as well as from the claim's own condition."""
    if claim.given is not None and set(conjuncts(claim.given)) - set(conjuncts(case)):
        return False
    conditions = {*(name for term in claim.whether for name in members_of(term)), *pinned_by(claim.given)}
    if claim.given is not None and len(pinned_by(claim.given)) < len(conjuncts(claim.given)):
        return False
    if not conditions <= parents or not all(isinstance(t, Name | Values | Run) for t in claim.whether):
        return False
    mine, theirs = (_members(model, claim, each) for each in (set(factor.variables), (rest | parents) - conditions))
    if None in mine | theirs or mine & theirs:
        return False
    if factor.plate and not all(isinstance(member, tuple) for member in mine):
        return False
    return not claim.pairwise or (len(mine | theirs) <= 2 and Run not in map(type, (*factor.variables, *rest)))


def _members(model: Model, claim: Independent, variables: set[Term]) -> set[object]:
    """Which of the claim's members hold the variables, and None if one is in none. Each part of a run counts as one."""
    places, runs = _places(model, claim)

    def in_a_run(variable: Term) -> object:
        for number, run in runs:
            own, other = position(variable), position(run)
            if own and other and other[0] == own[0] and model.within(own[1], other[1]):
                return (number, variable) if claim.members[number] == run else number
        return None

    return {*map(places.get, variables & places.keys()), *map(in_a_run, variables - places.keys())}


@per_model
def _places(_: Model, claim: Independent) -> tuple[dict[Term, int], list[tuple[int, Term]]]:
    """The member that each name stands in; and the runs, each with its member."""
    named = [(number, name) for number, member in enumerate(claim.members) for name in members_of(member)]
    runs: list[tuple[int, Term]] = [(number, name) for number, name in named if isinstance(name, Run)]
    return {name: number for number, name in reversed(named) if not isinstance(name, Run)}, runs
