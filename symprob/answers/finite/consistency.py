"""Whether facts about finite variables have a model, and what they then say of the symbols.

Facts that are shaped like a network come down to statements about numbers. The rest go to the general engine whole.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from symprob.algebra.evaluate import constant, rational_truth
from symprob.answers.verdicts import Value
from symprob.derivation.finite.lemmas import Setter
from symprob.derivation.finite.planner import Planner, atoms, under_interventions
from symprob.derivation.finite.shape import Misshapen, NetworkShape
from symprob.derivation.finite.summaries import moves
from symprob.derivation.writing import Writer
from symprob.kernel.conditions import conditions
from symprob.kernel.finite.rows import Source
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.proof import Chain
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Probability, Relation, Term
from symprob.terms.problem import Fact, Find
from symprob.terms.statements import Distributed
from symprob.terms.tree import free_symbols, substitute, walk

if TYPE_CHECKING:
    from symprob.answers.events.engine import Events

FEW_OUTCOMES = 300
"""The general engine takes problems of this size in its stride."""


def general_engine(facts: Iterable[Fact] | Hypotheses) -> Events:
    """It is slow to load, and a numeric network never needs it."""
    from symprob.answers.events.engine import Events

    return Events(facts if isinstance(facts, Hypotheses) else Hypotheses(facts))


class Consistency:
    def __init__(self, hypotheses: Hypotheses) -> None:
        self.hypotheses = hypotheses
        self.planner = Planner(hypotheses, moves, self.holds)
        self.demands: list[Term] | None = None
        """When the facts are shaped like a network, all that they ask of the symbols."""
        self.assumed: list[Term] = []
        """What the question in hand asks of the symbols."""
        self.conflict: tuple[Fact, ...] = ()
        """The lines of one variable, if they clash by themselves."""
        self._derived: dict[Term, Sequence[Chain]] = {}
        self._judges: dict[tuple[Term, ...], Events] = {}

    @cached_property
    def general(self) -> Events:
        return general_engine(self.hypotheses)

    @property
    def judge(self) -> Events:
        """The general engine, on no more than what is known of the symbols if that can be told apart."""
        if self.demands is None:
            return self.general
        if (key := tuple(self.demands)) not in self._judges:
            self._judges[key] = general_engine(Fact(0, demand) for demand in key)
        return self._judges[key]

    @cached_property
    def small(self) -> bool:
        structure = self.planner.structure
        drawn = (node for network in self.hypotheses.networks for node in network.nodes)
        return structure.outcomes({*structure.known, *structure.sources, *drawn}) <= FEW_OUTCOMES

    @cached_property
    def consistent(self) -> bool:
        try:
            self._reduce(NetworkShape(self.planner.structure))
        except Misshapen as fault:
            self.demands = None
            if fault.source and not self.small:
                self.conflict = self._clash(fault.source)
        if self.conflict or (self.demands != [] and self.judge.models.conflict() is not None):
            return False
        if self.hypotheses.symbols and not self.judge.models.free():
            self._tie()
        return True

    def _reduce(self, shape: NetworkShape) -> None:
        """Each further fact on probabilities becomes one on numbers."""
        self.demands, setter = list(shape.demands), Setter(self.planner)
        for relation in (each for outer in shape.relations for each in (*conditions(outer), outer)):
            found = self.in_numbers(relation)
            if found is None or rational_truth(found) is False:
                raise Misshapen
            if rational_truth(found) is None:
                from symprob.derivation.finite.ties import in_symbols

                chains = in_symbols(setter, relation)
                self.demands.append(chains[-1].conclusion if chains else found)
                self._derived |= {self.demands[-1]: chains} if chains else {}
        if shape.totals:
            from symprob.derivation.finite.ties import summing_to_one

            self._derived |= {total: summing_to_one(total, *row) for total, row in shape.totals.items()}

    def _clash(self, source: Source) -> tuple[Fact, ...]:
        """Found among the lines of one variable alone, since the whole problem is too large for the general engine."""
        claims, name = self.hypotheses.claims, source.names[0]
        own = [claim for row in source.rows for claim in row.claims]
        own += [claim for claim in claims if isinstance(claim, Relation) and claim.left == name]
        alone = [replace(c, variables=(name,)) if isinstance(c, Distributed) and c.iid else c for c in own]
        whole = {replace(claims[claim], statement=part): claims[claim] for claim, part in zip(own, alone, strict=True)}
        return tuple(dict.fromkeys(whole[fact] for fact in general_engine(whole).models.conflict() or ()))

    def _tie(self) -> None:
        """Answers come in terms of the symbols that are written first."""
        ties = self.planner.ties
        written = dict.fromkeys(part for claim in self.hypotheses.claims for part in walk(claim))
        for symbol in filter(self.hypotheses.symbols.__contains__, reversed(written)):
            if (chains := self.solved(symbol)) and ties.keys().isdisjoint(free_symbols(chains[-1].end)):
                ties[symbol] = chains

    def solved(self, symbol: Term) -> Sequence[Chain]:
        """The derivation of a symbol that the facts fix, as the c that makes a row sum to 1, or give by others."""
        from symprob.derivation.finite.ties import grafted

        for earlier in self.planner.ties.values():
            for end, chain in enumerate(earlier, 1):
                if chain.start == symbol and constant(chain.end) is not None:
                    return earlier[:end]
        verdict = self.judge.trying((), Find(symbol, line=0))
        if not (isinstance(verdict, Value) and verdict.proof) or verdict.value == symbol or atoms(verdict.value):
            return ()
        chains = grafted(verdict.proof.chains, self.demands or (), self._derived, self.hypotheses.claims)
        decided = Writer(symbol).becomes(verdict.value, "solver", Relation(symbol, "=", verdict.value))
        return chains or (decided.chain(),)

    def in_numbers(self, statement: Term) -> Relation | None:
        """The statement with each quantity's value in its place."""
        statement = under_interventions(statement)
        values = {atom: self.planner.value(atom) for atom in atoms(statement)}
        known = {atom: value for atom, value in values.items() if value is not None}
        found = substitute(statement, known)
        return found if isinstance(found, Relation) and len(known) == len(values) else None

    def holds(self, statement: Term) -> bool:
        """Whether a statement about numbers and symbols is known to hold."""
        if (plain := rational_truth(statement)) is not None:
            return plain
        with suppress(GaveUp):
            return self.judge.entails(statement, self.assumed)
        return False

    def _divided_by(self, condition: Term) -> bool:
        """Elimination gives a conditional probability only if its condition is possible, so once is enough."""
        asked = (
            atom for atom in self.planner.asked if isinstance(atom, Probability) and conditions(atom) == [condition]
        )
        return any((move := self.planner.solve(atom)) and move.rewrite.law == "elimination" for atom in asked)

    def assume(self, condition: Term) -> bool | None:
        """Whether it can hold together with those assumed before; None if that cannot be told here."""
        if not self.hypotheses.symbols and (self._divided_by(condition) or self.planner.established(condition)):
            return True
        if (found := self.in_numbers(condition)) is None:
            return self.planner.established(condition) or None
        if (plain := rational_truth(found)) is not None:
            return plain
        self.assumed.append(found)
        return self.judge.models.satisfiable(self.assumed)
