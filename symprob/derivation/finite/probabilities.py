"""The textbook's moves on a probability, in the order in which a lecturer would think of them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from symprob.algebra.diagram import OTHER
from symprob.algebra.evaluate import NotRational
from symprob.algebra.graphs import components
from symprob.derivation.finite.causes import observed
from symprob.derivation.finite.planner import Planner, Try, atoms
from symprob.derivation.finite.survey import (
    MOST_CASES,
    MOST_PARTS,
    above,
    direct,
    few_tables,
    is_intricate,
    listable,
    row_cases,
)
from symprob.derivation.writing import given as stated
from symprob.kernel.finite import chances, samples, totals, trials
from symprob.kernel.finite.rows import name_and_value
from symprob.kernel.finite.variables import has_value, put_in, range_of, value_at, values_of
from symprob.kernel.independence import independent
from symprob.kernel.laws.networks import IN_FORMULAS, IN_NUMBERS
from symprob.kernel.laws.variables import Rule
from symprob.kernel.proof import Rewrite
from symprob.terms.build import SURE, both, conjuncts, either, negate, value_term
from symprob.terms.build import probability as P
from symprob.terms.nodes import And, Do, Not, Or, Probability, Relation, Term, Values
from symprob.terms.statements import Network
from symprob.terms.tree import random_names, substitute, unnamed


class ProbabilityMoves:
    """Each method gives None where its law does not apply."""

    def __init__(self, planner: Planner, quantity: Probability) -> None:
        self.planner, self.hypotheses, self.quantity = planner, planner.hypotheses, quantity
        self.event, self.given = quantity.event, both(quantity.given)
        self.inner = unnamed(self.event)
        self.parts = conjuncts(self.inner)

    def __iter__(self) -> Iterator[Try]:
        for move in self._interventions() if Do in map(type, conjuncts(self.given)) else self._observations():
            yield move if isinstance(move, Try) else Try(move)

    def by(self, law: str, *arguments: Term) -> Rewrite | None:
        return self.planner.by(self.quantity, law, *arguments)

    def direct(self, rule: Rule) -> Rewrite | None:
        return direct(self.planner, rule, self.quantity)

    def _interventions(self) -> Iterator[Try | Rewrite | None]:
        done = both(*(part for part in conjuncts(self.given) if isinstance(part, Do)))
        if seen := [part for part in conjuncts(self.given) if not isinstance(part, Do)]:
            yield from observed(self.planner, self.quantity)
            yield self.by("definition", self.event, both(*seen), done) if listable(self.planner, self.given) else None
            return
        formula, numbers = (self.direct(rule) for rule in (IN_FORMULAS, IN_NUMBERS))
        short = formula and len(atoms(formula.replacement)) <= MOST_PARTS
        yield self._cut(formula) if short else None
        yield from observed(self.planner, self.quantity)
        yield Try(self._cut(numbers), last_resort=True)

    def _cut(self, found: Rewrite | None) -> Rewrite | None:
        return found and replace(found, arguments=(self.quantity, found.replacement))

    def _observations(self) -> Iterator[Try | Rewrite | None]:
        planner = self.planner
        yield from self._looked_up()
        if len(self.parts) + len(conjuncts(self.given)) > MOST_PARTS or not few_tables(planner, self.quantity):
            return
        small = listable(planner, self.event) and listable(planner, self.given)
        if small:
            yield self.by("impossible", self.event, self.given) or self.by("certain", self.event, self.given)
            yield self._shortened()
            yield self._irrelevance()
            yield self._independence()
        if isinstance(self.inner, Not):
            yield self._negation(small)
        yield self._counting()
        if small and (simpler := self._given_case(self.event, self.given)) not in (self.event, self.inner):
            yield self.by("same-event", self.quantity, P(simpler, self.given))
        yield from self._inversion(small)
        if small:
            yield from self._chain()
        yield from self._total_probability(small)
        if small:
            yield from self._union()
            yield self._split()
        for rule in (totals.by_total, chances.by_draw, IN_NUMBERS):
            yield Try(self.direct(rule), last_resort=True)
        if self.given != SURE:
            yield self.by("definition", self.event, self.given, SURE)

    def _looked_up(self) -> Iterator[Rewrite | None]:
        """What a row, a table or a family gives at once."""
        names = random_names(self.event)
        found = chances.row_under(self.hypotheses, names[0], self.given) if len(names) == 1 else None
        facts = [fact for fact in found[0].stated.values() if fact.left == self.quantity] if found else []
        yield from map(stated, facts)
        yield self.direct(chances.by_row)
        if samples.table_of(self.hypotheses, self.quantity):
            yield None if self.quantity in self.planner.asked else self.direct(samples.by_share)
            yield self.direct(samples.by_table) or self.by("definition", self.event, self.given, SURE)
        if (draw := self.direct(chances.by_draw)) and (draw.law == "draw" or not self._second_draw()):
            yield draw
        yield self.direct(trials.by_difference)
        yield self.direct(chances.by_each_case)
        yield self.direct(totals.by_hands)
        yield self.direct(trials.by_extreme) if len(names) > 1 else None
        if len(names) > 1 and totals.sole_total(self.event):
            if len(names) > MOST_PARTS:
                yield None if self._counts_successes() else self._counting()
            if (total := self.direct(totals.by_total)) and (total.law != "convolution" or len(names) > MOST_PARTS):
                yield total

    def _counts_successes(self) -> bool:
        with suppress(NotRational):
            if found := totals.sole_total(self.event):
                return set(range_of(self.planner.structure.known, found[0][0])) <= {0, 1}
        return False

    def _second_draw(self) -> Term | None:
        """The first draw, if this is about the second alone: a textbook conditions on it."""
        names = random_names(self.event)
        source = self.planner.structure.sources.get(names[0]) if len(names) == 1 else None
        if source and source.names[1:2] == (names[0],) and not set(source.names) & set(random_names(self.given)):
            return source.names[0] if self.quantity in self.planner.asked else None
        return None

    def _groups(self) -> list[Term]:
        """The event's parts, with those that share a name together."""
        return [both(*group) for group in components(self.parts, random_names)]

    def _shortened(self) -> Rewrite | None:
        """Without the parts of the event, and of the condition, that the others imply."""
        sides = [list(self.parts), list(conjuncts(self.given))]
        for side in sides[::-1]:
            for part in side[::-1] if len(side) > 1 else ():
                rest = [other for other in side if other != part]
                if not self.hypotheses.node(both(negate(part), *rest), self.given if side is sides[0] else None):
                    side.remove(part)
        if sides == [list(self.parts), list(conjuncts(self.given))]:
            return None
        return self.by("same-event", self.quantity, P(both(*sides[0]), *sides[1]))

    def _irrelevance(self) -> Rewrite | None:
        kept, reason = list(conjuncts(self.given)), None
        dropped: list[Term] = []
        for part in conjuncts(self.given):
            rest = [other for other in kept if other != part]
            if found := independent(self.hypotheses, (self.event, both(*dropped, part)), both(*rest)):
                kept, dropped, reason = rest, [*dropped, part], found
        law = "screening-off" if isinstance(reason, Network) else "irrelevance"
        return self.by(law, self.event, both(*dropped), both(*kept)) if dropped else None

    def _independence(self) -> Rewrite | None:
        groups = self._groups()
        reason = independent(self.hypotheses, groups, self.given) if len(groups) > 1 else None
        law = "d-separation" if isinstance(reason, Network) else "independence"
        return self.by(law, self.given, *groups) if reason else None

    def _negation(self, small: bool) -> Rewrite | None:
        assert isinstance(self.inner, Not)
        union = unnamed(self.inner.event)
        if small and isinstance(union, Or) and len(random_names(union)) > 1:
            return self.by("de-morgan", self.quantity, P(both(*map(negate, union.parts)), self.given))
        return self.by("complement", self.event, self.given)

    def _counting(self) -> Rewrite | None:
        """What is asked under a condition starts from the definition; further down, the condition's outcomes serve."""
        space = None
        with suppress(NotRational):
            space = trials.equally_likely(self.hypotheses, self.quantity)
        if space is None or (space.allowed != SURE and all(len(random_names(part)) == 1 for part in self.parts)):
            return None
        if space.condition != SURE and self.quantity in self.planner.asked and len(space.ranges) <= MOST_CASES:
            background = both(*(part for part in conjuncts(self.given) if part not in conjuncts(space.condition)))
            return self.by("definition", self.event, space.condition, background)
        return self.direct(trials.by_counting)

    def _given_case(self, event: Term, case: Term) -> Term:
        """The event without the parts that the case decides, and with the values that it fixes."""
        node, inner = self.hypotheses.node, unnamed(event)
        if isinstance(inner, And | Or):
            idle = [p for p in inner.parts if not node(negate(p) if isinstance(inner, And) else p, case)]
            parts = []
            for part in (part for part in inner.parts if part not in idle):
                parts.append(self._given_case(part, case))
                case = both(case, parts[-1]) if isinstance(inner, And) and name_and_value(parts[-1]) else case
            return event if parts == list(inner.parts) else both(*parts) if isinstance(inner, And) else either(*parts)
        fixed = dict(filter(None, map(name_and_value, conjuncts(case))))
        names = random_names(inner)
        if len(free := [name for name in names if name not in fixed]) in (0, len(names)):
            return event
        with suppress(NotRational):
            values = values_of(self.planner.structure.known, free[0]) if len(free) == 1 else ()
            inside = [value for value in values if value_at(inner, fixed | {free[0]: value})]
            if len(inside) == 1:
                return has_value(free[0], inside[0])
            if 1 < len(inside) <= 4:
                return Relation(free[0], "in", Values(tuple(map(value_term, inside))))
        return put_in(inner, fixed) if isinstance(inner, Relation) and not is_intricate(inner) else event

    def _null(self, part: Term) -> Try | None:
        """The event lies within a part that has probability 0."""
        wider = P(part, self.given)
        if wider == self.quantity or not self.planner.null(both(part, self.given)) or not self.planner.solve(wider):
            return None
        chains = tuple(self.planner.lemma(wider))
        arguments = self.event, self.given, chains[-1].conclusion
        return Try(Rewrite("null", arguments, self.quantity, value_term(0)), chains)

    def _inversion(self, small: bool) -> Iterator[Try | Rewrite | None]:
        """Evidence that comes after the event: Bayes' theorem, or the definition where they share names."""
        own = set(random_names(self.event))
        tied = [part for part in conjuncts(self.given) if own & set(random_names(part))]
        later = [part for part in conjuncts(self.given) if part not in tied and own & above(self.planner, part)]
        if later and own <= above(self.planner, both(*later)) and (small or not tied):
            background = both(*(part for part in conjuncts(self.given) if part not in later))
            if len(self.parts) == 1 and not tied and not self._spans_rows(self.event, both(*later)):
                yield self.by("bayes", self.event, both(*later), background)
        if (
            name_and_value(self.inner)
            and tied
            and len(random_names(self.given)) > MOST_CASES
            and totals.sole_total(self.given)
        ):
            yield self.by("bayes", self.event, self.given, SURE)
        if (tied or later) and (small or len(tied + later) == len(conjuncts(self.given))):
            evidence = [part for part in conjuncts(self.given) if part in tied or part in later]
            background = both(*(part for part in conjuncts(self.given) if part not in evidence))
            yield self.by("definition", self.event, both(*evidence), background)

    def _spans_rows(self, cause: Term, effect: Term) -> bool:
        """Whether the cause is several of the cases that the effect has rows for."""
        names, parents = random_names(cause), self.planner.structure.parents
        below = [name for name in random_names(effect) if len(names) == 1 and names[0] in parents.get(name, ())]
        return (
            bool(below)
            and not name_and_value(unnamed(cause))
            and not chances.row_under(self.hypotheses, below[0], cause)
        )

    def _chain(self) -> Iterator[Try | Rewrite | None]:
        groups = self._groups()
        higher = {group: above(self.planner, group) for group in groups}
        if not any(higher[a] & set(random_names(b)) for a in groups for b in groups if a != b):
            return
        if any(self._spans_rows(a, b) for a in groups for b in groups):
            yield self._split()
        whole = self.direct(IN_FORMULAS) if self.hypotheses.networks and len(groups) > 2 else None
        if whole and set().union(*higher.values()) <= set(random_names(*groups)):
            yield whole
        groups.sort(key=lambda group: len(higher[group]))
        for size in range(1, len(groups)):
            if not self.planner.possible(both(*groups[:size], self.given)):
                yield self._null(both(*groups[:size]))
                return
        lowest = [group for group in groups if not any(higher[other] & set(random_names(group)) for other in groups)]
        if len(groups) > 2 and 1 < len(lowest) < len(groups):
            yield self.by("product", self.given, both(*(g for g in groups if g not in lowest)), both(*lowest))
        yield self.by("product" if len(groups) == 2 else "chain", self.given, *groups)

    def _total_probability(self, small: bool) -> Iterator[Rewrite | None]:
        if not listable(self.planner, self.given):
            return
        cases = row_cases(self.planner, self.event, self.given)
        if not cases and (first := self._second_draw()):
            earlier = substitute(self.inner, dict.fromkeys(random_names(self.event), first))
            equation = isinstance(earlier, Relation) and earlier.operator == "="
            cases = [earlier, replace(earlier, operator="!=") if equation else negate(earlier)]
        cases = [case for case in cases if not small or self.hypotheses.node(both(self.event, case), self.given)]
        weighted = [case for case in cases if self.planner.possible(both(case, self.given))]
        others = [case for case in cases if case not in weighted]
        if not weighted or not all(self.planner.null(both(case, self.given)) for case in others):
            return
        if small:
            yield self.by("total-probability", self.event, self.given, Values(tuple(weighted)), Values(tuple(others)))
        else:
            yield self.by("conditioning", self.quantity, *cases)

    def _union(self) -> Iterator[Try | Rewrite | None]:
        yield from filter(None, (self._null(part) for part in self.parts if len(self.parts) > 1))
        if isinstance(self.inner, Or):
            yield self.by("addition", self.event, self.given, *self.inner.parts)
            if len(self.inner.parts) <= 2:
                yield self.by("inclusion-exclusion", self.given, *self.inner.parts)
            yield self.by("complement", self.event, self.given)

    def _split(self) -> Rewrite | None:
        """By the values of the first name that is left open."""
        fixed = dict(filter(None, map(name_and_value, (*self.parts, *conjuncts(self.given)))))
        names = [name for name in random_names(self.event) if name not in fixed]
        tangled = any(
            len(set(random_names(part)) - fixed.keys()) > 3 for part in self.parts if isinstance(part, Relation)
        )
        if not names or name_and_value(self.inner) or tangled:
            return None
        name = min(names, key=lambda name: len(above(self.planner, name)))
        values = self.planner.structure.known.get(name, (True, False))
        cases = [has_value(name, value) for value in values]
        cases = [case for case in cases if self.hypotheses.node(both(self.event, case), self.given)]
        if len(cases) > MOST_CASES or OTHER in values:
            return None
        sure = [not self.hypotheses.node(both(negate(self.event), case), self.given) for case in cases]
        parts = [c if s else both(c, self._given_case(self.event, c)) for c, s in zip(cases, sure, strict=True)]
        if len(parts) > 1:
            return self.by("cases", self.event, self.given, *parts)
        return self.by("same-event", self.quantity, P(both(*parts), self.given))
