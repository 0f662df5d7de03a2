"""SymPy's own integration, summation and solving. It runs in the worker, and nothing is believed unconfirmed."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from itertools import islice

import sympy

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.known import Known
from symprob.algebra.calculus.numeric import numeric_value
from symprob.algebra.calculus.regions import samples
from symprob.algebra.symbolic import Expr, NoSpelling, from_sympy
from symprob.algebra.worker import in_worker
from symprob.terms.clock import seconds_left

PATIENCE = 2.0
SHARES = (Fraction(3, 7), Fraction(9, 11), Fraction(2, 13))


@lru_cache(maxsize=256)
def by_sympy(whole: Expr, known: Known) -> Expr | None:
    """The value of an Integral or a Sum, if the language can spell it and mpmath agrees with it at sample points."""
    [(variable, low, high)] = whole.limits
    if _hopeless(whole):
        return None
    dressed = known.between(variable, low, high).dressed({*whole.free_symbols, variable})
    value = in_worker(_worked_out, whole.xreplace(dressed), seconds=min(PATIENCE, seconds_left() / 4))
    if value is None or value.has(sympy.Integral, sympy.Sum, sympy.nan, sympy.oo, -sympy.oo, sympy.zoo):
        return None
    value = value.xreplace({stand_in: symbol for symbol, stand_in in dressed.items()})
    try:
        from_sympy(value)
    except NoSpelling:
        return None
    return value if confirmed(whole, value, known) else None


def _hopeless(whole: Expr) -> bool:
    """Whether SymPy would only take long to fail, or answer with Ei, a Bessel or an incomplete gamma function."""
    [(x, low, high)], body = whole.limits, whole.function.as_independent(whole.variables[0], as_Add=False)[1]
    divisors = [base for base, power in body.as_powers_dict().items() if power.is_Integer and power < 0]
    if isinstance(whole, sympy.Sum):
        factorials = sum(-body.as_powers_dict()[d] for d in divisors if isinstance(d, sympy.factorial | sympy.gamma))
        open_ended = low.free_symbols or high.free_symbols
        return bool(
            (factorials > 1 and high.is_infinite) or (factorials == 1 and open_ended) or (low.is_Integer and low > 50)
        )
    exponents = [call.args[0] for call in body.atoms(sympy.exp) if call.has(x)]
    gaussian = any(exponent.diff(x).has(x) for exponent in exponents)
    if gaussian and (body.has(sympy.erf) or body.as_numer_denom()[1].has(sympy.Add)):
        return True
    beside = body.has(sympy.log(x)) or any(divisor.is_polynomial(x) for divisor in divisors)
    return bool(body.is_polynomial(x) or (len(exponents) == 1 and beside and body.is_Mul))


def _worked_out(whole: Expr) -> Expr:
    value = whole.func(_rejoined(whole.function), *whole.limits).doit()
    if value.has(sympy.exp_polar, sympy.polar_lift, sympy.hyper, sympy.lowergamma, sympy.uppergamma, sympy.I):
        value = sympy.expand_func(sympy.simplify(value))
    return value.rewrite(sympy.exp) if value.has(sympy.sinh, sympy.cosh) else value


def _rejoined(body: Expr) -> Expr:
    """SymPy does better with sqrt(1 - x^2) than with sqrt(1 - x) sqrt(1 + x)."""
    if body.is_Add:
        return sympy.Add(*map(_rejoined, body.args))
    bases: dict[Expr, Expr] = {}
    for factor in sympy.Mul.make_args(body):
        root = factor.is_Pow and factor.exp.is_Rational and not factor.exp.is_Integer and factor.base.is_Add
        base, power = factor.as_base_exp() if root else (factor, sympy.S.One)
        bases[power] = sympy.expand(bases.get(power, 1) * base) if root else bases.get(power, 1) * base
    return sympy.Mul(*(base**power for power, base in bases.items()))


def confirmed(whole: Expr, value: Expr, known: Known) -> bool:
    try:
        points = list(islice(samples(known, whole.free_symbols, SHARES), 6)) if whole.free_symbols else [{}]
    except Unsolved:
        return False
    for point in points:
        a, b = numeric_value(whole, point, 9), numeric_value(value, point)
        if a is None or b is None or abs(a - b) > 1e-8 * abs(b) + 1e-15:
            return False
    return bool(points)
