"""A row of factors and divisors as a term, unless it could be read in two ways."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from symprob.syntax.limits import MOST_DEPTH
from symprob.syntax.trees import Node, bare, first, inside, last, refusal, touching
from symprob.syntax.vocabulary import CALLED, is_word
from symprob.terms.nodes import Number, Product, Ratio, Term

DIVISIONS = ("/", "÷", "∕", "⁄")
OTHER_NAMES = {"C": "binomial", "choose": "binomial", "comb": "binomial", "V": "Var", "D": "Var", "M": "E", "Е": "E"}
Step = tuple[Node | None, Node]
"""A factor, and the sign before it if there is one."""


class Factors(Protocol):
    def number(self, node: Node) -> Term: ...
    def signed(self, sign: Node, term: Term) -> Term: ...
    def text(self, node: Node, end: Node | None = None) -> str: ...
    def doubt(self, token: Node, message: str) -> None: ...


def product(typer: Factors, children: Sequence[Node]) -> Term:
    """From left to right, but a leading sign covers it all, and `3/4` without spaces is one factor."""
    if children[0].kind == "signed":
        leading, head = children[0].children
        return typer.signed(leading, product(typer, [head, *children[1:]]))
    steps = _steps(children)
    factors: list[Term] = []
    divisions = 0
    for place, (sign, node) in enumerate(steps):
        if place and sign is None:
            _check_neighbours(typer, steps, place)
        factor = typer.number(node)
        if not (sign and _divides(sign)):
            if place and sign is None:
                _check_unit(typer, steps[place - 1][1], node)
            factors.append(factor)
            continue
        if isinstance(factor, Number) and not factor.value:
            raise refusal(node, "this divides by 0")
        earlier, numerator = steps[place - 1]
        fraction = _whole(numerator) and _whole(node) and touching(numerator, sign) and touching(sign, node)
        if fraction and not _divides(earlier):
            factors[-1] = Ratio(factors[-1], factor)
            continue
        if fraction and earlier and (earlier.text != sign.text or not touching(earlier, numerator)):
            a, b, c = typer.text(children[0], steps[place - 2][1]), numerator, node
            raise refusal(sign, f"this could be `({a}) / ({b}/{c})` or `({a}) / {b} / {c}`. Write one of them")
        if (divisions := divisions + 1) > MOST_DEPTH:
            raise refusal(sign, f"divisions are nested deeper than the limit of {MOST_DEPTH}")
        factors = [Ratio(_joined(factors), factor)]
    return _joined(factors)


def _joined(factors: list[Term]) -> Term:
    return factors[0] if len(factors) == 1 else Product(tuple(factors))


def _divides(sign: Node | None) -> bool:
    return sign is not None and sign.text in DIVISIONS


def _whole(node: Node) -> bool:
    return node.kind == "NUMBER" and node.text.isdigit()


def _steps(children: Sequence[Node]) -> list[Step]:
    steps: list[Step] = []
    sign = None
    for child in children:
        if child.kind == "SCALING":
            sign = child
        else:
            steps.append((sign, child))
            sign = None
    return steps


def _check_neighbours(typer: Factors, steps: list[Step], place: int) -> None:
    """Two factors with no sign between them."""
    (sign, left), (_, right) = steps[place - 1], steps[place]
    start = first(right)
    if sign and _divides(sign):
        top = steps[place - 2][1]
        top = top.children[1] if top.kind == "signed" else top
        if not (_whole(top) and _whole(left)) or touching(left, right):
            a, b, c = typer.text(top), typer.text(left), typer.text(right)
            raise refusal(sign, f"this could be `{a} / ({b} * {c})` or `({a} / {b}) * {c}`. Write one of them")
    if left.kind == "NAME" and start.kind == "OPEN":
        _check_bracket(typer, left, right)
    elif left.kind == "NAME" and left.text == "x" and start.kind == "NUMBER" and place > 1:
        raise refusal(left, "`x` could be a symbol or a times sign. Write `*` in its place, or `* x *`")
    exponential = left.kind == "power" and left.children[0].text == "e" and last(left).kind == "NUMBER"
    if exponential and start.kind == "NAME" and touching(left, right):
        a, b = typer.text(left.children[1]), typer.text(right)
        raise refusal(left, f"this could be `e^({a} {b})` or `e^({a}) * {b}`. Write one of them")


def _check_unit(typer: Factors, left: Node, right: Node) -> None:
    if right.kind == "NAME" and last(left).kind == "NUMBER" and is_word(right.text) and right.text.islower():
        amount = last(left)
        typer.doubt(
            right,
            f"`{right}` is used nowhere else, so it could be a unit or a symbol. "
            f"Write `{amount}` or `{amount}%` without it, or `{amount} * {right}`",
        )


def _check_bracket(typer: Factors, name: Node, right: Node) -> None:
    while right.kind in ("power", "postfix"):
        right = right.children[0]
    if right.kind != "bracket":
        return
    within = bare(inside(right))
    if name.text == "p" and within.kind in ("NAME", "QUOTED") and not within.text.islower():
        raise refusal(name, f"`p` is a symbol in this problem. Write `P({within})` or `p * {within}`")
    if within.kind in ("conditional", "list", "negation", "conjunction", "disjunction", "comparison"):
        fault = (
            "a symbol in this problem. Write `P(...)`."
            if name.text == "p"
            else f"not a function.{_function_like(name.text)}"
        )
        raise refusal(name, f"`{name}` is {fault}")
    if is_word(name.text) or touching(name, right) or within.kind != "sum":
        typer.doubt(
            name,
            f"`{name}` is neither a function nor a symbol used elsewhere. "
            f"For a product write `{name} * (...)`.{_function_like(name.text)}",
        )


def _function_like(name: str) -> str:
    """Cheaper than `suggestion`, since most such names turn out to be symbols."""
    near = [known for known in sorted(CALLED) if known.lower() == name.lower() or known == OTHER_NAMES.get(name)]
    return f" Did you mean `{near[0]}`?" if near else ""
