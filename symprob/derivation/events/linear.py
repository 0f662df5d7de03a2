"""The facts as linear equations and inequalities in probabilities. This is what makes the engine complete.

`cells` finds which multiples of them add up to the goal, and `combining` writes that down.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from symprob.algebra.closed import closed_form
from symprob.algebra.evaluate import constant
from symprob.algebra.linear import Form, linear_forms
from symprob.algebra.tidy import summands
from symprob.derivation.events.cells import Row, bound_of, value_by_cells
from symprob.derivation.events.combining import Multiple, Premise, combine, derived, form_term, times
from symprob.derivation.events.deriver import GLANCE, Chains, Deriver
from symprob.derivation.events.known import in_probabilities, quantities, unsettled
from symprob.derivation.writing import Writer, cited
from symprob.kernel.conditions import conditions
from symprob.kernel.independence import equations, outcomes
from symprob.kernel.law import find_law
from symprob.kernel.proof import Chain, Rewrite
from symprob.terms.build import ONE, SURE, ZERO, add
from symprob.terms.effort import spend
from symprob.terms.nodes import Negative, Odds, Probability, Ratio, Relation, Term
from symprob.terms.relations import MIRRORED, surplus
from symprob.terms.tree import free_symbols, substitute

MOST_EQUATIONS = 300


class Linear:
    def __init__(self, deriver: Deriver) -> None:
        self.deriver, self.hypotheses = deriver, deriver.hypotheses
        self.decimals = bool(deriver.decimals)
        self.rows: list[Row] = []
        self._values: dict[Term, Chains | None] = {}
        self._spellings: dict[Term, Term] = {}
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
            equations = [row for row in self.rows if row.premise.relation.operator == "="]
            if (found := value_by_cells(self.hypotheses, equations, top, bottom)) is None:
                return None
            value, multiples = self.deriver.spelt(found[0]), found[1]
            # A weight shows which formula in the symbols the solution divides by.
            weights = [w for weight, _ in multiples for w in (weight, closed_form(Ratio(weight, denominator)))]
            if not all(self.deriver.holds(c) for weight in weights for c in conditions(weight) if not quantities(c)):
                continue
            if quantities(denominator) and (chains := self._by_parts(writer)):
                return tuple(dict.fromkeys((*lemmas, *chains)))
            cleared = Relation(self._written(top), "=", times(value, self._written(bottom), self.decimals))
            chains = self._concluded(writer, Relation(writer.line, "=", value), cleared, denominator, multiples)
            return tuple(dict.fromkeys((*lemmas, *chains)))
        return None

    def _by_parts(self, writer: Writer) -> Chains | None:
        """A fraction of probabilities, if each has a value of its own."""
        values = [self._value(quantity) for quantity in dict.fromkeys(quantities(writer.line))]
        found = [chains for chains in values if chains and not free_symbols(chains[-1].end)]
        if len(found) < len(values):
            return None
        writer.rewrite(*(cited(chains[-1]) for chains in found)).finish(self.deriver.decimals)
        return (*(chain for chains in found for chain in chains), writer.chain())

    def _concluded(
        self, writer: Writer, claim: Relation, cleared: Relation, denominator: Term, multiples: Sequence[Multiple]
    ) -> Chains:
        """The multiples add up to the surplus of `cleared`, which is the claim times its denominator."""
        if not quantities(denominator):
            scaled = [(closed_form(Ratio(weight, denominator)), premise) for weight, premise in multiples]
            return (*combine(writer, claim, scaled, self.decimals), writer.chain())
        lemma = Writer(cleared.left)
        lemmas = (*combine(lemma, cleared, multiples, self.decimals), lemma.chain())
        reason = (claim, Ratio(ONE, denominator), lemmas[-1].conclusion)
        return (*lemmas, writer.becomes(claim.right, "combination", *reason, relation=claim.operator).chain())

    def _written(self, form: Form) -> Term:
        return form_term(form, self.decimals)

    def _cleared(self, form: Form, operator: str) -> Relation:
        """That the form is zero, not negative or positive, with its negative terms moved across."""
        terms = summands(self._written(form))
        above = add(*(term for term in terms if not isinstance(term, Negative)))
        below = add(*(term.term for term in terms if isinstance(term, Negative)))
        return Relation(above, operator.replace("<", ">"), below)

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
                for step in chains[-1].steps:
                    left.step(step)
                left.then(right.turned())
            return chains and tuple(dict.fromkeys((*lemmas, *chains[:-1], left.chain())))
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
        multiples = bound_of(self.hypotheses, self.rows, form, strict=claim.operator in ("<", ">"))
        if multiples is None:
            return None
        return self._concluded(Writer(claim.left), claim, self._cleared(form, claim.operator), denominator, multiples)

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
        yield from (
            (c, "positive", (c,)) for c in dict.fromkeys(needed) if isinstance(c, Relation) and c.operator == ">"
        )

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
            premise = derived(*before, *after, writer.chain())
            if len(writer.steps) == 1:
                premise = Premise(fact, reason.law, reason.arguments)
            form, _, scale = self._forms(surplus(premise.relation))
            if form is not None and (len(writer.steps) == 1 or reason.law != "positive"):
                if fact.operator == "=" or self.deriver.holds(Relation(scale, ">", ZERO)):
                    self.rows.append(self._row(premise, form, scale))
                return True
        return False

    def _row(self, premise: Premise, form: Form, scale: Term) -> Row:
        """A premise with a probability in a denominator is multiplied out in a lemma of its own."""
        if not quantities(scale):
            return Row(premise, form, scale)
        cleared = self._cleared(form, premise.relation.operator)
        reason = (cleared, scale, premise.relation)
        chain = Writer(cleared.left).becomes(cleared.right, "cross-multiplying", *reason, relation=cleared.operator)
        return Row(derived(*premise.as_lemmas(), chain.chain()), form, ONE)

    def _unconditional(self, term: Term, evaluated: bool) -> tuple[Writer, Chains]:
        """The term without odds or conditions; if `evaluated`, with the values that are known so far put in."""
        writer = in_probabilities(self.hypotheses, term)
        lemmas: list[Chain] = []
        while True:
            rewrites = []
            for quantity in dict.fromkeys(quantities(writer.line)):
                if evaluated and (found := self._value(quantity)):
                    last = found[-1]
                    at_once = len(last.steps) == 1 and last.steps[0].rewrites[0].law in ("given", "stated")
                    lemmas += found[:-1] if at_once else found
                    rewrites.append(last.steps[0].rewrites[0] if at_once else cited(last))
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
        spellings: dict[Term, Term] = {}
        for quantity in quantities(term):
            spellings[quantity] = self._spellings.setdefault(self.hypotheses.canonical(quantity), quantity)
        return linear_forms(substitute(term, spellings), lambda atom: isinstance(atom, Probability))
