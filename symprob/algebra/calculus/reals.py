"""Terms as SymPy's real and whole numbers. Sums and products over data come apart into their sufficient statistics."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import sympy

from symprob.algebra.calculus.known import Known
from symprob.algebra.calculus.polynomials import multiplied_out
from symprob.algebra.calculus.shapes import powers_of
from symprob.algebra.symbolic import Expr, NoSpelling, Translation
from symprob.terms.build import ONE, ZERO, both, multiply, subtract
from symprob.terms.nodes import (
    Call,
    Iterated,
    Name,
    Negative,
    Power,
    Product,
    Ratio,
    Relation,
    Run,
    Span,
    Sum,
    Symbol,
    Term,
)
from symprob.terms.statements import ForEach
from symprob.terms.tree import children, free_symbols, substitute, subterms, walk


@cache
def _stand_in(term: Term, **signs: bool) -> Expr:
    """Named so that it is written after plain symbols, in an order that does not depend on earlier problems."""
    return sympy.Dummy(f"~{term!r}", real=True, **signs)


def over_data(term: Term) -> bool:
    """Whether it is a sum or product over indexed names, such as the sum of x_i."""
    return isinstance(term, Iterated) and any(
        isinstance(part, Name) and part.index and term.index in free_symbols(part.index) for part in walk(term.body)
    )


def of_statistics(assumptions: Sequence[Term]) -> Iterator[Term]:
    """What a bound on each x_i says of their sum, least and greatest; and that each lies between the last two."""
    extremes = {
        call.arguments[0] for each in assumptions for call in subterms(each, Call) if call.name in ("min", "max")
    }
    runs = [run for run in extremes if isinstance(run, Run)]
    for run in sorted(runs, key=repr):
        member = Symbol(run.first.name, Symbol("i"))
        yield both(Relation(Call("min", (run,)), "<=", member), Relation(member, "<=", Call("max", (run,))))
    for each in assumptions:
        match each:
            case ForEach(Relation(left, "<" | "<=" | ">" | ">=" as sign, right) as bound, index, Span() as span):
                data = [symbol for symbol in free_symbols(bound) if symbol.index == index]
                if (
                    len(data) != 1
                    or data[0] not in (left, right)
                    or index in free_symbols(substitute(bound, {data[0]: ZERO}))
                ):
                    continue
                if ZERO not in (left, right):
                    yield Relation(Iterated("sum", subtract(left, right), index, span), sign[0] + "=", ZERO)
                run = Run(Symbol(data[0].name, span.low), Symbol(data[0].name, span.high))
                yield from (substitute(bound, {data[0]: Call(end, (run,))}) for end in ("min", "max") if run in runs)


class Reals(Translation):
    """`known()` is asked for signs, and may grow while the assumptions themselves are being read."""

    def __init__(self, integers: frozenset[Term], known: Callable[[], Known]) -> None:
        super().__init__()
        self.integers, self.known = integers, known

    def expression(self, term: Term) -> Expr:
        """SymPy sorts a sum or a product afresh for each operand that is added, so a long one is made at once."""
        if isinstance(term, Sum | Product) and len(parts := children(term)) > 8:
            return (sympy.Add if isinstance(term, Sum) else sympy.Mul)(*map(self.expression, parts))
        return super().expression(term)

    def _lookup(self, term: Term) -> Expr:
        match term:
            case Iterated(kind, body, index, Span(low, high)) if over_data(term):
                count = self.expression(high) - self.expression(low) + 1
                return (self._sum if kind == "sum" else self._product)(self.expression(body), term, count)
            case Iterated("sum" | "prod", body, index) if index not in self.integers:
                inner = Reals(self.integers | {index}, self.known)
                value = inner.expression(term)
                self.terms |= inner.terms
                return value
            case Call("tuple", _):
                raise NoSpelling(term)
            case Call("max" | "min", (Run(),)):
                return self._opaque(term, **{"integer": True} if term in self.integers else {})
        return super()._lookup(term)

    def _atom(self, term: Term) -> Expr:
        if not isinstance(term, Symbol):
            return super()._atom(term)
        if term.index:
            return self._opaque(term)
        return sympy.Symbol(term.name, **{"integer" if term in self.integers else "real": True})

    def _opaque(self, term: Term, **signs: bool) -> Expr:
        self.terms[symbol := _stand_in(term, **signs)] = term
        return symbol

    def _data(self, value: Expr, whole: Iterated) -> list[Expr]:
        return [symbol for symbol in value.free_symbols if whole.index in free_symbols(self.term(symbol))]

    def _statistic(self, kind: str, body: Expr, whole: Iterated) -> Expr:
        term = Iterated(kind, self.term(body), whole.index, whole.domain)
        if body.free_symbols - set(self._data(body, whole)):
            self.assumptions = {**self.assumptions, term: self._signs(body)}
            return super()._atom(term)
        return self._opaque(term, **self._signs(body))

    def _signs(self, value: Expr) -> dict[str, bool]:
        known = self.known()
        return (
            {"positive": True} if known.positive(value) else {"nonnegative": True} if known.nonnegative(value) else {}
        )

    def _sum(self, body: Expr, whole: Iterated, count: Expr) -> Expr:
        data = self._data(body, whole)
        if not data:
            return count * body
        total = sympy.S.Zero
        for term in sympy.Add.make_args(multiplied_out(body, *data)):
            coefficient, rest = term.as_independent(*data, as_Add=False)
            total += coefficient * (count if rest == 1 else self._statistic("sum", rest, whole))
        return total

    def _product(self, body: Expr, whole: Iterated, count: Expr) -> Expr:
        total = sympy.S.One
        for base, power in powers_of(body, self.known()):
            if not self._data(base, whole):
                total *= base ** self._sum(power, whole, count)
            elif not self._data(power, whole):
                total *= self._statistic("prod", base, whole) ** power
            else:
                total *= self._statistic("prod", base**power, whole)
        return total

    def _quotient(self, value: Expr) -> Term:
        """Each bracket is turned so that it is positive, as in `6 (1 - x)^5`."""
        coefficient, rest = value.as_coeff_Mul()
        if not coefficient.is_Rational:
            return super()._quotient(value)
        above: list[tuple[bool, Term]] = []
        below: list[tuple[bool, Term]] = []
        for factor in rest.as_ordered_factors():
            base, power = factor.as_base_exp() if factor.is_Pow else (factor, sympy.S.One)
            if base.is_Add and power.is_Integer and self._turned(base):
                base, coefficient = -base, coefficient * (-1) ** power
            lower = power.could_extract_minus_sign() and not power.is_Add
            power = -power if lower else power
            written = self.term(base)
            if power != 1:
                written = Call("sqrt", (written,)) if power == sympy.S.Half else Power(written, self.term(power))
            (below if lower else above).append((isinstance(factor, sympy.exp), written))
        top, bottom = (
            multiply(*[self.term(sympy.Integer(n))] * (n != 1), *(term for _, term in sorted(side, key=lambda p: p[0])))
            for n, side in ((abs(coefficient.p), above), (coefficient.q, below))
        )
        result = top if bottom == ONE else Ratio(top, bottom)
        return Negative(result) if coefficient < 0 else result

    def _turned(self, bracket: Expr) -> bool:
        if all(term.could_extract_minus_sign() for term in bracket.args):
            return True
        if not any(term.could_extract_minus_sign() for term in bracket.args) or len(bracket.args) > 4:
            return False
        return self.known().nonnegative(-bracket)
