"""What it takes for a line to rise or fall when parts of it are replaced."""

from __future__ import annotations

from collections.abc import Mapping

from symprob.kernel.context import Rejected, need
from symprob.kernel.indices import Sums
from symprob.terms.build import ZERO
from symprob.terms.nodes import Iterated, Negative, Product, Ratio, Relation, Sum, Term
from symprob.terms.relations import MIRRORED
from symprob.terms.tree import substitute, walk


def demands(line: Term, changes: Mapping[Term, Term], relation: str) -> tuple[dict[Term, str], list[tuple[Term, Sums]]]:
    """For the line to stand in this relation to its changed self: how each part must stand to what replaces it,
    and the signs that the factors around it must have."""
    need(relation in ("<", "<=", ">", ">="), "that relation must be about the whole line")
    relations: dict[Term, str] = {}
    signs: list[tuple[Term, Sums]] = []
    strict = relation in ("<", ">")

    def changed(term: Term) -> bool:
        return any(inner in changes for inner in walk(term))

    def visit(term: Term, relation: str, sums: Sums) -> None:
        def signed(operator: str, *parts: Term) -> None:
            signs.extend((Relation(part, operator, ZERO), sums) for part in parts)

        if term in changes:
            need(relations.setdefault(term, relation) == relation, "the line both rises and falls with one part")
            return
        match term:
            case Sum(terms):
                for part in filter(changed, terms):
                    visit(part, relation, sums)
            case Negative(inner):
                visit(inner, MIRRORED[relation], sums)
            case Product(factors) if sum(map(changed, factors)) == 1:
                signed(">" if strict else ">=", *(factor for factor in factors if not changed(factor)))
                visit(next(filter(changed, factors)), relation, sums)
            case Ratio(top, bottom) if not changed(bottom):
                signed(">", bottom)
                visit(top, relation, sums)
            case Ratio(top, bottom) if not changed(top):
                signed(">" if strict else ">=", top)
                signed(">", bottom, substitute(bottom, changes))
                visit(bottom, MIRRORED[relation], sums)
            case Iterated("sum", body, _, domain) if not strict and not changed(domain):
                visit(body, relation, (*sums, term))
            case _:
                raise Rejected("the line does not rise or fall with what is replaced")

    visit(line, relation, ())
    return relations, signs
