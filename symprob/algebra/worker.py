"""A second process for the SymPy calls that can run away. It is kept for the next call, and killed at the deadline."""

from __future__ import annotations

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import IO, Any

from symprob.terms.clock import seconds_left

UNTIL_TIMEOUT = 1e6
"""Seconds for a call that the answer cannot do without, so that only the question's own limit ends it."""


class Worker:
    """Starts on first use, and again after it has been killed."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """A forked process must not use its parent's worker, whose replies it would never get."""
        self.process: subprocess.Popen[bytes] | None = None
        self._replies: SimpleQueue[Any] = SimpleQueue()
        self._lock = Lock()

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Any:
        with self._lock:
            finished = False
            try:
                if self.process is None:
                    self._start()
                assert self.process and self.process.stdin
                seconds = min(seconds, seconds_left())
                _send((function, arguments, seconds), self.process.stdin)
                reply = self._replies.get(timeout=seconds)
                finished = reply is not EOFError
                return reply if finished else None
            except (Empty, OSError):
                seconds_left()
                return None
            finally:
                if not finished:
                    self.stop()

    def stop(self) -> None:
        if process := self.process:
            self.process = None
            process.kill()
            process.wait()
            assert process.stdin
            with suppress(OSError):
                process.stdin.close()

    def _start(self) -> None:
        path = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": path},
        )
        replies: SimpleQueue[Any] = SimpleQueue()
        self._replies = replies
        Thread(target=_listen, args=(self.process.stdout, replies, lambda: replies.put(EOFError)), daemon=True).start()
        # Loading SymPy is not charged to the first call.
        self._replies.get(timeout=min(60, seconds_left()))


worker = Worker()
atexit.register(worker.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=worker.forget)


def in_worker(function: Callable[..., Any], *arguments: Any, seconds: float = 3) -> Any:
    """A module-level function's result, or None if it fails or takes longer. Raises GaveUp at the question's limit."""
    return worker.call(function, arguments, seconds)


def _send(message: Any, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _listen(pipe: IO[bytes], messages: SimpleQueue[Any], closed: Callable[[], None]) -> None:
    try:
        with pipe, suppress(EOFError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(pipe))
    finally:
        closed()


def _serve() -> None:
    """The pipe closes when the parent dies, however it dies, and that ends this process even in mid-calculation."""
    import sympy

    calls: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=(sys.stdin.buffer, calls, lambda: os._exit(0)), daemon=True).start()
    _send(sympy.__version__, sys.stdout.buffer)
    while True:
        function, arguments, seconds = calls.get()
        # No thread of ours runs during one long call in C, but this watchdog does.
        faulthandler.dump_traceback_later(seconds + 1, exit=True)
        try:
            _send(function(*arguments), sys.stdout.buffer)
        except Exception:  # SymPy fails in many ways, and each means that it has no answer.
            _send(None, sys.stdout.buffer)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _serve()
