"""What a search found, as chains: the formula a law at a time, then the numbers, with long side work as lemmas."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from functools import cache
from random import Random

from symprob.algebra.evaluate import counts, evaluate
from symprob.algebra.isolate import isolate
from symprob.algebra.tidy import tidy
from symprob.derivation.events.known import Known, Quantity, quantities, spelt_alike
from symprob.derivation.events.search import BY_SHAPE, SMALL_LAWS, Equation, Search
from symprob.derivation.events.shapes import opened
from symprob.derivation.writing import Writer, cited
from symprob.kernel.conditions import conditions
from symprob.kernel.proof import Chain, Rewrite
from symprob.terms.build import number
from symprob.terms.nodes import And, Not, Odds, Or, Probability, Ratio, Symbol, Term
from symprob.terms.tree import children, free_symbols, substitute, walk

WIDEST = 9
"""The quantities in a line, past which a part of it is worked out first."""


class Plan:
    """The part of a search that these terms rest on."""

    def __init__(self, search: Search, *terms: Term) -> None:
        self.search, self.canonical = search, search.equations.canonical
        self.ways: dict[Quantity, Known | Equation] = {}
        self.formulas: dict[Quantity, Term | None] = {}
        """What each quantity is replaced by; None where its equation cannot be solved for it."""
        self.parts: dict[Quantity, list[Quantity]] = {}
        self.chains: dict[Chain, None] = {}
        """The lemmas written so far."""
        self._lemmas: dict[Quantity, Chain | None] = {}
        self._beneath = cache(self._descendants)
        self._terms, self._node = terms, search.equations.knowledge.hypotheses.diagram.node
        for term in terms:
            for quantity in quantities(term):
                self._follow(self.canonical(quantity))

    def _follow(self, quantity: Quantity) -> None:
        """Leaves `parts` with each quantity after those that it rests on."""
        if quantity in self.formulas:
            return
        way = self.ways[quantity] = self.search.way(quantity, self.parts)
        if isinstance(way, Known):
            formula = way.value if way.law else None
        else:
            spelling = next(q for q in quantities(way.relation) if self.canonical(q) == quantity)
            formula = isolate(way.relation, lambda term: term == spelling)
        self.formulas[quantity] = formula
        parts = [self.canonical(part) for part in quantities(formula)] if formula else []
        for part in parts:
            self._follow(part)
        self.parts[quantity] = parts

    @property
    def cost(self) -> float:
        return sum(self.search.costs[self.canonical(q)] for term in self._terms for q in quantities(term))

    def needs(self) -> Iterator[tuple[object, Term | None]]:
        """Each condition that the plan takes, with what to bar if it fails. None is a condition that does fail."""
        for quantity, formula in self.formulas.items():
            way = self.ways[quantity]
            yield from ((quantity, condition) for condition in conditions(quantity))
            if isinstance(way, Known):
                yield from ((way.arguments[0], condition) for condition in way.needs)
            elif formula is None:
                yield (way, quantity), None
            else:
                own = {condition for part in quantities(formula) for condition in conditions(part)}
                yield from (((way, quantity), c) for c in conditions(formula) if c not in own)

    def sample(self, term: Term, shifted: Collection[Term] = ()) -> Fraction | None:
        """The term's value at arbitrary values of the unknowns and symbols: a quick test of what depends on what."""
        values: dict[Term, Fraction] = {}
        draw, known = Random(0), self.search.equations.knowledge.values

        def lookup(atom: Term) -> Fraction:
            atom = self.canonical(atom) if isinstance(atom, Probability) else atom
            if atom not in values:
                formula = known[atom].value if isinstance(atom, Symbol) and atom in known else None
                formula = self.formulas[atom] if isinstance(atom, Probability) else formula
                values[atom] = (
                    value(formula) if formula else Fraction(draw.randrange(1, 10**6) + (atom in shifted), 1_000_003)
                )
            return values[atom]

        def value(formula: Term) -> Fraction:
            # Odds stand for themselves here, and are not the ratio that the evaluator takes them for.
            odds = {q: self.formulas[self.canonical(q)] for q in quantities(formula) if isinstance(q, Odds)}
            put: dict[Term, Term] = {q: number(value(inner)) for q, inner in odds.items() if inner}
            return Fraction(evaluate(substitute(formula, put) if put else formula, lookup))

        try:
            return value(term)
        except ZeroDivisionError:
            return None

    def write(self, term: Term, decimals: bool | None = None, rough: bool = False) -> Writer:
        """From the term to its value. The lemmas that this takes go into `chains`. A `rough` formula is only tidied."""
        if not self._lemmas:
            self._choose_lemmas()
        writer = Writer(term)
        own = self.canonical(term) if isinstance(term, Probability | Odds) else None
        while pending := self._pending(writer.line, own):
            # A quantity that another will bring in again waits for it, so that nothing is derived twice.
            later = {part for quantity in pending.values() for part in self._beneath(quantity)}
            now = {written: quantity for written, quantity in pending.items() if quantity not in later}
            now = {written: quantity for written, quantity in now.items() if not self._small(quantity)} or now
            respelt = [r for written, quantity in now.items() if (r := self._respelling(written, quantity))]
            writer.rewrite(*respelt or (self._rewrite(written, quantity) for written, quantity in now.items()))
        while rewrites := list(self._values(writer.line, decimals)):
            writer.rewrite(*rewrites)
        if not (rough and quantities(writer.line)):
            return writer.finish(decimals)
        return writer.simplify(min(writer.line, tidy(writer.line), key=lambda line: len(quantities(line))))

    def _pending(self, line: Term, own: Quantity | None) -> dict[Quantity, Quantity]:
        found = {written: self.canonical(written) for written in quantities(line)}
        return {
            written: quantity
            for written, quantity in found.items()
            if isinstance(self.ways[quantity], Equation) and (quantity == own or quantity not in self._lemmas)
        }

    def _rewrite(self, written: Quantity, quantity: Quantity) -> Rewrite:
        way, formula = self.ways[quantity], self.formulas[quantity]
        assert formula is not None
        if isinstance(way, Known):
            self.chains |= dict.fromkeys(way.chains)
        spellings: dict[Term, Term] = {}
        for part in quantities(formula):
            known = self.ways[self.canonical(part)]
            if isinstance(known, Known) and known.law in ("", "given"):
                spellings[part] = self.canonical(part)
            elif part.event != written.event and self._node(part.event) == self._node(written.event):
                spellings[part] = type(part)(written.event, part.given)
            elif part.event == Not(written.event) and {*map(type, children(written.event))} == {Not}:
                spellings[part] = type(part)(opened(part.event), part.given)
            else:
                spellings[part] = self.search.equations.ordered(part)
        respelt = {part: spelling for part, spelling in spellings.items() if part != spelling}
        return Rewrite(way.law, way.arguments, written, substitute(formula, respelt) if respelt else formula)

    def _respelling(self, written: Quantity, quantity: Quantity) -> Rewrite | None:
        """The step from the event as it stands to the form that its law works on, if a reader would need it."""
        way = self.ways[quantity]
        assert isinstance(way, Equation)
        wanted = next(q for q in quantities(way.relation) if self.canonical(q) == quantity)
        listed = way.law in ("addition", "any-of") and counts(written.event)
        if way.law not in BY_SHAPE or spelt_alike(written, wanted) or listed:
            return None
        negated = isinstance(written.event, Not) and isinstance(written.event.event, And | Or)
        law = "de-morgan" if negated and opened(written.event) == wanted.event else "same-event"
        return Rewrite(law, (written, wanted), written, wanted)

    def _values(self, line: Term, decimals: bool | None) -> Iterator[Rewrite]:
        for written in quantities(line):
            quantity = self.canonical(written)
            if quantity in self._lemmas:
                chain = self._lemmas[quantity] or self.write(written, decimals).chain()
                self._lemmas[quantity], self.chains[chain] = chain, None
                yield Rewrite("lemma", cited(chain).arguments, written, chain.end)
            elif self.formulas[quantity] is not None:
                yield self._rewrite(written, quantity)
        yield from ties(line, self.search.equations.knowledge.values, self.chains)

    def _small(self, quantity: Quantity) -> bool:
        """Whether it is a step that a writer takes while putting the numbers in."""
        way = self.ways[quantity]
        return isinstance(way, Known) or (way.law in SMALL_LAWS and all(map(self._ready, self.parts[quantity])))

    def _ready(self, quantity: Quantity) -> bool:
        return quantity in self._lemmas or self._small(quantity)

    def _descendants(self, quantity: Quantity) -> frozenset[Quantity]:
        parts = self.parts[quantity]
        return frozenset(parts).union(*(self._beneath(part) for part in parts if part not in self._lemmas))

    def _choose_lemmas(self) -> None:
        """A lemma is what is used in several places, would make a line too wide, or would nest fractions."""
        uses = Counter(part for parts in self.parts.values() for part in set(parts))
        widths: dict[Quantity, int] = {}
        fractions: set[Quantity] = set()

        def fit(parts: list[Quantity], fraction: bool) -> int:
            long = [part for part in dict.fromkeys(parts) if not self._ready(part)]
            self._lemmas |= {part: None for part in long if fraction and part in fractions}
            for part in sorted(long, key=widths.__getitem__, reverse=True):
                width = sum(1 if each in self._lemmas else widths[each] for each in parts)
                deep = not all(map(self._ready, self.parts[part]))
                if width > WIDEST and len(parts) > 1 and (deep or (widths[part] > 3 and len(long) <= 4)):
                    self._lemmas[part] = None
            # Cases that are worked out alike are shown alike.
            laws = {self.ways[part].law for part in parts if part in self._lemmas}
            self._lemmas |= {p: None for p in long if self.ways[p].law in laws and widths[p] > 2}
            return sum(1 if part in self._lemmas else widths[part] for part in parts)

        for quantity, parts in self.parts.items():
            fraction = isinstance(self.formulas[quantity], Ratio) and bool(parts)
            widths[quantity] = max(1, fit(parts, fraction)) + len(parts) * (self.ways[quantity].law == "any-of")
            if fraction or any(part in fractions and part not in self._lemmas for part in parts):
                fractions.add(quantity)
            if uses[quantity] > 1 and widths[quantity] > 2 and not self._small(quantity):
                self._lemmas[quantity] = None
        for term in self._terms:
            if not isinstance(term, Probability):
                fit([self.canonical(q) for q in quantities(term)], any(isinstance(t, Ratio) for t in walk(term)))


def ties(line: Term, values: Mapping[Term, Known], chains: dict[Chain, None]) -> Iterator[Rewrite]:
    """The values of the symbols that the facts fix."""
    if any(isinstance(quantity, Symbol) for quantity in values):
        for symbol in sorted(free_symbols(line) & values.keys(), key=lambda symbol: symbol.name):
            known = values[symbol]
            chains |= dict.fromkeys(known.chains)
            yield Rewrite(known.law, known.arguments, symbol, known.value)
