"""Terms to SymPy and back. Importing this module imports SymPy, so callers do it when they first need to."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import sympy

from symprob.algebra.evaluate import evaluate
from symprob.terms.build import INFINITY, ONE, add, multiply, number
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    And,
    Call,
    Constant,
    If,
    Iterated,
    Label,
    Name,
    Named,
    Negative,
    Not,
    Or,
    Power,
    Ratio,
    Relation,
    Run,
    Span,
    Symbol,
    Term,
    Values,
)
from symprob.terms.tree import has_quantity, substitute, subterms
from symprob.terms.wording import Phrase

Expr = Any
FIXED_VARIABLE = Phrase(
    "a derivative is taken by a symbol that has been given a value",
    "производная берётся по символу, которому придано значение",
    "求导所针对的符号已被赋值",
)


class Root(sympy.Function):  # type: ignore[misc]
    """`Root(f, low, high)`: the only zero of a Lambda between the limits."""

    is_real = True

    @property
    def is_number(self) -> bool:
        return not self.free_symbols

    def _eval_evalf(self, bits: int) -> Expr:
        from symprob.algebra.calculus.numeric import numeric_value

        value = numeric_value(self, {}, bits * 3 // 10 + 2)
        return None if value is None else sympy.Float(value, precision=bits)


def _derivative(function: Expr, variable: Expr) -> Expr:
    if variable.is_number:
        raise GaveUp(FIXED_VARIABLE())
    return sympy.diff(function, variable)


Phi = sympy.Function("Phi")
"""Only for writing a result: in a calculation it is always `erf`."""

CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "oo": sympy.oo}
FUNCTIONS: dict[str, Callable[..., Expr]] = {
    "abs": sympy.Abs,
    "asin": sympy.asin,
    "atan": sympy.atan,
    "beta": sympy.beta,
    "binomial": sympy.binomial,
    "erf": sympy.erf,
    "erfinv": sympy.erfinv,
    "exp": sympy.exp,
    "factorial": sympy.factorial,
    "floor": sympy.floor,
    "gamma": sympy.gamma,
    "log": sympy.log,
    "max": sympy.Max,
    "min": sympy.Min,
    "mod": sympy.Mod,
}
SHORTHANDS: dict[str, Callable[..., Expr]] = {
    "diff": _derivative,
    "digamma": lambda x: sympy.polygamma(0, x),
    "ln": sympy.log,
    "mean": lambda *values: sympy.Add(*values) / len(values),
    "Phi": lambda z: (1 + sympy.erf(z / sympy.sqrt(2))) / 2,
    "root": lambda function, variable, low, high: Root(sympy.Lambda(variable, function), low, high),
    "sqrt": sympy.sqrt,
}
ITERATED = {"sum": sympy.Sum, "prod": sympy.Product, "integral": sympy.Integral}
RELATIONS = {"=": sympy.Eq, "!=": sympy.Ne, "<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge}


class NoSpelling(ValueError):
    """SymPy's result uses a function that the language does not have."""


class Translation:
    """One calculation's dictionary. What SymPy has no word for, such as P(A), becomes a symbol and comes back.

    `assumptions` gives names their SymPy assumptions, such as `{"positive": True}`.
    """

    def __init__(self, assumptions: Mapping[Term, Mapping[str, bool]] | None = None) -> None:
        self.assumptions = assumptions or {}
        self.symbols: dict[Term, Expr] = {}
        self.terms: dict[Expr, Term] = {}

    def expression(self, term: Term) -> Expr:
        if isinstance(term, Values):
            return sympy.FiniteSet(*map(self.expression, term.members))
        if isinstance(term, Label):
            return self._atom(term)
        value = evaluate(term, self._lookup)
        return sympy.Rational(value.numerator, value.denominator) if isinstance(value, Fraction | int) else value

    def condition(self, event: Term) -> Expr:
        match event:
            case Relation(left, "in", Values(members)):
                return sympy.Or(*(self.condition(Relation(left, "=", member)) for member in members))
            case Relation(left, operator, right) if operator in RELATIONS:
                return RELATIONS[operator](self.expression(left), self.expression(right))
            case And(parts) | Or(parts):
                return (sympy.And if isinstance(event, And) else sympy.Or)(*map(self.condition, parts))
            case Not():
                return sympy.Not(self.condition(event.event))
            case Named():
                return self.condition(event.definition)
        return sympy.Ne(self._atom(event), 0)

    def _lookup(self, term: Term) -> Expr:
        match term:
            case Constant(name):
                return CONSTANTS[name]
            case Power(base, exponent):
                return self.expression(base) ** self.expression(exponent)
            case Call(_, arguments) if Run in map(type, arguments):
                return self._atom(term)
            case Call("diff", (body, _)) if has_quantity(body):
                # The facts may make E[X] depend on p, and SymPy would take it for a constant.
                return self._atom(term)
            case Call(name, arguments) if function := FUNCTIONS.get(name, SHORTHANDS.get(name)):
                return function(*map(self.expression, arguments))
            case If(condition, then, otherwise):
                branch = (self.expression(then), self.condition(condition))
                return sympy.Piecewise(branch, (self.expression(otherwise), True))
            case Iterated(kind, body, index, Span(low, high)):
                limits = (self._atom(index), self.expression(low), self.expression(high))
                return ITERATED[kind](self.expression(body), limits)
        return self._atom(term)

    def _atom(self, term: Term) -> Expr:
        """A symbol, or, for `x_i` or P(A_i), an unknown function of the symbols inside, so that no sum drops them."""
        found = self.symbols.get(term)
        if found is None:
            assumed = self.assumptions.get(term, {})
            inside = [symbol for symbol in subterms(term, Symbol) if not symbol.index and symbol != term]
            if inside:
                head = sympy.Function(f"_f{len(self.symbols)}", **assumed)
                self.symbols[term] = None
                found = head(*map(self._atom, inside))
                self.terms[head] = Call("", (term, *inside))
            elif isinstance(term, Symbol | Label):
                found = sympy.Symbol(term.name, **assumed)
            else:
                found = sympy.Dummy(term.name if isinstance(term, Name) else "x", **assumed)
            self.symbols[term], self.terms[found] = found, term
        return found

    def term(self, value: Expr) -> Term:
        """SymPy's form, with fractions as a book sets them and the positive terms of a sum first."""
        if value in self.terms:
            return self.terms[value]
        if value.is_Rational:
            return number(Fraction(int(value.p), int(value.q)))
        if value.is_Symbol:
            return Symbol(value.name)
        if value.is_Add:
            return add(*map(self.term, sorted(value.as_ordered_terms(), key=lambda t: t.could_extract_minus_sign())))
        if value is sympy.S.NegativeInfinity:
            return Negative(INFINITY)
        if value.is_Mul or value.is_Pow:
            return self._quotient(value)
        return self._function(value)

    def _quotient(self, value: Expr) -> Term:
        coefficient, rest = value.as_coeff_Mul()
        if coefficient.is_negative:
            return Negative(self.term(-value))
        if not coefficient.is_Rational:
            raise NoSpelling(value)
        above = [number(int(coefficient.p))] * (coefficient.p != 1)
        below = [number(int(coefficient.q))] * (coefficient.q != 1)
        for factor in rest.as_ordered_factors():
            base, exponent = factor.as_base_exp() if factor.is_Pow else (factor, sympy.S.One)
            side = below if exponent.could_extract_minus_sign() else above
            exponent = -exponent if side is below else exponent
            if exponent == 1:
                side.append(self.term(base))
            elif exponent == sympy.S.Half:
                side.append(Call("sqrt", (self.term(base),)))
            else:
                side.append(Power(self.term(base), self.term(exponent)))
        return Ratio(multiply(*above), multiply(*below)) if below else multiply(*above)

    def _function(self, value: Expr) -> Term:
        kind = type(value)
        if isinstance(unknown := self.terms.get(kind), Call):
            original, *inside = unknown.arguments
            return substitute(original, dict(zip(inside, map(self.term, value.args), strict=True)))
        if name := _name(CONSTANTS, value):
            return Constant(name)
        if name := _name(FUNCTIONS, kind):
            return Call(name, tuple(map(self.term, value.args)))
        if name := _name(RELATIONS, kind):
            return Relation(self.term(value.lhs), name, self.term(value.rhs))
        if name := _name(ITERATED, kind):
            result = self.term(value.function)
            for index, low, high in value.limits:
                bound = self.term(index)
                if not isinstance(bound, Symbol):
                    raise NoSpelling(value)
                result = Iterated(name, result, bound, Span(self.term(low), self.term(high)))
            return result
        if kind is Phi:
            return Call("Phi", (self.term(value.args[0]),))
        if kind is sympy.polygamma and value.args[0] == 0:
            return Call("digamma", (self.term(value.args[1]),))
        if kind is Root:
            function, *ends = value.args
            return Call("root", tuple(map(self.term, (function.expr, *function.variables, *ends))))
        if kind is sympy.CRootOf and value.is_real:
            return self.term(_isolated(value))
        if kind is sympy.catalan:  # SymPy's way of writing beta(a, a + 1)
            return self.term(value.rewrite(sympy.gamma))
        if kind is sympy.ceiling:
            return self.term(-sympy.floor(-value.args[0]))
        if kind is sympy.Not:
            return Not(self.term(value.args[0]))
        if kind is sympy.erfc:
            return add(ONE, Negative(Call("erf", (self.term(value.args[0]),))))
        if kind in (sympy.And, sympy.Or, sympy.FiniteSet):
            shape = {sympy.And: And, sympy.Or: Or, sympy.FiniteSet: Values}[kind]
            return shape(tuple(map(self.term, value.args)))
        if kind is sympy.Piecewise and value.args[-1].cond is sympy.true:
            result = self.term(value.args[-1].expr)
            for branch in reversed(value.args[:-1]):
                result = If(self.term(branch.cond), self.term(branch.expr), result)
            return result
        raise NoSpelling(value)


def _isolated(root: Expr) -> Expr:
    (low, high), _ = root.poly.intervals()[root.index]
    x = sympy.Symbol("ξ", real=True)
    return Root(sympy.Lambda(x, root.poly.as_expr(x)), low, high)


def _name(table: Mapping[str, Any], wanted: Any) -> str:
    return next((name for name, entry in table.items() if entry is wanted), "")


def to_sympy(term: Term) -> Expr:
    return Translation().expression(term)


def from_sympy(value: Expr) -> Term:
    return Translation().term(value)


def numerical(term: Term, digits: int) -> Fraction | None:
    """A real number's value to so many digits. None if they cannot be vouched for, as with a zero in disguise."""
    value = to_sympy(term)
    if value.has(sympy.Integral, sympy.Sum, Root):
        from symprob.algebra.calculus.numeric import MOST_DIGITS, approximate

        return approximate(term, digits) if digits <= MOST_DIGITS else None
    try:
        value = value.evalf(digits, strict=True)
    except sympy.core.evalf.PrecisionExhausted:
        return None
    if value.is_zero:
        return Fraction(0)
    return Fraction(str(value)) if value.is_Float and abs(value._mpf_[2]) < 10**6 else None
