"""The most probable value, the most likely one, and the best decision."""

from __future__ import annotations

from collections.abc import Sequence

from symprob.algebra.calculus.arcs import Optimum
from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.limits import closed_range
from symprob.algebra.calculus.optima import maximum
from symprob.algebra.calculus.scope import Scope, symbols_in
from symprob.algebra.calculus.simplifying import derivative, is_optimum, pending, simplified
from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import length
from symprob.algebra.tidy import tidy
from symprob.kernel.context import Context, need
from symprob.kernel.joint.frames import Frame, chosen_variables, frame, is_function
from symprob.kernel.joint.model import unsupported
from symprob.kernel.joint.reading import density, is_bare, spelt_out, symbols_of
from symprob.kernel.law import law
from symprob.kernel.laws.densities import known, statistic, unnormalised
from symprob.terms.build import ONE, SURE, ZERO, add, both, conjuncts, multiply, probability, subtract
from symprob.terms.nodes import (
    Call,
    Family,
    Iterated,
    Negative,
    Power,
    Probability,
    Product,
    Ratio,
    Relation,
    Span,
    Statistic,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.tree import children, free_symbols, has_quantity, random_names, substitute, subterms
from symprob.terms.wording import Phrase


def estimated(here: Frame) -> tuple[Symbol, ...]:
    """The parameters whose best values are asked for."""
    return here.arguments[: len(statistic(here, "map", "mle").arguments)]


def together(members: Sequence[Term]) -> Term:
    return members[0] if len(members) == 1 else Call("tuple", tuple(members))


def _variables_and_range(here: Frame) -> tuple[Term, ...]:
    """The other arguments of an argmax. It is over all the parameters, for the values of those that are asked for."""
    need(not any(f.on_simplex and len(estimated(here)) > 1 for f in here.setting.factors), "the variables are tied")
    limits = closed_range(here.scope, estimated(here))
    return together(estimated(here)), *[limits] * (limits != SURE)


def argmax(here: Frame, function: Term) -> Call:
    return Call("argmax", (function, *_variables_and_range(here)))


@law(
    "mode",
    Phrase(
        "Bayes' theorem; the evidence is constant", "формула Байеса; знаменатель постоянен", "贝叶斯公式；分母为常数"
    ),
)
@law("likelihood", Phrase("the likelihood", "функция правдоподобия", "似然函数"))
def mode(context: Context, variant: Term) -> Relation:
    here = frame(context)
    return Relation(statistic(here, "map", "mle"), "=", argmax(here, unnormalised(here, variant).named))


@law("mode-formulas", Phrase("the distributions", "подставляем распределения", "代入分布"))
def mode_formulas(context: Context, variant: Term) -> Relation:
    here = frame(context)
    result = unnormalised(here, variant)
    return Relation(argmax(here, result.named), "=", argmax(here, result.formula))


def _problem(here: Frame, call: Call) -> tuple[Term, tuple[Symbol, ...]]:
    """The function to be made greatest, and its variables."""
    need(is_optimum(call) and not has_quantity(call), "that is no optimum")
    function, *over = call.arguments
    if here.arguments:
        need(tuple(over) == _variables_and_range(here), "that is another variable or range")
    else:
        need(is_optimum(here.subject) and over == children(here.subject)[1:], "that is another variable or range")
        _refuse_off_support(here)
    return function if call.name == "argmax" else Negative(function), here.arguments or symbols_of(over[:1])


def _refuse_off_support(here: Frame) -> None:
    """A density's formula holds on its support. Elsewhere it is 0, which only a product that is greatest can ignore."""
    assert isinstance(here.subject, Call)
    function = here.subject.arguments[0]
    factors = function.factors if isinstance(function, Product) else (function,)
    greatest = here.subject.name == "argmax" and all(is_function(f) or isinstance(f, Probability) for f in factors)
    if not (greatest or here.outer.holds(here.support)):
        raise Unsolved(here.subject)


def log_of(scope: Scope, term: Term, variables: tuple[Symbol, ...]) -> Term:
    """The logarithm of a term that is not negative, as a sum in the order of its factors, less a constant."""

    def positive(*parts: Term) -> bool:
        return all(scope.holds(Relation(part, ">=", ZERO)) for part in parts)

    if free_symbols(term).isdisjoint(variables):
        return ZERO
    match term:
        case Product(factors) if positive(*factors):
            return tidy(add(*(log_of(scope, factor, variables) for factor in factors)))
        case Ratio(numerator, denominator) if positive(numerator, denominator):
            return tidy(add(log_of(scope, numerator, variables), Negative(log_of(scope, denominator, variables))))
        case Power(base, exponent) if positive(base):
            fixed = free_symbols(exponent).isdisjoint(variables)
            return tidy(multiply(exponent, log_of(scope, base, variables) if fixed else Call("log", (base,))))
        case Call("sqrt", (inner,)):
            return tidy(Ratio(log_of(scope, inner, variables), add(ONE, ONE)))
        case Call("exp", (exponent,)):
            return exponent
        case Iterated("prod", body, index, domain) if positive(body):
            inner = log_of(scope, body, variables)
            if index not in free_symbols(inner) and isinstance(domain, Span):
                return tidy(multiply(length(domain), inner))
            total = Iterated("sum", inner.term if isinstance(inner, Negative) else inner, index, domain)
            return Negative(total) if isinstance(inner, Negative) else total
    return Call("log", (term,))


@law(
    "logarithm",
    Phrase("taking logarithms, without constants", "логарифмируем и отбрасываем постоянные", "取对数并略去常数"),
)
def logarithm(context: Context, call: Call) -> Relation:
    here = frame(context)
    function, variables = _problem(here, call)
    need(here.scope.holds(Relation(function, ">=", ZERO)), "the function may be negative")
    return Relation(call, "=", Call("argmax", (log_of(here.scope, function, variables), *call.arguments[1:])))


@law("loss", Phrase("as a loss to be made least", "переходим к функции потерь", "化为最小化损失"))
def loss(context: Context, call: Call, cost: Term, scale: Term) -> Relation:
    here = frame(context)
    function, variables = _problem(here, call)
    need(free_symbols(scale).isdisjoint(variables) and here.scope.holds(Relation(scale, ">", ZERO)), "that is no scale")
    need(here.scope.equal(Negative(multiply(scale, function)), cost), "that is not the loss")
    return Relation(call, "=", Call("argmin", (cost, *call.arguments[1:])))


@law("differentiation", Phrase("differentiating", "дифференцируем", "求导"))
def differentiation(context: Context, term: Call) -> Relation:
    function, variable = term.arguments
    assert isinstance(variable, Symbol)
    need(term.name == "diff" and not has_quantity(term) and not pending(term), "that is no derivative")
    context.varying.update(free_symbols(term))
    return Relation(term, "=", derivative(frame(context).scope, function, variable))


def best(here: Frame, call: Call) -> Optimum:
    function, variables = _problem(here, call)
    asked = symbols_in(call.arguments[1])
    each = [_best_of(here, function, x, [other for other in variables if other != x]) for x in asked]
    for variable, found in zip(asked, each, strict=True):
        if getattr(here.subject, "name", "") == "mle" and _is_pole(here.scope, function, variable, found.place):
            raise Unsolved(call)
    if len(each) == 1:
        return each[0]
    if any(found.is_tie for found in each):
        raise Unsolved(call)
    needs = tuple(condition for found in each for condition in found.needs)
    return Optimum(together([found.place for found in each]), "in-turn", needs)


def _is_pole(scope: Scope, function: Term, variable: Symbol, place: Term) -> bool:
    """A likelihood that grows without bound towards an excluded value, such as the variance 0, has no maximum."""
    if constant(place) is None or not scope.holds(Relation(variable, "!=", place)):
        return False
    there = substitute(tidy(function), {variable: place})
    logged = [call.arguments[0] for call in subterms(there, Call) if call.name == "log"]
    divisors = [ratio.denominator for ratio in subterms(there, Ratio)]
    return any(constant(part) == 0 for part in (*logged, *divisors))


def _best_of(here: Frame, function: Term, variable: Symbol, others: list[Symbol]) -> Optimum:
    """Other parameters do not matter if the best value is free of them; else each is put at its own best first."""
    closed = bool(here.arguments or chosen_variables(here.model, here.subject))
    needs: list[Term] = []
    scope, left = here.scope, set(others)
    while True:
        found = maximum(scope.assuming(*needs), function, variable, closed)
        bound = free_symbols(Values((found.place, *found.needs))).intersection(others)
        if not bound <= left or (bound and found.is_tie):
            raise Unsolved(function)
        if not bound:
            return Optimum(found.place, found.why if left == set(others) else "in-turn", (*needs, *found.needs))
        other = min(bound, key=others.index)
        inner = maximum(scope.assuming(*needs), function, other, closed)
        if inner.is_tie or not free_symbols(Values(inner.needs)).isdisjoint(here.arguments):
            raise Unsolved(function)
        left.remove(other)
        scope = _put_at(scope, other, inner.place, (variable, *left))
        function, needs = substitute(function, {other: inner.place}), [*needs, *inner.needs]


def _put_at(scope: Scope, symbol: Symbol, place: Term, variables: Sequence[Symbol]) -> Scope:
    """What the range of a parameter says of the other variables, once it is at its best value, which may be an end."""
    about = [part for each in scope.assumptions for part in conjuncts(each)]
    rest = scope.without([symbol]).assuming(*(part for part in about if symbol not in free_symbols(part)))
    moved = [substitute(part, {symbol: place}) for part in about if symbol in free_symbols(part)]
    return rest.assuming(*(part for part in moved if free_symbols(part) & set(variables) and rest.possible(part)))


REASONS = {
    "stationary": Phrase(
        "the derivative changes sign only here", "производная меняет знак только здесь", "导数仅在此处变号"
    ),
    "boundary": Phrase(
        "monotone, so the best is at an end", "функция монотонна: оптимум на границе", "函数单调，最优值在端点"
    ),
    "kink": Phrase(
        "the derivative changes sign at the kink", "производная меняет знак в точке излома", "导数在尖点处变号"
    ),
    "piecewise": Phrase("where the derivative changes sign", "там, где производная меняет знак", "取导数变号之处"),
    "compared": Phrase("comparing all the candidates", "сравниваем все возможные точки", "比较所有候选点"),
    "in-turn": Phrase(
        "the best for each in turn", "оптимизируем по каждой переменной по очереди", "依次对各变量求最优"
    ),
    "ratio": Phrase("the terms rise to here, then fall", "члены растут до этого места, затем убывают", "各项先增后减"),
}


def optimum(context: Context, call: Call, *derivatives: Relation) -> Relation:
    """The derivatives are for the reader: the signs are worked out afresh."""
    known(context, *derivatives)
    found = best(frame(context), call)
    context.require(*found.needs)
    return Relation(call, "=", found.place)


for _name, _title in REASONS.items():
    law(f"optimum-{_name}", _title)(optimum)


def with_nuisance(here: Frame) -> Statistic:
    """The estimate of the parameters that are asked for, and then of the others that have no prior."""
    subject = statistic(here, "mle")
    assert isinstance(here.quantity, Statistic)
    others = (part for part in conjuncts(here.quantity.given) if is_bare(part) and part not in subject.arguments)
    return Statistic("mle", (*subject.arguments, *others), subject.given)


@law("coordinate", Phrase("its part of the joint estimate", "компонента совместной оценки", "联合估计的相应分量"))
def coordinate(context: Context, lemma: Relation) -> Relation:
    here = frame(context)
    known(context, lemma)
    need(lemma.left == with_nuisance(here) and getattr(lemma.right, "name", "") == "tuple", "that is another estimate")
    return Relation(here.subject, "=", together(children(lemma.right)[: len(estimated(here))]))


@law("invariance", Phrase("invariance of the estimate", "инвариантность оценки", "估计的不变性"))
def invariance(context: Context) -> Relation:
    """The most likely value of a function of one parameter is that function of the parameter's."""
    here = frame(context)
    subject = statistic(here, "mle")
    function = spelt_out(subject.arguments[0])
    names = random_names(function) or [s for s in symbols_in(function) if s in here.model.parameters]
    if len(subject.arguments) > 1 or len(names) != 1:
        raise unsupported(subject)
    return Relation(subject, "=", substitute(function, {names[0]: Statistic("mle", (names[0],), subject.given)}))


@law("family-mode", Phrase("known for this family", "известно для этого семейства", "该分布的已知结果"))
def dirichlet_mode(context: Context, lemma: Relation) -> Relation:
    here = frame(context)
    subject, family = statistic(here, "map"), lemma.right
    known(context, lemma)
    need(lemma.left == Statistic("distribution", subject.arguments, subject.given), "that is another distribution")
    need(isinstance(family, Family) and family.name == "Dirichlet", "that is another family")
    powers = [simplified(here.scope, subtract(a, ONE)) for a in children(family)]
    total = simplified(here.scope, add(*powers))
    conditions = [Relation(total, ">", ZERO), *(Relation(power, ">=", ZERO) for power in powers)]
    if not here.scope.possible(both(*conditions)):
        raise Unsolved(subject)
    context.require(*(each for each in conditions if not here.scope.holds(each)))
    return Relation(subject, "=", together([simplified(here.scope, Ratio(p, total)) for p in powers]))


def rivals(here: Frame) -> dict[Term, Term]:
    """Each value of a listed variable, with its posterior probability or its likelihood."""
    subject = statistic(here, "map", "mle")
    name = subject.arguments[0]
    if len(subject.arguments) > 1 or not isinstance(name, Variable):
        raise unsupported(subject)
    events = {value: Relation(name, "=", value) for value in here.model.listed(name)}
    if subject.name == "map":
        return {value: probability(event, subject.given) for value, event in events.items()}
    return {value: density(conjuncts(subject.given), event) for value, event in events.items()}


@law("greatest-weight", Phrase("the greatest probability", "наибольшая вероятность", "概率最大者"))
def greatest_weight(context: Context, *lemmas: Relation) -> Relation:
    here = frame(context)
    subject = statistic(here, "map", "mle")
    known(context, *lemmas)
    found = {lemma.left: lemma.right for lemma in lemmas if lemma.operator == "="}
    need(found.keys() >= set(rivals(here).values()), "a value is left out")
    weights = {value: found[quantity] for value, quantity in rivals(here).items()}
    top = [v for v, w in weights.items() if all(here.scope.holds(Relation(w, ">=", o)) for o in weights.values())]
    beaten = [v for v, w in weights.items() if top and here.scope.holds(Relation(w, "<", weights[top[0]]))]
    if len(top) + len(beaten) < len(weights):
        raise Unsolved(subject)
    return Relation(subject, "=", top[0] if len(top) == 1 else Values(tuple(top)))
