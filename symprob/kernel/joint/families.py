"""The named families as a book gives them: formula, support, ranges of the parameters, moments, and sums."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from symprob.algebra.evaluate import constant
from symprob.algebra.tidy import tidy
from symprob.terms.build import ONE, SURE, TWO, ZERO, add, both, in_integers, multiply, number, subtract
from symprob.terms.nodes import Call, Constant, Family, Negative, Power, Ratio, Relation, Span, Symbol, Term
from symprob.terms.tree import substitute, subterms

MOST_WORKED_OUT = 1000


def call(name: str, *arguments: Term) -> Call:
    return Call(name, arguments)


def square(term: Term) -> Power:
    return Power(term, TWO)


def folded(term: Term) -> Term:
    """Tidied, but a large binomial coefficient or factorial is left as it is written."""
    calls = (part for part in subterms(term, Call) if part.name in ("binomial", "factorial", "gamma"))
    large = [part for part in calls if _is_large(part)]
    hidden: dict[Term, Term] = {part: Symbol(f" {place}") for place, part in enumerate(large)}
    shown = {name: call(part.name, *map(tidy, part.arguments)) for part in large for name in [hidden[part]]}
    return substitute(tidy(substitute(term, hidden)), shown) if large else tidy(term)


def _is_large(call: Call) -> bool:
    arguments = [constant(argument) or 0 for argument in call.arguments]
    return (
        min(*arguments, arguments[0] - sum(arguments[1:])) > MOST_WORKED_OUT or (constant(call) or 0) > MOST_WORKED_OUT
    )


def density_at(family: Family, xs: Sequence[Term]) -> tuple[Term, Term]:
    """The density or the mass at a point, and the condition for the point to be in the support.

    A Dirichlet density is with respect to all its variables but one, on the plane where they add up to 1.
    """
    x = xs[0]

    def below(low: Term, high: Term, sign: str = "<=") -> Term:
        return both(Relation(low, sign, x), Relation(x, sign, high))

    def decay(exponent: Term) -> Term:
        return call("exp", Negative(exponent))

    def odds(p: Term, successes: Term, failures: Term) -> Term:
        return multiply(Power(p, successes), Power(subtract(ONE, p), failures))

    positive = Relation(x, ">", ZERO)
    ways: Term
    match family.name, family.parameters:
        case "Bernoulli", (p,):
            return odds(p, x, subtract(ONE, x)), below(ZERO, ONE)
        case "Binomial", (n, p):
            return multiply(call("binomial", n, x), odds(p, x, subtract(n, x))), below(ZERO, n)
        case "Geometric", (p,):
            return odds(p, ONE, subtract(x, ONE)), Relation(x, ">=", ONE)
        case "NegativeBinomial", (r, p):
            ways = call("binomial", subtract(x, ONE), subtract(r, ONE))
            return multiply(ways, odds(p, r, subtract(x, r))), Relation(x, ">=", r)
        case "Hypergeometric", (total, good, draws):
            ways = multiply(call("binomial", good, x), call("binomial", subtract(total, good), subtract(draws, x)))
            region = both(below(ZERO, good), below(subtract(add(draws, good), total), draws))
            return Ratio(ways, call("binomial", total, draws)), region
        case "Poisson", (mean,):
            return Ratio(multiply(Power(mean, x), decay(mean)), call("factorial", x)), Relation(x, ">=", ZERO)
        case "Multinomial", (n, *shares):
            ways = Ratio(call("factorial", n), multiply(*(call("factorial", each) for each in xs)))
            region = both(*(Relation(each, ">=", ZERO) for each in xs), Relation(add(*xs), "=", n))
            return multiply(ways, *map(Power, shares, xs)), region
        case "Uniform", (Span(low, high),):
            return Ratio(ONE, add(high, Negative(low), ONE)), below(low, high)
        case "Uniform", (low, high):
            return Ratio(ONE, subtract(high, low)), below(low, high)
        case "Beta", (a, b) if ONE in (a, b) and None in (constant(a), constant(b)):
            return multiply(a, b, odds(x, subtract(a, ONE), subtract(b, ONE))), below(ZERO, ONE)
        case "Beta", (a, b):
            return Ratio(odds(x, subtract(a, ONE), subtract(b, ONE)), call("beta", a, b)), below(ZERO, ONE)
        case "Exponential", (rate,):
            return multiply(rate, decay(multiply(rate, x))), Relation(x, ">=", ZERO)
        case "Gamma", (a, rate):
            kernel = multiply(Power(rate, a), Power(x, subtract(a, ONE)), decay(multiply(rate, x)))
            return Ratio(kernel, call("gamma", a)), positive
        case "InverseGamma", (a, scale):
            kernel = multiply(Power(scale, a), Power(x, subtract(Negative(a), ONE)), decay(Ratio(scale, x)))
            return Ratio(kernel, call("gamma", a)), positive
        case "Laplace", (centre, scale):
            return Ratio(decay(Ratio(call("abs", subtract(x, centre)), scale)), multiply(TWO, scale)), SURE
        case "Pareto", (a, scale):
            return Ratio(multiply(a, Power(scale, a)), Power(x, add(a, ONE))), Relation(x, ">=", scale)
        case "Normal", (mean, variance):
            kernel = decay(Ratio(square(subtract(x, mean)), multiply(TWO, variance)))
            return Ratio(kernel, call("sqrt", multiply(TWO, Constant("pi"), variance))), SURE
        case "Dirichlet", weights:
            ways = Ratio(call("gamma", add(*weights)), multiply(*(call("gamma", a) for a in weights)))
            powers = (Power(each, subtract(a, ONE)) for each, a in zip(xs, weights, strict=True))
            return multiply(ways, *powers), both(*(Relation(each, ">", ZERO) for each in xs))
    raise ValueError(family)


def ranges(family: Family) -> list[Relation]:
    """What the parameters must satisfy."""

    def chance(p: Term, sign: str = ">=") -> list[Relation]:
        return [Relation(p, sign, ZERO), Relation(p, "<=", ONE)]

    def count(n: Term, least: Term = ZERO) -> list[Relation]:
        return [in_integers(n), Relation(n, ">=", least)]

    match family.name, family.parameters:
        case "Bernoulli", (p,):
            return chance(p)
        case "Binomial", (n, p):
            return count(n) + chance(p)
        case "Geometric", (p,):
            return chance(p, ">")
        case "NegativeBinomial", (r, p):
            return count(r, ONE) + chance(p, ">")
        case "Hypergeometric", (total, good, draws):
            return [*count(good), *count(draws), *count(total, good), Relation(total, ">=", draws)]
        case "Poisson", (mean,):
            return [Relation(mean, ">=", ZERO)]
        case "Multinomial", (n, *shares):
            return [*count(n), *(Relation(p, ">=", ZERO) for p in shares), Relation(add(*shares), "=", ONE)]
        case "Uniform", (Span(low, high),):
            return [in_integers(low), *count(high, low)]
        case "Uniform", (low, high):
            return [Relation(low, "<", high)]
        case "Normal" | "Laplace", (_, spread):
            return [Relation(spread, ">", ZERO)]
    return [Relation(parameter, ">", ZERO) for parameter in family.parameters]


def marginal(family: Family, place: int) -> Family:
    """The family of one of the variables of a Dirichlet or a Multinomial."""
    first, *others = family.parameters
    if family.name == "Multinomial":
        return Family("Binomial", (first, others[place]))
    rest = [a for i, a in enumerate(family.parameters) if i != place]
    return Family("Beta", (family.parameters[place], tidy(add(*rest))))


def moments(family: Family) -> tuple[Term, Term] | None:
    """The mean and the variance, for the families that always have them."""
    match family.name, family.parameters:
        case "Bernoulli", (p,):
            return p, multiply(p, subtract(ONE, p))
        case "Binomial", (n, p):
            return multiply(n, p), multiply(n, p, subtract(ONE, p))
        case "Geometric", (p,):
            return Ratio(ONE, p), Ratio(subtract(ONE, p), square(p))
        case "NegativeBinomial", (r, p):
            return Ratio(r, p), Ratio(multiply(r, subtract(ONE, p)), square(p))
        case "Hypergeometric", (total, good, draws):
            mean, correction = multiply(draws, Ratio(good, total)), Ratio(subtract(total, draws), subtract(total, ONE))
            return mean, multiply(mean, subtract(ONE, Ratio(good, total)), correction)
        case "Poisson", (mean,):
            return mean, mean
        case "Uniform", (Span(low, high),):
            size = high if low == ONE else add(subtract(high, low), ONE)
            return Ratio(add(low, high), TWO), Ratio(subtract(square(size), ONE), number(12))
        case "Uniform", (low, high):
            return Ratio(add(low, high), TWO), Ratio(square(subtract(high, low)), number(12))
        case "Beta", (a, b):
            return Ratio(a, add(a, b)), Ratio(multiply(a, b), multiply(square(add(a, b)), add(a, b, ONE)))
        case "Exponential", (rate,):
            return Ratio(ONE, rate), Ratio(ONE, square(rate))
        case "Gamma", (a, rate):
            return Ratio(a, rate), Ratio(a, square(rate))
        case "Laplace", (centre, scale):
            return centre, multiply(TWO, square(scale))
        case "Normal", (mean, variance):
            return mean, variance
    return None


ADDITIVE = {
    "Bernoulli": "Binomial",
    "Binomial": "Binomial",
    "Geometric": "NegativeBinomial",
    "NegativeBinomial": "NegativeBinomial",
    "Exponential": "Gamma",
    "Gamma": "Gamma",
    "Poisson": "Poisson",
    "Normal": "Normal",
}


def summed(families: Sequence[Family], total: Callable[[Sequence[Term]], Term]) -> Family | None:
    """The family of a sum of independent variables. `total` adds up one term for each of them."""
    names = {ADDITIVE.get(family.name) for family in families}
    name = names.pop()
    if names or name is None:
        return None
    columns = list(zip(*(family.parameters for family in families), strict=False))
    if name in ("Poisson", "Normal"):
        return Family(name, tuple(map(total, columns)))
    shared = {tidy(family.parameters[-1]) for family in families}
    sizes = [family.parameters[0] if family.name == name else ONE for family in families]
    return Family(name, (total(sizes), families[0].parameters[-1])) if len(shared) == 1 else None
