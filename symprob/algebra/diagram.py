"""The algebra of events. Each event is a node of one decision diagram, and equivalent events are the same node.

Nothing here lists outcomes, so a conjunction of a thousand events is as easy as one of two. Neighbouring values that
lead to the same node share a branch, so `X = 7` has three branches however many values X has.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from math import prod

from symprob.algebra.evaluate import COUNTS, NotRational, constant, evaluate, refuse, truth
from symprob.terms.build import members_of
from symprob.terms.clock import seconds_left
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import And, Count, Event, Label, Named, Not, Or, Relation, Run, Term, Values, Variable
from symprob.terms.statements import Disjoint, Implies, Partition, Value
from symprob.terms.tree import is_event, random_names
from symprob.terms.wording import Phrase

NEVER, ALWAYS = 0, 1
MOST_NODES = 1_000_000
TOO_INTRICATE = Phrase(
    "an event has more than a million cases",
    "у события больше миллиона случаев",
    "某个事件的情形超过一百万种",
)
MOST_OUTCOMES = 20_000
TOO_MANY = Phrase(
    "more than {most} outcomes would have to be listed",
    "пришлось бы перечислить больше {most} исходов",
    "需要列出的结果超过 {most} 个",
)
OTHER = "…"
"""The last of a variable's values when the facts leave it others: it stands for all of them."""
_LEAF = 1 << 60
_TRUE_OR_FALSE = (1, 2)

Node = tuple[int, tuple[int, ...], tuple[int, ...]]
"""The level of the name that it asks about, its branches, and the position at which each branch's values end."""


class Diagram:
    """`domains` has the values of each finite variable. An event that cannot be looked into is one more name."""

    def __init__(self, domains: Mapping[Term, Sequence[Value]] | None = None) -> None:
        self.domains = domains or {}
        self.names: dict[int, Term] = {}
        self._levels: dict[Term, int] = {}
        self._nodes: list[Node] = [(_LEAF, (), ()), (_LEAF, (), ())]
        self._unique: dict[Node, int] = {}
        self._positions: dict[Term, dict[Value, int]] = {}
        self._of_term: dict[Term | None, int] = {None: ALWAYS}
        self._meets: dict[tuple[int, int], int] = {}
        self._restrictions: dict[tuple[object, ...], int] = {}
        self._complements = {NEVER: ALWAYS, ALWAYS: NEVER}
        self._supports: dict[int, frozenset[Term]] = {NEVER: frozenset(), ALWAYS: frozenset()}

    def node(self, event: Term | None) -> int:
        """`disjoint`, `partition` and `implies` are events too: the outcomes that they allow."""
        found = self._of_term.get(event)
        if found is None:
            assert event is not None
            found = self._of_term[event] = self._build(event)
        return found

    def conditional(self, event: Term, given: Term | None) -> tuple[int, int]:
        """The nodes of the fraction that P(event | given) is. Probabilities that agree in them are equal."""
        condition = self.node(given)
        return self.both(self.node(event), condition), condition

    def both(self, a: int, b: int) -> int:
        if a > b:
            a, b = b, a
        if a == ALWAYS:
            return b
        if a in (NEVER, b):
            return a
        found = self._meets.get((a, b))
        if found is None:
            found = self._meets[a, b] = self._meet(a, b)
        return found

    def complement(self, a: int) -> int:
        found = self._complements.get(a)
        if found is None:
            level, branches, ends = self._nodes[a]
            found = self._complements[a] = self._make(level, [self.complement(x) for x in branches], ends)
            self._complements[found] = a
        return found

    def either(self, a: int, b: int) -> int:
        if a == NEVER:
            return b
        return self.complement(self.both(self.complement(a), self.complement(b)))

    def without(self, a: int, b: int) -> int:
        return self.both(a, self.complement(b))

    def implies(self, a: int, b: int) -> bool:
        return self.both(a, b) == a

    def all(self, nodes: Iterable[int]) -> int:
        found = ALWAYS
        # From the bottom up, each node adds to the top and nothing is rebuilt.
        for node in sorted(nodes, key=self._nodes.__getitem__, reverse=True):
            found = self.both(found, node)
        return found

    def any(self, nodes: Iterable[int]) -> int:
        return self.complement(self.all(map(self.complement, nodes)))

    def disjoint(self, nodes: Iterable[int]) -> bool:
        return self.disjoint_union(list(nodes)) is not None

    def disjoint_union(self, nodes: Sequence[int]) -> int | None:
        """None if two of them meet. By halves, as a union of scattered values is slow to add to."""
        if len(nodes) <= 1:
            return nodes[0] if nodes else NEVER
        first, second = self.disjoint_union(nodes[: len(nodes) // 2]), self.disjoint_union(nodes[len(nodes) // 2 :])
        return None if first is None or second is None or self.both(first, second) else self.either(first, second)

    def branches(self, node: int) -> tuple[Term, tuple[int, ...]]:
        """The name that an inner node asks about, and the node that follows for each of its values."""
        level, branches, ends = self._nodes[node]
        return self.names[level], tuple(branches[bisect(ends, position)] for position in range(ends[-1]))

    def values(self, name: Term) -> Sequence[Value]:
        return self.domains.get(name, (True, False))

    def value(self, name: Term, position: int) -> int:
        """The event that a name has its value at this position."""
        return self._among(name, len(self.values(name)), [position])

    def restricted(self, node: int, name: Term, position: int) -> int:
        """What is left to happen once a name has its value at this position."""
        level, (top, branches, ends) = self._level(name), self._nodes[node]
        if top >= level:
            return branches[bisect(ends, position)] if top == level else node
        found = self._restrictions.get((node, level, position))
        if found is None:
            found = self._make(top, [self.restricted(branch, name, position) for branch in branches], ends)
            self._restrictions[node, level, position] = found
        return found

    def without_any(self, node: int, events: frozenset[Term]) -> int:
        """What is left to happen once none of the named events has."""
        if node in (NEVER, ALWAYS):
            return node
        found = self._restrictions.get((node, events))
        if found is None:
            level, branches, ends = self._nodes[node]
            if self.names[level] in events:
                found = self.without_any(branches[-1], events)
            else:
                found = self._make(level, [self.without_any(branch, events) for branch in branches], ends)
            self._restrictions[node, events] = found
        return found

    def support(self, node: int) -> frozenset[Term]:
        """The names that the event really depends on."""
        found = self._supports.get(node)
        if found is None:
            levels, seen, stack = set(), {NEVER, ALWAYS, node}, [node]
            while stack:
                level, branches, _ = self._nodes[stack.pop()]
                levels.add(level)
                stack += (new := set(branches) - seen)
                seen |= new
            found = self._supports[node] = frozenset(self.names[level] for level in levels)
        return found

    def paths(self, node: int) -> Iterator[dict[Term, Value]]:
        """Disjoint partial outcomes that together make the event."""
        stack: list[tuple[int, dict[Term, Value]]] = [(node, {})]
        while stack:
            node, chosen = stack.pop()
            if node == ALWAYS:
                yield chosen
            elif node != NEVER:
                name, branches = self.branches(node)
                stack += reversed([(b, chosen | {name: v}) for v, b in zip(self.values(name), branches, strict=True)])

    def cells(self, nodes: Iterable[int], within: int, most: int) -> list[int] | None:
        """The coarsest partition of `within` of which each event is a union, or None if it has over `most` cells."""
        cells = [within] if within else []
        for node in dict.fromkeys(nodes):
            cells = [half for cell in cells for half in (self.both(cell, node), self.without(cell, node)) if half]
            if len(cells) > most:
                return None
        return cells

    def _level(self, name: Term) -> int:
        level = self._levels.get(name)
        if level is None:
            level = self._levels[name] = len(self._levels)
            self.names[level] = name
        return level

    def _meet(self, a: int, b: int) -> int:
        (level, branches, ends), (other_level, others, other_ends) = self._nodes[a], self._nodes[b]
        if level < other_level:
            return self._make(level, [self.both(x, b) for x in branches], ends)
        if level > other_level:
            return self._make(other_level, [self.both(a, y) for y in others], other_ends)
        if ends == other_ends:
            return self._make(level, [self.both(x, y) for x, y in zip(branches, others, strict=True)], ends)
        cuts = sorted({*ends, *other_ends})
        met = [self.both(branches[bisect(ends, cut - 1)], others[bisect(other_ends, cut - 1)]) for cut in cuts]
        return self._make(level, met, cuts)

    def _make(self, level: int, branches: Sequence[int], ends: Sequence[int]) -> int:
        if len(branches) > 2:
            kept = [i for i, (branch, following) in enumerate(pairwise((*branches, None))) if branch != following]
            branches, ends = [branches[i] for i in kept], [ends[i] for i in kept]
        if len(branches) <= 2 and branches[0] == branches[-1]:
            return branches[0]
        node = level, tuple(branches), tuple(ends)
        found = self._unique.get(node)
        if found is None:
            found = self._unique[node] = len(self._nodes)
            self._nodes.append(node)
            if found % 4096 == 0:
                seconds_left()
                if found > MOST_NODES:
                    raise GaveUp(TOO_INTRICATE())
        return found

    def _build(self, event: Term) -> int:
        match event:
            case Event() | Run():
                return self._name(event)
            case Not():
                return self.complement(self.node(event.event))
            case And():
                return self.all([self.node(part) for part in event.parts])
            case Or(events) | Count(_, _, events) | Disjoint(events) | Partition(events) if Run in map(type, events):
                return self._name(event)
            case Or():
                return self.any([self.node(part) for part in event.parts])
            case Named():
                return self.node(event.definition)
            case Implies(cause, effect):
                return self.complement(self.without(self.node(cause), self.node(effect)))
            case Disjoint(events):
                return self._count("at most", 1, events)
            case Partition(events):
                return self._count("exactly", 1, events)
            case Relation(variable, operator) if (positions := self._named_values(event)) is not None:
                among = self._among(variable, len(self.domains[variable]), positions)
                return self.complement(among) if operator == "!=" else among
        if not is_event(event):
            # The X of E[Y | X] is neither true nor false. It gets a name of its own, apart from that for X's values.
            return self._name(Values((event,)))
        try:
            if isinstance(event, Count):
                return self._count(event.kind, evaluate(event.count), event.events)
            return self._tabulate(event)
        except NotRational:
            return self._name(event)

    def _name(self, event: Term) -> int:
        return self._make(self._level(event), (ALWAYS, NEVER), _TRUE_OR_FALSE)

    def _among(self, name: Term, size: int, positions: Iterable[int]) -> int:
        """The event that a name with so many values has one of those at these positions."""
        chosen = set(positions)
        ends = sorted({size, *chosen, *(position + 1 for position in chosen)} - {0})
        return self._make(self._level(name), [int(end - 1 in chosen) for end in ends], ends)

    def _named_values(self, event: Relation) -> list[int] | None:
        """Their positions, if the event only says that a variable has, or has not, some of its listed values."""
        variable, listed = event.left, isinstance(event.right, Values)
        if variable not in self.domains or event.operator not in (("in",) if listed else ("=", "!=")):
            return None
        if variable not in self._positions:
            self._positions[variable] = {value: i for i, value in enumerate(self.domains[variable])}
        positions = self._positions[variable]
        values = [member.name if isinstance(member, Label) else constant(member) for member in members_of(event.right)]
        found = [positions[value] for value in values if value is not None and value in positions]
        return found if len(found) == len(values) else None

    def _count(self, kind: str, count: int, events: tuple[Term, ...]) -> int:
        # after[k] is the event that the count comes right when k of the events before have happened.
        top = max(0, min(int(count) + 1, len(events)))
        after = [int(COUNTS[kind](k, count)) for k in range(top + 1)]
        for node in reversed([self.node(event) for event in events]):
            after = [
                self.either(self.both(node, after[min(k + 1, top)]), self.without(after[k], node))
                for k in range(top + 1)
            ]
        return after[0]

    def _tabulate(self, event: Term) -> int:
        """An event about variables, by trying their values."""
        names = sorted(random_names(event), key=self._asked_at)
        if any(isinstance(name, Variable) and name not in self.domains for name in names):
            raise NotRational(event)
        if prod(len(self.values(name)) for name in names) > MOST_OUTCOMES:
            raise GaveUp(TOO_MANY(most=MOST_OUTCOMES))
        return self._decide(event, names, {})

    def _asked_at(self, name: Term) -> int:
        """In a sample space, a case of a partition is asked about at the level of the partition."""
        return self._nodes[self.node(name)][0] if isinstance(name, Event) else self._level(name)

    def _decide(self, event: Term, names: Sequence[Term], outcome: dict[Term, Value]) -> int:
        """What is left of the event once the earlier names have the values in the outcome."""
        if not names:
            try:
                if OTHER not in outcome.values():
                    return int(truth(event, lambda atom: outcome[atom] if atom in outcome else refuse(atom)))
            except ZeroDivisionError:
                pass
            return self._name(event)
        seconds_left()
        name, later = names[0], names[1:]
        branches = []
        for value in self.values(name):
            outcome[name] = value
            branches.append(self._decide(event, later, outcome))
        if isinstance(name, Event):
            return self.either(self.both(self.node(name), branches[0]), self.without(branches[1], self.node(name)))
        return self._make(self._levels[name], branches, range(1, len(branches) + 1))
