"""What a problem's author may have left out, the likeliest first."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, islice, permutations, product

from symprob.decide.models import Models
from symprob.decide.statements import as_row, probabilities_and_odds, taking
from symprob.terms.build import both, negate, probability
from symprob.terms.nodes import Event, Or, Probability, Record, Statistic, Term
from symprob.terms.statements import Disjoint, Independent, Partition
from symprob.terms.tree import random_names, walk

MOST_NAMES = 8
MOST_CASES = 8
MOST_OF_A_KIND = 12
GAP, INDEPENDENCE, EXCLUSION, QUANTITY = range(4)


class Candidate(Record, frozen=True):
    """Probabilities to give, or a statement to add. A whole distribution has one `title`."""

    kind: int
    terms: tuple[Term, ...]
    title: Term | None = None

    @property
    def harmless(self) -> bool:
        """Whether it leaves room for the other candidates."""
        return self.kind != EXCLUSION

    def shown(self, needed: Collection[Term]) -> list[Term]:
        terms = [term for term in self.terms if term in needed]
        return [self.title] if self.title and len(terms) > 2 else terms


def candidates(term: Term, models: Models) -> list[Candidate]:
    """None of them is given already, or is just the answer."""
    tree = _Tree(term, models)
    kinds = (tree.gaps(), tree.independences(), tree.exclusions(), tree.quantities())
    listed = {each.terms: each for kind in reversed(kinds) for each in islice(kind, MOST_OF_A_KIND)}
    rows = [Probability(row.event, row.given) for row in map(as_row, models.statements) if row]
    settled = [each for each in (term, *rows) if isinstance(each, Probability)]
    taken = {tree.key(Probability(event, p.given)) for p in settled for event in (p.event, negate(p.event))}
    useful = (
        each
        for each in listed.values()
        if tree.key(term) not in (keys := set(map(tree.key, each.terms))) and keys - taken
    )
    return sorted(useful, key=lambda candidate: candidate.kind)


class _Tree:
    """The names that bear on the question, each with those that the facts give its chances by."""

    def __init__(self, term: Term, models: Models) -> None:
        self.term, self.hypotheses, self.diagram = term, models.hypotheses, models.diagram
        self.asked = random_names(term)
        group = models.about([term])
        relevant = set(random_names(term, *group))
        self.names = [name for name in random_names(*self.hypotheses.claims, term) if name in relevant]
        self.parents: dict[Term, list[Term]] = {name: [] for name in self.names}
        for each in (each for statement in group for each in probabilities_and_odds(statement)):
            own = random_names(each.event)
            if len(own) == 1 and own[0] in self.parents:
                self.parents[own[0]] = random_names(*self.parents[own[0]], each.given)
        self.partitions = {e: p.events for p in group if isinstance(p, Partition) for e in p.events}

    def key(self, term: Term) -> Term:
        return self.hypotheses.canonical(term)

    def gaps(self) -> Iterator[Candidate]:
        """The branches of the tree of probabilities."""
        for name in sorted(self.names, key=lambda name: len(self.parents[name])):
            for case in islice(self._cases(self.parents[name]), MOST_CASES):
                yield self._distribution(GAP, name, case)

    def independences(self) -> Iterator[Candidate]:
        free = [name for name in self.names if name not in self.partitions and self.hypotheses.facts]
        families: dict[tuple[Term, ...], list[Term]] = {}
        for name in free:
            families.setdefault(self._whether(name), []).append(name)
        for whether, members in families.items():
            if len(members) > 1:
                if len(whether) == 1 and isinstance(whether[0], Event):
                    for case in (whether[0], negate(whether[0])):
                        yield Candidate(INDEPENDENCE, (Independent(tuple(members), case),))
                if 1 < len(asked := [member for member in members if member in self.asked]) < len(members):
                    yield Candidate(INDEPENDENCE, (Independent(tuple(asked), None, whether),))
                yield Candidate(INDEPENDENCE, (Independent(tuple(members), None, whether),))
        for name in free:
            for ancestor in dict.fromkeys(a for parent in self.parents[name] for a in self.parents.get(parent, ())):
                if ancestor != name and ancestor not in self.parents[name]:
                    yield Candidate(INDEPENDENCE, (Independent((ancestor, name), None, self._whether(name)),))
        for pair in combinations(free[:MOST_NAMES], 2):
            if not (self.parents[pair[0]] or self.parents[pair[1]]):
                yield Candidate(INDEPENDENCE, (Independent(pair),))

    def exclusions(self) -> Iterator[Candidate]:
        for inner in walk(self.term):
            if isinstance(inner, Or) and len(inner.parts) > 1:
                yield Candidate(EXCLUSION, (Disjoint(inner.parts),))
        for name, parents in self.parents.items():
            causes = [parent for parent in parents if isinstance(parent, Event) and parent not in self.partitions]
            if len(causes) > 1 and not any(map(self.parents.get, causes)) and name not in self.partitions:
                yield Candidate(EXCLUSION, (Partition(tuple(causes)),))

    def quantities(self) -> Iterator[Candidate]:
        events = [name for name in dict.fromkeys([*self.asked, *self.names]) if isinstance(name, Event)]
        yield from (self._distribution(QUANTITY, name, None) for name in self.names[:MOST_NAMES])
        yield from (Candidate(QUANTITY, (Probability(both(*pair)),)) for pair in combinations(events[:4], 2))
        if len(events) > 2:
            yield Candidate(QUANTITY, (Probability(both(*events[:3])),))
        yield from (Candidate(QUANTITY, (Probability(b, a),)) for a, b in permutations(events[:3], 2))

    def _whether(self, name: Term) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(e for parent in self.parents[name] for e in self.partitions.get(parent, (parent,))))

    def _values(self, name: Term) -> list[Term]:
        return [taking(self.diagram, name, position) for position in range(len(self.diagram.values(name)))]

    def _cases(self, parents: Sequence[Term]) -> Iterator[Term]:
        ways = dict.fromkeys(self.partitions.get(parent) or tuple(self._values(parent)) for parent in parents)
        return (both(*case) for case in product(*ways))

    def _distribution(self, kind: int, name: Term, case: Term | None) -> Candidate:
        asked = set(walk(self.term))
        values = sorted(self._values(name), key=lambda value: value not in asked and not isinstance(value, Event))
        chances = [probability(value, case) for value in values]
        terms = tuple(sorted(chances, key=lambda chance: len(values) > 2 and chance == self.term)[:-1])
        return Candidate(kind, terms, Statistic("distribution", (name,), terms[0].given) if len(terms) > 1 else None)
