"""LaTeX mathematics as terms."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from symprob.terms.errors import InputError
from symprob.terms.problem import Fact

if TYPE_CHECKING:
    from symprob.syntax.latex.reading import Chain


def looks_like_latex(text: str) -> bool:
    """Whether it has a command, a dollar sign or a braced script. `A \\ B` and quoted names are plain text."""
    return bool(re.search(r"\\[A-Za-z]{2}|\\[(\[%{,]|\\P[(\[]|\$|[_^]\{|\{,\}|&=", re.sub(r'"[^"]*"', "", text)))


def read_chain(text: str, facts: Sequence[Fact] = ()) -> Chain:
    """One chain of relations, whose names mean what they do in the facts. Raises InputError."""
    from symprob.syntax.latex.names import Names
    from symprob.syntax.latex.reading import Unread, read_chains
    from symprob.syntax.latex.tex import Macros, tokenize

    macros = Macros()
    source = macros.learn(re.sub(r"(?<![\\\d])%.*", "", text))
    tokens = [token for token in tokenize(source, line=1) if token not in (r"\[", r"\]", r"\(", r"\)", "\ufeff")]
    found = list(read_chains(tokens, macros, Names(source, facts)))
    if not found:
        raise InputError("a calculation needs a relation, such as =", 1)
    if len(found) > 1:
        raise InputError("a second calculation starts here: check one at a time", found[1].lines[0])
    for side, line in zip(found[0].sides, found[0].lines, strict=True):
        if isinstance(side, Unread):
            raise InputError(side.cause, line)
    return found[0]
