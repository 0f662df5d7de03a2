"""Judges the steps of a document's chain, taking as given what a reader would take from the prose."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.algebra.identity import equal
from symprob.kernel.conditions import conditions
from symprob.marking.align import above_and_below, corresponding
from symprob.marking.documents.aliases import Aliases, plain_events, unrelated
from symprob.marking.documents.assumptions import Assumed, assumptions, identical, renamings
from symprob.marking.documents.facts import conflict, knowledge_of
from symprob.marking.documents.numbers import Numbers, filled, numbers_for, put_in, repeats_for_the_opposite, unknowns
from symprob.marking.documents.partitions import partitions, value_partitions
from symprob.marking.judge import judge
from symprob.marking.knowledge import EarlierResult, Knowledge
from symprob.marking.quantities import is_equation, numeric, parts, quantities, replaced, settled
from symprob.marking.verdicts import Finding
from symprob.terms.build import ONE, add, multiply, negate, number
from symprob.terms.effort import optional
from symprob.terms.nodes import Call, Event, Or, Probability, Relation, Symbol, Term
from symprob.terms.statements import Disjoint, Implies, Independent, Partition
from symprob.terms.tree import free_symbols, substitute
from symprob.terms.wording import Phrase, Sentence

EFFORT = 1000
DEFINES = Phrase(
    "{relation} rests on what the events mean, which only the words say",
    "{relation} опирается на смысл событий, а он задан только словами",
    "{relation} 取决于各事件的含义，而这只在文字中说明",
)
WHICH_NUMBER = Phrase(
    "{relation} holds only if its factors stand in another order; as written, an event has the number of its opposite",
    "{relation} верно, только если множители стоят в другом порядке; иначе событию приписано число противоположного",
    "仅当各因子换一种顺序时 {relation} 才成立；按所写顺序，一个事件用了其对立事件的数值",
)
IN_WORDS = Phrase(
    "{relation} does not follow from the formulas alone, and may rest on what is said in words",
    "{relation} не следует из одних формул и, возможно, опирается на сказанное в тексте",
    "仅由公式不能推出 {relation}，它可能依赖于文字叙述",
)


def undecided(relation: Relation, reason: Sentence | None = None) -> Finding:
    return Finding(relation, "unknown", reason=reason or IN_WORDS(relation=relation))


def _follows(relation: Relation, known: Knowledge) -> bool:
    with optional(EFFORT):
        return not free_symbols(relation) and known.follows(relation, conditions(relation))
    return False


def _together(each: list[Assumed | None]) -> Assumed | None:
    return None if None in each else tuple(statement for some in each for statement in some or ())


class Attempt:
    """At one chain, with one choice of givens. `premises` are formulas that the document has set quantities equal to.

    As it goes, it notes what the steps assume, and the numbers that are `taken` as given.
    """

    def __init__(
        self,
        facts: Iterable[Term],
        results: Mapping[Term, EarlierResult],
        premises: Mapping[Term, Term],
        aliases: Aliases,
    ) -> None:
        self.facts = list(facts)
        self.known = knowledge_of(self.facts, results)
        self.premises, self.aliases = premises, aliases
        self.findings: list[Finding] = []
        self.assumes: list[Term] = []
        self.taken: Numbers = {}
        self.read_as: dict[Term, Term] = {}
        """Names that are short for others in the same step."""

    @property
    def failures(self) -> int:
        return sum(finding.fails for finding in self.findings)

    def step(self, relation: Relation, start: Term) -> Finding:
        """`start` is the earliest side that the left one has been shown to equal.

        An `open` finding is provisional: only the judge's counterexample can make an error of it.
        """
        left, operator, right = relation.left, relation.operator, relation.right
        if operator == "∝":
            return self._proportional(relation, start)
        if any(isinstance(part, Call) and part.name.startswith("arg") for part in parts(relation)):
            return self._same_optimum(relation)
        if not unknowns(self.known, left, right):
            return judge(relation, self.known)
        if not is_equation(relation):
            return Finding(relation, "holds") if _follows(relation, self.known) else undecided(relation)
        if (settled(left) and not settled(right)) or (isinstance(right, Symbol) and constant(left) is not None):
            return replace(self.step(Relation(right, operator, left), right), relation=relation)
        if settled(right) and not (right == ONE and len(quantities(left)) > 1):
            return self._values_put_in(relation, start)
        return self._rearranged(relation)

    def take(self, numbers: Numbers) -> None:
        """Make facts of these, but for any that follows from the rest or goes against them."""
        if not self._learn(numbers):
            for quantity, value in numbers.items():
                if self.known.number(quantity) is None:
                    self._learn({quantity: value})

    def _learn(self, numbers: Numbers) -> bool:
        facts = [*self.facts, *(Relation(quantity, "=", value) for quantity, value in numbers.items())]
        if numbers:
            if conflict(facts):
                return False
            self.facts, self.known = facts, knowledge_of(facts, self.known.results)
        self.taken |= numbers
        return True

    def _values_put_in(self, relation: Relation, start: Term) -> Finding:
        """A step whose right side has no probability left in it."""
        left, right = relation.left, relation.right
        if settled(left) and self.known.sample.agree(left, right) and equal(left, right):
            return Finding(relation, "holds")
        if constant(right) is not None and (finding := self._numbers_put_in(relation, start)):
            return finding
        if self._hides_a_sum(relation) or (settled(left) and free_symbols(left) <= free_symbols(right)):
            return undecided(relation)
        self.taken[left] = right
        return Finding(relation, "holds")

    def _hides_a_sum(self, relation: Relation) -> bool:
        """Whether it makes a claim about a sum that was not looked into, and so cannot be taken as a definition."""
        left, aliases = relation.left, self.aliases
        if isinstance(left, Symbol) and (left not in aliases.sums or constant(relation.right) is not None):
            return False
        sums = [aliases.restored(symbol) for symbol in free_symbols(relation) & aliases.sums]
        return bool(quantities(*sums) if isinstance(left, Probability) else sums)

    def _numbers_put_in(self, relation: Relation, start: Term) -> Finding | None:
        """By the value of the chain's start, if it has one; else with each number taken for what stood in its place."""
        whole = None
        if self.known.number(start) is not None:
            whole = replace(judge(replace(relation, left=start), self.known), relation=relation)
            if not whole.fails:
                return whole
        if not (numbers := numbers_for(relation, self.known)):
            return whole
        repeats = repeats_for_the_opposite(relation, self.known)
        finding = self._with_numbers(relation, numbers)
        return undecided(relation, WHICH_NUMBER(relation=relation)) if repeats and not finding.fails else finding

    def _with_numbers(self, relation: Relation, numbers: Numbers) -> Finding:
        symbols: Numbers = {symbol: value for symbol, value in numbers.items() if isinstance(symbol, Symbol)}
        self.taken |= symbols
        self.take({quantity: value for quantity, value in numbers.items() if quantity not in symbols})
        numeric = replace(relation, left=replaced(relation.left, symbols))
        if unknowns(self.known, numeric.left):
            return Finding(relation, "open")
        finding = replace(judge(numeric, self.known), relation=relation)
        return undecided(relation) if symbols and finding.fails else finding

    def _rearranged(self, relation: Relation) -> Finding:
        """A step from one formula in probabilities to another."""
        known = self.known
        put = put_in(relation.left, relation.right, known)
        for names, numbers in product(self._readings(relation), [put, {}] if put else [{}]):
            left, right = (substitute(filled(side, numbers, known), names) for side in (relation.left, relation.right))
            if (needed := self._assumptions_for(left, right)) is not None:
                self.assumes += needed
                self.read_as |= names
                self.taken |= numbers
                return Finding(relation, "holds")
        if free_symbols(relation):
            return self._normalised(relation)
        if self._defines(relation.left, plain_events(relation.right)):
            return undecided(relation, DEFINES(relation=relation))
        follows = self.facts and _follows(replace(relation, operator="="), self.known)
        return Finding(relation, "holds" if follows else "open")

    def _readings(self, relation: Relation) -> Iterator[dict[Term, Term]]:
        defined, left, right = self.aliases.defined, plain_events(relation.left), plain_events(relation.right)
        on_one_side: set[Term] = {*left} ^ {*right}
        if names := {name: event for name, event in defined.items() if name in on_one_side}:
            yield names
        yield from renamings(relation.left, relation.right)

    def _normalised(self, relation: Relation) -> Finding:
        """`= α P(x | y) P(y)` says what `∝` does."""
        left, (above, below) = relation.left, above_and_below(relation.right)
        constants = [f for f in (*above, *below) if isinstance(f, Symbol) and f not in self.aliases.sums]
        if len(constants) != 1 or free_symbols(relation) != set(constants) or not isinstance(left, Probability):
            return undecided(relation)
        scaled = Relation(left, "∝", replaced(relation.right, {constants[0]: ONE}))
        return Finding(relation, "holds") if self._proportional(scaled, left).status == "holds" else undecided(relation)

    def _assumptions_for(self, left: Term, right: Term) -> Assumed | None:
        """What has to be assumed for the sides to be equal, as wholes or else part by part."""
        if left == right or self._by_values(left, right):
            return ()
        if settled(left) or (settled(right) and right != ONE):
            return None
        for partition in value_partitions(left, right, self.aliases.restored):
            if identical(left, right, (partition,)) and self._allowed((partition,)):
                return (partition,)
        for needed in assumptions(left, right):
            if not needed or self._follows_by_numbers(left, right):
                return ()
            if self._allowed(needed):
                return needed
        for partition in partitions(left, right) if self.facts else ():
            if self._follows_over(partition, Relation(left, "=", right)):
                return () if identical(add(*map(Probability, partition.events)), ONE) else (partition,)
        each = [self._assumptions_for(*pair) for pair in corresponding(left, right, self.known.agree) or ()]
        return _together(each) if each else None

    def _follows_over(self, partition: Partition, relation: Relation) -> bool:
        """Whether it follows from the numbers, given cases whose stated chances add up to 1."""
        facts = [*self.facts, partition]
        if self.known.number(add(*map(Probability, partition.events))) != 1 or conflict(facts):
            return False
        return _follows(relation, knowledge_of(facts))

    def _by_values(self, left: Term, right: Term) -> bool:
        """Whether they are the same once known values, or the document's own formulas, are put in."""
        known = self.known
        values = {q: number(value) for q in quantities(left, right) if (value := known.number(q)) is not None}
        for premises in ({}, dict(self.premises)):
            first, second = (replaced(filled(side, premises, known), values) for side in (left, right))
            if (first, second) != (left, right) and identical(first, second):
                return True
        return False

    def _follows_by_numbers(self, left: Term, right: Term) -> bool:
        relation = Relation(left, "=", right)
        return any(constant(part) not in (None, 1) for part in parts(relation)) and _follows(relation, self.known)

    def _defines(self, left: Term, used: Sequence[Term]) -> bool:
        """`P(Win) = 1 - P(A) P(B)` says what the event on the left is."""
        if not isinstance(left, Probability) or self.known.number(left) is not None or left in self.premises:
            return False
        return set(used).isdisjoint(plain_events(left.event)) and not set(used) <= set(plain_events(left))

    def _allowed(self, needed: Assumed) -> bool:
        """Whether the facts leave room for the assumptions."""
        if not self.facts:
            return True
        if any(isinstance(s, Implies) and isinstance(s.effect, Or) and self._leaves_out(s) for s in needed):
            return False
        groups: list[list[Term]] = [[s] for s in needed if isinstance(s, Independent)]
        groups.append([s for s in needed if isinstance(s, Disjoint | Partition | Implies)])
        return not any(conflict([*self.facts, *group]) for group in groups if group)

    def _leaves_out(self, covered: Implies) -> bool:
        """Whether the facts give the event a chance in a case that is not among those listed."""
        chances = (q for q in self.known.stated if isinstance(q, Probability) and q.event == covered.cause)
        return any(q.given and self.known.number(q) and unrelated([q.given], [covered.effect]) for q in chances)

    def _same_optimum(self, relation: Relation) -> Finding:
        """A factor that is the same for every choice does not change the best one."""
        match relation.left, relation.right:
            case Symbol(), _:
                self.taken[relation.left] = relation.right
                return Finding(relation, "holds")
            case Call(name, (first, Symbol() as choice)), Call(other, (second, again)) if name == other:
                about = Probability(Event(choice.name))
                if choice == again and self._proportional(Relation(first, "∝", second), about).status == "holds":
                    return Finding(relation, "holds")
        return undecided(relation)

    def _proportional(self, relation: Relation, start: Term) -> Finding:
        """The ratio of the sides is the same when the event that the chain is about fails."""
        about = plain_events(start.event) if isinstance(start, Probability) else []
        if relation.left == start and about and numeric(relation.right) and self.known.number(start) is None:
            return Finding(relation, "holds")  # Only its ratio to the numbers of the other cases says anything.
        if not about or settled(relation.right):
            return undecided(relation)
        for names in renamings(relation.left, relation.right):
            left, right = (substitute(side, names) for side in (relation.left, relation.right))
            opposites = [[substitute(side, {name: negate(name)}) for side in (left, right)] for name in about]
            needed = _together([self._assumptions_for(multiply(left, b), multiply(a, right)) for a, b in opposites])
            if needed is not None and set(about) <= set(plain_events(left)):
                self.assumes += needed
                self.read_as |= names
                return Finding(relation, "holds")
        return undecided(relation)
