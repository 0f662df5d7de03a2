"""What the names of one part stand for, and how they have been used."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from symprob.syntax.trees import Node
from symprob.terms.nodes import Name, Named, Term, Variable
from symprob.terms.statements import Value

Bindings = Mapping[str, Term]
"""The indices in force: each is a Symbol, or the value that a written-out range has reached."""


@dataclass
class Range:
    """What is known of a variable's values. `labels` keeps their order; `numeric` is false if all are labels."""

    labels: dict[str, None] = field(default_factory=dict)
    numeric: bool = False
    whole: bool = True

    def add(self, values: Iterable[Value | None]) -> None:
        for value in values:
            if isinstance(value, str):
                self.labels[value] = None
            elif value is not None:
                self.numeric, self.whole = True, self.whole and value.denominator == 1


@dataclass
class Definition:
    """A `let` line. It is typed where it is used, since `A + B` may be a union or a sum."""

    name: Node
    body: Node
    bindings: Bindings
    typed: dict[bool, Named] = field(default_factory=dict)
    """By whether it was read as an event."""
    entered: bool = False


class Scope:
    def __init__(self) -> None:
        self.ranges: dict[str, Range] = {}
        """By variable. All of `X_1..X_n` are under `X_`."""
        self.faults: dict[str, str] = {}
        """Why a column of data cannot be asked about."""
        self.stems: set[str] = set()
        """`A` when `A_k` means the k-th of the `A`s."""
        self.ends: set[str] = set()
        """The symbols at which ranges end."""
        self.definitions: dict[str, Definition] = {}
        self.quantities: dict[str, bool] = {}
        """Whether each `let` name is a function of variables, as far as that has been worked out."""
        self.extents: dict[str, tuple[int, int]] = {}
        """The depth and the size of each `let` name's definition, written out."""
        self.chosen: dict[str, str] = {}
        """The labels of `let Size = if ... then big else small`, each with that name."""
        self.bindings: Bindings = {}
        self.events: dict[str, Node] = {}
        """Each named event, where it is first used."""
        self.declared: set[str] = set()
        """Events that were quoted, or named in `partition` or `disjoint`."""
        self.listed: set[str] = set()
        """Events named in `independent` or `network`."""
        self.symbols: dict[str, dict[int | None, Node]] = {}
        """Each symbol's uses, by their place in the text."""
        self.doubts: list[tuple[str, Node, str]] = []
        """Names that must be symbols elsewhere too, each with its place and the refusal if it is not."""
        self.exponentials: list[Node] = []
        self.implied: list[Term] = []
        """Conditions on symbols that the statement in hand implies."""
        self._owners: dict[str, list[Variable]] | None = None
        self._members: dict[str, Range] = {}

    def declare(self, variable: Name) -> Range:
        found = self.ranges.setdefault(f"{variable.name}_" if variable.index else variable.name, Range())
        stem, _, place = variable.name.rpartition("_")
        if place.isdigit():
            self._members[stem] = found
        self._owners = None
        self.quantities.clear()
        return found

    def range_of(self, name: Name) -> Range | None:
        """None unless the name is a variable's."""
        if not self.ranges:
            return None
        if name.index:
            return self.ranges.get(f"{name.name}_") or self._members.get(name.name)
        stem, _, place = name.name.rpartition("_")
        return self.ranges.get(name.name) or (self.ranges.get(f"{stem}_") if place.isdigit() else None)

    def owners(self, label: str) -> list[Variable]:
        """The variables that have this value."""
        if self._owners is None:
            self._owners = {}
            for name, values in self.ranges.items():
                for value in values.labels:
                    self._owners.setdefault(value, []).append(Variable(name))
        return self._owners.get(label, [])

    @contextmanager
    def bound(self, bindings: Bindings) -> Iterator[None]:
        outer, self.bindings = self.bindings, bindings
        try:
            yield
        finally:
            self.bindings = outer
