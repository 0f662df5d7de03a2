"""The general engine. The facts need not fix a distribution: it derives what they determine and explains the rest."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial

from msgspec.structs import asdict, replace

from symprob.answers.engine import Asked, Engine, subject
from symprob.answers.events.provided import provided
from symprob.answers.verdicts import Undetermined, Value, Verdict
from symprob.decide.encoding.polynomials import spelt
from symprob.decide.models import Models
from symprob.decide.statements import BEYOND, has_functions
from symprob.decide.venn import elementary
from symprob.derivation.events.deriver import SHORT, Chains, Deriver
from symprob.derivation.events.find import by_any_means, in_terms_of, leads
from symprob.derivation.events.known import Knowledge, quantities
from symprob.derivation.events.unknowns import with_ties
from symprob.derivation.writing import Writer, substituted
from symprob.kernel.conditions import conditions
from symprob.kernel.finite.expanding import cases_needed, expanded
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.proof import Proof
from symprob.terms.effort import optional
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Iterated, Probability, Relation, Span, Statistic, Symbol, Term
from symprob.terms.problem import Fact, Find, Prove, Solve
from symprob.terms.tree import contains, free_symbols, subterms, walk
from symprob.terms.wording import Phrase, Sentence

STEPS_FOR_A_SYMBOL = 1000
NO_STEPS = Phrase(
    "the facts fix the value, but no derivation of it was found",
    "условия определяют значение, но вывести его не удалось",
    "已知条件确定了该值，但未能找到推导",
)
NO_FORMULA = Phrase(
    "symprob could not express it in terms of {wanted}",
    "не найдено формулы, выражающей ответ через {wanted}",
    "未找到用 {wanted} 表示的公式",
)
NOT_ENOUGH = Phrase(
    "Two models can agree on {wanted} and differ on {term}.",
    "В двух моделях могут совпадать {wanted}, но различаться {term}.",
    "两个模型可以有相同的 {wanted}，而 {term} 不同。",
)
NO_DISTRIBUTION = Phrase(
    "{term} could not be worked out: it needs a distribution that the facts fix completely, in numbers",
    "не удалось найти {term}: для этого условия должны полностью задавать распределение в числах",
    "无法求出 {term}：这需要已知条件完全确定其数值分布",
)
ANOTHER_WAY = Phrase(
    "The method that was asked for does not lead to the value from these facts.",
    "Указанным способом из этих условий значение не получается.",
    "由这些已知条件，所要求的方法得不出该值。",
)


class Events(Engine):
    def __init__(self, hypotheses: Hypotheses) -> None:
        super().__init__(hypotheses)
        self.models = Models(hypotheses)
        self._ties: dict[tuple[object, ...], list[Chains]] = {}
        self._pins: dict[Symbol, Term | None] = {}
        self._entailed: dict[tuple[Term, tuple[Term, ...]], bool] = {}
        self._uncited: list[tuple[Proof, Find]] = []
        """Answers that the knowledge does not have yet. Most are never followed by another question."""

    @cached_property
    def knowledge(self) -> Knowledge:
        """The given values, and then the answers so far."""
        return Knowledge(self.hypotheses)

    def answer(self, question: Asked) -> Verdict:
        cases = cases_needed(self.hypotheses, term := subject(question))
        own = conditions(term)
        if cases and self.models.satisfiable(own) and not self.models.satisfiable([*own, *cases]):
            raise GaveUp(BEYOND(term=term))
        verdict = self._explained(question)
        doubtful = [case for case in cases if not self.entails(case, ())]
        return replace(verdict, provided=(*verdict.provided, *doubtful)) if doubtful else verdict

    def _explained(self, question: Asked) -> Verdict:
        verdict = self._bare(question)
        if isinstance(verdict, Undetermined) and isinstance(question, Find) and not verdict.notes:
            from symprob.answers.events.undetermined import undetermined

            if explained := undetermined(question, self.models, self.trying):
                return explained
            term = question.expression
            raise GaveUp(NO_DISTRIBUTION(term=term) if _has_statistic(term) else NO_STEPS())
        if isinstance(verdict, Value) and isinstance(question, Find) and verdict.proof:
            if free_symbols(verdict.value) and (candidates := self._candidates(question)):
                return candidates
            if not question.in_terms_of and not quantities(verdict.value):
                self._uncited.append((verdict.proof, question))
            return replace(verdict, provided=provided(question, self.models, verdict.value))
        return verdict

    def value(self, expression: Term) -> Term | None:
        return getattr(self._bare(Find(expression, line=0), explain=False), "value", None)

    def entails(self, statement: Term, assumed: Sequence[Term]) -> bool:
        key = statement, tuple(assumed)
        if key not in self._entailed:
            self._entailed[key] = self.models.entails(statement, assumed)
        return self._entailed[key]

    def trying(self, extra: Sequence[Fact], question: Asked) -> Verdict:
        """What the answer would be with further facts, with no explanation of a missing value."""
        engine = Events(Hypotheses([*self.hypotheses.facts, *extra])) if extra else self
        return engine._bare(question, explain=False)

    def _bare(self, question: Asked, explain: bool = True) -> Verdict:
        assumed = conditions(subject(question))
        conflict = self.models.conflict()
        if conflict is not None or not self.models.satisfiable(assumed):
            from symprob.answers.events.impossible import contradiction, undefined

            if conflict is not None:
                return contradiction(question, conflict, explain)
            return undefined(question, self._deriver if explain else None, self.models)
        if isinstance(question, Prove):
            from symprob.answers.events.proving import prove

            return prove(question, self.hypotheses, self.models, self.trying)
        if isinstance(question, Solve):
            from symprob.answers.events.solving import solve_for

            return solve_for(question, self.models, self.trying)
        return self._formula(question) if any(map(quantities, question.in_terms_of)) else self._find(question, assumed)

    def _deriver(self, assumed: Sequence[Term], generic: bool = False, question: Find | None = None) -> Deriver:
        while self._uncited:
            self._remember(*self._uncited.pop(0))
        deriver = Deriver(self.knowledge, assumed, partial(self._certainly, assumed=assumed), generic)
        if not self.hypotheses.symbols or self.models.free():
            return deriver
        preferred, asked = (question.in_terms_of, question.expression) if question else ((), None)
        written = [part for term in (*preferred, *self.hypotheses.claims) for part in walk(term)]
        symbols = list(dict.fromkeys(part for part in written if isinstance(part, Symbol)))
        symbols.sort(key=lambda symbol: symbol == asked)
        key = generic, *symbols, *(condition for condition in assumed if not self._certainly(condition, ()))
        if key not in self._ties:
            self._ties[key] = self._tied(deriver, symbols)
        return deriver.knowing(*self._ties[key])

    def _tied(self, deriver: Deriver, symbols: Sequence[Symbol]) -> list[Chains]:
        """The derivation of each symbol that the facts fix, or give in terms of earlier ones."""
        deriver = with_ties(deriver, symbols)
        for symbol in symbols:
            if symbol not in deriver.knowledge.values and (value := self._pinned(symbol)):
                deriver = with_ties(deriver.knowing(_on_trust(Relation(symbol, "=", value))), symbols)
        return [known.chains for term, known in deriver.knowledge.values.items() if term in symbols and known.chains]

    def _pinned(self, symbol: Symbol) -> Term | None:
        """The value of a symbol that the facts fix in a way that no equation here solves, as n (n - 1) = 12 does."""
        if symbol not in self._pins:
            self._pins[symbol] = None
            with optional(STEPS_FOR_A_SYMBOL):
                self._pins[symbol] = self._fixed(symbol, ()) if symbol in self.hypotheses.symbols else None
        return self._pins[symbol]

    def _certainly(self, statement: Term, assumed: Sequence[Term]) -> bool:
        """A search can do without a condition that cannot be decided."""
        with suppress(GaveUp):
            return self.entails(statement, assumed)
        return False

    def _find(self, question: Find, assumed: Sequence[Term]) -> Verdict:
        term = question.expression
        if isinstance(term, Statistic) and term.name == "distribution":
            return Undetermined(question=question)
        if _has_statistic(term) and _has_statistic(expanded(self.hypotheses, term)):
            raise GaveUp(NO_DISTRIBUTION(term=term))
        deriver = self._deriver(assumed, question=question)
        first = leads(deriver, term, question.by)
        symbolic = bool(self.hypotheses.symbols or free_symbols(term))
        chains = deriver.by_moves(term, SHORT, first)
        if symbolic and (chains is None or _falls_short(question, chains[-1].end)):
            deriver = self._deriver(assumed, True, question)
            chains = deriver.by_moves(term, SHORT, first) or chains
        if chains:
            return _value(question, chains)
        if symbolic or has_functions([term, *self.hypotheses.relations]):
            determined = not self.is_open(term)
        else:
            determined = self._fixed(term, assumed) is not None
        return self._with_effort(question, deriver, first) if determined else Undetermined(question=question)

    def _with_effort(self, question: Find, deriver: Deriver, first: Mapping[Term, str]) -> Verdict:
        """For a value that a short search did not reach. At the last, it is bounded on both sides or taken from Z3."""
        term = question.expression
        if chains := by_any_means(deriver, term, first):
            return _value(question, chains)
        if first and (chains := deriver.by_moves(term, SHORT) or by_any_means(deriver, term, {})):
            return _value(question, chains, ANOTHER_WAY())
        if fixed := self._fixed(term, deriver.assumed):
            return _value(question, self._squeezed(deriver, Relation(term, "=", deriver.spelt(fixed))))
        return Undetermined(question=question)

    def _fixed(self, term: Term, assumed: Sequence[Term]) -> Term | None:
        """The one number that the term is in every model, if there is one."""
        venn = self.models.venn
        if venn and isinstance(term, Probability) and elementary(term):
            value = venn.value(term)
            if value is not None or {*assumed} <= {*conditions(term)}:
                return None if value is None else spelt(value)
        possible = self.models.range(term, assumed)
        values = possible.some(2) if possible else ()
        return spelt(values[0]) if len(values) == 1 else None

    def _candidates(self, question: Find) -> Undetermined | None:
        """A symbol for which the equations have a few solutions is not answered by a formula."""
        listed = any(isinstance(claim, Relation) and claim.operator == "in" for claim in self.hypotheses.claims)
        if question.expression in self.hypotheses.symbols and not listed and not self.models.free():
            with optional(STEPS_FOR_A_SYMBOL):
                if (few := self.models.bounds(question.expression)) and few.values:
                    return Undetermined(question=question, **asdict(few))
        return None

    def is_open(self, term: Term) -> bool:
        """Whether two models with the same values of the symbols are known to disagree about the term."""
        from symprob.decide.determinacy import open_at

        with suppress(GaveUp):
            return open_at(self.models, term, special=False) is not None
        return False

    @staticmethod
    def _squeezed(deriver: Deriver, claim: Relation) -> Chains:
        from symprob.derivation.events.linear import Linear

        return Linear(deriver).prove(claim) or _on_trust(claim)

    def _formula(self, question: Find) -> Verdict:
        """The wanted quantities are taken to be defined; any further condition is used only if it has to be."""
        term, wanted = question.expression, question.in_terms_of
        assumed = [condition for each in (term, *wanted) for condition in conditions(each)]
        if self.models.satisfiable(assumed):
            strict = self._deriver(assumed)
            lenient = Deriver(strict.knowledge, assumed, lambda needed: self.models.satisfiable([*assumed, needed]))
            for deriver in (strict, lenient):
                if chains := in_terms_of(deriver, term, wanted, leads(deriver, term, question.by)):
                    return _value(question, chains)
            return self._solved_for(question)
        raise GaveUp(NO_FORMULA(wanted=wanted))

    def _solved_for(self, question: Find) -> Verdict:
        """Where an equation has to be solved: the wanted quantities are given as symbols, and then put back."""
        term, wanted = question.expression, question.in_terms_of
        listed = dict.fromkeys(quantity for each in wanted for quantity in quantities(each))
        names: dict[Term, Term] = {Symbol(f"#{place}"): quantity for place, quantity in enumerate(listed)}
        naming = [Fact(question.line, Relation(quantity, "=", name)) for name, quantity in names.items()]
        engine = Events(Hypotheses([*naming, *self.hypotheses.facts]))
        verdict = engine._bare(replace(question, in_terms_of=()), explain=False)
        if isinstance(verdict, Value) and verdict.proof:
            chains = tuple(substituted(chain, names) for chain in verdict.proof.chains)
            return _value(question, chains)
        if isinstance(verdict, Undetermined) and engine.is_open(term):
            return Undetermined(question=question, notes=(NOT_ENOUGH(term=term, wanted=wanted),))
        raise GaveUp(NO_FORMULA(wanted=wanted))

    def _remember(self, proof: Proof, question: Find) -> None:
        """An answer may be cited wherever its question is defined."""
        needs = tuple(conditions(question.expression))
        for end in range(1, len(proof.chains) + 1):
            chain = proof.chains[end - 1]
            new = self.knowledge.lookup(self.hypotheses.canonical(chain.start)) is None
            valued = quantities(chain.start) == (chain.start,) and not quantities(chain.end)
            if new and valued and chain.conclusion.operator == "=":
                self.knowledge.learn_proof(proof.chains[:end], needs)


def _value(question: Find, chains: Chains, *notes: Sentence) -> Value:
    return Value(question=question, proof=Proof(chains), value=chains[-1].end, notes=notes)


def _falls_short(question: Find, value: Term) -> bool:
    """Whether the value only repeats the question, or has other symbols than those that were asked for."""
    others = question.in_terms_of and not free_symbols(value) <= set(question.in_terms_of)
    return value == question.expression or bool(others)


def _on_trust(claim: Relation) -> Chains:
    return (Writer(claim.left).becomes(claim.right, "solver", claim).chain(),)


def _has_statistic(term: Term) -> bool:
    """A sum over a variable's values counts as one."""
    return contains(term, Statistic) or any(not isinstance(total.domain, Span) for total in subterms(term, Iterated))
