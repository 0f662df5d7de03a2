"""The quantities whose values can be written down at once."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from itertools import islice

from symprob.algebra.evaluate import constant
from symprob.algebra.tidy import tidy
from symprob.derivation.events.shapes import affirmed
from symprob.derivation.writing import Writer
from symprob.kernel.finite.expanding import expanded
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.proof import Chain, Rewrite
from symprob.terms.build import ONE, SURE, ZERO, conjuncts, negate, subtract
from symprob.terms.nodes import Named, Odds, Probability, Record, Relation, Statistic, Symbol, Term, Variable
from symprob.terms.tree import children, contains, free_symbols, remembered

Quantity = Probability | Odds
MOST_ZEROS = 32
"""Beyond so many events of probability 0, only the event itself is looked for, and not its parts."""


class Known(Record, frozen=True):
    """A value, and the law that gives it. With no law, the quantity is left as it is: an unknown that has a name.

    `chains` must stand in any proof that uses it, and `needs` must hold.
    """

    value: Term
    law: str = ""
    arguments: tuple[Term, ...] = ()
    chains: tuple[Chain, ...] = ()
    needs: tuple[Term, ...] = ()


@remembered
def quantities(term: Term) -> tuple[Quantity, ...]:
    """In the order written, with repeats."""
    if isinstance(term, Probability | Odds):
        return (term,)
    if not contains(term, Probability, Odds):
        return ()
    inside = (term.definition,) if isinstance(term, Named) else () if isinstance(term, Statistic) else children(term)
    return tuple([quantity for child in inside for quantity in quantities(child)])


def unsettled(term: Term) -> bool:
    """Whether the term's value depends on the model."""
    return contains(term, Probability, Odds, Statistic, Variable)


def in_probabilities(hypotheses: Hypotheses, term: Term) -> Writer:
    """From means, variances and sums over values to plain probabilities."""
    writer = Writer(term)
    if hypotheses.diagram.domains and (plain := expanded(hypotheses, term)) != term:
        writer.becomes(plain, "each-value", term)
    return writer


def spelt_alike(a: Quantity, b: Quantity) -> bool:
    """Whether they differ only in order, or in a name for a condition."""
    given = set(conjuncts(a.given)) == set(conjuncts(b.given)) or isinstance(a.given, Named)
    return given and set(conjuncts(a.event)) == set(conjuncts(b.event))


def complement_of(quantity: Probability, value: Rewrite) -> Chain:
    """`P(not A) = 1 - P(A) = 1 - 1 = 0`, from the step that gives P(A) its value."""
    other = Probability(affirmed(negate(quantity.event)), quantity.given)
    writer = Writer(other).becomes(subtract(ONE, quantity), "complement", other.event, other.given or SURE)
    return writer.rewrite(value).simplify(tidy(writer.line)).chain()


class Knowledge:
    """Quantities are held by their canonical spelling, which for a given one is the user's."""

    def __init__(self, hypotheses: Hypotheses) -> None:
        self.hypotheses, self.space = hypotheses, hypotheses.space
        self.values: dict[Term, Known] = {}
        self.links: list[Relation] = []
        """The equations among the facts that give no single value."""
        self.zeros: dict[int, tuple[Relation, tuple[Chain, ...]]] = {}
        """Outcomes of probability 0, each with the statement of that and its derivation."""
        self._alike: dict[tuple[int, int], Probability] = {}
        self.stated = list(dict.fromkeys(q for fact in hypotheses.relations for q in quantities(fact)))
        for quantity in self.stated:
            hypotheses.canonical(quantity)
        self.stated += [q for fact in hypotheses.givens for q in quantities(fact.left)]
        for fact in hypotheses.relations:
            if fact.operator != "=":
                continue
            side, value = (fact.right, fact.left) if unsettled(fact.right) else (fact.left, fact.right)
            simple = isinstance(side, Probability | Odds) and not unsettled(value)
            if isinstance(side, Symbol):
                simple = free_symbols(value).isdisjoint([side, *self.values])
            if simple and hypotheses.canonical(side) not in self.values:
                self.learn(side, Known(value, "given", (fact,)))
            else:
                self.links.append(fact)
        for fact in hypotheses.givens:
            if hypotheses.canonical(fact.left) not in self.values:
                self.learn(fact.left, Known(fact.right, "stated", (fact,)))

    def copy(self) -> Knowledge:
        twin = copy(self)
        twin.values, twin.zeros, twin._alike = dict(self.values), dict(self.zeros), dict(self._alike)
        twin.stated = list(self.stated)
        return twin

    def learn(self, quantity: Term, known: Known) -> None:
        self.values[self.hypotheses.canonical(quantity)] = known
        if not isinstance(quantity, Probability):
            return
        if self.hypotheses.exclusions:
            self._alike.setdefault(self._outcomes(quantity), quantity)
        premise = known.arguments[0] if known.law in ("given", "lemma") and not known.needs else None
        if isinstance(premise, Relation) and premise.left == quantity and (value := constant(known.value)) in (0, 1):
            chains = known.chains
            if value == 1:
                chains += (complement_of(quantity, Rewrite(known.law, (premise,), quantity, premise.right)),)
                premise = chains[-1].conclusion
            assert isinstance(premise.left, Probability)
            self.zeros.setdefault(self._outcomes(premise.left)[0], (premise, chains))

    def learn_proof(self, chains: tuple[Chain, ...], needs: tuple[Term, ...] = ()) -> None:
        """The last chain gives its start a value."""
        last = chains[-1]
        self.learn(last.start, Known(last.end, "lemma", (last.conclusion,), chains, needs))

    def lookup(self, quantity: Term) -> Known | None:
        """The quantity must be canonical."""
        if (known := self.values.get(quantity)) or not isinstance(quantity, Probability):
            return known
        arguments = (quantity.event, quantity.given or SURE)
        inside, condition = self._outcomes(quantity)
        if inside in (0, condition):
            return Known(ONE, "certain", arguments) if inside else Known(ZERO, "impossible", arguments)
        if zero := self._null(inside):
            premise, chains = zero
            return Known(ZERO, "null", (*arguments, premise), chains)
        return None

    def symbol_values(self, line: Term, chains: dict[Chain, None]) -> Iterator[Rewrite]:
        """For the symbols of the line that the facts fix. The lemmas that this takes go into `chains`."""
        if fixed := free_symbols(line) & self.values.keys():
            for symbol in sorted(fixed, key=lambda symbol: symbol.name):
                known = self.values[symbol]
                chains |= dict.fromkeys(known.chains)
                yield Rewrite(known.law, known.arguments, symbol, known.value)

    def is_null(self, event: Term, given: Term | None) -> bool:
        """Whether the two together are known to have probability 0."""
        return bool(self.zeros) and self._null(self.space.outcomes(event, given)) is not None

    def alike(self, quantity: Probability) -> Probability | None:
        """A quantity with a value that differs from this one only in outcomes that the facts exclude."""
        return self._alike.get(self._outcomes(quantity)) if self._alike else None

    def _null(self, node: int) -> tuple[Relation, tuple[Chain, ...]] | None:
        wider = (null for null in islice(self.zeros, MOST_ZEROS) if self.space.implies(node, null))
        return self.zeros.get(next(wider, node)) if self.zeros else None

    def _outcomes(self, quantity: Probability) -> tuple[int, int]:
        return self.space.outcomes(quantity.event, quantity.given), self.space.outcomes(quantity.given)
