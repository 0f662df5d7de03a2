"""Sends each kind of quantity to the derivation that suits it."""

from __future__ import annotations

from collections.abc import Callable

from symprob.derivation.densities import distributions, expressions, moments, optimum, quantiles
from symprob.derivation.densities.working import Notebook, Working
from symprob.kernel.joint.model import unsupported
from symprob.kernel.joint.reading import quantities
from symprob.kernel.proof import Chain
from symprob.terms.nodes import Name, Probability, Statistic, Term, Values
from symprob.terms.tree import children

DERIVATIONS: dict[str, Callable[[Working], Chain]] = {
    "P": moments.derive_probability,
    "E": moments.derive_expectation,
    "Var": moments.derive_variance,
    "Cov": moments.derive_variance,
    "density": distributions.density_function,
    "distribution": distributions.derive_distribution,
    "map": optimum.estimate,
    "mle": optimum.estimate,
    "median": quantiles.derive_quantile,
    "quantile": quantiles.derive_quantile,
}


class Derivation(Notebook):
    def derive(self, term: Term) -> Chain:
        if not isinstance(term, Probability | Statistic):
            return expressions.expression(self, term)
        if inner := quantities(Values(tuple(children(term)))):
            return expressions.derive_nested(Working(self, term), inner)
        if isinstance(term, Statistic) and term.name == "mle" and not all(isinstance(p, Name) for p in term.arguments):
            return expressions.completed(Working(self, term).apply("invariance")).as_variable().done()
        if (name := term.name if isinstance(term, Statistic) else "P") not in DERIVATIONS:
            raise unsupported(term)
        return DERIVATIONS[name](Working(self, term))
