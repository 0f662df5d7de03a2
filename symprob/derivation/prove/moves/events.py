"""The ways in which the laws of events rewrite one probability."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from symprob.derivation.prove.setting import Move, Setting, background
from symprob.derivation.writing import Writer, cited
from symprob.kernel.finite.expanding import expanded
from symprob.kernel.independence import outcomes
from symprob.kernel.indexed.runs import place
from symprob.kernel.law import find_law
from symprob.kernel.proof import Chain, Rewrite, Step
from symprob.terms.build import ONE, SURE, ZERO, add, both, conjuncts, either, multiply, negate, subtract
from symprob.terms.nodes import (
    And,
    Count,
    Event,
    Not,
    Odds,
    Or,
    Probability,
    Ratio,
    Run,
    Statistic,
    Term,
    Values,
)
from symprob.terms.statements import Partition
from symprob.terms.tree import contains, kinds, unnamed, walk

MOST_PARTS, MOST_CASES = 8, 64


def identities(setting: Setting, atom: Term) -> Iterator[Move]:
    if isinstance(atom, Odds):
        yield instance(setting, atom, 0.2, "odds", atom.event, atom.given or SURE)
        for evidence, rest in subsets(conjuncts(atom.given)):
            if rest == SURE or Odds(atom.event, rest) in walk(setting.goal):
                yield instance(setting, atom, 0.8, "bayes-odds", atom.event, evidence, rest)
    elif isinstance(atom, Statistic):
        if Statistic not in kinds(listed := expanded(setting.hypotheses, atom)):
            yield Move(Rewrite("each-value", (atom,), atom, listed), 1)
    elif isinstance(atom, Probability):
        for kind in (_logic, _conditioning, _complement, _additivity, _unions):
            yield from kind(setting, atom)


def instance(setting: Setting, atom: Term, cost: float, law: str, *arguments: Term, kind: str = "") -> Move:
    """The move from the left side of a law's instance to its right."""
    right = find_law(law).instance(setting.context, *arguments).right
    return Move(Rewrite(law, arguments, atom, setting.respelt(right)), cost, kind=kind)


def subsets(parts: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Each way to take some of a conjunction's parts, with the rest. Of many parts, one is taken or one is left."""
    sizes = range(1, len(parts) + 1) if len(parts) <= 4 else (1, len(parts) - 1, len(parts))
    for taken in (taken for size in sizes for taken in combinations(parts, size)):
        yield both(*taken), both(*(part for part in parts if part not in taken))


def _logic(setting: Setting, atom: Probability) -> Iterator[Move]:
    """What `disjoint`, `partition` and `implies` make sure, impossible or the same as something simpler."""
    node, given = setting.hypotheses.node, background(atom)
    if not setting.node(atom):
        yield Move(Rewrite("impossible", (atom.event, given), atom, ZERO), 0.1)
    elif setting.node(atom) == node(given):
        yield Move(Rewrite("certain", (atom.event, given), atom, ONE), 0.1)
    elif setting.hypotheses.exclusions:
        shorter = [setting.P(rest, given) for _, rest in subsets(conjuncts(atom.event))]
        shorter += [setting.P(atom.event, rest) for _, rest in subsets(conjuncts(given))]
        for other in dict.fromkeys([*shorter, *setting.table]):
            if setting.node(other) == setting.node(atom) and node(other.given) == node(given):
                yield Move(Rewrite("same-event", (atom, other), atom, other), 0.5)


def _conditions(setting: Setting) -> set[int]:
    """The events that the problem conditions on."""
    given = [atom.given for atom in setting.table]
    return {setting.diagram.node(event) for event in given if event is not None}


def _is_member(setting: Setting, event: Term) -> bool:
    """Whether it is one of the cases of a partition with no fixed end."""
    runs = (run for fact in setting.facts if isinstance(fact, Partition) for run in fact.events if isinstance(run, Run))
    found = place(event) if isinstance(event, Event) else None
    return any(found and found[0] == run.first.name for run in runs)


def _conditioning(setting: Setting, atom: Probability) -> Iterator[Move]:
    event, given, node = atom.event, background(atom), setting.diagram.node
    wanted = _conditions(setting)

    def of_interest(*events: Term) -> bool:
        return node(both(*events)) in wanted or setting.is_case(both(*events))

    for condition, rest in subsets(conjuncts(atom.given)):
        if rest == SURE or of_interest(rest):
            kind = "" if rest == SURE else "background"
            yield instance(setting, atom, 1 if rest == SURE else 0.9, "definition", event, condition, rest, kind=kind)
        if (
            setting.on_table([setting.P(condition, event, rest)])
            or of_interest(event, rest)
            or _is_member(setting, event)
        ):
            yield instance(setting, atom, 1.1, "bayes", event, condition, rest)
    for other in () if atom.given or not setting.relations else dict.fromkeys(setting.table):
        if other.given and node(other.given) == node(event):
            solved = Ratio(setting.P(both(other.event, event)), other)
            yield Move(Rewrite("definition", (other.event, event, SURE), atom, solved), 1.3)
    splits = [(condition, rest) for condition, rest in subsets(conjuncts(event)) if rest != SURE]
    for other in setting.table:
        if other.given and setting.key(setting.P(both(other.event, other.given), given)) == setting.key(atom):
            splits.append((other.given, other.event))
    for condition, rest in splits:
        if of_interest(condition, given):
            product = multiply(setting.P(rest, condition, given), setting.P(condition, given))
            yield Move(Rewrite("product", (given, condition, rest), atom, product), 1)
    for cases in _case_lists(setting, atom):
        if any(of_interest(case, given) for case in cases):
            yield instance(setting, atom, 1.2, "total-probability", event, given, Values(tuple(cases)), Values(()))


def _case_lists(setting: Setting, atom: Probability) -> Iterator[list[Term]]:
    """The partitions that cut the atom's event in more than one piece."""
    listed = [outcomes(setting.hypotheses, name) or [] for name in setting.names if not name.index]
    listed = [cases for cases in listed if len(cases) <= MOST_PARTS]
    listed += [list(claim.events) for claim in setting.facts if isinstance(claim, Partition)]
    inside = setting.node(atom)
    for cases in listed:
        if len(cases) <= MOST_CASES and Run not in map(type, cases):
            met = [case for case in cases if setting.diagram.both(inside, setting.diagram.node(case))]
            if len(met) > 1:
                yield met


def opposite_event(event: Term) -> Term:
    """With De Morgan's law applied where that leaves no more negations than it removes."""
    match event:
        case Or(parts) if Run not in map(type, parts):
            return both(*map(negate, parts))
        case And(parts) if parts and all(isinstance(part, Not) for part in parts):
            return either(*map(negate, parts))
    return negate(event)


def _complement(setting: Setting, atom: Probability) -> Iterator[Move]:
    other = setting.P(opposite_event(atom.event), atom.given)
    rewrite = Rewrite("complement", (atom.event, background(atom)), atom, subtract(ONE, other))
    plain = isinstance(atom.event, Event) and not setting.on_table([other])
    yield Move(rewrite, 1.5 if plain else 0.8, kind="background" if atom.given else "")


def _additivity(setting: Setting, atom: Probability) -> Iterator[Move]:
    event, given, diagram = atom.event, background(atom), setting.diagram
    kind = "background" if atom.given else ""
    inside = setting.node(atom)

    def sum_of(law: str, cost: float, parts: Sequence[Term]) -> Move:
        atoms = [setting.P(part, given) for part in parts]
        return Move(Rewrite(law, (event, given, *parts), atom, add(*atoms)), cost, kind=kind)

    def less(whole: Term, rest: Term) -> Move:
        difference = subtract(setting.P(whole, given), setting.P(rest, given))
        return Move(Rewrite("additivity", (whole, given, event, rest), atom, difference), 1.1, kind=kind)

    for cases in _case_lists(setting, atom):
        yield sum_of("cases", 1.1, [both(event, case) for case in cases])
    parts = setting.parts(event) if isinstance(event, Not) else conjuncts(event)
    for part in parts[:MOST_PARTS]:
        rest = both(*(other for other in parts if other != part))
        yield less(rest, both(rest, opposite_event(part)))
    beside = {
        setting.node(other): other.event for other in setting.table if diagram.node(other.given) == diagram.node(given)
    }
    smaller = {
        there: other for there, other in beside.items() if there not in (0, inside) and diagram.implies(there, inside)
    }
    if (
        len(smaller) > 2
        and diagram.any(smaller) == inside
        and not any(diagram.both(a, b) for a, b in combinations(smaller, 2))
    ):
        yield sum_of("cases", 1, list(smaller.values()))
    for other in smaller.values():
        yield sum_of("additivity", 1.2, [other, both(event, opposite_event(other))])
    for there, other in beside.items():
        if there != inside and diagram.implies(inside, there):
            yield less(other, both(other, opposite_event(event)))
    if alternatives := _alternatives(event):
        nodes = [setting.hypotheses.node(each, given) for each in alternatives]
        if not any(diagram.both(a, b) for a, b in combinations(nodes, 2)):
            yield sum_of("addition", 0.7, alternatives)
        else:
            yield sum_of("addition", 0.95, _firsts(alternatives))
    elif contains(event, Count, Or) and not contains(event, Run):
        paths = list(islice(diagram.paths(diagram.node(event)), MOST_PARTS + 1))
        if 1 < len(paths) <= MOST_PARTS:
            yield sum_of("addition", 1.1, [setting.cell(dict(path)) for path in paths])


def _alternatives(event: Term) -> list[Term]:
    """The event as a union, if it is one or has one among its parts: `A and (B or C)` is `A and B` or `A and C`."""
    if isinstance(event, Not) and len(failing := conjuncts(event.event)) > 1 and Run not in map(type, failing):
        return list(map(negate, failing))
    parts = conjuncts(unnamed(event))
    for i, part in enumerate(parts):
        match unnamed(part):
            case Or(members) | Count("at least", _, members) as union if 1 < len(members) <= MOST_CASES:
                if Run not in map(type, members) and (isinstance(union, Or) or union.count == ONE):
                    found = (both(*parts[:i], member, *parts[i + 1 :]) for member in members)
                    # In a union, a bare run would mean any of its members, and not all of them.
                    return [And((each,)) if isinstance(each, Run) else each for each in found]
    return []


def _firsts(events: Sequence[Term]) -> list[Term]:
    """For each event, that it is the first of them to happen."""
    return [both(*map(negate, events[:i]), event) for i, event in enumerate(events)]


def _union_bound(setting: Setting, union: Probability, events: Sequence[Term]) -> Chain:
    firsts = _firsts(events)
    writer = Writer(union).becomes(add(*map(setting.P, firsts)), "addition", union.event, SURE, *firsts)
    pairs = list(zip(firsts, events, strict=True))[1:]
    widened = tuple(Rewrite("monotone", (*pair, SURE), *map(setting.P, pair)) for pair in pairs)
    return writer.step(Step(add(*map(setting.P, events)), widened, "<=")).chain()


def _unions(setting: Setting, atom: Probability) -> Iterator[Move]:
    given = background(atom)
    if alternatives := _alternatives(atom.event):
        if len(alternatives) <= 5:
            yield instance(setting, atom, 0.9, "inclusion-exclusion", given, *alternatives)
        if len(alternatives) > 2:
            yield instance(
                setting, atom, 1.2, "inclusion-exclusion", given, either(*alternatives[:-1]), alternatives[-1]
            )
        if len(alternatives) > 1:
            bound = add(*(setting.P(each, given) for each in alternatives))
            yield Move(Rewrite("union-bound", (given, *alternatives), atom, bound), 1, "<=")
        if len(alternatives) > 2 and not atom.given:
            lemma = _union_bound(setting, atom, alternatives)
            yield Move(cited(lemma), 1.3, "<=", (lemma,))
    if len(parts := conjuncts(atom.event)) > 1 and Run not in map(type, parts):
        first, last = both(*parts[:-1]), parts[-1]
        overlap = subtract(add(setting.P(first, given), setting.P(last, given)), setting.P(Or((first, last)), given))
        yield Move(Rewrite("inclusion-exclusion", (given, first, last), atom, overlap), 1.1)
