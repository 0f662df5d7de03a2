"""The fewest and most natural facts that would settle an open question. Each suggestion is tried before it is made."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import chain, count

from symprob.answers.engine import Asked
from symprob.answers.events.candidates import GAP, INDEPENDENCE, Candidate, candidates
from symprob.answers.verdicts import Value, Verdict
from symprob.decide.determinacy import open_at
from symprob.decide.models import Models
from symprob.kernel.check import check
from symprob.kernel.conditions import conditions
from symprob.kernel.context import Rejected
from symprob.kernel.hypotheses import Hypotheses
from symprob.terms.build import number
from symprob.terms.effort import optional
from symprob.terms.nodes import Name, Probability, Relation, Symbol, Term
from symprob.terms.problem import Fact, Find
from symprob.terms.spelling import plain
from symprob.terms.tree import substitute, walk
from symprob.terms.wording import Phrase, Sentence

Trying = Callable[[Sequence[Fact], Asked], Verdict]
"""The verdict on a question under further facts."""

MOST_SUGGESTIONS = 3
MOST_TOGETHER = 6
LONGEST_FORMULA = 140
STEPS, STEPS_FOR_EACH = 6000, 3000
GIVE = Phrase("give {what}", "значение {what}", "给出 {what}")
ADD = Phrase("add “{what}”", "условие «{what}»", "添加“{what}”")
BOTH = Phrase("{first}, and {second}", "{first} и {second}", "{first}，并{second}")
THEN = Phrase("{advice}; then {answer}", "{advice}; тогда {answer}", "{advice}；此时 {answer}")


def missing(question: Find, models: Models, solve: Trying, values: Mapping[Term, Fraction]) -> tuple[Sentence, ...]:
    """Single facts, each of another kind; and, if none is a natural one, a set that has none to spare."""
    trial = _Trial(question, models, solve, values)
    found: list[Sentence] = []
    with optional(STEPS):
        listed = candidates(question.expression, models)
        kinds: set[int] = set()
        for candidate in listed:
            wanted = len(found) < MOST_SUGGESTIONS and candidate.kind not in kinds
            if wanted and (advice := trial.advice([candidate])):
                found.append(advice)
                kinds.add(candidate.kind)
        if kinds.isdisjoint((GAP, INDEPENDENCE)) and (chosen := trial.together(listed))[1:]:
            found += filter(None, [trial.advice(chosen)])
    return tuple(found)


def independences(terms: Sequence[Term], models: Models) -> tuple[Sentence, ...]:
    """An independence that would settle all the terms, if there is one."""
    with optional(STEPS):
        for candidate in candidates(terms[0], models):
            if candidate.kind == INDEPENDENCE:
                more = Models(Hypotheses([*models.hypotheses.facts, Fact(0, candidate.terms[0])]))
                if more.satisfiable(conditions(terms[0])) and all(open_at(more, term) is None for term in terms):
                    return (ADD(what=plain(candidate.terms[0])),)
    return ()


class _Trial:
    """Sifts quickly with some number for each symbol and quantity, and then confirms with none."""

    def __init__(self, question: Find, models: Models, solve: Trying, values: Mapping[Term, Fraction]) -> None:
        self.question, self.models, self.solve, self.values = question, models, solve, values
        self.term = question.expression
        self._counts: dict[tuple[Term, ...], int] = {}

    def advice(self, chosen: Sequence[Candidate]) -> Sentence | None:
        with optional(STEPS_FOR_EACH):
            added = self._added(chosen)
            if added and self._settled(added):
                for statement in added[::-1] if len(chosen) == 1 < len(added) else ():
                    rest = [other for other in added if other != statement]
                    added = rest if self._settled(rest) else added
                return self._confirmed(chosen, added)
        return None

    def together(self, listed: Sequence[Candidate]) -> list[Candidate]:
        chosen: list[Candidate] = []
        added: list[Term] = []
        for candidate in listed:
            if candidate.harmless and (more := self._added([candidate], added)):
                chosen.append(candidate)
                added += more
                if self._settled(added):
                    break
        else:
            return []
        for candidate in chosen[::-1]:
            rest = [other for other in chosen if other is not candidate]
            if self._settled(self._added(rest)):
                chosen = rest
        return chosen if len(chosen) <= MOST_TOGETHER else []

    def _added(self, chosen: Sequence[Candidate], before: Sequence[Term] = ()) -> list[Term]:
        """The statements that say something new and can hold, with some value for each quantity."""
        added = list(before)
        for term in (term for candidate in chosen for term in candidate.terms):
            if not isinstance(term, Probability):
                added += [term] if self._outcomes([*added, term]) else []
            elif self.models.venn and self.models.value(term) is not None:
                continue  # It says nothing new, which takes no call to Z3 to see.
            elif (found := self.models.range(term, added, self.values)) and (value := found.inner()) is not None:
                added.append(Relation(term, "=", number(value)))
        return added[len(before) :]

    def _outcomes(self, added: Sequence[Term]) -> int:
        """How many values the question has then, counting up to two."""
        if (key := tuple(added)) not in self._counts:
            found = self.models.range(self.term, added, self.values)
            self._counts[key] = len(found.some(2)) if found else 0
        return self._counts[key]

    def _settled(self, added: Sequence[Term]) -> bool:
        return self._outcomes(added) == 1

    def _confirmed(self, chosen: Sequence[Candidate], added: Sequence[Term]) -> Sentence | None:
        fresh = self._fresh()
        named = [Relation(each.left, "=", next(fresh)) for each in added if isinstance(each, Relation)]
        stated = [each for each in added if not isinstance(each, Relation)]
        extra = [Fact(0, statement) for statement in (*named, *stated)]
        models = Models(Hypotheses([*self.models.hypotheses.facts, *extra]))
        value = None
        with optional(STEPS_FOR_EACH / 2):
            value = self._checked(self.solve(extra, Find(self.term, line=0)), models)
        if value is None and open_at(models, self.term) is not None:
            return None
        if value is None and not (named or self.values) and (bounds := models.bounds(self.term)):
            value = bounds.lower
        quantities = {each.left for each in named}
        given = tuple(term for candidate in chosen for term in candidate.shown(quantities))
        parts = [*([GIVE(what=given)] if given else []), *(ADD(what=plain(statement)) for statement in stated)]
        advice = reduce(lambda first, second: BOTH(first=first, second=second), parts)
        formula = value and substitute(value, {each.right: each.left for each in named})
        if formula is None or formula == self.term or len(plain(formula)) > LONGEST_FORMULA:
            return advice
        return THEN(advice=advice, answer=Relation(self.term, "=", formula))

    def _checked(self, verdict: Verdict, models: Models) -> Term | None:
        """The value, if the kernel accepts its proof."""
        if not (isinstance(verdict, Value) and verdict.proof):
            return None
        defined, goal = conditions(self.term), Relation(self.term, "=", verdict.value)
        try:
            check(verdict.proof, goal, models.hypotheses, defined, partial(models.entails, assumed=defined))
        except Rejected:
            return None
        return verdict.value

    def _fresh(self) -> Iterator[Symbol]:
        taken = {
            name.name.casefold()
            for each in (*self.models.hypotheses.claims, self.term)
            for name in walk(each)
            if isinstance(name, Name)
        }
        names = chain("xyzuvwt", (f"x_{i}" for i in count(1)))
        return (Symbol(name) for name in names if name not in taken)
