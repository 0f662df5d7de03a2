"""Each output format, on problems of many parts."""

from __future__ import annotations

import random

import symprob
from benchmarks.work import Feature
from symprob.render import FORMATS


def screenings(size: int, seed: int) -> str:
    """Bayes' theorem with word names, which is wide enough for its lines to be broken."""
    draw = random.Random(seed)
    parts = []
    for part in range(size):
        causes = [f"Cause{part}_{i}" for i in range(3)]
        first, second = draw.randint(5, 45), draw.randint(5, 45)
        parts += f"part {part + 1}", f"partition {', '.join(causes)}"
        for cause, prior in zip(causes, (first, second, 100 - first - second), strict=True):
            parts.append(f"P({cause}) = {prior}%; P(Symptom | {cause}) = 0.{draw.randint(101, 999)}")
        parts.append(f"P({causes[0]} | Symptom) = ?")
    return "\n".join(parts)


def saved(size: int, seed: int) -> str:
    return symprob.run(screenings(size, seed)).render("json")


FEATURES = [
    *(Feature(f"output as {name}", screenings, format=name) for name in (*FORMATS, "json", "pdf")),
    Feature("replay of saved proofs", saved, ".json"),
]
