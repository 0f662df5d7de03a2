"""What `∝` says of probabilities: that the ratio of the two sides is the same for every rival hypothesis."""

from __future__ import annotations

from itertools import combinations

from symprob.marking.knowledge import Knowledge, knows_proportions
from symprob.marking.moves import Moves
from symprob.marking.quantities import numeric, quantities, settled
from symprob.marking.slack import loosened
from symprob.terms.build import both, multiply, negate, probability, value_term
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import And, Probability, Relation, Symbol, Term
from symprob.terms.tree import free_symbols, substitute
from symprob.terms.wording import Phrase

NOTHING_VARIES = Phrase(
    "nothing on the right of {relation} varies, so it does not say what is proportional to what",
    "правая часть {relation} ни от чего не зависит, и неясно, что чему пропорционально",
    "{relation} 的右边不随任何量变化，无法看出什么与什么成正比",
)


def as_equations(relation: Relation, known: Knowledge) -> Term:
    """The relation itself, if it is not about a hypothesis whose rivals can be listed: an engine may know it."""
    left, right = relation.left, relation.right
    written = [quantity for quantity in quantities(left, right) if isinstance(quantity, Probability)]
    lone = isinstance(left, Probability)
    choices = [_rivals(q.event, known) for q in written if (q == left if lone else q.given is None)]
    choices = [changes for changes in choices if changes]
    if choices or (numeric(right) and (written or numeric(left))):
        # Values may have been put in for the numerator of Bayes' theorem, or for the left side itself.
        joint = probability(both(left.event, left.given)) if isinstance(left, Probability) else left
        for equation in (Relation(joint, "=", right), Relation(left, "=", right)):
            if known.decides(equation) or ((rounded := loosened(equation, known)) and known.decides(rounded)):
                return And(())
        if settled(right) and all(substitute(right, change) == right for changes in choices for change in changes):
            raise GaveUp(NOTHING_VARIES(relation=relation))
    if settled(left) and settled(right) and not _about_a_density(relation, known):
        symbols = sorted(free_symbols(relation), key=lambda symbol: symbol.name)
        choices = [[{}, {symbol: Symbol(f"{symbol.name}_0")}] for symbol in symbols]
    claims = [_cross_multiplied(relation, changes) for changes in choices]
    return next((claim for claim in claims if known.follows(claim)), claims[0]) if claims else relation


def _about_a_density(relation: Relation, known: Knowledge) -> bool:
    """Then its engine knows in which variable, and on what range, the sides are to be proportional."""
    return any(map(knows_proportions, known.solver.engines(relation)))


def _cross_multiplied(relation: Relation, changes: list[dict[Term, Term]]) -> Term:
    sides = [(substitute(relation.left, change), substitute(relation.right, change)) for change in changes]
    return And(tuple(Relation(multiply(a, d), "=", multiply(c, b)) for (a, b), (c, d) in combinations(sides, 2)))


def _rivals(hypothesis: Term, known: Knowledge) -> list[dict[Term, Term]]:
    """The substitutions that turn the hypothesis into each of those that it competes with."""
    domains = known.hypotheses.diagram.domains
    match hypothesis:
        case Relation(variable, "=", Symbol() as symbol):
            return [{symbol: value_term(value)} for value in domains.get(variable, ())]
        case Relation(variable) if variable not in domains:
            return []
    cases = Moves(known).rivals(hypothesis)[0]
    return [{hypothesis: case, negate(hypothesis): negate(case)} for case in cases]
