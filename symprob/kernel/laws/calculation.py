"""Integrating, simplifying and comparing, under what is known wherever the chain's subject is defined."""

from __future__ import annotations

from symprob.algebra.calculus.integration import integrated
from symprob.algebra.calculus.kernels import proportional
from symprob.algebra.calculus.numeric import approximate
from symprob.algebra.calculus.scope import Scope, symbols_in
from symprob.algebra.calculus.simplifying import pending, simplified
from symprob.algebra.evaluate import COMPARISONS
from symprob.kernel.context import Context, need
from symprob.kernel.joint.frames import frame, frame_of
from symprob.kernel.law import law
from symprob.terms.build import SURE, conjuncts
from symprob.terms.nodes import Relation, Term, Values
from symprob.terms.tree import has_quantity
from symprob.terms.wording import Phrase

METHODS = {
    "integration": Phrase("integrating", "интегрируем", "积分"),
    "splitting": Phrase("splitting the range", "разбиваем промежуток", "分段"),
    "summation": Phrase("summing", "суммируем", "求和"),
    "beta-integral": Phrase("a beta integral", "бета-функция", "贝塔积分"),
    "gamma-integral": Phrase("a gamma integral", "гамма-функция", "伽马积分"),
    "gaussian-integral": Phrase("a Gaussian integral", "гауссов интеграл", "高斯积分"),
    "geometric-series": Phrase("a geometric series", "геометрическая прогрессия", "几何级数"),
    "exponential-series": Phrase("the exponential series", "ряд для экспоненты", "指数级数"),
    "binomial-series": Phrase("the binomial theorem", "бином Ньютона", "二项式定理"),
}


def integration(context: Context, term: Term) -> Relation:
    return _integrated(context, term, general=False)


def _integrated(context: Context, term: Term, general: bool) -> Relation:
    here = frame(context)
    step = integrated(here.scope, term, general, here.varying)
    context.require(*step.needs)
    if step.needs:  # t < 1 makes it needless to say that t - 1 is not 0
        context.assume(*filter(here.outer.assuming(*step.needs).holds, context.defined(step.result)))
    return Relation(term, "=", step.result)


for _name, _title in METHODS.items():
    law(_name, _title)(integration)


@law("sympy", Phrase("by SymPy, confirmed numerically", "SymPy, с численной проверкой", "由 SymPy 求得，并经数值验证"))
def by_sympy(context: Context, term: Term) -> Relation:
    return _integrated(context, term, general=True)


@law("simplifying", Phrase("simplifying", "упрощаем", "化简"))
def simplifying(context: Context, left: Term, right: Term) -> Relation:
    """Algebra under what is known of the symbols. A variable outside a probability is read as its value."""
    here = frame(context)
    scope, a, b = here.scope, here.plain(left), here.plain(right)
    need(a == b or b == simplified(scope, a) or scope.equal(a, b), "the two sides differ")
    return Relation(left, "=", right)


def by_decimals(claim: Relation) -> bool | None:
    """Whether a comparison of numbers with no closed form holds, if they are far enough apart to tell."""
    if not pending(claim) or symbols_in(claim) or has_quantity(claim) or claim.operator not in COMPARISONS:
        return None
    a, b = approximate(claim.left), approximate(claim.right)
    if a is None or b is None or abs(a - b) * 10**8 <= max(abs(a), abs(b)) or max(abs(a), abs(b)) * 10**8 < 1:
        return None
    return bool(COMPARISONS[claim.operator](a, b))


def holds(scope: Scope, claim: Relation) -> bool:
    if (verdict := by_decimals(claim)) is not None:
        return verdict
    return scope.equal(claim.left, claim.right) if claim.operator == "=" else scope.holds(claim)


@law("comparing", Phrase("comparing", "сравниваем", "比较"))
def comparing(context: Context, claim: Relation, other: Term) -> Relation:
    """Between formulas. If the subject has no density in it, this is on the support of those in the other term."""
    here = frame(context)
    scope = here.scope
    if here.support == SURE:
        scope = scope.assuming(*conjuncts(frame_of(here.model, other, context.assumed).support))
    need(holds(scope, claim), "that does not hold")
    return claim


@law("in-proportion", Phrase("up to a constant factor", "с точностью до постоянного множителя", "相差一个常数因子"))
def in_proportion(context: Context, claim: Relation, variables: Values) -> Relation:
    """In the arguments of the subject, if it has any."""
    here = frame(context)
    varying = here.arguments or variables.members
    need(varying and proportional(here.scope, claim.left, claim.right, varying), "the ratio is not constant")
    return Relation(claim.left, "∝", claim.right)
