"""Joins digits into numbers, whichever way their decimals and thousands are marked."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symprob.syntax.latex.tex import Token

_NUMBER = re.compile(
    r"""(?P<whole>[1-9]\d{0,2}(?:(?:\ |(?P<thousands>,|\{,\}))\d{3}(?!\d))+|\d+|(?=\.\d))
        (?:(?P<mark>\.|,|\ ?\{[.,]\}\ ?)(?P<decimals>\d*)(?:\\overline\{(?P<period>\d+)\}|(?<=\d)|(?=\()))?
        (?:[eE](?P<power>[-+]?\d{1,4}(?!\d)))?
        (?P<percent>\ ?%)?""",
    re.VERBOSE | re.ASCII,
)
_PLAIN = re.compile(r"(?P<whole>\d+|(?=\.\d))(?:(?P<mark>\.|\{,\})(?P<decimals>\d+))?(?P<percent>\ ?%)?", re.ASCII)
_PARTS = {*"0123456789.,{}eE+-%", r"\overline"}
AMBIGUOUS, STOP = r"\thousands", r"\stop"


def decimal_mark(text: str) -> str:
    """The mark that a text uses before decimals: a point, a comma, or nothing where it shows neither or both."""
    points, commas = (bool(re.search(rf"(?<![\d.,])0{mark}\d", text)) for mark in (r"\.", r"(,|\{,\})"))
    return "" if points == commas else "." if points else ","


def _cycle(tokens: Sequence[Token], start: int, sure: bool) -> str:
    """The digits that repeat in `0,1(6)`. After a decimal point they may be a factor, unless they end the result."""
    ahead = tokens[start : start + 12]
    found = re.match(r"\((\d+)\)(.*)", "".join(ahead))
    if not found or ahead[0].spaced:
        return ""
    return found[1] if sure or re.match(r"$|[.,;&]|\\(\\|approx|quad)", found[2]) else ""


def numeral(tokens: Sequence[Token], start: int, mark: str, listed: bool) -> tuple[list[str], int] | None:
    """The number that starts here, and the place after it. In a list, a bare comma always separates."""
    if tokens[start] not in "0123456789.":
        return None
    text, ends = "", {}
    for place in range(start, len(tokens)):
        if tokens[place] not in _PARTS or (place > start + 2 and re.search(r"[-+][-+{]|\d[-+]|[{}]{3}", text[-4:])):
            break
        text += " " * (tokens[place].spaced and place > start) + tokens[place]
        ends[len(text)] = place + 1
    cycles = _cycle(tokens, max(ends.values(), default=start), sure=True)
    found = (_PLAIN if listed else _NUMBER).match(text + "(" * bool(cycles))
    if not found or not found[0]:
        return None
    parts = {name: value or "" for name, value in found.groupdict().items()}
    whole, decimals, end = re.sub(r"\D", "", parts["whole"]) or "0", parts["decimals"], ends[found.end()]
    point = "," if "," in parts["mark"] else "."
    if mark == "," and parts["mark"] == ".":
        return [STOP], end
    if parts.get("thousands") and not parts["mark"] and parts["whole"].count(",") == 1:
        if mark == ",":
            whole, point, decimals = whole[:-3], ",", whole[-3:]
        elif not mark:
            return [AMBIGUOUS], end
    period = parts.get("period")
    if parts["mark"] and not (period or listed) and (cycle := _cycle(tokens, end, sure=point == "," or not decimals)):
        period, end = cycle, end + len(cycle) + 2
    if period:
        bottom = "9" * len(period) + "0" * len(decimals)
        shifted = [whole + decimals + period, "-", whole + decimals]
        return ["{", r"\frac", "{", *shifted, "}", "{", bottom, "}", *parts["percent"].strip(), "}"], end
    power = f"e{int(parts['power'])}" if parts.get("power") else ""
    return [whole + (point + decimals if decimals else "") + power + parts["percent"].strip()], end
