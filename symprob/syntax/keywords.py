"""Which names are keywords, and what `~`, `!` and `=` mean, by their place in a statement."""

from __future__ import annotations

from itertools import pairwise

from symprob.syntax.trees import Node, retyped, touching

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


def mark_opening(statement: list[Node], place: int = 0) -> None:
    """A statement's first word is a keyword, unless what follows shows it to be a name: `Data implies Leak`."""
    token = statement[place]
    keyword = OPENINGS.get(token.text.lower()) if token.kind == "NAME" else None
    if keyword == "_SHOW" and len(statement) == 1:
        token.kind = keyword
    if not keyword or len(statement) == place + 1:
        return
    after = statement[place + 1]
    if after.kind in INFIXES or (
        keyword == "_DENSITY" and after.text == "(" and any(t.kind == "_ASKS" for t in statement)
    ):
        return
    if after.text in TILDES and not (keyword in OF_EVENTS and touching(after, statement[(place + 2) % len(statement)])):
        return
    if place and keyword not in OF_EVENTS:
        return
    token.kind = keyword
    if keyword == "_PROVE":
        mark_opening(statement, 1)
    elif keyword == "_NETWORK" and len(statement) == 2 and after.kind == "QUOTED":
        token.kind = "_NETWORK_FILE"
    elif keyword == "_PART":
        title = "".join(b.text if touching(a, b) else f" {b}" for a, b in pairwise(statement))
        statement[1:] = [retyped(after, "TITLE", title.strip().removesuffix(":").strip('"'))]
    elif keyword in ("_LET", "_DENSITY"):
        _mark_definition(statement)


def _mark_definition(statement: list[Node]) -> None:
    """In `let` it is the first `=`, and in `density X | Y = 1 = ...` the last before the formula."""
    depth, signs = 0, []
    for token in statement:
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        if not depth and token.text.lower() in ("=", "∝", "propto"):
            signs.append(token)
        elif not depth and signs and token.text.lower() in ("for", "if"):
            break
    if signs:
        sign = signs[0 if statement[0].kind == "_LET" else -1]
        sign.kind = "_DEFINES" if sign.text == "=" else "PROPORTIONAL"


def mark_words(statement: list[Node]) -> None:
    opening, before = statement[0].kind, ""
    words = {token.text.lower() for token in statement if token.kind == "NAME"}
    for place, token in enumerate(statement):
        if token.kind == "NAME":
            word, rest = token.text.lower(), len(statement) - place - 1
            if before in OPERAND_ENDS or before == "SKIP_EMPTY":
                if word in BETWEEN_OPERANDS:
                    token.kind = BETWEEN_OPERANDS[word]
                elif word == "of" and rest:
                    token.kind = "_OF"
                elif word in ("integer", "integers") and opening == "_ASSUME":
                    token.kind = "_INTEGER"
                elif word == "weight" and opening == "_DATA":
                    token.kind = "_WEIGHT"
            elif word == "iid" and before == "_FOLLOWS":
                token.kind = "IID"
            elif word == "exactly" and "of" in words:
                token.kind = "COUNTING"
            if word == "if" and "then" in words:
                token.kind = "IF"
            elif word == "by" and rest and (before in OPERAND_ENDS or before == "_ASKS"):
                token.kind = "_BY" if statement[place + 1].kind == "NAME" else "NAME"
        elif token.kind == "NOT":
            if before in ("SIGN", "SCALING"):
                token.kind = "CLOSE_NOT"
            elif before in OPERAND_ENDS and token.text in TILDES:
                token.kind = "_FOLLOWS"
            elif before in OPERAND_ENDS and token.text == "!" and touching(statement[place - 1], token):
                token.kind = "FACTORIAL"
        before = token.kind
