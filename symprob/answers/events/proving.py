"""`prove`: steps from the laws if they can be found, a counterexample if there is one, and else Z3's word."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

from symprob.algebra.evaluate import constant
from symprob.answers.certify import goals
from symprob.answers.events.refuted import refute
from symprob.answers.verdicts import Proved, Undefined, Value, Verdict
from symprob.decide.models import Models
from symprob.decide.statements import has_functions
from symprob.decide.urns import small_urn
from symprob.derivation.events.deriver import Deriver
from symprob.derivation.events.known import Knowledge
from symprob.derivation.prove.alike import carried_over
from symprob.derivation.prove.joining import compared
from symprob.derivation.prove.prover import Prover
from symprob.derivation.prove.setting import Judge, probabilities
from symprob.derivation.writing import Writer
from symprob.kernel.conditions import conditions, possible
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.proof import Proof
from symprob.terms.build import ONE, ZERO, conjuncts
from symprob.terms.effort import optional, spend
from symprob.terms.nodes import Event, Not, Probability, Relation, Term
from symprob.terms.problem import Fact, Find, Prove
from symprob.terms.statements import Independent
from symprob.terms.tree import contains, free_symbols, random_names
from symprob.terms.wording import Phrase

Solve = Callable[[Sequence[Fact], Find], Verdict]

MOST_CORNERS = 4
FEW_NAMES, FEW_DRAWS = 4, 12
EFFORT = 250
"""How many states a search may look at."""
STEPS_FOR_A_HINT = 500
"""How much work Z3 may do on a question that only guides the search."""
ALIKE = Phrase(
    "The other cases are proved in the same way.",
    "Остальные случаи доказываются так же.",
    "其余情形同理可证。",
)
NULL_CASE = Phrase(
    "The facts give the condition probability 0.",
    "По условию вероятность этого события равна 0.",
    "由已知，该条件的概率为 0。",
)
BY_SOLVER = Phrase(
    "No derivation from the laws was found. Z3 established that no model of the facts makes this false.",
    "Вывод из законов не найден. Решатель Z3 установил, что ни в одной модели условия это не ложно.",
    "未找到由定律出发的推导。Z3 求解器已判定：在满足已知条件的任何模型中此式都成立。",
)


def prove(question: Prove, hypotheses: Hypotheses, models: Models, solve: Solve) -> Verdict:
    """The facts must be consistent, and the statement defined in some model of them."""
    statement, judge = question.statement, judge_of(models)
    cases = [possible(part.given) for part in conjuncts(statement) if isinstance(part, Independent) and part.given]
    if not models.satisfiable(cases):
        return Undefined(question=question, notes=(NULL_CASE(),))
    defined, wanted = conditions(statement), list(goals(statement, hypotheses))
    follows = _seems_an_identity(statement, models) or judge(statement, defined)
    if not follows and (refuted := _in_a_corner(question, models) if follows is None else refute(question, models)):
        return refuted
    prover = Prover(hypotheses, judge, EFFORT)

    def by_values(goal: Relation) -> Proof | None:
        found = _by_values(goal, question.line, models, solve) if _has_numbers(hypotheses) else None
        return found if found and prover.accepts(found, goal, defined) else None

    def last_resort(goal: Relation) -> Proof | None:
        assumed = [*defined, *conditions(goal)]
        if found := _by_cells(goal, assumed, prover):
            return found
        if models.entails(goal, assumed):
            return Proof((Writer(goal.left).becomes(goal.right, "solver", goal, relation=goal.operator).chain(),))
        return None

    found = assembled(question, wanted, prover, last_resort, by_values) or refute(question, models)
    assert found, "what does not follow has a counterexample"
    return found


def _seems_an_identity(statement: Term, models: Models) -> bool:
    """With no facts, an equation that holds in a few random models is worth a search before Z3 is loaded."""
    bare = not (models.hypotheses.facts or free_symbols(statement) or has_functions([statement]))
    if not (bare and isinstance(statement, Relation) and statement.operator == "="):
        return False
    fails = [*conditions(statement), Not(statement)]
    return len(random_names(statement)) <= FEW_NAMES and small_urn(models.diagram, fails, FEW_DRAWS) is None


def _in_a_corner(question: Prove, models: Models) -> Verdict | None:
    """Where Z3 is slow, it is often quick once an event is impossible or sure, which halves the unknowns."""
    events = [name for name in random_names(question.statement) if isinstance(name, Event)]
    for event, value in product(events[:MOST_CORNERS], (ZERO, ONE)):
        with optional(STEPS_FOR_A_HINT):
            if refuted := refute(question, models, [Relation(Probability(event), "=", value)]):
                return refuted
    return None


def with_steps(claim: Relation, assumed: Sequence[Term], models: Models) -> Proof | None:
    """A proof of a claim that follows from the facts, in which no step rests on Z3 alone."""
    prover = Prover(models.hypotheses, judge_of(models), EFFORT)
    return prover.proof(claim, assumed) or _by_cells(claim, assumed, prover)


def judge_of(models: Models) -> Judge:
    @cache
    def follows(statement: Term, assumed: tuple[Term, ...]) -> bool | None:
        with optional(STEPS_FOR_A_HINT):
            return models.entails(statement, assumed)
        spend(0)  # It may be the question's own time that has run out.
        return None

    return lambda statement, assumed: follows(statement, tuple(assumed))


def assembled(
    question: Prove,
    wanted: Sequence[Relation],
    prover: Prover,
    otherwise: Callable[[Relation], Proof | None] = lambda _: None,
    first: Callable[[Relation], Proof | None] = lambda _: None,
) -> Proved | None:
    """A proof of each relation that the statement means. Those that only repeat an argument are not shown."""
    defined = conditions(question.statement)
    by_outcomes = contains(question.statement, Independent)
    shown: dict[Relation, Proof] = {}
    alike: list[Proof] = []
    for goal in wanted:
        copies = (carried_over(proof, proved, goal) for proved, proof in shown.items() if by_outcomes)
        if copy := next((each for each in copies if each and prover.accepts(each, goal, defined)), None):
            alike.append(copy)
        elif proof := first(goal) or prover.proof(goal, defined) or otherwise(goal):
            shown[goal] = proof
        else:
            return None
    proofs = list(shown.values())
    laws = {r.law for proof in proofs for chain in proof.chains for step in chain.steps for r in step.rewrites}
    notes = [ALIKE()] * bool(alike) + [BY_SOLVER()] * ("solver" in laws)
    first_proof = proofs[0] if proofs else None
    return Proved(question=question, proof=first_proof, cases=tuple(proofs[1:]), alike=tuple(alike), notes=tuple(notes))


def _has_numbers(hypotheses: Hypotheses) -> bool:
    """Whether the facts give probabilities values, other than 0 and 1."""
    values = (c.right for c in (*hypotheses.relations, *hypotheses.givens) if c.operator == "=" and probabilities(c))
    return any(not probabilities(value) and constant(value) not in (0, 1) for value in values)


def _by_values(goal: Relation, line: int, models: Models, solve: Solve) -> Proof | None:
    """Work out each side, and compare."""
    halves = []
    for side in (goal.left, goal.right):
        if not probabilities(side):
            halves.append(Proof((Writer(side).chain(),)))
            continue
        verdict = solve((), Find(side, line=line))
        if not isinstance(verdict, Value) or not verdict.proof:
            return None
        halves.append(verdict.proof)
    return compared(halves[0], halves[1], goal.operator)


def _by_cells(goal: Relation, assumed: Sequence[Term], prover: Prover) -> Proof | None:
    """Complete for what is linear in the probabilities of outcomes, though plain to read."""
    deriver = Deriver(Knowledge(prover.hypotheses), assumed, lambda condition: bool(prover.judge(condition, assumed)))
    from symprob.derivation.events.linear import Linear

    chains = Linear(deriver).prove(goal)
    proof = Proof(tuple(chains)) if chains else None
    return proof if proof and prover.accepts(proof, goal, assumed) else None
