"""Proofs about densities that the facts do not give: both sides are taken to joint densities, where they meet."""

from __future__ import annotations

from collections.abc import Callable

from symprob.algebra.identity import equal
from symprob.algebra.tidy import tidy
from symprob.derivation.writing import Writer
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.joint.reading import density
from symprob.kernel.laws.unspecified import in_joints, is_density, points, proportional
from symprob.kernel.proof import Chain
from symprob.terms.build import conjuncts, multiply
from symprob.terms.nodes import Iterated, Product, Ratio, Relation, Statistic, Term
from symprob.terms.tree import free_symbols, map_children

Lines = list[tuple[Term, str]]
"""Each line, with the law that leads to it from the one before."""


def proof(hypotheses: Hypotheses, claim: Relation) -> Chain | None:
    exact = equal(in_joints(hypotheses, claim.left), in_joints(hypotheses, claim.right))
    if not exact and not (claim.operator == "∝" and proportional(hypotheses, claim.left, claim.left, claim.right)):
        return None
    left, right = _lines(hypotheses, claim.left), _lines(hypotheses, claim.right)
    meetings = [(i + j, i, j) for i, (a, _) in enumerate(left) for j, (b, _) in enumerate(right) if _same(a, b)]
    _, i, j = min(meetings, default=(0, len(left) - 1, len(right) - 1))
    writer = Writer(claim.left)
    for line, law in left[1 : i + 1]:
        writer.becomes(line, law, writer.line, line)
    if exact and not meetings:
        plain = equal(_sorted(writer.line), _sorted(right[j][0]))
        writer.becomes(right[j][0], "any-cancelling" if plain else "any-independence", writer.line, right[j][0])
    elif not exact:
        writer.becomes(right[j][0], "any-proportion", writer.line, right[j][0], relation="∝")
    for k in range(j, 0, -1):
        writer.becomes(right[k - 1][0], right[k][1], writer.line, right[k - 1][0])
    if exact and claim.operator == "∝":
        writer.becomes(claim.right, "any-proportion", writer.line, claim.right, relation="∝")
    elif writer.line != claim.right or not writer.steps:
        writer.becomes(claim.right, "any-cancelling", writer.line, claim.right)
    return writer.chain()


def _sorted(term: Term) -> Term:
    if isinstance(term, Statistic) and is_density(term):
        return density(sorted(points(term.arguments), key=repr), *sorted(points(conjuncts(term.given)), key=repr))
    return map_children(term, _sorted)


def _same(a: Term, b: Term) -> bool:
    return _sorted(a) == _sorted(b)


def _lines(hypotheses: Hypotheses, term: Term) -> Lines:
    lines: Lines = [(term, "")]

    def everywhere(move: Callable[[Term], Term], law: str) -> None:
        def visit(part: Term) -> Term:
            part = part if is_density(part) else map_children(part, visit)
            moved = move(part)
            return moved if moved != part and equal(in_joints(hypotheses, moved), in_joints(hypotheses, part)) else part

        if (line := visit(lines[-1][0])) != lines[-1][0]:
            lines.append((line, law))

    everywhere(_conditioned_further, "any-independence")
    everywhere(_multiplied, "any-product")
    everywhere(_marginalised, "any-marginal")
    everywhere(_as_ratio, "any-conditional")
    return lines


def _densities(term: Term) -> list[Statistic]:
    factors = term.factors if isinstance(term, Product) else ()
    found = [factor for factor in factors if isinstance(factor, Statistic) and is_density(factor)]
    return found if len(found) == len(factors) else []


def _conditioned_further(term: Term) -> Term:
    """Each factor of a product, given all that the later ones are about."""
    factors = _densities(term)
    later = [
        [p for other in factors[i + 1 :] for p in (*other.arguments, *conjuncts(other.given))]
        for i in range(len(factors))
    ]
    extended = [
        density(f.arguments, f.given, *(p for p in more if p not in f.arguments))
        for f, more in zip(factors, later, strict=True)
    ]
    return multiply(*extended) if factors else term


def _multiplied(term: Term) -> Term:
    factors = _densities(term)
    own = list(dict.fromkeys(part for factor in factors for part in factor.arguments))
    given = [part for factor in factors for part in conjuncts(factor.given) if points([part])[0] not in points(own)]
    return density(own, *given) if factors else term


def _marginalised(term: Term) -> Term:
    if isinstance(term, Iterated) and isinstance(term.body, Statistic) and is_density(term.body):
        kept = [part for part in term.body.arguments if term.index not in free_symbols(points([part])[0])]
        return density(kept, term.body.given) if kept else tidy(multiply())
    return term


def _as_ratio(term: Term) -> Term:
    if isinstance(term, Statistic) and is_density(term) and term.given:
        return Ratio(density((*term.arguments, *conjuncts(term.given))), density(conjuncts(term.given)))
    return term
