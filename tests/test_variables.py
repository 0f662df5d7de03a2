"""Exercises on dice, urns, tables and networks. Values come from listing outcomes, or from a book's formula."""

from fractions import Fraction
from itertools import permutations, product
from math import comb

import pytest
import sympy
from msgspec.structs import replace
from reading import part
from tools import command

import symprob
from symprob.answers.certify import certify
from symprob.answers.solver import Solver
from symprob.api.saved import replay
from symprob.kernel.context import Rejected
from symprob.kernel.proof import Proof
from symprob.terms.clock import watcher

DICE = "A, B, C, D ~ iid Uniform{1..6}"
URN = "A, B, C, D ~ draws from {1: 3, 2: 2, 3: 1, 6: 1}"
LOADED = "A, B, C, D ~ iid {1: 1/2, 2: 1/4, 6: 1/4}"
SPACES = {
    DICE: list(product(range(1, 7), repeat=4)),
    URN: list(permutations([1, 1, 1, 2, 2, 3, 6], 4)),
    LOADED: list(product([1, 1, 2, 6], repeat=4)),
    "A, B, C, D ~ draws from {1: 1, 2: 1, 3: 1, 4: 1, 6: 1}": list(permutations([1, 2, 3, 4, 6], 4)),
}
EVENTS = {
    "B = 1": lambda a, b, c, d: b == 1,
    "A + B + C + D >= 12": lambda a, b, c, d: a + b + c + d >= 12,
    "A < B": lambda a, b, c, d: a < b,
    "A = B or C = D": lambda a, b, c, d: a == b or c == d,
    "max(A, B, C) = 2": lambda a, b, c, d: max(a, b, c) == 2,
    "min(A, D) > 1": lambda a, b, c, d: min(a, d) > 1,
    "all different (A, B, C)": lambda a, b, c, d: len({a, b, c}) == 3,
    "at least 2 of (A = 1, B = 1, C = 1, D = 1)": lambda *dice: dice.count(1) >= 2,
    "exactly 1 of (A = 1, B = 1, C = 1) and exactly 1 of (A = 2, B = 2, C = 2)": (
        lambda *dice: dice[:3].count(1) == dice[:3].count(2) == 1
    ),
    "A in {1, 2} and B in {2, 6}": lambda a, b, c, d: a in (1, 2) and b in (2, 6),
    "mod(A B, 2) = 0": lambda a, b, c, d: a * b % 2 == 0,
}
TAIL = Fraction(sum(comb(30, k) * 2 ** (30 - k) for k in range(12, 31)), 3**30)
CHAIN = (
    "P(X_0) = 1/4\nP(X_i | X_(i-1)) = 0.9 for i = 1..{n}\nP(X_i | not X_(i-1)) = 0.2 for i = 1..{n}\nnetwork from facts"
)


def last(text, **options):
    return symprob.run(text, **options)[-1]


def laws(answer):
    return [law for step in answer.steps for law in step.laws]


@pytest.mark.parametrize("facts", SPACES)
def test_events_and_their_conditions_agree_with_listing(facts):
    texts, expected = [], []
    events = list(EVENTS.items())
    for (event, holds), (given, seen) in zip(events, events[3:] + events[:3], strict=True):
        inside = [outcome for outcome in SPACES[facts] if seen(*outcome)]
        texts += f"P({event}) = ?", f"P({event} | {given}) = ?"
        for space in (SPACES[facts], inside):
            expected.append(Fraction(sum(holds(*outcome) for outcome in space), len(space)) if space else "undefined")
    answers = symprob.run("\n".join([facts, *texts]))
    assert [answer.value if answer.status == "value" else answer.status for answer in answers] == expected


@pytest.mark.parametrize("facts", SPACES)
def test_moments_agree_with_listing(facts):
    def mean(function, space=SPACES[facts]):
        return Fraction(sum(function(*outcome) for outcome in space), len(space))

    asked = {
        "E[A + 2 B - 1]": mean(lambda a, b, c, d: a + 2 * b - 1),
        "Var(A - B)": mean(lambda a, b, c, d: (a - b) ** 2) - mean(lambda a, b, c, d: a - b) ** 2,
        "Var(A + B + C + D)": mean(lambda *dice: sum(dice) ** 2) - mean(lambda *dice: sum(dice)) ** 2,
        "Cov(A, A + 3 B)": mean(lambda a, b, c, d: a * (a + 3 * b)) - 4 * mean(lambda a, b, c, d: a) ** 2,
        "E[A | A + B + C = 9]": mean(lambda a, b, c, d: a, [o for o in SPACES[facts] if sum(o[:3]) == 9]),
        "E[max(A, B)]": mean(lambda a, b, c, d: max(a, b)),
        "median(A + B)": sorted(a + b for a, b, _, _ in SPACES[facts])[(len(SPACES[facts]) - 1) // 2],
    }
    answers = symprob.run("\n".join([facts, *(f"find {question}" for question in asked)]))
    assert [answer.value for answer in answers] == list(asked.values())


@pytest.mark.parametrize(
    ("text", "value", "law"),
    [
        ("X ~ Binomial(30, 1/3); P(X >= 12) = ?", TAIL, "binomial"),
        ("X ~ Hypergeometric(52, 4, 5); P(X = 2) = ?", Fraction(6 * comb(48, 3), comb(52, 5)), "hypergeometric"),
        ("X, Y, Z ~ Multinomial(4, 1/2, 1/4, 1/4); P(X = 2, Y = 1, Z = 1) = ?", Fraction(12, 64), "multinomial"),
        ("N ~ Uniform{0..20}; X | N ~ Bernoulli(N/20); P(N = 20 | X = 1) = ?", Fraction(20, 210), "each-case"),
        ("N ~ Uniform{1..3}; K | N ~ Binomial(N, 1/2); find Var(K)", Fraction(3 + 1, 6), "variance-by-cases"),
        ("X ~ {1: c, 2: 2c, 3: 3c}; find E[X]", Fraction(14, 6), "row-total"),
        ("X ~ Binomial(8, p); E[X] = 2; P(X = 0) = ?", Fraction(3, 4) ** 8, "binomial"),
        ("X in {1, 2, 3}; P(X = 1) = 0.2; E[X] = 2.1; find map(X)", 2, "most-probable"),
        ("D ~ {0: 0.2, 1: 0.3, 2: 0.5}; find argmax(E[3 min(D, q) - 2 q], q in {0, 1, 2})", 1, "best-choice"),
        ("D ~ {0: 0.2, 1: 0.4, 5: 0.4}; find argmin(E[2 abs(D - t)], t)", 1, "best-number"),
        ("D ~ {0: 0.2, 1: 0.4, 5: 0.4}; find argmin(E[(D - t)^2], t)", Fraction(12, 5), "least-squares"),
        ("A, B, C, D ~ iid Uniform{1..365}; P(A = B or C = D) = ?", 1 - Fraction(364, 365) ** 2, "equally-likely"),
        (CHAIN.format(n=40) + "\nP(X_40) = ?", Fraction(2, 3) - Fraction(5, 12) * Fraction(7, 10) ** 40, "elimination"),
    ],
)  # fmt: skip
def test_an_exercise_has_its_value_and_its_law(text, value, law):
    answer = last(text)
    assert (answer.value, law in laws(answer)) == (value, True)


@pytest.mark.parametrize(("choice", "best"), [("g", "a"), ("g in {b, c}", "b")])
def test_a_guess_may_be_a_word(choice, best):
    assert str(last(f"Y ~ {{a: 0.5, b: 0.3, c: 0.2}}; find argmin(E[if Y = g then 0 else 1], {choice})").value) == best


def test_a_small_exercise_takes_a_few_lines():
    answer = last(
        "Bag ~ {a: 1/3, b: 2/3}; Ball | a ~ {red: 1/2, blue: 1/2}; Ball | b ~ {red: 1/4, blue: 3/4}; P(a | red) = ?"
    )
    assert (answer.value, laws(answer)[:2]) == (Fraction(1, 2), ["bayes", "total-probability"])
    assert 3 <= len(answer.steps) <= 6


def test_a_case_that_may_be_impossible_is_not_conditioned_on():
    answer = last("Z ~ Bernoulli(p); X | Z = 1 ~ Bernoulli(0.9); X | Z = 0 ~ Bernoulli(0.2); P(X = 1) = ?")
    (p,) = answer.value.free_symbols
    assert sympy.expand(answer.value - (2 + 7 * p) / 10) == 0
    assert "P(Z" not in str(answer).partition("provided")[2]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("X, Y ~ Uniform{1..2}; P(X = Y) = ?", "undetermined"),
        ("X, Y ~ Uniform{1..2}; find E[X Y]", "undetermined"),
        ("X_1..X_9 ~ Uniform{1..6}; P(sum(X_i, i = 1..9) = 30) = ?", "undetermined"),
        ("X ~ Bernoulli(1/2); Y | X ~ Bernoulli(1/2); Z | X ~ Bernoulli(1/2); P(Y = Z) = ?", "undetermined"),
        ("D ~ Uniform{1..3}; B | D < 3 ~ Bernoulli(1/2); B | D = 3 ~ {1: 1}; P(D = 1 | B = 1) = ?", "undetermined"),
        ("X | A ~ Bernoulli(1/2); P(A) = 1/2; P(X = 1) = ?", "undetermined"),
        ("X ~ {1: 0.5, 2: 0.4}; P(X = 1) = ?", "contradiction"),
        ("Y ~ Bernoulli(1/2); X_1..X_30 ~ iid {1: 0.5, 2: 0.4}; P(Y = 1) = ?", "contradiction"),
        ("X ~ Bernoulli(0.3); Y | X ~ Bernoulli(0.5 + 0.1 X); independent X, Y; P(X = 1) = ?", "contradiction"),
        ("X ~ Bernoulli(0.3); P(X = 1) = 0.4; P(X = 0) = ?", "contradiction"),
        ("network A -> B; P(A) = 0; P(B | A) = 0.5; P(B | not A) = 0.5; P(B) = ?", "contradiction"),
        ("X ~ Bernoulli(1/2); Y | X ~ Bernoulli(X/2); P(Y = 1 | do(X = 1)) = ?", "unknown"),
        ("X ~ Uniform{1..6}; find E[X | X > 6]", "undefined"),
        ("X ~ Uniform{-1..1}; find E[factorial(X)]", "undefined"),
        ("find gamma(0)", "undefined"),
        (f"{DICE}; prove Var(A) / 4 > P(abs(A - E[A]) >= 2)", "proved"),
        (f"{DICE}; prove P(A > E[A]) = P(A < E[B])", "proved"),
        (f"{DICE}; prove P(abs(A - E[A]) >= 2) < 1/3", "refuted"),
        ("X ~ Uniform{0..1}; Y | X ~ Bernoulli(1/X); P(Y = 1) = ?", "contradiction"),
        ("X ~ {0: 0, 1: 1}; Y | X ~ Bernoulli(1/X); prove P(Y = 1) = 1", "proved"),
        ("X ~ Uniform{1..3}; median(X) = 2; prove P(X = 1) = 1/3", "proved"),
        ("X ~ Uniform{1..20}; E[X^3] = 210^2 / 20; prove P(X = 1) = 1/20", "proved"),
        (f"{DICE}; prove 0 < P(A > B) < 1/2", "proved"),
        (f"{DICE}; prove P(A > B) = 1/2", "refuted"),
        (f"{DICE}; prove independent A + B = 7, A", "proved"),
        (f"{DICE}; prove independent A + B, A - B", "refuted"),
        ("N ~ Uniform{1..3}; K | N ~ Binomial(N, 1/2); prove Var(K) = E[Var(K | N)] + Var(E[K | N])", "proved"),
    ],
)  # fmt: skip
def test_each_verdict_works_on_variables(text, status):
    assert last(text).status == status


@pytest.mark.parametrize(
    "text, value",
    [
        ("X, Y ~ iid Uniform{0..2}; find E[Y / X | X > Y]", Fraction(0 + 0 + 1, 2) / 3),
        ("X in {0, 1, 2}; E[1 / X | X > 0] = 0.7; P(X = 0) = 1/2; P(X = 1) = ?", Fraction(1, 5)),
        ("X ~ Bernoulli(1/2); find Var((3 X - 1) + X^2)", 4),
        ("X ~ {1: a, 2: b, 3: 0.3}; E[X] = 2; find Var(X)", Fraction(3, 5)),
    ],
)
def test_moments_with_a_divisor_brackets_or_unknowns(text, value):
    assert last(text).value == value


@pytest.mark.parametrize(
    "text, wrong",
    [
        ("X in {0, 1, 2}; E[1 / X] = 0.7; P(X = 0) = ?", ("contradiction", "undetermined")),
        ("X ~ {0: 0, 1: 1}; Y in {0, 1}; prove E[E[Y | X]] = 17", ("proved", "undefined")),
        ("X ~ {0: 0, 1: 1}; Y in {0, 1}; E[E[Y | X]] = 1/2; P(Y = 1) = ?", ("contradiction", "undetermined")),
        ("A ~ {u: 1, v: 0}; B | u ~ Bernoulli(0.3); B in {0, 1}; P(C) = 1/2; network A -> B, C\n"
         "P(C | do(A = v), B = 1) = ?", ("undefined",)),
    ],
)  # fmt: skip
def test_a_value_of_probability_zero_settles_nothing(text, wrong):
    assert last(text).status not in wrong


def test_a_proof_over_every_case_says_that_it_needs_them_all():
    assert last("X in {0, 1}; prove Var(E[X | X]) > 0").provided == ("P(X = 0) > 0", "P(X = 1) > 0")


def test_tied_symbols_give_way_to_the_first_written():
    a, b = sympy.symbols("a b")
    answers = symprob.run("X ~ {1: a, 2: b, 3: 1/2}; P(X = 1) = ?; P(X = 2) = ?; find a")
    assert [answer.value for answer in answers] == [a, sympy.S.Half - a, sympy.S.Half - b]


def test_a_symbol_with_two_solutions_is_undetermined():
    # a + b = 1/2 and a b = 0.2 × 0.3
    answer = last("joint X, Y\n  0 1\n 0 a 0.2\n 1 0.3 b\nend\nindependent X, Y; find b")
    assert (answer.status, set(answer.json()["values"])) == ("undetermined", {"1/5", "3/10"})


@pytest.mark.parametrize(
    "text, value, law",
    [
        ("N ~ Uniform{1..6}; H | N ~ Binomial(N, 1/2); find Cov(N, H)", Fraction(35, 24), "tower"),
        ("A, B, C, D ~ Multinomial(4, 1/4, 1/4, 1/4, 1/4); P(A = 1, C = 2) = ?", Fraction(12 * 2, 4**4), "multinomial"),
        ("X ~ Binomial(30, 1/2); P(abs(X - 15) > 4) = ?",
         Fraction(sum(comb(30, k) for k in range(11)), 2**29), "binomial"),
        (f"{DICE}; find P(A = 6 | A + B + C >= 10) by bayes", Fraction(36 - 3, 135), "bayes"),
        (f"{DICE}; find P(A = 6 | A + B + C >= 10) by definition", Fraction(36 - 3, 135), "equally-likely"),
        ("D ~ Uniform{1..20}; find E[min(D, 5)]", Fraction(1 + 2 + 3 + 4 + 5 * 16, 20), "expectation"),
    ],
)  # fmt: skip
def test_the_law_that_a_book_would_use(text, value, law):
    answer = last(text)
    assert (answer.value, law in laws(answer)) == (value, True)


def test_a_missing_independence_is_named():
    assert "X and Y are independent" in str(last("X, Y ~ Uniform{1..200}; P(X = Y) = ?"))


def test_a_posterior_comes_with_its_bayes_table():
    text = str(last("C ~ {f: 0.8, b: 0.2}; H | f ~ Bernoulli(0.5); H | b ~ Bernoulli(1); find distribution(C | H = 1)"))
    assert ["b", "0.2", "1", "0.2", "1/3"] in [line.split() for line in text.splitlines()]


def test_a_failed_independence_names_the_open_path():
    graph = "network A -> C, B -> C, C -> D, D -> E, B -> F"
    assert "d-separation" in laws(last(f"{graph}; prove independent A, F"))
    answer = last(f"{graph}; prove independent A, F given E")
    assert (answer.status, "A → C ← B → F" in str(answer)) == ("refuted", True)


def test_data_says_which_rows_it_used(tmp_path):
    (tmp_path / "t.csv").write_text("Sex,Smokes,Age\nm,yes,30\nf,,40\nf,no,\nm,no,20\nf,yes,50\n")
    smokes, age, sex = symprob.run('data "t.csv" skip empty\nP(yes | f) = ?\nfind E[Age]\nP(f) = ?', folder=tmp_path)
    assert [smokes.value, age.value, sex.value] == [Fraction(1, 2), 35, Fraction(3, 5)]
    assert ("4 of the 5 rows" in str(smokes), "All 5 rows" in str(sex)) == (True, True)


def test_an_intervention_on_data_adjusts_for_the_parents(tmp_path):
    rows = (
        "small,a,ok,9\nsmall,a,bad,1\nsmall,b,ok,24\nsmall,b,bad,6\nbig,a,ok,20\nbig,a,bad,20\nbig,b,ok,8\nbig,b,bad,12"
    )
    (tmp_path / "t.csv").write_text("Size,Cure,End,N\n" + rows)
    text = 'data "t.csv" weight N\nnetwork Size -> Cure, Size -> End, Cure -> End\nP(ok | do(Cure = a)) = ?'
    assert last(text, folder=tmp_path).value == Fraction(9, 10) * Fraction(40, 100) + Fraction(1, 2) * Fraction(60, 100)


def test_an_intervention_overrides_a_sure_row():
    facts = "X ~ Bernoulli(1/2); Y | X = 0 ~ {0: 1}; Y | X = 1 ~ {1: 1}; network from facts"
    assert last(f"{facts}; find E[Y | X = 1, do(Y = 0)]").value == 0


def test_a_thousand_features_take_one_line():
    rows = "P(F_i | C) = 0.6 for i = 1..1000\nP(F_i | not C) = 0.5 for i = 1..1000"
    answer = last(f"P(C) = 1/2\n{rows}\nindependent F_1..F_1000 given whether C\nP(C | F_1..F_1000) = ?")
    assert (answer.value, len(answer.steps)) == (Fraction(6**1000, 6**1000 + 5**1000), 1)


def test_a_network_too_wide_is_refused_with_its_size():
    pairs = [(i, j) for i in range(26) for j in range(i)]
    rows = [f"S{i}x{j} | R{i}, R{j} ~ Bernoulli(0.1 + 0.3 R{i} R{j})" for i, j in pairs]
    roots = [f"R{i} ~ Bernoulli(1/2)" for i in range(26)]
    answer = last(
        "\n".join([*roots, *rows, "network from facts", f"P({', '.join(f'S{i}x{j} = 1' for i, j in pairs)}) = ?"])
    )
    assert (answer.status, f"a table of {2**26} entries" in str(answer)) == ("unknown", True)


def test_elimination_reports_its_progress():
    reports = []
    token = watcher.set(lambda *report: reports.append(report))
    last(CHAIN.format(n=30) + "\nP(X_30) = ?")
    watcher.reset(token)
    assert ("summing out variables", 29, 30) in reports


def test_a_long_elimination_is_saved_whole_and_replays():
    saved = command("-e", CHAIN.format(n=30) + "\nP(X_0 | X_30) = ?", "-f", "json").stdout
    assert saved.count('"SummedOut"') == 29
    assert replay(saved, False, 30)[0].verdicts[0][0].status == "value"


@pytest.mark.parametrize("fault", ["a lemma left out", "other numbers", "no network"])
def test_the_kernel_refuses_an_elimination_that_does_not_fit_the_facts(fault):
    text = CHAIN.format(n=12) + "\nP(X_12) = ?"
    problem = part(text)
    verdict = Solver(problem.facts).answer(problem.questions[0])
    assert verdict.status == "value"
    if fault == "a lemma left out":
        verdict = replace(verdict, proof=Proof(verdict.proof.chains[1:]))
    else:
        problem = part(
            text.replace("1/4", "1/3") if fault == "other numbers" else text.replace("network from facts", "")
        )
    with pytest.raises(Rejected):
        certify(verdict, next(Solver(problem.facts).engines(problem.questions[0].expression)))


def test_a_variable_with_thousands_of_values_each_with_a_fact():
    chances = [Fraction(1 + value % 97, 100) for value in range(2000)]
    facts = "\n".join(f"P(T | H = {value}) = {chance}" for value, chance in enumerate(chances))
    assert last(f"H ~ Uniform{{0..1999}}\n{facts}\nP(H = 5 | T) = ?").value == chances[5] / sum(chances)


@pytest.mark.parametrize(
    "text, written",
    [("assume a + b = 1/2; find a", "a = 1/2 − b "), ("X ~ Bernoulli(p); find E[exp(t X)]", "= 1 − p + ")],
)
def test_a_formula_ends_as_a_book_writes_it(text, written):
    assert written in str(last(text))


def test_a_density_whose_total_has_no_value_is_not_answered():
    text = "density X, Y = 24 X Y for 0 < X < 1 or 0 < Y < 1 - X; P(Y < X) = ?"
    assert last(text).status in ("unknown", "contradiction")


@pytest.mark.parametrize(
    "text",
    ["assume a + b = 0.7; solve 2.3 - a = 2 for b", "X ~ {1: a, 2: b, 3: 0.3}; solve E[X] = 2 for b"],
)
def test_solving_for_a_symbol_that_is_tied_to_another(text):
    assert last(text).value == Fraction(2, 5)
