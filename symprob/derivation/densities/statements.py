"""Relations between quantities that the facts determine: each side is worked out, and the two are compared."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from symprob.algebra.approximate import apart, magnitude
from symprob.algebra.calculus.kernels import proportional
from symprob.algebra.calculus.scope import Scope, symbols_in
from symprob.algebra.calculus.simplifying import pending, simplified
from symprob.algebra.evaluate import COMPARISONS
from symprob.derivation.densities.quantities import Derivation
from symprob.derivation.densities.working import Working
from symprob.derivation.writing import cited
from symprob.kernel.joint.frames import Frame
from symprob.kernel.laws.calculation import by_decimals, holds
from symprob.kernel.proof import Chain, Step
from symprob.terms.build import SURE, ZERO, both, conjuncts, negate
from symprob.terms.nodes import Ratio, Record, Relation, Symbol, Term, Values
from symprob.terms.relations import OPPOSITE
from symprob.terms.tree import substitute

Example = tuple[tuple[Term, Term], ...]
MOST_TRIED = 24


class Comparison(Record, frozen=True):
    """A proof, or else a counterexample, or neither."""

    sides: tuple[Chain, Chain]
    chain: Chain | None = None
    example: Example = ()


def compare(
    book: Derivation,
    claim: Relation,
    variables: tuple[Symbol, ...] = (),
    refute: bool = True,
    within: Sequence[Term] = (),
) -> Comparison:
    """On the support of the densities on the left. `variables` are those of a ∝ that has no density to say.

    A counterexample meets the conditions `within`.
    """
    left, right = book.value(claim.left), book.value(claim.right)
    book.frame(claim)
    work = Working(book, claim.left)
    here, other = work.here, book.frame(claim.right)
    a, b = left.end, right.end
    numerical = by_decimals(Relation(a, claim.operator, b))
    if numerical is False:
        return Comparison((left, right), None, ((claim.left, a), (claim.right, b)) if refute else ())
    if not numerical and (pending(a) or pending(b)):
        example = refute and a != b and _counterexample(here.scope.assuming(*within), claim, a, b)
        return Comparison((left, right), None, example or ())
    scope = here.scope if here.support != SURE else here.scope.assuming(*conjuncts(other.support))
    if claim.operator == "∝":
        variables = here.arguments or variables
        if not variables or not proportional(scope, a, b, variables):
            example = refute and _uneven(scope.assuming(*within), claim, a, b, variables)
            return Comparison((left, right), None, example or ())
    elif not holds(scope, Relation(a, claim.operator, b)) or not scope.holds(other.support):
        scope = scope.assuming(*within)
        example = refute and (_counterexample(scope, claim, a, b) or _outside(scope, other, claim, a))
        return Comparison((left, right), None, example or ())
    work.cite([left])
    if claim.operator != "=" or a != b:
        law, how = ("in-proportion", Values(variables)) if claim.operator == "∝" else ("comparing", claim.right)
        work.becomes(b, law, Relation(a, claim.operator, b), how, relation=claim.operator)
    if right.steps:
        work.lemmas.append(right)
        work.step(Step(claim.right, (cited(right),), backwards=True))
    return Comparison((left, right), work.done())


def _points(scope: Scope, statement: Term, *terms: Term) -> list[dict[Term, Term]]:
    statement = both(statement, *scope.left_out(statement, *terms))
    return list(islice(scope.examples(symbols_in(*terms, statement), statement), MOST_TRIED))


def _at(scope: Scope, term: Term, point: dict[Term, Term]) -> Term | None:
    try:
        value = simplified(scope.without(point), substitute(term, point))
    except ArithmeticError:
        return None
    return value if magnitude(value) is not None else None


def _counterexample(scope: Scope, claim: Relation, a: Term, b: Term) -> Example:
    if claim.operator not in OPPOSITE:
        return ()
    # Solving for where the claim fails is dear, and any point will usually do.
    regions = [SURE] if pending(a) or pending(b) else [SURE, Relation(a, OPPOSITE[claim.operator], b)]
    for point in (point for region in regions for point in _points(scope, region, a, b)):
        values = _at(scope, a, point), _at(scope, b, point)
        if values[0] and values[1]:
            x, y = magnitude(values[0]), magnitude(values[1])
            assert x is not None and y is not None
            if (apart(x, y) or values[0] == values[1]) and not COMPARISONS[claim.operator](x, y):
                return (*point.items(), (claim.left, values[0]), (claim.right, values[1]))
    return ()


def _outside(scope: Scope, other: Frame, claim: Relation, a: Term) -> Example:
    """A point in the support of the left side, where the density on the right is 0."""
    for point in _points(scope, negate(other.support), a) if other.arguments and claim.operator == "=" else ():
        if (value := _at(scope, a, point)) and magnitude(value):
            return (*point.items(), (claim.left, value), (claim.right, ZERO))
    return ()


def _uneven(scope: Scope, claim: Relation, a: Term, b: Term, variables: tuple[Symbol, ...]) -> Example:
    """Two points, alike but for the variables, at which the ratio of the sides differs."""
    points = _points(scope, SURE, a, b, *variables)
    for point in points[1:] if variables else ():
        moved = points[0] | {variable: point[variable] for variable in variables}
        first, second = _at(scope, Ratio(a, b), points[0]), _at(scope, Ratio(a, b), moved)
        if first and second:
            x, y = magnitude(first), magnitude(second)
            if x is not None and y is not None and apart(x, y):
                ratio = Ratio(claim.left, claim.right)
                return (*points[0].items(), (ratio, first), *((v, moved[v]) for v in variables), (ratio, second))
    return ()
