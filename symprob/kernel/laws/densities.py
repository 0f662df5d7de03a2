"""The laws of stated densities and masses. Each is about the chain's subject, on its support if it is a density."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from symprob.algebra.calculus.kernels import collected, recognised, variable_part
from symprob.algebra.calculus.limits import over_support
from symprob.algebra.calculus.scope import symbols_in
from symprob.algebra.evaluate import constant
from symprob.kernel.context import Context, need
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.expansion import Expansion
from symprob.kernel.joint.factors import LISTED
from symprob.kernel.joint.families import density_at, folded, marginal, ranges
from symprob.kernel.joint.frames import Frame, frame, frame_of, is_function
from symprob.kernel.joint.model import unsupported
from symprob.kernel.joint.queries import raw, weight, where, with_proper_factors
from symprob.kernel.joint.reading import mentioned, pinned, quantities, spelt_out
from symprob.kernel.joint.setting import Setting
from symprob.kernel.joint.updating import sole_factor, updated
from symprob.kernel.law import law
from symprob.terms.build import ONE, SURE, ZERO, both, conjuncts
from symprob.terms.nodes import Family, If, Iterated, Probability, Ratio, Relation, Statistic, Symbol, Term, Variable
from symprob.terms.tree import children, free_symbols, has_quantity, random_names, substitute, subterms, walk
from symprob.terms.wording import Phrase


def known(context: Context, *lemmas: Relation) -> None:
    need(all(lemma in context.lemmas for lemma in lemmas), "that has not been derived")


def statistic(here: Frame, *names: str) -> Statistic:
    need(isinstance(here.subject, Statistic) and here.subject.name in names, "the law is not about that")
    assert isinstance(here.subject, Statistic)
    return here.subject


def _expanded(context: Context, variant: Term, posteriors: Sequence[Relation]) -> tuple[Frame, Setting, Expansion]:
    here = frame(context)
    need(isinstance(here.subject, Probability) or statistic(here, "E", "density"), "that is no integral")
    known(context, *posteriors)
    found = updated(here, posteriors, context.assumed)
    need(found, "those are not the posteriors that are needed")
    assert found
    return here, found, here.expansion(with_proper_factors(here.model, found), int(constant(variant) or 0))


@law("by-density", Phrase("over the region", "по области", "在区域上积分"))
@law("by-expectation", Phrase("definition of expectation", "определение математического ожидания", "期望的定义"))
@law("by-marginal", Phrase("marginalising", "исключаем остальные величины", "边缘化"))
@law("by-total", Phrase("total probability", "формула полной вероятности", "全概率公式"))
@law("by-product", Phrase("product rule", "теорема умножения", "乘法公式"))
@law("by-conditioning", Phrase("conditioning", "по определению условного распределения", "条件分布的定义"))
@law("by-bayes", Phrase("Bayes' theorem", "формула Байеса", "贝叶斯公式"))
def integral_form(context: Context, variant: Term, *posteriors: Relation) -> Relation:
    """The factors' product, summed and integrated over the region, and divided by the weight of any evidence."""
    here, found, result = _expanded(context, variant, posteriors)
    return Relation(
        here.subject, "=", Ratio(result.named, weight(here.model, found)) if found.evidence else result.named
    )


MODEL = Phrase("the distributions", "подставляем распределения", "代入分布")


@law("formulas", MODEL)
def put_in(context: Context, variant: Term, *posteriors: Relation) -> Relation:
    _, _, result = _expanded(context, variant, posteriors)
    return Relation(result.named, "=", result.formula)


def unnormalised(here: Frame, variant: Term) -> Expansion:
    need(here.arguments, "that is not a density")
    return here.expansion(with_proper_factors(here.model, raw(here.setting)), int(constant(variant) or 0))


@law("bayes-proportional", Phrase("Bayes' theorem", "формула Байеса", "贝叶斯公式"))
def posterior(context: Context, variant: Term) -> Relation:
    here = frame(context)
    return Relation(statistic(here, "density"), "∝", unnormalised(here, variant).named)


@law("proportional-formulas", MODEL)
def put_in_proportional(context: Context, variant: Term) -> Relation:
    here = frame(context)
    result = unnormalised(here, variant)
    exact = raw(here.setting) == here.setting
    return Relation(result.named, "=" if exact else "∝", result.formula)


@law("constants", Phrase("dropping constant factors", "отбрасываем постоянные множители", "略去常数因子"))
def constants(context: Context, term: Term) -> Relation:
    here = frame(context)
    statistic(here, "density")
    need(here.arguments and not has_quantity(term), "that is not a formula for a density")
    return Relation(term, "∝", variable_part(term, here.arguments))


@law("collecting", Phrase("collecting terms", "приводим подобные", "整理"))
def collecting(context: Context, term: Term) -> Relation:
    here = frame(context)
    constants(context, term)
    return Relation(term, "∝", collected(here.scope, term, here.arguments))


def _kernel_of(context: Context, here: Frame, lemma: Relation) -> Term:
    known(context, lemma)
    need(lemma.left == here.quantity and lemma.operator in ("=", "∝") and here.arguments, "that is another density")
    need(not has_quantity(lemma.right), "that is not a formula")
    return lemma.right


def family_of(here: Frame, kernel: Term) -> Family | None:
    on_simplex = any(
        f.on_simplex and f.variables == statistic(here, "density", "distribution").arguments
        for f in here.setting.factors
    )
    if len(here.arguments) > 1 and not on_simplex:
        return None
    if on_simplex and any(pinned(part) is None for part in here.setting.given):
        return None
    ends = None if on_simplex else here.span
    if ends:
        x = here.arguments[0]
        sign = "<=" if here.outer.is_whole(x) else "<"
        rest = [part for part in conjuncts(here.support) if x not in symbols_in(part)]
        if not here.outer.assuming(*rest, Relation(ends.low, sign, x), Relation(x, sign, ends.high)).holds(
            both(*(p for p in conjuncts(here.support) if p not in rest))
        ):
            return None
    return recognised(here.scope, kernel, here.arguments, ends)


@law("kernel", Phrase("recognising the kernel", "по виду плотности", "识别分布的核"))
def kernel(context: Context, lemma: Relation) -> Relation:
    """Two densities that are proportional on one support are the same."""
    here = frame(context)
    family = family_of(here, _kernel_of(context, here, lemma))
    need(family, "that is the kernel of no family")
    assert family
    context.require(*(each for each in ranges(family) if not here.scope.holds(each)))
    return Relation(statistic(here, "distribution"), "~", family)


@law("normalising", Phrase("normalising", "нормируем", "归一化"))
def normalising(context: Context, lemma: Relation) -> Relation:
    here = frame(context)
    shape = _kernel_of(context, here, lemma)
    need(len(here.arguments) == 1, "that is a density of several variables")
    total = over_support(here.outer, shape, here.expansion(here.setting).support, here.arguments[0])
    return Relation(statistic(here, "density"), "=", Ratio(shape, total))


@law("family-density", Phrase("the family's formula", "формула для этого семейства", "该分布的公式"))
def family_density(context: Context, lemma: Relation) -> Relation:
    here = frame(context)
    subject = statistic(here, "density")
    known(context, lemma)
    need(lemma.left == Statistic("distribution", subject.arguments, subject.given), "that is another distribution")
    assert isinstance(lemma.right, Family)
    return Relation(subject, "=", folded(density_at(lemma.right, here.arguments)[0]))


@law("as-density", Phrase("by its density", "через плотность", "由密度给出"))
def as_density(context: Context, lemma: Relation) -> Relation:
    here = frame(context)
    need(lemma.operator == "=", "that is only proportional")
    return Relation(statistic(here, "distribution"), "=", _kernel_of(context, here, lemma))


def stated_family(found: Setting) -> Family | None:
    """The family that the facts give the points' variables, when all their parents are fixed."""
    variables = tuple(pair[0] for pair in map(pinned, found.points) if pair)
    factor = sole_factor(found, variables[0]) if variables and not found.evidence else None
    if not factor or not set(factor.parents) <= found.fixed.keys():
        return None
    families = [piece.family for piece in factor.pieces if set(conjuncts(piece.given)) <= set(found.given)]
    if len(families) != 1 or not families[0] or (variables != factor.variables and len(variables) > 1):
        return None
    family = substitute(families[0], found.fixed)
    assert isinstance(family, Family)
    family = family if variables == factor.variables else marginal(family, factor.variables.index(variables[0]))
    return Family(family.name, tuple(map(folded, family.parameters)))


@law("stated-family", Phrase("given", "по условию", "已知"))
@law("aggregate", Phrase("the variables are independent", "величины независимы", "各变量相互独立"))
def family_as_stated(context: Context) -> Relation:
    here = frame(context)
    family = stated_family(here.setting)
    need(family and here.arguments, "the facts do not give that family")
    assert family
    return Relation(statistic(here, "distribution"), "~", family)


@law("as-variable", Phrase("as a random variable", "как случайная величина", "写成随机变量"))
def as_variable(context: Context, term: Term) -> Relation:
    """What was worked out for each value x of X, in a quantity that is given X."""
    here = frame(context)
    meanings: dict[Term, Term] = {here.model.symbol(name): name for name in random_names(*here.conditions.values())}
    if any(total.index in meanings for total in subterms(term, Iterated)):
        raise unsupported(here.subject)  # x would mean both the variable's value and the integral's own
    meanings.update(here.conditions.items())
    for value in (symbol for symbol in subterms(term, Symbol) if symbol.index and symbol.name in here.runs):
        meanings[value] = Variable(here.runs[value.name], value.index)
    taken = free_symbols(here.subject) | here.model.parameters
    return Relation(term, "=", substitute(term, {s: meaning for s, meaning in meanings.items() if s not in taken}))


def citable(context: Context, line: Term, target: Term, backwards: bool) -> bool:
    """A density's formula is in its own symbols and holds on its support, which a backward step brings in anew."""
    functions = list(filter(is_function, quantities(target)))
    inside = (part for quantity in quantities(line) for child in children(quantity) for part in walk(child))
    if not set(functions).isdisjoint(inside):
        return False
    with suppress(NotDetermined):
        if backwards and functions and (here := frame(context)).support != SURE:
            return here.scope.holds(frame_of(here.model, target, context.assumed).support)
    return True


@law("with-support", Phrase("0 outside the support", "вне носителя 0", "支撑集之外为 0"))
def with_support(context: Context, term: Term, *lemmas: Relation) -> Relation:
    """A density's formula holds for every value of its arguments once it has its support, so also under an integral."""
    known(context, *lemmas)
    need(all(lemma.operator == "=" and is_function(lemma.left) for lemma in lemmas), "that is no formula for a density")
    own, total = frame(context).model, {}
    for lemma in lemmas:
        support = frame_of(own, lemma.left, context.assumed).support
        total[lemma.left] = lemma.right if support == SURE else If(support, lemma.right, ZERO)
    return Relation(term, "=", substitute(term, total))


def by_supports(here: Frame) -> Term | None:
    """1 or 0, if the variables' own ranges settle the event, however they depend on each other."""
    assert isinstance(here.subject, Probability)
    event, model = spelt_out(here.model.solved(here.subject.event)), here.model
    values: dict[Term, Term] = {name: model.symbol(name) for name in mentioned(event)}
    if not all(isinstance(name, Variable) and model.kind(name) != LISTED for name in values):
        return None
    if len({*values.values(), *free_symbols(event)}) < len(values) + len(free_symbols(event)):
        return None
    ranges = [part for name in values for part in conjuncts(where(model, name))]
    scope, claim = here.scope.without(values.values()).assuming(*ranges), substitute(event, values)
    return ONE if scope.holds(claim) else None if scope.possible(claim) else ZERO


@law("supports", Phrase("by the ranges of the variables", "по множествам значений величин", "由各变量的取值范围"))
def supports(context: Context) -> Relation:
    value = by_supports(frame(context))
    need(value, "the ranges do not settle the event")
    assert value
    return Relation(context.subject, "=", value)
