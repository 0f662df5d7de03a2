"""Random linear facts about a few events, each with its meaning over all outcomes for the oracle."""

from fractions import Fraction
from itertools import product

from symprob.terms.build import number
from symprob.terms.nodes import And, Event, Not, Or, Probability, Relation
from symprob.terms.problem import Fact
from symprob.terms.statements import Disjoint, Implies, Partition


class World:
    """A hidden model, with zeros in it, from which mostly true facts are drawn."""

    def __init__(self, draw, count):
        self.draw, self.events = draw, [Event(name) for name in "ABCDE"[:count]]
        self.outcomes = list(product((True, False), repeat=count))
        self.size = len(self.outcomes)
        self.weights = [draw.choice((0, 1, 1, 2, 3)) for _ in self.outcomes]
        self.weights[draw.randrange(self.size)] += 1

    def happens(self, event, outcome):
        match event:
            case None:
                return True
            case Event():
                return outcome[self.events.index(event)]
            case Not(inner):
                return not self.happens(inner, outcome)
            case And(parts) | Or(parts):
                return (all if isinstance(event, And) else any)(self.happens(part, outcome) for part in parts)
            case Implies(cause, effect):
                return self.happens(effect, outcome) or not self.happens(cause, outcome)
        count = sum(self.happens(part, outcome) for part in event.events)
        return count == 1 or (count == 0 and isinstance(event, Disjoint))

    def vectors(self, term):
        """The outcomes above and below the bar of a probability's fraction."""
        below = [int(self.happens(term.given, outcome)) for outcome in self.outcomes]
        return [b * self.happens(term.event, o) for b, o in zip(below, self.outcomes, strict=True)], below

    def event(self, simple=0.65):
        draw = self.draw
        size = 1 if draw.random() < simple else draw.randint(2, min(3, len(self.events)))
        parts = tuple(Not(e) if draw.random() < 0.3 else e for e in draw.sample(self.events, size))
        return parts[0] if size == 1 else draw.choice((And, And, Or))(parts)

    def probability(self):
        return Probability(self.event(), self.event() if self.draw.random() < 0.5 else None)

    def statement(self):
        draw = self.draw
        if draw.random() < 0.08:
            chosen = tuple(draw.sample(self.events, draw.randint(2, len(self.events))))
            claim = draw.choice((Disjoint(chosen), Partition(chosen), Implies(self.event(), self.event())))
            allowed = [w * self.happens(claim, o) for w, o in zip(self.weights, self.outcomes, strict=True)]
            self.weights = allowed if any(allowed) else self.weights
            return claim
        term = self.probability()
        top, bottom = (sum(a * b for a, b in zip(v, self.weights, strict=True)) for v in self.vectors(term))
        value = Fraction(top, bottom) if bottom and draw.random() < 0.88 else Fraction(draw.randint(0, 4), 4)
        return Relation(term, draw.choice(["="] * 12 + ["<", "<=", ">", ">="]), number(value))

    def facts(self, count):
        return [Fact(line, self.statement()) for line in range(1, count + 1)]

    def constraints(self, statements):
        found = []
        for statement in statements:
            if not isinstance(statement, Relation):
                found.append(([int(not self.happens(statement, outcome)) for outcome in self.outcomes], "="))
                continue
            top, bottom = self.vectors(statement.left)
            value, side = rational(statement.right), -1 if "<" in statement.operator else 1
            gap = [side * (a - value * b) for a, b in zip(top, bottom, strict=True)]
            found.append((gap, statement.operator.replace("<", ">")))
            if statement.left.given and (bottom, ">") not in found:
                found.append((bottom, ">"))
        return found

    def weights_of(self, quantities):
        """The weight of each outcome, from a list of (P(outcome), value) that may leave events out."""
        weights = [Fraction(0)] * self.size
        for term, value in quantities:
            weights[self.vectors(term)[0].index(1)] += rational(value)
        return weights if quantities else [Fraction(1), *weights[1:]]


def rational(term):
    return term.value if hasattr(term, "value") else term.numerator.value / term.denominator.value


def meets(constraints, weights):
    sums = ((sum(a * b for a, b in zip(vector, weights, strict=True)), sign) for vector, sign in constraints)
    return sum(weights) == 1 and all({"=": s == 0, ">": s > 0, ">=": s >= 0}[sign] for s, sign in sums)
