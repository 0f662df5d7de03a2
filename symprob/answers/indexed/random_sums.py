"""A sum of a random number of terms, where that number has a largest value, is an ordinary sum."""

from __future__ import annotations

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.answers.engine import Asked, subject
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.indexed.runs import positions
from symprob.terms.build import INFINITY, ONE, ZERO, number
from symprob.terms.nodes import If, Iterated, Relation, Run, Span, Symbol, Term, Values, Variable
from symprob.terms.problem import Fact, Find
from symprob.terms.statements import Distributed, Independent
from symprob.terms.tree import MOST_WRITTEN, instantiate, substitute, subterms, walk


def with_fixed_sums(hypotheses: Hypotheses, question: Asked) -> tuple[list[Fact], Asked] | None:
    """`sum(X_i, i = 1..N)` as `sum(if i <= N then X_i else 0, i = 1..4)`, where N is at most 4."""
    terms = Values((subject(question), *hypotheses.claims))
    fixed: dict[Term, Term] = {}
    needed = [int(value) for place in positions(terms) if (value := constant(place)) is not None]
    for total in subterms(terms, Iterated):
        match total:
            case Iterated("sum" | "prod", body, index, Span(low, Variable() as count)):
                values = hypotheses.diagram.domains.get(count, ())
                counts = [int(v) for v in values if not isinstance(v, str) and v.denominator == 1 and v < MOST_WRITTEN]
                if not values or len(counts) < len(values) or positions(body) not in ([], [index]):
                    return None
                term = If(Relation(index, "<=", count), body, ZERO if total.operator == "sum" else ONE)
                fixed[total] = Iterated(total.operator, term, index, Span(low, number(max(counts))))
                needed.append(max(counts))
    if not fixed:
        return None
    facts = [replace(fact, statement=substitute(fact.statement, fixed)) for fact in hypotheses.facts]
    facts = [replace(fact, statement=_cut_short(fact.statement, max(needed))) for fact in facts]
    asked = substitute(subject(question), fixed)
    if any(INFINITY in walk(term) for term in (asked, *(fact.statement for fact in facts if not fact.implied))):
        return None
    question = replace(question, **{"expression" if isinstance(question, Find) else "statement": asked})
    return [fact for fact in facts if INFINITY not in walk(fact.statement)], question


def _cut_short(statement: Term, last: int) -> Term:
    """Members that are drawn independently, and that nothing else speaks of, can be left out."""
    end = Symbol("#")

    def cut(members: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(substitute(each, {INFINITY: end}) if isinstance(each, Run | Values) else each for each in members)

    match statement:
        case Independent(members):
            return instantiate(replace(statement, members=cut(members)), end, last)
        case Distributed(variables, iid=True):
            return instantiate(replace(statement, variables=cut(variables)), end, last)
    return statement
