"""Probabilities that one row or one table gives directly, as a book writes them.

Each function returns the name of its law and the formula, or None if it does not apply.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count

from symprob.algebra.evaluate import NotRational, constant
from symprob.kernel.finite.factors import interventions
from symprob.kernel.finite.families import masses, multinomial, next_draw, support, whole
from symprob.kernel.finite.rows import Row, name_and_value, only_value
from symprob.kernel.finite.variables import Outcome, happening, has_value, total_weight, value_at, values_of
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import (
    ONE,
    SURE,
    ZERO,
    add,
    both,
    conjuncts,
    in_integers,
    multiply,
    number,
    subtract,
    value_term,
)
from symprob.terms.build import probability as P
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import (
    Call,
    Do,
    Draws,
    Family,
    If,
    Iterated,
    Power,
    Probability,
    Ratio,
    Relation,
    Span,
    Symbol,
    Term,
)
from symprob.terms.statements import Distributed, Joint, Value
from symprob.terms.tree import random_names, substitute

Formula = tuple[str, Term] | None
FEW_TERMS = 6
"""A longer sum is not written out."""
MOST_FACTORS = 48


def row_under(hypotheses: Hypotheses, name: Term, given: Term | None) -> tuple[Row, Outcome] | None:
    """The row that gives the name's distribution under just this condition, with the values of its bare terms."""
    return hypotheses.factorisation.once(_row_under, hypotheses, name, both(given))


def _row_under(hypotheses: Hypotheses, name: Term, given: Term) -> tuple[Row, Outcome] | None:
    structure = hypotheses.factorisation.structure
    if name not in structure.sources or Do in map(type, parts := conjuncts(given)):
        return None
    fixed: Outcome = {}
    for part in parts:
        if found := name_and_value(part):
            fixed[found[0]] = found[1]
        elif isinstance(part, Relation) and part.operator == "=":
            with suppress(NotRational):
                fixed[part.left] = value_at(part.right, {})
    for row in structure.sources[name].rows:
        if all(term in fixed for term in row.bare):
            case = {term: fixed[term] for term in row.bare}
            with suppress(GaveUp, NotRational):
                for mentioned in row.mentioned:
                    values_of(structure.known, mentioned)
                if _applies(hypotheses, row, case, given) and not random_names(row.distribution(case)):
                    return row, case
    return None


def _applies(hypotheses: Hypotheses, row: Row, case: Outcome, given: Term) -> bool:
    condition = both(happening(case), row.given)
    if set(conjuncts(condition)) == set(conjuncts(given)):
        return True
    sure = only_value(row.masses(case))
    if not conjuncts(condition):
        return sure
    if not (sure or hypotheses.exclusions or set(random_names(given)) == set(row.mentioned)):
        return False
    inner, outer = hypotheses.node(given), hypotheses.node(condition)
    return inner == outer or (sure and hypotheses.diagram.implies(inner, outer))


def row_total(hypotheses: Hypotheses, name: Term, given: Term) -> Relation | None:
    """That the name's row under this condition, or its joint table, sums to 1."""
    found = row_under(hypotheses, name, given)
    if found and isinstance(table := found[0].claim, Joint) and table.kind == "joint":
        return Relation(total_weight(table.weights), "=", ONE)
    row = found[0].masses(found[1]) if found else None
    return Relation(add(*row.values()), "=", ONE) if row else None


def by_row(hypotheses: Hypotheses, quantity: Probability) -> Formula:
    """An event about one variable, under the condition of one of its rows."""
    event, names = quantity.event, random_names(quantity.event)
    found = row_under(hypotheses, names[0], quantity.given) if names else None
    if not found:
        return None
    row, case = found
    if len(names) > 1:
        return _multinomial(hypotheses, event, row.distribution(case))
    distribution = row.marginal(names[0], case)
    if row.joint and distribution is None:
        return None

    if isinstance(event, Relation) and event.left == names[0] and isinstance(event.right, Symbol):
        return _at_any_value(hypotheses, event, distribution)

    def holds(value: Value) -> bool:
        return bool(value_at(event, {names[0]: value}))

    if distribution is not None:
        return under_distribution(hypotheses, distribution, holds)
    listed = {value: fact.right for value, fact in row.stated.items()} or row.masses(case) or {}
    values = values_of(hypotheses.diagram.domains, names[0])
    inside, outside = _parted(values, holds)
    if all(value in listed for value in inside):
        return "row", add(*(listed[value] for value in inside))
    return ("row-rest", subtract(ONE, *(listed[v] for v in outside))) if all(v in listed for v in outside) else None


def _parted(values: Iterable[Value], holds: Callable[[Value], bool]) -> tuple[list[Value], list[Value]]:
    """The values that pass the test, and the others."""
    parts: tuple[list[Value], list[Value]] = [], []
    for value in values:
        parts[not holds(value)].append(value)
    return parts


def _at_any_value(hypotheses: Hypotheses, event: Relation, family: Term | None) -> Formula:
    """P(X = k) for a whole number k."""
    k = event.right
    whole_number = in_integers(k) in hypotheses.claims
    if not (whole_number and event.operator == "=" and isinstance(family, Family) and family.name != "Bernoulli"):
        return None
    if not isinstance(values := support(family), range):
        return None
    within = both(Relation(number(values[0]), "<=", k), Relation(k, "<=", number(values[-1])))
    return "row" if family.name == "Uniform" else family.name.lower(), If(within, _general_term(family, k), ZERO)


def _multinomial(hypotheses: Hypotheses, event: Term, family: Term | None) -> Formula:
    fixed = dict(filter(None, map(name_and_value, conjuncts(event))))
    if not (isinstance(family, Family) and family.name == "Multinomial" and len(fixed) == len(conjuncts(event)) > 1):
        return None
    names = hypotheses.factorisation.structure.sources[next(iter(fixed))].names
    counts = [value for name in names if isinstance(value := fixed.get(name), int) and value >= 0]
    trials, *shares = family.parameters
    rest, others = whole(trials) - sum(counts), [s for name, s in zip(names, shares, strict=True) if name not in fixed]
    if len(counts) < len(fixed) or rest < 0 or (rest and not others):
        return None
    # The kinds that the event leaves open count as one.
    own = [share for name, share in zip(names, shares, strict=True) if name in fixed]
    return "multinomial", multinomial([*own, add(*others)], [*counts, rest]) if others else multinomial(own, counts)


def under_distribution(hypotheses: Hypotheses, distribution: Term, holds: Callable[[Value], bool]) -> Formula:
    """The probability of the values that pass the test: a short sum, one minus a short sum, or a Σ."""
    row = masses(distribution)
    inside, outside = _parted(row, holds)
    family = distribution.name.lower() if isinstance(distribution, Family) else ""
    law = family if family in ("binomial", "hypergeometric") else "row"
    if not inside or (not outside and len(inside) > 1):
        return law, ONE if inside else ZERO
    if family == "uniform":
        return "row" if len(inside) == 1 else "equally-likely", Ratio(number(len(inside)), number(len(row)))
    if len(outside) < len(inside) and (len(inside) > 3 or family) and 0 < len(outside) <= FEW_TERMS:
        return law if family else "row-rest", subtract(ONE, *(row[value] for value in outside))
    for run in (inside, outside) if len(inside) > FEW_TERMS else ():
        if isinstance(distribution, Family) and len(run) == int(run[-1]) - int(run[0]) + 1:
            k = unused_index(hypotheses, "k")
            total = Iterated("sum", _general_term(distribution, k), k, Span(value_term(run[0]), value_term(run[-1])))
            return law, total if run is inside else subtract(ONE, total)
    return law, add(*(row[value] for value in inside))


def unused_index(hypotheses: Hypotheses, letter: str) -> Symbol:
    names = (f"{letter}_{i}" if i else letter for i in count())
    return next(index for name in names if (index := Symbol(name)) not in hypotheses.symbols)


def _general_term(family: Family, k: Term) -> Term:
    if family.name == "Uniform":
        return Ratio(ONE, number(len(masses(family))))
    if family.name == "Binomial":
        n, p = family.parameters
        return multiply(Call("binomial", (n, k)), Power(p, k), Power(subtract(ONE, p), subtract(n, k)))
    size, good, draws = family.parameters
    rest = Call("binomial", (number(whole(size) - whole(good)), subtract(draws, k)))
    return Ratio(multiply(Call("binomial", (good, k)), rest), Call("binomial", (size, draws)))


def by_each_case(hypotheses: Hypotheses, quantity: Probability) -> Formula:
    """Total probability as a Σ, when a variable's parameters are a formula in a parent that has many values."""
    sources, names = hypotheses.factorisation.structure.sources, random_names(quantity.event)
    rows = sources[names[0]].rows if len(names) == 1 and names[0] in sources and not quantity.given else []
    if len(rows) != 1 or rows[0].joint or rows[0].given != SURE or len(rows[0].bare) != 1:
        return None
    line, parent = rows[0].claim, rows[0].bare[0]
    found = row_under(hypotheses, parent, None)
    prior = found[0].distribution(found[1]) if found else None
    if not (isinstance(line, Distributed) and isinstance(prior, Family) and prior.name != "Bernoulli"):
        return None
    values, j = support(prior), unused_index(hypotheses, "j")
    general = substitute(line.distribution, {parent: j})
    each = under_distribution(hypotheses, general, lambda value: bool(value_at(quantity.event, {names[0]: value})))
    if not each or not isinstance(values, range) or len(values) <= FEW_TERMS or random_names(general):
        return None
    ends = Span(number(values[0]), number(values[-1]))
    return "each-case", Iterated("sum", multiply(each[1], _general_term(prior, j)), j, ends)


def by_draw(hypotheses: Hypotheses, quantity: Probability) -> Formula:
    """One draw, given others that each certainly did, or certainly did not, take one of the items wanted."""
    names, sources = random_names(quantity.event), hypotheses.factorisation.structure.sources
    if len(names) != 1 or names[0] not in sources:
        return None
    block = sources[names[0]].names
    others: dict[Term, list[Term]] = {}
    background = []
    for part in conjuncts(quantity.given):
        about = random_names(part)
        if len(about) == 1 and about[0] in block and about != names and not isinstance(part, Do):
            others.setdefault(about[0], []).append(part)
        else:
            background.append(part)
    urn = urn_under(hypotheses, names[0], both(*background))
    if urn is None:
        return None
    wanted = [value for value in urn if value_at(quantity.event, {names[0]: value})]
    drawn = []
    for name, parts in others.items():
        taken = [value for value in urn if value_at(both(*parts), {name: value})]
        if len({value in wanted for value in taken}) != 1:
            return None
        drawn.append(taken[0])
    in_turn = set(others) == set(block[: block.index(names[0])])
    return "draw" if in_turn else "draw-by-symmetry", next_draw(urn, drawn, wanted)


def urn_under(hypotheses: Hypotheses, name: Term, given: Term | None) -> dict[Value, Term] | None:
    found = row_under(hypotheses, name, given)
    distribution = found[0].distribution(found[1]) if found else None
    return dict(masses(distribution.urn)) if isinstance(distribution, Draws) else None


def common_urn(hypotheses: Hypotheses, names: Sequence[Term], given: Term | None) -> dict[Value, Term] | None:
    """The urn that all the names are drawn from together."""
    urn = urn_under(hypotheses, names[0], given) if names else None
    return urn if urn and set(names) <= set(hypotheses.factorisation.structure.sources[names[0]].names) else None


def by_branches(hypotheses: Hypotheses, quantity: Probability, in_numbers: bool) -> Formula:
    """The sum, over the few outcomes in the event, of the product of the rows. The only condition may be `do`."""
    if not all(isinstance(part, Do) for part in conjuncts(quantity.given)):
        return None
    cut = interventions(quantity.given)
    links = hypotheses.factorisation.links(random_names(quantity.event), cut)
    if len(links) > 8 or any(len(link.source.names) > 1 for link in links):
        return None
    parts = [(part, set(random_names(part))) for part in conjuncts(quantity.event)]
    visited = count()

    def branches(outcome: Outcome, factors: Sequence[Term]) -> Iterator[Term]:
        if next(visited) > 10 * MOST_FACTORS:
            raise NotRational(quantity)
        if not all(value_at(part, outcome) for part, names in parts if names <= outcome.keys()):
            return
        if len(factors) == len(links):
            yield multiply(*factors[::-1])
            return
        link = links[len(factors)]
        case = {parent: outcome[parent] for parent in link.source.parents}
        row = link.source.rows[0] if link.source.table else link.rows.get(tuple(case.values()), (case, None))[1]
        if row is None or (found := row.masses(case)) is None:
            raise NotRational(quantity)
        condition = both(happening({term: value_at(term, case) for term in row.bare}), row.given)
        for value, weight in found.items():
            if constant(weight) != 0:
                factor = weight if in_numbers else P(has_value(link.names[0], value), condition)
                yield from branches(outcome | {link.names[0]: value}, (*factors, factor))

    terms = list(branches(dict(cut), ()))
    law = "intervention" if cut else "branches" if in_numbers else "factorisation"
    return (law, add(*terms)) if len(terms) * len(links) <= MOST_FACTORS else None
