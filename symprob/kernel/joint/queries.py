"""What the laws ask of the model: where a condition is possible, a quantity's integral, and a model after evidence."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from symprob.algebra.calculus.limits import span
from symprob.algebra.calculus.scope import Scope, whole
from symprob.algebra.calculus.working import Diverges, pending, worked_out
from symprob.algebra.evaluate import constant
from symprob.kernel.context import Context
from symprob.kernel.joint.aggregates import linear
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.expansion import Expansion, expansion
from symprob.kernel.joint.factors import CONTINUOUS, LISTED, Factor, Piece, has_quantity, of_family
from symprob.kernel.joint.model import Model, model, unsupported
from symprob.kernel.joint.setting import (
    Setting,
    components,
    is_bare,
    is_continuous,
    mentioned,
    opened,
    pinned,
    remembered,
    setting,
    whole_symbols,
)
from symprob.kernel.variables import random_names
from symprob.terms.build import IMPOSSIBLE, ONE, SURE, ZERO, both, conjuncts, lower, probability
from symprob.terms.nodes import (
    Call,
    Constant,
    Family,
    Iterated,
    Probability,
    Ratio,
    Relation,
    Run,
    Span,
    Statistic,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.tree import children, map_children, substitute, walk

ABOUT_A_DENSITY = ("density", "distribution", "map")


class Improper(Exception):
    """The variable's distribution is improper, so it gives no probabilities."""


def density(arguments: Sequence[Term], *given: Term | None) -> Statistic:
    condition = both(*given)
    return Statistic("density", tuple(arguments), None if condition == SURE else condition)


def quantities(term: Term) -> list[Probability | Statistic]:
    """The outermost probabilities and statistics."""
    if isinstance(term, Probability | Statistic):
        return [term]
    return list(dict.fromkeys(found for child in children(term) for found in quantities(child)))


def weight(model: Model, found: Setting) -> Term:
    """The probability or the density of the evidence."""
    pairs = filter(None, (pinned(opened(part)) for part in found.evidence))
    point = any(model.kind(name) == CONTINUOUS for pair in pairs for name in mentioned(pair[0]))
    if point or any(map(is_bare, found.evidence)):
        return density(found.evidence, *found.context)
    return probability(both(*found.evidence), *found.context)


def raw(found: Setting) -> Setting:
    """With each prior that is given up to a factor taken as it is written."""
    return replace(
        found, factors=tuple(replace(f, proportional=f.proportional and bool(f.parents)) for f in found.factors)
    )


def proper(model: Model, found: Setting) -> Setting:
    return replace(found, factors=tuple(_normalised(model, f) if f.proportional else f for f in found.factors))


@remembered
def _normalised(model: Model, factor: Factor) -> Factor:
    pieces: list[Piece] = []
    for case in factor.cases:
        found, scope = alone(model, factor, case)
        total = worked_out(scope, total_of(model, factor, case), True, symbols_of(found.loose))
        if Constant("oo") == total.result:
            raise Improper(factor.variables[0])
        if total.needs or factor.plate:
            raise unsupported(factor.claims[0])
        scale = substitute(total.result, {value: name for name, value in found.fixed.items() if value in found.loose})
        pieces += [replace(p, formula=Ratio(p.formula, scale)) for p in factor.pieces if p.given == case]
    return replace(factor, pieces=tuple(pieces), proportional=False)


@remembered
def alone(model: Model, factor: Factor, case: Term | None) -> tuple[Setting, Scope]:
    """The total of one case of a factor, as it is written, with what is known of its parents' values."""
    if factor.plate:
        place = factor.plate[0]
        member = Variable(factor.variables[0].name.upper()) if isinstance(factor.variables[0], Variable) else place
        pieces = tuple(
            Piece(*(t and substitute(t, {factor.variables[0]: member}) for t in (p.formula, p.region, p.given)), None)
            for p in factor.pieces
        )  # type: ignore[arg-type]
        factor = replace(factor, variables=(member,), pieces=pieces, plate=None)
    bare = [parent for parent in factor.parents if parent not in random_names(case)]
    symbols = [model.symbol(parent) for parent in bare]
    given = [*conjuncts(case), *(Relation(parent, "=", symbol) for parent, symbol in zip(bare, symbols, strict=True))]
    own = replace(factor, pieces=tuple(replace(p, given=None) for p in factor.pieces if p.given == case))
    scope = model.scope.without(symbols)
    scope = scope.assuming(*conjuncts(where(model, both(*bare))))
    fixed = tuple(part for part in given if pinned(part))
    return Setting(ONE, (), (), fixed, (own,), (), (), (), tuple(symbols)), scope


def total_of(model: Model, factor: Factor, case: Term | None) -> Term:
    found, scope = alone(model, factor, case)
    return easiest(lambda variant: expansion(model, found, scope, variant, False), scope, symbols_of(found.loose))[1]


def easiest(expand: Callable[[int], Expansion], scope: Scope, varying: tuple[Symbol, ...]) -> tuple[int, Term]:
    """The variant with fewest cells, unless our own formulas cannot finish that one."""
    plain = expand(0)
    with suppress(Diverges):
        if plain.orders > 1 and pending(worked_out(scope, plain.formula, False, varying).result):
            return 1, expand(1).formula
    return 0, plain.formula


def symbols_of(values: Sequence[Term]) -> tuple[Symbol, ...]:
    return tuple(value for value in values if isinstance(value, Symbol))


@remembered
def where(model: Model, given: Term) -> Term:
    """A condition on symbols that holds wherever the event has positive probability or density."""
    parts = conjuncts(given)
    values = {part: (part, model.symbol(part)) if is_bare(part) else pinned(opened(part)) for part in parts}
    free = [p for p, pair in values.items() if pair and isinstance(pair[0], Variable) and not model.factor(pair[0])]
    known: list[Term] = []
    for variable, value in filter(None, values.values()):
        if isinstance(variable, Variable) and model.kind(variable) != CONTINUOUS and isinstance(value, Symbol):
            known += [whole(value)] * (model.kind(variable) != LISTED)
        if isinstance(variable, Variable) and not model.factor(variable):
            known += [substitute(limit, {variable: value}) for limit in model.limits(variable)]
    rest = [part for part in parts if part not in free]
    if not rest:
        return both(*known)
    try:
        found = setting(model, density(rest, *free))
    except NotDetermined:
        return both(*known, *(where(model, both(part, *free)) for part in rest if len(rest) > 1))
    scope = model.scope.without(symbols_of(found.arguments)).assuming(*known, *whole_symbols(model, given))
    try:
        result = expansion(model, found, scope, 0, True)
    except NotDetermined:
        return both(*known)
    return IMPOSSIBLE if result.support == IMPOSSIBLE else both(*known, *result.data, result.support)


def event_of(condition: Term) -> Term | None:
    """The event that a condition says is possible."""
    match condition:
        case Relation(Probability(event, None), ">", zero) if zero == ZERO:
            return event
        case Relation(Statistic("density", parts, None), ">", zero) if zero == ZERO:
            return both(*parts)
    return None


@remembered
def assumed_scope(model: Model, assumed: tuple[Term, ...]) -> Scope:
    scope = model.scope
    for condition in map(model.solved, assumed):
        if (event := event_of(condition)) is not None:
            scope = scope.assuming(*whole_symbols(model, event), *conjuncts(where(model, event)))
        elif not has_quantity(condition) and not random_names(condition):
            scope = scope.assuming(condition)
    return scope


class Frame:
    """The chain in hand: its subject, its model, and what is known of the symbols wherever the subject is defined."""

    def __init__(self, model: Model, subject: Term, assumed: tuple[Term, ...]) -> None:
        self.model, self.subject = model, subject
        self.integers = [each for quantity in quantities(subject) for each in whole_symbols(model, quantity)]
        self.outer = assumed_scope(model, assumed).assuming(*self.integers)
        """The scope before the arguments of a density are confined to its support."""
        self.arguments: tuple[Symbol, ...] = ()
        self.quantity: Term = subject
        self.inner: list[Frame] = []
        if not isinstance(subject, Probability | Statistic) or any(map(quantities, children(subject))):
            self.inner = [frame_of(model, each, assumed) for each in _unbound(subject) if is_function(each)]
            self.outer = self.outer.assuming(*(a for each in self.inner for a in each.outer.assumptions))
            self.outer = self.outer.assuming(
                *(c for part in _left_free(subject) for c in conjuncts(where(model, part)))
            )
            meanings = {pair for each in self.inner for pair in each.meanings}
            if not len(meanings) == len(dict(meanings)) == len({symbol for _, symbol in meanings}):
                raise unsupported(subject)
            return
        if isinstance(subject, Statistic) and subject.name == "mle" and is_listed(model, subject):
            return
        if isinstance(subject, Statistic) and subject.name == "mle":
            self._likelihood(subject)
            return
        self.outer = self.outer.assuming(*conjuncts(where(model, subject.given or SURE)))
        if isinstance(subject, Statistic) and subject.name in ABOUT_A_DENSITY and not is_listed(model, subject):
            self.quantity = Statistic("density", subject.arguments, subject.given)
            found = setting(model, self.quantity)
            self.arguments = symbols_of(found.arguments)
            pairs = [pair for pair in map(pinned, found.points) if pair and pair[1] in self.arguments]
            counts = [whole(value) for part, value in pairs if _is_whole(model, found, part)]
            self.outer = self.outer.without(self.arguments).assuming(*counts)

    def _likelihood(self, subject: Statistic) -> None:
        """The density of the data, as a function of the parameters. Those with no prior count as parameters too."""
        parts, model = conjuncts(subject.given), self.model
        random = [name for name in subject.arguments if not isinstance(name, Symbol)]
        settled = [
            p for p in parts if (pair := pinned(p)) and isinstance(pair[0], Variable) and not model.factor(pair[0])
        ]
        data = [part for part in parts if part not in settled]
        above = model.ancestors(mentioned(*map(opened, data))) - {*random, *mentioned(*settled)}
        others = sorted((name for name in above if not model.factor(name)), key=repr)
        self.quantity = density(data, *random, *others, *settled)
        self.arguments = (*(n if isinstance(n, Symbol) else model.symbol(n) for n in (*subject.arguments, *others)),)
        limits = [
            substitute(limit, {name: model.symbol(name)}) for name in (*random, *others) for limit in model.limits(name)
        ]
        counts = [part for name in random if model.kind(name) != CONTINUOUS for part in conjuncts(where(model, name))]
        self.outer = self.outer.without([model.symbol(name) for name in (*random, *others)]).assuming(*limits, *counts)

    @property
    def setting(self) -> Setting:
        return setting(self.model, self.quantity)

    def expansion(self, found: Setting, variant: int = 0) -> Expansion:
        confined = bool(self.arguments or found.arguments)
        return expansion(self.model, found, self.outer, variant, confined)

    @property
    def meanings(self) -> list[tuple[Term, Term]]:
        """Each bare quantity of a density with its symbol. Densities that are put together must agree on these."""
        assert isinstance(self.subject, Statistic)
        bare = filter(is_bare, (*self.subject.arguments, *conjuncts(self.subject.given)))
        return list(zip(bare, (*self.setting.arguments, *self.setting.loose), strict=True))

    @property
    def varying(self) -> tuple[Symbol, ...]:
        """The symbols that stand for every value of some quantity, and so cannot be restricted."""
        given = conjuncts(self.subject.given) if isinstance(self.subject, Probability | Statistic) else ()
        own = self.subject.arguments[1:] if isinstance(self.subject, Call) and "arg" in self.subject.name else ()
        inner = [symbol for each in self.inner for symbol in each.varying]
        return (*self.arguments, *symbols_of(own), *inner, *(self.model.symbol(p) for p in given if is_bare(p)))

    def plain(self, term: Term) -> Term:
        """With the solved parameters put in, and each variable that stands outside a probability as its value."""
        if isinstance(term, Probability | Statistic):
            return term
        if isinstance(term, Variable):
            return self.model.symbol(term)
        return self.model.values.get(term) or map_children(term, self.plain)

    @property
    def support(self) -> Term:
        if not self.arguments:
            return both(*(each.support for each in self.inner))
        found = self.expansion(self.setting)
        return both(*found.data, found.support)

    @property
    def scope(self) -> Scope:
        return self.outer.assuming(*conjuncts(self.support))

    @property
    def span(self) -> Span:
        """Of the one argument."""
        return span(self.outer, self.expansion(self.setting).support, self.arguments[0])


def is_listed(model: Model, quantity: Statistic) -> bool:
    """Whether it is about the values of variables that have a table, and not a formula."""
    names = mentioned(opened(Values(quantity.arguments)))
    return bool(names) and quantity.name != "density" and all(model.kind(name) == LISTED for name in names)


def is_function(quantity: Term) -> bool:
    """Whether it is a density with an argument that is not given."""
    return isinstance(quantity, Statistic) and quantity.name == "density" and any(map(is_bare, quantity.arguments))


def _left_free(term: Term) -> list[Term]:
    """The bare variables of densities under an integral that are not integrated over."""
    integrals = [part for part in walk(term) if isinstance(part, Iterated)]
    bound = {integral.index for integral in integrals}
    functions = [
        q for integral in integrals for q in quantities(integral) if isinstance(q, Statistic) and is_function(q)
    ]
    return [part for q in functions for part in q.arguments if is_bare(part) and lower(part) not in bound]


def _unbound(term: Term) -> list[Term]:
    """The outermost quantities that stand under no sum or integral."""
    if isinstance(term, Probability | Statistic | Iterated):
        return [term]
    return [found for child in children(term) for found in _unbound(child)]


def _is_whole(model: Model, found: Setting, quantity: Term) -> bool:
    if is_continuous(model, found, quantity):
        return False
    listed = [
        value for name in mentioned(quantity) if found.kind(model, name) == LISTED for value in model.listed(name)
    ]
    if any(step is None or step.denominator != 1 for step in map(constant, listed)):
        raise unsupported(quantity)
    steps = [constant(coefficient) for coefficient in linear(quantity).values()]
    exact = not any(
        isinstance(part, Ratio | Call) and getattr(part, "name", "") not in ("min", "max", "abs")
        for part in walk(quantity)
    )
    if not (exact and all(step is not None and step.denominator == 1 for step in steps)):
        raise unsupported(quantity)
    return True


frame_of = remembered(Frame)


def frame(context: Context) -> Frame:
    found = frame_of(model(context.hypotheses, context.lemmas), context.subject, context.assumed)
    context.varying.update(found.varying)
    context.require(*found.integers)
    return found


def split(found: Setting) -> tuple[list[Factor], list[set[Term]]]:
    """The factors that the evidence leaves as they are, and the groups of variables through which it reaches them."""
    seen = {name for part in found.given for name in mentioned(part)}
    changed: list[Factor] = []
    for factor in found.factors:
        if not seen.isdisjoint(factor.variables):
            changed.append(factor)
            seen.update(factor.variables + factor.parents)
    onward = [factor for factor in found.factors if factor not in changed]
    needed = {*mentioned(found.integrand, *found.asked, *found.points), *(p for f in onward for p in f.parents)}
    groups = components(changed, [mentioned(part) for part in found.given], found.fixed)
    return onward, [group & needed for group in groups if group & needed]


def updated(here: Frame, lemmas: Sequence[Relation], assumed: tuple[Term, ...]) -> Setting | None:
    """The setting with the lemmas' posteriors in place of the evidence; None if they do not serve."""
    found, subject = here.setting, here.subject
    if not lemmas:
        return found
    assert isinstance(subject, Probability | Statistic)
    onward, groups = split(found)
    posteriors = []
    for lemma in lemmas:
        about = lemma.left
        if not isinstance(about, Statistic) or about.given != subject.given or set(about.arguments) not in groups:
            return None
        groups.remove(set(about.arguments))
        other = frame_of(here.model, about, assumed)
        if other.setting.loose != found.loose or (about.name, lemma.operator) not in (
            ("distribution", "~"),
            ("density", "="),
        ):
            return None
        if isinstance(lemma.right, Family):
            factor = of_family(about.arguments, lemma.right)
        else:
            back = dict(zip(other.arguments, about.arguments, strict=True))
            region = other.expansion(other.setting).support
            piece = Piece(substitute(lemma.right, back), substitute(region, back))
            factor = Factor(about.arguments, (), (piece,), found.kind(here.model, about.arguments[0]))
        posteriors.append(replace(factor, after=subject.given))
    fixing = tuple(part for part in found.given if (pair := pinned(part)) and pair[0] in found.fixed)
    return None if groups else replace(found, factors=(*onward, *posteriors), given=fixing, evidence=())


def sole_factor(found: Setting, quantity: Term) -> Factor | None:
    """The factor of a variable that the evidence does not reach but through its parents."""
    onward, _ = split(found)
    own = next((factor for factor in onward if quantity in factor.variables), None)
    return own if own and not own.plate and not isinstance(quantity, Run) else None
