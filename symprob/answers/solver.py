"""Sends each question to the engine for its kind of problem, and has the verdict checked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from importlib import import_module

from msgspec.structs import replace

from symprob.algebra.iterated import runs_to_a_symbol
from symprob.answers.certify import certify
from symprob.answers.engine import Asked, Engine, subject
from symprob.answers.finite.data import complete_cases
from symprob.answers.verdicts import Unknown, Verdict
from symprob.kernel.context import Rejected
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    And,
    Call,
    Constant,
    Event,
    Family,
    Iterated,
    Name,
    Negative,
    Not,
    Number,
    Or,
    Probability,
    Product,
    Ratio,
    Relation,
    Run,
    Span,
    Statistic,
    Sum,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.problem import Fact, Solve
from symprob.terms.statements import Density, ForEach, Independent, Joint, Network
from symprob.terms.tree import contains, free_symbols, kinds, random_names, substitute, walk
from symprob.terms.wording import Phrase

ENGINES = {
    "densities": "Densities",
    "indexed": "Indexed",
    "finite": "Finite",
    "optima": "Densities",
    "events": "Events",
}
"""Each kind of problem with its engine, in the order in which they are tried. Only those needed are loaded."""

FEW_EVENTS, FEW_FEATURES = 10, 2
"""More independent events than this, outright or within each case, are multiplied out as a network is."""
ELEMENTARY = frozenset((Event, Not, And, Or, Probability, Relation, Number, Sum, Negative, Product, Ratio))
"""What is made of these alone calls for no engine but that of events."""
FINITE_FAMILIES = ("Bernoulli", "Binomial", "Hypergeometric", "Multinomial")
NO_METHOD = Phrase(
    "symprob has no method for this kind of question",
    "в symprob нет метода для вопросов такого рода",
    "symprob 没有求解此类问题的方法",
)
NOT_CONFIRMED = Phrase(
    "the derivation that was found did not pass the checker ({fault})",
    "найденный вывод не прошёл проверку ({fault})",
    "找到的推导未通过检验（{fault}）",
)


class Solver:
    """Answers questions under one part's facts. A later question may cite an earlier answer."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self.facts = tuple(facts)
        self._engines: dict[str, Engine] = {}

    @cached_property
    def hypotheses(self) -> Hypotheses:
        return Hypotheses(self.facts)

    def answer(self, question: Asked) -> Verdict:
        """Runs under the caller's `time_limit`."""
        try:
            if narrowed := self.narrowed(question):
                return Solver(narrowed[0]).answer(narrowed[1])
            # Only the general engine can leave a probability open while it solves for it.
            general = isinstance(question, Solve) and random_names(*question.unknowns)
            for engine in [self._engine("Events")] if general else self.engines(subject(question)):
                if (verdict := engine.answer(question)) is not None:
                    needed = map(self._in_symbols, certify(verdict, engine))
                    return replace(verdict, provided=tuple(dict.fromkeys([*verdict.provided, *needed])))
        except GaveUp as limit:
            return Unknown(question=question, reason=limit.reason)
        except Rejected as fault:
            return Unknown(question=question, reason=NOT_CONFIRMED(fault=str(fault)))
        return Unknown(question=question, reason=NO_METHOD())

    def narrowed(self, question: Asked) -> tuple[Sequence[Fact], Asked] | None:
        """The problem that is answered in its place: without rows that have gaps, or with sums of a fixed length."""
        if facts := complete_cases(self.facts, subject(question)):
            return facts, question
        if "finite" in self._kinds and any(contains(t, Iterated) for t in (subject(question), *self.hypotheses.claims)):
            from symprob.answers.indexed.random_sums import with_fixed_sums

            return with_fixed_sums(self.hypotheses, question)
        return None

    def _in_symbols(self, condition: Term) -> Term:
        """`x != 0` for `P(A | B) != 0`, where a fact calls that probability x."""
        if not (isinstance(condition, Relation) and condition.operator == "!="):
            return condition
        named = (fact for fact in self.hypotheses.relations if fact.operator == "=" and isinstance(fact.right, Symbol))
        return substitute(condition, {fact.left: fact.right for fact in named})

    def value(self, expression: Term) -> Term | None:
        """The expression's one value, without a proof; None if it has none. May raise GaveUp."""
        if narrowed := complete_cases(self.facts, expression):
            return Solver(narrowed).value(expression)
        values = (engine.value(expression) for engine in self.engines(expression))
        return next((value for value in values if value is not None), None)

    def engines(self, term: Term) -> Iterator[Engine]:
        """Those that suit the facts and this term, best first."""
        wanted = self.kinds(term)
        if runs_to_a_symbol(term) or ("finite" in wanted and any(map(_has_generic_values, walk(term)))):
            wanted.add("indexed")
        for name in dict.fromkeys(name for kind, name in ENGINES.items() if kind in wanted):
            yield self._engine(name)

    def _engine(self, name: str) -> Engine:
        if name not in self._engines:
            self._engines[name] = _engine_class(name)(self.hypotheses)
        return self._engines[name]

    def kinds(self, term: Term) -> set[str]:
        return self._kinds | _problem_kinds([term])

    @cached_property
    def _kinds(self) -> set[str]:
        return _problem_kinds(fact.statement for fact in self.facts)


@cache
def _engine_class(name: str) -> type[Engine]:
    found: type[Engine] = getattr(import_module(f"symprob.answers.{name.lower()}.engine"), name)
    return found


def _has_generic_values(term: Term) -> bool:
    match term:
        case Independent() | Iterated(_, _, _, Variable()) | Relation(Variable(), "=", Symbol()):
            return True
    return False


def _is_over_a_run(term: Term) -> bool:
    match term:
        case Iterated("sum", Variable(), _, Span() as span) | Call("mean", (Run(Variable()) as span,)):
            return bool(free_symbols(span))
    return False


def _problem_kinds(terms: Iterable[Term]) -> set[str]:
    """The keys of ENGINES that the terms call for."""
    found = {"events"}
    for term in {inner for outer in terms if not kinds(outer) <= ELEMENTARY for inner in walk(outer)}:
        match term:
            case Variable(_, None) | Joint() | Network():
                found.add("finite")
            case Statistic("E" | "Var" | "distribution", (first,)) if any(map(_is_over_a_run, walk(first))):
                found.update(("densities", "finite"))
            case Statistic(name, arguments) if name not in ("density", "mle") and random_names(*arguments):
                found.add("finite")
            case Independent(members, _, cases) if len(members) > (FEW_FEATURES if cases else FEW_EVENTS):
                found.add("finite")
            case Run() | ForEach() | Name(_, Term()) | Iterated("sum" | "prod", _, _, Span(_, Constant())):
                found.add("indexed")
            case Family("Uniform", (Span() as size,)) | Family("Binomial" | "Multinomial", (size, *_)):
                found.update(["densities"] * bool(free_symbols(size)))
            case Family("Uniform", (Values(),)):
                pass
            case Family(name) if name not in FINITE_FAMILIES:
                found.add("densities")
            case Density() | Statistic("density" | "mle") | Iterated("integral"):
                found.add("densities")
            case Call("argmin" | "argmax", (_, _, _)):
                found.add("densities")
            case Call("argmin" | "argmax", (_, Symbol())):
                found.add("optima")
    return found
