"""Stops work that takes too much time or memory where nothing looks at the clock, such as deep inside SymPy.

The main thread is stopped by a timer's signal, which also breaks into arithmetic on one vast number.
Other threads, and systems without that timer, are stopped from a second thread.
"""

from __future__ import annotations

import signal
import sys
from abc import ABC, abstractmethod
from threading import Event, Lock, Thread, current_thread, get_ident, main_thread
from time import monotonic
from types import FrameType

from symprob.terms.errors import GaveUp
from symprob.terms.wording import Phrase, Sentence

FIRST_LOOK, NEXT_LOOK = 0.5, 0.2
"""In seconds."""
MOST_MEGABYTES = 800
"""By which the process may grow after the first look."""
NO_MEMORY = Phrase(
    "it would take more memory than the limit of {size} MB",
    "потребовалось бы больше памяти, чем отведено ({size} МБ)",
    "所需内存将超过 {size} MB 的上限",
)
UNBROKEN_FILES = (__file__, "<frozen importlib._bootstrap>")
UNBROKEN_METHODS = ("__enter__", "__exit__", "__del__")
"""Cut short, an import would leave its package broken, and these would leave their tidying undone."""


class Stopped(GaveUp):
    """The work was cut off at an arbitrary point, so no object that it was changing may be used again."""

    def __init__(self, reason: Sentence | None = None) -> None:
        super().__init__(reason or NO_MEMORY(size=MOST_MEGABYTES))


class Watch(ABC):
    """Watches what the frame `caller` does. Stopped is raised at every look, since the work may catch it and go on."""

    def __init__(self, deadline: float, caller: FrameType) -> None:
        self.deadline, self.caller = deadline, caller
        self.stopped, self._first_size = False, 0

    @abstractmethod
    def end(self) -> None: ...

    def must_stop(self, frame: FrameType | None) -> bool:
        while frame and frame is not self.caller:
            if frame.f_code.co_filename in UNBROKEN_FILES or frame.f_code.co_name in UNBROKEN_METHODS:
                return False
            frame = frame.f_back
        self.stopped = self.stopped or self.deadline < monotonic() or self._growth() > MOST_MEGABYTES * 10**6
        return self.stopped

    def _growth(self) -> int:
        from psutil import Process

        size: int = Process().memory_info().rss
        self._first_size = self._first_size or size
        return size - self._first_size


class _BySignal(Watch):
    """The timer counts processor time, so it leaves `signal.alarm` to the caller."""

    current: _BySignal | None = None

    def __init__(self, deadline: float, caller: FrameType) -> None:
        super().__init__(deadline, caller)
        _BySignal.current = self
        signal.setitimer(signal.ITIMER_VIRTUAL, FIRST_LOOK, NEXT_LOOK)

    def end(self) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        _BySignal.current = None


def _look(_: int, frame: FrameType | None) -> None:
    if (current := _BySignal.current) and current.must_stop(frame):
        raise Stopped


class _ByThread(Watch):
    def __init__(self, deadline: float, caller: FrameType) -> None:
        super().__init__(deadline, caller)
        self._watched, self._ended, self._lock = get_ident(), Event(), Lock()
        Thread(target=self._patrol, name="symprob limits", daemon=True).start()

    def end(self) -> None:
        self._ended.set()  # first, so that the patrol ends even if its last exception lands in here
        with self._lock:
            if self.stopped:
                self._throw(None)

    def _patrol(self) -> None:
        while not self._ended.wait(NEXT_LOOK):
            with self._lock:
                frame = sys._current_frames().get(self._watched)
                # Measuring the memory lets the work run on, and it may end meanwhile.
                if not self._ended.is_set() and self.must_stop(frame) and not self._ended.is_set():
                    self._throw(Stopped)

    def _throw(self, exception: type[Exception] | None) -> None:
        """None withdraws an exception that has not yet been raised."""
        from ctypes import c_ulong, py_object, pythonapi

        pythonapi.PyThreadState_SetAsyncExc(c_ulong(self._watched), exception and py_object(exception))


def watch(deadline: float, caller: FrameType) -> Watch:
    if hasattr(signal, "SIGVTALRM") and current_thread() is main_thread():
        if (handler := signal.getsignal(signal.SIGVTALRM)) is signal.SIG_DFL:
            signal.signal(signal.SIGVTALRM, _look)
        if handler in (signal.SIG_DFL, _look):
            return _BySignal(deadline, caller)
    return _ByThread(deadline, caller)
