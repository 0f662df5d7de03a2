"""grammar/language.lark at work: text to tokens, and a statement's tokens to its tree."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

from lark import Lark, Token, Tree, UnexpectedToken

from symprob.syntax.parsers import parser
from symprob.syntax.trees import Node, tree

Shape = tuple[tuple[str, Callable[[list[Node]], Sequence[Node]]], ...]
"""A tree's rules from the leaves up, each with what picks its children from the tokens and the rules before it."""


class Misplaced(Exception):
    """The grammar does not allow the token at this place in a statement, but only the kinds `expected`."""

    def __init__(self, place: int, expected: set[str]) -> None:
        self.place, self.expected = place, expected


def _language() -> Lark:
    return parser("language", lexer="basic", maybe_placeholders=False)


@cache
def _token() -> re.Pattern[str]:
    """The terminals in Lark's order, as one expression, which is several times as fast as Lark's lexer."""
    terminals = sorted(
        _language().terminals, key=lambda t: (-t.priority, -t.pattern.max_width, -len(t.pattern.value), t.name)
    )
    # With the name at the end, `re` passes over an alternative by its first character.
    choices = "|".join(f"(?:{terminal.pattern.to_regexp()})(?P<{terminal.name}>)" for terminal in terminals)
    return re.compile(rf'[ \t]*+(?:#.*)?+()(?:{choices}|(?:".*|.)(?P<STRAY>))')


def lexed(text: str) -> list[list[Node]]:
    """The tokens between each line end or `;` and the next. STRAY is a meaningless character, or an open quote."""
    statements: list[list[Node]] = []
    statement: list[Node] = []
    line, margin = 1, -1
    for found in _token().finditer(text := f"{text}\n"):
        kind, start, end = found.lastgroup or "", found.start(1), found.end()
        if kind != "_END":
            statement.append(Node(kind, text[start:end], start, end, line, start - margin))
            continue
        if statement and statement[-1].text == ".":
            statement.pop()
        if statement:
            statements.append(statement)
            statement = []
        if text[start] == "\n":
            line, margin = line + 1, start
    return statements


def parsed(statement: list[Node]) -> Node:
    """Raises Misplaced."""
    nodes = statement.copy()
    for kind, children in _shape(tuple([token.kind for token in statement])):
        nodes.append(tree(kind, children(nodes)))
    return nodes[-1]


@lru_cache(maxsize=1024)
def _shape(kinds: tuple[str, ...]) -> Shape:
    """The kinds of the tokens alone decide a statement's tree, and most statements are shaped like another."""
    parsing: Any = _language().parse_interactive()
    for place, kind in enumerate((*kinds, "_END")):
        try:
            parsing.feed_token(Token(kind, "", place))
        except UnexpectedToken:
            raise Misplaced(place, parsing.accepts()) from None
    rules = list(parsing.feed_eof().iter_subtrees())
    numbers = {id(rule): number for number, rule in enumerate(rules, len(kinds))}

    def picker(rule: Tree[Token]) -> Callable[[list[Node]], Sequence[Node]]:
        places = [numbers[id(child)] if isinstance(child, Tree) else child.start_pos or 0 for child in rule.children]
        return itemgetter(*places) if len(places) > 1 else itemgetter(slice(places[0], places[0] + 1))

    return tuple((str(rule.data), picker(rule)) for rule in rules)
