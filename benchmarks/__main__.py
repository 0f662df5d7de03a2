"""Times symprob beside its peers, and each feature at three sizes. Prints Markdown tables."""

from __future__ import annotations

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from compileall import compile_dir
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import repeat
from pathlib import Path
from pkgutil import iter_modules
from random import randrange
from statistics import median
from time import perf_counter
from typing import Any

import symprob
from benchmarks.work import Feature, Job, Setup, Work, process

SIZES = (1, 10, 100)
PEAK = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""
"""A child inherits its parent's peak, so the parent must be a small process."""
PATIENCE = 30
ENOUGH = 1
"""Seconds of timing for a figure, after which no further run is started."""


def timed(jobs: Iterable[Job]) -> float:
    """The median, after a first run that warms up. A job that takes many seconds is run only once."""
    times: list[float] = []
    for job in jobs:
        start = perf_counter()
        job()
        times.append(perf_counter() - start)
        if times[0] > 5:
            return times[0]
        if sum(times[1:]) > ENOUGH or len(times) > 200:
            break
    return median(times[1:])


@contextmanager
def patience() -> Iterator[None]:
    def stop(*_: object) -> None:
        raise TimeoutError(f"over {PATIENCE} s")

    signal.signal(signal.SIGALRM, stop)
    signal.alarm(PATIENCE)
    try:
        yield
    finally:
        signal.alarm(0)


def shown(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def row(cells: Iterable[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(cells)
    row("---" for _ in cells)


def attempt(setup: Setup, folder: Path) -> float | str:
    try:
        with patience():
            return timed(repeat(setup(folder)))
    except ImportError:
        return "not installed"
    except Exception as fault:  # each peer fails in its own way
        return f"no result ({(str(fault).strip() or type(fault).__name__).splitlines()[-1][:60]})"


def compare(work: Work, folder: Path) -> None:
    ours, peers = attempt(work.ours, folder), []
    for name, setup in work.peers.items():
        theirs = attempt(setup, folder)
        if isinstance(theirs, str) or isinstance(ours, str):
            peers.append(f"{name}: {theirs if isinstance(theirs, str) else shown(theirs)}")
            continue
        target = work.targets.get(name)
        aim = f"; aim {target:.3g}×{'' if theirs / ours >= target else ', **missed**'}" if target else ""
        peers.append(f"{name} {shown(theirs)} ({theirs / ours:.3g}×{aim})")
    row([work.name, ours if isinstance(ours, str) else shown(ours), "<br>".join(peers)])


@contextmanager
def notebook() -> Iterator[Any]:
    from jupyter_client.manager import start_new_kernel

    manager, client = start_new_kernel(stderr=subprocess.DEVNULL)
    try:
        yield client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def inputs(feature: Feature, size: int, folder: Path) -> Iterator[Path]:
    """Each is new, so that no cache answers it."""
    while True:
        seed, path = randrange(10**6), folder / f"input{feature.suffix}"
        files = {path.name: feature.make(size, seed), **(feature.files(size, seed) if feature.files else {})}
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        yield path


def arguments(path: Path, format: str) -> list[str]:
    return ["-m", "symprob", str(path), *(("-o", str(path.with_suffix(".pdf"))) if format == "pdf" else ("-f", format))]


def from_python(path: Path, format: str) -> object:
    answers = symprob.run_file(path)
    return answers.save(path.with_suffix(".pdf")) if format == "pdf" else answers.render(format)


def in_jupyter(client: Any, path: Path) -> None:
    reply = client.execute_interactive(f"import symprob; symprob.run_file({str(path)!r})", output_hook=lambda _: None)
    if reply["content"]["status"] != "ok":
        raise RuntimeError(reply["content"]["evalue"])


def scale(feature: Feature, folder: Path, client: Any) -> None:
    figures = []
    for size in SIZES:
        paths = inputs(feature, size, folder)
        times = (
            timed(process(*arguments(path, feature.format)) for path in paths),
            timed(partial(from_python, path, feature.format) for path in paths),
            timed(partial(in_jupyter, client, path) for path in paths),
        )
        peak = subprocess.check_output([sys.executable, "-c", PEAK, *arguments(next(paths), feature.format)], text=True)
        figures.append((*map(shown, times), peak.strip()))
    row([feature.name, *(" / ".join(column) for column in zip(*figures, strict=True))])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", help="time only the rows whose names have one of these")
    parser.add_argument("--only", choices=("peers", "sizes"))
    parser.add_argument("--networks", metavar="FOLDER", default=".", help="where the public BIF files are")
    options = parser.parse_args()
    os.environ["SYMPROB_NETWORKS"] = options.networks
    # An installed package has its bytecode ready, and so do the peers.
    compile_dir(Path(symprob.__file__).parent, quiet=1)
    names = [module.name for module in iter_modules([str(Path(__file__).parent)]) if module.name != "__main__"]
    modules = [import_module(f"benchmarks.{name}") for name in names]

    def chosen(key: str) -> list[Any]:
        rows = [each for module in modules for each in getattr(module, key, ())]
        return [each for each in rows if not options.words or any(word in each.name for word in options.words)]

    with tempfile.TemporaryDirectory() as scratch:
        if options.only != "sizes":
            heading("Work", "symprob", "Peers (how many times as fast symprob is)")
            for work in chosen("WORKS"):
                compare(work, Path(scratch))
        if options.only != "peers":
            heading("Feature, at 1 / 10 / 100 times the size", "Command", "Python", "Jupyter", "Peak MB")
            with notebook() as client:
                for feature in chosen("FEATURES"):
                    scale(feature, Path(scratch), client)


if __name__ == "__main__":
    main()
