"""One equation solved for one unknown, with the lines that a lecturer writes on the way."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from operator import eq

from symprob.algebra.closed import closed_form, factored_form, size
from symprob.algebra.evaluate import constant
from symprob.algebra.linear import linear_forms
from symprob.algebra.roots import roots
from symprob.algebra.solutions import cleared
from symprob.algebra.tidy import tidy
from symprob.derivation.events.combining import form_term, total
from symprob.derivation.events.deriver import Chains, Deriver
from symprob.derivation.events.known import quantities
from symprob.derivation.writing import Writer
from symprob.kernel.conditions import conditions
from symprob.kernel.laws.reasoning import is_chance
from symprob.terms.build import ONE, ZERO, multiply, number, subtract
from symprob.terms.nodes import Negative, Odds, Power, Probability, Product, Ratio, Relation, Term
from symprob.terms.relations import surplus
from symprob.terms.tree import contains, free_symbols, walk


def like_terms_collected(term: Term, decimals: bool) -> Term:
    """With like terms collected, as `0.1 + 0.8 P(H)` or a fraction of two such, if that has fewer probabilities."""
    forms = [term, tidy(term)]
    if quantities(term):
        top, bottom, denominator = linear_forms(term, lambda atom: isinstance(atom, Probability))
        if top is not None and bottom is not None and not contains(term, Odds):
            above, below = form_term(top, decimals), form_term(bottom, decimals)
            forms.insert(1, above if denominator == ONE else Ratio(above, below))
    return min(forms, key=lambda form: (len(quantities(form)), size(form)))


def solving_chains(deriver: Deriver, premise: Relation, unknowns: Sequence[Term]) -> Iterator[Chains]:
    """The last chain of each gives one of the unknowns, perhaps in terms of the others."""
    present = [unknown for unknown in unknowns if unknown in walk(premise)]
    for unknown in present:
        if chains := _linear(deriver, premise, unknown):
            yield chains
    if len(present) == 1:
        yield from _by_roots(deriver, premise, present[0])


def _linear(deriver: Deriver, premise: Relation, unknown: Term) -> Chains | None:
    form, _, _ = linear_forms(surplus(premise), partial(eq, unknown))
    if not form or unknown not in form:
        return None
    decimals = bool(deriver.decimals)
    value = deriver.spelt(closed_form(Ratio(Negative(form.get(ONE, ZERO)), form[unknown])))
    value = like_terms_collected(value, decimals) if quantities(value) else value
    lemmas = _cross_multiplied(premise, unknown, decimals)
    premise = lemmas[-1].conclusion if lemmas else premise
    formula = (constant(value) is not None and _moved_across(deriver, premise, unknown)) or value
    multiplier = closed_form(Ratio(subtract(unknown, value), surplus(premise)))
    if not all(map(deriver.holds, [*conditions(multiplier), *conditions(value)])):
        return None
    writer = Writer(unknown).becomes(formula, "combination", Relation(unknown, "=", formula), multiplier, premise)
    return (*lemmas, writer.simplify(value).chain())


def _cross_multiplied(premise: Relation, unknown: Term, decimals: bool) -> Chains:
    """From `a / b = c` to `a = c b`, if the unknown is in b and not in c."""
    holding = [side for side in (premise.left, premise.right) if unknown in walk(side)]
    fraction = holding[0]
    if len(holding) > 1 or not (isinstance(fraction, Ratio) and unknown in walk(fraction.denominator)):
        return ()
    below = fraction.denominator
    other, multiplier = (premise.right, below) if fraction is premise.left else (premise.left, Negative(below))
    whole = Relation(fraction.numerator, "=", multiply(other, below))
    writer = Writer(whole.left).becomes(whole.right, "cross-multiplying", whole, multiplier, premise)
    form, _, denominator = linear_forms(whole.right, partial(eq, unknown))
    if form and denominator == ONE and free_symbols(premise) <= {unknown}:
        writer.simplify(form_term(form, decimals))
    return (writer.chain(),)


def _moved_across(deriver: Deriver, premise: Relation, unknown: Term) -> Term | None:
    """`(d - b) / (a - c)`, for an equation in numbers that reads `a x + b = c x + d`."""
    sides = []
    for side in (premise.left, premise.right):
        form, _, denominator = linear_forms(side, partial(eq, unknown))
        numbers = [constant(form.get(atom, ZERO)) for atom in (unknown, ONE)] if form is not None else [None]
        if denominator != ONE or None in numbers:
            return None
        sides.append([each or Fraction(0) for each in numbers])
    (c, d), (a, b) = sorted(sides)
    top, bottom = (total(deriver.spelt(number(n)) for n in pair) for pair in ((d, -b), (a, -c)))
    if isinstance(bottom, Ratio):
        return multiply(top, number(1 / (a - c)))
    return top if bottom == ONE else Ratio(top, bottom)


def _by_roots(deriver: Deriver, premise: Relation, unknown: Term) -> Iterator[Chains]:
    canonical, chance = deriver.hypotheses.canonical, is_chance(deriver.context, unknown)
    found = roots(canonical(unknown), canonical(surplus(premise)), chance) or ()
    lemmas = _polynomial(premise, unknown) if found else ()
    equation = lemmas[-1].conclusion if lemmas else premise
    for root in (deriver.spelt(closed_form(root)) for root in found):
        if chance and len(found) == 1:
            yield (*lemmas, Writer(unknown).becomes(root, "root", unknown, root, equation).chain())
        elif deriver.oracle(conclusion := Relation(unknown, "=", root)):
            yield (*lemmas, Writer(unknown).becomes(root, "allowed-root", conclusion, equation).chain())


def _polynomial(premise: Relation, unknown: Term) -> Chains:
    """The equation as `0 = 25 x^2 - 75 x + 26`, and in factors if it has any; unless it has the unknown only once."""
    polynomial = cleared(surplus(premise), unknown) if [*walk(premise)].count(unknown) > 1 else None
    if polynomial is None:
        return ()
    multiplier = closed_form(Ratio(Negative(polynomial), surplus(premise)))
    if conditions(multiplier):
        return ()
    writer = Writer(ZERO).becomes(polynomial, "rearranging", Relation(ZERO, "=", polynomial), multiplier, premise)
    factors = factored_form(polynomial)
    return (writer.simplify(factors if isinstance(factors, Product | Power) else polynomial).chain(),)
