"""One side with its moves made: like moves on one line, and what cancels at sight cancelled as it is written."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import factors, quotient
from symprob.algebra.tidy import summands
from symprob.derivation.prove.cleaning import cleaned, extent, without_opposites
from symprob.derivation.prove.joining import ALGEBRA, by_algebra
from symprob.derivation.prove.setting import Setting
from symprob.derivation.prove.states import Use, spellings
from symprob.derivation.writing import Writer
from symprob.kernel.context import Rejected, need
from symprob.kernel.monotony import demands
from symprob.kernel.proof import Chain, Rewrite, Step
from symprob.kernel.rearranging import rearranges
from symprob.terms.build import ONE, ZERO, add
from symprob.terms.nodes import Negative, Product, Ratio, Relation, Sum, Term
from symprob.terms.relations import MIRRORED
from symprob.terms.tree import children, substitute, walk

ADDITIVE = {"addition", "additivity", "cases", "complement", "inclusion-exclusion"}
ONE_REASON = {
    "cases": "additivity",
    "irrelevance": "independence",
    "impossible": "given",
    "null": "given",
    "certain": "given",
}


def half(setting: Setting, start: Term, uses: Sequence[Use], polished: bool = True) -> Chain:
    """Raises Rejected if a move no longer applies."""
    writer = Writer(start)
    if all(use.move.rewrite.law != "bayes-odds" for use in uses):
        uses = sorted(
            uses, key=lambda use: use.move.rewrite.law != "odds" or use.move.rewrite.target not in walk(start)
        )
    uses = _numbers_last(uses) if polished else uses
    if uses and not spellings(setting, start, uses[0].move.rewrite.target):
        _clean(setting, writer)
    while uses:
        need(spellings(setting, writer.line, uses[0].move.rewrite.target), "a move has lost its target")
        batch = _batch(setting, writer.line, uses) if polished else uses[:1]
        uses = [use for use in uses if not any(use is taken for taken in batch)]
        need(_goes_together(setting, writer.line, batch), "a bound goes the wrong way")
        rewrites: list[Rewrite] = []
        for use in batch:
            for target in spellings(setting, writer.line, use.move.rewrite.target):
                rewrite = replace(use.move.rewrite, target=target)
                others = [
                    t
                    for other in batch
                    if other is not use
                    for t in spellings(setting, writer.line, other.move.rewrite.target)
                ]
                rewrites += (
                    _at_sight(setting, writer.line, rewrite, use.move.relation, others) if polished else [rewrite]
                )
        rewrites = _in_effect(writer.line, rewrites)
        result = substitute(writer.line, {rewrite.target: rewrite.replacement for rewrite in rewrites})
        writer.step(Step(result, tuple(rewrites), batch[0].relation))
        if batch[0].move.rewrite.law not in ALGEBRA:
            _clean(setting, writer)
    return writer.chain()


def _numbers_last(uses: Sequence[Use]) -> list[Use]:
    """Formulas first, and then each given value once. A 0 or a 1 goes in at once, since it shortens the line."""
    numbers = [u for u in uses if u.relation == "=" and constant(u.move.rewrite.replacement) not in (None, 0, 1)]
    return [*(use for use in uses if use not in numbers), *dict.fromkeys(numbers)]


def _clean(setting: Setting, writer: Writer) -> None:
    if (shorter := cleaned(setting, writer.line)) != writer.line:
        writer.step(by_algebra(writer.line, shorter))


def _batch(setting: Setting, line: Term, uses: Sequence[Use]) -> list[Use]:
    """The first move, with the later ones of its kind that nothing in between prepares or disturbs."""

    def kind(use: Use) -> tuple[str, str]:
        return ONE_REASON.get(law := use.move.rewrite.law, law), use.relation

    def feeds(first: Rewrite, second: Rewrite) -> bool:
        return any(spellings(setting, term, second.target) for term in (first.replacement, first.target))

    batch = [uses[0]]
    for position, use in enumerate(uses[1:], 1):
        rewrite = use.move.rewrite
        if kind(use) == kind(uses[0]) and spellings(setting, line, rewrite.target):
            earlier = (each.move.rewrite for each in uses[:position])
            free = not any(feeds(other, rewrite) or feeds(rewrite, other) for other in earlier)
            batch += [use] * (free and _goes_together(setting, line, [*batch, use]))
    return batch


def _goes_together(setting: Setting, line: Term, uses: Sequence[Use]) -> bool:
    """Whether the line moves as it should when all these bounds are put in at once."""
    if uses[0].relation == "=":
        return True
    moves = {target: use.move for use in uses for target in spellings(setting, line, use.move.rewrite.target)}
    try:
        asked, _ = demands(line, {t: move.rewrite.replacement for t, move in moves.items()}, uses[0].relation)
    except Rejected:
        return False
    return all(relation[0] == moves[target].relation[0] for target, relation in asked.items())


def _at_sight(setting: Setting, line: Term, rewrite: Rewrite, relation: str, others: Sequence[Term]) -> list[Rewrite]:
    """The rewrite, and before it one of each sum or product around its target in which the replacement cancels.

    So P(A | B) P(B) becomes P(A and B) at once, and not by way of a fraction.
    """
    law = Relation(rewrite.target, relation, rewrite.replacement)
    shapes: tuple[type, ...] = (Sum,) if rewrite.law in ADDITIVE or rewrite.replacement == ZERO else ()
    shapes += (Product, Ratio) if rewrite.law in ("definition", "product") or rewrite.replacement == ONE else ()
    found = []
    for around in dict.fromkeys(walk(line)):
        if not isinstance(around, shapes) or any(other in walk(around) for other in others):
            continue
        raw = substitute(around, {rewrite.target: rewrite.replacement})
        if isinstance(around, Sum):
            short = add(*without_opposites([part for part in summands(raw) if part not in (ZERO, Negative(ZERO))]))
        else:
            short = quotient(factors(raw))
        if raw != around and extent(short) < extent(raw) and extent(short) <= extent(around):
            ways = {relation, MIRRORED[relation]}
            if any(rearranges(setting.hypotheses, law, Relation(around, way, short)) for way in ways):
                found.append(replace(rewrite, target=around, replacement=short))
    return [*found, rewrite]


def _in_effect(line: Term, rewrites: Sequence[Rewrite]) -> list[Rewrite]:
    """Without those whose every target lies inside another's."""
    by_target = {rewrite.target: rewrite for rewrite in rewrites}

    def reached(term: Term) -> list[Rewrite]:
        return [by_target[term]] if term in by_target else [r for child in children(term) for r in reached(child)]

    return list(dict.fromkeys(reached(line)))
