"""The named distributions: their parameters, and the ranges that they imply."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from symprob.algebra.evaluate import COMPARISONS
from symprob.syntax.comparisons import is_random
from symprob.syntax.trees import Node, bare, inside, items, refusal
from symprob.syntax.typer import Typer
from symprob.syntax.vocabulary import suggestion
from symprob.terms.build import INTEGERS, ONE, TWO, ZERO
from symprob.terms.nodes import Family, Power, Ratio, Relation, Run, Term
from symprob.terms.tree import free_symbols

BOUNDS: dict[str, tuple[tuple[str, Term], ...]] = {
    "real": (),
    "positive": ((">", ZERO),),
    "probability": ((">=", ZERO), ("<=", ONE)),
    "chance": ((">", ZERO), ("<=", ONE)),
    "count": (("in", INTEGERS), (">=", ZERO)),
    "times": (("in", INTEGERS), (">=", ONE)),
}


@dataclass(frozen=True)
class Signature:
    """Each parameter's names, parted by spaces, with its range. If `joint`, the last repeats for each variable."""

    parameters: dict[str, str]
    whole: bool = False
    joint: bool = False


FAMILIES = {
    "Bernoulli": Signature({"p": "probability"}, whole=True),
    "Binomial": Signature({"n trials": "count", "p": "probability"}, whole=True),
    "Geometric": Signature({"p": "chance"}, whole=True),
    "NegativeBinomial": Signature({"r": "times", "p": "chance"}, whole=True),
    "Hypergeometric": Signature({"total": "count", "good": "count", "draws": "count"}, whole=True),
    "Poisson": Signature({"mean rate lambda λ mu μ": "positive"}, whole=True),
    "Multinomial": Signature({"n": "count", "p": "probability"}, whole=True, joint=True),
    "Uniform": Signature({"a low": "real", "b high": "real"}),
    "Beta": Signature({"a alpha α": "positive", "b beta β": "positive"}),
    "Exponential": Signature({"rate mean scale lambda λ": "positive"}),
    "Gamma": Signature({"shape": "positive", "rate scale": "positive"}),
    "InverseGamma": Signature({"shape": "positive", "scale": "positive"}),
    "Laplace": Signature({"centre center mean": "real", "scale": "positive"}),
    "Pareto": Signature({"shape": "positive", "scale": "positive"}),
    "Normal": Signature({"mean mu μ": "real", "var variance sd sigma σ": "positive"}),
    "Dirichlet": Signature({"a": "positive"}, joint=True),
}


def signature(name: Node) -> Signature:
    if name.text not in FAMILIES:
        hint = suggestion(name.text, FAMILIES) or f" They are {', '.join(FAMILIES)}."
        raise refusal(name, f"`{name}` is not one of the distributions.{hint}")
    return FAMILIES[name.text]


def family(typer: Typer, name: Node, bracket: Node, variables: tuple[Term, ...]) -> Family:
    """With its parameters in the standard order and form."""
    form, nodes = signature(name), items(inside(bracket))
    ranges = list(form.parameters.values())
    if form.joint:
        parameters = typer.each([inner for node in nodes for inner in items(bare(node))], typer.number)
        if variables and not any(isinstance(term, Run) for term in (*variables, *parameters)):
            wanted = len(ranges) - 1 + len(variables)
            typer.count(name, bracket, len(parameters), wanted, wanted)
        ranges += ranges[-1:] * (len(parameters) - len(ranges))
        keys = [""] * len(parameters)
    else:
        typer.count(name, bracket, len(nodes), len(ranges), len(ranges))
        arguments = _in_order(typer, name, form, nodes)
        keys, parameters = [key for key, _ in arguments], tuple(typer.number(node) for _, node in arguments)
    for condition in _conditions(name.text, parameters, ranges):
        imply(typer, condition, name)
    return Family(name.text, (*parameters[:-1], _standard(typer, name, keys[-1], parameters[-1], nodes)))


def _in_order(typer: Typer, name: Node, form: Signature, nodes: list[Node]) -> list[tuple[str, Node]]:
    """Each parameter's argument, with the name that it was given, if any."""
    slots = [names.split() for names in form.parameters]
    found: dict[int, tuple[str, Node]] = {}
    for place, node in enumerate(nodes):
        key = ""
        if node.kind == "comparison" and len(node.children) == 3 and node.children[1].text == "=":
            key = typer.text(node.children[0])
            if not (places := [place for place, names in enumerate(slots) if key in names]):
                known = " and ".join(" or ".join(f"`{word}`" for word in names[:3]) for names in slots)
                raise refusal(node, f"`{name}` has no parameter `{key}`. It takes {known}")
            place = places[0]
        if place in found:
            raise refusal(node, f"the parameter `{slots[place][0]}` is given twice")
        found[place] = key, node.children[2] if key else node
    return [found[place] for place in range(len(slots))]


def _standard(typer: Typer, name: Node, key: str, term: Term, nodes: list[Node]) -> Term:
    """The last parameter, on which books differ."""
    if name.text == "Normal" and key in ("sd", "sigma", "σ"):
        return Power(term, TWO)
    if name.text in ("Exponential", "Gamma") and key in ("mean", "scale"):
        return Ratio(ONE, term)
    if name.text in ("Normal", "Gamma") and not key and term != ONE:
        if name.text == "Normal" and isinstance(term, Power) and term.exponent == TWO:
            return term
        a, b = map(typer.text, nodes)
        one, other = ("var", "sd") if name.text == "Normal" else ("rate", "scale")
        raise refusal(
            nodes[1],
            f"books differ on what `{b}` is here. Write `{name}({a}, {one} = {b})` or `{name}({a}, {other} = {b})`",
        )
    return term


def _conditions(name: str, parameters: tuple[Term, ...], ranges: list[str]) -> Iterator[Relation]:
    if name == "Poisson" and parameters == (ZERO,):
        return
    for parameter, bounds in zip(parameters, ranges, strict=False):
        if not isinstance(parameter, Run):
            yield from (Relation(parameter, sign, bound) for sign, bound in BOUNDS[bounds])
    if name == "Uniform":
        yield Relation(parameters[0], "<", parameters[1])
    if name == "Hypergeometric":
        yield from (Relation(parameter, "<=", parameters[0]) for parameter in parameters[1:])


def imply(typer: Typer, condition: Relation, node: Node) -> None:
    """A condition on symbols is a fact. So is a false one on numbers, which makes the problem contradictory."""
    if is_random(condition):
        return
    left, right = typer.constant(condition.left, node), typer.constant(condition.right, node)
    if left is not None and condition.right == INTEGERS:
        needed = left.denominator != 1
    elif left is not None and right is not None:
        needed = not COMPARISONS[condition.operator](left, right)
    else:
        needed = bool(free_symbols(condition))
    if needed:
        typer.scope.implied.append(condition)
