"""The untyped tree that a grammar gives: its shape, its places in the text, and errors that point at them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from lark import Token, Tree

from symprob.terms.errors import InputError

Node = Any
"""A Tree, named after its rule in grammar/language.lark, or a Token."""


def kind(node: Node) -> str:
    """The rule's name, in lower case, or the terminal's, in capitals."""
    name: str = node.type if isinstance(node, Token) else node.data
    return name


def first(node: Node) -> Token:
    while isinstance(node, Tree):
        node = node.children[0]
    token: Token = node
    return token


def last(node: Node) -> Token:
    while isinstance(node, Tree):
        node = node.children[-1]
    token: Token = node
    return token


def descendants(node: Node) -> Iterator[Node]:
    """The node and all beneath it, from left to right."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, Tree):
            stack += reversed(node.children)


def items(node: Node) -> list[Node]:
    """The members of a comma list, which may be just one."""
    return list(node.children) if kind(node) == "list" else [node]


def inside(bracket: Node) -> Node:
    return bracket.children[1]


def bare(node: Node) -> Node:
    """The node without the round or square brackets around it."""
    while kind(node) == "bracket" and not braced(node):
        node = inside(node)
    return node


def braced(node: Node) -> bool:
    return kind(node) == "bracket" and node.children[0] == "{"


def sides(node: Node) -> tuple[Node, Node | None]:
    """What stands before the bar, and what after."""
    return (node.children[0], node.children[1]) if kind(node) == "conditional" else (node, None)


def is_name(node: Node) -> bool:
    return kind(node) in ("NAME", "QUOTED", "indexed")


def touching(left: Node, right: Node) -> bool:
    """Whether no space parts them."""
    return last(left).end_pos == first(right).start_pos


def retyped(token: Token, terminal: str, text: str | None = None) -> Token:
    """Another token in the same place."""
    return Token.new_borrow_pos(terminal, str(token) if text is None else text, token)


def clipped(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:40]} … {text[-15:]}"


def refusal(node: Node, message: str) -> InputError:
    """The reader adds the text of the line."""
    token = first(node)
    return InputError(message, token.line or 0, token.column or 0)
