"""A progress bar on standard error, for work on a terminal that has taken over a second."""

from __future__ import annotations

import sys
from shutil import get_terminal_size
from time import monotonic

DELAY, INTERVAL, LENGTH = 1.0, 0.1, 24


class Bar:
    def __init__(self) -> None:
        self.due = monotonic() + DELAY if sys.stderr.isatty() else float("inf")
        self.drawn = 0

    def __call__(self, task: str, done: int, total: int) -> None:
        if monotonic() < self.due:
            return
        filled = LENGTH * min(done, total) // max(total, 1)
        text = f"{'█' * filled}{'░' * (LENGTH - filled)} {done}/{total} {task}"[: get_terminal_size().columns - 1]
        print(f"\r{text:{self.drawn}}", end="", file=sys.stderr, flush=True)
        self.due, self.drawn = monotonic() + INTERVAL, len(text)

    def clear(self) -> None:
        if self.drawn:
            print(f"\r{'':{self.drawn}}\r", end="", file=sys.stderr, flush=True)
            self.due, self.drawn = monotonic(), 0
