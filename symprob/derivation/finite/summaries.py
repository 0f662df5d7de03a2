"""The textbook's moves on a mean, a variance, a distribution and what is read from it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from symprob.algebra.evaluate import NotRational, constant
from symprob.derivation.finite.planner import Planner, Try, atoms
from symprob.derivation.finite.probabilities import ProbabilityMoves
from symprob.derivation.finite.survey import above, direct, listable, row_cases
from symprob.kernel.finite import chances, decisions, moments, samples
from symprob.kernel.finite.summaries import from_distribution, summarised
from symprob.kernel.finite.totals import terms_of_sum
from symprob.kernel.laws.variables import is_number
from symprob.kernel.proof import Rewrite
from symprob.terms.build import TWO, both, conjuncts, members_of, number
from symprob.terms.nodes import (
    Call,
    Do,
    Family,
    Iterated,
    Named,
    Odds,
    Power,
    Probability,
    Relation,
    Span,
    Statistic,
    Symbol,
    Term,
    Weights,
)
from symprob.terms.numbers import is_long
from symprob.terms.tree import children, contains, free_symbols, is_event, random_names

MOST_VALUES = 12
"""A sum over more values than this is not written out."""


def moves(planner: Planner, atom: Term) -> Iterator[Try]:
    match atom:
        case Probability(Relation(quantity, "<" | "<=" | ">" | ">=", Symbol())) if is_number(atom):
            if _outcomes(planner, quantity) <= MOST_VALUES**2:
                yield _from_distribution(planner, atom, quantity)
        case Statistic("E" | "Var" | "Cov", _, given) if sum(not is_event(part) for part in conjuncts(given)) == 1:
            yield Try(planner.by(atom, "line-moment", atom))
            few = _outcomes(planner, *(part for part in conjuncts(given) if not is_event(part))) <= MOST_VALUES
            yield Try(planner.by(atom, "each-condition", atom) if few else None, lenient=True)
        case Probability(event) if is_number(atom) and not contains(event, Do):
            yield from ProbabilityMoves(planner, atom)
        case Odds(event, given):
            yield Try(planner.by(atom, "odds", event, both(given)), lenient=True)
        case Iterated():
            yield Try(planner.by(atom, "each-value", atom), lenient=True)
        case Call():
            yield from _decision(planner, atom)
        case Statistic(name) if is_number(atom) and name in STATISTICS:
            yield from STATISTICS[name](planner, atom)


def _outcomes(planner: Planner, *terms: Term) -> int:
    return planner.structure.outcomes(random_names(*terms))


def _decision(planner: Planner, call: Call) -> Iterator[Try]:
    with suppress(NotRational):
        if objectives := decisions.choices(planner.hypotheses, call).values():
            yield planner.by_lemmas(call, "best-choice", *objectives)
    yield Try(direct(planner, decisions.by_least_squares, call), lenient=True)
    if listed := decisions.absolute_error(planner.hypotheses, call):
        yield planner.by_lemmas(call, "least-absolute", listed)
    if atoms(call.arguments[0]):
        yield planner.by_lemmas(call, "best-number", call.arguments[0])


def _count(planner: Planner, statistic: Statistic) -> Iterator[Try]:
    yield Try(direct(planner, samples.by_table, statistic))


def _moment(planner: Planner, statistic: Statistic) -> Iterator[Try]:
    if not moments.is_unnested(statistic):
        yield Try(planner.by(statistic, _by_definition(statistic), statistic), lenient=True)
        return
    observed = Do not in map(type, conjuncts(statistic.given))
    yield Try(direct(planner, moments.by_symmetry, statistic))
    table = samples.table_of(planner.hypotheses, statistic)
    if table and table.file:
        by_moments = None if statistic.name == "E" else planner.by(statistic, _by_definition(statistic), statistic)
        yield Try(by_moments or direct(planner, samples.by_average, statistic), lenient=True)
    if observed and _has_formula(planner, statistic):
        yield Try(direct(planner, moments.by_family, statistic))
    yield Try(direct(planner, moments.by_indicator, statistic), lenient=True)
    if observed and listable(planner, statistic.given):
        if len(random_names(*statistic.arguments)) > 1:
            yield Try(direct(planner, moments.by_substitution, statistic), lenient=True)
        linear = direct(planner, moments.by_linearity, statistic)
        if linear and len(atoms(linear.replacement)) <= MOST_VALUES and not _entangled(planner, statistic, linear):
            yield Try(linear, lenient=True)
        if (
            statistic.name == "Cov"
            or _outcomes(planner, statistic.arguments[0], *above(planner, statistic)) > MOST_VALUES
        ):
            yield Try(direct(planner, moments.by_parents, statistic), lenient=True)
        yield Try(_by_cases(planner, statistic), lenient=True)
    if statistic.name != "E":
        yield Try(planner.by(statistic, _by_definition(statistic), statistic), lenient=True)
        return
    few = _outcomes(planner, *statistic.arguments) <= MOST_VALUES
    if few and (statistic not in planner.asked or statistic.given):
        yield Try(direct(planner, moments.by_values, statistic))
    written = planner.by(statistic, "mean", statistic) if few else None
    if written and (not statistic.given or len(atoms(written.replacement)) <= 3):
        yield Try(written) if _shallow(planner, written) else Try(None)
    yield _from_distribution(planner, statistic, _underlying(statistic.arguments[0]))
    if _outcomes(planner, *statistic.arguments) <= MOST_VALUES**3:
        yield Try(written or planner.by(statistic, "mean", statistic), lenient=True)
    yield Try(direct(planner, moments.by_linearity, statistic), lenient=True)


def _by_definition(statistic: Statistic) -> str:
    return {"E": "mean", "Var": "variance", "Cov": "covariance"}[statistic.name]


def _shallow(planner: Planner, rewrite: Rewrite) -> bool:
    """Whether each probability in it takes one step, so that no distribution need be set out first."""
    found = [planner.textbook(atom) for atom in atoms(rewrite.replacement)]
    return all(move and (move.height <= 1 or len(found) <= 3) for move in found)


def _has_formula(planner: Planner, statistic: Statistic) -> bool:
    """A die's mean is added up; that of a long range, or of a named family, is quoted."""
    name = _underlying(statistic.arguments[0])
    found = chances.row_under(planner.hypotheses, name, statistic.given)
    if len(terms_of_sum(name)) > 1:
        return True
    if statistic.arguments[0] not in (name, Power(name, TWO)):
        return False
    match found[0].marginal(name, found[1]) if found else None:
        case Family("Uniform", (Span(),)):
            quoted = statistic not in planner.asked and name == statistic.arguments[0]
            return quoted or _outcomes(planner, *statistic.arguments) > 8
        case Family():
            return True
    return False


def _entangled(planner: Planner, statistic: Statistic, linear: Rewrite) -> bool:
    """Under a condition on the terms of a sum, or with many covariances, its distribution is the shorter way."""
    if linear.law == "variance-sum" and len(terms_of_sum(statistic.arguments[0])) > 2:
        few = _outcomes(planner, *statistic.arguments) <= MOST_VALUES**2
        if few and planner.elimination(Statistic("distribution", statistic.arguments, statistic.given)):
            return True
    several = len(random_names(*terms_of_sum(statistic.arguments[0]))) > 1 and statistic.name != "Cov"
    tied = not set(random_names(*statistic.arguments)).isdisjoint(random_names(statistic.given))
    return several and tied and not free_symbols(statistic.arguments[0])


def _by_cases(planner: Planner, statistic: Statistic) -> Rewrite | None:
    """Total expectation or variance, over the conditions of the rows, unless the evidence comes after the quantity."""
    quantity, given = statistic.arguments[0], both(statistic.given)
    own = set(random_names(quantity))
    if (
        statistic.name == "Cov"
        or own & {*random_names(given), *above(planner, given)}
        or own & above(planner, quantity)
    ):
        return None
    cases = row_cases(planner, quantity, given)
    if not cases or (statistic.name == "Var" and len(cases) > 4):
        return None
    return planner.by(statistic, "mean-by-cases" if statistic.name == "E" else "variance-by-cases", statistic, *cases)


def _underlying(quantity: Term) -> Term:
    """The smallest part that the quantity is a function of."""
    if len(names := random_names(quantity)) == 1:
        return names[0]
    inner = list(dict.fromkeys(child for child in children(quantity) if random_names(child)))
    whole = isinstance(quantity, Named | Iterated) or len(inner) != 1
    return quantity if whole else _underlying(inner[0]) if not is_event(inner[0]) else quantity


def _from_distribution(planner: Planner, statistic: Statistic | Probability, quantity: Term) -> Try:
    listed = Statistic("distribution", members_of(quantity), statistic.given)
    if not planner.solve(listed):
        return Try(None)
    chains = tuple(planner.lemma(listed))
    weights = chains[-1].end
    assert isinstance(weights, Weights)
    found = None
    with suppress(NotRational):
        found = from_distribution(statistic, quantity, weights)
    if found is None:
        return Try(None)
    value = constant(found[1]) if found[0] == "expectation" and is_long(weights) else None
    written = () if value is None else (number(value),)
    result = written[0] if written else found[1]
    return Try(Rewrite(found[0], (statistic, chains[-1].conclusion, *written), statistic, result), chains)


def _read_off(planner: Planner, statistic: Statistic) -> Iterator[Try]:
    yield Try(direct(planner, samples.by_rank, statistic))
    if statistic.name != "median" or len(statistic.arguments) == 1:
        yield _from_distribution(planner, statistic, summarised(statistic))


def _distribution(planner: Planner, statistic: Statistic) -> Iterator[Try]:
    size = _outcomes(planner, *statistic.arguments)
    listed = planner.by(statistic, "distribution", statistic) if size <= MOST_VALUES**3 else None
    if listed and len(atoms(listed.replacement)) <= MOST_VALUES:
        parts = conjuncts(statistic.given)
        own = set(random_names(*statistic.arguments))
        later = [part for part in parts if own & above(planner, part)]
        are_causes = own <= above(planner, both(*later)) and own.isdisjoint(random_names(statistic.given))
        if are_causes and not samples.table_of(planner.hypotheses, statistic):
            background = both(*(part for part in parts if part not in later))
            yield Try(planner.by(statistic, "bayes-each", statistic, both(*later), background))
        yield Try(listed, last_resort=True)
    if listed and not planner.elimination(statistic):
        yield Try(listed, lenient=True)


STATISTICS = {
    "count": _count,
    "distribution": _distribution,
    **dict.fromkeys(("E", "Var", "Cov"), _moment),
    **dict.fromkeys(("map", "median", "quantile"), _read_off),
}
