"""The shape of the facts: what is said of each name, and which names hang on which."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from symprob.algebra.diagram import ALWAYS, Diagram
from symprob.algebra.evaluate import constant
from symprob.decide.statements import as_demand, as_row, bare, is_exclusion, is_outcome_name, mentioned, one_minus
from symprob.terms.build import conjuncts, members_of
from symprob.terms.nodes import Event, Symbol, Term, Values
from symprob.terms.statements import Disjoint, Independent, Network, Partition


class Unit:
    """An event, a variable, or the events of one `partition` or `disjoint`, whose last outcome is then none of them.

    `rows` has, for each condition, the chances that are given, by the outcome's position.
    """

    def __init__(self, names: tuple[Term, ...], size: int, joined: bool = False) -> None:
        self.names, self.size, self.joined = names, size, joined
        self.positions = {name: position for position, name in enumerate(names)}
        self.together = frozenset(names)
        self.rows: dict[int, dict[int, Term]] = {}
        self.givens: dict[int, Term | None] = {}
        """How each row's condition is written."""
        self.said: list[Term] = []
        self.exclusions: list[Term] = []
        self.links: list[Link] = []
        self.parents: set[Unit] = set()
        self.holders: set[Unit | Link | None] = set()
        """What depends on it. None is a statement of no special shape."""


class Link:
    """Members that are independent given an event and the values of the `whether` terms.

    A network has one for each node, whose two members are that node and all the rest.
    """

    def __init__(self, claim: Independent, names: frozenset[Term]) -> None:
        self.claim, self.names = claim, names
        self.whether = set(map(bare, claim.whether))
        self.places: dict[Unit, list[int]] = {}
        self.mates: dict[int, set[Term]] = {}
        self.sizes: Counter[int] = Counter()
        self.held: set[Unit] = set()


class Shape:
    """`demands` are the events that are said to have positive probability."""

    def __init__(self, diagram: Diagram, statements: Iterable[Term], symbolic: bool) -> None:
        self.diagram, self._symbolic = diagram, symbolic
        self.units: dict[Term, Unit] = {}
        self.demands: dict[int, Term] = {}
        self.exclusions: list[Term] = []
        self.left: dict[Term, None] = dict.fromkeys(statements)
        joined = {s for s in self.left if isinstance(s, Partition | Disjoint) and self._join(s)}
        for statement in list(self.left):
            if statement not in joined:
                self._file(statement)

    def units_of(self, node: int) -> set[Unit]:
        return {self.unit(name) for name in self.diagram.support(node)}

    def unit(self, name: Term) -> Unit:
        unit = self.units.get(name)
        if unit is None:
            unit = self.units[name] = Unit((name,), len(self.diagram.values(name)))
            if not is_outcome_name(self.diagram, name):
                unit.holders.add(None)
                self.hold(name, None)
        return unit

    def hold(self, term: Term, holder: Link | None) -> None:
        for name in mentioned(term):
            if not isinstance(name, Symbol):
                self.unit(name).holders.add(holder)
                if holder:
                    holder.held.add(self.unit(name))

    def afterwards(self, node: int, unit: Unit) -> dict[int, int]:
        """What is left of an event after each of the unit's outcomes, by position, where anything is."""
        diagram = self.diagram
        if not unit.joined:
            return {i: rest for i in range(unit.size) if (rest := diagram.restricted(node, unit.names[0], i))}
        otherwise = diagram.without_any(node, unit.together)
        found = dict.fromkeys(range(unit.size), otherwise) if otherwise else {}
        for name in sorted(diagram.support(node) & unit.together, key=unit.positions.__getitem__):
            happened, node = (diagram.restricted(node, name, position) for position in (0, 1))
            found[unit.positions[name]] = diagram.without_any(happened, unit.together)
        return {position: rest for position, rest in found.items() if rest}

    def _join(self, statement: Partition | Disjoint) -> bool:
        events = statement.events
        fresh = all(isinstance(event, Event) and not event.index and event not in self.units for event in events)
        if not fresh or len(set(events)) < len(events):
            return False
        unit = Unit(events, len(events) + isinstance(statement, Disjoint), joined=True)
        unit.said.append(statement)
        self.exclusions.append(statement)
        self.units |= dict.fromkeys(events, unit)
        return True

    def _file(self, statement: Term) -> None:
        if (event := as_demand(statement)) is not None:
            node = self.diagram.node(event)
            self.units_of(node)
            self.demands.setdefault(node, statement)
            del self.left[statement]
        elif isinstance(statement, Independent):
            self._file_independence(statement)
        elif isinstance(statement, Network):
            self._file_network(statement)
        elif self._file_row(statement):
            pass
        elif not is_exclusion(statement):
            self.hold(statement, None)
        elif self.diagram.node(statement) == ALWAYS:
            del self.left[statement]
        else:
            self.exclusions.append(statement)
            for unit in self.units_of(self.diagram.node(statement)):
                unit.exclusions.append(statement)

    def _file_row(self, statement: Term) -> bool:
        row = as_row(statement)
        if row is None or not (self._symbolic or constant(row.value) is not None):
            return False
        event, condition = self.diagram.node(row.event), self.diagram.node(row.given)
        units = self.units_of(event)
        if len(units) != 1:
            return False
        unit = units.pop()
        inside, value = self.afterwards(event, unit), row.value
        if len(inside) == 1:
            (position,) = inside
        elif len(inside) == unit.size - 1:
            (position,), value = set(range(unit.size)).difference(inside), one_minus(value)
        else:
            return False
        earlier = unit.rows.setdefault(condition, {}).setdefault(position, value)
        if earlier != value and (constant(value) is None or constant(value) != constant(earlier)):
            return False
        unit.said.append(statement)
        unit.givens[condition] = row.given
        for parent in self.units_of(condition):
            parent.holders.add(unit)
            unit.parents.add(parent)
        return True

    def _file_independence(self, claim: Independent) -> None:
        members = [members_of(member) for member in claim.members]
        names = frozenset(name for member in members for name in map(bare, member) if name)
        link = Link(claim, frozenset() if claim.pairwise and len(members) > 2 else names)
        self.hold(Values((*claim.whether, *conjuncts(claim.given))), link)
        for place, member in enumerate(members):
            for term in member:
                self._enrol(term, link, place)

    def _file_network(self, network: Network) -> None:
        names = frozenset(network.nodes)
        for node, parents in zip(network.nodes, network.parents, strict=True):
            if bare(node) != node or self.unit(node).joined:
                self.hold(network, None)
            link = Link(Independent((node,), None, parents), names)
            link.sizes[1] = 1
            self.hold(Values(parents), link)
            self._enrol(node, link, 0)

    def _enrol(self, term: Term, link: Link, place: int) -> None:
        link.sizes[place] += 1
        name = bare(term)
        if name is None:
            self.hold(term, link)
            return
        unit = self.unit(name)
        if unit not in link.places:
            unit.links.append(link)
        link.places.setdefault(unit, []).append(place)
        link.mates.setdefault(place, set()).add(name)
        if link.places[unit][0] != place:
            self.hold(term, link)
