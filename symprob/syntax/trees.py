"""The untyped tree that the grammar gives: its shape, its places in the text, and errors that point at them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct

from symprob.terms.errors import InputError


class Node(Struct, eq=False, gc=False):
    """A rule of grammar/language.lark, in lower case and with children, or a token, in capitals and with text."""

    kind: str
    text: str
    start: int
    end: int
    line: int
    column: int
    children: Sequence[Node] = ()

    def __str__(self) -> str:
        return self.text


def tree(kind: str, children: Sequence[Node]) -> Node:
    head = children[0]
    return Node(kind, "", head.start, children[-1].end, head.line, head.column, children)


def retyped(token: Node, kind: str, text: str | None = None) -> Node:
    """Another token in the same place."""
    return Node(kind, token.text if text is None else text, token.start, token.end, token.line, token.column)


def first(node: Node) -> Node:
    while node.children:
        node = node.children[0]
    return node


def last(node: Node) -> Node:
    while node.children:
        node = node.children[-1]
    return node


def descendants(node: Node) -> Iterator[Node]:
    """The node and all beneath it, from left to right."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += node.children[::-1]


def items(node: Node) -> list[Node]:
    """The members of a comma list, which may be just one."""
    return list(node.children) if node.kind == "list" else [node]


def inside(bracket: Node) -> Node:
    return bracket.children[1]


def bare(node: Node) -> Node:
    """The node without the round or square brackets around it."""
    while node.kind == "bracket" and not braced(node):
        node = inside(node)
    return node


def braced(node: Node) -> bool:
    return node.kind == "bracket" and node.children[0].text == "{"


def sides(node: Node) -> tuple[Node, Node | None]:
    """What stands before the bar, and what after."""
    return (node.children[0], node.children[1]) if node.kind == "conditional" else (node, None)


def is_name(node: Node) -> bool:
    return node.kind in ("NAME", "QUOTED", "indexed")


def touching(left: Node, right: Node) -> bool:
    """Whether no space parts them."""
    return left.end == right.start


def clipped(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:40]} … {text[-15:]}"


def refusal(node: Node, message: str) -> InputError:
    """The reader adds the text of the line."""
    return InputError(message, node.line, node.column)
