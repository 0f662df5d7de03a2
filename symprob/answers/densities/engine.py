"""The engine for densities, infinite families, and models that mix them with finite variables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.equations import solutions
from symprob.algebra.calculus.numeric import approximate
from symprob.algebra.calculus.scope import briefly, symbols_in
from symprob.algebra.calculus.simplifying import Diverges, pending
from symprob.algebra.symbolic import NoSpelling
from symprob.answers.densities.dependence import missing_independence
from symprob.answers.densities.standing import Conflict, Standing
from symprob.answers.densities.unspecified import about_any_densities, is_unspecified
from symprob.answers.engine import Asked, Engine, subject
from symprob.answers.solver import FINITE_FAMILIES, Solver
from symprob.answers.verdicts import Contradiction, Proved, Refuted, Undefined, Undetermined, Value, Verdict
from symprob.derivation.densities.quantities import Derivation
from symprob.derivation.densities.statements import compare
from symprob.kernel.context import Rejected
from symprob.kernel.definedness import defined
from symprob.kernel.families import density_at, folded
from symprob.kernel.finite.families import is_continuous
from symprob.kernel.independence import factorisation
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.factors import CONTINUOUS, LISTED, has_quantity
from symprob.kernel.joint.model import unsupported
from symprob.kernel.joint.queries import Improper, conditioning_event, where
from symprob.kernel.joint.reading import mentioned, quantities, spelt_out
from symprob.kernel.laws.estimates import estimated
from symprob.kernel.proof import Chain, Proof
from symprob.terms.build import IMPOSSIBLE, INTEGERS, ONE, SURE, ZERO, both, conjuncts, either
from symprob.terms.clock import seconds_left
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    Call,
    Event,
    Family,
    Probability,
    Relation,
    Span,
    Statistic,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.problem import Find, Prove, Solve
from symprob.terms.statements import Density, ForEach, Independent
from symprob.terms.tree import children, free_symbols, random_names, walk
from symprob.terms.wording import Phrase, Sentence

ELSEWHERE = Phrase(
    "This is for {support}; elsewhere it is 0.",
    "Формула верна при {support}; вне этой области — 0.",
    "此式适用于 {support}；其余处为 0。",
)
OVER = Phrase(
    "The optimum is taken over {support}.", "Оптимум берётся по области {support}.", "最优值在 {support} 上求取。"
)
NUMERICAL = Phrase(
    "No closed form was found. The answer is exact as it stands; any decimal for it is numerical (mpmath).",
    "Замкнутая форма не найдена. Ответ точен в записанном виде; десятичное значение получено численно (mpmath).",
    "未找到闭式解。所写答案是精确的；其小数值由数值计算（mpmath）得到。",
)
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
NO_CONVERGENCE = Phrase(
    "{value} has no closed form, and could not be shown to converge",
    "для {value} не найдена замкнутая форма и не установлена сходимость",
    "{value} 没有闭式，也未能确认其收敛",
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
    except (Unsolved, NoSpelling):
        raise GaveUp(NO_CLOSED_FORM()) from None


class Densities(Engine):
    @cached_property
    def standing(self) -> Standing | Conflict:
        try:
            return Standing(self.hypotheses)
        except Conflict as conflict:
            return conflict

    @cached_property
    def _books(self) -> dict[tuple[Term, ...], Derivation]:
        return {}

    lately: tuple[tuple[Symbol, ...], Term] = ((), SURE)
    """The variables and the support of the last density to be compared, which the next lines of a chain are about."""

    def book(self, assumed: Sequence[Term]) -> Derivation:
        assert isinstance(self.standing, Standing)
        key = tuple(assumed)
        if key not in self._books:
            self._books[key] = self.standing.book(key)
        return self._books[key]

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
        return bool(random_names(asked)) and not any(special) and not any(infinite)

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
                if conditional and not isinstance(improper.args[0], Statistic):
                    raise unsupported(subject(question)) from None
                return Undefined(question=question, notes=(IMPROPER(what=improper.args[0]),))
            except Diverges:
                return Undefined(question=question, notes=(DIVERGES(),))
            except ZeroDivisionError:
                return Undefined(question=question)

    def _answer(self, question: Asked, standing: Standing) -> Verdict | None:
        needed = defined(self.hypotheses, subject(question))
        for event in filter(None, map(conditioning_event, needed)):
            if not standing.model.scope.possible(where(standing.model, standing.model.solved(event))):
                return Undefined(question=question, proof=self._null(event, needed))
        book = self.book(needed)
        if isinstance(question, Prove):
            return self._prove(question, book)
        return self._find(question, book, standing) if isinstance(question, Find) else self._solve(question, book)

    def _null(self, event: Term, needed: Sequence[Term]) -> Proof | None:
        condition = next(each for each in needed if isinstance(each, Relation) and conditioning_event(each) == event)
        with suppress(NotDetermined, GaveUp):
            chain = self.book(()).value(condition.left)
            return self.book(()).proof(chain) if chain.end == ZERO else None
        return None

    def _find(self, question: Find, book: Derivation, standing: Standing) -> Verdict | None:
        asked = question.expression
        if question.in_terms_of or (not has_quantity(asked) and random_names(asked)):
            return None
        if len(standing.settled.solutions) > 1 and not has_quantity(asked) and symbols_in(asked):
            values = tuple(value for each in standing.settled.solutions for name, value in each.values if name == asked)
            return Undetermined(question=question, values=values)
        chain = book.value(asked)
        here, value = book.frame(asked if has_quantity(asked) and not _is_table(chain) else ONE), chain.end
        family = value if isinstance(value, Family) else None
        if family:
            value = folded(density_at(family, here.arguments)[0])
        notes: list[Sentence] = []
        support = None
        if isinstance(asked, Statistic) and asked.name in ("density", "distribution") and here.arguments:
            inside = [part for part in conjuncts(here.support) if not free_symbols(part).isdisjoint(here.arguments)]
            notes += [ELSEWHERE(support=both(*inside))] * bool(inside and not family)
            solved = all(here.arguments[0] in children(part) for part in inside)
            support = (here.span.low, here.span.high) if len(here.arguments) == 1 and solved else None
        if isinstance(asked, Statistic) and asked.name in ("map", "mle") and here.arguments:
            inside = [part for part in conjuncts(here.support) if free_symbols(part) & set(estimated(here))]
            notes += [OVER(support=both(*inside))] * bool(inside)
        if pending(value) or any(map(_is_root, walk(value))):
            if not free_symbols(value) and not any(map(_is_root, walk(value))) and approximate(value, 6) is None:
                raise GaveUp(NO_CONVERGENCE(value=value))
            notes.append(NUMERICAL())
        provided = self._provided(book, standing, asked, value)
        return Value(
            question=question,
            value=value,
            family=family,
            support=support,
            proof=book.proof(chain),
            provided=provided,
            notes=tuple(notes),
        )

    def _provided(self, book: Derivation, standing: Standing, asked: Term, value: Term) -> tuple[Term, ...]:
        """The restrictions on the symbols of the question and its answer, and what the conditions take."""
        own = standing.model
        symbols = set(symbols_in(value, asked))
        bound = {
            call.arguments[1] for call in walk(asked) if isinstance(call, Call) and call.name in ("argmin", "argmax")
        }
        found = [c for c in (*own.assumptions, *standing.restrictions) if free_symbols(c) & (symbols - bound)]
        for condition in book.context.assumed:
            event = conditioning_event(condition)
            if event is not None:
                found += [
                    part
                    for part in conjuncts(where(own, own.solved(event)))
                    if isinstance(part, ForEach) or not own.scope.holds(part)
                ]
            elif free_symbols(condition).isdisjoint(bound) and not self.entails(condition, ()):
                found.append(condition)
        return briefly([each for each in found if free_symbols(each)])

    def _prove(self, question: Prove, book: Derivation) -> Verdict | None:
        proofs = []
        for part in conjuncts(question.statement):
            claim = factorisation(part) if isinstance(part, Independent) else part
            if not isinstance(claim, Relation) or claim.operator == "in" or not self._mine(part):
                return None
            compared = compare(book, claim, self.lately[0] or self._parameters(claim))
            if compared.example:
                worked = [side for side in compared.sides if side.steps and has_quantity(side.start)]
                return Refuted(
                    question=question, counterexample=compared.example, proof=book.proof(*worked) if worked else None
                )
            if compared.chain is None:
                raise unsupported(claim)
            proofs.append(book.proof(compared.chain))
        return Proved(question=question, proof=proofs[0], cases=tuple(proofs[1:]))

    def _mine(self, statement: Term) -> bool:
        """Independence of events is a matter of their probabilities, and has its own equations."""
        return not isinstance(statement, Independent) or not self._finite(statement)

    def _finite(self, term: Term) -> bool:
        return all(isinstance(name, Event) or name in self.hypotheses.diagram.domains for name in random_names(term))

    def _solve(self, question: Solve, book: Derivation) -> Verdict | None:
        claims = [part for part in conjuncts(question.statement) if isinstance(part, Relation)]
        sides = {side: book.value(side) for claim in claims for side in (claim.left, claim.right)}
        if any(pending(chain.end) for chain in sides.values()):
            raise Unsolved(question)
        statement = both(*(Relation(sides[c.left].end, c.operator, sides[c.right].end) for c in claims))
        scope = book.frame(question.statement).scope
        found = [each for each in solutions(scope, statement, question.unknowns) if scope.possible(each.condition)]
        worked = [chain for chain in sides.values() if has_quantity(chain.start)]
        if len(question.unknowns) == 1 and all(each.values and scope.holds(each.condition) for each in found):
            values = tuple(each.values[0][1] for each in found)
            value: Term = values[0] if len(values) == 1 else Values(values)
        else:
            value = either(*(both(*(Relation(s, "=", v) for s, v in e.values), e.condition) for e in found))
        return Value(question=question, value=value, proof=book.proof(*worked) if worked else None)

    def _undetermined(self, question: Asked, standing: Standing, gap: NotDetermined) -> Verdict | None:
        """Only with a witness: that the joint is not determined does not show that the answer is not."""
        asked, own = subject(question), standing.model
        if self._finite(asked) and all(own.kind(name) == LISTED for name in (*gap.tangled, *gap.lacking)):
            finite = [fact for fact in self.hypotheses.facts if self._finite(fact.statement)]
            if len(finite) == len(self.hypotheses.facts):
                return None
            if isinstance(verdict := Solver(finite).answer(question), Value | Proved):
                return verdict
        if isinstance(question, Find) and isinstance(asked, Probability | Statistic) and standing.complete:
            lacking = gap.lacking or tuple(name for name in own.ancestors(gap.tangled) if not own.factor(name))
            if gap.lacking and self._depends_on(asked, lacking):
                return Undetermined(question=question, missing=(A_DISTRIBUTION(variables=lacking),))
            if not has_quantity(Values(tuple(c for c in walk(asked) if c != asked))) and (
                line := missing_independence(own, asked)
            ):
                return Undetermined(question=question, missing=(STATEMENT(fact=line),))
        raise GaveUp(NO_JOINT(variables=gap.tangled or gap.lacking))

    def _depends_on(self, asked: Probability | Statistic, lacking: Sequence[Term]) -> bool:
        """Whether the quantity is about a variable with no distribution, or changes with its value."""
        if not set(lacking).isdisjoint(mentioned(spelt_out(asked))):
            return True
        assert isinstance(self.standing, Standing)
        own = self.standing.model
        if any(own.kind(name) == LISTED or own.factor(name) for name in lacking):
            return True
        given = both(asked.given, *lacking)
        inner = (
            Probability(asked.event, given)
            if isinstance(asked, Probability)
            else Statistic(asked.name, asked.arguments, given)
        )
        with suppress(NotDetermined):
            value = self.book(()).value(inner).end
            return bool(set(random_names(value)) & set(lacking) or free_symbols(value) & set(map(own.symbol, lacking)))
        return False

    def value(self, expression: Term) -> Term | None:
        with _limits(), suppress(NotDetermined, Improper, ArithmeticError, Rejected):
            if isinstance(self.standing, Standing) and not is_unspecified(self.standing.model, expression):
                own, needed = self.standing.model, defined(self.hypotheses, expression)
                if all(
                    own.scope.possible(where(own, own.solved(e))) for e in filter(None, map(conditioning_event, needed))
                ):
                    found = self.book(needed).value(expression).end
                    return None if pending(found) else found
        return None

    def entails(self, statement: Term, assumed: Sequence[Term]) -> bool:
        with suppress(NotDetermined, Improper, ArithmeticError, Unsolved, NoSpelling, Rejected):
            standing = self.standing
            if isinstance(standing, Conflict):
                return True
            if is_unspecified(standing.model, statement):
                return isinstance(about_any_densities(self.hypotheses, Prove(statement, line=0), refute=False), Proved)
            return all(self._follows(part, tuple(assumed)) for part in conjuncts(statement))
        return False

    def _follows(self, statement: Term, assumed: tuple[Term, ...]) -> bool:
        book = self.book(assumed)
        here = book.frame(ONE)
        own, scope = here.model, here.scope
        if isinstance(statement, ForEach) and isinstance(statement.domain, Span):
            index, span = statement.index, statement.domain
            inside = (
                Relation(index, "in", INTEGERS),
                Relation(span.low, "<=", index),
                Relation(index, "<=", span.high),
            )
            return self._follows(statement.statement, (*assumed, *inside))
        if (event := conditioning_event(statement)) is not None:
            if (support := where(own, own.solved(event))) == IMPOSSIBLE or not scope.holds(support):
                return False
            if not free_symbols(both(event, *own.original)) or (
                isinstance(statement, Relation) and pending(book.value(statement.left).end)
            ):
                return all(own.factor(name) for name in mentioned(spelt_out(event)))
        closed = not (has_quantity(statement) or random_names(statement) or pending(statement))
        if closed and scope.holds(own.solved(statement)):
            return True
        if isinstance(statement, Independent) and self._mine(statement):
            statement = factorisation(statement)
        if not isinstance(statement, Relation) or statement.operator == "in":
            return False
        book = self.book((*assumed, *(c for c in defined(self.hypotheses, statement) if c not in assumed)))
        variables, support = self.lately
        if (left := book.frame(statement.left)).arguments:
            self.lately = left.arguments, left.support
        if compare(book, statement, variables or self._parameters(statement), False).chain:
            return True
        return (
            support != SURE
            and not left.arguments
            and bool(compare(self.book((*assumed, *conjuncts(support))), statement, variables, False).chain)
        )

    def _parameters(self, statement: Term) -> tuple[Symbol, ...]:
        """What a ∝ between two formulas is in: the continuous variables in it, without the data that lie below them."""
        assert isinstance(self.standing, Standing)
        own = self.standing.model
        names = [name for name in own.factors if isinstance(name, Variable) and own.kind(name) == CONTINUOUS]
        names = [name for name in names if name in walk(statement) or own.symbol(name) in walk(statement)]
        above = own.ancestors(parent for name in names for parent in own.factors[name].parents)
        return tuple(own.symbol(name) for name in names if name in above or not above.intersection(names))


def _is_infinite(family: Family) -> bool:
    return is_continuous(family) or family.name not in (*FINITE_FAMILIES, "Uniform")


def _is_root(term: Term) -> bool:
    return isinstance(term, Call) and term.name == "root"


def _is_table(chain: Chain) -> bool:
    return any(rewrite.law in ("distribution", "greatest-weight") for step in chain.steps for rewrite in step.rewrites)
