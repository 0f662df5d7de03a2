"""Probabilities, means and variances: from a family, by linearity or by independence, and else by an integral."""

from __future__ import annotations

from contextlib import suppress

from symprob.algebra.calculus.simplifying import Diverges, is_finite, pending
from symprob.algebra.tidy import tidy
from symprob.derivation.densities.distributions import aggregates, by_integral, carriers, derive_posterior
from symprob.derivation.densities.expressions import completed
from symprob.derivation.densities.working import Working
from symprob.kernel.context import Rejected
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.factors import CONTINUOUS, LISTED
from symprob.kernel.joint.families import moments, square
from symprob.kernel.joint.linearity import Linear, linear
from symprob.kernel.joint.reading import density, quantities, run_of, spelt_out
from symprob.kernel.joint.setting import Setting, setting
from symprob.kernel.laws.densities import by_supports
from symprob.kernel.laws.moments import (
    alike_terms,
    conditional_moments,
    has_mean,
    independent_parts,
    linear_parts,
    mean,
)
from symprob.kernel.proof import Chain
from symprob.terms.build import ONE, TWO
from symprob.terms.clock import seconds_left
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Call, Family, Power, Ratio, Statistic, Term, Values, Variable
from symprob.terms.tree import random_names


def derive_probability(work: Working) -> Chain:
    with suppress(NotDetermined):
        if independent_parts(work.here.model, work.start):
            return _closed(work.apply("independent-factors"))
    try:
        return by_integral(work).as_variable().done()
    except NotDetermined:
        if by_supports(work.here) is None:
            raise
        return work.afresh().apply("supports").done()


def _closed(work: Working) -> Chain:
    return completed(work).as_variable().done()


def _setting(work: Working, *parts: Term) -> Setting | None:
    with suppress(NotDetermined):
        return setting(work.here.model, Statistic("E", parts, work.statistic.given))
    return None


def derive_expectation(work: Working) -> Chain:
    subject, here = work.statistic, work.here
    term = spelt_out(subject.arguments[0])
    if _has_alike_terms(work):
        return _closed(work.apply("alike-terms"))
    if _is_radial(term) and not subject.given and (chain := _by_own_density(work.afresh())):
        return chain
    found = None
    with suppress(GaveUp):
        found = _setting(work, *subject.arguments)
    seconds_left()
    if found and _by_family(work, found):
        return _closed(work)
    if found and (total := _squared_total(work)):
        return _closed(work.apply("mean-square", total))
    if not found or all(factor.family or factor.moments or factor.kind == LISTED for factor in found.factors):
        with suppress(Diverges):
            if _is_compound(linear_parts(here.scope, term)):
                return _closed(work.afresh().apply("linear-expectation"))
    if found and (parts := independent_parts(here.model, subject)):
        with suppress(Diverges, Rejected):
            means = (mean(part, subject.given) for part in parts if not has_mean(here.model, part, subject.given))
            return _closed(work.afresh().apply("independent-factors", *map(work.book.value, means)))
    return by_integral(work).as_variable().done()


def derive_variance(work: Working) -> Chain:
    """Or a covariance."""
    subject = work.statistic
    if subject.name == "Var" and _has_alike_terms(work):
        return _closed(work.apply("alike-terms"))
    found = _setting(work, Values(subject.arguments))
    if found and subject.name == "Var" and (own := _setting(work, *subject.arguments)) and _by_family(work, own):
        return _closed(work)
    compound = any(_is_compound(linear(spelt_out(term))) for term in subject.arguments)
    if (compound and not (found and found.evidence)) or subject.name == "Cov":
        trial = work.afresh().apply("bilinearity")
        # The terms may have no variance although their sum has.
        with suppress(Diverges):
            if trial.steps and subject not in quantities(trial.line):
                return _closed(trial)
    return _closed(work.apply("variance-formula" if subject.name == "Var" else "covariance-formula"))


def _is_compound(form: Linear) -> bool:
    return list(form.values()) != [ONE] or ONE in form


def _has_alike_terms(work: Working) -> bool:
    return not run_of(spelt_out(work.statistic.arguments[0])) and bool(alike_terms(work.here.model, work.statistic))


def _is_radial(term: Term) -> bool:
    """Such as sqrt(X^2 + Y^2) or X / (X + Y), whose mean is easier from its own density than as a double integral."""
    names = random_names(term)
    match term:
        case Call("sqrt", (inner,)):
            return len(names) == 2 and set(linear(inner)) == set(map(square, names))
        case Ratio(Variable(), divisor):
            return len(names) == 2 and set(linear(divisor)) == set(names)
    return False


def _by_own_density(work: Working) -> Chain | None:
    if all(work.here.model.kind(name) == CONTINUOUS for name in random_names(work.start)):
        with suppress(Rejected, GaveUp):
            if not pending((own := work.book.value(density(work.statistic.arguments))).end):
                return work.apply("by-own-density", own).work_out().done()
    return None


def _squared_total(work: Working) -> Term | None:
    """The sum of a run whose square is asked about, if its variance is known outright."""
    match work.statistic.arguments[0]:
        case Power(base, exponent) if exponent == TWO and run_of(base):
            return (
                base if conditional_moments(work.book.frame(Statistic("Var", (base,), work.statistic.given))) else None
            )
    return None


def _by_family(work: Working, found: Setting) -> bool:
    """Whether the mean or the variance is that of a named family, in which case that step is taken."""
    book, here, subject = work.book, work.here, work.statistic
    bounds: list[Chain] = []
    if subject.name == "E" and not conditional_moments(here) and (pair := conditional_moments(here, True)):
        bounds = [book.value(mean(tidy(pair[1]), subject.given))] if random_names(pair[1]) else []
    if pair := conditional_moments(here, any(is_finite(chain.end) for chain in bounds)):
        tower = random_names(*pair[: 1 + (subject.name == "Var")])
        law = "family-moment" if not tower else "iterated-expectation" if subject.name == "E" else "total-variance"
        work.apply(law, *(bounds if tower or bounds else aggregates(work, found)))
        return True
    if isinstance(subject.arguments[0], Variable) and carriers(here, found):
        named = derive_posterior(book, subject.arguments[0], subject.given)
        if isinstance(named.end, Family) and moments(named.end):
            work.apply("family-moment", named)
            return True
    return False
