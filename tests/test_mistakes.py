"""The catalogue: each entry is a mistake, and is named when it is made, and only then."""

import re
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from homework import SCREENING, marked, summary

from symprob.algebra.evaluate import evaluate, truth
from symprob.answers.solver import Solver
from symprob.kernel.context import Rejected
from symprob.kernel.law import find_law
from symprob.marking.knowledge import Knowledge
from symprob.marking.mistakes import CATALOGUE
from symprob.marking.moves import Moves
from symprob.syntax.reader import read_problem
from symprob.terms.nodes import Event
from symprob.terms.spelling import plain
from symprob.terms.wording import LANGUAGES

PAGE = Path(__file__).parents[1] / "docs" / "mistakes.md"
OVERLAP = "P(A) = 0.4; P(B) = 0.35; P(A and B) = 0.12"
THREE = "partition H1, H2, H3; P(H1) = 0.5; P(H2) = 0.3; P(A | H1) = 0.02; P(A | H2) = 0.03; P(A | H3) = 0.07"
RETEST = (
    "P(D) = 0.1; P(T1 | D) = 0.9; P(T2 | D) = 0.8; P(T1 | not D) = 0.15; P(T2 | not D) = 0.05\n"
    "independent T1, T2 given whether D"
)
PAIR = "P(A) = 0.9; P(B) = 0.8; independent A, B"
PRIZE = "X ~ {0: 0.2, 1: 0.5, 4: 0.3}"
MADE = {
    "transposed-conditional": [
        (SCREENING, "P(D | T) = P(T | D)"),
        (SCREENING, "P(D | T) ≈ 99%"),
        (SCREENING, "P(not D | T) = 1 - P(T | D)"),
        (SCREENING, "P(D and T) = P(D | T) P(D)"),
        (SCREENING, "P(T) = P(D | T) P(D) + P(T | not D) P(not D)"),
        ("", "P(A | B, C) = P(B | A, C)"),
        ("", "P(A | B) = P(A and B) / P(A)"),
    ],
    "joint-for-conditional": [
        (SCREENING, "P(D | T) = P(D and T)"),
        (SCREENING, "P(D | T) = 0.99 * 0.01"),
        (SCREENING, "P(T and D) = P(T | D)"),
        (SCREENING, "P(T | D) P(D) = P(D | T)"),
        ("", "P(A | B, C) = P(A, B | C)"),
    ],
    "assumed-independence": [
        (OVERLAP, "P(A and B) = P(A) P(B)"),
        (OVERLAP, "P(A and not B) = 0.4 * 0.65"),
        (OVERLAP, "P(A or B) = P(A) + P(B) - P(A) P(B)"),
        (OVERLAP, "P(A or B) = 1 - 0.6 * 0.65"),
        (OVERLAP, "P(A) P(B) = P(A and B)"),
        (OVERLAP, "P(A | B) = P(A)"),
        ("", "P(A, B, C) = P(A) P(B | A) P(C | B)"),
        ("", "P(A, B | C) = P(A | C) P(B | C)"),
        ("", "P(A) = P(A or B) - P(B) + P(A) P(B)"),
        (RETEST, "P(T2 | T1) = P(T2)"),
        ("", "P(A | B, C) = P(B | A, C) P(A) / P(B | C)"),
        ("X in {0, 1, 2}; Y in {0, 1}", "E[X Y] = E[X] E[Y]"),
    ],
    "assumed-disjoint": [
        (OVERLAP, "P(A or B) = P(A) + P(B)"),
        (OVERLAP, "P(A or B) = 0.75"),
        (OVERLAP, "P(A) + P(B) - P(A and B) = 0.4 + 0.35"),
        (OVERLAP, "P(not A and not B) = 1 - 0.4 - 0.35"),
        ("", "P(A or B | C) = P(A | C) + P(B | C)"),
        ("", "P(A or B or C) = P(A) + P(B) + P(C)"),
        ("", "1 - P(A) - P(B) = P(not A, not B)"),
        (PAIR, "P(at least 1 of (A, B)) = 0.9 + 0.8"),
        ("P(A_i) = p for i = 1..n; independent A_1..A_n", "P(at least 1 of (A_1..A_n)) = n p"),
    ],
    "complemented-condition": [
        (SCREENING, "P(T | not D) = 1 - P(T | D)"),
        (SCREENING, "P(T) = 0.99 * 0.01 + (1 - 0.99) * (1 - 0.01)"),
        (SCREENING, "P(D | T) = P(T | D) P(D) / (P(T | D) P(D) + (1 - P(T | D)) (1 - P(D)))"),
        ("", "P(A | not B, C) = 1 - P(A | B, C)"),
    ],
    "complemented-joint": [
        (OVERLAP, "P(A and not B) = 1 - P(A and B)"),
        (OVERLAP, "P(A | not B) = (1 - 0.12) / 0.65"),
        (OVERLAP, "P(not A and not B) = 1 - P(A and B)"),
    ],
    "base-rate-neglect": [
        (SCREENING, "P(D | T) = P(T | D) / P(T)"),
        (SCREENING, "P(D | T) = 0.99 / (0.99 + 0.05)"),
        (SCREENING, "odds(D | T) = 0.99 / 0.05"),
        (SCREENING, "P(D | T) / P(not D | T) = P(T | D) / P(T | not D)"),
        (SCREENING, "P(T | D) P(D) / P(T) = P(T | D) / P(T)"),
        (THREE, "P(H3 | A) = 0.07 / (0.02 + 0.03 + 0.07)"),
    ],
    "missing-case": [
        (SCREENING, "P(T) = P(T | D) P(D)"),
        (PRIZE, "E[X] = 0 * 0.2 + 1 * 0.5"),
        (PAIR, "P(exactly 1 of (A, B)) = 0.9 * 0.2"),
        ("X ~ Binomial(10, 0.3)", "P(X >= 2) = 1 - P(X = 1)"),
        ("C1, C2 ~ draws from {red: 5, blue: 3}", "P(C2 = red) = 4/7 * 5/8"),
        (THREE, "P(A) = 0.02 * 0.5 + 0.03 * 0.3"),
        (SCREENING, "P(T | D) P(D) + P(T | not D) P(not D) = 0.99 * 0.01"),
        ("", "P(A | C) = P(A | B, C) P(B | C)"),
    ],
    "unweighted-cases": [
        (SCREENING, "P(T) = P(T | D) + P(T | not D)"),
        (SCREENING, "P(T) = (0.99 + 0.05) / 2"),
        (SCREENING, "P(T | D) P(D) + P(T | not D) P(not D) = 0.99 + 0.05"),
        (SCREENING, "P(D | T) = 0.99 * 0.01 / (0.99 + 0.05)"),
        (THREE, "P(A) = (0.02 + 0.03 + 0.07) / 3"),
        (PRIZE, "E[X] = (0 + 1 + 4) / 3"),
        ("counts Sex, Grade\nA B\nboy 2 8\ngirl 6 14\nend", "P(A) = (2/10 + 6/20) / 2"),
    ],
    "odds-for-probability": [
        (OVERLAP, "P(A) = odds(A)"),
        (SCREENING, "P(D | T) = 0.99 * 0.01 / (0.05 * 0.99)"),
        (OVERLAP, "odds(A or B) = 0.63"),
        ("odds(A) = 1/4", "P(A) = 1/4"),
    ],
    "miscopied-given": [
        (SCREENING, "P(T | D) P(D) = 0.99 * 0.1"),
        (SCREENING, "P(T) = 0.99 * 0.01 + 0.05 * 0.9"),
        (THREE, "P(A | H3) P(H3) = 0.07 * 0.3"),
    ],
    "arithmetic": [("", "0.99 * 0.01 = 0.099"), ("", "1/2 + 1/3 = 2/5"), ("", "0.2 * 0.3 + 0.5 * 0.7 = 0.6 + 0.35")],
    "rounding": [("", "2/3 ≈ 0.66"), (SCREENING, "P(T) = 0.06"), (SCREENING, "P(D | T) ≈ 0.0099 / 0.06")],
}

NAMES = [Event("A"), Event("B"), Event("C")]
WEIGHTS = dict(zip(product((True, False), repeat=3), (2, 3, 5, 7, 11, 13, 17, 23), strict=True))


def counted(term):
    """The value in one small world, by plain counting."""

    def weight(*events):
        outcomes = ((dict(zip(NAMES, values, strict=True)), count) for values, count in WEIGHTS.items())
        return sum(count for outcome, count in outcomes if all(truth(e, outcome.get) for e in events if e))

    return evaluate(term, lambda p: Fraction(weight(p.event, p.given), weight(p.given)))


def quantities_and_moves():
    asked = "P(A | B); P(A | B, C); P(A and not B); P(A, B, C); P(A or B | C); P(A | C); P(B); odds(A | B)"
    (part,) = read_problem("\n".join(f"find {each}" for each in asked.split(";"))).parts
    quantities = [question.expression for question in part.questions]
    return quantities, Moves(Knowledge(Solver(())), *quantities)


def test_the_examples_cover_the_catalogue():
    assert list(MADE) == [mistake.name for mistake in CATALOGUE]


@pytest.mark.parametrize("mistake", [m for m in CATALOGUE if m.ways], ids=lambda mistake: mistake.name)
def test_each_slip_changes_the_value_and_its_correction_does_not(mistake):
    quantities, moves = quantities_and_moves()
    made = [(meant, slip) for meant in quantities for slip in mistake.slips(meant, moves)]
    assert made
    for meant, slip in made:
        assert counted(slip.written) != counted(meant) == counted(slip.right)


@pytest.mark.parametrize(("name", "facts", "step"), [(name, *each) for name in MADE for each in MADE[name]])
def test_each_mistake_is_named_explained_and_corrected(name, facts, step):
    verdict = marked(facts, step)
    assert summary(verdict).split()[:3] == ["wrong", "1", name]
    for language in LANGUAGES:
        assert verdict.fault.mistakes[0].explanation.text(language)
    assert marked(facts, plain(verdict.fault.corrected)).status == "correct"


@pytest.mark.parametrize(
    ("facts", "step"),
    [
        (SCREENING, "P(D | T) = P(T | D) - P(T | not D)"),
        (SCREENING, "P(D | T) = 0.37"),
        (OVERLAP, "P(A or B) = P(A) P(B)"),
        ("", "P(A and B) = P(A)"),
        (PRIZE, "Var(2 X) = 2 Var(X)"),
        ("P(A) = 1/3; P(B) = 1/7; independent A, B", "P(A and B) = 0"),
        (OVERLAP, "P(A and not B) = P(A) - P(B)"),
        # P(C) happens to equal P(B | A), but that is not what was written.
        ("P(A) = 0.5; P(B) = 0.25; P(A and B) = 0.2; P(C) = 0.4", "P(A | B) = P(C)"),
    ],
)
def test_a_mistake_that_does_not_reproduce_the_line_is_not_named(facts, step):
    assert summary(marked(facts, step)) == "wrong 1"


@pytest.mark.parametrize(
    ("step", "names"),
    [
        ("P(D | T) = P(T | D) P(D) / (P(T | not D) P(not D))", ("odds-for-probability", "missing-case")),
        ("P(D | T) = odds(D) P(T | D) / P(T | not D)", ("odds-for-probability",)),
        # The odds of not T given D round to 0.11 too.
        ("P(not T | D) P(D) = 0.11 * 0.02", ("miscopied-given",)),
        ("P(D | T) = 0.9 * 0.02 / (0.9 * 0.02 + 0.07 * 0.89)", ("miscopied-given",)),
        # 0.07 is a given, and no rounding of 0.0686.
        ("P(D | T) = 0.9 * 0.02 / (0.9 * 0.02 + 0.07)", ("joint-for-conditional",)),
        ("integral(2 x^2, x = 0..1) = 1/3", ("arithmetic",)),
    ],
)
def test_a_mistake_that_fits_by_chance_is_not_named(step, names):
    assert marked("P(D) = 0.02; P(T | D) = 0.9; P(T | not D) = 0.07", step).mistakes == names


def test_two_slips_in_one_line_are_both_named():
    verdict = marked(OVERLAP, "P(A and B) / P(A or B) = P(A) P(B) / (P(A) + P(B))")
    assert verdict.mistakes == ("assumed-independence", "assumed-disjoint")


@pytest.mark.parametrize("mistake", CATALOGUE, ids=lambda mistake: mistake.name)
def test_the_kernel_has_no_law_for_a_mistake(mistake):
    assert not hasattr(mistake, "instance")
    if mistake.name != "arithmetic":
        with pytest.raises(Rejected):
            find_law(mistake.name)


def test_the_manual_lists_the_catalogue_with_examples_that_are_named_as_it_says():
    text = PAGE.read_text(encoding="utf-8")
    facts = re.search(r"```prob\n(.*?)```", text, re.DOTALL)[1]
    rows = re.findall(r"^\| `([a-z-]+)` \|.*\| `([^`]+)` \|$", text, re.MULTILINE)
    assert [name for name, _ in rows] == [mistake.name for mistake in CATALOGUE]
    for name, step in rows:
        assert marked(facts, step.replace("\\|", "|")).mistakes == (name,)
    situations = re.findall(r"^\| [A-Z][^|]* \| `([^`]+)` \| ([a-z-]+) \|$", text, re.MULTILINE)
    assert situations
    for step, name in situations:
        assert marked(facts, step.replace("\\|", "|")).mistakes == (name,)
