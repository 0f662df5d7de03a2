"""The record of a proof. Anyone may write one; only the checker says that it holds."""

from __future__ import annotations

from symprob.terms.nodes import Record, Relation, Term
from symprob.terms.tree import remembered, substitute


class Rewrite(Record, frozen=True):
    """Every occurrence of `target` becomes `replacement`, by the instance of `law` that the arguments make.

    The instance may be solved for any one quantity in it, so one law serves in every direction.
    """

    law: str
    arguments: tuple[Term, ...]
    target: Term
    replacement: Term


@remembered
def rewritten(line: Term, rewrites: tuple[Rewrite, ...]) -> Term:
    """The line with all the rewrites made at once."""
    return substitute(line, {rewrite.target: rewrite.replacement for rewrite in rewrites})


class Step(Record, frozen=True):
    """The next line: the last one with all the rewrites made at once, or, if `backwards`, the other way round.

    An inequality may rewrite parts that the line rises or falls with. Other relations rewrite the whole line.
    """

    result: Term
    rewrites: tuple[Rewrite, ...]
    relation: str = "="
    backwards: bool = False


class Chain(Record, frozen=True):
    """start = ... = end. Later chains may cite its conclusion through the law `lemma`.

    A chain that is `supposing` something is one case of an argument, and is cited only within that case.
    """

    start: Term
    steps: tuple[Step, ...]
    supposing: tuple[Term, ...] = ()

    @property
    def end(self) -> Term:
        return self.steps[-1].result if self.steps else self.start

    @property
    def conclusion(self) -> Relation:
        """The chain's strictest relation between its ends. The checker refuses relations that do not compose."""
        used = {step.relation for step in self.steps} - {"="}
        return Relation(self.start, min(used, key=len) if used else "=", self.end)


class Proof(Record, frozen=True):
    """Lemmas, then the chain that answers the question. It holds every chain that it cites."""

    chains: tuple[Chain, ...]

    @property
    def conclusion(self) -> Relation:
        return self.chains[-1].conclusion
