"""A question as cases within cases: the most detailed stages that the facts determine and that a page can hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from symprob.algebra.diagram import NEVER, OTHER
from symprob.algebra.evaluate import NotRational, constant
from symprob.answers.figures.influence import Influence, Query
from symprob.answers.figures.records import ASKED, OBSERVED, Branch, Known, Tree, is_grid, leaves
from symprob.answers.figures.values import Calculator, alike
from symprob.kernel.finite.variables import has_value, range_of
from symprob.terms.build import SURE, both, conjuncts, multiply, negate
from symprob.terms.build import probability as P
from symprob.terms.clock import OUT_OF_TIME, out_of_time, seconds_left, time_limit
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Do, Name, Number, Relation, Term, Variable
from symprob.terms.numbers import in_decimals, spelt
from symprob.terms.relations import OPPOSITE, opposite
from symprob.terms.spelling.shapes import whole_ratio
from symprob.terms.statements import ConditionalTable, Joint, Partition
from symprob.terms.tree import is_event, random_names, walk
from symprob.terms.wording import Phrase, Sentence

Stage = tuple[Term, ...]
"""Events of which exactly one happens."""

FEW_LEAVES, MOST_LEAVES, MOST_CELLS = 16, 24, 64
MOST_CASES, MOST_STAGES, MOST_PLACES = 12, 8, 20

NO_EVENT = Phrase("the question is not about an event", "вопрос не о событии", "问题与事件无关")
NOT_FIXED = Phrase("the facts do not determine {it}", "условия не определяют {it}", "已知条件不能确定 {it}")
NULL = Phrase("{it} has probability 0", "вероятность события {it} равна 0", "{it} 的概率为 0")
TOO_MANY = Phrase("there are too many cases", "слишком много случаев", "情形太多")
ANY_NUMBER = Phrase("it takes a definite number of events", "нужно конкретное число событий", "需要确定的事件个数")
ENDLESS = Phrase(
    "the values of {it} cannot be listed; “show plot” draws a density",
    "значения {it} нельзя перечислить; плотность рисует «show plot»",
    "{it} 的取值无法逐一列出；“show plot” 可绘制密度",
)
ONE_STAGE = Phrase(
    "it takes two events, and there is only one", "нужны два события, а есть только одно", "需要两个事件，但只有一个"
)


class Unfit(Exception):
    """These stages will not do. Without a reason, it is because they are too coarse for the question."""

    def __init__(self, reason: Sentence | None = None) -> None:
        self.reason = reason


class Grower:
    """Makes the trees of one question. In a `general` one, about a formula, a branch may be labelled P(B | A) alone."""

    def __init__(self, calculator: Calculator, influence: Influence, query: Query, general: bool = False) -> None:
        self.general = general
        self.calculator, self.influence, self.query = calculator, influence, query
        self.hypotheses = hypotheses = calculator.solver.hypotheses
        claims = [claim for claim in hypotheses.claims if not isinstance(claim, Joint)]
        self.decimals = in_decimals(claims) or any(isinstance(claim, ConditionalTable) for claim in claims)
        self.written = {hypotheses.canonical(r.left): r.right for r in hypotheses.relations if r.operator == "="}
        self.event = query.target if query.target and is_event(query.target) else None
        self.background: Term = SURE
        """The conditions under which the whole figure is drawn."""
        self.evidence: Term = SURE

    def tree(self, kind: str) -> Tree:
        """Raises GaveUp with the reason why there is none."""
        if self.query.target is None:
            raise GaveUp(NO_EVENT())
        about = self.query.target, self.query.given or SURE, *self.hypotheses.exclusions
        if any(isinstance(part, Name) and part.index for term in about for part in walk(term)):
            raise GaveUp(ANY_NUMBER())
        reasons: list[Sentence] = []
        for conditions in self._conditions():
            self.background, self.evidence = conditions
            for stages, most, whole in self._plans(kind):
                try:
                    # A coarser tree may be quick where this one is slow.
                    with time_limit(seconds_left() / 3):
                        self._outline(stages, most, whole)
                        return self._finished(kind, self._grown(stages, SURE, most, whole))
                except (Unfit, GaveUp) as fault:
                    seconds_left()
                    if fault.reason:
                        reasons.append(out_of_time().reason if fault.reason.phrase == OUT_OF_TIME else fault.reason)
        several = self.influence.above(self.query.target, self.query.given)[1:]
        names = random_names(self.query.target, self.query.given)
        endless = [name for name in names if isinstance(name, Variable) and name not in self.hypotheses.diagram.domains]
        if endless:
            raise GaveUp(ENDLESS(it=endless[0]))
        reasons.append(
            TOO_MANY() if kind == "tree" or (several and self.event) else ONE_STAGE() if self.event else NO_EVENT()
        )
        raise GaveUp(next((reason for reason in reasons if reason.phrase in (NULL, NOT_FIXED)), reasons[0]))

    # Which stages

    def _conditions(self) -> Iterator[tuple[Term, Term]]:
        """The background and the evidence. All that can be is evidence, unless the facts then say too little."""
        parts, targets = conjuncts(self.query.given), set(self.influence.units(self.query.target))
        done: list[Term] = [part for part in parts if isinstance(part, Do)]
        earlier = [part for part in parts if part in done or not targets & set(self.influence.above(part))]
        choices: list[list[Term]] = [done, earlier, *([*done, part] for part in parts if parts[1:])]
        for background in dict.fromkeys(tuple(choice) for choice in choices):
            yield both(*background), both(*(part for part in parts if part not in background))

    def _plans(self, kind: str) -> Iterator[tuple[Sequence[Stage], int, bool]]:
        """Stages, the most leaves to allow, and whether paths go on once they no longer matter."""
        influence, target = self.influence, self.query.target
        fixed = influence.units(self.background)
        asked = influence.ordered(influence.units(target, self.evidence))
        units = [unit for unit in influence.above(target, self.evidence) if unit in asked or unit not in fixed]
        if kind == "tree":
            parts = sorted([*conjuncts(self.event), *conjuncts(self.evidence)], key=self._place)
            causes = [u for u in units if u not in asked or any(u in influence.parents.get(v, ()) for v in units)]
            causes += [] if self.event else influence.units(target)
            full, tests = self.stages(units), list(map(_either_way, parts))
            explained = [*self.stages(list(dict.fromkeys(causes))), *tests]
            between = self.stages([unit for unit in units if set(asked) & set(influence.above(unit))])
            yield full, MOST_CASES, True
            for most in (FEW_LEAVES, MOST_LEAVES):
                yield from ((stages, most, False) for stages in (full, explained, between, self.stages(asked), tests))
        for stages in self._pairs(kind, units):
            yield stages, MOST_LEAVES if kind == "tree" else MOST_CELLS, True

    def _pairs(self, kind: str, units: list[Term]) -> Iterator[Sequence[Stage]]:
        """Cases, and an event that may happen in each; or else the values of two variables against each other."""
        target, evidence = self.query.target, self.evidence
        assert target
        own = self.influence.ordered(self.influence.units(target, evidence))
        mixed = any(self._units(event)[1:] for event in (target, evidence))
        data = kind == "table" and any(isinstance(claim, Joint) for claim in self.hypotheses.claims)
        if len(own) == 2 == len(units) and (mixed or data):
            yield self.stages(own)
        if evidence == SURE and self.event:
            others = [unit for unit in (*units, *self.influence.order) if [unit] != self._units(target)]
            yield from ((cases, _either_way(target)) for cases in self.stages(others[:MOST_STAGES]))
        elif evidence != SURE:
            before = set(self.influence.above(target)) - set(self._units(target))
            ways = [(target, evidence), (evidence, target)][: 1 + bool(self.event)]
            for first, second in ways[::-1] if before >= set(self._units(evidence)) else ways:
                own = self._units(first)
                finer = self.stages(own if len(own) == 1 and is_event(first) else [first] * (not is_event(first)))
                yield from ((cases, _either_way(second)) for cases in (*finer, *[_either_way(first)] * is_event(first)))

    def _units(self, term: Term) -> list[Term]:
        return self.influence.units(term)

    def _place(self, event: Term) -> int:
        return max(map(self.influence.place, self._units(event)), default=0)

    def stages(self, units: Sequence[Term]) -> list[Stage]:
        """Those of the units that have few values."""
        stages = (unit.events if isinstance(unit, Partition) else self._values(unit) for unit in units)
        return [stage for stage in stages if 0 < len(stage) <= MOST_CASES]

    def _values(self, quantity: Term) -> Stage:
        try:
            values = range_of(self.hypotheses.diagram.domains, quantity)
        except (NotRational, GaveUp):
            return ()
        return tuple(has_value(quantity, value) for value in values[: MOST_CASES + 1] if value != OTHER)

    # The numbers

    def _fork(self, stages: Sequence[Stage], path: Term) -> tuple[Stage, Sequence[Stage]]:
        """The next stage that the path leaves open, and those after it."""
        node = self.hypotheses.node
        while stages[1:] and any(node(path, event) == node(path) for event in stages[0]):
            stages = stages[1:]
        if not 0 < len(stages) <= MOST_STAGES:
            raise Unfit
        return stages[0], stages[1:]

    def _outline(self, stages: Sequence[Stage], most: int, whole: bool) -> None:
        """Refuses by logic alone, before any number is sought. Many of a variable's values may yet drop out."""
        most *= 4 if any(isinstance(stage[0], Relation) for stage in stages) else 1
        paths: list[tuple[Term, Sequence[Stage]]] = [(SURE, stages)]
        while paths:
            path, later = paths.pop()
            if path == SURE or self._role(path) is None or (later and whole):
                stage, later = self._fork(later, path)
                paths += ((both(path, event), later) for event in stage if self.hypotheses.node(path, event) != NEVER)
            elif (most := most - 1) < 0:
                raise Unfit(TOO_MANY())

    def _grown(
        self, stages: Sequence[Stage], path: Term, most: int, whole: bool, before: tuple[Term, ...] = ()
    ) -> tuple[Branch, ...]:
        seconds_left()
        stage, later = self._fork(stages, path)
        possible = [event for event in stage if self.hypotheses.node(path, event) != NEVER]
        events = stage if len(stage) == 2 and not later else possible
        chances = alike([self.known(P(event, path, self.background)) for event in events])
        if None not in (shares := [constant(chance.value) for chance in chances]) and sum(filter(None, shares)) != 1:
            raise Unfit
        branches: list[Branch] = []
        for event, chance, share in zip(events, chances, shares, strict=True):
            if share == 0 and (later or stage != _either_way(stage[0])):
                continue
            onward = both(path, event)
            role, room = self._role(onward), most - len([*leaves(branches)])
            if room < 1:
                raise Unfit(TOO_MANY())
            along = (*before, chance.value)
            below = self._grown(later, onward, room, whole, along) if role is None or (later and whole) else ()
            roles = {branch.role for branch in below} if below else {role or ""}
            role = ASKED if ASKED in roles else OBSERVED if OBSERVED in roles else ""
            joint = self.known(P(onward, self.background), constant(multiply(*along)))
            if joint.value == joint.quantity:
                joint = Known(joint.quantity, multiply(*along))
            branches.append(Branch(event, chance, joint, role if event in possible else "", below))
        return tuple(branches)

    def _role(self, path: Term) -> str | None:
        """None while the path leaves it open."""
        observed = self.within(path, self.evidence)
        if not observed:
            return None if observed is None else ""
        if not self.event:
            assert self.query.target
            if not any(self.within(path, case) for case in self._values(self.query.target)):
                return None
            return OBSERVED if self.evidence != SURE else ""
        asked = self.within(path, self.event)
        return None if asked is None else ASKED if asked else OBSERVED if self.evidence != SURE else ""

    def within(self, path: Term, event: Term) -> bool | None:
        inside = self.hypotheses.node(path, event)
        return False if inside == NEVER else True if inside == self.hypotheses.node(path) else None

    def known(self, quantity: Term, exact: Fraction | None = None) -> Known:
        """Its value is sought, unless the `exact` one is at hand. A given keeps the user's spelling."""
        if exact is None:
            value = self.calculator.value(quantity)
            if value is None and not self.general:
                raise Unfit(NOT_FIXED(it=quantity))
            if value is None or (exact := constant(value)) is None:
                return Known(quantity, value or quantity)
        written = self.written.get(self.hypotheses.canonical(quantity))
        if written is not None and (isinstance(written, Number) or whole_ratio(written)):
            return Known(quantity, written)
        return Known(quantity, spelt(exact, self.decimals, MOST_PLACES))

    def _finished(self, kind: str, branches: tuple[Branch, ...]) -> Tree:
        evidence, background = None if self.evidence == SURE else self.evidence, self.background
        if evidence and not any(leaf.role and constant(leaf.joint.value) != 0 for leaf in leaves(branches)):
            raise Unfit(NULL(it=evidence))
        if kind != "tree" and not all(branch.branches for branch in branches):
            raise Unfit
        if kind == "area" and any(len(case.branches) != 2 for case in branches) and not is_grid(branches):
            raise Unfit
        wanted = P(self.event, background, evidence) if self.event else P(evidence, background) if evidence else None
        result = self.known(wanted) if wanted else None
        tree = Tree(kind, branches, self.event, evidence, result, self.query.whole, self.calculator.solver.facts)
        if kind in ("tree", "area"):
            return tree
        columns = tuple(dict.fromkeys(cell.event for cell in leaves(branches)))
        tree = replace(tree, margins=tuple(self.known(P(column, background)) for column in columns))
        if any(case.branches[0].event != evidence for case in branches):
            return tree
        return replace(tree, posteriors=tuple(self.known(P(case.event, background, evidence)) for case in branches))


def _either_way(event: Term) -> Stage:
    return event, complement(event)


def complement(event: Term) -> Term:
    return opposite(event) if isinstance(event, Relation) and event.operator in OPPOSITE else negate(event)
