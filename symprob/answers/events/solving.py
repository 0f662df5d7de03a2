"""`solve ... for`: derive each side as a formula, and find every value that the facts allow and that makes it true."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from msgspec.structs import asdict, replace

from symprob.algebra.approximate import magnitude
from symprob.algebra.closed import closed_form, factored_form, size
from symprob.algebra.evaluate import constant
from symprob.algebra.exact import in_closed_form
from symprob.algebra.iterated import factors
from symprob.algebra.solutions import cleared, general_solutions
from symprob.algebra.tidy import summands
from symprob.answers.events.chart import UNSOLVED, Chart, relations
from symprob.answers.events.impossible import FAILS
from symprob.answers.events.missing import Trying
from symprob.answers.events.provided import provided
from symprob.answers.verdicts import Undefined, Undetermined, Value, Verdict
from symprob.decide.models import Models
from symprob.decide.statements import is_plain
from symprob.derivation.writing import substituted
from symprob.kernel.conditions import conditions
from symprob.kernel.proof import Chain, Proof
from symprob.terms.build import INTEGERS, ZERO, both, either, members_of
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import And, Not, Record, Relation, Symbol, Term, Values
from symprob.terms.numbers import spelt
from symprob.terms.problem import Fact, Find, Solve
from symprob.terms.relations import surplus
from symprob.terms.tree import free_symbols, is_event, substitute, walk
from symprob.terms.wording import Phrase, Sentence

MOST_TERMS = 5
SMALLEST = 0.01
Solved = tuple[Term, list[Term], list[Sentence]]
"""The solutions, the conditions that they are provided, and the steps in words."""

OPEN_SIDE = Phrase(
    "Even with {unknowns} known, the facts do not fix {side}.",
    "Даже если знать {unknowns}, условия не определяют {side}.",
    "即使已知 {unknowns}，已知条件也不能确定 {side}。",
)
NEEDED = Phrase("So we need {statement}.", "Значит, нужно, чтобы {statement}.", "因此需要 {statement}。")
CLEARED = Phrase(
    "Clearing fractions and collecting terms gives {equation}.",
    "Избавляясь от дробей и приводя подобные, получаем {equation}.",
    "去分母并合并同类项，得 {equation}。",
)
EQUAL_AT = Phrase("The two sides are equal at {roots}.", "Обе части равны при {roots}.", "两边在 {roots} 时相等。")
ALLOWED = Phrase("The facts need {range}.", "По условию {range}.", "已知条件要求 {range}。")
NO_SOLUTION = Phrase("There is no solution that the facts allow.", "Допустимых решений нет.", "在已知条件下无解。")


def solve_for(question: Solve, models: Models, solve: Trying) -> Verdict:
    if not all(isinstance(unknown, Symbol) for unknown in question.unknowns):
        return _for_probabilities(question, models, solve)
    values: dict[Term, Term] = {}
    chains: list[Chain] = []
    sides = (side for relation in relations(question.statement) for side in (relation.left, relation.right))
    # The facts may give other symbols in terms of the unknowns, as a + b = 1 does.
    others = free_symbols(question.statement).intersection(models.hypotheses.symbols).difference(question.unknowns)
    tied = others if others and not models.free() else set()
    for side in dict.fromkeys(side for side in sides if not is_plain(side) or tied & free_symbols(side)):
        derived = solve((), Find(side, in_terms_of=question.unknowns, line=question.line))
        if isinstance(derived, Undetermined):
            return _open(question, side, models, solve)
        if not (isinstance(derived, Value) and derived.proof):
            return replace(derived, question=question)
        if derived.value != side:
            values[side] = derived.value
            chains += derived.proof.chains
    statement = substitute(question.statement, values)
    if not is_plain(statement):
        raise GaveUp(UNSOLVED(statement=statement))
    alone = len(question.unknowns) == 1 and free_symbols(statement) <= set(question.unknowns)
    value, needs, notes = (_by_chart if alone else _by_formula)(question, statement, models)
    return Value(
        question=question,
        proof=Proof(tuple(dict.fromkeys(chains))) if chains else None,
        value=value,
        provided=tuple(needs),
        notes=(*[NEEDED(statement=statement)] * bool(chains), *notes, *[NO_SOLUTION()] * (value == Values(()))),
    )


def _for_probabilities(question: Solve, models: Models, solve: Trying) -> Verdict:
    """Each is given a symbol, unless it has one. That is solved for, and then the probability is put back."""
    if not models.satisfiable(needed := conditions(Values((question.statement, *question.unknowns)))):
        return Undefined(question=question, notes=(FAILS(conditions=tuple(dict.fromkeys(needed))),))
    own = {r.left: r.right for r in models.hypotheses.relations if r.operator == "=" and isinstance(r.right, Symbol)}
    own |= {unknown: unknown for unknown in question.unknowns if isinstance(unknown, Symbol)}
    symbols = [own.get(unknown, Symbol(f"#{place}")) for place, unknown in enumerate(question.unknowns)]
    names: dict[Term, Term] = dict(zip(symbols, question.unknowns, strict=True))
    naming = [Fact(question.line, Relation(each, "=", symbol)) for symbol, each in names.items() if each not in own]
    try:
        verdict = solve(naming, replace(question, unknowns=tuple(names)))
    except GaveUp as limit:
        raise GaveUp(_put_back(limit.reason, names)) from None
    chains = [substituted(chain, names) for chain in verdict.proof.chains] if verdict.proof else []
    worked = tuple(chain for chain in chains if chain.steps)
    renamed: Verdict = _put_back(replace(verdict, proof=None), names)
    return replace(renamed, question=question, proof=Proof(worked) if worked else None)


def _put_back(part: Any, names: Mapping[Term, Term]) -> Any:
    """Into each term of a verdict, or of a part of one."""
    if isinstance(part, Term):
        return substitute(part, names)
    if isinstance(part, Record):
        return replace(part, **{field: _put_back(value, names) for field, value in asdict(part).items()})
    return tuple(_put_back(each, names) for each in part) if isinstance(part, tuple) else part


def _open(question: Solve, side: Term, models: Models, solve: Trying) -> Verdict:
    from symprob.answers.events.undetermined import undetermined

    verdict = undetermined(Find(side, line=question.line), models, solve)
    if verdict is None:
        raise GaveUp(UNSOLVED(statement=question.statement))
    return Undetermined(
        question=question,
        missing=verdict.missing,
        notes=(OPEN_SIDE(side=side, unknowns=question.unknowns), *verdict.notes),
    )


def _by_chart(question: Solve, statement: Term, models: Models) -> Solved:
    (unknown,) = question.unknowns
    chart = Chart(question.statement, statement, unknown, models)
    value, roots, notes = chart.solutions(), chart.roots(), list(_clearing(statement, unknown))
    if isinstance(statement, Relation) and statement.operator == "=":
        # A root with no closed form is not worth naming only to be ruled out.
        roots = [root for root in roots if in_closed_form(root) or root in walk(value)]
    if roots and roots != list(members_of(value)):
        notes.append(EQUAL_AT(roots=tuple(_located(unknown, root) for root in roots)))
        notes += [ALLOWED(range=tuple(chart.allowed))] * bool(chart.allowed)
    return value, [Relation(unknown, "in", INTEGERS)] * (chart.whole and is_event(value)), notes


def _located(unknown: Term, root: Term) -> Term:
    """With an irrational root's decimal, which shows the whole numbers that it lies between."""
    equation = Relation(unknown, "=", root)
    near = constant(root) is None and magnitude(root)
    if not near or abs(near) < SMALLEST:
        return equation
    return And((equation, Relation(root, "≈", spelt(round(near, 4), True))))


def _clearing(statement: Term, unknown: Term) -> Iterator[Sentence]:
    if not isinstance(statement, Relation) or statement.operator != "=" or unknown in (statement.left, statement.right):
        return
    polynomial = cleared(surplus(statement), unknown)
    if polynomial and len(summands(polynomial)) <= MOST_TERMS:
        yield CLEARED(equation=Relation(polynomial, "=", ZERO))


def _by_formula(question: Solve, statement: Term, models: Models) -> Solved:
    """With further symbols, or several unknowns. SymPy proposes, and Z3 confirms that the answer says the same."""
    unknowns, gaps = question.unknowns, [surplus(r) for r in relations(statement) if r.operator == "="]
    found = general_solutions(gaps or list(map(surplus, relations(statement))), unknowns)
    if found is None or not (gaps or len(found) == len(unknowns) == 1):
        raise GaveUp(UNSOLVED(statement=statement))
    ways = [both(*(Relation(x, "=", closed_form(value)) for x, value in solution.items())) for solution in found]
    if gaps:
        ways = [way for way in ways if models.satisfiable([question.statement, way])]
        answers, notes = [either(*ways)], list(_clearing(statement, unknowns[0])) if len(unknowns) == 1 else []
    else:
        answers = [replace(ways[0], operator=operator) for operator in ("<", "<=", ">", ">=", "!=")]
        notes = [EQUAL_AT(roots=ways[0])]
    # A symbol that the facts tie to an unknown is no parameter: setting a value of it aside would hide the solution.
    nonzero = _free_factors(statement, unknowns) if ways or models.free() else []
    for granted, answer in product(([], nonzero), answers):
        if _says_the_same(question.statement, answer, granted, models):
            if gaps:
                answer = _listed(_needed_ways(question.statement, ways, granted, models), unknowns)
            return answer, _conditions(question, answer, granted, models), notes
    raise GaveUp(UNSOLVED(statement=statement))


def _free_factors(statement: Term, unknowns: Sequence[Term]) -> list[Term]:
    """That the factors with no unknown in them are not 0. Where one is, any value would do."""
    parts = (part for relation in relations(statement) for part, _ in factors(factored_form(surplus(relation))))
    return [
        Relation(part, "!=", ZERO) for part in parts if free_symbols(part) and free_symbols(part).isdisjoint(unknowns)
    ]


def _says_the_same(asked: Term, answer: Term, granted: Sequence[Term], models: Models) -> bool:
    """In each model in which both are defined, of which there must be one."""
    granted = [*granted, *conditions(asked), *conditions(answer)]
    differ = (models.satisfiable([*granted, one, Not(other)]) for one, other in ((asked, answer), (answer, asked)))
    return models.satisfiable(granted) and not any(differ)


def _needed_ways(asked: Term, ways: list[Term], granted: Sequence[Term], models: Models) -> list[Term]:
    """Without a root that the facts allow only where it coincides with another, as -sqrt(q) does at q = 0."""
    for way in ways[::-1] if ways[1:] else ():
        others = [other for other in ways if other != way]
        if not models.satisfiable([*granted, asked, way, Not(either(*others))]):
            ways = others
    return ways


def _listed(ways: Sequence[Term], unknowns: Sequence[Term]) -> Term:
    values = sorted((way.right for way in ways if isinstance(way, Relation)), key=size)
    if len(values) < len(ways) or (len(unknowns) > 1 and ways):
        return either(*ways)
    return values[0] if len(values) == 1 else Values(tuple(values))


def _conditions(question: Solve, answer: Term, granted: Sequence[Term], models: Models) -> list[Term]:
    defined = conditions(question.statement)
    needed = dict.fromkeys([*granted, *conditions(answer)])
    return [*provided(question, models), *(condition for condition in needed if not models.entails(condition, defined))]
