"""What each kind of question asks, as terms."""

from __future__ import annotations

from symprob.syntax.comparisons import conjoined, operator
from symprob.syntax.facts import at_own_symbols, claims, refuse_variables, weights
from symprob.syntax.families import family
from symprob.syntax.loops import instances, repeated
from symprob.syntax.trees import Node, bare, braced, first, inside, items, refusal
from symprob.syntax.typer import Typer
from symprob.syntax.vocabulary import suggestion
from symprob.terms.nodes import Label, Probability, Relation, Symbol, Term, Values
from symprob.terms.problem import Check, Find, Prove, Question, Solve

METHODS = ("bayes", "odds", "definition", "table")
NOT_ONLY_NUMBERS = ("distribution", "map", "mle", "median", "quantile", "argmin", "argmax")
FIGURES = ("tree", "area", "table", "network", "plot")


def questions(typer: Typer, node: Node) -> list[Question]:
    line, (subject, *rest) = node.line, node.children
    if node.kind == "find":
        return _finds(typer, subject, rest, line)
    if node.kind == "check":
        return [_check(typer, subject, rest, line)]
    if node.kind == "solve":
        statement = typer.statement(subject)
        refuse_variables(typer, statement, subject)
        return [Solve(statement, tuple(_unknown(typer, name) for name in items(rest[0])), line=line)]
    statements: list[Term] = []
    for loops in instances(typer, [repeat.children[0] for repeat in rest]):
        statements += (repeated(statement, loops) for statement in claims(typer, subject, asked=True))
    return [Prove(conjoined(tuple(statements)), line=line)]


def _finds(typer: Typer, subject: Node, options: list[Node], line: int) -> list[Question]:
    by, terms = "", tuple[Term, ...]()
    for option in options:
        if option.kind == "by":
            by = _one_of(typer, option.children[0], METHODS, "by")
        else:
            terms += tuple(typer.number(term) for node in items(option.children[0]) for term in _and_listed(node))
    found: list[Question] = []
    for node in items(subject):
        if bare(node).kind == "comparison":
            raise refusal(node, "`find` takes an expression. For a relation write `prove ...` or `solve ... for x`")
        expression = typer.number(node)
        refuse_variables(typer, expression, node)
        found.append(Find(expression, by, terms, line=line, shows=("table",) * (by == "table")))
    return found


def _and_listed(node: Node) -> list[Node]:
    return list(node.children[::2]) if node.kind == "conjunction" else [node]


def _unknown(typer: Typer, node: Node) -> Term:
    symbol = typer.quantity(node) if node.kind in ("NAME", "QUOTED", "indexed") else typer.number(node)
    if isinstance(symbol, Probability):
        return symbol
    if not isinstance(symbol, Symbol):
        raise refusal(node, f"`solve` finds symbols and probabilities, and `{typer.text(node)}` is neither")
    typer.doubt(first(node), f"`{symbol.name}` occurs nowhere else, so it cannot be solved for")
    return symbol


def _check(typer: Typer, chain: Node, families: list[Node], line: int) -> Check:
    """It may end in a family: `check distribution(p | K = 1) ~ Beta(2, 1)`."""
    nodes = chain.children if chain.kind == "comparison" else [chain]
    if len(nodes) + len(families) == 1:
        raise refusal(chain, "`check` needs a calculation, as in `check P(A) = 1 - 0.3 = 0.7`")
    for sign in nodes[1::2]:
        if sign.kind == "IN":
            raise refusal(sign, "`in` cannot stand in a calculation")
    numeric = not any(first(side).text in NOT_ONLY_NUMBERS for side in nodes[::2])
    if numeric and families:
        raise refusal(families[0], "`~` follows a distribution, as in `check distribution(X) ~ Beta(2, 1)`")
    terms = [at_own_symbols(typer, typer.number(side) if numeric else _side(typer, side)) for side in nodes[::2]]
    terms += [family(typer, node.children[0], node.children[1], ()) for node in families]
    signs = [*map(operator, nodes[1::2]), *"~" * len(families)]
    relations = tuple(map(Relation, terms, signs, terms[1:]))
    refuse_variables(typer, conjoined(relations), chain)
    return Check(relations, tuple(node.line for node in (*nodes[1::2], *families)), line=line)


def _side(typer: Typer, node: Node) -> Term:
    """Besides a number, whatever an answer can be: a label, several values, or a table of probabilities."""
    if node.kind == "weights":
        return weights(typer, node)
    if braced(node) and len(members := items(inside(node))) > 1:
        return Values(tuple(_side(typer, member) for member in members))
    return Label(typer.name(node).name) if typer.is_label(node) else typer.number(node)


def figures(typer: Typer, show: Node) -> tuple[str, ...]:
    if not show.children[1:]:
        return ("",)
    return tuple(_one_of(typer, node, FIGURES, "show") for node in items(show.children[1]))


def _one_of(typer: Typer, node: Node, words: tuple[str, ...], keyword: str) -> str:
    word = typer.text(node).lower()
    if word not in words:
        choices = ", ".join(f"`{keyword} {known}`" for known in words)
        raise refusal(node, f"`{keyword} {word}` is not known. Write one of {choices}.{suggestion(word, words)}")
    return word
