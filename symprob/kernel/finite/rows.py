"""The facts as conditional tables: for each variable, the rows that give its distribution under some condition."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from math import prod

from symprob.algebra.evaluate import NotRational, constant
from symprob.algebra.tidy import tidy
from symprob.kernel.finite.families import is_joint, masses
from symprob.kernel.finite.variables import Domains, Outcome, assignments, parents_of, put_in, value_at, values_of
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import ONE, SURE, conjuncts, subtract
from symprob.terms.nodes import Event, Family, Not, Probability, Relation, Span, Term, Values, Variable, Weights
from symprob.terms.numbers import in_decimals, spelt
from symprob.terms.statements import ConditionalTable, Distributed, Joint, Value
from symprob.terms.tree import map_children, random_names

Masses = Mapping[Value, Term]


def literal(event: Term) -> tuple[Term, Value] | None:
    """The name and value in `A`, `not A` or `X = 2`."""
    match event:
        case Event():
            return event, True
        case Not(Event() as name):
            return name, False
        case Relation(Variable() as name, "=", right):
            try:
                return name, value_at(right, {})
            except NotRational:
                return None
    return None


@lru_cache(maxsize=4096)
def _with_values(distribution: Term, values: tuple[tuple[Term, Value], ...]) -> Term:
    """A parameter that depends on a parent is worked out: Bernoulli(0.1 + 0.8 Z) at Z = 1 is Bernoulli(0.9)."""

    def parameter(term: Term) -> Term:
        if isinstance(term, Span | Values | Weights):
            return map_children(term, parameter)
        found = put_in(term, dict(values))
        value = constant(found) if found != term else None
        if value is None:
            return term if found == term else tidy(found)
        return spelt(value, in_decimals([found]))

    return map_children(distribution, parameter)


class Row:
    """It holds given `given` together with each value of the `bare` terms.

    It comes from one claim, or from several facts `P(X = v | given) = ...`, which are then in `stated`.
    """

    def __init__(self, known: Domains, given: Term | None, claim: Term | None = None, name: Term = SURE) -> None:
        self.given, self.claim = SURE if given is None else given, claim
        self.stated: dict[Value, Relation] = {}
        self._known, self._name = known, name
        self.bare: Sequence[Term] = ()
        if isinstance(claim, Distributed | ConditionalTable):
            self.bare = parents_of(claim) if isinstance(claim, Distributed) else claim.parents
        self.mentioned = random_names(given, *self.bare)

    @property
    def claims(self) -> list[Term]:
        return [self.claim] if self.claim else list(self.stated.values())

    @property
    def joint(self) -> bool:
        """Whether it is about several variables together."""
        claim = self.claim
        return isinstance(claim, Joint) or (isinstance(claim, Distributed) and is_joint(claim.distribution))

    def distribution(self, case: Outcome) -> Term | None:
        """A `~` line's right side, with the values of the bare terms put in."""
        if not isinstance(self.claim, Distributed):
            return None
        values = {term: case[term] if term in case else value_at(term, case) for term in self.bare}
        return _with_values(self.claim.distribution, tuple(values.items())) if values else self.claim.distribution

    def marginal(self, name: Term, case: Outcome) -> Term | None:
        """One variable's distribution, where it has a name: each count of a Multinomial is Binomial."""
        found = self.distribution(case)
        if isinstance(self.claim, Distributed) and isinstance(found, Family) and found.name == "Multinomial":
            return Family("Binomial", (found.parameters[0], found.parameters[1 + self.claim.variables.index(name)]))
        return None if self.joint else found

    def masses(self, case: Outcome) -> Masses | None:
        """One variable's distribution in this case, if the row gives all of it."""
        if isinstance(self.claim, ConditionalTable):
            place = 0
            for parent in self.bare:
                place = place * len(self._known[parent]) + self._known[parent].index(case[parent])
            weights = (spelt(weight, decimals=True) for weight in self.claim.rows[place])
            return dict(zip(self._known[self.claim.variable], weights, strict=True))
        if self.joint:
            return None
        return self._completed if (distribution := self.distribution(case)) is None else masses(distribution)

    @cached_property
    def _completed(self) -> Masses | None:
        found = {value: fact.right for value, fact in self.stated.items()}
        missing = [value for value in values_of(self._known, self._name) if value not in found]
        if len(missing) > 1:
            return None
        return found | {value: subtract(ONE, *found.values()) for value in missing}


def only_value(row: Masses | None) -> bool:
    """Whether the distribution is sure of one value. Such a row holds under any further condition too."""
    return next((value for value in map(constant, (row or {}).values()) if value != 0), None) == 1


class Source:
    """The rows of one variable or named event; or of several that are drawn, or tabulated, together."""

    def __init__(self, known: Domains, names: tuple[Term, ...]) -> None:
        self.names, self._known = names, known
        self.rows: list[Row] = []

    @cached_property
    def parents(self) -> list[Term]:
        return list(dict.fromkeys(name for row in self.rows for name in row.mentioned))

    @property
    def table(self) -> Joint | ConditionalTable | None:
        """The one table that says everything."""
        claim = self.rows[0].claim
        return claim if len(self.rows) == 1 and isinstance(claim, Joint | ConditionalTable) else None

    @cached_property
    def cases(self) -> list[tuple[Outcome, list[Row]]]:
        """Each combination of the parents' values, with the rows whose condition it meets."""
        exact: dict[tuple[Value, ...], list[Row]] = {}
        others = []
        for row in self.rows:
            literals = [literal(part) for part in conjuncts(row.given)]
            fixed = dict(found for found in literals if found)
            if len(fixed) == len(literals) == len(self.parents):
                exact.setdefault(tuple(fixed[name] for name in self.parents), []).append(row)
            else:
                others.append(row)
        return [
            (case, exact.get(tuple(case.values()), []) + [row for row in others if value_at(row.given, case)])
            for case in assignments(self._known, self.parents)
        ]


class Structure:
    """`sources` has each name's rows; `loose` are the claims that are no row."""

    def __init__(self, hypotheses: Hypotheses) -> None:
        self.hypotheses, self.known = hypotheses, hypotheses.diagram.domains
        self.sources: dict[Term, Source] = {}
        self._stated: dict[tuple[Term, frozenset[Term]], Row] = {}
        together = [c for c in hypotheses.claims if isinstance(c, Joint | Distributed) and Row({}, None, c).joint]
        for claim in together:
            if all(name in self.known and name not in self.sources for name in claim.variables):
                self.sources |= dict.fromkeys(claim.variables, Source(self.known, claim.variables))
        self.loose = [claim for claim in hypotheses.claims if not self._add(claim)]
        self.sources = {name: source for name, source in self.sources.items() if source.rows}
        self.parents = {name: source.parents for name, source in self.sources.items()}

    def each(self) -> Iterator[Source]:
        return iter(dict.fromkeys(self.sources.values()))

    def size(self, name: Term) -> int:
        """How many values it has; a named event has two."""
        return len(self.known[name]) if name in self.known else 2

    def outcomes(self, names: Iterable[Term]) -> int:
        return prod(map(self.size, names))

    def _source(self, name: Term) -> Source:
        if name not in self.sources:
            self.sources[name] = Source(self.known, (name,))
        return self.sources[name]

    def _add(self, claim: Term) -> bool:
        match claim:
            case Relation(Probability(event, given), "=", right) if not random_names(right) and (
                found := literal(event)
            ):
                return self._add_stated(claim, *found, given)
            case Distributed(names) | Joint(_, names):
                row = Row(self.known, claim.given if isinstance(claim, Distributed) else None, claim)
            case ConditionalTable():
                names, row = (claim.variable,), Row(self.known, None, claim)
            case _:
                return False
        if not all(name in self.known for name in names) or len(set(names)) < len(names):
            return False
        sources = list(dict.fromkeys(map(self._source, names)))
        whole = len(sources) == 1 and sources[0].names == names
        if row.joint or any(len(source.names) > 1 for source in sources):
            independent = isinstance(claim, Distributed) and claim.iid
            if not (whole and (row.joint or independent)):
                return False
        for source in sources:
            source.rows.append(row)
        return True

    def _add_stated(self, fact: Relation, name: Term, value: Value, given: Term | None) -> bool:
        if not (isinstance(name, Event) or value in self.known.get(name, ())) or len(self._source(name).names) > 1:
            return False
        key = name, frozenset(conjuncts(given))
        if key not in self._stated:
            self._stated[key] = Row(self.known, given, name=name)
            self.sources[name].rows.append(self._stated[key])
        return self._stated[key].stated.setdefault(value, fact) is fact
