"""The forms that a value can be written in. All are equal wherever what is known holds."""

from __future__ import annotations

from collections.abc import Iterator

import sympy

from symprob.algebra.calculus.known import Known
from symprob.algebra.calculus.polynomials import MOST_DEGREE, MOST_TO_FACTOR, algebraically, factored, multiplied_out
from symprob.algebra.calculus.shapes import ZERO, powers_of
from symprob.algebra.symbolic import Expr, Phi, Root

MOST_OPENED = 2000
"""The largest argument of a beta function that is worked out as a fraction."""


def _shortest(value: Expr) -> Expr:
    return min(value, factored(value), algebraically(sympy.expand, value), key=sympy.count_ops)


def merged(value: Expr, known: Known) -> Expr:
    """Each base once in each product, and the arguments of functions simplified."""
    if value.is_Atom or isinstance(value, sympy.Integral | sympy.Sum | sympy.Piecewise | Root | sympy.CRootOf):
        return value
    if value.is_Add:
        return sympy.Add(*(merged(term, known) for term in value.args))
    if not (value.is_Mul or value.is_Pow or isinstance(value, sympy.exp)):
        return _call(value.func, [_shortest(merged(part, known)) for part in value.args], known)
    powers: dict[Expr, Expr] = {}
    for factor in sympy.Mul.make_args(value):
        base, power = (factor, sympy.S.One) if factor.is_Rational else factor.as_base_exp()
        inner = merged(base, known) ** power
        for part, times in powers_of(inner, known) if not power.is_Integer or inner.is_Mul else _plain(inner):
            powers[part] = powers.get(part, ZERO) + times
    for base in [base for base in powers if base.is_Add and -base in powers and powers[base].is_Integer]:
        if -base in powers:
            powers[-base] += powers[base]
            powers[sympy.S.NegativeOne] = powers.get(sympy.S.NegativeOne, ZERO) + powers.pop(base)
    return sympy.Mul(
        *(base ** (power if power.is_Atom else _shortest(merged(power, known))) for base, power in powers.items())
    )


def _plain(value: Expr) -> list[tuple[Expr, Expr]]:
    return [(value, sympy.S.One) if value.is_Rational else value.as_base_exp()]


def _call(function: Expr, arguments: list[Expr], known: Known) -> Expr:
    first = arguments[0]
    if function is sympy.Abs and (known.nonnegative(first) or known.nonnegative(-first)):
        return first if known.nonnegative(first) else -first
    if function in (sympy.Max, sympy.Min):
        side = 1 if function is sympy.Max else -1
        for candidate in arguments:
            if all(known.nonnegative(side * (candidate - other)) for other in arguments):
                return candidate
    value = function(*arguments)
    if function in (sympy.beta, sympy.catalan) and all(part.is_Rational and part < MOST_OPENED for part in arguments):
        return as_gammas(value)
    return value


def _shifted(value: Expr) -> Expr:
    """Gamma functions whose arguments differ by whole numbers, in terms of the least."""
    groups: dict[Expr, list[tuple[Expr, Expr]]] = {}
    for call in value.atoms(sympy.gamma):
        shift, rest = sympy.expand(call.args[0]).as_coeff_Add()
        groups.setdefault(rest + shift % 1, []).append((sympy.floor(shift), call))
    changes = {}
    for rest, calls in groups.items():
        least = min(shift for shift, _ in calls)
        for shift, call in calls:
            if shift - least <= MOST_DEGREE:
                changes[call] = sympy.gamma(rest + least) * sympy.Mul(*(rest + j for j in range(least, shift)))
    return value.xreplace(changes)


def _factorials(value: Expr) -> Expr:
    whole = {call: sympy.factorial(call.args[0] - 1) for call in value.atoms(sympy.gamma) if call.args[0].is_integer}
    return value.xreplace(whole)


def forms(value: Expr, known: Known) -> Iterator[Expr]:
    """The plainest first."""
    written, value = value, alike_exponents(merged(value, known))
    if value.is_Atom or value.has(sympy.Integral, sympy.Sum, sympy.Piecewise):
        yield value
        return
    starts = [value]
    if any(power.exp == sympy.S.Half and power.base.is_Add for power in written.atoms(sympy.Pow)):
        starts.append(written)
    if value.is_Add and (shifted := value.replace(_has_shift, lambda part: _without_shift(*part.args))) != value:
        starts.append(shifted)
    special = value.atoms(sympy.gamma, sympy.beta, sympy.binomial, sympy.factorial)
    if special and not any(part.is_Number and part > MOST_OPENED for call in special for part in call.args):
        starts.append(_factorials(merged(_shifted(as_gammas(value)), known)))
    if value.has(sympy.log):
        starts.append(logarithms(value, known))
    if value.has(sympy.erf):
        sides = (1,) if value.is_number else (1, -1)
        starts = [s.replace(sympy.erf, lambda u, k=k: k * _with_phi(k * u, known)) for s in starts for k in sides]
    for start in starts:
        product = factored(start)
        yield start
        yield product
        if product.is_Mul:
            yield merged(product, known)
        if not any(power.exp.is_Integer and power.exp > 12 for power in product.atoms(sympy.Pow)):
            yield merged(algebraically(sympy.expand, product), known)
        if product.is_number and (parts := product.as_numer_denom())[1].has(sympy.Add):
            yield _reduced(*(algebraically(sympy.expand, part) for part in parts))
        if start.is_number and not start.atoms(sympy.Function):
            yield sympy.radsimp(start).expand()


def alike_exponents(value: Expr) -> Expr:
    """With one spelling for exponents that are equal, such as (x - 1)^2 and (1 - x)^2, so that terms can cancel."""
    calls = sorted(value.atoms(sympy.exp), key=sympy.default_sort_key)
    first: dict[Expr, Expr] = {}
    spelling = {call: first.setdefault(algebraically(sympy.expand, call.args[0]), call) for call in calls if calls[1:]}
    return value.xreplace(spelling)


def _has_shift(part: Expr) -> bool:
    return bool(part.is_Pow and part.exp.is_Add and part.exp.as_coeff_Add()[0].is_Integer)


def _without_shift(base: Expr, power: Expr) -> Expr:
    """p^(k + 1) as p p^k, so that it can be added to p^k."""
    shift, rest = power.as_coeff_Add()
    return base**shift * base**rest


def _reduced(above: Expr, below: Expr) -> Expr:
    """A fraction of sums, divided through by the irrational part of one term."""
    unit = min((term.as_coeff_Mul()[1] for term in sympy.Add.make_args(below)), key=sympy.count_ops)
    above, below = (sympy.Add(*(term / unit for term in sympy.Add.make_args(side))) for side in (above, below))
    return factored(above) / factored(below)


def _with_phi(argument: Expr, known: Known) -> Expr:
    return 2 * Phi(_shortest(merged(sympy.sqrt(2) * argument, known))) - 1


def logarithms(value: Expr, known: Known) -> Expr:
    """With the logarithm of each product of positive factors written as a sum."""

    def spread(argument: Expr) -> Expr:
        parts = list(powers_of(argument, known))
        if not all(known.nonnegative(base) for base, _ in parts):
            return sympy.log(argument)
        return sympy.Add(*(power * sympy.expand_log(sympy.log(base), force=base.is_Rational) for base, power in parts))

    return value.replace(sympy.log, spread)


def in_powers_of(value: Expr, variables: list[Expr], known: Known) -> Expr:
    """A product with each base once, and a polynomial exponent in powers of the variables."""
    value = merged(value, known)

    def in_powers(exponent: Expr) -> Expr:
        terms: dict[Expr, Expr] = {}
        for term in sympy.Add.make_args(multiplied_out(exponent, *variables)):
            coefficient, rest = term.as_independent(*variables, as_Add=False)
            terms[rest] = terms.get(rest, ZERO) + coefficient
        return sympy.Add(*(_shortest(total) * rest for rest, total in terms.items() if rest != 1))

    return value.replace(sympy.exp, lambda exponent: sympy.exp(in_powers(exponent)))


def is_zero(value: Expr, known: Known) -> bool:
    if value == 0 or (value := merged(value, known)) == 0:
        return True
    value = logarithms(_shifted(as_gammas(value)), known)
    opened_up = algebraically(lambda part: sympy.expand(sympy.together(part).as_numer_denom()[0]), value)
    return bool(merged(opened_up, known) == 0 or (opened_up != value and _by_powers(opened_up)) or _by_powers(value))


def _by_powers(value: Expr) -> bool:
    """With exponents multiplied_out, so that p^(k + 1) meets p p^k."""
    if sympy.count_ops(value) > MOST_TO_FACTOR:
        return False
    bases: dict[tuple[Expr, Expr], Expr] = {}

    def apart(base: Expr, power: Expr) -> Expr:
        whole = sympy.S.One
        for term in sympy.Add.make_args(power.expand()):
            count, rest = term.as_coeff_Mul()
            unit = base if rest == 1 and count.q == 1 and base is not sympy.E else None
            whole *= (unit or bases.setdefault((base, rest / count.q), sympy.Dummy())) ** count.p
        return whole

    value = value.replace(lambda part: isinstance(part, sympy.exp) or (part.is_Pow and not part.exp.is_Integer),
                          lambda part: apart(*part.as_base_exp()))  # fmt: skip
    return bool(algebraically(sympy.cancel, value) == 0)


def as_gammas(value: Expr) -> Expr:
    gamma = sympy.gamma
    value = value.replace(sympy.beta, lambda a, b: gamma(a) * gamma(b) / gamma(a + b))
    value = value.replace(sympy.catalan, lambda n: sympy.catalan(n).rewrite(gamma))
    value = value.replace(sympy.binomial, lambda n, k: gamma(n + 1) / (gamma(k + 1) * gamma(n - k + 1)))
    return value.replace(sympy.factorial, lambda n: gamma(n + 1))
