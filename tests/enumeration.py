"""An oracle for terms about events: list every outcome, and add up weights."""

import operator
from fractions import Fraction
from itertools import combinations, product
from math import comb, prod

from symprob.syntax.reader import read_problem
from symprob.terms import nodes as n
from symprob.terms import statements as s

SIGNS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}


class Model:
    """`weight` takes an outcome, a dict from each event's name to whether it happens."""

    def __init__(self, names, weight):
        outcomes = [dict(zip(names, values, strict=True)) for values in product((True, False), repeat=len(names))]
        self.weights = [(outcome, weight(outcome)) for outcome in outcomes]

    def chance(self, *events):
        return sum(w for outcome, w in self.weights if all(happens(event, outcome) for event in events))

    def value(self, term):
        match term:
            case n.Number(value):
                return value
            case n.Probability(event, given):
                return Fraction(self.chance(event, given)) / self.chance(given)
            case n.Odds(event, given):
                return Fraction(self.chance(event, given)) / self.chance(n.Not(event), given)
            case n.Sum(parts) | n.Product(parts):
                return (sum if isinstance(term, n.Sum) else prod)(map(self.value, parts))
            case n.Negative(inner):
                return -self.value(inner)
            case n.Ratio(top, bottom):
                return self.value(top) / self.value(bottom)
            case n.Power(base, exponent):
                return self.value(base) ** int(self.value(exponent))
            case n.Call("binomial", (whole, part)):
                return comb(int(self.value(whole)), int(self.value(part)))
        raise TypeError(term)

    def holds(self, left, sign, right):
        return SIGNS[sign](self.value(left), self.value(right))


def happens(event, outcome):
    match event:
        case None:
            return True
        case n.Event(name):
            return outcome[name]
        case n.Not(inner):
            return not happens(inner, outcome)
        case n.And(parts) | n.Or(parts):
            return (all if isinstance(event, n.And) else any)(happens(part, outcome) for part in parts)
        case n.Count(kind, count, events):
            sign = {"at least": ">=", "at most": "<=", "exactly": "="}[kind]
            return SIGNS[sign](sum(happens(part, outcome) for part in events), count.value)
    raise TypeError(event)


def read_term(text):
    return read_problem(f"find {text}").parts[0].questions[0].expression


def obeys(model, claim):
    """Whether a fact about events holds in the model."""
    match claim:
        case n.Relation(left, sign, right):
            return model.holds(left, sign, right)
        case s.Implies(cause, effect):
            return not model.chance(cause, n.Not(effect))
        case s.Disjoint(events) | s.Partition(events):
            apart = not any(model.chance(*pair) for pair in combinations(events, 2))
            return apart and (isinstance(claim, s.Disjoint) or model.chance(n.Or(events)) == model.chance())
    subsets = (chosen for size in range(2, len(claim.members) + 1) for chosen in combinations(claim.members, size))
    chances = {member: model.value(n.Probability(member)) for member in claim.members}
    return all(model.value(n.Probability(n.And(chosen))) == prod(map(chances.get, chosen)) for chosen in subsets)
