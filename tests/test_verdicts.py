"""Verdicts other than a value, on exercises whose answers are worked out by hand in the comments."""

import subprocess
import sys
from fractions import Fraction
from itertools import count

import pytest
import sympy

import symprob
from symprob.algebra.evaluate import constant
from symprob.algebra.symbolic import to_sympy
from symprob.decide.farkas import multipliers
from symprob.decide.models import Models
from symprob.kernel.hypotheses import Hypotheses
from symprob.syntax.reader import read_problem
from symprob.terms.build import number
from symprob.terms.effort import optional, spend
from symprob.terms.spelling import plain, plain_text

a, b, c, p, s = sympy.symbols("a b c p s")
R = sympy.Rational
TESTS = "P(D) = 1/100; P(T1 | D) = P(T2 | D) = 9/10; P(T1 | not D) = P(T2 | not D) = 1/10; "


def verdict(text):
    return symprob.run(text)[-1].verdict


def advice(text):
    return [plain_text(sentence.text()) for sentence in verdict(text).missing]


def models(text):
    return Models(Hypotheses(read_problem(text).parts[0].facts))


@pytest.mark.parametrize(
    ("text", "lower", "upper", "attained"),
    [
        # Fréchet's bounds.
        ("P(A) = 0.6; P(B) = 0.7; P(A and B) = ?", R(3, 10), R(3, 5), (True, True)),
        ("P(A_i) = 0.99 for i = 1..30; P(A_1..A_30) = ?", R(7, 10), R(99, 100), (True, True)),
        # The prior may be anything but 0 and 1, since both conditions are written.
        ("P(E | H) = 0.8; P(E | not H) = 0.3; P(E) = ?", R(3, 10), R(4, 5), (False, False)),
        # 0.1 / (0.1 + 0.8 x) with x below 0.1.
        ("0.2 <= P(A) <= 0.4; P(B | A) = 0.5; P(B | not A) < 0.1; P(A | B) = ?", R(5, 9), 1, (False, True)),
        ("P(A) = 0.3; P(B) = 0.4; find P(A | B) / P(A | not B)", 0, sympy.oo, (True, False)),
        # a b is largest at a = b when (1 - a) (1 - b) is fixed.
        ("independent A, B; P(A or B) < 3/4; P(A and B) = ?", 0, R(1, 4), (True, False)),
        # The larger root of a^2 + (1 - a)^2 / 4 = 1/2.
        ("P(A) + 2 P(B) = 1; P(A)^2 + P(B)^2 <= 1/2; P(A) = ?", 0, (1 + sympy.sqrt(6)) / 5, (True, True)),
        ("P(A) = exp(-1); P(B) = 1/2; P(A and B) = ?", 0, sympy.exp(-1), (True, True)),
        # X can beat Y unless X = 1.
        ("X ~ Uniform{1..3}; Y ~ Uniform{1..3}; P(X > Y) = ?", 0, R(2, 3), (True, True)),
        # The rearrangement inequality: (3 + 4 + 3) / 3 and (1 + 4 + 9) / 3.
        ("X ~ Uniform{1..3}; Y ~ Uniform{1..3}; find E[X Y]", R(10, 3), R(14, 3), (True, True)),
        # X + Y is constant when Y = 4 - X, and has four times the variance 2/3 when Y = X.
        ("X ~ Uniform{1..3}; Y ~ Uniform{1..3}; find Var(X + Y)", 0, R(8, 3), (True, True)),
        ("P(A) = a; P(B) = b; P(A and B) = ?", sympy.Max(0, a + b - 1), sympy.Min(a, b), (True, True)),
        ("P(A) = a; P(B) = b; P(C) = c; P(A or B or C) = ?", sympy.Max(a, b, c), sympy.Min(1, a + b + c), (True, True)),
        ("P(D) = p; P(T | D) = s; P(D | T) = ?", p * s / (p * s + 1 - p), 1, (None, None)),
    ],
)
def test_bounds(text, lower, upper, attained):
    found = verdict(text)
    assert found.status == "undetermined"
    assert [sympy.expand(to_sympy(end)) for end in (found.lower, found.upper)] == [*map(sympy.expand, (lower, upper))]
    assert found.attained == attained


def test_a_few_values_are_listed():
    # a + b = 7/10 and a b = 1/10.
    found = verdict("independent A, B; P(A and B) = 1/10; P(A or B) = 3/5; P(A) = ?")
    assert list(map(constant, found.values)) == [Fraction(1, 5), Fraction(1, 2)]


def test_the_two_models_meet_the_facts_and_disagree():
    table = verdict("P(A) = 0.6; P(B) = 0.7; P(A or B) = ?").notes[1]
    for column, union in ((1, Fraction(7, 10)), (2, 1)):
        weights = {plain(row[0]): constant(row[column]) for row in table.rows[1:]}
        both = weights["P(A and B)"]
        assert (both + weights["P(A and not B)"], both + weights["P(not A and B)"]) == (Fraction(3, 5), Fraction(7, 10))
        assert weights["P(A or B)"] == Fraction(13, 10) - both == union


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("P(T | D) = 0.9; P(T | not D) = 0.1; P(D | T) = ?", "give P(D); then"),
        ("P(D) = 0.1; P(T | D) = 0.9; P(D | T) = ?", "give P(T | not D); then"),
        ("P(T | D) = 0.9; P(D | T) = ?", "give P(D), P(T | not D); then"),
        (TESTS + "P(D | T1, T2) = ?", "add “independent T1, T2 given whether D”; then"),
        (TESTS + "independent T1, T2 given D; P(D | T1, T2) = ?", "add “independent T1, T2 given not D”; then"),
        ("X ~ Uniform{1..3}; Y ~ Uniform{1..3}; P(X > Y) = ?", "add “independent X, Y”; then P(X > Y) = 1/3"),
        ("X ~ Uniform{1..3}; Y ~ Uniform{1..3}; find distribution(X + Y)", "add “independent X, Y”"),
        ("P(A) = 1/4; P(B) = 3/4; P(R | A) = 1/2; P(R | B) = 1/3; P(R) = ?", "add “partition A, B”; then P(R) = 3/8"),
    ],
)
def test_what_is_missing(text, start):
    assert any(line.startswith(start) for line in advice(text))


def test_a_name_that_only_the_question_has():
    found = verdict("P(Disease) = 0.01; P(T | Disease) = 0.9; P(T | not Disease) = 0.1; P(Desease | T) = ?")
    assert plain_text(found.notes[0].text()) == "No fact mentions Desease. Did you mean Disease?"


def test_the_smaller_of_two_conflicts_is_reported():
    text = "disjoint A, B\nP(A) = 0.6\nP(B) = 0.7\nP(C) = 0.1\nP(C and D) = 0.2\nP(A) = ?"
    assert [fact.line for fact in verdict(text).conflict] == [4, 5]


def test_one_bad_link_in_a_long_chain():
    links = "P(X_0) = 1/2\nP(X_i | X_(i-1)) = 1/2 for i = 1..200\nP(X_7 | X_6) = 1/3\nP(X_0) = ?"
    assert [fact.line for fact in models(links).conflict()] == [2, 3]


def test_pairwise_independence_is_not_mutual():
    found = verdict("pairwise independent A, B, C; prove independent A, B, C")
    weights = [(set(plain(name.event).split(" and ")), constant(value)) for name, value in found.counterexample]

    def chance(names):
        return sum(weight for outcome, weight in weights if outcome >= set(names))

    assert chance("") == 1
    assert all(chance(pair) == chance(pair[0]) * chance(pair[1]) for pair in ("AB", "AC", "BC"))
    assert chance("ABC") != chance("A") * chance("B") * chance("C")


def test_simpsons_paradox_takes_few_balls():
    facts = "P(A | B, C) > P(A | not B, C); P(A | B, not C) > P(A | not B, not C); "
    found = verdict(facts + "prove P(A | B) >= P(A | not B)")
    assert max(constant(value).denominator for _, value in found.counterexample) <= 12


def test_a_counterexample_may_have_to_be_irrational():
    found = verdict("independent A, B; P(A) = P(B); P(A and B) = 1/2; prove P(A) < 0.7")
    assert (
        sum(to_sympy(value) for name, value in found.counterexample if "not A" not in plain(name)) == sympy.sqrt(2) / 2
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "P(H) = p; P(E | H) = s; P(E | not H) = f; P(H | E) = ?",
            ["0 < p < 1", "0 <= s <= 1", "0 <= f <= 1", "P(E) > 0"],
        ),
        ("assume 0 < a < b < 1; P(G) = 1/2; P(A | G) = a; P(A | not G) = b; P(G | A) = ?", ["0 < a < b < 1"]),
        ("partition A, B, C; P(A) = x; P(B) = 2 x; P(C) = ?", ["0 <= x <= 1/3"]),
        ("P(A) = 1/2; P(B) = 3/4; P(A and B) = x; P(A or B) = ?", ["1/4 <= x <= 1/2"]),
        ("P(A) = p; P(B) = 1/2; P(not B) = ?", []),
    ],
)
def test_conditions(text, expected):
    assert list(map(plain, verdict(text).provided)) == expected


TWO = "P(A) = P(B) = p; independent A, B; "
URN = "assume n integer; P(A) = 3/n; P(B | A) = 2/(n - 1); "
ALARM = "P(H) = 1/5; P(E | H) = 1; P(E | not H) = f; "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # P(H | E) = 1 / (1 + 4 f).
        (ALARM + "solve P(H | E) = 1/2 for f", "1/4"),
        (ALARM + "solve P(H | E) > 1/2 for f", "0 <= f < 1/4"),
        (ALARM + "solve P(H | E) = 1/10 for f", "∅"),
        # 2 p (1 - p) = 3/8 at 1/4 and 3/4.
        (TWO + "solve P(exactly 1 of (A, B)) = 3/8 for p", "{1/4, 3/4}"),
        (TWO + "solve P(exactly 1 of (A, B)) >= 3/8 for p", "1/4 <= p <= 3/4"),
        (TWO + "solve P(exactly 1 of (A, B)) >= 1/2 for p", "1/2"),
        (TWO + "solve P(A or B) = 3/4 for p", "1/2"),
        # 6 / (n (n - 1)) is 1/5 at 6 and -5, and first falls below 1/10 at 9.
        (URN + "solve P(A and B) = 1/5 for n", "6"),
        (URN + "solve P(A and B) < 1/10 for n", "n >= 9"),
        ("P(A) = (1 - p)^10; assume p < 1; solve P(A) = 1/2 for p", "1 - (1/2)^(1/10)"),
        # 0.7^12 is 0.0138, and 0.7^13 is 0.0097.
        ("assume n integer; P(A) = 1 - 0.7^n; solve P(A) >= 0.99 for n", "n >= 13"),
        # At p = 0 the condition is impossible.
        (TWO + "solve P(A | B) < 1/2 for p", "0 < p < 1/2"),
        ("P(H) = p; P(E | H) = 1; P(E | not H) = f; solve P(H | E) = 1/2 for f", "p / (1 - p)"),
        # 9 x / (9 x + 1 - x) = 1/2 at x = 1/10.
        ("P(T | D) = 0.9; P(T | not D) = 0.1; solve P(D | T) >= 1/2 for P(D)", "1/10 <= P(D) < 1"),
        ("P(D) = x; P(T | D) = 0.9; P(T | not D) = 0.1; solve P(D | T) = 1/2 for P(D)", "1/10"),
        ("P(A) = p; solve (if p < 1/2 then P(A) else 1 - P(A)) = 0.2 for p", "{1/5, 4/5}"),
        ("P(A) = p; solve max(P(A), 1/4) = min(2 P(A), 1/4) for p", "1/8 <= p <= 1/4"),
        ("X ~ Uniform{1..6}; solve P(X > t) <= 1/3 for t", "t >= 4"),
        # The birthday problem.
        ("assume n integer; assume 1 <= n <= 30; solve prod(1 - i/365, i = 1..n-1) < 1/2 for n", "23 <= n <= 30"),
        ("P(A) = p; P(B) = q; solve P(A)^2 = P(B) for p", "sqrt(q)"),
    ],
)
def test_solving(text, expected):
    assert plain(verdict(text).value).replace("{}", "∅") == expected


def test_a_factor_that_was_cancelled_is_not_zero():
    found = verdict("P(A) = p; P(B) = q; independent A, B; solve P(A and B) = q for p")
    assert plain(found.value) == "1"
    assert "q != 0" in map(plain, found.provided)


@pytest.mark.parametrize(
    "text",
    [
        # SymPy finds the root q, and passes over that of the quintic.
        "P(A) = p; P(B) = q; solve (P(A)^5 + P(A) - P(B)) (P(A) - P(B)) = 0 for p",
        # p (1 - p) <= 0.16 rules out the middle of 0 <= p <= 1.
        "P(A) = p; independent A, B; P(B) = P(not A); P(A and B) <= P(C and D); P(C) <= 0.16; solve P(A) >= 0 for p",
        "assume n integer; solve (-1)^n > 0 for n",
    ],
)
def test_a_set_of_solutions_that_is_not_confirmed_is_not_given(text):
    assert verdict(text).status == "unknown"


def test_a_root_is_put_back_into_the_equation(monkeypatch):
    monkeypatch.setattr("symprob.algebra.solutions._zeros", lambda value, x: [number(7)] * value.has(x))
    assert plain(verdict("solve 2 x = 1 for x").value) != "7"


def test_solving_for_a_probability_that_is_never_defined():
    assert verdict("P(D) = 1; solve P(T) = 1/2 for P(T | not D)").status == "undefined"


def test_solving_what_the_facts_leave_open():
    assert verdict("P(A) = x; P(B) = 1/2; solve P(A or B) = 0.8 for x").status == "undetermined"


def test_multipliers_use_no_spare_premise():
    # From x + y = 0, y >= 0 and x + 2 y >= 0, the first two give -x >= 0.
    vectors = [[Fraction(n) for n in row] for row in ((1, 1), (0, 1), (1, 2))]
    goal = [Fraction(-1), Fraction(0)]
    assert multipliers(vectors, ["=", ">=", ">="], goal, strict=False) == [-1, 1, 0]
    assert multipliers(vectors, ["=", ">=", ">="], goal, strict=True) is None


def test_trees_and_networks_load_no_solver():
    script = """
import sys, symprob
symprob.run("P(D) = 1%; P(T | D) = 0.99; P(T | not D) = 0.05; P(D | T) = ?")
symprob.run("partition A, B, C; P(A) = 0.2; P(B) = 0.3; P(E | A) = 0; P(E | B) = 1; P(E | C) = 0.5; P(B | E) = ?")
symprob.run("P(M) = 0.3; P(A | M) = P(B | M) = 0.5; independent A, B given M; A implies M; P(M | A, B) = ?")
symprob.run("prove P(B | A) = P(A | B) P(B) / P(A)")
print(sorted({"z3", "sympy"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_a_continued_fraction_has_as_many_conditions_as_storeys():
    expected = Fraction(2)
    for _ in range(20):
        expected = 1 + Fraction(1, 2) / expected
    assert symprob.run("P(A) = 1/2; find " + "(1 + P(A) / " * 20 + "2" + ")" * 20)[0].value == expected


def test_a_slow_machine_prints_the_same(monkeypatch):
    text = "independent A, B; P(A or B) < 3/4; P(A and B) = ?"
    (quick,) = symprob.run(text)
    monkeypatch.setattr("symprob.terms.clock.monotonic", count(step=10).__next__)
    (slow,) = symprob.run(text, timeout=10**6)
    assert slow.text() == quick.text()
    assert slow.verdict.upper and slow.verdict.missing


def test_optional_work_is_dropped_when_its_steps_run_out():
    done = []
    with optional(10):
        for name in "abc":
            with optional(4):
                spend(3)
                done.append(name)
                spend(3)
                done.append("more")
    assert done == ["a", "b"]


def test_a_time_limit_ends_in_unknown():
    (answer,) = symprob.run("P(A_i) = 0.9 for i = 1..60; P(at least 30 of (A_1..A_60)) = ?", timeout=0.01)
    assert answer.status == "unknown"
