"""The textbook moves: which instances of which laws are worth trying on a quantity, best first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations

from symprob.algebra.diagram import ALWAYS
from symprob.algebra.evaluate import counts
from symprob.derivation.events.circuits import Move, in_parallel, taken_apart
from symprob.derivation.events.known import Knowledge, Quantity
from symprob.derivation.events.shapes import conjoined, factored, grouped, restricted, unfolded
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import independent, outcomes
from symprob.terms.build import SURE, both, conjuncts, either, negate
from symprob.terms.build import probability as P
from symprob.terms.nodes import And, Event, Not, Odds, Or, Probability, Term, Values
from symprob.terms.statements import Disjoint, Partition
from symprob.terms.tree import is_event

Cases = tuple[Term, ...]

MOST_PARTS = 6
"""With more conjuncts or alternatives than this, only the moves that take them all at once are tried."""


class Moves:
    """A move need not apply: the law itself says whether it does."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge, self.hypotheses = knowledge, knowledge.hypotheses
        self.diagram, self.space = self.hypotheses.diagram, self.hypotheses.space
        self.partitions = [claim.events for claim in self.hypotheses.exclusions if isinstance(claim, Partition)]
        self.partitions_with: dict[Term, list[Cases]] = {}
        self._by_condition: dict[Term | None, dict[int, list[Quantity]]] = {}
        for cases in self.partitions:
            for case in cases:
                self.partitions_with.setdefault(case, []).append(cases)

    def on(self, quantity: Quantity) -> Iterator[Move]:
        event, given = quantity.event, quantity.given or SURE
        if isinstance(quantity, Odds):
            yield from (("bayes-odds", (event, *split)) for split in self._splits(conjoined(given)))
            yield "odds", (event, given)
            yield "from-odds", (event, given)
            return
        if (plainer := self._plainer(quantity)) != quantity:
            if self.hypotheses.canonical(plainer) != self.hypotheses.canonical(quantity):
                yield "same-event", (quantity, plainer)
                yield from self._conditional(event, given) if isinstance(event, Event | Not | And) else ()
                return
            event, given = plainer.event, plainer.given or SURE
        if self.hypotheses.independences:
            yield from self._independence(event, given)
        yield from self._conditional(event, given)
        if self.hypotheses.exclusions and len(stages := self._stages(event, given)) > 1:
            yield "nested", (given, *stages)
        yield from self._compound(event, given)
        yield from self._by_cases(event, given)
        yield "complement", (event, given)
        if self._uses_odds:
            yield "from-odds", (event, given)

    def forced(self, quantity: Quantity) -> Move | None:
        """The only move worth making, where the event is built from independent ones whose chances are given."""
        if not (self.hypotheses.independences and isinstance(quantity, Probability)):
            return None
        event, given = quantity.event, quantity.given or SURE
        names, behind = (self.diagram.support(self.diagram.node(each)) for each in (event, given))
        if behind and self._are_parts(names | behind, SURE):
            return "definition" if names & behind else "irrelevance", (event, given, SURE)
        if not self._are_parts(names, given):
            return None
        event = restricted(self.diagram, event, ALWAYS)
        chances = [self.knowledge.values.get(self.hypotheses.canonical(P(name, given))) for name in names]
        alike = counts(event) and all(chances) and len({chance and chance.value for chance in chances}) == 1
        return None if alike else taken_apart(self.diagram, event, given)

    def product_of_given(self, quantity: Quantity) -> Move | None:
        """Within a case of a partition, of which there may be many, events whose chances are given multiply."""
        case, parts = quantity.given, conjuncts(quantity.event)
        if self.hypotheses.independences and case and case in self.partitions_with:
            return ("independence", (case, *parts)) if all(self._is_given(part, case) for part in parts) else None
        return None

    def _are_parts(self, names: frozenset[Term], given: Term) -> bool:
        stated = len(names) > 2 and all(self._is_given(n, given) or P(n, given) in self._equated for n in names)
        return stated and {*map(type, names)} == {Event} and bool(independent(self.hypotheses, list(names), given))

    @cached_property
    def _equated(self) -> set[Term]:
        """The sides of such facts as P(A) = P(B)."""
        sides = [(fact.left, fact.right) for fact in self.knowledge.links]
        return {side for pair in sides if all(isinstance(each, Probability) for each in pair) for side in pair}

    def _plainer(self, quantity: Probability) -> Probability:
        space = self.space
        given = quantity.given and restricted(space, quantity.given, space.possible)
        return P(restricted(space, quantity.event, space.outcomes(given)), given)

    @staticmethod
    def _splits(parts: tuple[Term, ...]) -> Iterator[tuple[Term, Term]]:
        """Some of the conjuncts and the rest: all of them, each one, and all but each one."""
        if parts:
            yield both(*parts), SURE
        for i, part in enumerate(parts if 1 < len(parts) <= MOST_PARTS else ()):
            rest = both(*parts[:i], *parts[i + 1 :])
            yield part, rest
            if len(parts) > 2:
                yield rest, part

    def _conditional(self, event: Term, given: Term) -> Iterator[Move]:
        for split in self._splits(conjoined(given)):
            yield "bayes", (event, *split)
            yield "definition", (event, *split)

    def _independence(self, event: Term, given: Term) -> Iterator[Move]:
        yield from (("irrelevance", (event, *split)) for split in self._splits(conjoined(given)))
        yield from self._trials(event, given)
        yield from (("independence", (given, *pair)) for pair in self._apart if event in pair and given == SURE)
        shape = unfolded(event)
        if isinstance(shape, Or):
            # Two events alone are added, less their overlap.
            circuit = any(len(claim.members) > 3 for claim in self.hypotheses.independences)
            if len(ways := in_parallel(self.diagram, shape)) > (1 if circuit else 2):
                yield "any-of", (given, *ways)
            shape = factored(self.diagram, shape) or shape
        for parts in dict.fromkeys([conjuncts(shape), conjoined(shape)]):
            groups = grouped(self.diagram, parts)
            if len(groups) > 1 and independent(self.hypotheses, groups, given):
                yield "independence", (given, *groups)
                return
            if len(groups) > 2:
                yield from (("independence", (given, *pair)) for pair in self._splits(parts) if pair[1] != SURE)

    def _stages(self, event: Term, given: Term) -> list[Term]:
        """The events that lead up to this one: each implies the one before, and is given after it. None is sure."""
        stages = [event]
        while (before := self._implied_conditions.get(stages[-1])) and before not in stages:
            stages.append(before)
        return [stage for stage in reversed(stages) if self.space.outcomes(negate(stage), given)]

    @cached_property
    def _implied_conditions(self) -> dict[Term, Term]:
        sides = [(side, q.given) for q in self.knowledge.stated if q.given for side in (q.event, negate(q.event))]
        return {event: given for event, given in sides if not self.space.outcomes(event, negate(given))}

    def _trials(self, event: Term, given: Term) -> Iterator[Move]:
        """Not for "none" or "all", which are products, nor where the complement has fewer terms."""
        events, sizes = counts(event) or ((), [])
        if len(events) > 2 and sizes not in ([0], [len(events)]) and 2 * len(sizes) <= len(events) + 1:
            values = [self.knowledge.values.get(self.hypotheses.canonical(P(each, given))) for each in events]
            yield "trials", (event, given, *(known.arguments[0] for known in values if known and known.law == "given"))

    def _compound(self, event: Term, given: Term) -> Iterator[Move]:
        shape = unfolded(event)
        if isinstance(shape, Or):
            yield "addition", (shape, given, *shape.parts)
            if len(shape.parts) <= 4:
                yield "inclusion-exclusion", (given, *shape.parts)
        elif isinstance(shape, And):
            parts = conjoined(shape)
            if len(parts) > 2:
                yield "chain", (given, *self._in_order(parts, given))
            yield from (("product", (given, *pair)) for pair in self._splits(parts) if pair[1] != SURE)
            yield from self._distributed(event, parts, given)
            # P(A and not B) = P(A) - P(A and B), where P(A) is neither given nor asked for.
            for part, rest in self._splits(parts):
                if rest != SURE and part in parts and not isinstance(unfolded(part), Or):
                    yield "cases", (rest, given, both(*parts), both(*(negate(p) if p == part else p for p in parts)))

    def _distributed(self, event: Term, parts: tuple[Term, ...], given: Term) -> Iterator[Move]:
        for part in parts:
            if isinstance(union := unfolded(part), Or):
                ways = [both(*(way if other == part else other for other in parts)) for way in union.parts]
                yield from self._compound(either(*ways), given)

    def _in_order(self, parts: tuple[Term, ...], given: Term) -> list[Term]:
        """So that, as far as can be, each is given the ones before."""
        ordered: list[Term] = []
        left = list(parts)
        while 1 < len(left) <= MOST_PARTS:
            ready = (part for part in left if self._is_given(part, both(*ordered, given)))
            ordered.append(next(ready, left[0]))
            left.remove(ordered[-1])
        return ordered + left

    def _is_given(self, event: Term, given: Term) -> bool:
        values, canonical = self.knowledge.values, self.hypotheses.canonical
        return canonical(P(event, given)) in values or canonical(P(negate(event), given)) in values

    def _by_cases(self, event: Term, given: Term) -> Iterator[Move]:
        listed = counts(event) and unfolded(event) != event
        for cases in self._conditions if listed else dict.fromkeys([*self._conditions, *self._pivots(event)]):
            if event in cases and len(cases) == 2 and negate(event) in cases:
                continue
            if event in cases:
                yield "partition", (given, *cases)
            if len(cases := self._meeting(cases, event, given)) > 1:
                null = {case: None for case in cases if self.knowledge.is_null(case, given)}
                weighted = tuple(case for case in cases if case not in null)
                yield "total-probability", (event, given, Values(weighted), Values(tuple(null)))
        for cases in () if listed else self._all_cases:
            if len(cases := self._meeting(cases, event, given)) > 1:
                yield "cases", (event, given, *(self._within(event, case) for case in cases))
        yield from self._given_parts(event, given)

    def _pivots(self, event: Term) -> list[Cases]:
        """The outcomes of each of its names, if neither the event nor its complement falls into unrelated factors."""
        diagram = self.diagram
        names = diagram.support(diagram.node(event))
        if len(names) <= 1 or any(len(grouped(diagram, conjoined(side))) != 1 for side in (event, negate(event))):
            return []
        return [cases for name in self._names if name in names for cases in self._outcomes(name)]

    def _within(self, event: Term, case: Term) -> Term:
        diagram = self.space if case in self.partitions_with else self.diagram
        return both(restricted(diagram, event, diagram.node(case)), case)

    def _meeting(self, cases: Cases, event: Term, given: Term) -> Cases:
        """The cases in which the event can happen, without what is given anyway.

        A case that only an exclusion rules out is kept, so that the reader sees its 0, unless the event names cases.
        """
        settled = conjuncts(given)
        if len(cases) == 2 and cases[1] == Not(cases[0]) and not {event, *settled}.isdisjoint(cases):
            return ()
        if any(cases in self.partitions_with.get(part, ()) for part in (*conjuncts(event), *settled)):
            return ()
        named = self.partitions and not self.diagram.support(self.diagram.node(event)).isdisjoint(cases)
        diagram = self.space if named else self.diagram
        inside = diagram.node(event)
        met = [c for c in cases if diagram.both(inside, diagram.node(c)) and self.space.outcomes(c, given)]
        return tuple(both(*(part for part in conjuncts(c) if part not in settled)) for c in met) if settled else (*met,)

    def _given_parts(self, event: Term, given: Term) -> Iterator[Move]:
        """The event as the given events that lie inside it, and what is left."""
        node, space = self.space.outcomes, self.space
        whole = left = node(event, given)
        parts = []
        partition = next(filter(None, map(space.cases.get, conjuncts(event))), None)
        for stated in self._stated_under(node(given), partition):
            part = node(stated.event, given)
            if part and part != whole and space.implies(part, left):
                parts.append(stated.event)
                left = space.without(left, part)
        if parts:
            rest = [self._spelt(left, both(event, *map(negate, parts)))] if left else []
            yield "cases", (event, given, *parts, *rest)

    def _stated_under(self, condition: int, partition: Term | None) -> Sequence[Quantity]:
        """The given quantities with this condition, but for the partition's cases: none is a part of another."""
        if partition not in self._by_condition:
            found = self._by_condition[partition] = {}
            for stated in self.knowledge.stated:
                if partition is None or self.space.cases.get(stated.event) != partition:
                    found.setdefault(self.space.outcomes(stated.given), []).append(stated)
        return self._by_condition[partition].get(condition, ())

    def _spelt(self, node: int, otherwise: Term) -> Term:
        return conjunction(self.hypotheses, node) or otherwise

    @cached_property
    def _apart(self) -> list[tuple[Term, Term]]:
        """Independent events that exclude each other, so that one of them has probability 0."""
        claims = self.hypotheses.independences if self.hypotheses.exclusions else ()
        pairs = (pair for claim in claims for pair in combinations(filter(is_event, claim.members[:MOST_PARTS]), 2))
        return [pair for pair in pairs if not self.space.outcomes(*pair)]

    @cached_property
    def _uses_odds(self) -> bool:
        return any(isinstance(quantity, Odds) for quantity in self.knowledge.stated)

    @property
    def _names(self) -> list[Term]:
        return list(self.diagram.names.values())

    def _outcomes(self, name: Term) -> list[Cases]:
        """The ways in which a name can turn out; none for a case of a partition, which is split on as a whole."""
        if name in self.partitions_with:
            return []
        found = outcomes(self.hypotheses, name)
        return [tuple(found)] if found else []

    @cached_property
    def _conditions(self) -> list[Cases]:
        """The cases that the facts condition on."""
        by_event: dict[frozenset[Term], dict[int, Term]] = {}
        for quantity in self.knowledge.stated:
            if quantity.given:
                about = self.diagram.support(self.diagram.node(quantity.event))
                by_event.setdefault(about, {}).setdefault(self.space.outcomes(quantity.given), quantity.given)
        lists = [tuple(conditions.values()) for conditions in by_event.values()]
        exclusive = [cases for cases in lists if self.space.disjoint(map(self.space.outcomes, cases))]
        found = [*self.partitions, *map(self._completed, exclusive)]
        singles = [part for cases in lists for case in cases for part in conjuncts(case)]
        for claim in self.hypotheses.independences:
            singles += (*conjuncts(claim.given), *claim.whether)
        for name in dict.fromkeys(single.event if isinstance(single, Not) else single for single in singles):
            found += self._outcomes(name)
        return list({frozenset(map(self.space.outcomes, cases)): cases for cases in reversed(found)}.values())[::-1]

    @cached_property
    def _all_cases(self) -> list[Cases]:
        disjoint = [self._completed(c.events) for c in self.hypotheses.exclusions if isinstance(c, Disjoint)]
        return [*self.partitions, *disjoint, *(cases for name in self._names for cases in self._outcomes(name))]

    def _completed(self, cases: Cases) -> Cases:
        rest = both(*map(negate, cases))
        node = self.space.outcomes(rest)
        return (*cases, self._spelt(node, unfolded(rest))) if node else cases


def conjunction(hypotheses: Hypotheses, node: int) -> Term | None:
    """A node of the sample space as a conjunction of names and their negations, if it is one."""
    space = hypotheses.space
    implied: list[Term] = []
    for name in space.names.values():
        if name in space.support(node):
            cases = name.events if isinstance(name, Partition | Disjoint) else (name,)
            ways = [way for case in cases for way in outcomes(hypotheses, case) or ()]
            ways = [way for way in ways if space.implies(node, space.node(way))]
            # `H1` rather than `not H2 and not H3`.
            implied += [way for way in ways if isinstance(way, Event)] or ways
    for way in sorted(implied, key=lambda way: isinstance(way, Event)):
        if space.outcomes(both(*(other for other in implied if other != way))) == node:
            implied.remove(way)
    return both(*implied) if implied and space.outcomes(both(*implied)) == node else None
