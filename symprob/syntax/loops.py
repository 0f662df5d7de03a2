"""`for` clauses: written out where their ends are numbers, and kept as loops otherwise."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from symprob.syntax.trees import (
    Node,
    items,
    refusal,
)
from symprob.syntax.typer import Typer
from symprob.terms.build import number
from symprob.terms.nodes import Span, Symbol, Term, Values
from symprob.terms.statements import ForEach
from symprob.terms.tree import free_symbols

Loop = tuple[Symbol, Term]
"""An index, and the range with a symbolic end that it runs over."""


def repeats(fact: Node) -> list[Node]:
    """The `for` clauses, of which a density's first is its region."""
    clauses = [repeat.children[0] for repeat in fact.children[1:]]
    return clauses[1:] if fact.children[0].kind == "density" else clauses


def instances(typer: Typer, clauses: list[Node]) -> Iterable[tuple[Loop, ...]]:
    """Binds the indices of `for` clauses to each of their values in turn. Gives the loops that stay symbolic."""
    if not clauses:
        return [()]
    ranges: list[list[Node]] = []
    for node in (item for clause in clauses for item in items(clause)):
        if ranges and node.kind != "comparison":
            ranges[-1].append(node)
        else:
            ranges.append([node])
    return _instances(typer, ranges, ())


def _instances(typer: Typer, ranges: list[list[Node]], loops: tuple[Loop, ...]) -> Iterator[tuple[Loop, ...]]:
    if not ranges:
        yield loops
        return
    clause, *more = ranges[0]
    index, over = typer.clause(clause)
    listed = more or over.kind == "NUMBER"
    domain = Values(typer.each([over, *more], typer.number)) if listed else typer.domain(over)
    values: list[Term] | None = list(domain.members) if isinstance(domain, Values) else None
    if isinstance(domain, Span):
        low, high = typer.whole(domain.low, over), typer.whole(domain.high, over)
        if low is not None and high is not None:
            if low > high and not typer.scope.bindings:
                raise refusal(over, f"`{typer.text(over)}` is empty. Write the smaller end first")
            values = list(map(number, typer.write_out(range(low, high + 1), over)))
    elif values:
        typer.write_out(range(len(values)), over)
    for value in [index] if values is None else values:
        with typer.scope.bound({**typer.scope.bindings, index.name: value}):
            yield from _instances(typer, ranges[1:], (*loops, (index, domain)) if values is None else loops)


def repeated(term: Term, loops: tuple[Loop, ...], if_used: bool = False) -> Term:
    for index, domain in reversed(loops):
        if not if_used or index in free_symbols(term):
            term = ForEach(term, index, domain)
    return term
