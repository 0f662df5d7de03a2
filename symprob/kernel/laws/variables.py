"""The laws of finite variables: what lines and tables give, and counting."""

from __future__ import annotations

from symprob.kernel.context import Context, need
from symprob.kernel.law import law
from symprob.terms.nodes import Relation
from symprob.terms.wording import Phrase


@law("stated", Phrase("given values", "по условию", "代入已知"))
def stated(context: Context, entry: Relation) -> Relation:
    need(entry in context.hypotheses.givens, "no line or table gives that")
    return entry
