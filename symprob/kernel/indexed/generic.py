"""Generic values: what is shown for `X = x`, with nothing known of x, holds for every value of X."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, product

from symprob.algebra.diagram import OTHER
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import products
from symprob.terms.build import both, members_of, negate
from symprob.terms.nodes import Event, Relation, Symbol, Term, Variable
from symprob.terms.statements import Independent
from symprob.terms.tree import free_symbols, is_event, walk


def is_discrete(hypotheses: Hypotheses, variable: Term) -> bool:
    """Its values are listed; or no fact says what they are, and it is whatever discrete variable the reader likes."""
    if not isinstance(variable, Variable) or variable.index or hypotheses.is_continuous(variable):
        return False
    if variable in hypotheses.diagram.domains:
        return OTHER not in hypotheses.diagram.domains[variable]
    return all(_names_values(claim, variable) for claim in hypotheses.claims if variable in walk(claim))


def _names_values(claim: Term, variable: Variable) -> bool:
    if isinstance(claim, Independent):
        return True
    uses = [term for term in walk(claim) if term == variable]
    equations = [t for t in walk(claim) if isinstance(t, Relation) and (t.left, t.operator) == (variable, "=")]
    return isinstance(claim, Relation) and len(uses) == len(equations)


def generic_equations(hypotheses: Hypotheses, claim: Independent) -> list[Relation]:
    """The definition of independence, with a letter for each variable's value; empty unless all are discrete."""
    taken = hypotheses.symbols | free_symbols(claim)
    names = [name for term in (*claim.members, *claim.whether) for name in members_of(term)]
    values: dict[Term, Symbol] = {}
    for name in dict.fromkeys(name for name in names if not is_event(name)):
        if not isinstance(name, Variable) or not is_discrete(hypotheses, name):
            return []
        letters = (Symbol(name.name.lower() + "0" * zeros) for zeros in count())
        values[name] = next(letter for letter in letters if letter not in taken and letter not in values.values())
    # One letter serves a variable only if it is listed once.
    if not values or len(set(names)) != len(names) or not all(isinstance(n, Event | Variable) for n in names):
        return []

    def outcomes(*terms: Term) -> Iterator[Term]:
        flat = [name for term in terms for name in members_of(term)]
        each = ([Relation(n, "=", values[n])] if n in values else [n, negate(n)] for n in flat)
        return (both(*choice) for choice in product(*each))

    members = [[member] if is_event(member) else list(outcomes(member)) for member in claim.members]
    cases = (both(claim.given, case) for case in outcomes(*claim.whether))
    return [equation for given in cases for equation in products(members, given, claim.pairwise)]
