"""Many inputs, on all cores once they have taken long enough to be worth starting other processes."""

from __future__ import annotations

import os
import signal
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from threading import Lock, Thread, Timer
from typing import TYPE_CHECKING

from symprob.api.files import STANDARD_INPUT
from symprob.cli.jobs import Job, Result, perform

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

PATIENCE = 0.7
"""Seconds of work before other processes are started: about what they take to become useful."""
OWN_STREAMS = ("/dev/stdin", "/dev/fd/", "/proc/self/")
"""Paths that mean something else to another process, such as the one that a shell gives for `<(command)`."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def results(jobs: Sequence[Job]) -> Generator[Result, None, None]:
    """In the order of the jobs. Closing this ends every process that it started."""
    streams = any(job.name == STANDARD_INPUT or job.name.startswith(OWN_STREAMS) for job in jobs)
    if len(jobs) < 2 or cores() < 2 or streams:
        yield from map(perform, jobs)
        return
    batch = _Batch(jobs)
    try:
        while job := batch.take():
            yield perform(job)
        yield from batch.handed_over()
    finally:
        batch.close()


def _follow_parent() -> None:
    """A process of the pool ends with the command, even one that was killed."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()


def _ready() -> None:
    """To run this, a new process has to load symprob."""


class _Batch:
    """This process works through the queue, until a timer has other processes ready and gives them the rest."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self.queue, self.lock = deque(jobs), Lock()
        self.rest: list[Job] = []
        self.results: Iterator[Result] = iter(())
        self.pool: ProcessPoolExecutor | None = None
        self.timer = Timer(PATIENCE, self._start)
        self.timer.daemon = True
        self.timer.start()

    def take(self) -> Job | None:
        with self.lock:
            return self.queue.popleft() if self.queue else None

    def _start(self) -> None:
        from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor
        from multiprocessing import get_context

        try:
            with self.lock:
                if not self.queue:
                    return
                size = min(cores(), len(self.queue))
                # A fork would share this process's threads and its SymPy worker.
                self.pool = pool = ProcessPoolExecutor(size, get_context("spawn"), _follow_parent)
                if hasattr(signal, "pthread_sigmask"):  # inherited, so that Ctrl-C is this process's to handle
                    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                ready = pool.submit(_ready)
            ready.result()
            with self.lock:
                rest = list(self.queue)
                self.results = pool.map(perform, rest, chunksize=1 + len(rest) // (16 * size))
                self.rest = rest
                self.queue.clear()
        except (OSError, NotImplementedError, BrokenExecutor, CancelledError):
            return  # where processes cannot be started, this one does all the work

    def handed_over(self) -> Iterator[Result]:
        done = 0
        try:
            for result in self.results:
                done += 1
                yield result
        except RuntimeError:  # a process was killed, or a result was too deep to pickle
            yield from map(perform, self.rest[done:])

    def close(self) -> None:
        self.timer.cancel()
        with self.lock:
            self.queue.clear()
            if self.pool:
                # Before Python 3.14 there is no public way to end these processes and spare a notebook's own.
                for process in list(self.pool._processes.values()):
                    process.terminate()
                self.pool.shutdown(cancel_futures=True)
