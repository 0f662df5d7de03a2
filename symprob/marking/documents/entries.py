"""What is reported of a document."""

from __future__ import annotations

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.answers.verdicts import Detail, Verdict
from symprob.marking.rounding import numeral
from symprob.syntax.latex.reading import Chain
from symprob.terms.build import literal
from symprob.terms.nodes import Number, Product, Record, Term
from symprob.terms.problem import Notation
from symprob.terms.wording import Phrase, Sentence

UNREAD = Phrase("it cannot be read: {cause}", "не удалось прочитать: {cause}", "无法读取：{cause}")


class Entry(Record, frozen=True):
    """The verdict on one chain. `cell` is 0 outside notebooks; `taken` are the numbers that were taken as given."""

    verdict: Verdict
    line: int
    cell: int = 0
    taken: tuple[Term, ...] = ()

    def details(self) -> dict[str, Detail]:
        keys: dict[str, Detail] = {"cell": self.cell, "taken": list(self.taken)}
        return {key: value for key, value in keys.items() if value}


class Remark(Record, frozen=True):
    line: int
    cell: int
    sentence: Sentence


class Report(Record, frozen=True):
    """`givens` counts the formulas that only state something."""

    findings: tuple[Entry, ...]
    remarks: tuple[Remark, ...] = ()
    givens: int = 0
    notation: Notation = Notation()

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return tuple(entry.verdict for entry in self.findings)


def as_meant(chain: Chain) -> Chain:
    """`0.928...` is the exact value beside it, if it begins as that does; in `× 100 = 25%`, the 100 is per cent too."""
    sides = list(chain.sides)
    for place in chain.endless:
        written = numeral(sides[place])
        for neighbour in (*sides[max(0, place - 1) : place], *sides[place + 1 : place + 2]):
            exact = constant(neighbour)
            if written and exact is not None and (written.cuts_off(exact) or written.admits(exact)):
                sides[place] = neighbour
                break
    if isinstance(sides[-1], Number) and sides[-1].spelling.endswith("%"):
        for place, side in enumerate(sides):
            if isinstance(side, Product) and side.factors[-1] == literal("100") and (constant(side) or 0) > 1:
                sides[place] = Product((*side.factors[:-1], literal("100%")))
    return replace(chain, sides=tuple(sides))
