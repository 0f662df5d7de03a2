"""The best decision under a loss: argmin and argmax of a mean."""

from __future__ import annotations

from fractions import Fraction

from symprob.algebra.evaluate import NotRational
from symprob.kernel.finite.chances import Formula
from symprob.kernel.finite.families import support
from symprob.kernel.finite.summaries import quantiles
from symprob.kernel.finite.totals import score_at
from symprob.kernel.finite.variables import range_of
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import TWO, ZERO, both, in_integers, number, value_term
from symprob.terms.nodes import (
    Call,
    Negative,
    Power,
    Relation,
    Span,
    Statistic,
    Sum,
    Symbol,
    Term,
    Values,
    Weights,
)
from symprob.terms.tree import free_symbols, random_names, substitute, walk


def by_least_squares(hypotheses: Hypotheses, call: Call) -> Formula:
    """The mean is the guess with the least squared error, when the guess is free."""
    match call:
        case Call("argmin", (Statistic("E", (Power(error, exponent),), given), guess)) if exponent == TWO:
            if quantity := _guessed(hypotheses, error, guess, given):
                return "least-squares", Statistic("E", (quantity,), given)
    return None


def _guessed(hypotheses: Hypotheses, error: Term, guess: Term, given: Term | None) -> Term | None:
    """The Y of the error Y - a, if nothing restricts the guess."""
    match error:
        case Sum((first, Negative(second))) if isinstance(guess, Symbol) and guess in (first, second):
            quantity = second if first == guess else first
            if guess not in hypotheses.symbols.union(*map(free_symbols, (quantity, both(given)))):
                return quantity
    return None


def absolute_error(hypotheses: Hypotheses, call: Call) -> Statistic | None:
    """The distribution that argmin(E[abs(Y - a)], a) depends on."""
    match call:
        case Call("argmin", (Statistic("E", (Call("abs", (error,)),), given), guess)):
            if quantity := _guessed(hypotheses, error, guess, given):
                return Statistic("distribution", (quantity,), given)
    return None


def medians(guess: Term, distribution: Weights) -> Term:
    """The one median, or the interval of them when the total probability is just 1/2 between two values."""
    pairs = zip(distribution.values, distribution.weights, strict=True)
    weighted = [(score_at(value, {}), score_at(weight, {})) for value, weight in pairs]
    found = quantiles(weighted, Fraction(1, 2))
    low, high = number(found[0]), number(found[-1])
    return low if low == high else both(Relation(low, "<=", guess), Relation(guess, "<=", high))


def choices(hypotheses: Hypotheses, call: Call) -> dict[Term, Term]:
    """The objective of argmin or argmax at each choice; empty unless the choices can be listed.

    They are in the call, or in a fact. A guess that is only ever compared with a variable is one of its values.
    """
    if call.name not in ("argmin", "argmax"):
        return {}
    objective, over = call.arguments
    symbol = over.left if isinstance(over, Relation) else over
    said = [claim for claim in (over, *hypotheses.claims) if symbol in free_symbols(claim) and claim != symbol]
    said = [claim for claim in said if claim != in_integers(symbol)]
    match said:
        case [Relation(left, "in", Values() | Span() as listed)] if left == symbol:
            values = support(listed)
        case []:
            guessed = {
                term: term.right if term.left == symbol else term.left
                for term in walk(objective)
                if isinstance(term, Relation) and term.operator in ("=", "!=") and symbol in (term.left, term.right)
            }
            if len(set(guessed.values())) != 1 or symbol in walk(substitute(objective, dict.fromkeys(guessed, ZERO))):
                return {}
            values = range_of(hypotheses.diagram.domains, guessed.popitem()[1])
        case _:
            return {}
    return {value_term(value): substitute(objective, {symbol: value_term(value)}) for value in values}


def optimum(hypotheses: Hypotheses, call: Call, formula: Term) -> Term:
    """Where the formula is least or greatest, within what the facts say of the symbol. Raises NotRational."""
    from symprob.algebra.calculus.constraints import Unsolved
    from symprob.algebra.calculus.optima import maximum
    from symprob.algebra.calculus.scope import scope

    symbol = call.arguments[1]
    said = tuple(claim for claim in hypotheses.claims if symbol in free_symbols(claim))
    if not isinstance(symbol, Symbol) or random_names(formula, *said) or free_symbols(formula) - {symbol}:
        raise NotRational(call)
    try:
        found = maximum(scope(said), formula if call.name == "argmax" else Negative(formula), symbol, False)
    except Unsolved:
        raise NotRational(call) from None
    if found.needs:
        raise NotRational(call)
    return found.place
