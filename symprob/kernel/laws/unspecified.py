"""The laws that hold of any densities. Two terms are equal when they are the same ratio of joint densities."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from symprob.algebra.closed import closed_form
from symprob.algebra.identity import equal, fractions
from symprob.kernel.context import Context, need
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import independent
from symprob.kernel.law import law
from symprob.terms.build import ONE, SURE, WHOLE_LINE, both, conjuncts, lower, multiply
from symprob.terms.nodes import Iterated, Ratio, Relation, Statistic, Term, Variable
from symprob.terms.tree import free_symbols, is_event, map_children, subterms
from symprob.terms.wording import Phrase

MOST_SPLIT = 7


def is_density(term: Term) -> bool:
    return isinstance(term, Statistic) and term.name == "density"


def points(parts: Sequence[Term]) -> list[Term]:
    """Each part as an event: a bare X is X = x."""
    every = [inner for part in parts for inner in conjuncts(part)]
    return [part if is_event(part) else Relation(part, "=", lower(part)) for part in every]


def joint(parts: Sequence[Term]) -> Term:
    return Statistic("density", tuple(sorted(set(parts), key=repr))) if parts else ONE


def _splits(parts: Sequence[Term]) -> Iterator[tuple[list[Term], ...]]:
    for sides in product(range(3), repeat=len(parts)) if len(parts) <= MOST_SPLIT else ():
        groups = tuple([part for part, side in zip(parts, sides, strict=True) if side == k] for k in range(3))
        if groups[0] and groups[1] and sides.index(0) < sides.index(1):
            yield groups


def factorised(hypotheses: Hypotheses, parts: Sequence[Term]) -> Term:
    """p(a, b, z) = p(a, z) p(b, z) / p(z), wherever a and b are independent given z."""
    parts = sorted(set(parts), key=repr)
    for a, b, z in _splits(parts) if hypotheses.independences or hypotheses.networks else ():
        if independent(hypotheses, (both(*a), both(*b)), both(*z) if z else None):
            return Ratio(
                multiply(factorised(hypotheses, a + z), factorised(hypotheses, b + z)), factorised(hypotheses, z)
            )
    return joint(parts)


def in_joints(hypotheses: Hypotheses, term: Term) -> Term:
    """With no conditional density left, and each variable integrated out that can be."""
    if isinstance(term, Statistic) and is_density(term):
        own, given = points(term.arguments), points(conjuncts(term.given))
        names = [part.left for part in own + given if isinstance(part, Relation) and part.operator == "="]
        need(len(set(names)) == len(names) and all(isinstance(n, Variable) for n in names), "that is no joint density")
        return Ratio(factorised(hypotheses, own + given), factorised(hypotheses, given))
    if isinstance(term, Iterated):
        body = in_joints(hypotheses, term.body)
        return _marginal(hypotheses, term, body) or Iterated(term.operator, body, term.index, term.domain)
    return map_children(term, lambda child: in_joints(hypotheses, child))


def _marginal(hypotheses: Hypotheses, integral: Iterated, body: Term) -> Term | None:
    """The integral of c p(x, y) over all x is c p(y)."""
    if integral.operator != "integral" or integral.domain != WHOLE_LINE:
        return None
    joints = [part for part in subterms(body, Statistic) if integral.index in free_symbols(part)]
    parts = list(dict.fromkeys(part for each in joints for part in each.arguments))
    moving = [part for part in parts if integral.index in free_symbols(part)]
    if (
        len(moving) != 1
        or not isinstance(moving[0], Relation)
        or (moving[0].operator, moving[0].right) != ("=", integral.index)
    ):
        return None
    others = [part for part in parts if part not in moving]
    for rest in (list(c) for size in range(len(others), -1, -1) for c in combinations(others[:MOST_SPLIT], size)):
        scale = Ratio(body, factorised(hypotheses, rest + moving))
        constant = not any(integral.index in free_symbols(atom) for atom in depends_on(scale))
        if constant and integral.index not in free_symbols(cancelled := closed_form(scale)):
            return multiply(cancelled, factorised(hypotheses, rest))
    return None


def depends_on(term: Term) -> list[Term]:
    """The quantities that do not cancel."""
    (value,), atoms = fractions([term])
    return [atom for i, atom in enumerate(atoms) if value and (value.numer.degree(i) or value.denom.degree(i))]


@law("any-conditional", Phrase("conditional density", "определение условной плотности", "条件密度的定义"))
@law("any-product", Phrase("product rule", "теорема умножения", "乘法公式"))
@law("any-marginal", Phrase("marginal density", "маргинальная плотность", "边缘密度"))
@law("any-independence", Phrase("independence", "независимость", "独立性"))
@law("any-cancelling", Phrase("cancelling", "сокращаем", "约分"))
def same_densities(context: Context, left: Term, right: Term) -> Relation:
    need(equal(in_joints(context.hypotheses, left), in_joints(context.hypotheses, right)), "the two sides differ")
    return Relation(left, "=", right)


def proportional(hypotheses: Hypotheses, subject: Term, left: Term, right: Term) -> bool:
    """Whether the ratio is free of the arguments of the subject's first density."""
    first = next((part for part in subterms(subject, Statistic) if is_density(part)), None)
    varying = free_symbols(both(*points(first.arguments)) if first else SURE)
    above, below = in_joints(hypotheses, left), in_joints(hypotheses, right)
    if not (varying and depends_on(above) and depends_on(below)):
        return False
    return all(varying.isdisjoint(free_symbols(atom)) for atom in depends_on(Ratio(above, below)))


@law("any-proportion", Phrase("dropping constant factors", "отбрасываем постоянные множители", "略去常数因子"))
def proportional_densities(context: Context, left: Term, right: Term) -> Relation:
    need(proportional(context.hypotheses, context.subject, left, right), "the ratio is not constant")
    return Relation(left, "∝", right)
