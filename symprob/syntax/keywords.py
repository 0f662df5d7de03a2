"""Which names are keywords, and what `~`, `!` and `=` mean, by their place in a statement."""

from __future__ import annotations

from itertools import pairwise

from lark import Token

from symprob.syntax.trees import retyped, touching

OPENINGS = {
    **{word: f"_{word.upper()}" for word in ("find", "prove", "solve", "check", "show", "part", "assume", "let")},
    **{word: f"_{word.upper()}" for word in ("density", "data", "network", "disjoint", "partition")},
    "independent": "INDEPENDENT",
    "counts": "TABLE",
    "joint": "TABLE",
}
OF_EVENTS = ("INDEPENDENT", "_DISJOINT", "_PARTITION")
OPERAND_ENDS = {"NAME", "QUOTED", "NUMBER", "CLOSE", "SURE", "IMPOSSIBLE", "COMPLEMENT", "SUPERSCRIPT", "FACTORIAL"}
INFIXES = {"_IMPLIES", "IN", "AND", "OR", "_GIVEN", "_COMMA", "RELATION", "_ASKS", "COMPLEMENT", "_CARET", "_DOTS"}
TILDES = ("~", "∼")
BETWEEN_OPERANDS = {"for": "_FOR", "then": "_THEN", "else": "_ELSE"}


def mark_opening(statement: list[Token], place: int = 0) -> None:
    """A statement's first word is a keyword, unless what follows shows it to be a name: `Data implies Leak`."""
    token = statement[place]
    keyword = OPENINGS.get(token.lower()) if token.type == "NAME" else None
    if keyword == "_SHOW" and len(statement) == 1:
        token.type = keyword
    if not keyword or len(statement) == place + 1:
        return
    after = statement[place + 1]
    if after.type in INFIXES or (keyword == "_DENSITY" and after == "(" and any(t.type == "_ASKS" for t in statement)):
        return
    if after.value in TILDES and not (
        keyword in OF_EVENTS and touching(after, statement[(place + 2) % len(statement)])
    ):
        return
    if place and keyword not in OF_EVENTS:
        return
    token.type = keyword
    if keyword == "_PROVE":
        mark_opening(statement, 1)
    elif keyword == "_NETWORK" and len(statement) == 2 and after.type == "QUOTED":
        token.type = "_NETWORK_FILE"
    elif keyword == "_PART":
        title = "".join(b if touching(a, b) else f" {b}" for a, b in pairwise(statement))
        statement[1:] = [retyped(after, "TITLE", title.strip().removesuffix(":").strip('"'))]
    elif keyword in ("_LET", "_DENSITY"):
        _mark_definition(statement)


def _mark_definition(statement: list[Token]) -> None:
    """In `let` it is the first `=`, and in `density X | Y = 1 = ...` the last before the formula."""
    depth, signs = 0, []
    for token in statement:
        depth += (token.type == "OPEN") - (token.type == "CLOSE")
        if not depth and token.lower() in ("=", "∝", "propto"):
            signs.append(token)
        elif not depth and signs and token.lower() in ("for", "if"):
            break
    if signs:
        sign = signs[0 if statement[0].type == "_LET" else -1]
        sign.type = "_DEFINES" if sign == "=" else "PROPORTIONAL"


def mark_words(statement: list[Token]) -> None:
    opening, before = statement[0].type, ""
    words = {token.lower() for token in statement if token.type == "NAME"}
    for place, token in enumerate(statement):
        if token.type == "NAME":
            word, rest = token.lower(), len(statement) - place - 1
            if before in OPERAND_ENDS or before == "SKIP_EMPTY":
                if word in BETWEEN_OPERANDS:
                    token.type = BETWEEN_OPERANDS[word]
                elif word == "of" and rest:
                    token.type = "_OF"
                elif word in ("integer", "integers") and opening == "_ASSUME":
                    token.type = "_INTEGER"
                elif word == "weight" and opening == "_DATA":
                    token.type = "_WEIGHT"
            elif word == "iid" and before == "_FOLLOWS":
                token.type = "IID"
            elif word == "exactly" and "of" in words:
                token.type = "COUNTING"
            if word == "if" and "then" in words:
                token.type = "IF"
            elif word == "by" and rest and (before in OPERAND_ENDS or before == "_ASKS"):
                token.type = "_BY" if statement[place + 1].type == "NAME" else "NAME"
        elif token.type == "NOT":
            if before in ("SIGN", "SCALING"):
                token.type = "CLOSE_NOT"
            elif before in OPERAND_ENDS and token.value in TILDES:
                token.type = "_FOLLOWS"
            elif before in OPERAND_ENDS and token == "!" and touching(statement[place - 1], token):
                token.type = "FACTORIAL"
        before = token.type
