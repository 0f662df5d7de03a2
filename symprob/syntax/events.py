"""Typing, second layer: events, comparisons and the values of variables."""

from __future__ import annotations

import unicodedata

from lark import Token, Tree

from symprob.syntax.arithmetic import INTEGERS, Arithmetic
from symprob.syntax.constants import value_of
from symprob.syntax.limits import MOST_VALUES
from symprob.syntax.scope import Range
from symprob.syntax.trees import (
    Node,
    bare,
    braced,
    clipped,
    first,
    inside,
    is_name,
    items,
    kind,
    last,
    refusal,
    retyped,
    touching,
)
from symprob.syntax.vocabulary import is_word, suggestion
from symprob.terms.build import IMPOSSIBLE, SURE, value_term
from symprob.terms.nodes import (
    AllDifferent,
    And,
    Count,
    Event,
    If,
    Iterated,
    Label,
    Named,
    Negative,
    Not,
    Number,
    Or,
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
from symprob.terms.tree import walk

RELATIONS = {"==": "=", "≠": "!=", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "~=": "≈", "propto": "∝", "∈": "in"}
NOTATIONS = {"~": "¬", "∼": "¬", "!": "¬", "ᶜ": "^c", "\u0304": "bar", "\u0305": "bar", "&": "∧", "+": "∪"}
COUNT_WORDS = {"one": "1", "two": "2", "three": "3"}


def operator(token: Token) -> str:
    text = token.lower()
    return RELATIONS.get(text, text)


def is_random(term: Term) -> bool:
    return any(isinstance(inner, Variable | Event) for inner in walk(term))


def conjoined(parts: tuple[Term, ...]) -> Term:
    return parts[0] if len(parts) == 1 and not isinstance(parts[0], Run) else And(parts)


def unbarred(token: Token) -> Token | None:
    """`A` if the token is `Ā`, and `A_1` if it is `Ā_1`."""
    if token.isascii() or token.type != "NAME":
        return None
    letters = unicodedata.normalize("NFD", token)
    rest = letters[2:]
    if letters[1:2] in ("\u0304", "\u0305") and (not rest or rest[0] == "_" or rest.isdigit()):
        return retyped(token, "NAME", letters[0] + rest)
    return None


class Events(Arithmetic):
    def event(self, node: Node) -> Term:
        children = node.children if isinstance(node, Tree) else []
        match kind(node):
            case "NAME" | "QUOTED" | "indexed":
                return self._named_event(node)
            case "list" | "span":
                self._note("and", "," if kind(node) == "list" else "")
                return conjoined(self.each(items(node), self.event))
            case "negation":
                self._note("not", children[0])
                return Not(self._operand(children[1]))
            case "conjunction":
                self._note("and", children[1])
                return And(self.each(children[::2], self._operand))
            case "disjunction":
                self._note("or", children[1])
                return Or(tuple(map(self._operand, children[::2])))
            case "bracket":
                return self.event(inside(node))
            case "comparison":
                return self._about_variables(node)
            case "postfix" if children[1].type == "COMPLEMENT":
                self._note("not", children[1])
                return Not(self.event(children[0]))
            case "power" if self.text(children[1]).strip("{()}") in ("c", "C", "с"):
                self._note("not", "^c")
                return Not(self.event(children[0]))
            case "sum":
                return self._union_or_difference(children)
            case "counting":
                words, count, events = children
                if kind(count) == "NAME" and count.lower() in COUNT_WORDS:
                    count = retyped(count, "NUMBER", COUNT_WORDS[count.lower()])
                members = self.each(items(inside(events)), self.event)
                return Count(" ".join(words.lower().split()), self.number(count), members)
            case "different":
                return AllDifferent(self.each(items(inside(children[1])), self.variable))
            case "SURE" | "IMPOSSIBLE":
                return SURE if node.type == "SURE" else IMPOSSIBLE
            case "conditional":
                raise refusal(children[1], "a bar stands only once, directly inside `P(...)`. For a union write `or`")
            case "product" if all(kind(child) != "NUMBER" and child != "/" for child in children):
                names = " and ".join(self.text(child) for child in children[:5] if kind(child) != "SCALING")
                raise refusal(
                    node, f'write `{names}` for events that both happen, or `"{self.text(node)}"` for one name'
                )
        raise refusal(node, f"an event belongs here, not `{self.text(node)}`. A name like this needs double quotes")

    def _note(self, meaning: str, sign: str) -> None:
        if sign:
            self.scope.spellings[meaning, NOTATIONS.get(sign.lower(), sign.lower())] += 1

    def _named_event(self, node: Node) -> Term:
        scope = self.scope
        if isinstance(node, Token) and (plain := unbarred(node)):
            self._note("not", "bar")
            return Not(self._named_event(plain))
        name = self.name(node)
        if isinstance(value := scope.bindings.get(name.name), Label) and not name.index:
            name = value
        if not name.index and name.name in scope.definitions:
            return self.defined(name.name, node, as_event=True)
        if values := scope.range_of(name):
            text, example = self.text(node), next(iter(values.labels), "1")
            raise refusal(node, f"`{text}` is a variable, not an event. Give it a value, as in `{text} = {example}`")
        if not name.index and (owners := scope.owners(name.name)):
            if len(owners) > 1 or owners[0].name.endswith("_"):
                readings = (owner.name + "1" * owner.name.endswith("_") for owner in owners[:4])
                choices = " or ".join(f"`{reading} = {self.text(node)}`" for reading in readings)
                raise refusal(node, f"several variables have the value `{name.name}`. Write {choices}")
            return Relation(owners[0], "=", Label(name.name))
        scope.events.setdefault(name.name, first(node))
        if kind(node) == "QUOTED":
            scope.declared.add(name.name)
        return Event(name.name, name.index)

    def _operand(self, node: Node) -> Term:
        if kind(node) == "sum":
            self.event(node)
            raise self._mixed(node.children[1])
        return self.event(node)

    def _mixed(self, sign: Token) -> Exception:
        return refusal(
            sign,
            f"`{sign}` is mixed with another event operator, so either could come first. Add brackets, "
            f"as in `(A {sign} B) and C` or `A {sign} (B and C)`",
        )

    def _union_or_difference(self, children: list[Node]) -> Term:
        for before, sign, after in zip(children[::2], children[1::2], children[2::2], strict=False):
            left, right = last(before), first(after)
            wordy = is_word(left) or is_word(right) or "NUMBER" in (left.type, right.type)
            if sign == "-" and wordy and touching(left, sign) and touching(sign, right):
                raise refusal(left, self.hyphen(left, right))
            if (sign == "+") != (children[1] == "+"):
                raise self._mixed(sign)
        head, *others = map(self.event, children[::2])
        if children[1] == "+":
            self._note("or", "+")
            return Or((head, *others))
        return And((head, *map(Not, others)))

    # Comparisons

    def _about_variables(self, node: Node) -> Term:
        event = self.comparison(node)
        for sign in node.children[1::2]:
            if operator(sign) in ("≈", "∝"):
                raise refusal(sign, f"`{sign}` cannot stand in an event. Write `=`")
        if not is_random(event):
            names = [inner.name for inner in walk(event) if isinstance(inner, Symbol)]
            if names := [name for name in names if name not in self.scope.bindings]:
                raise self.undeclared(names[0], node)
        return event

    def undeclared(self, name: str, node: Node) -> Exception:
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
        if kind(bare(operands[0])) in ("span", "list") and signs == ["="]:
            return self._tuples(*operands)
        if not self.scope.ranges or not {"=", "!="}.issuperset(signs):
            terms = list(map(self.number, operands))
        else:
            anchor = next((side for side in operands if self.is_quantity(side)), operands[0])
            subject = self.value(anchor)
            terms = [subject if side is anchor else self.value(side, subject) for side in operands]
        return conjoined(tuple(map(Relation, terms, signs, terms[1:])))

    def _tuples(self, left: Node, right: Node) -> Term:
        """`X_1..X_3 = (4, 0, 2)`."""
        variables, nodes = self.each(items(bare(left)), self.variable), items(bare(right))
        ranged = any(kind(node) == "span" for node in nodes)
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
        if kind(node) == "NAME" and node.lower() in ("integers", "ℤ"):
            return INTEGERS
        if not braced(node) and kind(node) != "span":
            raise refusal(node, "a set in braces belongs here, such as `{1, 2, 3}` or `{1..6}`")
        members = items(inside(node)) if braced(node) else [node]
        if len(members) == 1 and kind(members[0]) == "span":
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

    def is_quantity(self, node: Node, within: frozenset[str] = frozenset()) -> bool:
        """Whether it is a variable or a function of variables, where an event could stand as well."""
        if is_name(node):
            name = self.name(node)
            if (definition := self.scope.definitions.get(name.name)) and name.name not in within:
                with self.scope.bound(definition.bindings):
                    return self.is_quantity(definition.body, within | {name.name})
            return self.scope.range_of(name) is not None and name.name not in self.scope.bindings
        if kind(node) in ("sum", "product", "signed", "power", "postfix", "bracket", "span"):
            return any(self.is_quantity(child, within) for child in node.children)
        return kind(node) == "choice" or (kind(node) == "call" and node.children[0] != "do")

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
            if name.name in values.labels:
                return Label(name.name)
            if kind(node) == "QUOTED" and values.numeric and not isinstance(cell := value_of(name.name), str):
                return value_term(cell)
            twin = isinstance(subject, Variable) and name.name == subject.name.lower()
            if (values.labels or kind(node) == "QUOTED") and not twin and not self.is_declared(name):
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

    def _no_such_value(self, node: Node, subject: Term | None, values: Range) -> Exception:
        text = clipped(node.strip('"')) if isinstance(node, Token) else self.text(node)
        owner = f"`{subject.name}`" if isinstance(subject, Variable | Named) else "this variable"
        labels = [label for label, _ in zip(values.labels, range(200), strict=False)]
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
            case Sum() | Product() | If():
                parts = term.terms if isinstance(term, Sum) else term.factors if isinstance(term, Product) else ()
                parts = (term.then, term.otherwise) if isinstance(term, If) else parts
                found = [self.range_of(part) or Range(numeric=True, whole=False) for part in parts]
                labels = {label: None for values in found for label in values.labels}
                return Range(labels, any(v.numeric for v in found), all(v.whole for v in found))
        return None
