"""Means, variances and covariances of finite variables.

Each function returns the name of its law and the formula, or None if it does not apply.
"""

from __future__ import annotations

from symprob.algebra.evaluate import constant
from symprob.kernel.finite.chances import FEW_TERMS, Formula, common_urn, row_under
from symprob.kernel.finite.expanding import settled
from symprob.kernel.finite.rows import name_and_value
from symprob.kernel.finite.totals import SCORE, all_alike, independent_rows, successes, terms_of_sum
from symprob.kernel.finite.variables import merged, put_in, unrolled
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import independent
from symprob.kernel.joint.families import moments
from symprob.terms.build import ONE, SURE, TWO, ZERO, add, conjuncts, multiply, number, subtract
from symprob.terms.nodes import (
    Call,
    Do,
    Family,
    If,
    Named,
    Negative,
    Power,
    Probability,
    Product,
    Ratio,
    Relation,
    Run,
    Statistic,
    Term,
    Values,
)
from symprob.terms.statements import Distributed
from symprob.terms.tree import children, contains, random_names, substitute, unnamed


def is_unnested(statistic: Statistic) -> bool:
    """Whether it has no probability or statistic inside it, as E[E[Y | X]] has."""
    return not any(contains(argument, Probability, Statistic) for argument in statistic.arguments)


def by_family(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    """The mean or variance of a named family."""
    quantity = statistic.arguments[0]
    squared = statistic.name == "E" and isinstance(quantity, Power) and quantity.exponent == TWO
    name = children(quantity)[0] if squared else quantity
    found = row_under(hypotheses, name, statistic.given)
    if statistic.name not in ("E", "Var") or not is_unnested(statistic):
        return None
    family = found[0].marginal(name, found[1]) if found else successes(hypotheses, terms_of_sum(name), statistic.given)
    return _moment_of(family, statistic.name, squared)


def by_line(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    """E[Y | X] or Var(Y | X) as a formula in X, when Y's line is given just that."""
    source = hypotheses.factorisation.structure.sources.get(statistic.arguments[0])
    for row in source.rows if source and statistic.name in ("E", "Var") else ():
        if isinstance(row.claim, Distributed) and {*row.bare, *conjuncts(row.given)} == set(conjuncts(statistic.given)):
            return _moment_of(row.claim.distribution, statistic.name, False)
    return None


def by_parents(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    """E[Y] = E[E[Y | X]], Var(Y) = E[Var(Y | X)] + Var(E[Y | X]) and Cov(X, Y) = Cov(X, E[Y | X]).

    Y's family must have parameters in X.
    """
    for child in statistic.arguments if statistic.name in ("E", "Var", "Cov") and not statistic.given else ():
        source = hypotheses.factorisation.structure.sources.get(child)
        row = source.rows[0] if source else None
        if not (row and row.bare and row.given == SURE and isinstance(row.claim, Distributed)):
            continue
        mean, variance = (_moment_of(row.claim.distribution, name, False) for name in ("E", "Var"))
        if not (mean and variance):
            continue
        if statistic.name == "Var":
            return "tower-variance", add(Statistic("E", (variance[1],)), Statistic("Var", (mean[1],)))
        if sum(argument not in row.bare for argument in statistic.arguments) == 1:
            return "tower", substitute(statistic, {child: mean[1]})
    return None


def by_substitution(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    """E[g(X, Y) | X = x] = E[g(x, Y)] when Y is independent of X, and likewise for Var and Cov."""
    if statistic.name not in ("E", "Var", "Cov") or not is_unnested(statistic) or contains(statistic, Do):
        return None
    fixed = dict(filter(None, map(name_and_value, conjuncts(statistic.given))))
    arguments = tuple(put_in(argument, fixed) for argument in statistic.arguments)
    rest = Values(tuple(random_names(*arguments)))
    if statistic.given and (not rest.members or independent(hypotheses, (rest, statistic.given), None)):
        return "substitution", Statistic(statistic.name, arguments)
    return None


def _moment_of(family: Term | None, name: str, squared: bool) -> Formula:
    if not isinstance(family, Family) or (found := moments(family)) is None:
        return None
    if family.name == "Hypergeometric" and constant(family.parameters[0]) in (None, 0, 1):
        return None
    mean, variance = found
    if squared:
        return "second-moment", add(variance, Power(mean, TWO))
    return ("family-mean", mean) if name == "E" else ("family-variance", variance)


def by_values(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    """The mean of a function of one variable, over the values in its row."""
    names = random_names(*statistic.arguments)
    rows = independent_rows(hypotheses, names, statistic.given) if len(names) == 1 else None
    if not rows or statistic.name != "E" or not is_unnested(statistic):
        return None
    pairs = [(settled(put_in(statistic.arguments[0], {names[0]: v})), weight) for v, weight in rows[0].items()]
    return "row-mean", add(*(value if weight == ONE else multiply(value, weight) for value, weight in pairs))


def _multiple(term: Term) -> tuple[Term, Term] | None:
    """A constant and what it multiplies."""
    match term:
        case Named(_, definition):
            return _multiple(definition)
        case Product(factors) if fixed := [factor for factor in factors if not random_names(factor)]:
            return multiply(*fixed), multiply(*filter(random_names, factors))
        case Ratio(above, below) if not random_names(below):
            return Ratio(ONE, below), above
        case Call("mean", arguments) if Run not in map(type, arguments):
            return Ratio(ONE, number(len(arguments))), add(*arguments)
        case Negative(inner):
            found = None if isinstance(inner, Named) else _multiple(inner)
            return (Negative(found[0]), found[1]) if found else (Negative(ONE), inner)
    return None


def _scaled(factor: Term, term: Term) -> Term:
    return Negative(term) if factor == Negative(ONE) else multiply(factor, term)


def _one_shape(terms: list[Term]) -> bool:
    """Whether the terms are one function, each of a variable of its own."""
    names = random_names(*terms)
    if len(names) != len(terms) or any(random_names(t) != [name] for name, t in zip(names, terms, strict=True)):
        return False
    return len({substitute(term, {name: SCORE}) for name, term in zip(names, terms, strict=True)}) == 1


def _alike(hypotheses: Hypotheses, terms: list[Term], given: Term | None) -> bool:
    """Whether the terms are independent and have one distribution."""
    rows = independent_rows(hypotheses, random_names(*terms), given) if _one_shape(terms) else None
    return rows is not None and all_alike(rows)


def _urn_size(hypotheses: Hypotheses, terms: list[Term], given: Term | None) -> Term | None:
    """If the terms are one function of draws from one urn."""
    urn = common_urn(hypotheses, random_names(*terms), given) if _one_shape(terms) else None
    return merged(list(urn.values())) if urn else None


def by_indicator(_: Hypotheses, statistic: Statistic) -> Formula:
    """The mean of `if A then 1 else 0` is P(A)."""
    quantity = unnamed(statistic.arguments[0])
    if not (isinstance(quantity, If) and (quantity.then, quantity.otherwise) == (ONE, ZERO) and is_unnested(statistic)):
        return None
    chance = Probability(quantity.condition, statistic.given)
    formula = {"E": chance, "Var": multiply(chance, subtract(ONE, chance))}.get(statistic.name)
    return ("indicator-moment", formula) if formula else None


def by_linearity(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    """Sums and constant factors come out of E, Var and Cov, and so do products and sums of independent variables."""
    name, given = statistic.name, statistic.given
    if name not in ("E", "Var", "Cov") or not is_unnested(statistic):
        return None
    if name == "Cov":
        return _covariance(hypotheses, statistic)

    def of(term: Term) -> Term:
        if not random_names(term):
            return term
        found = _multiple(term) if len(terms) > 1 and not isinstance(term, Named) else None
        if found is None:
            return Statistic(name, (term,), given)
        if name == "E":
            return _scaled(found[0], of(found[1]))
        return of(found[1]) if found[0] == Negative(ONE) else multiply(Power(found[0], TWO), of(found[1]))

    (quantity,) = statistic.arguments
    terms, law = terms_of_sum(quantity), "linearity" if name == "E" else "variance-scaling"
    random = [term for term in terms if random_names(term)]
    if not random:
        return law, quantity if name == "E" else ZERO
    if len(terms) > 2 and _alike(hypotheses, terms, given):
        return f"iid-{name}", multiply(number(len(terms)), of(terms[0]))
    if len(terms) > 2 and (size := _urn_size(hypotheses, terms, given)):
        count = number(len(terms))
        correction = [Ratio(subtract(size, count), subtract(size, ONE))] * (name == "Var")
        return f"draws-{name}", multiply(count, of(terms[0]), *correction)
    if len(terms) > 1 and (name == "E" or len(random) == 1):
        return law, add(*map(of, terms if name == "E" else random))
    if len(terms) > 1:
        if independent(hypotheses, random, given):
            return "variance-independent", add(*map(of, random))
        if len(random) > 3:
            return None
        pairs = [Statistic("Cov", (a, b), given) for i, a in enumerate(random) for b in random[i + 1 :]]
        return "variance-sum", add(*map(of, random), *(multiply(TWO, pair) for pair in pairs))
    if found := _multiple(quantity):
        return law, _scaled(found[0] if name == "E" else Power(found[0], TWO), of(found[1]))
    factors = inner.factors if isinstance(inner := unrolled(terms[0]), Product) else ()
    if name == "E" and 1 < len(factors) <= FEW_TERMS and independent(hypotheses, factors, given):
        return "mean-of-product", multiply(*map(of, factors))
    return None


def _covariance(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    (first, second), given = statistic.arguments, statistic.given
    if first == second:
        return "covariance-self", Statistic("Var", (first,), given)
    if not (random_names(first) and random_names(second)) or independent(hypotheses, (first, second), given):
        return "covariance-independent", ZERO

    def parts(term: Term) -> list[tuple[Term | None, Term]]:
        return [_multiple(part) or (None, part) for part in terms_of_sum(term) if random_names(part)]

    if (parts(first), parts(second)) == ([(None, first)], [(None, second)]):
        return None
    terms = []
    for a, x in parts(first):
        for b, y in parts(second):
            term: Term = Statistic("Cov", (x, y), given)
            for factor in filter(None, (b, a)):
                term = _scaled(factor, term)
            terms.append(term)
    return "covariance-of-sums", add(*terms)


def by_symmetry(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    """Given their total, terms that are alike have equal means."""
    match statistic:
        case Statistic("E", (quantity,), Relation(total, "=", value)) if not random_names(value):
            terms = terms_of_sum(total)
            if quantity in terms and _alike(hypotheses, terms, None):
                return "symmetry", Ratio(value, number(len(terms)))
    return None
