"""What the names in a formula mean: what the facts made them, or else what their use suggests."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symprob.syntax.families import FAMILIES
from symprob.syntax.latex.numerals import decimal_mark
from symprob.syntax.latex.spellings import GREEK, SIGNS_AND_OPERATORS
from symprob.terms.build import members_of
from symprob.terms.nodes import Family, Label, Name, Named, Relation, Span, Symbol, Term, Values, Variable, Weights
from symprob.terms.problem import Fact
from symprob.terms.statements import Density, Distributed, Joint
from symprob.terms.tree import walk

_LATIN = dict(zip("АВСЕНКМОРТХ", "ABCEHKMOPTX", strict=True))
_SPELLED = {letter: name for name, letter in GREEK.items()} | _LATIN
_CAPITALS = re.compile(r"(?<![A-Za-z])[A-Z]+(?![a-z(])")
_LONE_COMMAND = re.compile(r"(?:[(,]|\|(?![^,)]{0,40}\|))\s*(\\[A-Za-z]+)(?:_\w|_\{[^{}]*\})?\s*(?=[|,)]|\\mid)")
_FIRST_LETTERS = frozenset("ABCDEF")


class Names:
    """`text` is all the mathematics that the formula stands among."""

    def __init__(self, text: str, facts: Sequence[Fact] = ()) -> None:
        self.decimal_mark = decimal_mark(text)
        self._runs = set(_CAPITALS.findall(re.sub(r"\\[A-Za-z]+", " ", text)))
        self.commands = set(_LONE_COMMAND.findall(text)) - SIGNS_AND_OPERATORS
        """Those that somewhere stand alone as an argument, and so are names, though another file defines them."""
        self._known: dict[str, list[Term]] = {}
        self._owners: dict[Term, set[Term]] = {}
        terms = list(dict.fromkeys(term for fact in facts for term in walk(fact.statement)))
        self.has_counts = any(isinstance(term, Joint) for term in terms)
        self.has_densities = any(map(_has_a_density, terms))
        for variable, value in (pair for term in terms for pair in _values(term)):
            self._owners.setdefault(Label(value), set()).add(variable)
        for term in dict.fromkeys([*terms, *self._owners]):
            if isinstance(term, Named) or (isinstance(term, Name) and term.index is None):
                self._known.setdefault(_key(term.name), []).append(term)

    def knows(self, name: str) -> bool:
        return _key(name) in self._known

    def is_symbol(self, name: str) -> bool:
        return self.meaning(name, Symbol) is not None

    def meaning(self, name: str, *kinds: type) -> Term | None:
        """What the facts call by this name, of the first of these kinds that there is."""
        known = [term for kind in kinds for term in self._known.get(_key(name), ()) if isinstance(term, kind)]
        return next((term for term in known if getattr(term, "name", "") == name), known[0] if known else None)

    def outcome(self, value: str) -> Term | None:
        """`sun` as the event that the one variable with this value has it, and `x` as the event `X = x`."""
        label = self.meaning(value, Label)
        if label and len(owners := self._owners.get(label, ())) == 1:
            return Relation(next(iter(owners)), "=", label)
        variable = self.meaning(value.upper(), Variable) if value[:1].islower() else None
        return variable and Relation(variable, "=", Symbol(value))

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


def spelled(name: str) -> str:
    """A Greek letter goes by its name, Cyrillic `А` is Latin `A`, and `H1` is `H_1`."""
    return re.sub(r"^([A-Za-z])(\d+)$", r"\1_\2", _SPELLED.get(name, name))


def _key(name: str) -> str:
    """The same for names that are set alike, and for words whatever their case."""
    stem, _, rest = name.partition("_")
    stem = GREEK.get(stem) or _LATIN.get(stem, stem)
    word = len(stem.rstrip("0123456789")) > 1 and not stem.isupper()
    return (stem.casefold() if word else stem) + GREEK.get(rest, rest)


def _has_a_density(term: Term) -> bool:
    if isinstance(term, Family):
        return not (FAMILIES[term.name].whole or isinstance(term.parameters[0], Span | Values))
    return isinstance(term, Density)


def _values(term: Term) -> list[tuple[Term, str]]:
    match term:
        case Relation(Variable() as variable, "=" | "!=" | "in", right):
            members = members_of(right)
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
