"""A problem: parts, each with its facts and questions."""

from __future__ import annotations

from symprob.terms.nodes import And, Probability, Record, Relation, Term
from symprob.terms.tree import contains


class Fact(Record, frozen=True):
    """A statement and its line. An `implied` fact is not shown: a network file's tables, or `sd = s` making s > 0."""

    line: int
    statement: Term
    implied: bool = False

    @property
    def claims(self) -> tuple[Term, ...]:
        """The statement with a chain split up: `P(A) = P(B) = p` gives `P(A) = p` and `P(B) = p`."""
        if not isinstance(self.statement, And):
            return (self.statement,)
        links = [part for part in self.statement.parts if isinstance(part, Relation) and part.operator == "="]
        if len(links) == len(self.statement.parts):
            sides = [links[0].left, *(link.right for link in links)]
            for value in reversed(sides):
                if not contains(value, Probability):
                    return tuple(Relation(side, "=", value) for side in sides if side is not value)
        return self.statement.parts


class Question(Record, frozen=True, kw_only=True):
    """`shows` are the figures asked for: `tree`, `area`, `table`, `network`, `plot`, or empty for the fittest."""

    line: int
    shows: tuple[str, ...] = ()


class Find(Question, frozen=True):
    """`by` is `bayes`, `odds`, `definition` or `table`."""

    expression: Term
    by: str = ""
    in_terms_of: tuple[Term, ...] = ()


class Prove(Question, frozen=True):
    statement: Term


class Solve(Question, frozen=True):
    statement: Term
    unknowns: tuple[Term, ...]
    """Symbols or probabilities."""


class Check(Question, frozen=True):
    """A hand calculation: each relation's left side is the right side of the one before."""

    relations: tuple[Relation, ...]
    lines: tuple[int, ...]


class Part(Record, frozen=True):
    """The facts include the first `inherited`, which precede all parts. What precedes them is a part with no name."""

    name: str
    facts: tuple[Fact, ...]
    questions: tuple[Question, ...]
    inherited: int = 0


class Notation(Record, frozen=True):
    """How the user mostly spells `not`, `and` and `or`; empty where they never did.

    Negation is `not`, `¬`, `'`, `^c` or `bar`; conjunction `and`, `,`, `∩` or `∧`; disjunction `or`, `∪` or `∨`.
    """

    negation: str = ""
    conjunction: str = ""
    disjunction: str = ""
    decimal_comma: bool = False


class Problem(Record, frozen=True):
    parts: tuple[Part, ...]
    notation: Notation = Notation()
