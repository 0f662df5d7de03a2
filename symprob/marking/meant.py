"""Ways of writing a number in LaTeX that only the sides next to it explain."""

from __future__ import annotations

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.marking.rounding import numeral
from symprob.syntax.latex.reading import Chain
from symprob.terms.build import literal
from symprob.terms.nodes import Number, Product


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
