"""The facts as conditional tables: for each variable, the rows that give its distribution under some condition."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import prod

from symprob.algebra.evaluate import NotRational, constant
from symprob.algebra.tables import Key
from symprob.algebra.tidy import tidy
from symprob.kernel.finite.families import is_joint, masses
from symprob.kernel.finite.variables import Domains, Outcome, assignments, parents_of, put_in, value_at, values_of
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.joint.families import marginal
from symprob.terms.build import ONE, SURE, conjuncts, subtract
from symprob.terms.nodes import Event, Family, Not, Number, Probability, Relation, Span, Term, Values, Variable, Weights
from symprob.terms.numbers import in_decimals, spelt
from symprob.terms.statements import ConditionalTable, Distributed, Joint, Value
from symprob.terms.tree import map_children, random_names, remembered

Masses = Mapping[Value, Term]
Cases = dict[Key, tuple[Outcome, list["Row"]]]


def name_and_value(event: Term) -> tuple[Term, Value] | None:
    """The name and value in `A`, `not A` or `X = 2`."""
    match event:
        case Event():
            return event, True
        case Not() if isinstance(event.event, Event):
            return event.event, False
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


class Condition:
    """The event that a row is given. `values` is None unless all that it says is one value for each of its names."""

    def __init__(self, event: Term) -> None:
        self.event, self.parts, self.names = event, frozenset(conjuncts(event)), tuple(random_names(event))
        values = dict(filter(None, map(name_and_value, self.parts)))
        self.values = values if len(values) == len(self.parts) else None


class Row:
    """It holds given `given` together with each value of the `bare` terms. A `joint` row is about several variables.

    It comes from one claim, or else from several facts `P(X = v | given) = ...`, which are in `stated`.
    """

    bare: Sequence[Term] = ()
    joint = False

    def __init__(self, known: Domains, name: Term, condition: Condition, claim: Term | None = None) -> None:
        self._known, self._name, self.claim = known, name, claim
        self.given, self.fixed, self.mentioned = condition.event, condition.values, condition.names
        self.stated: dict[Value, Relation] = {}
        self._completed: Masses | None = None
        if claim is not None:
            self.joint = _is_of_several(claim)
            self.bare = parents_of(claim) if isinstance(claim, Distributed) else getattr(claim, "parents", ())
            self.mentioned = tuple(random_names(self.given, *self.bare))

    @property
    def claims(self) -> list[Term]:
        return [self.claim] if self.claim else list(self.stated.values())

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
            return marginal(found, self.claim.variables.index(name))
        return None if self.joint else found

    def masses(self, case: Outcome) -> Masses | None:
        """One variable's distribution in this case, if the row gives all of it."""
        if self.claim is None:
            if self._completed is None and len(self.stated) >= len(values := values_of(self._known, self._name)) - 1:
                self._completed = _completed(values, *[(value, fact.right) for value, fact in self.stated.items()])
            return self._completed
        if isinstance(self.claim, ConditionalTable):
            place = 0
            for parent in self.bare:
                if case[parent] not in self._known[parent]:
                    raise NotRational(parent)
                place = place * len(self._known[parent]) + self._known[parent].index(case[parent])
            weights = (spelt(weight, decimals=True) for weight in self.claim.rows[place])
            return dict(zip(self._known[self.claim.variable], weights, strict=True))
        return None if self.joint or (distribution := self.distribution(case)) is None else masses(distribution)


def _is_of_several(claim: Term) -> bool:
    return isinstance(claim, Joint) or (isinstance(claim, Distributed) and is_joint(claim.distribution))


@remembered
def _completed(values: Sequence[Value], *stated: tuple[Value, Term]) -> Masses:
    """A value that is left out has what remains."""
    found = dict(stated)
    return found | {value: subtract(ONE, *found.values()) for value in values if value not in found}


def only_value(row: Masses | None) -> bool:
    """Whether the distribution is sure of one value. Such a row holds under any further condition too."""
    for weight in row.values() if row else ():
        if (value := constant(weight)) != 0:
            return value == 1
    return False


class Source:
    """The rows of one variable or named event; or of several that are drawn, or tabulated, together."""

    def __init__(self, names: tuple[Term, ...]) -> None:
        self.names = names
        self.rows: list[Row] = []
        self.parents: tuple[Term, ...] = ()
        self.joint = False
        self.table: Joint | ConditionalTable | None = None
        """The one table that says everything, if there is one."""

    def add(self, row: Row) -> None:
        self.table = row.claim if not self.rows and isinstance(row.claim, Joint | ConditionalTable) else None
        self.rows.append(row)
        self.joint |= row.joint
        if row.mentioned != self.parents:
            self.parents = tuple(dict.fromkeys(self.parents + row.mentioned)) if self.parents else row.mentioned


class Structure:
    """`sources` has each name's rows; `loose` are the claims that are no row."""

    def __init__(self, hypotheses: Hypotheses) -> None:
        self.hypotheses, self.known = hypotheses, hypotheses.diagram.domains
        self.sources: dict[Term, Source] = {}
        self._conditions: dict[Term | None, Condition] = {}
        self._stated: dict[tuple[Term, frozenset[Term]], Row] = {}
        self._cases: dict[Source, Cases] = {}
        self._combinations: dict[tuple[Term, ...], dict[Key, Outcome]] = {}
        for claim in (c for c in hypotheses.claims if isinstance(c, Joint | Distributed) and _is_of_several(c)):
            if all(name in self.known and name not in self.sources for name in claim.variables):
                self.sources |= dict.fromkeys(claim.variables, Source(claim.variables))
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

    def cases(self, source: Source) -> Cases:
        """For each combination of the parents' values: that outcome, and the rows whose condition it meets."""
        if source not in self._cases:
            parents, loose = source.parents, []
            if parents not in self._combinations:
                self._combinations[parents] = {tuple(case.values()): case for case in assignments(self.known, parents)}
            cases: Cases = {key: (case, []) for key, case in self._combinations[parents].items()}
            for row in source.rows:
                if row.fixed is None or len(row.fixed) < len(parents):
                    loose.append(row)
                elif found := cases.get(tuple(map(row.fixed.__getitem__, parents))):
                    found[1].append(row)
            for case, rows in cases.values() if loose else ():
                rows += [row for row in loose if value_at(row.given, case)]
            self._cases[source] = cases
        return self._cases[source]

    def _source(self, name: Term) -> Source:
        return self.sources.get(name) or self.sources.setdefault(name, Source((name,)))

    def _condition(self, given: Term | None) -> Condition:
        return self._conditions.get(given) or self._conditions.setdefault(given, Condition(given or SURE))

    def _add(self, claim: Term) -> bool:
        match claim:
            case Relation():
                return self._add_stated(claim)
            case Distributed() | Joint():
                names, given = claim.variables, getattr(claim, "given", None)
            case ConditionalTable():
                names, given = (claim.variable,), None
            case _:
                return False
        row = Row(self.known, SURE, self._condition(given), claim)
        if not all(name in self.known for name in names) or len(set(names)) < len(names):
            return False
        sources = list(dict.fromkeys(map(self._source, names)))
        whole = len(sources) == 1 and sources[0].names == names
        if row.joint or any(len(source.names) > 1 for source in sources):
            independent = isinstance(claim, Distributed) and claim.iid
            if not (whole and (row.joint or independent)):
                return False
        for source in sources:
            source.add(row)
        return True

    def _add_stated(self, fact: Relation) -> bool:
        left, right = fact.left, fact.right
        if not (isinstance(left, Probability) and fact.operator == "=" and (found := name_and_value(left.event))):
            return False
        name, value = found
        if not isinstance(right, Number) and random_names(right):
            return False
        if not (isinstance(name, Event) or value in self.known.get(name, ())):
            return False
        source, condition = self._source(name), self._condition(left.given)
        if len(source.names) > 1:
            return False
        if (row := self._stated.get((name, condition.parts))) is None:
            source.add(row := Row(self.known, name, condition))
            self._stated[name, condition.parts] = row
        return row.stated.setdefault(value, fact) is fact
