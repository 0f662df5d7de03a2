"""What each line of the facts says of one variable, or of a block of them, given its parents."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import cast

from symprob.algebra.diagram import OTHER
from symprob.algebra.evaluate import NotRational
from symprob.algebra.tidy import tidy
from symprob.kernel.finite.families import is_continuous, masses
from symprob.kernel.finite.variables import assignments, happening, has_value, parents_of
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.joint.families import density_at
from symprob.terms.build import ONE, SURE, add, both, conjuncts, either, negate, subtract
from symprob.terms.nodes import (
    Draws,
    Event,
    Family,
    Not,
    Odds,
    Probability,
    Ratio,
    Record,
    Relation,
    Run,
    Span,
    Symbol,
    Term,
    Values,
    Variable,
    Weights,
)
from symprob.terms.statements import Density, Distributed, ForEach, Partition
from symprob.terms.tree import has_quantity, random_names, substitute, walk

CONTINUOUS, WHOLE, LISTED = "continuous", "whole", "listed"
INDEX = Symbol("i")
MOST_LISTED = 4096


class Piece(Term, frozen=True):
    """A formula on a region, in the case `given`."""

    formula: Term
    region: Term
    given: Term | None = None
    family: Family | None = None


class Factor(Record, frozen=True):
    """The density or mass of the variables given the parents. It is 0 outside the pieces of each case that it has.

    With a `plate`, it is about the one variable at each value of an index. A posterior is the one `after` an event.
    `stands_for` is what the variables mean, if they are made up for a sum or a maximum; `moments` are its own.
    """

    variables: tuple[Term, ...]
    parents: tuple[Term, ...]
    pieces: tuple[Piece, ...]
    kind: str
    claims: tuple[Term, ...] = ()
    plate: tuple[Symbol, Span] | None = None
    proportional: bool = False
    stands_for: tuple[Term, ...] = ()
    moments: tuple[Term, Term] | None = None
    after: Term | None = None

    @property
    def family(self) -> Family | None:
        return self.pieces[0].family if len(self.pieces) == 1 and self.pieces[0].given is None else None

    @property
    def cases(self) -> list[Term | None]:
        return list(dict.fromkeys(piece.given for piece in self.pieces))

    @property
    def values(self) -> list[Term]:
        """Those of a factor that lists them, a piece for each."""
        return list(dict.fromkeys(piece.region.right for piece in self.pieces if isinstance(piece.region, Relation)))

    @property
    def on_simplex(self) -> bool:
        return any(piece.family and piece.family.name == "Dirichlet" for piece in self.pieces)


def of_family(variables: tuple[Term, ...], family: Family, given: Term | None = None) -> Factor:
    piece = Piece(*density_at(family, variables), given, family)
    return Factor(
        variables, tuple(random_names(family, given)), (piece,), CONTINUOUS if is_continuous(family) else WHOLE
    )


def renamed(piece: Piece, names: Mapping[Term, Term]) -> Piece:
    return cast(Piece, substitute(piece, names))


def stated_factors(claim: Term) -> Iterator[Factor]:
    """The factors of a `~` or a `density` line, or none if it is another claim or one that cannot be read so."""
    line, plate = claim, None
    if isinstance(claim, ForEach) and isinstance(claim.domain, Span):
        line, plate = claim.statement, (claim.index, claim.domain)
    if isinstance(line, Density) and not has_quantity(line):
        inside = [name for name in random_names(line.formula, line.region) if name not in line.variables]
        parents = tuple(dict.fromkeys((*line.parents, *inside, *random_names(line.given))))
        piece = Piece(line.formula, line.region or SURE, line.given)
        yield Factor(line.variables, parents, (piece,), CONTINUOUS, (claim,), plate, line.proportional)
    if not isinstance(line, Distributed) or isinstance(line.distribution, Draws) or has_quantity(line):
        return
    parents = tuple(dict.fromkeys((*parents_of(line), *random_names(line.given))))
    family = line.distribution
    block = isinstance(family, Family) and family.name in ("Dirichlet", "Multinomial")
    for variables in [line.variables] if block else [(variable,) for variable in line.variables]:
        own = plate
        if isinstance(run := variables[0], Run) and not block:
            assert run.first.index and run.last.index
            variables, own = (Variable(run.first.name, INDEX),), (INDEX, Span(run.first.index, run.last.index))
        if isinstance(family, Weights) or (isinstance(family, Family) and isinstance(family.parameters[0], Values)):
            try:
                pieces = [Piece(p, has_value(variables[0], value), line.given) for value, p in masses(family).items()]
            except NotRational:
                return
            yield Factor(variables, parents, tuple(pieces), LISTED, (claim,), own)
        elif isinstance(family, Family) and not any(isinstance(part, Run) for part in (*variables, *walk(family))):
            made = of_family(variables, family, line.given)
            yield Factor(variables, parents, made.pieces, made.kind, (claim,), own)


def tabulated_factors(hypotheses: Hypotheses, relations: dict[Relation, Term]) -> Iterator[Factor]:
    """The factors that probabilities of single outcomes make, such as P(A | B) = 0.3, with each one's claim."""
    rows: dict[tuple[tuple[Term, ...], Term | None], dict[Term, tuple[Term, Term]]] = {}
    partitions = {event: p for p in hypotheses.exclusions if isinstance(p, Partition) for event in p.events}
    for relation, claim in relations.items():
        for left, right in ((relation.left, relation.right), (relation.right, relation.left)):
            if relation.operator == "=" and isinstance(left, Probability | Odds) and not has_quantity(right):
                event, right = left.event, Ratio(right, add(ONE, right)) if isinstance(left, Odds) else right
                if (partition := partitions.get(event)) and all(isinstance(e, Event) for e in partition.events):
                    event = _only(event, partition)
                if (outcome := _outcome(hypotheses, event)) is not None:
                    row = rows.setdefault((tuple(outcome), left.given), {})
                    row.setdefault(both(*outcome.values()), (right, claim))
    for (variables, given), row in rows.items():
        partition = partitions.get(variables[0])
        whole_partition = partition is not None and partition.events == variables
        outcomes = (
            [_only(e, partition) for e in variables] if partition and whole_partition else _all(hypotheses, variables)
        )
        missing = [outcome for outcome in outcomes if outcome not in row]
        values = {outcome: value for outcome, (value, _) in row.items() if outcome in outcomes}
        rest = tidy(subtract(ONE, add(*values.values())))
        if outcomes and len(values) == len(row) and (len(missing) <= 1 or rest == tidy(subtract(ONE, ONE))):
            values |= dict.fromkeys(missing[:1], subtract(ONE, *values.values()))
            parts = conjuncts(given)
            case = both(*(part for part in parts if not isinstance(part, Variable)))
            pieces = tuple(Piece(value, outcome, None if case == SURE else case) for outcome, value in values.items())
            claims = (*dict.fromkeys(claim for _, claim in row.values()), *[partition] * whole_partition)
            yield Factor(
                variables, tuple(random_names(given, *values.values())), pieces, LISTED, tuple(filter(None, claims))
            )


def _only(event: Term, partition: Partition) -> Term:
    return both(*(each if each == event else negate(each) for each in partition.events))


def _outcome(hypotheses: Hypotheses, event: Term) -> dict[Term, Term] | None:
    """Each name with the part of the event that fixes it, if the event does nothing but fix finite names."""
    found: dict[Term, Term] = {}
    for part in conjuncts(event):
        match part:
            case Event() | Not(Event()):
                found[random_names(part)[0]] = part
            case Relation(Variable() as variable, "=", value) if not random_names(value):
                values = hypotheses.diagram.domains.get(variable, ())
                same = [
                    e
                    for v in values
                    if v != OTHER and (e := has_value(variable, v)) == Relation(variable, "=", tidy(value))
                ]
                if not same:
                    return None
                found[variable] = same[0]
            case _:
                return None
    return found if len(found) == len(conjuncts(event)) > 0 else None


def _all(hypotheses: Hypotheses, variables: Sequence[Term]) -> list[Term]:
    domains = hypotheses.diagram.domains
    if prod(len(domains.get(variable, "01")) for variable in variables) > MOST_LISTED:
        return []
    if any(OTHER in domains.get(variable, ()) for variable in variables):
        return []
    return [happening(outcome) for outcome in assignments(domains, variables)]


def uncovered(factor: Factor) -> Term | None:
    """The cases of the parents in which the facts give no formula, if the lines have conditions at all."""
    cases = [case for case in factor.cases if case]
    return Not(either(*cases)) if cases else None


def member_of(factor: Factor) -> Term:
    """The variable as the formulas name it."""
    variable = factor.variables[0]
    return Variable(variable.first.name, factor.plate[0]) if isinstance(variable, Run) and factor.plate else variable
