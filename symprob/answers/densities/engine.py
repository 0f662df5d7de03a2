"""The engine for densities, infinite families, and models that mix them with finite variables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.simplifying import Diverges, is_optimum, pending
from symprob.algebra.symbolic import NoSpelling
from symprob.answers.densities.dependence import depends_on, missing_independence
from symprob.answers.densities.entailment import Entailment
from symprob.answers.densities.standing import Conflict, Standing
from symprob.answers.densities.unspecified import about_any_densities, is_unspecified
from symprob.answers.densities.values import find, solve
from symprob.answers.engine import Asked, Engine, subject
from symprob.answers.solver import FINITE_FAMILIES, Solver
from symprob.answers.verdicts import Contradiction, Proved, Refuted, Undefined, Undetermined, Value, Verdict
from symprob.derivation.densities.quantities import Derivation
from symprob.derivation.densities.statements import compare
from symprob.kernel.context import Rejected
from symprob.kernel.definedness import defined
from symprob.kernel.finite.families import is_continuous
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.factors import LISTED
from symprob.kernel.joint.model import unsupported
from symprob.kernel.joint.queries import Improper
from symprob.kernel.joint.reading import quantities
from symprob.kernel.proof import Proof
from symprob.terms.build import INFINITY, ZERO, both, conjuncts
from symprob.terms.clock import seconds_left
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    Family,
    Negative,
    Probability,
    Statistic,
    Term,
)
from symprob.terms.problem import Fact, Find, Prove
from symprob.terms.statements import Density
from symprob.terms.tree import children, has_quantity, random_names, walk
from symprob.terms.wording import Phrase

IMPROPER = Phrase(
    "{what} is improper: its total is infinite.",
    "Распределение {what} несобственное: его интеграл бесконечен.",
    "{what} 是广义（不可归一化的）分布：其总和为无穷。",
)
DIVERGES = Phrase(
    "An integral does not converge absolutely, or a value is not real.",
    "Интеграл не сходится абсолютно, или значение не вещественно.",
    "积分不绝对收敛，或取值不是实数。",
)
NO_CLOSED_FORM = Phrase(
    "an equation or an inequality could not be solved",
    "не удалось решить уравнение или неравенство",
    "某个方程或不等式无法求解",
)
NO_JOINT = Phrase(
    "the facts do not give the joint distribution of {variables}",
    "условия не задают совместное распределение {variables}",
    "已知条件未给出 {variables} 的联合分布",
)
A_DISTRIBUTION = Phrase("a distribution for {variables}", "распределение {variables}", "{variables} 的分布")
STATEMENT = Phrase("{fact}", "{fact}", "{fact}")


@contextmanager
def _limits() -> Iterator[None]:
    """What the calculus cannot do is a limit that has been reached."""
    try:
        yield
    except (Unsolved, NoSpelling, Diverges):
        raise GaveUp(NO_CLOSED_FORM()) from None


class Densities(Engine):
    @cached_property
    def standing(self) -> Standing | Conflict:
        try:
            return Standing(self.hypotheses)
        except Conflict as conflict:
            return conflict

    @cached_property
    def entailment(self) -> Entailment:
        assert isinstance(self.standing, Standing)
        return Entailment(self.standing)

    def answer(self, question: Asked) -> Verdict | None:
        try:
            return self._verdict(question)
        except GaveUp:
            seconds_left()
            if self._all_finite(subject(question)):
                return None
            raise

    def _all_finite(self, asked: Term) -> bool:
        """Whether the engines for finite and for indexed variables can have a try."""
        special = (
            getattr(part, "operator", getattr(part, "name", "")) in ("integral", "density", "mle")
            for part in walk(asked)
        )
        facts = walk(both(*self.hypotheses.claims))
        infinite = (isinstance(t, Density) or (isinstance(t, Family) and _is_infinite(t)) for t in facts)
        ranged = any(is_optimum(part) and children(part)[2:] for part in walk(asked))
        return bool(random_names(asked)) and not (ranged or any(special) or any(infinite))

    def _verdict(self, question: Asked) -> Verdict | None:
        with _limits():
            standing = self.standing
            if isinstance(standing, Conflict):
                return Contradiction(
                    question=question, conflict=standing.facts, proof=standing.proof, notes=standing.notes
                )
            if is_unspecified(standing.model, subject(question)):
                return about_any_densities(self.hypotheses, question)
            try:
                return self._answer(question, standing)
            except NotDetermined as gap:
                return self._undetermined(question, standing, gap)
            except Improper as improper:
                # Evidence may make an improper prior proper, by a route that was not found.
                conditional = any(quantity.given for quantity in quantities(subject(question)))
                if conditional and not getattr(improper.args[0], "given", None):
                    raise unsupported(subject(question)) from None
                return Undefined(question=question, notes=(IMPROPER(what=improper.args[0]),))
            except Diverges:
                return Undefined(question=question, notes=(DIVERGES(),))
            except ZeroDivisionError:
                return Undefined(question=question)

    def _answer(self, question: Asked, standing: Standing) -> Verdict | None:
        needed = tuple(defined(self.hypotheses, subject(question)))
        if condition := standing.impossible(needed):
            return Undefined(question=question, proof=_vanishing(standing.book(()), children(condition)[0]))
        book = standing.book(needed)
        if isinstance(question, Prove):
            return self._prove(question, book)
        return find(question, standing, book) if isinstance(question, Find) else solve(question, standing, book)

    def _prove(self, question: Prove, book: Derivation) -> Verdict | None:
        meant, proofs = list(map(self.entailment.claims, conjuncts(question.statement))), []
        if not all(meant):
            return None
        for claim in (claim for claims in meant for claim in claims):
            variables = self.entailment.variables or self.entailment.parameters(claim)
            compared = compare(book, claim, variables)
            if compared.example and (within := self.entailment.range_of(book, compared.sides)):
                compared = compare(book, claim, variables, within=within)
            if compared.example:
                worked = [side for side in compared.sides if side.steps and has_quantity(side.start)]
                return Refuted(
                    question=question, counterexample=compared.example, proof=book.proof(*worked) if worked else None
                )
            if compared.chain is None:
                raise unsupported(claim)
            proofs.append(book.proof(compared.chain))
        return Proved(question=question, proof=proofs[0], cases=tuple(proofs[1:]))

    def _undetermined(self, question: Asked, standing: Standing, gap: NotDetermined) -> Verdict | None:
        """Only with a witness: that the joint is not determined does not show that the answer is not."""
        asked, own = subject(question), standing.model
        if standing.is_finite(asked) and all(own.kind(name) == LISTED for name in (*gap.tangled, *gap.lacking)):
            finite = [fact for fact in self.hypotheses.facts if standing.is_finite(fact.statement)]
            if len(finite) == len(self.hypotheses.facts):
                return None
            if isinstance(verdict := Solver(finite).answer(question), Value | Proved):
                return verdict
        if isinstance(question, Find) and isinstance(asked, Probability | Statistic) and not standing.unread:
            lacking = gap.lacking or tuple(name for name in own.ancestors(gap.tangled) if not own.factor(name))
            if gap.lacking and depends_on(standing, asked, lacking):
                return Undetermined(question=question, missing=(A_DISTRIBUTION(variables=lacking),))
            nested = any(map(has_quantity, children(asked)))
            if not nested and (line := missing_independence(own, asked)) and not self._infinite_with(line, asked):
                return Undetermined(question=question, missing=(STATEMENT(fact=line),))
        raise GaveUp(NO_JOINT(variables=gap.tangled or gap.lacking))

    def _infinite_with(self, line: Term, asked: Term) -> bool:
        """Moving some probability about does not change an infinite mean."""
        if isinstance(asked, Statistic):
            try:
                book = Derivation(Hypotheses([*self.hypotheses.facts, Fact(0, line)]))
                return book.value(asked).end in (INFINITY, Negative(INFINITY))
            except Diverges:
                return True
            except (NotDetermined, Improper, GaveUp, Rejected):
                seconds_left()
        return False

    def value(self, expression: Term) -> Term | None:
        with _limits(), suppress(NotDetermined, Improper, ArithmeticError, Rejected):
            if isinstance(self.standing, Standing) and not is_unspecified(self.standing.model, expression):
                needed = tuple(defined(self.hypotheses, expression))
                if not self.standing.impossible(needed):
                    chain = (book := self.standing.book(needed)).value(expression)
                    self.entailment.confirm(book, chain)
                    if not pending(chain.end) and self.entailment.always_converges(book, chain):
                        return chain.end
        return None

    def entails(self, statement: Term, assumed: Sequence[Term]) -> bool:
        with _limits():
            return isinstance(self.standing, Conflict) or self.entailment.holds(statement, tuple(assumed))


def _is_infinite(family: Family) -> bool:
    return is_continuous(family) or family.name not in (*FINITE_FAMILIES, "Uniform")


def _vanishing(book: Derivation, weight: Term) -> Proof | None:
    """That a condition's probability or density is 0."""
    with suppress(NotDetermined, GaveUp):
        chain = book.value(weight)
        return book.proof(chain) if chain.end == ZERO else None
    return None
