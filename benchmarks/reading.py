"""Reading alone: from text to terms, with no question answered."""

from __future__ import annotations

import random
from pathlib import Path

from benchmarks.work import Job, Setup, Work
from symprob.syntax.reader import read_problem


def facts(count: int) -> Setup:
    text = "".join(f"P(Word{i} | Spam) = 0.{i + 1}\n" for i in range(count))
    return lambda folder: lambda: read_problem(text)


def rows(count: int) -> Setup:
    def setup(folder: Path) -> Job:
        draw = random.Random(0)
        lines = (f"{i},{draw.choice('NESW')},{draw.randrange(24)}\n" for i in range(count))
        (folder / "winds.csv").write_text("Id,Wind,Hour\n" + "".join(lines))
        return lambda: read_problem('data "winds.csv"', folder)

    return setup


WORKS = [
    *(Work(f"reading {count:,} facts", facts(count)) for count in (30, 3_000)),
    *(Work(f"reading {count:,} rows of data", rows(count)) for count in (10_000, 1_000_000)),
]
