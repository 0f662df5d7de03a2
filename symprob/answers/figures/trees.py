"""A question as cases within cases: the most detailed stages that the facts determine and that a page can hold."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from symprob.algebra.diagram import NEVER
from symprob.algebra.evaluate import constant
from symprob.answers.figures.influence import Influence, Query
from symprob.answers.figures.plans import MOST_STAGES, Plan, Planner, Stage, either_way
from symprob.answers.figures.records import ASKED, OBSERVED, Branch, Known, Tree, is_grid, leaves
from symprob.answers.figures.values import Calculator, alike
from symprob.terms.build import SURE, both, multiply
from symprob.terms.build import probability as P
from symprob.terms.clock import OUT_OF_TIME, out_of_time, seconds_left, time_limit
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Name, Number, Relation, Term, Variable
from symprob.terms.numbers import in_decimals, spelt
from symprob.terms.spelling.shapes import whole_ratio
from symprob.terms.statements import ConditionalTable, Joint
from symprob.terms.tree import random_names, walk
from symprob.terms.wording import Phrase, Sentence

MOST_PLACES = 20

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
        self.event, self.planner = query.event, Planner(hypotheses, influence, query)

    def tree(self, kind: str) -> Tree:
        """Raises GaveUp with the reason why there is none."""
        if self.query.target is None:
            raise GaveUp(NO_EVENT())
        about = self.query.target, self.query.given or SURE, *self.hypotheses.exclusions
        if any(isinstance(part, Name) and part.index for term in about for part in walk(term)):
            raise GaveUp(ANY_NUMBER())
        reasons: list[Sentence] = []
        for plan in self.planner.plans(kind):
            try:
                # A coarser tree may be quick where this one is slow.
                with time_limit(seconds_left() / 3):
                    self._outline(plan)
                    return self._finished(kind, plan, self._grown(plan, plan.stages, SURE, plan.most))
            except (Unfit, GaveUp) as fault:
                seconds_left()
                if fault.reason:
                    reasons.append(out_of_time().reason if fault.reason.phrase == OUT_OF_TIME else fault.reason)
        raise GaveUp(self._why_not(kind, reasons))

    def _why_not(self, kind: str, reasons: Sequence[Sentence]) -> Sentence:
        """The most telling of the reasons for which the plans failed."""
        about = self.query.target, self.query.given
        for name in random_names(*about):
            if isinstance(name, Variable) and name not in self.hypotheses.diagram.domains:
                return ENDLESS(it=name)
        if reasons:
            return next((reason for reason in reasons if reason.phrase in (NULL, NOT_FIXED)), reasons[0])
        if kind == "tree" or (self.event and len(self.influence.above(*about)) > 1):
            return TOO_MANY()
        return ONE_STAGE() if self.event else NO_EVENT()

    def _fork(self, stages: Sequence[Stage], path: Term) -> tuple[Stage, Sequence[Stage]]:
        """The next stage that the path leaves open, and those after it."""
        node = self.hypotheses.node
        while stages[1:] and any(node(path, event) == node(path) for event in stages[0]):
            stages = stages[1:]
        if not 0 < len(stages) <= MOST_STAGES:
            raise Unfit
        return stages[0], stages[1:]

    def _outline(self, plan: Plan) -> None:
        """Refuses by logic alone, before any number is sought. Many of a variable's values may yet drop out."""
        most = plan.most * (4 if any(isinstance(stage[0], Relation) for stage in plan.stages) else 1)
        paths: list[tuple[Term, Sequence[Stage]]] = [(SURE, plan.stages)]
        while paths:
            path, later = paths.pop()
            if path == SURE or self._role(path, plan.evidence) is None or (later and plan.complete):
                stage, later = self._fork(later, path)
                paths += ((both(path, event), later) for event in stage if self.hypotheses.node(path, event) != NEVER)
            elif (most := most - 1) < 0:
                raise Unfit(TOO_MANY())

    def _grown(
        self, plan: Plan, stages: Sequence[Stage], path: Term, most: int, before: tuple[Term, ...] = ()
    ) -> tuple[Branch, ...]:
        """The branches at the end of a path, with at most so many leaves. `before` are the chances along the path."""
        seconds_left()
        stage, later = self._fork(stages, path)
        possible = [event for event in stage if self.hypotheses.node(path, event) != NEVER]
        events = stage if len(stage) == 2 and not later else possible
        chances = alike([self.known(P(event, path, plan.background)) for event in events])
        if None not in (shares := [constant(chance.value) for chance in chances]) and sum(filter(None, shares)) != 1:
            raise Unfit
        branches: list[Branch] = []
        for event, chance, share in zip(events, chances, shares, strict=True):
            if share == 0 and (later or stage != either_way(stage[0])):
                continue
            onward = both(path, event)
            role, room = self._role(onward, plan.evidence), most - len([*leaves(branches)])
            if room < 1:
                raise Unfit(TOO_MANY())
            along = (*before, chance.value)
            below = self._grown(plan, later, onward, room, along) if role is None or (later and plan.complete) else ()
            roles = {branch.role for branch in below} if below else {role or ""}
            role = ASKED if ASKED in roles else OBSERVED if OBSERVED in roles else ""
            joint = self.known(P(onward, plan.background), constant(multiply(*along)))
            if joint.value == joint.quantity:
                joint = Known(joint.quantity, multiply(*along))
            branches.append(Branch(event, chance, joint, role if event in possible else "", below))
        return tuple(branches)

    def _role(self, path: Term, evidence: Term) -> str | None:
        """None while the path leaves it open."""
        observed = self.within(path, evidence)
        if not observed:
            return None if observed is None else ""
        if not self.event:
            assert self.query.target
            if not any(self.within(path, case) for case in self.planner.values(self.query.target)):
                return None
            return OBSERVED if evidence != SURE else ""
        asked = self.within(path, self.event)
        return None if asked is None else ASKED if asked else OBSERVED if evidence != SURE else ""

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

    def _finished(self, kind: str, plan: Plan, branches: tuple[Branch, ...]) -> Tree:
        evidence, background = None if plan.evidence == SURE else plan.evidence, plan.background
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
