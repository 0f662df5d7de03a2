"""Naive Bayes and Markov chains beside all five peers, whose answers are compared with symprob's."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count
from math import isclose
from pathlib import Path
from random import Random
from typing import Any

import symprob
from benchmarks.peers import PEERS, Link, Tree
from benchmarks.work import Feature, Job, Setup, Work, command, process

SIZES = (10, 100, 1000)
Maker = Callable[[int, int], Tree]


def _chances(size: int, seed: int) -> list[tuple[float, float]]:
    draw = Random(seed)
    return [(draw.randint(1, 99) / 100, draw.randint(1, 99) / 100) for _ in range(size)]


def naive_bayes(size: int, seed: int) -> Tree:
    links = [Link(f"F_{i}", "C", *pair) for i, pair in enumerate(_chances(size, seed), 1)]
    return Tree("C", 0.3, links, [link.event for link in links])


def chain(size: int, seed: int) -> Tree:
    links = [Link(f"X_{i + 1}", f"X_{i}", *pair) for i, pair in enumerate(_chances(size, seed))]
    return Tree("X_0", 0.25, links, [links[-1].event])


def written(tree: Tree) -> str:
    rows = [f"P({event} | {parent}) = {a}; P({event} | not {parent}) = {b}" for event, parent, a, b in tree.links]
    seen = tree.seen[0] if len(tree.seen) == 1 else f"{tree.seen[0]}..{tree.seen[-1]}"
    shape = f"independent {seen} given whether {tree.root}" if len(tree.seen) > 1 else "network from facts"
    lines = [f"P({tree.root}) = {tree.prior}", *rows, shape * (len(rows) > 1), f"P({tree.root} | {seen}) = ?"]
    return "\n".join(lines)


def _ours(tree: Tree) -> symprob.Answer:
    (answer,) = symprob.run(written(tree))
    return answer


def _warm(solve: Callable[[Tree], Any], make: Maker, size: int) -> Setup:
    """Each run has numbers of its own, so that no cache answers it."""

    def setup(_: Path) -> Job:
        found = solve(sample := make(size, 0))
        if solve is not _ours and not isclose(float(found), float(_ours(sample).value), rel_tol=1e-6):
            raise RuntimeError(f"it answers {float(found):.3g}, not {float(_ours(sample).value):.3g}")
        runs = count(1)
        return lambda: solve(make(size, next(runs)))

    return setup


def _row(name: str, make: Maker, size: int, targets: dict[str, float] | None = None) -> Work:
    # sympy.stats lists all outcomes, of which ten links have two million.
    peers = {peer: _warm(solve, make, size) for peer, solve in PEERS.items() if size == 1 or peer != "sympy.stats"}
    return Work(f"{name}, warm", _warm(_ours, make, size), peers, targets or {})


def _pgmpy_process(_: Path) -> Job:
    return process("-c", f"from benchmarks.peers import *; print(pgmpy({chain(1000, 0)!r}))")


def _text(make: Maker, size: int, seed: int) -> str:
    return written(make(10 * size, seed))


WORKS = [
    _row("one test, any peer", naive_bayes, 1),
    *(
        _row(f"naive Bayes, {size:,} features", naive_bayes, size, {"ProbLog": 3, "Lea": 3} if size == 1000 else {})
        for size in SIZES
    ),
    *(_row(f"Markov chain, {size:,} links", chain, size) for size in SIZES),
    Work(
        "Markov chain, 1,000 links, whole process",
        lambda folder: command(folder, written(chain(1000, 0))),
        {"pgmpy": _pgmpy_process},
        {"pgmpy": 4},
    ),
]
FEATURES = [
    Feature("naive Bayes, 10 features", partial(_text, naive_bayes)),
    Feature("a chain of 10 links", partial(_text, chain)),
]
