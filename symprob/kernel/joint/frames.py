"""The chain in hand: its subject, and what is known of the symbols wherever that subject is defined."""

from __future__ import annotations

from collections.abc import Collection

from symprob.algebra.calculus.kinks import plainer
from symprob.algebra.calculus.limits import span
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.calculus.simplifying import is_optimum
from symprob.kernel.context import Context
from symprob.kernel.joint.expansion import Expansion, expansion
from symprob.kernel.joint.factors import CONTINUOUS, INDEX, LISTED
from symprob.kernel.joint.families import square
from symprob.kernel.joint.model import Model, model, per_model, unsupported
from symprob.kernel.joint.queries import conditioning_event, where
from symprob.kernel.joint.reading import (
    density,
    is_bare,
    mentioned,
    pinned,
    presumed,
    quantities,
    spelt_out,
    symbols_of,
    takes_whole_values,
)
from symprob.kernel.joint.setting import Setting, setting
from symprob.kernel.joint.validity import flaws
from symprob.terms.build import IMPOSSIBLE, SURE, ZERO, both, conjuncts, in_integers, lower, negate
from symprob.terms.nodes import (
    Call,
    Family,
    Iterated,
    Name,
    Probability,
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
    free_symbols,
    has_quantity,
    map_children,
    random_names,
    substitute,
    subterms,
    walk,
)

ABOUT_A_DENSITY = ("density", "distribution", "map")


@per_model
def assumed_scope(model: Model, assumed: tuple[Term, ...]) -> Scope:
    scope = model.scope
    for condition in map(model.solved, assumed):
        if (event := conditioning_event(condition)) is not None:
            scope = scope.assuming(*presumed(model, event), *conjuncts(where(model, event)))
        elif not has_quantity(condition) and not random_names(condition):
            scope = scope.assuming(condition)
    return scope


class Frame:
    """The chain in hand: its subject, its model, and what is known of the symbols wherever the subject is defined."""

    def __init__(self, model: Model, subject: Term, assumed: tuple[Term, ...]) -> None:
        self.model, self.subject = model, subject
        self.presumed = [each for quantity in quantities(subject) for each in presumed(model, quantity)]
        self.outer = assumed_scope(model, assumed).assuming(*self.presumed)
        """The scope before the arguments of a density are confined to its support."""
        self.arguments: tuple[Symbol, ...] = ()
        self.quantity: Term = subject
        self.inner: list[Frame] = []
        given = conjuncts(subject.given) if isinstance(subject, Probability | Statistic) else ()
        self.conditions = {model.symbol(part): part for part in given if is_bare(part) and not isinstance(part, Run)}
        """Each bare quantity after the bar, by the symbol for its value, which must mean nothing else."""
        runs = (part.first.name for part in given if is_bare(part) and isinstance(part, Run))
        self.runs = {model.symbol(Variable(name)).name: name for name in runs}
        """Likewise X for x, if X_1..X_n stands there."""
        unnamed = sum(map(is_bare, given)) - len(self.runs) - len(self.conditions)
        if unnamed or not free_symbols(subject).isdisjoint(self.conditions):
            raise unsupported(subject)
        if not isinstance(subject, Probability | Statistic) or any(map(quantities, children(subject))):
            if is_function(subject):
                raise unsupported(subject)
            self.inner = [frame_of(model, each, assumed) for each in _unbound(subject) if is_function(each)]
            self.outer = self.outer.assuming(*(a for each in self.inner for a in each.outer.assumptions))
            self.outer = self.outer.assuming(
                *(c for part in _left_free(subject) for c in conjuncts(where(model, part)))
            )
            self.outer = self.outer.assuming(
                *(c for name in chosen_variables(model, subject) for c in conjuncts(where(model, name)))
            )
            if is_optimum(subject):
                limits = conjuncts(both(*children(subject)[2:]))
                self.outer = self.outer.assuming(*(c for each in limits for c in conjuncts(plainer(each) or each)))
                self._confine(free_symbols(children(subject)[1]))
            meanings = {pair for each in self.inner for pair in each.meanings}
            if not len(meanings) == len(dict(meanings)) == len({symbol for _, symbol in meanings}):
                raise unsupported(subject)
            return
        if isinstance(subject, Statistic) and subject.name == "mle":
            if all(isinstance(name, Name) for name in subject.arguments) and not is_listed(model, subject):
                self._likelihood(subject)
            return
        self.outer = self.outer.assuming(*conjuncts(where(model, subject.given or SURE)))
        if isinstance(subject, Statistic) and subject.name in ABOUT_A_DENSITY and not is_listed(model, subject):
            self.quantity = Statistic("density", subject.arguments, subject.given)
            found = setting(model, self.quantity)
            self.arguments = symbols_of(found.arguments)
            pairs = [pair for pair in map(pinned, found.points) if pair and pair[1] in self.arguments]
            counts = [in_integers(value) for part, value in pairs if not found.is_continuous(model, part)]
            bare = (spelt_out(part) for part in subject.arguments if is_bare(part))
            if sum(takes_whole_values(model, part) for part in bare if not isinstance(part, Run)) != len(counts):
                raise unsupported(subject)
            self.outer = self.outer.without(self.arguments).assuming(*counts)

    def _likelihood(self, subject: Statistic) -> None:
        """The density of the data, as a function of the parameters. Those with no prior count as parameters too."""
        parts, model = conjuncts(subject.given), self.model
        if not parts:
            raise unsupported(subject)
        random = [name for name in subject.arguments if not isinstance(name, Symbol)]
        settled = [
            p for p in parts if (pair := pinned(p)) and isinstance(pair[0], Variable) and not model.factor(pair[0])
        ]
        data = [part for part in parts if part not in settled]
        above = model.ancestors(mentioned(*map(spelt_out, data))) - {*random, *mentioned(*settled)}
        others = sorted((name for name in above if not model.factor(name)), key=repr)
        self.quantity = density(data, *random, *others, *settled)
        self.arguments = (*(n if isinstance(n, Symbol) else model.symbol(n) for n in (*subject.arguments, *others)),)
        limits = [
            substitute(limit, {name: model.symbol(name)}) for name in (*random, *others) for limit in model.limits(name)
        ]
        counts = [part for name in random if model.kind(name) != CONTINUOUS for part in conjuncts(where(model, name))]
        self.outer = self.outer.without([model.symbol(name) for name in (*random, *others)]).assuming(*limits, *counts)
        for name, symbol in zip((*subject.arguments, *others), self.arguments, strict=True):
            if _is_a_deviation(model, name) and self.outer.possible(positive := Relation(symbol, ">", ZERO)):
                self.outer = self.outer.assuming(positive)
        self._confine(self.arguments)

    def _confine(self, parameters: Collection[Symbol]) -> None:
        """An optimum is sought where the stated formulas are not negative."""
        for flaw in flaws(self.model):
            if flaw.certain and not free_symbols(flaw.when).isdisjoint(parameters):
                self.outer = self.outer.assuming(*conjuncts(self.outer.neatly(negate(flaw.when))))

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
        own = children(self.subject)[1:2] if is_optimum(self.subject) else ()
        inner = [symbol for each in self.inner for symbol in each.varying]
        return (
            *self.arguments,
            *symbols_of(own),
            *inner,
            *self.conditions,
            *(Symbol(name, INDEX) for name in self.runs),
        )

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
        if found.support == IMPOSSIBLE:
            raise unsupported(self.subject)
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
    names = mentioned(spelt_out(Values(quantity.arguments)))
    return bool(names) and quantity.name != "density" and all(model.kind(name) == LISTED for name in names)


def is_function(quantity: Term) -> bool:
    """Whether it is a density with an argument that is not given."""
    return isinstance(quantity, Statistic) and quantity.name == "density" and any(map(is_bare, quantity.arguments))


def _is_a_deviation(model: Model, name: Term) -> bool:
    """Whether the parameter is used only by way of its square, as a normal variance: its sign says nothing."""
    variance = square(name)
    pieces = [piece for factor in model.factors.values() for piece in factor.pieces]
    uses = Values(tuple(piece.family or Values((piece.formula, piece.region)) for piece in pieces))
    normal = any(
        isinstance(use, Family) and use.name == "Normal" and use.parameters[1] == variance for use in uses.members
    )
    return normal and name not in walk(substitute(uses, {variance: ZERO}))


def chosen_variables(model: Model, term: Term) -> list[Term]:
    """The variable that an optimum is taken over, if it goes by its own name, as theta does in argmax(f, theta)."""
    match term:
        case Call("argmax" | "argmin", (_, Symbol(name, None), *_)):
            known = {part for factor in model.factors.values() for part in (*factor.variables, *factor.parents)}
            return [variable for variable in [Variable(name)] if variable in known]
    return []


def _left_free(term: Term) -> list[Term]:
    """The bare variables of densities under an integral that are not integrated over."""
    integrals = subterms(term, Iterated)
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


frame_of = per_model(Frame)


def frame(context: Context) -> Frame:
    found = frame_of(model(context.hypotheses, context.lemmas), context.subject, context.assumed)
    context.varying.update(found.varying)
    context.require(*found.presumed)
    return found
