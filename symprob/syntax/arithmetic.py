"""Typing, first layer: names, indices, ranges and arithmetic."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from symprob.algebra.evaluate import constant
from symprob.syntax.constants import too_long
from symprob.syntax.limits import MOST_DIGITS, MOST_SECONDS, MOST_SIZE, MOST_WRITTEN
from symprob.syntax.products import product
from symprob.syntax.scope import Scope
from symprob.syntax.trees import Node, clipped, first, inside, is_name, last, refusal, retyped, touching
from symprob.syntax.vocabulary import CONSTANTS, is_word
from symprob.terms.build import INTEGERS, literal, number
from symprob.terms.clock import time_limit
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    Call,
    Constant,
    Label,
    Name,
    Negative,
    Number,
    Power,
    Relation,
    Run,
    Span,
    Sum,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.tree import free_symbols

_SMALL = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ⁺⁻₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ", "0123456789n+-0123456789ijkn")
_SUBSCRIPT = re.compile("_?([₀-₉ᵢⱼₖₙ]+)")
_DIGITS_COMMA = re.compile(r"(?<![\w.])(\d{1,10}),(\d{1,20})")
_ESCAPED = re.compile(r'\\(["\\])')
_NUMBERED = re.compile(r"(.*?)([0-9]{1,18})")


def spelling(token: Node) -> str:
    """A name's text, with `A₁` as `A_1`."""
    text = token.text
    if token.kind == "QUOTED":
        return _ESCAPED.sub(r"\1", text[1:-1])
    return text if text.isascii() else _SUBSCRIPT.sub(lambda found: f"_{found[1].translate(_SMALL)}", text)


class Arithmetic(ABC):
    """`source` is the text that the tokens' places refer to. Each part of it gets a scope of its own."""

    scope: Scope

    def __init__(self, source: str) -> None:
        self.source = source
        self.spellings: defaultdict[tuple[str, str], int] = defaultdict(int)
        """How often each meaning, such as `not`, was written with each sign."""
        self.written = self.spent = 0
        """How many members of ranges have been written out, and how many names and numbers read."""

    @abstractmethod
    def call(self, function: Node, bracket: Node) -> Term:
        """A probability, a statistic or a function."""

    @abstractmethod
    def compound(self, node: Node) -> Term:
        """Any other number that is not plain arithmetic, such as a choice."""

    @abstractmethod
    def defined(self, name: str, node: Node, as_event: bool) -> Term:
        """A use of a `let` name."""

    def text(self, node: Node, end: Node | None = None) -> str:
        """As it was typed, for messages."""
        return clipped(" ".join(self.source[node.start : (end or node).end].split()))

    def spend(self, node: Node) -> None:
        self.spent += 1
        if self.spent > MOST_SIZE:
            raise refusal(node, f"written out, the problem passes the limit of {MOST_SIZE:,} names and numbers")

    def comma_hint(self, node: Node) -> str:
        """A decimal comma in a list separates, which shows up as one item too many."""
        found = _DIGITS_COMMA.search(self.source[max(0, node.start - 12) : node.end][:1000])
        if not found:
            return ""
        thousands = f", or `{found[1]}{found[2]}` for thousands" * (len(found[2]) == 3 and found[1] != "0")
        return f" Here a comma separates: write `{found[1]}.{found[2]}` for a decimal{thousands}"

    def number(self, node: Node) -> Term:
        match node.kind:
            case "NUMBER":
                return self.literal(node)
            case "call":
                return self.call(*node.children)
            case "NAME" | "QUOTED" | "indexed":
                term = self.quantity(node)
                if isinstance(term, Variable) and (values := self.scope.range_of(term)) and values.labels:
                    label = clipped(next(iter(values.labels)))
                    raise refusal(node, f"`{self.text(node)}` is not a number: one of its values is `{label}`")
                return term
            case "bracket":
                return self.number(inside(node))
            case "sum":
                return self._sum(node.children)
            case "product":
                return product(self, node.children)
            case "signed":
                return self.signed(node.children[0], self.number(node.children[1]))
            case "power":
                return Power(self._base(node.children[0]), self.number(node.children[1]))
            case "postfix" if node.children[1].kind == "FACTORIAL":
                return Call("factorial", (self.number(node.children[0]),))
            case "postfix" if node.children[1].kind == "SUPERSCRIPT":
                base, raised = node.children
                text = raised.text.translate(_SMALL)
                if not (size := text.lstrip("+-")).isdigit() and size != "n":
                    raise refusal(raised, "write this power with `^`")
                exponent = self.number(retyped(raised, "NAME" if size == "n" else "NUMBER", size))
                return Power(self._base(base), Negative(exponent) if text[0] == "-" else exponent)
        return self.compound(node)

    def literal(self, token: Node) -> Number:
        self.spend(token)
        text = token.text.replace(" ", "").replace("\t", "")
        if (len(text) > 100 or "e" in text or "E" in text) and too_long(text):
            raise refusal(token, f"this number has more digits than the limit of {MOST_DIGITS:,}")
        if "," in text or "." in text:
            self.spellings["decimal", "," if "," in text else "."] += 1
        return literal(text)

    def signed(self, sign: Node, term: Term) -> Term:
        if sign.text not in "+-":
            raise refusal(sign, f"`{sign}` stands between events. Between numbers write `-` or `/`")
        return Negative(term) if sign.text == "-" else term

    def _sum(self, children: Sequence[Node]) -> Term:
        terms = [self.number(children[0])]
        for before, sign, after in zip(children[::2], children[1::2], children[2::2], strict=False):
            terms.append(self.signed(sign, self.number(after)))
            if sign.text == "-" and touching(before, sign) and touching(sign, after):
                left, right = last(before), first(after)
                if is_word(left.text) and is_word(right.text):
                    self.doubt(left, self.hyphen(left, right))
        return Sum(tuple(terms))

    def hyphen(self, left: Node, right: Node) -> str:
        whole = self.text(left, right)
        return (
            f'`{whole}` could be one name or a difference. Write `"{whole}"` for the name, '
            f"or `{self.text(left)} - {self.text(right)}` with spaces"
        )

    def _base(self, node: Node) -> Term:
        if node.kind == "NAME" and node.text == "e" and not self.is_declared(Name("e")):
            self.scope.exponentials.append(node)
            return Constant("e")
        return self.number(node)

    def doubt(self, token: Node, message: str) -> None:
        """Refuse the name at the end, unless it turns out to be a symbol in some other place."""
        if token.kind == "NAME" and token.start in self.scope.symbols.get(name := self.name(token).name, ()):
            self.scope.doubts.append((name, token, message))

    # Names

    def is_declared(self, name: Name) -> bool:
        scope = self.scope
        return name.name in scope.bindings or name.name in scope.definitions or scope.range_of(name) is not None

    def quantity(self, node: Node) -> Term:
        """What a name stands for where a number or a value belongs."""
        scope, name = self.scope, self.name(node)
        if not name.index:
            if name.name in scope.bindings:
                return scope.bindings[name.name]
            if name.name in scope.definitions:
                return self.defined(name.name, node, as_event=False)
        if scope.range_of(name):
            return Variable(name.name, name.index)
        if name.name in CONSTANTS and node.kind == "NAME" and not name.index:
            return Constant(CONSTANTS[name.name])
        token = first(node)
        scope.symbols.setdefault(name.name, {})[token.start] = token
        return Symbol(name.name, name.index)

    def name(self, node: Node) -> Name:
        """A name of no kind yet, with its index worked out as far as it can be."""
        self.spend(node)
        if node.kind == "NAME":
            text = spelling(node)
            return self._subscripted(text, node) if "_" in text else Name(text)
        if node.kind == "indexed":
            stem, index = spelling(first(node))[:-1], self.number(node.children[1])
            return self._placed(self._filled(stem), index, node)
        if node.kind != "QUOTED":
            raise refusal(node, f"one name belongs here, not `{self.text(node)}`. Quote a name of several words")
        if node.text == '""':
            raise refusal(node, "a name cannot be empty")
        return Name(spelling(node))

    def _subscripted(self, text: str, node: Node) -> Name:
        """In `A_i`, the `i` is an index or else part of the name."""
        scope, (stem, _, suffix) = self.scope, text.rpartition("_")
        if not stem or text in scope.definitions or text in scope.bindings:
            return Name(text)
        if suffix in scope.bindings or (
            stem in scope.stems and (suffix in scope.ends or (len(suffix) == 1 and suffix.islower()))
        ):
            return self._placed(self._filled(stem), self.number(retyped(node, "NAME", suffix)), node)
        return Name(f"{self._filled(stem)}_{suffix}" if scope.bindings else text)

    def _filled(self, stem: str) -> str:
        """`A_i` of `A_i_j`, with the value of `i`."""
        head, *pieces = stem.split("_")
        for piece in pieces:
            value = self.scope.bindings.get(piece)
            head += f"_{value.value if isinstance(value, Number) else piece}"
        return head

    def _placed(self, stem: str, index: Term, node: Node) -> Name:
        if isinstance(index, Label):
            return Name(f"{stem}_{index.name}")
        place = self.whole(index, node)
        if place is not None:
            return Name(f"{stem}_{place}")
        self.imply_whole(index)
        return Name(stem, index)

    def imply_whole(self, index: Term) -> None:
        for symbol in sorted(free_symbols(index), key=lambda symbol: symbol.name):
            if symbol.name not in self.scope.bindings:
                self.scope.implied.append(Relation(symbol, "in", INTEGERS))

    def constant(self, term: Term, node: Node) -> Fraction | None:
        """The value, unless it has a symbol in it or is not rational."""
        if isinstance(term, Number):
            return term.value
        try:
            with time_limit(MOST_SECONDS):
                return constant(term)
        except GaveUp:
            raise refusal(node, "this number is past the limit of what can be worked out while reading") from None

    def whole(self, term: Term, node: Node) -> int | None:
        """An index or a range's end, unless it has a symbol in it."""
        value = self.constant(term, node)
        if value is not None and value.denominator != 1:
            raise refusal(node, f"a whole number belongs here, and `{self.text(node)}` is not one")
        if value is not None and abs(value) >= 10**18:
            raise refusal(node, "an index or the end of a range is limited to 18 digits")
        return None if value is None else value.numerator

    # Ranges

    def span(self, node: Node) -> tuple[Span, range | None]:
        """A range of whole numbers, with its members if its ends are known."""
        ends = [self.number(end) for end in node.children]
        low, high = (self.whole(end, side) for end, side in zip(ends, node.children, strict=True))
        if low is not None and high is not None:
            return Span(*ends), range(low, high + 1)
        for end in ends:
            if isinstance(end, Symbol | Sum | Negative):
                self.imply_whole(end)
        return Span(*ends), None

    def write_out(self, members: range, node: Node) -> range:
        self.written += len(members)
        if self.written > MOST_WRITTEN:
            raise refusal(
                node, f"ranges would write out more than the limit of {MOST_WRITTEN:,} names, facts and arrows"
            )
        return members

    def each(self, nodes: Sequence[Node], typed: Callable[[Node], Term]) -> tuple[Term, ...]:
        """The members of a list, in which `A_1..A_3` stands for three."""
        members: list[Term] = []
        for node in nodes:
            members += self._run(node, typed) if node.kind == "span" else (typed(node),)
        return tuple(members)

    def _run(self, node: Node, typed: Callable[[Node], Term]) -> Iterator[Term]:
        if not all(map(is_name, node.children)):
            _, members = self.span(node)
            if members is None:
                raise refusal(node, "this range needs numbers at its ends")
            if not members:
                raise refusal(node, f"`{self.text(node)}` is empty. Write the smaller end first")
            yield from map(number, self.write_out(members, node))
            return
        (stem, low), (other, high) = (self._split(end) for end in node.children)
        if stem != other:
            raise refusal(node, "the ends of a range differ only in their index, as in `A_1..A_n`")
        if isinstance(low, int) and isinstance(high, int):
            if low > high + bool(self.scope.bindings):
                raise refusal(node, f"`{self.text(node)}` is empty. Write the smaller index first")
            for place in self.write_out(range(low, high + 1), node):
                yield typed(retyped(first(node), "NAME", f"{stem}{place}"))
            return
        sample = typed(node.children[0 if isinstance(high, int) else 1])
        if not isinstance(sample, Name):
            raise refusal(node, "a range up to a symbol cannot run over `let` names")
        ends = (number(end) if isinstance(end, int) else end for end in (low, high))
        yield Run(*(type(sample)(stem[:-1], end) for end in ends))

    def _split(self, end: Node) -> tuple[str, int | Term]:
        name = self.name(end)
        if name.index:
            return f"{name.name}_", name.index
        if found := _NUMBERED.fullmatch(name.name):
            return found[1], int(found[2])
        raise refusal(end, f"`{self.text(end)}` has no index. Write a range as `A_1..A_n`")
