"""The value of an expression for general n: rewrite it until no unknown probability is left, then simplify."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from symprob.algebra.closed import closed_form, size
from symprob.algebra.evaluate import constant
from symprob.decide.models import Models
from symprob.derivation.indexed.conditions import concrete_facts, is_general
from symprob.derivation.indexed.moves import general_moves
from symprob.derivation.prove.cleaning import cleaned
from symprob.derivation.prove.fingerprint import Dual
from symprob.derivation.prove.joining import by_algebra, is_algebra
from symprob.derivation.prove.prover import MOVERS, Prover
from symprob.derivation.prove.search import Search
from symprob.derivation.prove.setting import Move, Setting, probabilities
from symprob.derivation.prove.states import State, spellings
from symprob.derivation.writing import Writer
from symprob.kernel.conditions import conditions
from symprob.kernel.context import Context, Rejected
from symprob.kernel.convergence import summable
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.indexed.runs import member, positions
from symprob.kernel.law import instance_of
from symprob.kernel.proof import Chain, Proof, Rewrite
from symprob.kernel.ranges import at, span_of
from symprob.terms.build import INFINITY, ONE, ZERO
from symprob.terms.nodes import Call, Iterated, Name, Odds, Power, Relation, Run, Span, Statistic, Sum, Symbol, Term
from symprob.terms.statements import ForEach
from symprob.terms.tree import children, contains, free_symbols, random_names, subterms, walk

GENERAL_MOVERS = (general_moves, *MOVERS)
PHASES = {
    "independence-n": 1,
    "independent-members": 1,
    "independence-in-case": 1,
    "count-the-rest": 0,
    "complement": 2,
    "binomial-n": 3,
} | dict.fromkeys(("given", "stated", "each", "each-drawn", "each-moment", "certain", "impossible"), 3)


class Finding(Search):
    """The gap is closed when each probability that is left is one that the answer may be `in_terms_of`."""

    def __init__(self, setting: Setting, expression: Term, in_terms_of: Sequence[Term]) -> None:
        super().__init__(setting, (expression, ZERO), "=", GENERAL_MOVERS)
        self._wanted = [atom for term in in_terms_of for atom in probabilities(term)]

    def _unknown(self, line: Term) -> list[Term]:
        others = subterms(line, Odds, Statistic)
        return [*others, *(atom for atom in probabilities(line) if not self._is_wanted(atom))]

    def _is_wanted(self, atom: Term) -> bool:
        """`P(B_i)` stands for the probability of any member."""
        forms = [
            at(wanted, index, position)
            for wanted in self._wanted
            for index in _placeholders(self.setting.hypotheses, wanted)
            for position in positions(atom)
        ]
        return self.setting.key(atom) in map(self.setting.key, (*self._wanted, *forms))

    def closed(self, state: State) -> bool:
        return not self._unknown(state.sides[0])

    def distance(self, state: State, left: Dual, right: Dual) -> float:
        def weight(atom: Term) -> float:
            return min(1.0, min((move.cost for move in self.moves(atom)), default=1))

        return sum(map(weight, self._unknown(state.sides[0])))


def found(prover: Prover, expression: Term, in_terms_of: Sequence[Term] = ()) -> Proof | None:
    """The answer may be provided that indices are in range, and that the quantities that it is in terms of exist."""
    assumed = [*conditions(expression), *(c for term in in_terms_of for c in _for_all_members(prover.hypotheses, term))]
    ranges = list(_in_range(prover.hypotheses, expression))

    def judge(statement: Term, granted: Sequence[Term]) -> bool | None:
        return _may_be_provided(statement) or prover.judge(statement, granted)

    setting = Setting(prover.hypotheses, expression, [*assumed, *ranges], (), judge, in_terms_of)
    search = Finding(setting, expression, in_terms_of)
    for end in (end for ends in search.run(prover.effort) for end in ends if not end.splits):
        chain = _finished(setting, _in_phases(setting, expression, [use.move for use in end.path]))
        proof = Proof((*dict.fromkeys(lemma for use in end.path for lemma in use.move.lemmas), chain))
        needed = prover.needs(proof, chain.conclusion, [*assumed, *ranges])
        closed = search.closed(State((chain.end, ZERO)))
        if closed and needed is not None and _can_be_met(prover.hypotheses, [*needed, *ranges]):
            return proof if _has_a_value(setting, chain.end) else None
    return None


def _has_a_value(setting: Setting, line: Term) -> bool:
    """An endless sum is no answer if it may not converge, unless it is then ∞; nor is ∞ - ∞."""
    if any(INFINITY in children(part) for part in walk(line) if not isinstance(part, Span | Name)):
        return False
    context = Context(setting.hypotheses, setting.assumed, setting.holds)
    try:
        summable(context, line)
    except Rejected:
        return False
    return not context.open


def _in_range(hypotheses: Hypotheses, expression: Term) -> Iterator[Term]:
    """To ask about `B_k` of a partition is to mean one of its cases."""
    runs = (run for claim in hypotheses.exclusions for run in children(claim) if isinstance(run, Run))
    for run, index in product(runs, _placeholders(hypotheses, expression)):
        if member(run, index) in walk(expression) and index not in walk(run):
            yield Relation(span_of(run).low, "<=", index)
            yield from [Relation(index, "<=", span_of(run).high)] * (span_of(run).high != INFINITY)


def _placeholders(hypotheses: Hypotheses, term: Term) -> set[Symbol]:
    """The indices that no written fact says anything of."""
    return free_symbols(term).difference(*(free_symbols(f.statement) for f in hypotheses.facts if not f.implied))


def _for_all_members(hypotheses: Hypotheses, term: Term) -> Iterator[Term]:
    runs = [run for claim in hypotheses.claims for run in walk(claim) if isinstance(run, Run)]
    for condition in conditions(term):
        for run, index in product(runs, _placeholders(hypotheses, term)):
            if member(run, index) in walk(condition) and index in free_symbols(condition):
                condition = ForEach(condition, index, span_of(run))
        yield condition


def _can_be_met(hypotheses: Hypotheses, needed: Sequence[Term]) -> bool:
    plain = all(isinstance(each, Relation) and not random_names(each) and not is_general(each) for each in needed)
    return not needed or (plain and Models(Hypotheses(concrete_facts(hypotheses))).satisfiable(needed))


def _may_be_provided(condition: Term) -> bool:
    """That a divisor such as `1 - a + b` is not 0."""
    match condition:
        case Relation(Sum() as divisor, "!=", _):
            return not (random_names(divisor) or contains(divisor, Iterated, Power) or is_general(divisor))
    return False


def _in_phases(setting: Setting, expression: Term, moves: Sequence[Move]) -> Chain:
    """Formulas first and numbers last, in whatever order the moves were found."""
    writer = Writer(expression)
    for _ in range(2 * len(moves)):
        due: dict[Term, Rewrite] = {}
        for rewrite in (move.rewrite for move in moves):
            for target in spellings(setting, writer.line, rewrite.target):
                due.setdefault(target, replace(rewrite, target=target))
        if due:
            first = min(due.values(), key=lambda rewrite: PHASES.get(rewrite.law, 0))
            writer.rewrite(*(r for r in due.values() if PHASES.get(r.law, r.law) == PHASES.get(first.law, first.law)))
        elif probabilities(writer.line) and (shorter := cleaned(setting, writer.line)) != writer.line:
            writer.step(by_algebra(writer.line, shorter))
    return writer.chain()


def _finished(setting: Setting, chain: Chain) -> Chain:
    writer = Writer(chain.start)
    for step in chain.steps:
        writer.step(step)
    writer.rewrite(*(rewrite for term in dict.fromkeys(walk(writer.line)) for rewrite in _worked_out(setting, term)))
    if (shorter := cleaned(setting, writer.line)) != writer.line:
        writer.step(by_algebra(writer.line, shorter))
    if constant(writer.line) is not None:
        return writer.finish().chain()
    if not random_names(writer.line) and size(shortest := _shortest(writer.line)) < size(writer.line):
        if writer.steps and is_algebra(writer.steps[-1]):
            writer.steps.pop()
            writer.line = writer.chain().end
        writer.step(by_algebra(writer.line, shortest))
    return writer.chain()


def _shortest(formula: Term) -> Term:
    if sum(call.name == "binomial" for call in subterms(formula, Call)) < 2:
        return closed_form(formula)
    from symprob.algebra.series import with_binomials_cancelled

    return min(closed_form(formula), with_binomials_cancelled(formula), key=size)


def _worked_out(setting: Setting, term: Term) -> list[Rewrite]:
    if not isinstance(term, Iterated) or not isinstance(term.domain, Span) or random_names(term):
        return []
    steady = term.index not in walk(term.body)
    if steady and term.domain.high != INFINITY:
        return []
    steady &= term.operator == "prod"
    law = "vanishing" if steady else "series"
    if not (instance := instance_of(setting.hopeful, law, term)):
        return []
    if steady and not all(setting.holds(Relation(term.body, *bound)) for bound in ((">=", ZERO), ("<", ONE))):
        return []
    return [Rewrite(law, (term,), term, instance.right)]
