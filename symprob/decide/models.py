"""The models of a set of facts: whether there are any, and what is true in all of them or in some."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import product

from symprob.algebra.evaluate import NotRational, constant
from symprob.algebra.identity import equal
from symprob.decide.bounds import Bounds, Range
from symprob.decide.conflicts import smallest_conflict
from symprob.decide.encoding.constraints import Encoding
from symprob.decide.examples import NO_EXAMPLE, tidy_model
from symprob.decide.guesses import guess
from symprob.decide.model import Model
from symprob.decide.peeling.leaves import Peeled, peeled
from symprob.decide.statements import (
    BEYOND,
    as_demand,
    bearing_on,
    groups,
    is_exclusion,
    is_outcome_name,
    is_plain,
    probabilities_and_odds,
)
from symprob.decide.venn import Venn, elementary, filled_in
from symprob.kernel.conditions import conditions, possible
from symprob.kernel.finite.expanding import cases_needed, expanded
from symprob.kernel.finite.meaning import meaning
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import equations, outcomes
from symprob.terms.build import ONE, SURE, conjuncts
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Do, Event, Not, Probability, Relation, Term, Values
from symprob.terms.problem import Fact
from symprob.terms.statements import ConditionalTable, Distributed, Independent, Joint, Let, Network
from symprob.terms.tree import free_symbols, is_event, kinds, random_names, walk

FEW_NAMES = 8


class Models:
    """Each method raises GaveUp when it cannot tell. A statement counts as met only where it is defined."""

    def __init__(self, hypotheses: Hypotheses) -> None:
        self.hypotheses, self.diagram = hypotheses, hypotheses.diagram
        self._solvable: dict[frozenset[Term], bool] = {}

    def conflict(self) -> tuple[Fact, ...] | None:
        """A smallest set of facts that cannot all hold, or None if all of them can."""
        return self._conflict

    def satisfiable(self, statements: Iterable[Term]) -> bool:
        """Whether some model of the facts meets all the statements."""
        added = self.prepared(statements)
        return self._consistent(self._reduced(added)) and self._conflict is None

    def entails(self, statement: Term, assumed: Iterable[Term] = ()) -> bool:
        """Whether the statement holds in every model that meets the assumptions and in which it is defined."""
        statement = self.expanded(statement)
        granted = [*assumed, *conditions(statement)]
        if statement in self._known or statement in granted:
            return True
        if (event := as_demand(statement)) is not None:
            node = self.diagram.node(event)
            enough = self.peeled.enough(node)
            if enough == SURE:
                return True
            needed = self.peeled.demand(node)
            if needed and is_plain(needed) and not self._follows(needed, granted):
                return False
            if enough and (enough == needed or self._follows(enough, granted)):
                return True
        return not any(self.satisfiable([*granted, failure]) for failure in self.failures(statement))

    def free(self) -> bool:
        """True only if the symbols range over an open set, so that no equation ties them. It never asks Z3."""
        strict: list[Term] = []
        for statement in filter(free_symbols, self.peeled.core):
            if not is_plain(statement):
                return False
            match statement:
                case Relation(left, "=", right) if equal(left, right):
                    continue
                case Relation(_, "=" | "in", _):
                    return False
                case Relation(left, "<=" | ">=" as operator, right):
                    statement = Relation(left, operator[0], right)
            strict.append(statement)
        return guess(strict) is not None

    def implies(self, premises: Iterable[Term], statement: Term) -> bool:
        """Whether the statement follows from the premises alone, without the facts."""
        denial = [Not(statement), *conditions(statement)]
        return not self._consistent(bearing_on(denial, self.prepared(premises)) + denial)

    def failures(self, statement: Term) -> Iterator[Term]:
        """The ways in which the statement can be false."""
        for part in conjuncts(statement):
            if isinstance(part, Independent) and outcomes(self.hypotheses, Values((*part.members, *part.whether))):
                yield from map(Not, equations(self.hypotheses, part))
            else:
                yield possible(Not(part)) if is_exclusion(part) else Not(part)

    def example(self, statements: Iterable[Term] = (), about: Iterable[Term] = (), brief: bool = False) -> Model | None:
        """A model that meets the statements, checked exactly. It covers the names in the terms `about` too.

        It leaves out facts that have no bearing on those when there are many, or when it is to be `brief`.
        """
        statements, about = list(statements), [self.expanded(term) for term in about]
        if not self.satisfiable(statements):
            return None
        added = self.prepared(statements)
        said, asked = [*self.statements, *added], [*added, *about]
        for chosen in ([] if brief else [said]) + [bearing_on(asked, said)]:
            if len(random_names(*chosen, *about)) <= FEW_NAMES:
                with suppress(GaveUp):
                    return self._model(chosen, [*about, *statements])
        return self._model(self.about(asked, added), [*about, *statements])

    def bounds(self, term: Term, assumed: Iterable[Term] = ()) -> Bounds | None:
        """Over all the models in which the term is defined, whatever the symbols are. None if there is none."""
        found = self.range(term, assumed)
        return found.bounds() if found else None

    def value(self, quantity: Probability) -> Fraction | None:
        """The one rational number that it is in every model, if there is one."""
        if self.venn and elementary(quantity):
            return self.venn.value(quantity)
        possible = self.range(quantity)
        values = possible.some(2) if possible else []
        return values[0] if len(values) == 1 and isinstance(values[0], Fraction) else None

    def range(
        self, term: Term, assumed: Iterable[Term] = (), values: Mapping[Term, Fraction] | None = None
    ) -> Range | None:
        term = self.expanded(term)
        added = self.prepared([*assumed, *conditions(term)])
        encoding = Encoding(self.hypotheses, self.about([term, *added], added), values, [term])
        try:
            found = Range(encoding, term)
        except ZeroDivisionError:
            return None
        if encoding.omitted:
            raise GaveUp(BEYOND(term=encoding.omitted[0]))
        return found if self._conflict is None else None

    def about(self, terms: Sequence[Term], added: Sequence[Term] = ()) -> list[Term]:
        """As little as leaves the terms the possible values that the facts and the prepared statements do."""
        return bearing_on(terms, peeled(self.diagram, [*self.statements, *added], terms).core)

    def prepared(self, statements: Iterable[Term]) -> list[Term]:
        """In plain probabilities, one claim at a time, each with what it takes to be defined."""
        parts = [part for statement in statements for part in conjuncts(self.expanded(statement))]
        found: list[Term] = []
        for each in (each for part in parts for each in (*conditions(part), part)):
            found.append(each)
            if (
                isinstance(each, Relation)
                and each.operator == "!="
                and constant(each.left) == constant(each.right) == 0
            ):
                break  # What follows may divide by zero, and nothing meets this anyway.
        return found

    @cached_property
    def statements(self) -> list[Term]:
        return list(self._known)

    @cached_property
    def venn(self) -> Venn | None:
        """All the models at once, if the facts are a few numbers for a few events, and have any."""
        return filled_in(self.hypotheses)

    @cached_property
    def peeled(self) -> Peeled:
        return peeled(self.diagram, self.statements)

    @cached_property
    def said(self) -> dict[Fact, list[Term]]:
        """What each fact says."""
        return {fact: [s for claim in fact.claims for s in self._meaning(claim)] for fact in self.hypotheses.facts}

    @cached_property
    def _known(self) -> dict[Term, None]:
        return dict.fromkeys(statement for statements in self.said.values() for statement in statements)

    def _meaning(self, claim: Term) -> list[Term]:
        if isinstance(claim, Let | Network):
            return [claim] * isinstance(claim, Network)
        if isinstance(claim, Independent):
            return [claim]
        if self.diagram.domains and isinstance(claim, Relation) and cases_needed(self.hypotheses, claim):
            raise GaveUp(BEYOND(term=claim))
        if not isinstance(claim, Distributed | Joint | ConditionalTable):
            return self.prepared([claim])
        try:
            found = meaning(self.hypotheses, claim)
        except NotRational:
            return [claim]
        return [each for said in found for each in (*filter(is_plain, conditions(said)), said)]

    def expanded(self, term: Term) -> Term:
        if Do in kinds(term):
            raise GaveUp(BEYOND(term=next(inner for inner in walk(term) if isinstance(inner, Do))))
        if not self.diagram.domains:
            return term
        term = expanded(self.hypotheses, term)
        for inner in probabilities_and_odds(term):
            if not all(map(is_event, (*conjuncts(inner.event), *conjuncts(inner.given)))):
                raise GaveUp(BEYOND(term=inner))
        return term

    @cached_property
    def _conflict(self) -> tuple[Fact, ...] | None:
        if not self.peeled.core or self.venn or self._consistent(self.peeled.core):
            return None

        def consistent(facts: list[Fact]) -> bool:
            return self._consistent(peeled(self.diagram, [s for fact in facts for s in self.said[fact]]).core)

        facts, shape = [fact for fact, said in self.said.items() if said], self.peeled.shape
        unpeeled = {fact for fact in facts if any(statement in shape.left for statement in self.said[fact])}
        # A fact that is no branch of the tree most often clashes with what is said of its own names.
        branches = {statement for unit in set(shape.units.values()) for statement in unit.said}
        names = set(random_names(*(statement for statement in shape.left if statement not in branches)))
        near = {fact for fact in unpeeled if names.issuperset(random_names(*self.said[fact]))}
        return tuple(smallest_conflict(facts, consistent, near, unpeeled))

    def _reduced(self, added: list[Term]) -> list[Term]:
        """Statements that have a model just when the facts and the added ones do."""
        added = [statement for statement in added if statement not in self._known]
        base = self.peeled
        events = [as_demand(statement) for statement in added if not is_plain(statement)]
        if None not in events:
            demands = [base.demand(self.diagram.node(event)) for event in events]
            if None not in demands:
                return [*base.core, *filter(is_plain, added), *(each for each in demands if each and each != SURE)]
        return peeled(self.diagram, [*self.statements, *added]).core

    def _follows(self, condition: Term, granted: list[Term]) -> bool:
        """Of a condition on symbols. The diagram sees plain logic at once."""
        node = self.diagram.node
        known = self.diagram.all(map(node, filter(is_plain, (*self.peeled.core, *granted))))
        return self.diagram.implies(known, node(condition)) or not self.satisfiable([*granted, Not(condition)])

    def _consistent(self, statements: Sequence[Term]) -> bool:
        """One group with no model settles it, even if another cannot be decided."""
        undecided = None
        for group in groups(statements):
            key = frozenset(group)
            try:
                if key not in self._solvable:
                    self._solvable[key] = self._has_model(group)
            except GaveUp as limit:
                undecided = limit
            if self._solvable.get(key) is False:
                return False
        if undecided:
            raise undecided
        return True

    def _has_model(self, group: list[Term]) -> bool:
        plain = list(filter(is_plain, group))
        if len(plain) == len(group) and guess(plain) is not None:
            return True
        if (found := self._all_possible(group)) is not None:
            return found
        encoding = Encoding(self.hypotheses, group)
        if encoding.system().solve() is None:
            return False
        if not encoding.omitted:
            return True
        # Some simple values of the symbols must serve, wherever within its limits each irrational number lies.
        values = guess(plain) or {}
        enclosed = Encoding(self.hypotheses, group, values).enclosed
        for corner in product(*enclosed.values()):
            chosen = Encoding(self.hypotheses, group, values | dict(zip(enclosed, corner, strict=True)))
            if chosen.omitted or not chosen.system().solve():
                raise GaveUp(BEYOND(term=encoding.omitted[0]))
        return True

    def _all_possible(self, group: list[Term]) -> bool | None:
        """Where it only says that some events are sure and some possible, each outcome that is left may have weight."""
        events = [as_demand(statement) for statement in group if not is_exclusion(statement)]
        names = random_names(*group)
        if None in events or any(map(free_symbols, group)) or not all(isinstance(name, Event) for name in names):
            return None
        whole = self.diagram.all(map(self.diagram.node, filter(is_exclusion, group)))
        nodes = [whole, *(self.diagram.both(whole, self.diagram.node(event)) for event in events)]
        named = all(is_outcome_name(self.diagram, name) for node in nodes for name in self.diagram.support(node))
        return all(nodes) if named else None

    def _model(self, statements: list[Term], about: list[Term]) -> Model:
        outcomes, symbols = tidy_model(self.hypotheses, statements)
        used = set(random_names(*statements, *about))
        names = [name for name in random_names(*self.hypotheses.claims, *about, *statements) if name in used]
        symbols |= {name: ONE for term in (*statements, *about) for name in free_symbols(term) - symbols.keys()}
        model = Model(self.hypotheses, names, outcomes, symbols, used.issuperset(random_names(*self.statements)))
        if not all(map(model.holds, statements)):
            raise GaveUp(NO_EXAMPLE())
        return model
