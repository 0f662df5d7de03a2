"""One chain of a document, in the forms in which it is shown and judged."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from symprob.marking.align import is_plain_number
from symprob.marking.documents.aliases import Aliases, plain_events
from symprob.marking.documents.prose import Prose
from symprob.marking.documents.small_cases import has_any_length, small_case
from symprob.marking.meant import as_meant
from symprob.marking.quantities import is_equation, quantities
from symprob.syntax.documents.passages import Passage
from symprob.terms.build import ONE, multiply
from symprob.terms.nodes import (
    Call,
    Event,
    Iterated,
    Negative,
    Probability,
    Ratio,
    Relation,
    Sum,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.tree import substitute


class Calculation:
    """`check` is in plain events, with a small case for each sum or product of any length.

    `general` has, for each step that is tried in a small case, what it says in general. `stated` are the events that
    earlier chains gave numbers to.
    """

    def __init__(self, passage: Passage, aliases: Aliases, stated: list[Event], last: Calculation | None) -> None:
        chain = as_meant(passage.chain)
        sides = _alike(chain.sides)
        meant = replace(chain, sides=tuple(_without_logarithms(sides) if set(chain.signs) == {"="} else sides))
        self.written = chain.check
        self.general = [step if has_any_length(step) else None for step in meant.check.relations]
        self.check = replace(meant, sides=tuple(map(aliases.plain, small_case(meant.sides, stated)))).check
        self.steps = self.check.relations
        self.start, self.result = self.steps[0].left, self.steps[-1].right
        self.prose: Prose = Prose(passage, last.prose if last else None, bool(last and last.start == self.start))
        self.is_bare_value = is_plain_number(self.result) and all(
            isinstance(step.left, Probability) and is_equation(step) for step in self.steps
        )
        """`P(A) = 0.3`, or `P(A) = P(B) = 0.3`."""

    @property
    def is_one_statement(self) -> bool:
        return len(self.steps) == 1 or self.is_bare_value


def _alike(sides: Sequence[Term]) -> list[Term]:
    """Beside p(x), the event X = x is x."""
    short: dict[Term, Term] = {
        Relation(Variable(event.name.upper()), "=", Symbol(event.name)): event
        for event in plain_events(*sides)
        if event.name.islower()
    }
    return [substitute(side, short) if short else side for side in sides]


def _without_logarithms(sides: list[Term]) -> list[Term]:
    """If each side is a sum of logarithms of probabilities, the chain says the same of their products."""
    products = list(filter(None, map(_exponential, sides)))
    return products if len(products) == len(sides) else sides


def _exponential(term: Term) -> Term | None:
    match term:
        case Call("log" | "ln", (inner,)) if quantities(inner):
            return inner
        case Negative(inner) if divisor := _exponential(inner):
            return Ratio(ONE, divisor)
        case Iterated("sum", body) if factor := _exponential(body):
            return replace(term, operator="prod", body=factor)
        case Sum(terms):
            factors = list(filter(None, map(_exponential, terms)))
            return multiply(*factors) if len(factors) == len(terms) else None
    return None
