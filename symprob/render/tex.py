"""Boxes and text in TeX, in the part of it that LaTeX, KaTeX and MathJax all read alike."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from symprob.terms.spelling.boxes import Target, concatenate, respelt
from symprob.terms.spelling.names import GREEK
from symprob.terms.wording import harmless

SIGNS = {
    **{letter: f"\\{name} " for name, letter in GREEK.items()},
    "ε": r"\varepsilon ",
    "φ": r"\varphi ",
    "−": "-",
    "×": r"\times ",
    "·": r"\cdot ",
    "¬": r"\neg ",
    "′": "'",
    "∩": r"\cap ",
    "∪": r"\cup ",
    "∧": r"\land ",
    "∨": r"\lor ",
    "∅": r"\varnothing ",
    "∞": r"\infty ",
    "≠": r"\ne ",
    "≤": r"\le ",
    "≥": r"\ge ",
    "≈": r"\approx ",
    "∝": r"\propto ",
    "∈": r"\in ",
    "→": r"\to ",
    "∑": r"\sum ",
    "∏": r"\prod ",
    "∫": r"\int ",
    "√": r"\surd ",
    "…": r"\ldots ",
    "ℤ": r"\mathbb{Z}",
    "⌊": r"\lfloor ",
    "⌋": r"\rfloor ",
    "✓": r"\checkmark ",
    "✗": r"\times ",
    "±": r"\pm ",
    "⊥": r"\perp ",
    "←": r"\leftarrow ",
    "⇒": r"\Rightarrow ",
    "⊂": r"\subset ",
    "⊆": r"\subseteq ",
    "∣": r"\vert ",
    "÷": r"\div ",
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    "\\": r"\backslash ",
    "^": r"\hat{\ }",
    "~": r"\sim ",
    "|": r"\vert ",
    "`": r"\grave{\ }",
    "<": "<",
    ">": ">",
}
"""Characters that are safe only as mathematics."""

TALL = re.compile(r"\\(?:[td]?frac|binom|sum|prod|int|begin)(?![a-z])")
OPERATORS = ("exp", "ln", "log", "min", "max", "arctan", "arcsin")
_SPECIAL = re.compile("([" + re.escape("".join(SIGNS)) + "\"])|(?<=[-',!?])(?=[-',])")
_IN_TEXT = {
    **{ord(sign): f"\\ensuremath{{{{{spelling.strip()}}}}}" for sign, spelling in SIGNS.items()},
    **{ord(sign): "\\" + sign for sign in "#$%&_{}"},
    ord("…"): r"\ldots{}",
    ord('"'): r'\texttt{"}',
    ord("["): "{[}",
    ord("*"): "{*}",
}
_GREEK_WORD = re.compile("([\u0370-\u03ff\u1f00-\u1fff]{2,})")


def escaped(text: str) -> str:
    """For LaTeX's text mode. A lone Greek letter is a symbol, and dashes are not run together."""
    if not text.isascii() and len(parts := _GREEK_WORD.split(text)) > 1:
        return "".join(part if place % 2 else escaped(part) for place, part in enumerate(parts))
    return text.translate(_IN_TEXT).replace("--", "-{}-")


def _upright(signs: Mapping[str, str]) -> Callable[[str], str]:
    """Text inside mathematics. MathJax expands nothing within \\text, so special characters stand outside it."""

    @lru_cache(maxsize=1024)
    def upright(text: str) -> str:
        text = harmless(text)
        if _GREEK_WORD.fullmatch(text):
            return f"\\text{{{text}}}"
        parts = enumerate(_SPECIAL.split(text))
        return "".join(f"{{{signs[p].strip()}}}" if i % 2 else f"\\text{{{p}}}" for i, p in parts if p) or "{}"

    return upright


def _function(name: str) -> str:
    if name in OPERATORS:
        return f"\\{name} "
    if name in ("argmin", "argmax"):
        return f"\\operatorname*{{arg\\,{name[3:]}}}"
    return SIGNS.get(name) or f"\\operatorname{{{name}}}"


def _fence(opening: str, body: str, closing: str) -> str:
    if TALL.search(body):
        return f"\\left{opening}{body}\\right{closing}"
    return opening + body + closing


def _attached(mark: str) -> Callable[[str, str], str]:
    def attach(base: str, script: str) -> str:
        base = f"{{{base}}}" if mark == "_" and "_{" in base else base.rstrip()
        return f"{base}{mark}{{{script.strip()}}}"

    return attach


def _limits(sign: str, low: str, high: str) -> str:
    return f"{sign.strip()}_{{{low.strip()}}}" + (f"^{{{high.strip()}}} " if high else " ")


def _cases(*cells: str) -> str:
    rows = (f"{value}, & {condition}" for value, condition in zip(cells[::2], cells[1::2], strict=True))
    return "\\begin{cases} " + " \\\\ ".join(map(continuing, rows)) + " \\end{cases}"


def continuing(line: str) -> str:
    """A line that starts with + or − keeps the sign's spacing, and one that starts with [ is no optional argument."""
    return "{}" + line if line.startswith((" + ", " - ", " \\times", " \\cdot", " \\cap", " \\cup", "[")) else line


def _stack(*lines: str) -> str:
    return "\\begin{gathered} " + " \\\\ ".join(map(continuing, lines)) + " \\end{gathered}"


def table(reason: Callable[..., str], overrides: Mapping[str, str]) -> Target[str]:
    """`reason` sets lines of small type, and `overrides` spell the characters on which the readers of TeX differ."""
    signs = {**SIGNS, **overrides}
    upright = _upright(signs)
    spaced = {sign: spelling.strip() for sign, spelling in signs.items()} | {"|": r"\mid"}

    return {
        **dict.fromkeys(("letter", "sign", "large", "slash"), respelt(signs)),
        **dict.fromkeys(("binary", "relation"), respelt(spaced, " {} ")),
        **dict.fromkeys(("word", "text"), upright),
        **dict.fromkeys(("gap", "kern"), lambda _: r"\,"),
        "open": respelt(signs | {"|": r"\lvert "}),
        "close": respelt(signs | {"|": r"\rvert "}),
        "digits": lambda digits: digits.replace(",", "{,}").replace("%", r"\%"),
        "connective": lambda word: f" \\text{{ {word} }} ",
        "comma": respelt({":": r"\colon", ";": r";\;"}, "{} "),
        "indent": lambda _: r"\quad {}",
        "function": _function,
        "row": concatenate,
        "fence": _fence,
        "power": _attached("^"),
        "subscript": _attached("_"),
        **dict.fromkeys(("limits", "scripts"), _limits),
        "cases": _cases,
        "stack": _stack,
        "reason": reason,
        "fraction": lambda top, bottom: f"\\frac{{{top}}}{{{bottom}}}",
        "minor": lambda top, bottom: f"\\tfrac{{{top}}}{{{bottom}}}",
        "major": lambda top, bottom: f"\\dfrac{{{top}}}{{{bottom}}}",
        "binomial": lambda top, bottom: f"\\binom{{{top}}}{{{bottom}}}",
        "brace": lambda body, label: f"\\underbrace{{{body}}}_{{{label}}}",
        "root": lambda body: f"\\sqrt{{{body}}}",
        "overline": lambda body: f"\\overline{{{body}}}",
        "boxed": lambda body: f"\\boxed{{{body}}}",
        "wrong": lambda body: f"{{\\color{{red}}\\underline{{{continuing(body)}}}}}",
    }
