"""From the text of a problem to its terms."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Any

from lark import UnexpectedToken

from symprob.syntax.limits import MOST_WRITTEN
from symprob.syntax.parsers import parser
from symprob.syntax.parts import PartReader
from symprob.syntax.scope import Scope
from symprob.syntax.sources import Sources
from symprob.syntax.text import plain, unified
from symprob.syntax.tokens import Statements
from symprob.syntax.trees import Node, refusal
from symprob.syntax.typer import Typer
from symprob.terms.errors import InputError
from symprob.terms.problem import Notation, Part, Problem

OPTIONS: dict[str, Any] = {"lexer": "basic", "postlex": Statements(), "maybe_placeholders": False}


def read_problem(text: str, folder: Path | None = None) -> Problem:
    """Files that the problem names are looked for in the folder; without one, none is read. Raises InputError."""
    text = unified(text)
    try:
        return _problem(plain(text), folder)
    except InputError as fault:
        lines = text.split("\n")
        source = lines[fault.line - 1] if 0 < fault.line <= len(lines) else ""
        raise InputError(fault.message.removesuffix("."), fault.line, fault.column, source) from None


def _statements(text: str) -> list[Node]:
    try:
        return list(parser("language", **OPTIONS).parse(f"{text}\n").children)
    except UnexpectedToken as fault:
        from symprob.syntax.complaints import complaint

        raise complaint(fault, text.split("\n")[fault.line - 1]) from None


def _problem(text: str, folder: Path | None) -> Problem:
    sections: dict[str, list[Node]] = {"": []}
    section = sections[""]
    for statement in _statements(text):
        if statement.data != "part":
            section.append(statement)
        elif (title := statement.children[0].value) in sections:
            raise refusal(statement, f"there is already a part `{title}`. Give each part its own name")
        else:
            section = sections[title] = []
    common = sections[""]
    if len(common) * (len(sections) - 1) > MOST_WRITTEN:
        raise refusal(common[0], f"together, the parts inherit more than the limit of {MOST_WRITTEN:,} lines")
    if len(sections) > 1 and all(statement.data == "fact" for statement in common):
        # These facts may use names that only the parts declare, so they are not read alone.
        del sections[""]
    parts: list[Part] = []
    sources = Sources(folder)
    spellings = Counter[tuple[str, str]]()
    typer = Typer(text)
    for name, own in sections.items():
        typer.scope, typer.written = Scope(), 0
        parts.append(PartReader(typer, sources).read(name, common if name else [], own))
        spellings.update(typer.scope.spellings)
    if common and "" not in sections:
        parts.insert(0, Part("", parts[0].facts[: parts[0].inherited], ()))
    return Problem(tuple(parts), notation(spellings))


def notation(spellings: Counter[tuple[str, str]]) -> Notation:
    """The commonest way in which each thing was written."""
    usual = {meaning: sign for (meaning, sign), _ in reversed(spellings.most_common())}
    return Notation(usual.get("not", ""), usual.get("and", ""), usual.get("or", ""), usual.get("decimal") == ",")
