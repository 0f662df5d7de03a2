"""The prior, the likelihood and the posterior that lie behind a question, as curves to be drawn."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from symprob.algebra.approximate import magnitude
from symprob.algebra.calculus.integration import calculated
from symprob.algebra.calculus.limits import span
from symprob.algebra.calculus.numeric import heights
from symprob.answers.densities.engine import Densities
from symprob.answers.densities.standing import Standing
from symprob.derivation.densities.quantities import Derivation
from symprob.kernel.definedness import defined
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.frames import is_listed
from symprob.kernel.joint.queries import Improper, raw, with_proper_factors
from symprob.kernel.joint.reading import density, mentioned, quantities, spelt_out
from symprob.terms.build import SURE, ZERO, both
from symprob.terms.nodes import If, Record, Statistic, Symbol, Term, Variable
from symprob.terms.tree import contains, free_symbols

SCAN = 400
VISIBLE = 0.004
"""The share of its peak below which a curve is not worth drawing."""


class Curves(Record, frozen=True):
    """Functions of `symbol` alone, each 0 outside its support. The likelihood is as it stands, and not normalised.

    With no `given`, there is only the posterior, which is then the variable's own density.
    """

    variable: Term
    symbol: Symbol
    given: Term | None
    discrete: bool
    prior: Term | None
    likelihood: Term | None
    posterior: Term | None
    low: float = 0
    high: float = 1

    def at(self, curve: Term, places: Sequence[float]) -> list[float | None]:
        """None where the curve is infinite or undefined."""
        return heights(curve, self.symbol, places)


def curves(hypotheses: Hypotheses, expression: Term) -> Curves | None:
    """None if the question is not about one quantity with a density, or if symbols are left. May raise GaveUp."""
    engine = Densities(hypotheses)
    if not isinstance(engine.standing, Standing) or len(found := quantities(expression)) != 1:
        return None
    asked, own = found[0], engine.standing.model
    first = asked.arguments[0] if isinstance(asked, Statistic) else asked.event
    names = mentioned(spelt_out(first))
    if asked.given:
        shared = own.ancestors(names) & own.ancestors(mentioned(spelt_out(asked.given)))
        names = [name for name in names if name in shared] or sorted(shared, key=repr)
    variable = first if isinstance(asked, Statistic) and asked.name in ("density", "distribution", "mle") else None
    variable = variable or next((name for name in names if isinstance(name, Variable)), None)
    if variable is None or (names and is_listed(own, Statistic("map", (variable,)))):
        return None
    book = engine.standing.book(tuple(defined(hypotheses, asked)))
    subjects = density((variable,)), Statistic("mle", (variable,), asked.given), density((variable,), asked.given)
    prior, likelihood, posterior = (
        _curve(book, each) if asked.given or each is subjects[2] else None for each in subjects
    )
    if (
        likelihood
        and not isinstance(variable, Symbol)
        and variable not in own.ancestors(mentioned(spelt_out(asked.given or SURE)))
    ):
        likelihood = None
    if not (posterior or likelihood):
        return None
    here = book.frame(subjects[2] if posterior else subjects[1])
    symbol, ends = here.arguments[0], (book.frame(subjects[0]) if prior else here).span
    if not posterior:
        ends = span(here.outer, both(*here.scope.assumptions), symbol)
    result = Curves(variable, symbol, asked.given, here.outer.is_whole(symbol), prior, likelihood, posterior)
    low, high = _range(result, magnitude(ends.low), magnitude(ends.high))
    return Curves(variable, symbol, asked.given, result.discrete, prior, likelihood, posterior, low, high)


def _curve(book: Derivation, subject: Statistic) -> Term | None:
    if subject.name == "density" and isinstance(subject.arguments[0], Symbol):
        return None
    with suppress(NotDetermined, Improper):
        here = book.frame(subject)
        if subject.name == "mle":
            formula = here.expansion(with_proper_factors(here.model, raw(here.setting))).formula
            formula = calculated(here.scope, formula, True, here.varying).result
        else:
            formula = book.value(subject).end
        curve = formula if here.support == SURE else If(here.support, formula, ZERO)
        if free_symbols(curve) <= set(here.arguments[:1]) and not contains(curve, Variable):
            return curve
    return None


def _range(found: Curves, low: Fraction | None, high: Fraction | None) -> tuple[float, float]:
    """A bounded support in full; else where the prior or the posterior can be seen, found by zooming in."""
    if low is not None and high is not None:
        return float(low), float(high)
    ends = []
    for curve in filter(None, (found.posterior or found.likelihood, found.prior)):
        steps = [10 ** (k / 20) for k in range(-100, 160)]
        places = [float(low or high or 0) + side * step for side in (-1, 1) for step in steps]
        for _ in range(3):
            places = sorted({float(round(x)) if found.discrete else x for x in places})
            places = [x for x in places if (low is None or x >= low) and (high is None or x <= high)]
            values = [value or 0 for value in found.at(curve, places)]
            # On an even grid, and not the very highest, so that a pole does not hide the rest.
            level = VISIBLE * sorted(values)[-min(3, len(values))] * (1 if len(places) == SCAN + 1 else VISIBLE)
            seen = [i for i, value in enumerate(values) if value > level] or [0, len(places) - 1]
            left, right = places[max(seen[0] - 1, 0)], places[min(seen[-1] + 1, len(places) - 1)]
            places = [left + (right - left) * k / SCAN for k in range(SCAN + 1)]
        ends.append((left, right))
    width = ends[0][1] - ends[0][0]
    left = max(min(end[0] for end in ends), ends[0][0] - 2 * width)
    right = min(max(end[1] for end in ends), ends[0][1] + 2 * width)
    return float(low) if low is not None and left - float(low) < width else left, right
