"""The values that a declaration, a distribution or a table lists."""

from __future__ import annotations

from collections.abc import Sequence

from symprob.syntax.constants import simplest
from symprob.syntax.trees import (
    Node,
    braced,
    descendants,
    inside,
    is_name,
    items,
    refusal,
    touching,
)
from symprob.syntax.typer import Typer
from symprob.terms.nodes import Label, Term
from symprob.terms.statements import Value


def listed_values(typer: Typer, nodes: Sequence[Node]) -> tuple[Term, ...]:
    """The values that a declaration lists. A name is a label, unless its neighbours are formulas: `{-a, a}`."""
    formulas = [node for node in nodes if node.children and node.kind != "span"]
    for node in formulas:
        if node.kind == "sum" and node.children[1].text == "-" and touching(*node.children[:2]):
            left, right = node.children[0], node.children[2]
            if left.kind == right.kind or len(typer.text(left)) > 1:
                raise refusal(node, typer.hyphen(left, right))
        if node.kind == "product" and _is_phrase(node.children):
            raise refusal(node, f'a value like this needs quotes. Write `"{typer.text(node)}"`')
    symbols = {token.text for node in formulas for token in descendants(node) if token.kind == "NAME"}

    def one(node: Node) -> Term:
        if node.kind == "QUOTED":
            return Label(typer.name(node).name)
        if node.kind == "NAME" and node.text not in symbols:
            name = typer.name(node)
            if not (name.index or name.name in typer.scope.bindings or name.name in typer.scope.definitions):
                return Label(name.name)
        return typer.number(node)

    return typer.each(nodes, one)


def _is_phrase(factors: Sequence[Node]) -> bool:
    """`very good` and `10 years` are, and `2 a` is not."""
    words = all(factor.kind in ("NAME", "NUMBER") for factor in factors)
    return words and (factors[0].kind == "NAME" or len(factors[-1].text) > 1)


def plain_value(typer: Typer, term: Term, node: Node) -> Value | None:
    """None if it has a symbol in it."""
    if isinstance(term, Label):
        return term.name
    return None if (value := typer.constant(term, node)) is None else simplest(value)


def declared_set(node: Node) -> tuple[list[Node], Node] | None:
    """The names and the set of `X, Y in {0, 1}`."""
    final = node.children[-1] if node.kind == "list" else node
    if final.kind != "comparison" or len(final.children) != 3 or final.children[1].kind != "IN":
        return None
    names, members = [*items(node)[:-1], final.children[0]], final.children[2]
    fitting = all(is_name(name) or name.kind == "span" for name in names)
    return (names, members) if fitting and (braced(members) or members.kind == "span") else None


def set_members(node: Node) -> list[Node]:
    if node.kind == "weights":
        return [weight.children[0] for weight in node.children[1:-1]]
    return items(inside(node)) if node.kind == "bracket" else [node]
