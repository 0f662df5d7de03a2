"""The first pass over a part: it finds the variables and the `let` names, whichever line declares them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symprob.syntax.arithmetic import spelling
from symprob.syntax.comparisons import operator
from symprob.syntax.families import signature
from symprob.syntax.loops import Loop, instances, repeats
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
)
from symprob.syntax.typer import Typer
from symprob.syntax.values import declared_set, listed_values, plain_value, set_members
from symprob.terms.nodes import Name, Run, Term, Variable

_INDEXED = re.compile(r"\.\.|_\s*[(\[{]")
_OVER_VALUES = re.compile("density|sum|prod")


def _declares(claim: Node) -> bool:
    if claim.kind == "relations":
        return declared_set(claim.children[0]) is not None
    return claim.kind in ("let", "distributed", "density")


class Declarations:
    def __init__(self, typer: Typer) -> None:
        self.typer, self.scope = typer, typer.scope

    def read(self, statements: list[Node]) -> None:
        for statement in self._mentioning(_INDEXED, statements):
            self._find_stems(statement)
        declaring = [fact for fact in statements if fact.kind == "fact" and _declares(fact.children[0])]
        # A range may end at a `let` name, so those without a range come first.
        for fact in sorted(declaring, key=lambda fact: len(fact.children) > 1 or fact.children[0].kind != "let"):
            for loops in instances(self.typer, repeats(fact)):
                self._declare(fact.children[0], loops)
        general = set(self._mentioning(_OVER_VALUES, statements))
        if self.scope.ranges or general or any(statement.kind == "prove" for statement in statements):
            general.update(declaring)
            self._find_unspecified([node for node in statements if node.kind != "fact" or node in general])

    def _mentioning(self, pattern: re.Pattern[str], statements: list[Node]) -> list[Node]:
        """Searching the text is far quicker than walking the trees."""
        return [node for node in statements if pattern.search(self.typer.source, node.start, node.end)]

    def _find_stems(self, statement: Node) -> None:
        """`B_j` is the j-th of the `B`s if `B` has an index in a range, a sum or a `for` anywhere."""
        nodes = list(descendants(statement))
        ranged = [node for node in nodes if node.kind == "comparison" and node.children[2].kind == "span"]
        indices = {node.children[0].text for node in ranged if node.children[0].kind == "NAME"}
        ends = {end for node in nodes if node.kind == "span" for end in node.children}
        for node in nodes:
            if node.kind == "indexed":
                self.scope.stems.add(spelling(node.children[0])[:-1])
            elif node.kind == "NAME":
                stem, _, suffix = spelling(node).rpartition("_")
                if suffix in indices or node in ends:
                    self.scope.stems.add(stem)
                if node in ends and not suffix.isdigit():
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

    def _find_unspecified(self, statements: list[Node]) -> None:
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
