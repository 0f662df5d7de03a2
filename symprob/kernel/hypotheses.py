"""The facts of one part of a problem, indexed for the checker and for whatever searches."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from symprob.algebra.diagram import Diagram
from symprob.algebra.space import SampleSpace
from symprob.kernel.definedness import defined
from symprob.kernel.finite.domains import domains
from symprob.kernel.finite.families import is_continuous
from symprob.kernel.finite.meaning import givens
from symprob.kernel.finite.variables import independence_of
from symprob.terms.nodes import (
    Name,
    Named,
    Number,
    Odds,
    Probability,
    Product,
    Relation,
    Run,
    Statistic,
    Sum,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.problem import Fact
from symprob.terms.relations import MIRRORED
from symprob.terms.statements import Density, Disjoint, Distributed, ForEach, Implies, Independent, Network, Partition
from symprob.terms.tree import free_symbols, is_event, map_children, spliced

if TYPE_CHECKING:
    from symprob.kernel.finite.factorisation import Factorisation


class Hypotheses:
    """`claims` are the statements with chains split up, each with the fact that it comes from."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self.facts = tuple(facts)
        self.claims = {claim: fact for fact in self.facts for claim in fact.claims}
        self.relations = [c for c in self.claims if isinstance(c, Relation) and c.operator in MIRRORED]
        others = [claim for claim in self.claims if not isinstance(claim, Relation)]
        self.independences = [claim for claim in others if isinstance(claim, Independent)]
        self.independences += [independence_of(line) for line in others if isinstance(line, Distributed) and line.iid]
        self.networks = [claim for claim in others if isinstance(claim, Network)]
        self.exclusions = [claim for claim in others if isinstance(claim, Disjoint | Partition | Implies)]
        self.space = SampleSpace(domains(self.facts), self.exclusions)
        """Events as the exclusions leave them."""
        self.diagram = Diagram(self.space.domains) if self.exclusions else self.space
        """Events by logic alone. A node of the one diagram means nothing in the other."""
        self._spellings: dict[object, Term] = {}
        self._canonical: dict[Term, Term] = {}

    @cached_property
    def conditions(self) -> dict[Term, None]:
        """What the facts say by being defined: P(A | B) = 0.3 says that P(B) > 0."""
        return {condition: None for relation in self.relations for condition in defined(self, relation)}

    @cached_property
    def possible(self) -> int:
        """The node of `diagram` for the outcomes that `disjoint`, `partition` and `implies` leave."""
        return self.diagram.all([self.diagram.node(claim) for claim in self.exclusions])

    @cached_property
    def continuous(self) -> set[str]:
        """The names of the variables that have a density."""
        found: set[Term] = set()
        for line in (claim.statement if isinstance(claim, ForEach) else claim for claim in self.claims):
            if isinstance(line, Density) or (isinstance(line, Distributed) and is_continuous(line.distribution)):
                found.update(line.variables)
        return {(name.first if isinstance(name, Run) else name).name for name in found if isinstance(name, Name | Run)}

    def is_continuous(self, term: Term) -> bool:
        return isinstance(term, Variable) and not self.continuous.isdisjoint((term.name, term.name.rpartition("_")[0]))

    @cached_property
    def symbols(self) -> set[Symbol]:
        return {symbol for claim in self.claims for symbol in free_symbols(claim)}

    @cached_property
    def givens(self) -> dict[Relation, Term]:
        """The probabilities that `~` lines and tables give, each with its claim."""
        return givens(self)

    @cached_property
    def factorisation(self) -> Factorisation:
        """The facts as conditional tables. Most problems never ask, so its modules are loaded here."""
        from symprob.kernel.finite.factorisation import Factorisation
        from symprob.kernel.finite.rows import Structure

        return Factorisation(Structure(self))

    def node(self, event: Term | None, given: Term | None = None) -> int:
        """The node of `diagram` for the possible outcomes in both events."""
        diagram = self.diagram
        return diagram.both(diagram.both(diagram.node(event), diagram.node(given)), self.possible)

    def canonical(self, term: Term) -> Term:
        """One spelling for terms that differ only in the order of sums and products, or by logic alone."""
        found = self._canonical.get(term)
        if found is None:
            found = self._canonical[term] = self._respelt(term)
        return found

    def _respelt(self, term: Term) -> Term:
        match term:
            case Probability() | Odds():
                return self._spellings.setdefault((type(term), self.diagram.conditional(term.event, term.given)), term)
            case Number(value):
                return Number(value)
            case Statistic(name, arguments, Term() as given):
                return self._spellings.setdefault((name, arguments, self.diagram.node(given)), term)
            case Named(_, definition) if not is_event(term):
                return self.canonical(definition)
        term = spliced(map_children(term, self.canonical))
        if isinstance(term, Sum):
            return Sum(tuple(sorted(term.terms, key=hash)))
        return Product(tuple(sorted(term.factors, key=hash))) if isinstance(term, Product) else term

    def same(self, a: Term, b: Term) -> bool:
        return a == b or self.canonical(a) == self.canonical(b)
