"""The facts of a problem, as a textbook states them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby, pairwise

from symprob.layout.blocks import Block, Grid, Paragraph
from symprob.terms.build import ZERO, value_term
from symprob.terms.nodes import Term
from symprob.terms.problem import Fact
from symprob.terms.spelling import plain
from symprob.terms.statements import Joint, Value
from symprob.terms.wording import Phrase, Text

MOST_FROM_A_LINE = 12
"""A line that is repeated over a longer range shows only its first two facts and its last."""
MOST_COMPARED = 200
WHOLE_NUMBER = re.compile(r"(?<![0-9.])([0-9]{1,18})(?![0-9]|\.[0-9])")

CELLS = {"counts": Phrase("count", "частота", "频数"), "joint": Phrase("probability", "вероятность", "概率")}
HEADINGS = {
    "counts": Phrase(
        "Counts by {rows} (rows) and {columns} (columns):",
        "Частоты: {rows} по строкам, {columns} по столбцам.",
        "频数表（行为 {rows}，列为 {columns}）：",
    ),
    "joint": Phrase(
        "Joint probabilities of {rows} (rows) and {columns} (columns):",
        "Совместное распределение: {rows} по строкам, {columns} по столбцам.",
        "联合分布（行为 {rows}，列为 {columns}）：",
    ),
}


def stated(facts: Iterable[Fact], lang: str) -> tuple[tuple[Text, ...], tuple[Block, ...]]:
    """The facts that fit in a line of text, and the tables."""
    texts: list[Text] = []
    tables: list[Block] = []
    for _, group in groupby((fact for fact in facts if not fact.implied), key=lambda fact: fact.line):
        line: list[Text] = []
        statements = [fact.statement for fact in group]
        for statement in statements:
            if isinstance(statement, Joint) and not statement.file:
                tables += _table(statement, lang)
            else:
                line.append((statement,))
        texts += [*line[:2], ("…",), line[-1]] if _repeated(statements) else line
    return tuple(texts), tuple(tables)


def _repeated(statements: list[Term]) -> bool:
    """Whether a reader can tell the rest from the first two: they differ only in whole numbers that step evenly."""
    if len(statements) <= MOST_FROM_A_LINE:
        return False
    sample = statements[:: 1 + len(statements) // MOST_COMPARED]
    pieces = [WHOLE_NUMBER.split(plain(statement)) for statement in sample]
    if any(each[::2] != pieces[0][::2] for each in pieces):
        return False
    numbers = zip(*(map(int, each[1::2]) for each in pieces), strict=True)
    return all(len({b - a for a, b in pairwise(column)}) == 1 for column in numbers)


def _table(table: Joint, lang: str) -> tuple[Block, ...]:
    if len(table.variables) == 1:
        entries = ((_value(value), (weight,)) for (value,), weight in zip(table.rows, table.weights, strict=True))
        return (Grid((((table.variables[0],), CELLS[table.kind]().text(lang)), *entries)),)
    cells = dict(zip(table.rows, table.weights, strict=True))
    rows, columns = (list(dict.fromkeys(values)) for values in zip(*table.rows, strict=True))
    header = ((), *map(_value, columns))
    body = [(_value(row), *((cells.get((row, column), ZERO),) for column in columns)) for row in rows]
    heading = HEADINGS[table.kind](rows=table.variables[0], columns=table.variables[1])
    return Paragraph(heading.text(lang)), Grid((header, *body))


def _value(value: Value | None) -> Text:
    return () if value is None else (value_term(value),)
