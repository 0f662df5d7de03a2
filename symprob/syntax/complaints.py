"""What to tell the user when the parser meets a token that it cannot take."""

from __future__ import annotations

import unicodedata

from symprob.syntax.grammar import Misplaced
from symprob.syntax.keywords import OPENINGS
from symprob.syntax.trees import Node, clipped, refusal
from symprob.syntax.vocabulary import suggestion
from symprob.terms.errors import InputError

STRAYS = {
    "?": "a question is written `P(A) = ?` or `find P(A)`",
    ".": "a decimal has digits after its point, and a range is written `A_1..A_n`",
    "…": "a range is written `A_1..A_n` or `1..n`",
    "%": "`%` stands right after a number. For a remainder write `mod(a, b)`; a comment starts with `#`",
    "$": "remove it: a problem has neither currency signs nor LaTeX",
    "‰": "write `5/1000` for `5‰`",
    "√": "write `sqrt(...)`",
    "⊥": "write `independent A, B`",
    "⫫": "write `independent A, B`",
    "⊂": "write `A implies B`",
    "⊆": "write `A implies B`",
    "⇒": "write `A implies B`",
    "∉": "write `not X in {...}`",
    "∑": "write `sum(x, i = 1..n)`",
    "∏": "write `prod(x, i = 1..n)`",
    "∫": "write `integral(f, x = a..b)`",
}
PAIRS = {
    "=<": "`<=` for at most",
    "=>": "`>=` for at least, and `A implies B` between events",
    "&&": "one `&`, or `and`",
    "butnot": "`A and not B`",
    ",.": "a range as `A_1..A_n` or `1..n`",
}
"""Two tokens that do not go together, without the space between them, and what was meant."""
WANTED = {
    "_FOLLOWS": "a condition stands inside `P(...)`, or before `~` and a distribution, which belong",
    "_DEFINES": "`=` belongs",
    "_THEN": "`then` belongs",
    "_ELSE": "`else` belongs",
    "_OF": "`of (...)` belongs",
    "_COLON": "`:` and a probability belong",
    "_FOR": "`for` and a symbol belong",
}
RESERVED = ("NOT", "AND", "OR", "IN", "_GIVEN", "_IMPLIES")


def complaint(statement: list[Node], fault: Misplaced, source: str) -> InputError:
    final = statement[-1]
    end = Node("_END", "", final.end, final.end, final.line, final.column + final.end - final.start)
    token = [*statement, end][fault.place]
    line = source.split("\n")[token.line - 1]
    opening = line.split()[0] if line.split() else ""
    hint = suggestion(opening, OPENINGS) if opening.isalpha() and opening.lower() not in OPENINGS else ""
    return refusal(token, f"{_message(token, fault.expected, line[: token.column - 1].rstrip())}.{hint}")


def _message(token: Node, expected: set[str], before: str) -> str:
    text = token.text
    wants_operand = (
        "NUMBER" in expected and "RELATION" not in expected and "SIGN" in expected and "SCALING" not in expected
    )
    found = "the end of the statement" if token.kind == "_END" else f"`{clipped(text)}`" if text else "a space"
    if meant := next((form for ending, form in PAIRS.items() if f"{before}{token}".lower().endswith(ending)), ""):
        return f"write {meant}"
    if token.kind == "STRAY":
        if unicodedata.decomposition(text).startswith("<fraction>"):
            return f"write `{token}` as `{unicodedata.normalize('NFKC', text).replace('⁄', '/')}`"
        shown = f"`{token}`" if text.isprintable() else f"the character U+{ord(text):04X}"
        return f"{shown} means nothing here: {STRAYS.get(text, 'remove it, or put the name in double quotes')}"
    if token.kind == "_GIVEN" and not text.isalpha():
        if wants_operand:
            return "a bar means given, and needs an event on each side. For a union write `or`, and for |x| `abs(x)`"
        return "two bars: write one, as in `P(A | B, C)` for two conditions or `P(A | B or C)` for a union"
    if token.kind == "_DOTS" and (wants_operand or before.endswith(",")):
        return STRAYS["…"]
    if token.kind == "_COLON" and "_END" in expected:
        return "`:` stands only in a distribution such as `{red: 1/4, blue: 3/4}`. Write odds as a ratio, `3/2`"
    if token.kind == "_COMMA" and before.lstrip().startswith("density"):
        return "a density's region follows the word `for`, as in `density X = 2 X for 0 < X < 1`"
    if token.kind == "_ARROW":
        return "an arrow stands only after `network`. Between events write `A implies B`"
    if token.kind == "RELATION" and not before:
        return "a line that starts with a relation continues a `check`, and none stands above it"
    if text == "\\":
        return "`\\` stands between two events. A problem is plain text, not LaTeX"
    if wants_operand:
        if token.kind == "CLOSE" and before[-1:] in "([{":
            return "the brackets are empty. Write an event or a number between them"
        quoting = f'. As a name, it needs quotes: `"{token}"`' if token.kind in RESERVED and text.isalpha() else ""
        return f"a name or a number belongs here, not {found}{quoting}"
    if expected == {"QUOTED"}:
        return f'a file\'s name in double quotes belongs here, not {found}: `data "survey.csv"`'
    if expected == {"OPEN"}:
        return f"an opening bracket belongs here, not {found}"
    if "_DRAWS_FROM" in expected:
        return f"a distribution belongs here, such as `Bernoulli(1/2)` or `{{red: 1/4, blue: 3/4}}`, not {found}"
    if "_END" not in expected and (wanted := next((WANTED[key] for key in WANTED if key in expected), "")):
        return f"{wanted} here, not {found}"
    return f"{found} cannot stand here. Remove it, or part two statements with `;`"
