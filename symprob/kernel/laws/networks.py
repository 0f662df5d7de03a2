"""The laws of networks: the joint distribution as a product of rows, and summing variables out of it."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from symprob.algebra.tables import Pool, product, total
from symprob.kernel.context import Context, need
from symprob.kernel.finite.causes import Effect
from symprob.kernel.finite.chances import by_branches
from symprob.kernel.finite.factors import Factors
from symprob.kernel.finite.variables import has_value
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.law import law
from symprob.kernel.laws.events import independence, irrelevance
from symprob.kernel.laws.variables import declare, is_number
from symprob.terms.build import ZERO, add, both, conjuncts, number, value_term
from symprob.terms.nodes import Do, Probability, Ratio, Relation, Statistic, Term, Weights
from symprob.terms.statements import Potential, SummedOut, Value
from symprob.terms.tree import is_event
from symprob.terms.wording import Phrase

IN_NUMBERS, IN_FORMULAS = partial(by_branches, in_numbers=True), partial(by_branches, in_numbers=False)
SEPARATION = Phrase("d-separation", "d-разделимость", "d-分离")

declare(
    "factorisation", Phrase("factorisation", "разложение совместного распределения", "联合分布的分解"), (IN_FORMULAS,)
)
declare("branches", Phrase("adding up the branches", "сумма по ветвям дерева", "各分支求和"), (IN_NUMBERS,))


@law(
    "intervention",
    Phrase("cutting the edges into what is set", "удаляем рёбра, ведущие в заданную вершину", "切断指向被干预变量的边"),
)
def intervention(context: Context, quantity: Probability, formula: Term) -> Relation:
    """Where a row's condition is never observed, its numbers stand in the formula at once."""
    need(isinstance(quantity, Probability) and is_number(quantity), "that is not a probability")
    found = (rule(context.hypotheses, quantity) for rule in (IN_FORMULAS, IN_NUMBERS))
    need(("intervention", formula) in found, "that is not the product of the remaining rows")
    return Relation(quantity, "=", formula)


def _identified(quantity: Probability, formula: Term | None) -> Relation:
    need(isinstance(quantity, Probability) and is_number(quantity), "that is not a probability")
    return Relation(quantity, "=", need(formula, "the graph does not meet the criterion"))


@law("no-effect", Phrase("setting a node affects only its descendants", "вмешательство влияет лишь на потомков",
                         "干预只影响后代节点"))  # fmt: skip
def no_effect(context: Context, quantity: Probability) -> Relation:
    return _identified(quantity, Effect(context.hypotheses, quantity).none())


@law("adjustment", Phrase("back-door adjustment", "поправка по критерию «чёрного хода»", "后门调整"))
def adjustment(context: Context, quantity: Probability, *names: Term) -> Relation:
    return _identified(quantity, Effect(context.hypotheses, quantity).back_door(names))


@law("front-door", Phrase("front-door adjustment", "поправка по критерию «парадного входа»", "前门调整"))
def front_door(context: Context, quantity: Probability, mediator: Term) -> Relation:
    return _identified(quantity, Effect(context.hypotheses, quantity).front_door(mediator))


@law("d-separation", SEPARATION)
def separation(context: Context, given: Term, *events: Term) -> Relation:
    return independence(context, given, *events)


@law("screening-off", SEPARATION)
def screening_off(context: Context, event: Term, dropped: Term, given: Term) -> Relation:
    return irrelevance(context, event, dropped, given)


@law("sum-out", Phrase("summing out a variable", "исключение величины", "消去一个变量"))
def sum_out(context: Context, step: SummedOut) -> Relation:
    return Relation(step, "=", summed_out(context.hypotheses, step))


def summed_out(hypotheses: Hypotheses, step: SummedOut) -> Potential:
    return hypotheses.factorisation.once(product, step.factors, step.name)


def factors_for(hypotheses: Hypotheses, quantity: Probability | Statistic) -> Factors:
    """With no evidence to divide by, the event itself is taken as evidence, which keeps the tables small."""
    if isinstance(quantity, Statistic):
        (variable,) = quantity.arguments
        need(quantity.name == "distribution", "that is not a distribution")
        return hypotheses.factorisation.once(Factors, hypotheses, variable, quantity.given)
    if _observes(quantity):
        return hypotheses.factorisation.once(Factors, hypotheses, quantity.event, quantity.given)
    return hypotheses.factorisation.once(Factors, hypotheses, None, both(quantity.event, quantity.given))


def _observes(quantity: Probability | Statistic) -> bool:
    return not all(isinstance(part, Do) for part in conjuncts(quantity.given))


def read_off(hypotheses: Hypotheses, quantity: Probability | Statistic, left: Sequence[Potential]) -> Term:
    """The quantity's value, from the tables that are left. Raises ZeroDivisionError if the evidence is impossible."""
    table = hypotheses.factorisation.once(product, tuple(left))
    if isinstance(quantity, Probability) and not _observes(quantity):
        return total(table)
    found = hypotheses.factorisation.once(_shares, table, _observes(quantity))
    if isinstance(quantity, Probability):
        return found.get(True, ZERO)
    (variable,) = quantity.arguments
    values = list(found) if any(isinstance(value, str) for value in found) else sorted(found)
    keys = [has_value(variable, value) if is_event(variable) else value_term(value) for value in values]
    return Weights(tuple(keys), tuple(found[value] for value in values))


def _shares(table: Potential, of_the_total: bool) -> dict[Value, Term]:
    """The entries of a table over one name, perhaps each divided by their total."""
    values = [key[0] for key in table.keys]
    if not table.formulas:
        if not (whole := sum(table.weights)):
            raise ZeroDivisionError
        below = whole if of_the_total else table.denominator
        return {value: number(Fraction(weight, below)) for value, weight in zip(values, table.weights, strict=True)}
    size = add(*table.formulas)
    return {v: Ratio(w, size) if of_the_total else w for v, w in zip(values, table.formulas, strict=True)}


@law("elimination", Phrase("variable elimination", "исключение переменных", "变量消元"))
def elimination(context: Context, quantity: Probability | Statistic, *lemmas: Relation) -> Relation:
    """Each lemma sums a variable out of just the tables that have it, until only the quantity is left."""
    need(is_number(quantity), "that is not a probability or a distribution given an event")
    factors = factors_for(context.hypotheses, quantity)
    pool = Pool(factors.tables)
    for lemma in lemmas:
        step, result = lemma.left, lemma.right
        assert isinstance(step, SummedOut) and isinstance(result, Potential)
        need(lemma.operator == "=" and lemma in context.lemmas, "a table has not been derived")
        need(step.factors and step.name not in factors.kept, "that variable may not be summed out")
        need(pool.take(step.name) == step, "those are not the variable's tables")
        pool.put(result)
    left = list(pool.tables.values())
    need(all(name in factors.kept for table in left for name in table.names), "a variable has not been summed out")
    return Relation(quantity, "=", read_off(context.hypotheses, quantity, left))
