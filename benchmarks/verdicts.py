"""Questions with no single value."""

from __future__ import annotations

from pathlib import Path
from random import Random

from benchmarks.work import Feature, Job, Setup, Work

PROBLEMS = {
    "undetermined: two tests": "P(D) = 1%; P(S | D) = P(T | D) = 0.9; P(S | not D) = P(T | not D) = 0.1; "
    "P(D | S, T) = ?",
    "contradiction among bystanders": "P(C) = 0.4; P(A) = 0.1; P(D | C) = 0.7; P(A and B) = 0.25; P(D) = ?",
    "refuted: pairwise implies mutual": "pairwise independent A, B, C; prove independent A, B, C",
    "solve for the false-alarm rate": "P(H) = 2%; P(E | H) = 0.9; P(E | not H) = f; solve P(H | E) >= 1/2 for f",
}


def _warm(text: str) -> Setup:
    def setup(_: Path) -> Job:
        import symprob

        return lambda: [answer.text() for answer in symprob.run(text)]

    return setup


def marginals(size: int, seed: int) -> str:
    """Fréchet's bounds on an intersection."""
    random = Random(seed)
    facts = "".join(f"P(A_{i}) = {random.randint(990, 999) / 1000}\n" for i in range(size + 1))
    return f"{facts}P(A_0..A_{size}) = ?\n"


def clash(size: int, seed: int) -> str:
    """A chain, and one fact that does not fit one of its links."""
    random = Random(seed)
    links = "".join(f"P(X_{i + 1} | X_{i}) = {random.randint(10, 40) / 100}\n" for i in range(size))
    wrong = random.randrange(size)
    return f"{links}P(not X_{wrong + 1} | X_{wrong}) = 0.5\nP(X_0) = ?\n"


def false_statements(size: int, seed: int) -> str:
    random = Random(seed)
    limits = (random.randint(1, 49) / 100 for _ in range(size))
    return "P(A) = 0.5\nP(B) = 0.6\n" + "".join(f"prove P(A and B) <= {limit}\n" for limit in limits)


def thresholds(size: int, seed: int) -> str:
    random = Random(seed)
    levels = (random.randint(10, 99) / 100 for _ in range(size))
    return "P(H) = 2%\nP(E | H) = 0.9\nP(E | not H) = f\n" + "".join(f"solve P(H | E) >= {x} for f\n" for x in levels)


WORKS = [Work(name, _warm(text)) for name, text in PROBLEMS.items()]
FEATURES = [
    Feature("bounds", marginals),
    Feature("contradiction", clash),
    Feature("counterexamples", false_statements),
    Feature("solve", thresholds),
]
