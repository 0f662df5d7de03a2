"""Typing, last layer: probabilities, statistics, functions and `let` names.

`Typer(source).number(tree)`, `.event(tree)` and `.statement(tree)` turn any tree shaped as in grammar/language.lark into
terms, whichever grammar made it.
"""

from __future__ import annotations

from lark import Token, Tree

from symprob.syntax.events import Events, conjoined, is_random, operator
from symprob.syntax.limits import MOST_DEPTH, MOST_SIZE
from symprob.syntax.products import DIVISIONS
from symprob.syntax.scope import Scope
from symprob.syntax.trees import Node, bare, descendants, inside, is_name, items, kind, refusal, retyped, sides
from symprob.syntax.vocabulary import ALIASES, FUNCTIONS, ITERATED, PROBABILITIES, STATISTICS, WITH_SYMBOL, is_word
from symprob.terms.nodes import (
    And,
    Call,
    Do,
    If,
    Iterated,
    Label,
    Named,
    Not,
    Odds,
    Or,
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
from symprob.terms.tree import children, free_symbols

EVENT_RULES = ("negation", "conjunction", "disjunction", "counting", "different", "postfix", "SURE", "IMPOSSIBLE")


class Typer(Events):
    def __init__(self, source: str, scope: Scope | None = None) -> None:
        super().__init__(source, scope)
        self._extents: dict[tuple[str, int], tuple[int, int]] = {}

    def statement(self, node: Node) -> Term:
        """A relation between numbers, a chain of them, or several joined by `and`, `or` and `not`."""
        match kind(node):
            case "comparison":
                return self.comparison(node)
            case "bracket":
                return self.statement(inside(node))
            case "list":
                return And(tuple(map(self.statement, node.children)))
            case "conjunction" | "disjunction":
                return (And if node.data == "conjunction" else Or)(tuple(map(self.statement, node.children[::2])))
            case "negation":
                return Not(self.statement(node.children[1]))
        text = self.text(node)
        if kind(node) == "call":
            raise refusal(node, f"`{text}` needs a value or a question. Write `{text} = 0.5` or `{text} = ?`")
        raise refusal(node, f"an equation or an inequality belongs here, not `{text}`")

    def compound(self, node: Node) -> Term:
        match kind(node):
            case "call":
                return self._call(*node.children)
            case "conditioned":
                return self._conditioned(inside(node.children[2]), inside(node.children[1]))
            case "choice":
                return self._choice(node, labelled=False)
        text = self.text(node)
        if kind(node) in EVENT_RULES:
            raise refusal(node, f"a number belongs here, and this is an event. Write `P({text})` for its probability")
        if kind(node) == "conditional":
            raise refusal(node, "a bar stands only directly inside `P(...)` and the like. For |x| write `abs(x)`")
        raise refusal(node, f"a number belongs here, not `{text}`")

    def _call(self, function: Token, bracket: Node) -> Term:
        name, within = ALIASES.get(function.value, function.value), inside(bracket)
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
            return self._conditioned(within, retyped(function, "NAME", name.partition("_")[2]))
        arguments = self.each(items(within), self.number)
        self.count(function, len(arguments), *FUNCTIONS[name])
        if name == "log" and len(arguments) == 2:
            return Ratio(Call(name, arguments[:1]), Call(name, arguments[1:]))
        return Call(name, arguments)

    def count(self, function: Token, found: int, least: int, most: int) -> None:
        if not least <= found <= most:
            wanted = least if found < least else most
            raise refusal(function, f"`{function}` takes {wanted} argument{'s' * (wanted != 1)}, not {found}")

    # Probabilities

    def _conditional(self, node: Node) -> tuple[Term, Term | None]:
        event, given = sides(node)
        if not isinstance(event, Token) and (slashed := self._at_slash(event)):
            if given is not None:
                raise refusal(given, "`/` and `|` both mean given here. Write one bar, and join conditions with commas")
            event, given = slashed
        return self.event(event), None if given is None else self.condition(given, bare_variables=False)

    def _conditioned(self, event: Node, given: Node) -> Term:
        """`P_B(A)`, and `P_B(A | C)`."""
        subject, further = self._conditional(event)
        condition = self.event(given)
        return Probability(subject, condition if further is None else And((condition, further)))

    def condition(self, node: Node, bare_variables: bool) -> Term:
        """What stands after a bar."""

        def one(item: Node) -> Term:
            if kind(item) == "call" and item.children[0] == "do":
                return Do(self.event(inside(item.children[1])))
            if self.is_quantity(item) and (bare_variables or self._is_parameter(item)):
                return self.value(item)
            return self.event(item)

        if kind(node) == "conjunction" and any(kind(child) == "call" for child in node.children):
            return conjoined(self.each(node.children[::2], one))
        if kind(node) == "list":
            self.scope.spellings["and", ","] += 1
        return conjoined(self.each(items(node), one))

    def _is_parameter(self, node: Node) -> bool:
        """`P(K = k | theta)` is a likelihood, where `P(A | Coin)` has most likely lost its `= 1`."""
        values = self.scope.range_of(self.name(node)) if is_name(node) else None
        return values is not None and not values.whole

    def _at_slash(self, node: Node) -> tuple[Node, Node] | None:
        """The two sides of a `/` that stands between events, and so binds as loosely as a bar."""

        def regrouped(parts: list[Node]) -> Node:
            return parts[0] if len(parts) == 1 else Tree(node.data, parts)

        if kind(node) == "product":
            head, sign = node.children[:2]
            if sign in DIVISIONS and kind(head) != "NUMBER" and not self.is_quantity(head):
                return head, regrouped(node.children[2:])
        elif kind(node) in ("list", "disjunction", "conjunction", "negation", "sum"):
            for place, child in enumerate(node.children):
                if found := self._at_slash(child):
                    before, after = node.children[:place], node.children[place + 1 :]
                    return regrouped([*before, found[0]]), regrouped([found[1], *after])
        elif kind(node) == "comparison" and len(node.children) > 3:
            middle = node.children[2]
            if kind(middle) == "product" and "/" in middle.children and self.is_quantity(middle.children[-1]):
                a, b = self.text(node, middle.children[-3]), self.text(middle.children[-1], node)
                if operator(node.children[1]) == "=" or operator(node.children[3]) == "=":
                    raise refusal(middle, f"this `/` could divide or mean given. Write `{a} | {b}`, or add brackets")
        return None

    # Statistics, sums and choices

    def _statistic(self, function: Token, name: str, within: Node) -> Term:
        subject, given = sides(within)
        nodes = items(subject)
        if name == "quantile" and given is not None and len(nodes) == 1:
            *conditions, level = items(given)
            nodes.append(level)
            given = Tree("list", conditions) if conditions else None
        numeric = name not in ("density", "distribution", "map", "mle")
        bindings = self.scope.bindings
        if name == "density":
            bindings = {index: value for index, value in bindings.items() if index not in self.scope.ranges}
        with self.scope.bound(bindings):
            arguments = self.each(
                nodes, self.number if numeric else self._at_point if name == "density" else self.value
            )
            condition = None if given is None else self.condition(given, bare_variables=True)
        self.count(function, len(arguments), *STATISTICS[name])
        for argument in arguments[: 1 if name == "quantile" else None]:
            if name != "mle" and not is_random(argument) and (symbols := free_symbols(argument)):
                raise self.undeclared(min(symbol.name for symbol in symbols), subject)
        return Statistic(name, arguments, condition)

    def _at_point(self, node: Node) -> Term:
        """`density(X = 3, A)` takes events beside its variables."""
        return self.value(node) if self.is_quantity(node) else self.event(node)

    def _iterated(self, function: Token, nodes: list[Node]) -> Term:
        if len(nodes) == 1 and kind(nodes[0]) == "span" and function != "integral":
            raise refusal(function, f"write the index out, as in `{function}(X_i, i = 1..n)`")
        if len(nodes) < 2:
            raise refusal(function, f"`{function}` needs a range, as in `{function}(x^2, x = 1..n)`")
        body, clause, *inner = nodes
        index, over = self.clause(clause)
        if function == "integral":
            if kind(over) != "span":
                raise refusal(over, "an integral runs between two ends, as in `x = 0..1`")
            domain: Term = Span(*map(self.number, over.children))
        else:
            domain = self.domain(over)
        with self.scope.bound({**self.scope.bindings, index.name: index}):
            term = self._iterated(function, [body, *inner]) if inner else self.number(body)
        return Iterated(function.value, term, index, domain)

    def clause(self, node: Node) -> tuple[Symbol, Node]:
        """The index of `i = 1..n` or `y in Y`, and what it runs over."""
        if kind(node) == "comparison" and len(node.children) == 3:
            index, sign, over = node.children
            if kind(index) == "NAME" and operator(sign) in ("=", "in"):
                return Symbol(index.value), over
        raise refusal(node, f"an index and its range belong here, as in `i = 1..n`, not `{self.text(node)}`")

    def domain(self, node: Node) -> Term:
        """What an index runs over: a Span, Values or a variable."""
        if is_name(node):
            return self.variable(node)
        members = items(inside(node)) if kind(node) == "bracket" else [node]
        if len(members) == 1 and kind(members[0]) == "span":
            return self.span(members[0])[0]
        return self.collection(node) if not all(map(self._is_label, members)) else self._labels(members)

    def _is_label(self, node: Node) -> bool:
        return is_name(node) and bool(self.scope.owners(self.name(node).name))

    def _labels(self, nodes: list[Node]) -> Term:
        return Values(tuple(Label(self.name(node).name) for node in nodes))

    def _with_symbol(self, function: Token, nodes: list[Node]) -> Term:
        self.count(function, len(nodes), 2, 2)
        body, unknown = nodes
        if kind(unknown) == "comparison" and function != "diff":
            symbol, over = self.clause(unknown)
            return Call(function.value, (self.number(body), Relation(symbol, "in", self.domain(over))))
        found = self.quantity(unknown)
        if not isinstance(found, Symbol) and not (function == "diff" and isinstance(found, Variable)):
            raise refusal(
                unknown, f"the second argument of `{function}` is a symbol, and `{self.text(unknown)}` is not"
            )
        return Call(function.value, (self.number(body), found))

    def _choice(self, node: Node, labelled: bool) -> Term:
        if kind(bare(node)) != "choice":
            return Label(self.name(node).name) if labelled else self.number(node)
        _, condition, then, otherwise = bare(node).children
        on_symbols = kind(bare(condition)) == "comparison"
        test = self.comparison(bare(condition)) if on_symbols else self._test(condition)
        return If(test, self._choice(then, labelled), self._choice(otherwise, labelled))

    def _test(self, node: Node) -> Term:
        """An `if` may test symbols as well as events."""
        if any(kind(inner) == "comparison" for inner in descendants(node)):
            match kind(node):
                case "comparison":
                    return self.comparison(node)
                case "bracket":
                    return self._test(inside(node))
                case "negation":
                    return Not(self._test(node.children[1]))
                case "conjunction" | "disjunction":
                    return (And if node.data == "conjunction" else Or)(tuple(map(self._test, node.children[::2])))
        return self.event(node)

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
            if not as_event and (definition.typed or kind(bare(body)) in ("comparison", "list", *EVENT_RULES[:5])):
                raise refusal(node, f"`{name}` is an event, not a number. Write `P({name})` for its probability")
            if as_event and definition.typed:
                raise refusal(node, f"`{name}` is a number, not an event")
            if as_event:
                term = self.event(body)
            else:
                term = self._choice(body, labelled=True) if self._has_labels(body, True) else self.value(body)
        definition.entered = False
        named = definition.typed[as_event] = Named(name, term)
        self.limit(named, definition.name)
        return named

    def _has_labels(self, node: Node, outermost: bool = False) -> bool:
        """Whether each branch of `if X > 3 then big else small` is a word rather than a number."""
        if kind(bare(node)) == "choice":
            return all(map(self._has_labels, bare(node).children[2:]))
        if outermost or not is_name(node) or self.is_declared(self.name(node)):
            return False
        return kind(node) == "QUOTED" or self._is_label(node) or (kind(node) == "NAME" and is_word(node))

    def limit(self, term: Term, node: Node) -> None:
        """Refuses a term that is too deep or too large once its `let` names are written out."""
        stack, deepest, size = [(term, 1)], 0, 0
        while stack:
            inner, depth = stack.pop()
            if isinstance(inner, Named) and (extent := self._extents.get((inner.name, id(inner)))):
                deepest, size = max(deepest, depth + extent[0] - 1), size + extent[1]
                continue
            deepest, size = max(deepest, depth), size + 1
            stack += [(child, depth + 1) for child in children(inner)]
        if deepest > MOST_DEPTH:
            raise refusal(node, f"this is nested deeper than the limit of {MOST_DEPTH} levels")
        if isinstance(term, Named):
            if size > MOST_SIZE:
                raise refusal(node, f"written out, this has more terms than the limit of {MOST_SIZE:,}")
            self._extents[term.name, id(term)] = deepest, size
