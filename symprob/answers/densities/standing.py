"""Whether facts about densities can all hold, and what they then ask of their symbols."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice

from symprob.algebra.calculus.scope import symbols_in
from symprob.algebra.graphs import separated
from symprob.decide.conflicts import smallest_conflict
from symprob.derivation.densities.parameters import Settled, settle
from symprob.derivation.densities.quantities import Derivation
from symprob.derivation.densities.statements import compare
from symprob.kernel.definedness import defined
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.joint.determinacy import NotDetermined, pinned_by
from symprob.kernel.joint.factors import stated_factors
from symprob.kernel.joint.families import moments
from symprob.kernel.joint.independence import factorisations
from symprob.kernel.joint.model import Model, model, unsupported
from symprob.kernel.joint.queries import Improper, conditioning_event, where
from symprob.kernel.joint.reading import mentioned, quantities
from symprob.kernel.joint.validity import Flaw, flaws
from symprob.kernel.proof import Proof
from symprob.terms.build import SURE, both, conjuncts, either, members_of, negate
from symprob.terms.nodes import Event, Name, Not, Odds, Relation, Run, Symbol, Term
from symprob.terms.problem import Fact
from symprob.terms.tree import contains, random_names, substitute
from symprob.terms.wording import Phrase, Sentence

FLAWS = {
    "negative": Phrase(
        "The formula {culprit} is negative on part of its region.",
        "Выражение {culprit} отрицательно на части своей области.",
        "公式 {culprit} 在其区域的一部分上为负。",
    ),
    "twice": Phrase(
        "Two different formulas are given on one region.",
        "На одной области заданы две разные формулы.",
        "同一区域上给出了两个不同的公式。",
    ),
    "range": Phrase(
        "{culprit} is required, but fails with positive probability.",
        "Требуется {culprit}, но это нарушается с положительной вероятностью.",
        "要求 {culprit}，但它以正概率不成立。",
    ),
}


class Conflict(Exception):
    def __init__(self, facts: tuple[Fact, ...], proof: Proof | None = None, *notes: Sentence) -> None:
        super().__init__(facts)
        self.facts, self.proof, self.notes = facts, proof, notes


class Standing:
    """Raises Conflict, or GaveUp if it cannot tell. Every fact is taken into account but the `unread` ones."""

    def __init__(self, hypotheses: Hypotheses) -> None:
        self.hypotheses, self.base = hypotheses, model(hypotheses)
        self._books: dict[tuple[Term, ...], Derivation] = {}
        self._check_assumptions()
        book = Derivation(hypotheses)
        self.stated = [claim for claim in self.base.others if self._can_work_out(book, claim)]
        self.unread = [claim for claim in self.base.others if claim not in self.stated]
        self._check_unread(self.unread)
        self.settled = self._settled(book)
        self.model = book.frame(SURE).model
        self.restrictions = [*self.settled.needs, *self._solved_for(), *self._check_flaws()]
        self._check_independences(book)
        self._check_conditions()

    def book(self, assumed: tuple[Term, ...]) -> Derivation:
        if assumed not in self._books:
            book = Derivation(self.hypotheses, assumed)
            if self.model.values:
                settle(book, self.stated)
            self._books[assumed] = book
        return self._books[assumed]

    def impossible(self, conditions: tuple[Term, ...]) -> Term | None:
        """The first which says that an event is possible, when it is not."""
        for condition in conditions:
            event = conditioning_event(condition)
            if event is not None and not self.model.scope.possible(where(self.model, self.model.solved(event))):
                return condition
        return None

    def is_finite(self, *terms: Term) -> bool:
        return all(isinstance(name, Event) or name in self.base.domains for name in random_names(*terms))

    def _facts(self, own: Model, *claims: Term) -> tuple[Fact, ...]:
        return tuple(
            sorted(
                {own.original[claim] for claim in claims if claim in own.original}, key=lambda f: (f.line, f.implied)
            )
        )

    def _check_assumptions(self) -> None:
        claims = [
            *self.base.assumptions,
            *(c for c in self.base.restrictions if not any(map(self.base.factor, mentioned(c)))),
        ]
        names: dict[Term, Term] = {
            n: Symbol(f" {i}") for i, n in enumerate(random_names(*claims)) if n not in self.base.domains
        }
        empty = self.base.scope.without(symbols_in(*self.base.scope.assumptions))

        def possible(some: list[Term]) -> bool:
            return empty.assuming(*(substitute(claim, names) for claim in some)).possible(
                substitute(both(*some), names)
            )

        if not possible(claims):
            raise Conflict(self._facts(self.base, *smallest_conflict(claims, possible)))

    def _check_conditions(self) -> None:
        """P(A | X > 2) = 1/2 says that X can exceed 2."""
        for claim in self.hypotheses.relations:
            if not self.is_finite(claim) and self.impossible(tuple(defined(self.hypotheses, claim))):
                raise Conflict(self._facts(self.base, claim, *self.base.sources(random_names(claim))))

    def _can_work_out(self, book: Derivation, claim: Term) -> bool:
        with suppress(NotDetermined, Improper):
            plain = isinstance(claim, Relation) and not contains(claim, Odds)
            return plain and all(book.value(quantity).steps for quantity in quantities(claim))
        return False

    def _check_unread(self, unread: list[Term]) -> None:
        """Facts about finite variables and events alone can be judged as they would be without the rest."""
        if not unread:
            return

        def finite(claim: Term) -> bool:
            return self.is_finite(*self.base.ancestors(random_names(claim)))

        if stray := next((claim for claim in unread if not finite(claim)), None):
            self._check_restated(stray)
            raise unsupported(stray)
        from symprob.decide.models import Models

        if conflict := Models(Hypotheses(fact for fact in self.hypotheses.facts if finite(fact.statement))).conflict():
            raise Conflict(conflict)

    def _check_restated(self, claim: Term) -> None:
        """A second line about a variable contradicts the first if their families' moments differ."""
        for new in stated_factors(claim):
            old = self.base.factors.get(new.variables[0])
            if old and old.family and new.family and not (old.parents or new.parents):
                pairs = zip(moments(old.family) or (), moments(new.family) or (), strict=False)
                if any(self.base.scope.holds(Relation(a, "!=", b)) for a, b in pairs):
                    raise Conflict(self._facts(self.base, claim, *old.claims))

    def _settled(self, book: Derivation) -> Settled:
        settled = settle(book, self.stated)
        if settled.why:
            raise Conflict(self._facts(self.base, *settled.failing), None, settled.why)
        if not settled.solutions:
            alone = [
                (c, claims)
                for c, claims in settled.premises
                if not quantities(c.start) and not self.base.scope.possible(c.conclusion)
            ]
            premises = alone[:1] or settled.premises
            symbols = set(symbols_in(*(chain.end for chain, _ in premises)))
            about = [
                c
                for c in self.base.assumptions
                if symbols.intersection(symbols_in(c)) and not self.base.original[c].implied
            ]
            facts = self._facts(self.base, *about, *(claim for _, claims in premises for claim in claims))
            raise Conflict(facts, book.proof(*(chain for chain, _ in premises)))
        return settled

    def _solved_for(self) -> list[Term]:
        solutions = self.settled.solutions
        if len(solutions) == 1:
            return list(conjuncts(solutions[0].condition))
        return [either(*(each.statement for each in solutions))]

    def _check_flaws(self) -> list[Term]:
        restrictions: list[Term] = []
        found = flaws(self.model)
        for flaw in found:
            if flaw.certain:
                restrictions.append(self.model.scope.neatly(negate(flaw.when)))
            if not self.model.scope.possible(both(*restrictions)) or (not flaw.certain and self._occurs(flaw)):
                causes = [claim for _, claims in self.settled.premises for claim in claims]
                facts = {
                    *self._facts(self.model, *flaw.claims),
                    *self._facts(self.base, *causes * bool(self.model.values)),
                }
                symbols = set(symbols_in(*flaw.claims))
                facts |= set(
                    self._facts(self.model, *(c for c in self.model.assumptions if symbols.intersection(symbols_in(c))))
                )
                raise Conflict(
                    tuple(sorted(facts, key=lambda fact: fact.line)), None, FLAWS[flaw.kind](culprit=flaw.culprit)
                )
            if not flaw.certain:
                restrictions.append(Not(conjuncts(flaw.when)[-1]))
        return [part for each in restrictions for part in conjuncts(each)]

    def _occurs(self, flaw: Flaw) -> bool:
        """Whether a formula whose sign could not be settled is negative at a sample point."""
        if symbols_in(flaw.when):
            return False
        names: dict[Term, Term] = {name: Symbol(f" {i}") for i, name in enumerate(random_names(flaw.when))}
        *region, negative = conjuncts(substitute(flaw.when, names))
        scope = self.model.scope
        return any(
            scope.holds(substitute(negative, p)) for p in islice(scope.examples(names.values(), both(*region)), 60)
        )

    def _check_independences(self, book: Derivation) -> None:
        """One that the factors' own graph does not show is checked against the joint, if there is one."""
        own = self.model
        graph: dict[Term, tuple[Term, ...]] = {}
        for name, factor in own.factors.items():
            earlier = factor.variables[: factor.variables.index(name)] if name in factor.variables else ()
            graph[name] = (*factor.parents, *earlier)
        for claim in own.independences:
            groups = [mentioned(member) for member in claim.members]
            named = (name for term in claim.whether for name in members_of(term) if isinstance(name, Name | Run))
            fixed = {*named, *pinned_by(claim.given)}
            ties = [mentioned(term) for term in (*conjuncts(claim.given), *claim.whether)]
            for run in (name for group in groups for name in group if isinstance(name, Run)):
                graph[run] = factor.parents if (factor := own.factor(run)) else ()  # type: ignore[assignment]
            if separated(graph, groups, fixed, ties):
                continue
            with suppress(NotDetermined):
                compared = [compare(book, equation) for equation in factorisations(claim)]
                if any(each.example for each in compared) and not symbols_in(*own.original):
                    raise Conflict(self._facts(own, claim, *own.sources(mentioned(claim))))
                if not all(each.chain for each in compared):
                    raise unsupported(claim)
        for network in own.networks:
            drawn = network.graph
            for name, parents in graph.items():
                for parent in (parent for parent in parents if name in drawn and parent in drawn):
                    if parent not in drawn[name] and name not in drawn[parent]:
                        raise unsupported(network)
