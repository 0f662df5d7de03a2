"""Joins letters and digits into names and numbers, and settles what depends on being inside a probability."""

from __future__ import annotations

import re

from symprob.syntax.latex.names import Names
from symprob.syntax.latex.numerals import STOP, numeral
from symprob.syntax.latex.spellings import CONNECTIVES, FUNCTIONS, GAP, GREEK, MEASURES, ROW
from symprob.syntax.latex.tex import CLOSERS, END, MOST_DEPTH, OPENERS, Token, closing, nesting
from symprob.terms.errors import InputError

COMMANDS = {*MEASURES.values(), r"\density"}
_AFTER_OUTCOME = {*CLOSERS, "|", ",", r"\cap", r"\cup", ""}
_ENDS = {*CLOSERS, r"\rvert", r"\dots", r"\Omega", r"\emptyset", "'", "!"}
_GREEK = frozenset(GREEK.values())
_PROSE = frozenset({"and", "or", "if", "for", "so", "but", "let", "where", "since", "thus", "hence", "then"})
_SIGNS_IN_WORDS = {"percent": "%", "per cent": "%", "out of": "/", "in": "/", "times": r"\cdot", "choose": r"\choose"}
_PAIRS = {(":", "="): r"\coloneqq", ("=", ":"): r"\coloneqq", ("=", "="): "=", ("<", "="): r"\le", (">", "="): r"\ge"}
_PAIRS |= {
    ("=", ">"): r"\implies",
    (r"\sim", "="): r"\approx",
    ("=", r"\sim"): r"\approx",
    ("=", r"\approx"): r"\approx",
}


def is_operand(token: str) -> bool:
    """Whether a value can end with this token."""
    return token in _ENDS or token[:1].isalnum() or token[:1] == '"'


def joined(tokens: list[Token], names: Names, inside: bool = False, depth: int = 0) -> list[Token]:
    """`inside` says that these are the arguments of a probability, where `AB` is an event and `+` may be one."""
    if depth > MOST_DEPTH:
        raise InputError(f"brackets are nested more than {MOST_DEPTH} deep", tokens[0].line if tokens else 0)
    found: list[Token] = []
    place = bars = 0
    while place < len(tokens):
        token, before, after = tokens[place], found[-1] if found else "", _at(tokens, place + 1)
        place += 1
        if token == after == _at(tokens, place + 1) == ".":
            made, place = [r"\dots"], place + 2 + (_at(tokens, place + 2) == ".")
        elif token == "." and after.isdigit() and is_operand(before) and not (token.spaced or inside):
            made = [STOP]
        elif token in (r"\cup", r"\cap") and after == "_":
            made = [rf"\big{token[1:]}"]
        elif token == "&" and inside and (_at(tokens, place - 2) in (ROW, "|") or after == "|"):
            made = []
        elif number := numeral(tokens, place - 1, names.decimal_mark, inside):
            made, place = number
        elif token in ("_", "^") and not is_operand(before) and before != r"\Pr" and (ways := _ways(tokens, place)):
            made, place = [*joined(ways[0], names, False, depth + 1)], ways[1]
        elif (token, after) in _PAIRS:
            made, place = [_PAIRS[token, after]], place + 1
        elif token in names.commands and after not in OPENERS:
            made = [token[1:]]
        elif token.isalpha() or token.words or token in COMMANDS:
            name, place = _name(tokens, place - 1, inside)
            if measure := _measure(name, tokens, place, names):
                made, place = _applied(measure, tokens, place, names, depth)
            else:
                made = _spelled(name, before, _at(tokens, place), names, inside)
        elif token == "{" and before in ("_", "^") and (end := closing(tokens, place - 1)) < len(tokens):
            made, place = ["{", *_script(tokens[place:end], before, names, depth), "}"], end + 1
        elif token == "|" and not (inside or bars) and after in ("_", "^") and _side_start(found) < len(found):
            found.insert(_side_start(found), token.respelled("("))  # A formula between its limits.
            made = [")"]
        elif token in ("|", ";") and not (inside or bars) and is_operand(before) and _alone_in_brackets(tokens, place):
            made = [","]  # As in N(x | 0, 1) and b(x; n, p), which are not looked into.
        elif token == "|":
            opens = (not is_operand(before) and "|" in tokens[place:]) or not (bars or inside)
            made = [r"\lvert" if opens else r"\rvert" if bars else r"\mid"]
            bars += 1 if opens else -bool(bars)
        else:
            made = _inside(token, before, after) if inside else [token]
        for index, text in enumerate(made):
            found.append(text if isinstance(text, Token) else Token(text, token.line, token.spaced and not index))
    return found


def _at(tokens: list[Token], place: int) -> Token:
    return tokens[place] if place < len(tokens) else END


def _side_start(tokens: list[Token]) -> int:
    """After the last relation, or the last bracket that is still open."""
    depth = 0
    for place in reversed(range(len(tokens))):
        depth -= nesting(tokens[place])
        if depth < 0 or (not depth and tokens[place] in ("=", r"\approx", "&", ROW)):
            return place + 1
    return 0


def _alone_in_brackets(tokens: list[Token], after: int) -> bool:
    end = after + closing([Token("("), *tokens[after:]], 0) - 1
    return _at(tokens, end) == ")" and "|" not in tokens[after:end]


def _ways(tokens: list[Token], opener: int) -> tuple[list[Token], int] | None:
    """`{}_5C_2` or `{}^5C_2` as `C_5^2`, and where it ends."""
    letter = closing(tokens, opener) + 1
    if _at(tokens, letter) not in ("C", "P") or _at(tokens, letter + 1) != "_":
        return None
    end = closing(tokens, letter + 2) + 1
    return [*tokens[letter : letter + 2], *tokens[opener:letter], Token("^"), *tokens[letter + 2 : end]], end


def _inside(token: Token, before: str, after: Token) -> list[str]:
    if token in ("+", "-") and after in _AFTER_OUTCOME:
        return [token.saying(token)]
    if token in (r"\sim", "!") and not is_operand(before):
        return [r"\neg"]
    if token == r"\neg" and is_operand(before):
        return [r"\cap", token]
    if token == ";":
        return [r"\semicolon"]
    return [] if token in (GAP, ROW) else [r"\cap"] if token == "&" else [token]


def _name(tokens: list[Token], start: int, inside: bool) -> tuple[Token, int]:
    """A run of letters. Inside a probability it may end in digits, as `H1` does."""
    first, end = tokens[start], start + 1
    if not first.isalpha() or first in _GREEK:
        return first, end
    while (token := _at(tokens, end)) and not token.spaced and token not in _GREEK:
        if not (token.isalpha() or (inside and token.isalnum())):
            break
        end += 1
    return first.respelled("".join(tokens[start:end])), end


def _past_scripts(tokens: list[Token], place: int) -> int:
    while _at(tokens, place) in ("_", "^"):
        place = closing(tokens, place + 1) + 1
    return place


def _measure(name: Token, tokens: list[Token], place: int, names: Names) -> list[str]:
    """The probability, expectation or the like that a name before brackets stands for, after any factor: `nP(A)`."""
    text, opener = name.words.strip() or name, _past_scripts(tokens, place)
    if _at(tokens, opener) not in OPENERS or {"_", "^"} <= set(tokens[place:opener]):
        return []
    arguments = tokens[opener + 1 : closing(tokens, opener)]
    if text in ("p", "E") and not {"|", "=", "<", ">", r"\le", r"\ge"}.intersection(arguments):
        arithmetic = {"+", "-"}.intersection(arguments[1:-1]) and "{" not in arguments
        if (text == "p" and arithmetic) or _at(tokens, opener) == "{" or (text == "p" and names.is_symbol(text)):
            return []
    of_variables = _at(tokens, place) == "_" and any(token.isupper() for token in tokens[place:opener])
    if (text == "f" and of_variables) or (text == "p" and names.has_densities):
        return [r"\density"]
    if text == "O" and "|" in arguments:
        return [r"\odds"]
    if text == "n" and names.has_counts and not names.is_symbol(text):
        return [r"\count"]
    if text in COMMANDS or text in MEASURES:
        return [MEASURES.get(text, text)]
    return [*text[:-1], r"\Pr"] if re.fullmatch("[a-z]{1,2}P", text) else []


def _applied(measure: list[str], tokens: list[Token], place: int, names: Names, depth: int) -> tuple[list[str], int]:
    opener = _past_scripts(tokens, place)
    end = closing(tokens, opener)
    if end == len(tokens) or (ROW in tokens[opener:end] and "=" in tokens[tokens.index(Token(ROW), opener) : end]):
        return [*measure, r"\unclosed"], opener + 1
    arguments = tokens[opener + 1 : end]
    idle = OPENERS if tokens[opener] == "{" else {"{"}
    while arguments and arguments[0] in idle and closing(arguments, 0) == len(arguments) - 1:
        arguments = arguments[1:-1]
    scripts, inner = (joined(part, names, True, depth + 1) for part in (tokens[place:opener], arguments))
    if r"\semicolon" in inner:
        bar = "," if r"\mid" in inner or r"\in" in inner else r"\mid"
        inner = [token.respelled(bar) if token == r"\semicolon" else token for token in inner]
    return [*measure, *scripts, "(", *inner, ")"], end + 1


def _script(tokens: list[Token], mark: str, names: Names, depth: int) -> list[Token]:
    if tokens in (["+"], ["-"], [r"\cdot"], ["'"]):
        return [tokens[0].saying(tokens[0].replace(r"\cdot", "*"))]
    if ":" in tokens:
        return [tokens[0].saying("".join(token.removeprefix("\\") for token in tokens))]  # A range, as in x_{1:n}.
    return joined(tokens, names, mark == "_", depth + 1)


def _spelled(name: Token, before: str, after: Token, names: Names, inside: bool) -> list[str]:
    text = name.words.strip() or name
    if names.knows(text):
        return [name.saying(text) if name.words else name]
    if text in FUNCTIONS and (after == "(" or (text, after) == ("Φ", "^") or (text.isascii() and not inside)):
        return [FUNCTIONS[text]]
    if inside:
        return _connected(name) if name.words or text.lower() in CONNECTIVES else names.letters(name)
    if text in ("x", "х") and (before[:1].isdigit() or before == ")") and after.isdigit():
        return [r"\cdot"]
    if text in _SIGNS_IN_WORDS and before[:1].isdigit():
        return [_SIGNS_IN_WORDS[text]]
    if name.words or not name.isalpha():
        return [name]
    if name.lower() in _PROSE:
        return [name.saying(name)]
    return list(name) if len(name) < 4 and name.isascii() else [name]


def _connected(token: Token) -> list[str]:
    """Running text, split at `not`, `and`, `or` and `given`."""
    made: list[str] = []
    pieces = re.split(
        r"(?i)((?<![\w-])(?:not|and|or|given|не(?! более| менее)|или|и)(?![\w-])|\||(?<= )&(?= )|^[非且或]$)",
        token.words or token,
    )
    for piece in filter(None, map(str.strip, pieces)):
        connective = CONNECTIVES.get(piece.lower(), "").replace("|", r"\mid")
        made.append(connective or (piece if len(piece) == 1 and piece.isalpha() else token.saying(piece)))
    return made
