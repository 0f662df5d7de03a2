"""Densities, posteriors and their families; and any quantity as an integral over them."""

from __future__ import annotations

from contextlib import suppress

from symprob.algebra.calculus.integration import calculated
from symprob.algebra.calculus.simplifying import is_finite, pending
from symprob.algebra.evaluate import NotRational
from symprob.derivation.densities.working import Notebook, Working
from symprob.kernel.context import Rejected
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.factors import LISTED, Factor
from symprob.kernel.joint.families import ranges
from symprob.kernel.joint.frames import Frame, is_listed
from symprob.kernel.joint.model import unsupported
from symprob.kernel.joint.queries import Improper, easiest, raw, weight, with_proper_factors
from symprob.kernel.joint.reading import density, mentioned, pinned, quantities
from symprob.kernel.joint.setting import Setting
from symprob.kernel.joint.updating import split, updated
from symprob.kernel.laws.densities import family_of, stated_family
from symprob.kernel.proof import Chain
from symprob.terms.build import INFINITY, both, number
from symprob.terms.nodes import Probability, Statistic, Term, Variable
from symprob.terms.tree import children, free_symbols


def by_integral(work: Working) -> Working:
    """Over the posteriors, where those carry the evidence; else over the factors, divided by the evidence."""
    book, here, subject = work.book, work.here, work.start
    assert isinstance(subject, Probability | Statistic)
    found = here.setting
    names = carriers(here, found)
    if not set(names).isdisjoint(mentioned(*found.points)):
        names = []
    posteriors = [derive_posterior(book, name, subject.given) for name in names]
    if any(pending(chain.end) for chain in posteriors):
        posteriors = []
    if not posteriors:
        work.lemmas += [*aggregates(work, found), *_normalised_priors(work, found)]
    found = updated(here, [chain.conclusion for chain in posteriors], book.context.assumed) or found
    order = best_order(here, found)
    divisor = [book.value(weight(here.model, found))] if found.evidence else []
    work.apply(_title(subject, found), order, *posteriors)
    return work.apply("formulas", order, *posteriors, citing=divisor).work_out()


def best_order(here: Frame, found: Setting) -> Term:
    """The variant of the integral to write down."""
    found = with_proper_factors(here.model, found)
    return number(easiest(lambda variant: here.expansion(found, variant), here.scope, here.varying)[0])


def _title(subject: Probability | Statistic, found: Setting) -> str:
    """What a lecturer would call the step from the quantity to its integral."""
    asked = set(mentioned(*found.asked, *found.points))
    if found.evidence:
        inverse = len(found.factors) > 1 and asked.isdisjoint(mentioned(*found.given))
        return "by-bayes" if inverse and isinstance(subject, Probability) else "by-conditioning"
    if isinstance(subject, Statistic) and subject.name == "E":
        return "by-expectation"
    if any(asked.isdisjoint(factor.variables) for factor in found.factors):
        return "by-total"
    if found.variables <= {pair[0] for pair in map(pinned, found.points + found.asked) if pair}:
        return "by-product" if len(found.factors) > 1 else "by-density"
    return "by-marginal" if found.points else "by-density"


def aggregates(work: Working, found: Setting) -> list[Chain]:
    """For the reader: the family of each sum, least or greatest value that is taken as one variable."""
    chains = []
    for factor in found.factors:
        if factor.stands_for and factor.family:
            each = Statistic("distribution", factor.stands_for, both(*factor.parents) if factor.parents else None)
            with suppress(NotDetermined):
                if each != work.start and stated_family(work.book.frame(each).setting):
                    chains.append(work.book.value(each))
    return chains


def _normalised_priors(work: Working, found: Setting) -> list[Chain]:
    """For the reader: each density that was given up to a factor."""
    lines = [density(f.variables) for f in found.factors if f.proportional and not f.parents and len(f.variables) == 1]
    return [work.book.value(line) for line in lines if line != work.start]


def carriers(here: Frame, found: Setting) -> list[Term]:
    """The variables whose posteriors carry all the evidence, if it is worth finding those first."""
    _, groups = split(found)
    if not found.evidence or any(len(group) > 1 for group in groups):
        return []
    factors = {name: factor for factor in reversed(found.factors) for name in factor.variables if {name} in groups}
    seen = mentioned(*found.given)

    def has_formula(name: Term, factor: Factor) -> bool:
        coin = factor.family and factor.family.name == "Bernoulli"
        return isinstance(name, Variable) and not (name in seen or factor.stands_for or factor.kind == LISTED or coin)

    return list(factors) if all(has_formula(*pair) for pair in factors.items()) else []


def derive_posterior(book: Notebook, variable: Term, given: Term | None) -> Chain:
    """The chain that names its family, or else the one that gives its density."""
    return _named(book, (variable,), given) or book.value(density((variable,), given))


def density_function(work: Working) -> Chain:
    subject = work.statistic
    if len(work.here.arguments) == len(subject.arguments) and _is_by_proportion(work.here):
        if named := _named(work.book, subject.arguments, subject.given):
            return work.apply("family-density", named).work_out().done()
        if len(subject.arguments) == 1:
            return _normalised(work.apply("normalising", _kernel(work.book, subject)))
    return by_integral(work).done()


def _normalised(work: Working) -> Chain:
    total = calculated(work.here.scope, children(work.line)[1], True, work.here.varying).result
    if total == INFINITY:
        raise Improper(work.start)
    if any(factor.proportional for factor in work.here.setting.factors) and pending(total) and not is_finite(total):
        raise unsupported(total)
    return work.work_out().done()


def _is_by_proportion(here: Frame) -> bool:
    """Whether the density is a posterior, or is given up to a factor."""
    found = here.setting
    if (names := carriers(here, found)) and set(names).isdisjoint(mentioned(*found.points)):
        return False
    return raw(found) != found or (bool(found.evidence) and len(found.factors) > 1)


def _kernel(book: Notebook, term: Statistic) -> Chain:
    """Bayes' theorem, the formulas, the constants dropped, and the rest collected."""
    if ("kernel", term) not in book.found:
        work = Working(book, term)
        work.lemmas += aggregates(work, work.here.setting)
        order = best_order(work.here, raw(work.here.setting))
        work.apply("bayes-proportional", order).apply("proportional-formulas", order)
        work.integrate().apply("constants", work.line)
        book.found["kernel", term] = work.apply("collecting", work.line).done()
    return book.found["kernel", term]


def _named(book: Notebook, variables: tuple[Term, ...], given: Term | None) -> Chain | None:
    """The chain that names the family, if there is one."""
    work, function = Working(book, Statistic("distribution", variables, given)), Statistic("density", variables, given)
    here = work.here
    if len(here.arguments) != len(variables):
        return None
    if stated_family(here.setting):
        made = any(factor.stands_for for factor in here.setting.factors)
        return work.apply("aggregate" if made else "stated-family").done()
    lemma = _kernel(book, function) if _is_by_proportion(here) else book.value(function)
    family = family_of(here, lemma.end)
    if family is None:
        return None
    if all(here.scope.possible(each) for each in ranges(family) if not free_symbols(each)):
        return work.apply("kernel", lemma).done()
    if lemma.conclusion.operator == "∝" and family.name not in ("Binomial", "NegativeBinomial"):
        raise Improper(function)
    return None


def derive_distribution(work: Working) -> Chain:
    book, subject = work.book, work.statistic
    if is_listed(work.here.model, subject):
        try:
            work.apply("distribution", subject)
        except (NotRational, Rejected):
            raise unsupported(subject) from None
        return work.cite(map(book.value, quantities(work.line))).done()
    named = _named(book, subject.arguments, subject.given)
    return named or work.apply("as-density", book.value(density(subject.arguments, subject.given))).done()
