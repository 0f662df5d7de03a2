"""Whether a term is a function of the symbols: it is unless two models agree on them and not on it."""

from __future__ import annotations

from fractions import Fraction

from symprob.decide.encoding.constraints import Encoding
from symprob.decide.encoding.polynomials import compared, near, times
from symprob.decide.guesses import guess
from symprob.decide.models import Models
from symprob.decide.statements import BEYOND, has_functions, is_plain
from symprob.kernel.conditions import conditions
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Relation, Term
from symprob.terms.tree import free_symbols

VISIBLE = Fraction(1, 10**15)
"""A gap that the error in standing a fraction in for an irrational number cannot explain."""


def open_at(models: Models, term: Term, special: bool = True) -> dict[Term, Fraction] | None:
    """Values of the symbols that bear on the term at which it can still be two numbers, if there are any.

    Unless they may be `special`, only one arbitrary choice is tried. With them come fractions very near to any such
    numbers as exp(-1) in the facts.
    """
    term = models.expanded(term)
    defined = models.prepared(conditions(term))
    group = models.about([term, *defined], defined)
    symbols = sorted({symbol for each in (term, *group) for symbol in free_symbols(each)}, key=lambda s: s.name)
    # A symbol that nothing restricts needs a value too.
    plain = [*filter(is_plain, group), *(Relation(symbol, "=", symbol) for symbol in symbols)]
    if (values := guess(plain, generic=True)) is not None:
        enclosed = Encoding(models.hypotheses, group, values, [term]).enclosed if has_functions([term, *group]) else {}
        values |= {atom: low for atom, (low, _) in enclosed.items()}
        found = models.range(term, values=values)
        two = [near(value) for value in found.some(2)] if found else []
        if two[1:] and (not enclosed or two[1] - two[0] > VISIBLE):
            return values
        if enclosed:
            raise GaveUp(BEYOND(term=next(iter(enclosed))))
    if not (symbols and special):
        return None
    from symprob.decide.smt import System

    one, other = (Encoding(models.hypotheses, group, terms=[term], prefix=prefix) for prefix in "xy")
    first, second = one.quotient(term), other.quotient(term)
    if one.omitted:
        raise GaveUp(BEYOND(term=one.omitted[0]))
    same = [compared(unknown, "=", other.symbols[symbol]) for symbol, unknown in one.symbols.items()]
    system = System(one.measure.script() + other.measure.script(), linear=False, levers=list(one.symbols.values()))
    solution = system.solve(*same, compared(times(first.top, second.bottom), "!=", times(second.top, first.bottom)))
    return {symbol: near(solution[unknown]) for symbol, unknown in one.symbols.items()} if solution else None
