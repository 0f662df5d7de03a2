"""`counts` and `joint` tables."""

from __future__ import annotations

from collections.abc import Sequence

from symprob.syntax.trees import Node, items, refusal
from symprob.syntax.typer import Typer
from symprob.syntax.values import listed_values, plain_value
from symprob.syntax.vocabulary import TOTALS
from symprob.terms.nodes import Term, Variable
from symprob.terms.statements import Joint, Value


def written_table(typer: Typer, table: Node) -> Joint:
    word, heading, *lines = table.children
    variables = tuple(Variable(typer.name(node).name) for node in items(heading))
    if len(variables) > 2 or len(set(variables)) < len(variables):
        raise refusal(heading, f"a table has one variable for its rows and one for its columns: `{word} Sex, Grade`")
    if len(lines) < len(variables):
        raise refusal(word, "this table has no rows")
    if len(variables) == 1 and len(lines) == 2 and lines[1].children[0].kind == "NUMBER":
        raise refusal(
            lines[0], f"this could run across or down. Write `{variables[0].name} ~ {{value: probability, ...}}`"
        )
    columns: list[tuple[Value, ...]] = [()]
    if len(variables) == 2:
        columns = [(value,) for value in _headings(typer, lines.pop(0).children)]
    for line in lines:
        if (found := len(line.children) - 1) != len(columns):
            raise refusal(
                line,
                f"this row needs a name and {len(columns)} number{'s' * (len(columns) > 1)}, and has {found}. "
                "Spaces part the cells, so quote a name and bracket a formula that has spaces in it",
            )
    rows = _headings(typer, [line.children[0] for line in lines])
    weights = tuple(_weight(typer, cell) for line in lines for cell in line.children[1:])
    if all(typer.constant(weight, word) == 0 for weight in weights):
        raise refusal(word, "every cell of this table is 0")
    return Joint(word.text.lower(), variables, tuple((row, *column) for row in rows for column in columns), weights)


def _headings(typer: Typer, nodes: Sequence[Node]) -> list[Value]:
    found: dict[Value, None] = {}
    for node, term in zip(nodes, listed_values(typer, nodes), strict=True):
        value, text = plain_value(typer, term, node), typer.text(node)
        if value is None:
            raise refusal(node, f'a row or column is headed by a name or a number. Write `"{text}"`')
        if value in found:
            raise refusal(node, f"`{text}` heads two rows or columns. Name each once")
        if node.kind == "NAME" and node.text.lower() in TOTALS:
            raise refusal(node, f'a table has no totals. Remove them, or write `"{text}"` if this is a value')
        found[value] = None
    return list(found)


def _weight(typer: Typer, cell: Node) -> Term:
    weight = typer.number(cell)
    if (typer.constant(weight, cell) or 0) < 0:
        raise refusal(cell, "a cell of a table cannot be negative")
    return weight
