"""Why a step that fails may still be no error of the writer's. A doubt makes the verdict `unknown`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symprob.algebra.evaluate import constant
from symprob.marking.documents.instances import atoms
from symprob.marking.documents.prose import Prose
from symprob.marking.documents.steps import IN_WORDS
from symprob.marking.knowledge import Knowledge
from symprob.marking.quantities import numeric, parts, quantities
from symprob.marking.rounding import numeral
from symprob.marking.verdicts import Finding
from symprob.terms.build import ONE, both, conjuncts
from symprob.terms.nodes import Call, Event, Name, Not, Number, Probability, Ratio, Record, Relation, Term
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
NEAR = Fraction(1, 50)
ROUGHLY = Fraction(1, 4)


class Setting(Record, frozen=True):
    """`originals` are what the plain events stand for; `premises` the relations that the document laid down.

    A `single` chain makes one statement. In a `special` section, equal chances have been spoken of;
    in a `quiz`, statements are there to be judged. A `general` chain was tried in a small case.
    """

    prose: Prose
    originals: dict[Term, Term]
    premises: Sequence[Relation]
    single: bool
    special: bool
    quiz: bool
    general: bool


def doubt(finding: Finding, known: Knowledge, setting: Setting) -> Sentence | None:
    """What speaks for a failing step, whatever its mistake may be."""
    relation, prose = finding.relation, setting.prose
    for quantity in quantities(relation):
        given = getattr(quantity, "given", None)
        if isinstance(quantity, Probability) and isinstance(given, Event) and quantity.event == given:
            return TWO_MEANINGS(quantity=quantity)
    if setting.single and prose.listed and numeric(relation.right) and _transposed_is_given(relation.left, known):
        return TWO_MEANINGS(quantity=relation.left)
    equation = relation.operator in ("=", "≈")
    claim = setting.single and (not numeric(relation.right) or len(quantities(relation.left)) > 1)
    disowned = prose.faulted if numeric(relation) else prose.disowned
    if disowned or ((claim or not equation) and (prose.asked or prose.hypothesis or setting.quiz)):
        return DISOWNED(relation=relation)
    if finding.status == "open":
        return None if _may_be_a_law(relation, known, setting) else IN_WORDS(relation=relation)
    left, right = known.size(relation.left), known.size(relation.right)
    if left is None or right is None:
        return None
    if _in_per_cent(left, right):
        return PER_CENT(relation=relation)
    return ROUGH(relation=relation) if _rough(relation, left, right, known) else None


def doubt_if_unnamed(finding: Finding, setting: Setting) -> Sentence | None:
    """A step that merely does not follow, by no known mistake, is an error only if it has the look of a law."""
    left, right = finding.relation.left, finding.relation.right
    if setting.general and finding.status == "false" and quantities(left) and not finding.mistakes:
        return IN_WORDS(relation=finding.relation)  # The words may say how many terms there are.
    if finding.status != "open" or finding.mistakes:
        return None
    numbers = any(isinstance(part, Number) and part != ONE for side in (left, right) for part in parts(side))
    same_events = set(atoms(left)) <= set(atoms(right)) or set(atoms(right)) <= set(atoms(left))
    reasoned = setting.prose.grounded or setting.prose.supposed
    lawlike = same_events and len(quantities(left, right)) > 2 and not (numbers or reasoned)
    return None if lawlike else IN_WORDS(relation=finding.relation)


def _may_be_a_law(relation: Relation, known: Knowledge, setting: Setting) -> bool:
    """Whether a step can claim to hold in general, and not for a reason given in words."""
    left, right = relation.left, relation.right
    events = [setting.originals.get(name, name) for name in atoms(relation)]
    if (value := constant(right)) is not None and right != ONE:
        # A number that the facts, or the bounds of 0 and 1, rule out.
        return not any(map(_may_be_density, events)) and value < 2 and not (setting.single and 0 <= value <= 1)
    if relation.operator == "≈" or r"\coloneqq" in setting.prose.passage.chain.signs or any(map(_is_compound, events)):
        return False
    if isinstance(left, Probability) and isinstance(right, Probability):
        # Two probabilities may just happen to be equal, unless one is the other rearranged or cut short.
        first, second = (set(conjuncts(both(side.event, side.given))) for side in (left, right))
        if not (first <= second or second <= first):
            return False
    if any(set(atoms(premise)) <= set(atoms(relation)) for premise in setting.premises):
        return False
    return not _priors_may_cancel(left, right, known, setting)


def _transposed_is_given(quantity: Term, known: Knowledge) -> bool:
    """Among the steps of a Markov chain, `P(sun | rain)` and `P(rain | sun)` are not tied by Bayes' theorem."""
    if not isinstance(quantity, Probability) or quantity.given is None:
        return False
    wordy = all(isinstance(name, Name) and name.name[1:].isalpha() for name in atoms(quantity))
    return wordy and known.given(Probability(quantity.given, quantity.event)) is not None


def _priors_may_cancel(left: Term, right: Term, known: Knowledge, setting: Setting) -> bool:
    """Equal priors cancel from Bayes' theorem. Those of opposite events are seldom equal unless it is said."""
    cases = [getattr(quantity, "given", None) for quantity in quantities(right)]
    if not all(cases) or not any(getattr(quantity, "given", None) for quantity in quantities(left)):
        return False
    priors = {known.number(Probability(case)) for case in cases if case}
    if len(priors - {None}) > 1:
        return False
    written_out = any(Probability(case) in quantities(left) for case in cases if case)
    weighed = isinstance(right, Ratio) and len(set(cases)) > 1
    return setting.special or (weighed and (written_out or not any(isinstance(case, Not) for case in cases)))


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
    if relation.operator not in ("=", "≈"):
        return False
    gap, written = abs(left - right), numeral(relation.right)
    calls = {part.name for part in parts(relation) if isinstance(part, Call)}
    if "log" in calls or ("Phi" in calls and gap <= NEAR):
        return True  # The base of the logarithm is not said, and the normal table goes in steps.
    if relation.operator == "≈" and (
        written is None or (written.is_near(left) and not written.cuts_off(left) and gap >= written.unit)
    ):
        return gap <= abs(left) * ROUGHLY
    if written and written.cuts_off(left):
        return False
    stated = [fact.statement for fact in known.solver.facts] if quantities(relation) else []
    exact = {known.number(quantity) for quantity in known.found | set(known.results)}
    rounded = [
        n
        for term in (relation.left, *stated)
        for n in parts(term)
        if _looks_rounded(n) and known.number(n) not in exact
    ]
    return bool(rounded) and gap <= abs(left) * NEAR


def _looks_rounded(term: Term) -> bool:
    """0.33, 0.167 or 0.4286, but not 0.125 or 0.999."""
    written = numeral(term) if isinstance(term, Number) and term.spelling else None
    if written is None or written.significant < 2:
        return False
    simple = written.value.limit_denominator(9 if written.significant == 2 else 60)
    thirds = simple.denominator % 3 == 0 or written.significant > 2
    return simple != written.value and 0 < simple < 1 and thirds and abs(simple - written.value) < written.unit
