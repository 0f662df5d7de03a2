"""Large structured problems beside ProbLog, Lea, pgmpy and pyAgrum; and variables, networks and data at three sizes.

The public networks are not part of the project: `--networks FOLDER` says where their BIF files are.
"""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Callable
from fractions import Fraction
from importlib import import_module
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from random import Random

import symprob
from benchmarks.work import Feature, Job, Setup, Work, process

FEATURE_COUNT = LINKS = 1000
DICE = 50
QUERIES = {
    "alarm": (("HYPOVOLEMIA", "TRUE"), {"CVP": "LOW", "BP": "LOW"}),
    "hepar2": (("Cirrhosis", "decompensate"), {"alt": "a850_200", "ESR": "a200_50", "sex": "male"}),
    "win95pts": (("PrtPaper", "No_Paper"), {"Problem1": "No_Output", "PrtOn": "Yes"}),
    "insurance": (("Age", "Adolescent"), {"PropCost": "Thousand", "MedCost": "Thousand", "ILiCost": "Thousand"}),
}
PGMPY_CHAIN = f"""
from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork

names = [f"X{{i}}" for i in range({LINKS} + 1)]
model = DiscreteBayesianNetwork(list(zip(names, names[1:])))
model.add_cpds(TabularCPD(names[0], 2, [[0.75], [0.25]]))
model.add_cpds(*(TabularCPD(b, 2, [[0.98, 0.01], [0.02, 0.99]], [a], [2]) for a, b in zip(names, names[1:])))
inference = VariableElimination(model)
print(inference.query([names[0]], {{names[-1]: 1}}, elimination_order=names[1:-1], show_progress=False))
"""
PGMPY_FILE = """
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

print(VariableElimination(BIFReader({path!r}).get_model()).query([{name!r}], {evidence!r}, show_progress=False))
"""
PYAGRUM_FILE = """
import pyagrum

print(pyagrum.getPosterior(pyagrum.loadBN({path!r}), target={name!r}, evs={evidence!r}))
"""


def _solved(text: str, folder: Path | None = None) -> object:
    (answer,) = symprob.run(text, folder=folder)
    if answer.status != "value":
        raise RuntimeError(answer.status)
    return answer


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


def _command(folder: Path, text: str) -> Job:
    (path := folder / "timed.prob").write_text(text, encoding="utf-8")
    _solved(text, folder)
    return process("-m", "symprob", path)


def _likelihoods(size: int, seed: int) -> list[tuple[float, float]]:
    draw = Random(seed)
    return [(draw.randint(1, 99) / 100, draw.randint(1, 99) / 100) for _ in range(size)]


def naive_bayes(size: int, seed: int) -> str:
    rows = [f"P(F_{i} | C) = {a}; P(F_{i} | not C) = {b}" for i, (a, b) in enumerate(_likelihoods(size, seed), 1)]
    return "\n".join(["P(C) = 0.3", *rows, f"independent F_1..F_{size} given whether C", f"P(C | F_1..F_{size}) = ?"])


def _problog_bayes(seed: int) -> object:
    from problog import get_evaluatable
    from problog.program import PrologString

    pairs = enumerate(_likelihoods(FEATURE_COUNT, seed))
    rules = [f"{a}::f{i} :- c. {b}::f{i} :- \\+c. evidence(f{i})." for i, (a, b) in pairs]
    return get_evaluatable().create_from(PrologString("\n".join(["0.3::c.", *rules, "query(c)."]))).evaluate()


def _lea_bayes(seed: int) -> object:
    import lea

    sys.setrecursionlimit(max(sys.getrecursionlimit(), 20 * FEATURE_COUNT))
    kind = lea.event(Fraction(3, 10))
    pairs = _likelihoods(FEATURE_COUNT, seed)
    features = [lea.if_(kind, *(lea.event(Fraction(str(p))) for p in pair)) for pair in pairs]
    return lea.P(kind.given(*features))


def chain(size: int, seed: int) -> str:
    links = f"P(X_i | X_(i-1)) = 0.99 for i = 1..{size}\nP(X_i | not X_(i-1)) = 0.02 for i = 1..{size}"
    return f"P(X_0) = 1/{4 + seed}\n{links}\nnetwork from facts\nP(X_0 | X_{size}) = ?"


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
        return _command(folder, f'network "{network}.bif"\nP("{name}" = "{value}" | {given}) = ?')

    peers = {
        "pgmpy": _script("pgmpy", lambda: PGMPY_FILE.format(path=path(), name=name, evidence=evidence)),
        "pyAgrum": _script("pyagrum", lambda: PYAGRUM_FILE.format(path=path(), name=name, evidence=evidence)),
    }
    return Work(f"network {network}, whole process", ours, peers, {"pgmpy": 8, "pyAgrum": 1 / 3})


def _survey(size: int, seed: int) -> dict[str, str]:
    draw = Random(seed)
    rows = (f"{draw.choice('ABCDE')},{draw.randint(18, 90)},{draw.choice(('yes', 'no'))}" for _ in range(10_000 * size))
    return {"survey.csv": "\n".join(["Region,Age,Smokes", *rows])}


WORKS = [
    Work(
        f"naive Bayes, {FEATURE_COUNT:,} features, warm",
        _warm(lambda seed: _solved(naive_bayes(FEATURE_COUNT, seed))),
        {"ProbLog": _warm(_problog_bayes, "problog"), "Lea": _warm(_lea_bayes, "lea")},
        {"ProbLog": 3, "Lea": 3},
    ),
    Work(
        f"Markov chain, {LINKS:,} links, whole process",
        lambda folder: _command(folder, chain(LINKS, 0)),
        {"pgmpy": _script("pgmpy", lambda: PGMPY_CHAIN)},
        {"pgmpy": 4},
    ),
    Work(
        f"first die given the total of {DICE}, warm",
        _warm(lambda seed: _solved(dice(DICE, seed))),
        {"Lea": _warm(_lea_dice, "lea")},
        {"Lea": 2},
    ),
    *map(_public, QUERIES),
]
FEATURES = [
    Feature("naive Bayes, 10 features", lambda size, seed: naive_bayes(10 * size, seed)),
    Feature("a chain of 10 links", lambda size, seed: chain(10 * size, seed)),
    Feature("the total of 5 dice", lambda size, seed: dice(5 * size, seed)),
    Feature("data, 10,000 rows", lambda *_: 'data "survey.csv"\nP(Smokes = yes | Age > 60) = ?', files=_survey),
]
