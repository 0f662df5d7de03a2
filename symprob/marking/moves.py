"""The right ways to go on from a quantity. Each is an instance of one of the kernel's laws."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice, permutations, product

from msgspec.structs import replace

from symprob.algebra.diagram import NEVER
from symprob.algebra.evaluate import NotRational
from symprob.kernel.context import Rejected
from symprob.kernel.independence import outcomes
from symprob.kernel.law import find_law
from symprob.marking.knowledge import Knowledge
from symprob.marking.quantities import QUANTITY, as_density, as_probability, kind_of, quantities, replaced, settled
from symprob.terms.build import ONE, SURE, both, conjuncts, negate, probability
from symprob.terms.effort import spend
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    And,
    Count,
    Named,
    Not,
    Odds,
    Or,
    Probability,
    Record,
    Run,
    Statistic,
    Term,
    Values,
    Variable,
)
from symprob.terms.statements import Distributed, Joint, Partition
from symprob.terms.tree import free_symbols, is_event, random_names

MOST_PARTITIONS = 6
MOST_CASES = 30
MOST_TO_ORDER = 4
FOR_DENSITIES = ("bayes", "definition", "product", "chain", "independence", "irrelevance")
Cases = tuple[Term, ...]


class Move(Record, frozen=True):
    laws: tuple[str, ...]
    formula: Term


def splits(event: Term | None) -> list[tuple[Term, Term]]:
    """The ways to part a conjunction into what is picked and the rest: all of it, and then each part by itself."""
    each = conjuncts(event)
    whole = [(both(*each), SURE)] if each else []
    return whole + [(part, both(*each[:i], *each[i + 1 :])) for i, part in enumerate(each) if len(each) > 1]


def definition_of(event: Term) -> Term:
    """With a `let` name opened, and a negation taken inside by De Morgan's laws."""
    if isinstance(event, Named):
        return definition_of(event.definition)
    if isinstance(event, Count) and (event.kind, event.count) == ("at least", ONE):
        return Or(event.events)
    if isinstance(event, Not) and isinstance(inner := definition_of(event.event), And | Or):
        return (Or if isinstance(inner, And) else And)(tuple(map(negate, inner.parts)))
    return event


def patterns(event: Term) -> Cases:
    """For an event that counts a few others: each choice of which of them happen."""
    counted = event.definition if isinstance(event, Named) else event
    if not isinstance(counted, Count) or len(counted.events) > MOST_TO_ORDER or Run in map(type, counted.events):
        return ()
    return tuple(both(*choice) for choice in product(*((each, negate(each)) for each in counted.events)))


class Moves:
    """For one step of a calculation. What it mentions, and what the facts do, suggest the cases to split into."""

    def __init__(self, known: Knowledge, *written: Term) -> None:
        self.known = known
        self._cases: dict[Term, list[Cases]] = {}
        self._written = [each for each in quantities(*written) if isinstance(each, QUANTITY)]

    def of(self, quantity: Term) -> Iterator[Move]:
        """In the order in which a textbook would try them."""
        if not isinstance(quantity, QUANTITY):
            return
        if kind_of(quantity) == "density":
            for move in self.of(as_probability(quantity)):
                if move.laws[0] in FOR_DENSITIES and (formula := as_density(move.formula)):
                    yield Move(move.laws, formula)
            return
        attempts = self._for_events(quantity) if isinstance(quantity, Probability | Odds) else ()
        for name, *arguments in chain(attempts, self._for_variables(quantity)):
            if formula := self.instance(str(name), *arguments):
                yield Move((str(name),), formula)

    def formula_for(self, quantity: Term) -> Move | None:
        """The law that gives it a number at once: a count of outcomes, or its family's formula."""
        for name, *arguments in self._for_variables(quantity):
            if (formula := self.instance(str(name), *arguments)) and settled(formula):
                return Move((str(name),), formula)
        return None

    def in_full(self, quantity: Term) -> Iterator[Move]:
        """Those moves, and Bayes' theorem with its denominator written out."""
        yield from self.of(quantity)
        if isinstance(quantity, Probability):
            for evidence, rest in splits(quantity.given):
                bayes = self.instance("bayes", quantity.event, evidence, rest)
                for cases in self.rivals(quantity.event):
                    total = self.instance("total-probability", evidence, rest, Values(cases), Values(()))
                    if bayes and total:
                        formula = replaced(bayes, {probability(evidence, rest): total})
                        yield Move(("bayes", "total-probability"), formula)

    def instance(self, name: str, *arguments: Term | str) -> Term | None:
        """The right side of the law, if it applies."""
        try:
            return find_law(name).instance(self.known.context, *arguments).right
        except (Rejected, NotRational, GaveUp):
            spend(0)
            return None

    def rivals(self, hypothesis: Term) -> list[Cases]:
        """The sets of cases of which the hypothesis is one, finest first."""
        node = self.known.hypotheses.node
        finer = [cases for cases in self.declared([hypothesis]) if node(hypothesis) in map(node, cases)]
        return list(dict.fromkeys([*finer, (hypothesis, negate(hypothesis))]))

    def partitions(self, quantity: Probability | Statistic) -> list[Cases]:
        """Sets of cases that serve for total probability, or for total expectation."""
        if quantity not in self._cases:
            event = quantity.event if isinstance(quantity, Probability) else SURE
            node, given = self.known.hypotheses.node, quantity.given or SURE
            sound: dict[frozenset[int], Cases] = {}
            for cases in self._suggested(quantity, event):
                nodes = frozenset(node(case, given) for case in cases)
                new = len(sound) < MOST_PARTITIONS and nodes not in sound and NEVER not in nodes
                divides = new and sum(node(both(event, case), given) != NEVER for case in cases) > 1
                if divides and self.instance("total-probability", event, given, Values(cases), Values(())):
                    sound[nodes] = cases
            self._cases[quantity] = list(sound.values())
        return self._cases[quantity]

    def ways_among(self, event: Term, cases: Cases) -> Cases:
        """The cases that make up the event; none if it cuts through one of them."""
        node = self.known.hypotheses.node
        ways = tuple(case for case in cases if node(event, case) != NEVER)
        return ways if all(node(negate(event), way) == NEVER for way in ways) else ()

    def _suggested(self, quantity: Probability | Statistic, event: Term) -> Iterator[Cases]:
        """By what else the step mentions, and by the conditions and variables with which the facts speak of it."""
        own = {*conjuncts(event), *conjuncts(quantity.given), *map(negate, conjuncts(event))}
        names = set(random_names(replace(quantity, given=None)))
        stated = (q for q in self.known.stated if isinstance(q, Probability | Statistic) and q.given is not None)
        related = (q for q in stated if not names.isdisjoint(random_names(replace(q, given=None))))
        written = (both(getattr(q, "event", None), q.given) for q in self._written)
        for events in (written, (q.given for q in islice(related, 4 * MOST_CASES))):
            others = (both(*(part for part in conjuncts(each) if part not in own)) for each in events)
            cases = tuple(dict.fromkeys(case for case in others if case != SURE and is_event(case)))
            definite = tuple(case for case in cases if not free_symbols(case))
            if 1 < len(definite) <= MOST_CASES:
                yield definite
            yield from self.declared(cases)
            yield from ((case, negate(case)) for case in definite[:MOST_PARTITIONS])
        for claim in self.known.hypotheses.claims:
            if isinstance(claim, Distributed | Joint) and not names.isdisjoint(claim.variables):
                together = () if isinstance(claim, Distributed) and claim.iid else claim.variables[:MOST_TO_ORDER]
                yield from self.declared([each for each in together if each not in names])

    def declared(self, events: Sequence[Term]) -> list[Cases]:
        """The partitions that the events are about: those of the facts, and the values of variables."""
        hypotheses, names = self.known.hypotheses, random_names(*events)
        stated = [claim.events for claim in hypotheses.exclusions if isinstance(claim, Partition)]
        found = [cases for cases in stated if not set(names).isdisjoint(random_names(*cases))]
        found += [tuple(outcomes(hypotheses, name) or ()) for name in names if isinstance(name, Variable)]
        return [cases for cases in found if 1 < len(cases) <= MOST_CASES]

    def _for_events(self, quantity: Probability | Odds) -> Iterator[tuple[Term | str, ...]]:
        event, given = quantity.event, quantity.given or SURE
        conditions = splits(quantity.given)
        if isinstance(quantity, Odds):
            yield from (("bayes-odds", event, evidence, rest) for evidence, rest in conditions)
            yield "odds", event, given
            return
        for evidence, rest in conditions:
            yield "bayes", event, evidence, rest
            yield "definition", event, evidence, rest
        meant = definition_of(event)
        if isinstance(event, Not) and meant != event:
            yield "de-morgan", quantity, Probability(meant, quantity.given)
        if isinstance(meant, Or):
            yield "addition", event, given, *meant.parts
            if len(meant.parts) <= MOST_TO_ORDER:
                yield "inclusion-exclusion", given, *meant.parts
        elif len(each := conjuncts(meant)) > 1:
            yield "independence", given, *each
            orders = permutations(each) if len(each) <= MOST_TO_ORDER else (each, each[::-1])
            for order in orders if len(each) > 2 else ():
                yield "chain", given, *order
            for part, rest in splits(meant)[1:]:
                yield "product", given, part, rest
                if len(each) > 2:
                    yield "product", given, rest, part
                    yield "independence", given, part, rest
        if isinstance(event, Not):
            yield "complement", event, given
        for cases in self.partitions(quantity):
            yield "total-probability", event, given, Values(cases), Values(())
            yield "cases", event, given, *(both(event, case) for case in cases)
        if not isinstance(event, Not):
            yield "complement", event, given
        yield from (("irrelevance", event, dropped, rest) for dropped, rest in conditions)
        yield "from-odds", event, given

    def _for_variables(self, quantity: Term) -> Iterator[tuple[Term | str, ...]]:
        if kind_of(quantity) not in ("P", "E", "Var", "Cov") or Variable not in map(type, random_names(quantity)):
            return
        from symprob.kernel.finite import moments, samples
        from symprob.kernel.laws.variables import RULES

        for name, (_, rules) in RULES.items():
            if (rules[0].__module__ in (moments.__name__, samples.__name__)) == isinstance(quantity, Statistic):
                yield name, quantity
        if isinstance(quantity, Statistic):
            yield {"Var": "variance", "Cov": "covariance"}.get(quantity.name, "mean"), quantity
            for cases in self.partitions(quantity) if quantity.name in ("E", "Var") else ():
                yield "mean-by-cases" if quantity.name == "E" else "variance-by-cases", quantity, *cases
