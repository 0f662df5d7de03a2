"""Inequalities between real and whole numbers: solving them for a variable, by cases."""

from __future__ import annotations

from functools import lru_cache
from itertools import product

import sympy

from symprob.algebra.calculus.constraints import FALSE, Case, Constraint, Unsolved, case, constraint, slope
from symprob.algebra.calculus.polynomials import factored
from symprob.algebra.symbolic import Expr
from symprob.terms.clock import seconds_left

MOST_SOLVED = 40
"""The highest degree."""


def solved(each: Constraint, variable: Expr) -> list[Case]:
    """Disjoint cases, whose constraints are free of the variable or linear in it with a number for a coefficient."""
    return list(_solved(each, variable, 0))


@lru_cache(maxsize=4096)
def _solved(each: Constraint, variable: Expr, depth: int) -> tuple[Case, ...]:
    if each == FALSE:
        return ()
    if variable not in each.value.free_symbols:
        return (case([each]),)
    coefficient = slope(each.value, variable)
    if coefficient is not None and coefficient.is_Rational and coefficient:
        return ((each,),)
    if depth > 12:
        raise Unsolved(each)
    seconds_left()
    found = []
    for simpler in _simpler(each.value, each.sign, variable):
        for choice in product(*(_solved(constraint(*part), variable, depth + 1) for part in simpler)):
            found.append(case(part for parts in choice for part in parts))
    return tuple(found)


Raw = list[tuple[Expr, str]]


def _simpler(value: Expr, sign: str, variable: Expr) -> list[Raw]:
    """The same inequality as disjoint cases that are one step nearer to being solved."""
    if value.is_Mul or (value.is_Pow and value.exp.is_Integer):
        if (cases := _of_product(value, sign)) is not None:
            return cases
    elif value.is_Add and (in_factors := _factored(value)) is not None:
        return [[(in_factors, sign)]]
    if (coefficient := slope(value, variable)) is not None:
        return _divided(coefficient, variable, value.subs(variable, 0), sign)
    if value.is_polynomial(variable):
        return _of_polynomial(sympy.Poly(value, variable), sign)
    return _inverted(value, sign, variable)


def _factored(value: Expr) -> Expr | None:
    if any(power.exp.is_Integer and abs(power.exp) > MOST_SOLVED for power in value.atoms(sympy.Pow)):
        raise Unsolved(value)
    found = factored(value)
    return None if found.as_coeff_Mul()[1].is_Add else found


def _of_product(value: Expr, sign: str) -> list[Raw] | None:
    """By the sign of the first factor. None if there is only one, and nothing to take off it."""
    number, rest = value.as_coeff_Mul()
    first, *others = sympy.Mul.make_args(rest)
    base, exponent = first.as_base_exp() if first.is_Pow and first.exp.is_Integer else (first, sympy.S.One)
    if not others and exponent == 1:
        return None
    other = number * sympy.Mul(*others)
    if first.is_positive:
        return [[(other, sign)]]
    zero: list[Raw] = [[(base, "=")]] if sign != ">" and exponent > 0 else []
    return [[(base, ">"), (other, sign)], [(-base, ">"), (other * (-1) ** exponent, sign)], *zero]


def _divided(coefficient: Expr, unknown: Expr, rest: Expr, sign: str) -> list[Raw]:
    """`coefficient * unknown + rest sign 0`, by the sign of the coefficient."""
    if coefficient == 0:
        return [[(rest, sign)]]
    alone = unknown + sympy.cancel(rest / coefficient) if rest.is_rational_function() else unknown + rest / coefficient
    return [
        [(coefficient, ">"), (alone, sign)],
        [(-coefficient, ">"), (-alone, sign)],
        [(coefficient, "="), (rest, sign)],
    ]


def _of_polynomial(polynomial: Expr, sign: str) -> list[Raw]:
    variable, lead, degree = polynomial.gen, polynomial.LC(), polynomial.degree()
    if degree < 2:
        return [[(polynomial.as_expr(), sign)]]
    lower = polynomial.as_expr() - lead * variable**degree
    flat: Raw = [(lead, "="), (lower.expand(), sign)]
    if degree == 2 or not lower.expand().has(variable):
        centre = -polynomial.nth(degree - 1) / (degree * lead)
        level = sympy.expand(-polynomial.as_expr().subs(variable, centre) / lead)
        above, below = (_of_power(variable - centre, degree, level, sign, side) for side in (1, -1))
        return [*([(lead, ">"), *raw] for raw in above), *([(-lead, ">"), *raw] for raw in below), flat]
    if not (polynomial.domain.is_QQ or polynomial.domain.is_ZZ):
        raise Unsolved(polynomial)
    return [[(sympy.Mul(lead, *(variable - root for root in polynomial.real_roots())), sign)]]


def _of_power(base: Expr, degree: int, level: Expr, sign: str, side: int) -> list[Raw]:
    """`side (base^degree - level) sign 0`."""
    root, other = sympy.root(level, degree), sympy.root(-level, degree)
    if degree % 2:
        return [[(level, ">="), (side * (base - root), sign)], [(-level, ">"), (side * (base + other), sign)]]
    if sign == "=":
        return [[(level, ">="), (base - root, sign)], [(level, ">"), (base + root, sign)]]
    if side < 0:
        return [[(level, sign), (root - base, sign), (base + root, sign)]]
    real, unreal = (">=", ">") if sign == ">" else (">", ">=")
    return [[(level, real), (base - root, sign)], [(level, real), (-root - base, sign)], [(-level, unreal)]]


def _inverted(value: Expr, sign: str, variable: Expr) -> list[Raw]:
    """Undo a monotone function, where it is the only thing that holds the variable. A square root need not be."""
    parts = value.atoms(sympy.Pow, sympy.exp, sympy.log, sympy.erf)
    unknown = sympy.Dummy()
    for part in sorted(parts, key=sympy.default_sort_key, reverse=True):
        if variable not in part.free_symbols or (part.is_Pow and part.exp.is_Integer):
            continue
        if part.is_Pow and part.exp == -sympy.S.Half and value.xreplace({part: unknown}).has(variable):
            return [[(part.base, ">"), (sympy.expand_mul(value / part), sign)]]
        hidden = value.xreplace({part: unknown})
        coefficient = slope(hidden, unknown)
        root = part.is_Pow and part.exp == sympy.S.Half
        if coefficient is None or (hidden.has(variable) and not root):
            continue
        rest = hidden.subs(unknown, 0)
        return [
            *([(coefficient, ">"), *raw] for raw in _of_function(part, -rest / coefficient, sign, 1, variable)),
            *([(-coefficient, ">"), *raw] for raw in _of_function(part, -rest / coefficient, sign, -1, variable)),
            [(coefficient, "="), (rest, sign)],
        ]
    return _in_one_exponential(value, sign, variable)


def _in_one_exponential(value: Expr, sign: str, variable: Expr) -> list[Raw]:
    """A sum of exponentials which, divided by one of them, are all whole powers of another."""
    terms = [term.as_independent(variable, as_Add=False) for term in sympy.Add.make_args(sympy.expand_mul(value))]
    exponents = [sympy.S.Zero if rest == 1 else sympy.powsimp(rest) for _, rest in terms]
    if not all(part == 0 or isinstance(part, sympy.exp) for part in exponents):
        raise Unsolved(value)
    exponents = [part if part == 0 else part.args[0] for part in exponents]
    gaps = [sympy.expand(exponent - exponents[0]) for exponent in exponents]
    unit = next((gap for gap in gaps if gap != 0), None)
    steps = [sympy.cancel(gap / unit) for gap in gaps] if unit is not None else [variable]
    if not all(step.is_Rational for step in steps):
        raise Unsolved(value)
    grain, unknown = sympy.gcd(steps), sympy.Dummy(real=True)
    polynomial = sum(c * unknown ** ((step - min(steps)) / grain) for (c, _), step in zip(terms, steps, strict=True))
    ways = solved(constraint(polynomial, sign), unknown)
    return [[(each.value.xreplace({unknown: sympy.exp(unit * grain)}), each.sign) for each in way] for way in ways]


def _of_function(part: Expr, level: Expr, sign: str, side: int, variable: Expr) -> list[Raw]:
    """`side (part - level) sign 0`, wherever the part is real."""

    def beyond(test: tuple[Expr, str], direction: int) -> list[Raw]:
        return [[test]] if sign != "=" and side == direction else []

    if isinstance(part, sympy.log):
        return [[(side * (part.args[0] - sympy.exp(level)), sign)]]
    if isinstance(part, sympy.erf):
        ends = [*beyond((-1 - level, ">="), 1), *beyond((level - 1, ">="), -1)]
        if level.is_number and abs(level) >= 1:
            return ends
        return [[(1 + level, ">"), (1 - level, ">"), (side * (part.args[0] - sympy.erfinv(level)), sign)], *ends]
    base, exponent = part.as_base_exp()
    if not base.has(variable):
        inside: Raw = [(level, ">"), (side * (exponent * sympy.log(base) - sympy.log(level)), sign)]
        return [*[inside] * (constraint(level, ">") != FALSE), *beyond((-level, ">="), 1)]
    if exponent.has(variable):
        raise Unsolved(part)
    gap = side * (base - level ** (1 / exponent))
    rising: Raw = [(exponent, ">"), (level, ">="), (gap, sign)]
    falling: Raw = [(-exponent, ">"), (level, ">"), (-gap, sign)]
    cases = [raw for raw in (rising, falling) if FALSE not in (constraint(*raw[0]), constraint(*raw[1]))]
    below = [(exponent, ">", ">"), (-exponent, ">", ">="), (exponent, "=", "")]
    flat: list[Raw] = [[(exponent, "="), (side * (1 - level), sign)]]
    return cases + flat + [[(e, s), *raw] for e, s, t in below[:2] for raw in beyond((-level, t), 1)]


def is_solved(each: Constraint, symbol: Expr) -> bool:
    try:
        return solved(each, symbol) == [(each,)]
    except Unsolved:
        return False
