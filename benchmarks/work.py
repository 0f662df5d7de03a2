"""What a benchmark is. Each module here lists its own in `WORKS`, and `python -m benchmarks` times them."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

Job = Callable[[], object]
Setup = Callable[[Path], Job]
"""Given a scratch folder, makes the input and returns the job to time. A peer that is missing raises ImportError."""


@dataclass(frozen=True)
class Work:
    """One row: symprob and its peers on the same input. `targets` say how many times as fast as a peer we aim to be."""

    name: str
    ours: Setup
    peers: dict[str, Setup] = field(default_factory=dict)
    targets: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Feature:
    """Timed through the command, the API and Jupyter, at sizes 1, 10 and 100. `make(size, seed)` writes an input."""

    name: str
    make: Callable[[int, int], str]
    suffix: str = ".prob"
    format: str = "text"
    files: Callable[[int, int], dict[str, str]] | None = None
    """Further files that the input names."""


def process(*arguments: str | Path) -> Job:
    """A whole Python process. Status 1 is an answer too, but giving up is not."""

    def job() -> None:
        done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
        if done.returncode > 1 or "Traceback" in done.stderr:
            raise RuntimeError(done.stderr)
        if "No answer was found" in done.stdout or '"status": "unknown"' in done.stdout:
            raise RuntimeError("a question was not answered")

    return job


def command(folder: Path, text: str) -> Job:
    (path := folder / "timed.prob").write_text(text, encoding="utf-8")
    return process("-m", "symprob", path)
