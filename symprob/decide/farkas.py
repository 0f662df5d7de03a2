"""Multipliers that make one linear statement a consequence of others: Farkas' lemma."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symprob.decide.encoding.polynomials import Unknown, compared, joined, near, times, total

Vector = Sequence[Fraction]


def multipliers(vectors: Sequence[Vector], signs: Sequence[str], goal: Vector, strict: bool) -> list[Fraction] | None:
    """Multiples of the vectors that add up to just the goal, or None if there are none.

    Each vector is a premise, whose sign is `=`, `>=` or `>`. An inequality's multiplier is not negative, and a
    strict goal uses a strict premise. None that is used can be spared, and earlier ones are preferred.
    """
    from symprob.decide.smt import System

    zero = Fraction(0)
    unknowns = [Unknown(f"m{i}") for i in range(len(vectors))]
    formulas = [
        compared(total(map(times, column, unknowns)), "=", wanted)
        for wanted, *column in zip(goal, *vectors, strict=True)
    ]
    formulas += [compared(m, ">=", zero) for m, sign in zip(unknowns, signs, strict=True) if sign != "="]
    if strict:
        formulas.append(compared(total(m for m, sign in zip(unknowns, signs, strict=True) if sign == ">"), ">", zero))
    script = [*(f"(declare-const {m.text} Real)" for m in unknowns), f"(assert {joined('and', formulas)})"]
    system = System("".join(script), linear=True)
    solution = system.solve()
    if solution is None:
        return None
    spared: list[str] = []
    for unknown in reversed(unknowns):
        unused = compared(unknown, "=", zero)
        if found := solution if solution[unknown] == 0 else system.solve(*spared, unused):
            solution = found
            spared.append(unused)
    return [near(solution[unknown]) for unknown in unknowns]
