"""The terms that the reader builds."""

import pickle
from fractions import Fraction

import pytest
from reading import asked, implied, part, stated

from symprob.syntax.reader import read_problem
from symprob.terms import nodes as t
from symprob.terms import statements as s
from symprob.terms.problem import Check, Find, Notation, Prove, Solve
from symprob.terms.spelling import plain

A, B, C = map(t.Event, "ABC")
X, Y = map(t.Variable, "XY")
p, n, i = map(t.Symbol, "pni")
DICE = "X, Y ~ iid Uniform{1..6}; W in {sun, fog}; "


def whole(value):
    return t.Number(Fraction(value))


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("P(A | B, C)", t.Probability(A, t.And((B, C)))),
        ("P(not A and B or C, A)", t.Probability(t.And((t.Or((t.And((t.Not(A), B)), C)), A)))),
        ("P(not X = 1)", t.Probability(t.Not(t.Relation(X, "=", whole(1))))),
        ("P(1 < X <= Y)", t.Probability(t.And((t.Relation(whole(1), "<", X), t.Relation(X, "<=", Y))))),
        ("P(sun)", t.Probability(t.Relation(t.Variable("W"), "=", t.Label("sun")))),
        ("P(X in {2..4})", t.Probability(t.Relation(X, "in", t.Span(whole(2), whole(4))))),
        ("P(X > p)", t.Probability(t.Relation(X, ">", p))),
        ("P(Ω | ∅)", t.Probability(t.And(()), t.Or(()))),
        ("P(at most 1 of (A, B))", t.Probability(t.Count("at most", whole(1), (A, B)))),
        ("P(all different (X, Y))", t.Probability(t.AllDifferent((X, Y)))),
        ("P(A | do(B))", t.Probability(A, t.Do(B))),
        ("P(A_1..A_n)", t.Probability(t.And((t.Run(t.Event("A", whole(1)), t.Event("A", n)),)))),
        ("0,95", t.Number(Fraction(19, 20), "0,95")),
        ("2.5 %", t.Number(Fraction(1, 40), "2.5%")),
        ("1e-6", t.Number(Fraction(1, 10**6), "1e-6")),
        ("-p^2", t.Negative(t.Power(p, whole(2)))),
        ("2^3^p", t.Power(whole(2), t.Power(whole(3), p))),
        ("1/2 p", t.Product((t.Ratio(whole(1), whole(2)), p))),
        ("n p / 2 / 3", t.Ratio(t.Ratio(t.Product((n, p)), whole(2)), whole(3))),
        ("p (1 - p)^2", t.Product((p, t.Power(t.Sum((whole(1), t.Negative(p))), whole(2))))),
        ("e^pi", t.Power(t.Constant("e"), t.Constant("pi"))),
        ("e + E", t.Sum((t.Symbol("e"), t.Symbol("E")))),
        ("E[X | Y]", t.Statistic("E", (X,), Y)),
        ("quantile(X | A, 1)", t.Statistic("quantile", (X, whole(1)), A)),
        ("sum(P(A_i), i = 1..n)", t.Iterated("sum", t.Probability(t.Event("A", i)), i, t.Span(whole(1), n))),
        ("sum(i, i in X)", t.Iterated("sum", i, i, X)),
        ("if p < 1 then p else 1", t.If(t.Relation(p, "<", whole(1)), p, whole(1))),
    ],
)
def test_expressions(text, term):
    assert asked(f"{DICE}find {text}") == term


@pytest.mark.parametrize(
    ("clean", "others"),
    [
        (
            "P(A | B)",
            "Pr[A｜B]; Prob{A ∣ B}; ℙ(A given B); Р(A / B); p(A|B); P_B(A); P_{B}(A); P (A GIVEN B); Ｐ（Ａ｜Ｂ）",
        ),
        ("P(not A)", "P(~A); P(¬A); P(!A); P(A'); P(A’); P(A^c); P(A^{c}); P(Aᶜ); P(Ā); P(A\u0304); P(NOT A)"),
        ("P(A and B)", "P(A & B); P(A∩B); P(A ∧ B); P(A, B); P(A，B); P(A And B)"),
        ("P(A or B)", "P(A ∪ B); P(A∨B); P(A + B)"),
        ("P(A and not B)", "P(A \\ B); P(A - B); P(A-B); P(A − B); P(A, B̄)"),
        ("P(A and B | not C)", "P(A and B / not C); P(A, B / C̄); P_C̄(A, B)"),
        ("P(A_1, A_2, A_3)", "P(A_1..A_3); P(A₁, A₂, A₃); P(A_(2 - 1)..A_{3})"),
        ("P(X = 1, Y = 2)", "P(X == 1, Y == 2); P((X, Y) = (1,2)); P(X=1,Y=2)"),
        ("P(X != 1, X <= 4)", "P(X ≠ 1, X ≤ 4)"),
        ("P(W = sun)", 'P(sun); P("sun"); P(W = "sun")'),
        ("2 * p^2", "2 p²; 2p**2; 2 × p^2; 2·p^{2}"),
        ("10^(-3) / factorial(4)", "10⁻³ ÷ 4!; 10^−3 / 4!"),
        ("E[X]", "E(X); E [X]; 𝔼[X]"),
        ("gamma * (1 - gamma) * beta * (1 - beta)", "gamma (1 - gamma) beta(1 - beta)"),
    ],
)
def test_spellings_agree(clean, others):
    for other in others.split("; "):
        assert asked(f"{DICE}find {other}") == asked(f"{DICE}find {clean}"), other


def test_a_file_as_people_type_it():
    typed = "\ufeff\tP (A)\u00a0= 3 %.  # a note\r\n\r\nP(B|A)＝0.5。\rP(A,B) = ?;\n"
    assert read_problem(typed) == read_problem("P(A) = 3%\n\nP(B | A) = 0.5\nP(A, B) = ?")


@pytest.mark.parametrize(
    "name", ["Data", "End", "Normal", "part", "check", "density", "counts", "If", "notice", "वर्षा"]
)
def test_only_operator_words_are_reserved(name):
    event = t.Event(name)
    assert stated(f"{name} implies A; A implies {name}; P({name} | A) = 1") == [
        s.Implies(event, A),
        s.Implies(A, event),
        t.Relation(t.Probability(event, A), "=", whole(1)),
    ]
    assert stated(f"{name} ~ Bernoulli(p)") == [s.Distributed((t.Variable(name),), t.Family("Bernoulli", (p,)))]


def test_a_quoted_name_keeps_its_text():
    assert asked('P("（a） #1; or" | “b c”) = ?') == t.Probability(t.Event("（a） #1; or"), t.Event("b c"))
    assert asked(r'P("é \"（x）\" \\ \y") = ?') == t.Probability(t.Event(r'é "（x）" \ \y'))


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ("assume n integer", t.Relation(n, "in", t.Constant("integers"))),
        ("pairwise independent A, B, C", s.Independent((A, B, C), pairwise=True)),
        ("independent ~A, B given C", s.Independent((t.Not(A), B), C)),
        ("independent A, B given X", s.Independent((A, B), whether=(X,))),
        ("independent X, {Y, A} given whether B, C", s.Independent((X, t.Values((Y, A))), whether=(B, C))),
        ("disjoint A, B", s.Disjoint((A, B))),
        ("partition A, X = 1", s.Partition((A, t.Relation(X, "=", whole(1))))),
        ("let S = X + Y", s.Let(t.Named("S", t.Sum((X, Y))))),
        ("P(A) = 1; let S = A + B", s.Let(t.Named("S", t.Or((A, B))))),
        (
            "A_i implies B for i = 1..oo",
            s.ForEach(s.Implies(t.Event("A", i), B), i, t.Span(whole(1), t.Constant("oo"))),
        ),
        ("Z | X, A ~ Poisson(X)", s.Distributed((t.Variable("Z"),), t.Family("Poisson", (X,)), (X,), A)),
        ("Z ~ Poisson(X)", s.Distributed((t.Variable("Z"),), t.Family("Poisson", (X,)), (X,))),
        ("X, Y ~ draws from {a: 2}", s.Distributed((X, Y), t.Draws(t.Weights((t.Label("a"),), (whole(2),))))),
        ("network C -> B, A -> C", s.Network((A, C, B), ((), (A,), (C,)))),
        ("P(A | B, C) = 1; P(B | C) = 1; network from facts", s.Network((X, Y, C, B, A), ((), (), (), (C,), (B, C)))),
    ],
)
def test_facts(text, statement):
    assert stated(DICE + text)[-1] == statement


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("P(A_i | A_(i-1)) = i for i = 1..2", "P(A_1 | A_0) = 1; P(A_2 | A_1) = 2"),
        ("P(A_i_j) = 0 for i = 1..2, j = i..2", "P(A_1_1) = 0; P(A_1_2) = 0; P(A_2_2) = 0"),
        ("let n = 2; independent A_1..A_n", "let n = 2; independent A_1, A_2"),
        ("P(A) = 0,3, P(B) = 0,5", "P(A) = 0,3; P(B) = 0,5"),
        ("assume a, b > 0", "assume a > 0; assume b > 0"),
        ("X, Y ~ Bernoulli(p)", "X ~ Bernoulli(p); Y ~ Bernoulli(p)"),
        ("X ~ Binomial(p = 0.5, n = 3)", "X ~ Binomial(3,0.5)"),
        ("X ~ Normal(0, sd = s)", "X ~ Normal(0, s^2)"),
        ("X ~ Gamma(2, scale = s)", "X ~ Gamma(shape = 2, rate = 1/s)"),
        ("X ~ Exponential(mean = 3)", "X ~ Exponential(1/3)"),
        ("X ~ {a: 1/2,\n  b: 1/2}", "X ~ {a: 1/2, b: 1/2}"),
        ("network A -> B -> {C, D}", "network A -> B, B -> C,\n B -> D"),
        ("network A_(i-1) -> A_i for i = 1..2", "network A_0 -> A_1, A_1 -> A_2"),
        ("density(X) = 2 X for 0 < X < 1", "density X = 2 X for 0 < X < 1"),
    ],
)
def test_short_forms(short, long):
    assert stated(short) == stated(long)


def test_a_density_with_a_parameter_that_has_no_prior():
    theta = t.Variable("theta")
    assert stated("density X | theta, A propto X^theta for X < 1") == [
        s.Density((X,), t.Power(X, theta), t.Relation(X, "<", whole(1)), (theta,), A, proportional=True)
    ]


def test_a_table():
    (table,) = stated('joint X, Y\n   -1  "a b"\n 0  0,1  1/4\n u  (1 - p)  5 %\nend')
    assert (table.kind, table.variables) == ("joint", (X, Y))
    assert table.rows == ((0, -1), (0, "a b"), ("u", -1), ("u", "a b"))
    assert list(map(plain, table.weights)) == ["0.1", "1/4", "1 - p", "5%"]


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("K ~ Binomial(n, p); P(K = k) = ?", "assume n integer; n >= 0; p >= 0; p <= 1; assume k integer"),
        ("X ~ Uniform(a, b); P(X = x) = ?", "a < b"),
        ("X ~ Normal(m, sd = s)", "s > 0"),
        ("X ~ Uniform{1..n}; Y ~ Poisson(0)", "assume n integer; n >= 1"),
        ("X ~ Bernoulli(3/2)", "3/2 <= 1"),
        ("X ~ Beta(1, 2); K | X ~ Bernoulli(X)", ""),
        ("partition B_1..B_k; P(B_j) = ?", "assume k integer; k >= 1; assume j integer"),
        ("X_i ~ Poisson(m_i) for i = 1..n", "assume n integer; m_i > 0 for i = 1..n"),
    ],
)
def test_implied_conditions(text, conditions):
    assert implied(text) == stated(conditions)


def test_questions():
    one, chance = whole(1), t.Probability(A)
    text = "P(A) = ? by table\nshow tree\nfind P(A) in terms of p\nsolve P(A) = p for p\nprove independent A, B\n"
    assert part(text + "check P(A) = p\n\n  ~= 1").questions == (
        Find(chance, "table", line=1, shows=("table", "tree")),
        Find(chance, in_terms_of=(p,), line=3),
        Solve(t.Relation(chance, "=", p), (p,), line=4),
        Prove(s.Independent((A, B)), line=5),
        Check((t.Relation(chance, "=", p), t.Relation(p, "≈", one)), (6, 8), line=6),
    )


def test_names_are_typed_in_each_part_whichever_line_declares_them():
    common, first, second = read_problem("P(sun) = 1\npart a\nP(sun) = ?\nW in {sun, fog}\npart (b):\nP(sun) = ?").parts
    assert (common.name, first.name, second.name) == ("", "a", "(b)")
    assert (first.inherited, len(first.facts), len(second.facts)) == (1, 2, 1)
    assert first.questions[0].expression.event == t.Relation(t.Variable("W"), "=", t.Label("sun"))
    assert first.facts[0].statement.left == first.questions[0].expression
    assert second.questions[0].expression.event == t.Event("sun")


def test_a_bare_parameter_in_a_calculation_is_a_point():
    (check,) = part("p ~ Beta(1, 1); check P(A | p) = p").questions
    assert check.relations == (t.Relation(t.Probability(A, t.Variable("p")), "=", p),)


def test_a_calculation_may_end_in_any_kind_of_answer():
    text = "check map(W) = sun = {sun, 1}; check distribution(W) = {sun: 1}; check distribution(X) ~ Bernoulli(p)"
    sun, one = t.Label("sun"), whole(1)
    ends = [relation.right for check in part(DICE + text).questions for relation in check.relations]
    assert ends == [sun, t.Values((sun, one)), t.Weights((sun,), (one,)), t.Family("Bernoulli", (p,))]


def test_notation():
    assert read_problem("P(A' ∩ B') = 0,5; P(not A ∪ B) = ?").notation == Notation("'", "∩", "∪", decimal_comma=True)
    assert read_problem("P(A) = 0.5").notation == Notation()


def test_a_problem_pickles():
    problem = read_problem(DICE + "let S = X + Y; find E[S | sun]")
    assert pickle.loads(pickle.dumps(problem)) == problem
