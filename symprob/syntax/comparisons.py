"""Typing, second layer: variables, their values, and comparisons."""

from __future__ import annotations

from itertools import islice

from symprob.syntax.arithmetic import Arithmetic
from symprob.syntax.constants import value_of
from symprob.syntax.limits import MOST_VALUES
from symprob.syntax.scope import Range
from symprob.syntax.trees import Node, bare, braced, clipped, first, inside, is_name, items, refusal, retyped
from symprob.syntax.vocabulary import suggestion
from symprob.terms.build import INTEGERS, value_term
from symprob.terms.nodes import (
    And,
    Event,
    If,
    Iterated,
    Label,
    Named,
    Negative,
    Number,
    Product,
    Relation,
    Run,
    Span,
    Sum,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.tree import contains

RELATIONS = {"==": "=", "≠": "!=", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "~=": "≈", "propto": "∝", "∈": "in"}


def operator(token: Node) -> str:
    text = token.text.lower()
    return RELATIONS.get(text, text)


def is_random(term: Term) -> bool:
    return contains(term, Variable, Event)


def conjoined(parts: tuple[Term, ...]) -> Term:
    return parts[0] if len(parts) == 1 and not isinstance(parts[0], Run) else And(parts)


class Comparisons(Arithmetic):
    def undeclared(self, name: str, node: Node) -> Exception:
        if owners := self.scope.owners(name):
            owner = clipped(owners[0].name)
            return refusal(
                node,
                f"`{name}` is a value of `{owner}`, not a variable. "
                "If it heads a column, remove the title above the header",
            )
        return refusal(
            node,
            f"`{name}` is not declared as a variable. Add a line such as `{name} in {{0, 1}}` or `{name} ~ ...`; "
            f"if it is an event, write `P({name})` or `P(not {name})`.{suggestion(name, self.scope.ranges)}",
        )

    def comparison(self, node: Node) -> Term:
        """A relation, or a chain of them."""
        operands, signs = node.children[::2], [operator(sign) for sign in node.children[1::2]]
        if signs.count("!=") > 1:
            a, b, c = map(self.text, operands[:3])
            raise refusal(
                node.children[3],
                f"a chain of `!=` could mean that all differ, or only neighbours. "
                f"Write `all different ({a}, {b}, {c})` or `{a} != {b} and {b} != {c}`",
            )
        if "in" in signs:
            if len(signs) > 1:
                raise refusal(node, "`in` cannot be chained with another relation. Join the two with `and`")
            subject = self.value(operands[0])
            return Relation(subject, "in", self.collection(operands[1], subject))
        if bare(operands[0]).kind in ("span", "list") and signs == ["="]:
            return self._tuples(*operands)
        if not (self.scope.ranges or self.scope.definitions) or not {"=", "!="}.issuperset(signs):
            terms = list(map(self.number, operands))
        else:
            anchor = next((side for side in operands if self.is_quantity(side)), operands[0])
            subject = self.value(anchor)
            terms = [subject if side is anchor else self.value(side, subject) for side in operands]
        return conjoined(tuple(map(Relation, terms, signs, terms[1:])))

    def _tuples(self, left: Node, right: Node) -> Term:
        """`X_1..X_3 = (4, 0, 2)`."""
        variables, nodes = self.each(items(bare(left)), self.variable), items(bare(right))
        ranged = any(node.kind == "span" for node in nodes)
        values = self.each(nodes, self.value) if ranged else ()
        if any(isinstance(term, Run) for term in (*variables, *values)):
            if len(variables) == len(values) == 1:
                return Relation(variables[0], "=", values[0])
            raise refusal(left, "a range up to a symbol equals only another such range: `X_1..X_n = x_1..x_n`")
        if (count := len(values or nodes)) != len(variables):
            raise refusal(right, f"{len(variables)} variables need {len(variables)} values, and there are {count}")
        values = values or tuple(map(self.value, nodes, variables))
        return conjoined(
            tuple(Relation(variable, "=", value) for variable, value in zip(variables, values, strict=True))
        )

    def collection(self, node: Node, subject: Term | None = None) -> Term:
        """`{sun, fog}` or `{1..6}`, as values of the subject."""
        if node.kind == "NAME" and node.text.lower() in ("integers", "ℤ"):
            return INTEGERS
        if not braced(node) and node.kind != "span":
            raise refusal(node, "a set in braces belongs here, such as `{1, 2, 3}` or `{1..6}`")
        members = items(inside(node)) if braced(node) else [node]
        if len(members) == 1 and members[0].kind == "span":
            return self.values_between(members[0])
        return Values(self.each(members, lambda member: self.value(member, subject)))

    def values_between(self, node: Node) -> Span:
        span, members = self.span(node)
        if members is not None and len(members) > MOST_VALUES:
            raise refusal(node, f"this range has more values than the limit of {MOST_VALUES:,}")
        if members is not None and not members:
            raise refusal(node, f"`{self.text(node)}` is empty. Write the smaller end first")
        return span

    # Variables and their values

    def is_quantity(self, node: Node) -> bool:
        """Whether it is a variable or a function of variables, where an event could stand as well."""
        if is_name(node):
            scope, name = self.scope, self.name(node)
            if name.name in scope.bindings:
                return False
            if (definition := scope.definitions.get(name.name)) is None:
                return scope.range_of(name) is not None
            if name.name not in scope.quantities:
                scope.quantities[name.name] = False
                with scope.bound(definition.bindings):
                    scope.quantities[name.name] = self.is_quantity(definition.body)
            return scope.quantities[name.name]
        if node.kind in ("sum", "product", "signed", "power", "postfix", "bracket", "span"):
            return any(map(self.is_quantity, node.children))
        return node.kind == "choice" or (node.kind == "call" and node.children[0].text != "do")

    def variable(self, node: Node) -> Term:
        term = self.value(node)
        if isinstance(term, Symbol):
            raise self.undeclared(self.text(node), node)
        return term

    def value(self, node: Node, subject: Term | None = None) -> Term:
        """A number, a variable of any kind, or a label of the subject."""
        values = subject and self.range_of(subject)
        node = bare(node)
        if not is_name(node):
            term = self.number(node)
            if values and values.labels and not values.numeric and not is_random(term):
                raise self._no_such_value(node, subject, values)
            return term
        name = self.name(node)
        if values and not name.index and name.name not in self.scope.bindings:
            if name.name in values.labels or self._of_its_series(name.name, subject):
                return Label(name.name)
            if node.kind == "QUOTED" and values.numeric and not isinstance(cell := value_of(name.name), str):
                return value_term(cell)
            twin = isinstance(subject, Variable) and name.name == subject.name.lower()
            if (values.labels or node.kind == "QUOTED") and not twin and not self.is_declared(name):
                raise self._no_such_value(node, subject, values)
        term = self.quantity(node)
        if isinstance(term, Label) and values and term.name not in values.labels:
            raise self._no_such_value(retyped(first(node), "NAME", term.name), subject, values)
        if (
            isinstance(term, Symbol)
            and subject
            and values
            and values.whole
            and not values.labels
            and is_random(subject)
        ):
            self.imply_whole(term)
        return term

    def _of_its_series(self, label: str, subject: Term | None) -> bool:
        """A line with `for` may name a state that a chain's start, `W_0 ~ {sun: 1}`, does not have."""
        stem = subject.name.rpartition("_")[0] if isinstance(subject, Variable) and self.scope.bindings else ""
        return bool(stem) and any(owner.name.rpartition("_")[0] == stem for owner in self.scope.owners(label))

    def _no_such_value(self, node: Node, subject: Term | None, values: Range) -> Exception:
        text = clipped(node.text.strip('"')) if not node.children else self.text(node)
        owner = f"`{subject.name}`" if isinstance(subject, Variable | Named) else "this variable"
        labels = list(islice(values.labels, 200))
        listed = ", ".join(clipped(label) if label.isidentifier() else f'"{clipped(label)}"' for label in labels[:12])
        kinds = [listed + ", …" * (len(labels) > 12)] * bool(labels) + ["numbers"] * values.numeric
        return refusal(
            node, f"{owner} has no value `{text}`. Its values are {' and '.join(kinds)}.{suggestion(text, labels)}"
        )

    def range_of(self, term: Term) -> Range | None:
        """What is known of the values of a variable, or of a function of variables."""
        match term:
            case Variable():
                return self.scope.range_of(term)
            case Named(_, inner) | Negative(inner) | Iterated("sum" | "prod", inner):
                return self.range_of(inner)
            case Label(name):
                return Range({name: None})
            case Number(value):
                return Range(numeric=True, whole=value.denominator == 1)
            case Sum(parts) | Product(parts):
                return self._range_of_any(parts)
            case If(_, then, otherwise):
                return self._range_of_any((then, otherwise))
        return None

    def _range_of_any(self, terms: tuple[Term, ...]) -> Range:
        found = [self.range_of(term) or Range(numeric=True, whole=False) for term in terms]
        labels = {label: None for values in found for label in values.labels}
        return Range(labels, any(values.numeric for values in found), all(values.whole for values in found))
