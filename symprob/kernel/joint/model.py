"""The facts, sorted: factors, assumptions on symbols, conditions that fix parameters, and what cannot be read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, wraps
from typing import Any, TypeVar, cast

from msgspec.structs import replace

from symprob.algebra.calculus.reals import over_data
from symprob.algebra.calculus.scope import Scope, scope
from symprob.algebra.diagram import OTHER
from symprob.algebra.graphs import ancestors
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.indexed.runs import place
from symprob.kernel.joint.factors import CONTINUOUS, LISTED, WHOLE, Factor, Piece, stated_factors, tabulated_factors
from symprob.kernel.joint.families import ranges
from symprob.kernel.ranges import span_of
from symprob.terms.build import IMPOSSIBLE, INTEGERS, SURE, both, lower, number, value_term
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import And, Event, Label, Name, Not, Number, Or, Relation, Run, Span, Symbol, Term, Variable
from symprob.terms.problem import Fact
from symprob.terms.statements import ConditionalTable, Distributed, ForEach, Independent, Joint, Let, Network
from symprob.terms.tree import free_symbols, has_quantity, instantiate, random_names, substitute, walk
from symprob.terms.wording import Phrase

UNSUPPORTED = Phrase(
    "symprob cannot work with {term} here",
    "symprob не умеет работать здесь с {term}",
    "symprob 在此无法处理 {term}",
)


def unsupported(term: Term) -> GaveUp:
    return GaveUp(UNSUPPORTED(term=term))


class Model:
    """`values` are the parameters that have been solved for. Equal arguments give the same model: see `model`."""

    def __init__(self, hypotheses: Hypotheses, values: tuple[tuple[Term, Term], ...]) -> None:
        self.values = dict(values)
        self.original = {self.solved(claim): fact for claim, fact in hypotheses.claims.items()}
        if values:
            hypotheses = Hypotheses(Fact(fact.line, claim, fact.implied) for claim, fact in self.original.items())
        self.node = hypotheses.node
        self.domains = hypotheses.diagram.domains
        self.networks = hypotheses.networks
        self.independences = hypotheses.independences
        self.factors: dict[Term, Factor] = {}
        self._above: dict[Term, tuple[Term, ...]] = {}
        self.memory: dict[Any, Any] = {}
        claims = list(self.original)
        for factor in [factor for claim in claims for factor in stated_factors(claim)]:
            self._add(factor)
        relations: dict[Relation, Term] = {claim: claim for claim in hypotheses.relations}
        if any(_tabular(claim) for claim in claims):
            relations |= {given: claim for given, claim in hypotheses.givens.items() if _tabular(claim)}
        for factor in tabulated_factors(hypotheses, relations):
            self._add(factor)
        read = {claim for factor in self.factors.values() for claim in factor.claims}
        rest = [c for c in claims if c not in read and not isinstance(c, Independent | Network | Let)]
        plain = [c for c in rest if isinstance(_inner(c), Relation | And | Or | Not) and not has_quantity(c)]
        self.assumptions = [claim for claim in plain if not random_names(claim)]
        self.restrictions = [claim for claim in plain if random_names(claim)]
        """What is said of variables outright, such as `X in {a, b}` or `assume a > 0`."""
        self.others = [claim for claim in rest if claim not in plain]
        """Facts that are no factor: those such as E[X] = 3 may fix a parameter."""

    def solved(self, term: Term) -> Term:
        return substitute(term, self.values) if self.values else term

    def _add(self, factor: Factor) -> None:
        """A further line about the same variables adds pieces. One that clashes is left among the other facts."""
        keys = (ForEach(factor.variables[0], *factor.plate),) if factor.plate else factor.variables
        old, *more = {self.factors.get(key) for key in keys}
        circular = not ancestors(self._above, factor.parents).keys().isdisjoint(factor.variables)
        if more or circular or (old and not self._continues(old, factor)):
            return
        if old:
            kind = old.kind if old.kind == factor.kind else WHOLE
            parents = tuple(dict.fromkeys(old.parents + factor.parents))
            factor = replace(
                old, pieces=old.pieces + factor.pieces, claims=old.claims + factor.claims, kind=kind, parents=parents
            )
        self.factors |= dict.fromkeys(keys, factor)
        self._above |= dict.fromkeys(keys, factor.parents + factor.variables)

    def _continues(self, old: Factor, new: Factor) -> bool:
        """Whether the new line gives another case of the same variables, or another piece of a case's density."""
        if old.variables != new.variables or (old.kind == CONTINUOUS) != (new.kind == CONTINUOUS):
            return False
        if old.proportional != new.proportional or set(old.parents) != set(new.parents):
            return old.kind == new.kind and _exclusive(self.node, old, new)
        formulas = new.kind == CONTINUOUS and not any(piece.family for piece in old.pieces + new.pieces)
        return (formulas and new.cases[0] in old.cases) or _exclusive(self.node, old, new)

    @property
    def plates(self) -> list[Factor]:
        return [factor for factor in self.factors.values() if factor.plate]

    @cached_property
    def scope(self) -> Scope:
        sums = [each for each in self._family_ranges() if not random_names(each) and each.right != INTEGERS]
        return scope(tuple(dict.fromkeys((*self.assumptions, *sums))))

    def _family_ranges(self) -> Iterator[Relation]:
        for factor in dict.fromkeys(self.factors.values()):
            for piece in factor.pieces:
                for condition in ranges(piece.family) if piece.family else ():
                    if isinstance(condition, Relation) and (free_symbols(condition) or random_names(condition)):
                        yield condition

    @cached_property
    def parameters(self) -> set[Symbol]:
        """The symbols that the distributions depend on."""
        return {s for factor in self.factors.values() for claim in factor.claims for s in free_symbols(claim)}

    def limits(self, variable: Term) -> list[Term]:
        """What is known of a variable without a prior: its declared range, and those that families imply."""
        return [c for c in (*self.restrictions, *self._family_ranges()) if random_names(c) == [variable]]

    def factor(self, variable: Term) -> Factor | None:
        """A run of a plate has the plate's factor over its own range; a single member, that factor at its index."""
        if variable in self.factors:
            return self.factors[variable]
        own = position(variable)
        for factor in self.plates if own else ():
            assert factor.plate and own
            (index, span), member = factor.plate, factor.variables[0]
            if isinstance(member, Name) and member.name == own[0] and self.within(own[1], span):
                if member.index != index or any(getattr(parent, "index", None) for parent in factor.parents):
                    raise unsupported(member)
                if isinstance(variable, Run):
                    return replace(factor, variables=(variable,), plate=(index, own[1]))
                pieces = tuple(_at(piece, member, variable, index, own[1].low) for piece in factor.pieces)
                return replace(factor, variables=(variable,), pieces=pieces, plate=None)
        return None

    def within(self, inner: Span, outer: Span) -> bool:
        return self.scope.holds(both(Relation(outer.low, "<=", inner.low), Relation(inner.high, "<=", outer.high)))

    def ancestors(self, variables: Iterable[Term]) -> set[Term]:
        """With the variables themselves, and the rest of their blocks."""
        found: set[Term] = set()
        stack = list(variables)
        while stack:
            if (variable := stack.pop()) not in found:
                found.add(variable)
                if factor := self.factor(variable):
                    stack += (*factor.variables, *factor.parents)
        return found

    def sources(self, variables: Iterable[Term]) -> list[Term]:
        """The claims that give the variables and their ancestors."""
        return [claim for name in self.ancestors(variables) if (factor := self.factor(name)) for claim in factor.claims]

    def kind(self, variable: Term) -> str:
        if factor := self.factor(variable):
            return factor.kind
        if isinstance(variable, Event) or OTHER not in self.domains.get(variable, (OTHER,)):
            return LISTED
        return WHOLE if Relation(variable, "in", INTEGERS) in self.limits(variable) else CONTINUOUS

    def listed(self, variable: Term) -> list[Term]:
        """A listed variable's values. An event's are the sure and the impossible event."""
        if isinstance(variable, Event):
            return [SURE, IMPOSSIBLE]
        if variable in self.domains:
            return [value_term(value) for value in self.domains[variable] if value != OTHER]
        factor = self.factor(variable)
        return factor.values if factor else []

    def symbol(self, quantity: Term, taken: Iterable[Term] = ()) -> Symbol:
        """What a quantity's value is called: its name in lower case, unless that means something else."""
        avoided = {*self.parameters, *taken}
        name = lower(quantity)
        rivals = [v for v in self.factors if isinstance(v, Variable) and v != quantity and v.name == name.name]
        spare = (Symbol(f"{letter}_{n}" if n else letter) for n in range(len(avoided) + 9) for letter in "tuvsz")
        if name not in avoided and not rivals:
            return name
        return next(s for s in spare if s not in avoided and all(s != lower(v) for v in self.factors))


def position(variable: Term) -> tuple[str, Span] | None:
    """The name and the indices of a run, or of one indexed variable."""
    if isinstance(variable, Run):
        return variable.first.name, span_of(variable)
    found = place(variable) if isinstance(variable, Variable) else None
    return found and (found[0], Span(found[1], found[1]))


def _at(piece: Piece, member: Term, variable: Term, index: Symbol, at: Term) -> Piece:
    """A plate's piece for one member."""
    named = substitute(piece, {member: variable})
    found = instantiate(named, index, int(at.value)) if isinstance(at, Number) else substitute(named, {index: at})
    assert isinstance(found, Piece)
    return found


def _inner(claim: Term) -> Term:
    return claim.statement if isinstance(claim, ForEach) else claim


def _tabular(claim: Term) -> bool:
    return isinstance(claim, Joint | ConditionalTable) or (
        isinstance(claim, Distributed) and not any(stated_factors(claim))
    )


def _exclusive(node: Callable[[Term, Term], int], old: Factor, new: Factor) -> bool:
    """Whether the lines' conditions cannot hold together, by logic and arithmetic alone."""
    for a in old.cases:
        for b in new.cases:
            if a is None or b is None:
                return False
            pair = both(a, b)
            names = {n: Relation(Symbol(f" {i}"), ">", number(0)) if isinstance(n, Event) else Symbol(f" {i}")
                     for i, n in enumerate(random_names(pair))}  # fmt: skip
            labels = [part for part in dict.fromkeys(walk(pair)) if isinstance(part, Label)]
            if node(a, b) and scope(()).possible(
                substitute(pair, names | {label: number(i) for i, label in enumerate(labels)})
            ):
                return False
    return True


def model(hypotheses: Hypotheses, lemmas: Iterable[Term] = ()) -> Model:
    """The model of the facts, with the parameters that the lemmas have found put in."""
    found = sorted((each for each in lemmas if _fixes_parameter(each)), key=repr)
    values: dict[Term, Term] = {}
    for lemma in found:
        assert isinstance(lemma, Relation)
        value = substitute(lemma.right, values)
        if lemma.left not in values and lemma.left not in free_symbols(value):
            values = {name: substitute(old, {lemma.left: value}) for name, old in values.items()} | {lemma.left: value}
    return _model(hypotheses, tuple(values.items()))


_model = lru_cache(maxsize=16)(Model)


def _fixes_parameter(lemma: Term) -> bool:
    if not isinstance(lemma, Relation) or lemma.operator != "=" or not isinstance(lemma.left, Symbol):
        return False
    return not (has_quantity(lemma.right) or random_names(lemma.right) or over_data(lemma.right))


Function = TypeVar("Function", bound=Callable[..., Any])


def per_model(function: Function) -> Function:
    """For a function of a model and terms: the model keeps its results, so that a replay costs little."""

    @wraps(function)
    def recall(model: Model, *arguments: Any) -> Any:
        key = (function, *arguments)
        if key not in model.memory:
            model.memory[key] = function(model, *arguments)
        return model.memory[key]

    return cast(Function, recall)
