"""Dice beside Lea, public networks beside pgmpy and pyAgrum; and variables, network files and data at three sizes.

The public networks are not part of the project: `--networks FOLDER` says where their BIF files are.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from itertools import count, product
from pathlib import Path
from random import Random

import symprob
from benchmarks.work import Feature, Job, Setup, Work, command, process

DICE = 50
QUERIES = {
    "alarm": (("HYPOVOLEMIA", "TRUE"), {"CVP": "LOW", "BP": "LOW"}),
    "hepar2": (("Cirrhosis", "decompensate"), {"alt": "a850_200", "ESR": "a200_50", "sex": "male"}),
    "win95pts": (("PrtPaper", "No_Paper"), {"Problem1": "No_Output", "PrtOn": "Yes"}),
    "insurance": (("Age", "Adolescent"), {"PropCost": "Thousand", "MedCost": "Thousand", "ILiCost": "Thousand"}),
}
PGMPY_FILE = """
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

print(VariableElimination(BIFReader({path!r}).get_model()).query([{name!r}], {evidence!r}, show_progress=False))
"""
PYAGRUM_FILE = """
import pyagrum

print(pyagrum.getPosterior(pyagrum.loadBN({path!r}), target={name!r}, evs={evidence!r}))
"""


def _warm(job: Callable[[int], object], module: str = "symprob") -> Setup:
    """Each run has numbers of its own, so that no cache answers it."""

    def setup(_: Path) -> Job:
        import_module(module)
        runs = count()
        return lambda: job(next(runs))

    return setup


def _script(module: str, source: Callable[[], str]) -> Setup:
    def setup(_: Path) -> Job:
        if find_spec(module) is None:
            raise ImportError(module)
        return process("-c", source())

    return setup


def dice(size: int, seed: int) -> str:
    total = f"let Total = sum(X_i, i = 1..{size})"
    return f"X_1..X_{size} ~ iid Uniform{{1..6}}\n{total}\nP(X_1 = 6 | Total = {3 * size + seed % (2 * size)}) = ?"


def _lea_dice(seed: int) -> object:
    import lea

    first = lea.interval(1, 6, prob_type="r")
    return lea.P((first == 6).given(first + first.times(DICE - 1) == 3 * DICE + seed % (2 * DICE)))


def _public(network: str) -> Work:
    (name, value), evidence = QUERIES[network]

    def path() -> str:
        found = Path(os.environ.get("SYMPROB_NETWORKS", "."), f"{network}.bif")
        if not found.exists():
            raise FileNotFoundError(f"give --networks a folder with {network}.bif")
        return str(found)

    def ours(folder: Path) -> Job:
        shutil.copyfile(path(), folder / f"{network}.bif")
        given = ", ".join(f'"{variable}" = "{seen}"' for variable, seen in evidence.items())
        return command(folder, f'network "{network}.bif"\nP("{name}" = "{value}" | {given}) = ?')

    peers = {
        "pgmpy": _script("pgmpy", lambda: PGMPY_FILE.format(path=path(), name=name, evidence=evidence)),
        "pyAgrum": _script("pyagrum", lambda: PYAGRUM_FILE.format(path=path(), name=name, evidence=evidence)),
    }
    return Work(f"network {network}, whole process", ours, peers, {"pgmpy": 8, "pyAgrum": 1 / 3})


def _survey(size: int, seed: int) -> dict[str, str]:
    draw = Random(seed)
    rows = (f"{draw.choice('ABCDE')},{draw.randint(18, 90)},{draw.choice(('yes', 'no'))}" for _ in range(10_000 * size))
    return {"survey.csv": "\n".join(["Region,Age,Smokes", *rows])}


def _ladder(size: int, seed: int) -> dict[str, str]:
    """A network file in which each variable has the two before it as parents."""
    draw, blocks = Random(seed), []
    for i in range(10 * size):
        parents = [f"V{j}" for j in range(max(0, i - 2), i)]
        rows = []
        for case in product(("yes", "no"), repeat=len(parents)):
            key, chance = f"({', '.join(case)})" if case else "table", draw.randint(1, 99)
            rows.append(f"{key} {chance / 100}, {(100 - chance) / 100};")
        heading = f"V{i} | {', '.join(parents)}".removesuffix(" | ")
        blocks += (
            f"variable V{i} {{ type discrete [2] {{ yes, no }}; }}",
            f"probability ({heading}) {{ {' '.join(rows)} }}",
        )
    return {"ladder.bif": "\n".join(blocks)}


def _ladder_question(size: int, _: int) -> str:
    return f'network "ladder.bif"\nP(V0 = yes | V{10 * size - 1} = no) = ?'


def _lottery(size: int, seed: int) -> str:
    draw, values = Random(seed), range(1, 30 * size + 1)
    facts = (f"P(Win | X = {value}) = {draw.randint(1, 99)}%" for value in values)
    return "\n".join([f"X ~ Uniform{{1..{len(values)}}}", *facts, "P(X = 1 | Win) = ?"])


WORKS = [
    Work(
        f"first die given the total of {DICE}, warm",
        _warm(lambda seed: symprob.run(dice(DICE, seed))),
        {"Lea": _warm(_lea_dice, "lea")},
        {"Lea": 2},
    ),
    *map(_public, QUERIES),
]
FEATURES = [
    Feature("the total of 5 dice", lambda size, seed: dice(5 * size, seed)),
    Feature("a variable with 30 values", _lottery),
    Feature("a network file of 10 nodes", _ladder_question, files=_ladder),
    Feature("data, 10,000 rows", lambda *_: 'data "survey.csv"\nP(Smokes = yes | Age > 60) = ?', files=_survey),
]
