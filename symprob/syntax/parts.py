"""One part of a problem, from its statements' trees and those that it inherits."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec.structs import astuple, replace

from symprob.syntax import graphs
from symprob.syntax.declarations import Declarations, instances, repeats
from symprob.syntax.facts import add_arrows, claims
from symprob.syntax.files import permitted
from symprob.syntax.limits import MOST_DEPTH, MOST_FILE_BYTES, MOST_NETWORK_BYTES
from symprob.syntax.questions import figures, questions
from symprob.syntax.slips import refuse_slips
from symprob.syntax.trees import Node, bare, descendants, first, kind, last, refusal
from symprob.syntax.typer import EVENT_RULES, Typer
from symprob.terms.build import value_term
from symprob.terms.errors import InputError
from symprob.terms.nodes import Name, Odds, Probability, Relation, Run, Statistic, Symbol, Term, Values, Variable
from symprob.terms.problem import Fact, Part, Question
from symprob.terms.statements import ForEach, Joint, Let
from symprob.terms.tree import free_symbols, walk

LOADED = ("table", "data", "network_file")


@contextmanager
def located(node: Node) -> Iterator[None]:
    """An error that has no place of its own belongs to this node."""
    try:
        yield
    except InputError as fault:
        raise fault if fault.line else refusal(node, fault.message) from None
    except RecursionError:
        raise refusal(node, f"this is nested deeper than the limit of {MOST_DEPTH} levels") from None


class PartReader:
    """`files` keeps what has been read from disk, for all the parts."""

    def __init__(self, typer: Typer, folder: Path | None, files: dict[Any, Any]) -> None:
        self.typer, self.scope, self.folder, self.files = typer, typer.scope, folder, files
        self.facts: dict[int, list[Fact]] = {}
        """By the place of their statement."""
        self.implied: set[Term] = set()
        self.asked: list[Question] = []
        self.bare_symbols: list[tuple[Symbol, Node]] = []

    def read(self, name: str, inherited: list[Node], own: list[Node]) -> Part:
        statements = [*(node for node in inherited if node.data == "fact"), *own]
        self._declare(statements)
        postponed = []
        for place, node in enumerate(statements):
            rule = node.children[0].data if node.data == "fact" else node.data
            if rule in ("let", "from_facts"):
                postponed.append((rule != "let", place, node))
            elif rule not in LOADED:
                self._read(place, node)
        for _, place, node in sorted(postponed, key=lambda entry: entry[:2]):
            self._read(place, node)
        refuse_slips(self.scope)
        self._refuse_events_as_numbers()
        places, boundary = sorted(self.facts), len(statements) - len(own)
        facts = tuple(fact for place in places for fact in self.facts[place])
        return Part(name, facts, tuple(self.asked), sum(len(self.facts[place]) for place in places if place < boundary))

    def _declare(self, statements: list[Node]) -> None:
        source, declarations = self.typer.source, Declarations(self.typer)
        for place, node in enumerate(statements):
            if node.data == "fact" and node.children[0].data in LOADED:
                with located(node):
                    self.facts[place] = self._load(node)
        if statements:
            with located(statements[0]):
                declarations.read(statements, indexed=".." in source or "_(" in source or "_{" in source)
                if self.scope.ranges or "density" in source or "sum" in source or "prove" in source:
                    declarations.read_unspecified(statements)
        self.scope.implied.clear()
        self.typer.written = 0

    def _read(self, place: int, node: Node) -> None:
        typer, line = self.typer, first(node).line or 0
        with located(node):
            if node.data == "show":
                if not self.asked:
                    raise refusal(node, "`show` draws the question above it, and there is none")
                self.asked[-1] = replace(self.asked[-1], shows=self.asked[-1].shows + figures(typer, node))
                return
            if node.data == "fact":
                terms = list(self._statements(node))
                facts = [Fact(line, term) for term in terms]
            else:
                self.asked += (asked := questions(typer, node))
                terms, facts = [term for question in asked for term in _terms(question)], []
                self._refuse_empty_cells(terms, node)
            if self.scope.definitions or (last(node).end_pos or 0) - (first(node).start_pos or 0) > MOST_DEPTH:
                for term in terms:
                    typer.limit(term, node)
            if self.scope.symbols and kind(node.children[0]) not in ("assume", "integer"):
                self._note_bare_symbols(terms, node)
        if self.scope.implied:
            fresh = [term for term in dict.fromkeys(self.scope.implied) if term not in self.implied]
            self.implied.update(fresh)
            self.scope.implied.clear()
            facts += [Fact(line, term, implied=True) for term in fresh]
        self.facts[place] = facts

    def _statements(self, fact: Node) -> Iterator[Term]:
        typer, claim = self.typer, fact.children[0]
        if claim.data == "from_facts":
            yield self._network_from_facts(fact)
            return
        graph: graphs.Graph = {}
        region = fact.children[1].children[0] if claim.data == "density" and len(fact.children) > 1 else None
        for loops in instances(typer, repeats(fact)):
            if claim.data == "network":
                add_arrows(typer, claim, graph)
                continue
            terms = [self._let(claim)] if claim.data == "let" else claims(typer, claim, region)
            yield from (_repeated(term, loops) for term in terms)
            if loops:
                self.scope.implied[:] = [_repeated(term, loops, if_used=True) for term in self.scope.implied]
            elif self.scope.stems:
                runs = (inner for term in terms for inner in _listed(term) if isinstance(inner, Run))
                ends = ((run.first.index, run.last.index) for run in runs)
                self.scope.implied += [Relation(high, ">=", low) for low, high in ends if low and high]
        if graph:
            yield graphs.network(graph)

    def _let(self, claim: Node) -> Term:
        """A name that nothing uses is an event if it is made of events."""
        name, body = self.typer.name(claim.children[0]).name, claim.children[1]
        typed = self.scope.definitions[name].typed
        as_event = next(iter(typed), None)
        if as_event is None:
            of_events = any(kind(node) == "NAME" and node in self.scope.events for node in descendants(body))
            logical = kind(bare(body)) in ("comparison", "list", *EVENT_RULES)
            named = any(kind(node) == "NAME" and self._is_event_name(node) for node in descendants(body))
            as_event = not self.typer.is_quantity(body) and (logical or of_events or named)
        return Let(self.typer.defined(name, claim, as_event))

    def _is_event_name(self, name: str) -> bool:
        definition = self.scope.definitions.get(name)
        return True in definition.typed if definition else bool(self.scope.owners(name))

    def _network_from_facts(self, fact: Node) -> Term:
        graph = graphs.from_facts(fact.statement for place in sorted(self.facts) for fact in self.facts[place])
        if not graph or not all(isinstance(node, Name) and not node.index for node in graph):
            raise refusal(fact, "`network from facts` needs facts about a definite number of events or variables")
        return graphs.network(graph)

    # Tables and files

    def _load(self, fact: Node) -> list[Fact]:
        claim, line = fact.children[0], first(fact).line or 0
        if len(fact.children) > 1:
            raise refusal(fact.children[1], "a table or a file cannot be repeated with `for`")
        if claim.data == "network_file":
            return self._network_file(claim.children[0][1:-1], line)
        from symprob.syntax import data, tables

        if claim.data == "table":
            joint = tables.written_table(self.typer, claim)
        else:
            file, *options = claim.children
            weight = next((self.typer.name(node).name for node in options if node.type != "SKIP_EMPTY"), None)
            key = (file[1:-1], weight, any(node.type == "SKIP_EMPTY" for node in options))
            if key not in self.files:
                found = data.read_observations(permitted(key[0], self.folder, MOST_FILE_BYTES), key[0], weight)
                self.files[key] = tables.observed_table(found, key[0], key[2])
            joint = self.files[key]
        for place, variable in enumerate(joint.variables):
            self.scope.declare(variable).add(dict.fromkeys(row[place] for row in joint.rows))
        return [Fact(line, joint)]

    def _network_file(self, name: str, line: int) -> list[Fact]:
        from symprob.syntax.bif import read_network

        if name not in self.files:
            self.files[name] = read_network(permitted(name, self.folder, MOST_NETWORK_BYTES), name)
        found, facts = self.files[name], [Fact(line, self.files[name].graph)]
        for table in found.tables:
            values = found.values[table.variable.name]
            self.scope.declare(table.variable).add(values)
            declaration = Relation(table.variable, "in", Values(tuple(map(value_term, values))))
            facts += (Fact(line, declaration, implied=True), Fact(line, table, implied=True))
        return facts

    def _refuse_empty_cells(self, terms: list[Term], node: Node) -> None:
        for joint in self.files.values():
            if (
                isinstance(joint, Joint)
                and not joint.skip_empty
                and any(fact.statement is joint for facts in self.facts.values() for fact in facts)
            ):
                used = {inner for term in terms for inner in walk(term) if isinstance(inner, Variable)}
                for place, variable in enumerate(joint.variables):
                    rows = zip(joint.lines, joint.rows, strict=True) if variable in used else ()
                    if line := next((line for line, row in rows if row[place] is None), 0):
                        raise refusal(
                            node,
                            f'row {line} of "{joint.file}" has an empty cell in the column `{variable.name}`. '
                            f'Fill it in, or write `data "{joint.file}" skip empty` to leave such rows out',
                        )

    # `A = B` and `find A`, where the names are events

    def _note_bare_symbols(self, terms: list[Term], node: Node) -> None:
        inner = [inner for term in terms for inner in walk(term)]
        if not any(isinstance(term, Probability | Odds | Statistic | Variable | Let) for term in inner):
            self.bare_symbols += [(term, node) for term in inner if isinstance(term, Symbol)]

    def _refuse_events_as_numbers(self) -> None:
        for symbol, node in self.bare_symbols:
            if (name := symbol.name) in self.scope.events:
                raise refusal(
                    node,
                    f"`{name}` is an event, and here it stands as a number. Write `P({name})` for its probability; "
                    "events are related by `implies`, and named by `let`",
                )


def _terms(question: Question) -> list[Term]:
    fields = (inner for field in astuple(question) for inner in (field if isinstance(field, tuple) else (field,)))
    return [field for field in fields if isinstance(field, Term)]


def _listed(statement: Term) -> tuple[Term, ...]:
    """What a declaration lists."""
    fields = astuple(statement)
    return fields[0] if isinstance(fields[0], tuple) else ()


def _repeated(term: Term, loops: tuple[tuple[Symbol, Term], ...], if_used: bool = False) -> Term:
    for index, domain in reversed(loops):
        if not if_used or index in free_symbols(term):
            term = ForEach(term, index, domain)
    return term
