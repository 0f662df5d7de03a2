"""Means and variances of stated densities and masses. Each law is about the chain's subject."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from symprob.algebra.calculus.limits import over_support
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.calculus.simplifying import expanded_in, is_finite
from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import length
from symprob.algebra.tidy import tidy
from symprob.kernel.context import Context, need
from symprob.kernel.joint.determinacy import NotDetermined, factorised
from symprob.kernel.joint.families import marginal, moments, square
from symprob.kernel.joint.frames import Frame, frame, frame_of, is_function
from symprob.kernel.joint.linearity import linear
from symprob.kernel.joint.model import Model
from symprob.kernel.joint.reading import is_bare, mentioned, pinned, run_of, spelt_out
from symprob.kernel.joint.setting import linked_groups, setting
from symprob.kernel.joint.tails import is_light, is_tame
from symprob.kernel.joint.updating import sole_factor
from symprob.kernel.law import law
from symprob.kernel.laws.densities import known, statistic
from symprob.terms.build import ONE, TWO, ZERO, add, both, conjuncts, multiply, probability, subtract
from symprob.terms.nodes import (
    Family,
    Iterated,
    Power,
    Probability,
    Product,
    Relation,
    Run,
    Span,
    Statistic,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.tree import (
    children,
    contains,
    free_symbols,
    has_quantity,
    instantiate,
    random_names,
    substitute,
    subterms,
    walk,
)
from symprob.terms.wording import Phrase

SIGNED = ("Normal", "Laplace", "Uniform")


def mean(term: Term, given: Term | None) -> Term:
    return Statistic("E", (term,), given) if random_names(term) else term


def spread(term: Term, given: Term | None) -> Term:
    return Statistic("Var", (term,), given) if random_names(term) else ZERO


def _sum(terms: Sequence[Term]) -> Term:
    return tidy(add(*terms))


@law("variance-formula", Phrase("variance by moments", "дисперсия через моменты", "方差的计算公式"))
def variance_formula(context: Context) -> Relation:
    subject = statistic(frame(context), "Var")
    (term,), given = subject.arguments, subject.given
    return Relation(subject, "=", subtract(mean(square(term), given), square(mean(term, given))))


@law("mean-square", Phrase("variance by moments", "дисперсия через моменты", "方差的计算公式"))
def second_moment(context: Context, term: Term) -> Relation:
    given = statistic(frame(context), "E").given
    return Relation(mean(square(term), given), "=", add(spread(term, given), square(mean(term, given))))


@law("at-its-variable", Phrase("as a random variable", "как случайная величина", "写成随机变量"))
def at_its_variable(context: Context, lemma: Relation) -> Relation:
    """Under E, a density is taken at its own variables, which lie in its support, as in the entropy."""
    here = frame(context)
    known(context, lemma)
    inner = lemma.left
    need(lemma.operator == "=" and is_function(inner) and not statistic(here, "E").given, "that is no such density")
    assert isinstance(inner, Statistic)
    need(all(isinstance(part, Variable) for part in (*inner.arguments, *conjuncts(inner.given))), "that is no variable")
    meanings = frame_of(here.model, inner, context.assumed).meanings
    return Relation(inner, "=", substitute(lemma.right, {symbol: name for name, symbol in meanings}))


@law("by-own-density", Phrase("definition of expectation", "определение математического ожидания", "期望的定义"))
def by_own_density(context: Context, lemma: Relation) -> Relation:
    """The mean of a quantity that is not negative, from its own density."""
    here = frame(context)
    subject = statistic(here, "E")
    known(context, lemma)
    need(lemma == Relation(Statistic("density", subject.arguments), "=", lemma.right), "that is another density")
    own = frame_of(here.model, lemma.left, context.assumed)
    need(not subject.given and not has_quantity(lemma.right), "that is not a formula for it")
    [value] = own.arguments
    need(own.scope.holds(Relation(value, ">=", ZERO)), "the quantity may be negative")
    return Relation(subject, "=", over_support(own.outer, multiply(value, lemma.right), own.support, value))


@law("covariance-formula", Phrase("covariance by moments", "ковариация через моменты", "协方差的计算公式"))
def covariance_formula(context: Context) -> Relation:
    subject = statistic(frame(context), "Cov")
    (a, b), given = subject.arguments, subject.given
    return Relation(subject, "=", subtract(mean(multiply(a, b), given), multiply(mean(a, given), mean(b, given))))


def linear_parts(scope: Scope, term: Term) -> dict[Term, Term]:
    """With products of sums multiplied out, and each sum over a run taken apart into sums of powers."""
    squared = isinstance(term, Power) and term.exponent == TWO
    if any(isinstance(part, Iterated) and (squared or not run_of(part)) for part in walk(term)):
        members: dict[Term, Term] = {v: Symbol(f" {v.name}", v.index) for v in walk(term) if isinstance(v, Variable)}
        apart = scope.term(scope.expression(substitute(term, members)))
        sums = subterms(apart, Iterated)
        return linear(substitute(expanded_in(scope, apart, sums), {s: v for v, s in members.items()}))
    names: dict[Term, Term] = {name: Symbol(f" {place}") for place, name in enumerate(random_names(term))}
    if is_tame(term) and all(name in names for name in mentioned(term)) and all(isinstance(n, Variable) for n in names):
        term = substitute(
            expanded_in(scope, substitute(term, names), list(names.values())), {s: n for n, s in names.items()}
        )
    return linear(term)


@law("linear-expectation", Phrase("linearity", "линейность", "期望的线性性"))
def linear_expectation(context: Context) -> Relation:
    here = frame(context)
    subject = statistic(here, "E")
    form = linear_parts(here.scope, spelt_out(subject.arguments[0]))
    return Relation(subject, "=", _sum([multiply(c, mean(part, subject.given)) for part, c in form.items()]))


def alike_terms(model: Model, subject: Statistic) -> Term | None:
    """For a sum of one function of each member of a run, the number of terms times the first one's mean or variance."""
    total = spelt_out(subject.arguments[0])
    if not isinstance(total, Iterated) or total.operator != "sum" or not isinstance(total.domain, Span):
        return None
    index, (low, high), names = total.index, children(total.domain), random_names(total)
    if len(names) != 1 or not isinstance(member := names[0], Variable) or member.index != index:
        return None
    if contains(total.body, Iterated, Run):
        return None
    run = Run(Variable(member.name, low), Variable(member.name, high))
    factor, start = model.factor(run), constant(low)
    if not factor or not factor.plate or start is None or index in free_symbols(substitute(total.body, {member: ONE})):
        return None
    stated = Values(tuple(both(p.given, p.region, Relation(p.formula, ">=", ZERO)) for p in factor.pieces))
    if not free_symbols(substitute(stated, {Variable(member.name, factor.plate[0]): ONE})).isdisjoint(factor.plate[:1]):
        return None
    fixed = {part if is_bare(part) else (pinned(part) or [None])[0] for part in conjuncts(subject.given)}
    if not fixed <= set(factor.parents) or (subject.name == "Var" and fixed != set(factor.parents)):
        return None
    if subject.name == "Var":
        factorised(model, [run], set(factor.parents), ())
    first = Statistic(subject.name, (instantiate(total.body, index, int(start)),), subject.given)
    return multiply(length(total.domain), first)


@law("alike-terms", Phrase("the terms have one distribution", "слагаемые одинаково распределены", "各项同分布"))
def sum_of_alike_terms(context: Context) -> Relation:
    here = frame(context)
    subject = statistic(here, "E", "Var")
    value = alike_terms(here.model, subject)
    need(value, "the terms are not alike")
    assert value
    return Relation(subject, "=", value)


def unrelated(model: Model, parts: Sequence[Term], given: Term | None) -> bool:
    """Whether the quantities or events are independent, since no factor and no condition joins any two."""
    try:
        found = setting(model, Statistic("E", (Values(tuple(Values((part,)) for part in parts)),), given))
    except NotDetermined:
        return False
    assert isinstance(found.integrand, Values)
    groups = [set(mentioned(part)) - found.fixed.keys() for part in found.integrand.members]
    joined = linked_groups(found.factors, [*map(list, groups), *map(mentioned, found.given)], found.fixed)
    return all(sum(not group.isdisjoint(component) for group in groups) <= 1 for component in joined)


@law("bilinearity", Phrase("variance of a sum", "дисперсия суммы", "和的方差"))
def bilinearity(context: Context) -> Relation:
    """Covariances of independent parts are left out, if the parts have means. Their variances vouch for that."""
    here = frame(context)
    subject = statistic(here, "Var", "Cov")
    given = subject.given
    forms = [{p: c for p, c in linear(spelt_out(term)).items() if p != ONE} for term in subject.arguments]
    parts = list(dict.fromkeys(part for form in forms for part in form))
    first, last = ([form.get(part, ZERO) for part in parts] for form in (forms[0], forms[-1]))
    terms = [multiply(a, b, spread(part, given)) for part, a, b in zip(parts, first, last, strict=True)]

    def uncorrelated(*some: Term) -> bool:
        sure = subject.name == "Var" or all(has_mean(here.model, part, given) for part in some)
        return sure and unrelated(here.model, some, given)

    for i, j in () if uncorrelated(*parts) else combinations(range(len(parts)), 2):
        weight = tidy(add(multiply(first[i], last[j]), multiply(first[j], last[i])))
        if weight != ZERO and not uncorrelated(parts[i], parts[j]):
            terms.append(multiply(weight, Statistic("Cov", (parts[i], parts[j]), given)))
    return Relation(subject, "=", _sum(terms))


def independent_parts(model: Model, subject: Term) -> list[Term]:
    """The events of a conjunction, or the factors of a product, in independent groups."""
    assert isinstance(subject, Probability | Statistic)
    whole = spelt_out(subject.event if isinstance(subject, Probability) else subject.arguments[0])
    parts = (
        conjuncts(whole) if isinstance(subject, Probability) else whole.factors if isinstance(whole, Product) else ()
    )
    groups = linked_groups((), [mentioned(part) for part in parts], ())
    join = both if isinstance(subject, Probability) else multiply
    joined = [join(*(part for part in parts if group.intersection(mentioned(part)))) for group in groups]
    plain = all(map(mentioned, parts))
    return joined if plain and len(joined) > 1 and unrelated(model, joined, subject.given) else []


def has_mean(model: Model, part: Term, given: Term | None) -> bool:
    """Whether the families alone show that its mean is finite."""
    with suppress(NotDetermined):
        found = setting(model, Statistic("E", (part,), given))
        return is_tame(found.integrand) and all(map(is_light, found.factors))
    return False


@law("independent-factors", Phrase("independence", "независимость", "独立性"))
def independent_factors(context: Context, *lemmas: Relation) -> Relation:
    """The lemmas give the means that are not plainly finite: an infinite one times a change of sign has none."""
    here = frame(context)
    subject = here.subject if isinstance(here.subject, Probability) else statistic(here, "E")
    parts = need(independent_parts(here.model, subject), "the parts are not independent")
    if isinstance(subject, Probability):
        return Relation(subject, "=", multiply(*(probability(part, subject.given) for part in parts)))
    known(context, *lemmas)
    finite = [lemma.left for lemma in lemmas if lemma.operator == "=" and is_finite(lemma.right)]
    doubtful = (part for part in parts if mean(part, subject.given) not in finite)
    need(all(has_mean(here.model, part, subject.given) for part in doubtful), "a mean may be infinite")
    return Relation(subject, "=", multiply(*(mean(part, subject.given) for part in parts)))


def conditional_moments(here: Frame, has_variance: bool = False) -> tuple[Term, Term] | None:
    """The mean and the variance of the subject's variable given its parents, if its family has them."""
    subject = statistic(here, "E", "Var")
    found = setting(here.model, Statistic("E", subject.arguments, subject.given))
    factor = sole_factor(found, found.integrand)
    if factor is None:
        return None
    families = [piece.family for piece in factor.pieces if set(conjuncts(piece.given)) <= set(found.given)]
    family = families[0] if len(families) == 1 else None
    if family and len(factor.variables) > 1:
        family = marginal(family, factor.variables.index(found.integrand))
    pair = factor.moments or (family and moments(family))
    if not pair or (
        family and family.name == "Hypergeometric" and not here.scope.holds(Relation(family.parameters[0], ">", ONE))
    ):
        return None
    # A mean that is taken in two stages could hide an integral that does not converge.
    signed = factor.moments or (family and family.name in SIGNED)
    sure = has_variance or set(factor.parents) <= found.fixed.keys() or all(map(is_light, found.factors))
    if subject.name == "E" and signed and not sure:
        return None
    return substitute(pair[0], found.fixed), substitute(pair[1], found.fixed)


@law("family-moment", Phrase("known for this family", "по свойству распределения", "该分布的已知结果"))
@law("iterated-expectation", Phrase("total expectation", "формула полного математического ожидания", "全期望公式"))
@law("total-variance", Phrase("total variance", "формула полной дисперсии", "全方差公式"))
def family_moment(context: Context, *lemmas: Relation) -> Relation:
    """From the facts, by way of the parents; or from a lemma that names the family."""
    here = frame(context)
    subject = statistic(here, "E", "Var")
    known(context, *lemmas)
    named = [
        lemma.right for lemma in lemmas if lemma.left == Statistic("distribution", subject.arguments, subject.given)
    ]
    pair = moments(named[0]) if named and isinstance(named[0], Family) else conditional_moments(here)
    if not pair and (unchecked := conditional_moments(here, has_variance=True)):
        spreads = [lemma.right for lemma in lemmas if lemma.left == mean(tidy(unchecked[1]), subject.given)]
        pair = unchecked if any(map(is_finite, spreads)) else None
    need(pair, "the moments of that variable are not known")
    assert pair
    centre, variance = (tidy(each) if random_names(each) else each for each in pair)
    if subject.name == "E":
        return Relation(subject, "=", mean(centre, subject.given))
    return Relation(
        subject, "=", add(mean(variance, subject.given), *[spread(centre, subject.given)] * bool(random_names(centre)))
    )
