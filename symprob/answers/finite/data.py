"""Which rows of a data file a question rests on."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress

from msgspec.structs import replace

from symprob.terms.build import ZERO
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Term
from symprob.terms.problem import Fact
from symprob.terms.statements import Joint
from symprob.terms.tree import random_names
from symprob.terms.wording import Phrase

NO_ROWS = Phrase(
    "every observation in {file} has an empty cell in a column of the question",
    "в каждом наблюдении файла {file} пуста ячейка одного из нужных столбцов",
    "{file} 的每个观测在问题涉及的列中都有空单元格",
)


def complete_cases(facts: Sequence[Fact], asked: Term) -> tuple[Fact, ...] | None:
    """The facts without the rows that `skip empty` leaves out of this question; None if it leaves out none."""
    narrowed = {
        fact: replace(fact, statement=table)
        for fact in facts
        if isinstance(fact.statement, Joint)
        and fact.statement.skip_empty
        and (table := _complete(fact.statement, asked))
    }
    return tuple(narrowed.get(fact, fact) for fact in facts) if narrowed else None


def _complete(table: Joint, asked: Term) -> Joint | None:
    used = [place for place, variable in enumerate(table.variables) if variable in random_names(asked)]
    full = [all(row[place] is not None for place in used) for row in table.rows]
    if all(full):
        return None
    kept = {field: tuple(compress(getattr(table, field), full)) for field in ("rows", "weights", "lines", "repeats")}
    if set(kept["weights"]) <= {ZERO}:
        raise GaveUp(NO_ROWS(file=table.file))
    return replace(table, **kept, skipped=sum(table.repeats) - sum(kept["repeats"]))
