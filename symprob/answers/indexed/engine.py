"""The engine for any number of events, `A_1..A_n`, and for identities in the generic values of variables.

A proof is for every n at once. Small n serve only as witnesses: that the facts can hold, or that a statement is false.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import islice

from msgspec.structs import replace

from symprob.algebra.evaluate import NotRational
from symprob.algebra.iterated import factors, runs_to_a_symbol
from symprob.answers.certify import goals
from symprob.answers.engine import Asked, Engine, subject
from symprob.answers.events.impossible import NULL_CONDITION
from symprob.answers.events.proving import assembled
from symprob.answers.events.refuted import refute
from symprob.answers.verdicts import Contradiction, Refuted, Undefined, Undetermined, Unknown, Value, Verdict
from symprob.decide.models import Models
from symprob.derivation.events.absurdity import NOT_ONE, OUT_OF_RANGE
from symprob.derivation.indexed.conditions import Conditions, concrete_facts, has_generic_value, is_general
from symprob.derivation.indexed.extension import cut_short, has_endless_family, repeats_itself
from symprob.derivation.indexed.finding import GENERAL_MOVERS, found
from symprob.derivation.indexed.instances import Choice, at_choice, choices, large, plain_truth, written_facts
from symprob.derivation.indexed.weights import Total, normalised, totals
from symprob.derivation.prove.prover import Prover
from symprob.kernel.conditions import conditions
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.indexed.generic import generic_equations
from symprob.kernel.proof import Proof
from symprob.kernel.ranges import least_sizes
from symprob.terms.build import INTEGERS, ONE, ZERO, conjuncts, multiply, number
from symprob.terms.nodes import Call, Iterated, Probability, Relation, Term, Variable
from symprob.terms.problem import Fact, Find, Prove, Solve
from symprob.terms.statements import Independent
from symprob.terms.tree import free_symbols, random_names, substitute, walk
from symprob.terms.wording import Phrase

GLANCE, EFFORT = 20, 200
"""How many states to look at before trying a small case, and after."""
MOST_INSTANCES = 12
NO_WITNESS = Phrase(
    "no small case was found in which the facts hold and the question is defined",
    "не найдено малого случая, в котором условие выполнено и вопрос имеет смысл",
    "未找到使已知条件成立且问题有定义的小规模情形",
)
NO_PROOF = Phrase(
    "the small cases that were tried hold, but that proves nothing, and no general proof was found",
    "проверенные малые случаи верны, но это ничего не доказывает, а общее доказательство не найдено",
    "所试的小规模情形都成立，但这不构成证明，且未找到一般性的证明",
)
NO_ENDLESS_PROOF = Phrase(
    "no proof was found, and an endless sum or family has no small cases to try",
    "доказательство не найдено, а для бесконечной суммы или семейства нет малых случаев для проверки",
    "未找到证明，而无穷级数或无穷族没有可供检验的小规模情形",
)
NO_FORMULA = Phrase(
    "no formula was found that holds for every size",
    "не найдено формулы, верной при любом размере",
    "未找到对任意规模都成立的公式",
)
VARIES = Phrase(
    "Already for {choice} the facts allow more than one value.",
    "Уже при {choice} условие допускает больше одного значения.",
    "当 {choice} 时，已知条件就已允许多个取值。",
)
THERE = Phrase(
    "For {choice} the statement says {relation}, which is false.",
    "При {choice} утверждение означает {relation}, а это неверно.",
    "当 {choice} 时，该命题即 {relation}，不成立。",
)


class Indexed(Engine):
    def answer(self, question: Asked) -> Verdict | None:
        term = subject(question)
        general = any(map(is_general, (term, *self.hypotheses.claims)))
        if not (general or self._is_identity(question)):
            return None
        verdict = self._answer(question)
        # Another engine would take a run, or `X = x`, for a single event; but it may well know a variable's values.
        concrete = not general and not any(map(has_generic_value, walk(term)))
        return None if concrete and isinstance(verdict, Unknown) else verdict

    def entails(self, statement: Term, assumed: Sequence[Term]) -> bool:
        return self._conditions.hold(statement, assumed)

    @cached_property
    def _conditions(self) -> Conditions:
        return Conditions(self.hypotheses)

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.hypotheses, lambda s, assumed: self.entails(s, assumed) or None, EFFORT, GENERAL_MOVERS)

    def _is_identity(self, question: Asked) -> bool:
        """About variables in general: nothing gives their probabilities, or the statement is for each value."""
        term = subject(question)
        if not isinstance(question, Prove):
            return False
        if isinstance(term, Independent):
            declared = (c for c in self.hypotheses.claims if not (isinstance(c, Relation) and c.operator == "in"))
            return all(isinstance(c, Independent) for c in declared) and bool(generic_equations(self.hypotheses, term))
        return runs_to_a_symbol(term) or any(
            has_generic_value(t) or (isinstance(t, Iterated) and isinstance(t.domain, Variable)) for t in walk(term)
        )

    def _answer(self, question: Asked) -> Verdict:
        term = subject(question)
        witnesses = self._witnesses(term)
        if not (first := next(witnesses, None)):
            return self._without_witness(question)
        if isinstance(question, Find):
            return self._find(question, *first)
        if isinstance(question, Solve):
            return self._solve(question)
        counterexamples = (self._small_counterexample(question, each) for each in witnesses)
        return (
            self._proof(question, GLANCE)
            or self._small_counterexample(question, first)
            or self._proof(question, EFFORT)
            or next(filter(None, counterexamples), None)
            or self._large_counterexample(question)
            or Unknown(
                question=question,
                reason=(NO_ENDLESS_PROOF if has_endless_family(self.hypotheses, term) else NO_PROOF)(),
            )
        )

    def _without_witness(self, question: Asked) -> Verdict:
        """The facts clash, or a condition of the question has probability 0; or else nothing can be said."""
        if conflict := self._conditions.models.conflict():
            return Contradiction(question=question, conflict=conflict)
        for total in (total for total in self._totals if not self._conditions.models.satisfiable([total.demand])):
            stated = [*(self.hypotheses.claims[claim] for claim in (total.exclusion, total.weights))]
            stated += (fact for fact in concrete_facts(self.hypotheses) if self._bears_on(fact, total))
            note = NOT_ONE() if total.demand.operator == "=" else OUT_OF_RANGE()
            proof = Proof((total.chain,))
            return Contradiction(question=question, conflict=tuple(stated), proof=proof, notes=(note,))
        for condition in conditions(subject(question)) if next(self._witnesses(ONE), None) else ():
            if isinstance(condition, Relation) and isinstance(condition.left, Probability):
                null = Relation(condition.left, "=", ZERO)
                if zero := self._prover.proof(null, ()):
                    return Undefined(question=question, proof=zero, notes=(NULL_CONDITION(),))
        return Unknown(question=question, reason=NO_WITNESS())

    def _bears_on(self, fact: Fact, total: Total) -> bool:
        """Whether the total could be met but for this fact."""
        rest = [other for other in concrete_facts(self.hypotheses) if other != fact]
        written_down = fact in self.hypotheses.facts and not fact.implied
        return written_down and Models(Hypotheses(rest)).satisfiable([total.demand])

    @cached_property
    def _totals(self) -> list[Total]:
        return list(totals(self.hypotheses))

    def _proof(self, question: Prove, effort: int) -> Verdict | None:
        wanted: list[Relation] = []
        for part in conjuncts(question.statement):
            if is_general(part) and not isinstance(part, Relation):
                return None
            generic = generic_equations(self.hypotheses, part) if isinstance(part, Independent) else []
            wanted += generic or goals(part, self.hypotheses)
        return assembled(question, wanted, Prover(self.hypotheses, self._prover.judge, effort, GENERAL_MOVERS))

    def _witnesses(self, term: Term) -> Iterator[tuple[Choice, Models]]:
        """Small cases in which the facts can hold with the term defined."""
        if (finite := cut_short(self.hypotheses, term)) is None:
            return
        for choice in islice(choices(*finite), MOST_INSTANCES):
            if models := self._models(*finite, choice):
                yield choice, models

    @staticmethod
    def _models(hypotheses: Hypotheses, term: Term, choice: Choice) -> Models | None:
        try:
            models = Models(Hypotheses(written_facts(hypotheses, term, choice)))
            return models if models.satisfiable(conditions(at_choice(term, choice, models.hypotheses))) else None
        except NotRational:
            return None

    def _small_counterexample(self, question: Prove, witness: tuple[Choice, Models]) -> Verdict | None:
        choice, models = witness
        if has_endless_family(self.hypotheses, question.statement):
            return None
        statement = at_choice(question.statement, choice, models.hypotheses)
        if models.entails(statement, conditions(statement)):
            return None
        verdict = refute(replace(question, statement=statement), models)
        if not isinstance(verdict, Refuted):
            return None
        return replace(verdict, question=question, counterexample=(*choice.items(), *verdict.counterexample))

    def _large_counterexample(self, question: Prove) -> Verdict | None:
        """Where both sides have closed forms in n alone, look among larger n."""
        statement = question.statement
        if not isinstance(statement, Relation) or has_endless_family(self.hypotheses, statement):
            return None
        sides = (statement.left, statement.right)
        proofs = {side: proof for side in sides if random_names(side) and (proof := found(self._prover, side))}
        left, right = (proofs[side].conclusion.right if side in proofs else side for side in sides)
        if random_names(left, right) or len(sizes := free_symbols(left) | free_symbols(right)) != 1:
            return None
        (size,) = sizes
        ranges = [each for proof in proofs.values() for each in self._prover.needs(proof, proof.conclusion, ()) or ()]
        steady = repeats_itself(self.hypotheses) and not conditions(statement)
        for value in large(self.hypotheses, size):
            choice: Choice = {size: value}
            there = Relation(substitute(left, choice), statement.operator, substitute(right, choice))
            fails = plain_truth(there) is False and all(plain_truth(substitute(each, choice)) for each in ranges)
            if fails and (steady or self._models(self.hypotheses, statement, choice)):
                note = THERE(choice=Relation(size, "=", value), relation=there)
                proof = next(iter(proofs.values()), None)
                return Refuted(question=question, counterexample=((size, value),), proof=proof, notes=(note,))
        return None

    def _solve(self, question: Solve) -> Verdict:
        """Only where the facts can hold for every size, since each solution must be possible."""
        from symprob.answers.events.solving import solve_for

        if not repeats_itself(self.hypotheses):
            return Unknown(question=question, reason=NO_FORMULA())
        return solve_for(question, self._conditions.models, lambda _, side: self._answer(side))

    def _find(self, question: Find, choice: Choice, models: Models) -> Verdict:
        expression = question.expression
        if proof := found(self._prover, expression, question.in_terms_of):
            proof = reduce(lambda so_far, total: normalised(total, so_far), self._totals, proof)
            value = proof.conclusion.right
            provided = tuple(dict.fromkeys((*self._restrictions(value), *self._provided(expression, value))))
            return Value(question=question, value=value, proof=proof, provided=provided)
        if (
            not has_endless_family(self.hypotheses, expression)
            and not question.in_terms_of
            and self._varies(expression, choice, models)
        ):
            note = VARIES(choice=tuple(Relation(symbol, "=", value) for symbol, value in choice.items()))
            return Undetermined(question=question, notes=(note,))
        return Unknown(question=question, reason=NO_FORMULA())

    @staticmethod
    def _varies(expression: Term, choice: Choice, models: Models) -> bool:
        """Two models with the same parameters give different values."""
        term = at_choice(expression, choice, models.hypotheses)
        model = models.example(conditions(term), [term])
        if not model or not (value := model.value(term)):
            return False
        same = [Relation(symbol, "=", number) for symbol, number in model.symbols.items()]
        return models.satisfiable([*same, Relation(term, "!=", value)])

    def _restrictions(self, value: Term) -> Sequence[Term]:
        """What the facts ask of the symbols, beyond that sizes and indices are whole numbers."""
        from symprob.decide.symbols import restrictions

        symbols = sorted((s for s in free_symbols(value) & self.hypotheses.symbols if not s.index), key=str)
        usual = [Relation(size, ">=", number(least)) for size, least in least_sizes(self.hypotheses.claims).items()]
        said = restrictions(self._conditions.models, symbols) if symbols else []
        said = [each for each in said if each not in usual and INTEGERS not in walk(each)]
        for total in self._totals:
            own = free_symbols(total.demand)
            about = own & {*symbols} and own <= {*symbols, *free_symbols(total.weights.domain)}
            said += [total.demand] if about and not self.entails(total.demand, ()) else []
        return said

    def _provided(self, expression: Term, value: Term) -> Iterator[Term]:
        """What the question takes to be defined, in terms of the symbols where it can be put so."""
        divisors = [part for c in conditions(value) if isinstance(c, Relation) for part, _ in factors(c.left)]
        for condition in (each for each in conditions(expression) if not self.entails(each, ())):
            if not isinstance(condition, Relation) or not (proof := found(self._prover, condition.left)):
                yield condition
                continue
            # The checker adds that the value's own divisors are not 0, and that a count is within its range.
            parts = [
                part
                for part, _ in factors(proof.conclusion.right)
                if not (isinstance(part, Call) and part.name == "binomial")
            ]
            doubtful = [part for part in parts if not self.entails(replace(condition, left=part), ())]
            if not set(doubtful) <= set(divisors):
                yield replace(condition, left=multiply(*doubtful))
