"""Typing, fourth layer: probabilities, statistics, sums and functions."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from symprob.syntax.comparisons import conjoined, is_random, operator
from symprob.syntax.events import Events
from symprob.syntax.products import DIVISIONS
from symprob.syntax.trees import Node, inside, is_name, items, refusal, retyped, sides, tree
from symprob.syntax.vocabulary import ALIASES, FUNCTIONS, ITERATED, PROBABILITIES, STATISTICS, WITH_SYMBOL
from symprob.terms.nodes import (
    And,
    Call,
    Do,
    Iterated,
    Label,
    Name,
    Odds,
    Probability,
    Ratio,
    Relation,
    Span,
    Statistic,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.tree import free_symbols


class Calls(Events):
    def call(self, function: Node, bracket: Node) -> Term:
        name, within = ALIASES.get(function.text, function.text), inside(bracket)
        if name in PROBABILITIES:
            return Probability(*self._conditional(within))
        if name == "odds":
            return Odds(*self._conditional(within))
        if name == "count":
            event, given = self._conditional(within)
            return Statistic(name, (event,), given)
        if name in STATISTICS:
            return self._statistic(function, name, within)
        if name in ITERATED:
            return self._iterated(function, items(within))
        if name in WITH_SYMBOL:
            return self._with_symbol(function, items(within))
        if name == "do":
            raise refusal(function, "`do(...)` stands after the bar, as in `P(Y = 1 | do(X = 1))`")
        if name not in FUNCTIONS:
            return self.conditioned(within, retyped(function, "NAME", name.partition("_")[2]))
        arguments = self.each(items(within), self.number)
        self.count(function, within, len(arguments), *FUNCTIONS[name])
        if name == "log" and len(arguments) == 2:
            return Ratio(Call(name, arguments[:1]), Call(name, arguments[1:]))
        return Call(name, arguments)

    def count(self, function: Node, arguments: Node, found: int, least: int, most: int) -> None:
        if not least <= found <= most:
            wanted = least if found < least else most
            message = f"`{function}` takes {wanted} argument{'s' * (wanted != 1)}, not {found}."
            raise refusal(function, message + self.comma_hint(arguments))

    # Probabilities

    def _conditional(self, node: Node) -> tuple[Term, Term | None]:
        event, given = sides(node)
        if event.children and (slashed := self._at_slash(event)):
            if given is not None:
                raise refusal(given, "`/` and `|` both mean given here. Write one bar, and join conditions with commas")
            event, given = slashed
        return self.event(event), None if given is None else self.condition(given, bare_variables=False)

    def conditioned(self, event: Node, given: Node) -> Term:
        """`P_B(A)`, and `P_B(A | C)`."""
        subject, further = self._conditional(event)
        condition = self.event(given)
        return Probability(subject, condition if further is None else And((condition, further)))

    def condition(self, node: Node, bare_variables: bool) -> Term:
        """What stands after a bar."""
        if node.kind == "conjunction" and any(child.kind == "call" for child in node.children):
            members = node.children[::2]
        elif node.kind in ("list", "span"):
            if len(members := items(node)) > 1:
                self.note("and", ",")
        else:
            return self._one_condition(node, bare_variables)
        return conjoined(self.each(members, lambda member: self._one_condition(member, bare_variables)))

    def _one_condition(self, node: Node, bare_variables: bool) -> Term:
        if node.kind == "call" and node.children[0].text == "do":
            return Do(self.event(inside(node.children[1])))
        if bare_variables or self.scope.ranges:
            # Under an integral over theta, a bare `theta` here is still the variable, at the value of the index.
            with self._variables_unbound() if is_name(node) else nullcontext():
                if self.is_quantity(node) and (bare_variables or self._is_parameter(node)):
                    return self.value(node)
        return self.event(node)

    def _variables_unbound(self) -> AbstractContextManager[None]:
        scope = self.scope
        return scope.bound({index: value for index, value in scope.bindings.items() if index not in scope.ranges})

    def _is_parameter(self, node: Node) -> bool:
        """`P(K = k | theta)` is a likelihood, where `P(A | Coin)` has most likely lost its `= 1`."""
        values = self.scope.range_of(self.name(node)) if is_name(node) else None
        return values is not None and not values.whole

    def _at_slash(self, node: Node) -> tuple[Node, Node] | None:
        """The two sides of a `/` that stands between events, and so binds as loosely as a bar."""

        def regrouped(parts: Sequence[Node]) -> Node:
            return parts[0] if len(parts) == 1 else tree(node.kind, parts)

        if node.kind == "product":
            head, sign = node.children[:2]
            if sign.text in DIVISIONS and head.kind != "NUMBER" and not self.is_quantity(head):
                return head, regrouped(node.children[2:])
        elif node.kind in ("list", "disjunction", "conjunction", "negation", "sum"):
            for place, child in enumerate(node.children):
                if found := self._at_slash(child):
                    before, after = node.children[:place], node.children[place + 1 :]
                    return regrouped([*before, found[0]]), regrouped([found[1], *after])
        elif node.kind == "comparison":
            self._check_slash(node)
        return None

    def _check_slash(self, comparison: Node) -> None:
        """In `P(X = 2 / A)` and `P(X = 1 / Y = 2)` it may be meant as a bar."""
        operands, signs = comparison.children[::2], list(map(operator, comparison.children[1::2]))
        for place, side in enumerate(operands):
            if side.kind == "product" and len(side.children) == 3 and side.children[1].text in DIVISIONS:
                top, slash, bottom = side.children
                a, b = self.text(comparison, top), self.text(bottom, comparison)
                message = f"this `{slash}` could divide or mean given. Write `{a} | {b}`, or `({self.text(side)})`"
                outer = top if place == 0 else bottom if place == len(signs) else None
                if outer is None and "=" in signs and self.is_quantity(bottom):
                    raise refusal(slash, message)
                if outer is not None and outer.kind == "NAME" and not outer.text.islower():
                    self.number(outer)
                    self.doubt(outer, message)

    # Statistics and sums

    def _statistic(self, function: Node, name: str, within: Node) -> Term:
        subject, given = sides(within)
        nodes = items(subject)
        if name == "quantile" and given is not None and len(nodes) == 1:
            *conditions, level = items(given)
            nodes.append(level)
            given = tree("list", conditions) if conditions else None
        typed = self.value if name in ("distribution", "map", "mle") else self.number
        with self._variables_unbound() if name == "density" else nullcontext():
            arguments = self.each(nodes, self._at_point if name == "density" else typed)
            condition = None if given is None else self.condition(given, bare_variables=True)
        self.count(function, within, len(arguments), *STATISTICS[name])
        for argument in arguments[: 1 if name == "quantile" else None]:
            if name != "mle" and not is_random(argument) and (symbols := free_symbols(argument)):
                raise self.undeclared(min(symbol.name for symbol in symbols), subject)
        return Statistic(name, arguments, condition)

    def _at_point(self, node: Node) -> Term:
        """`density(X = 3, A)` takes events beside its variables."""
        return self.value(node) if self.is_quantity(node) else self.event(node)

    def _iterated(self, function: Node, nodes: Sequence[Node]) -> Term:
        if len(nodes) == 1 and nodes[0].kind == "span" and function.text != "integral":
            raise refusal(function, f"write the index out, as in `{function}(X_i, i = 1..n)`")
        if len(nodes) < 2:
            raise refusal(function, f"`{function}` needs a range, as in `{function}(x^2, x = 1..n)`")
        body, clause, *inner = nodes
        index, over = self.clause(clause)
        if function.text == "integral":
            if over.kind != "span":
                raise refusal(over, "an integral runs between two ends, as in `x = 0..1`")
            domain: Term = Span(*map(self.number, over.children))
        else:
            domain = self.domain(over)
        with self.scope.bound({**self.scope.bindings, index.name: index}):
            term = self._iterated(function, [body, *inner]) if inner else self.number(body)
        return Iterated(function.text, term, index, domain)

    def clause(self, node: Node) -> tuple[Symbol, Node]:
        """The index of `i = 1..n` or `y in Y`, and what it runs over."""
        if node.kind == "comparison" and len(node.children) == 3:
            index, sign, over = node.children
            if index.kind == "NAME" and operator(sign) in ("=", "in"):
                return Symbol(index.text), over
        raise refusal(node, f"an index and its range belong here, as in `i = 1..n`, not `{self.text(node)}`")

    def domain(self, node: Node) -> Term:
        """What an index runs over: a Span, Values or a variable."""
        if is_name(node):
            return self.variable(node)
        members = items(inside(node)) if node.kind == "bracket" else [node]
        if len(members) == 1 and members[0].kind == "span":
            return self.span(members[0])[0]
        if all(map(self.is_label, members)):
            return Values(tuple(Label(self.name(member).name) for member in members))
        return self.collection(node)

    def is_label(self, node: Node) -> bool:
        return is_name(node) and bool(self.scope.owners(self.name(node).name))

    def _with_symbol(self, function: Node, nodes: Sequence[Node]) -> Term:
        self.count(function, nodes[-1], len(nodes), 2, 2 if function.text == "diff" else 3)
        body, unknown, *limits = nodes
        if unknown.kind == "comparison" and function.text != "diff" and not limits:
            symbol, over = self.clause(unknown)
            return Call(function.text, (self._objective(body, symbol), Relation(symbol, "in", self.domain(over))))
        found = self.quantity(unknown)
        if function.text != "diff" and isinstance(found, Variable) and found.name.islower() and not found.index:
            found = Symbol(found.name)
        if not isinstance(found, Symbol) and not (function.text == "diff" and isinstance(found, Variable)):
            raise refusal(
                unknown, f"the second argument of `{function}` is a symbol, and `{self.text(unknown)}` is not"
            )
        chosen = isinstance(found, Symbol) and function.text != "diff" and not found.index
        objective = self._objective(body, found) if chosen else self.number(body)
        with self.scope.bound({**self.scope.bindings, found.name: found}):
            return Call(function.text, (objective, found, *map(self.event, limits)))

    def _objective(self, body: Node, choice: Name) -> Term:
        """What is chosen may stand for a variable's value, even one that is a word."""
        with self.scope.bound({**self.scope.bindings, choice.name: choice}):
            return self.number(body)
