"""Verdicts on hand calculations, and what is said of them."""

import pickle
from fractions import Fraction
from random import Random

import pytest
from homework import SCREENING, marked, summary

import symprob
from symprob.algebra.evaluate import constant
from symprob.answers.solver import Solver
from symprob.decide.models import Models
from symprob.decide.venn import filled_in
from symprob.syntax.reader import read_problem
from symprob.terms.spelling import plain

DICE = "X, Y ~ iid Uniform{1..6}"
BOXES = "Box ~ {red: 1/4, blue: 3/4}; N | Box = red ~ Binomial(3, 1/2); N | Box = blue ~ Binomial(3, 1/3)"
WEATHER = "W ~ {sun: 3/4, fog: 1/4}"
COIN = "theta ~ Beta(2, 3); K | theta ~ Binomial(10, theta)"
SYMBOLS = "P(D) = p; P(T | D) = s; P(T | not D) = f"


@pytest.mark.parametrize(
    ("facts", "calculation"),
    [
        (SCREENING, "P(D | T) = 99 / (99 + 495) = 1/6"),
        (SCREENING, "P(D | T) = 1 / (1 + P(T | not D) P(not D) / (P(T | D) P(D))) = 1 / (1 + 5)"),
        (SCREENING, "P(D | T) = odds(D | T) / (1 + odds(D | T)) = (1/5) / (6/5)"),
        (SCREENING, "P(D | T) = 0.0099 / 0.0594 * 100% ≈ 16.7%"),
        (SCREENING, "P(T) = P(T and C) + P(T and not C) = 0.0594"),
        (SCREENING, "P(D | T) > P(D) != P(T)"),
        (SCREENING, "P(D | T) ∝ P(T | D) P(D) = 0.0099"),
        ("P(A) = 0.5; P(B) = 0.6", "P(A and B) >= P(A) + P(B) - 1 = 0.1"),
        ("P(A) = 0.5; P(A and B) = 0.5", "P(B | A) = 1"),
        (SYMBOLS, "P(D | T) = s p / (s p + f (1 - p)) = 1 / (1 + f (1 - p) / (s p))"),
        (SYMBOLS, "P(D | T) ∝ P(T | D) P(D) ∝ s p"),
        (SCREENING, "P(D | T) = 1 / P(T) * P(T | D) P(D) ∝ P(T | D) P(D) ∝ 0.99 P(D)"),
        (BOXES, "P(red | N = 2) ∝ 2 P(N = 2 | red) P(red)"),
        ("P(A) = p; P(not A) = 3 p", "P(A) = p = 1/4"),
        (DICE, "P(X + Y = 7) = sum(P(X = i) P(Y = 7 - i), i = 1..6) = 6/36"),
        (DICE, "Var(X) = E[X^2] - E[X]^2 = 91/6 - 49/4 ≈ 2.92"),
        (BOXES, "P(N = 2) = sum(P(N = 2 | Box = b) P(Box = b), b in Box) = 25/96"),
        ("P(A_i) = p for i = 1..n; independent A_1..A_n", "P(A_1..A_n) = prod(P(A_i), i = 1..n) = p^n"),
        (WEATHER, "distribution(W) = {sun: P(sun), fog: P(fog)} = {sun: 0.75, fog: 0.25}"),
        (WEATHER, "map(W) = sun"),
        (COIN, "distribution(theta | K = 7) ~ Beta(2 + 7, 3 + 3)"),
        (COIN, "density(theta | K = 7) ∝ theta^7 (1 - theta)^3 * theta (1 - theta)^2 = theta^8 (1 - theta)^5"),
        ("X ~ Exponential(2)", "P(X > 1) = integral(2 exp(-2 x), x = 1..oo) = exp(-2) ≈ 0.135"),
        ("", "6 p^2 (1 - p) ∝ p^2 - p^3"),
        ("", "log(6) - log(2) - log(3) = 0"),
    ],
)
def test_any_valid_route_passes(facts, calculation):
    assert summary(marked(facts, calculation)) == "correct"


@pytest.mark.parametrize(
    ("facts", "calculation", "expected"),
    [
        (SCREENING, "P(D | T) > P(T | D)", "wrong 1"),
        (SCREENING, "P(D | T) ∝ P(T | D)", "wrong 1 base-rate-neglect"),
        (SYMBOLS, "P(D | T) = s p / (s + f)", "wrong 1 unweighted-cases"),
        (SYMBOLS, "P(T) = s p + f (1 - p) = f + p (s + f)", "wrong 2"),
        (DICE, "Var(X - Y) = Var(X) - Var(Y) = 0", "wrong 1"),
        (DICE, "E[X (X + Y)] = E[X] E[X + Y]", "wrong 1 assumed-independence"),
        (DICE, "P(X = 6 or Y = 6) = 1/6 + 1/6", "wrong 1 assumed-disjoint"),
        (BOXES, "P(N = 2) = sum(P(N = 2 | Box = b), b in Box)", "wrong 1 unweighted-cases"),
        (BOXES, "E[N] = E[N | red] P(red)", "wrong 1 missing-case"),
        ("P(A_i) = p for i = 1..n; independent A_1..A_n", "P(A_1..A_n) = n p", "wrong 1"),
        (WEATHER, "distribution(W) = {sun: 1}", "wrong 1"),
        (WEATHER, "map(W) = fog", "wrong 1"),
        (COIN, "distribution(theta | K = 7) ~ Beta(9, 13)", "wrong 1"),
        (COIN, "density(theta | K = 7) ∝ theta^7 (1 - theta)^3", "wrong 1 base-rate-neglect"),
        ("", "density(X | Y) = density(Y | X)", "wrong 1 transposed-conditional"),
        ("X ~ Exponential(2)", "P(X > 3 | X > 2) = P(X > 3)", "wrong 1 assumed-independence"),
        ("P(A) = 0.5; P(A) = 0.6", "P(A) = 0.5", "contradiction"),
        ("P(A) = 0.2; P(A and B) = 0.3", "1 + 1 = 2", "contradiction"),
        ("P(B) = 0", "P(A | B) = P(A and B) / P(B)", "undefined"),
        ("", "P(A | B and not B) = 0", "undefined"),
        ("P(A) = 0.5", "P(A) = 0.5 = 1 / (2 P(A) - 1)", "undefined"),
        ("P(A) = 0.5", "P(A) = 0.4 = 1 / (2 P(A) - 1)", "wrong 1 miscopied-given"),
        ("", "P(A | B) = P(A | B) + 0 / (1 - P(not B) - P(B))", "undefined"),
        (SCREENING, "P(D | T) ∝ 99", "unknown"),
        ("", "6 p^2 (1 - p) ∝ p^2", "wrong 1"),
        ("", "9^(9^9) = 1", "unknown"),
    ],
)
def test_verdicts(facts, calculation, expected):
    assert summary(marked(facts, calculation)) == expected


@pytest.mark.parametrize(
    ("facts", "step", "laws"),
    [
        ("", "P(A | B) = P(A and B) / P(B)", ["definition"]),
        ("", "P(A | B, C) = P(B | A, C) P(A | C) / P(B | C)", ["bayes"]),
        ("", "P(A, B, C) = P(A) P(B | A) P(C | A, B)", ["chain"]),
        ("", "P(A and B) = P(A) + P(B) - P(A or B)", ["inclusion-exclusion"]),
        ("", "P(B | A) P(A) = P(A and B)", ["product"]),
        ("", "P(not (A or B)) = P(not A and not B)", ["de-morgan"]),
        ("", "P(A or B) <= P(A) + P(B)", ["union-bound"]),
        ("disjoint A, B", "P(A or B) = P(A) + P(B)", ["addition"]),
        ("independent A, B", "P(A and not B) = P(A) P(not B)", ["independence"]),
        (SCREENING, "P(T) = 0.99 * 0.01 + 0.05 * 0.99", ["total-probability", "given", "complement"]),
        (DICE, "E[X + Y] = E[X] + E[Y]", ["linearity"]),
        # True by the numbers, but no law says so.
        ("P(A) = 0.6; P(B) = 0.5; P(A and B) = 0.3", "P(A and B) = P(A) P(B)", []),
    ],
)
def test_a_good_step_is_labelled_with_its_law(facts, step, laws):
    (finding,) = marked(facts, step).findings
    assert (finding.status, list(finding.laws)) == ("holds", laws)


def test_a_right_answer_by_a_wrong_route_fails():
    verdict = marked(SCREENING, "P(D | T) = P(T | D) = 1/6")
    assert (verdict.first_wrong, verdict.right_result) == (1, True)


def test_a_wrong_step_is_marked_explained_and_corrected():
    verdict = marked(SCREENING, "P(T) = P(T | D) P(D) + P(T | not D) P(not D) = 0.0099 + 0.495 = 0.5049")
    fault = verdict.fault
    assert [finding.status for finding in verdict.findings] == ["holds", "false", "holds"]
    assert list(map(plain, fault.marked)) == ["0.495"]
    assert list(map(constant, fault.values)) == [Fraction("0.0594"), Fraction("0.5049")]
    assert plain(fault.corrected.right) == "0.0099 + 0.0495"
    assert constant(verdict.answer) == Fraction("0.0594")


def test_only_the_wrong_occurrence_of_a_term_is_marked():
    fault = marked(SCREENING, "P(T) = P(T | D) P(D) + P(T | not D) P(D)").fault
    assert list(map(plain, fault.marked)) == ["P(T | not D) P(D)"]
    assert [tuple(map(plain, pair)) for pair in fault.misplaced] == [("P(D)", "P(not D)")]


def test_a_step_that_does_not_follow_has_a_counterexample_that_meets_the_facts():
    verdict = marked("P(A) = 0.5; P(B) = 0.6", "P(A and B) = P(A) P(B)")
    cells = {plain(quantity): constant(value) for quantity, value in verdict.fault.counterexample}
    both, only_a, only_b = (cells.get(f"P({event})", 0) for event in ("A and B", "A and not B", "not A and B"))
    assert verdict.fault.status == "open"
    assert (both + only_a, both + only_b, sum(cells.values())) == (Fraction(1, 2), Fraction(3, 5), 1)
    assert both != Fraction(3, 10)
    assert list(map(constant, verdict.bounds)) == [Fraction(1, 10), Fraction(1, 2)]


def test_an_identity_says_what_it_takes_to_be_defined():
    verdict = marked("P(A) > 0", "P(A | B) = P(B | A) P(A) / P(B)")
    assert list(map(plain, verdict.provided)) == ["P(B) > 0"]


def test_a_later_question_does_not_cite_a_derivation_that_was_never_shown():
    alone = symprob.run(f"{SCREENING}\nfind P(D | T)")[0]
    after = symprob.run(f"{SCREENING}\ncheck P(D | T) = 0.99\nfind P(D | T)")[1]
    assert after.steps == alone.steps


def test_the_quick_values_agree_with_counting():
    random = Random(5)
    for _ in range(40):
        ab, a, b, neither = (random.randint(1, 9) for _ in range(4))
        total = ab + a + b + neither
        true = {
            "P(A)": Fraction(ab + a, total),
            "P(B | A)": Fraction(ab, ab + a),
            "P(A or B)": Fraction(total - neither, total),
            "P(not A | B)": Fraction(b, ab + b),
            "P(not B)": Fraction(a + neither, total),
        }
        facts = [f"{name} = {true[name]}" for name in random.sample(list(true), 4)]
        (part,) = read_problem("\n".join([*facts, *(f"find {name}" for name in true)])).parts
        quick = filled_in(Solver(part.facts).hypotheses)
        assert [quick.value(question.expression) for question in part.questions] == list(true.values())


def test_the_venn_diagram_fixes_just_the_values_that_z3_does():
    random = Random(7)
    events = ["A", "B", "not A", "C", "A and B", "A or B", "not B and C", "exactly 1 of (A, B)"]
    logic = [
        "disjoint A, B",
        "A implies B",
        "partition A, B, C",
        "independent A, B",
        "independent A, B given whether C",
    ]
    logic += ["independent A, not B, C", "independent A, B given C", "independent A, A or B", "independent A, not A"]

    def quantity():
        return random.choice(["P({})", "P({})", "P({} | {})"]).format(*random.sample(events, 2))

    compared = 0
    while compared < 150:
        facts = [f"{quantity()} = {random.choice([0, 1, 2, 2, 3, 3, 4, 6])}/6" for _ in range(random.randint(1, 3))]
        facts += random.sample(logic, random.randint(0, 2))
        (part,) = read_problem("\n".join([*facts, *(f"find {quantity()}" for _ in range(5))])).parts
        models = Models(Solver(part.facts).hypotheses)
        if quick := filled_in(models.hypotheses):
            for question in part.questions:
                possible = models.range(question.expression)
                values = possible.some(2) if possible else []
                assert quick.value(question.expression) == (values[0] if len(values) == 1 else None), (facts, question)
                compared += 1


def test_one_wrong_number_in_a_formula_is_marked_alone():
    facts = "P(D) = 0.02; P(T | D) = 0.9; P(T | not D) = 0.07"
    fault = marked(facts, "P(D | T) = 0.9 * 0.02 / (0.9 * 0.02 + 0.1 * 0.98)").fault
    assert list(map(plain, fault.marked)) == ["0.1"]


def test_a_missing_value_is_explained_in_the_writers_terms():
    fault = marked("X ~ Binomial(10, 0.3)", "P(X >= 2) = 1 - P(X = 1)").fault
    assert plain(fault.corrected.right) == "1 - (P(X = 0) + P(X = 1))"


def test_a_number_is_not_given_as_its_own_true_answer():
    assert marked(SCREENING, "0.99 = P(D | T)").answer is None


@pytest.mark.parametrize("lang", ["en", "ru", "zh"])
def test_a_marked_answer_prints_and_pickles(lang):
    answer = symprob.check("P(D | T) = P(T | D) = 0.99", given=SCREENING)
    assert pickle.loads(pickle.dumps(answer)).mistakes == answer.mistakes
    text = answer.text(lang=lang)
    assert "»P(T | D)«" in text
    assert "1/6" in text
    assert ("wrong" in text) == (lang == "en")


def test_json_has_a_verdict_for_each_relation():
    keys = symprob.check("P(D | T) = P(T | D) = 0.99", given=SCREENING).json()
    assert (keys["status"], keys["first_wrong"], keys["mistakes"]) == ("wrong", 1, ["transposed-conditional"])
    assert [relation["status"] for relation in keys["relations"]] == ["false", "holds"]
    assert keys["answer"] == "1/6"


def test_the_detail_chosen_decides_how_much_is_said():
    answer = symprob.check("P(D | T) = 0.99", given=SCREENING)
    brief, normal, full = (answer.text(detail=detail) for detail in ("brief", "normal", "full"))
    assert "It should read" in normal
    assert "It should read" not in brief
    assert "total probability" in full
    assert "total probability" not in normal


def test_a_correction_is_no_sum_over_every_value():
    fault = marked("X ~ Binomial(10, 0.3)", "E[X^2] = E[X]^2").fault
    assert len(plain(fault.corrected)) < 50


def test_a_wrong_value_for_the_impossible_event_is_marked():
    assert marked("P(S) = 0.5", "P(∅) = 1 / P(S)").first_wrong == 1


def test_with_symbols_an_open_side_has_no_value_and_a_fixed_one_has_its_formula():
    fault = marked("P(A) = p; P(B | A) = 0.3; assume 0 < p < 1", "P(A or B) = P(A and B) + 1").fault
    assert fault.values[0] is None
    assert symprob.check(f"{plain(fault.values[1])} = 0.3 p + 1").status == "correct"
