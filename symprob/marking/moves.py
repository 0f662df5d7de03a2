"""The right ways to go on from a quantity. Each is an instance of one of the kernel's laws."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from symprob.algebra.diagram import NEVER
from symprob.kernel.context import Rejected
from symprob.kernel.independence import outcomes
from symprob.kernel.law import find_law
from symprob.marking.knowledge import Knowledge
from symprob.marking.quantities import quantities, replaced
from symprob.terms.build import SURE, both, conjuncts, negate, probability
from symprob.terms.nodes import And, Named, Not, Odds, Or, Probability, Record, Term, Values, Variable
from symprob.terms.statements import Partition
from symprob.terms.tree import random_names

MOST_PARTITIONS = 6
MOST_CASES = 30
MOST_TO_ORDER = 4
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
    if isinstance(event, Not) and isinstance(inner := definition_of(event.event), And | Or):
        return (Or if isinstance(inner, And) else And)(tuple(map(negate, inner.parts)))
    return event


class Moves:
    """For one step of a calculation. What it mentions, and what the facts do, suggest the cases to split into."""

    def __init__(self, known: Knowledge, *written: Term) -> None:
        self.known = known
        self._cases: dict[tuple[Term, Term | None], list[Cases]] = {}
        self._written = [each for each in quantities(*written) if isinstance(each, Probability | Odds)]

    def of(self, quantity: Term) -> Iterator[Move]:
        """In the order in which a textbook would try them."""
        if isinstance(quantity, Probability | Odds):
            for name, *arguments in self._attempts(quantity):
                if formula := self.instance(str(name), *arguments):
                    yield Move((str(name),), formula)

    def in_full(self, quantity: Term) -> Iterator[Move]:
        """Those moves, and Bayes' theorem with its denominator written out."""
        yield from self.of(quantity)
        if isinstance(quantity, Probability):
            for evidence, rest in splits(quantity.given):
                bayes = self.instance("bayes", quantity.event, evidence, rest)
                for cases in self.rivals(quantity.event):
                    total = self.instance("total-probability", evidence, rest, Values(cases), Values(()))
                    if bayes and total:
                        yield Move(
                            ("bayes", "total-probability"), replaced(bayes, {probability(evidence, rest): total})
                        )

    def instance(self, name: str, *arguments: Term | str) -> Term | None:
        """The right side of the law, if it applies."""
        try:
            return find_law(name).instance(self.known.context, *arguments).right
        except Rejected:
            return None

    def rivals(self, hypothesis: Term) -> list[Cases]:
        """The sets of cases of which the hypothesis is one, finest first."""
        node = self.known.hypotheses.node
        finer = [cases for cases in self._declared([hypothesis]) if node(hypothesis) in map(node, cases)]
        return list(dict.fromkeys([*finer, (hypothesis, negate(hypothesis))]))

    def partitions(self, event: Term, given: Term | None) -> list[Cases]:
        """Sets of cases that serve for total probability."""
        if (event, given) not in self._cases:
            self._cases[event, given] = self._partitions(event, given)
        return self._cases[event, given]

    def _partitions(self, event: Term, given: Term | None) -> list[Cases]:
        own = {*conjuncts(event), *conjuncts(given), *map(negate, conjuncts(event))}
        names = set(random_names(event))
        stated = (q for q in self.known.stated if isinstance(q, Probability) and q.given is not None)
        related = (q for q in stated if not names.isdisjoint(random_names(q.event)))
        found: list[Cases] = []
        for source in (self._written, list(islice(related, 4 * MOST_CASES))):
            others = (both(*(c for c in conjuncts(both(q.event, q.given)) if c not in own)) for q in source)
            cases = tuple(dict.fromkeys(case for case in others if case != SURE))
            found += [cases] * (1 < len(cases) <= MOST_CASES) + self._declared(cases)
            found += [(case, negate(case)) for case in cases[:MOST_PARTITIONS]]
        node = self.known.hypotheses.node
        sound: dict[frozenset[int], Cases] = {}
        for cases in found:
            nodes = frozenset(node(case, given) for case in cases)
            wanted = len(sound) < MOST_PARTITIONS and nodes not in sound and NEVER not in nodes
            wanted = wanted and sum(node(both(event, case), given) != NEVER for case in cases) > 1
            if wanted and self.instance("total-probability", event, given or SURE, Values(cases), Values(())):
                sound[nodes] = cases
        return list(sound.values())

    def _declared(self, events: Sequence[Term]) -> list[Cases]:
        """The partitions that the events are about: those of the facts, and the values of variables."""
        hypotheses, names = self.known.hypotheses, random_names(*events)
        stated = [claim.events for claim in hypotheses.exclusions if isinstance(claim, Partition)]
        found = [cases for cases in stated if not set(names).isdisjoint(random_names(*cases))]
        found += [tuple(outcomes(hypotheses, name) or ()) for name in names if isinstance(name, Variable)]
        return [cases for cases in found if 1 < len(cases) <= MOST_CASES]

    def _attempts(self, quantity: Probability | Odds) -> Iterator[tuple[Term | str, ...]]:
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
        for cases in self.partitions(event, quantity.given):
            yield "total-probability", event, given, Values(cases), Values(())
            yield "cases", event, given, *(both(event, case) for case in cases)
        if not isinstance(event, Not):
            yield "complement", event, given
        yield from (("irrelevance", event, dropped, rest) for dropped, rest in conditions)
        yield "from-odds", event, given
