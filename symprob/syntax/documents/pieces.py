"""What a document of any kind is made of."""

from __future__ import annotations

import re
from typing import Literal

from symprob.terms.nodes import Record

DISPLAYS = (
    "equation|align|aligned|alignat|flalign|eqnarray|gather|gathered|multline|split|displaymath|math|dmath|IEEEeqnarray"
)


class Piece(Record, frozen=True):
    """A heading may be the name of an environment. An `item` starts a list's item. Notebook cells count from 1."""

    kind: Literal["heading", "item", "prose", "formula"]
    text: str = ""
    line: int = 0
    cell: int = 0


def blank(found: re.Match[str]) -> str:
    """Only the line ends of what was found, so that what follows keeps its line."""
    return "\n" * found[0].count("\n")
