"""Questions with no single value."""

from __future__ import annotations

from random import Random

from benchmarks.work import Feature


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


def two_tests(size: int, seed: int) -> str:
    """Nothing says that the tests are independent."""
    random = Random(seed)
    part = "part p{}\nP(D) = {}%; P(S | D) = P(T | D) = {}%; P(S | not D) = P(T | not D) = {}%; P(D | S, T) = ?\n"
    return "".join(
        part.format(i, random.randint(1, 9), random.randint(80, 99), random.randint(1, 20)) for i in range(size)
    )


def impossible_conditions(size: int, seed: int) -> str:
    random = Random(seed)
    part = "part p{}\nP(A) = {}%; P(B) = {}%; disjoint A, B; P(C | A and B) = ?\n"
    return "".join(part.format(i, random.randint(1, 49), random.randint(1, 49)) for i in range(size))


FEATURES = [
    Feature("bounds", marginals),
    Feature("bounds and the missing fact", two_tests),
    Feature("undefined", impossible_conditions),
    Feature("contradiction", clash),
    Feature("counterexamples", false_statements),
    Feature("solve", thresholds),
]
