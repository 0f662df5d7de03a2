"""What a fact can say, besides a relation between numbers."""

from __future__ import annotations

from fractions import Fraction

from symprob.terms.nodes import Named, Symbol, Term, Variable

Value = Fraction | int | str
"""What a finite variable can be: a number, or a Label's name."""


class Independent(Term, frozen=True):
    """The members are independent given `given` together with each combination of the values of `whether`."""

    members: tuple[Term, ...]
    given: Term | None = None
    whether: tuple[Term, ...] = ()
    pairwise: bool = False


class Disjoint(Term, frozen=True):
    events: tuple[Term, ...]


class Partition(Term, frozen=True):
    events: tuple[Term, ...]


class Implies(Term, frozen=True):
    cause: Term
    effect: Term


class Let(Term, frozen=True):
    """Only for the reader: each use of the name carries its definition."""

    named: Named


class ForEach(Term, frozen=True):
    """A statement repeated over a range with a symbolic or infinite end. Other ranges are written out."""

    statement: Term
    index: Symbol
    domain: Term


class Distributed(Term, frozen=True):
    """`X, Y | parents, given ~ distribution`: the parents are the bare variables after the bar."""

    variables: tuple[Term, ...]
    distribution: Term
    parents: tuple[Term, ...] = ()
    given: Term | None = None
    iid: bool = False


class Density(Term, frozen=True):
    """One piece of a density, on a region."""

    variables: tuple[Term, ...]
    formula: Term
    region: Term | None = None
    parents: tuple[Term, ...] = ()
    given: Term | None = None
    proportional: bool = False


class Joint(Term, frozen=True):
    """A `counts` or `joint` table, or `data`, with each distinct row once. None is an empty cell."""

    kind: str
    variables: tuple[Variable, ...]
    rows: tuple[tuple[Value | None, ...], ...]
    weights: tuple[Term, ...]
    file: str = ""
    skip_empty: bool = False
    lines: tuple[int, ...] = ()
    """For each row of a file, where it first occurs."""
    repeats: tuple[int, ...] = ()
    """For each row of a file, how often it occurs."""
    skipped: int = 0
    """The rows left out for a question, because of an empty cell in one of its columns."""


class Network(Term, frozen=True):
    """A graph's independences. `parents[i]` belongs to `nodes[i]`, and parents come before their children."""

    nodes: tuple[Term, ...]
    parents: tuple[tuple[Term, ...], ...]
    file: str = ""

    @property
    def graph(self) -> dict[Term, tuple[Term, ...]]:
        """Each node's parents."""
        return dict(zip(self.nodes, self.parents, strict=True))


class ConditionalTable(Term, frozen=True):
    """A network file's numbers for one variable: a row for each combination of the parents, the last fastest."""

    variable: Variable
    parents: tuple[Variable, ...]
    rows: tuple[tuple[Fraction, ...], ...]
    rescaled: bool = False


class Potential(Term, frozen=True):
    """A function of some variables, inside a proof by elimination: each key's weight over the denominator, else 0.

    With symbols in it, it has `formulas` in place of weights.
    """

    names: tuple[Term, ...]
    keys: tuple[tuple[Value | bool, ...], ...]
    weights: tuple[int, ...] = ()
    denominator: int = 1
    formulas: tuple[Term, ...] = ()


class SummedOut(Term, frozen=True):
    """The product of the factors, summed over one variable's values."""

    name: Term
    factors: tuple[Potential, ...]
