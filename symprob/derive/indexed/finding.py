"""The value of an expression for general n: rewrite it until no unknown probability is left, then simplify."""

from __future__ import annotations

from collections.abc import Sequence

from symprob.algebra.closed import closed_form, size
from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import INFINITY
from symprob.derive.indexed.moves import general_moves
from symprob.derive.prove.cleaning import cleaned
from symprob.derive.prove.fingerprint import Dual
from symprob.derive.prove.halves import half
from symprob.derive.prove.joining import by_algebra, is_algebra
from symprob.derive.prove.prover import MOVERS, Prover
from symprob.derive.prove.search import Search
from symprob.derive.prove.setting import Setting, probabilities
from symprob.derive.prove.states import State
from symprob.derive.writing import Writer
from symprob.kernel.conditions import conditions
from symprob.kernel.context import Rejected
from symprob.kernel.law import find_law
from symprob.kernel.proof import Chain, Proof, Rewrite
from symprob.terms.build import ONE, ZERO
from symprob.terms.nodes import Iterated, Odds, Relation, Span, Statistic, Term
from symprob.terms.tree import random_names, walk

GENERAL_MOVERS = (general_moves, *MOVERS)


class Finding(Search):
    """The gap is closed when each probability that is left is one that the answer may be `in_terms_of`."""

    def __init__(self, setting: Setting, expression: Term, in_terms_of: Sequence[Term]) -> None:
        super().__init__(setting, (expression, ZERO), "=", GENERAL_MOVERS)
        self._kept = {setting.key(atom) for term in in_terms_of for atom in probabilities(term)}

    def _unknown(self, line: Term) -> list[Term]:
        others = [term for term in walk(line) if isinstance(term, Odds | Statistic)]
        return [*others, *(atom for atom in probabilities(line) if self.setting.key(atom) not in self._kept)]

    def closed(self, state: State) -> bool:
        return not self._unknown(state.sides[0])

    def distance(self, state: State, left: Dual, right: Dual) -> float:
        def weight(atom: Term) -> float:
            return min(1.0, min((move.cost for move in self.moves(atom)), default=1))

        return sum(map(weight, self._unknown(state.sides[0])))


def found(prover: Prover, expression: Term, in_terms_of: Sequence[Term] = ()) -> Proof | None:
    assumed = conditions(expression)
    setting = Setting(prover.hypotheses, expression, assumed, (), prover.judge, in_terms_of)
    for state in (end for ends in Finding(setting, expression, in_terms_of).run(prover.effort) for end in ends):
        for together in () if state.splits else (True, False):
            try:
                chain = _finished(setting, half(setting, expression, list(state.path), together))
            except (Rejected, ArithmeticError):
                continue
            proof = Proof((*dict.fromkeys(lemma for use in state.path for lemma in use.move.lemmas), chain))
            unknown = {setting.key(atom) for atom in probabilities(chain.end)}
            allowed = {setting.key(atom) for term in in_terms_of for atom in probabilities(term)}
            if unknown <= allowed and prover.accepts(proof, chain.conclusion, assumed):
                return proof
    return None


def _finished(setting: Setting, chain: Chain) -> Chain:
    writer = Writer(chain.start)
    for step in chain.steps:
        writer.step(step)
    if (shorter := cleaned(setting, writer.line)) != writer.line:
        writer.step(by_algebra(writer.line, shorter))
    writer.rewrite(*(rewrite for term in dict.fromkeys(walk(writer.line)) for rewrite in _worked_out(setting, term)))
    if constant(writer.line) is not None:
        return writer.finish().chain()
    if not random_names(writer.line) and size(shortest := closed_form(writer.line)) < size(writer.line):
        if writer.steps and is_algebra(writer.steps[-1]):
            writer.steps.pop()
            writer.line = writer.chain().end
        writer.step(by_algebra(writer.line, shortest))
    return writer.chain()


def _worked_out(setting: Setting, term: Term) -> list[Rewrite]:
    if not isinstance(term, Iterated) or not isinstance(term.domain, Span) or random_names(term):
        return []
    steady = term.domain.high == INFINITY and term.index not in walk(term.body)
    law = "vanishing" if steady else "series"
    try:
        value = find_law(law).instance(setting.hopeful, term).right
    except Rejected:
        return []
    if steady and not all(setting.holds(Relation(term.body, *bound)) for bound in ((">=", ZERO), ("<", ONE))):
        return []
    return [Rewrite(law, (term,), term, value)]
