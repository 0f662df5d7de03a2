"""The engine for finite variables, tables and networks. It answers what their rows determine, and leaves the rest."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING

from msgspec.structs import replace

from symprob.algebra.evaluate import NotRational, constant, truth
from symprob.answers import remarks
from symprob.answers.engine import Asked, Engine, subject
from symprob.answers.verdicts import Contradiction, Proved, Refuted, Undefined, Value, Verdict
from symprob.derive.finite.comparing import both_sides, by_independence, by_values
from symprob.derive.finite.planner import Planner, atoms
from symprob.derive.finite.setting import Setter
from symprob.derive.finite.shape import Misshapen, Shape
from symprob.derive.finite.summaries import moves
from symprob.derive.writing import Writer
from symprob.kernel.conditions import conditions, possible
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import equations, outcomes
from symprob.kernel.proof import Chain, Proof
from symprob.terms.build import ZERO
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Probability, Relation, Statistic, Term, Values
from symprob.terms.problem import Fact, Find, Prove, Solve
from symprob.terms.statements import Independent
from symprob.terms.tree import free_symbols, substitute, walk

if TYPE_CHECKING:
    from symprob.answers.events import Events

FEW_OUTCOMES = 300
"""The general engine takes problems of this size in its stride."""


class Finite(Engine):
    def __init__(self, hypotheses: Hypotheses, earlier: Sequence[Chain]) -> None:
        super().__init__(hypotheses, earlier)
        self.planner = Planner(hypotheses, moves, self._holds)
        self.setter = Setter(self.planner)
        self._demands: list[Term] | None = None
        """When the facts are shaped like a network, all that they ask of the symbols."""
        self._assumed: list[Term] = []
        self._judges: dict[tuple[Term, ...], Events] = {}

    def answer(self, question: Asked) -> Verdict | None:
        if not self._consistent:
            return self._contradiction(question)
        term = subject(question)
        if self._small and (isinstance(question, Solve) or _wants_events(question)):
            return None
        self.planner.asked, self._assumed = set(atoms(term)), []
        if (verdict := self._undefined(question)) is None:
            if isinstance(question, Find):
                verdict = self._find(question)
            else:
                verdict = self._prove(question) if isinstance(question, Prove) else self._solve(question)
        if not isinstance(verdict, Verdict):
            return None
        return replace(verdict, notes=(*verdict.notes, *remarks.sources(self.hypotheses, term)))

    def value(self, expression: Term) -> Term | None:
        self._assumed = []
        if self._consistent and all(self._satisfiable(condition) for condition in conditions(expression)):
            return self.planner.value(expression)
        return None

    def entails(self, statement: Term, assumed: Sequence[Term]) -> bool:
        if not self._consistent:
            return self._general.entails(statement, assumed)
        self._assumed = [found for each in assumed if self.hypotheses.symbols and (found := self._in_numbers(each))]
        return self.planner.established(statement) or (self._small and self._general.entails(statement, assumed))

    # Consistency, and what the facts say of the symbols

    @cached_property
    def _general(self) -> Events:
        from symprob.answers.events import Events

        return Events(self.hypotheses, self.earlier)

    @property
    def _judge(self) -> Events:
        """The general engine, on no more than what is known of the symbols if that can be told apart."""
        from symprob.answers.events import Events

        if self._demands is None:
            return self._general
        key = tuple(self._demands)
        if key not in self._judges:
            self._judges[key] = Events(Hypotheses(Fact(0, demand) for demand in key), ())
        return self._judges[key]

    @cached_property
    def _small(self) -> bool:
        structure = self.planner.structure
        names = {
            *structure.known,
            *structure.sources,
            *(n for network in self.hypotheses.networks for n in network.nodes),
        }
        return prod(len(structure.known.get(name, "01")) for name in names) <= FEW_OUTCOMES

    @cached_property
    def _shape(self) -> Shape | Misshapen:
        try:
            return Shape(self.planner.structure)
        except Misshapen as fault:
            return fault

    @cached_property
    def _consistent(self) -> bool:
        if isinstance(shape := self._shape, Shape):
            self._demands = list(shape.demands)
            for relation in (each for outer in shape.relations for each in (*conditions(outer), outer)):
                found = self._in_numbers(relation)
                if found is None or _truth(found) is False:
                    self._demands = None
                    break
                self._demands += [found] * (_truth(found) is None)
        if isinstance(shape, Misshapen) and shape.source and self._local_conflict:
            return False
        if self._demands != [] and self._judge.models.conflict() is not None:
            return False
        self.planner.borrow = self._borrowed
        if self.hypotheses.symbols and not self._judge.models.free():
            self._tie()
        return True

    @cached_property
    def _local_conflict(self) -> Events | None:
        """The general engine on the lines of a variable whose numbers are at fault, if they clash by themselves."""
        from symprob.answers.events import Events

        if isinstance(self._shape, Shape) or not self._shape.source or self._small:
            return None
        claims = [claim for row in self._shape.source.rows for claim in row.claims]
        name = self._shape.source.names[0]
        alone = [replace(c, variables=(name,)) if getattr(c, "iid", False) else c for c in claims]
        declared = [
            c for c in self.hypotheses.claims if isinstance(c, Relation) and (c.left, c.operator) == (name, "in")
        ]
        facts = [self.hypotheses.claims[claim] for claim in (*claims, *declared)]
        engine = Events(Hypotheses(replace(f, statement=c) for f, c in zip(facts, alone + declared, strict=True)), ())
        return engine if engine.models.conflict() else None

    def _contradiction(self, question: Asked) -> Verdict | None:
        """The general engine explains it, given only the lines at fault if the problem is large."""
        conflict = self._local_conflict and self._local_conflict.models.conflict()
        if not conflict:
            return None
        lines = {fact.line for fact in conflict}
        whole = {fact.line: fact for fact in self.hypotheses.facts if fact.line in lines and not fact.implied}
        shown = (fact if fact in self.hypotheses.facts else whole.get(fact.line, fact) for fact in conflict)
        return Contradiction(question=question, conflict=tuple(shown))

    def _tie(self) -> None:
        """Find the symbols that the facts fix, such as the c that makes a row sum to 1."""
        for symbol in sorted(self.hypotheses.symbols, key=str):
            verdict = (self._general if self._small else self._judge).trying((), Find(symbol, line=0))
            if isinstance(verdict, Value) and verdict.proof and verdict.value != symbol and not atoms(verdict.value):
                claim = Relation(symbol, "=", verdict.value)
                decided = Writer(symbol).becomes(verdict.value, "solver", claim).chain()
                self.planner.ties[symbol] = verdict.proof.chains if self._small else (decided,)

    def _borrowed(self, quantity: Term) -> Sequence[Chain]:
        """A probability that only the general engine can find, when it is a step towards a mean or a distribution."""
        if (
            self._small
            and quantity not in self.planner.asked
            and any(isinstance(a, Statistic) for a in self.planner.asked)
        ):
            verdict = self._general.trying((), Find(quantity, line=0))
            if isinstance(verdict, Value) and verdict.proof and not atoms(verdict.value):
                return verdict.proof.chains
        return ()

    def _in_numbers(self, statement: Term) -> Relation | None:
        """The statement with each quantity's value in its place."""
        values = {atom: self.planner.value(atom) for atom in atoms(statement)}
        known = {atom: value for atom, value in values.items() if value is not None}
        found = substitute(statement, known)
        return found if isinstance(found, Relation) and len(known) == len(values) else None

    def _holds(self, statement: Term) -> bool:
        if (plain := _truth(statement)) is not None:
            return plain
        if isinstance(statement, Relation) and statement.left == statement.right:
            return statement.operator in ("=", "<=", ">=")
        with suppress(GaveUp):
            return self._judge.entails(statement, self._assumed)
        return False

    def _satisfiable(self, condition: Term) -> bool | None:
        """Whether it can hold with those assumed before, which it then joins; None if its value is not known."""
        if not isinstance(condition, Relation) or (not self.hypotheses.symbols and self.planner.established(condition)):
            return isinstance(condition, Relation) or None
        if (found := self._in_numbers(condition)) is None:
            return self.planner.established(condition) or None
        if (plain := _truth(found)) is not None:
            return plain
        self._assumed.append(found)
        return self._judge.models.satisfiable(self._assumed)

    # The verdicts

    def _undefined(self, question: Asked) -> Verdict | bool | None:
        """None if the question is defined, and False if that cannot be told here."""
        term = subject(question)
        needed = [possible(term.given)] if isinstance(term, Independent) and term.given else conditions(term)
        for condition in dict.fromkeys(needed):
            if not (met := self._satisfiable(condition)):
                if met is None or not isinstance(condition, Relation):
                    return None if isinstance(term, Independent) else False
                from symprob.answers.impossible import FAILS, NULL_CONDITION

                solved = all(map(self.planner.solve, atoms(condition.left)))
                null = isinstance(condition.left, Probability) and self.planner.value(condition.left) == ZERO
                proof = Proof(self.setter.chains(condition.left)) if solved else None
                return Undefined(
                    question=question, proof=proof, notes=(NULL_CONDITION() if null else FAILS(conditions=condition),)
                )
        return None

    def _find(self, question: Find) -> Verdict | None:
        term = question.expression
        if question.in_terms_of or not all(map(self.planner.solve, atoms(term))):
            return None
        if not atoms(term) and not free_symbols(term) & self.planner.ties.keys():
            return None
        proof = Proof(self.setter.chains(term))
        value = proof.chains[-1].end
        notes = (*remarks.counted(self.hypotheses, proof), *remarks.bayes_table(self.planner, term, proof))
        return Value(question=question, proof=proof, value=value, notes=notes, provided=self._provided(question, value))

    def _provided(self, question: Asked, value: Term | None = None) -> tuple[Term, ...]:
        term = subject(question)
        if not (self.hypotheses.symbols or free_symbols(term)):
            return ()
        from symprob.decide.symbols import restrictions

        symbols = free_symbols(value or term) | (set() if value else self.hypotheses.symbols)
        self._assumed = []
        needed = [condition for condition in dict.fromkeys(conditions(term)) if not self.planner.established(condition)]
        return (*(restrictions(self._judge.models, sorted(symbols, key=str)) if symbols else ()), *needed)

    def _solve(self, question: Solve) -> Verdict | None:
        """Each quantity's formula, and then the general engine on the symbols alone."""
        statement = self._in_numbers(question.statement) if self._demands is not None else None
        if statement is None or not all(map(self.planner.solve, atoms(question.statement))):
            return None
        verdict = Finite._with(self._judge, self._assumed).answer(replace(question, statement=statement))
        chains = [chain for atom in atoms(question.statement) for chain in self.setter.chains(atom)]
        return replace(verdict, question=question, proof=Proof(tuple(dict.fromkeys(chains))) if chains else None)

    @staticmethod
    def _with(engine: Events, statements: Sequence[Term]) -> Events:
        facts = [*engine.hypotheses.facts, *(Fact(0, statement) for statement in statements)]
        return type(engine)(Hypotheses(facts), ()) if statements else engine

    def _prove(self, question: Prove) -> Verdict | None:
        claim = question.statement
        if isinstance(claim, Relation):
            return self._compared(question, claim) if atoms(claim) else None
        if not isinstance(claim, Independent) or not outcomes(
            self.hypotheses, Values((*claim.members, *claim.whether))
        ):
            return None
        from symprob.answers.proving import ALIKE

        proofs = []
        for goal in equations(self.hypotheses, claim):
            if proof := by_independence(self.setter, goal):
                proofs.append(proof)
            elif any(map(self.planner.null, _givens(goal))):
                proofs.append(Proof((Writer(goal.left).becomes(goal.right, "solver", goal).chain(),)))
            elif isinstance(verdict := self._compared(question, goal), Proved) and verdict.proof:
                proofs.append(verdict.proof)
            else:
                verdict = verdict or (self._general.answer(question) if self.hypotheses.networks else None)
                failed = isinstance(verdict, Refuted)
                return verdict and replace(
                    verdict, notes=(*verdict.notes, *remarks.paths(self.hypotheses, claim, not failed))
                )
        if not proofs:
            return None
        proofs.sort(key=lambda proof: any(r.law == "solver" for step in proof.chains[-1].steps for r in step.rewrites))
        notes = (*remarks.paths(self.hypotheses, claim, True), *[ALIKE()] * (len(proofs) > 1))
        return Proved(question=question, proof=proofs[0], alike=tuple(proofs[1:]), notes=notes)

    def _compared(self, question: Prove, goal: Relation) -> Verdict | None:
        if not all(self.planner.established(c) or c in conditions(question.statement) for c in conditions(goal)):
            return None
        if (sides := both_sides(self.setter, goal)) is None:
            return None
        chains, left, right = sides
        if proof := by_values(goal, chains, left, right):
            return Proved(question=question, proof=proof, provided=self._provided(question))
        if constant(left) is None or constant(right) is None or self.hypotheses.symbols:
            return None
        values = tuple((side, value) for side, value in ((goal.left, left), (goal.right, right)) if atoms(side))
        return Refuted(question=question, proof=Proof(chains), counterexample=values)


def _truth(statement: Term) -> bool | None:
    try:
        return truth(statement)
    except NotRational:
        return None
    except ZeroDivisionError:
        return False


def _givens(goal: Relation) -> list[Term]:
    return [goal.left.given] if isinstance(goal.left, Probability) and goal.left.given else []


def _wants_events(question: Asked) -> bool:
    """A named method is the general engine's to follow."""
    plain = not any(isinstance(term, Statistic) for term in walk(subject(question)))
    return isinstance(question, Find) and bool(question.by) and plain
