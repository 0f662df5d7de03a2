"""Which number was put in for which quantity, when the factors and terms may stand in any order."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, permutations, product

from symprob.algebra.evaluate import constant
from symprob.marking.align import is_plain_number, leaves
from symprob.marking.judge import holds_by_value
from symprob.marking.knowledge import Knowledge
from symprob.marking.quantities import complement, parts, replaced
from symprob.terms.build import ONE, subtract
from symprob.terms.nodes import Probability, Product, Ratio, Relation, Sum, Symbol, Term

MOST_ORDERS = 600
Numbers = dict[Term, Term]


def unknowns(known: Knowledge, *terms: Term) -> list[Term]:
    """The probabilities and symbols that have no value."""
    found = dict.fromkeys(part for term in terms for part in parts(term) if isinstance(part, Probability | Symbol))
    return [part for part in found if isinstance(part, Symbol) or known.number(part) is None]


def put_in(left: Term, right: Term, known: Knowledge) -> Numbers:
    """The number that first stands in the place of each unknown. One whose complement has a number gets none."""
    wanted, canonical = unknowns(known, left), known.hypotheses.canonical
    found: Numbers = {}
    taken: set[Term] = set()
    for old, new in leaves(left, right, known.agree):
        if old in wanted and (value := constant(new)) is not None and canonical(old) not in taken:
            if isinstance(old, Probability):
                if not 0 <= value <= 1:
                    continue
                taken.add(canonical(complement(old)))
            taken.add(canonical(old))
            found[old] = new
    return found


def filled(term: Term, numbers: Numbers, known: Knowledge) -> Term:
    """With these numbers in the place of their quantities, however spelt, and of their complements."""
    canonical = known.hypotheses.canonical
    values = {canonical(complement(q)): subtract(ONE, n) for q, n in numbers.items() if isinstance(q, Probability)}
    values |= {canonical(quantity): number for quantity, number in numbers.items()}
    spelt = (part for part in parts(term) if isinstance(part, Probability | Symbol))
    return replaced(term, {part: values[canonical(part)] for part in spelt if canonical(part) in values})


def numbers_for(relation: Relation, known: Knowledge) -> Numbers | None:
    """Numbers for all the unknowns on the left: such as make the step hold, if any do, else as they were written.

    None if the shapes of the sides do not say which number is which.
    """
    left = relation.left
    if isinstance(left, Probability):
        return {left: relation.right}
    orders = list(islice(_orders(relation.right), MOST_ORDERS))
    as_written = None
    for right in orders:
        numbers = put_in(left, right, known)
        numeric = filled(left, numbers, known)
        if unknowns(known, numeric):
            if right == relation.right:
                return None
        elif holds_by_value(Relation(numeric, relation.operator, relation.right), known):
            return numbers
        as_written = as_written or numbers
    return as_written if len(orders) < MOST_ORDERS else None


def repeats_for_the_opposite(relation: Relation, known: Knowledge) -> bool:
    """Whether, in the order written, an event with no value and its opposite get one number other than a half."""
    wanted, canonical = unknowns(known, relation.left), known.hypotheses.canonical
    pairs = leaves(relation.left, relation.right, known.agree)
    put = {old: constant(new) for old, new in pairs if old in wanted and isinstance(old, Probability)}
    values = {canonical(quantity): value for quantity, value in put.items()}
    return any(value and 2 * value != 1 and values.get(canonical(complement(q))) == value for q, value in put.items())


def _orders(term: Term) -> Iterator[Term]:
    """The term, and then the same with its factors and terms in other orders."""
    if is_plain_number(term) or not isinstance(term, Sum | Product | Ratio):
        yield term
    elif isinstance(term, Ratio):
        tops, bottoms = (islice(_orders(part), MOST_ORDERS) for part in (term.numerator, term.denominator))
        yield from (Ratio(top, bottom) for bottom, top in product(bottoms, tops))
    else:
        members = term.terms if isinstance(term, Sum) else term.factors
        each = [list(islice(_orders(member), MOST_ORDERS)) for member in members]
        yield from (type(term)(chosen) for order in permutations(each) for chosen in product(*order))
