"""Exact, checked, step-by-step derivations in probability."""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symprob.api import Answer, Answers, InputError, check, derive, prove, run

__all__ = ["Answer", "Answers", "InputError", "check", "derive", "prove", "run"]


def load_ipython_extension(shell: object) -> None:
    """`%load_ext symprob` gives the cell magic `%%symprob`."""
    import_module("symprob.cli.magic").register(shell)


class _Package(ModuleType):
    """Loads the API on first use, and keeps the subpackage `derive` from hiding the function of that name."""

    def __getattr__(self, name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'symprob' has no attribute {name!r}")
        return getattr(import_module("symprob.api"), name)

    def __setattr__(self, name: str, value: object) -> None:
        if not (name in __all__ and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *__all__]


sys.modules[__name__].__class__ = _Package
