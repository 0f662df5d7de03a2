"""Linear facts whose numbers are formulas: what they ask of the symbols, and the bounds that they put on a term.

Both come from eliminating the cells' weights, by Gauss's method and then by Fourier and Motzkin's.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

from symprob.algebra.evaluate import constant
from symprob.algebra.tidy import summands, tidy
from symprob.decide.statements import as_row, independences, is_exclusion, is_plain, one_minus, probabilities_and_odds
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import equations
from symprob.terms.build import ONE, add, both, multiply, number
from symprob.terms.effort import spend
from symprob.terms.nodes import Named, Negative, Probability, Product, Ratio, Record, Relation, Sum, Term
from symprob.terms.relations import MIRRORED, surplus
from symprob.terms.statements import Independent, Network
from symprob.terms.tree import substitute

MOST_CELLS = 64
MOST_ROWS = 3000
Form = dict[int | Term, Fraction]
"""A sum of multiples of cells' weights and of formulas."""

TARGET = -1
SIGNS = {"=": "=", ">": ">", ">=": ">=", "<": ">", "<=": ">="}


class NotLinear(Exception):
    pass


class Constraint(Record, frozen=True):
    """`form sign 0`. `sources` are the inequalities that were added up to make it."""

    form: Form
    sign: str
    sources: frozenset[int] = frozenset()


class Parametric:
    """It is `exact` unless a statement had to be left out. Raises NotLinear if there are too many cells."""

    def __init__(self, hypotheses: Hypotheses, statements: Sequence[Term], terms: Sequence[Term] = ()) -> None:
        self.diagram = diagram = hypotheses.diagram
        self.exact = True
        self.whole = diagram.all(diagram.node(statement) for statement in statements if is_exclusion(statement))
        said: list[Term] = []
        for statement in statements:
            if isinstance(statement, Independent | Network):
                products = (equation for claim in independences(statement) for equation in equations(hypotheses, claim))
                said += islice(products, MOST_ROWS)
            elif not (is_exclusion(statement) or is_plain(statement)):
                said.append(statement)
        if len(said) >= MOST_ROWS:
            raise NotLinear
        nodes = [
            node
            for term in (*said, *terms)
            for p in probabilities_and_odds(term)
            for node in self._nodes(p.event, p.given)
        ]
        self.cells = diagram.cells(nodes, self.whole, MOST_CELLS) or []
        if not self.cells:
            raise NotLinear
        self.chances: dict[tuple[int, int], Term] = {}
        for row in filter(None, map(as_row, said)):
            inside, condition = self._nodes(row.event, row.given)
            self.chances.setdefault((inside, condition), row.value)
            self.chances.setdefault((diagram.without(condition, inside), condition), one_minus(row.value))
        self.masses: dict[int, Term] = {self.whole: ONE}
        for _ in self.chances:
            for (inside, condition), chance in self.chances.items():
                if condition in self.masses and inside not in self.masses:
                    self.masses[inside] = multiply(chance, self.masses[condition])
        self.constraints = [Constraint({cell: Fraction(1)}, ">=") for cell in self.cells]
        self.constraints.append(Constraint(_sum(self._mass(self.whole), {ONE: Fraction(1)}, -1), "="))
        for (inside, condition), chance in self.chances.items():
            if inside in self.masses and condition not in self.masses and constant(chance) is None:
                # This takes the chance not to be 0.
                self.exact, self.masses[condition] = False, tidy(Ratio(self.masses[inside], chance))
                self.constraints.append(
                    Constraint(_sum(self._mass(condition), self._form(self.masses[condition]), -1), "=")
                )
        for statement in said:
            try:
                self.constraints.append(self._constraint(statement))
            except NotLinear:
                self.exact = False

    def restrictions(self) -> list[Relation]:
        """What the symbols must meet, with some repetition."""
        return [_relation(c) for c in _eliminated(self.constraints, self.cells) if set(c.form) - {ONE}]

    def limits(self, term: Term) -> Iterator[tuple[str, Term]]:
        """Each operator and formula for which `term operator formula` always holds. Together they say all there is."""
        divisor: Term = ONE
        if isinstance(term, Probability) and term.given:
            divisor, term = (
                self._known(self._nodes(term.event, term.given)[1]),
                Probability(both(term.event, term.given)),
            )
        target = Constraint(_sum(self._form(term), {TARGET: Fraction(1)}, -1), "=")
        for found in _eliminated([*self.constraints, target], self.cells):
            if slope := found.form.get(TARGET):
                rest = {key: -value / slope for key, value in found.form.items() if key != TARGET}
                yield found.sign if slope > 0 else found.sign.replace(">", "<"), Ratio(_written(rest), divisor)

    def mass(self, event: Term) -> Term | None:
        """The event's probability, where the facts give it as a product of their numbers."""
        return self.masses.get(self._nodes(event, None)[0])

    def _nodes(self, event: Term, given: Term | None) -> tuple[int, int]:
        condition = self.diagram.both(self.diagram.node(given), self.whole)
        return self.diagram.both(self.diagram.node(event), condition), condition

    def _mass(self, node: int) -> Form:
        return {cell: Fraction(1) for cell in self.cells if self.diagram.implies(cell, node)}

    def _known(self, node: int) -> Term:
        if node not in self.masses:
            raise NotLinear
        return self.masses[node]

    def _constraint(self, statement: Term) -> Constraint:
        if not isinstance(statement, Relation) or statement.operator not in SIGNS:
            raise NotLinear
        left, right = statement.left, statement.right
        if isinstance(right, Probability) and is_plain(left):
            left, right = right, left
            statement = Relation(left, MIRRORED[statement.operator], right)
        if not (isinstance(left, Probability) and is_plain(right := self._settled(right))):
            return Constraint(self._form(surplus(statement)), SIGNS[statement.operator])
        inside, condition = self._nodes(left.event, left.given)
        if (share := constant(right)) is None:
            form = _sum(self._mass(inside), self._form(multiply(right, self._known(condition))), -1)
        else:
            form = _sum(self._mass(inside), self._mass(condition), -share)
        return Constraint(_sum({}, form, -1 if "<" in statement.operator else 1), SIGNS[statement.operator])

    def _settled(self, term: Term) -> Term:
        """With the given value in place of each probability that has one."""
        values = {p: self.chances.get(self._nodes(p.event, p.given)) for p in probabilities_and_odds(term)}
        return substitute(term, {p: value for p, value in values.items() if value and isinstance(p, Probability)})

    def _form(self, term: Term) -> Form:
        if (value := constant(term)) is not None:
            return {ONE: value} if value else {}
        match term:
            case Probability(event, None):
                return self._mass(self._nodes(event, None)[0])
            case Probability(event, given):
                return self._form(Ratio(Probability(both(event, given)), self._known(self._nodes(event, given)[1])))
            case Named(_, definition):
                return self._form(definition)
            case Sum() | Negative():
                form: Form = {}
                for part in summands(term):
                    negative = isinstance(part, Negative)
                    form = _sum(form, self._form(part.term if isinstance(part, Negative) else part), (-1) ** negative)
                return form
            case Ratio(top, bottom) if divisor := constant(bottom):
                return _sum({}, self._form(top), 1 / divisor)
            case Product(factors) if len(varying := [f for f in factors if constant(f) is None]) == 1:
                scale = constant(multiply(*(factor for factor in factors if factor not in varying)))
                return _sum({}, self._form(varying[0]), scale or 0)
        if is_plain(term):
            return {tidy(term): Fraction(1)}
        if (settled := self._settled(term)) == term:
            raise NotLinear
        return self._form(settled)


def _sum(first: Form, second: Form, scale: Fraction | int) -> Form:
    found = {key: first.get(key, 0) + scale * second.get(key, Fraction(0)) for key in first | second}
    return {key: value for key, value in found.items() if value}


def _eliminated(constraints: list[Constraint], cells: Sequence[int]) -> list[Constraint]:
    left = []
    for cell in cells:
        pivot = next((c for c in constraints if c.sign == "=" and cell in c.form), None)
        if pivot is None:
            left.append(cell)
            continue
        others = (c for c in constraints if c is not pivot)
        constraints = [
            Constraint(_sum(c.form, pivot.form, -c.form.get(cell, 0) / pivot.form[cell]), c.sign) for c in others
        ]
    constraints = [Constraint(c.form, c.sign, frozenset({i})) for i, c in enumerate(constraints)]
    for done, cell in enumerate(left, 1):
        above, below = ([c for c in constraints if side * c.form.get(cell, 0) > 0] for side in (1, -1))
        spend(0.01 * len(above) * len(below))
        constraints = [c for c in constraints if cell not in c.form]
        for a, b in product(above, below):
            # A sum of more inequalities than this follows from the others (Chernikov).
            if len(sources := a.sources | b.sources) <= done + 1:
                form = _sum(a.form, b.form, -a.form[cell] / b.form[cell])
                constraints.append(Constraint(form, ">" if ">" in (a.sign, b.sign) else ">=", sources))
        if len(constraints) > MOST_ROWS:
            raise NotLinear
    return constraints


def _written(form: Form) -> Term:
    """What is added, and then what is taken away."""
    terms = sorted(form.items(), key=lambda pair: (pair[1] < 0, pair[0] == ONE, repr(pair[0])))
    return tidy(add(*(multiply(number(value), key) for key, value in terms if isinstance(key, Term))))


def _relation(constraint: Constraint) -> Relation:
    """With no minus signs, and the formulas on the left where there is a choice."""
    larger = _written({key: value for key, value in constraint.form.items() if value > 0})
    smaller = _written({key: -value for key, value in constraint.form.items() if value < 0})
    if constant(smaller) is None:
        return Relation(smaller, MIRRORED[constraint.sign], larger)
    return Relation(larger, constraint.sign, smaller)
