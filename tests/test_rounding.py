"""The rules of rounding, sentence by sentence."""

import re
from pathlib import Path

import pytest
from homework import SCREENING, marked, summary

from symprob.cli import main

THIRDS = "P(A) = 1/3; P(B) = 1/7; independent A, B"


@pytest.mark.parametrize(
    ("calculation", "expected"),
    [
        ("1/6 ≈ 0.167", "correct"),
        ("1/6 ≈ 0.2", "correct"),
        ("1/6 ≈ 17%", "correct"),
        ("1/6 ≈ 16,7%", "correct"),
        ("1/6 ≈ 0.166", "wrong 1 rounding"),
        ("1/6 ≈ 0.170", "wrong 1 rounding arithmetic"),
        ("1/6 ≈ 0.169", "wrong 1 arithmetic"),
        ("1/8 ≈ 0.13", "correct"),
        ("1/8 ≈ 0.12", "correct"),
        ("0.12499999999999999999999 ≈ 0.13", "wrong 1 rounding"),
        ("100/3 ≈ 33", "correct"),
        ("-1/6 ≈ -0.17", "correct"),
        ("-1/6 ≈ -0.16", "wrong 1 rounding"),
        ("1/6000 ≈ 1.7e-4", "correct"),
        ("1/6000 ≈ 1.67 * 10^(-4)", "correct"),
        ("1/6000 ≈ 2 * 10^(-4)", "correct"),
        ("1/6000 ≈ 1.66 * 10^(-4)", "wrong 1 rounding"),
        ("2^(-99) ≈ 1.58e-30", "correct"),
        ("2^(-99) ≈ 3.16e-30", "wrong 1 arithmetic"),
        ("13/14 ≈ 0.928", "wrong 1 rounding"),
        ("1 - exp(-2) ≈ 0.865", "correct"),
        ("1 - exp(-2) ≈ 0.864", "wrong 1 rounding"),
        ("Phi(1.96) ≈ 0.975", "correct"),
    ],
)
def test_approximately_holds_within_half_a_unit_of_the_last_digit(calculation, expected):
    assert summary(marked("", calculation)) == expected


@pytest.mark.parametrize(
    ("calculation", "expected"),
    [
        ("1/6 = 0.17", "rounded"),
        ("1/6 = 16.7%", "rounded"),
        ("1/60 = 0.017", "rounded"),
        ("1/6 = 0.2", "wrong 1 rounding"),
        ("1/60 = 0.02", "wrong 1 rounding"),
        ("1/6 = 0.16", "wrong 1 rounding"),
        ("1/4 = 0.250", "correct"),
        ("sqrt(2) = 1.41", "rounded"),
        ("2^(-99) = 2^(-98)", "wrong 1 arithmetic"),
        ("1 + 10^(-40) = 1", "wrong 1 rounding"),
        ("1/3 = 333/1000", "wrong 1 arithmetic"),
    ],
)
def test_an_equals_sign_may_stand_for_a_right_rounding_to_two_digits(calculation, expected):
    assert summary(marked("", calculation)) == expected


@pytest.mark.parametrize(
    ("calculation", "expected"),
    [
        ("1/3 ≈ 0.33 = 1/3", "wrong 2 arithmetic"),
        ("0.33 * 4 ≈ 1.33", "wrong 1 arithmetic"),
        ("1/6 ≈ 0.17 ≈ 0.167", "wrong 2 arithmetic"),
        ("0.167 ≈ 1/6", "correct"),
    ],
)
def test_the_left_side_is_taken_as_written(calculation, expected):
    assert summary(marked("", calculation)) == expected


@pytest.mark.parametrize(
    ("facts", "calculation", "expected"),
    [
        (THIRDS, "P(A) P(B) ≈ 0.33 * 0.14", "correct"),
        (THIRDS, "P(A) P(B) = 0.33 * 0.14", "rounded"),
        (THIRDS, "P(A) + P(B) ≈ 33% + 14%", "correct"),
        (THIRDS, "1 - P(A) ≈ 1 - 0.33", "correct"),
        (THIRDS, "P(A) P(B) ≈ 0.3 * (1/7)", "wrong 1 rounding"),  # One significant digit.
        ("", "0.33 + 1/3 ≈ 0.33 + 0.33", "wrong 1"),  # Not new.
        ("P(A) = 1/3; P(B) = 0.33", "2 P(A) ≈ 2 * 0.33", "wrong 1"),  # A given.
        ("", "0.5 * 0.7 + 0.006 * 0.3 = 0.35 + 0.002", "wrong 1"),  # 0.35 is exactly what it replaces.
        ("", "0.05 * 0.7 + 0.06 * 0.3 = 0.035 + 0.019", "wrong 1 arithmetic"),
        (SCREENING, "P(D | T) = 0.0099 / 0.0596", "wrong 1"),
        ("", "0.9 * 0.02 + 0.07 * 0.98 ≈ 0.017 + 0.069", "correct"),  # 0.0866 is between 0.085 and 0.087.
        ("", "0.9 * 0.02 + 0.07 * 0.98 ≈ 0.016 + 0.069", "wrong 1 arithmetic"),
        (THIRDS, "P(A) P(B) ≈ 0.34 * 0.14", "correct"),  # 1/21 is between 0.335 * 0.135 and 0.345 * 0.145.
        (THIRDS, "P(A) P(B) ≈ 0.36 * 0.14", "wrong 1"),
        ("P(A) = 0.33", "2 * sqrt(0.45) ≈ 2 * 0.67", "correct"),  # The complement of a given is no given.
        ("P(D) = 0.02; P(T | D) = 0.9; P(T | not D) = 0.07", "P(T) = 0.89 * 0.02 + 0.07 * 0.98", "wrong 1 miscopied"),
        ("X ~ {0: 0.2, 1: 0.5, 4: 0.3}", "Var(X) = 5.3 - 2.88", "wrong 1"),
        ("", "0.551 * 0.95 / (0.551 * 0.95 + 0.312 * 0.95) ≈ 0.55 / 0.86", "correct"),
        ("", "0.551 * 0.95 / (0.863 * 0.95) ≈ 0.55 / 0.86", "correct"),
        ("", "0.1 ≈ 1 / (0.33 - 0.3301)", "wrong 1"),  # No divisor within the slack is anywhere near 10.
        ("P(A) = p", "P(A) / 3 ≈ 0.333 p", "correct"),
        ("P(A) = p", "P(A) / 3 ≈ 0.35 p", "wrong 1"),
    ],
)
def test_slack_inside_a_formula(facts, calculation, expected):
    assert summary(marked(facts, calculation)).startswith(expected)


@pytest.mark.parametrize(
    ("calculation", "expected"),
    [
        ("P(D | T) ≈ 0.0099 / 0.059 ≈ 0.17", "correct"),
        ("P(D | T) ≈ 0.0099 / 0.059 ≈ 0.168", "rounded"),
        ("P(D | T) ≈ 0.0099 / 0.059 ≈ 0.1678", "wrong 2 rounding"),
        ("P(D | T) ≈ 0.0099 / 0.059 ≈ 0.1678 = 16.78%", "wrong 2 rounding"),
        ("P(D | T) ≈ 0.0099 / 0.059 ≈ 0.1678 ≈ 17%", "correct"),
        ("P(D | T) ≈ 0.2 = 20%", "correct"),
        ("0.1449 ≈ 0.145 ≈ 0.15", "rounded"),
    ],
)
def test_drift_of_the_result(calculation, expected):
    assert summary(marked(SCREENING, calculation)) == expected


def test_a_rounded_result_is_carried_into_the_next_check():
    later = "P(D | T) = P(T | D) P(D) / P(T) ≈ 0.0099 / 0.06 ≈ 0.17"
    assert summary(marked(SCREENING, later)) == "wrong 2 rounding"
    assert summary(marked(SCREENING, "P(T) ≈ 0.06", later)) == "correct"
    assert summary(marked(SCREENING, "P(T) ≈ 0.06", later.replace("≈ 0.0099", "= 0.0099"))) == "rounded"


def test_the_complement_of_a_carried_result_may_stand_beside_it():
    later = "P(A) P(B) + P(not A) / 2 ≈ 0.3 / 7 + 0.7 / 2"
    assert [marked(THIRDS, *first, later).status for first in ((), ("P(A) ≈ 0.3",))] == ["wrong", "correct"]


def test_a_result_that_drifted_is_carried_too():
    first, later = "P(D | T) ≈ 0.0099 / 0.059 ≈ 0.168", "P(not D | T) = 1 - P(D | T) ≈ 1 - 0.168 = 0.832"
    assert summary(marked(SCREENING, later)).startswith("wrong 2")
    assert summary(marked(SCREENING, first, later)) == "rounded"


def test_carrying_excuses_neither_a_wrong_result_nor_a_restated_one():
    verdict = marked(SCREENING, "P(T) = 0.07", "P(D | T) = P(T | D) P(D) / P(T) = 0.0099 / 0.07")
    assert (verdict.first_wrong, verdict.fault.carried) == (2, True)
    assert not marked(SCREENING, "P(D | T) = P(T | D) P(D) / P(T) = 0.0099 / 0.07").fault.carried
    assert summary(marked(SCREENING, "P(T) ≈ 0.06", "P(T) = 0.06")) == "wrong 1 rounding"


def test_only_a_rounded_chain_fails_under_strict():
    for calculation, lenient, strict in [("1/6 ≈ 0.17", True, True), ("1/6 = 0.17", True, False)]:
        assert marked("", calculation).passes is lenient
        assert marked("", calculation, strict=True).passes is strict


def test_an_inequality_has_no_slack():
    assert summary(marked(THIRDS, "P(A) <= 0.33")) == "wrong 1"
    assert summary(marked(THIRDS, "P(A and B) <= P(A) = 1/3 ≈ 0.33")) == "correct"


def test_a_range_of_values_may_round_to_one_number():
    assert summary(marked("0.349 < P(A) < 0.351", "P(A) ≈ 0.35")) == "correct"
    verdict = marked("0.34 < P(A) < 0.351", "P(A) ≈ 0.35")
    assert (verdict.status, verdict.fault.status) == ("wrong", "open")


def test_the_tables_in_the_manual_are_true():
    text = (Path(__file__).parents[1] / "docs" / "checking.md").read_text(encoding="utf-8").replace("\\|", "｜")
    roundings = re.findall(r"^\| `([^`]+)` \| (correct|rounded|wrong) \|", text, re.MULTILINE)
    kinds = re.findall(r"^\| [^|`]+ \| `([^`]*)check ([^`]+)` \|$", text, re.MULTILINE)
    assert roundings and kinds
    assert [(step, marked("", step).status) for step, _ in roundings] == roundings
    assert {marked(facts, step).status for facts, step in kinds} == {"correct"}


@pytest.mark.parametrize(
    ("calculation", "right"),
    [
        ("2/3 ≈ 66%", "67%"),
        ("-2/3 ≈ -0.666", "-0.667"),
        ("200/3 ≈ 66", "67"),
        ("2^(-99) ≈ 1.57e-30", "1.58 * 10^(-30)"),
    ],
)
def test_a_correction_is_rounded_as_the_slip_was(calculation, right):
    corrected = marked("", calculation).fault.corrected
    assert corrected == marked("", f"{calculation.split('≈')[0]} ≈ {right}").findings[0].relation


def test_strict_changes_the_exit_status(capsys):
    assert [main([*flags, "-e", "check 1/6 = 0.17"]) for flags in ([], ["--strict"])] == [0, 1]
    assert "does not pass" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("facts", "calculation", "status"),
    [
        ("P(A) = 0.334; P(B) = 0.326", "P(A) / P(B) ≈ 0.33 / 0.33", "correct"),
        ("P(A) = 0.334; P(B) = 0.326", "P(A) - P(B) = 0.33 - 0.33", "rounded"),
        ("P(A) = 0.336; P(B) = 0.326", "P(A) / P(B) ≈ 0.33 / 0.33", "wrong"),
        ("P(A) = 0.5004", "P(A) P(not A) ≈ 0.500 * (1 - 0.500)", "correct"),
        ("P(A) = 0.5006", "P(A) P(not A) ≈ 0.500 * (1 - 0.500)", "wrong"),
    ],
)
def test_right_roundings_pass_when_one_decimal_stands_in_several_places(facts, calculation, status):
    assert marked(facts, calculation).status == status
