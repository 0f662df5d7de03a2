"""A mistake on a route that no law foresees is found by undoing it: what would make the written formula right?"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice

from symprob.marking.align import Pair
from symprob.marking.knowledge import Knowledge
from symprob.marking.mistakes import all_slips
from symprob.marking.moves import Moves, splits
from symprob.marking.quantities import parts, quantities, replaced_at
from symprob.marking.verdicts import Diagnosis
from symprob.terms.build import add, both, multiply, negate
from symprob.terms.build import probability as P
from symprob.terms.effort import spend
from symprob.terms.nodes import And, Odds, Or, Probability, Product, Ratio, Sum, Term
from symprob.terms.tree import children

MOST_QUANTITIES = 12


def repairs(old: Term, new: Term, known: Knowledge, moves: Moves) -> Iterator[tuple[Pair, Diagnosis, Term]]:
    """Each slip written out in `new` without which it would equal `old`: the part, the mistake, and `new` mended."""
    canonical = known.canonical
    for meant in dict.fromkeys(_meanings(old, new)):
        spend(1)
        for mistake, slip in all_slips(meant, moves):
            wanted = canonical(slip.written)
            for part in parts(new):
                if (mended := _undone(part, wanted, meant, known)) is not None:
                    repaired = replaced_at(new, [(part, mended)])
                    if known.agree(old, repaired):
                        yield (part, mended), mistake.made(meant, slip.written, *slip.about), repaired


def contracted(formula: Term, known: Knowledge) -> Term | None:
    """The one probability that a formula of several is, whatever the facts."""
    written = [quantity for quantity in quantities(formula) if isinstance(quantity, Probability)]
    if not 1 < len(written) <= MOST_QUANTITIES:
        return None
    union = P(Or(tuple(q.event for q in written if not isinstance(q.event, And))), written[0].given)
    candidates = dict.fromkeys([*_meanings(formula, formula), union])
    return next((q for q in candidates if known.sample.agree(formula, q)), None)


def as_odds(formula: Term, known: Knowledge) -> Odds | None:
    """The odds that it spells out, as P(D | T) / P(not D | T) does."""
    match formula:
        case Ratio(Probability(event, given), Probability() as below):
            if known.canonical(below) == known.canonical(Probability(negate(event), given)):
                return Odds(event, given)
    return None


def swap(old: Term, new: Term, known: Knowledge) -> tuple[Pair, Term] | None:
    """One probability in `new` with what must replace it for `new` to be `old`, and `new` so mended."""
    written = [part for part in parts(new) if isinstance(part, Probability)]
    if not 1 < len(written) <= MOST_QUANTITIES:
        return None
    near = [q for q in quantities(old, new) if isinstance(q, Probability)]
    near += [each for q in near for each in (P(q.event), P(q.given or q.event), P(negate(q.event), q.given))]
    for other in dict.fromkeys([*near, *_meanings(old, new)]):
        spend(1)
        for part in reversed(written):
            if known.sample.agree(old, repaired := replaced_at(new, [(part, other)])):
                return (part, other), repaired
    return None


def _meanings(old: Term, new: Term) -> Iterator[Term]:
    """The quantities that a writer of these might have had in mind."""
    written = list(islice((q for q in quantities(new) if isinstance(q, Probability)), MOST_QUANTITIES))
    conditions = [q.given for q in quantities(old, new) if isinstance(q, Probability) and q.given is not None]
    for quantity in written:
        event, given = quantity.event, quantity.given
        for picked, rest in splits(given):
            yield from (P(picked, event, rest), P(both(event, picked), rest), P(event, negate(picked), rest))
            yield P(event, rest)
        for picked, rest in splits(event)[1:]:
            yield from (P(rest, picked, given), P(both(rest, negate(picked)), given), P(rest, given))
        yield from (P(event, condition, given) for condition in conditions if condition != event)
    for first, second in combinations(written, 2):
        if first.given == second.given:
            yield P(both(first.event, second.event), first.given)
            yield P(Or((first.event, second.event)), first.given)


def _undone(part: Term, wanted: Term, meant: Term, known: Knowledge) -> Term | None:
    """The part with the quantity put for the slip, which may be the whole of it or some of its members."""
    canonical = known.canonical
    if canonical(part) == wanted:
        return meant
    if not isinstance(part, Sum | Product) or type(wanted) is not type(part):
        return None
    rest, members = children(wanted), []
    for member in children(part):
        if canonical(member) in rest:
            rest.remove(canonical(member))
            if not rest:
                members.append(meant)
        else:
            members.append(member)
    return None if rest else (add if isinstance(part, Sum) else multiply)(*members)
