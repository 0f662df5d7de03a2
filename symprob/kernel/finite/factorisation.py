"""Whether the facts make a joint distribution the product of their rows.

By the chain rule they do when, in some order, each variable depends on those before it only through its row's
condition. That must follow from a stated independence or a network. Sets of names are bits of an integer here.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, reduce
from operator import or_

from symprob.algebra.evaluate import NotRational
from symprob.algebra.graphs import ancestors
from symprob.kernel.finite.rows import Row, Source, Structure, literal, only_value
from symprob.kernel.finite.variables import Outcome, assignments, value_at
from symprob.kernel.independence import fixed_by
from symprob.terms.build import conjuncts
from symprob.terms.nodes import Event, Not, Record, Term, Values, Variable
from symprob.terms.statements import Independent
from symprob.terms.tree import random_names


class Link(Record, frozen=True):
    """A factor: the names wanted of a source, and the row for each of its cases. A case may have none."""

    source: Source
    names: tuple[Term, ...]
    rows: tuple[Row | None, ...]


class _Claim(Record, frozen=True):
    """An independence: it is about `members`, given each value of `whether` and an event that settles `fixed`."""

    statement: Independent
    members: int
    whether: int
    given: int
    fixed: int


class Factorisation:
    def __init__(self, structure: Structure) -> None:
        self.structure, self.hypotheses = structure, structure.hypotheses
        self._bits: dict[Term, int] = {}
        self._links: dict[tuple[frozenset[Term], frozenset[Term]], list[Link]] = {}
        self._exact: dict[Row, bool] = {}

    def links(self, names: Iterable[Term], cut: Collection[Term] = ()) -> list[Link]:
        """The factors for the names and their ancestors, parents first. The `cut` names are set by an intervention.

        Raises NotRational if a name has no rows.
        """
        key = frozenset(names), frozenset(cut)
        if key not in self._links:
            places = {name: place for place, name in enumerate(self.structure.sources)}
            self._links[key] = self._linked(sorted(key[0], key=lambda name: places.get(name, -1)), cut)
        return self._links[key]

    def _linked(self, names: list[Term], cut: Collection[Term]) -> list[Link]:
        sources = self.structure.sources
        parents = self.structure.parents | dict.fromkeys(cut, ()) if cut else self.structure.parents
        wanted: dict[Source, list[Term]] = {}
        depth: dict[Term, int] = {}
        for name in ancestors(parents, names):
            if name not in parents or not all(parent in depth for parent in parents[name]):
                raise NotRational(name)
            depth[name] = 1 + max((depth[parent] for parent in parents[name]), default=0)
            if name not in cut:
                wanted.setdefault(sources[name], []).append(name)
        order = sorted(wanted, key=lambda source: depth[wanted[source][0]])
        if cut:
            return self._intervened(order, cut)
        links, earlier, random = [], 0, 0
        for source in order:
            own = tuple(sorted(wanted[source], key=source.names.index))
            links.append(link := Link(source, own, tuple(self._rows(source, own, earlier, random))))
            earlier |= self._above(own)
            # A function of the earlier names tells nothing new.
            random |= 0 if self._determined(link) else self._mask(own)
        return links

    def _rows(
        self, source: Source, own: tuple[Term, ...], above: int, earlier: int, observed: bool = True
    ) -> Iterator[Row | None]:
        screened: dict[int, bool] = {}

        def holds(row: Row, case: Outcome) -> bool:
            if not (row.joint or row.claim or row.masses(case)):
                return False
            kept = self._mask(row.mentioned)
            if kept not in screened:
                screened[kept] = self._screens(own, kept, earlier, above, None)
            if self._is_exact(row) and (screened[kept] or self._screens(own, kept, earlier, above, case)):
                return True
            # What is sure in every case that is observed need not be so in one that an intervention brings about.
            return observed and only_value(row.masses(case))

        if source.table:
            if not self._screens(own, self._mask(source.parents), earlier, above, None):
                raise NotRational(own[0])
            yield source.rows[0]
            return
        found = [next((row for row in rows if holds(row, case)), None) for case, rows in source.cases]
        if not any(found):
            raise NotRational(own[0])
        yield from found

    def _determined(self, link: Link) -> bool:
        pairs = () if link.source.table else zip(link.source.cases, link.rows, strict=True)
        return bool(pairs) and all(row and only_value(row.masses(case)) for (case, _), row in pairs)

    def _intervened(self, order: list[Source], cut: Collection[Term]) -> list[Link]:
        """Each row must be the network's own, since that is what an intervention elsewhere leaves unchanged."""
        network = next((n for n in self.hypotheses.networks if all(name in n.nodes for name in cut)), None)
        edges = dict(zip(network.nodes, network.parents, strict=True)) if network else {}
        links = []
        for source in order:
            name = source.names[0]
            if len(source.names) > 1 or name not in edges or not set(source.parents) <= set(edges[name]):
                raise NotRational(name)
            rows = self._rows(source, (name,), 0, self._mask(edges[name]), observed=False)
            links.append(Link(source, source.names, tuple(rows)))
        if not network:
            raise NotRational(next(iter(cut)))
        return links

    def _is_exact(self, row: Row) -> bool:
        """Whether the row's condition settles every name that it mentions."""
        if row not in self._exact:
            self._exact[row] = all(isinstance(t, Variable | Event) for t in row.bare) and self._settles(row)
        return self._exact[row]

    def _settles(self, row: Row) -> bool:
        if all(map(literal, conjuncts(row.given))):
            return True
        names = random_names(row.given)
        fixed = {fixed_by(self.hypotheses, part) for part in conjuncts(row.given)}
        if all(name in fixed or name in row.bare for name in names):
            return True
        return sum(bool(value_at(row.given, case)) for case in assignments(self.structure.known, names)) == 1

    def _screens(self, own: tuple[Term, ...], kept: int, earlier: int, above: int, case: Outcome | None) -> bool:
        """Whether, given the kept names, `own` are independent of the earlier ones, which are dropped claim by claim.

        `above` has the earlier names with their ancestors in the networks.
        """
        mask, left = self._mask(own), earlier | kept
        while left != kept:
            if len(own) == 1 and not mask & above and any(
                not left & ~nodes and not parents & ~kept for nodes, parents, _ in self._drawn.get(own[0], ())
            ):  # fmt: skip
                return True
            before = left
            for claim, member in self._claims.get(own[0], ()):
                given = claim.statement.given
                if mask & ~member or claim.whether & ~left or claim.given & ~kept:
                    continue
                if left & ~(claim.members | claim.whether | claim.fixed):
                    continue
                if given is None or (case is not None and value_at(given, case)):
                    others = left & claim.members & ~member
                    if not claim.statement.pairwise or others.bit_count() == 1:
                        left &= ~others | kept | claim.whether
            if left == before:
                return False
        return True

    def _mask(self, names: Iterable[Term]) -> int:
        bits, mask = self._bits, 0
        for name in names:
            mask |= 1 << bits.setdefault(name, len(bits))
        return mask

    def _above(self, names: Iterable[Term]) -> int:
        return reduce(or_, (above for name in names for _, _, above in self._drawn.get(name, ())), 0)

    @cached_property
    def _drawn(self) -> dict[Term, list[tuple[int, int, int]]]:
        """For each network that a name is in: its nodes, the name's parents, and the name with its ancestors."""
        found: dict[Term, list[tuple[int, int, int]]] = {}
        for network in self.hypotheses.networks:
            nodes = self._mask(network.nodes)
            above: dict[Term, int] = {}
            for node, parents in zip(network.nodes, network.parents, strict=True):
                above[node] = reduce(or_, (above[parent] for parent in parents), self._mask([node]))
                found.setdefault(node, []).append((nodes, self._mask(parents), above[node]))
        return found

    @cached_property
    def _claims(self) -> dict[Term, list[tuple[_Claim, int]]]:
        """The independences that each name is in, with its member there. A compound event settles no name."""
        found: dict[Term, list[tuple[_Claim, int]]] = {}
        for statement in self.hypotheses.independences:
            whether = _plain(Values(statement.whether))
            if len(whether) < len(_flat(Values(statement.whether))):
                continue
            members = [_plain(member) for member in statement.members]
            masks = [self._mask(names) for names in members]
            fixed = [name for part in conjuncts(statement.given) if (name := fixed_by(self.hypotheses, part))]
            given = self._mask(random_names(statement.given))
            claim = _Claim(statement, reduce(or_, masks, 0), self._mask(whether), given, self._mask(fixed))
            for names, mask in zip(members, masks, strict=True):
                for name in names:
                    found.setdefault(name, []).append((claim, mask))
        return found


def _flat(term: Term) -> list[Term]:
    return [inner for member in term.members for inner in _flat(member)] if isinstance(term, Values) else [term]


def _plain(term: Term) -> list[Term]:
    names = [member.event if isinstance(member, Not) else member for member in _flat(term)]
    return [name for name in names if isinstance(name, Variable | Event)]
