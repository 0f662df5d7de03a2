"""A formula's chains of relations, as terms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from lark import UnexpectedInput

from symprob.syntax.latex.chains import BROKEN, RELATIONS, Written, chains
from symprob.syntax.latex.ellipsis import DOTS, UNCLEAR
from symprob.syntax.latex.events import Events
from symprob.syntax.latex.expansion import expanded
from symprob.syntax.latex.names import Names
from symprob.syntax.latex.numerals import AMBIGUOUS, STOP
from symprob.syntax.latex.shapes import Node
from symprob.syntax.latex.tex import MOST_DEPTH, Macros, Token, closing, nesting, written
from symprob.syntax.latex.words import COMMANDS, joined
from symprob.syntax.parsers import parser
from symprob.terms.errors import InputError
from symprob.terms.nodes import Record, Relation, Symbol, Term
from symprob.terms.problem import Check
from symprob.terms.tree import walk

MOST_TOKENS, LONGEST_FORMULA = 1500, 20_000
_CAUSES = {
    AMBIGUOUS: "a comma before three digits may mark thousands or decimals",
    STOP: "a full stop among digits may mark decimals or a product",
    BROKEN: "the next line may be part of the formula",
    r"\unclosed": "a bracket is not closed",
    r"\semicolon": "; is not expected here",
}


class Unread(Symbol, frozen=True):
    """A side that could not be read, and why."""

    cause: str = ""


def unread(cause: str) -> Unread:
    return Unread("…", cause=cause)


class Chain(Record, frozen=True):
    """`lines` has a line for each side. `said` are the words and arrows beside it, `signs` its relations as written.

    `endless` are the places of the sides that are decimals ending in dots. `measures` are its P, E, Var and so on.
    """

    sides: tuple[Term, ...]
    signs: tuple[str, ...]
    lines: tuple[int, ...]
    said: tuple[str, ...] = ()
    endless: tuple[int, ...] = ()
    measures: frozenset[str] = frozenset({r"\Pr"})

    @property
    def check(self) -> Check:
        operators = [RELATIONS[sign] for sign in self.signs]
        return Check(tuple(map(Relation, self.sides, operators, self.sides[1:])), self.lines[1:], line=self.lines[0])


def read_chains(tokens: list[Token], macros: Macros, names: Names) -> Iterator[Chain]:
    """Raises InputError only when not even the chains can be told apart."""
    if len(tokens) > LONGEST_FORMULA:
        raise InputError(f"the formula has more than {LONGEST_FORMULA} signs", tokens[0].line)
    _depth(tokens)
    tokens = joined(expanded(tokens, macros), names)
    found = chains(tokens)
    if r"\Pr" in tokens and "=" in tokens and not any(chain.relations for chain in found):
        _balanced(tokens)
    for chain in found:
        if chain.relations and chain.sides[-1] in ([], ["?"], [r"\dots"], ["?", "?"], ["?", "?", "?"]):
            del chain.sides[-1], chain.relations[-1]
        while [r"\dots"] in chain.sides[1:-1]:
            skipped = chain.sides.index([Token(r"\dots")], 1)
            del chain.sides[skipped], chain.relations[skipped - (chain.relations[skipped] != "=")]
        if chain.relations:
            yield _chain(chain, names)


def _chain(chain: Written, names: Names) -> Chain:
    endless = [
        place
        for place, side in enumerate(chain.sides)
        if len(side) == 2 and side[0][0].isdigit() and side[1] == r"\dots"
    ]
    chain.sides[-1] = _unnumbered(chain.sides[-1])
    sides = [_side(side[:1] if place in endless else side, names) for place, side in enumerate(chain.sides)]
    return Chain(
        tuple(sides),
        tuple(map(str, chain.relations)),
        tuple(token.line for token in (*(chain.sides[0] or chain.relations)[:1], *chain.relations)),
        tuple(chain.said),
        tuple(endless),
        frozenset(str(token) for side in chain.sides for token in side if token in COMMANDS),
    )


def _unnumbered(side: list[Token]) -> list[Token]:
    """Without an equation's number that was typed by hand after a formula."""
    numbered = len(side) > 3 and side[-3] == "(" and side[-3].spaced and side[-2][0] in "123456789" and side[-1] == ")"
    return side[:-3] if numbered and r"\Pr" in side and side[-4] in (")", "}") else side


def _side(tokens: list[Token], names: Names) -> Term:
    try:
        _within_limits(tokens)
        try:
            tree = _parsed(tokens)
        except InputError:
            tree = _parsed(_with_named_events(tokens))
        term = Events(names).quantity(tree)
    except InputError as refusal:
        return unread(refusal.message)
    except RecursionError:
        return unread("the formula is nested too deeply")
    return unread(UNCLEAR) if DOTS in walk(term) else term


def _within_limits(tokens: list[Token]) -> None:
    if not tokens:
        raise InputError("a side of the relation is missing")
    if len(tokens) > MOST_TOKENS:
        raise InputError(f"a side has more than {MOST_TOKENS} signs")
    if cause := next(filter(None, map(_CAUSES.get, tokens)), None):
        raise InputError(cause)
    _balanced(tokens)


def _depth(tokens: list[Token]) -> int:
    """How many brackets are left open."""
    depth = 0
    for token in tokens:
        depth += nesting(token)
        if depth > MOST_DEPTH:
            raise InputError(f"brackets are nested more than {MOST_DEPTH} deep", token.line)
    return depth


def _balanced(tokens: list[Token]) -> None:
    if depth := _depth(tokens):
        raise InputError("a bracket is not closed" if depth > 0 else "a bracket closes that was not opened")


def _parsed(tokens: list[Token]) -> Node:
    text = " ".join(tokens)
    try:
        return _tree(text)
    except UnexpectedInput as fault:
        found = getattr(fault, "token", None)
        if found is not None and found.type == "$END":
            raise InputError(f"the formula breaks off after {written(tokens[-1:])}") from None
        raise InputError(f"{text[fault.pos_in_stream :].split()[0]} is not expected here") from None


@lru_cache(maxsize=512)
def _tree(text: str) -> Node:
    """A document repeats its sides, and a class its formulas."""
    return parser("latex").parse(text)


def _with_named_events(tokens: list[Token]) -> list[Token]:
    """Whatever stands on one side of a probability's bar, and is not in the grammar, is the name of an event."""
    found: list[Token] = []
    place = 0
    while place < len(tokens):
        found.append(tokens[place])
        place += 1
        if found[-2:] == [r"\Pr", "("]:
            end = closing(tokens, place - 1)
            inner = tokens[place:end]
            if inner.count(Token(r"\mid")) > 1:
                raise InputError("a probability has two bars")
            bar = inner.index(Token(r"\mid")) if r"\mid" in inner else len(inner)
            found += [*_readable(inner[:bar]), *inner[bar : bar + 1], *_readable(inner[bar + 1 :])]
            place = end
    return found


def _readable(tokens: list[Token]) -> list[Token]:
    try:
        if tokens:
            _parsed([Token("("), *tokens, Token(")")])
    except InputError:
        words = (token.words or token.replace(r"\neg", "not").removeprefix("\\") for token in tokens)
        return [tokens[0].saying(" ".join(words))]
    return tokens
