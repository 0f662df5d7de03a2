"""The one printer: it decides brackets, signs and order, for every target."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, Self

from symprob.terms import nodes as n
from symprob.terms.build import INTEGERS, ONE, ZERO, digits, multiply
from symprob.terms.nodes import Term
from symprob.terms.problem import Notation
from symprob.terms.spelling import names
from symprob.terms.spelling.boxes import (
    BAR,
    COMMA,
    DOTS,
    EQUALS,
    GAP,
    SEMICOLON,
    Box,
    call,
    fence,
    first_leaf,
    joined,
    row,
)
from symprob.terms.spelling.shapes import chained, compound, has_decimal, numeric, relational, run_key, whole_ratio
from symprob.terms.spelling.statements import PLAIN, Listed, said
from symprob.terms.statements import Potential, SummedOut
from symprob.terms.tree import remembered

LOGIC, NOT, RELATION, SUM, PRODUCT, POWER, ATOM = range(7)
"""How tightly a term holds together. It is bracketed where something tighter is needed."""

WORDS = Notation("not", "and", "or")
RELATIONS = {"!=": "≠", "<=": "≤", ">=": "≥", "in": "∈", "->": "→"}
CONSTANTS = {"pi": "π", "oo": "∞", "integers": "ℤ"}
NAMED_PARAMETER = {"Normal": "var", "Gamma": "rate"}
SHORTEST_RUN = 6
PLUS: Box = ("binary", "+")
MINUS: Box = ("binary", "−")
Marks = Mapping[Term, Callable[[Box], Box]]
"""Subterms to decorate wherever they occur."""


class Printer:
    """Sets terms on one line, as they are typed. `language` is a reader's, or PLAIN for a spelling that reparses."""

    def __init__(self, language: str = PLAIN, notation: Notation = WORDS, marks: Marks | None = None) -> None:
        self.language, self.notation, self.plain = language, notation, language == PLAIN
        self.times: Box = ("binary", "·" if language == "ru" else "×")
        self.between_entries = SEMICOLON if notation.decimal_comma else COMMA
        self.marks = marks or {}
        self._printed = self._print if marks else remembered(self._print)

    def marked(self, marks: Marks) -> Self:
        return type(self)(self.language, self.notation, marks) if marks else self

    def box(self, term: Term, least: int = LOGIC) -> Box:
        """The term, in brackets if it holds together less tightly than `least`."""
        box, level = self._printed(term)
        return box if level >= least else fence(box)

    def _print(self, term: Term) -> tuple[Box, int]:
        method: Callable[[Any], tuple[Box, int]] = getattr(self, METHODS.get(type(term), "words"))
        box, level = method(term)
        return self.marks[term](box) if term in self.marks else box, level

    def inline(self, term: Term) -> Box:
        """As in running text."""
        return self.box(term)

    def commas(self, terms: Iterable[Term]) -> Box:
        terms = list(terms)
        clash = self.notation.decimal_comma and any(map(has_decimal, terms))
        return joined(SEMICOLON if clash else COMMA, self.members(terms, self.box))

    def members(self, terms: Sequence[Term], box: Callable[[Term], Box]) -> Iterable[Box]:
        """For a reader, a long run such as A_1 to A_9 is shown by its ends."""
        if self.plain or len(terms) < SHORTEST_RUN:
            return map(box, terms)
        runs = [[term for _, term in run] for _, run in groupby(enumerate(terms), lambda pair: run_key(*pair))]
        return (
            shown
            for run in runs
            for shown in ((box(run[0]), DOTS, box(run[-1])) if len(run) >= SHORTEST_RUN else map(box, run))
        )

    def words(self, term: Term) -> tuple[Box, int]:
        sentence = said(term, self.language)
        assert sentence, f"{type(term).__name__} has no spelling"
        boxes = [
            ("text", piece) if isinstance(piece, str) else self.box(piece) for piece in sentence.text(self.language)
        ]
        return row(*boxes), ATOM if self.plain else LOGIC

    # Numbers

    def number(self, term: n.Number) -> tuple[Box, int]:
        if not term.spelling and term.value.denominator != 1:
            return self.ratio(n.Ratio(*(n.Number(ONE.value * part) for part in term.value.as_integer_ratio())))
        text = term.spelling or digits(term.value.numerator)
        text = text.replace(".", ",") if self.notation.decimal_comma else text.replace(",", ".")
        return ("digits", text), POWER if text[-1] == "%" else ATOM

    def constant(self, term: n.Constant) -> tuple[Box, int]:
        if self.plain:
            return ("word", "exp(1)" if term.name == "e" else term.name), ATOM
        return ("letter" if term.name in ("e", "pi") else "sign", CONSTANTS.get(term.name, term.name)), ATOM

    def name(self, term: n.Name | n.Named) -> tuple[Box, int]:
        box = names.typed(term.name)
        if isinstance(term, n.Name) and term.index:
            simple = isinstance(term.index, n.Number | n.Constant) or (
                isinstance(term.index, n.Name) and not term.index.index
            )
            index = self.box(term.index)
            box = row(box, ("sign", "_"), index if simple else fence(index))
        return box, ATOM

    def sum(self, term: n.Sum) -> tuple[Box, int]:
        boxes = [self.box(term.terms[0], SUM if isinstance(term.terms[0], n.Negative) else PRODUCT)]
        for part in term.terms[1:]:
            negative = isinstance(part, n.Negative)
            box = self.box(part.term if isinstance(part, n.Negative) else part, PRODUCT)
            boxes += MINUS if negative else PLUS, self.marks[part](box) if negative and part in self.marks else box
        return row(*boxes), SUM

    def negative(self, term: n.Negative) -> tuple[Box, int]:
        return row(("sign", "−"), self.box(term.term, PRODUCT)), SUM

    def product(self, term: n.Product) -> tuple[Box, int]:
        factors = term.factors
        boxes = [self.factor(term, 0)]
        for place in range(1, len(factors)):
            box = self.factor(term, place)
            boxes += self.between(factors[place - 1], factors[place], box), box
        return row(*boxes), PRODUCT

    def factor(self, term: n.Product, place: int) -> Box:
        """`1/2 P(A)` and `1/2 × 1/3` need no brackets."""
        factor = term.factors[place]
        if whole_ratio(factor):
            leads = place == 0 and not numeric(term.factors[-1]) and not isinstance(term.factors[1], n.Ratio)
            if leads or (not self.plain and all(map(numeric, term.factors))):
                return self.box(factor)
        return self.box(factor, POWER)

    def between(self, left: Term, right: Term, box: Box) -> Box:
        return self.times if self.needs_sign(left, right, box) else GAP

    def needs_sign(self, left: Term, right: Term, box: Box) -> bool:
        """Side by side is the rule. Digits and bracketed arithmetic take a sign before them, and 0 and 1 after."""
        form, text = first_leaf(box)
        if form == "digits" or left in (ZERO, ONE) or (form == "open" and numeric(right)):
            return True
        if not self.plain:
            return False
        # `f (x)` could be a call, and `30 percent` a unit.
        named = isinstance(left.exponent if isinstance(left, n.Power) else left, n.Name | n.Named | n.Constant)
        return named if form == "open" else form == "word" and len(text) > 1 and numeric(left)

    def ratio(self, term: n.Ratio) -> tuple[Box, int]:
        top = term.numerator
        divided = isinstance(top, n.Ratio) or (isinstance(top, n.Product) and n.Ratio in map(type, top.factors))
        slash: Box = ("slash", "/") if whole_ratio(term) else ("binary", "/")
        return row(self.box(top, POWER if divided else PRODUCT), slash, self.box(term.denominator, POWER)), PRODUCT

    def power(self, term: n.Power) -> tuple[Box, int]:
        base: Box = ("letter", "e") if term.base == n.Constant("e") else self.box(term.base, ATOM)
        exponent = self.box(term.exponent, ATOM)
        if self.plain and isinstance(term.exponent, n.Name) and term.exponent.name in ("c", "C"):
            exponent = fence(exponent)  # not a complement
        return ("power", (base, exponent)), POWER

    def function(self, term: n.Call) -> tuple[Box, int]:
        if term.name == "tuple":
            return fence(self.commas(term.arguments)), ATOM
        return call(term.name, self.commas(term.arguments)), ATOM

    def branch(self, term: n.If) -> tuple[Box, int]:
        parts = self.box(term.condition), self.box(term.then, SUM), self.box(term.otherwise)
        return row(("text", "if "), parts[0], ("text", " then "), parts[1], ("text", " else "), parts[2]), LOGIC

    def iterated(self, term: n.Iterated) -> tuple[Box, int]:
        over = n.Relation(term.index, "=" if isinstance(term.domain, n.Span) else "in", term.domain)
        return call(term.operator, self.commas((term.body, over))), ATOM

    def probability(self, term: n.Probability | n.Odds) -> tuple[Box, int]:
        body = self.conditional(self.event(term.event), term.given)
        return call("P" if isinstance(term, n.Probability) else "odds", body), ATOM

    def statistic(self, term: n.Statistic) -> tuple[Box, int]:
        arguments = self.commas(term.arguments) if term.arguments[1:] else self.event(term.arguments[0])
        body = self.conditional(arguments, term.given)
        return call(term.name, body, "[]" if term.name == "E" else "()"), ATOM

    def conditional(self, body: Box, given: Term | None) -> Box:
        return body if given is None else row(body, BAR, self.event(given))

    # Collections and distributions

    def listed(self, term: Listed) -> tuple[Box, int]:
        members = joined(COMMA, map(self.event, term.members)) if len(term.members) == 1 else self.commas(term.members)
        return row(members, BAR, joined(COMMA, map(self.event, term.given))) if term.given else members, ATOM

    def span(self, term: n.Span | n.Run) -> tuple[Box, int]:
        low, high = (term.low, term.high) if isinstance(term, n.Span) else (term.first, term.last)
        return row(self.box(low, SUM), ("sign", ".."), self.box(high, SUM)), ATOM

    def values(self, term: n.Values) -> tuple[Box, int]:
        return fence(self.commas(term.members), "{}"), ATOM

    def braced(self, term: Term) -> Box:
        return fence(self.box(term), "{}") if isinstance(term, n.Span) else self.box(term, SUM)

    def weights(self, term: n.Weights) -> tuple[Box, int]:
        pairs = zip(term.values, term.weights, strict=True)
        entries = (row(self.box(value), ("comma", ":"), self.box(weight)) for value, weight in pairs)
        return fence(joined(self.between_entries, entries), "{}"), ATOM

    def family(self, term: n.Family) -> tuple[Box, int]:
        *first, last = term.parameters
        if isinstance(last, n.Span | n.Values):
            return row(("function", term.name), self.braced(last)), ATOM
        square = last == ONE or (isinstance(last, n.Power) and last.exponent == n.Number(ONE.value * 2))
        if term.name in NAMED_PARAMETER and not (square and term.name == "Normal"):
            last = n.Relation(n.Label(NAMED_PARAMETER[term.name]), "=", last)
        return call(term.name, self.commas((*first, last))), ATOM

    # Events

    def event(self, term: Term) -> Box:
        """An event where a list may stand, as it may on either side of the bar."""
        if isinstance(term, n.And) and term.parts and not chained(term):
            kinds = set(map(type, term.parts))
            about_values = not self.plain and bool(kinds & {n.Relation, n.Variable})
            if self.notation.conjunction == "," or kinds & {n.Run, n.Do, n.Variable} or about_values:
                parts = self.members(term.parts, lambda part: self.box(part, NOT if compound(part) else LOGIC))
                clash = self.notation.decimal_comma and has_decimal(term)
                box = joined(SEMICOLON if clash else COMMA, parts)
                return self.marks[term](box) if term in self.marks else box
        return self.box(term)

    def negation(self, term: n.Not) -> tuple[Box, int]:
        sign = self.notation.negation
        if sign == "not":
            return row(("text", "not "), self.box(term.event, SUM)), NOT
        event = self.box(term.event, ATOM)
        if sign == "^c":
            return ("power", (event, ("letter", "c"))), POWER
        return (row(event, ("sign", "′")) if sign == "'" else row(("sign", "¬"), event)), POWER

    def connective(self, term: n.And | n.Or) -> tuple[Box, int]:
        both = isinstance(term, n.And)
        if not term.parts:
            return ("sign", "Ω" if both else "∅"), ATOM
        if links := chained(term):
            rest = [box for link in links for box in (self.sign(link.operator), self.box(link.right, SUM))]
            return row(self.box(links[0].left, SUM), *rest), RELATION
        if len(term.parts) == 1 and (both or not isinstance(term.parts[0], n.Run)):
            return self.box(term.parts[0]), LOGIC
        if n.Run in map(type, term.parts) and not both:
            return self.words(n.Count("at least", ONE, term.parts))
        sign = self.notation.conjunction if both else self.notation.disjunction
        sign = sign if sign != "," else "∧" if self.notation.disjunction == "∨" else "∩"
        if self.plain or relational(term):
            between: Box = COMMA if n.Run in map(type, term.parts) else ("connective", CONNECTIVES[both][self.language])
            return joined(between, (self.box(part, NOT) for part in term.parts)), LOGIC
        return joined(("binary", sign), self.members(term.parts, lambda part: self.box(part, SUM))), LOGIC

    def sign(self, operator: str) -> Box:
        return EQUALS if operator == "=" else ("relation", RELATIONS.get(operator, operator))

    def relation(self, term: n.Relation) -> tuple[Box, int]:
        if self.plain and term.right == INTEGERS:
            return row(("text", "assume "), self.box(term.left, SUM), ("text", " integer")), RELATION
        loose = term.operator == "~" or (isinstance(term.right, n.If) and not self.plain)
        right = self.braced(term.right) if term.operator == "in" else self.box(term.right, LOGIC if loose else SUM)
        return row(self.box(term.left, SUM), self.sign(term.operator), right), RELATION

    def potential(self, term: Potential) -> tuple[Box, int]:
        """A table inside a proof is named by its variables."""
        return call("f", self.commas(term.names)), ATOM

    def summed(self, term: SummedOut) -> tuple[Box, int]:
        return call("sum", self.commas((multiply(*term.factors), term.name))), ATOM

    def intervention(self, term: n.Do) -> tuple[Box, int]:
        return call("do", self.event(term.event)), ATOM


CONNECTIVES = {
    True: {PLAIN: "and", "en": "and", "ru": "и", "zh": "且"},
    False: {PLAIN: "or", "en": "or", "ru": "или", "zh": "或"},
}
METHODS: dict[type, str] = {
    **dict.fromkeys((n.Name, n.Symbol, n.Variable, n.Label, n.Event, n.Named), "name"),
    **dict.fromkeys((n.Probability, n.Odds), "probability"),
    **dict.fromkeys((n.Span, n.Run), "span"),
    **dict.fromkeys((n.And, n.Or), "connective"),
    **{kind: kind.__name__.lower() for kind in (n.Number, n.Constant, n.Sum, n.Negative, n.Product, n.Ratio, n.Power)},
    **{kind: kind.__name__.lower() for kind in (n.Iterated, n.Statistic, n.Values, n.Weights, n.Family, n.Relation)},
    Listed: "listed",
    Potential: "potential",
    SummedOut: "summed",
    n.Call: "function",
    n.If: "branch",
    n.Not: "negation",
    n.Do: "intervention",
}
