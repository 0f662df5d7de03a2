"""The answers to `find` and `solve`, with what a reader must be told besides."""

from __future__ import annotations

from collections.abc import Iterator

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.equations import solutions
from symprob.algebra.calculus.scope import briefly, symbols_in
from symprob.algebra.calculus.simplifying import is_finite, is_optimum, pending
from symprob.answers.densities.entailment import Entailment
from symprob.answers.densities.standing import Standing
from symprob.answers.verdicts import Undetermined, Value, Verdict
from symprob.derivation.densities.quantities import Derivation
from symprob.kernel.joint.families import density_at, folded
from symprob.kernel.joint.queries import conditioning_event, where
from symprob.kernel.proof import Chain
from symprob.terms.build import INTEGERS, ONE, both, conjuncts, either
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Call, Family, Probability, Relation, Span, Statistic, Term, Values
from symprob.terms.problem import Find, Solve
from symprob.terms.statements import ForEach
from symprob.terms.tree import children, free_symbols, has_quantity, outermost, random_names, substitute, subterms, walk
from symprob.terms.wording import Phrase, Sentence

ELSEWHERE = Phrase(
    "This is for {support}; elsewhere it is 0.",
    "Формула верна при {support}; вне этой области — 0.",
    "此式适用于 {support}；其余处为 0。",
)
NUMERICAL = Phrase(
    "No closed form was found. The answer is exact as it stands; any decimal for it is numerical (mpmath).",
    "Замкнутая форма не найдена. Ответ точен в записанном виде; десятичное значение получено численно (mpmath).",
    "未找到闭式解。所写答案是精确的；其小数值由数值计算（mpmath）得到。",
)
NO_CONVERGENCE = Phrase(
    "{value} has no closed form, and could not be shown to converge",
    "для {value} не найдена замкнутая форма и не установлена сходимость",
    "{value} 没有闭式，也未能确认其收敛",
)


def find(question: Find, standing: Standing, book: Derivation) -> Verdict | None:
    asked = question.expression
    if question.in_terms_of or (not has_quantity(asked) and random_names(asked)):
        return None
    values = {value: None for each in standing.settled.solutions for name, value in each.values if name == asked}
    if len(values) > 1:
        return Undetermined(question=question, values=tuple(values))
    chain = book.value(asked)
    here = book.frame(asked if has_quantity(asked) and not _is_table(chain) else ONE)
    family = chain.end if isinstance(chain.end, Family) else None
    value = folded(density_at(family, here.arguments)[0]) if family else chain.end
    notes: list[Sentence] = []
    support = None
    if isinstance(asked, Statistic) and asked.name in ("density", "distribution") and here.arguments:
        inside = [part for part in conjuncts(here.support) if not free_symbols(part).isdisjoint(here.arguments)]
        notes += [ELSEWHERE(support=both(*inside))] * bool(inside and not family)
        solved = all(here.arguments[0] in children(part) for part in inside)
        support = (here.span.low, here.span.high) if len(here.arguments) == 1 and solved else None
    has_root = any(call.name == "root" for call in subterms(value, Call))
    if pending(value) and not (free_symbols(value) or has_root or is_finite(value)):
        raise GaveUp(NO_CONVERGENCE(value=value))
    notes += [NUMERICAL()] * (has_root or pending(value))
    # A formula in densities was worked out on their supports, and a likelihood for data that can occur.
    on_support = getattr(asked, "name", "") == "mle" or not (here.arguments or is_optimum(asked))
    within = [c for c in (conjuncts(here.support) if on_support else ()) if free_symbols(c).isdisjoint(here.arguments)]
    provided = briefly([each for each in (*_conditions(standing, book, asked, value), *within) if free_symbols(each)])
    return Value(
        question=question,
        value=value,
        family=family,
        support=support,
        proof=book.proof(chain),
        provided=provided,
        notes=tuple(notes),
    )


def _is_table(chain: Chain) -> bool:
    return any(rewrite.law in ("distribution", "greatest-weight") for step in chain.steps for rewrite in step.rewrites)


def _conditions(standing: Standing, book: Derivation, asked: Term, value: Term) -> Iterator[Term]:
    """The restrictions on the symbols of the question and its answer, and what the question's conditions take."""
    own = standing.model
    bound = {symbol for call in filter(is_optimum, walk(asked)) for symbol in free_symbols(children(call)[1])}
    symbols = set(symbols_in(value, asked)) - bound
    yield from (each for each in (*own.assumptions, *standing.restrictions) if free_symbols(each) & symbols)
    for condition in book.context.assumed:
        if (event := conditioning_event(condition)) is not None:
            parts = conjuncts(where(own, own.solved(event)))
            yield from (part for part in parts if isinstance(part, ForEach) or not own.scope.holds(part))
        elif free_symbols(condition).isdisjoint(bound) and not Entailment(standing).holds(condition, ()):
            yield condition


def solve(question: Solve, standing: Standing, book: Derivation) -> Verdict:
    relations = outermost(question.statement, Relation, Probability, Statistic)
    if not all(isinstance(relation, Relation) for relation in relations):
        raise Unsolved(question)
    sides = [side for relation in relations for side in children(relation)]
    sides = [part for side in sides for part in (children(side) if isinstance(side, Values | Span) else [side])]
    chains = {side: book.value(side) for side in sides if side != INTEGERS}
    if any(pending(chain.end) for chain in chains.values()):
        raise Unsolved(question)
    statement = substitute(question.statement, {side: chain.end for side, chain in chains.items()})
    scope = book.frame(question.statement).scope.assuming(*Entailment(standing).range_of(book, chains.values()))
    fixed = (Relation(name, "=", value) for name, value in standing.model.values.items() if name in question.unknowns)
    statement = both(statement, *fixed, *scope.left_out(statement, *question.unknowns))
    found = [each for each in solutions(scope, statement, question.unknowns) if scope.possible(each.condition)]
    if len(question.unknowns) == 1 and all(each.values and scope.holds(each.condition) for each in found):
        values = tuple(dict.fromkeys(each.values[0][1] for each in found))
        value: Term = values[0] if len(values) == 1 else Values(values)
    else:
        value = either(*(each.statement for each in found))
    worked = [chain for chain in chains.values() if has_quantity(chain.start)]
    return Value(question=question, value=value, proof=book.proof(*worked) if worked else None)
