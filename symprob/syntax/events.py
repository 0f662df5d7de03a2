"""Typing, third layer: events."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

from symprob.syntax.comparisons import Comparisons, conjoined, is_random, operator
from symprob.syntax.trees import Node, clipped, first, inside, items, last, refusal, retyped, touching
from symprob.syntax.vocabulary import EVENTS_IN_WORDS, is_word
from symprob.terms.build import IMPOSSIBLE, SURE
from symprob.terms.nodes import (
    AllDifferent,
    And,
    Count,
    Event,
    Label,
    Not,
    Or,
    Relation,
    Symbol,
    Term,
)
from symprob.terms.tree import walk

NOTATIONS = {"~": "¬", "∼": "¬", "!": "¬", "ᶜ": "^c", "\u0304": "bar", "\u0305": "bar", "&": "∧", "+": "∪"}
COUNT_WORDS = {"one": "1", "two": "2", "three": "3"}


def unbarred(token: Node) -> Node | None:
    """`A` if the token is `Ā`, and `A_1` if it is `Ā_1`."""
    if token.kind != "NAME":
        return None
    letters = unicodedata.normalize("NFD", token.text)
    rest = letters[2:]
    if letters[1:2] in ("\u0304", "\u0305") and (not rest or rest[0] == "_" or rest.isdigit()):
        return retyped(token, "NAME", letters[0] + rest)
    return None


class Events(Comparisons):
    def event(self, node: Node) -> Term:
        children = node.children
        match node.kind:
            case "NAME" | "QUOTED" | "indexed":
                return self._named_event(node)
            case "list" | "span":
                if node.kind == "list":
                    self.note("and", ",")
                return conjoined(self.each(items(node), self.event))
            case "negation":
                self.note("not", children[0].text)
                return Not(self.event(*self._operands(node)))
            case "conjunction":
                self.note("and", children[1].text)
                return And(self.each(self._operands(node), self.event))
            case "disjunction":
                self.note("or", children[1].text)
                return Or(tuple(map(self.event, self._operands(node))))
            case "bracket":
                return self.event(inside(node))
            case "comparison":
                return self._about_variables(node)
            case "postfix" if children[1].kind == "COMPLEMENT":
                self.note("not", children[1].text)
                return Not(self.event(children[0]))
            case "power" if self.text(children[1]).strip("{()}") in ("c", "C", "с"):
                self.note("not", "^c")
                return Not(self.event(children[0]))
            case "sum":
                return self._union_or_difference(children)
            case "counting":
                manner, count, events = children
                if count.kind == "NAME" and count.text.lower() in COUNT_WORDS:
                    count = retyped(count, "NUMBER", COUNT_WORDS[count.text.lower()])
                members = self.each(items(inside(events)), self.event)
                return Count(" ".join(manner.text.lower().split()), self.number(count), members)
            case "different":
                return AllDifferent(self.each(items(inside(children[1])), self.variable))
            case "SURE" | "IMPOSSIBLE":
                return SURE if node.kind == "SURE" else IMPOSSIBLE
            case "conditional":
                raise refusal(children[1], "a bar stands only once, directly inside `P(...)`. For a union write `or`")
            case "product" if all(child.kind != "NUMBER" and child.text != "/" for child in children):
                words = [self.text(child) for child in children[:7] if child.kind != "SCALING"]
                if len(words) > 2 and set(words[1::2]) <= set("Uuv"):
                    raise refusal(children[1], f"for a union write `{' or '.join(words[::2])}`")
                joint, name = " and ".join(words), self.text(node)
                if word := next((word for word in words if word in EVENTS_IN_WORDS), None):
                    raise refusal(node, f'for `{word}` write `{EVENTS_IN_WORDS[word]}`, or `"{name}"` for one name')
                raise refusal(node, f'write `{joint}` for events that all happen, or `"{name}"` for one name')
        hint = self.comma_hint(node) or " A name like this needs double quotes"
        raise refusal(node, f"an event belongs here, not `{self.text(node)}`.{hint}")

    def note(self, meaning: str, sign: str) -> None:
        self.spellings[meaning, NOTATIONS.get(sign, sign.lower())] += 1

    def _named_event(self, node: Node) -> Term:
        scope = self.scope
        if not node.text.isascii() and (plain := unbarred(node)):
            self.note("not", "bar")
            return Not(self._named_event(plain))
        name = self.name(node)
        if isinstance(value := scope.bindings.get(name.name), Label) and not name.index:
            name = value
        if not name.index and name.name in scope.definitions:
            return self.defined(name.name, node, as_event=True)
        if values := scope.range_of(name):
            text, example = self.text(node), next(iter(values.labels), "1")
            raise refusal(node, f"`{text}` is a variable, not an event. Give it a value, as in `{text} = {example}`")
        if scope.ranges and not name.index and (owners := scope.owners(name.name)):
            if len(owners) > 1 or owners[0].name.endswith("_"):
                readings = (owner.name + "1" * owner.name.endswith("_") for owner in owners[:4])
                choices = " or ".join(f"`{reading} = {self.text(node)}`" for reading in readings)
                raise refusal(node, f"several variables have the value `{name.name}`. Write {choices}")
            return Relation(owners[0], "=", Label(name.name))
        scope.events.setdefault(name.name, first(node))
        if node.kind == "QUOTED":
            scope.declared.add(name.name)
        return Event(name.name, name.index)

    def _operands(self, node: Node) -> list[Node]:
        """Those of `not`, `and` or `or`, none of which may have a `+` or `-` outside brackets."""
        start = int(node.kind == "negation")
        for place in range(start, len(node.children), 2):
            if (inner := node.children[place]).kind == "sum":
                self.event(inner)
                if place + 1 < len(node.children):
                    raise self._mixed([inner, *inner.children[-2:], *node.children[place + 1 : place + 3]])
                raise self._mixed([node, node.children[place - 1], *inner.children[:3]])
        return list(node.children[start::2])

    def _mixed(self, pieces: list[Node]) -> Exception:
        """The pieces are those of `A + B and C`, but that the first may run on past its sign."""
        start, sign, middle, other, end = pieces
        lead = clipped(self.source[start.start : sign.end])
        b, c = self.text(middle), self.text(end)
        return refusal(
            other,
            f"either `{sign}` or `{other}` could come first. "
            f"Write `({lead} {b}) {other} {c}` or `{lead} ({b} {other} {c})`",
        )

    def _union_or_difference(self, children: Sequence[Node]) -> Term:
        for place in range(1, len(children), 2):
            left, sign, right = last(children[place - 1]), children[place], first(children[place + 1])
            wordy = is_word(left.text) or is_word(right.text) or "NUMBER" in (left.kind, right.kind)
            if sign.text == "-" and wordy and touching(left, sign) and touching(sign, right):
                raise refusal(left, self.hyphen(left, right))
            if (sign.text == "+") != (children[1].text == "+"):
                raise self._mixed([children[0], *children[place - 2 : place + 2]])
        head, *others = map(self.event, children[::2])
        if children[1].text == "+":
            self.note("or", "+")
            return Or((head, *others))
        return And((head, *map(Not, others)))

    def _about_variables(self, node: Node) -> Term:
        event = self.comparison(node)
        for sign in node.children[1::2]:
            if operator(sign) in ("≈", "∝"):
                raise refusal(sign, f"`{sign}` cannot stand in an event. Write `=`")
        if not is_random(event):
            names = [inner.name for inner in walk(event) if isinstance(inner, Symbol)]
            if names := [name for name in names if name not in self.scope.bindings]:
                raise self.undeclared(names[0], node)
        return event
