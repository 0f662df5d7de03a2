"""Steps that are not about probability: citing, algebra and solving."""

from __future__ import annotations

from symprob.algebra.evaluate import constant
from symprob.algebra.identity import equal
from symprob.kernel.conditions import conditions
from symprob.kernel.context import Context, need
from symprob.kernel.law import law
from symprob.kernel.ranges import calculable
from symprob.terms.build import ONE, ZERO, add, multiply
from symprob.terms.nodes import Probability, Relation, Term
from symprob.terms.relations import surplus
from symprob.terms.wording import Phrase

GIVEN = Phrase("given values", "по условию", "代入已知")


@law("given", GIVEN)
def given(context: Context, fact: Relation) -> Relation:
    need(fact in context.hypotheses.claims, "that is not among the facts")
    return fact


@law("lemma", Phrase("found above", "найдено выше", "由上可得"))
def lemma(context: Context, conclusion: Relation) -> Relation:
    need(conclusion in context.lemmas, "that has not been derived")
    return conclusion


@law("algebra", Phrase("simplifying", "упрощаем", "化简"))
@law("arithmetic", Phrase("arithmetic", "вычисляем", "计算"))
def algebra(context: Context, left: Term, right: Term) -> Relation:
    canonical = context.hypotheses.canonical
    a, b = constant(left), constant(right)
    if a is None or b is None:
        calculable(context, left, right)
    need(equal(canonical(left), canonical(right)) if a is None or b is None else a == b, "the two sides differ")
    return Relation(left, "=", right)


@law("rearranging", Phrase("all on one side", "переносим всё в одну часть", "移项整理"))
@law("cross-multiplying", Phrase("clearing the fraction", "избавляемся от знаменателя", "去分母"))
@law("combination", Phrase("solving", "решаем", "求解"))
def combination(context: Context, conclusion: Relation, *pairs: Term) -> Relation:
    """The conclusion is a sum of multiples of what is known. `pairs` alternate multipliers and relations."""
    need(conclusion.operator in ("=", "<", "<=", ">", ">="), "only equations and inequalities can be combined")
    multiples, strict = [], False
    for multiplier, premise in zip(pairs[::2], pairs[1::2], strict=True):
        assert isinstance(premise, Relation)
        need(premise.operator in ("=", "<", "<=", ">", ">=") and context.evident(premise), "a premise is not known")
        context.require(*conditions(multiplier), *conditions(premise))
        if premise.operator != "=":
            need(conclusion.operator != "=", "an inequality gives no equation")
            context.require(Relation(multiplier, ">", ZERO))
            strict |= premise.operator in ("<", ">")
        multiples.append(multiply(multiplier, surplus(premise)))
    need(strict or conclusion.operator not in ("<", ">"), "no premise is strict")
    algebra(context, surplus(conclusion), add(*multiples))
    return conclusion


@law("squeeze", Phrase("bounded on both sides", "оценки с двух сторон совпадают", "上下界相等"))
def squeeze(context: Context, quantity: Term, value: Term) -> Relation:
    need(all(context.evident(Relation(quantity, side, value)) for side in ("<=", ">=")), "a bound is not known")
    return Relation(quantity, "=", value)


def is_chance(context: Context, quantity: Term) -> bool:
    """A probability, what a fact equates with one, or what the facts keep between 0 and 1."""
    sides = [{fact.left, fact.right} for fact in context.hypotheses.relations if fact.operator == "="]
    if any(isinstance(term, Probability) for pair in [{quantity}, *sides] if quantity in pair for term in pair):
        return True
    return context.oracle(Relation(quantity, ">=", ZERO)) and context.oracle(Relation(quantity, "<=", ONE))


@law("root", Phrase("the only root in [0, 1]", "единственный корень на [0, 1]", "[0, 1] 内的唯一根"))
def root(context: Context, quantity: Term, value: Term, equation: Relation) -> Relation:
    from symprob.algebra.roots import roots

    need(equation.operator == "=" and context.evident(equation), "the equation is not known")
    need(is_chance(context, quantity), "that need not lie between 0 and 1")
    canonical = context.hypotheses.canonical
    found = roots(canonical(quantity), canonical(surplus(equation)), chance=True)
    need(found and all(equal(each, value) for each in found), "that is not the only root")
    return Relation(quantity, "=", value)


@law("allowed-root", Phrase("the only root that the facts allow, by Z3", "единственный допустимый корень, по Z3",
                            "已知条件允许的唯一根，由 Z3 判定"))  # fmt: skip
def allowed_root(context: Context, conclusion: Relation, equation: Relation) -> Relation:
    need(context.evident(equation), "the equation is not known")
    return solver(context, conclusion)


@law("solver", Phrase("established by Z3", "установлено решателем Z3", "由 Z3 求解器判定"))
def solver(context: Context, conclusion: Relation) -> Relation:
    need(context.oracle(conclusion), "that does not follow from the facts")
    return conclusion
