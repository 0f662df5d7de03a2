"""Expands macros, and drops what only changes the look: spacing, sizes, colours, boxes, labels and environments."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symprob.syntax.latex.spellings import ARGUMENTS, ESCAPES, GAP, GREEK, MEASURES, ROW, SIGNS, SPACES, STANDARD, THEN
from symprob.syntax.latex.tex import Macro, Macros, Stream, Token, tokenize, written

_FORMULA = re.compile(r"[\d\s.,%=]*\d[\d\s.,%=]*|\s*[=|]\s*|[eE][-+]\d*|.*\b(P|Pr|Prob)\s*[(\[].*", re.DOTALL)
_WIDE = {"\\ ", r"\;", "~"}
_TABLES = ("array", "alignat", "alignedat", "IEEEeqnarray")
_OVERLAYS = {r"\uncover", r"\only", r"\visible", r"\onslide", r"\alert"}


def expanded(tokens: Sequence[Token], macros: Macros) -> list[Token]:
    """Each argument comes out in braces, and running text as one token."""
    stream, spaced = Stream(tokens), False
    found: list[Token] = []
    while stream:
        token = stream.take()
        if macro := (None if token.final else macros.get(token)) or STANDARD.get(token):
            spaced |= token.spaced
            stream.expand(token, macro)
        elif token == "~" and found[-1:] in (["("], ["|"]) and _is_denial(token, found[-1], stream.peek()):
            found.append(token.respelled(r"\neg"))
        elif token in SPACES:
            spaced = True
            if token in _WIDE and stream.peek() in _WIDE:
                found.append(token.respelled(GAP))
        elif token == "{" and stream.peek() in (r"\%", "%") and stream.peek(1) == "}":
            stream.put(stream.until("}"), token)
        elif token == "{" and stream.peek() == "}" and not (found and found[-1] in ARGUMENTS):
            stream.take()
            if found[-1:] == ["{"] and stream.peek() in ("_", "^") and not (found[1:] and found[-2] in ARGUMENTS):
                # Equation editors write a subscript as A{{}_{1}}.
                found.pop()
                stream.put(stream.until("}"), token)
        elif (kept := _command(token, found[-1] if found else "", stream, macros)) is not None:
            found.append(Token(kept, token.line, token.spaced or spaced))
            spaced = False
    return found


def _is_denial(tilde: Token, before: Token, after: Token) -> bool:
    """`P(B|~A)` means not A, though TeX prints a space; `P(B~|~A)` is spacing."""
    return after.isalpha() and not after.spaced and (tilde.spaced or not before.spaced)


def _command(token: Token, before: str, stream: Stream, macros: Macros) -> str | None:
    """What stands for the token once the arguments that belong to it are dealt with."""
    match str(token):
        case r"\text" | r"\mathrm":
            stream.skip("*")
            return _text(token, stream, macros)
        case r"\left" | r"\right":
            stream.skip(".")
        case r"\mkern" | r"\kern" | r"\hskip" | r"\mskip":
            while stream.peek() and stream.peek() in "+-.0123456789":
                stream.take()
            stream.take(), stream.take()  # The unit.
        case "(" if stream.peek() == r"\#" and stream.peek(3) == ":":
            stream.until(")")  # An equation's label in bookdown.
        case r"\#" if stream.peek() == "(" or stream.peek().isupper() or stream.peek() == r"\Omega":
            if stream.peek() != "(":
                stream.put([token.respelled("("), stream.take(), token.respelled(")")], token)
            return "n"
        case r"\tag":
            stream.skip("*")
            label = written(stream.argument())
            stream.put([token.respelled(GAP), token.saying(f"({label})")], token)
        case r"\underbrace" | r"\overbrace" | r"\underbracket" | r"\overbracket":
            body = stream.argument()
            if stream.skip("_") or stream.skip("^"):
                stream.argument()
            stream.put(body, token)
        case r"\overset" | r"\stackrel":
            above, body = stream.argument(), stream.argument()
            stream.put([token.respelled(r"\questeq")] if above in (["?"], ["!"]) else body, token)
        case r"\begin" | r"\end":
            return _environment(token, stream, valued=before not in ("", ROW, GAP, THEN))
        case r"\arg" if stream.peek() in (r"\max", r"\min"):
            return r"\arg" + stream.take()[1:]
        case r"\not":
            return {"=": r"\ne", r"\in": r"\notin"}[stream.take()] if stream.peek() in ("=", r"\in") else r"\neg"
        case r"\sqrt" if stream.skip("["):
            degree, body = stream.until("]"), stream.argument()
            exponent = [*tokenize("1/"), *_braced(degree, token)]
            stream.put([*_braced(body, token), token.respelled("^"), *_braced(exponent, token)], token)
        case "\\\\":
            stream.skip("*")
            if stream.peek() == "[" and not stream.peek().spaced:
                stream.until("]")
            return ROW
        case _ if token in _OVERLAYS:
            if stream.skip("<"):
                stream.until(">")
            if stream.peek() == "{":
                stream.put(stream.argument(), token)
        case _ if token in ARGUMENTS:
            arguments = [_argument(stream, macros) for _ in range(ARGUMENTS[token])]
            stream.put([part for argument in arguments for part in _braced(argument, token)], token)
            return token
        case _:
            letter = GREEK.get(token[1:].removeprefix("var")) if token[0] == "\\" and token != r"\Omega" else None
            return letter or token
    return None


def _argument(stream: Stream, macros: Macros) -> list[Token]:
    """As in `A^\\text{c}`, where the argument has arguments of its own."""
    first = stream.peek()
    while first not in macros and (same := STANDARD.get(first)) and len(same.body) == 1 and not same.count:
        stream.expand(stream.take(), same)
        first = stream.peek()
    count = 1 if first in (r"\text", r"\mathrm") else ARGUMENTS.get(first, 0)
    found = stream.argument()
    return found + [token for _ in range(count) for token in _braced(stream.argument(), first)]


def _braced(tokens: Sequence[Token], place: Token) -> list[Token]:
    return [Token("{", place.line), *tokens, Token("}", place.line)]


def _environment(token: Token, stream: Stream, valued: bool) -> str | None:
    """Where no value is expected, `cases` only brackets several equations."""
    name = written(stream.argument()).rstrip("\\*")
    if token == r"\end":
        return None
    if name.endswith("matrix") or (name.endswith("cases") and valued):
        body = stream.until(r"\end")
        stream.argument()
        if name.endswith("cases"):
            stream.put(_braced(_branches(body, token), token), token)
            return r"\cases"
        if name == "pmatrix" and body.count(Token(ROW)) == 1 and "&" not in body:
            stream.put(_braced([t.respelled(r"\choose") if t == ROW else t for t in body], token), token)
            return None
        return rf"\begin{{{name}}}"
    if stream.peek() == "[" and not stream.peek().spaced:
        stream.until("]")
    if name in _TABLES:
        stream.argument()
    return None


def _branches(body: list[Token], place: Token) -> list[Token]:
    """Each row's value and condition, in braces, without the words and the commas around them."""
    rows, found = Stream(body), []
    while rows:
        cells = Stream(rows.until(ROW))
        value = cells.until("&")
        while cells.skip(r"\text"):
            cells.argument()
        for cell in (value, cells.until("")):
            found += _braced(
                (cell[:-1] if cell[-1:] in ([","], ["."]) else cell) or [place.respelled(r"\otherwise")], place
            )
    return found


def _text(token: Token, stream: Stream, macros: Macros) -> str | None:
    """Words come out as one token. Letters and formulas that are merely set upright go back to be read."""
    body = stream.argument()
    if body[-1:] == [")"] and "(" not in body and len(body) > 3 and body[-2].isalpha() and body[-3].isalpha():
        stream.put([body.pop()], token)  # The probability's own bracket, typed among the words.
    if "$" in body:
        at = body.index(Token("$"))
        inner = Stream(body[at + 1 :])
        formula, rest = inner.until("$"), inner.until("")
        stream.put([token, *_braced(body[:at], token), *formula, token, *_braced(rest, token)], token)
        return None
    words = _words(body, macros) + " " * stream.last.spaced
    if token == r"\text" and words.strip() not in MEASURES and (more := _run_on(stream, macros)):
        return token.saying(words + more)
    upright = token == r"\mathrm" and any(t in ("_", "^", "=", "|") or (t[0] == "\\" and t[1:].isalpha()) for t in body)
    alone = words.strip()
    if alone.replace(" ", "") in ("argmax", "argmin"):
        return "\\" + alone.replace(" ", "")
    if alone.isdecimal():
        body = tokenize(alone, token.line)
    if upright or _FORMULA.fullmatch(words) or alone in MEASURES or (len(alone) == 1 and alone in _LETTERS):
        stream.put(body, token)
        return None
    return token.saying(words) if alone else None


def _run_on(stream: Stream, macros: Macros) -> str:
    """The rest of a name such as `\\text{room }{\\#}\\text{2}`."""
    words = ""
    if [stream.peek(place) for place in range(3)] == ["&", r"\text", "{"] and stream.peek(3).spaced:
        stream.take(), stream.take()  # An alignment point between two words.
        words = _words(stream.argument(), macros) + " " * stream.last.spaced
    while not stream.peek().spaced:
        if stream.peek() == "{" and stream.peek(1) in SIGNS and stream.peek(2) == "}":
            words += SIGNS[stream.argument()[0]]
        elif stream.skip(r"\text"):
            words += _words(stream.argument(), macros) + " " * stream.last.spaced
        else:
            break
    return words


_LETTERS = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyzАВСН.,;:%")


def _words(body: Sequence[Token], macros: Macros) -> str:
    stream, pieces = Stream(body), []
    while stream:
        token = stream.take()
        macro: Macro | None = macros.get(token)
        pieces.append(" " * token.spaced)
        if macro and not token.final:
            stream.expand(token, macro)
        elif token in SPACES:
            pieces.append(" ")
        elif (silent := STANDARD.get(token)) and silent.count:
            stream.expand(token, silent)
        elif token[1:].isalpha() and stream.peek() == "{" and stream.peek(1) != "}" and token[1:] not in GREEK:
            pass  # A command that only styles its argument.
        elif token[0] == "\\":
            pieces.append(
                ESCAPES.get(token)
                or GREEK.get(token[1:])
                or ("" if token in STANDARD and token[1:].isalpha() else token[1:])
            )
        elif token not in ("{", "}"):
            pieces.append(token)
    return re.sub(" +", " ", "".join(pieces))
