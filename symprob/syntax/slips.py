"""Names that are probably slips of the pen, which shows only once a whole part has been read."""

from __future__ import annotations

import re
import unicodedata

from symprob.syntax.scope import Scope
from symprob.syntax.trees import refusal

_LETTER = re.compile(r"[^\W\d_](?:_?\d+)?")
_LOOK_ALIKES = str.maketrans("АВЕКМНОРСТХУІЈЅΑΒΕΖΗΙΚΜΝΟΡΤΥΧаеорсухіјѕο", "ABEKMHOPCTXYIJSABEZHIKMNOPTYXaeopcyxijso")


def refuse_slips(scope: Scope) -> None:
    doubted = {token.start for _, token, _ in scope.doubts}
    for name, token, message in scope.doubts:
        if doubted.issuperset(scope.symbols[name]):
            raise refusal(token, message)
    for label, owner in scope.chosen.items():
        if label in scope.events:
            raise refusal(scope.events[label], f"`{label}` is a value of `{owner}`. Write `{owner} = {label}`")
    if scope.exponentials and "e" in scope.symbols:
        raise refusal(
            next(iter(scope.symbols["e"].values())),
            f"`e` is a symbol here, and Euler's number on line {scope.exponentials[0].line}. "
            "Write `exp(1)` for the number, or give the symbol another name",
        )
    _refuse_twins(scope)
    _refuse_run_together(scope)


def _refuse_twins(scope: Scope) -> None:
    seen: dict[str, str] = {}
    for name, token in scope.events.items():
        if name in scope.declared:
            continue
        for key in (name.casefold(), name.translate(_LOOK_ALIKES).casefold()):
            other = seen.setdefault(key, name)
            if other != name and not scope.listed.issuperset((name, other)):
                line, difference = scope.events[other].line, _difference(name, other)
                raise refusal(
                    token,
                    f"`{name}` and `{other}` (line {line}) differ only in {difference}. "
                    f'For one event spell both alike; for two, quote one: `"{name}"`',
                )


def _difference(name: str, other: str) -> str:
    if name.casefold() == other.casefold():
        return "letter case"
    pairs = [(a, b) for a, b in zip(name, other, strict=False) if a.casefold() != b.casefold()]
    scripts = (f"{unicodedata.name(letter, 'other').split()[0].title()} `{letter}`" for letter in pairs[0])
    return f"look-alike letters ({', '.join(scripts)})"


def _refuse_run_together(scope: Scope) -> None:
    """`AB` and `A1A2`, where each letter with its index is an event too."""
    for name, token in scope.events.items():
        pieces = _LETTER.findall(name) if name not in scope.declared and name not in scope.listed else []
        spelt = len(set(pieces)) > 1 and "".join(pieces) == name and name.lower() != name.upper()
        if spelt and all(piece in scope.events or piece in scope.definitions for piece in pieces):
            raise refusal(
                token,
                f"`{name}` could be one event or several that all happen. "
                f'Write `{" and ".join(pieces)}`, or `"{name}"` for an event of its own',
            )
