"""The medical test beside sympy.stats, and derivations of growing size. Each warm run has new numbers or names."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from pathlib import Path
from random import Random

import symprob
from benchmarks.work import Feature, Job, Setup, Work, process

OURS = "P(D) = {}; P(T | D) = {}; P(T | not D) = {}; P(D | T) = ?"
PEER = """
from sympy import Eq, Rational
from sympy.stats import P, Bernoulli

def medical(prior, hit, alarm):
    ill, if_ill, if_well = Bernoulli("D", prior), Bernoulli("A", hit), Bernoulli("B", alarm)
    return P(Eq(ill, 1), Eq(ill * if_ill + (1 - ill) * if_well, 1))
"""


def _numbers(run: int) -> list[str]:
    draw = Random(run)
    return [f"0.{draw.randint(1, 999):03}" for _ in range(3)]


def _symbols(run: int) -> list[str]:
    return [f"{name}{run}" for name in "psf"]


def _ours(inputs: Callable[[int], list[str]]) -> Setup:
    runs = count()
    return lambda _: lambda: symprob.run(OURS.format(*inputs(next(runs)))).latex()


def _peer(inputs: Callable[[int], list[str]]) -> Setup:
    def setup(_: Path) -> Job:
        from sympy import Eq, Rational, Symbol, latex
        from sympy.stats import Bernoulli, P

        runs = count()

        def job() -> str:
            prior, hit, alarm = (Rational(x) if x[0].isdigit() else Symbol(x) for x in inputs(next(runs)))
            ill, if_ill, if_well = Bernoulli("D", prior), Bernoulli("A", hit), Bernoulli("B", alarm)
            return str(latex(P(Eq(ill, 1), Eq(ill * if_ill + (1 - ill) * if_well, 1))))

        return job

    return setup


def peer_process(_: Path) -> Job:
    return process("-c", PEER + "print(medical(Rational(1, 100), Rational(99, 100), Rational(5, 100)))")


def _causes(size: int, seed: int) -> str:
    draw, cases = Random(seed), range(1, 3 * size + 1)
    weights = [draw.randint(1, 9) for _ in cases]
    facts = [f"P(H_{i}) = {w}/{sum(weights)}; P(E | H_{i}) = {draw.randint(1, 99)}%" for i, w in enumerate(weights, 1)]
    return "\n".join([f"partition H_1..H_{len(cases)}", *facts, "P(H_1 | E) = ?"])


def _exercises(size: int, seed: int) -> str:
    return "\n".join(f"part p{i}\n" + OURS.format(*_numbers(1000 * seed + i)) for i in range(size))


WORKS = [
    Work(
        "medical test, whole process",
        lambda _: process("-m", "symprob", "-e", OURS.format("1%", "0.99", "0.05")),
        {"sympy.stats": peer_process},
        {"sympy.stats": 2.5},
    ),
    Work("medical test in numbers, warm", _ours(_numbers), {"sympy.stats": _peer(_numbers)}, {"sympy.stats": 10}),
    Work("medical test in symbols, warm", _ours(_symbols), {"sympy.stats": _peer(_symbols)}, {"sympy.stats": 3}),
]
FEATURES = [Feature("derive: Bayes over 3 causes", _causes), Feature("derive: 1 exercise", _exercises)]
