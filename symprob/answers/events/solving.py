"""`solve ... for`: derive each side as a formula, and find every value that the facts allow and that makes it true."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from symprob.algebra.approximate import magnitude
from symprob.algebra.closed import closed_form, size
from symprob.algebra.evaluate import constant
from symprob.algebra.exact import decided, in_closed_form
from symprob.algebra.solutions import cleared, formulas, sign_changes
from symprob.algebra.tidy import summands
from symprob.answers.events.chart import solution_set
from symprob.answers.events.missing import Trying
from symprob.answers.events.provided import provided
from symprob.answers.verdicts import Undetermined, Value, Verdict
from symprob.decide.bounds import INFINITY
from symprob.decide.encoding import INTEGERS
from symprob.decide.models import Models
from symprob.decide.statements import as_demand, bearing_on, is_exclusion, is_plain
from symprob.decide.symbols import restrictions
from symprob.kernel.conditions import conditions
from symprob.kernel.laws.reasoning import surplus
from symprob.kernel.proof import Chain, Proof
from symprob.terms.build import ZERO, both, either, members_of, subtract
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import And, Constant, Relation, Span, Term, Values
from symprob.terms.numbers import spelt
from symprob.terms.problem import Find, Solve
from symprob.terms.tree import free_symbols, is_event, substitute, walk
from symprob.terms.wording import Phrase, Sentence

MOST_TERMS = 5
SMALLEST = 0.01
UNSOLVED = Phrase("{statement} could not be solved", "не удалось решить {statement}", "未能解出 {statement}")
OPEN_SIDE = Phrase(
    "{side} is not a function of the symbols alone.",
    "{side} не выражается через одни лишь параметры.",
    "{side} 不能仅由参数确定。",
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
    values: dict[Term, Term] = {}
    chains: list[Chain] = []
    for side in dict.fromkeys(
        side for relation in _relations(question.statement) for side in (relation.left, relation.right)
    ):
        if is_plain(side):
            continue
        derived = solve((), Find(side, in_terms_of=question.unknowns, line=question.line))
        if isinstance(derived, Undetermined):
            return _open(question, side, models, solve)
        if not (isinstance(derived, Value) and derived.proof):
            return replace(derived, question=question)
        values[side] = derived.value
        chains += derived.proof.chains
    statement = substitute(question.statement, values)
    if not is_plain(statement):
        raise GaveUp(UNSOLVED(statement=statement))
    alone = len(question.unknowns) == 1 and free_symbols(statement) <= set(question.unknowns)
    value, notes = (_by_chart if alone else _by_formula)(question, statement, models)
    return Value(
        question=question,
        proof=Proof(tuple(dict.fromkeys(chains))) if chains else None,
        value=value,
        provided=_provided(question, value, models, alone),
        notes=(*([NEEDED(statement=statement)] if chains else []), *notes, *[NO_SOLUTION()] * (value == Values(()))),
    )


def _relations(statement: Term) -> list[Relation]:
    return [part for part in walk(statement) if isinstance(part, Relation) and not is_exclusion(part)]


def _open(question: Solve, side: Term, models: Models, solve: Trying) -> Verdict:
    from symprob.answers.events.undetermined import undetermined

    verdict = undetermined(Find(side, line=question.line), models, solve)
    if verdict is None:
        raise GaveUp(UNSOLVED(statement=question.statement))
    return Undetermined(question=question, missing=verdict.missing, notes=(OPEN_SIDE(side=side), *verdict.notes))


def _gaps(statements: Sequence[Term]) -> Iterator[Term]:
    """The differences whose signs decide the statements."""
    for relation in (relation for statement in statements for relation in _relations(statement)):
        match relation.right:
            case Values(ends):
                yield from (subtract(relation.left, end) for end in ends)
            case Span(low, high):
                yield from (subtract(relation.left, end) for end in (low, high) if not isinstance(end, Constant))
            case right if right not in (INTEGERS, INFINITY):
                yield surplus(relation)


def _by_chart(question: Solve, statement: Term, models: Models) -> tuple[Term, list[Sentence]]:
    (unknown,) = question.unknowns
    allowed = restrictions(models, [unknown], alone=True)
    defined = _plainly_defined(question, models)
    tests = [*allowed, *conditions(statement), *(defined or ()), statement]
    points = sign_changes(list(_gaps(tests)), unknown)
    if points is None:
        raise GaveUp(UNSOLVED(statement=statement))

    def holds(point: Term) -> bool:
        for test in tests:
            ties = (r for r in _relations(test) if r.operator != "in" and surplus(r) in points.get(point, ()))
            settled = substitute(test, {**{r: Relation(ZERO, r.operator, ZERO) for r in ties}, unknown: point})
            if (verdict := decided(settled)) is None:
                raise GaveUp(UNSOLVED(statement=statement))
            if not verdict:
                return False
        return defined is not None or models.satisfiable([Relation(unknown, "=", point), question.statement])

    ranges = (r.right for r in _relations(both(*allowed)) if (r.left, r.operator) == (unknown, "in"))
    whole = any(isinstance(values, Constant | Span) for values in ranges)
    value = solution_set(unknown, list(points), holds, whole)
    notes = []
    if isinstance(statement, Relation):
        roots = [point for point, vanishing in points.items() if surplus(statement) in vanishing]
        notes = list(_clearing(statement, unknown))
        if statement.operator == "=":
            # A root with no closed form is not worth naming only to be ruled out.
            roots = [root for root in roots if in_closed_form(root) or root in walk(value)]
        if roots and roots != list(members_of(value)):
            notes.append(EQUAL_AT(roots=tuple(_located(unknown, root) for root in roots)))
            notes += [ALLOWED(range=tuple(allowed))] * bool(allowed)
    return value, notes


def _located(unknown: Term, root: Term) -> Term:
    """With an irrational root's decimal, which shows the whole numbers that it lies between."""
    equation = Relation(unknown, "=", root)
    near = constant(root) is None and magnitude(root)
    if not near or abs(near) < SMALLEST:
        return equation
    return And((equation, Relation(root, "≈", spelt(round(near, 4), True))))


def _plainly_defined(question: Solve, models: Models) -> list[Term] | None:
    """Just what the unknown must meet for the question to be defined in a model, if that needs no solver to tell."""
    found = []
    for condition in conditions(question.statement):
        event = as_demand(condition)
        found.append((event and models.peeled.demand(models.diagram.node(event))) or condition)
    tied = bearing_on(question.unknowns, models.peeled.core)
    simple = all(is_plain(each) and free_symbols(each) <= set(question.unknowns) for each in (*found, *tied))
    return found if simple else None


def _clearing(statement: Term, unknown: Term) -> Iterator[Sentence]:
    if not isinstance(statement, Relation) or statement.operator != "=" or unknown in (statement.left, statement.right):
        return
    polynomial = cleared(surplus(statement), unknown)
    if polynomial and len(summands(polynomial)) <= MOST_TERMS:
        yield CLEARED(equation=Relation(polynomial, "=", ZERO))


def _by_formula(question: Solve, statement: Term, models: Models) -> tuple[Term, list[Sentence]]:
    """With further symbols, or several unknowns."""
    relations, unknowns = _relations(statement), question.unknowns
    equations = [relation for relation in relations if relation.operator == "="]
    found = formulas([surplus(relation) for relation in equations or relations], unknowns)
    if found is None or not (equations or (len(found) == len(unknowns) == len(relations) == 1)):
        raise GaveUp(UNSOLVED(statement=statement))
    solutions = [[Relation(x, "=", closed_form(value)) for x, value in solution.items()] for solution in found]
    if not equations:
        return _side_of(solutions[0][0], question, models), [EQUAL_AT(roots=solutions[0][0])]
    kept = [solution for solution in solutions if models.satisfiable([question.statement, *solution])]
    if not kept and models.satisfiable([question.statement]):
        raise GaveUp(UNSOLVED(statement=statement))
    notes = list(_clearing(statement, unknowns[0])) if len(unknowns) == 1 else []
    if len(unknowns) > 1 and kept:
        return either(*(both(*solution) for solution in kept)), notes
    values = sorted((solution[0].right for solution in kept), key=size)
    return values[0] if len(values) == 1 else Values(tuple(values)), notes


def _side_of(boundary: Relation, question: Solve, models: Models) -> Term:
    """The inequality with this boundary that the facts make equivalent to the one that was asked."""
    for operator in ("<", "<=", ">", ">=", "!="):
        answer = Relation(boundary.left, operator, boundary.right)
        if models.entails(answer, [question.statement]) and models.entails(question.statement, [answer]):
            return answer
    raise GaveUp(UNSOLVED(statement=question.statement))


def _provided(question: Solve, value: Term, models: Models, alone: bool) -> tuple[Term, ...]:
    """A chart has already kept to what the facts allow, but its intervals may be of whole numbers only."""
    if alone:
        whole = Relation(question.unknowns[0], "in", INTEGERS)
        return (whole,) if is_event(value) and models.entails(whole) else ()
    defined = conditions(question.statement)
    needed = [condition for condition in dict.fromkeys(conditions(value)) if not models.entails(condition, defined)]
    return (*provided(question, models), *needed)
