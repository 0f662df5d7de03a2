"""A sum of multiples of equations, written as a lecturer does: first a formula in what is given, then its value.

P(A and B) = P(A) + P(B) - P(A or B)    from (1) + (2) - (3)
          <= 0.5 + 0.5 - 1              given values
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from symprob.algebra.closed import closed_form
from symprob.algebra.evaluate import constant
from symprob.algebra.linear import Form
from symprob.algebra.tidy import minus, summands
from symprob.derivation.events.known import quantities
from symprob.derivation.writing import Writer
from symprob.kernel.proof import Chain, Rewrite, Step, rewritten
from symprob.terms.build import ONE, ZERO, add, multiply, number, subtract
from symprob.terms.nodes import Negative, Probability, Ratio, Record, Relation, Term
from symprob.terms.numbers import spelt
from symprob.terms.relations import mirrored


class Premise(Record, frozen=True):
    """A relation, with the law that gives it and the lemmas that this takes."""

    relation: Relation
    law: str
    arguments: tuple[Term, ...]
    chains: tuple[Chain, ...] = ()

    def as_lemmas(self) -> tuple[Chain, ...]:
        """So that it has a number to be cited by."""
        left, operator, right = self.relation.left, self.relation.operator, self.relation.right
        return self.chains or (Writer(left).becomes(right, self.law, *self.arguments, relation=operator).chain(),)


Multiple = tuple[Term, Premise]
"""The weight is that of the premise's surplus."""
SLACK = Premise(Relation(ONE, ">", ZERO), "comparison", (Relation(ONE, ">", ZERO),))
"""What is left over when the facts give a tighter bound than the one that is wanted."""


def derived(*chains: Chain) -> Premise:
    return Premise(chains[-1].conclusion, "lemma", (chains[-1].conclusion,), chains)


def times(coefficient: Term, term: Term, decimals: bool) -> Term:
    """`2 x`, `-x` or `2 x / 3`."""
    value = constant(coefficient)
    if value is not None and value < 0:
        return minus(times(number(-value), term, decimals))
    if value is None and isinstance(coefficient, Negative):
        return minus(times(coefficient.term, term, decimals))
    coefficient = coefficient if value is None else spelt(value, decimals)
    if value == 1 or term == ONE:
        return term if value == 1 else coefficient
    if value is not None and isinstance(coefficient, Ratio):
        return Ratio(times(coefficient.numerator, term, decimals), coefficient.denominator)
    return multiply(coefficient, term)


def total(terms: Iterable[Term]) -> Term:
    """The sum, starting with a positive term if it has one."""
    listed = [term for term in terms if constant(term) != 0]
    leader = next((place for place, term in enumerate(listed) if not isinstance(term, Negative)), 0)
    return add(*listed[leader : leader + 1], *listed[:leader], *listed[leader + 1 :])


def form_term(form: Form, decimals: bool) -> Term:
    """`0.1 + 0.8 x`."""
    return total(times(form[atom], atom, decimals) for atom in sorted(form, key=lambda atom: atom != ONE))


def combine(writer: Writer, claim: Relation, multiples: Sequence[Multiple], decimals: bool) -> list[Chain]:
    """Take the writer from the claim's left side to its right, and return the lemmas that this cites.

    The multiples add up to the claim's surplus, and their weights have no probability in them.
    """
    direction = "<" if claim.operator in ("<", "<=") else ">"
    values: dict[Term, tuple[Term, Relation, Premise]] = {}
    others: list[Multiple] = []
    for weight, premise in multiples:
        said = premise.relation if quantities(premise.relation.left) else mirrored(premise.relation)
        simple = isinstance(said.left, Probability) and not quantities(said.right)
        if simple and said.left not in (*values, *quantities(claim.right)):
            # Whether the surplus has the quantity with a minus sign, as the claim's has its left side.
            negated = said.operator in ("<", "<=") or (said.operator == "=" and said is not premise.relation)
            values[said.left] = (
                weight if negated == (direction == "<") else closed_form(Negative(weight)),
                said,
                premise,
            )
        elif premise is not SLACK:
            others.append((weight, premise))
    slack = [weight if direction == ">" else Negative(weight) for weight, premise in multiples if premise is SLACK]
    reached = add(claim.right, *slack)
    rest = subtract(reached, *(multiply(weight, said.right) for weight, said, _ in values.values()))
    terms = [times(weight, quantity, decimals) for quantity, (weight, _, _) in values.items()]
    _add_up(writer, total([*_constants(rest, others, direction, decimals), *terms]), others, direction)
    for relation, operators in (("=", ("=",)), (f"{direction}=", ("<=", ">=")), (direction, ("<", ">"))):
        due = [(said, premise) for _, said, premise in values.values() if said.operator in operators]
        if rewrites := tuple(Rewrite(premise.law, premise.arguments, said.left, said.right) for said, premise in due):
            writer.step(Step(rewritten(writer.line, rewrites), rewrites, relation))
    if slack:
        writer.simplify(closed_form(reached))
        last = Relation(writer.line, direction, claim.right)
        law = (
            ("comparison", last)
            if constant(claim.right) is not None
            else ("combination", last, multiples[-1][0], SLACK.relation)
        )
        writer.becomes(claim.right, *law, relation=direction)
    writer.simplify(claim.right)
    cited = [premise.as_lemmas() for _, premise in others] + [premise.chains for _, _, premise in values.values()]
    return [chain for chains in cited for chain in chains]


def _constants(rest: Term, equations: Sequence[Multiple], direction: str, decimals: bool) -> list[Term]:
    """The part of the formula besides the given quantities: as each equation brings it in, where that is all of it."""
    terms = []
    for weight, premise in equations:
        for side, negated in ((premise.relation.left, direction == ">"), (premise.relation.right, direction == "<")):
            if constant(side):
                terms.append(times(Negative(weight) if negated else weight, side, decimals))
    value = constant(rest)
    if value is None:
        return summands(closed_form(rest))
    return terms if constant(add(*terms)) == value else [spelt(value, decimals)]


def _add_up(writer: Writer, formula: Term, multiples: Sequence[Multiple], direction: str) -> None:
    operators = {premise.relation.operator for _, premise in multiples}
    relation = "=" if operators <= {"="} else direction if operators & {"<", ">"} else f"{direction}="
    # The surplus of `a <= b` is b - a, but that of `a = b` is a - b.
    turned = relation == "=" and direction == "<"
    pairs = [term for weight, premise in multiples for term in (minus(weight) if turned else weight, premise.relation)]
    if pairs:
        writer.becomes(formula, "combination", Relation(writer.line, relation, formula), *pairs, relation=relation)
    else:
        writer.simplify(formula)
