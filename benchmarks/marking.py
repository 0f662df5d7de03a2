"""Marking a thousand hand calculations of five lines each, a fifth of them with a slip."""

from __future__ import annotations

import os
from decimal import Decimal
from pathlib import Path
from random import Random

from benchmarks.derive import peer_process
from benchmarks.work import Feature, Job, Work, process

COUNT = 1000


def exercise(random: Random, name: str = "") -> tuple[str, str]:
    """The facts of a screening test, and a student's calculation of the posterior."""
    d, t = f"D{name}", f"T{name}"
    prior, hit, alarm = (Decimal(random.randint(*ends)) / 100 for ends in ((1, 40), (60, 99), (1, 30)))
    facts = f"P({d}) = {prior}\nP({t} | {d}) = {hit}\nP({t} | not {d}) = {alarm}\n"
    return facts, calculation(random, d, t, prior, hit, alarm)


def calculation(random: Random, d: str, t: str, prior: Decimal, hit: Decimal, alarm: Decimal) -> str:
    slip = random.randrange(15)
    other = 1 - hit if slip == 0 else alarm
    rate = f"(1 - P({t} | {d}))" if slip == 0 else f"P({t} | not {d})"
    rest = prior if slip == 1 else 1 - prior
    top, bottom = hit * prior, hit * prior + other * rest * (10 if slip == 2 else 1)
    return (
        f"check P({d} | {t}) = P({t} | {d}) P({d}) / P({t})\n"
        f"  = P({t} | {d}) P({d}) / (P({t} | {d}) P({d}) + {rate} P(not {d}))\n"
        f"  = {hit} * {prior} / ({hit} * {prior} + {other} * {rest})\n"
        f"  = {top} / {bottom}\n"
        f"  ≈ {top / bottom:.{random.randint(3, 6)}f}\n"
    )


def one_exercise(size: int, seed: int) -> str:
    """A class's answers to the same question."""
    random = Random(seed)
    numbers = Decimal("0.02"), Decimal("0.9"), Decimal("0.08")
    facts = "P(D) = {}\nP(T | D) = {}\nP(T | not D) = {}\n".format(*numbers)
    return facts + "".join(calculation(random, "D", "T", *numbers) for _ in range(size))


def own_facts(size: int, seed: int) -> str:
    random = Random(seed)
    return "".join(f"part {i + 1}\n" + "".join(exercise(random)) for i in range(size))


def _files(folder: Path, texts: list[str]) -> Job:
    paths = [folder / f"calculation{i}.prob" for i in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    return process("-m", "symprob", "--format", "json", *paths)


def _on_one_core(folder: Path) -> Job:
    job = _file_each(folder)

    def confined() -> None:
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, [min(cores)])
        try:
            job()
        finally:
            os.sched_setaffinity(0, cores)

    return confined


def _file_each(folder: Path) -> Job:
    return _files(folder, ["".join(exercise(Random(seed))) for seed in range(COUNT)])


# The aim is at most ten times what one medical test takes in `sympy.stats`.
YARDSTICK, AIM = {"one medical test in sympy.stats": peer_process}, {"one medical test in sympy.stats": 0.1}
WORKS = [
    Work(
        "check 1,000 calculations on the same facts",
        lambda folder: _files(folder, [one_exercise(COUNT, 0)]),
        YARDSTICK,
        AIM,
    ),
    Work("check 1,000 calculations, a part each", lambda folder: _files(folder, [own_facts(COUNT, 0)]), YARDSTICK, AIM),
    Work("check 1,000 calculations, a file each", _file_each, {**YARDSTICK, "symprob on one core": _on_one_core}, AIM),
]
FEATURES = [Feature("check", own_facts)]
