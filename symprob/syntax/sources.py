"""Facts that bring their own variables: tables, data and network files."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from symprob.syntax.files import permitted
from symprob.syntax.limits import MOST_FILE_BYTES, MOST_NETWORK_BYTES
from symprob.syntax.tables import written_table
from symprob.syntax.trees import Node, refusal
from symprob.syntax.typer import Typer
from symprob.terms.build import value_term
from symprob.terms.nodes import Relation, Values
from symprob.terms.problem import Fact
from symprob.terms.statements import Joint

if TYPE_CHECKING:
    from symprob.syntax.bif import NetworkFile
    from symprob.syntax.data import Observations

SOURCES = ("table", "data", "network_file")


class Sources:
    """Each file is read once, however many parts inherit it."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self._networks: dict[str, NetworkFile] = {}
        self._observations: dict[tuple[str, str | None, bool], Observations] = {}

    def facts(self, typer: Typer, fact: Node) -> list[Fact]:
        """Also declares the variables."""
        claim, line = fact.children[0], fact.line
        if len(fact.children) > 1:
            raise refusal(fact.children[1], "a table or a file cannot be repeated with `for`")
        if claim.kind == "network_file":
            return self._network(typer, claim.children[0].text[1:-1], line)
        table = written_table(typer, claim) if claim.kind == "table" else self._data(typer, *claim.children)
        for place, variable in enumerate(table.variables):
            typer.scope.declare(variable).add(row[place] for row in table.rows)
        return [Fact(line, table)]

    def _data(self, typer: Typer, file: Node, *options: Node) -> Joint:
        from symprob.syntax.data import read_observations

        name, skip_empty = file.text[1:-1], any(node.kind == "SKIP_EMPTY" for node in options)
        weight = next((typer.name(node).name for node in options if node.kind != "SKIP_EMPTY"), None)
        if (key := (name, weight, skip_empty)) not in self._observations:
            path = permitted(name, self.folder, MOST_FILE_BYTES)
            self._observations[key] = read_observations(path, name, weight, skip_empty, typer.source)
        typer.scope.faults.update(self._observations[key].faults)
        return self._observations[key].table

    def _network(self, typer: Typer, name: str, line: int) -> list[Fact]:
        from symprob.syntax.bif import read_network

        if name not in self._networks:
            self._networks[name] = read_network(permitted(name, self.folder, MOST_NETWORK_BYTES), name)
        found = self._networks[name]
        facts = [Fact(line, found.graph)]
        for table in found.tables:
            values = found.values[table.variable.name]
            typer.scope.declare(table.variable).add(values)
            declaration = Relation(table.variable, "in", Values(tuple(map(value_term, values))))
            facts += (Fact(line, declaration, implied=True), Fact(line, table, implied=True))
        return facts
