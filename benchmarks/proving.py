"""Proving textbook statements, and finding values for general n."""

from __future__ import annotations

from random import Random

from benchmarks.work import Feature

STATEMENTS = (
    "prove P({b} | {a}) = P({a} | {b}) P({b}) / P({a})",
    "independent {a}, {b}\nprove independent {a}, not {b}",
    "P({a} | {b}) > P({a})\nprove P({b} | {a}) > P({b})",
    "prove P({a} and {b}) >= P({a}) + P({b}) - 1",
)


def _sheet(size: int, seed: int) -> str:
    draw = Random(seed)
    return "\n".join(f"part p{i}\n" + draw.choice(STATEMENTS).format(a=f"A{seed}", b=f"B{i}") for i in range(size))


def _general(size: int, seed: int) -> str:
    draw = Random(seed)
    part = "part p{}\nindependent A_1..A_n\nP(A_i) = 1/{} for i = 1..n\nfind P(at least 1 of (A_1..A_n))"
    return "\n".join(part.format(i, draw.randint(2, 1000)) for i in range(size))


FEATURES = [Feature("prove: 1 statement", _sheet), Feature("general n: 1 exercise", _general)]
