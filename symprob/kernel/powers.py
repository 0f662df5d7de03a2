"""Zero to a negative power is undefined, so algebra may not write p^n as p p^(n-1) where p and n can both be 0."""

from __future__ import annotations

from symprob.algebra.evaluate import constant
from symprob.algebra.identity import equal
from symprob.kernel.context import Context
from symprob.kernel.proof import Rewrite
from symprob.kernel.ranges import plainly_ordered
from symprob.terms.build import ZERO
from symprob.terms.nodes import Constant, Iterated, Or, Power, Relation, Term, Values
from symprob.terms.tree import children, contains, subterms


def require_powers(context: Context, new: Term, *known: Term) -> None:
    """Each power in the new term whose exponent is not a number must be defined, as those in the known ones are."""
    if _symbolic(new):
        _require(context, new, [power for term in known for power in subterms(term, Power)])


def require_brought_in(context: Context, rewrite: Rewrite, instance: Relation, backwards: bool) -> None:
    """A law answers for the powers that it writes itself, or cites, but not for those that it is handed."""
    old, new = (rewrite.replacement, rewrite.target) if backwards else (rewrite.target, rewrite.replacement)
    handed = [] if rewrite.law in ("given", "lemma") else _symbolic(Values(rewrite.arguments))
    require_powers(context, new, old, *(power for power in _symbolic(instance) if power not in handed))


def _symbolic(term: Term) -> list[Power]:
    powers = subterms(term, Power) if contains(term, Power) else []
    return [power for power in powers if constant(power.exponent) is None]


def _require(context: Context, term: Term, known: list[Power]) -> None:
    if all(power in known for power in _symbolic(term)):
        return
    if isinstance(term, Iterated):
        # An integral is not changed by its integrand's having no value at a point.
        if term.operator != "integral":
            _require(context.under(term.index, term.domain), term.body, known)
        return
    if isinstance(term, Power) and not _is_safe(context, term, known):
        ways = Relation(term.base, "!=", ZERO), Relation(term.exponent, ">=", ZERO)
        if not (any(map(context.evident, ways)) or any(map(context.oracle, ways))):
            context.require(Or(ways))
    for part in children(term):
        _require(context, part, known)


def _is_safe(context: Context, power: Power, known: list[Power]) -> bool:
    """Whether its base cannot be 0, or its exponent is a number, is not negative, or is above a known one."""
    if constant(power.base) or isinstance(power.base, Constant) or constant(power.exponent) is not None:
        return True
    lower = (ZERO, *(other.exponent for other in known if equal(other.base, power.base)))
    return any(low == power.exponent or plainly_ordered(context, low, power.exponent) for low in lower)
