"""A plan as chains: the formula a law at a time, then the numbers, with long side work as lemmas."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from symprob.algebra.evaluate import counts
from symprob.derivation.events.equations import BY_SHAPE, SMALL_LAWS, Equation
from symprob.derivation.events.known import Known, Quantity, quantities, spelt_alike
from symprob.derivation.events.plan import Plan
from symprob.derivation.events.shapes import affirmed, restricted, unfolded
from symprob.derivation.writing import Writer
from symprob.kernel.proof import Chain, Rewrite
from symprob.terms.build import IMPOSSIBLE, SURE
from symprob.terms.nodes import And, Count, Not, Odds, Or, Probability, Ratio, Term
from symprob.terms.tree import contains, substitute

WIDEST = 9
"""The quantities in a line, past which a part of it is worked out first."""


class Exposition:
    """`decimals` says whether results are decimals, as for `Writer.finish`."""

    def __init__(self, plan: Plan, decimals: bool | None) -> None:
        self.plan, self.decimals = plan, decimals
        self.equations, self.canonical = plan.search.equations, plan.canonical
        self.chains: dict[Chain, None] = {}
        """The lemmas written so far."""
        self._lemmas: dict[Quantity, Chain | None] = {}
        self._widths: dict[Quantity, int] = {}
        """How many quantities each one's formula has when it is written out."""
        self._fractions: set[Quantity] = set()
        """Those that have a fraction in them when they are written out."""
        self._choose_lemmas()

    def write(self, term: Term, rough: bool = False) -> Writer:
        """From the term to its value, or a `rough` formula. The lemmas that this takes go into `chains`."""
        writer = Writer(term)
        own = self.canonical(term) if isinstance(term, Probability | Odds) else None
        while due := self._due(writer.line, own):
            respelt = [rewrite for written in due if (rewrite := self._respelling(written))]
            writer.rewrite(*respelt or map(self._rewrite, due))
        while rewrites := list(self._values(writer.line)):
            writer.rewrite(*rewrites)
        return writer if rough and quantities(writer.line) else writer.finish(self.decimals)

    def _due(self, line: Term, own: Quantity | None) -> list[Quantity]:
        """The quantities of the line, as they are written, that the next step replaces by their formulas."""
        pending = {}
        for written in quantities(line):
            quantity = self.canonical(written)
            if type(self.plan.ways[quantity]) is Equation and (quantity not in self._lemmas or quantity == own):
                pending[written] = quantity
        if len(pending) <= 1:
            return list(pending)
        # A quantity that another will bring in again waits for it, so that nothing is derived twice.
        later = self._beneath(pending.values())
        now = [written for written, quantity in pending.items() if quantity not in later]
        return [written for written in now if not self._small(pending[written])] or now

    def _beneath(self, tops: Iterable[Quantity]) -> set[Quantity]:
        """What writing these out brings into the line."""
        found: set[Quantity] = set()
        waiting = list(tops)
        while waiting:
            new = set(self.plan.parts[waiting.pop()]) - found
            found |= new
            waiting += new.difference(self._lemmas)
        return found

    def _rewrite(self, written: Quantity) -> Rewrite:
        quantity = self.canonical(written)
        way, formula = self.plan.ways[quantity], self.plan.formulas[quantity]
        assert formula is not None
        if isinstance(way, Known):
            self.chains.update(dict.fromkeys(way.chains))
        respelt: dict[Term, Term] = {}
        for part in quantities(formula):
            if (spelling := self._spelling(part, written)) != part:
                respelt[part] = spelling
        return Rewrite(way.law, way.arguments, written, substitute(formula, respelt) if respelt else formula)

    def _spelling(self, part: Quantity, written: Quantity) -> Quantity:
        """A part of the formula for what is written, in the user's own words where there are any."""
        diagram = self.equations.knowledge.hypotheses.diagram
        canonical, node = self.canonical(part), diagram.node
        if isinstance(way := self.plan.ways[canonical], Known) and way.law in ("", "given"):
            return canonical
        if part.event != written.event and node(part.event) == node(written.event):
            return type(part)(written.event, part.given)
        part = type(part)(affirmed(part.event), part.given)
        if part.given and isinstance(part.event, And | Or | Count) and part.given != written.given:
            # Within a case, the event is written as what is left of it there.
            left = restricted(diagram, part.event, node(part.given))
            part = part if left in (SURE, IMPOSSIBLE) else type(part)(left, part.given)
        return self.equations.ordered(part)

    def _respelling(self, written: Quantity) -> Rewrite | None:
        """The step from the event as it stands to the form that its law works on, if a reader would need it."""
        way = self.plan.ways[self.canonical(written)]
        assert isinstance(way, Equation)
        if way.law not in BY_SHAPE or (way.law in ("addition", "any-of") and counts(written.event)):
            return None
        wanted = self.plan.spelling(way, self.canonical(written))
        wanted = type(wanted)(affirmed(wanted.event), wanted.given)
        if spelt_alike(written, wanted):
            return None
        negated = isinstance(written.event, Not) and isinstance(written.event.event, And | Or)
        law = "de-morgan" if negated and unfolded(written.event) == wanted.event else "same-event"
        return Rewrite(law, (written, wanted), written, wanted)

    def _values(self, line: Term) -> Iterator[Rewrite]:
        for written in dict.fromkeys(quantities(line)):
            quantity = self.canonical(written)
            if quantity in self._lemmas:
                chain = self._lemmas[quantity] or self.write(written).chain()
                self._lemmas[quantity], self.chains[chain] = chain, None
                yield Rewrite("lemma", (chain.conclusion,), written, chain.end)
            elif self.plan.formulas[quantity] is not None:
                yield self._rewrite(written)
        yield from self.equations.knowledge.symbol_values(line, self.chains)

    def _small(self, quantity: Quantity) -> bool:
        """Whether it is a step that a writer takes while putting the numbers in."""
        way = self.plan.ways[quantity]
        return type(way) is Known or (way.law in SMALL_LAWS and all(map(self._ready, self.plan.parts[quantity])))

    def _ready(self, quantity: Quantity) -> bool:
        return quantity in self._lemmas or self._small(quantity)

    def _choose_lemmas(self) -> None:
        """A lemma is what is used in several places, would make a line too wide, or would nest fractions."""
        plan = self.plan
        for quantity, parts in plan.parts.items():
            if not parts:
                self._widths[quantity] = 1
                continue
            fraction = isinstance(plan.formulas[quantity], Ratio)
            # Each `1 - P(A)` takes about the room of two quantities.
            width = self._fit(parts, fraction) + (len(parts) if plan.ways[quantity].law == "any-of" else 0)
            self._widths[quantity] = width
            if fraction or self._fractions.intersection(parts).difference(self._lemmas):
                self._fractions.add(quantity)
            if width > 2 and quantity in plan.shared and not self._small(quantity):
                self._lemmas[quantity] = None
        for term in plan.terms:
            if not isinstance(term, Probability):
                self._fit(list(map(self.canonical, quantities(term))), contains(term, Ratio))

    def _fit(self, parts: list[Quantity], fraction: bool) -> int:
        """Make lemmas of enough of a formula's parts, and return the width that is left."""
        ways, widths = self.plan.ways, self._widths
        long = [part for part in dict.fromkeys(parts) if not self._ready(part)]
        if fraction:
            self._lemmas |= dict.fromkeys(self._fractions.intersection(long))
        width = self._width(parts)
        if width > WIDEST and len(parts) > 1:
            times = Counter(parts)
            for part in sorted(long, key=widths.__getitem__, reverse=True):
                deep = not all(map(self._ready, self.plan.parts[part]))
                if width > WIDEST and part not in self._lemmas and (deep or (widths[part] > 3 and len(long) <= 4)):
                    self._lemmas[part] = None
                    width -= times[part] * (widths[part] - 1)
        if not self._lemmas:
            return width
        # Cases that are worked out alike are shown alike.
        laws = {ways[part].law for part in parts if part in self._lemmas}
        self._lemmas |= {part: None for part in long if ways[part].law in laws and widths[part] > 2}
        return self._width(parts)

    def _width(self, parts: list[Quantity]) -> int:
        return sum([1 if part in self._lemmas else self._widths[part] for part in parts])
