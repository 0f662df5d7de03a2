"""Terms survive printing and reading again."""

import random

import pytest
from reading import asked, stated

from symprob.algebra.evaluate import evaluate
from symprob.terms.spelling import plain

DECLARED = 'X, Y ~ iid Uniform{1..6}; W in {sun, "light rain", "or"}\n'
NAMES = ["A", "B", "H_1", "болен", "男生", '"90-100"', '"not"', "Data", "E", "sun", '"light rain"']
NUMERALS = ["1", "2", "7", "0.5", "5%", "1e-3", "3/4"]


def fill(draw, forms, **makers):
    form = draw.choice(forms)
    return "".join(makers[sign]() if sign in makers else sign for sign in form)


def event(draw, depth):
    if not depth or draw.random() < 0.2:
        return draw.choice([*NAMES, "X = 2", "1 < X + Y <= 4", 'W != "or"', "X in {1, 3}", "all different (X, Y)"])
    forms = ["not (Q)", "(Q) and (Q)", "(Q) or (Q)", "(Q), (Q), (Q)", "(Q) \\ (Q)", "at least 1 of ((Q), (Q))"]
    return fill(draw, forms, Q=lambda: event(draw, depth - 1))


def number(draw, depth, leaves, forms):
    if not depth or draw.random() < 0.15:
        return f"({draw.choice(leaves)})"
    forms = ["N + N", "N - N", "-N", "N N", "N * N * N", "N / N", "N^2", "N^(-1)", "abs(N)", *forms]
    return f"({fill(draw, forms, N=lambda: number(draw, depth - 1, leaves, forms), Q=lambda: event(draw, 2))})"


@pytest.mark.parametrize("seed", range(4))
def test_printing_then_reading_changes_nothing_that_is_printed(seed):
    draw = random.Random(seed)
    leaves = [*NUMERALS, "p", "q", "x", "gamma", "beta", "rate", "pi", "E[X | A]", "sum(P(C_i), i = 1..n)"]
    for _ in range(100):
        text = number(draw, 3, leaves, ["P(Q)", "P(Q | Q)", "N^N", "e^N", "if A then N else N"])
        printed = plain(asked(f"{DECLARED}find {text}"))
        assert plain(asked(f"{DECLARED}find {printed}")) == printed, text


def test_printing_then_reading_keeps_an_event():
    draw = random.Random(0)
    for _ in range(200):
        term = asked(f"{DECLARED}find P({event(draw, 3)} | {event(draw, 2)})")
        assert asked(f"{DECLARED}find {plain(term)}") == term


def test_printing_then_reading_keeps_a_value():
    draw = random.Random(0)
    for _ in range(300):
        term = asked(f"find {number(draw, 3, NUMERALS, [])}")
        try:
            value = evaluate(term)
        except ZeroDivisionError:
            continue
        assert evaluate(asked(f"find {plain(term)}")) == value


@pytest.mark.parametrize(
    "text",
    [
        "P(A) = P(B) = p; assume n integer; odds(A) = 3/2; A or B implies not C; let S = X + Y; disjoint A, X = 1",
        "pairwise independent A, B, C; independent X, {Y, A} given whether B; independent A, B given not C",
        "partition B_1..B_k; P(A | B_i) = p_i for i = 1..k; network A -> C, D -> C, F",
        "N | W = sun ~ Binomial(3, 1/2); U, V ~ draws from {red: 5, blue: 3}; T_1..T_n | m ~ iid Normal(m, sd = s)",
        "U ~ Gamma(2, scale = 3); V ~ Normal(0, var = 2); density T | U ∝ exp(-T/U) for 1 < T < 20",
    ],
)
def test_printing_then_reading_keeps_facts(text):
    statements = stated(DECLARED + text)
    assert stated("\n".join(map(plain, statements))) == statements
