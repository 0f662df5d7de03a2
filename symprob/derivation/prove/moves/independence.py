"""The ways in which a stated independence rewrites one probability.

The kernel accepts at once whatever follows by complements, decomposition or weak union. A proof of one of those must
use an independence only as it is stated, so each move says which it does.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symprob.derivation.prove.joining import joined
from symprob.derivation.prove.moves.events import subsets
from symprob.derivation.prove.setting import Move, Setting, background
from symprob.derivation.writing import Writer, cited
from symprob.kernel.independence import independent
from symprob.kernel.proof import Chain, Rewrite
from symprob.terms.build import SURE, add, both, conjuncts, members_of, multiply, negate
from symprob.terms.nodes import Iterated, Not, Probability, Product, Ratio, Relation, Term, Variable
from symprob.terms.statements import Independent
from symprob.terms.tree import is_event, random_names


def factorings(setting: Setting, atom: Term) -> Iterator[Move]:
    if isinstance(atom, Product) and setting.hypotheses.exclusions:
        yield from _multiplied_out(setting, atom)
    if not isinstance(atom, Probability) or not (setting.independences or setting.hypotheses.networks):
        return
    parts, given = setting.parts(atom.event), background(atom)
    splits: list[tuple[Term, ...]] = [parts] if len(parts) > 1 else []
    splits += [(taken, rest) for taken, rest in subsets(parts) if len(parts) > 2 and parts[0] in conjuncts(taken)]
    splits += [claim.members for claim in setting.independences if _is_joint(setting, claim, atom)]
    for events in splits:
        if SURE not in events and (claim := independent(setting.hypotheses, events, given)):
            product = multiply(*(setting.P(event, given) for event in events))
            left_out = _left_out(setting, claim, events, given)
            rewrite = Rewrite("independence", (given, *events), atom, product)
            yield Move(rewrite, 0.5, fact=claim, kind="" if left_out == [] else "consequence")
            if left_out:
                lemma = _decomposition(setting, events, given, left_out)
                yield Move(Rewrite("lemma", (lemma.conclusion,), atom, product), 0.8, lemmas=(lemma,), fact=claim)
    for dropped, rest in subsets(setting.parts(atom.given)):
        if claim := independent(setting.hypotheses, (atom.event, dropped), rest):
            left_out, plain = _left_out(setting, claim, (atom.event, dropped), rest), setting.P(atom.event, rest)
            kind = "irrelevance" if left_out == [] else "consequence"
            rewrite = Rewrite("irrelevance", (atom.event, dropped, rest), atom, plain)
            yield Move(rewrite, 0.4, fact=claim, kind=kind if isinstance(claim, Independent) else "")
            if left_out:
                lemmas = _irrelevance(setting, atom, dropped, rest, left_out)
                yield Move(Rewrite("lemma", (lemmas[-1].conclusion,), atom, plain), 0.7, lemmas=lemmas, fact=claim)


def _irrelevance(
    setting: Setting, atom: Probability, dropped: Term, given: Term, left_out: list[tuple[int, Term]]
) -> tuple[Chain, Chain]:
    decomposition = _decomposition(setting, (atom.event, dropped), given, left_out)
    fraction = Ratio(decomposition.start, setting.P(dropped, given))
    writer = Writer(atom).becomes(fraction, "definition", atom.event, dropped, given).rewrite(cited(decomposition))
    return decomposition, writer.simplify(setting.P(atom.event, given)).chain()


def _multiplied_out(setting: Setting, product: Product) -> Iterator[Move]:
    """From the product back to the intersection, of which more may be known."""
    for claim in setting.independences:
        if all(map(is_event, claim.members)) and not claim.whether and not claim.pairwise:
            given = claim.given or SURE
            if setting.hypotheses.same(product, multiply(*(setting.P(event, given) for event in claim.members))):
                joint = setting.P(both(*claim.members), given)
                yield Move(Rewrite("independence", (given, *claim.members), product, joint), 0.6, fact=claim)


def _is_joint(setting: Setting, claim: Independent, atom: Probability) -> bool:
    node = setting.diagram.node
    return all(map(is_event, claim.members)) and node(both(*claim.members)) == node(atom.event)


def _settles(event: Term, name: Term) -> bool:
    """Whether the event is one outcome of a named event or a variable."""
    if isinstance(event, Relation) and event.operator == "=" and event.left == name:
        return True
    return name in (event, event.event if isinstance(event, Not) else negate(event))


def _left_out(setting: Setting, claim: Term, events: Sequence[Term], given: Term) -> list[tuple[int, Term]] | None:
    """The names that each event lacks to be a member of the claim as stated; None if more than that is amiss."""
    if not isinstance(claim, Independent):
        return []
    node = setting.diagram.node
    case = [part for part in setting.parts(given) if any(_settles(part, name) for name in claim.whether)]
    if node(both(claim.given, *case)) != node(given):
        return None
    missing: list[tuple[int, Term]] = []
    for position, event in enumerate(events):
        if any(is_event(member) and node(member) == node(event) for member in claim.members):
            continue
        if (names := random_names(event)) and isinstance(names[0], Variable) and names in ([m] for m in claim.members):
            continue
        parts = setting.parts(event)
        groups = [members_of(m) for m in claim.members if not is_event(m)]
        group = next((g for g in groups if all(any(_settles(part, name) for name in g) for part in parts)), None)
        if group is None:
            return None
        missing += [(position, name) for name in group if not any(_settles(part, name) for part in parts)]
    return missing


def _decomposition(setting: Setting, events: Sequence[Term], given: Term, left_out: list[tuple[int, Term]]) -> Chain:
    """Bring in the names that are left out, factorise as stated, and sum them out again."""
    whole = setting.P(both(*events), given)
    writer, fuller = Writer(whole), [tuple(events)]
    for position, name in left_out:
        sums = [_marginal(setting, both(*each), given, name) for each in fuller]
        writer.rewrite(*(rewrite for rewrite, _ in sums))
        fuller = [(*e[:position], both(e[position], c), *e[position + 1 :]) for e in fuller for c in sums[0][1]]
    writer.rewrite(
        *(
            Rewrite(
                "independence",
                (given, *each),
                setting.P(both(*each), given),
                multiply(*(setting.P(event, given) for event in each)),
            )
            for each in fuller
        )
    )
    back = Writer(multiply(*(setting.P(event, given) for event in events)))
    factors = [[event] for event in events]
    for position, name in left_out:
        sums = [_marginal(setting, event, given, name) for event in factors[position]]
        back.rewrite(*(rewrite for rewrite, _ in sums))
        factors[position] = [both(event, case) for event in factors[position] for case in sums[0][1]]
    return joined(writer.chain(), back.chain())


def _marginal(setting: Setting, event: Term, given: Term, name: Term) -> tuple[Rewrite, list[Term]]:
    """The probability as a sum over a name's outcomes, and those outcomes."""
    atom = setting.P(event, given)
    if isinstance(name, Variable):
        index = setting.index(name, atom, [name.name.lower(), *"tuv"])
        case: Term = Relation(name, "=", index)
        total = Iterated("sum", setting.P(both(event, case), given), index, name)
        return Rewrite("marginal", (event, given, name, index), atom, total), [case]
    cases = [name, negate(name)]
    parts = [both(event, case) for case in cases]
    return Rewrite("cases", (event, given, *parts), atom, add(*(setting.P(part, given) for part in parts))), cases
