"""The laws that justify a step which is known to hold."""

from __future__ import annotations

from functools import cached_property

from symprob.algebra.isolate import isolate
from symprob.marking.align import corresponding, is_plain_number
from symprob.marking.knowledge import Knowledge
from symprob.marking.moves import Moves
from symprob.marking.quantities import QUANTITY, complement, numeric, quantities, settled
from symprob.marking.rounding import numeral
from symprob.marking.sample import Sample
from symprob.terms.build import ONE, SURE, ZERO, conjuncts
from symprob.terms.nodes import And, Not, Or, Probability, Product, Ratio, Relation, Sum, Term
from symprob.terms.tree import walk

Laws = list[str]
DEPTH = 3
"""How many laws, one inside another, a single step may use."""


class Labeller:
    """Each method gives the laws by which `old` becomes `new`, or None if it finds no way."""

    def __init__(self, known: Knowledge, moves: Moves) -> None:
        self.known, self.moves = known, moves

    def step(self, old: Term, new: Term) -> Laws | None:
        if settled(old) and settled(new):
            if old == new or (numeral(old) and numeral(new)):
                return []
            return ["arithmetic" if numeric(old) and numeric(new) else "algebra"]
        found = self.shaped(old, new)
        if found is None:
            found = self._member_by_member(old, new, DEPTH, loose=True)
        if found is None and settled(new) and all(sources := [self.source(q) for q in quantities(old)]):
            found = [law for source in sources for law in source] + ["arithmetic" if numeric(new) else "algebra"]
        if found is None and self._algebra.agree(old, new):
            return ["algebra"]
        return None if found is None else list(dict.fromkeys(found))

    def inequality(self, relation: Relation) -> Laws | None:
        """The law that an inequality is an instance of."""
        sides = (relation.left, relation.right)
        low, high = sides if relation.operator == "<=" else sides[::-1]
        if relation.operator not in ("<=", ">="):
            return None
        if isinstance(high, Probability) and low == ZERO:
            return ["nonnegative"]
        if not isinstance(low, Probability):
            return None
        given, same = low.given or SURE, self.known.hypotheses.same
        attempts: list[tuple[str, Term | None]] = [("at-most-one", ONE)]
        if isinstance(high, Probability):
            attempts.append(("monotone", self.moves.instance("monotone", low.event, high.event, given)))
        if isinstance(low.event, Or):
            attempts.append(("union-bound", self.moves.instance("union-bound", given, *low.event.parts)))
        return next(([law] for law, bound in attempts if bound is not None and same(bound, high)), None)

    def proportion(self, old: Term, new: Term) -> Laws | None:
        """Bayes' theorem without its denominator."""
        for move in self.moves.of(old):
            if isinstance(move.formula, Ratio) and (inner := self.shaped(move.formula.numerator, new, 1)) is not None:
                return list(dict.fromkeys([*move.laws, *inner]))
        return None

    def shaped(self, old: Term, new: Term, depth: int = DEPTH) -> Laws | None:
        """Only where `new` shows the shape of `old`, or of a law for it. Numbers may stand in for quantities."""
        if old == new:
            return []
        if isinstance(old, QUANTITY):
            return self._from_quantity(old, new, depth)
        if settled(old) and settled(new):
            return [] if self.known.agree(old, new) else None
        found = self._member_by_member(old, new, depth)
        if found is None and isinstance(new, QUANTITY) and depth == DEPTH:
            return self._from_quantity(new, old, depth)
        if found is None and isinstance(old, Sum) and is_plain_number(new) and self._is_complement(old):
            return [] if self.known.agree(old, new) else None
        return found

    def _member_by_member(self, old: Term, new: Term, depth: int, loose: bool = False) -> Laws | None:
        pairs = corresponding(old, new, self.known.agree)
        if pairs is None:
            return None
        found: Laws = []
        for before, after in pairs:
            if not self._may_agree(before, after):
                return None
            laws = self.step(before, after) if loose else self.shaped(before, after, depth)
            if laws is None:
                return None
            found += laws
        return found

    def _from_quantity(self, old: Term, new: Term, depth: int) -> Laws | None:
        if not self._may_agree(old, new):
            return None
        if type(old) is Probability and type(new) is Probability and self.moves.instance("same-event", old, new):
            return self._same_event(old, new)
        if settled(new) and (is_plain_number(new) or new == self.known.given(old)):
            return self.source(old) or (list(move.laws) if (move := self.moves.formula_for(old)) else [])
        for move in self.moves.of(old) if depth else ():
            if _kind(move.formula) == _kind(new):
                if isinstance(new, QUANTITY):
                    inner: Laws | None = [] if self.known.hypotheses.same(move.formula, new) else None
                else:
                    inner = self._member_by_member(move.formula, new, depth - 1)
                if inner is not None:
                    return [*move.laws, *inner]
        if settled(new):
            return self.source(old) or None
        return self._rearranged(old, new) if depth == DEPTH else None

    def _may_agree(self, old: Term, new: Term) -> bool:
        """Between formulas that the facts leave open, only finding the law will tell."""
        return self.known.agree(old, new) or (not settled(old) and not settled(new) and self.known.number(new) is None)

    def _rearranged(self, old: Term, new: Term) -> Laws | None:
        """By a law with its terms moved, or with one of them solved for."""
        same = self.known.hypotheses.same
        for move in self.moves.in_full(old):
            if self._algebra.agree(move.formula, new):
                return list(move.laws)
        for other in quantities(new):
            for move in self.moves.of(other):
                solved = isolate(Relation(other, "=", move.formula), lambda part: same(part, old))
                if solved is not None and self._algebra.agree(solved, new):
                    return list(move.laws)
        return None

    def source(self, quantity: Term, earlier: bool = True) -> Laws:
        """Where its number comes from, if that is plain: the facts, or an `earlier` calculation."""
        known = self.known
        if known.given(quantity) is not None:
            return ["given"]
        if earlier and known.canonical(quantity) in known.found:
            return ["lemma"]
        if isinstance(quantity, Probability):
            if known.given(complement(quantity)) is not None:
                return ["given", "complement"]
            for law in ("impossible", "certain"):
                if self.moves.instance(law, quantity.event, quantity.given or SURE):
                    return [law]
        return []

    @staticmethod
    def _same_event(old: Probability, new: Probability) -> Laws:
        if any(isinstance(t, Not) and isinstance(t.event, And | Or) for side in (old, new) for t in walk(side)):
            return ["de-morgan"]
        return [] if set(conjuncts(old.event)) == set(conjuncts(new.event)) else ["same-event"]

    @staticmethod
    def _is_complement(term: Sum) -> bool:
        return len(term.terms) == 2 and is_plain_number(term.terms[0])

    @cached_property
    def _algebra(self) -> Sample:
        return Sample(self.known.hypotheses, laws=False)


def _kind(term: Term) -> type:
    return Product if isinstance(term, Ratio) else type(term)
