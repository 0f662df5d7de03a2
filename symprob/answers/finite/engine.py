"""The engine for finite variables, tables and networks. It answers what their rows determine, and leaves the rest."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from symprob.algebra.evaluate import NotRational, constant
from symprob.answers.engine import Asked, Engine, subject
from symprob.answers.finite import remarks
from symprob.answers.finite.consistency import Consistency, general_engine
from symprob.answers.restated import by_the_graph, with_numbers
from symprob.answers.verdicts import Contradiction, Proved, Refuted, Table, Undefined, Undetermined, Value, Verdict
from symprob.derivation.finite.comparing import both_sides, by_independence, by_values
from symprob.derivation.finite.lemmas import Setter, distinct
from symprob.derivation.finite.planner import atoms, under_interventions
from symprob.derivation.writing import Writer
from symprob.kernel.conditions import conditions, is_pointwise, possible
from symprob.kernel.finite.decisions import choices
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import equations, outcomes
from symprob.kernel.proof import Chain, Proof
from symprob.terms.build import ZERO, conjuncts, negate
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Call, Do, Probability, Relation, Statistic, Symbol, Term, Values, Variable
from symprob.terms.problem import Fact, Find, Prove, Solve
from symprob.terms.statements import Independent
from symprob.terms.tree import contains, free_symbols, kinds, substitute, subterms, walk
from symprob.terms.wording import Phrase, Sentence

FEW_NODES = 4
"""For a graph with no more, the general engine's counterexample is small enough to read."""
NO_SUCH_VALUE = Phrase(
    "No intervention brings about {event}, which is impossible.",
    "Событие {event} невозможно, и никакое вмешательство к нему не приводит.",
    "{event} 是不可能事件，任何干预都无法使其发生。",
)
NO_CAUSES = Phrase(
    "{done} needs a network that has what it sets, and a row for every case of the nodes that the answer depends on",
    "для {done} нужна сеть с этой вершиной и все строки таблиц тех вершин, от которых зависит ответ",
    "{done} 需要一个包含被干预变量的网络，以及答案所依赖的各节点在每种情形下的概率",
)


class Finite(Engine):
    def __init__(self, hypotheses: Hypotheses) -> None:
        super().__init__(hypotheses)
        self.facts = Consistency(hypotheses)
        self.planner = self.facts.planner

    @cached_property
    def setter(self) -> Setter | None:
        """There is none unless the facts are consistent."""
        if not self.facts.consistent:
            return None
        self.planner.borrow = self._borrowed
        return Setter(self.planner)

    def answer(self, question: Asked) -> Verdict | None:
        if (setter := self.setter) is None:
            return Contradiction(question=question, conflict=self.facts.conflict) if self.facts.conflict else None
        term = subject(question)
        if restated := with_numbers(question, self.answer):
            return restated
        if absent := [done.event for done in subterms(term, Do) if not self.hypotheses.diagram.node(done.event)]:
            return Undefined(question=question, notes=(NO_SUCH_VALUE(event=absent[0]),))
        self.planner.asked, self.facts.assumed = set(atoms(term)), []
        if isinstance(question, Find) and not self._follows_method(question) and self.facts.small:
            return None
        verdict = self._by_rows(question, setter) or self._unanswered(question)
        return verdict and replace(verdict, notes=(*verdict.notes, *remarks.sources(self.hypotheses, term)))

    def _follows_method(self, question: Find) -> bool:
        """Of the methods that are asked for by name, odds, tables and any on events are the general engine's."""
        match question.by, question.expression:
            case "bayes" | "definition" as law, Probability(_, Term()) as term if contains(term, Variable):
                return not contains(term, Do) and self.planner.start_with(law, term)
        return not question.by or contains(question.expression, Statistic)

    def _by_rows(self, question: Asked, setter: Setter) -> Verdict | None:
        term = subject(question)
        given = term.given if isinstance(term, Independent) else None
        for condition in [possible(given)] if given else _needs(self.hypotheses, term):
            if (met := self.facts.assume(condition)) is False:
                return self._undefined(question, condition, setter)
            if met is None and not isinstance(term, Independent):
                return None
        if isinstance(question, Prove):
            return self._prove(question, setter)
        return self._find(question, setter) if isinstance(question, Find) else self._solve(question, setter)

    def value(self, expression: Term) -> Term | None:
        self.planner.asked, self.facts.assumed = set(atoms(expression)), []
        defined = self.setter and all(map(self.facts.assume, _needs(self.hypotheses, expression)))
        return self.planner.value(expression) if defined else None

    def entails(self, statement: Term, assumed: Sequence[Term]) -> bool:
        facts = self.facts
        if self.setter:
            # A condition on the index of a choice, as in argmax(E[Y | X = x], x), has no one value.
            calls = (atom for atom in self.planner.asked if isinstance(atom, Call))
            indices = {symbol for call in calls for symbol in free_symbols(call.arguments[1])}
            symbolic = [each for each in assumed if self.hypotheses.symbols or free_symbols(each)]
            usable = [facts.in_numbers(each) for each in symbolic if indices.isdisjoint(free_symbols(each))]
            facts.assumed = list(filter(None, usable))
            if self.planner.established(statement):
                return True
        observed = [each for each in assumed if Do not in kinds(each) and not is_pointwise(each)]
        return (facts.small or not self.setter) and facts.general.entails(statement, observed)

    def _unanswered(self, question: Asked) -> Verdict | None:
        """What can be said that the general engine could not say."""
        if done := subterms(subject(question), Do):
            if self.facts.small and (verdict := by_the_graph(question, self.planner, self.facts.general.answer)):
                return verdict
            raise GaveUp(NO_CAUSES(done=done[0]))
        if self.facts.small or self.facts.demands != [] or not isinstance(question, Find):
            return None
        from symprob.answers.finite.witnesses import without_independence

        return without_independence(question, self.hypotheses, Finite)

    def _borrowed(self, quantity: Term) -> Sequence[Chain]:
        """A probability that only the general engine can find, when it is a step towards a mean or a distribution."""
        is_a_step = not all(isinstance(atom, Probability) for atom in self.planner.asked)
        if not (is_a_step and self.facts.small) or contains(quantity, Do):
            return ()
        if not self.hypotheses.symbols and self.facts.general.is_open(quantity):
            return ()
        verdict = self.facts.general.trying((), Find(quantity, line=0))
        return verdict.proof.chains if isinstance(verdict, Value) and verdict.proof and not atoms(verdict.value) else ()

    def _undefined(self, question: Asked, condition: Term, setter: Setter) -> Undefined:
        from symprob.answers.events.impossible import FAILS, NULL_CONDITION

        condition = under_interventions(condition)
        assert isinstance(condition, Relation)
        side = condition.left
        proof = Proof(setter.chains(side)) if atoms(side) and all(map(self.planner.solve, atoms(side))) else None
        null = condition == possible(getattr(side, "event", side)) and self.planner.value(side) == ZERO
        note = NULL_CONDITION() if null else FAILS(conditions=condition)
        return Undefined(question=question, proof=proof, notes=(note,))

    def _find(self, question: Find, setter: Setter) -> Verdict | None:
        term, ties = question.expression, self.planner.ties
        if question.in_terms_of or not all(map(self.planner.solve, atoms(term))):
            return None
        solved = self.facts.solved(term) if ties and term in self.hypotheses.symbols else ()
        if not (solved or atoms(term)) and free_symbols(term).isdisjoint(ties):
            return None
        proof = Proof(tuple(solved) or setter.chains(term))
        value = proof.chains[-1].end
        if solved and free_symbols(value) and isinstance(few := self.facts.judge.answer(question), Undetermined):
            return few
        notes: list[Sentence | Table] = [*remarks.counted(self.hypotheses, proof)]
        notes += remarks.bayes_table(self.planner, term, proof)
        provided = self._provided(question, free_symbols(value))
        return Value(question=question, proof=proof, value=value, notes=tuple(notes), provided=provided)

    def _provided(self, question: Asked, symbols: set[Symbol]) -> tuple[Term, ...]:
        """What the facts ask of the symbols, and what the question's being defined takes beyond that."""
        term = subject(question)
        if not (self.hypotheses.symbols or free_symbols(term)):
            return ()
        from symprob.decide.symbols import restrictions

        self.facts.assumed = []
        needed = [
            under_interventions(condition)
            for condition in dict.fromkeys(_needs(self.hypotheses, term))
            if not self.planner.established(condition)
        ]
        return (*(restrictions(self.facts.judge.models, sorted(symbols, key=str)) if symbols else ()), *needed)

    def _solve(self, question: Solve, setter: Setter) -> Verdict | None:
        """Each quantity's formula, and then the general engine on the symbols alone."""
        quantities = atoms(question.statement)
        if self.facts.demands is None or not quantities or not all(map(self.planner.solve, quantities)):
            return None
        chains = [setter.chains(quantity) for quantity in quantities]
        statement = substitute(question.statement, {each[-1].start: each[-1].end for each in chains})
        engine = general_engine(Fact(0, said) for said in (*self.facts.demands, *self.facts.assumed))
        verdict = engine.answer(replace(question, statement=statement))
        return replace(verdict, question=question, proof=Proof(distinct(chain for each in chains for chain in each)))

    def _prove(self, question: Prove, setter: Setter) -> Verdict | None:
        claim = question.statement
        if goals := [part for part in conjuncts(claim) if isinstance(part, Relation) and atoms(part)]:
            return self._relations(question, goals, setter) if len(goals) == len(conjuncts(claim)) else None
        listed = isinstance(claim, Independent) and outcomes(self.hypotheses, Values(claim.whether))
        if not (isinstance(claim, Independent) and listed and all(outcomes(self.hypotheses, m) for m in claim.members)):
            return None
        verdict = self._independence(question, claim, setter)
        if verdict is None and self.hypotheses.networks:
            from symprob.answers.finite.witnesses import along_an_open_path

            large = len(self.hypotheses.networks[0].nodes) > FEW_NODES
            verdict = along_an_open_path(question, self.hypotheses, Finite) if large else None
            verdict = verdict or self.facts.general.answer(question)
        if not isinstance(verdict, Proved | Refuted):
            return verdict
        said = remarks.paths(self.hypotheses, claim, holds=isinstance(verdict, Proved))
        return replace(verdict, notes=(*said, *verdict.notes))

    def _relations(self, question: Prove, goals: list[Relation], setter: Setter) -> Verdict | None:
        verdicts = [self._compared(question, goal, setter) for goal in goals]
        proved = [verdict for verdict in verdicts if isinstance(verdict, Proved)]
        if len(proved) < len(goals):
            return next((verdict for verdict in verdicts if isinstance(verdict, Refuted)), None)
        provided = tuple(dict.fromkeys(condition for verdict in proved for condition in verdict.provided))
        return replace(proved[0], cases=tuple(each.proof for each in proved[1:] if each.proof), provided=provided)

    def _independence(self, question: Prove, claim: Independent, setter: Setter) -> Verdict | None:
        proofs, idle = [], []
        for goal in equations(self.hypotheses, claim):
            assert isinstance(goal.left, Probability)
            if proof := by_independence(self.hypotheses, goal):
                proofs.append(proof)
            elif goal.left.given and self.planner.null(goal.left.given):
                idle.append(Proof((Writer(goal.left).becomes(goal.right, "vacuous", goal).chain(),)))
            elif isinstance(verdict := self._compared(question, goal, setter), Proved) and verdict.proof:
                proofs.append(verdict.proof)
            else:
                return verdict
        if not proofs:
            return None
        from symprob.answers.events.proving import ALIKE

        return Proved(
            question=question, proof=proofs[0], alike=(*proofs[1:], *idle), notes=(ALIKE(),) * bool(proofs[1:])
        )

    def _compared(self, question: Prove, goal: Relation, setter: Setter) -> Verdict | None:
        defined = conditions(question.statement)
        if not all(condition in defined or self.planner.established(condition) for condition in conditions(goal)):
            return None
        if (sides := both_sides(setter, goal)) is None:
            return None
        chains, left, right = sides
        if proof := by_values(goal, chains, left, right):
            symbols = free_symbols(Values((left, right)))
            return Proved(question=question, proof=proof, provided=self._provided(question, symbols))
        if constant(left) is None or constant(right) is None:
            return None
        values = tuple((side, value) for side, value in ((goal.left, left), (goal.right, right)) if atoms(side))
        return Refuted(question=question, proof=Proof(chains), counterexample=values)


def _needs(hypotheses: Hypotheses, term: Term) -> list[Term]:
    """What it takes for the term to be defined. E[X / Y | B] needs P(Y = 0 | B) = 0, and a choice needs each option."""
    for call in [atom for atom in atoms(term) if isinstance(atom, Call)]:
        with suppress(NotRational):
            if options := choices(hypotheses, call):
                term = substitute(term, {call: Values(tuple(options.values()))})
    inner: list[tuple[Term, Term | None]] = [
        (Values(t.arguments), t.given) for t in walk(term) if isinstance(t, Statistic)
    ]
    inner += [(t.event, t.given) for t in walk(term) if isinstance(t, Probability) and isinstance(t.event, Relation)]
    pairs = ((c, given) for quantity, given in inner for c in conditions(quantity) if is_pointwise(c))
    surely = [Relation(Probability(negate(condition), given), "=", ZERO) for condition, given in pairs]
    return [*(condition for condition in conditions(term) if not is_pointwise(condition)), *surely]
