"""Functions that polynomial constraints can express."""

from __future__ import annotations

from symprob.algebra.evaluate import constant
from symprob.terms.build import add, number
from symprob.terms.nodes import And, Call, Constant, If, Negative, Not, Or, Power, Ratio, Relation, Term, Values
from symprob.terms.tree import kinds, substitute


def definition(term: Term) -> Term | None:
    """What pins down the value of a root, a branch, an absolute value or an extreme."""
    match term:
        case Call("sqrt", (base,)):
            return _root(term, base, 2)
        case Power(base, exponent) if power := constant(exponent):
            return _root(term, base, power.denominator)
        case Call("root", (body, unknown, low, high)) if kinds(Values((body, low, high))).isdisjoint((Call, Constant)):
            limits = Relation(low, "<=", term), Relation(term, "<=", high)
            return And((Relation(substitute(body, {unknown: term}), "=", number(0)), *limits))
        case Call("abs", (inner,)):
            return _extreme(term, ">=", (inner, Negative(inner)))
        case Call("max" | "min" as name, arguments):
            return _extreme(term, ">=" if name == "max" else "<=", arguments)
        case Call("mean", arguments):
            return Relation(term, "=", Ratio(add(*arguments), number(len(arguments))))
        case If(condition, then, otherwise):
            cases = ((condition, Relation(term, "=", then)), (Not(condition), Relation(term, "=", otherwise)))
            return Or(tuple(map(And, cases)))
    return None


def _root(root: Term, base: Term, order: int) -> Term:
    return And((Relation(root, ">=", number(0)), Relation(Power(root, number(order)), "=", base)))


def _extreme(extreme: Term, operator: str, among: tuple[Term, ...]) -> Term:
    attained = Or(tuple(Relation(extreme, "=", term) for term in among))
    return And((attained, *(Relation(extreme, operator, term) for term in among)))
