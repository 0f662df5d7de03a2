"""The ways in which a given equation or inequality, or a plain bound, rewrites one probability."""

from __future__ import annotations

from collections.abc import Iterator

from symprob.algebra.evaluate import constant
from symprob.algebra.isolate import isolate
from symprob.derivation.events.known import complement_of
from symprob.derivation.prove.moves.events import subsets
from symprob.derivation.prove.setting import Move, Setting, background, probabilities
from symprob.derivation.writing import Writer, given
from symprob.kernel.proof import Chain, Rewrite
from symprob.terms.build import ONE, SURE, ZERO, both, conjuncts, multiply, negate, probability
from symprob.terms.nodes import And, Call, Or, Probability, Product, Relation, Run, Symbol, Term
from symprob.terms.relations import mirrored
from symprob.terms.tree import contains, is_event, subterms


def premises(setting: Setting, atom: Term) -> Iterator[Move]:
    key = setting.key(atom)
    for fact in setting.relations if isinstance(atom, Probability | Symbol) else ():
        if fact.operator == "=":
            solved = isolate(fact, lambda term: isinstance(term, Probability | Symbol) and setting.key(term) == key)
            if solved is not None and key not in map(setting.key, probabilities(solved)):
                cost = 0.4 if solved is fact.right else 0.6 if solved is fact.left else 1
                law = "premise" if probabilities(solved) else "given"
                yield Move(Rewrite(law, (fact,), atom, solved), cost, fact=fact)
        elif fact.operator != "!=":
            yield from _sides(setting, atom, fact)
    for entry in setting.hypotheses.givens if isinstance(atom, Probability) else ():
        if setting.key(entry.left) == key:
            yield Move(Rewrite("stated", (entry,), atom, entry.right), 0.4, fact=setting.hypotheses.givens[entry])
    if isinstance(atom, Probability):
        yield from _null(setting, atom)
        yield from _almost_sure(setting, atom)


def _sides(setting: Setting, atom: Term, fact: Relation) -> Iterator[Move]:
    for way in (fact, mirrored(fact)):
        if isinstance(way.left, Probability) and setting.key(way.left) == setting.key(atom):
            yield Move(Rewrite("premise", (fact,), atom, way.right), 0.5, way.operator, fact=fact)


def rearrangeable(setting: Setting) -> Iterator[tuple[Relation, tuple[Chain, ...]]]:
    """The facts that have no probability alone on a side, each with the lemma that states it, if it needs one."""
    for fact in setting.relations:
        if not any(isinstance(side, Probability) for side in (fact.left, fact.right)) and fact.operator != "!=":
            yield fact, ()
    for claim in (claim for claim in setting.independences if not claim.given and not claim.whether):
        if len(claim.members) == 2 and all(map(is_event, claim.members)):
            # Where one event is part of the other, their independence says that P(A) = P(A) P(B).
            joint, chances = Probability(And(claim.members)), list(map(probability, claim.members))
            if part := next((each for each in chances if setting.node(each) == setting.node(joint)), None):
                writer = Writer(part).becomes(joint, "same-event", part, joint)
                lemma = writer.becomes(multiply(*chances), "independence", SURE, *claim.members).chain()
                yield lemma.conclusion, (lemma,)


def zeros(setting: Setting) -> Iterator[tuple[Relation, Relation | None, tuple[Chain, ...]]]:
    """What is known to have probability 0: the equation that says so, the fact behind it, and the step between."""
    for known in (*setting.supposing, *setting.relations):
        match known:
            case Relation(Probability() as atom, "=", right) if (value := constant(right)) in (0, 1):
                assert isinstance(known, Relation)
                lemmas = (complement_of(atom, given(known)),) if value else ()
                yield lemmas[0].conclusion if lemmas else known, known, lemmas


def _null(setting: Setting, atom: Probability) -> Iterator[Move]:
    for zero, fact, lemmas in zeros(setting):
        assert isinstance(zero.left, Probability)
        if setting.key(zero.left) == setting.key(atom):
            law = "lemma" if lemmas else "supposed" if zero in setting.supposing else "given"
            yield Move(Rewrite(law, (zero,), atom, zero.right), 0.1, lemmas=lemmas, fact=fact)
        elif setting.diagram.implies(setting.node(atom), setting.node(zero.left)):
            yield Move(Rewrite("null", (atom.event, background(atom), zero), atom, ZERO), 0.1, lemmas=lemmas, fact=fact)


def _almost_sure(setting: Setting, atom: Probability) -> Iterator[Move]:
    """In the case that an event has probability 0, its opposite may be given or not."""
    for zero in (each for each in setting.supposing if isinstance(each, Relation) and each.operator == "="):
        assert isinstance(zero.left, Probability)
        sure, parts = negate(zero.left.event), conjuncts(atom.given)
        rest = both(*(part for part in parts if part != sure))
        other = setting.P(atom.event, rest) if sure in parts else setting.P(atom.event, sure, rest)
        yield Move(Rewrite("almost-sure", (atom.event, zero.left.event, rest), atom, other), 0.5)


def _extremes(setting: Setting, term: Term) -> Iterator[Move]:
    """A weighted term is bounded as a whole, so that the same probability inside the `max` stays as it is."""
    factors = term.factors if isinstance(term, Product) else (term,)
    for call in (call for call in subterms(setting.goal, Call) if call.name in ("max", "min")):
        for factor in (factor for factor in factors if factor in call.arguments and call not in factors):
            weights = [other for other in factors if other is not factor]
            rewrite = Rewrite("least-or-greatest", (factor, call, *weights), term, multiply(call, *weights))
            yield Move(rewrite, 0.4, "<=" if call.name == "max" else ">=")


def bounds(setting: Setting, atom: Term) -> Iterator[Move]:
    """A probability lies between 0 and 1, and between those of a smaller and of a larger event."""
    yield from _extremes(setting, atom)
    if not isinstance(atom, Probability):
        return
    event, condition = atom.event, background(atom)
    yield Move(Rewrite("nonnegative", (event, condition), atom, ZERO), 0.8, ">=")
    yield Move(Rewrite("at-most-one", (Relation(atom, "<=", ONE),), atom, ONE), 0.8, "<=")
    if setting.context.evident(positive := Relation(atom, ">", ZERO)):
        yield Move(Rewrite("positive", (positive,), atom, ZERO), 0.9, ">")
    for fact in setting.hypotheses.relations:
        if fact not in setting.relations and fact.operator in ("<", ">") and ONE in (fact.left, fact.right):
            yield from _sides(setting, atom, fact)
    others = [rest for _, rest in subsets(conjuncts(event)) if rest != SURE]
    others += event.parts if isinstance(event, Or) and not contains(event, Run) else ()
    others += [event for other in setting.table for event in (other.event, other.given) if event]
    for other in dict.fromkeys(setting.P(other, condition) for other in others):
        here, there = setting.node(atom), setting.node(other)
        cost = 0.6 if other in setting.table else 1
        if here != there and setting.diagram.implies(here, there):
            yield Move(Rewrite("monotone", (event, other.event, condition), atom, other), cost, "<=")
        elif here != there and setting.diagram.implies(there, here):
            yield Move(Rewrite("monotone", (other.event, event, condition), atom, other), cost, ">=")
