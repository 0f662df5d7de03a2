"""The first pass over a part: it finds the variables and the `let` names, whichever line declares them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from symprob.syntax.arithmetic import spelling
from symprob.syntax.comparisons import operator
from symprob.syntax.constants import simplest
from symprob.syntax.families import signature
from symprob.syntax.scope import Definition, Range
from symprob.syntax.trees import (
    Node,
    bare,
    braced,
    descendants,
    inside,
    is_name,
    items,
    refusal,
    sides,
    touching,
)
from symprob.syntax.typer import Typer
from symprob.terms.build import number
from symprob.terms.nodes import Label, Name, Run, Span, Symbol, Term, Values, Variable
from symprob.terms.statements import ForEach, Value
from symprob.terms.tree import free_symbols

_INDEXED = re.compile(r"\.\.|_\s*[(\[{]")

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


def listed_values(typer: Typer, nodes: Sequence[Node]) -> tuple[Term, ...]:
    """The values that a declaration lists. A name is a label, unless its neighbours are formulas: `{-a, a}`."""
    formulas = [node for node in nodes if node.children and node.kind != "span"]
    for node in formulas:
        if node.kind == "sum" and node.children[1].text == "-" and touching(*node.children[:2]):
            left, right = node.children[0], node.children[2]
            if left.kind == right.kind or len(typer.text(left)) > 1:
                raise refusal(node, typer.hyphen(left, right))
        if node.kind == "product" and _is_phrase(node.children):
            raise refusal(node, f'a value like this needs quotes. Write `"{typer.text(node)}"`')
    symbols = {token.text for node in formulas for token in descendants(node) if token.kind == "NAME"}

    def one(node: Node) -> Term:
        if node.kind == "QUOTED":
            return Label(typer.name(node).name)
        if node.kind == "NAME" and node.text not in symbols:
            name = typer.name(node)
            if not (name.index or name.name in typer.scope.bindings or name.name in typer.scope.definitions):
                return Label(name.name)
        return typer.number(node)

    return typer.each(nodes, one)


def _is_phrase(factors: Sequence[Node]) -> bool:
    """`very good` and `10 years` are, and `2 a` is not."""
    words = all(factor.kind in ("NAME", "NUMBER") for factor in factors)
    return words and (factors[0].kind == "NAME" or len(factors[-1].text) > 1)


def plain_value(typer: Typer, term: Term, node: Node) -> Value | None:
    """None if it has a symbol in it."""
    if isinstance(term, Label):
        return term.name
    return None if (value := typer.constant(term, node)) is None else simplest(value)


def declared_set(node: Node) -> tuple[list[Node], Node] | None:
    """The names and the set of `X, Y in {0, 1}`."""
    final = node.children[-1] if node.kind == "list" else node
    if final.kind != "comparison" or len(final.children) != 3 or final.children[1].kind != "IN":
        return None
    names, members = [*items(node)[:-1], final.children[0]], final.children[2]
    fitting = all(is_name(name) or name.kind == "span" for name in names)
    return (names, members) if fitting and (braced(members) or members.kind == "span") else None


def set_members(node: Node) -> list[Node]:
    if node.kind == "weights":
        return [weight.children[0] for weight in node.children[1:-1]]
    return items(inside(node)) if node.kind == "bracket" else [node]


class Declarations:
    def __init__(self, typer: Typer) -> None:
        self.typer, self.scope = typer, typer.scope

    def read(self, statements: list[Node], indexed: bool) -> None:
        if indexed:
            self._find_stems(statements)
        facts = [fact for fact in statements if fact.kind == "fact"]
        # A range may end at a `let` name, so those without a range come first.
        for fact in sorted(facts, key=lambda fact: len(fact.children) > 1 or fact.children[0].kind != "let"):
            claim = fact.children[0]
            if claim.kind in ("let", "distributed", "density") or (
                claim.kind == "relations" and declared_set(claim.children[0])
            ):
                for loops in instances(self.typer, repeats(fact)):
                    self._declare(claim, loops)

    def _find_stems(self, statements: list[Node]) -> None:
        """`B_j` is the j-th of the `B`s if `B` has an index in a range, a sum or a `for` anywhere."""
        for statement in statements:
            if not _INDEXED.search(self.typer.source[statement.start : statement.end]):
                continue
            nodes = list(descendants(statement))
            ranged = [node for node in nodes if node.kind == "comparison" and node.children[2].kind == "span"]
            indices = {node.children[0].text for node in ranged if node.children[0].kind == "NAME"}
            for node in nodes:
                if node.kind == "indexed":
                    self.scope.stems.add(spelling(node.children[0])[:-1])
                elif node.kind == "NAME":
                    stem, _, suffix = spelling(node).rpartition("_")
                    if suffix in indices:
                        self.scope.stems.add(stem)
                elif node.kind == "span":
                    for end in node.children:
                        if end.kind == "NAME":
                            stem, _, suffix = spelling(end).rpartition("_")
                            self.scope.stems.add(stem)
                            if not suffix.isdigit():
                                self.scope.ends.add(suffix)

    def _declare(self, claim: Node, loops: tuple[Loop, ...]) -> None:
        if claim.kind == "let":
            self._define(claim.children[0], claim.children[1], loops)
        elif claim.kind == "density":
            for values in self.variables(items(sides(bare(claim.children[0]))[0])):
                values.numeric, values.whole = True, False
        elif claim.kind == "relations" and (declared := declared_set(claim.children[0])):
            names, members = declared
            self._add(self.variables(names), members)
        else:
            ranges, law = self.variables(items(sides(claim.children[0])[0])), claim.children[-1]
            if law.kind == "family" and not (law.children[0].text == "Uniform" and braced(law.children[1])):
                for values in ranges:
                    values.numeric, values.whole = True, values.whole and signature(law.children[0]).whole
            else:
                self._add(ranges, law if law.kind == "weights" else law.children[-1])

    def _define(self, node: Node, body: Node, loops: tuple[Loop, ...]) -> None:
        name = self.typer.name(node)
        if loops or name.index:
            raise refusal(node, "`let` can be repeated only over a range with numbers at its ends")
        if name.name in self.scope.definitions or self.scope.range_of(name):
            raise refusal(node, f"`{name.name}` is already defined. Choose another name")
        self.scope.definitions[name.name] = Definition(node, body, self.scope.bindings)

    def variables(self, nodes: Sequence[Node]) -> list[Range]:
        def one(node: Node) -> Term:
            name = self.typer.name(node)
            if name.name in self.scope.definitions:
                raise refusal(node, f"`{name.name}` is already defined by `let`. Choose another name")
            return Variable(name.name, name.index)

        found = (term.last if isinstance(term, Run) else term for term in self.typer.each(nodes, one))
        return [self.scope.declare(name) for name in found if isinstance(name, Name)]

    def _add(self, ranges: list[Range], listing: Node) -> None:
        nodes = set_members(listing)
        spans = [node.kind == "span" and (len(nodes) == 1 or not all(map(is_name, node.children))) for node in nodes]
        others = listed_values(self.typer, [node for node, span in zip(nodes, spans, strict=True) if not span])
        found = [plain_value(self.typer, term, listing) for term in others]
        for values in ranges:
            values.add([*found, 0] if any(spans) else found)
            if None in found:
                values.numeric, values.whole = True, False

    def read_unspecified(self, statements: list[Node]) -> None:
        """Variables with no distribution: parameters after a bar, and those of `density(X | Y)` and `x in X`."""
        specified = bool(self.scope.ranges)
        for statement in statements:
            unspecified = not specified
            nodes = list(descendants(statement))
            for node in nodes:
                if node.kind in ("distributed", "density") and (given := sides(bare(node.children[0]))[1]) is not None:
                    used = {token.text for token in _outside_tests(statement, node.children[0]) if token.kind == "NAME"}
                    self._unspecified([item for item in items(given) if item.kind == "NAME" and item.text in used])
                elif node.kind == "call" and node.children[0].text == "density":
                    subject, given = sides(inside(node.children[1]))
                    if self._unspecified(items(subject)[: 1 if specified else None]) or unspecified:
                        unspecified = True
                        self._unspecified(items(given) if given is not None else [])
                elif node.kind == "call" and node.children[0].text in ("sum", "prod"):
                    for clause in items(inside(node.children[1]))[1:]:
                        if clause.kind == "comparison" and operator(clause.children[1]) == "in":
                            self._unspecified(clause.children[2:])
                elif node.kind == "comparison" and len(node.children) == 3 and statement.kind != "fact":
                    left, sign, right = node.children
                    if (
                        left.kind == right.kind == "NAME"
                        and sign.text == "="
                        and left.text != right.text == left.text.lower()
                    ):
                        self._unspecified([left])

    def _unspecified(self, nodes: Sequence[Node]) -> bool:
        nodes = [node.children[0] if node.kind == "comparison" else node for node in nodes]
        names = [node for node in nodes if is_name(node) or node.kind == "span"]
        new = [node for node in names if not self.typer.is_quantity(node) and not self._is_taken(node)]
        for values in self.variables(new):
            values.numeric, values.whole = True, False
        return bool(new)

    def _is_taken(self, node: Node) -> bool:
        name = self.typer.name(node).name if is_name(node) else ""
        return name in self.scope.definitions or bool(self.scope.owners(name))


def _outside_tests(node: Node, skipped: Node) -> Iterator[Node]:
    """The tokens, but for those of one subtree and of events that an `if` tests."""
    stack = [node]
    while stack:
        node = stack.pop()
        if not node.children:
            yield node
        elif node is not skipped:
            tests_event = node.kind == "choice" and node.children[1].kind != "comparison"
            stack += node.children[2:] if tests_event else node.children
