"""The facts as linear equations and inequalities in the probabilities of cells. This is what makes the engine complete.

A proof has a lemma for each event that is a sum of cells, one for each fact that is not linear as written, and a
last step that adds multiples of them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from symprob.algebra.closed import closed_form
from symprob.algebra.evaluate import constant
from symprob.algebra.linear import Form, linear_forms, weights
from symprob.derivation.events.deriver import GLANCE, Chains, Deriver
from symprob.derivation.events.known import quantities, unsettled, written_out
from symprob.derivation.events.moves import conjunction
from symprob.derivation.writing import Writer
from symprob.kernel.conditions import conditions
from symprob.kernel.hypotheses import MIRRORED
from symprob.kernel.independence import equations, outcomes
from symprob.kernel.law import find_law
from symprob.kernel.laws.reasoning import surplus
from symprob.kernel.proof import Chain, Rewrite
from symprob.terms.build import ONE, SURE, ZERO, add, both, conjuncts, multiply, negate, number, subtract
from symprob.terms.effort import spend
from symprob.terms.nodes import Negative, Odds, Probability, Ratio, Relation, Term
from symprob.terms.tree import random_names, substitute

MOST_CELLS = 1024
MOST_EQUATIONS = 300


@dataclass(frozen=True)
class Row:
    """`form` is the premise's surplus times `scale`, which is positive if the premise is an inequality."""

    premise: Relation
    form: Form
    scale: Term
    chains: Chains


class Linear:
    def __init__(self, deriver: Deriver) -> None:
        self.deriver, self.hypotheses = deriver, deriver.hypotheses
        self.rows: list[Row] = []
        self._values: dict[Term, Chains | None] = {}
        waiting = [(fact, Rewrite(law, arguments, fact.left, fact.right)) for fact, law, arguments in self._facts()]
        waiting = [(fact, reason) for fact, reason in waiting if not self._add(fact, reason, evaluated=False)]
        # A product of unknowns is linear once all its factors but one have values, and that may give further values.
        while len(left := [pair for pair in waiting if not self._add(*pair, evaluated=True)]) < len(waiting):
            waiting, self._values = left, {quantity: found for quantity, found in self._values.items() if found}

    def find(self, term: Term) -> Chains | None:
        """The term's value, if the equations alone fix it."""
        for evaluated in (False, True):
            writer, lemmas = self._unconditional(term, evaluated)
            if not unsettled(writer.line):
                return (*lemmas, writer.finish(self.deriver.decimals).chain())
            top, bottom, denominator = self._forms(writer.line)
            if top is None or bottom is None:
                continue
            found = self._combine([row for row in self.rows if row.premise.operator == "="], top, bottom)
            if found is None:
                return None
            chains, value, pairs = found
            value = self.deriver.spelt(value)
            scaled = [(closed_form(Ratio(weight, denominator)), premise) for weight, premise in pairs]
            # Before it is joined with the denominator, a weight shows which formula in the symbols it divides by.
            needed = [c for weight, _ in (*pairs, *scaled) for c in conditions(weight) if not quantities(c)]
            if all(map(self.deriver.holds, needed)):
                return (*dict.fromkeys((*lemmas, *chains)), _concluded(writer, "=", value, scaled))
        return None

    def prove(self, claim: Relation) -> Chains | None:
        """Any equation or inequality that follows linearly, with the help of probabilities' not being negative."""
        if claim.operator == "=" and (found := self.find(claim.left)) and constant(claim.right) is not None:
            return found if constant(found[-1].end) == constant(claim.right) else None
        left, lemmas = self._unconditional(claim.left, evaluated=False)
        right, _ = self._unconditional(claim.right, evaluated=False)
        plain = Relation(left.line, claim.operator, right.line)
        if claim.operator != "=":
            chains = self._bound(plain)
            if chains:
                left.step(chains[-1].steps[0]).then(right.turned())
            return chains and (*lemmas, *chains[:-1], left.chain())
        above, below = (self._bound(Relation(plain.left, side, plain.right)) for side in ("<=", ">="))
        if not (above and below):
            return None
        left.becomes(plain.right, "squeeze", plain.left, plain.right).then(right.turned())
        return (*dict.fromkeys((*lemmas, *above, *below)), left.chain())

    def _bound(self, claim: Relation) -> Chains | None:
        if isinstance(claim.left, Probability) and (claim.operator, claim.right) == (">=", ZERO):
            return (Writer(claim.left).becomes(ZERO, "nonnegative", claim.left.event, SURE, relation=">=").chain(),)
        form, _, denominator = self._forms(surplus(claim))
        if form is None or not self.deriver.holds(Relation(denominator, ">", ZERO)):
            return None
        found = self._combine(self.rows, form, None, strict=claim.operator in ("<", ">"))
        if found is None:
            return None
        chains, _, pairs = found
        scaled = [(Ratio(weight, denominator), premise) for weight, premise in pairs]
        return (*chains, _concluded(Writer(claim.left), claim.operator, claim.right, scaled))

    def _facts(self) -> Iterator[tuple[Relation, str, tuple[Term, ...]]]:
        hypotheses, holds = self.hypotheses, self.deriver.holds
        yield from ((fact, "given", (fact,)) for fact in hypotheses.relations if fact.operator != "!=")
        yield from ((fact, "stated", (fact,)) for fact in hypotheses.givens if all(map(holds, conditions(fact))))
        for claim in hypotheses.independences:
            if not all(outcomes(hypotheses, member) for member in (*claim.members, *claim.whether)):
                continue
            for fact in islice(equations(hypotheses, claim), MOST_EQUATIONS):
                factors = quantities(fact.right)
                if all(map(holds, conditions(fact))):
                    yield fact, "independence", (factors[0].given or SURE, *(factor.event for factor in factors))
        # That an event is possible is a strict inequality, though no line states it.
        needed = [*self.deriver.assumed, *(c for fact in hypotheses.relations for c in conditions(fact))]
        yield from ((c, "", ()) for c in dict.fromkeys(needed) if isinstance(c, Relation) and c.operator == ">")

    def _add(self, fact: Relation, reason: Rewrite, evaluated: bool) -> bool:
        """Whether the fact is linear; if so it becomes a row. If `evaluated`, known values are put in first."""
        spend(0.3)
        for sides in ((False, True), (True, False), (True, True)) if evaluated else ((False, False),):
            (left, before), (right, after) = map(self._unconditional, (fact.left, fact.right), sides)
            if len(left.steps) > len(right.steps):
                mirrored = MIRRORED[fact.operator]
                writer = right.turned().becomes(fact.left, reason.law, *reason.arguments, relation=mirrored).then(left)
            else:
                writer = left.turned().becomes(fact.right, reason.law, *reason.arguments, relation=fact.operator)
                writer.then(right)
            as_written = reason.law in ("given", "") and len(writer.steps) == 1
            premise = fact if as_written else writer.chain().conclusion
            form, _, scale = self._forms(surplus(premise))
            if form is not None and (as_written or reason.law):
                if fact.operator == "=" or self.deriver.holds(Relation(scale, ">", ZERO)):
                    self.rows.append(Row(premise, form, scale, () if as_written else (*before, *after, writer.chain())))
                return True
        return False

    def _unconditional(self, term: Term, evaluated: bool) -> tuple[Writer, Chains]:
        """The term without odds or conditions; if `evaluated`, with the values that are known so far put in."""
        writer = written_out(self.hypotheses, term)
        lemmas: list[Chain] = []
        while True:
            rewrites = []
            for quantity in dict.fromkeys(quantities(writer.line)):
                if evaluated and (found := self._value(quantity)):
                    last = found[-1]
                    at_once = len(last.steps) == 1 and last.steps[0].rewrites[0].law in ("given", "stated")
                    lemmas += found[:-1] if at_once else found
                    cited = Rewrite("lemma", (last.conclusion,), quantity, last.end)
                    rewrites.append(last.steps[0].rewrites[0] if at_once else cited)
                elif isinstance(quantity, Odds) or quantity.given:
                    law, given = ("odds", ()) if isinstance(quantity, Odds) else ("definition", (SURE,))
                    arguments = (quantity.event, quantity.given or SURE, *given)
                    formula = find_law(law).instance(self.deriver.context, *arguments).right
                    rewrites.append(Rewrite(law, arguments, quantity, formula))
            tied: dict[Chain, None] = {}
            rewrites += self.deriver.knowledge.symbol_values(writer.line, tied)
            lemmas += tied
            if not rewrites:
                return writer, tuple(lemmas)
            writer.rewrite(*rewrites)

    def _value(self, quantity: Term) -> Chains | None:
        if quantity not in self._values:
            self._values[quantity] = None
            self._values[quantity] = self.deriver.by_moves(quantity, GLANCE) or self.find(quantity)
        return self._values[quantity]

    def _forms(self, term: Term) -> tuple[Form | None, Form | None, Term]:
        spellings: dict[Term, Term] = {quantity: self.hypotheses.canonical(quantity) for quantity in quantities(term)}
        return linear_forms(substitute(term, spellings), lambda atom: isinstance(atom, Probability))

    def _combine(
        self, rows: Sequence[Row], goal: Form, times: Form | None, strict: bool = False
    ) -> tuple[Chains, Term, list[tuple[Term, Relation]]] | None:
        """The lemmas, the value v and the multiples of premises that make `goal - v × times`.

        Without `times`, the multiples make the goal, and show that it is not negative.
        """
        while True:
            atoms = dict.fromkeys(atom for form in (goal, times or {}, *(row.form for row in rows)) for atom in form)
            events = {
                atom: self.hypotheses.space.outcomes(atom.event) for atom in atoms if isinstance(atom, Probability)
            }
            cells = self.hypotheses.space.cells(events.values(), self.hypotheses.space.possible, MOST_CELLS)
            if cells is None:
                return None
            inside = {e: [self.hypotheses.space.implies(cell, node) for cell in cells] for e, node in events.items()}

            def vector(
                form: Form, inside: dict[Probability, list[bool]] = inside, size: int = len(cells)
            ) -> list[Term]:
                known = [(form[atom], marks) for atom, marks in inside.items() if atom in form]
                return [*(add(*(c for c, marks in known if marks[i])) for i in range(size)), form.get(ONE, ZERO)]

            vectors = [[*[ONE] * len(cells), Negative(ONE)], *(vector(row.form) for row in rows)]
            if times is None:
                found = _bounding(vectors, ["=", *(row.premise.operator for row in rows)], vector(goal), strict)
            else:
                found = weights([*vectors, vector(times)], vector(goal))
            if found is None:
                return None
            used = [row for row, weight in zip(rows, found[1:], strict=False) if weight != ZERO]
            if len(used) == len(rows):
                break
            # Fewer facts make coarser cells.
            rows = used
        total, row_weights, rest = found[0], found[1 : len(vectors)], found[len(vectors) :]
        value = ZERO if times is None else rest[0]
        parts = [Probability(self._spelling(cell, events)) for cell in cells]
        pairs = [(multiply(weight, row.scale), row.premise) for weight, row in zip(row_weights, rows, strict=True)]
        lemmas: list[Chain] = []
        for event, marks in inside.items():
            taken = [
                multiply(w, row.form[event]) for w, row in zip(row_weights, rows, strict=True) if event in row.form
            ]
            weight = closed_form(
                subtract(goal.get(event, ZERO), multiply(value, (times or {}).get(event, ZERO)), *taken)
            )
            within = [part for part, mark in zip(parts, marks, strict=True) if mark]
            if weight != ZERO and within != [event]:
                arguments = (event.event, SURE, *(part.event for part in within))
                lemmas.append(Writer(event).becomes(add(*within), "cases", *arguments).chain())
                pairs.append((weight, lemmas[-1].conclusion))
        if total != ZERO:
            lemmas.append(Writer(add(*parts)).becomes(ONE, "partition", SURE, *(part.event for part in parts)).chain())
            pairs.append((total, lemmas[-1].conclusion))
        if times is None:
            signs = [*(Relation(part, ">=", ZERO) for part in parts), Relation(ONE, ">", ZERO)]
            pairs += [(weight, sign) for weight, sign in zip(rest, signs, strict=True) if weight != ZERO]
        return tuple(dict.fromkeys([*(chain for row in rows for chain in row.chains), *lemmas])), value, pairs

    def _spelling(self, cell: int, events: dict[Probability, int]) -> Term:
        """As the facts name it; or by names; or by the fewest of the facts' events and their negations."""
        node, diagram = self.hypotheses.space.outcomes, self.hypotheses.space
        named = next((event.event for event, outcomes in events.items() if outcomes == cell), None)
        if spelling := named or conjunction(self.hypotheses, cell):
            return spelling
        sides = [
            event.event if diagram.implies(cell, outcomes) else negate(event.event)
            for event, outcomes in events.items()
        ]
        parts = list(conjuncts(both(*sides)))
        for part in sorted(parts, key=lambda part: -len(random_names(part))):
            if node(both(*(other for other in parts if other != part))) == cell:
                parts.remove(part)
        return both(*parts)


def _bounding(vectors: list[list[Term]], operators: list[str], goal: list[Term], strict: bool) -> list[Term] | None:
    """Weights for the vectors, then for each cell's being non-negative, then for 1 > 0."""
    from symprob.decide.linear import multipliers

    numbers = [[constant(entry) for entry in vector] for vector in (*vectors, goal)]
    rational = [[value for value in vector if value is not None] for vector in numbers]
    if rational != numbers:
        return None
    units = [[Fraction(i == j) for j in range(len(goal))] for i in range(len(goal))]
    signs = (
        [{"<": ">", "<=": ">="}.get(operator, operator) for operator in operators] + [">="] * (len(goal) - 1) + [">"]
    )
    found = multipliers([*rational[:-1], *units], signs, rational[-1], strict)
    return None if found is None else [number(weight) for weight in found]


def _concluded(writer: Writer, operator: str, value: Term, pairs: Sequence[tuple[Term, Relation]]) -> Chain:
    arguments = (Relation(writer.line, operator, value), *(term for pair in pairs for term in pair))
    return writer.becomes(value, "combination", *arguments, relation=operator).chain()
