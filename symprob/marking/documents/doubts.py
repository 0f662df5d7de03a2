"""Why a step that fails may still be no error of the writer's. A doubt makes the verdict `unknown`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symprob.algebra.evaluate import constant
from symprob.marking.documents.aliases import plain_events
from symprob.marking.documents.attempt import IN_WORDS, Attempt, undecided
from symprob.marking.documents.calculation import Calculation
from symprob.marking.documents.facts import conflict, knowledge_of
from symprob.marking.documents.scope import Scope
from symprob.marking.explain import carried, explained
from symprob.marking.judge import holds_by_value, judge
from symprob.marking.knowledge import Knowledge
from symprob.marking.quantities import is_equation, numeric, parts, quantities
from symprob.marking.rounding import numeral
from symprob.marking.verdicts import Finding
from symprob.terms.build import ONE, both, conjuncts
from symprob.terms.effort import optional
from symprob.terms.nodes import Call, Event, Name, Not, Number, Probability, Ratio, Relation, Term
from symprob.terms.tree import walk
from symprob.terms.wording import Phrase, Sentence

DISOWNED = Phrase(
    "{relation} does not hold, but the text may be showing an error or asking a question",
    "{relation} не выполняется, но, возможно, текст разбирает ошибку или задаёт вопрос",
    "{relation} 不成立，但文中可能是在展示错误或提出问题",
)
ROUGH = Phrase("{relation} holds only roughly", "{relation} выполняется лишь приблизительно", "{relation} 只是大致成立")
PER_CENT = Phrase(
    "{relation} holds only if one side is in per cent",
    "{relation} выполняется, только если одна из частей — в процентах",
    "仅当一边以百分数表示时 {relation} 才成立",
)
TWO_MEANINGS = Phrase(
    "in {quantity} one name seems to stand for two events",
    "в {quantity} одно имя, по-видимому, обозначает два события",
    "{quantity} 中同一个名称似乎表示两个事件",
)
NOT_DEFINED = Phrase(
    "with the numbers given so far, a side of {relation} is not defined",
    "при данных выше числах одна из частей {relation} не определена",
    "按前面给出的数值，{relation} 的一边无定义",
)
EFFORT = 2000
NEAR = Fraction(1, 50)
ROUGHLY = Fraction(1, 4)


class Doubts:
    """About the steps of one chain, as they were judged in the attempt."""

    def __init__(self, calculation: Calculation, scope: Scope, attempt: Attempt) -> None:
        self.calculation, self.scope, self.prose = calculation, scope, calculation.prose
        self.single = calculation.is_one_statement
        self.known, self.originals = attempt.known, attempt.aliases.originals

    def weighed(self, finding: Finding) -> Finding:
        """A failing step stands as an error only when nothing speaks for it."""
        known, relation = self.known, finding.relation
        if relation in self.scope.slips or (finding.fails and _carries_a_slip(relation, known)):
            return Finding(relation, "holds", carried=True)
        if finding.fails and _rounds_the_true_value(relation, self.calculation.steps, known):
            return Finding(relation, "rounded")
        if finding.fails and (reason := self._doubt(finding)):
            return undecided(relation, reason)
        if finding.status == "open":
            finding = _refuted(relation, known)
        if finding.status == "undefined":
            return undecided(relation, NOT_DEFINED(relation=relation))
        if not finding.fails:
            return finding
        finding = explained(finding, known)
        return undecided(relation) if not finding.mistakes and self._may_rest_on_words(finding) else finding

    def _is_disowned(self, relation: Relation) -> bool:
        """Whether the writer may be showing an error, asking a question or supposing something."""
        prose, quiz = self.prose, self.scope.quiz
        if prose.called_an_error if numeric(relation) else prose.disowned:
            return True
        if quiz and self.single and not prose.concluded:
            return True
        claim = self.single and (not numeric(relation.right) or len(quantities(relation.left)) > 1)
        return (claim or not is_equation(relation)) and (prose.asked or prose.hypothesis or quiz)

    def _doubt(self, finding: Finding) -> Sentence | None:
        """One that stands even if the step looks like a known mistake."""
        relation, known = finding.relation, self.known
        if quantity := next(filter(_is_its_own_condition, quantities(relation)), None):
            return TWO_MEANINGS(quantity=quantity)
        if self.single and self.prose.listed and numeric(relation.right) and _transposed_is_given(relation.left, known):
            return TWO_MEANINGS(quantity=relation.left)
        if self._is_disowned(relation):
            return DISOWNED(relation=relation)
        if finding.status == "open":
            return None if self._may_be_a_law(relation) else IN_WORDS(relation=relation)
        left, right = known.size(relation.left), known.size(relation.right)
        if left is None or right is None:
            return None
        if _in_per_cent(left, right):
            return PER_CENT(relation=relation)
        return ROUGH(relation=relation) if _rough(relation, left, right, known) else None

    def _may_rest_on_words(self, finding: Finding) -> bool:
        """A step that merely does not follow, by no known mistake, is an error only if it has the look of a law."""
        left, right = finding.relation.left, finding.relation.right
        if finding.status == "false":
            return any(self.calculation.general) and bool(quantities(left))  # They may say how many terms there are.
        numbers = any(isinstance(part, Number) and part != ONE for part in parts(finding.relation))
        nested = _nested(plain_events(left), plain_events(right))
        return (
            numbers
            or not nested
            or len(quantities(left, right)) <= 2
            or self.prose.gives_a_reason
            or self.prose.supposed
        )

    def _may_be_a_law(self, relation: Relation) -> bool:
        """Whether a step can claim to hold in general, and not for a reason given in words."""
        left, right, names = relation.left, relation.right, plain_events(relation)
        events = [self.originals.get(name, name) for name in names]
        if (value := constant(right)) is not None and right != ONE:
            # A number that the facts, or the bounds of 0 and 1, rule out.
            return not any(map(_may_be_density, events)) and value < 2 and not (self.single and 0 <= value <= 1)
        if relation.operator == "≈" or r"\coloneqq" in self.prose.passage.chain.signs or any(map(_is_compound, events)):
            return False
        if any(Event(name.name.partition("_")[0]) in names for name in names if "_" in name.name):
            return False  # `D` may be made up of `D_1` and `D_2`.
        # Two probabilities may just happen to be equal, unless one is the other rearranged or cut short.
        sides = [conjuncts(both(side.event, side.given)) for side in (left, right) if isinstance(side, Probability)]
        if len(sides) == 2 and not _nested(*sides):
            return False
        if any(set(plain_events(premise)) <= set(names) for premise in self.scope.premises):
            return False
        return not _priors_may_cancel(left, right, self.known, self.scope.equal_chances)


def _nested(these: Sequence[Term], those: Sequence[Term]) -> bool:
    return set(these) <= set(those) or set(those) <= set(these)


def _refuted(relation: Relation, known: Knowledge) -> Finding:
    """With a counterexample, if one is soon found."""
    sides = relation.left, relation.right
    if not known.solver.facts and all(map(known.sample, sides)):
        known.always_defined.update(sides)  # Listing the conditions for a false formula is slow and idle.
    finding = undecided(relation)
    with optional(EFFORT):
        finding = judge(relation, known)
    return undecided(relation) if finding.status == "unknown" else finding


def _carries_a_slip(relation: Relation, known: Knowledge) -> bool:
    """Whether the step is right if the wrong results above it are believed."""
    slips = [Relation(quantity, "=", result.written) for quantity, result in known.results.items() if not result.passed]
    if not slips:
        return False
    if carried(relation, known):
        return True
    return bool(quantities(relation)) and not conflict(slips) and holds_by_value(relation, knowledge_of(slips))


def _rounds_the_true_value(relation: Relation, steps: Sequence[Relation], known: Knowledge) -> bool:
    """`0.333 = 1/3`; or the writer showed rounded numbers and went on with the full ones."""
    left, right = relation.left, relation.right
    if not is_equation(relation) or not (numeric(left) and numeric(right)):
        return False
    if numeral(left) and not numeral(right):
        return holds_by_value(Relation(right, "=", left), known)
    earlier = steps[: steps.index(relation)]
    put_in = (step for step in earlier if numeric(step.right) and known.number(step.left) is not None)
    if not any(judge(step, known).status == "rounded" for step in put_in):
        return False
    return any(holds_by_value(Relation(step.left, relation.operator, right), known) for step in earlier)


def _is_its_own_condition(quantity: Term) -> bool:
    """In `P(sun | sun)` they are two days, and in `P(D' | D)` the prime marks new data."""
    match quantity:
        case Probability(Event() as event, given) | Probability(Not(Event() as event), given):
            return given == event
    return False


def _transposed_is_given(quantity: Term, known: Knowledge) -> bool:
    """Among the steps of a Markov chain, `P(sun | rain)` and `P(rain | sun)` are not tied by Bayes' theorem."""
    if not isinstance(quantity, Probability) or quantity.given is None:
        return False
    wordy = all(name.name[1:].isalpha() for name in plain_events(quantity))
    return wordy and known.given(Probability(quantity.given, quantity.event)) is not None


def _priors_may_cancel(left: Term, right: Term, known: Knowledge, equal_chances: bool) -> bool:
    """Equal priors cancel from Bayes' theorem. Those of opposite events are seldom equal unless it is said."""
    cases = [getattr(quantity, "given", None) for quantity in quantities(right)]
    if not all(cases) or not any(getattr(quantity, "given", None) for quantity in quantities(left)):
        return False
    priors = {known.number(Probability(case)) for case in cases if case}
    if len(priors - {None}) > 1:
        return False
    written_out = any(Probability(case) in quantities(left) for case in cases if case)
    weighed = isinstance(right, Ratio) and len(set(cases)) > 1
    return equal_chances or (weighed and (written_out or not any(isinstance(case, Not) for case in cases)))


def _is_compound(event: Term) -> bool:
    """Whether the event has an inner logic that is not seen here: `X + Y > 3`, or `at least one head`."""
    if isinstance(event, Relation):
        return event.operator != "=" or not isinstance(event.left, Name) or len(list(walk(event.right))) > 2
    return not isinstance(event, Name) or event.name.count(" ") > 1 or any(sign in event.name for sign in "{(,<>=")


def _may_be_density(event: Term) -> bool:
    return not isinstance(event, Name) or not event.name[:1].isupper()


def _in_per_cent(left: Fraction, right: Fraction) -> bool:
    """`0.25 = 25`, and `0.25 × 100 = 25%`."""
    small, great = sorted((left, right))
    return 1 < great <= 100 and abs(great - 100 * small) <= great * NEAR


def _rough(relation: Relation, left: Fraction, right: Fraction, known: Knowledge) -> bool:
    """Whether the sides, whose values these are, are as near as the writer may have meant them to be."""
    if not is_equation(relation):
        return False
    gap, written = abs(left - right), numeral(relation.right)
    calls = {part.name for part in parts(relation) if isinstance(part, Call)}
    if "log" in calls or ("Phi" in calls and gap <= NEAR):
        return True  # The base of the logarithm is not said, and the normal table goes in steps.
    if written and written.cuts_off(left):
        return False
    if relation.operator == "≈" and (written is None or (written.is_near(left) and gap >= written.unit)):
        return gap <= abs(left) * ROUGHLY
    # The numbers that went in may themselves be rounded.
    stated = [fact.statement for fact in known.solver.facts] if quantities(relation) else []
    exact = {known.number(quantity) for quantity in known.found | set(known.results)}
    inputs = (part for term in (relation.left, *stated) for part in parts(term))
    return gap <= abs(left) * NEAR and any(_looks_rounded(n) and known.number(n) not in exact for n in inputs)


def _looks_rounded(term: Term) -> bool:
    """0.33, 0.167 or 0.4286, but not 0.125 or 0.999."""
    written = numeral(term) if isinstance(term, Number) and term.spelling else None
    if written is None or written.significant < 2:
        return False
    simple = written.value.limit_denominator(9 if written.significant == 2 else 60)
    thirds = simple.denominator % 3 == 0 or written.significant > 2
    return simple != written.value and 0 < simple < 1 and thirds and abs(simple - written.value) < written.unit
