"""Long partitions, sums and products. The expected values come from plain arithmetic on fractions."""

from fractions import Fraction

import pytest

import symprob
from symprob.algebra.evaluate import constant
from symprob.algebra.space import SampleSpace
from symprob.syntax.reader import read_problem

N = 100
CHANCES = [Fraction(i * 37 % 97 + 1, 100) for i in range(1, N + 1)]


def verdict(text):
    return symprob.run(text, timeout=10**6)[-1].verdict


def priors(each):
    return f"partition H_1..H_{N}\n" + "".join(f"P(H_{i}) = {each}\n" for i in range(1, N + 1))


def likelihoods(clue, chances):
    return "".join(f"P({clue} | H_{i}) = {chance}\n" for i, chance in enumerate(chances, 1))


def test_priors_that_fall_short_of_one_all_clash():
    found = verdict(priors(Fraction(1, N + 1)) + likelihoods("E", CHANCES) + "P(H_1 | E) = ?")
    assert [fact.line for fact in found.conflict] == list(range(1, N + 2))
    assert constant(found.proof.chains[-1].end) == Fraction(N, N + 1)


def test_a_short_conflict_among_many_facts_has_none_to_spare():
    found = verdict(priors(Fraction(1, N)) + likelihoods("E", CHANCES) + "P(H_7 or H_90) = 1/2\nP(E) = ?")
    assert [fact.line for fact in found.conflict] == [8, 91, 2 * N + 2]


def test_two_clues_under_many_hypotheses():
    clues = likelihoods("E", CHANCES) + likelihoods("F", CHANCES[::-1])
    found = verdict(priors(Fraction(1, N)) + clues + f"independent E, F given whether H_1..H_{N}\nP(H_1 | E, F) = ?")
    weights = [e * f for e, f in zip(CHANCES, CHANCES[::-1], strict=True)]
    assert constant(found.value) == weights[0] / sum(weights)


def test_a_missing_likelihood_may_be_anything_from_0_to_1():
    found = verdict(priors(Fraction(1, N)) + likelihoods("E", CHANCES[:-1]) + "P(H_1 | E) = ?")
    known = sum(CHANCES[:-1])
    assert (constant(found.lower), constant(found.upper)) == (CHANCES[0] / (known + 1), CHANCES[0] / known)


def test_a_case_inside_a_formula_is_still_a_case_of_its_partition():
    partition, formula = (
        read_problem("partition A, B, C; P((if A then 1 else 0) + (if B then 1 else 0) = 1) = 0.5").parts[0].facts
    )
    space = SampleSpace({}, [partition.statement])
    assert space.node(formula.statement.left.event) == space.complement(space.node(partition.statement.events[2]))


def test_a_sum_with_its_index_in_a_divisor():
    assert constant(verdict("find sum(1/i, i = 1..1000)").value) == sum(Fraction(1, i) for i in range(1, 1001))
    assert constant(verdict("find prod(1 - 1/i^2, i = 2..100)").value) == Fraction(101, 200)
    assert symprob.run("find sum(1/(i - 3), i = 1..10)")[0].status == "undefined"


@pytest.mark.parametrize(
    "term",
    [
        " * ".join(f"{9 + 2 * i}^399999" for i in range(200)),
        "prod(i^100, i = 1..99999)",
        "sum(sum(i j, j = 1..999999), i = 1..999999)",
    ],
    ids=["powers", "product", "nested sum"],
)
def test_what_must_pass_a_limit_is_refused_for_that_reason(term):
    assert "more than a million" in symprob.run(f"find {term}", timeout=10**6).text()
