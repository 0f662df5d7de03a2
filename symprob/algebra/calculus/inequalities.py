"""Inequalities between real and whole numbers: solving them for a variable, by cases."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import sympy

from symprob.algebra.symbolic import Expr
from symprob.terms.clock import seconds_left

MOST_DEGREE = 40


class Unsolved(ValueError):
    """An inequality cannot be solved for the variable."""


class Constraint(NamedTuple):
    """`value sign 0`, where the sign is `>`, `>=` or `=`."""

    value: Expr
    sign: str

    def opposites(self) -> list[Constraint]:
        """The disjoint ways in which it fails."""
        if self.sign == "=":
            return [constraint(self.value, ">"), constraint(-self.value, ">")]
        return [constraint(-self.value, ">" if self.sign == ">=" else ">=")]


Case = tuple[Constraint, ...]
TRUE, FALSE = Constraint(sympy.S.One, ">"), Constraint(sympy.S.Zero, ">")


@lru_cache(maxsize=8192)
def constraint(value: Expr, sign: str) -> Constraint:
    """In lowest terms; between whole numbers, never strict; TRUE or FALSE where that is plain."""
    if infinite := [term for term in sympy.Add.make_args(value) if term.as_coeff_Mul()[0].is_infinite]:
        if infinite[1:] or not infinite[0].is_number:
            raise Unsolved(value)
        return TRUE if sign != "=" and infinite[0] is sympy.oo else FALSE
    if value.is_number:
        side = _side(value)
        if side is None:
            return Constraint(value, sign)
        return TRUE if (side > 0 and sign != "=") or (side == 0 and sign != ">") else FALSE
    if value.is_Add or value.is_Mul:
        value = sympy.expand_mul(value, deep=False) if value.is_Add else value
        if value.is_number:
            return constraint(value, sign)
    shift, rest = value.as_coeff_Add()
    scale, rest = rest.primitive()
    shift /= scale
    if rest.is_integer and shift.is_Rational:
        if sign == "=":
            return Constraint(rest + shift, sign) if shift.is_Integer else FALSE
        return Constraint(rest + (sympy.ceiling(shift) - 1 if sign == ">" else sympy.floor(shift)), ">=")
    return Constraint(rest + shift, sign)


def _side(number: Expr) -> int | None:
    if number.is_Rational:
        return int(sympy.sign(number))
    near = number.evalf(30)
    if near.is_Float and near.is_comparable and abs(near) > 1e-60:
        return 1 if near > 0 else -1
    if number.expand() == 0 or number.equals(0):
        return 0
    return (1 if near > 0 else -1) if near.is_Float and near.is_comparable else None


def case(constraints: Iterable[Constraint]) -> Case:
    return tuple(c for c in dict.fromkeys(constraints) if c != TRUE)


def slope(value: Expr, variable: Expr) -> Expr | None:
    """The coefficient of the variable, if the value is linear in it."""
    total = sympy.S.Zero
    for term in sympy.Add.make_args(value):
        coefficient, rest = term.as_independent(variable, as_Add=False)
        if rest.is_Add:
            rest = slope(rest, variable)
            if rest is None:
                return None
            total += coefficient * rest
        elif rest == variable:
            total += coefficient
        elif rest.has(variable):
            return None
    return total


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
    elif value.is_Add and (factored := _factored(value)) is not None:
        return [[(factored, sign)]]
    if (coefficient := slope(value, variable)) is not None:
        return _divided(coefficient, variable, value.subs(variable, 0), sign)
    if value.is_polynomial(variable):
        return _of_polynomial(sympy.Poly(value, variable), sign)
    return _inverted(value, sign, variable)


def _factored(value: Expr) -> Expr | None:
    if any(power.exp.is_Integer and abs(power.exp) > MOST_DEGREE for power in value.atoms(sympy.Pow)):
        raise Unsolved(value)
    hidden = {
        part: sympy.Dummy()
        for part in value.atoms(sympy.Pow, sympy.Function)
        if not (part.is_Pow and part.exp.is_Integer)
    }
    factored = sympy.factor(value.xreplace(hidden)).xreplace({dummy: part for part, dummy in hidden.items()})
    return None if factored.as_coeff_Mul()[1].is_Add else factored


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


class Bound(NamedTuple):
    value: Expr
    strict: bool


class Bounds(NamedTuple):
    """A solved case, sorted by what each constraint says of the variable."""

    lower: list[Bound]
    upper: list[Bound]
    equal: list[Expr]
    others: list[Constraint]


def bounds(constraints: Iterable[Constraint], variable: Expr) -> Bounds:
    found = Bounds([], [], [], [])
    for each in constraints:
        if variable not in each.value.free_symbols:
            found.others.append(each)
            continue
        coefficient = slope(each.value, variable)
        assert coefficient is not None
        edge = -each.value.xreplace({variable: 0}) / coefficient
        if each.sign == "=":
            found.equal.append(edge)
        else:
            (found.lower if coefficient > 0 else found.upper).append(Bound(edge, each.sign == ">"))
    return found


def put(constraints: Iterable[Constraint], variable: Expr, value: Expr) -> Case:
    return case(constraint(c.value.xreplace({variable: value}), c.sign) for c in constraints)
