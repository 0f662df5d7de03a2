"""One part of a problem, from its statements' trees and those that it inherits."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import astuple, replace

from symprob.syntax import graphs
from symprob.syntax.comparisons import is_random
from symprob.syntax.declarations import Declarations
from symprob.syntax.facts import add_arrows, claims
from symprob.syntax.limits import MOST_DEPTH
from symprob.syntax.loops import instances, repeated, repeats
from symprob.syntax.questions import figures, questions
from symprob.syntax.slips import refuse_slips
from symprob.syntax.sources import SOURCES, Sources
from symprob.syntax.trees import Node, descendants, refusal
from symprob.syntax.typer import Typer, is_logical
from symprob.terms.build import ONE
from symprob.terms.errors import InputError
from symprob.terms.nodes import Name, Odds, Probability, Relation, Run, Statistic, Symbol, Term, Variable
from symprob.terms.problem import Fact, Part, Question
from symprob.terms.statements import Let
from symprob.terms.tree import contains, subterms, walk


class PartReader:
    in_hand: Node
    """The statement to which an error belongs if it has no place of its own."""

    def __init__(self, typer: Typer, sources: Sources) -> None:
        self.typer, self.scope, self.sources = typer, typer.scope, sources
        self.facts: dict[int, list[Fact]] = {}
        """By the place of their statement."""
        self.implied: set[Term] = set()
        self.asked: list[Question] = []
        self.bare_symbols: list[tuple[Symbol, Node]] = []

    def read(self, name: str, inherited: list[Node], own: list[Node]) -> Part:
        statements = [*(node for node in inherited if node.kind == "fact"), *own]
        try:
            self._declare(statements)
            self._read_all(statements)
        except InputError as fault:
            raise fault if fault.line else refusal(self.in_hand, fault.message) from None
        except RecursionError:
            raise refusal(self.in_hand, f"this is nested deeper than the limit of {MOST_DEPTH} levels") from None
        refuse_slips(self.scope)
        self._refuse_events_as_numbers()
        places, boundary = sorted(self.facts), len(statements) - len(own)
        facts = tuple(fact for place in places for fact in self.facts[place])
        return Part(name, facts, tuple(self.asked), sum(len(self.facts[place]) for place in places if place < boundary))

    def _read_all(self, statements: list[Node]) -> None:
        """A `let` is typed by how it is used, and `network from facts` needs all the others."""
        postponed = []
        for place, node in enumerate(statements):
            rule = node.children[0].kind if node.kind == "fact" else node.kind
            if rule in ("let", "from_facts"):
                postponed.append((rule != "let", place, node))
            elif rule not in SOURCES:
                self._read(place, node)
        for _, place, node in sorted(postponed, key=lambda entry: entry[:2]):
            self._read(place, node)

    def _declare(self, statements: list[Node]) -> None:
        for place, node in enumerate(statements):
            if node.kind == "fact" and node.children[0].kind in SOURCES:
                self.in_hand = node
                self.facts[place] = self.sources.facts(self.typer, node)
        if statements:
            self.in_hand = statements[0]
            Declarations(self.typer).read(statements)
        self.scope.implied.clear()
        self.typer.written = 0

    def _read(self, place: int, node: Node) -> None:
        typer, line = self.typer, node.line
        self.in_hand = node
        if node.kind == "show":
            if not self.asked:
                raise refusal(node, "`show` draws the question above it, and there is none")
            self.asked[-1] = replace(self.asked[-1], shows=self.asked[-1].shows + figures(typer, node))
            return
        if node.kind == "fact":
            terms = list(self._statements(node))
            facts = [Fact(line, term) for term in terms]
        else:
            self.asked += (asked := questions(typer, node))
            terms, facts = [term for question in asked for term in _terms(question)], []
            self._refuse_faulty_columns(terms, node)
        if self.scope.definitions or (node.end) - (node.start) > MOST_DEPTH:
            for term in terms:
                typer.limit(term, node)
        if self.scope.symbols and node.children[0].kind not in ("assume", "integer"):
            self._note_bare_symbols(terms, node)
        if self.scope.implied:
            fresh = [term for term in dict.fromkeys(self.scope.implied) if term not in self.implied]
            self.implied.update(fresh)
            self.scope.implied.clear()
            facts += [Fact(line, term, implied=True) for term in fresh]
        self.facts[place] = facts

    def _statements(self, fact: Node) -> Iterator[Term]:
        typer, claim = self.typer, fact.children[0]
        if claim.kind == "from_facts":
            yield self._network_from_facts(fact)
            return
        graph: graphs.Graph = {}
        region = fact.children[1].children[0] if claim.kind == "density" and len(fact.children) > 1 else None
        for loops in instances(typer, repeats(fact)):
            if claim.kind == "network":
                add_arrows(typer, claim, graph)
                continue
            terms = [self._let(claim)] if claim.kind == "let" else claims(typer, claim, region)
            yield from (repeated(term, loops) for term in terms)
            if loops:
                self.scope.implied[:] = [repeated(term, loops, if_used=True) for term in self.scope.implied]
            elif self.scope.stems:
                self._imply_not_empty([run for term in terms for run in _listed(term) if isinstance(run, Run)], fact)
        if graph:
            yield graphs.network(graph)

    def _imply_not_empty(self, runs: list[Run], fact: Node) -> None:
        for run in runs:
            if is_random(high := run.last.index or ONE) or is_random(low := run.first.index or ONE):
                name = run.first.name
                raise refusal(
                    fact,
                    f"a fact cannot be about a random number of things. State it for `{name}_1..{name}_oo`, "
                    "and say whether they are independent of that number",
                )
            self.scope.implied.append(Relation(high, ">=", low))

    def _let(self, claim: Node) -> Term:
        """A name that nothing uses is an event if it is made of events."""
        name, body = self.typer.name(claim.children[0]).name, claim.children[1]
        typed = self.scope.definitions[name].typed
        as_event = next(iter(typed), None)
        if as_event is None:
            names = (node.text for node in descendants(body) if node.kind == "NAME")
            as_event = not self.typer.is_quantity(body) and (is_logical(body) or any(map(self._is_event_name, names)))
        return Let(self.typer.defined(name, claim, as_event))

    def _is_event_name(self, name: str) -> bool:
        definition = self.scope.definitions.get(name)
        return True in definition.typed if definition else name in self.scope.events or bool(self.scope.owners(name))

    def _network_from_facts(self, fact: Node) -> Term:
        graph = graphs.from_facts(fact.statement for place in sorted(self.facts) for fact in self.facts[place])
        if not graph or not all(isinstance(node, Name) and not node.index for node in graph):
            raise refusal(fact, "`network from facts` needs facts about a definite number of events or variables")
        return graphs.network(graph)

    def _refuse_faulty_columns(self, terms: list[Term], node: Node) -> None:
        for term in (inner for outer in terms if self.scope.faults for inner in walk(outer)):
            if isinstance(term, Variable) and term.name in self.scope.faults:
                raise refusal(node, self.scope.faults[term.name])

    # `A = B` and `find A`, where the names are events

    def _note_bare_symbols(self, terms: list[Term], node: Node) -> None:
        if not any(contains(term, Probability, Odds, Statistic, Variable, Let) for term in terms):
            self.bare_symbols += [(symbol, node) for term in terms for symbol in subterms(term, Symbol)]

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
