"""Checking lecture notes, and marking a class's homework against the facts of one exercise."""

from __future__ import annotations

import json
from decimal import Decimal
from pathlib import Path
from random import Random

from benchmarks.work import Feature, Job, Work, process

FACTS = Decimal("0.02"), Decimal("0.9"), Decimal("0.08")


def working(random: Random, prior: Decimal, hit: Decimal, alarm: Decimal) -> str:
    """Total probability and Bayes' theorem, one time in ten with the prior put in for its complement."""
    rest = prior if random.randrange(10) == 0 else 1 - prior
    total = hit * prior + alarm * rest
    return (
        "\\begin{align*}\n"
        "P(T) &= P(T \\mid D) P(D) + P(T \\mid D^c) P(D^c) \\\\\n"
        f"  &= {hit} \\times {prior} + {alarm} \\times {rest} = {total}, \\\\\n"
        "P(D \\mid T) &= \\frac{P(T \\mid D) P(D)}{P(T)} \\\\\n"
        f"  &= \\frac{{{hit} \\times {prior}}}{{{total}}} \\approx {hit * prior / total:.4f}.\n"
        "\\end{align*}\n"
    )


def example(random: Random) -> str:
    """Half of them state their numbers in formulas, and half in words."""
    prior, hit, alarm = (Decimal(random.randint(*ends)) / 100 for ends in ((1, 40), (60, 99), (1, 30)))
    formulas = f"We have $P(D) = {prior}$, $P(T \\mid D) = {hit}$ and $P(T \\mid D^c) = {alarm}$."
    words = f"The base rate is {prior}, the hit rate {hit}, and the rate of false alarms {alarm}."
    return f"{random.choice((formulas, words))}\n\n{working(random, prior, hit, alarm)}\n"


def latex(size: int, seed: int) -> str:
    random = Random(seed)
    body = "".join(f"\\section{{Test {number}}}\n{example(random)}" for number in range(size))
    return f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\\end{{document}}\n"


def markdown(size: int, seed: int) -> str:
    random = Random(seed)
    return "".join(f"## Test {number}\n\n{example(random)}" for number in range(size))


def notebook(size: int, seed: int) -> str:
    cells = [{"cell_type": "markdown", "source": markdown(1, seed + number)} for number in range(size)]
    return json.dumps({"cells": cells, "nbformat": 4})


def _notes(folder: Path) -> Job:
    (folder / "notes.tex").write_text(latex(100, 0), encoding="utf-8")
    return process("-m", "symprob", folder / "notes.tex")


def _class(folder: Path) -> Job:
    random, facts = Random(0), folder / "exercise.prob"
    facts.write_text("P(D) = {}\nP(T | D) = {}\nP(T | not D) = {}\n".format(*FACTS), encoding="utf-8")
    submissions = [folder / f"student{number}.md" for number in range(100)]
    for path in submissions:
        path.write_text(working(random, *FACTS), encoding="utf-8")
    return process("-m", "symprob", "--facts", facts, *submissions)


WORKS = [Work("check notes with 100 worked examples", _notes), Work("mark a class of 100", _class)]
FEATURES = [
    Feature("LaTeX document", latex, ".tex"),
    Feature("Markdown document", markdown, ".md"),
    Feature("notebook", notebook, ".ipynb"),
]
