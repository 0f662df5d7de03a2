"""What the reader refuses: each message points at the place, and gives the readings or what to write."""

import pytest
from reading import part, refused

DECLARED = "X, Y, Z ~ iid Uniform{1..6}; Box ~ {red: 1/4, blue: 3/4}; C1, C2 ~ iid {up: 1/2, down: 1/2}\n"

# The caret stands before the character that the error points at.
CASES = [
    ("P(D) = 1/‸1,000", "`1000`", "`1.000`"),
    ("U ~ Uniform{1..‸1,500}", "`1500`", "`1.500`"),
    ("U ~ Binomial(10, ‸0,5)", "`0.5`", "`0, 5`"),
    ("U ~ Uniform(‸0,5); P(A) = 0,3", "`0.5`", "`0, 5`"),
    ("assume 0<a<‸1,0<b<1", "`1.0`", "`1, 0`"),
    ("U ~ ‸Bernoulli(0,5)", "1 argument", "`0.5`"),
    ("P(X < 1,‸5) = ?", "`1.5`"),
    ("P(A) = 1/‸10 000", "`10000`"),
    ("P(A) = ‸6 1/2", "`6 + 1/2`", "`6 * 1/2`"),
    ("P(A) = 0‸.(72)", "`8/11`"),
    ("P(A) = 0,‸1(6)", "`1/6`"),
    ("P(A) = 1‸/2p", "`1 / (2 * p)`", "`(1 / 2) * p`"),
    ("find P(A) ‸/ P(B) P(C)", "`P(A) / (P(B) * P(C))`", "`(P(A) / P(B)) * P(C)`"),
    ("find 1/2 ÷ 1‸/3", "`(1/2) / (1/3)`"),
    ("find ‸e^-2x", "`e^(-2 x)`", "`e^(-2) * x`"),
    ("find U‸{a:1}", "a number belongs"),
    ("find 3 ‸x 4", "`*`"),
    ("find ‸sin(x)", "`sin * (...)`"),
    ("find ‸var(X)", "`Var`"),
    ("find ‸C(5, 2)", "`binomial`"),
    ("P(A) = 30 ‸percent", "`30%`", "`30 * percent`"),
    ("P(A) = ‸0.3   P(B) = 0.4", "`*`", "`;`"),
    ("P(A + B ‸and C) = ?", "`(A + B) and C`", "`A + (B and C)`"),
    ("P(A or B ‸\\ C) = ?", "`(A or B) \\ C`", "`A or (B \\ C)`"),
    ("P(A + B ‸- C) = ?", "`(A + B) - C`", "`A + (B - C)`"),
    ("P(not A ‸- B) = ?", "`(not A) - B`", "`not (A - B)`"),
    ("P(‸non-smoker) = 0.8", '`"non-smoker"`', "`non - smoker`"),
    ("U in {‸non-smoker, smoker}", '`"non-smoker"`'),
    ("P(‸heavy rain) = 0.8", '`"heavy rain"`', "`heavy and rain`"),
    ("P(A ‸U B) = ?", "`A or B`"),
    ("P(‸A xor B) = ?", "`exactly 1 of (A, B)`"),
    ("P(‸neither A nor B) = ?", "`not A and not B`"),
    ("P(A but ‸not B) = ?", "`A and not B`"),
    ("P(A &‸& B) = ?", "one `&`"),
    ("P(A) =‸< 0.3", "`<=`"),
    ("independent A_1, ‸..., A_3", "`A_1..A_n`"),
    ("‸A and B are independent", "Write `independent A, B`"),
    ("solve ‸independent A, B for x", "`solve P(A and B) = P(A) P(B) for x`"),
    ("‸A ∩ B = ∅", "`disjoint A, B`"),
    ("‸A, B are mutually exclusive", "`disjoint A, B`"),
    ("C = A ∪ ‸B", "`let C = A or B`"),
    ("P(X != Y ‸!= Z) = ?", "`all different (X, Y, Z)`", "`X != Y and Y != Z`"),
    ("P(A | B ‸| C) = ?", "two bars"),
    ("P(‸|X| > 1) = ?", "`abs(x)`"),
    ("P(X = 1 ‸/ Y = 2) = ?", "`X = 1 | Y = 2`"),
    ("P(‸A / X = 2) = ?", "`A | X = 2`"),
    ("P(A) = P(B); P(‸AB) = ?", "`A and B`", '`"AB"`'),
    ("P(Spam) = P(‸spam)", "letter case", '`"spam"`'),
    ("P(A) = P(‸А)", "Cyrillic", "Latin"),
    ("P(A) = e^-2; P(B) = ‸e", "`exp(1)`"),
    ("P(A) = p; ‸p(A | B) = ?", "`P(...)`"),
    ("P(A) = gamma; find ‸gamma(2)", "`gamma * (...)`", "`Γ(...)`"),
    ("P(‸D = 1) = 0.3", "`D in {0, 1}`", "`P(D)`"),
    ("prove E[‸U V] = E[U] E[V]", "`U` is not declared"),
    ("P(Box = ‸green) = ?", "green", "red, blue"),
    ("P(Box = ‸1) = ?", "red, blue"),
    ("find E[‸Box]", "not a number"),
    ("P(‸up) = ?", "`C1 = up`", "`C2 = up`"),
    ("P(‸X) = ?", "`X = 1`"),
    ("‸S = X + Y", "`let`"),
    ("P(A) = 1; ‸A = B", "`implies`"),
    ("let S = if X > 3 then big else small; P(‸big) = ?", "`S = big`"),
    ("P(A) = 3/‸0", "divides by 0"),
    ("P(A) ‸≈ 0.3", "`=`"),
    ("U ~ Normal(0, ‸4)", "`Normal(0, var = 4)`", "`Normal(0, sd = 4)`"),
    ("U ~ Gamma(2, ‸3)", "`Gamma(2, rate = 3)`", "`Gamma(2, scale = 3)`"),
    ("U ~ ‸binomial(2, 0.5)", "`Binomial`"),
    ("U ~ {a: 1/2, ‸a: 1/2}", "twice"),
    ("U, V ~ draws from ‸{a: 1}", "at least 2"),
    ("density U = ‸2 u for 0 < U < 1", "in `U`"),
    ("P((X, Y, Z) = ‸(1, 2)) = ?", "3 values"),
    ("let A = B; let B = ‸A; P(A) = ?", "itself"),
    ("network ‸A -> B, B -> C, C -> A", "A -> B -> C -> A"),
    ("‸indepndent A, B", "`independent`"),
    ("independent ‸A or B", "commas"),
    ("‸P(A) 0.3", "`P(A) = 0.5`"),
    ("P(A) =‸", "a name or a number"),
    ("P(‸) = ?", "empty"),
    ("P‸(A = 0.3", "`)`"),
    ("P(A‸] = 0.3", "`)`"),
    ('P(‸"rain) = 0.3', "never closed"),
    ("P(A) = ‸½", "`1/2`"),
    ("P(A ‸\\cap B) = ?", "`and`"),
    ("P(A_1, ‸..., A_n) = ?", "`A_1..A_n`"),
    ("P(‸or) = 0.3", '`"or"`'),
    ("‸= 0.3", "`check`"),
    ("find P(A) by ‸bays", "`bayes`"),
    ("‸show tree", "question above"),
    ("solve P(A) = 1/2 for ‸f", "nowhere else"),
    ("‸counts A, B; x y; u 1 2", "`end`"),
    ("counts A, B; x y; ‸u 1; end", "2 numbers"),
    ("counts A, B; x ‸Total; u 1 1; end", "totals"),
    ('data ‸"a.csv"', "`folder=`"),
    ("part a; part ‸a", "already"),
    ("‸U_1..U_X ~ iid Bernoulli(1/2)", "random number", "`U_1..U_oo`"),
    ("P(A ‸U B) = ?", "`A or B`"),
    ("find ‸do(X)", "after the bar"),
    ("P(A / B | ‸C) = ?", "both mean given"),
    ("find ‸sum(x)", "needs a range"),
    ("find integral(x, x in ‸{1, 2})", "between two ends"),
    ("find diff(x^2, ‸pi)", "is a symbol"),
    ("find 2‸²ⁿ", "with `^`"),
    ('P(‸"") = ?', "empty"),
    ("independent ‸A_3..A_1", "empty"),
    ("independent ‸A_1..B_3", "differ only in their index"),
    ("independent ‸A..B", "no index"),
    ("P((X, Y) = ‸(1, 2, 3)) = ?", "2 values", "3"),
    ("P(Box = ‸1) = ?", "no value `1`", "red, blue"),
    ("P(‸red in {1} = 2) = ?", "cannot be chained"),
    ("U ~ ‸{1..3: 1/2, 4: 1/2}", "Write the range out"),
    ("U_1, U_2 ~ iid draws from ‸{a: 1, b: 2}", "not `iid`"),
    ("U ~ draws from ‸{a: -1, b: 2}", "negative"),
    ("U ~ Beta(a = 1, ‸a = 2)", "twice"),
    ("check ‸P(A)", "needs a calculation"),
    ("check P(A) ‸in {1, 2}", "cannot stand in a calculation"),
    ("find ‸p(A); find p", "`P(A)`", "`p * A`"),
    ("counts ‸U, V, W; a 1; end", "one variable for its rows"),
    ("counts U; a 1; b ‸-1; end", "negative"),
    ("‸counts U; a 0; b 0; end", "every cell"),
    ("counts U; a 1; ‸a 2; end", "two rows"),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_refusal(case):
    marked, *pieces = case
    line = marked.replace("‸", "")
    error = refused(DECLARED + line)
    assert (error.line, error.column, error.source) == (2, marked.index("‸") + 1, line)
    assert all(piece in error.message for piece in pieces), error.message


@pytest.mark.parametrize(
    "text",
    [
        "partition A, B, AB, O; P(AB) = ?",
        'P(A) = P(B); P("AB") = ?',
        "P(Lab) = P(A); P(LabA) = ?",
        "partition AA, Aa, aa; P(Aa | aa) = ?",
        "P(A) = rate; find 2 rate",
        "find 2 lambda",
        "find e^(-λ)λ^2",
        "P(A) < 0,5 < P(B); P(A) = ?",
        "P(A) = s; find s(1 - t)",
        "X ~ Uniform(1,100); P(X > 5) = ?",
        "P(A) = 2 P(B) = 0.4; P(A) = ?",
        "P(A) = p\npart a\nP(B) = q; find q",
        "part a\nP(A) = p\npart b\np(A) = ?",
    ],
)
def test_near_misses_are_accepted(text):
    assert len(part(text).questions) == 1


DOUBLING = "let S_0 = p; let S_i = S_(i-1) + S_(i-1) for i = 1..60; find S_60"


@pytest.mark.parametrize(
    "text",
    [
        "X ~ Uniform{1..10^12}",
        "X ~ Uniform{1..9^9^9^9}",
        "independent X_1..X_1000000000",
        "P(A_i) = 0 for i = 1..10^9",
        "find 1e999999999",
        "find " + "(" * 100_000 + "1" + ")" * 100_000,
        "find " + "-" * 5000 + "1",
        "find " + "2^" * 5000 + "1",
        "find 1" + " / 2" * 5000,
        "P(" + "not " * 5000 + "A) = ?",
        "let S_0 = p; let S_i = S_(i-1) + 1 for i = 1..2000; find S_2000",
        DOUBLING,
        "network A_1..A_9999 -> B_1..B_9999",
        "P(A) = 1\n" * 400 + "".join(f"part {name}\n" for name in range(400)),
        "#" * 1_000_001,
    ],
    ids=lambda text: text[:30],
)
def test_past_a_limit(text):
    assert "limit" in refused(text).message


def test_below_the_limits():
    assert len(part("find " + " + ".join(["p"] * 10_000)).questions[0].expression.terms) == 10_000
    assert part("find 1" + "0" * 100_000).questions[0].expression.value == 10**100_000


def test_a_binary_file():
    assert "not UTF-8 text" in refused("%PDF\n\0\x01").message
