"""Symbolic posteriors with their checked proofs, against normalising the same product with `sympy.integrate`."""

from __future__ import annotations

import sys
from pathlib import Path
from random import Random

import symprob
from benchmarks.work import Feature, Job, Setup, Work

NORMAL = """theta ~ Normal(m, sd = t)
X | theta ~ Normal(theta, sd = s)
find distribution(theta | X = x)"""
BETA = """theta ~ Beta(a, b)
K | theta ~ Binomial(n, theta)
find distribution(theta | K = k)"""
PATIENCE = 20
"""Seconds. `sympy.integrate` does not finish on the Beta kernel, so its figure there is this limit."""


def forget() -> None:
    """Both sides remember results, and a repeat must not be timed as a calculation."""
    from sympy.core.cache import clear_cache

    clear_cache()
    for name, module in list(sys.modules.items()):
        for member in vars(module).values() if name.startswith(("symprob.algebra", "symprob.kernel")) else ():
            getattr(member, "cache_clear", int)()


def posterior(text: str) -> Setup:
    def setup(_: Path) -> Job:
        def job() -> None:
            forget()
            [answer] = symprob.run(text)
            assert answer.status == "value" and answer.steps

        return job

    return setup


def normal_by_sympy(_: Path) -> Job:
    import sympy

    theta, x, m = sympy.symbols("theta x m", real=True)
    s, t = sympy.symbols("s t", positive=True)

    def normal(value: object, mean: object, sd: sympy.Expr) -> sympy.Expr:
        return sympy.exp(-((value - mean) ** 2) / (2 * sd**2)) / sympy.sqrt(2 * sympy.pi * sd**2)

    def job() -> object:
        forget()
        joint = normal(x, theta, s) * normal(theta, m, t)
        return joint / sympy.integrate(joint, (theta, -sympy.oo, sympy.oo))

    return job


def beta_by_sympy(_: Path) -> Job:
    import sympy

    from symprob.algebra.worker import in_worker

    theta, a, b = sympy.symbols("theta a b", positive=True)
    n, k = sympy.symbols("n k", integer=True, nonnegative=True)
    joint = sympy.binomial(n, k) * theta ** (a + k - 1) * (1 - theta) ** (b + n - k - 1) / sympy.beta(a, b)
    return lambda: in_worker(sympy.integrate, joint, (theta, 0, 1), seconds=PATIENCE)


def readings(size: int, seed: int) -> str:
    draw = Random(seed)
    values = ", ".join(f"X_{i} = {draw.randint(10, 99) / 10}" for i in range(1, size + 2))
    return f"mu ~ Normal(5, 3^2)\nX_1..X_{size + 1} | mu ~ iid Normal(mu, 2^2)\nfind distribution(mu | {values})\n"


def triangle(size: int, seed: int) -> str:
    draw = Random(seed)
    questions = "".join(f"P(Y > {draw.randint(1, 999)}/1000) = ?\n" for _ in range(size))
    return f"density X, Y = c*(X + 2 Y) for 0 < Y < X < 1\n{questions}"


WORKS = [
    Work("normal-normal posterior", posterior(NORMAL), {"sympy": normal_by_sympy}, {"sympy": 10}),
    Work("Beta-binomial posterior", posterior(BETA), {f"sympy (given at most {PATIENCE} s)": beta_by_sympy}),
]
FEATURES = [Feature("posterior from readings", readings), Feature("density on a triangle", triangle)]
