"""What `∝` says of probabilities: that the ratio of the two sides is the same for every rival hypothesis."""

from __future__ import annotations

from symprob.marking.knowledge import Knowledge
from symprob.marking.moves import Moves
from symprob.marking.quantities import numeric, quantities
from symprob.terms.build import ZERO, both, multiply, negate, probability, value_term
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import And, Probability, Relation, Symbol, Term
from symprob.terms.tree import substitute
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
    if numeric(right) and (written or numeric(left)):
        # Numbers are put in for the numerator of Bayes' theorem, or for the left side itself.
        joint = probability(both(left.event, left.given)) if isinstance(left, Probability) else left
        if known.agree(joint, right) or known.agree(left, right):
            return (
                Relation(right, "!=", ZERO) if known.decides(Relation(left, "!=", ZERO)) else Relation(left, "=", right)
            )
        raise GaveUp(NOTHING_VARIES(relation=relation))
    priors = (quantity for quantity in written if quantity.given is None)
    about = left if isinstance(left, Probability) else next(priors, None)
    changes = [] if about is None else _rivals(about.event, known)
    if not changes:
        return relation
    sides = [(substitute(left, change), substitute(right, change)) for change in changes]
    pairs = ((a, b) for i, a in enumerate(sides) for b in sides[i + 1 :])
    return And(tuple(Relation(multiply(a[0], b[1]), "=", multiply(b[0], a[1])) for a, b in pairs))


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
