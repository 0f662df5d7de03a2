"""Typing, last layer: statements, choices and `let` names."""

from __future__ import annotations

from symprob.syntax.calls import Calls
from symprob.syntax.keywords import OPENINGS
from symprob.syntax.limits import MOST_DEPTH, MOST_SIZE
from symprob.syntax.trees import Node, bare, first, inside, is_name, refusal
from symprob.syntax.vocabulary import fact_hint, is_word, suggestion
from symprob.terms.nodes import (
    And,
    If,
    Label,
    Named,
    Not,
    Or,
    Term,
)
from symprob.terms.tree import children

LOGICAL = {
    "comparison",
    "negation",
    "conjunction",
    "disjunction",
    "list",
    "counting",
    "different",
    "SURE",
    "IMPOSSIBLE",
}


def is_logical(node: Node) -> bool:
    """Whether its form alone shows it to be an event."""
    if (node := bare(node)).kind == "postfix":
        return node.children[1].kind == "COMPLEMENT"
    return node.kind in LOGICAL


class Typer(Calls):
    def statement(self, node: Node, of_events: bool = False) -> Term:
        """A relation between numbers, a chain of them, or several joined by `and`, `or` and `not`."""
        match node.kind:
            case "comparison":
                return self.comparison(node)
            case "bracket":
                return self.statement(inside(node), of_events)
            case "list" | "conjunction" | "disjunction":
                parts = node.children[:: 1 if node.kind == "list" else 2]
                return (Or if node.kind == "disjunction" else And)(tuple(self.statement(p, of_events) for p in parts))
            case "negation":
                return Not(self.statement(node.children[1], of_events))
        if of_events:
            return self.event(node)
        text, start = self.text(node), first(node)
        if start.kind == "FUNCTION":
            text = self.text(node.children[0] if node.kind == "product" else node)
            raise refusal(node, f"`{text}` needs a value or a question. Write `{text} = 0.5` or `{text} = ?`")
        misspelt = start.text.lower() not in OPENINGS and suggestion(start.text, OPENINGS)
        hint = misspelt or fact_hint(self.source.split("\n")[(start.line or 1) - 1])
        raise refusal(node, f"an equation or an inequality belongs here, not `{text}`.{hint}")

    def compound(self, node: Node) -> Term:
        match node.kind:
            case "conditioned":
                return self.conditioned(inside(node.children[2]), inside(node.children[1]))
            case "choice":
                return self._choice(node, labelled=False)
        text = self.text(node)
        if is_logical(node) and node.kind not in ("comparison", "list"):
            raise refusal(node, f"a number belongs here, and this is an event. Write `P({text})` for its probability")
        if node.kind == "conditional":
            raise refusal(node, "a bar stands only directly inside `P(...)` and the like. For |x| write `abs(x)`")
        raise refusal(node, f"a number belongs here, not `{text}`")

    def _choice(self, node: Node, labelled: bool) -> Term:
        if bare(node).kind != "choice":
            return Label(self.name(node).name) if labelled else self.number(node)
        _, condition, then, otherwise = bare(node).children
        test = self.statement(condition, of_events=True)
        return If(test, self._choice(then, labelled), self._choice(otherwise, labelled))

    # Names given by `let`

    def defined(self, name: str, node: Node, as_event: bool) -> Named:
        definition = self.scope.definitions[name]
        if as_event in definition.typed:
            return definition.typed[as_event]
        if definition.entered:
            raise refusal(node, f"`{name}` is defined in terms of itself. Give the new thing a new name")
        body = definition.body
        definition.entered = True
        with self.scope.bound(definition.bindings):
            if as_event and self.is_quantity(body):
                raise refusal(node, f"`{name}` is a variable, not an event. Give it a value, as in `{name} = 1`")
            if not as_event and (definition.typed or is_logical(body)):
                raise refusal(node, f"`{name}` is an event, not a number. Write `P({name})` for its probability")
            if as_event and definition.typed:
                raise refusal(node, f"`{name}` is a number, not an event")
            if as_event:
                term = self.event(body)
            else:
                term = self._choice(body, labelled=True) if self._has_labels(body, True) else self.value(body)
        definition.entered = False
        if isinstance(term, If) and (values := self.range_of(term)):
            self.scope.chosen.update(dict.fromkeys(values.labels, name))
        named = definition.typed[as_event] = Named(name, term)
        self.limit(named, definition.name)
        return named

    def _has_labels(self, node: Node, outermost: bool = False) -> bool:
        """Whether each branch of `if X > 3 then big else small` is a word rather than a number."""
        if bare(node).kind == "choice":
            return all(map(self._has_labels, bare(node).children[2:]))
        if outermost or not is_name(node) or self.is_declared(self.name(node)):
            return False
        return node.kind == "QUOTED" or self.is_label(node) or (node.kind == "NAME" and is_word(node.text))

    def limit(self, term: Term, node: Node) -> None:
        """Refuses a term that is too deep or too large once its `let` names are written out."""
        stack, deepest, size = [(term, 1)], 0, 0
        while stack:
            inner, depth = stack.pop()
            if isinstance(inner, Named) and (extent := self.scope.extents.get(inner.name)):
                deepest, size = max(deepest, depth + extent[0] - 1), size + extent[1]
                continue
            deepest, size = max(deepest, depth), size + 1
            stack += [(child, depth + 1) for child in children(inner)]
        if deepest > MOST_DEPTH:
            raise refusal(node, f"this is nested deeper than the limit of {MOST_DEPTH} levels")
        if isinstance(term, Named):
            if size > MOST_SIZE:
                raise refusal(node, f"written out, this has more terms than the limit of {MOST_SIZE:,}")
            self.scope.extents[term.name] = deepest, size
