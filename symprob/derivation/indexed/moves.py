"""The ways in which the laws for general n rewrite a probability, a mean, or a sum or product over a range."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from msgspec.structs import replace

from symprob.algebra.closed import closed_form
from symprob.algebra.evaluate import NotRational
from symprob.algebra.isolate import isolate
from symprob.derivation.indexed.conditions import is_general
from symprob.derivation.prove.routine import MOMENTS
from symprob.derivation.prove.setting import Move, Setting, background, indices, probabilities
from symprob.derivation.writing import Writer
from symprob.kernel.context import Context
from symprob.kernel.indexed.generic import is_discrete
from symprob.kernel.indexed.runs import members, place, positions
from symprob.kernel.law import instance_of
from symprob.kernel.laws.induction import transition
from symprob.kernel.proof import Rewrite
from symprob.kernel.ranges import follows, span_of
from symprob.terms.build import ONE, SURE, TWO, ZERO, both, conjuncts, number, subtract
from symprob.terms.nodes import (
    And,
    Count,
    Event,
    Iterated,
    Name,
    Probability,
    Product,
    Ratio,
    Relation,
    Run,
    Span,
    Statistic,
    Sum,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.problem import Fact
from symprob.terms.relations import mirrored
from symprob.terms.statements import Disjoint, Distributed, ForEach, Independent, Partition
from symprob.terms.tree import contains, free_symbols, random_names, subterms, walk

LETTERS = "ijklm"
TYPICAL = Symbol("#")


def general_moves(setting: Setting, target: Term) -> Iterator[Move]:
    if isinstance(target, Probability):
        for kind in (_over_cases, _over_members, _respelt, _repeated, _by_induction):
            yield from kind(setting, target)
    elif isinstance(target, Statistic):
        yield from (*_moments(setting, target), *_repeated(setting, target))
    elif isinstance(target, Iterated):
        yield from _gathered(setting, target)
        yield from _by(setting, target, 0.1, "empty-term", target)
        if target.index in walk(target.body) and not any(isinstance(t, Name) and t.index for t in walk(target)):
            yield from () if random_names(target) else _by(setting, target, 0.8, "series", target)
    if isinstance(target, Iterated | Product | Sum):
        yield from _telescoped(setting, target)


def _instance(setting: Setting, law: str, *arguments: Term) -> Relation | None:
    with suppress(NotRational, ValueError):
        return instance_of(setting.hopeful, law, *arguments)
    return None


def _by(
    setting: Setting, target: Term, cost: float, law: str, *arguments: Term, fact: Term | None = None
) -> list[Move]:
    """The move that the law's instance makes, if it applies."""
    found = _instance(setting, law, *arguments)
    if not found or not setting.hypotheses.same(found.left, target):
        return []
    return [Move(Rewrite(law, arguments, target, setting.respelt(found.right)), cost, found.operator, fact=fact)]


def _index(setting: Setting, domain: Term, beside: Term) -> Symbol:
    return setting.index(domain, beside, [domain.name.lower(), *"tuv"] if isinstance(domain, Variable) else LETTERS)


def _partitions(setting: Setting) -> Iterator[tuple[Term, Term]]:
    """Each partition with no fixed end, and each variable, with the range of its index."""
    for fact in setting.facts:
        match fact:
            case Partition((Run() as run,)):
                yield fact, span_of(run)
    yield from ((name, name) for name in setting.names if is_discrete(setting.hypotheses, name))


def _family_names(term: Term) -> set[str]:
    return {name.name for name in subterms(term, Event, Variable)}


def _over_cases(setting: Setting, atom: Probability) -> Iterator[Move]:
    for cases, domain in _partitions(setting):
        if not _family_names(cases) & _family_names(atom):
            arguments = (atom.event, background(atom), cases, _index(setting, domain, atom))
            yield from (
                replace(m, kind="background" if atom.given else "")
                for m in _by(setting, atom, 1.1, "marginal", *arguments, fact=cases)
            )
            yield from _by(setting, atom, 1.2, "total-probability-n", *arguments, fact=cases)


def _moments(setting: Setting, statistic: Statistic) -> Iterator[Move]:
    if len(names := random_names(*statistic.arguments)) == 1:
        yield from _by(setting, statistic, 0.5, "expectation-sum", statistic, _index(setting, names[0], statistic))
    if not is_general(statistic):
        return
    fact = next((fact for fact in setting.facts if _family_names(fact) & _family_names(statistic)), None)
    for law in MOMENTS:
        yield from _by(setting, statistic, 0.3, law, statistic, fact=fact)


def _gathered(setting: Setting, total: Iterated) -> Iterator[Move]:
    """A sum over all the cases is the probability without them, and one over disjoint events that of a union."""
    body = total.body
    if total.operator != "sum" or not isinstance(body, Probability):
        return
    rest = both(*(part for part in conjuncts(body.event) if total.index not in free_symbols(part)))
    for fact in (fact for fact in setting.facts if isinstance(fact, Disjoint)):
        for union in (Count("at least", ONE, (run,)) for run in fact.events if isinstance(run, Run)):
            arguments: tuple[Term, ...] = (union, rest, background(body), total.index)
            found = _instance(setting, "addition-n", *arguments)
            if found and setting.hypotheses.same(found.right, total):
                yield Move(Rewrite("addition-n", arguments, total, found.left), 0.6, fact=fact)
    for cases, _ in _partitions(setting):
        arguments = (rest, background(body), cases, total.index)
        found = _instance(setting, "marginal", *arguments)
        if found and setting.hypotheses.same(found.right, total):
            rewrite = Rewrite("marginal", arguments, total, setting.P(rest, body.given))
            yield Move(rewrite, 0.6, fact=cases, kind="background" if body.given else "")


def _over_members(setting: Setting, atom: Probability) -> Iterator[Move]:
    event, given = atom.event, background(atom)
    for part in conjuncts(event):
        if found := members(setting.hopeful, part, TYPICAL):
            rest = both(*(other for other in conjuncts(event) if other != part))
            exclusion = next(iter(setting.hypotheses.exclusions), None)
            yield from _by(
                setting, atom, 0.6, "addition-n", part, rest, given, _index(setting, found.span, atom), fact=exclusion
            )
            if rest != SURE:
                yield from _by(
                    setting, atom, 0.8, "union-bound-n", part, given, _index(setting, found.span, atom), rest
                )
            for position in positions(rest):
                yield from _by(setting, atom, 0.3, "absorption", part, given, position)
    for one, count in permutations(conjuncts(event)) if len(conjuncts(event)) == 2 else ():
        yield from _by(setting, atom, 0.5, "count-the-rest", one, count, given)
    if len(conjuncts(event)) > 1:
        for law in ("independent-members", "independence-in-case"):
            yield from _by(setting, atom, 0.5, law, given, *conjuncts(event))
    if not (found := members(setting.hopeful, event, TYPICAL)):
        yield from _by(setting, atom, 0.6, "binomial-n", event, given, _index(setting, TYPICAL, atom))
        if isinstance(event, Relation) and contains(event, Run):
            yield from _by(setting, atom, 0.6, "at-the-bound", event, given)
        return
    index = _index(setting, found.span, atom)
    about = [fact for fact in setting.facts if _family_names(fact) & _family_names(event)]
    claim = next((fact for fact in about if isinstance(fact, Independent | Distributed)), None)
    yield from _by(setting, atom, 0.5, "independence-n", event, given, index, fact=claim)
    disjointly = _as_disjoint_events(setting, atom, index)
    for bound in _by(setting, atom, 0.9, "union-bound-n", event, given, index):
        yield replace(bound, kind="consequence") if disjointly else bound
    yield from disjointly
    if any(isinstance(fact, ForEach) and any(a.given for a in probabilities(fact)) for fact in about):
        yield from _by(setting, atom, 1, "chain-n", event, given, _index(setting, Span(TWO, found.span.high), atom))
    for position in dict.fromkeys(positions(setting.goal)):
        if not free_symbols(position) & indices(setting.goal).keys():
            yield from _by(setting, atom, 1, "monotone-n", event, given, TYPICAL, position)


def _as_disjoint_events(setting: Setting, union: Probability, index: Symbol) -> list[Move]:
    """For an inequality. Where it sums over pairs, its ranges say whether the others are the earlier or the later."""
    if not isinstance(setting.goal, Relation) or setting.goal.operator == "=":
        return []
    pairs = next((total for total in subterms(setting.goal, Iterated) if isinstance(total.body, Iterated)), None)
    own = pairs.index if pairs else index
    later = any(isinstance(span, Span) and follows(own, span.low) for span in indices(setting.goal).values())
    return _by(setting, union, 1, "last-to-happen" if later else "first-to-happen", union.event, background(union), own)


def _respelt(setting: Setting, atom: Probability) -> Iterator[Move]:
    """Another way to write the event: as the problem does, or with a neighbour taken into a run or out of it."""
    others = [other for other in setting.table if other.given == atom.given and other != atom]
    for run in (part for part in conjuncts(atom.event) if isinstance(part, Run)):
        own = [part for part in conjuncts(atom.event) if _family_names(part) == _family_names(run)]
        if len(own) > 1 and (found := members(setting.hopeful, both(*own), TYPICAL)):
            longer = Run(replace(run.first, index=found.span.low), replace(run.last, index=found.span.high))
            rest = [part for part in conjuncts(atom.event) if part not in own]
            others.append(setting.P(And((longer, *rest)), atom.given))
        for shorter in (t for other in setting.table for t in walk(other) if isinstance(t, Run)):
            if shorter.first == run.first and follows(span_of(shorter).high, span_of(run).high):
                rest = [part for part in conjuncts(atom.event) if part != run]
                others.append(setting.P(And((shorter, run.last, *rest)), atom.given))
    for other in dict.fromkeys(others):
        if _instance(setting, "same-members", atom, other):
            yield Move(Rewrite("same-members", (atom, other), atom, other), 0.3)


def _repeated(setting: Setting, atom: Probability | Statistic) -> Iterator[Move]:
    """What a fact with `for`, or a `~` line about a run, says of this member."""
    key = setting.key(atom)
    for fact in setting.facts:
        if isinstance(fact, Distributed) and isinstance(atom, Probability) and len(random_names(atom.event)) == 1:
            if isinstance(random_names(atom.event)[0], Variable) and fact.given == atom.given:
                yield from _by(setting, atom, 0.3, "each-drawn", atom.event, background(atom), fact=fact)
        elif isinstance(fact, ForEach):
            links = [number(k) for k, claim in enumerate(Fact(0, fact.statement).claims) if isinstance(claim, Relation)]
            for arguments in ((fact, spot, link) for spot in dict.fromkeys(positions(atom)) for link in links):
                said = _instance(setting, "each", *arguments)
                if said and said.operator == "=":
                    solved = isolate(said, lambda term: type(term) is type(atom) and setting.key(term) == key)
                    if solved is not None:
                        yield Move(Rewrite("each", arguments, atom, solved), 0.3, fact=fact)
                elif said and said.operator != "!=":
                    for way in (said, mirrored(said)):
                        if type(way.left) is type(atom) and setting.key(way.left) == key:
                            yield Move(Rewrite("each", arguments, atom, way.right), 0.5, way.operator, fact=fact)


def _by_induction(setting: Setting, atom: Probability) -> Iterator[Move]:
    """The chance of one event of a chain, in which the facts give each one's chances by the one before."""
    steps = [(fact, said) for fact in setting.facts if isinstance(fact, ForEach) and (said := transition(fact))]
    for (if_so, (_, before, chance)), (if_not, (_, _, otherwise)) in permutations(steps, 2):
        if isinstance(before, Event) and isinstance(atom.event, Event) and (found := place(atom.event)):
            index = _index(setting, if_so.domain, atom)
            each = Relation(index, "in", if_so.domain)
            context = Context(setting.hypotheses, (), lambda _: True)
            if step := instance_of(context.supposing([each]), "one-step", if_so, if_not, index):
                lemma = Writer(step.left).becomes(step.right, "one-step", if_so, if_not, index).chain()
                context.cases.append((frozenset({each}), step))
                ratio = closed_form(subtract(chance, otherwise))
                limit = closed_form(Ratio(otherwise, subtract(ONE, ratio))) if ratio != ONE else ZERO
                arguments = (step, each, found[1], limit, ratio)
                solved = instance_of(context, "induction", *arguments)
                if solved and solved.left == atom and atom not in walk(solved.right):
                    rewrite = Rewrite("induction", arguments, atom, solved.right)
                    yield Move(rewrite, 0.5, lemmas=(replace(lemma, supposing=(each,)),), fact=if_so)


def _telescoped(setting: Setting, target: Iterated | Product | Sum) -> Iterator[Move]:
    parts = target.factors if isinstance(target, Product) else target.terms if isinstance(target, Sum) else (target,)
    for whole in (part for part in parts if isinstance(part, Iterated)):
        if not (found := _instance(setting, "telescoping", whole)):
            continue
        if whole is target:
            solved = isolate(found, lambda term: term == target)
            assert solved
            yield Move(Rewrite("telescoping", (whole,), whole, solved), 0.8)
        for first in parts:
            others = [part for part in parts if part is not first and part is not whole]
            kept = _instance(setting, "telescoping", whole, *others)
            if kept and first is not whole and setting.hypotheses.same(kept.left, target):
                yield Move(Rewrite("telescoping", (whole, *others), target, kept.right), 0.5)
