"""Why a step that fails may still be no error of the writer's. A doubt makes the verdict `unknown`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symprob.marking.document_instances import atoms
from symprob.marking.document_prose import Prose
from symprob.marking.document_steps import IN_WORDS
from symprob.marking.knowledge import Knowledge
from symprob.marking.quantities import numeric, parts, quantities
from symprob.marking.rounding import numeral
from symprob.marking.verdicts import Finding
from symprob.terms.build import ONE
from symprob.terms.nodes import Name, Number, Probability, Record, Relation, Term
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
    """`originals` are what the plain events stand for; `premises` the relations that the document laid down."""

    prose: Prose
    originals: dict[Term, Term]
    premises: Sequence[Relation]
    general: bool
    special: bool


def doubt(finding: Finding, known: Knowledge, setting: Setting) -> Sentence | None:
    relation, prose = finding.relation, setting.prose
    for quantity in quantities(relation):
        if isinstance(quantity, Probability) and quantity.given and atoms(quantity.event) == atoms(quantity.given):
            if len(atoms(quantity)) == 1:
                return TWO_MEANINGS(quantity=quantity)
    lone = len(prose.passage.chain.signs) == 1
    if prose.disowned or (lone and not numeric(relation.right) and prose.asked):
        return DISOWNED(relation=relation)
    if relation.operator not in ("=", "≈") and (prose.supposed or prose.asked):
        return DISOWNED(relation=relation)
    left, right = known.size(relation.left), known.size(relation.right)
    if left is None or right is None:
        return None if _meant_as_a_law(finding, setting) else IN_WORDS(relation=relation)
    if lone and prose.supposed and not numeric(relation.right) and not prose.concluded:
        return DISOWNED(relation=relation)
    if _in_per_cent(relation, left, right):
        return PER_CENT(relation=relation)
    return ROUGH(relation=relation) if _rough(relation, left, right, known) else None


def _meant_as_a_law(finding: Finding, setting: Setting) -> bool:
    """Whether a step between formulas claims to hold in general, and not for a reason given in words."""
    relation, prose = finding.relation, setting.prose
    left, right = relation.left, relation.right
    if numeric(right) and right != ONE:
        return finding.status == "false" and not any(_may_be_density(name, setting) for name in atoms(left))
    if (
        relation.operator == "≈"
        or r"\coloneqq" in prose.passage.chain.signs
        or (prose.supposed and len(prose.passage.chain.signs) == 1 and not prose.concluded)
    ):
        return False
    if any(_is_compound(setting.originals.get(name, name)) for name in atoms(relation)):
        return False
    if any(set(atoms(premise)) <= set(atoms(relation)) for premise in setting.premises):
        return False
    named = {mistake.name for mistake in finding.mistakes}
    if setting.special and _lacks_weights(left, right):
        return False
    if named:
        return True
    others = any(isinstance(part, Number) and part != ONE for side in (left, right) for part in parts(side))
    same_events = set(atoms(left)) <= set(atoms(right)) or set(atoms(right)) <= set(atoms(left))
    return (
        same_events
        and len(quantities(right)) > 1
        and not (others or prose.grounded or prose.supposed or setting.general)
    )


def _lacks_weights(left: Term, right: Term) -> bool:
    """Equal priors cancel from Bayes' theorem."""
    conditional = all(isinstance(q, Probability) and q.given for q in quantities(right))
    return conditional and any(isinstance(q, Probability) and q.given for q in quantities(left))


def _is_compound(event: Term) -> bool:
    """Whether the event has an inner logic that is not seen here: `X + Y > 3`, or `at least one head`."""
    if isinstance(event, Relation):
        return event.operator != "=" or not isinstance(event.left, Name) or len(list(walk(event.right))) > 2
    return not isinstance(event, Name) or event.name.count(" ") > 1 or any(sign in event.name for sign in "{(,<>=")


def _may_be_density(name: Term, setting: Setting) -> bool:
    original = setting.originals.get(name, name)
    return not isinstance(original, Name) or not original.name[0].isupper()


def _in_per_cent(relation: Relation, left: Fraction, right: Fraction) -> bool:
    """`0.25 = 25`, and `0.25 × 100 = 25%`."""
    small, great = sorted((left, right))
    return 1 < great <= 100 and abs(great - 100 * small) <= great * NEAR


def _rough(relation: Relation, left: Fraction, right: Fraction, known: Knowledge) -> bool:
    if relation.operator not in ("=", "≈"):
        return False
    gap, written = abs(left - right), numeral(relation.right)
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
