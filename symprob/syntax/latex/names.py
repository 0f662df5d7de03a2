"""What the names in a formula mean: what the facts made them, or else what their use suggests."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symprob.syntax.latex.numerals import decimal_mark
from symprob.syntax.latex.spellings import GREEK
from symprob.terms.nodes import Label, Name, Named, Relation, Symbol, Term, Values, Variable, Weights
from symprob.terms.problem import Fact
from symprob.terms.statements import Distributed, Joint
from symprob.terms.tree import walk

_SPELLED = {letter: name for name, letter in GREEK.items()}
_CAPITALS = re.compile(r"(?<![A-Za-z])[A-Z]+(?![a-z(])")
_FIRST_LETTERS = frozenset("ABCDEF")


class Names:
    """`text` is all the mathematics that the formula stands among."""

    def __init__(self, text: str, facts: Sequence[Fact] = ()) -> None:
        self.decimal_mark = decimal_mark(text)
        self._runs = set(_CAPITALS.findall(re.sub(r"\\[A-Za-z]+", " ", text)))
        self._known: dict[str, list[Term]] = {}
        self._owners: dict[str, set[Term]] = {}
        for term in dict.fromkeys(term for fact in facts for term in walk(fact.statement)):
            if isinstance(term, Named) or (isinstance(term, Name) and term.index is None):
                self._known.setdefault(term.name, []).append(term)
            for variable, value in _values(term):
                self._owners.setdefault(value, set()).add(variable)

    def knows(self, name: str) -> bool:
        return name in self._known or name in self._owners

    def is_symbol(self, name: str) -> bool:
        return Symbol(name) in self._known.get(name, ())

    def spelled(self, name: str) -> str:
        """A Greek letter goes by its name, unless the facts use the letter."""
        return name if self.knows(name) else _SPELLED.get(name, name)

    def meaning(self, name: str, *kinds: type) -> Term | None:
        """What the facts call by this name, of the first of these kinds that there is."""
        known = [*self._known.get(name, ()), *([Label(name)] if name in self._owners else [])]
        return next((term for kind in kinds for term in known if isinstance(term, kind)), None)

    def outcome(self, value: str) -> Term | None:
        """`sun` as the event that the one variable with this value has it."""
        owners = self._owners.get(value, set())
        return Relation(next(iter(owners)), "=", Label(value)) if len(owners) == 1 else None

    def letters(self, run: str) -> list[str]:
        """`AB` is two events. `HH`, `HIV`, and `HT` beside `TH`, are one each."""
        letters = set(run)
        if not (run.isascii() and run.isalpha() and run.isupper()) or len(letters) < len(run):
            return [run]
        kin = {other for other in self._runs if len(other) > 1 and other != run and set(other) <= letters}
        if any(len(set(other)) < len(other) for other in kin):
            return [run]
        if letters <= _FIRST_LETTERS or all(map(self.knows, run)):
            return list(run)
        alone = sum(letter in self._runs for letter in run)
        return list(run) if alone == len(run) and not any(set(other) == letters for other in kin) else [run]


def _values(term: Term) -> list[tuple[Term, str]]:
    match term:
        case Relation(Variable() as variable, "=" | "!=" | "in", right):
            members = right.members if isinstance(right, Values) else (right,)
            return [(variable, member.name) for member in members if isinstance(member, Label)]
        case Distributed(variables, distribution):
            lists = [
                t.values if isinstance(t, Weights) else t.members
                for t in walk(distribution)
                if isinstance(t, Weights | Values)
            ]
            return [(v, m.name) for v in variables for members in lists for m in members if isinstance(m, Label)]
        case Joint(_, variables, rows):
            return [(v, cell) for row in rows for v, cell in zip(variables, row, strict=True) if isinstance(cell, str)]
    return []
