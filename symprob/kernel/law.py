"""A law is declared once. The checker, the reasons beside the steps, the manual and the tests all read that."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TypeVar

from symprob.kernel.context import Context, Rejected
from symprob.terms.nodes import Record, Relation, Term
from symprob.terms.wording import Phrase

CHAPTERS = (
    "reasoning",
    "events",
    "proving",
    "sums",
    "indexed",
    "induction",
    "variables",
    "totals",
    "networks",
    "densities",
    "calculation",
    "parameters",
    "moments",
    "quantiles",
    "estimates",
    "unspecified",
)
"""The modules of `kernel.laws`, in the order in which they are loaded when a name is looked up."""

Instance = TypeVar("Instance", bound=Callable[..., Relation])


class Law(Record, frozen=True):
    """`instance(context, *arguments)` is a relation that holds wherever both its sides are defined.

    It raises Rejected if the law does not apply. `example` are typical arguments, under the facts in `when`.
    """

    name: str
    title: Phrase
    instance: Callable[..., Relation]
    example: tuple[Term, ...]
    when: tuple[Term, ...]


_laws: dict[str, Law] = {}


def law(name: str, title: Phrase, *example: Term, when: tuple[Term, ...] = ()) -> Callable[[Instance], Instance]:
    def declare(instance: Instance) -> Instance:
        assert name not in _laws
        _laws[name] = Law(name, title, instance, example, when)
        return instance

    return declare


def find_law(name: str) -> Law:
    for chapter in CHAPTERS:
        if name in _laws:
            break
        import_module(f"symprob.kernel.laws.{chapter}")
    if name not in _laws:
        raise Rejected(f"there is no law named {name!r}")
    return _laws[name]


def instance_of(context: Context, name: str, *arguments: Term) -> Relation | None:
    """For a search: what the law says of these arguments, or None if it does not apply to them."""
    try:
        return find_law(name).instance(context, *arguments)
    except Rejected:
        return None


def all_laws() -> list[Law]:
    modules = [import_module(f"symprob.kernel.laws.{chapter}").__name__ for chapter in CHAPTERS]
    return sorted(_laws.values(), key=lambda law: modules.index(law.instance.__module__))
