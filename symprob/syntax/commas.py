"""Numbers that could be read in two ways: a comma between digits, and numbers side by side."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from fractions import Fraction

from symprob.syntax.trees import Node, clipped, refusal, touching
from symprob.terms.errors import InputError

_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}(\.\d+)?")


@dataclass
class _Level:
    """What is inside one pair of brackets. `tight` holds the numbers on each side of a comma between digits."""

    is_list: bool
    spaced: bool = False
    tight: list[tuple[Node, Node]] = field(default_factory=list)


class Commas:
    """A comma between digits separates in a list, and is a decimal point elsewhere."""

    def __init__(self) -> None:
        self.decimal = False
        self.separated: list[tuple[Node, Node]] = []

    def settle(self, statement: list[Node]) -> None:
        """Joins each decimal's three tokens into one."""
        doubtful = False
        for place in range(1, len(statement)):
            if statement[place - 1].kind == "NUMBER" and statement[place].kind != "RELATION":
                _refuse_neighbours(statement, place)
                doubtful = doubtful or _between_digits(statement, place)
        if doubtful:
            statement[:] = self._joined(statement)

    def finish(self) -> None:
        if self.decimal and self.separated:
            raise _two_readings(*self.separated[0])

    def _joined(self, statement: list[Node]) -> list[Node]:
        levels, kept, skip = [_Level(False)], list[Node](), False
        for place, token in enumerate(statement):
            level = levels[-1]
            if skip:
                skip = False
                continue
            if token.kind == "OPEN":
                levels.append(_Level(_opens_list(statement, place)))
            elif token.kind == "CLOSE":
                self._close(levels.pop())
            elif token.kind == "_FOR":
                level.is_list, level.spaced = True, False
            elif _between_digits(statement, place):
                whole, decimals = kept[-1], statement[place + 1]
                if not level.is_list:
                    kept[-1], skip, self.decimal = _decimal(statement, place, whole), True, True
                    continue
                if "." not in decimals.text and whole.text.isdigit():
                    level.tight.append((whole, decimals))
                ranged = any(near.kind in ("_DOTS", "_COLON") for near in statement[max(0, place - 2) : place + 3])
                if ranged or decimals.text.startswith("0"):
                    _refuse_thousands(whole, decimals)
            elif token.kind == "_COMMA" and place + 1 < len(statement):
                level.spaced = level.spaced or not touching(token, statement[place + 1])
            kept.append(token)
        self._close(levels[0])
        return kept

    def _close(self, level: _Level) -> None:
        for whole, decimals in level.tight:
            if level.spaced or re.match(r"0\d", decimals.text):
                _refuse_thousands(whole, decimals)
                raise _two_readings(whole, decimals)
        self.separated += level.tight


def _between_digits(statement: list[Node], place: int) -> bool:
    if statement[place].kind != "_COMMA" or not 0 < place < len(statement) - 1:
        return False
    left, comma, right = statement[place - 1 : place + 2]
    numbers = left.kind == right.kind == "NUMBER" and left.text[-1].isdigit() and right.text[0].isdigit()
    return numbers and touching(left, comma) and touching(comma, right)


def _opens_list(statement: list[Node], place: int) -> bool:
    """Whether the bracket is that of a call, a set or a tuple, rather than one that only groups."""
    before = [token.kind for token in statement[max(0, place - 4) : place]]
    if statement[place].text == "{" or before[-1:] in (["FUNCTION"], ["_OF"], ["ALL_DIFFERENT"]):
        return True
    if before[-2:] in (["_FOLLOWS", "NAME"], ["IID", "NAME"]):
        return True
    return before[-1:] == ["RELATION"] and (before[-3:-2] == ["_DOTS"] or _after_tuple(statement, place - 2))


def _after_tuple(statement: list[Node], end: int) -> bool:
    """Whether `(X, Y)` ends here."""
    start = end - 1
    while start >= 0 and statement[start].kind in ("NAME", "_COMMA", "_DOTS"):
        start -= 1
    called = start > 0 and statement[start - 1].kind == "FUNCTION"
    return end - start > 3 and statement[end].text == ")" and statement[start].text == "(" and not called


def _decimal(statement: list[Node], place: int, whole: Node) -> Node:
    decimals, after = statement[place + 1], statement[place + 2 : place + 5]
    _refuse_thousands(whole, decimals)
    chained = (
        place > 1 and after and all(sign.text.startswith(tuple("<>≤≥")) for sign in (statement[place - 2], after[0]))
    )
    # `0<a<1,0<b<1` is two chains, where `P(A) < 0,5 < P(B)` is one.
    two_chains = chained and (whole.text != "0" or decimals.text == "0" or statement[0].kind == "_ASSUME")
    if not whole.text.isdigit() or "." in decimals.text or two_chains:
        raise _two_readings(whole, decimals)
    _refuse_period(f"{whole},{decimals}", decimals, after)
    return Node("NUMBER", f"{whole},{decimals}", whole.start, decimals.end, whole.line, whole.column)


def _refuse_thousands(whole: Node, decimals: Node) -> None:
    if _THOUSANDS.fullmatch(f"{whole},{decimals}"):
        raise refusal(
            whole,
            f"the comma in `{whole},{decimals}` could mark thousands or decimals. "
            f"Write `{whole}{decimals}` or `{whole}.{decimals.text[:3]}`",
        )


def _two_readings(whole: Node, decimals: Node) -> InputError:
    left, right = clipped(whole.text), clipped(decimals.text)
    return refusal(
        whole,
        f"the comma in `{left},{right}` could be a decimal point or part two items. "
        f"Write `{left}.{right}` for one number, or `{left}, {right}` for two",
    )


def _refuse_period(start: str, before: Node, after: list[Node]) -> None:
    """`0.(72)` is how some books write a recurring decimal."""
    if (
        len(after) == 3
        and after[0].text == "("
        and after[1].text.isdigit()
        and after[2].text == ")"
        and touching(before, after[0])
    ):
        whole, _, fixed = start.replace(",", ".").partition(".")
        if len(start) + len(period := after[1].text) < 60 and f"{whole}{fixed}".isdigit():
            value = (int(whole + fixed) + Fraction(int(period), 10 ** len(period) - 1)) / 10 ** len(fixed)
            raise refusal(
                before,
                f"`{start}({after[1]})` could be a recurring decimal or a product. "
                f"Write the fraction `{value}`, or `{start.rstrip('.,')} * {after[1]}`",
            )


def _refuse_neighbours(statement: list[Node], place: int) -> None:
    left, right = statement[place - 1], statement[place]
    if right.text in (".", ",") and touching(left, right):
        _refuse_period(f"{left}{right}", right, statement[place + 1 : place + 4])
    if right.kind != "NUMBER":
        return
    a, b, rest = clipped(left.text), clipped(right.text), statement[place + 1 : place + 3]
    if len(rest) == 2 and rest[0].text == "/":
        readings = f"a mixed number or a product. Write `{a} + {b}/{rest[1]}` or `{a} * {b}/{rest[1]}`"
    else:
        joined = f"{a}{b}".replace(".", "") if right.text.startswith(".") else f"{a}{b}"
        readings = f"one number or a product. Write `{joined}` or `{a} * {b}`"
    raise refusal(left, f"two numbers stand side by side, which could be {readings}")
