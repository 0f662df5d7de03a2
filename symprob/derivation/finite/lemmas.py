"""Setting a plan down as chains: formula, numbers, result, with what is too wide for a line as a lemma above."""

from __future__ import annotations

from collections.abc import Iterable

from symprob.algebra.evaluate import constant
from symprob.derivation.finite.planner import Planner, atoms, in_final_form
from symprob.derivation.writing import Writer, cited
from symprob.kernel.proof import Chain, Rewrite
from symprob.terms.nodes import Call, If, Iterated, Label, Term, Values, Weights
from symprob.terms.numbers import MOST_PLACES, in_decimals, spelt
from symprob.terms.spelling import plain
from symprob.terms.tree import free_symbols, is_event, substitute, walk

WIDE, WIDEST = 105, 150
"""The characters on a line, and on the last line before the numbers go in."""
MOST_FORMULAS = 3
SHORTENING = ("irrelevance", "screening-off", "same-event")


def distinct(chains: Iterable[Chain]) -> tuple[Chain, ...]:
    """The first chain for each conclusion: a later one may cite what comes between the two."""
    first: dict[Term, Chain] = {}
    for chain in chains:
        first.setdefault(chain.conclusion, chain)
    return tuple(first.values())


class Setter:
    """A quantity that has had a chain of its own is cited from then on."""

    def __init__(self, planner: Planner) -> None:
        self.planner = planner
        self._chains: dict[Term, tuple[Chain, ...]] = {}
        planner.lemma = self.chains

    def chains(self, term: Term) -> tuple[Chain, ...]:
        """The term's chain, after all that it cites. Each quantity in the term must have been solved."""
        if term not in self._chains:
            self._chains[term] = self._set(term)
        return self._chains[term]

    def _set(self, term: Term) -> tuple[Chain, ...]:
        moves, writer = self.planner.moves, Writer(term)
        if term in moves and moves[term].rewrite.law == "lemma":
            return moves[term].needs
        needs: list[Chain] = []
        while pending := [atom for atom in atoms(writer.line) if atom not in self._chains and moves[atom].height]:
            now = [atom for atom in pending if moves[atom].rewrite.law in SHORTENING]
            if not now:
                tallest = max(moves[atom].height for atom in pending)
                now = [atom for atom in pending if moves[atom].height == tallest]
                if not self._fits(writer, now):
                    for atom in (*self._shared(now, pending), *now):
                        self.chains(atom)
                    continue
            writer.rewrite(*(moves[atom].rewrite for atom in now))
            needs += [chain for atom in now for chain in moves[atom].needs]
        writer.rewrite(*[self._number(atom, writer.line, needs) for atom in atoms(writer.line)])
        for symbol in sorted(free_symbols(writer.line) & self.planner.ties.keys(), key=str):
            needs += self.planner.ties[symbol]
            writer.rewrite(cited(needs[-1]))
        return distinct([*needs, finished(writer).chain()])

    def _shared(self, lemmas: list[Term], others: list[Term]) -> list[Term]:
        """What both the line and its lemmas need is derived once, before them, and so are its fellows."""
        moves = self.planner.moves
        inner = [atom for lemma in lemmas for atom in atoms(moves[lemma].rewrite.replacement) if moves[atom].height]
        return inner if any(atom in others for atom in inner) else []

    def _fits(self, writer: Writer, expanded: list[Term]) -> bool:
        moves = self.planner.moves
        grown = substitute(writer.line, {atom: moves[atom].rewrite.replacement for atom in expanded})
        formulas = sum(step.rewrites[0].law not in SHORTENING for step in writer.steps)
        limit = max(WIDEST, 1.2 * len(plain(writer.line))) if moves[expanded[0]].height == 1 else WIDE
        return writer.line in expanded or (formulas < MOST_FORMULAS and len(plain(grown)) <= limit)

    def _number(self, atom: Term, line: Term, needs: list[Chain]) -> Rewrite:
        """Its value goes in at once if that is short, and otherwise by a lemma."""
        move = self.planner.moves[atom]
        parts = list(walk(move.rewrite.replacement))
        long = any(isinstance(part, Iterated) for part in parts) or len(parts) > 24
        is_an_entry = isinstance(line, Weights) and atom in line.weights
        if len(atoms(line)) > 2 and not is_an_entry and any(isinstance(part, Call) for part in parts):
            # A family's formula is worked out first, unless its value is longer still.
            value = constant(move.rewrite.replacement)
            long |= value is None or value.denominator < 10**MOST_PLACES
        known = atom in self._chains and (move.height or move.needs or len(parts) > 5)
        if known or (atom != line and (long or move.rewrite.law == "elimination")):
            needs += self.chains(atom)
            return cited(needs[-1])
        needs += move.needs
        return move.rewrite


def finished(writer: Writer) -> Writer:
    line = writer.line
    if isinstance(line, Weights | If):
        decimals = in_decimals([line])
        exact = {weight: constant(weight) for weight in (line.weights if isinstance(line, Weights) else _pieces(line))}
        results = {w: in_final_form(w) if value is None else spelt(value, decimals) for w, value in exact.items()}
        laws = {weight: "algebra" if value is None else "arithmetic" for weight, value in exact.items()}
        return writer.rewrite(*(Rewrite(laws[w], (w, result), w, result) for w, result in results.items()))
    return writer if isinstance(line, Label | Values) or is_event(line) else writer.finish()


def _pieces(term: Term) -> list[Term]:
    return [*_pieces(term.then), *_pieces(term.otherwise)] if isinstance(term, If) else [term]
