"""TeX's tokens and simple macros."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from msgspec.structs import replace

from symprob.terms.errors import InputError
from symprob.terms.nodes import Record

OPENERS, CLOSERS = {"(", "{", r"\{"}, {")", "}", r"\}"}
LONGEST_MACRO, MOST_DEPTH = 3000, 40
_TOKEN = re.compile(r"(\s*)(\\[A-Za-z]+|\\.|#[1-9]|\S)", re.DOTALL)
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᶜⁿ]+")
_LOWERED = re.compile("[₀-₉ᵢⱼₙₖ]+")
_DEFINITION = re.compile(
    r"""\\(?:
        (?:(?:re)?newcommand|providecommand|DeclareRobustCommand)\*? \s* \{?\s*(?P<command>\\[A-Za-z]+|\\.)\s*\}?
            \s* (?:\[(?P<count>\d)\])? \s* (?:\[(?P<default>[^\]]{0,200})\])? \s* (?=[{\\])
      | [gex]?def \s* (?P<def>\\[A-Za-z]+) \s* (?P<parameters>(?:\#\d)*) \s* (?=\{)
      | DeclareMathOperator\*? \s* \{?(?P<operator>\\[A-Za-z]+)\}? \s* (?=\{)
      | DeclarePairedDelimiter \s* \{?(?P<pair>\\[A-Za-z]+)\}? \s* (?=[{\\])
      | let \s* (?P<let>\\[A-Za-z]+) \s* =? \s* (?=\\)
    )""",
    re.VERBOSE,
)


class Token(str):
    """`spaced` says that a space precedes it. A `final` one is out of the reach of the file's macros."""

    __slots__ = ("final", "line", "spaced")
    line: int
    spaced: bool
    final: bool

    def __new__(cls, text: str, line: int = 0, spaced: bool = False, final: bool = False) -> Token:
        token = str.__new__(cls, text)
        token.line, token.spaced, token.final = line, spaced, final
        return token

    def respelled(self, text: str) -> Token:
        return Token(text, self.line, self.spaced)

    def saying(self, words: str) -> Token:
        """Running text in this token's place."""
        return self.respelled(json.dumps(words, ensure_ascii=False))

    @property
    def words(self) -> str:
        """The running text that it stands for, if any."""
        return str(json.loads(self)) if self.startswith('"') and len(self) > 1 else ""


END = Token("")
"""What follows the last token."""


def tokenize(source: str, line: int = 0) -> list[Token]:
    source = _LOWERED.sub(r"_{\g<0>}", _RAISED.sub(r"^{\g<0>}", source))
    found = []
    for space, text in _TOKEN.findall(unicodedata.normalize("NFKC", source)):
        line += space.count("\n")
        found.append(Token("\\ " if text[1:].isspace() else text, line, bool(space)))
        line += text.count("\n")
    return found


def written(tokens: Iterable[Token]) -> str:
    return "".join(" " * token.spaced + (token.words or token) for token in tokens).strip()


def nesting(token: str) -> int:
    """1 for an opening bracket, -1 for a closing one."""
    return (token in OPENERS) - (token in CLOSERS)


def closing(tokens: Sequence[Token], opener: int) -> int:
    """Where the bracket at this place closes; the length, if it never does."""
    depth = 0
    for place in range(opener, len(tokens)):
        depth += nesting(tokens[place])
        if not depth:
            return place
    return len(tokens)


class Macro(Record, frozen=True):
    """`default` stands for the first argument, which is then optional."""

    body: tuple[Token, ...]
    count: int = 0
    default: tuple[Token, ...] | None = None
    endless: bool = False


class Stream:
    """Tokens still to be read, onto which a macro puts its expansion."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._ahead = list(reversed(tokens))
        self.last = END
        self._allowance = 2000 + 50 * len(tokens)

    def __bool__(self) -> bool:
        return bool(self._ahead)

    def peek(self, skipped: int = 0) -> Token:
        return self._ahead[-1 - skipped] if len(self._ahead) > skipped else END

    def take(self) -> Token:
        self.last = self._ahead.pop() if self._ahead else END
        return self.last

    def skip(self, text: str) -> bool:
        return self.peek() == text and bool(self.take())

    def put(self, tokens: Sequence[Token], cause: Token) -> None:
        self._allowance -= len(tokens) + 1
        if self._allowance < 0:
            raise _without_end(cause)
        self._ahead += reversed(tokens)

    def argument(self) -> list[Token]:
        if self.skip("{"):
            opener, found = self.last, self.until("}")
            if self.last != "}" or found.count(Token("{")) != found.count(Token("}")):
                raise InputError("a bracket is not closed", opener.line)
            return found
        return [self.take()] if self else []

    def until(self, end: str) -> list[Token]:
        found, depth = [], 0
        while self and ((token := self.take()) != end or depth):
            depth += (token == "{") - (token == "}")
            found.append(token)
        return found

    def expand(self, name: Token, macro: Macro) -> None:
        if macro.endless:
            raise _without_end(name)
        arguments: list[Sequence[Token]] = []
        if macro.default is not None:
            arguments.append(self.until("]") if self.skip("[") else macro.default)
        arguments += [self.argument() for _ in range(macro.count - len(arguments))]
        expansion: list[Token] = []
        for token in macro.body:
            if token[0] == "#" and token[1:].isdigit() and int(token[1]) <= len(arguments):
                expansion += arguments[int(token[1]) - 1]
            else:
                expansion.append(Token(token, name.line, token.spaced if expansion else name.spaced, token.final))
        self.put(expansion, name)


def _without_end(name: Token) -> InputError:
    return InputError(f"the macro {name} expands without end", name.line)


class Macros(dict[str, Macro]):
    """A file's own commands."""

    def learn(self, source: str) -> str:
        """Take in the definitions, and return the source with only their line ends in their place."""
        kept: list[str] = []
        position = 0
        while found := _DEFINITION.search(source, position):
            body, end = _argument(source, found.end())
            if found["pair"]:
                right, end = _argument(source, end)
                self[found["pair"]] = Macro(tuple(tokenize(f"{body} #1 {right}")), 1)
            elif found["operator"]:
                self[found["operator"]] = Macro(tuple(tokenize(rf"\operatorname{{{body}}}")))
            elif found["let"]:
                self[found["let"]] = self.get(body, Macro((Token(body, final=True),)))
            else:
                count = int(found["count"] or 0) or len(found["parameters"] or "") // 2
                default = None if found["default"] is None else tuple(tokenize(found["default"]))
                self[found["command"] or found["def"]] = Macro(tuple(tokenize(body)), count, default)
            kept += source[position : found.start()], "\n" * source.count("\n", found.start(), end)
            position = end
        if kept:
            self._mark_endless()
        return "".join([*kept, source[position:]])

    def _mark_endless(self) -> None:
        """With no conditionals, a macro that leads back to itself never stops."""
        uses = {name: {t for t in macro.body if t in self and not t.final} for name, macro in self.items()}
        order = TopologicalSorter[str](uses)
        with suppress(CycleError):
            order.prepare()
        while ending := order.get_ready():
            order.done(*ending)
            for name in ending:
                del uses[name]
        self.update({name: replace(macro, endless=name in uses) for name, macro in self.items()})


def _argument(source: str, start: int) -> tuple[str, int]:
    """The braced group or the one token that starts here, and where it ends."""
    depth, first = 0, start
    for found in _TOKEN.finditer(source, start, start + LONGEST_MACRO):
        if not depth:
            first = found.start(2)
        depth += (found[2] == "{") - (found[2] == "}")
        if depth > MOST_DEPTH:
            break
        if depth <= 0:
            text = source[first : found.end()]
            return text[1:-1] if text[0] == "{" else text, found.end()
    return "", start
