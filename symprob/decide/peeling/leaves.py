"""Tree- and network-shaped facts need no solver: their names come off like leaves, one after another.

A name is a leaf when the facts only give its chances in cases that do not overlap. Any model of the other facts
then extends to it. What is left of P(B) > 0 is that some case in which B can happen has positive probability.

In the medical test T comes off first, as P(T | D) and P(T | not D) lie in [0, 1] and their cases do not overlap. Then D
is a leaf too. Nothing is left, so the facts are consistent; and P(T) > 0 in every model, as P(T | D) > 0 and P(D) > 0.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import heappop, heappush

from msgspec.structs import replace

from symprob.algebra.diagram import ALWAYS, NEVER, Diagram
from symprob.algebra.evaluate import constant
from symprob.algebra.identity import equal
from symprob.algebra.space import SampleSpace
from symprob.decide.peeling.shape import Link, Shape, Unit
from symprob.decide.peeling.signs import Signs
from symprob.decide.statements import bare, event_of, is_plain, taking
from symprob.kernel.conditions import possible
from symprob.terms.build import ONE, SURE, add, conjuncts
from symprob.terms.effort import spend
from symprob.terms.nodes import Record, Relation, Term, Values
from symprob.terms.statements import Independent, Network

FEW_DEMANDS = 64


class Case(Record, frozen=True):
    """When each outcome can, and must, have a positive chance here: always, never, or by a condition on symbols."""

    condition: int
    can: list[int]
    must: list[int]


class Leaf(Record, frozen=True):
    """`can` says where each outcome can have a positive chance, in terms of the units `around` it."""

    unit: Unit
    cases: list[Case]
    can: list[int]
    around: set[Unit]


def peeled(diagram: Diagram, statements: Sequence[Term], kept: Sequence[Term] = ()) -> Peeled:
    found = Peeled(diagram, statements, kept, symbolic=True)
    return Peeled(diagram, statements, kept, symbolic=False) if found.tangled else found


class Peeled:
    """`core` has a model just when the statements do, and leaves the `kept` terms the same possible values."""

    def __init__(self, diagram: Diagram, statements: Sequence[Term], kept: Iterable[Term], symbolic: bool) -> None:
        self.diagram, self.shape = diagram, Shape(diagram, statements, symbolic)
        self._signs = Signs(diagram, statements)
        self._leaves: list[Leaf] = []
        self._turns: dict[Unit, int] = {}
        self._reached: dict[int, int] = {}
        self._ranges: list[Term] = []
        for term in kept:
            self.shape.hold(term, None)
        self._peel()
        rest = [found for statement in self.shape.left if (found := self._shrunk(statement))]
        demands = [self.demand(node) for node in self.shape.demands]
        self.tangled = None in demands
        self.core = [s for s in dict.fromkeys([*rest, *self._ranges, *demands]) if s and s != SURE]

    def demand(self, node: int) -> Term | None:
        """What it asks of the core that the event be possible. None if that mixes events with conditions on symbols."""
        reached = self.can(node)
        if reached == ALWAYS:
            return SURE
        if reached == node and node in self.shape.demands:
            return self.shape.demands[node]
        names = self.diagram.support(reached)
        event = event_of(self.diagram, reached)
        return event if all(map(is_plain, names)) else None if any(map(is_plain, names)) else possible(event)

    def can(self, node: int) -> int:
        """What must have positive probability, or be true of the symbols, if the event is to be possible."""
        trail = []
        for leaf in self._behind(node):
            if node in self._reached or node <= ALWAYS:
                break
            trail.append(node)
            afterwards = self.shape.afterwards(node, leaf.unit)
            node = self.diagram.any([self.diagram.both(leaf.can[i], rest) for i, rest in afterwards.items()])
        node = self._reached.get(node, node)
        self._reached |= dict.fromkeys(trail, node)
        return node

    def enough(self, node: int) -> Term | None:
        """A condition on symbols, or none at all, under which the event has positive probability in every model."""
        diagram = self.diagram
        names = set(diagram.support(node))
        for leaf in self._behind(node):
            if node == NEVER or self._demanded(node):
                break
            names.difference_update(leaf.unit.names)
            afterwards = self.shape.afterwards(node, leaf.unit)
            ways = [diagram.all(afterwards.values())] if len(afterwards) == leaf.unit.size else []
            for case in leaf.cases:
                for flag, rest in {(case.must[i], rest): None for i, rest in afterwards.items() if case.must[i]}:
                    if diagram.implies(case.condition, rest) or self._apart(leaf.unit, case, names):
                        ways.append(diagram.all((flag, case.condition, rest)))
                        if ways[-1] in self.shape.demands:
                            return SURE
            names.update(*(diagram.support(case.condition) for case in leaf.cases))
            node = diagram.any(ways)
        if self._demanded(node):
            return SURE
        return event_of(diagram, node) if node and all(map(is_plain, diagram.support(node))) else None

    def _demanded(self, node: int) -> bool:
        demands = self.shape.demands
        if node == ALWAYS or node in demands:
            return True
        return len(demands) <= FEW_DEMANDS and any(self.diagram.implies(demand, node) for demand in demands)

    def _behind(self, node: int) -> Iterator[Leaf]:
        """The leaves that the event depends on, and those that they depend on, in the order of peeling."""
        seen = {self.shape.units.get(name) for name in self.diagram.support(node)}
        turns = sorted(self._turns[unit] for unit in seen if unit in self._turns)
        while turns:
            leaf = self._leaves[heappop(turns)]
            yield leaf
            for unit in leaf.around - seen:
                seen.add(unit)
                if unit in self._turns:
                    heappush(turns, self._turns[unit])

    def _apart(self, unit: Unit, case: Case, names: set[Term]) -> bool:
        """Whether the unit is independent of the names, given just this case."""
        diagram = self.diagram
        few = len(names) <= len(diagram.support(case.condition))
        if few and all(_value(diagram, case.condition, name) for name in names):
            return True
        for link in () if unit.joined else unit.links:
            space, given = self._space, unit.givens[case.condition]
            condition, stated = space.outcomes(given), space.outcomes(link.claim.given)
            for name in map(bare, space.whether(link.claim, given)):
                stated = space.both(stated, _value(space, condition, name) if name else NEVER)
            others = (names - link.whether).difference(map(bare, conjuncts(link.claim.given)))
            if stated == condition and others <= link.names and others.isdisjoint(link.mates[link.places[unit][0]]):
                return True
        return False

    @cached_property
    def _space(self) -> SampleSpace:
        return SampleSpace(self.diagram.domains, self.shape.exclusions)

    def _peel(self) -> None:
        # The earliest name is at the top of the diagram, where taking it out of an event costs least.
        units = list(dict.fromkeys(self.shape.units.values()))
        places = {unit: place for place, unit in enumerate(units)}
        waiting = list(range(len(units)))
        while waiting:
            unit = units[heappop(waiting)]
            if unit.holders or unit in self._turns or (leaf := self._leaf(unit)) is None:
                continue
            spend(0.1)
            self._turns[unit] = len(self._leaves)
            self._leaves.append(leaf)
            for statement in (*unit.said, *unit.exclusions):
                self.shape.left.pop(statement, None)
            freed = set(leaf.around)
            for parent in unit.parents:
                parent.holders.discard(unit)
            for link in unit.links:
                freed |= self._leave(unit, link)
            for other in freed:
                heappush(waiting, places[other])

    def _leave(self, unit: Unit, link: Link) -> set[Unit]:
        """Take the unit out of the link. One member alone says nothing, which sets the link's units free."""
        live = len(link.sizes) > 1
        for place in link.places[unit]:
            link.sizes[place] -= 1
            if not link.sizes[place]:
                del link.sizes[place]
        if not live or len(link.sizes) > 1:
            return set()
        for other in link.held:
            other.holders.discard(link)
        return link.held | set(link.places)

    def _leaf(self, unit: Unit) -> Leaf | None:
        diagram = self.diagram
        exclusions, allowed = ALWAYS, [ALWAYS] * unit.size
        if unit.exclusions:
            exclusions = diagram.all(diagram.node(claim) for claim in unit.exclusions if claim in self.shape.left)
            afterwards = self.shape.afterwards(exclusions, unit)
            allowed = [afterwards.get(position, NEVER) for position in range(unit.size)]
        if exclusions != ALWAYS and diagram.any(allowed) != ALWAYS:
            return None
        regions = {*unit.rows, *allowed} - {ALWAYS, NEVER}
        if not all(self._even(link, regions) for link in unit.links if len(link.sizes) > 1):
            return None
        if len(unit.rows) > 1 and self._rows_overlap(unit):
            return None
        cases: list[Case] = []
        ranges: list[Term] = []
        for condition, entries in unit.rows.items():
            case = self._case(condition, entries, allowed, ranges)
            if case is None:
                return None
            cases.append(case)
        self._ranges += ranges
        can = []
        for position, where in enumerate(allowed):
            barred = [diagram.without(c.condition, c.can[position]) for c in cases if c.can[position] != ALWAYS]
            can.append(diagram.without(where, diagram.any(barred)) if barred else where)
        return Leaf(unit, cases, can, unit.parents | (self.shape.units_of(exclusions) - {unit}))

    def _rows_overlap(self, unit: Unit) -> bool:
        """Whether two conditions can hold together, given the exclusions among the unit's parents."""
        claims = {
            claim: None for parent in unit.parents for claim in (*parent.said[: parent.joined], *parent.exclusions)
        }
        live = [claim for claim in claims if claim in self.shape.left and claim not in unit.exclusions]
        if not live:
            return not self.diagram.disjoint(unit.rows)
        space = SampleSpace(self.diagram.domains, live)
        return not space.disjoint(map(space.outcomes, unit.givens.values()))

    def _even(self, link: Link, regions: set[int]) -> bool:
        """Whether no region cuts through a case in which the link's members are independent."""
        diagram = self.diagram
        given = diagram.node(link.claim.given)
        return all(diagram.support(r) <= link.whether or diagram.both(r, given) in (NEVER, given) for r in regions)

    def _case(self, condition: int, entries: dict[int, Term], allowed: list[int], ranges: list[Term]) -> Case | None:
        """None if the chances cannot hold throughout the condition. What they need of symbols goes to `ranges`."""
        flags = {position: self._signs.positive(chance, ranges) for position, chance in entries.items()}
        free = [i for i, where in enumerate(allowed) if i not in entries and self.diagram.both(where, condition)]
        total = add(*entries.values())
        if free:
            flags |= dict.fromkeys(free, self._signs.short_of_one(total, ranges))
        elif not equal(total, ONE):
            if constant(total) is not None:
                return None
            ranges.append(Relation(total, "=", ONE))
        can = [flags.get(position) or NEVER for position in range(len(allowed))]
        fits = (self.diagram.implies(condition, where) for flag, where in zip(can, allowed, strict=True) if flag)
        if None in flags.values() or not all(fits):
            return None
        return Case(condition, can, [flag if i in entries or len(free) == 1 else NEVER for i, flag in enumerate(can)])

    def _shrunk(self, statement: Term) -> Term | None:
        """The statement without the leaves."""

        def stays(term: Term) -> bool:
            name = bare(term)
            return name is None or self.shape.unit(name) not in self._turns

        if isinstance(statement, Network):
            kept = [
                (node, above) for node, above in zip(statement.nodes, statement.parents, strict=True) if stays(node)
            ]
            nodes, parents = zip(*kept, strict=True) if kept else ((), ())
            return replace(statement, nodes=nodes, parents=parents) if len(nodes) > 1 else None
        if not isinstance(statement, Independent):
            return statement
        groups = (Values(tuple(filter(stays, m.members))) if isinstance(m, Values) else m for m in statement.members)
        members = tuple(member for member in groups if stays(member) and member != Values(()))
        return replace(statement, members=members) if len(members) > 1 else None


def _value(diagram: Diagram, condition: int, name: Term) -> int:
    """The event that the name has the value to which the condition fixes it, if there is one."""
    values = (diagram.node(taking(diagram, name, position)) for position in range(len(diagram.values(name))))
    return next((value for value in values if diagram.implies(condition, value)), NEVER)
