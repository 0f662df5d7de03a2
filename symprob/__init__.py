"""Exact, checked, step-by-step derivations in probability."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symprob.api import Answer, Answers, InputError, check, derive, prove, run, run_file

__all__ = ["Answer", "Answers", "InputError", "check", "derive", "prove", "run", "run_file"]


def load_ipython_extension(shell: object) -> None:
    """`%load_ext symprob` gives the cell magic `%%symprob`."""
    import_module("symprob.cli.magic").register(shell)


def __getattr__(name: str) -> object:
    """The API loads on first use, so that the command and the SymPy worker start with only what they need."""
    if name not in __all__:
        raise AttributeError(f"module 'symprob' has no attribute {name!r}")
    return getattr(import_module("symprob.api"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
