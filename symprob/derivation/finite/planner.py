"""A way to each quantity's value: textbook moves where they are few, and elimination otherwise."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from symprob.algebra.evaluate import NotRational, constant
from symprob.algebra.ordering import elimination_order
from symprob.algebra.tables import Pool
from symprob.derivation.writing import cited
from symprob.kernel.conditions import conditions, is_pointwise, possible, possible_event
from symprob.kernel.context import Context, Rejected
from symprob.kernel.finite.samples import table_of
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.law import find_law
from symprob.kernel.laws.networks import factors_for, read_off, summed_out
from symprob.kernel.laws.variables import is_number
from symprob.kernel.proof import Chain, Rewrite, Step
from symprob.terms.build import SURE, ZERO, both, conjuncts, negate, number
from symprob.terms.clock import seconds_left
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    Call,
    Do,
    Iterated,
    Label,
    Odds,
    Probability,
    Ratio,
    Record,
    Relation,
    Span,
    Statistic,
    Term,
    Values,
    Weights,
)
from symprob.terms.tree import children, contains, is_event, random_names, substitute

FEW_OUTCOMES = 1000
"""Elimination is surely cheap for a question with no more."""
FEW_NODES = 10
"""In a larger network, only the shortest derivations are written out."""
MOST_TRIED, FEW_TRIED = 150, 12
SHORT, MUCH_SHORTER = 3, 0.7
"""A later move is tried if the first leads to more steps than the one, and wins if it takes this share of them."""
MOST_STEPS = 20
"""A textbook derivation with more moves than this gives way to elimination."""


class Move(Record, frozen=True):
    """One rewrite of a quantity, after the chains that it `needs`. `below` has the quantities that it leads to."""

    rewrite: Rewrite
    needs: tuple[Chain, ...] = ()
    height: int = 0
    below: frozenset[Term] = frozenset()


class Try(Record, frozen=True):
    """A candidate move. The quantities that it leaves may be found by any means if it is `lenient`.

    It is weighed against a long derivation that was found before it, unless it is a `last_resort`.
    """

    rewrite: Rewrite | None
    needs: tuple[Chain, ...] = ()
    lenient: bool = False
    last_resort: bool = False


def atoms(term: Term) -> list[Term]:
    """The outermost quantities in a line that are not yet numbers."""
    match term:
        case Probability() | Odds() | Statistic() | Call("argmin" | "argmax"):
            return [term]
        case Iterated(_, _, _, domain) if not isinstance(domain, Span) or random_names(term):
            return [term]
        case Weights(_, weights):
            return list(dict.fromkeys(atom for weight in weights for atom in atoms(weight)))
    return list(dict.fromkeys(atom for child in children(term) for atom in atoms(child)))


def in_final_form(term: Term) -> Term:
    """A number in lowest terms, a formula in book form, or a distribution of these."""
    if isinstance(term, Weights):
        return Weights(term.values, tuple(map(in_final_form, term.weights)))
    if (value := constant(term)) is not None:
        return number(value)
    if isinstance(term, Label | Values) or is_event(term) or random_names(term):
        return term
    from symprob.algebra.closed import closed_form

    return closed_form(term)


def under_interventions(condition: Term) -> Term:
    """An intervention has no probability: what P(A, do(X)) > 0 asks is that P(A | do(X)) > 0."""
    events = conjuncts(possible_event(condition))
    done = [event for event in events if isinstance(event, Do)]
    seen = [event for event in events if not isinstance(event, Do)]
    return Relation(Probability(both(*seen), both(*done)), ">", ZERO) if done else condition


class Planner:
    """`moves` proposes; `holds` judges a statement about symbols; `borrow` has another engine find a probability."""

    def __init__(
        self,
        hypotheses: Hypotheses,
        moves: Callable[[Planner, Term], Iterator[Try]],
        holds: Callable[[Term], bool],
    ) -> None:
        self.hypotheses, self.structure = hypotheses, hypotheses.factorisation.structure
        self._candidates, self.holds = moves, holds
        self.borrow: Callable[[Term], Sequence[Chain]] = lambda _: ()
        self.lemma: Callable[[Term], Sequence[Chain]] = lambda _: ()
        """Sets a planned quantity's derivation down, after those that it cites."""
        self.ties: dict[Term, Sequence[Chain]] = {}
        """The derivation of each symbol that the facts fix, or give in terms of others."""
        self.asked: set[Term] = set()
        self.moves: dict[Term, Move] = {}
        self._eliminated: dict[Term, Move | None] = {}
        self._values: dict[Term, Term] = {}
        self._failed: set[Term] = set()
        self._tried = 0
        self._large = any(len(network.nodes) > FEW_NODES for network in hypotheses.networks)
        self._searching = False
        """Whatever is looked for on the way to a probability comes out of that search's allowance."""

    @cached_property
    def context(self) -> Context:
        return Context(self.hypotheses, (), lambda _: False)

    def by(self, target: Term, law: str, *arguments: Term) -> Rewrite | None:
        """The law's instance, if it applies and is about the target."""
        with suppress(Rejected, NotRational):
            instance = find_law(law).instance(self.context, *arguments)
            with suppress(GaveUp):
                if self.hypotheses.same(instance.left, target):
                    return Rewrite(law, arguments, target, instance.right)
        return None

    def by_lemmas(self, target: Term, law: str, *terms: Term) -> Try:
        """A law about the target that cites the value of each of the terms."""
        if not all(self.solve(atom) for term in terms for atom in atoms(term)):
            return Try(None)
        derived = [self.lemma(term) for term in terms]
        self.context.lemmas.update(conclusions := [chains[-1].conclusion for chains in derived])
        return Try(self.by(target, law, target, *conclusions), tuple(chain for chains in derived for chain in chains))

    def solve(self, atom: Term) -> Move | None:
        """By the best means that serves."""
        if atom in self.moves:
            return self.moves[atom]
        move = self.textbook(atom) if self._searching else self._search_afresh(atom)
        if move is None or self._length(move) > (SHORT if self._large else MOST_STEPS):
            move = self._enumeration(atom) or self.elimination(atom) or move
        if move is None and isinstance(atom, Probability) and (chains := self.borrow(atom)):
            move = Move(cited(chains[-1]), tuple(chains))
        if move:
            self.moves[atom] = move
        return move

    def start_with(self, law: str, quantity: Probability) -> bool:
        """Make Bayes' theorem or the definition the quantity's first move, if that leads to its value."""
        rewrite = self.by(quantity, law, quantity.event, both(quantity.given), SURE)
        if move := rewrite and self._completed(Try(rewrite, lenient=True), rewrite):
            self.moves[quantity] = move
        return bool(move)

    def _search_afresh(self, atom: Term) -> Move | None:
        """With an allowance of its own. In a large network, that is small for an effect that the rows give."""
        outer = self._failed, self._tried
        self._failed, self._tried = set(), MOST_TRIED - FEW_TRIED if self._large and self._has_rows(atom) else 0
        try:
            return self.textbook(atom)
        finally:
            (self._failed, self._tried), self._searching = outer, False

    def _has_rows(self, atom: Term) -> bool:
        with suppress(NotRational, GaveUp):
            if isinstance(atom, Probability) and contains(atom, Do):
                return bool(factors_for(self.hypotheses, atom))
        return False

    def textbook(self, atom: Term) -> Move | None:
        if atom in self.moves or atom in self._failed or self._tried > MOST_TRIED:
            return self.moves.get(atom)
        seconds_left()
        self._tried += 1
        self._failed.add(atom)  # so that it is not used to derive itself
        best, searching = None, self._searching
        self._searching |= isinstance(atom, Probability)
        for attempt in self._candidates(self, atom):
            if self._tried > MOST_TRIED and self._searching:
                break
            if not attempt.rewrite or (best and (attempt.last_resort or attempt.lenient)):
                continue
            move = self._completed(attempt, attempt.rewrite)
            if move and (best is None or self._length(move) < MUCH_SHORTER * self._length(best)):
                best = move
                if self._length(best) <= SHORT or attempt.lenient or self._tried > MOST_TRIED / 3:
                    break
        self._searching = searching
        return best and self.moves.setdefault(atom, best)

    def _length(self, move: Move) -> int:
        """The moves that it takes, besides looking numbers up."""
        return 1 + sum(self.moves[each].height > 0 for each in move.below)

    def _completed(self, attempt: Try, rewrite: Rewrite) -> Move | None:
        granted = conditions(rewrite.target)
        inner = atoms(rewrite.replacement)
        needed = [c for c in conditions(rewrite.replacement) if c not in granted and not self._implied(c, granted)]
        if rewrite.target in inner or not all(self.established(c) for c in needed if possible_event(c)):
            return None
        if any(isinstance(c, Relation) and constant(c.left) is not None and not self.holds(c) for c in needed):
            return None
        found = []
        for each in inner:
            if not (move := self.solve(each) if attempt.lenient else self.textbook(each)):
                return None
            found.append(move)
        below = frozenset(inner).union(*(move.below for move in found))
        if rewrite.target in below:
            return None
        return Move(rewrite, attempt.needs, 1 + max((move.height for move in found), default=-1), below)

    @staticmethod
    def _implied(condition: Term, granted: Iterable[Term]) -> bool:
        """Part of a possible event is possible."""
        event = possible_event(condition)
        wider = filter(None, map(possible_event, granted))
        return event is not None and any(set(conjuncts(event)) <= set(conjuncts(other)) for other in wider)

    def _enumeration(self, atom: Term) -> Move | None:
        """In a small network, the branches above and below the bar say more than a summary of tables would."""
        if not isinstance(atom, Probability) or not atom.given or self._large or len(random_names(atom)) > FEW_NODES:
            return None
        parts = Probability(both(atom.event, atom.given)), Probability(atom.given)
        sums = [found for part in parts if (found := self.by(part, "branches", part))]
        if len(sums) < len(parts) or not constant(sums[1].replacement):
            return None
        self.moves |= {found.target: Move(found) for found in sums}
        quotient = Rewrite("definition", (atom.event, atom.given, SURE), atom, Ratio(*parts))
        return Move(quotient, (), 1, frozenset(parts))

    def elimination(self, atom: Term) -> Move | None:
        if atom not in self._eliminated:
            self._eliminated[atom] = None
            distribution = isinstance(atom, Statistic) and (atom.name, len(atom.arguments)) == ("distribution", 1)
            if is_number(atom) and (isinstance(atom, Probability) or (isinstance(atom, Statistic) and distribution)):
                try:
                    self._eliminated[atom] = self._eliminate(atom)
                except GaveUp:
                    del self._eliminated[atom]
                    raise
                except (NotRational, ZeroDivisionError):
                    pass
        return self._eliminated[atom]

    def _eliminate(self, atom: Probability | Statistic) -> Move:
        factors = factors_for(self.hypotheses, atom)
        pool, lemmas = Pool(factors.tables), []
        for name in elimination_order(factors.tables, factors.kept):
            step = pool.take(name)
            pool.put(table := summed_out(self.hypotheses, step))
            lemmas.append(Chain(step, (Step(table, (Rewrite("sum-out", (step,), step, table),)),)))
        value = read_off(self.hypotheses, atom, list(pool.tables.values()))
        cites = (Relation(lemma.start, "=", lemma.end) for lemma in lemmas)
        return Move(Rewrite("elimination", (atom, *cites), atom, value), tuple(lemmas))

    def value(self, term: Term) -> Term | None:
        """With no thought for the proof. Raises ZeroDivisionError if it divides by 0."""
        values = {atom: self._value(atom) for atom in atoms(term)}
        known = {atom: value for atom, value in values.items() if value is not None}
        if len(known) < len(values):
            return None
        ties = {symbol: chains[-1].end for symbol, chains in self.ties.items()}
        return in_final_form(substitute(substitute(term, known), ties) if ties else substitute(term, known))

    def _value(self, atom: Term) -> Term | None:
        if atom not in self._values:
            quick = atom not in self.moves and isinstance(atom, Probability) and not table_of(self.hypotheses, atom)
            quick = quick and self.structure.outcomes(random_names(atom)) <= FEW_OUTCOMES
            move = (self.elimination(atom) if quick else None) or self.solve(atom)
            if move is None or (value := self.value(move.rewrite.replacement)) is None:
                return None
            self._values[atom] = value
        return self._values[atom]

    def established(self, condition: Term) -> bool:
        """Whether a condition is known to hold in every model."""
        if is_pointwise(condition):
            return self.null(negate(condition))
        if condition in self.hypotheses.conditions:
            return True
        events = conjuncts(possible_event(condition))
        if events and all(isinstance(event, Do) for event in events):
            return True
        if not isinstance(condition := under_interventions(condition), Relation):
            return False
        left, right = self.value(condition.left), self.value(condition.right)
        return left is not None and right is not None and self.holds(Relation(left, condition.operator, right))

    def possible(self, event: Term) -> bool:
        return event == SURE or self.established(possible(event))

    def null(self, event: Term) -> bool:
        return self.value(Probability(event)) == ZERO
