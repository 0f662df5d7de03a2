"""The `symprob` command."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

INTERRUPTED, PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    """The rest is imported in here, so that Ctrl-C ends cleanly from the start."""
    gc.set_threshold(50_000, 20, 100)  # modules and terms are many, long-lived, and seldom garbage
    atexit.register(gc.freeze)  # nor is there any need to look through them on the way out
    try:
        from symprob.cli.command import execute
        from symprob.cli.options import parse

        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        return execute(parse(arguments))
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The interpreter flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
