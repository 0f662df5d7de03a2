"""What independence means for variables that have densities: the joint one is the product of theirs."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from symprob.terms.build import both, members_of, multiply
from symprob.terms.nodes import Name, Named, Relation, Statistic, Symbol, Term
from symprob.terms.statements import Independent


def factorisations(claim: Independent) -> list[Relation]:
    together = combinations(claim.members, 2) if claim.pairwise else [claim.members]
    return [_factorisation(claim, members) for members in together]


def _factorisation(claim: Independent, members: Sequence[Term]) -> Relation:
    groups = [members_of(member) for member in members]
    for place, group in enumerate(groups):
        named = all(isinstance(part, Name | Named) for part in group)
        groups[place] = (
            group if named else tuple(Relation(p, "=", Symbol(f"t_{place + 1}{j or ''}")) for j, p in enumerate(group))
        )
    given = both(claim.given, *claim.whether) if claim.given or claim.whether else None
    joint = Statistic("density", tuple(part for group in groups for part in group), given)
    return Relation(joint, "=", multiply(*(Statistic("density", group, given) for group in groups)))
