"""Verdicts that the kernel does not replay must have grounds. Each true answer is worked by hand."""

import pytest
import sympy

import symprob

TILTED = "density X = 1/2 + c X for -1 < X < 1"  # a density for abs(c) <= 1/2, with the mean 2 c / 3
TWO_MEANS = "X ~ Normal(m, 1); E[X^2] = 5"  # m is 2 or -2
TRIANGLE = "density X | A = X for 0 <= X <= 1; density X | A = 2 - X for 1 <= X <= 2"
CLAIMS = "N ~ Poisson(2); X_1..X_oo ~ iid Exponential(1)"
COMPOUND = f"{CLAIMS}; independent N, X_1..X_oo"
TOTAL = "sum(X_i, i = 1..N)"
UNIFORM = "X ~ Uniform(0, 1)"


def last(text):
    return symprob.run(text, timeout=60)[-1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{TILTED}; solve E[X] = 1 for c", "{}"),
        (f"{TILTED}; solve E[X] = 1/3 for c", "1/2"),
        (f"{TWO_MEANS}; solve E[X] > 0 for m", "2"),
        ("X ~ Pareto(a, 1); solve E[X] = -1 for a", "{}"),
        ("X ~ Exponential(r); solve E[exp(X)] < 2 for r", "r > 2"),
        ("X ~ Normal(m, 1); assume m < -1 or m > 5; solve E[X] = 0 for m", "{}"),
        (f"{TRIANGLE}; find density(X = 1 | A)", "1"),
        (f"{TRIANGLE}; X | not A ~ Uniform(0, 2); P(A) = 1/2; find P(A | X = 1)", "2/3"),
        (f"{UNIFORM}; P(A | X < 1/2) = 1/2; P(A | X >= 1/2) = 1/4; find P(A)", "3/8"),
        (f"{COMPOUND}; find E[{TOTAL}]", "2"),
        ("X ~ Poisson(1); find E[factorial(X) / factorial(X + 1)]", "1 - exp(-1)"),
        (f"{COMPOUND}; find Var({TOTAL})", "4"),
    ],
)
def test_value(text, expected):
    assert last(text).json()["value"] == expected


@pytest.mark.parametrize(
    "text",
    [
        f"{TILTED}; prove E[X] <= 1/3",
        f"{TWO_MEANS}; prove abs(m) = 2",
        "X | A ~ Exponential(1); X | not A ~ Exponential(2); P(A) = p; P(A or B) = 1/2; prove E[X] <= 3/4",
        "X ~ Pareto(a, 1); prove E[X] > 1",
        "X ~ Uniform(a, b); P(X < 0) = 0; prove E[X] > 0",
        "X ~ Normal(m, 1); assume m < -1 or m > 5; prove E[X^2] > 2",
    ],
)
def test_a_true_statement_is_not_refuted(text):
    assert last(text).status in ("proved", "unknown")


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        (f"{UNIFORM}; P(A) = 1; find E[X | A]", "1/2"),
        (f"{UNIFORM}; Y ~ Bernoulli(1); find E[X Y]", "1/2"),
        (f"{UNIFORM}; Y ~ Poisson(0); find E[X Y]", "0"),
        (f"{UNIFORM}; Y ~ Bernoulli(1/2); find median(X + (if X > 0.9 then Y else 0))", "1/2"),
        ("X ~ Pareto(1, 1); Y ~ Uniform(1, 2); find E[X Y]", "oo"),
        ("X | A ~ Uniform(0, 1); X | not A ~ Uniform(1, 2); find P(A | X < 1)", "1"),
        ("X | A ~ Uniform(0, 1); P(A) = 1/2; find P(X < 2 or not A)", "1"),
        ("X | A ~ Uniform(0, 1); P(A) = 1/2; find P(A | X > 2)", "0"),
        ("density m ∝ 1; X | m ~ Normal(m, 1); find E[m | 0 < X < 1]", "1/2"),
        ("density X | t = 2 X / t^2 for 0 < X < t; find mle(t | X = 1)", "1"),
        (f"{COMPOUND}; find P({TOTAL} = 0)", "exp(-2)"),
        (f"{COMPOUND}; find E[N {TOTAL}]", "6"),
        (f"{COMPOUND}; find E[{TOTAL}^2]", "8"),
        (f"{COMPOUND}; find E[sum(X_i, i = 2..N)]", "1 + exp(-2)"),
        (f"{COMPOUND}; find E[X_(N + 1)]", "1"),
        ("X_1..X_n ~ iid Exponential(1); find E[sum(sum(X_j, j = 1..i), i = 1..n)]", "n*(n + 1)/2"),
    ],
)
def test_the_true_value_or_unknown(text, truth):
    answer = last(text)
    assert answer.status == "unknown" or sympy.sympify(answer.json()["value"]).equals(sympy.sympify(truth))


def test_a_random_sum_needs_its_count_to_be_independent():
    assert last(f"{CLAIMS}; find E[{TOTAL}]").status in ("undetermined", "unknown")


def test_a_checked_mean_says_where_it_converges():
    assert "a > 1" in last("X ~ Pareto(a, 1); check E[X] = a / (a - 1)").provided


@pytest.mark.parametrize(
    "text",
    ["N ~ Poisson(2); K | N ~ Binomial(N, p); find E[K / N]", "X ~ Geometric(1/2); find E[1 / (X - 2)]"],
)
def test_a_divisor_that_can_be_zero_gives_no_mean(text):
    assert last(text).status in ("undefined", "unknown")


def test_two_solutions_may_agree_on_what_is_asked():
    assert last(f"{TWO_MEANS}; find m").status == "undetermined"
    assert last(f"{TWO_MEANS}; find m^2").status == "value"


def test_a_fact_cannot_be_conditioned_outside_the_support():
    assert last(f"{UNIFORM}; P(A | X > 2) = 1/2; find E[X]").status == "contradiction"


@pytest.mark.parametrize(
    "text",
    [
        "X | v ~ Normal(0, var = v); find mle(v | X = 0)",
        "X | t ~ Uniform(0, t); find mle(t | X = 0)",
        "X_1..X_2 | m, v ~ iid Normal(m, var = v); find mle(m, v | X_1 = 1, X_2 = 1)",
    ],
)
def test_a_likelihood_without_bound_has_no_estimate(text):
    assert last(text).status == "unknown"


@pytest.mark.parametrize("law", ["Poisson(t)", "Binomial(5, t)"])
def test_an_estimate_may_be_at_an_end(law):
    assert last(f"K | t ~ {law}; find mle(t | K = 0)").value == 0


def test_a_density_is_not_halved_where_two_branches_meet():
    assert last("X ~ Uniform(-1, 1); find density(abs(X) = 0)").status == "unknown"
    assert last("X ~ Uniform(-1, 1); find density(abs(X) = 1/2)").value == 1
    assert last("X, Y ~ iid Uniform(0, 1); find density(abs(X - Y) = 0)").status == "unknown"
    assert last("X, Y ~ iid Uniform(0, 1); find density(abs(X - Y) = 1/4)").value == sympy.Rational(3, 2)
