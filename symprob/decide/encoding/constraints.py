"""Statements as constraints on the weights of cells."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import prod
from typing import TYPE_CHECKING, Any

from symprob.algebra.approximate import magnitude
from symprob.algebra.evaluate import NotRational, constant, evaluate, rational_truth
from symprob.algebra.space import SampleSpace
from symprob.decide.encoding.cells import Cells
from symprob.decide.encoding.flows import Flows, Order, flow_order
from symprob.decide.encoding.functions import definition
from symprob.decide.encoding.measure import Measure
from symprob.decide.encoding.polynomials import Amount, Quotient, Unknown, degree, joined, minus, sign, times, total
from symprob.decide.statements import (
    Row,
    as_row,
    independences,
    is_exclusion,
    is_outcome_name,
    mentioned,
    probabilities_and_odds,
)
from symprob.kernel.conditions import conditions
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import equations, outcomes
from symprob.terms.build import INFINITY, INTEGERS, conjuncts, negate, number
from symprob.terms.effort import spend
from symprob.terms.nodes import (
    And,
    Constant,
    Not,
    Odds,
    Or,
    Power,
    Probability,
    Relation,
    Span,
    Symbol,
    Term,
    Values,
)
from symprob.terms.relations import MIRRORED
from symprob.terms.statements import ForEach, Independent, Network
from symprob.terms.tree import random_names, substitute

if TYPE_CHECKING:
    from symprob.decide.smt import System

ZERO, ONE = Fraction(0), Fraction(1)
FEW_CELLS = 64
MARGIN = Fraction(1, 10**35)


class Encoding:
    """Every model of the statements solves it. The converse holds unless something is `omitted`.

    Symbols that have no given value become `symbols`. `terms` are what it will be asked about besides.
    """

    def __init__(
        self,
        hypotheses: Hypotheses,
        statements: Sequence[Term],
        values: Mapping[Term, Fraction] | None = None,
        terms: Sequence[Term] = (),
        prefix: str = "x",
    ) -> None:
        self.hypotheses, self.diagram, self.values = hypotheses, hypotheses.diagram, values or {}
        self.symbols: dict[Term, Unknown] = {}
        self.branches: list[Unknown] = []
        """The probabilities of the conditions that chances are given in."""
        self.omitted: list[Term] = []
        self.enclosed: dict[Term, tuple[Fraction, Fraction]] = {}
        """Close limits on the omitted terms that are numbers, such as exp(-1)."""
        self.whole_numbers = False
        self.branching = False
        """Whether linear constraints may still leave a term a few separate values."""
        self._atoms: dict[Term, Quotient] = {}
        rows = {statement: row for statement in statements if (row := as_row(statement))}
        exclusions = list(filter(is_exclusion, statements))
        space = SampleSpace(self.diagram.domains, exclusions) if exclusions else None
        self._cases = space.cases if space else {}
        self._partitions = Counter(self._cases.values())
        order, events = self._flow(statements, terms)
        if space and space.cases and not order:
            self.diagram = space
        whole = self.diagram.all(map(self._node, exclusions))
        self.measure: Measure = Flows(self.diagram, prefix) if order else Cells(self.diagram, whole, prefix)
        self._waiting = sorted(rows.values(), key=lambda row: len(self.diagram.support(self._node(row.given))))
        self._chances = {self._key(self._node(row.event), self._node(row.given)): row.value for row in rows.values()}
        if order and isinstance(self.measure, Flows):
            self.measure.pour(order, events, self._chances_of)
        for claim in () if order else (claim for statement in statements for claim in independences(statement)):
            self._factorise(claim)
        self._rows(None)
        done = {*rows, *(() if order else exclusions)}
        for statement in statements:
            if not (statement in done or isinstance(statement, Independent | Network)):
                self.measure.assertions.append(self._attempt(statement))

    @property
    def linear(self) -> bool:
        return self.measure.degree <= 1

    def system(self, linear: bool = True, scaled: bool = False, more: str = "") -> System:
        from symprob.decide.smt import System

        levers = [*self.symbols.values(), *self.measure.factors] or self.measure.unknowns()
        return System(self.measure.script() + more, linear and self.linear, levers, scaled)

    def quotient(self, term: Term) -> Quotient:
        """Raises ZeroDivisionError if the term is plainly never defined."""
        return Quotient.of(evaluate(term, self._lookup))

    def formula(self, statement: Term) -> str:
        """Raises NotRational for a statement that has no encoding."""
        match statement:
            case And(parts) | Or(parts):
                self.branching |= isinstance(statement, Or)
                return joined("and" if isinstance(statement, And) else "or", map(self.formula, parts))
            case Not(inner):
                self.branching = True
                return f"(not {self.formula(inner)})"
            case ForEach() if (holds := rational_truth(statement)) is not None:
                return "true" if holds else "false"
            case Independent() if self._listed(statement):
                return joined("and", map(self.formula, equations(self.hypotheses, statement)))
            case _ if is_exclusion(statement):
                return self.measure.compare(
                    self.measure.mass(self.diagram.complement(self._node(statement))), "=", ZERO
                )
            case Relation(left, "in", Values(members)):
                return self.formula(Or(tuple(Relation(left, "=", member) for member in members)))
            case Relation(left, "in", Span(low, high)):
                ends = (Relation(left, ">=", low), Relation(left, "<=", high))
                return self.formula(And((Relation(left, "in", INTEGERS), *ends)))
            case Relation(left, "in", Constant()):
                value = self._amount(left)
                if isinstance(value, Fraction):
                    return self.measure.compare(value % 1, "=", ZERO)
                self.whole_numbers = self.branching = True
                return f"(is_int {value.text})"
            case Relation(left, operator, right) if operator in MIRRORED:
                undefined = [f"(not {self._where_defined(condition)})" for condition in conditions(statement)]
                return joined("or", [*undefined, self._comparison(left, operator, right)])
        raise NotRational(statement)

    def _where_defined(self, condition: Term) -> str:
        """A condition's own conditions are listed before it, so they need not be repeated."""
        if isinstance(condition, Relation) and condition.operator in MIRRORED and not is_exclusion(condition):
            return self._comparison(condition.left, condition.operator, condition.right)
        return self.formula(condition)

    def _attempt(self, statement: Term) -> str:
        try:
            return self.formula(statement)
        except NotRational:
            self.omitted.append(statement)
            return "true"

    def _comparison(self, left: Term, operator: str, right: Term) -> str:
        if INFINITY in (left, right):
            return self.measure.compare(Fraction(left == INFINITY), operator, Fraction(right == INFINITY))
        try:
            difference = self.quotient(left) + -self.quotient(right)
        except ZeroDivisionError:
            return "true"
        self.measure.degree = max(self.measure.degree, degree(difference.top))
        return sign(difference.top, difference.bottom, operator)

    def _node(self, event: Term | None) -> int:
        node = self.diagram.node(event)
        names = self.diagram.support(node) - self._partitions.keys()
        self.omitted += [name for name in names if not is_outcome_name(self.diagram, name)]
        return node

    def _key(self, event: int, condition: int) -> tuple[int, int]:
        condition = self.diagram.both(condition, self.measure.whole)
        return self.diagram.both(event, condition), condition

    def _lookup(self, term: Term) -> Any:
        if term in self.values:
            return self.values[term]
        if isinstance(term, Probability):
            inside, condition = self._key(self._node(term.event), self._node(term.given))
            bottom = self.measure.mass(condition)
            value = Quotient(self.measure.mass(inside), bottom)
        elif (found := self._atoms.get(term)) is None:
            value = self._atoms[term] = self._atom(term)
        else:
            value = found
        return value.top if isinstance(value.top, Fraction) and value.bottom == ONE else value

    def _atom(self, term: Term) -> Quotient:
        """An unknown for a symbol or a function's value, with what is known of it."""
        if isinstance(term, Power) and (power := constant(term.exponent)) and power.numerator != 1:
            return self.quotient(Power(term.base, number(ONE / power.denominator))) ** power.numerator
        unknown = self.measure.unknown(signed=True)
        self._atoms[term] = Quotient(unknown)
        if isinstance(term, Symbol) and term.index is None:
            self.symbols[term] = unknown
        elif (meaning := definition(term)) is not None:
            self.measure.assertions.append(self._attempt(meaning))
        else:
            self.omitted.append(term)
            self._enclose(term, unknown)
        return self._atoms[term]

    def _enclose(self, term: Term, unknown: Unknown) -> None:
        closed = substitute(term, {atom: number(value) for atom, value in self.values.items()})
        if value := magnitude(closed):
            low, high = self.enclosed[term] = value - abs(value) * MARGIN, value + abs(value) * MARGIN
            self.measure.require(low, "<", unknown)
            self.measure.require(unknown, "<", high)

    def _amount(self, term: Term) -> Amount:
        try:
            value = self.quotient(term)
        except ZeroDivisionError:
            return self.measure.unknown(signed=True)
        if value.bottom == ONE:
            return value.top
        ratio = self.measure.unknown(signed=True)
        equation = self.measure.compare(times(ratio, value.bottom), "=", value.top)
        self.measure.assertions.append(joined("or", [self.measure.compare(value.bottom, "=", ZERO), equation]))
        return ratio

    def _rows(self, names: set[Term] | None) -> None:
        """Put in the given probabilities that are about these names only, or else all of them."""
        later: list[Row] = []
        for row in self._waiting:
            inside, condition = self._key(self._node(row.event), self._node(row.given))
            if names is None or mentioned(Probability(row.event, row.given)) <= names:
                self._share(inside, condition, self._amount(row.value))
            else:
                later.append(row)
        self._waiting = later

    def _share(self, event: int, condition: int, chance: Amount) -> None:
        spend(0.1)
        mass = self.measure.mass(condition)
        if isinstance(mass, Unknown):
            self.branches.append(mass)
        self.measure.fix(self.diagram.both(event, condition), times(chance, mass))
        self.measure.note(self.diagram.without(condition, event), times(minus(ONE, chance), mass))

    def _listed(self, claim: Independent) -> bool:
        return all(outcomes(self.hypotheses, term) is not None for term in (*claim.members, *claim.whether))

    def _outcomes(self, term: Term, within: int) -> list[int]:
        if isinstance(term, Values):
            found = [within]
            for member in term.members:
                found = [part for cell in found for part in self._outcomes(member, cell)]
            return found
        spend(0.1)
        nodes = (self.diagram.both(self._node(event), within) for event in outcomes(self.hypotheses, term) or ())
        return [node for node in nodes if node]

    def _factorise(self, claim: Independent) -> None:
        """In each case, every member has the same chances whatever the members before it have done."""
        if not self._listed(claim):
            self.omitted.append(claim)
            return
        diagram, measure = self.diagram, self.measure
        background = mentioned(Values((*claim.whether, *conjuncts(claim.given))))
        self._rows(background)
        for case in self._outcomes(Values(claim.whether), diagram.both(self._node(claim.given), measure.whole)):
            members = [(member, self._outcomes(member, case)) for member in claim.members]
            # The first member needs no factors, so it is best the one of which least is known.
            members.sort(key=lambda member: -self._known(member[1], case).count(None))
            (first, blocks), *others = members
            self._rows(background | mentioned(first))
            for _, parts in others:
                chances = self._chances_of(parts, case)
                for block in blocks:
                    mass = measure.mass(block)
                    for part, chance in zip(parts, chances, strict=False):
                        spend(0.1)
                        measure.fix(diagram.both(part, block), times(chance, mass))
                for part, chance in zip(parts, [*chances, minus(ONE, total(chances))], strict=False):
                    measure.note(part, times(chance, measure.mass(case)))
                blocks = [node for block in blocks for part in parts if (node := diagram.both(block, part))]

    def _known(self, parts: list[int], case: int) -> list[Amount | None]:
        """The given chance of each part of the case but the last."""
        found: list[Amount | None] = []
        for part in parts[:-1]:
            chance, opposite = (self._chances.get((node, case)) for node in (part, self.diagram.without(case, part)))
            found.append(self._amount(chance) if chance else minus(ONE, self._amount(opposite)) if opposite else None)
        return found

    def _chances_of(self, parts: list[int], case: int) -> list[Amount]:
        """With a new factor for each chance that is not given."""
        chances = [self.measure.unknown() if known is None else known for known in self._known(parts, case)]
        self.measure.factors += [c for c in chances if isinstance(c, Unknown) and not c.signed]
        return chances

    def _flow(self, statements: Sequence[Term], terms: Sequence[Term]) -> tuple[Order | None, list[int]]:
        """An order for a flow, and the events that it must measure, if there would be many cells and there is one."""
        names = random_names(*statements, *terms)
        # A flow would have to tell the cases of a partition apart too, so the largest does not count.
        sizes = sorted(self._partitions.values())[:-1]
        sizes += [len(self.diagram.values(name)) for name in names if name not in self._cases]
        if prod(sizes) <= FEW_CELLS:
            return None, []
        events = [self.diagram.complement(self._node(claim)) for claim in statements if is_exclusion(claim)]
        whole = self.diagram.complement(self.diagram.any(events))
        for each in (each for term in (*statements, *terms) for each in probabilities_and_odds(term)):
            sides = (each.event, None, *([negate(each.event)] if isinstance(each, Odds) else []))
            events += [self.diagram.both(self._node(side), self._node(each.given)) for side in sides]
        order = flow_order(self.diagram, statements, names)
        plain = order and not order.parents and self.diagram.cells(events, whole, FEW_CELLS) is not None
        return None if plain else order, events
