"""Means, variances and other summaries of finite variables.

Each function returns the name of its law and the formula, or None if it does not apply.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

from symprob.algebra.evaluate import NotRational, constant
from symprob.algebra.tables import picker
from symprob.kernel.chances import FEW_TERMS, Formula, row_under, table_of
from symprob.kernel.families import support
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import independent
from symprob.kernel.totals import SCORE, independent_rows, score_at, successes, summands
from symprob.kernel.variables import put_in, range_of, settled, unrolled, value_at
from symprob.terms.build import ONE, ZERO, add, both, conjuncts, multiply, number, subtract, value_term
from symprob.terms.clock import seconds_left
from symprob.terms.nodes import (
    Call,
    Constant,
    Do,
    Family,
    If,
    Named,
    Negative,
    Power,
    Probability,
    Product,
    Ratio,
    Relation,
    Run,
    Span,
    Statistic,
    Sum,
    Symbol,
    Term,
    Values,
    Weights,
)
from symprob.terms.numbers import in_decimals, spelt
from symprob.terms.statements import Distributed
from symprob.terms.tree import children, free_symbols, is_event, kinds, random_names, substitute, walk

TWO = number(2)


def is_plain(statistic: Statistic) -> bool:
    """Whether it has no probability or statistic inside it, as E[E[Y | X]] has."""
    return not any(isinstance(t, Probability | Statistic) for argument in statistic.arguments for t in walk(argument))


def by_family(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    """The mean or variance of a named family."""
    quantity = statistic.arguments[0]
    squared = statistic.name == "E" and isinstance(quantity, Power) and quantity.exponent == TWO
    name = children(quantity)[0] if squared else quantity
    found = row_under(hypotheses, name, statistic.given)
    if statistic.name not in ("E", "Var") or not is_plain(statistic):
        return None
    family = found[0].marginal(name, found[1]) if found else successes(hypotheses, summands(name), statistic.given)
    return _moment_of(family, statistic.name, squared)


def by_line(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    """E[Y | X] or Var(Y | X) as a formula in X, when Y's line is given just that."""
    source = hypotheses.factorisation.structure.sources.get(statistic.arguments[0])
    for row in source.rows if source and statistic.name in ("E", "Var") else ():
        if isinstance(row.claim, Distributed) and {*row.bare, *conjuncts(row.given)} == set(conjuncts(statistic.given)):
            return _moment_of(row.claim.distribution, statistic.name, False)
    return None


def _moment_of(family: Term | None, name: str, squared: bool) -> Formula:
    match family:
        case Family("Bernoulli", (p,)):
            mean, variance = p, multiply(p, subtract(ONE, p))
        case Family("Binomial", (n, p)):
            mean, variance = multiply(n, p), multiply(n, p, subtract(ONE, p))
        case Family("Hypergeometric", (size, good, n)) if constant(size) not in (None, 0, 1):
            share = Ratio(good, size)
            mean = multiply(n, share)
            variance = multiply(mean, subtract(ONE, share), Ratio(subtract(size, n), subtract(size, ONE)))
        case Family("Uniform", (Span(low, high),)):
            size = high if low == ONE else add(subtract(high, low), ONE)
            mean, variance = Ratio(add(low, high), TWO), Ratio(subtract(Power(size, TWO), ONE), number(12))
        case _:
            return None
    if squared:
        return "second-moment", add(variance, Power(mean, TWO))
    return ("family-mean", mean) if name == "E" else ("family-variance", variance)


def by_values(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    """The mean of a function of one variable, over the values in its row."""
    names = random_names(*statistic.arguments)
    rows = independent_rows(hypotheses, names, statistic.given) if len(names) == 1 else None
    if not rows or statistic.name != "E" or not is_plain(statistic):
        return None
    pairs = [(settled(put_in(statistic.arguments[0], {names[0]: v})), weight) for v, weight in rows[0].items()]
    return "row-mean", add(*(value if weight == ONE else multiply(value, weight) for value, weight in pairs))


def by_average(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    """A mean over a table of counts: the total of the rows that meet the condition, over their number."""
    table = table_of(hypotheses, statistic)
    if statistic.name != "E" or not is_plain(statistic) or Do in kinds(statistic) or not table or table.kind == "joint":
        return None
    names, (quantity,) = random_names(statistic), statistic.arguments
    shorter, given = picker(table.variables, names), both(statistic.given)
    counts = {weight: score_at(weight, {}) for weight in set(table.weights)}
    totals: defaultdict[int, int] = defaultdict(int)
    size: Fraction | int = 0
    for place, (key, weight) in enumerate(zip(map(shorter, table.rows), table.weights, strict=True)):
        if not place % 4096:
            seconds_left()
        if any(cell is None for cell in key):
            return None
        outcome = dict(zip(names, key, strict=True))
        if (count := counts[weight]) and (statistic.given is None or value_at(given, outcome)):
            value = score_at(quantity, outcome)
            totals[value.denominator * count.denominator] += value.numerator * count.numerator
            size += count
    total = sum((Fraction(above, below) for below, above in totals.items()), Fraction(0))
    return ("average", Ratio(spelt(total, decimals=True), spelt(Fraction(size), decimals=True))) if size else None


def _multiple(term: Term) -> tuple[Term, Term] | None:
    """A constant and what it multiplies."""
    match term:
        case Named(_, definition):
            return _multiple(definition)
        case Product(factors) if fixed := [factor for factor in factors if not random_names(factor)]:
            return multiply(*fixed), multiply(*filter(random_names, factors))
        case Ratio(above, below) if not random_names(below):
            return Ratio(ONE, below), above
        case Call("mean", arguments) if Run not in map(type, arguments):
            return Ratio(ONE, number(len(arguments))), add(*arguments)
        case Negative(inner):
            found = None if isinstance(inner, Named) else _multiple(inner)
            return (Negative(found[0]), found[1]) if found else (Negative(ONE), inner)
    return None


def _scaled(factor: Term, term: Term) -> Term:
    return Negative(term) if factor == Negative(ONE) else multiply(factor, term)


def _alike(hypotheses: Hypotheses, terms: list[Term], given: Term | None) -> bool:
    """Whether the terms are one function of variables that are independent and have one distribution."""
    names = random_names(*terms)
    if len(names) != len(terms) or any(random_names(t) != [name] for name, t in zip(names, terms, strict=True)):
        return False
    rows = independent_rows(hypotheses, names, given)
    shapes = {substitute(term, {name: SCORE}) for name, term in zip(names, terms, strict=True)}
    return rows is not None and len(shapes) == 1 and all(row == rows[0] for row in rows)


def by_linearity(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    """Sums and constant factors come out of E, Var and Cov, and so do products and sums of independent variables."""
    name, given = statistic.name, statistic.given
    if name not in ("E", "Var", "Cov") or not is_plain(statistic):
        return None
    if name == "Cov":
        return _covariance(hypotheses, statistic)

    def of(term: Term) -> Term:
        if not random_names(term):
            return term
        found = _multiple(term) if len(terms) > 1 and not isinstance(term, Named) else None
        if found is None:
            return Statistic(name, (term,), given)
        if name == "E":
            return _scaled(found[0], of(found[1]))
        return of(found[1]) if found[0] == Negative(ONE) else multiply(Power(found[0], TWO), of(found[1]))

    (quantity,) = statistic.arguments
    terms, law = summands(quantity), "linearity" if name == "E" else "variance-scaling"
    random = [term for term in terms if random_names(term)]
    if not random:
        return law, quantity if name == "E" else ZERO
    if len(terms) > 2 and _alike(hypotheses, terms, given):
        return f"iid-{name}", multiply(number(len(terms)), of(terms[0]))
    if len(terms) > 1 and (name == "E" or len(random) == 1):
        return law, add(*map(of, terms if name == "E" else random))
    if len(terms) > 1:
        if independent(hypotheses, random, given):
            return "variance-independent", add(*map(of, random))
        if len(random) > 3:
            return None
        pairs = [Statistic("Cov", (a, b), given) for i, a in enumerate(random) for b in random[i + 1 :]]
        return "variance-sum", add(*map(of, random), *(multiply(TWO, pair) for pair in pairs))
    if found := _multiple(quantity):
        return law, _scaled(found[0] if name == "E" else Power(found[0], TWO), of(found[1]))
    factors = inner.factors if isinstance(inner := unrolled(terms[0]), Product) else ()
    if name == "E" and 1 < len(factors) <= FEW_TERMS and independent(hypotheses, factors, given):
        return "mean-of-product", multiply(*map(of, factors))
    return None


def _covariance(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    (first, second), given = statistic.arguments, statistic.given
    if first == second:
        return "covariance-self", Statistic("Var", (first,), given)
    if not (random_names(first) and random_names(second)) or independent(hypotheses, (first, second), given):
        return "covariance-independent", ZERO

    def parts(term: Term) -> list[tuple[Term | None, Term]]:
        return [_multiple(part) or (None, part) for part in summands(term) if random_names(part)]

    if (parts(first), parts(second)) == ([(None, first)], [(None, second)]):
        return None
    terms = []
    for a, x in parts(first):
        for b, y in parts(second):
            term: Term = Statistic("Cov", (x, y), given)
            for factor in filter(None, (b, a)):
                term = _scaled(factor, term)
            terms.append(term)
    return "covariance-of-sums", add(*terms)


def by_symmetry(hypotheses: Hypotheses, statistic: Statistic) -> Formula:
    """Given their total, terms that are alike have equal means."""
    match statistic:
        case Statistic("E", (quantity,), Relation(total, "=", value)) if not random_names(value):
            terms = summands(total)
            if quantity in terms and _alike(hypotheses, terms, None):
                return "symmetry", Ratio(value, number(len(terms)))
    return None


def by_least_squares(hypotheses: Hypotheses, call: Call) -> Formula:
    """The mean is the guess with the least squared error, when the guess is free."""
    match call:
        case Call("argmin", (Statistic("E", (Power(Sum((first, Negative(second))), exponent),), given), guess)):
            quantity = second if first == guess else first if second == guess else guess
            free = guess not in hypotheses.symbols.union(*map(free_symbols, (quantity, both(given))))
            if exponent == TWO and isinstance(guess, Symbol) and free:
                return "least-squares", Statistic("E", (quantity,), given)
    return None


def choices(hypotheses: Hypotheses, call: Call) -> dict[Term, Term]:
    """The objective of argmin or argmax at each choice; empty unless the choices can be listed.

    They are in the call, or in a fact. A guess that is only ever compared with a variable is one of its values.
    """
    if call.name not in ("argmin", "argmax"):
        return {}
    objective, over = call.arguments
    symbol = over.left if isinstance(over, Relation) else over
    said = [claim for claim in (over, *hypotheses.claims) if symbol in free_symbols(claim) and claim != symbol]
    said = [claim for claim in said if claim != Relation(symbol, "in", Constant("integers"))]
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
    from symprob.algebra.calculus.inequalities import Unsolved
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


def best(options: Sequence[Term], scores: Sequence[Fraction]) -> Term:
    """The option with the highest score, or all that tie."""
    top = max(scores)
    found = tuple(option for option, score in zip(options, scores, strict=True) if score == top)
    return found[0] if len(found) == 1 else Values(found)


def summarised(statistic: Statistic) -> Term:
    """What a median, a quantile or `map` is of."""
    several = statistic.name == "map" and len(statistic.arguments) > 1
    return Values(statistic.arguments) if several else statistic.arguments[0]


def piecewise(pieces: Sequence[tuple[Term, Term]], otherwise: Term) -> Term:
    for condition, value in reversed(pieces):
        otherwise = If(condition, value, otherwise)
    return otherwise


def _cumulative(event: Term, quantity: Term, pairs: list[tuple[Term, Term]]) -> Formula:
    """P(X <= x) and its like, as a step function of x."""
    if not (isinstance(event, Relation) and event.left == quantity and isinstance(event.right, Symbol)):
        return None
    if event.operator not in ("<", "<=", ">", ">="):
        return None
    values, weights = zip(*sorted(pairs, key=lambda pair: score_at(pair[0], {})), strict=True)
    totals = [add(*(weights[:i] if event.operator[0] == "<" else weights[i:])) for i in range(len(values) + 1)]
    totals = [total if (exact := constant(total)) is None else spelt(exact, in_decimals(weights)) for total in totals]
    before = [Relation(event.right, "<" if event.operator in ("<=", ">") else "<=", value) for value in values]
    return "cumulative", piecewise(list(zip(before, totals, strict=False)), totals[-1])


def from_distribution(statistic: Statistic | Probability, quantity: Term, distribution: Weights) -> Formula:
    """E of a function of the quantity; or its distribution function, a quantile, or its most probable values.

    The quantity is Values when the distribution is a joint one.
    """
    pairs = [(v, w) for v, w in zip(distribution.values, distribution.weights, strict=True) if constant(w) != 0]
    if isinstance(statistic, Probability):
        return _cumulative(statistic.event, quantity, pairs)
    if statistic.name == "E" and is_plain(statistic) and not is_event(quantity):
        shape = substitute(statistic.arguments[0], {quantity: SCORE})
        if random_names(shape) != [SCORE]:
            return None
        terms = [multiply(settled(put_in(shape, {SCORE: value_at(v, {})})), weight) for v, weight in pairs]
        return "expectation", add(*terms)
    weights = [value for _, weight in pairs if (value := constant(weight)) is not None]
    if summarised(statistic) != quantity or len(weights) < len(pairs):
        return None
    if statistic.name == "map":
        return "most-probable", best([value for value, _ in pairs], weights)
    if statistic.name not in ("median", "quantile"):
        return None
    level = Fraction(1, 2) if statistic.name == "median" else constant(statistic.arguments[1])
    places = [place for value, _ in pairs if (place := constant(value)) is not None]
    if level is None or not 0 <= level <= 1 or len(places) < len(pairs):
        raise NotRational(statistic)
    ordered = sorted(range(len(pairs)), key=places.__getitem__)
    reached = accumulate(weights[i] for i in ordered)
    return "least-reaching", next(pairs[i][0] for i, total in zip(ordered, reached, strict=True) if total >= level)
