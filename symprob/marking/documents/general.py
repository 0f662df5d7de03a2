"""Proofs of steps about any number of events. Small cases may refute such a step, but they never prove it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec.structs import replace

from symprob.answers.solver import Solver
from symprob.marking.align import above_and_below
from symprob.marking.documents.aliases import Aliases, plain_events
from symprob.marking.documents.assumptions import Assumed, assumptions
from symprob.marking.documents.attempt import Attempt, undecided
from symprob.marking.documents.small_cases import has_any_length
from symprob.marking.quantities import quantities, rewritten
from symprob.marking.verdicts import Finding
from symprob.terms.build import ONE, TWO, WHOLE_LINE, both, conjuncts, multiply
from symprob.terms.effort import optional
from symprob.terms.nodes import (
    Event,
    Iterated,
    Name,
    Or,
    Probability,
    Ratio,
    Relation,
    Run,
    Span,
    Symbol,
    Term,
    Variable,
)
from symprob.terms.problem import Fact, Prove
from symprob.terms.statements import Disjoint, Independent, Partition
from symprob.terms.tree import free_symbols, walk
from symprob.terms.wording import Phrase

EFFORT = 3000
NO_PROOF = Phrase(
    "{relation} holds in a small case, but no proof was found for any number of terms",
    "{relation} выполняется в малом случае, но доказательство для любого числа членов не найдено",
    "{relation} 在小规模情形下成立，但未找到对任意项数都成立的证明",
)


def is_formula(step: Relation) -> bool:
    """Whether both sides are about probabilities, so that no number is put in."""
    return all(side == ONE or quantities(side) for side in (step.left, step.right))


def general_step(general: Relation, small: Relation, start: Term, attempt: Attempt) -> Finding:
    """The finding on `small`, a small case of the step. It holds only if the step is proved."""
    if proof := _by_summing_out(general, attempt.aliases):
        attempt.assumes += proof.assumes
        attempt.read_as |= proof.read_as
        return Finding(small, "holds")
    before = len(attempt.assumes)
    finding = attempt.step(small, start)
    if finding.status != "holds":
        return finding
    needed = _by_the_prover(general, attempt.aliases.restored(tuple(attempt.assumes[before:])))
    attempt.assumes[before:] = needed or ()
    return undecided(small, NO_PROOF(relation=general)) if needed is None else finding


def _by_summing_out(relation: Relation, aliases: Aliases) -> Attempt | None:
    """The step proved with each sum and product in closed form; None if it is not."""
    if relation.operator not in ("=", "≈", "∝") or _hides_an_index(relation):
        return None
    forms = _ClosedForms(relation, aliases)
    closed = Relation(forms.closed(relation.left), relation.operator, forms.closed(relation.right))
    attempt = Attempt((), {}, {}, aliases)
    if closed.left != closed.right and (attempt.step(closed, closed.left).status != "holds" or attempt.taken):
        return _term_by_term(relation, aliases)
    attempt.assumes[:0] = forms.assumes
    return attempt


def _term_by_term(relation: Relation, aliases: Aliases) -> Attempt | None:
    left, right = relation.left, relation.right
    if isinstance(left, Iterated) and isinstance(right, Iterated) and replace(left, body=right.body) == right:
        return _by_summing_out(Relation(left.body, "=", right.body), aliases) if relation.operator == "=" else None
    return None


def _by_the_prover(relation: Relation, small: Assumed) -> Assumed | None:
    """`small` is what a small case had to assume; the same is assumed of all the events. None if there is no proof."""
    runs = list(dict.fromkeys(_runs(relation)))
    lifted = tuple(dict.fromkeys(_for_all_members(statement, runs) for statement in small))
    # Dots and the signs of sum and product are written for two members or more.
    sizes = [Relation(size, ">=", TWO) for run in runs for size in free_symbols(run) & free_symbols(relation)]
    with optional(EFFORT):
        solver = Solver(Fact(0, statement) for statement in dict.fromkeys((*sizes, *lifted)))
        claim = replace(relation, operator="=") if relation.operator == "≈" else relation
        if not _hides_an_index(relation) and solver.answer(Prove(claim, line=0)).status == "proved":
            return lifted
    return None


def _hides_an_index(relation: Relation) -> bool:
    """`parents(X_i)` is read as one name, though it changes with i."""
    return any(
        isinstance(name, Name) and re.search(rf"[_^][({{ ]*{re.escape(over.index.name)}\b", name.name)
        for over in walk(relation)
        if isinstance(over, Iterated)
        for name in walk(over.body)
    )


def _runs(relation: Relation) -> Iterator[Run]:
    for part in walk(relation):
        if isinstance(part, Run):
            yield part
        elif isinstance(part, Iterated):
            yield from filter(None, (_run(event, part) for event in walk(part.body)))


def _run(member: Term, over: Iterated) -> Run | None:
    """`A_1..A_n`, for `A_i` with i from 1 to n."""
    if isinstance(member, Event) and member.index == over.index and isinstance(over.domain, Span):
        return Run(Event(member.name, over.domain.low), Event(member.name, over.domain.high))
    return None


def _for_all_members(statement: Term, runs: list[Run]) -> Term:
    if not isinstance(statement, Independent | Disjoint | Partition):
        return statement
    members = statement.members if isinstance(statement, Independent) else statement.events
    for run in runs:
        if all(isinstance(member, Event) and member.name.rpartition("_")[0] == run.first.name for member in members):
            return replace(statement, members=(run,)) if isinstance(statement, Independent) else type(statement)((run,))
    return statement


class _ClosedForms:
    """Total probability removes a sum, and independence a product. Each is shown for a term that stands for any."""

    def __init__(self, relation: Relation, aliases: Aliases) -> None:
        self.aliases = aliases
        self.unions = {part for part in walk(relation) if isinstance(part, Or)}
        self.assumes: list[Term] = []

    def closed(self, term: Term) -> Term:
        """In plain events. What has no closed form is a symbol, the same wherever it is written the same."""

        def close(part: Term) -> Term | None:
            if not has_any_length(part) or isinstance(part, Probability):
                return self.aliases.plain(part)
            if not isinstance(part, Iterated):
                return None
            before = len(self.assumes)
            found = (self._product if part.operator == "prod" else self._sum)(self.closed(part.body), part)
            if found is None:
                del self.assumes[before:]
            return found or self.aliases.named(Symbol, part)

        return rewritten(term, close)

    def _varies(self, term: Term, index: Symbol) -> bool:
        written = self.aliases.restored(term)
        return index in free_symbols(written) or Event(index.name, index.index) in walk(written)

    def _product(self, body: Term, over: Iterated) -> Term | None:
        if not isinstance(body, Probability) or (body.given and self._varies(body.given, over.index)):
            return None
        if not (run := _run(self.aliases.restored(body.event), over)):
            return None
        self.assumes.append(Independent((run,), body.given))
        return Probability(self.aliases.event(run), body.given)

    def _sum(self, body: Term, over: Iterated) -> Term | None:
        """The factors that vary must make one joint probability, from which the sum then drops the one case."""
        above, below = above_and_below(body)
        varying = [factor for factor in above if self._varies(factor, over.index)]
        terms = [factor for factor in varying if isinstance(factor, Probability)]
        cases = [event for event in plain_events(*terms) if self._varies(event, over.index)]
        if terms != varying or len(cases) != 1 or any(self._varies(factor, over.index) for factor in below):
            return None
        events = dict.fromkeys(event for term in terms for event in conjuncts(term.event))
        given = dict.fromkeys(event for term in terms for event in conjuncts(term.given) if event not in events)
        rest = [event for event in events if event != cases[0]]
        if cases[0] not in events or cases[0] in plain_events(*rest, *given):
            return None
        joint = Probability(both(*events), both(*given) if given else None)
        mild = (each for each in assumptions(joint, multiply(*terms)) if all(isinstance(s, Independent) for s in each))
        if (needed := next(mild, None)) is None or (covered := self._covered(cases[0], over)) is None:
            return None
        self.assumes += needed
        total = replace(joint, event=both(*rest, *covered)) if rest or covered else ONE
        top = multiply(*(factor for factor in above if factor not in varying), total)
        return Ratio(top, multiply(*below)) if below else top

    def _covered(self, case: Term, over: Iterated) -> list[Term] | None:
        """The event that one of the cases happens, unless it is sure; None if the cases may overlap."""
        written = self.aliases.restored(case)
        if run := _run(written, over):
            partly = Or((run,)) in self.unions
            self.assumes.append((Disjoint if partly else Partition)((run,)))
            return [self.aliases.event(Or((run,)))] if partly else []
        if isinstance(written, Relation) and written.operator != "=":
            return None
        if not isinstance(over.domain, Variable) and over.domain != WHOLE_LINE:
            self.assumes.append(Partition((written,)))
        return []
