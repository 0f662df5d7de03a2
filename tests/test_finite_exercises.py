"""Textbook exercises on finite variables that take more than one engine's plain moves. Values are worked out here."""

from fractions import Fraction as F
from math import comb, perm

import pytest
import sympy

import symprob

FOUR = "X ~ Uniform{0..3}; Y ~ Uniform{1..2}; independent X, Y"
TABLE = "joint X, Y\n 1 2 3\n1 1/6 1/9 1/18\n2 1/3 a b\nend\nindependent X, Y"
SHOTS = "P(A) = 0.9; P(B) = 0.8; independent A, B; let X = (if A then 1 else 0) + (if B then 1 else 0)"
RUIN = "X_1..X_6 ~ iid Uniform{-1, 1}; let S_0 = 1; let S_i = if S_(i-1) = 0 then 0 else S_(i-1) + X_i for i = 1..6"
LOTTERY = "A_1..A_6 ~ draws from {1..49}"
LIFT = "A, B, C ~ iid Uniform{1..8}; let N = sum(if A = j or B = j or C = j then 1 else 0, j = 1..8)"
WEATHER = """W_0 ~ {sun: 1}; network from facts
W_i | W_(i-1) = sun ~ {sun: 3/4, rain: 1/4} for i = 1..2; W_i | W_(i-1) = rain ~ {sun: 1/2, rain: 1/2} for i = 1..2"""
CONFOUNDED = "network Z -> X, Z -> Y, X -> Y"
BACK_DOOR = "network U -> Z, U -> X, Z -> Y, X -> Y; P(Z) = 0.4; P(Y | X, Z) = 0.5; P(Y | X, not Z) = 0.2"
FRONT_DOOR = """network U -> X, U -> Y, X -> Z, Z -> Y; P(X) = 0.5; P(Z | X) = 0.9; P(Z | not X) = 0.1
P(Y | X, Z) = 0.2; P(Y | X, not Z) = 0.1; P(Y | not X, Z) = 0.8; P(Y | not X, not Z) = 0.7"""
CAUSAL = """U ~ Bernoulli(1/2); X | U ~ Bernoulli(0.2 + 0.6 U); Y | X, U ~ Bernoulli(0.1 + 0.3 X + 0.4 U)
network from facts"""
SURVEY = "Dept;Sex;Score;n\nA;m;1,5;2\nA;f;2,5;3\nB;m;;4\nB;f;4;1\nB;m;3;0\n"

EXERCISES = [
    ("X ~ Binomial(4, p); P(X >= 1) = 65/81", "find E[X]", F(4, 3)),
    ("A, B ~ draws from {red: n, blue: 3}; P(A = red, B = red) = 2/7", "find n", 4),
    (TABLE, "find a - b", F(2, 9) - F(1, 9)),
    (FOUR, "find E[X / Y]", F(3, 2) * F(3, 4)),
    (FOUR, "find E[1/X]", "undefined"),
    (FOUR, "find Cov(1/X, Y)", "undefined"),
    (FOUR, "find P(Y/X > 1)", "undefined"),
    (FOUR, "find P(Y/X > 1 | X > 0)", F(1, 6)),
    (FOUR, "find E[1/X | X > 0]", (1 + F(1, 2) + F(1, 3)) / 3),
    (FOUR, "find E[if X = 0 then 0 else 1/X]", (1 + F(1, 2) + F(1, 3)) / 4),
    (FOUR, "find E[X | X > E[X]]", F(5, 2)),
    (FOUR, "find P(abs(X - E[X]) <= sqrt(Var(X)))", F(1, 2)),
    (FOUR, "find Var(X Y + Y | Y = 2)", 4 * F(5, 4)),
    ("X_1..X_8 ~ iid Uniform{1..6}", "find E[sum(X_i, i = 1..8) | X_1 = 6]", 6 + 7 * F(7, 2)),
    ("X_1..X_300 ~ iid Bernoulli(0.3)", "find P(X_1 = 1 | sum(X_i, i = 1..300) = 75)", F(75, 300)),
    ("N ~ Binomial(500, 1/2); K | N ~ Binomial(N, 1/3)", "find Var(K)", 500 * F(1, 6) * F(5, 6)),
    ("X ~ Uniform{1..200}; Y | X ~ Uniform{1..X}", "find E[Y]", (1 + F(201, 2)) / 2),
    (SHOTS, "find Var(X)", F(9, 100) + F(16, 100)),
    (RUIN, "find P(S_6 = 0)", 1 - F(comb(6, 3), 2**6)),
    ("X_1..X_20 ~ iid Uniform{-1, 1}; let S_n = sum(X_i, i = 1..n) for n = 1..20", "find P(max(S_1..S_20) <= 0)",
     F(comb(20, 10), 2**20)),
    (LOTTERY, "find P(max(A_1..A_6) = 49)", F(6, 49)),
    (LOTTERY, "find Var(sum(A_i, i = 1..6))", F(6 * 50 * 43, 12)),
    (LIFT, "find E[N]", 8 * (1 - F(7, 8) ** 3)),
    (LIFT, "find P(N = 3)", F(perm(8, 3), 8**3)),
    (WEATHER, "find P(W_2 = sun)", F(9, 16) + F(1, 8)),
    (CONFOUNDED, "prove P(Y | do(X)) = P(Y | X, Z) P(Z) + P(Y | X, not Z) P(not Z)", "proved"),
    (CONFOUNDED, "prove P(Y | do(X)) = P(Y | X)", "refuted"),
    (BACK_DOOR, "find P(Y | do(X))", F("0.4") * F("0.5") + F("0.6") * F("0.2")),
    (FRONT_DOOR, "find P(Y | do(X))", F("0.9") * F("0.5") + F("0.1") * F("0.4")),
    ("network U -> X, U -> Y, X -> Y; P(Y | X) = 0.5", "find P(Y | do(X))", "unknown"),
    (CAUSAL, "find argmax(E[Y | do(X = x)], x in {0, 1})", 1),
    (CAUSAL, "find P(Y = 1 | do(X = 2))", "undefined"),
    (CAUSAL, "find distribution(U | do(X = 2))", "undefined"),
    (CAUSAL, "find P(Y = 1 | X = 0, do(X = 1))", "undefined"),
    (CAUSAL, "find P(Y = 1 | U + X > 1, do(X = 0))", "undefined"),
    ("X in {1, 2}; P(A | X = 3) = 0.5; P(A | X = 1) = 0.2", "find P(A | X = 1)", "contradiction"),
    ("X in {1, 2}; P(A | X = 3, B) = 0.5; P(B) = 0.2", "find P(B)", "contradiction"),
    ("X in {1, 2}; P(A | X = 3, B or C) = 0.5; P(D) = 0.2", "find P(D)", "contradiction"),
    (CAUSAL, "find argmin(E[Y | X = x], x in {0, 1})", 0),
    (CAUSAL, "check P(Y = 1 | do(X = 1)) = 0.4 * 0.5 + 0.8 * 0.5 = 0.6", "correct"),
]  # fmt: skip


def answered(facts, question, folder=None):
    (answer,) = symprob.run(f"{facts}\n{question}", folder=folder)
    return answer.value if answer.status == "value" else answer.status


@pytest.mark.parametrize(("facts", "question", "expected"), EXERCISES)
def test_an_exercise(facts, question, expected):
    assert answered(facts, question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("E[Score]", (2 * F("1.5") + 3 * F("2.5") + 4) / 6),
        ("median(Score)", F("2.5")),
        ("quantile(Score, 1/3)", F("1.5")),
        ("quantile(Score, 1)", 4),
        ("Var(Score | Dept = A)", F(2, 5) * F(3, 5)),
        ("P(Score > E[Score])", F(4, 6)),
        ("E[Score | Sex = m, Dept = B]", "undefined"),
    ],
)
def test_a_summary_of_weighted_rows(question, expected, tmp_path):
    (tmp_path / "survey.csv").write_text(SURVEY)
    assert answered('data "survey.csv" weight n skip empty', f"find {question}", tmp_path) == expected


@pytest.mark.parametrize("rows", ["y,,1", "y,,1\n,1,1", "y,,1\ny,1,0"])
@pytest.mark.parametrize("question", ["map(A | B = 1)", "median(B | A = y)"])
def test_a_question_that_leaves_no_rows_says_so(rows, question, tmp_path):
    (tmp_path / "a.csv").write_text(f"A,B,n\n{rows}")
    (answer,) = symprob.run(f'data "a.csv" weight n skip empty\nfind {question}', folder=tmp_path)
    assert answer.status == "unknown" and "empty cell" in answer.text()


def test_a_parent_in_a_network_file_given_a_value_that_it_lacks(tmp_path):
    variables = "variable A{type discrete[2]{x,y}} variable B{type discrete[1]{2}}"
    (tmp_path / "a.bif").write_text(variables + "probability(A|B){table 1,0;} probability(B){table 1;}")
    assert answered('network "a.bif"', "find P(A = x | B = 1)", tmp_path) == "undefined"


@pytest.mark.parametrize(
    ("sign", "holds"), [("<=", int.__le__), ("<", int.__lt__), (">", int.__gt__), (">=", int.__ge__)]
)
def test_a_distribution_function_is_right_at_each_step(sign, holds):
    steps = answered(FOUR, f"find P(X {sign} x)")
    (x,) = steps.free_symbols
    assert [steps.subs(x, k) for k in range(-1, 5)] == [F(sum(holds(v, k) for v in range(4)), 4) for k in range(-1, 5)]


def test_a_mean_given_a_variable_is_a_function_of_it():
    mean = answered(FOUR, "find E[X Y | Y]")
    assert [mean.subs(dict.fromkeys(mean.free_symbols, y)) for y in (1, 2)] == [F(3, 2), 3]
    (answer,) = symprob.run("N ~ Uniform{1..6}; H | N ~ Binomial(N, 1/2); find E[H | N]")
    assert answer.steps[-1].rhs == "N / 2"


def test_every_median_has_the_least_absolute_error():
    assert answered(FOUR, "find argmin(E[abs(X - a)], a)").as_set() == sympy.Interval(1, 2)


def test_the_most_probable_pair_need_not_have_the_most_probable_values():
    (answer,) = symprob.run("joint X, Y\n 0 1\n0 0.4 0\n1 0.3 0.3\nend\nfind map(X, Y)")
    assert answer.steps[-1].rhs == "X = 0 and Y = 0"


def test_a_walk_is_derived_by_the_binomial_formula():
    (answer,) = symprob.run("X_1..X_4 ~ iid {1: p, -1: 1 - p}; P(X_1 + X_2 + X_3 + X_4 = 0) = ?")
    assert [step.laws[0] for step in answer.steps] == ["binomial", "algebra"]
