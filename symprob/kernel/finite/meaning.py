"""What `~` lines and tables say, in plain probabilities."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import TYPE_CHECKING

from symprob.algebra.diagram import TOO_MANY
from symprob.algebra.evaluate import NotRational, rational_truth
from symprob.kernel.conditions import conditions
from symprob.kernel.finite.families import is_joint, masses, sequences
from symprob.kernel.finite.variables import (
    Domains,
    Outcome,
    assignments,
    happening,
    has_value,
    independence_of,
    parents_of,
    put_in,
    range_of,
    total_weight,
    values_of,
)
from symprob.terms.build import SURE, ZERO, add, both, number
from symprob.terms.build import probability as P
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    Family,
    Ratio,
    Relation,
    Term,
)
from symprob.terms.statements import (
    ConditionalTable,
    Distributed,
    Joint,
)

if TYPE_CHECKING:
    from symprob.kernel.hypotheses import Hypotheses

MOST_STATEMENTS = 5_000


def meaning(hypotheses: Hypotheses, claim: Term) -> list[Term]:
    """What a `~` line or a table says, as Relations and Independents.

    Each holds wherever its condition is possible, and none says that it is. Raises NotRational if the claim is about
    more than finite variables, and GaveUp if it says too much to list.
    """
    found = list(islice(_meaning(hypotheses.diagram.domains, claim), MOST_STATEMENTS + 1))
    if len(found) > MOST_STATEMENTS:
        raise GaveUp(TOO_MANY(most=MOST_STATEMENTS))
    return found


def _meaning(known: Domains, claim: Term) -> Iterator[Term]:
    match claim:
        case Distributed():
            parents = parents_of(claim)
            for values in product(*(range_of(known, parent) for parent in parents)):
                case = dict(zip(parents, values, strict=True))
                distribution = put_in(claim.distribution, case)
                given = both(happening(case), claim.given)
                if any(rational_truth(needed) is False for needed in conditions(distribution)):
                    yield Relation(P(given), "=", ZERO)  # Bernoulli(1 / X) says that X is not 0.
                else:
                    yield from _row(known, claim.variables, distribution, given)
            if claim.iid and len(claim.variables) > 1:
                yield independence_of(claim)
        case ConditionalTable(variable, parents, rows):
            for case, row in zip(assignments(known, parents), rows, strict=True):
                for value, weight in zip(known[variable], row, strict=True):
                    yield Relation(P(has_value(variable, value), happening(case)), "=", number(weight))
        case Joint():
            yield from _cells(known, claim)
        case _:
            raise NotRational(claim)


def _row(known: Domains, variables: Sequence[Term], distribution: Term, given: Term) -> Iterator[Relation]:
    ranges = [values_of(known, variable) for variable in variables]
    if is_joint(distribution):
        listed = False
        for values, weight in sequences(distribution, len(variables)):
            listed = True
            yield Relation(P(happening(dict(zip(variables, values, strict=True))), given), "=", weight)
        if not listed or isinstance(distribution, Family):
            total = add(*distribution.parameters[1:]) if isinstance(distribution, Family) else ZERO
            yield Relation(P(SURE, given), "=", total)
        return
    row = masses(distribution)
    for variable, possible in zip(variables, ranges, strict=True):
        for value in dict.fromkeys([*row, *possible]):
            yield Relation(P(has_value(variable, value), given), "=", row.get(value, ZERO))


def _cells(known: Domains, table: Joint) -> Iterator[Relation]:
    """A column with an empty cell has no one distribution, so nothing is said of it."""
    full = [i for i in range(len(table.variables)) if all(row[i] is not None for row in table.rows)]
    cells: dict[Term, list[Term]] = {}
    for row, weight in zip(table.rows, table.weights, strict=True):
        outcome: Outcome = {table.variables[i]: value for i in full if (value := row[i]) is not None}
        cells.setdefault(happening(outcome), []).append(weight)
    total = total_weight(table.weights)
    for event, weights in cells.items():
        yield Relation(P(event), "=", add(*weights) if table.kind == "joint" else Ratio(add(*weights), total))
    if table.kind == "joint":
        for outcome in assignments(known, [table.variables[i] for i in full]):
            if happening(outcome) not in cells:
                yield Relation(P(happening(outcome)), "=", ZERO)


def givens(hypotheses: Hypotheses) -> dict[Relation, Term]:
    """The probabilities that `~` lines and tables give, each with its claim. The law `stated` cites them."""
    found: dict[Relation, Term] = {}
    for claim in hypotheses.claims:
        if isinstance(claim, Distributed | Joint | ConditionalTable):
            try:
                found |= {said: claim for said in meaning(hypotheses, claim) if isinstance(said, Relation)}
            except (NotRational, GaveUp):
                continue
    return found
