"""The strategy: which law each kind of quantity is worked out by."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from symprob.algebra.calculus.integration import calculated
from symprob.algebra.calculus.numeric import approximate
from symprob.algebra.calculus.simplifying import Diverges, pending
from symprob.algebra.evaluate import NotRational
from symprob.algebra.tidy import tidy
from symprob.derivation.densities import optimum, quantiles
from symprob.derivation.densities.working import Notebook, Working
from symprob.kernel.context import Rejected
from symprob.kernel.families import moments, ranges, square
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.factors import CONTINUOUS, LISTED, has_quantity
from symprob.kernel.joint.frames import Frame, is_function, is_listed
from symprob.kernel.joint.model import unsupported
from symprob.kernel.joint.queries import Improper, density, easiest, proper, quantities, raw, weight
from symprob.kernel.joint.reading import mentioned, pinned, run_of, spelt_out
from symprob.kernel.joint.setting import Setting, setting
from symprob.kernel.joint.updating import split, updated
from symprob.kernel.laws.densities import family_of, stated_family
from symprob.kernel.laws.estimates import rivals
from symprob.kernel.laws.summaries import (
    alike_terms,
    by_supports,
    conditional_moments,
    independent_parts,
    is_finite,
    linear_parts,
    mean,
)
from symprob.kernel.linearity import linear
from symprob.kernel.proof import Chain
from symprob.terms.build import INFINITY, ONE, SURE, number
from symprob.terms.clock import seconds_left
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    Call,
    Family,
    Iterated,
    Odds,
    Power,
    Probability,
    Statistic,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.tree import children, free_symbols, random_names, walk


class Derivation(Notebook):
    """Each method returns a chain that starts from its term, and may raise NotDetermined, Improper or GaveUp."""

    def value(self, term: Term) -> Chain:
        if term not in self.found:
            seconds_left()
            self.found[term] = self._value(term)
        return self.found[term]

    def _value(self, term: Term) -> Chain:
        if not isinstance(term, Probability | Statistic):
            return self._formula(term)
        inner = [found for child in children(term) for found in quantities(child)]
        if inner:
            return self.completed(self._with_inner(Working(self, term), inner)).done()
        name = term.name if isinstance(term, Statistic) else "P"
        methods = {"P": self._probability, "E": self._mean, "Var": self._variance, "Cov": self._variance}
        if isinstance(term, Statistic) and name in ("E", "Var") and self._is_sum_of_functions(term):
            work = self.completed(Working(self, term).apply("alike-terms"))
            return work.apply("as-variable", work.line).done()
        if name in methods:
            work = methods[name](Working(self, term))
            return work.apply("as-variable", work.line).done()
        assert isinstance(term, Statistic)
        if name in ("density", "distribution"):
            return self._density(term) if name == "density" else self._distribution(term)
        if name == "mle" and not term.given:
            raise unsupported(term)
        if name in ("map", "mle") and self._is_listed(term):
            lemmas = [self.value(quantity) for quantity in rivals(self.frame(term)).values()]
            return Working(self, term).apply("greatest-weight", *lemmas).done()
        if name in ("map", "mle"):
            return optimum.estimate(self, term)
        if name in ("median", "quantile"):
            return quantiles.quantile(self, term)
        raise unsupported(term)

    def _with_inner(self, work: Working, inner: Sequence[Term]) -> Working:
        if is_function(work.start):
            raise unsupported(work.start)
        try:
            for function in filter(is_function, inner):
                work.apply("at-its-variable", self.value(function))
        except Rejected:
            raise unsupported(work.start) from None
        return work.cite(self.value(each) for each in inner if not is_function(each))

    def _is_sum_of_functions(self, term: Statistic) -> bool:
        return not run_of(spelt_out(term.arguments[0])) and bool(alike_terms(self.frame(ONE).model, term))

    def _formula(self, term: Term) -> Chain:
        if (stated := next((chain for chain in self.preamble if chain.start == term != ONE), None)) is not None:
            return stated
        work = Working(self, term)
        for odds in (part for part in walk(term) if isinstance(part, Odds)):
            work.apply("odds", odds.event, odds.given or SURE)
        return self.completed(work).done()

    def completed(self, work: Working) -> Working:
        """With a lemma cited for each quantity and solved parameter in the line, and the rest worked out."""
        solved = [chain for chain in self.preamble if isinstance(chain.start, Symbol)]
        bound = [
            q for part in walk(work.line) if isinstance(part, Iterated) for q in quantities(part) if is_function(q)
        ]
        if bound:
            work.apply("with-support", work.line, *map(self.value, dict.fromkeys(bound)))
        work.cite([*map(self.value, quantities(work.line)), *(c for c in solved if not has_quantity(work.line))])
        if not isinstance(work.start, Probability | Statistic):
            work.apply("simplifying", work.line, work.here.plain(work.line))
        while call := next(
            (p for p in walk(work.line) if isinstance(p, Call) and p.name in ("argmin", "argmax")), None
        ):
            optimum.optimum(work.integrate(), call) if call == work.line else work.cite([self.value(call)])
        return work.work_out()

    def _probability(self, work: Working) -> Working:
        with suppress(NotDetermined):
            if independent_parts(work.here.model, work.start):
                return self.completed(work.apply("independent-factors"))
        try:
            return self._by_integral(work)
        except NotDetermined:
            if by_supports(work.here) is None:
                raise
            return Working(self, work.start).apply("supports")

    def _mean(self, work: Working) -> Working:
        subject, here = work.start, work.here
        assert isinstance(subject, Statistic)
        term = spelt_out(subject.arguments[0])
        if _is_a_distance(term) and not subject.given and here.model.kind(mentioned(term)[0]) == CONTINUOUS:
            with suppress(Rejected):
                return work.apply("by-own-density", self.value(density(subject.arguments))).work_out()
        try:
            found: Setting | None = here.setting
        except (NotDetermined, GaveUp):
            seconds_left()
            found = None
        if found and self._by_family(work, found):
            return self.completed(work)
        if found and (total := self._squared_total(subject)):
            return self.completed(work.apply("mean-square", total))
        if not found or all(f.family or f.moments or f.kind == LISTED for f in found.factors):
            parts = linear_parts(here.scope, term)
            if list(parts.values()) != [ONE] or ONE in parts:
                with suppress(Diverges):
                    return self.completed(Working(self, subject).apply("linear-expectation"))
        if found and independent_parts(here.model, subject):
            with suppress(Diverges):
                return self.completed(Working(self, subject).apply("independent-factors"))
        return self._by_integral(work)

    def _squared_total(self, subject: Statistic) -> Term | None:
        """The sum of a run whose square is asked about, if its variance is known outright."""
        term = subject.arguments[0]
        if not (isinstance(term, Power) and term == square(term.base) and run_of(term.base)):
            return None
        return term.base if conditional_moments(self.frame(Statistic("Var", (term.base,), subject.given))) else None

    def _by_family(self, work: Working, found: Setting) -> bool:
        """Whether the mean or the variance is that of a named family, in which case that step is taken."""
        subject = work.start
        assert isinstance(subject, Statistic)
        bounds: list[Chain] = []
        if (
            subject.name == "E"
            and not conditional_moments(work.here)
            and (pair := conditional_moments(work.here, True))
        ):
            bounds = [self.value(mean(tidy(pair[1]), subject.given))] if random_names(pair[1]) else []
        if pair := conditional_moments(work.here, any(is_finite(chain.end) for chain in bounds)):
            tower = random_names(*pair[: 1 + (subject.name == "Var")])
            law = "family-moment" if not tower else "iterated-expectation" if subject.name == "E" else "total-variance"
            work.apply(law, *(bounds if tower or bounds else self.aggregates(found, subject)))
            return True
        if isinstance(subject.arguments[0], Variable) and self._updating(work.here, found):
            named = self._posterior(subject.arguments[0], subject.given)
            if isinstance(named.end, Family) and moments(named.end):
                work.apply("family-moment", named)
                return True
        return False

    def _variance(self, work: Working) -> Working:
        subject, model = work.start, work.here.model
        assert isinstance(subject, Statistic)
        try:
            found: Setting | None = setting(model, Statistic("E", (Values(subject.arguments),), subject.given))
        except NotDetermined:
            found = None
        own = Statistic("E", subject.arguments, subject.given)
        if found and subject.name == "Var" and self._by_family(work, setting(model, own)):
            return self.completed(work)
        forms = [linear(spelt_out(term)) for term in subject.arguments]
        compound = any(list(form.values()) != [ONE] or ONE in form for form in forms)
        if (compound and not (found and found.evidence)) or subject.name == "Cov":
            trial = Working(self, subject).apply("bilinearity")
            if trial.steps and subject not in quantities(trial.line):
                return self.completed(trial)
        return self.completed(work.apply("variance-formula" if subject.name == "Var" else "covariance-formula"))

    def aggregates(self, found: Setting, subject: Statistic | Probability) -> list[Chain]:
        """For the reader: the family of each sum, least or greatest value that is taken as one variable."""
        made = [factor for factor in found.factors if factor.stands_for and factor.family]
        bare = [Statistic("distribution", (f.stands_for,), density((), *f.parents).given) for f in made if f.stands_for]
        chains = []
        for each in bare:
            with suppress(NotDetermined):
                if each != subject and stated_family(self.frame(each).setting):
                    chains.append(self.value(each))
        return chains

    def _updating(self, here: Frame, found: Setting) -> list[Term]:
        """The variables whose posteriors carry all the evidence, if it is worth finding those first."""
        _, groups = split(found)
        if not found.evidence or not groups or any(len(group) > 1 for group in groups):
            return []
        names = [name for factor in reversed(found.factors) for name in factor.variables if {name} in groups]
        if any(
            found.kind(here.model, name) == LISTED or name.name.startswith(" ")
            for name in names
            if isinstance(name, Variable)
        ):
            return []
        seen = {name for part in found.given for name in mentioned(part)}
        plain = all(isinstance(name, Variable) and name not in seen for name in names)
        return names if plain and not any(_is_coin(found, name) for name in names) else []

    def _posterior(self, variable: Term, given: Term | None) -> Chain:
        """The chain that names its family, or else the one that gives its density."""
        named = self._named(Statistic("distribution", (variable,), given))
        return named or self.value(density((variable,), given))

    def _by_integral(self, work: Working) -> Working:
        here, subject = work.here, work.start
        assert isinstance(subject, Probability | Statistic)
        found = here.setting
        names = self._updating(here, found)
        if isinstance(subject, Statistic) and subject.name == "density" and set(names) & set(mentioned(*found.points)):
            names = []
        posteriors = [self._posterior(name, subject.given) for name in names]
        if any(pending(chain.end) for chain in posteriors):
            posteriors = []
        if not posteriors:
            work.lemmas += [*self.aggregates(found, subject), *self._scaled(found, subject)]
        found = updated(here, [chain.conclusion for chain in posteriors], self.context.assumed) or found
        variant = self.variant(here, proper(here.model, found))
        divisor = [self.value(weight(here.model, found))] if found.evidence else []
        work.apply(_title(here, found), variant, *posteriors)
        return work.apply("formulas", variant, *posteriors, citing=divisor).work_out()

    def _scaled(self, found: Setting, subject: Term) -> list[Chain]:
        """For the reader: each density that was given up to a factor, normalised."""
        lines = [
            density(f.variables) for f in found.factors if f.proportional and not f.parents and len(f.variables) == 1
        ]
        return [self.value(line) for line in lines if line != subject]

    def variant(self, here: Frame, found: Setting) -> Term:
        return number(easiest(lambda variant: here.expansion(found, variant), here.scope, here.varying)[0])

    def _density(self, term: Statistic) -> Chain:
        work = Working(self, term)
        if len(work.here.arguments) == len(term.arguments) and self._by_proportion(work.here):
            if named := self._named(Statistic("distribution", term.arguments, term.given)):
                return work.apply("family-density", named).work_out().done()
            if len(term.arguments) == 1:
                return self._proper(work.apply("normalising", self.kernel(term)))
        return self._by_integral(work).done()

    def _proper(self, work: Working) -> Chain:
        total = children(work.line)[1]
        total = calculated(work.here.scope, total, True, work.here.varying).result
        if total == INFINITY:
            raise Improper(work.start)
        may_be_improper = any(factor.proportional for factor in work.here.setting.factors)
        if may_be_improper and pending(total) and (free_symbols(total) or approximate(total, 6) is None):
            raise unsupported(total)
        return work.work_out().done()

    def _by_proportion(self, here: Frame) -> bool:
        """Whether the density is a posterior, or is given up to a factor."""
        found = here.setting
        carriers = self._updating(here, found)
        if carriers and set(carriers).isdisjoint(mentioned(*found.points)):
            return False
        return raw(found) != found or (bool(found.evidence) and len(found.factors) > 1)

    def kernel(self, term: Statistic) -> Chain:
        """Bayes' theorem, the formulas, the constants dropped, and the rest collected."""
        if ("kernel", term) not in self.found:
            work = Working(self, term)
            found = work.here.setting
            work.lemmas += self.aggregates(found, term)
            variant = self.variant(work.here, proper(work.here.model, raw(found)))
            work.apply("bayes-proportional", variant).apply("proportional-formulas", variant)
            work.integrate().apply("constants", work.line)
            self.found["kernel", term] = work.apply("collecting", work.line).done()
        return self.found["kernel", term]

    def _named(self, term: Statistic) -> Chain | None:
        """The chain that names the family, if there is one."""
        work, shape = Working(self, term), Statistic("density", term.arguments, term.given)
        here = work.here
        if len(here.arguments) != len(term.arguments):
            return None
        if stated_family(here.setting):
            made = any(factor.stands_for for factor in here.setting.factors)
            return work.apply("aggregate" if made else "stated-family").done()
        lemma = self.kernel(shape) if self._by_proportion(here) else self.value(shape)
        family = family_of(here, lemma.end)
        if family is None:
            return None
        if not all(here.scope.possible(each) for each in ranges(family) if free_symbols(each) == set()):
            if lemma.conclusion.operator == "∝" and family.name not in ("Binomial", "NegativeBinomial"):
                raise Improper(shape)
            return None
        return work.apply("kernel", lemma).done()

    def _distribution(self, term: Statistic) -> Chain:
        if self._is_listed(term):
            try:
                work = Working(self, term).apply("distribution", term)
            except (NotRational, Rejected):
                raise unsupported(term) from None
            return work.cite(map(self.value, quantities(work.line))).done()
        named = self._named(term)
        return named or Working(self, term).apply("as-density", self.value(density(term.arguments, term.given))).done()

    def _is_listed(self, term: Statistic) -> bool:
        return is_listed(self.frame(ONE).model, term)


def _is_a_distance(term: Term) -> bool:
    """Such as sqrt(X^2 + Y^2), whose mean is far easier from its own density than as a double integral."""
    if not (isinstance(term, Call) and term.name == "sqrt" and len(random_names(term)) == 2):
        return False
    return set(linear(term.arguments[0])) == set(map(square, random_names(term)))


def _is_coin(found: Setting, name: Term) -> bool:
    return any(name in f.variables and f.family is not None and f.family.name == "Bernoulli" for f in found.factors)


def _title(here: Frame, found: Setting) -> str:
    """What a lecturer would call the step from the quantity to its integral."""
    subject = here.subject
    if found.evidence:
        return (
            "by-bayes"
            if len(found.factors) > 1 and isinstance(subject, Probability) and _upstream(found)
            else "by-conditioning"
        )
    if isinstance(subject, Statistic) and subject.name == "E":
        return "by-expectation"
    fixed = {pair[0] for pair in map(pinned, found.points + found.asked) if pair}
    asked = set(mentioned(*found.asked, *found.points))
    hidden = [f for f in found.factors if asked.isdisjoint(f.variables)]
    if hidden:
        return "by-total"
    if all(name in fixed for factor in found.factors for name in factor.variables):
        return "by-product" if len(found.factors) > 1 else "by-density"
    return "by-marginal" if found.points else "by-density"


def _upstream(found: Setting) -> bool:
    return set(mentioned(*found.asked)).isdisjoint(name for part in found.given for name in mentioned(part))
