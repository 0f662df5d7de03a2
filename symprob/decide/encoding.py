"""Statements as constraints on the weights of cells."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from symprob.algebra.evaluate import NotRational, constant, evaluate
from symprob.decide.cells import Cells
from symprob.decide.formulas import Amount, Quotient, Unknown, degree, joined, minus, sign, times, total
from symprob.decide.statements import Row, as_row, independences, is_exclusion, is_outcome_name, mentioned
from symprob.kernel.conditions import conditions
from symprob.kernel.hypotheses import MIRRORED, Hypotheses
from symprob.kernel.independence import equations, outcomes
from symprob.terms.build import add, conjuncts, number
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import (
    And,
    Call,
    Constant,
    If,
    Negative,
    Not,
    Or,
    Power,
    Probability,
    Ratio,
    Relation,
    Span,
    Symbol,
    Term,
    Values,
)
from symprob.terms.statements import Independent, Network

if TYPE_CHECKING:
    from symprob.decide.smt import System

ZERO, ONE = Fraction(0), Fraction(1)
INTEGERS = Constant("integers")


class Encoding:
    """Every model of the statements solves it. The converse holds unless something is `omitted`.

    Symbols that have no given value become `symbols`.
    """

    def __init__(
        self,
        hypotheses: Hypotheses,
        statements: Sequence[Term],
        values: Mapping[Term, Fraction] | None = None,
        prefix: str = "x",
    ) -> None:
        self.hypotheses, self.diagram, self.values = hypotheses, hypotheses.diagram, values or {}
        self.symbols: dict[Term, Unknown] = {}
        self.omitted: list[Term] = []
        self.whole_numbers = False
        self.branching = False
        """Whether linear constraints may still leave a term a few separate values."""
        self._atoms: dict[Term, Quotient] = {}
        exclusions = list(filter(is_exclusion, statements))
        self.cells = Cells(self.diagram, self.diagram.all(map(self._node, exclusions)), prefix)
        rows = {statement: row for statement in statements if (row := as_row(statement))}
        self._waiting = sorted(rows.values(), key=lambda row: len(self.diagram.support(self._node(row.given))))
        self._chances = {self._key(self._node(row.event), self._node(row.given)): row.value for row in rows.values()}
        for statement in statements:
            for claim in independences(statement):
                self._factorise(claim)
        self._rows(None)
        for statement in statements:
            if not (statement in rows or statement in exclusions or isinstance(statement, Independent | Network)):
                self.cells.assertions.append(self._attempt(statement))

    @property
    def linear(self) -> bool:
        return self.cells.degree <= 1

    def system(self, linear: bool = True, scaled: bool = False, more: str = "") -> System:
        from symprob.decide.smt import System

        levers = [*self.symbols.values(), *self.cells.factors] or self.cells.unknowns()
        return System(self.cells.script() + more, linear and self.linear, levers, scaled)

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
            case Independent() if self._listed(statement):
                return joined("and", map(self.formula, equations(self.hypotheses, statement)))
            case _ if is_exclusion(statement):
                return self.cells.compare(self.cells.mass(self.diagram.complement(self._node(statement))), "=", ZERO)
            case Relation(left, "in", Values(members)):
                return self.formula(Or(tuple(Relation(left, "=", member) for member in members)))
            case Relation(left, "in", Span(low, high)):
                ends = (Relation(left, ">=", low), Relation(left, "<=", high))
                return self.formula(And((Relation(left, "in", INTEGERS), *ends)))
            case Relation(left, "in", Constant()):
                value = self._amount(left)
                if isinstance(value, Fraction):
                    return self.cells.compare(value % 1, "=", ZERO)
                self.whole_numbers = self.branching = True
                return f"(is_int {value.text})"
            case Relation(left, operator, right) if operator in MIRRORED:
                undefined = [f"(not {self.formula(condition)})" for condition in conditions(statement)]
                return joined("or", [*undefined, self._comparison(left, operator, right)])
        raise NotRational(statement)

    def _attempt(self, statement: Term) -> str:
        try:
            return self.formula(statement)
        except NotRational:
            self.omitted.append(statement)
            return "true"

    def _comparison(self, left: Term, operator: str, right: Term) -> str:
        if Constant("oo") in (left, right):
            return self.cells.compare(Fraction(left == Constant("oo")), operator, Fraction(right == Constant("oo")))
        try:
            difference = self.quotient(left) + -self.quotient(right)
        except ZeroDivisionError:
            return "true"
        self.cells.degree = max(self.cells.degree, degree(difference.top))
        return sign(difference.top, difference.bottom, operator)

    def _node(self, event: Term | None) -> int:
        node = self.diagram.node(event)
        self.omitted += [name for name in self.diagram.support(node) if not is_outcome_name(self.diagram, name)]
        return node

    def _key(self, event: int, condition: int) -> tuple[int, int]:
        condition = self.diagram.both(condition, self.cells.whole)
        return self.diagram.both(event, condition), condition

    def _lookup(self, term: Term) -> Any:
        if term in self.values:
            return self.values[term]
        if isinstance(term, Probability):
            inside, condition = self._key(self._node(term.event), self._node(term.given))
            bottom = self.cells.mass(condition)
            value = Quotient(self.cells.mass(inside), bottom)
        elif (found := self._atoms.get(term)) is None:
            value = self._atoms[term] = self._atom(term)
        else:
            value = found
        return value.top if isinstance(value.top, Fraction) and value.bottom == ONE else value

    def _atom(self, term: Term) -> Quotient:
        """An unknown for a symbol or a function's value, with what is known of it."""
        if isinstance(term, Power) and (power := constant(term.exponent)) and power.numerator != 1:
            return self.quotient(Power(term.base, number(ONE / power.denominator))) ** power.numerator
        unknown = self.cells.unknown(signed=True)
        self._atoms[term] = Quotient(unknown)
        if isinstance(term, Symbol) and term.index is None:
            self.symbols[term] = unknown
        elif (meaning := _definition(term)) is not None:
            self.cells.assertions.append(self._attempt(meaning))
        else:
            self.omitted.append(term)
        return self._atoms[term]

    def _amount(self, term: Term) -> Amount:
        try:
            value = self.quotient(term)
        except ZeroDivisionError:
            return self.cells.unknown(signed=True)
        if value.bottom == ONE:
            return value.top
        ratio = self.cells.unknown(signed=True)
        equation = self.cells.compare(times(ratio, value.bottom), "=", value.top)
        self.cells.assertions.append(joined("or", [self.cells.compare(value.bottom, "=", ZERO), equation]))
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
        seconds_left()
        mass = self.cells.mass(condition)
        self.cells.fix(self.diagram.both(event, condition), times(chance, mass))
        self.cells.note(self.diagram.without(condition, event), times(minus(ONE, chance), mass))

    def _listed(self, claim: Independent) -> bool:
        return all(outcomes(self.hypotheses, term) is not None for term in (*claim.members, *claim.whether))

    def _outcomes(self, term: Term, within: int) -> list[int]:
        if isinstance(term, Values):
            found = [within]
            for member in term.members:
                found = [part for cell in found for part in self._outcomes(member, cell)]
            return found
        seconds_left()
        nodes = (self.diagram.both(self._node(event), within) for event in outcomes(self.hypotheses, term) or ())
        return [node for node in nodes if node]

    def _factorise(self, claim: Independent) -> None:
        """In each case, every member has the same chances whatever the members before it have done."""
        if not self._listed(claim):
            self.omitted.append(claim)
            return
        diagram, cells = self.diagram, self.cells
        background = mentioned(Values((*claim.whether, *conjuncts(claim.given))))
        self._rows(background)
        for case in self._outcomes(Values(claim.whether), diagram.both(self._node(claim.given), cells.whole)):
            members = [(member, self._outcomes(member, case)) for member in claim.members]
            # The first member needs no factors, so it is best the one of which least is known.
            members.sort(key=lambda member: -self._known(member[1], case).count(None))
            (first, blocks), *others = members
            self._rows(background | mentioned(first))
            for _, parts in others:
                chances = [self._factor() if known is None else known for known in self._known(parts, case)]
                for block in blocks:
                    mass = cells.mass(block)
                    for part, chance in zip(parts, chances, strict=False):
                        seconds_left()
                        cells.fix(diagram.both(part, block), times(chance, mass))
                for part, chance in zip(parts, [*chances, minus(ONE, total(chances))], strict=False):
                    cells.note(part, times(chance, cells.mass(case)))
                blocks = [node for block in blocks for part in parts if (node := diagram.both(block, part))]

    def _known(self, parts: list[int], case: int) -> list[Amount | None]:
        """The given chance of each part of the case but the last."""
        found: list[Amount | None] = []
        for part in parts[:-1]:
            chance, opposite = (self._chances.get((node, case)) for node in (part, self.diagram.without(case, part)))
            found.append(self._amount(chance) if chance else minus(ONE, self._amount(opposite)) if opposite else None)
        return found

    def _factor(self) -> Unknown:
        self.cells.factors.append(self.cells.unknown())
        return self.cells.factors[-1]


def _definition(term: Term) -> Term | None:
    """What pins down the value of a root, a branch, an absolute value or an extreme."""
    match term:
        case Call("sqrt", (base,)):
            return _root(term, base, 2)
        case Power(base, exponent) if power := constant(exponent):
            return _root(term, base, power.denominator)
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
