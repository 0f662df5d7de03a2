"""The printer for a page, where fractions stack and functions have their own signs."""

from __future__ import annotations

from symprob.terms import nodes as n
from symprob.terms.build import INFINITY, conjuncts, literal, lower, multiply, number
from symprob.terms.nodes import Symbol, Term
from symprob.terms.problem import Notation
from symprob.terms.spelling import names
from symprob.terms.spelling.boxes import (
    COMMA,
    DOTS,
    EQUALS,
    GAP,
    NOTHING,
    SEMICOLON,
    Box,
    call,
    fence,
    first_leaf,
    joined,
    row,
)
from symprob.terms.spelling.printer import ATOM, LOGIC, POWER, PRODUCT, SUM, Marks, Printer
from symprob.terms.spelling.shapes import chained, numeric, whole_ratio
from symprob.terms.spelling.statements import Listed
from symprob.terms.tree import contains, walk
from symprob.terms.wording import Phrase

MOST_DIGITS = 120
"""A page shows only the ends of a longer number. Text and JSON have all of it."""

MOST_IN_SMALL_TYPE = 12
"""Of the subterms of a fraction within a fraction."""

DIGITS = Phrase("{count} digits", "цифр: {count}", "共 {count} 位")
OTHERWISE = Phrase("otherwise", "иначе", "其他")
FUNCTIONS = {"gamma": "Γ", "beta": "B", "Phi": "Φ", "atan": "arctan", "asin": "arcsin", "log": "ln"}
STATISTICS = {"count": "n", "density": "p", "map": "MAP", "mle": "MLE"}
LARGE = {"sum": "∑", "prod": "∏", "integral": "∫"}
D: Box = ("letter", "d")


class Book(Printer):
    """At `depth` 0 fractions stack, at 1 they are the small ones within a fraction, and at 2 they have slashes."""

    def __init__(self, language: str, notation: Notation, marks: Marks | None = None, depth: int = 0) -> None:
        super().__init__(language, notation, marks)
        self.between_entries = SEMICOLON
        self.depth, self.stacked = depth, depth < 2
        deeper = Book(language, notation, marks, depth + 1) if self.stacked else self
        self.flat: Book = deeper.flat if self.stacked else self
        self.in_fraction = self if depth else deeper

    def inline(self, term: Term) -> Box:
        """With slashes for fractions, as in running text and in exponents."""
        return self.flat.box(term)

    def event(self, term: Term) -> Box:
        """`P(X = 1/3)` keeps its brackets small."""
        return self.flat.event(term) if self.stacked else super().event(term)

    def number(self, term: n.Number) -> tuple[Box, int]:
        mantissa, _, exponent = term.spelling.lower().partition("e")
        if exponent.lstrip("+-").isdigit():
            power = n.Power(number(10), number(int(exponent)))
            return (
                (self.box(power), POWER) if mantissa == "1" else (self.box(multiply(literal(mantissa), power)), PRODUCT)
            )
        box, level = super().number(term)
        text = box[1]
        if isinstance(text, str) and len(text) > MOST_DIGITS:
            count = "".join(map(str, DIGITS(count=sum(map(str.isdigit, text))).text(self.language)))
            return row(("digits", text[:12]), DOTS, ("digits", text[-12:]), ("text", f" ({count})")), level
        return box, level

    def name(self, term: n.Name | n.Named) -> tuple[Box, int]:
        box: Box = names.label(term.name) if isinstance(term, n.Label) else names.typeset(term.name)
        if isinstance(term, n.Name) and term.index:
            index = self.inline(term.index)
            form, parts = box
            if form == "subscript" and not isinstance(parts, str):
                box, index = parts[0], row(parts[1], COMMA, index)
            box = ("subscript", (box, index))
        return box, ATOM

    def factor(self, term: n.Product, place: int) -> Box:
        """A sum sign reaches to the end of its product, so there it needs no brackets."""
        factor = term.factors[place]
        last = place == len(term.factors) - 1
        if (last and isinstance(factor, n.Iterated)) or (isinstance(factor, n.Number) and factor.spelling):
            return self.box(factor)
        return self.box(factor, POWER) if self.stacked or not numeric(term) else super().factor(term, place)

    def between(self, left: Term, right: Term, box: Box) -> Box:
        """`3x`, `xy` and `6(x - y)` are set close. After a letter, a bracket stands off: it is no function's."""
        form = first_leaf(box)[0]
        letter = form == "letter" and _is_name(right)
        if isinstance(left, n.Number):
            close = letter or form == "open"
        else:
            close = letter and _is_name(left) and first_leaf(self.box(left))[0] == "letter"
        sign = super().between(left, right, box)
        return NOTHING if close and sign == GAP else sign

    def needs_sign(self, left: Term, right: Term, box: Box) -> bool:
        """Also between a number and a fraction, which would read as a mixed number, between words, and
        between a letter and itself.
        """
        if _is_name(left) and _base(left) == _base(right):
            return True
        if self.stacked and isinstance(right, n.Ratio):
            return numeric(right) or numeric(left) or isinstance(left, n.Ratio)
        if isinstance(right, n.Call) and right.name in ("sqrt", "binomial"):
            return False
        return super().needs_sign(left, right, box) or (first_leaf(box)[0] == "word" and not numeric(left))

    def ratio(self, term: n.Ratio) -> tuple[Box, int]:
        if not self.stacked and any(isinstance(part, n.Iterated) for part in walk(term.numerator)):
            return row(fence(self.box(term.numerator)), ("binary", "/"), self.box(term.denominator, POWER)), PRODUCT
        if not self.stacked:
            return super().ratio(term)
        parts = term.numerator, term.denominator
        if self.depth and (contains(term, n.Power, n.Call, n.Iterated) or len([*walk(term)]) > MOST_IN_SMALL_TYPE):
            return ("major", tuple(map(self.inline, parts))), POWER
        # Three or four storeys of digits are hard to read.
        level = (any(map(whole_ratio, parts)) and all(map(_simple, parts))) or _short_ratios(parts)
        inner = self.flat if level else self.in_fraction
        return ("minor" if self.depth else "fraction", tuple(map(inner.box, parts))), POWER

    def power(self, term: n.Power) -> tuple[Box, int]:
        if term.base == n.Constant("e"):
            return self._exponential(term.exponent)
        base = self.box(term.base, ATOM)
        mean = isinstance(term.base, n.Statistic) and term.base.name == "E"  # E[X]² is too like E[X²]
        return ("power", (fence(base) if mean else base, self.inline(term.exponent))), POWER

    def _exponential(self, exponent: Term) -> tuple[Box, int]:
        """A power of e, unless the exponent is too much to read in small type."""
        parts = list(walk(exponent))
        if len(parts) > 9 or any(isinstance(part, n.Iterated) for part in parts):
            return call("exp", self.box(exponent)), ATOM
        return (
            (("letter", "e"), ATOM)
            if exponent == number(1)
            else (("power", (("letter", "e"), self.inline(exponent))), POWER)
        )

    def function(self, term: n.Call) -> tuple[Box, int]:
        match term.name, term.arguments:
            case "exp", (x,):
                return self._exponential(x)
            case "sqrt", (x,):
                return ("root", (self.box(x),)), POWER
            case "abs" | "floor", (x,):
                return fence(self.box(x), "||" if term.name == "abs" else "⌊⌋"), ATOM
            case "factorial", (x,):
                return row(self.box(x, ATOM), ("sign", "!")), POWER
            case "binomial", (top, bottom):
                return ("binomial", (self.box(top), self.box(bottom))), ATOM
            case "argmin" | "argmax", (x, over, *limits):
                # A range says by itself what the variable is, if there is only one.
                below = self.commas(limits if limits and isinstance(over, Symbol) else [over, *limits])
                return row(("limits", (("function", term.name), below, NOTHING)), self.box(x, PRODUCT)), SUM
            case "diff", (x, over):
                return row(("fraction", (D, row(D, self.box(over)))), GAP, self.box(x, POWER)), PRODUCT
            case ("log", (_, _)) | ("tuple", _):
                return super().function(term)
        return row(("function", FUNCTIONS.get(term.name, term.name)), fence(self.commas(term.arguments))), ATOM

    def branch(self, term: n.If) -> tuple[Box, int]:
        cells: list[Box] = []
        rest: Term = term
        while isinstance(rest, n.If):
            cells += self.inline(rest.then), self.inline(rest.condition)
            rest = rest.otherwise
        return ("cases", (*cells, self.inline(rest), ("text", getattr(OTHERWISE, self.language)))), LOGIC

    def iterated(self, term: n.Iterated) -> tuple[Box, int]:
        index, body, domain = self.box(term.index), self.box(term.body, PRODUCT), term.domain
        sign: Box = ("large", LARGE[term.operator])
        form = "scripts" if self.depth else "limits"
        if not isinstance(domain, n.Span):
            below = index if isinstance(domain, n.Variable) else self.inline(n.Relation(term.index, "in", domain))
            return row((form, (sign, below, NOTHING)), body), PRODUCT
        low, high = self.inline(domain.low), self.inline(domain.high)
        if term.operator == "integral":
            return row((form, (sign, low, high)), body, ("kern", " "), D, index), PRODUCT
        return row((form, (sign, row(index, EQUALS, low), high)), body), PRODUCT

    def statistic(self, term: n.Statistic) -> tuple[Box, int]:
        arguments, given = term.arguments, term.given
        if term.name == "density":
            arguments = tuple(map(_lowered, arguments))
            conditions = (
                given.members
                if isinstance(given, Listed)
                else (given,)
                if given and chained(given)
                else conjuncts(given)
            )
            given = Listed(tuple(map(_lowered, conditions))) if conditions else None
        if term.name == "distribution":
            return call("P", self.conditional(self.commas(arguments), given)), ATOM
        name = STATISTICS.get(term.name, term.name)
        taken = any(isinstance(part, n.Name) and part.name == name == "p" for part in walk(term))
        if term.name == "density" and arguments[1:]:
            arguments = (Listed(arguments),)  # so that `p(x, Y = 1/2)` is set on one level, as an event is
        return super().statistic(n.Statistic("f" if taken else name, arguments, given))

    def span(self, term: n.Span | n.Run) -> tuple[Box, int]:
        low, high = (term.low, term.high) if isinstance(term, n.Span) else (term.first, term.last)
        if isinstance(low, n.Number) and isinstance(high, n.Number) and 0 <= high.value - low.value <= 2:
            return self.commas(number(low.value + step) for step in range(int(high.value - low.value) + 1)), ATOM
        ends = [self.box(low), DOTS] if high == INFINITY else [self.box(low), DOTS, self.box(high)]
        return joined(COMMA, ends), ATOM

    def negation(self, term: n.Not) -> tuple[Box, int]:
        if self.notation.negation == "bar":
            return ("overline", (self.box(term.event),)), ATOM
        return super().negation(term)


def _base(term: Term) -> Term:
    return term.base if isinstance(term, n.Power) else term


def _is_name(term: Term) -> bool:
    """Whether it is a name or a constant, or a power of one."""
    return isinstance(_base(term), n.Name | n.Constant)


def _simple(term: Term) -> bool:
    """Whether its fractions are all of small whole numbers, which read well with a slash."""
    return all(
        whole_ratio(part) if isinstance(part, n.Ratio) else not isinstance(part, n.Number) or part.value < 10**9
        for part in walk(term)
    )


def _short_ratios(parts: tuple[Term, Term]) -> bool:
    """Whether a fraction's only inner fractions are its whole numerator or denominator, and all is short."""
    if n.Ratio not in map(type, parts):
        return False
    inner = [term for part in parts for term in list(walk(part))[isinstance(part, n.Ratio) :]]
    return len(inner) <= 24 and all(not isinstance(term, n.Ratio | n.Iterated) and _simple(term) for term in inner)


def _lowered(term: Term) -> Term:
    """A density is a function of its variable's lower-case symbol."""
    if isinstance(term, n.Run):
        return n.Run(lower(term.first), lower(term.last))
    return lower(term) if isinstance(term, n.Variable) else term
