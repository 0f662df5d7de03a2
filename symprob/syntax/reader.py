"""From the text of a problem to its terms."""

from __future__ import annotations

from pathlib import Path

from symprob.syntax.grammar import Misplaced, parsed
from symprob.syntax.limits import MOST_WRITTEN
from symprob.syntax.parts import PartReader
from symprob.syntax.scope import Scope
from symprob.syntax.sources import Sources
from symprob.syntax.text import plain, unified
from symprob.syntax.tokens import statements_of
from symprob.syntax.trees import Node, refusal
from symprob.syntax.typer import Typer
from symprob.terms.errors import InputError
from symprob.terms.problem import Notation, Part, Problem


def read_problem(text: str, folder: Path | None = None) -> Problem:
    """Files that the problem names are looked for in the folder; without one, none is read. Raises InputError."""
    text = unified(text)
    try:
        return _problem(plain(text), folder)
    except InputError as fault:
        lines = text.split("\n")
        source = lines[fault.line - 1] if 0 < fault.line <= len(lines) else ""
        raise InputError(fault.message.removesuffix("."), fault.line, fault.column, source) from None


def _trees(text: str) -> list[Node]:
    trees = []
    for statement in statements_of(text):
        try:
            trees.append(parsed(statement))
        except Misplaced as fault:
            from symprob.syntax.complaints import complaint

            raise complaint(statement, fault, text) from None
    return trees


def _problem(text: str, folder: Path | None) -> Problem:
    sections: dict[str, list[Node]] = {"": []}
    section = sections[""]
    for statement in _trees(text):
        if statement.kind != "part":
            section.append(statement)
        elif (title := statement.children[0].text) in sections:
            raise refusal(statement, f"there is already a part `{title}`. Give each part its own name")
        else:
            section = sections[title] = []
    common = sections[""]
    if len(common) * (len(sections) - 1) > MOST_WRITTEN:
        raise refusal(common[0], f"together, the parts inherit more than the limit of {MOST_WRITTEN:,} lines")
    if len(sections) > 1 and all(statement.kind == "fact" for statement in common):
        # These facts may use names that only the parts declare, so they are not read alone.
        del sections[""]
    parts: list[Part] = []
    sources = Sources(folder)
    typer = Typer(text)
    for name, own in sections.items():
        typer.scope, typer.written = Scope(), 0
        parts.append(PartReader(typer, sources).read(name, common if name else [], own))
    if common and "" not in sections:
        parts.insert(0, Part("", parts[0].facts[: parts[0].inherited], ()))
    return Problem(tuple(parts), _notation(typer.spellings))


def _notation(spellings: dict[tuple[str, str], int]) -> Notation:
    """The commonest way in which each thing was written, or the first among equals."""
    usual: dict[str, str] = {}
    for meaning, sign in sorted(spellings, key=spellings.__getitem__, reverse=True):
        usual.setdefault(meaning, sign)
    return Notation(usual.get("not", ""), usual.get("and", ""), usual.get("or", ""), usual.get("decimal") == ",")
