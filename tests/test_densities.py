"""Textbook exercises on densities. Each expected value is worked by hand or is a standard result."""

import pytest
import sympy
from sympy import Rational as R
from sympy import exp, log, oo, pi, sqrt

import symprob
from symprob.derivation.densities.quantities import Derivation
from symprob.derivation.densities.working import Working
from symprob.derivation.writing import cited
from symprob.kernel.check import check
from symprob.kernel.context import Rejected
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.proof import Step
from symprob.syntax.reader import read_problem

a, b, k, m, n, p, s, t, x, y = sympy.symbols("a b k m n p s t x y")
SQUARE = "density X, Y = X + Y for 0 < X < 1, 0 < Y < 1"
UNIFORMS = "X, Y, Z ~ iid Uniform(0, 1)"
NORMALS = "X, Y ~ iid Normal(0, 1)"
COIN = "theta ~ Beta(a, b); K | theta ~ Binomial(n, theta); assume 0 < k < n"
NESTED = "X ~ Uniform(0, 1); Y | X ~ Uniform(0, X)"
CHAIN = "A ~ Normal(0, 1); B | A ~ Normal(A, 1); C | B ~ Normal(B, 1)"
MIXTURE = "C ~ {low: 1/4, high: 3/4}; N | C = low ~ Poisson(1); N | C = high ~ Poisson(2)"


def last(text):
    return symprob.run(text, timeout=60)[-1]


def plain(value):
    return value.xreplace({symbol: sympy.Symbol(symbol.name) for symbol in value.free_symbols})


SAMPLE = "X_1..X_n ~ iid Normal(m, sd = s)"
SPREAD = "X_1..X_4 | mu, v ~ iid Normal(mu, var = v)"
TRINOMIAL = "N1, N2, N3 | p, q ~ Multinomial(10, p, q, 1 - p - q)"

POISSONS = "X ~ Poisson(a); Y ~ Poisson(b); independent X, Y"
TWO_RATES = "Y ~ {1: 1/4, 2: 3/4}; X | Y = 1 ~ Exponential(1); X | Y = 2 ~ Exponential(3)"
CUBE = "density X, Y, Z = 1 + (2 X - 1) (2 Y - 1) (2 Z - 1) for 0 < X < 1, 0 < Y < 1, 0 < Z < 1"
NO_MEAN = "X ~ Pareto(1/2, 1); Y ~ Normal(1, 1); independent X, Y"
X, Y = sympy.symbols("X Y")

VALUES = [
    (POISSONS, "E[X | X + Y]", a * (X + Y) / (a + b)),
    ("X, Y ~ iid Geometric(1/2)", "Var(X | X + Y)", ((X + Y - 1) ** 2 - 1) / 12),
    ("X ~ Uniform(0, 3)", "E[X | floor(X)]", sympy.floor(X) + R(1, 2)),
    ("Y ~ {0.5: 1/4, 1.5: 3/4}; X | Y ~ Exponential(Y)", "E[E[X^3 | Y]]", 48 * R(1, 4) + R(16, 9) * R(3, 4)),
    ("U_1..U_n ~ iid Uniform(0, 1)", "Cov(min(U_1..U_n), max(U_1..U_n))", 1 / ((n + 1) ** 2 * (n + 2))),
    ("X_1..X_n | t ~ iid Uniform(0, t)", "E[mle(t | X_1..X_n) | t]", n * t / (n + 1)),
    ("X_1..X_3 | r ~ iid Poisson(r)", "mle(exp(-r) | X_1..X_3 = (1, 2, 3))", exp(-2)),
    (NESTED, "E[median(Y | X)]", R(1, 4)),
    ("X ~ Poisson(2.5)", "argmax(P(X = k), k)", 2),
    (TWO_RATES, "E[E[X | Y]]", R(1, 2)),
    ("Y ~ {0.5: 1/4, 1.5: 1/2, 2.5: 1/4}; X ~ Poisson(2)", "median(Y)", R(3, 2)),
    ("X ~ Pareto(3/2, 1); Y | X ~ Uniform(X, X + 1)", "Var(Y - X)", R(1, 12)),
    (CUBE + "; pairwise independent X, Y, Z", "E[X]", R(1, 2)),
    ("X ~ Normal(0, 1)", "E[exp(X^2)]", oo),
    ("X ~ Normal(0, 1)", "E[exp(t X^2)]^2", 1 / (1 - 2 * t)),
    ("X ~ Normal(0, 1)", "P(X > 0, log(X) > 0) + P(X < 1)", 1),
    ("density X, Y ∝ exp(-(X^2 - X Y + Y^2))", "Cov(X, Y)", R(1, 3)),
    ("X ~ Gamma(a, rate = 1); Y ~ Gamma(b, rate = 1); independent X, Y", "E[X/(X + Y)]", a / (a + b)),
    ("X_1..X_n ~ iid Exponential(m)", "E[X_1 | sum(X_i, i = 1..n) = s]", s / n),
    ("X_1..X_n ~ iid Normal(m, 1)", "Cov(X_1, mean(X_1..X_n))", 1 / n),
    ("X_1..X_n ~ iid Exponential(m); assume t > 0", "P(max(X_1..X_n) < t)", (1 - exp(-m * t)) ** n),
    ("X_1..X_4 ~ iid Normal(3, 2^2)", "P(sum((X_i - 3)^2, i = 1..4) > 8)", 2 * exp(-1)),
    ("X | t ~ {0: t, 1: 2 t, 2: 1 - 3 t}", "mle(t | X = 1)", R(1, 3)),
    ("density X | t = (1 + t X)/2 for -1 < X < 1", "mle(t | X = 0.5)", 1),
    ("density X = (1 + t X)/2 for -1 < X < 1", "argmax(E[X], t)", 1),
    ("X ~ Exponential(1)", "argmin(E[exp(t X)] exp(-3 t), t, 0 < t < 1)", R(2, 3)),
    ("X ~ Uniform{1..6}", "argmin(E[(X - a)^2], a, a <= 2)", 2),
    ("X ~ Normal(10, 2^2)", "argmax(E[2 min(X, q) - q], q)", 10),
    ("X ~ Exponential(mean = 10); let Y = min(X, 5)", "E[X | Y = 5]", 15),
    ("X ~ Uniform(0, 1000)", "P(X < 100 | max(X - 250, 0) = 0)", R(2, 5)),
    ("X ~ Uniform(0, 10)", "E[X | min(X, 5) = 3]", 3),
    ("X, Y | L ~ iid Exponential(L)", "mle(L | X = 2, min(Y, 5) = 5)", R(1, 7)),
    ("X ~ Exponential(mean = 10)", "quantile(min(X, 12), 0.9)", 12),
    ("X ~ Exponential(mean = 10)", "median(max(X - 20, 0))", 0),
    ("X ~ Exponential(1)", "E[floor(X)]", 1 / (exp(1) - 1)),
    ("X ~ Uniform(0, 3.5)", "E[X - floor(X)]", R(13, 28)),
    ("X ~ Uniform(0, 10)", "E[X | floor(X) = 3]", R(7, 2)),
    ("X ~ Geometric(1/3)", "P(mod(X, 2) = 0)", R(2, 5)),
    (SAMPLE, "E[sum(X_i^2, i = 1..n)]", n * (m**2 + s**2)),
    (SAMPLE, "E[sum((X_i - mean(X_1..X_n))^2, i = 1..n)]", (n - 1) * s**2),
    (SAMPLE, "Var(sum((X_i - m)^2, i = 1..n))", 2 * n * s**4),
    ("U_1..U_n ~ iid Uniform(0, 1)", "E[max(U_1..U_n) - min(U_1..U_n)]", (n - 1) / (n + 1)),
    ("X ~ Exponential(2)", "E[-log(density(X))]", 1 - log(2)),
    ("density X ∝ (3 - 2 X + X^2)^(-3) for -oo < X < oo", "E[X]", 1),
    ("X_1..X_4 | mu, s ~ iid Normal(mu, s^2)", "mle(s | X_1..X_4 = (1, 2, 4, 9))", sqrt(R(19, 2))),
    ("X_1..X_n ~ iid Poisson(m)", "E[sum((X_i - mean(X_1..X_n))^2, i = 1..n)]", (n - 1) * m),
    (NORMALS, "E[sqrt(X^2 + Y^2)]", sqrt(pi / 2)),
    ("X ~ Exponential(1); Y ~ Exponential(2); independent X, Y", "E[X | X = min(X, Y)]", R(1, 3)),
    ("t ~ Uniform(0, 1); X | t ~ Uniform(0, t)", "E[map(t | X)]", R(1, 4)),
    ("X ~ Exponential(1)", "E[-floor(-X)]", 1 / (1 - exp(-1))),
    ("t ~ Beta(1/2, 1/2); K | t ~ Binomial(1, t)", "density(t = 1/2 | K = 1)", 2 / pi),
    (
        "density mu, v ∝ 1/v for -oo < mu < oo, v > 0; " + SPREAD,
        "E[mu | X_1..X_4 = (1, 2, 4, 9)]",
        4,
    ),
    ("X_1..X_n ~ iid Uniform(0, t)", "E[(2 mean(X_1..X_n) - t)^2]", t**2 / (3 * n)),
    (TRINOMIAL, "mle(p | N1 = 3, N2 = 5, N3 = 2)", R(3, 10)),
    (SQUARE, "E[X Y]", R(1, 3)),
    (SQUARE, "P(X < 1/2 | Y = 1/2)", R(3, 8)),
    (SQUARE, "median(X)", (sqrt(5) - 1) / 2),
    (SQUARE, "argmin(E[(X - a)^2], a)", R(7, 12)),
    ("density X, Y = c for abs(X) + abs(Y) < 1", "Var(X)", R(1, 6)),
    ("density X, Y = exp(-Y)/Y for 0 < X < Y", "E[X]", R(1, 2)),
    ("density X, Y = 1/pi for X^2 + Y^2 < 1", "P(X > 0, Y > 0)", R(1, 4)),
    ("density X = a + b X^2 for 0 < X < 1; E[X] = 3/5", "b", R(6, 5)),
    ("density X = X/8 for 0 < X < c", "c", 4),
    ("density X ∝ (1 + X)^(-4) for X > 0", "P(X < 1)", R(7, 8)),
    ("density X = 3 X^2/2 for -1 < X < 1", "map(X)", sympy.FiniteSet(-1, 1)),
    ("T ~ Exponential(r); median(T) = 4", "P(T > 8)", R(1, 4)),
    ("X ~ Exponential(mean = 10)", "E[max(X - 5, 0)]", 10 * exp(-R(1, 2))),
    ("X ~ Exponential(2)", "E[1/X]", oo),
    ("X ~ Uniform(0, 2)", "argmax(E[3 min(X, q) - q], q)", R(4, 3)),
    ("X ~ Normal(m, sd = s)", "E[exp(t X)]", exp(m * t + s**2 * t**2 / 2)),
    ("X ~ Exponential(a); Y ~ Exponential(b); independent X, Y", "P(X < Y)", a / (a + b)),
    ("X ~ Normal(1, 1); Y ~ Exponential(2)", "E[X + 3 Y]", R(5, 2)),
    ("X ~ Uniform(0, 1); Y ~ Uniform(2, 3)", "P(X < Y)", 1),
    (UNIFORMS, "P(X + Y + Z < 1)", R(1, 6)),
    (UNIFORMS, "P(Y^2 > 4 X Z)", R(5, 36) + log(2) / 6),
    (UNIFORMS, "E[max(X, Y, Z)]", R(3, 4)),
    (NORMALS, "E[max(X, Y)]", 1 / sqrt(pi)),
    (NESTED, "E[X | Y = 1/2]", 1 / (2 * log(2))),
    (NESTED, "Var(E[Y | X]) + E[Var(Y | X)]", R(7, 144)),
    (CHAIN, "Var(C)", 3),
    (CHAIN + "; network A -> B, B -> C", "E[A | C = 3]", 1),
    (MIXTURE, "P(C = low | N = 0)", 1 / (1 + 3 * exp(-1))),
    (MIXTURE, "Var(N)", R(31, 16)),
    ("odds(A) = 3; X | A ~ Exponential(1); X | not A ~ Exponential(2)", "P(A | X = 1)", 3 / (3 + 2 * exp(-1))),
    ("q ~ {0.2: 1/2, 0.6: 1/2}; X | q ~ Geometric(q)", "mle(q | X = 2)", R(3, 5)),
    ("D ~ Uniform{1..6}; X | D ~ Uniform(0, D)", "P(D = 6 | X = 4.5)", R(5, 11)),
    ("X, Y ~ iid Geometric(1/3)", "P(X < Y)", R(2, 5)),
    ("X ~ Poisson(3)", "map(X)", sympy.FiniteSet(2, 3)),
    ("X ~ Poisson(3)", "median(X)", 3),
    ("N ~ Poisson(1); Y ~ Uniform(0, 1); independent N, Y", "P(N Y = 0)", exp(-1)),
    ("X_1..X_n ~ iid {-1: 1/2, 1: 1/2}", "Var(sum(X_i, i = 1..n))", n),
    ("X ~ Binomial(n, p)", "P(X >= 1)", 1 - (1 - p) ** n),
    (COIN, "E[theta | K = k]", (a + k) / (a + b + n)),
    (COIN, "mle(theta | K = k)", k / n),
    ("X_1..X_n | r ~ iid Exponential(r)", "mle(r | mean(X_1..X_n) = m)", 1 / m),
    ("X_1..X_3 | m, v ~ iid Normal(m, var = v)", "mle(v | X_1..X_3 = (1, 2, 6))", R(14, 3)),
    ("X_1..X_3 | t ~ iid Uniform(0, t)", "mle(t | X_1..X_3 = (2, 5, 3))", 5),
    ("X_1..X_3 | m ~ iid Laplace(m, 1)", "mle(m | X_1..X_3 = (1, 7, 2))", 2),
    ("w ~ Laplace(0, 1/2); Y | w ~ Normal(w, 1)", "map(w | Y = -5)", -3),
    ("w ~ Laplace(0, 1/2); Y | w ~ Normal(w, 1)", "map(w | Y = 1)", 0),
    ("density r ∝ 1/r for r > 0; X, Y | r ~ iid Exponential(r)", "P(Y > 1 | X = 1)", R(1, 2)),
]


@pytest.mark.parametrize(("facts", "asked", "expected"), VALUES)
def test_value(facts, asked, expected):
    value = plain(last(f"{facts}; find {asked}").value)
    assert value == expected or sympy.simplify(value - expected) == 0


FAMILIES = [
    (COIN, "theta | K = k", "Beta", [a + k, b + n - k]),
    ("r ~ Gamma(a, rate = b); X_1..X_n | r ~ iid Poisson(r)", "r | sum(X_i, i = 1..n) = s", "Gamma", [a + s, b + n]),
    ("v ~ InverseGamma(3, 2); X, Y | v ~ iid Normal(0, var = v)", "v | X = 1, Y = 2", "InverseGamma", [4, R(9, 2)]),
    ("t ~ Pareto(2, 1); X, Y | t ~ iid Uniform(0, t)", "t | X = 2, Y = 5", "Pareto", [4, 5]),
    (
        "p, q, r ~ Dirichlet(1, 2, 3); A, B, C | p, q, r ~ Multinomial(4, p, q, r)",
        "p, q, r | A = 3, B = 0, C = 1",
        "Dirichlet",
        [4, 2, 4],
    ),
    ("X ~ Poisson(a); Y ~ Poisson(b); independent X, Y", "X | X + Y = n", "Binomial", [n, a / (a + b)]),
    ("X, Y ~ iid Exponential(2)", "X/(X + Y)", "Uniform", [0, 1]),
    ("X ~ Laplace(0, 1)", "2 X", "Laplace", [0, 2]),
    ("X_1..X_n ~ iid Bernoulli(a)", "sum(X_i, i = 1..n)", "Binomial", [n, a]),
    (NORMALS, "X^2", "Gamma", [R(1, 2), R(1, 2)]),
    (NORMALS, "X | X + Y = 2", "Normal", [1, R(1, 2)]),
]


@pytest.mark.parametrize(("facts", "asked", "family", "parameters"), FAMILIES)
def test_family(facts, asked, family, parameters):
    found = last(f"{facts}; find distribution({asked})").json()
    assert found["family"] == family
    names = {str(symbol): symbol for symbol in (a, b, k, n, s)}
    assert [
        sympy.simplify(sympy.sympify(text, names) - p) for text, p in zip(found["parameters"], parameters, strict=True)
    ] == [0] * len(parameters)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("density X = 2 X for 0 < X < 2; P(X < 1) = ?", "contradiction"),
        ("density X = c*(1 - X) for 0 < X < 3; P(X < 1) = ?", "contradiction"),
        ("density X = 1 for 0 < X < 1/2; density X = 4 X for 0 < X < 1/2; P(X < 1) = ?", "contradiction"),
        ("t ~ Normal(0, 1); K | t ~ Binomial(3, t); P(K = 1) = ?", "contradiction"),
        (f"{SQUARE}; independent X, Y; P(X < Y) = ?", "contradiction"),
        ("X ~ Exponential(1); E[X] = 2; P(X < 1) = ?", "contradiction"),
        (f"{SQUARE}; find E[Y | X = 2]", "undefined"),
        ("density X = 2 X for 0 <= X <= 1; P(X < 1 | X = 0) = ?", "undefined"),
        ("density X = 1/(pi*(1 + X^2)); find E[X]", "undefined"),
        (f"{NORMALS}; find E[X/Y]", "undefined"),
        ("density r ∝ 1/r for r > 0; P(r > 1) = ?", "undefined"),
        ("density m ∝ 1; X | m ~ Normal(m, 1); P(X > 1) = ?", "undefined"),
        ("X ~ Normal(0, 1); Y ~ Normal(0, 1); P(X > Y) = ?", "undetermined"),
        ("X ~ Normal(0, 1); Y ~ Exponential(1); find Var(X + Y)", "undetermined"),
        (f"{CHAIN}; find E[A | C = 3]", "undetermined"),
        ("X | r ~ Exponential(r); P(X > 1) = ?", "undetermined"),
        ("X ~ Exponential(1); find density(min(X, 5))", "unknown"),
        (f"{NO_MEAN}; find Cov(X, Y)", "undefined"),
        (f"{NO_MEAN}; find E[X Y]", "undefined"),
        (f"{CUBE}; prove pairwise independent X, Y, Z", "proved"),
        (f"{CUBE}; prove independent X, Y, Z", "refuted"),
        ("X | A ~ Normal(0, 1); X | not A ~ Normal(0, 2^2); find Var(X)", "undetermined"),
        ("X ~ Normal(0, 1); P(sqrt(X) < 1) = ?", "unknown"),
        (f"{UNIFORMS}; find E[X + y | Y]", "unknown"),
        ("X ~ Exponential(1); find argmin(density(X), x)", "unknown"),
        ("X ~ Exponential(1); find argmin(E[exp(t X)] exp(-3 t), t, 0 < t < 2)", "unknown"),
        ("p ~ Beta(1/2, 1/2); K | p ~ Binomial(3, p); find E[map(p | K)^2]", "unknown"),  # not (K - 1/2)/2 at 0 or 3
        ("X ~ Poisson(2); find diff(P(X < t), t)", "unknown"),
        ("P(A) = p; P(B) = q; p + q = 1; find diff(q, p)", "unknown"),
        ("density X = 1/(pi (1 + (X - 1)^2)) for -oo < X < oo; find E[X^3]", "undefined"),
        ("density X = c/X for X > 1; find c", "contradiction"),
        ("X ~ Uniform(0, 10); find E[X | min(X, 5) = 6]", "undefined"),
        ("X_i ~ Normal(i, 1) for i = 1..n; assume n >= 1; find E[sum(X_i^2, i = 1..n)]", "unknown"),
        ("X_i ~ Normal(0, 1) for i = 1..n; assume n >= 1; find Var(sum(X_i^2, i = 1..n))", "unknown"),
        ("density X ∝ exp(-X^3 - X) for 0 < X < 1; check P(X < 1/2) ≈ 0.71", "correct"),
        ("density X ∝ exp(-X^3 - X) for 0 < X < 1; check P(X < 1/2) ≈ 0.61", "wrong"),
        (
            "theta ~ Beta(2, 3); K | theta ~ Binomial(4, theta);"
            "check P(K = 2) = integral(P(K = 2 | theta) density(theta), theta = 0..1) = 9/35",
            "correct",
        ),
        ("N ~ Poisson(1); Y ~ Uniform(0, 1); independent N, Y; P(N = 0 | N Y = 0) = ?", "unknown"),
        (f"{NORMALS}; P(X > 0 | X = Y) = ?", "unknown"),
        (f"{NORMALS}; prove independent X + Y, X - Y", "proved"),
        (f"{SQUARE}; prove independent X, Y", "refuted"),
        ("X ~ Exponential(r); assume s > 0; assume t > 0; prove P(X > s + t | X > s) = P(X > t)", "proved"),
        ("prove density(w | D) ∝ density(D | w) density(w)", "proved"),
        ("prove density(w | D) ∝ density(D | w)", "refuted"),
        ("prove density(Y | D) = integral(density(Y | w) density(w | D), w = -oo..oo)", "refuted"),
        (
            "independent Y, D given w; prove density(Y | D) = integral(density(Y | w) density(w | D), w = -oo..oo)",
            "proved",
        ),
        (
            f"{SQUARE}; check density(X) = integral(density(X, Y), y = 0..1) = integral(x + y, y = 0..1) = x + 1/2",
            "correct",
        ),
        (f"{SQUARE}; check P(X < 1/2) = integral(x + 1/2, x = 0..1) = 1", "wrong"),
        (
            f"{COIN}; check density(theta | K = k) ∝ P(K = k | theta) density(theta)"
            " ∝ theta^(a + k - 1) (1 - theta)^(b + n - k - 1)",
            "correct",
        ),
        ("t ~ Beta(2, 3); K | t ~ Binomial(5, t); check density(t | K = 2) ∝ t^2 (1 - t)^3", "wrong"),
    ],
)
def test_status(text, status):
    assert last(text).status == status


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{SPREAD}; find mle(mu, v | X_1..X_4 = (1, 2, 4, 9))", "(4, 19/2)"),
        (f"{TRINOMIAL}; find mle(p, q | N1 = 3, N2 = 5, N3 = 2)", "(3/10, 1/2)"),
        ("X_1..X_3 | a, b ~ iid Uniform(a, b); find mle(a, b | X_1..X_3 = (5, 2, 7))", "(2, 7)"),
        ("X_1..X_n | a, b ~ iid Uniform(a, b); find mle(a, b | X_1..X_n = x_1..x_n)", "(min(x_1..x_n), max(x_1..x_n))"),
        ("X_1..X_n | c ~ iid Pareto(2, c); find mle(c | X_1..X_n = x_1..x_n)", "min(x_1..x_n)"),
        ("X_1..X_n | N ~ iid Uniform{1..N}; find mle(N | X_1..X_n = x_1..x_n)", "max(x_1..x_n)"),
        ("X_1..X_n | p ~ iid Binomial(m, p); find mle(p | X_1..X_n = x_1..x_n)", "Sum(x_i, (i, 1, n))/(m*n)"),
        ("X_1..X_n | a ~ iid Beta(a, 1); find mle(a | X_1..X_n = x_1..x_n)", "-n/Sum(log(x_i), (i, 1, n))"),
        ("X_1..X_4 | m ~ iid Laplace(m, 1); find mle(m | X_1..X_4 = (1, 2, 5, 9))", "(2 <= m) & (m <= 5)"),
        ("p1, p2, p3 ~ Dirichlet(5, 3, 3); find map(p1, p2, p3)", "(1/2, 1/4, 1/4)"),
        ("X_1..X_n | t ~ iid Uniform(0, t); find mle(t | X_1..X_n = x_1..x_n)", "max(x_1..x_n)"),
    ],
)
def test_estimates(text, expected):
    assert last(text).json()["value"] == expected


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("X | A ~ Normal(0, 1); X | not A ~ Normal(0, 2^2); find E[X]", "undetermined"),  # it is 0
        ("X ~ Binomial(n, 1); assume n >= 1; find E[X^3]", "undefined"),  # it is n³
        ("X | t ~ Normal(t, 1); P(X > t) = ?", "undetermined"),  # it is 1/2
        ("X ~ Uniform(0, 1); find E[1/(1 + a X)]", "undefined"),  # only for a < -1
        (
            "X ~ Normal(0, 1); Y, Z | X ~ iid Normal(X, 1); independent Y, Z given X > 0; find E[Y]",
            "value",  # Y and Z are correlated through X, so the facts clash
        ),
    ],
)
def test_no_verdict_without_grounds(text, wrong):
    assert last(text).status != wrong


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("P(X > t) = 1/2 or P(X > t) = 1/3", sympy.FiniteSet(log(2), log(3))),
        ("P(X > t) in {1/2, 1/3}", sympy.FiniteSet(log(2), log(3))),
        ("P(X > t) < 1/2 and not (t > 3)", sympy.Interval.Lopen(log(2), 3)),
    ],
)
def test_solve_takes_the_whole_statement(statement, expected):
    value = last(f"X ~ Exponential(1); solve {statement} for t").value
    assert (value if isinstance(value, sympy.Set) else value.as_set()) == expected


def test_an_argmax_line_has_its_range():
    steps = last("X | t ~ Uniform(0, t); find mle(t | X = 5)").json()["steps"]
    assert "argmax(1 / t, t, t >= 5)" in [step["rhs"] for step in steps]


def test_a_support_is_solved_for_its_variable():
    answer = last("X_1..X_n ~ iid Exponential(r); find distribution(mean(X_1..X_n))").json()
    assert (answer["family"], answer["parameters"], answer["support"]) == ("Gamma", ["n", "n*r"], ["0", "oo"])


def test_a_support_is_solved_through_a_logarithm():
    answer = last("X ~ Exponential(r); find distribution(1 - exp(-r X))").json()
    assert (answer["family"], answer["support"]) == ("Uniform", ["0", "1"])


def test_the_steps_to_a_mode_can_be_checked():
    facts = "theta ~ Beta(2, 3); K | theta ~ Binomial(4, theta)"
    steps = last(f"{facts}; find map(theta | K = 1)").json()["steps"]
    assert {last(f"{facts}; check {step['lhs']} = {step['rhs']}").status for step in steps} == {"correct"}


def test_two_mirrored_pieces_are_a_laplace_kernel():
    answer = last("X, Y ~ iid Exponential(2); find distribution(X - Y)").json()
    assert (answer["family"], answer["parameters"]) == ("Laplace", ["0", "1/2"])


def test_a_sample_size():
    answer = last("X_1..X_n ~ iid Normal(3, 1); solve P(sum(X_i, i = 1..n) >= 40) >= 0.9772 for n")
    assert answer.json()["value"] == "n >= 16"


def test_the_kernel_refuses_a_backward_step_onto_a_smaller_support():
    part = read_problem("X ~ Uniform(0, 2); prove density(X) = density(X | X < 1) / 2").parts[0]
    hypotheses, claim = Hypotheses(part.facts), part.questions[0].statement
    book = Derivation(hypotheses)
    left, right = book.value(claim.left), book.value(claim.right)
    work = Working(book, claim.left).cite([left])
    work.lemmas.append(right)
    work.step(Step(claim.right, (cited(right),), backwards=True))
    with pytest.raises(Rejected, match="off its support"):
        check(book.proof(work.done()), claim, hypotheses, (), lambda _: True)


def test_a_quantile_does_not_name_its_bound_after_the_variable():
    assert "P(mu ≤ t)" in last("mu ~ Normal(0, 1); find quantile(mu, 0.9)").text()


def test_a_density_has_its_support():
    found = last("density X, Y = 2 for 0 < X < Y < 1; find density(Y | X = 1/4)").json()
    assert (found["value"], found["support"]) == ("4/3", ["1/4", "1"])


def test_a_condition_for_convergence_is_listed():
    assert "a > 1" in last("X ~ Pareto(a, 1); find E[X]").json()["provided"]


def test_updating_in_stages_is_updating_at_once():
    data = "A | t ~ Binomial(5, t); B | t ~ Binomial(7, t); independent A, B given t"
    first = ", ".join(last(f"t ~ Beta(2, 3); {data}; find distribution(t | A = 2)").json()["parameters"])
    staged = last(f"t ~ Beta({first}); {data}; find distribution(t | B = 6)").json()
    at_once = last(f"t ~ Beta(2, 3); {data}; find distribution(t | A = 2, B = 6)").json()
    assert staged["parameters"] == at_once["parameters"] == ["10", "7"]


def test_a_sum_of_one_variable_up_to_n_is_declined():
    assert last("X ~ Normal(0, 1); find E[sum(X^2, i = 1..n)]").status == "unknown"


def test_a_posterior_reads_as_a_lecture():
    laws = [step["laws"][0] for step in last(f"{COIN}; find distribution(theta | K = k)").json()["steps"]]
    assert laws == ["bayes-proportional", "proportional-formulas", "constants", "collecting", "kernel"]


def test_ridge_shows_the_penalised_loss():
    facts = "w ~ Normal(0, sd = t); Y_i | w ~ Normal(w x_i, sd = s) for i = 1..n; independent Y_1..Y_n given w"
    steps = last(f"{facts}; find map(w | Y_1..Y_n = y_1..y_n)").json()["steps"]
    assert "argmin(sum((y_i - w x_i)^2, i = 1..n) + (s^2 / t^2) w^2, w)" in [step["rhs"] for step in steps]


@pytest.mark.parametrize(
    ("text", "decimal"),
    [
        ("X ~ Gamma(3, scale = 2); find median(X)", "5.348"),  # the median of chi-squared on 6 degrees of freedom
        ("X ~ Beta(438, 544); find quantile(X, 0.975)", "0.477"),  # placenta previa, in Bayesian Data Analysis
        (f"{NORMALS}; P(X > 0, X + Y > 0) = ?", "0.375"),
        ("X ~ Beta(241946, 251528); find 10^42 P(X > 1/2)", "1.146"),  # Laplace's births in Paris: 1.15e-42
        ("X ~ Poisson(60); find E[(X - 60)^2/(1 + X^2)]", "0.0188"),  # by adding 400 terms; the one at 60 is 0
        ("density X ∝ exp(-(X - 3)^2) + exp(-(X - 700)^2); find E[X^2/(1 + X^2)]", "0.9421"),  # a peak at a time
        ("X_1..X_3 | a ~ iid Gamma(a, rate = 1); find mle(a | X_1..X_3 = (1, 1, 1))", "1.46"),  # Γ is least there
    ],
)
def test_no_closed_form_gives_a_marked_decimal(text, decimal):
    shown = last(text).text()
    assert f"≈ {decimal}" in shown and "mpmath" in shown
