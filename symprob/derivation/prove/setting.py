"""What a search has to work with: the facts that bear on its goal, and the quantities that they mention."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import islice

from symprob.algebra.evaluate import constant
from symprob.algebra.graphs import components
from symprob.derivation.prove.fingerprint import Point
from symprob.kernel.context import Context, need
from symprob.kernel.finite.variables import Outcome, happening
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.proof import Chain, Rewrite
from symprob.kernel.ranges import whole_coefficients
from symprob.terms.build import ONE, SURE, both, conjuncts, probability, subtract
from symprob.terms.nodes import (
    And,
    Call,
    Count,
    Event,
    Iterated,
    Odds,
    Or,
    Probability,
    Record,
    Relation,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.statements import ForEach, Independent, Partition
from symprob.terms.tree import contains, free_symbols, random_names, substitute, subterms, walk


class Move(Record, frozen=True):
    """One way to rewrite a quantity. `relation` is how it stands to its replacement.

    `kind` tells apart uses of one law that a proof of a basic law may and may not make.
    """

    rewrite: Rewrite
    cost: float
    relation: str = "="
    lemmas: tuple[Chain, ...] = ()
    fact: Term | None = None
    kind: str = ""


Judge = Callable[[Term, Sequence[Term]], bool | None]
"""Whether a statement follows from the facts and from further assumptions; None if that is not quickly known."""


def probabilities(term: Term) -> list[Probability]:
    return subterms(term, Probability)


def indices(term: Term) -> dict[Symbol, Term]:
    return {inner.index: inner.domain for inner in walk(term) if isinstance(inner, Iterated | ForEach)}


def _names(term: Term) -> set[Hashable]:
    """All the members of a family, `A_1` and `A_i`, count as one name."""
    named = subterms(term, Event, Variable, Symbol)
    return {(type(name), name.name.partition("_")[0]) for name in named}


class Setting:
    def __init__(
        self,
        hypotheses: Hypotheses,
        goal: Term,
        assumed: Sequence[Term],
        supposing: Sequence[Term],
        judge: Judge,
        also: Sequence[Term] = (),
    ) -> None:
        self.hypotheses, self.diagram, self.goal = hypotheses, hypotheses.diagram, goal
        self.assumed, self.supposing, self._judge = tuple(assumed), tuple(supposing), judge
        self.context = Context(hypotheses, [*assumed, *supposing], lambda _: False)
        self._keys: dict[Term, Hashable] = {}
        self._verdicts: dict[Term, bool] = {}
        self.point = Point(self.key)
        self.facts = self._connected(goal, *also)
        self.table = [atom for term in (goal, *also, *self.facts) for atom in probabilities(term)]
        """The probabilities that the goal and the facts mention."""
        self._spellings = {self.key(atom): atom for atom in reversed(self.table)}
        self.names = self._in_order()
        self.mentions = {fact: {self.key(atom) for atom in probabilities(fact)} for fact in self.facts}
        self.given = set().union(*self.mentions.values())
        """The keys of the probabilities that the facts mention."""
        extremes = (call for call in subterms(goal, Call) if call.name in ("max", "min"))
        self.kept = self.given | {self.key(atom) for call in extremes for atom in probabilities(call)}
        """Those that a proof should end in, and not take apart."""
        self.has_odds = contains(goal, Odds)
        self.cleaned: dict[Term, Term] = {}

    def _in_order(self) -> list[Event | Variable]:
        """The names as an intersection lists them: conditions last, and a partition's members side by side."""
        terms = (*(atom.event for atom in probabilities(self.goal)), self.goal, *self.facts)
        names = dict.fromkeys(inner for term in terms for inner in walk(term) if isinstance(inner, Event | Variable))
        partitions = [fact.events for fact in self.facts if isinstance(fact, Partition)]
        beside = (next((events for events in partitions if name in events), (name,)) for name in names)
        return [
            name
            for name in dict.fromkeys(name for group in beside for name in group)
            if isinstance(name, Event | Variable) and name in names
        ]

    def _connected(self, *asked: Term) -> list[Term]:
        """Leaves out the facts that only say that a probability is neither 0 nor 1."""
        claims = (claim for claim in self.hypotheses.claims if not _only_a_range(claim))
        return components([Values(asked), *claims], _names)[0][1:]

    @cached_property
    def hopeful(self) -> Context:
        """Grants each condition that is not plainly false. The kernel will look into them once a proof is found."""
        return Context(self.hypotheses, (), _granted)

    @cached_property
    def relations(self) -> list[Relation]:
        return [claim for claim in self.hypotheses.relations if claim in self.facts and probabilities(claim)]

    @cached_property
    def independences(self) -> list[Independent]:
        """`iid` lines among them."""
        names = set().union(*map(_names, (self.goal, *self.facts)))
        return [claim for claim in self.hypotheses.independences if _names(claim) & names]

    def key(self, atom: Term) -> Hashable:
        """The same for spellings that differ by logic alone."""
        found = self._keys.get(atom)
        if found is None:
            if isinstance(atom, Probability):
                condition = self.diagram.node(atom.given)
                found = (self.diagram.both(self.diagram.node(atom.event), condition), condition)
            else:
                found = self.hypotheses.canonical(atom)
            self._keys[atom] = found
        return found

    def respelt(self, term: Term) -> Term:
        """With each probability written as `P` writes it."""
        return substitute(term, {atom: self.P(atom.event, atom.given) for atom in probabilities(term)})

    def P(self, event: Term, *given: Term | None) -> Probability:
        """The probability as the problem spells it, or else plainly."""
        atom = probability(event, *given)
        key = self.key(atom)
        if key not in self._spellings:
            condition = self.parts(atom.given)
            rest = [part for part in self.parts(event) if part not in condition]
            self._spellings[key] = probability(both(*rest) if rest else event, *condition)
        return self._spellings[key]

    def parts(self, event: Term | None) -> tuple[Term, ...]:
        """The event as a conjunction: of names and their negations, in the problem's order, where it is one."""
        paths = list(islice(self.diagram.paths(self.diagram.node(event)), 2))
        written = conjuncts(event)
        if len(paths) != 1 or not all(isinstance(name, Event | Variable) for name in paths[0]):
            return written
        return conjuncts(self.cell(paths[0]))

    def cell(self, path: Outcome) -> Term:
        order = sorted(path, key=lambda name: self.names.index(name) if name in self.names else len(self.names))
        return happening({name: path[name] for name in order})

    def node(self, atom: Probability) -> int:
        return self.hypotheses.node(atom.event, atom.given)

    def on_table(self, terms: Iterable[Term]) -> bool:
        keys = {self.key(atom) for atom in self.table}
        return any(self.key(atom) in keys for term in terms for atom in probabilities(term))

    def is_case(self, event: Term | None) -> bool:
        """Whether a stated independence is given just the names in this event."""
        cases = ((claim.given, *claim.whether) for claim in self.independences)
        return event is not None and any(set(random_names(event)) == set(random_names(*case)) for case in cases)

    def oddness(self, term: Term) -> float:
        """What it costs to bring in events that are neither the problem's own nor plain intersections."""
        new = (atom for atom in probabilities(term) if atom not in self.table)
        parts = (part for atom in new for part in conjuncts(atom.event))
        return sum(len(list(walk(part))) / 10 for part in parts if contains(part, Or, And, Count))

    def holds(self, condition: Term) -> bool:
        """The kernel will ask the judge too, and it will not mention what this case supposes."""
        if condition not in self._verdicts:
            self._verdicts[condition] = self.context.evident(condition) or bool(self._judge(condition, self.assumed))
        return self._verdicts[condition]

    def refuted(self, statement: Term) -> bool:
        return self._judge(statement, (*self.assumed, *self.supposing)) is False

    def index(self, domain: Term, beside: Term, wanted: Iterable[str]) -> Symbol:
        """An index for a new sum over the domain: the problem's own if it has one."""
        own = {index: span for term in (*reversed(self.facts), self.goal) for index, span in indices(term).items()}
        taken = self.hypotheses.symbols | free_symbols(self.goal) | free_symbols(beside)
        taken |= {index for index, span in own.items() if span != domain}
        choices = [*reversed(own), *map(Symbol, wanted), *(Symbol(f"i{n}") for n in range(len(taken) + 1))]
        return next(index for index in choices if index not in taken)


def background(atom: Probability) -> Term:
    return atom.given or SURE


def _granted(condition: Term) -> bool:
    claim = condition.statement if isinstance(condition, ForEach) else condition
    if isinstance(claim, Relation) and claim.operator == "<=":
        gap = whole_coefficients(subtract(claim.right, claim.left)) or {}
        need(list(gap) != [ONE] or gap[ONE] >= 0, "an index is out of its range")
    return True


def _only_a_range(claim: Term) -> bool:
    match claim:
        case Relation(left, "<" | ">" | "!=", right):
            sides = (left, right)
            return any(isinstance(s, Probability) for s in sides) and any(constant(s) in (0, 1) for s in sides)
    return False
