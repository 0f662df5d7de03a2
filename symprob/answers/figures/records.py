"""What a figure shows, with its exact numbers and as yet no shape."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from symprob.terms.build import add
from symprob.terms.nodes import Ratio, Record, Relation, Term, Variable
from symprob.terms.problem import Fact
from symprob.terms.wording import Sentence

ASKED, OBSERVED = "asked", "observed"
"""The roles that a figure marks: within the event that is asked about, and within the evidence only."""


class Known(Record, frozen=True):
    quantity: Term
    value: Term


class Branch(Record, frozen=True):
    """`chance` is the event's probability given the path so far, and `joint` that of the path with it."""

    event: Term
    chance: Known
    joint: Known
    role: str
    branches: tuple[Branch, ...] = ()


class Tree(Record, frozen=True):
    """Cases within cases, to be shown as a `tree`, an `area` or a `table`. The last two have two stages.

    `result` is what the marked leaves give: the `event`'s share of the `evidence` or, with only one of them, their sum.
    `asked` is the question's own expression.
    """

    kind: str
    branches: tuple[Branch, ...]
    event: Term | None
    evidence: Term | None
    result: Known | None
    asked: Term
    facts: tuple[Fact, ...]
    margins: tuple[Known, ...] = ()
    """For a table, the probability of each event of the second stage."""
    posteriors: tuple[Known, ...] = ()
    """For a table whose second stage is the evidence, each case's probability given it."""
    densities: bool = False
    """Whether the evidence is a continuous reading, so that the second stage has densities and not probabilities."""


class Node(Record, frozen=True):
    """`parents` are places in the graph. An intervention `cuts` the edges from them."""

    label: Term
    parents: tuple[int, ...]
    role: str = ""
    cuts: bool = False


class Graph(Record, frozen=True):
    """Parents come first. Unless it is `declared` as a network, its arrows only follow the bars in the facts."""

    nodes: tuple[Node, ...]
    declared: bool
    left_out: int = 0


class Plot(Record, frozen=True):
    """Heights at the `places`, with None at a pole, and none at all for a curve that there is not.

    For hypotheses in place of a variable, the places count the branches of `cases`.
    """

    variable: Term | None
    given: Term | None
    places: tuple[float, ...]
    prior: tuple[float | None, ...]
    likelihood: tuple[float | None, ...]
    posterior: tuple[float | None, ...]
    discrete: bool
    cases: Tree | None = None


class Undrawn(Record, frozen=True):
    kind: str
    reason: Sentence


def leaves(branches: Sequence[Branch]) -> Iterator[Branch]:
    for branch in branches:
        yield from leaves(branch.branches) if branch.branches else (branch,)


def every(branches: Sequence[Branch]) -> Iterator[Branch]:
    for branch in branches:
        yield branch
        yield from every(branch.branches)


def common_variable(branches: Sequence[Branch]) -> Term | None:
    """The one whose values these branches are."""
    sides = {e.left if isinstance(e := b.event, Relation) and e.operator == "=" else None for b in branches}
    return side if len(sides) == 1 and isinstance(side := sides.pop(), Variable) else None


def is_grid(cases: Sequence[Branch]) -> bool:
    """Whether the second stage has the same events, with the same chances, in every case."""
    return len({tuple((cell.event, cell.chance.value) for cell in case.branches) for case in cases}) == 1


def marked_share(tree: Tree, marked: Mapping[Branch, Term]) -> Term:
    """The result from an amount for each marked leaf."""
    total = add(*marked.values())
    if not (tree.event and tree.evidence):
        return total
    return Ratio(add(*(amount for leaf, amount in marked.items() if leaf.role == ASKED)), total)
