"""Exercises on events, with answers worked by hand, and the shape of their derivations."""

import pytest
from sympy import Rational, Symbol, simplify, sqrt

import symprob

MEDICAL = "P(D) = 1%; P(T | D) = 0.99; P(T | not D) = 0.05"
TWO_TESTS = "P(H) = p; P(A | H) = P(B | H) = 0.9; P(A | ~H) = P(B | ~H) = 0.1; independent A, B given whether H"
a, b, e, f, p, s, x, y = map(Symbol, "abefpsxy")


def laws(answer):
    return [law for step in answer.steps for law in step.laws]


def test_the_medical_test_reads_as_in_a_book():
    assert [step.rhs for step in symprob.derive("P(D | T)", MEDICAL).steps] == [
        "P(T | D) P(D) / P(T)",
        "P(T | D) P(D) / (P(T | D) P(D) + P(T | not D) P(not D))",
        "0.99 * 1% / (0.99 * 1% + 0.05 * (1 - 1%))",
        "0.0099 / 0.0594",
        "1/6",
    ]


def test_each_level_of_detail_has_more_lines():
    lengths = [len(symprob.derive("P(D | T)", MEDICAL, detail=level).steps) for level in ("brief", "normal", "full")]
    assert lengths == [3, 5, 6]


@pytest.mark.parametrize(
    ("given", "question", "value", "law"),
    [
        ("P(A) = 0.5; P(B) = 0.4; P(A and B) = 0.1", "P(not A and not B)", Rational(1, 5), "inclusion-exclusion"),
        ("P(A) = 0.5; P(B | A) = 0.4; P(C | A, B) = 0.1", "P(A, B, C)", Rational(1, 50), "chain"),
        ("P(E) = 0.3; P(E | H) = 0.9; P(E | not H) = 0.1", "P(H)", Rational(1, 4), "combination"),
        ("P(A | B) = 0.3; P(B | A) = 0.4; P(A or B) = 0.58", "P(A and B)", Rational(3, 25), "combination"),
        ("P(A or B) = 2 P(A and B); P(A) = 0.4; P(B) = 0.5", "P(A | B)", Rational(3, 5), "combination"),
        ("P(C) = 0.2; P(S | C) = 3 P(S | not C); P(S) > 0", "P(C | S)", Rational(3, 7), "algebra"),
        ("independent A, B; P(A) = P(B); P(A and B) = 1/2", "P(A or B)", sqrt(2) - Rational(1, 2), "root"),
        ("independent A, B; P(A) = P(B) = p; P(A or B) = 0.75", "p", Rational(1, 2), "root"),
        ("partition A, B, C; P(A) = x; P(B) = 2 x; P(C) = 3 x", "P(A or B)", Rational(1, 2), "combination"),
        ("P(A) = 0.5; P(B) = 0.5; P(A or B) >= 1", "P(A and B)", 0, "squeeze"),
        ("partition A, B, C; P(A) = P(B) = 1/2; P(E | A) = 0.2; P(E | B) = 0.6", "P(E)", Rational(2, 5), "null"),
        ("pairwise independent A, B, C; P(A) = P(B) = P(C) = 1/2; P(A, B, C) = 0", "P(A or B or C)", 0.75, "given"),
        ("independent A_1..A_5; P(A_i) = 1/2 for i = 1..5", "P(exactly 2 of (A_1..A_5))", Rational(5, 16), "trials"),
        ("independent A, B, C; P(A) = 0.5; P(B) = 0.6; P(C) = 0.7", "P(at least 2 of (A, B, C))", "13/20", "addition"),
        ("odds(H) = 1/4; P(E | H) = 0.8; P(E | not H) = 0.1", "P(H | E) by odds", Rational(2, 3), "bayes-odds"),
        (MEDICAL, "P(D | T) by definition", Rational(1, 6), "definition"),
        ("P(E) = e; P(E | H) = s; P(E | not H) = f", "P(H)", (e - f) / (s - f), "combination"),
        ("P(A | B) = x; P(A and B) = y", "P(B)", y / x, "given"),
        ("P(A) = p; P(not A) = q", "P(not A)", 1 - p, "complement"),
        ("independent A, B; P(A) = a; P(B) = b", "P(A | A or B)", a / (a + b - a * b), "independence"),
        ("P(A) = 3/n; P(B | A) = 2/(n - 1); P(A, B) = 1/5", "n", 6, "allowed-root"),
        ("P(W) = x; P(F) = p; P(W | F) = 1; P(W | not F) = 1 - x", "x", 1 / (2 - p), "combination"),
        ("P(H) = p; P(E | H) = s; P(E | not H) = f; P(E) = e", "p in terms of e, s, f", (e - f) / (s - f), "given"),
        ("independent A, B, C; P(A) = P(B) = P(C) = p; P(A or B or C) = 1/2", "(1 - p)^6", "1/4", "any-of"),
        ("A implies B; P(A) = 0.2; P(B) = 0.5", "P(A | B)", "2/5", "definition"),
        (TWO_TESTS, "P(H | A, not B) by odds", p, "bayes-odds"),
    ],
)
def test_values(given, question, value, law):
    answer = symprob.derive(question, given)
    assert simplify(answer.value - (Rational(value) if isinstance(value, str | float) else value)) == 0
    assert law in laws(answer)


def test_a_root_with_no_closed_form_is_named():
    answer = symprob.derive("P(A)", "independent A, B, C; P(A) = P(B) = P(C); P(at least 2 of (A, B, C)) = 0.9")
    root = float(answer.value)
    assert 0 < root < 1
    assert 3 * root**2 - 2 * root**3 == pytest.approx(0.9)
    assert "root" in laws(answer)


def test_a_symbol_with_two_solutions_is_undetermined():
    answer = symprob.derive("p", "independent A, B; P(A) = p; P(B) = q; P(A, B) = 1/6; P(not A, not B) = 1/3")
    assert (answer.status, answer.lower, answer.upper) == ("undetermined", Rational(1, 3), Rational(1, 2))


def test_a_chain_of_days_finds_each_day_once():
    given = "P(R_0) = 1/2; P(R_i | R_(i-1)) = 0.7 for i = 1..4; P(R_i | not R_(i-1)) = 0.4 for i = 1..4"
    answer = symprob.derive("P(R_4)", given)
    assert answer.value == Rational(4, 7) - Rational(3, 10) ** 4 / 14
    assert laws(answer).count("total-probability") == 4


def test_a_formula_that_takes_solving():
    answer = symprob.derive("P(B) in terms of P(A), P(A | B), P(A | not B)")
    values = {"P(A | not B)": "0.1", "P(A | B)": "0.9", "P(A)": "0.3"}
    given = "; ".join(f"{quantity} = {value}" for quantity, value in values.items())
    assert symprob.derive(answer.steps[-1].rhs, given).value == Rational(1, 4)


def test_quantities_that_do_not_suffice_for_a_formula():
    assert symprob.derive("P(A | B) in terms of P(A), P(B)").status == "undetermined"


def test_conditions_are_put_in_the_symbols():
    assert "x != 0" in symprob.derive("P(B)", "P(A | B) = x; P(A and B) = y").provided
    assert "0 <= x <= 1" in symprob.derive("P(A and not B)", "P(A) = a; P(B) = b; P(A | B) = x").provided


def test_infinite_odds_are_not_blamed_on_conditioning():
    assert "The question needs P(¬A) > 0" in symprob.derive("odds(A)", "P(A) = 1").text()


def test_disjoint_events_are_shown_not_to_be_independent():
    answer = symprob.derive("P(A)", "disjoint A and B; independent(A, B); P(A) = 0.3; P(B) = 0.2")
    assert answer.status == "contradiction"
    assert answer.steps[-1].rhs == "0"


def test_three_events_that_overfill_the_space():
    answer = symprob.derive("P(A)", "P(A) = P(B) = P(C) = 0.5; P(A, B) = P(A, C) = P(B, C) = 0.1")
    assert (answer.status, answer.steps[-1].rhs) == ("contradiction", "1.2")
    assert len(answer.steps) <= 5


def test_a_partition_with_nothing_left_for_its_last_case():
    answer = symprob.derive("P(A)", "partition A, B, C; P(A) = 0.5; P(B) = 0.6")
    assert (answer.steps[0].lhs, answer.steps[-1].rhs) == ("P(C)", "-0.1")


def test_an_irrational_boundary_has_its_decimal():
    (answer,) = symprob.run("assume n integer; solve 1 - 0.7^n >= 0.95 for n")
    assert "≈ 8.399" in answer.text()


def test_two_unknowns_that_a_symbol_leaves_open():
    assert symprob.derive("P(B or not A)", "P(A | B or A) = p; P(A | B) = 5/7").status == "undetermined"


@pytest.mark.parametrize(
    "given",
    [
        "independent A, B; P(A) = p; P(not B | B) = q",
        "P(not A) = p; P(not A) = 11/21; P(not A | B) = q; P(B | A) = 1/2",
    ],
)
def test_no_value_comes_of_dividing_by_a_symbol_that_the_facts_make_zero(given):
    assert symprob.derive("P(B | not B or A or C)", given).status == "undetermined"


def test_a_closed_form_is_not_expanded():
    answer = symprob.derive("P(D | T)", "P(D) = p; P(T | D) = s; P(T | not D) = f")
    assert answer.steps[-1].rhs.replace(" * ", " ") == "s p / (s p + f (1 - p))"


def test_a_formula_in_chosen_terms():
    answer = symprob.derive("P(H | E) in terms of P(E | H), P(E | not H), P(H)")
    assert answer.steps[-1].rhs == "P(E | H) P(H) / (P(E | H) P(H) + P(E | not H) (1 - P(H)))"
    assert laws(answer)[:2] == ["bayes", "total-probability"]


def test_a_later_question_cites_an_earlier_answer():
    _, second = symprob.run(f"{MEDICAL}; P(T) = ?; P(D | T) = ?")
    assert "lemma" in laws(second)
    assert second.value == Rational(1, 6)


def test_an_earlier_answer_is_not_cited_where_its_condition_may_fail():
    _, second = symprob.run("independent A, B; P(A) = 0.3; P(B) = b; P(A | B) = ?; P(A and B) = ?")
    assert second.value == 3 * b / 10
    assert not any("P(B)" in condition for condition in second.provided)


def test_a_case_that_may_be_impossible_is_not_conditioned_on():
    answer = symprob.derive("P(A or B)", "independent A, B; P(A) = a; P(B) = b")
    assert not any("|" in step.rhs for step in answer.steps)


@pytest.mark.parametrize(
    ("given", "last"),
    [
        ("P(A) = 0.2; P(A and B) = 0.3", "-0.1"),
        ("partition A, B, C; P(A) = P(B) = P(C) = 0.333", "0.999"),
        ("P(A) = 0.6; P(B) = 0.7; disjoint A, B", "1.3"),
        ("P(A) = 1.2", "1.2"),
    ],
)
def test_a_contradiction_is_derived(given, last):
    answer = symprob.derive("P(A)", given)
    assert (answer.status, answer.steps[-1].rhs) == ("contradiction", last)


def test_a_contradiction_among_inequalities_is_derived():
    answer = symprob.derive("P(A)", "P(A | C) < P(B | C); P(A | not C) < P(B | not C); P(A) > P(B)")
    assert answer.status == "contradiction"
    assert "total-probability" in laws(answer)


def test_an_undefined_question_shows_its_condition_to_be_null():
    answer = symprob.derive("P(C | A and B)", "P(A) = 0.3; P(B) = 0.4; P(A or B) = 0.7")
    assert answer.status == "undefined"
    assert (answer.steps[0].lhs, answer.steps[-1].rhs) == ("P(A and B)", "0")


@pytest.mark.parametrize("size", [3, 5, 8, 10])
def test_naive_bayes_of_any_size_has_steps(size):
    given = f"P(C) = 1/2; P(F_i | C) = 2/3 for i = 1..{size}; P(F_i | not C) = 1/3 for i = 1..{size}"
    answer = symprob.derive(f"P(C | F_1..F_{size})", f"{given}; independent F_1..F_{size} given whether C")
    assert answer.value == Rational(2**size, 2**size + 1)
    assert "solver" not in laws(answer)


@pytest.mark.parametrize("asked", [(1,), (2, 5)])
def test_hundreds_of_hypotheses(asked):
    weights = {i: i % 7 + 1 for i in range(1, 401)}
    total = sum(weights.values())
    facts = [f"P(H_{i}) = {weight}/{total}; P(E | H_{i}) = {i % 101}%" for i, weight in weights.items()]
    joint = {i: weight * (100 - i % 101) for i, weight in weights.items()}
    question = f"P({' or '.join(f'H_{i}' for i in asked)} | not E)"
    answer = symprob.derive(question, "\n".join(["partition H_1..H_400", *facts]))
    assert answer.value == Rational(sum(joint[i] for i in asked), sum(joint.values()))


def test_a_fact_with_no_probability_in_it_is_no_move():
    assert symprob.derive("P(X = 1)", "X in {0, 1, 2}; E[X] = 1; E[X^2] = 1.5").value == Rational(1, 2)


def test_two_clues_under_a_dozen_hypotheses():
    given = """partition H_1..H_12; independent E, F given whether H_1..H_12
    P(H_i) = 1/12 for i = 1..12; P(E | H_i) = 1/(i + 1) for i = 1..12; P(F | H_i) = 1/(i + 2) for i = 1..12"""
    joint = [Rational(1, i + 1) * (1 - Rational(1, i + 2)) for i in range(1, 13)]
    assert symprob.derive("P(H_1 | E, not F)", given).value == joint[0] / sum(joint)
