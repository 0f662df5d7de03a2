"""The post-lexer: it joins lines into statements, and settles all that depends on a token's neighbours."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from symprob.syntax.commas import Commas
from symprob.syntax.grammar import lexed
from symprob.syntax.keywords import mark_opening, mark_words
from symprob.syntax.limits import MOST_BRACKETS
from symprob.syntax.trees import Node, refusal, retyped, touching
from symprob.syntax.vocabulary import CALLED, PROBABILITIES

PAIRS = {"(": ")", "[": "]", "{": "}"}
LATEX = {"Pr": "P", "mid": "|", "cap": "and", "cup": "or", "neg": "not", "overline": "not", "frac": "/", "cdot": "*"}
Statement = list[Node]


def statements_of(text: str) -> list[Statement]:
    """Each as the tokens that the grammar expects."""
    statements = list(_with_tables(_continued(lexed(text))))
    commas, inherited = Commas(), set[str]()
    for number, part in enumerate(_parts(statements)):
        names = inherited | _used_alone(part)
        if not number:
            inherited = names
        for statement in part:
            mark_words(statement)
            _mark_brackets(statement, names)
            commas.settle(statement)
    commas.finish()
    return statements


def _continued(lines: list[Statement]) -> Iterator[Statement]:
    """A line that starts with a relation continues a `check`; a comma carries a set or a network over the line end."""
    statement: Statement = []
    braces = 0
    for line in lines:
        opening = statement[0].text.lower() if statement else ""
        if (opening == "check" and line[0].kind == "RELATION") or (
            statement and statement[-1].text == "," and (braces > 0 or opening == "network")
        ):
            statement += line
        else:
            if statement:
                yield statement
            statement, braces = line, 0
        if line[-1].text == ",":
            braces += sum((token.text == "{") - (token.text == "}") for token in line)
    if statement:
        yield statement


def _with_tables(statements: Iterator[Statement]) -> Iterator[Statement]:
    """A table's lines become one statement, whose cells are parted by spaces outside brackets."""
    for statement in statements:
        mark_opening(statement)
        if statement[0].kind == "TABLE":
            for row in statements:
                statement.append(retyped(row[0], "_ROW", ""))
                if len(row) == 1 and row[0].text.lower() == "end":
                    statement.append(retyped(row[0], "_TABLE_END"))
                    break
                statement += _cells(row)
            else:
                raise refusal(statement[0], "this table never ends. Write `end` on a line after its last row")
        yield statement


def _cells(row: Statement) -> Iterator[Node]:
    depth = 0
    yield row[0]
    for before, token in pairwise(row):
        depth += (before.kind == "OPEN") - (before.kind == "CLOSE")
        if not depth and not touching(before, token):
            yield retyped(token, "_CELL", "")
        yield token


def _parts(statements: list[Statement]) -> list[list[Statement]]:
    parts: list[list[Statement]] = [[]]
    for statement in statements:
        if statement[0].kind == "_PART":
            parts.append([])
        else:
            parts[-1].append(statement)
    return parts


def _used_alone(part: list[Statement]) -> set[str]:
    """The names of functions that also stand with no bracket after them, other than to name an argument."""
    names = set()
    for statement in part:
        for place, token in enumerate(statement):
            if token.kind == "NAME" and (token.text in CALLED or "_" in token.text):
                after = statement[place + 1].text if place + 1 < len(statement) else ""
                if after not in PAIRS and not (after == "=" and place and statement[place - 1].text in ("(", ",")):
                    names.add(token.text)
    return names


def _mark_brackets(statement: Statement, used_alone: set[str]) -> None:
    """Matches the brackets, and decides what the name before each one is."""
    opened: list[int] = []
    for place, token in enumerate(statement):
        if token.kind == "OPEN":
            opened.append(place)
            if len(opened) > MOST_BRACKETS:
                raise refusal(token, f"brackets are nested deeper than the limit of {MOST_BRACKETS}")
        elif token.kind == "CLOSE":
            if not opened:
                raise refusal(token, f"this `{token}` closes nothing. Remove it, or add its opening bracket")
            start = opened.pop()
            if (closing := PAIRS[statement[start].text]) != token.text:
                raise refusal(token, f"`{statement[start]}` is closed by `{token}`. Write `{closing}`")
            if start and statement[start - 1].kind == "NAME":
                statement[start - 1].kind = _before_bracket(statement, start, place, used_alone)
        elif token.text == "\\" and place + 1 < len(statement) and statement[place + 1].text in LATEX:
            if touching(token, command := statement[place + 1]):
                raise refusal(
                    token, f"a problem is plain text, not LaTeX. Write `{LATEX[command.text]}` for `\\{command}`"
                )
        elif token.kind == "STRAY" and token.text[0] in '"“”„«»':
            raise refusal(token, 'this quote is never closed. End the name with `"`')
    if opened:
        token = statement[opened[-1]]
        within = ", and part its items by commas, with a point in decimals" * (token.text == "{")
        raise refusal(token, f"this `{token}` is never closed. Add `{PAIRS[token.text]}`{within}")


def _before_bracket(statement: Statement, start: int, end: int, used_alone: set[str]) -> str:
    """Whether a name is called, takes an index, or is a factor."""
    token, bracket = statement[start - 1], statement[start]
    name = token.text
    if start > 1 and statement[start - 2].kind in ("_FOLLOWS", "IID"):
        return "NAME"
    stem, _, index = name.partition("_")
    conditioned = stem != name and stem != "p" and stem in PROBABILITIES
    if name.endswith("_"):
        follows = end + 1 < len(statement) and statement[end + 1].kind == "OPEN"
        return "CONDITIONED" if conditioned and not index and follows else "STEM"
    if name not in CALLED:
        return "FUNCTION" if conditioned and name not in used_alone else "NAME"
    within = statement[start + 1 : end]
    if name == "beta":
        return "FUNCTION" if any(inner.kind == "_COMMA" for inner in within) else "NAME"
    if name == "p":
        numeric = within and within[0].kind == "NUMBER" and all(inner.kind != "RELATION" for inner in within)
        return "NAME" if numeric or name in used_alone else "FUNCTION"
    if name not in used_alone or name in PROBABILITIES or bracket.text != "(":
        return "FUNCTION"
    if name == "gamma" and touching(token, bracket):
        raise refusal(
            token,
            "`gamma` is a symbol here, so this could be a product or the gamma function. "
            "Write `gamma * (...)` for the product, or `Γ(...)` for the function",
        )
    constant = name == "E" and all(inner.kind != "NAME" or inner.text == name for inner in within)
    return "NAME" if constant or not touching(token, bracket) else "FUNCTION"
