"""Random polynomial densities and conjugate models, against quadrature of formulas that are written out here."""

from fractions import Fraction
from random import Random

import pytest
from mpmath import fp

import symprob

REGIONS = {
    "0 < X < 1, 0 < Y < 2": (lambda x: 0, lambda x: 2),
    "0 < Y < X < 1": (lambda x: 0, lambda x: x),
    "X > 0, Y > 0, X + Y < 1": (lambda x: 0, lambda x: 1 - x),
    "0 < X < 1, X^2 < Y < 1 + X": (lambda x: x * x, lambda x: 1 + x),
}


def values(text):
    return [float(answer.value) for answer in symprob.run(text, timeout=60)]


@pytest.mark.parametrize("seed", range(16))
def test_polynomial_density(seed):
    draw = Random(seed)
    region = list(REGIONS)[seed % len(REGIONS)]
    low, high = REGIONS[region]
    terms = [(draw.randint(1, 5), draw.randint(0, 3), draw.randint(0, 3)) for _ in range(3)]
    cut, at = Fraction(draw.randint(1, 9), 10), Fraction(draw.randint(1, 9), 10)

    def along(x, g, floor=0):
        start = max(low(x), floor)
        return fp.quad(lambda y: g(x, y) * sum(c * x**i * y**j for c, i, j in terms), [start, max(start, high(x))])

    def over(g, floor=0):
        kinks = sorted({0, 1, float(cut), float(1 - cut), float(cut) ** 0.5})
        return fp.quad(lambda x: along(x, g, floor), kinks)

    total, x = over(lambda x, y: 1), float(at)
    expected = [
        1 / total,
        over(lambda x, y: 1, float(cut)) / total,
        over(lambda x, y: x * y) / total - over(lambda x, y: x) * over(lambda x, y: y) / total**2,
        along(x, lambda x, y: y) / along(x, lambda x, y: 1),
        along(x, lambda x, y: 1) / total,
    ]
    formula = " + ".join(f"{c} X^{i} Y^{j}" for c, i, j in terms)
    questions = f"find k; P(Y > {cut}) = ?; find Cov(X, Y); find E[Y | X = {at}]; find density(X = {at})"
    assert values(f"density X, Y = k*({formula}) for {region}; {questions}") == pytest.approx(expected, 1e-8, 1e-10)


def model(kind, a, b):
    """The prior and the data's line, their kernels, the data to draw from, and the cuts for quadrature."""
    positive, normal = [0, 0.25, 0.5, 1, 2, 4, 8, 30, 300, 1e4, 1e7], lambda d, v: fp.exp(-d * d / (2 * v)) / v**0.5
    beta = f"Beta({a}, {b})", lambda t: t ** (a - 1) * (1 - t) ** (b - 1)
    gamma = f"Gamma({a}, rate = {b})", lambda t: t ** (a - 1) * fp.exp(-b * t)
    inverse = f"InverseGamma({a + 3}, {b})", lambda t: t ** (-a - 4) * fp.exp(-b / t)
    gaussian = f"Normal({a}, var = {b})", lambda t: normal(t - a, b)
    return [
        (*beta, "Binomial(6, t)", lambda x, t: t**x * (1 - t) ** (6 - x), [0, 0.5, 1]),
        (*beta, "Geometric(t)", lambda x, t: t * (1 - t) ** (x - 1), [0, 0.5, 1]),
        (*gamma, "Poisson(t)", lambda x, t: t**x * fp.exp(-t), positive),
        (*gamma, "Exponential(t)", lambda x, t: t * fp.exp(-t * x), positive),
        (*inverse, "Normal(2, var = t)", lambda x, t: normal(x - 2, t), positive),
        (*gaussian, "Normal(2 t, var = 3)", lambda x, t: normal(x - 2 * t, 3), [-30, *range(-4, 10), 30]),
    ][kind]


@pytest.mark.parametrize("seed", range(24))
def test_conjugate_model(seed):
    draw = Random(seed)
    prior, kernel, line, likelihood, cuts = model(seed % 6, draw.randint(2, 5), draw.randint(2, 5))
    data = [draw.randint(1, 5) for _ in range(draw.randint(2, 4))]

    def weight(t):
        return kernel(t) * fp.fprod(likelihood(x, t) for x in data)

    top = max(weight(t) for t in cuts[1:-1])
    total, first, second = (fp.quad(lambda t, j=j: t**j * weight(t) / top, cuts) for j in range(3))
    seen = ", ".join(f"X_{i} = {x}" for i, x in enumerate(data, 1))
    questions = "; ".join(f"find {each}" for each in (f"E[t | {seen}]", f"Var(t | {seen})", f"map(t | {seen})"))
    mean, variance, mode = values(f"t ~ {prior}; X_1..X_{len(data)} | t ~ iid {line}; {questions}")
    assert [mean, variance] == pytest.approx([first / total, second / total - (first / total) ** 2], 1e-6)
    assert weight(mode) > max(weight(mode - 1e-3), weight(mode + 1e-3))
