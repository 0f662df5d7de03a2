"""The moves that a search found, as the chain that a lecturer would write: no detours, and like moves on one line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.derive.prove.cleaning import cleaned
from symprob.derive.prove.fingerprint import agree
from symprob.derive.prove.joining import by_algebra, is_algebra, joined, turned
from symprob.derive.prove.search import Search, State, Use, spellings
from symprob.derive.prove.setting import Setting, probabilities
from symprob.derive.writing import Writer
from symprob.kernel.context import Rejected
from symprob.kernel.monotony import demands
from symprob.kernel.proof import Chain, Rewrite, Step
from symprob.terms.build import ONE, ZERO, conjuncts, multiply, number
from symprob.terms.nodes import And, Not, Or, Ratio, Relation, Term
from symprob.terms.tree import substitute, walk


def write_ups(search: Search, found: State) -> Iterator[list[Chain]]:
    """Lemmas and the chain: first polished, then, in case the kernel objects to that, as they were found."""
    path = list(found.path)
    for use in reversed(found.path):
        shorter = [other for other in path if other is not use]
        if _halves(search, shorter, together=False):
            path = shorter
    for uses, together in ((path, True), (list(found.path), False)):
        if halves := _halves(search, uses, together):
            lemmas = list(dict.fromkeys(lemma for use in uses for lemma in use.move.lemmas))
            chain = _retargeted(search.setting, _whole(search, *halves))
            only_cites = len(chain.steps) == len(lemmas) == 1 and chain.steps[0].rewrites[0].law == "lemma"
            whole = only_cites and search.setting.hypotheses.same(chain.conclusion, lemmas[0].conclusion)
            yield lemmas if whole else [*lemmas, chain]


def _halves(search: Search, path: Sequence[Use], together: bool) -> tuple[Chain, Chain, State] | None:
    """Each side with its moves made, if that closes the gap."""
    try:
        left, right = (
            half(search.setting, line, [use for use in path if use.side == side], together)
            for side, line in enumerate(search.start.sides)
        )
        state = State((left.end, right.end), tuple(path))
        return (left, right, state) if search.closed(state) else None
    except (Rejected, ArithmeticError):
        return None


def half(setting: Setting, start: Term, uses: list[Use], together: bool = True) -> Chain:
    writer = Writer(start)
    if uses and not spellings(setting, start, uses[0].move.rewrite.target) and cleaned(setting, start) != start:
        writer.step(by_algebra(start, cleaned(setting, start)))
    while uses:
        if not spellings(setting, writer.line, uses[0].move.rewrite.target):
            raise Rejected("a move has lost its target")
        batch = _batch(setting, writer.line, uses) if together else uses[:1]
        uses = [use for use in uses if not any(use is taken for taken in batch)]
        rewrites = _aimed(setting, writer.line, [use.move.rewrite for use in batch])
        changes = {rewrite.target: rewrite.replacement for rewrite in rewrites}
        if batch[0].relation != "=":
            wanted, _ = demands(writer.line, changes, batch[0].relation)
            for use in batch:
                if any(
                    wanted[t][0] != use.move.relation[0]
                    for t in spellings(setting, writer.line, use.move.rewrite.target)
                ):
                    raise Rejected("a bound goes the wrong way")
        writer.step(Step(substitute(writer.line, changes), rewrites, batch[0].relation))
        if (shorter := cleaned(setting, writer.line)) != writer.line:
            writer.step(by_algebra(writer.line, shorter))
    return writer.chain()


def _batch(setting: Setting, line: Term, uses: Sequence[Use]) -> list[Use]:
    """The first move, with the later ones of its kind that nothing in between prepares or disturbs."""
    first, batch = uses[0], [uses[0]]
    for position, use in enumerate(uses[1:], 1):
        rewrite = use.move.rewrite
        alike = (_reason(use), use.relation) == (_reason(first), first.relation)
        if alike and spellings(setting, line, rewrite.target):
            earlier = [each.move.rewrite for each in uses[:position]]
            if not any(_feeds(setting, r, rewrite) or _feeds(setting, rewrite, r) for r in earlier) and (
                use.relation == "=" or _rises_together(line, [*batch, use])
            ):
                batch.append(use)
    return batch


def _reason(use: Use) -> str:
    return {"irrelevance": "independence", "impossible": "null"}.get(law := use.move.rewrite.law, law)


def _feeds(setting: Setting, first: Rewrite, second: Rewrite) -> bool:
    return any(spellings(setting, term, second.target) for term in (first.replacement, first.target))


def _rises_together(line: Term, uses: Sequence[Use]) -> bool:
    try:
        demands(line, {use.move.rewrite.target: use.move.rewrite.replacement for use in uses}, uses[0].relation)
    except Rejected:
        return False
    return True


def _aimed(setting: Setting, line: Term, rewrites: Sequence[Rewrite]) -> tuple[Rewrite, ...]:
    """The rewrites, for their targets as this line spells them."""
    aimed = (replace(r, target=target) for r in rewrites for target in spellings(setting, line, r.target))
    return tuple(dict.fromkeys(aimed))


def _retargeted(setting: Setting, chain: Chain) -> Chain:
    steps = []
    for line, step in zip([chain.start, *(step.result for step in chain.steps)], chain.steps, strict=False):
        old, new = (step.result, line) if step.backwards else (line, step.result)
        if is_algebra(step):
            steps.append(by_algebra(line, step.result) if old != new else step)
        else:
            steps.append(replace(step, rewrites=_aimed(setting, old, step.rewrites)))
    return Chain(chain.start, tuple(steps))


def _whole(search: Search, left: Chain, right: Chain, state: State) -> Chain:
    setting = search.setting
    if not agree(*map(setting.point.at, state.sides)):
        return joined(shortened(setting, left), shortened(setting, right), _last_comparison(search, state))
    if not left.steps and not right.steps:
        return _by_logic(setting, left.start, right.start)
    if sum(not is_algebra(step) for step in (*left.steps, *right.steps)) > 1:
        left, right = shortened(setting, left), shortened(setting, right)
    # Un-simplifying reads badly, so a chain starts from the side that has the work to do.
    if not left.steps and (any(map(is_algebra, right.steps)) or not setting.hypotheses.same(left.end, right.end)):
        left, right = right, left
    if not setting.hypotheses.same(left.end, right.end):
        left, right = _before_algebra(left), _before_algebra(right)
    elif right.steps and is_algebra(right.steps[-1]) and left.steps and is_algebra(left.steps[-1]):
        right = _before_algebra(right)
        left = left if constant(left.end) is not None else _before_algebra(left)
    if not setting.hypotheses.same(left.end, right.end):
        return joined(left, right)
    if right.steps:
        return Chain(left.start, (*left.steps, *turned(right).steps))
    return Chain(left.start, (*left.steps[:-1], replace(left.steps[-1], result=right.start)))


def _before_algebra(chain: Chain) -> Chain:
    return Chain(chain.start, chain.steps[:-1]) if chain.steps and is_algebra(chain.steps[-1]) else chain


def _last_comparison(search: Search, state: State) -> Step:
    left, right = state.sides
    if found := search.premise(state):
        fact, multiplier = found
        weak = fact.operator in ("<=", ">=")
        relation = "=" if fact.operator == "=" else search.relation[0] + "=" * weak
        law, arguments = "rearranged", (Relation(left, relation, right), multiplier, fact)
    else:
        relation = search.relation[0]
        gap = Relation(number(Fraction(search.gap(state.sides).value).limit_denominator(10**9)), ">", ZERO)
        both_numbers = constant(left) is not None and constant(right) is not None
        law = "comparison" if both_numbers else "margin"
        arguments = (Relation(left, relation, right), *(() if both_numbers else (ONE, gap)))  # type: ignore[assignment]
    return Step(right, (Rewrite(law, arguments, left, right),), relation)


def _by_logic(setting: Setting, left: Term, right: Term) -> Chain:
    """The two sides differ only in how they spell their events, and by algebra."""
    writer, theirs = Writer(left), {setting.key(atom): atom for atom in probabilities(right)}
    pairs = [(atom, theirs.get(setting.key(atom), atom)) for atom in probabilities(left)]
    if not setting.hypotheses.same(left, right):
        pairs = [(old, new) for old, new in pairs if set(conjuncts(old.event)) != set(conjuncts(new.event))]
    negated = any(isinstance(t, Not) and isinstance(t.event, And | Or) for side in (left, right) for t in walk(side))
    writer.rewrite(*(Rewrite("de-morgan" if negated else "same-event", pair, *pair) for pair in pairs))
    return (writer if writer.line == right else writer.step(by_algebra(writer.line, right))).chain()


def shortened(setting: Setting, chain: Chain) -> Chain:
    """P(A | B) P(B) becomes P(A and B) in one step, not by way of a fraction that cancels."""
    steps: list[Step] = list(chain.steps)
    lines = [chain.start, *(step.result for step in chain.steps)]
    for position, (step, following) in reversed(list(enumerate(pairwise(chain.steps)))):
        fractions = [(r, r.replacement) for r in step.rewrites if isinstance(r.replacement, Ratio)]
        if is_algebra(following) and all(r.law == "definition" for r in step.rewrites):
            undone = tuple(
                Rewrite(r.law, r.arguments, ratio.numerator, multiply(r.target, ratio.denominator))
                for r, ratio in fractions
            )
            restored = substitute(following.result, {r.target: r.replacement for r in undone})
            if setting.hypotheses.same(restored, lines[position]):
                steps[position : position + 2] = [Step(following.result, undone, backwards=True)]
    return Chain(chain.start, tuple(steps))
