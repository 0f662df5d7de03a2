"""The moves that a search found, as the chain that a lecturer would write."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.derivation.prove.cleaning import extent
from symprob.derivation.prove.fingerprint import agree
from symprob.derivation.prove.halves import half
from symprob.derivation.prove.joining import before_algebra, by_algebra, is_algebra, joined
from symprob.derivation.prove.search import Search
from symprob.derivation.prove.setting import Setting, probabilities
from symprob.derivation.prove.states import State, Use, spellings
from symprob.derivation.writing import Writer, turned
from symprob.kernel.context import Rejected
from symprob.kernel.proof import Chain, Rewrite, Step
from symprob.terms.build import ONE, ZERO, conjuncts, number
from symprob.terms.nodes import And, Not, Or, Relation, Term
from symprob.terms.tree import walk

MOST_WRITTEN = 6
LINE, UNSIMPLIFYING = 3, 3
"""What a line costs the reader beyond its numbers and probabilities, and what algebra that lengthens a line does."""


def write_ups(search: Search, ends: Sequence[State]) -> Iterator[list[Chain]]:
    """Lemmas and a chain for the best few ends, easiest to read first; then, should the kernel object, unpolished."""
    paths = list(dict.fromkeys(_pruned(search, end.path) for end in ends[:MOST_WRITTEN]))
    polished = [chains for path in paths if (chains := _written(search, path, polished=True))]
    yield from sorted(polished, key=lambda chains: reading_effort(search.setting, chains))
    yield from filter(None, (_written(search, end.path, polished=False) for end in ends[:MOST_WRITTEN]))


def reading_effort(setting: Setting, chains: Sequence[Chain]) -> float:
    assert isinstance(setting.goal, Relation)
    effort = 0.0 if setting.hypotheses.same(chains[-1].start, setting.goal.left) else LINE
    for chain in chains:
        for line, step in zip(_lines(chain), chain.steps, strict=False):
            growth = extent(step.result) - extent(line) if is_algebra(step) else 0
            effort += (
                LINE + extent(step.result) + 4 * setting.oddness(step.result) + UNSIMPLIFYING * max(0, growth) ** 0.5
            )
    return effort


def _lines(chain: Chain) -> list[Term]:
    return [chain.start, *(step.result for step in chain.steps)]


def _pruned(search: Search, path: tuple[Use, ...]) -> tuple[Use, ...]:
    """Without the moves that the gap closes without: one at a time, or the same one on both sides."""
    for move in dict.fromkeys(use.move for use in reversed(path)) if len(path) > 1 else ():
        for sides in dict.fromkeys(
            [tuple(u.side for u in path if u.move is move), *((u.side,) for u in path if u.move is move)]
        ):
            shorter = tuple(use for use in path if use.move is not move or use.side not in sides)
            if len(shorter) < len(path) and _halves(search, shorter, polished=False):
                path = shorter
    return path


def _halves(search: Search, path: Sequence[Use], polished: bool) -> tuple[Chain, Chain, State] | None:
    """Each side with its moves made, if that closes the gap."""
    try:
        left, right = (
            half(search.setting, line, [use for use in path if use.side == side], polished)
            for side, line in enumerate(search.start.sides)
        )
    except Rejected:
        return None
    state = State((left.end, right.end), tuple(path))
    return (left, right, state) if search.closed(state) else None


def _written(search: Search, path: Sequence[Use], polished: bool) -> list[Chain] | None:
    setting = search.setting
    # One use of the definition that cancels at sight is the product rule itself, whose proof is the cancelling.
    bare = len(path) == 1 and path[0].move.rewrite.law == "definition"
    if not (halves := _halves(search, path, polished and not bare)):
        return None
    left, right, state = halves
    lemmas = [lemma for use in path for lemma in use.move.lemmas]
    if agree(*map(setting.point.at, state.sides)):
        chain = _met(setting, left, right)
    else:
        bridge, stated = _last_comparison(search, state)
        chain, lemmas = joined(left, right, bridge), [*lemmas, *stated]
    chain = _retargeted(setting, _without_loops(setting, chain))
    if len(chain.steps) == len(lemmas) == 1 and setting.hypotheses.same(chain.conclusion, lemmas[0].conclusion):
        return lemmas
    return [*dict.fromkeys(lemmas), chain]


def _met(setting: Setting, left: Chain, right: Chain) -> Chain:
    """The halves end in lines that are equal by algebra."""
    same = setting.hypotheses.same
    if not left.steps and not right.steps:
        return _by_logic(setting, left.start, right.start)
    # Un-simplifying reads badly, so a chain starts from the side that has the work to do.
    if not left.steps and (any(map(is_algebra, right.steps)) or not same(left.end, right.end)):
        left, right = right, left
    if not same(left.end, right.end):
        left, right = before_algebra(left), before_algebra(right)
    if not same(left.end, right.end):
        return joined(left, right)
    if right.steps:
        return Chain(left.start, (*left.steps, *turned(right).steps))
    return Chain(left.start, (*left.steps[:-1], replace(left.steps[-1], result=right.start)))


def _without_loops(setting: Setting, chain: Chain) -> Chain:
    """A line that comes again is not left in the first place."""
    steps: list[Step] = []
    for step in chain.steps:
        lines = _lines(Chain(chain.start, tuple(steps)))
        again = next((n for n, line in enumerate(lines) if n and setting.hypotheses.same(line, step.result)), None)
        if again is None or step is chain.steps[-1] or any(s.relation != "=" for s in (*steps[again:], step)):
            steps.append(step)
        else:
            del steps[again:]
    return Chain(chain.start, tuple(steps))


def _retargeted(setting: Setting, chain: Chain) -> Chain:
    """Where the halves meet, a line may spell a target in the other half's way."""
    steps = []
    for line, step in zip(_lines(chain), chain.steps, strict=False):
        old = step.result if step.backwards else line
        if is_algebra(step) and line != step.result:
            steps.append(by_algebra(line, step.result))
        elif all(rewrite.target in walk(old) for rewrite in step.rewrites):
            steps.append(step)
        else:
            aimed = (replace(r, target=target) for r in step.rewrites for target in spellings(setting, old, r.target))
            steps.append(replace(step, rewrites=tuple(dict.fromkeys(aimed))))
    return Chain(chain.start, tuple(steps))


def _last_comparison(search: Search, state: State) -> tuple[Step, tuple[Chain, ...]]:
    """The sides differ by a positive number, or just as a fact's two sides do."""
    left, right = state.sides
    relation, lemmas = search.relation[0], tuple[Chain, ...]()
    reasons: tuple[Term, ...] = ()
    if found := search.premise(state):
        fact, multiplier, lemmas = found
        relation = "=" if fact.operator == "=" else relation + "=" * (fact.operator in ("<=", ">="))
        law, reasons = "rearranged", (multiplier, fact)
    elif constant(left) is None or constant(right) is None:
        gap = Fraction(search.gap(state.sides).value).limit_denominator(10**9)
        law, reasons = "margin", (ONE, Relation(number(gap), ">", ZERO))
    else:
        law = "comparison"
    return Step(right, (Rewrite(law, (Relation(left, relation, right), *reasons), left, right),), relation), lemmas


def _by_logic(setting: Setting, left: Term, right: Term) -> Chain:
    """The two sides differ only in how they spell their events, and by algebra."""
    writer, theirs = Writer(left), {setting.key(atom): atom for atom in probabilities(right)}
    pairs = [(atom, theirs.get(setting.key(atom), atom)) for atom in probabilities(left)]
    if not setting.hypotheses.same(left, right):
        pairs = [(old, new) for old, new in pairs if set(conjuncts(old.event)) != set(conjuncts(new.event))]
    negated = any(isinstance(t, Not) and isinstance(t.event, And | Or) for side in (left, right) for t in walk(side))
    writer.rewrite(*(Rewrite("de-morgan" if negated else "same-event", pair, *pair) for pair in pairs))
    return (writer if writer.line == right else writer.step(by_algebra(writer.line, right))).chain()
