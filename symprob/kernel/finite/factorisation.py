"""Whether the facts make a joint distribution the product of their rows.

By the chain rule they do when, in some order, each variable depends on those before it only through its row's
condition. That must follow from a stated independence or a network. Sets of names are bits of an integer here.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cached_property, reduce
from operator import or_
from typing import Any, TypeVar, cast

from symprob.algebra.evaluate import NotRational
from symprob.algebra.graphs import ancestors
from symprob.algebra.tables import Key
from symprob.kernel.finite.rows import Row, Source, Structure, only_value
from symprob.kernel.finite.variables import Outcome, assignments, value_at
from symprob.kernel.independence import fixed_by
from symprob.terms.build import conjuncts
from symprob.terms.nodes import Event, Not, Record, Term, Values, Variable
from symprob.terms.statements import Independent
from symprob.terms.tree import random_names

Result = TypeVar("Result")


class Link(Record, frozen=True):
    """A factor: the names wanted of a source, and the row for each of its cases that has one. A table needs none."""

    source: Source
    names: tuple[Term, ...]
    rows: dict[Key, tuple[Outcome, Row]]
    has_gaps: bool = False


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
        self._results: dict[tuple[Hashable, ...], Any] = {}

    def once(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """The result of one of the kernel's own functions, which the search and the checker then share."""
        if (key := (function, *arguments)) not in self._results:
            self._results[key] = function(*arguments)
        return cast(Result, self._results[key])

    def links(self, names: Iterable[Term], cut: Collection[Term] = ()) -> list[Link]:
        """The factors for the names and their ancestors, parents first. The `cut` names are set by an intervention.

        Raises NotRational if a name has no rows.
        """
        return self.once(self._linked, frozenset(names), frozenset(cut))

    def _linked(self, names: frozenset[Term], cut: frozenset[Term]) -> list[Link]:
        wanted = self._in_order(names, cut)
        if cut:
            return self._intervened(wanted, cut)
        links, above, random = [], 0, 0
        for source, own in wanted.items():
            links.append(link := self._link(source, own, above, random))
            for name in own:
                for _, _, ancestry in self._drawn.get(name, ()):
                    above |= ancestry
            # A function of the earlier names tells nothing new.
            random |= 0 if _is_function(link) else self._mask(own)
        return links

    def _in_order(self, names: frozenset[Term], cut: frozenset[Term]) -> dict[Source, tuple[Term, ...]]:
        """The sources of the names and of their ancestors, by generations, each with those of its names."""
        sources = self.structure.sources
        parents = self.structure.parents | dict.fromkeys(cut, ())
        wanted: dict[Source, int] = {}
        depths: dict[Term, int] = {}
        for name in ancestors(parents, [*(names - sources.keys()), *filter(names.__contains__, sources)]):
            try:
                depths[name] = 1 + max(map(depths.__getitem__, parents[name]), default=0)
            except KeyError:
                raise NotRational(name) from None
            if name not in cut:
                wanted.setdefault(sources[name], depths[name])
        return {s: tuple(filter(depths.__contains__, s.names)) for s in sorted(wanted, key=wanted.__getitem__)}

    def _link(self, source: Source, own: tuple[Term, ...], above: int, earlier: int, observed: bool = True) -> Link:
        """In each case, the first row that holds given all the earlier names."""
        screened = self._screens(own, source.parents, earlier, above, None)
        if source.table:
            if not screened:
                raise NotRational(own[0])
            return Link(source, own, {})
        cases, chosen = self.structure.cases(source), {}
        for key, (case, rows) in cases.items():
            for row in rows:
                if not (row.claim or row.masses(case)):
                    continue
                holds = self._is_exact(row) and (
                    (screened and len(row.mentioned) == len(case))
                    or self._screens(own, row.mentioned, earlier, above, case)
                )
                # What is sure in every case that is observed need not be so in one that an intervention brings about.
                if holds or (observed and only_value(row.masses(case))):
                    chosen[key] = case, row
                    break
        if not chosen:
            raise NotRational(own[0])
        return Link(source, own, chosen, len(chosen) < len(cases))

    def _intervened(self, order: Iterable[Source], cut: Collection[Term]) -> list[Link]:
        """Each row must be the network's own, since that is what an intervention elsewhere leaves unchanged."""
        graph = next((n.graph for n in self.hypotheses.networks if all(name in n.nodes for name in cut)), None)
        if graph is None:
            raise NotRational(next(iter(cut)))
        links = []
        for source in order:
            name = source.names[0]
            if len(source.names) > 1 or name not in graph or not set(source.parents) <= set(graph[name]):
                raise NotRational(name)
            links.append(self._link(source, source.names, 0, self._mask(graph[name]), observed=False))
        return links

    def _is_exact(self, row: Row) -> bool:
        """Whether the row's condition settles every name that it mentions."""
        return (row.fixed is not None and not row.bare) or self.once(self._settles, row)

    def _settles(self, row: Row) -> bool:
        if not all(isinstance(term, Variable | Event) for term in row.bare):
            return False
        names = random_names(row.given)
        fixed = {fixed_by(self.hypotheses, part) for part in conjuncts(row.given)}
        if all(name in fixed or name in row.bare for name in names):
            return True
        return sum(bool(value_at(row.given, case)) for case in assignments(self.structure.known, names)) == 1

    def _screens(
        self, own: tuple[Term, ...], names: Iterable[Term], earlier: int, above: int, case: Outcome | None
    ) -> bool:
        """Whether, given the names, `own` are independent of the earlier ones, which are dropped claim by claim.

        `above` has the earlier names with their ancestors in the networks.
        """
        mask, kept = self._mask(own), self._mask(names)
        left = earlier | kept
        while left != kept:
            for nodes, parents, _ in self._drawn.get(own[0], ()) if len(own) == 1 and not mask & above else ():
                if not left & ~nodes and not parents & ~kept:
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


def _is_function(link: Link) -> bool:
    """Whether its parents' values settle its own."""
    if link.has_gaps or link.source.table:
        return False
    return all(only_value(row.masses(case)) for case, row in link.rows.values())


def _flat(term: Term) -> list[Term]:
    return [inner for member in term.members for inner in _flat(member)] if isinstance(term, Values) else [term]


def _plain(term: Term) -> list[Term]:
    names = [member.event if isinstance(member, Not) else member for member in _flat(term)]
    return [name for name in names if isinstance(name, Variable | Event)]
