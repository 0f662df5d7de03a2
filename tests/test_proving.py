"""`prove` on events: true exercises get steps, false ones a counterexample, and each step holds in random models."""

from fractions import Fraction
from functools import cache
from math import prod
from random import Random

import exercises
import pytest
from enumeration import Model, obeys, read_term
from msgspec.structs import replace

import symprob
from symprob.kernel.check import check
from symprob.kernel.context import Rejected
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.proof import Chain, Proof, Rewrite, Step
from symprob.syntax.reader import read_problem
from symprob.terms.nodes import Relation
from symprob.terms.problem import Fact

ON_EVENTS = [*exercises.LAWS, *exercises.IDENTITIES, *exercises.INEQUALITIES, *exercises.INDEPENDENCE]
BEYOND_STEPS = ["prove abs(P(A and B) - P(A) P(B)) <= 1/4"]


@cache
def verdict(text):
    return symprob.run(text)[-1].verdict


def chains(found):
    return [chain for proof in (found.proof, *found.cases, *found.alike) for chain in proof.chains]


def laws(found):
    return {rewrite.law for chain in chains(found) for step in chain.steps for rewrite in step.rewrites}


@pytest.mark.parametrize("text", [*ON_EVENTS, *exercises.GRAPHOID])
def test_a_true_statement_is_proved_with_steps_and_no_further_condition(text):
    found = verdict(text)
    assert (found.status, found.provided) == ("proved", ())
    assert ("solver" in laws(found)) == (text in BEYOND_STEPS)


@pytest.mark.parametrize("text", exercises.FALSE)
def test_a_false_statement_is_refuted(text):
    assert verdict(text).status == "refuted"


@pytest.mark.parametrize("text", [text for text in exercises.LAWS if "<" not in text])
def test_a_law_is_proved_from_the_definition_and_additivity(text):
    assert laws(verdict(text)) <= {"definition", "odds", "addition", "additivity", "cases", "certain", "algebra"}


def test_the_independence_of_a_complement_is_not_cited():
    (chain,) = chains(verdict("independent A, B; prove independent A, not B"))
    cited = [rewrite.target for step in chain.steps for rewrite in step.rewrites if rewrite.law == "independence"]
    assert cited == [read_term("P(A and B)")]


def test_contraction_treats_the_case_of_probability_zero():
    supposed = {chain.supposing for chain in verdict(exercises.PROPERTIES[-1]).proof.chains}
    assert {each[0].operator for each in supposed if each} == {">", "="}


def test_two_ways_to_say_that_events_attract_share_a_factor():
    first, second, _ = chains(verdict("P(A | B) > P(A | not B); prove P(B | A) > P(B | not A)"))
    assert Hypotheses(()).same(first.end.numerator, read_term("P(A and B) - P(A) P(B)"))
    assert first.end.numerator == second.end.numerator


def test_a_mean_is_written_out_when_its_values_are_listed():
    assert "solver" not in laws(verdict("X in {1, 2, 3}; prove E[a X + b] = a E[X] + b"))


def test_only_the_solver_is_named_when_there_are_no_steps():
    assert "Z3" in symprob.run(BEYOND_STEPS[0])[0].text()


@pytest.mark.parametrize(
    "text", ["P(C) = 0; prove independent A, B given C", "disjoint A, B; prove P(C | A, B) = P(C | A, B)"]
)
def test_nothing_is_proved_given_an_impossible_event(text):
    assert verdict(text).status == "undefined"


def random_models(draw, names):
    """Arbitrary ones, ones with many zeros, and ones in which the events are independent."""
    while True:
        chances = {name: Fraction(draw.randint(0, 4), 4) for name in names}
        for weight in (
            lambda _: draw.randint(1, 9),
            lambda _: draw.choice((0, 0, 1, 2)),
            lambda outcome, c=chances: prod(c[k] if v else 1 - c[k] for k, v in outcome.items()),
        ):
            if (model := Model(names, weight)).chance():
                yield model


def random_statement(draw):
    def event():
        a, b = (draw.choice(("", "", "not ")) + name for name in draw.sample("ABC", 2))
        return draw.choice((a, a, f"{a} and {b}", f"{a} or {b}"))

    def atom():
        return draw.choice((f"P({event()})", f"P({event()})", f"P({event()} | {event()})"))

    def side():
        return draw.choice(("{}", "{}", "{} + {}", "{} {}", "1 - {}")).format(atom(), atom())

    return f"{side()} {draw.choice(('<=', '>=', '<=', '>=', '='))} {side()}"


def test_whatever_is_proved_holds_step_by_step_in_random_models():
    draw, proved, steps = Random(7), 0, 0
    for _ in range(100):
        facts = draw.choice(("", "independent A, B; ", "A implies B; ", "disjoint B, C; ", "P(A | B) >= P(A); "))
        text = f"{facts}prove {random_statement(draw)}"
        found = verdict(text)
        assert found.status in ("proved", "refuted", "undefined"), text
        if found.status != "proved":
            continue
        proved += 1
        claims = [claim for fact in read_problem(text).parts[0].facts for claim in fact.claims]
        for _, model in zip(range(60), random_models(draw, "ABC"), strict=False):
            try:
                applies = all(obeys(model, claim) for claim in claims)
                holds = obeys(model, found.question.statement)
            except ZeroDivisionError:
                continue
            assert holds or not applies, text
            for chain in chains(found) if applies else ():
                lines = [chain.start, *(step.result for step in chain.steps)]
                for line, step in zip(lines, chain.steps, strict=False):
                    if all(obeys(model, supposed) for supposed in chain.supposing):
                        assert model.holds(line, step.relation, step.result), text
                        steps += 1
    assert proved >= 10
    assert steps >= 500


def replayed(chain, *facts, lemmas=()):
    hypotheses = Hypotheses(Fact(1, fact) for fact in facts)
    return check(Proof((*lemmas, chain)), chain.conclusion, hypotheses, (), lambda _: False)


def bounded(line, relation, result):
    """One step, which puts P(A) in for P(A and B)."""
    smaller, larger = read_term("P(A and B)"), read_term("P(A)")
    rewrite = Rewrite("monotone", (smaller.event, larger.event, read_term("P(Ω)").event), smaller, larger)
    return Chain(read_term(line), (Step(read_term(result), (rewrite,), relation),))


def test_the_kernel_follows_a_bound_through_signs_and_divisors():
    assert replayed(bounded("P(C) P(A and B)", "<=", "P(C) P(A)")) == []
    assert replayed(bounded("1 - P(A and B)", ">=", "1 - P(A)")) == []
    assert replayed(bounded("x P(A and B)", "<=", "x P(A)")) == [Relation(read_term("x"), ">=", read_term("0"))]


@pytest.mark.parametrize(
    ("line", "relation", "result"),
    [
        ("1 - P(A and B)", "<=", "1 - P(A)"),
        ("1 / P(A and B)", "<=", "1 / P(A)"),
        ("P(C) P(A and B)", "<", "P(C) P(A)"),
        ("P(A and B) (1 - P(A and B))", "<=", "P(A) (1 - P(A))"),
        ("abs(P(A and B) - 1)", "<=", "abs(P(A) - 1)"),
    ],
)
def test_the_kernel_refuses_a_bound_that_goes_the_wrong_way(line, relation, result):
    with pytest.raises(Rejected):
        replayed(bounded(line, relation, result))


def test_the_kernel_does_not_cancel_a_factor_that_may_be_zero():
    fact = Relation(read_term("P(A) P(B)"), "=", read_term("P(A) P(C)"))
    rewrite = Rewrite("given", (fact,), read_term("P(B)"), read_term("P(C)"))
    with pytest.raises(Rejected):
        replayed(Chain(rewrite.target, (Step(rewrite.replacement, (rewrite,)),)), fact)


def test_the_kernel_wants_both_cases():
    text = exercises.PROPERTIES[-1]
    facts = [fact.statement for fact in read_problem(text).parts[0].facts]
    positive, zero, last = verdict(text).proof.chains
    assert len(replayed(last, *facts, lemmas=(positive, zero))) == 1  # that the condition Z is possible
    for lemmas in ((positive,), (zero,), (positive, replace(zero, supposing=()))):
        with pytest.raises(Rejected):
            replayed(last, *facts, lemmas=lemmas)
    with pytest.raises(Rejected):
        replayed(positive, *facts)
