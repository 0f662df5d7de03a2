"""What each kind of fact says, as terms."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from symprob.syntax.comparisons import conjoined, operator
from symprob.syntax.families import FAMILIES, family, imply
from symprob.syntax.graphs import Graph, connect
from symprob.syntax.trees import (
    Node,
    bare,
    braced,
    descendants,
    first,
    inside,
    is_name,
    items,
    refusal,
    sides,
    tree,
)
from symprob.syntax.typer import Typer
from symprob.syntax.values import declared_set, listed_values, plain_value, set_members
from symprob.terms.build import INTEGERS, ONE, conjuncts, members_of
from symprob.terms.nodes import (
    Draws,
    Event,
    Family,
    Iterated,
    Named,
    Odds,
    Probability,
    Relation,
    Run,
    Span,
    Statistic,
    Symbol,
    Term,
    Values,
    Variable,
    Weights,
)
from symprob.terms.statements import Density, Disjoint, Distributed, Implies, Independent, Partition
from symprob.terms.tree import children, is_event, map_children, walk


def claims(typer: Typer, claim: Node, region: Node | None = None, asked: bool = False) -> list[Term]:
    """One line may say several things: `P(A) = 0.3, P(B) = 0.5`."""
    parts = claim.children
    match claim.kind:
        case "relations" if not asked and (declared := declared_set(parts[0])):
            members = _set(typer, declared[1])
            return [Relation(variable, "in", members) for variable in typer.each(declared[0], typer.variable)]
        case "assume" if shared := _shared_condition(parts[0]):
            return [_relation(typer, node, True, asked) for node in shared]
        case "relations" | "assume":
            return [_relation(typer, node, claim.kind == "assume", asked) for node in _conjuncts(parts[0])]
        case "integer":
            return [Relation(term, "in", INTEGERS) for term in typer.each(items(parts[0]), typer.quantity)]
        case "independent":
            return [_independent(typer, *parts)]
        case "disjoint" | "partition":
            events = _several(typer, parts[0], typer.each(_listed(parts[0]), typer.event), claim.kind)
            typer.scope.declared.update(event.name for event in events if isinstance(event, Event))
            return [Disjoint(events) if claim.kind == "disjoint" else Partition(events)]
        case "implies":
            return [Implies(*map(typer.event, parts))]
        case "density":
            return [_density(typer, parts, region)]
    return _distributed(typer, parts)


def _shared_condition(node: Node) -> list[Node]:
    """`a, b > 0` as `a > 0` and `b > 0`."""
    *names, final = items(node)
    if not names or final.kind != "comparison" or not all(map(is_name, (*names, final.children[0]))):
        return []
    return [*(tree("comparison", [name, *final.children[1:]]) for name in names), final]


def _conjuncts(node: Node) -> list[Node]:
    if (node := bare(node)).kind not in ("list", "conjunction"):
        return [node]
    return [inner for child in node.children[:: 1 if node.kind == "list" else 2] for inner in _conjuncts(child)]


def _relation(typer: Typer, node: Node, assumed: bool, asked: bool) -> Term:
    statement = typer.statement(node)
    for sign in node.children[1::2] if node.kind == "comparison" else descendants(node):
        if sign.kind == "RELATION" and operator(sign) in (("≈",) if asked else ("≈", "∝")):
            raise refusal(sign, f"this needs an exact relation. Write `=` in place of `{sign}`")
    for side in node.children[2:-2:2] if node.kind == "comparison" else ():
        if (
            side.kind == "product"
            and first(side).kind == "NUMBER"
            and "  " in typer.source[side.start : side.end].expandtabs(64)
        ):
            raise refusal(
                side, f"`{typer.text(side)}` could be a product, or the gap between two facts. Write `*` or `;` in it"
            )
    if asked:
        statement = at_own_symbols(typer, statement)
    elif typer.scope.ranges:
        conditions = (term.given for term in walk(statement) if isinstance(term, Probability | Odds))
        if not all(is_event(part) for condition in conditions for part in conjuncts(condition)):
            raise refusal(node, "a fact is conditioned on events. For a parameter write `X | theta ~ Bernoulli(theta)`")
    if not assumed:
        refuse_variables(typer, statement, node)
    return statement


def at_own_symbols(typer: Typer, term: Term) -> Term:
    """In `density(theta | K = 7) ∝ theta^7`, the bare `theta` is the point at which the density is taken."""
    if not typer.scope.ranges or isinstance(term, Probability | Odds | Statistic | Named):
        return term
    if isinstance(term, Variable) and term.name.islower() and (values := typer.range_of(term)) and not values.whole:
        return Symbol(term.name, term.index)
    return map_children(term, lambda child: at_own_symbols(typer, child))


def refuse_variables(typer: Typer, term: Term, node: Node) -> None:
    """A variable has no one value, so it stands only inside `P(...)`, `E[...]` and the like."""
    stack, loose = [term] if typer.scope.ranges else [], []
    while stack:
        inner = stack.pop()
        if isinstance(inner, Statistic):
            return
        if isinstance(inner, Variable):
            loose.append(inner.name)
        elif not isinstance(inner, Probability | Odds):
            stack += [inner.body] if isinstance(inner, Iterated) else children(inner)
    if loose:
        # In `var(X)` the unknown function is the cause.
        for _, token, message in typer.scope.doubts:
            if token.line == node.line:
                raise refusal(token, message)
        raise refusal(
            node,
            f"`{loose[-1]}` is a random variable, so it stands inside `P(...)` or `E[...]`. "
            "To define a new variable from it, start the line with `let`",
        )


def _listed(node: Node) -> list[Node]:
    """`A, B` may also be written `(A, B)` or `A and B`, since one event alone would say nothing."""
    node = bare(node)
    return list(node.children[::2]) if node.kind == "conjunction" else items(node)


def _several(typer: Typer, node: Node, members: tuple[Term, ...], word: str) -> tuple[Term, ...]:
    if len(members) < 2 and not any(isinstance(member, Run) for member in members) and not typer.scope.bindings:
        raise refusal(node, f"`{word}` needs two or more, parted by commas: `{word} A, B`")
    return members


def _member(typer: Typer, node: Node) -> Term:
    """An event, a variable, or a braced group of them."""
    if braced(node):
        return Values(typer.each(items(inside(node)), partial(_member, typer)))
    term = typer.value(node) if typer.is_quantity(node) else typer.event(node)
    if isinstance(term, Event):
        typer.scope.listed.add(term.name)
    return term


def _members(typer: Typer, node: Node) -> tuple[Term, ...]:
    return typer.each(items(node), partial(_member, typer))


def _conditions(typer: Typer, node: Node | None) -> tuple[tuple[Term, ...], Term | None]:
    """The bare variables after a bar, and the event that the rest make."""
    found = () if node is None else _members(typer, node)
    found = tuple(inner for term in found for inner in members_of(term))
    events = tuple(filter(is_event, found))
    return tuple(term for term in found if not is_event(term)), conjoined(events) if events else None


def _independent(typer: Typer, word: Node, listed: Node, *clauses: Node) -> Term:
    members = _several(typer, listed, typer.each(_listed(listed), partial(_member, typer)), "independent")
    after = {clause.kind: clause.children[0] for clause in clauses}
    whether, given = _conditions(typer, after.get("given"))
    if "whether" in after:
        whether += _members(typer, after["whether"])
    return Independent(members, given, whether, word.kind == "PAIRWISE")


def _set(typer: Typer, node: Node) -> Term:
    nodes = set_members(node)
    if len(nodes) == 1 and nodes[0].kind == "span":
        return typer.values_between(nodes[0])
    return Values(_distinct(typer, nodes))


def _distinct(typer: Typer, nodes: Sequence[Node]) -> tuple[Term, ...]:
    terms, seen = listed_values(typer, nodes), set[object]()
    for place, term in enumerate(terms):
        node = nodes[place if len(nodes) == len(terms) else 0]
        value = plain_value(typer, term, node)
        if (key := term if value is None else value) in seen:
            raise refusal(node, f"a value is listed twice, at `{typer.text(node)}`. List each once")
        seen.add(key)
    return terms


def weights(typer: Typer, node: Node) -> Weights:
    nodes = set_members(node)
    values = _distinct(typer, nodes)
    if node.kind != "weights":
        return Weights(values, (ONE,) * len(values))
    if any(value.kind == "span" for value in nodes):
        raise refusal(node, "each weight belongs to one value. Write the range out")
    return Weights(values, tuple(typer.number(weight.children[1]) for weight in node.children[1:-1]))


def _distributed(typer: Typer, parts: Sequence[Node]) -> list[Term]:
    subject, condition = sides(parts[0])
    variables, law, iid = typer.each(items(subject), typer.variable), parts[-1], len(parts) == 3
    if len(set(variables)) < len(variables):
        raise refusal(subject, "a variable is listed twice. List each once")
    parents, given = _conditions(typer, condition)
    distribution: Term
    if law.kind == "weights":
        distribution = weights(typer, law)
    elif law.kind == "draws":
        distribution = _draws(typer, law, len(variables), iid)
    elif law.children[0].text == "Uniform" and braced(law.children[1]):
        distribution = Family("Uniform", (values := _set(typer, law.children[1]),))
        if isinstance(values, Span):
            imply(typer, Relation(values.high, ">=", values.low), law)
    else:
        distribution = family(typer, law.children[0], law.children[1], variables)
    used = [term for term in walk(distribution) if isinstance(term, Variable)]
    if set(variables).intersection((*used, *parents, *(walk(given) if given else ()))):
        raise refusal(subject, "a variable's distribution cannot depend on that variable")
    covered = {inner for parent in parents for inner in walk(parent)}
    if not any(isinstance(parent, Run) for parent in parents):
        parents += tuple(dict.fromkeys(term for term in used if term not in covered and not term.index))
    joint = isinstance(distribution, Draws) or (isinstance(distribution, Family) and FAMILIES[distribution.name].joint)
    groups = [variables] if iid or joint else [(variable,) for variable in variables]
    return [Distributed(group, distribution, parents, given, iid and not joint) for group in groups]


def _draws(typer: Typer, law: Node, drawn: int, iid: bool) -> Draws:
    urn = weights(typer, law.children[0])
    if iid:
        raise refusal(
            law, "draws without replacement are not `iid`. With replacement, write `iid {red: 5/8, blue: 3/8}`"
        )
    counts = [typer.whole(count, law) for count in urn.weights]
    if any(count is not None and count < 0 for count in counts):
        raise refusal(law, "an urn cannot hold a negative number of anything")
    if None not in counts and (total := sum(count or 0 for count in counts)) < drawn:
        raise refusal(law, f"{drawn} draws without replacement need at least {drawn} things, and there are {total}")
    for count in urn.weights:
        if isinstance(count, Symbol):
            typer.imply_whole(count)
    return Draws(urn)


def _density(typer: Typer, parts: Sequence[Node], region: Node | None) -> Term:
    subject, condition = sides(bare(parts[0]))
    variables, (parents, given) = typer.each(items(subject), typer.variable), _conditions(typer, condition)
    formula, where = typer.number(parts[-1]), None if region is None else typer.event(region)
    named = {term for outer in (*variables, *parents, given) if outer for term in walk(outer)}
    for term in (inner for outer in (formula, where) if outer for inner in walk(outer)):
        if isinstance(term, Variable) and term not in named and not term.index:
            raise refusal(
                subject, f"this depends on `{term.name}`. Write `density {typer.text(subject)} | {term.name}`"
            )
    used = set(walk(formula))
    for name in (variable.name for variable in variables if isinstance(variable, Variable) and variable not in used):
        if Symbol(name.lower()) in used and len(used) > 1:
            raise refusal(parts[-1], f"`{name.lower()}` would be a constant here. Write the density in `{name}`")
    return Density(variables, formula, where, parents, given, proportional=len(parts) == 3)


def add_arrows(typer: Typer, claim: Node, graph: Graph) -> None:
    for path in claim.children:
        parents: list[Term] = []
        for step in path.children:
            nodes = list(_members(typer, inside(step) if step.kind == "bracket" else step))
            if not all(isinstance(node, Event | Variable) and not node.index for node in nodes):
                raise refusal(
                    step, f"a network's nodes are events or variables, each by name, not `{typer.text(step)}`"
                )
            typer.write_out(range(len(parents) * len(nodes)), step)
            connect(graph, parents, nodes)
            parents = nodes
