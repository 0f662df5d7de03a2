"""The parser's trees as numbers and formulas."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from symprob.syntax.latex.ellipsis import DOTS, with_iterations
from symprob.syntax.latex.names import Names, spelled
from symprob.syntax.latex.shapes import Node, bare, leaf, mark, parts, scripts, transcript
from symprob.terms.build import INFINITY, ONE, WHOLE_LINE, both, literal
from symprob.terms.errors import InputError
from symprob.terms.nodes import (
    Call,
    Constant,
    If,
    Iterated,
    Label,
    Name,
    Named,
    Negative,
    Number,
    Power,
    Probability,
    Product,
    Ratio,
    Relation,
    Span,
    Statistic,
    Sum,
    Symbol,
    Term,
    Values,
    Variable,
    Weights,
)
from symprob.terms.tree import free_symbols, map_children, substitute, walk

_CALLS = {"root": "sqrt", "floor": "floor", "binomial": "binomial"}
_FUNCTIONS = {"Gamma": "gamma", "Beta": "beta", "arctan": "atan", "arcsin": "asin"}
_ACCENTS = {r"\overline": "\u0304", r"\hat": "\u0302", r"\tilde": "\u0303"}
_COUNTING = ("C", "С", "A", "P")
COMPARISONS = {r"\ne": "!=", r"\le": "<=", r"\ge": ">=", r"\in": "in", r"\notin": "in"}


def _sum(*terms: Term) -> Term:
    return Sum(terms) if len(terms) > 1 else terms[0]


def _product(*factors: Term) -> Term:
    return Product(factors) if len(factors) > 1 else factors[0]


class Quantities:
    """Where `random`, as inside a probability, a capital letter is a variable."""

    def __init__(self, names: Names, measure: Callable[[Node], Term], random: bool = False) -> None:
        self.names, self.measure, self.random = names, measure, random

    def __call__(self, node: Node) -> Term:
        node = bare(node)
        inner = parts(node)
        match node.data:
            case "number":
                return literal(leaf(node))
            case "measure":
                return self.measure(node)
            case "name" | "words" | "accented" | "scripted":
                return self._scripted(node)
            case "brackets" | "set":
                return self(inner[0])
            case "weights":
                values = (self.names.meaning(leaf(pair.children[0]), Label) or self(pair.children[0]) for pair in inner)
                return Weights(tuple(values), tuple(self(pair.children[1]) for pair in inner))
            case "cases":
                return self._cases(inner)
            case "dots":
                return DOTS
            case "constant":
                return INFINITY if node.children[0] == r"\infty" else Symbol(transcript(node))
            case "signed" if node.children[0] in ("+", "-"):
                return Negative(self(inner[0])) if node.children[0] == "-" else self(inner[0])
            case "sum" if r"\setminus" not in node.children:
                signed = zip(["+", *node.children[1::2]], inner, strict=True)
                terms = [Negative(t) if sign == "-" else t for sign, part in signed for t in self._terms(part)]
                return with_iterations("sum", terms, _sum)
            case "times" | "beside":
                return with_iterations("prod", self._factors(node), _product)
            case "divided" if inner[1].data == "beside":
                return self._ambiguous_ratio(inner[0], parts(inner[1]))
            case "divided" if inner[0].data == "divided" and (leaf(parts(inner[0])[1]) + leaf(inner[1])).isdigit():
                raise InputError("it is not clear which of the slashes divides the whole")
            case "fraction" | "divided":
                return Ratio(self(inner[0]), self(inner[1]))
            case "root" | "floor" | "binomial":
                return Call(_CALLS[node.data], tuple(map(self, inner)))
            case "absolute":
                counted = not self.random and not any(
                    n.data in ("number", "measure", "sum") for n in node.iter_subtrees()
                )
                return Symbol(transcript(node)) if counted else Call("abs", (self(inner[0]),))
            case "call":
                return self._call(node, inner[-1])
            case "iterated":
                return self._iterated(node)
        raise InputError(f"{transcript(node)} stands where a number belongs")

    def name(self, base: Node, marks: Sequence[tuple[str, Node | None]] = ()) -> tuple[str, Term | None]:
        """A name with its subscripts and primes, and the index if that has a symbol in it."""
        base = bare(base)
        text, index = spelled(leaf(base)) or transcript(base), None
        if base.data == "accented":
            text = transcript(parts(base)[0]) + _ACCENTS[str(base.children[0])]
        for sign, argument in marks:
            if argument is None:
                text += sign
            elif sign == "_" and index is None and self._is_index(text, argument):
                index = Quantities(self.names, self.measure)(argument)
            else:
                text += (sign if sign == "_" or leaf(argument) not in ("+", "-", "*") else "") + transcript(argument)
        return text, index

    def _is_index(self, stem: str, argument: Node) -> bool:
        text = transcript(argument)
        return bool(re.fullmatch(r"\d*[i-nrt]([-+](\d+|[i-nrt]))*|N", text)) and not self.names.knows(f"{stem}_{text}")

    def _scripted(self, node: Node) -> Term:
        base, marks = scripts(node)
        if (count := self._counted(base, dict(marks))) is not None:
            return count
        if _is_bare_call(base):
            return self._call(base, _with_marks(node, base))  # In `\ln x^2`, it is x that is squared.
        if [sign for sign, _ in marks[:2]] == ["!", "!"]:
            raise InputError("a double factorial is not read")
        limits = dict(marks)
        if bare(base).data == "brackets" and len(marks) == 2 and (low := limits.get("_")) and (high := limits.get("^")):
            return self._between(self(base), low, high)
        if bare(base).data in ("name", "words", "accented"):
            naming = [
                m
                for m in marks
                if m[0] in "_'" or (m[1] and (m[1].data == "brackets" or leaf(m[1]) in ("+", "-", "*")))
            ]
            marks = [m for m in marks if m not in naming]
            term = self._named(*self.name(base, naming), raised=any(sign == "^" for sign, _ in marks))
        else:
            term = self(base)
        for sign, argument in marks:
            if sign == "^" and argument:
                term = Power(term, self(argument))
            elif sign in "!%":
                term = Call("factorial", (term,)) if sign == "!" else Product((term, literal("1%")))
            else:
                raise InputError(f"a number has the mark {sign}")
        return term

    def _between(self, formula: Term, *limits: Node) -> Term:
        """`[F]_a^b` is F(b) - F(a); to an infinite end, it is the integral of the derivative."""
        named = [self(parts(limit)[0]) for limit in limits if limit.data == "comparison"]
        low, high = (self(parts(limit)[-1] if limit.data == "comparison" else limit) for limit in limits)
        symbols = free_symbols(formula)
        variables = set(named) or (symbols if len(symbols) == 1 else symbols & set(map(Symbol, "xytuz")))
        terms = formula.terms if isinstance(formula, Sum) else (formula,)
        index = next(iter(variables)) if len(variables) == 1 else None
        if (
            not isinstance(index, Symbol)
            or not index.name.isalpha()
            or not all(index in free_symbols(term) for term in terms)
        ):
            raise InputError("it is not clear what the limits are put in for")
        if INFINITY in (*walk(low), *walk(high)):
            return Iterated("integral", Call("diff", (formula, index)), index, Span(low, high))
        return Sum((substitute(formula, {index: high}), Negative(substitute(formula, {index: low}))))

    def _named(self, text: str, index: Term | None, raised: bool) -> Term:
        if index is None and (known := self.names.meaning(text, Symbol, Variable, Named)):
            return known
        if index is None and (text == "pi" or (text == "e" and raised)):
            return Constant(text)
        return (Variable if self.random and text[0].isupper() else Symbol)(text, index)

    def _counted(self, base: Node, marks: dict[str, Node | None]) -> Term | None:
        """`C_n^k` and `A_n^k`. Books differ on which number goes on top, so the greater is the total."""
        below, above = marks.get("_"), marks.get("^")
        if self.random or leaf(base) not in _COUNTING or not below or not above or len(marks) > 2:
            return None
        total, chosen = self(below), self(above)
        if isinstance(total, Number) and isinstance(chosen, Number) and total.value < chosen.value:
            total, chosen = chosen, total
        ways = Call("binomial", (total, chosen))
        return ways if leaf(base) in "CС" else Product((ways, Call("factorial", (chosen,))))

    def _terms(self, node: Node) -> list[Term]:
        """In `+ \\dots P(A_n)`, the sign after the dots is understood."""
        if node.data != "beside" or parts(node)[0].data != "dots":
            return [self(node)]
        return [DOTS, _product(*self._factors(node)[1:])]

    def _factors(self, node: Node) -> list[Term]:
        if node.data == "times":
            return [factor for part in parts(node) for factor in self._factors(part)]
        if node.data != "beside":
            return [self(node)]
        found: list[Term] = []
        row = parts(node)
        while row:
            first, following = row.pop(0), row[0] if row else None
            if following and (applied := self._applied(first, following)) is not None:
                found.append(applied)
                row.pop(0)
                continue
            if following and first.data == "number" and _continues_number(leaf(first), following):
                raise InputError(f"{leaf(first)} and the number beside it may be one number or a product")
            if following and first.data == "scripted" and following.data == "number" and "^" in dict(scripts(first)[1]):
                raise InputError(f"{leaf(following)} may belong to the exponent before it")
            if following and _is_bare_call(scripts(first)[0]) and following.data != "call" and leaf(following) != "d":
                raise InputError(
                    f"it is not clear how far the argument of {transcript(scripts(first)[0].children[0])} reaches"
                )
            found.append(self(first))
        return found

    def _applied(self, function: Node, following: Node) -> Term | None:
        """`C(5, 2)`; or `n(A)` and `f(x)`, which are quantities of their own and no products."""
        base, marks = scripts(function)
        if base.data not in ("name", "words") or following.data != "brackets" or any(m[0] in "^!" for m in marks):
            return None
        arguments = parts(following.children[0])
        if leaf(base) in ("C", "B") and len(arguments) == 2:
            return Call("binomial" if leaf(base) == "C" else "beta", tuple(map(self, arguments)))
        if self.names.is_symbol(leaf(base)) or (
            len(arguments) == 1 and arguments[0].data == "sum" and leaf(base) not in "fgFL"
        ):
            return None
        return Symbol(transcript(function) + transcript(following))

    def _ambiguous_ratio(self, top: Node, row: list[Node]) -> Term:
        """`1/2 P(A)` is half of P(A). In `a / b c` it is not clear what divides."""
        if leaf(top).isdigit() and leaf(row[0]).isdigit() and row[1].data in ("measure", "brackets"):
            return Product((Ratio(self(top), self(row[0])), *map(self, row[1:])))
        if len(row) == 2 and (applied := self._applied(*row)) is not None:
            return Ratio(self(top), applied)
        raise InputError("it is not clear how far the divisor after / reaches")

    def _cases(self, branches: list[Node]) -> Term:
        value, *conditions = parts(branches[0])
        if not conditions or len(branches) == 1:
            if conditions or len(branches) > 1:
                raise InputError("the last case, and only the last, must be `otherwise`")
            return self(value)
        links: list[Term] = []
        for condition in parts(conditions[0]):
            signs = [COMPARISONS.get(str(sign), str(sign)) for sign in condition.children[1::2]]
            if condition.data != "comparison" or "in" in signs:
                raise InputError(f"the case {transcript(condition)} is not understood")
            sides = [self(side) for side in parts(condition)]
            links += map(Relation, sides, signs, sides[1:])
        return If(both(*links), self(value), self._cases(branches[1:]))

    def _call(self, node: Node, argument: Node) -> Term:
        name, marks, argument = transcript(node.children[0]), parts(node)[:-1], bare(argument)
        arguments = parts(argument.children[0]) if argument.data == "brackets" else [argument]
        term: Term = Call(_FUNCTIONS.get(name, name), tuple(map(self, arguments)))
        if len(arguments) != {"Beta": 2, "mod": 2}.get(name, 1) and name not in ("min", "max", "mean"):
            raise InputError(f"{name} has the wrong number of arguments")
        for sign, script in map(mark, marks):
            if script is None or (sign == "_" and name != "log"):
                raise InputError(f"{name} has a subscript")
            if script.data == "signed":
                raise InputError(f"the inverse of {name} is not read")
            term = Power(term, self(script)) if sign == "^" else Ratio(term, Call("log", (self(script),)))
        return term

    def _iterated(self, node: Node) -> Term:
        *marks, rest = parts(node)
        limits = dict(map(mark, marks))
        below, above, operator = limits.get("_"), limits.get("^"), transcript(node.children[0])
        if operator == "int":
            return self._integral(node)
        if operator.startswith("arg") and below:
            return Call(operator, (self(rest), self(parts(below)[0] if below.data == "comparison" else below)))
        if operator not in ("sum", "prod"):
            raise InputError("an event stands where a number belongs")
        body = self(rest)
        for index, domain in reversed(self.ranges(below, above, body)):
            body = Iterated(operator, body, index, domain)
        return body

    def ranges(self, below: Node | None, above: Node | None, body: Term) -> list[tuple[Symbol, Term]]:
        """Each index under a sum, with what it runs over: a span, a set, or the values of a variable."""
        indices = {symbol for t in walk(body) if isinstance(t, Name) and t.index for symbol in free_symbols(t.index)}
        if below is None:
            if len(indices) != 1:
                raise InputError("a sum or product does not say what it runs over")
            return [(indices.pop(), Span(ONE, INFINITY))]
        if below.data == "comparison" and below.children[1::2] == [r"\le", r"\le"]:
            low, middle, high = parts(below)
            return [(Symbol(*self.name(*scripts(middle))), Span(self(low), self(high)))]
        if below.data == "members":
            return [found for part in parts(below) for found in self.ranges(part, None, body)]
        left, operator, right = (
            below.children if below.data == "comparison" and len(below.children) == 3 else (below, "", None)
        )
        base, marks = scripts(bare(left))
        if base.data not in ("name", "words"):
            raise InputError(f"the range {transcript(below)} is not understood")
        index = Symbol(*self.name(base, marks))
        if operator == "=" and right:
            return [(index, Span(self(right), self(above) if above else INFINITY))]
        if operator == r"\in" and right and right.data == "set":
            return [(index, Values(tuple(map(self, parts(right.children[0])))))]
        if operator not in ("", r"\in"):
            raise InputError(f"the range {transcript(below)} is not understood")
        if index in indices:
            return [(index, Span(ONE, self(above) if above else INFINITY))]
        named = leaf(right) or index.name.rstrip("'")
        return [(index, self.names.meaning(named, Variable) or Variable(named[0].upper() + named[1:], index.index))]

    def _integral(self, node: Node) -> Term:
        """The first differential belongs to the last sign."""
        spans = []
        while node.data == "iterated" and node.children[0] == r"\int":
            *marks, rest = parts(node)
            below, above = map(dict(map(mark, marks)).get, "_^")
            spans.append(Span(self(below), self(above)) if below and above else WHOLE_LINE)
            node = bare(rest)
        factors = self._factors(node)
        differentials = factors[-2 * len(spans) :]
        if differentials[::2] != [Symbol("d")] * len(spans) or len(differentials) % 2:
            raise InputError("an integral does not end in its differential")
        body = _product(*factors[: -2 * len(spans)] or [ONE])
        for index, span in zip(differentials[1::2], reversed(spans), strict=True):
            if not isinstance(index, Name):
                raise InputError("an integral does not end in its differential")
            bound = Symbol(index.name, index.index)
            body = Iterated("integral", _rebound(body, index, bound), bound, span)
        return body


def _is_bare_call(node: Node) -> bool:
    """A function whose argument has no brackets."""
    return node.data == "call" and bare(parts(node)[-1]).data != "brackets" and parts(node)[-1].data != "group"


def _with_marks(scripted: Node, call: Node) -> Node:
    """The call's argument, with the marks that follow the call."""
    if scripted is call:
        return parts(call)[-1]
    return Node("scripted", [_with_marks(scripted.children[0], call), scripted.children[1]])


def _rebound(term: Term, old: Term, new: Term) -> Term:
    """A variable that is integrated out is a symbol in the formula, and stays a variable inside a density."""
    if term == old:
        return new
    return term if isinstance(term, Statistic | Probability) else map_children(term, lambda t: _rebound(t, old, new))


def _continues_number(first: str, following: Node) -> bool:
    """`10 000` and `6 \\frac12`."""
    base = scripts(following)[0]
    mixed = following.data == "fraction" and first.isdigit() and all(leaf(part).isdigit() for part in parts(following))
    return mixed or (base.data == "number" and not first.endswith("%"))
