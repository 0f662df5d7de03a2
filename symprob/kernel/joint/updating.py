"""Evidence as a change of model: the posteriors through which it reaches the other factors."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from symprob.kernel.joint.factors import Factor, Piece, of_family
from symprob.kernel.joint.frames import Frame, frame_of
from symprob.kernel.joint.reading import mentioned, pinned
from symprob.kernel.joint.setting import Setting, linked_groups
from symprob.terms.nodes import Family, Probability, Relation, Run, Statistic, Term
from symprob.terms.tree import substitute


def split(found: Setting) -> tuple[list[Factor], list[set[Term]]]:
    """The factors that the evidence leaves as they are, and the groups of variables through which it reaches them."""
    seen = {name for part in found.given for name in mentioned(part)}
    changed: list[Factor] = []
    for factor in found.factors:
        if not seen.isdisjoint(factor.variables):
            changed.append(factor)
            seen.update(factor.variables + factor.parents)
    onward = [factor for factor in found.factors if factor not in changed]
    needed = {*mentioned(found.integrand, *found.asked, *found.points), *(p for f in onward for p in f.parents)}
    groups = linked_groups(changed, [mentioned(part) for part in found.given], found.fixed)
    return onward, [group & needed for group in groups if group & needed]


def updated(here: Frame, lemmas: Sequence[Relation], assumed: tuple[Term, ...]) -> Setting | None:
    """The setting with the lemmas' posteriors in place of the evidence; None if they do not serve."""
    found, subject = here.setting, here.subject
    if not lemmas:
        return found
    assert isinstance(subject, Probability | Statistic)
    onward, groups = split(found)
    posteriors = []
    for lemma in lemmas:
        about = lemma.left
        if not isinstance(about, Statistic) or about.given != subject.given or set(about.arguments) not in groups:
            return None
        groups.remove(set(about.arguments))
        other = frame_of(here.model, about, assumed)
        if other.setting.loose != found.loose or (about.name, lemma.operator) not in (
            ("distribution", "~"),
            ("density", "="),
        ):
            return None
        if isinstance(lemma.right, Family):
            factor = of_family(about.arguments, lemma.right)
        else:
            back: dict[Term, Term] = dict(zip(other.arguments, about.arguments, strict=True))
            region = other.expansion(other.setting).support
            piece = Piece(substitute(lemma.right, back), substitute(region, back))
            factor = Factor(about.arguments, (), (piece,), found.kind(here.model, about.arguments[0]))
        posteriors.append(replace(factor, after=subject.given))
    fixing = tuple(part for part in found.given if (pair := pinned(part)) and pair[0] in found.fixed)
    return None if groups else replace(found, factors=(*onward, *posteriors), given=fixing, evidence=())


def sole_factor(found: Setting, quantity: Term) -> Factor | None:
    """The factor of a variable that the evidence does not reach but through its parents."""
    onward, _ = split(found)
    own = next((factor for factor in onward if quantity in factor.variables), None)
    return own if own and not own.plate and not isinstance(quantity, Run) else None
