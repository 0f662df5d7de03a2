"""Parameters that the facts fix: each density has the total 1, and each stated quantity has its value."""

from __future__ import annotations

from collections.abc import Sequence

from symprob.algebra.calculus.equations import Solution, solutions
from symprob.algebra.calculus.scope import symbols_in
from symprob.kernel.context import Context, need
from symprob.kernel.joint.model import Model, model
from symprob.kernel.joint.queries import total_of
from symprob.kernel.joint.validity import flaws
from symprob.kernel.law import law
from symprob.kernel.laws.densities import known
from symprob.terms.build import ONE, SURE, both, conjuncts
from symprob.terms.nodes import Relation, Symbol, Term, Values
from symprob.terms.tree import has_quantity, random_names, substitute
from symprob.terms.wording import Phrase


@law("normalisation", Phrase("the total is 1", "условие нормировки", "归一性"))
def normalisation(context: Context, variable: Term, case: Term) -> Relation:
    own = model(context.hypotheses, context.lemmas)
    factor = own.factors.get(variable)
    need(
        factor and not factor.proportional and (case if case != SURE else None) in factor.cases,
        "there is no such density",
    )
    assert factor
    return Relation(ONE, "=", total_of(own, factor, None if case == SURE else case))


def parameters(base: Model, premises: Sequence[Relation]) -> list[Solution]:
    """The solutions of the totals, and of the facts with the premises' values put in for their quantities."""
    values = {premise.left: premise.right for premise in premises if has_quantity(premise.left)}
    facts = [substitute(claim, values) for claim in base.others]
    statements = [each for each in (*premises, *facts) if isinstance(each, Relation) and not has_quantity(each)]
    statement = both(*(each for each in statements if not random_names(each)))
    equations = [each for each in conjuncts(statement) if isinstance(each, Relation) and each.operator == "="]
    written = symbols_in(Values(tuple(base.original)))
    unknowns = tuple(symbol for symbol in reversed(written) if symbol in symbols_in(*equations) and not symbol.index)
    return solutions(base.scope, statement, unknowns)


def admissible(context: Context, found: Sequence[Solution]) -> list[Solution]:
    """Without those that make a density negative."""

    def flawed(solution: Solution) -> bool:
        solved = model(context.hypotheses, [Relation(name, "=", value) for name, value in solution.values])
        return any(flaw.certain and solved.scope.holds(flaw.when) for flaw in flaws(solved))

    return [solution for solution in found if len(found) == 1 or not flawed(solution)]


@law("parameter", Phrase("solving", "решаем", "求解"))
def parameter(context: Context, symbol: Symbol, *premises: Relation) -> Relation:
    known(context, *premises)
    need(all(premise.operator == "=" for premise in premises), "a premise is not an equation")
    found = admissible(context, parameters(model(context.hypotheses), premises))
    need(len(found) == 1 and symbol in dict(found[0].values), "the facts leave the symbol several values")
    return Relation(symbol, "=", dict(found[0].values)[symbol])
