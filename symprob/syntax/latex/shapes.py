"""Looking into the parser's trees."""

from __future__ import annotations

import json
from typing import Any

from lark import Token, Tree

Node = Tree[Any]


def parts(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree)]


def bare(node: Node) -> Node:
    """Without braces that only group."""
    while node.data in ("group", "argument", "members", "start") and len(node.children) == 1:
        node = node.children[0]
    return node


def scripts(node: Node) -> tuple[Node, list[tuple[str, Node | None]]]:
    """The base, and its marks in order: `_` or `^` with an argument, or a prime, `!` or `%` without."""
    marks: list[tuple[str, Node | None]] = []
    while node.data == "scripted":
        node, script = node.children
        marks.insert(0, mark(script))
    return node, marks


def mark(script: Node) -> tuple[str, Node | None]:
    return str(script.children[0]), bare(script.children[1]) if len(script.children) > 1 else None


def leaf(node: Node | None) -> str:
    """The text of a lone name, number or run of words; otherwise nothing."""
    if node is None or (node := bare(node)).data not in ("name", "number", "words"):
        return ""
    return str(json.loads(str(node.children[0]))).strip() if node.data == "words" else str(node.children[0])


_FORMS = {
    "members": ", ",
    "either": " or ",
    "both": " and ",
    "times": "*",
    "divided": "/",
    "fraction": "/",
    "conditional": "|",
}
_AROUND = {"brackets": "({})", "set": "{{{}}}", "absolute": "|{}|", "complement": "not {}", "dots": "..."}


def transcript(node: Node | Token | None) -> str:
    """A name for what is not looked into: the same text for the same tree."""
    if not isinstance(node, Tree):
        return str(node or "").removeprefix("\\")
    if text := leaf(node):
        return text
    pieces = [transcript(child) for child in node.children]
    spaced = node.data == "comparison" or (node.data == "beside" and any(len(p) > 2 and "_" not in p for p in pieces))
    return _AROUND.get(node.data, "{}").format(_FORMS.get(node.data, " " * spaced).join(pieces))
