"""Names that are probably slips of the pen, which shows only once a whole part has been read."""

from __future__ import annotations

import unicodedata

from symprob.syntax.scope import Scope
from symprob.syntax.trees import refusal

_LOOK_ALIKES = str.maketrans("АВЕКМНОРСТХУІЈЅΑΒΕΖΗΙΚΜΝΟΡΤΥΧаеорсухіјѕο", "ABEKMHOPCTXYIJSABEZHIKMNOPTYXaeopcyxijso")


def refuse_slips(scope: Scope) -> None:
    doubted = {token.start_pos for token, _ in scope.doubts}
    for token, message in scope.doubts:
        uses = next((uses for uses in scope.symbols.values() if token.start_pos in uses), {})
        if doubted.issuperset(uses):
            raise refusal(token, message)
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
                raise refusal(
                    token,
                    f"`{name}` and `{other}` (line {scope.events[other].line}) differ only in {_difference(name, other)}. "
                    f'For one event spell both alike; for two, quote one: `"{name}"`',
                )


def _difference(name: str, other: str) -> str:
    if name.casefold() == other.casefold():
        return "letter case"
    pairs = [(a, b) for a, b in zip(name, other, strict=False) if a.casefold() != b.casefold()]
    scripts = (f"{unicodedata.name(letter, 'other').split()[0].title()} `{letter}`" for letter in pairs[0])
    return f"look-alike letters ({', '.join(scripts)})"


def _refuse_run_together(scope: Scope) -> None:
    for name, token in scope.events.items():
        if 1 < len(name) <= 40 and name not in scope.declared and name not in scope.listed:
            pieces = _pieces(name, scope)
            if len(set(pieces)) > 1:
                raise refusal(
                    token,
                    f"`{name}` could be one event or several that all happen. "
                    f'Write `{" and ".join(pieces)}`, or `"{name}"` for an event of its own',
                )


def _pieces(name: str, scope: Scope) -> tuple[str, ...]:
    """Other events whose names spell this one, if there are such."""
    reached: dict[int, tuple[str, ...]] = {0: ()}
    for start in range(len(name)):
        if start in reached:
            for end in range(start + 1, len(name) + bool(start)):
                if name[start:end] in scope.events or name[start:end] in scope.definitions:
                    reached.setdefault(end, (*reached[start], name[start:end]))
    return reached.get(len(name), ())
