"""Goes through one section as its reader would: some chains give numbers, and the others are checked against them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.answers.verdicts import Verdict
from symprob.marking.align import is_plain_number
from symprob.marking.documents.assumptions import distinct
from symprob.marking.documents.doubts import Setting, doubt, doubt_if_unnamed
from symprob.marking.documents.entries import UNREAD, Entry, Remark
from symprob.marking.documents.facts import conflict, knowing
from symprob.marking.documents.general import general_step, is_formula
from symprob.marking.documents.instances import Instances, alike, atoms, is_general
from symprob.marking.documents.numbers import Numbers
from symprob.marking.documents.prose import Prose
from symprob.marking.documents.scope import Given, Kind, Scope, is_lone, numbers_in, values_of
from symprob.marking.documents.steps import Working, undecided
from symprob.marking.explain import carried, explained
from symprob.marking.judge import holds_by_value, judge
from symprob.marking.knowledge import Knowledge, Result
from symprob.marking.marker import conclude
from symprob.marking.meant import as_meant
from symprob.marking.quantities import numeric, quantities, settled
from symprob.marking.rounding import numeral
from symprob.marking.verdicts import Finding, Marked, Wrong
from symprob.syntax.documents.passages import Passage
from symprob.syntax.latex.reading import Unread
from symprob.terms.build import number
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Probability, Product, Relation, Symbol, Term
from symprob.terms.problem import Check
from symprob.terms.wording import Phrase, Sentence

REPLACES = Phrase(
    "{new} replaces {old}, from line {line}.",
    "{new} заменяет {old} из строки {line}.",
    "{new} 取代了第 {line} 行的 {old}。",
)
CARRIES = Phrase(
    "This carries on from a slip that is reported above.",
    "Здесь используется ошибочный результат, о котором сказано выше.",
    "这里沿用了上面已指出的错误。",
)
SHORTENED = Phrase(
    "Sums and products of any length are shown for a small case.",
    "Суммы и произведения произвольной длины показаны для малого случая.",
    "任意长度的求和与乘积按小规模情形给出。",
)
READ_AS = Phrase("{name} is read as {full}.", "{name} понимается как {full}.", "{name} 理解为 {full}。")
ANOTHER_EXAMPLE = Phrase(
    "{relation} disagrees with line {line}, but the text may have begun another example",
    "{relation} не согласуется со строкой {line}, но, возможно, в тексте начат другой пример",
    "{relation} 与第 {line} 行不符，但文中可能已换了一个例子",
)
NOT_DEFINED = Phrase(
    "with the numbers given so far, a side of {relation} is not defined",
    "при данных выше числах одна из частей {relation} не определена",
    "按前面给出的数值，{relation} 的一边无定义",
)


class Reader:
    def __init__(self, strict: bool) -> None:
        self.strict, self.scope, self.instances = strict, Scope(), Instances()
        self.remarks: list[Remark] = []
        self._run_in = ""
        self._subject: Term | None = None
        self._general: list[Relation | None] = []
        """For each step of the chain in hand that is tried in a small case, what it says in general."""

    def read(self, passage: Passage) -> Entry | None:
        """None for a chain that only gives something."""
        written = as_meant(passage.chain)
        meant = alike(written.sides)
        self._general = [
            relation if is_general(relation) else None
            for relation in replace(written, sides=tuple(meant)).check.relations
        ]
        sides = self.instances.small(meant, atoms(*(given.relation for given in self.scope.givens)))
        prose = Prose(passage, self._run_in, same_subject=sides[0] == self._subject)
        self._run_in, self._subject = prose.sentence, sides[0]
        check = replace(written, sides=tuple(sides)).check
        self.scope.advance(prose, is_lone(check))
        self.instances.defined |= {name: self.instances.event(event) for name, event in passage.definitions}
        working, findings = self._best_attempt(check, prose)
        claims_a_law = any(step and step.operator == "=" and is_formula(step) for step in self._general)
        if not claims_a_law and _only_gives(check, findings, working, prose):
            self._remember(check, findings, working, passage, checked=False)
            return None
        findings = [self._weighed(finding, check, working, prose) for finding in findings]
        verdict = self._verdict(check, findings, working)
        with suppress(GaveUp):  # Explaining may have used up the time, and the verdict stands.
            self._remember(check, findings, working, passage, checked=True)
        if verdict.status in ("correct", "rounded", "unknown"):
            verdict = _as_written(verdict, written.check)
        taken = tuple(Relation(quantity, "=", value) for quantity, value in working.taken.items())
        return self.instances.restored(Entry(verdict, check.line, passage.cell, taken))

    def _best_attempt(self, check: Check, prose: Prose) -> tuple[Working, list[Finding]]:
        """With all the givens; or, if that fails, without those that may no longer be meant."""
        givens = self.scope.about(check.relations)
        working, findings = self._attempt(check, givens)
        for afresh in (False, True):
            failing = sum(finding.fails for finding in findings)
            if (
                not failing
                or (surer := self.scope.surer(givens, check, findings, prose, working.known, afresh)) == givens
            ):
                continue
            other, others = self._attempt(check, surer)
            if sum(finding.fails for finding in others) >= failing:
                continue
            dropped = [given for given in givens if given not in surer]
            brought, reused = numbers_in(findings) - values_of(givens), numbers_in(findings) & values_of(givens)
            if not afresh or (not prose.concluded if is_lone(check) else brought and not reused):
                working, findings, givens = other, others, surer
            elif not reused or self.scope.varied_at > dropped[-1].place:
                line = dropped[-1].line
                findings = [
                    undecided(old.relation, ANOTHER_EXAMPLE(relation=old.relation, line=line)) if old.fails else old
                    for old in findings
                ]
                findings = [new if new.fails else old for old, new in zip(findings, others, strict=True)]
        if working.assumes and (constant(check.relations[-1].right) or 0) > 1:
            # The numbers that were put in later may rule out what was assumed earlier.
            return self._attempt(check, givens, {q: v for q, v in working.taken.items() if isinstance(q, Probability)})
        return working, findings

    def _attempt(
        self, check: Check, givens: Sequence[Given], numbers: Numbers | None = None
    ) -> tuple[Working, list[Finding]]:
        premises = {premise.left: premise.right for premise in self.scope.premises if premise.operator == "="}
        working = Working((given.relation for given in givens), self.scope.results, premises, self.instances)
        working.take(numbers or _listed_givens(check, working))
        findings: list[Finding] = []
        start = check.relations[0].left
        for relation, general in zip(check.relations, self._general, strict=True):
            unread = next((side for side in (relation.left, relation.right) if isinstance(side, Unread)), None)
            if unread:
                findings.append(undecided(relation, UNREAD(cause=unread.cause)))
            elif general and is_formula(general):
                findings.append(general_step(general, relation, start, working))
            else:
                findings.append(working.step(relation, start))
            if findings[-1].status != "holds" or relation.operator not in ("=", "≈"):
                start = relation.right if relation.operator != "∝" else start
        return working, findings

    def _weighed(self, finding: Finding, check: Check, working: Working, prose: Prose) -> Finding:
        """A failing step stands as an error only when nothing speaks for it."""
        known, relation, scope = working.known, finding.relation, self.scope
        if relation in scope.slips or (finding.fails and _carries_a_slip(relation, known)):
            return Finding(relation, "holds", carried=True)
        if finding.fails and _rounds_the_true_value(relation, check, working):
            return Finding(relation, "rounded")
        single = len(check.relations) == 1 or is_lone(check)
        setting = Setting(
            prose, self.instances.originals, scope.premises, single, scope.special, scope.quiz, any(self._general)
        )
        if finding.fails and (reason := doubt(finding, known, setting)):
            return undecided(relation, reason)
        if finding.status == "open":
            if not working.facts and all(map(known.sample, sides := (relation.left, relation.right))):
                known.always_defined.update(sides)  # Listing the conditions for a false formula is slow and idle.
            finding = judge(relation, known)
        if finding.status == "undefined":
            return undecided(relation, NOT_DEFINED(relation=relation))
        if finding.fails:
            finding = explained(finding, known)
        return undecided(relation, reason) if (reason := doubt_if_unnamed(finding, setting)) else finding

    def _verdict(self, check: Check, findings: list[Finding], working: Working) -> Verdict:
        slipped = any(finding.carried for finding in findings)
        verdict = conclude(check, findings, knowing(()) if slipped else working.known, self.strict)
        if slipped and numeric(result := check.relations[-1].right):
            working.known.results[check.relations[0].left] = Result(result, passed=False)
        notes: list[Sentence] = [CARRIES()] if slipped else []
        notes += [SHORTENED()] if any(self._general) and isinstance(verdict, Wrong) else []
        notes += [READ_AS(name=name, full=full) for name, full in working.read_as.items()]
        if isinstance(verdict, Marked):
            verdict = replace(verdict, assumes=distinct(working.assumes))
        if isinstance(verdict, Wrong):
            verdict = replace(verdict, solution=None)
        return replace(verdict, notes=(*verdict.notes, *notes))

    def _remember(
        self, check: Check, findings: list[Finding], working: Working, passage: Passage, checked: bool
    ) -> None:
        scope, start = self.scope, check.relations[0].left
        for finding in () if any(self._general) else findings:
            relation = finding.relation
            if not quantities(relation.left) or numeric(relation.right) or isinstance(relation.right, Unread):
                continue
            if finding.fails and checked:
                scope.slips.append(relation)
            elif finding.status not in ("holds", "rounded") or relation.left in working.taken:
                scope.premises.append(relation)
        passed = all(finding.status in ("holds", "rounded") and not finding.carried for finding in findings)
        stated = is_plain_number(check.relations[0].right) or is_lone(check)
        values: list[tuple[Term, Term, Kind]] = [
            (quantity, value, "stated" if stated else "result" if quantity == start else "taken")
            for quantity, value in working.taken.items()
            if passed or (quantity == start and stated)
        ]
        if (
            all(start != quantity for quantity, _, _ in values)
            and (value := _result(check, findings, working)) is not None
        ):
            values.append((start, value, "result"))
        for quantity, value, kind in values:
            if isinstance(quantity, Probability) and (size := constant(value)) is not None and 0 <= size <= 1:
                given = Given(kind, Relation(quantity, "=", value), check.line, scope.place)
                for old in scope.add(given):
                    if old.kind == "stated":
                        said = REPLACES(new=given.relation, old=old.relation, line=old.line)
                        self.remarks.append(Remark(check.line, passage.cell, self.instances.restored(said)))
        scope.results |= {q: result for q, result in working.known.results.items() if q == start}


def _listed_givens(check: Check, working: Working) -> Numbers:
    """`P(A) = P(B) = 0.3` gives two numbers; but `P(A | B) = P(B | A) = 0.3` is a step of reasoning."""
    listed = [relation.left for relation in check.relations if isinstance(relation.left, Probability)]
    joint = {working.known.hypotheses.node(quantity.event, quantity.given) for quantity in listed}
    if not is_lone(check) or len(listed) == 1 or len(joint) < len(listed):
        return {}
    return {quantity: check.relations[-1].right for quantity in listed if working.known.number(quantity) is None}


def _only_gives(check: Check, findings: list[Finding], working: Working, prose: Prose) -> bool:
    """Whether the chain states a number, a condition, a hypothesis or a definition, and calculates nothing."""
    left, right = check.relations[0].left, check.relations[-1].right
    statuses = {finding.status for finding in findings}
    if any(isinstance(side, Unread) for relation in check.relations for side in (relation.left, relation.right)):
        return False
    if is_lone(check):
        return statuses == {"holds"} and bool(working.taken)
    if not any(relation.operator in ("=", "≈", "∝") for relation in check.relations):
        return "unknown" in statuses and "false" not in statuses
    if len(findings) > 1 or not (working.taken or statuses <= {"open", "unknown"}):
        return False
    if isinstance(left, Symbol) or (isinstance(left, Probability) and settled(right) and not numeric(right)):
        return True
    multiple = isinstance(right, Product) and len(quantities(right)) == 1 == len(quantities(left))
    return statuses <= {"open", "unknown"} and (prose.hypothesis or multiple)


def _result(check: Check, findings: list[Finding], working: Working) -> Term | None:
    """The value at which the chain arrives: exact if it passes, else as it was written."""
    if any(relation.operator not in ("=", "≈") for relation in check.relations):
        return None
    if working.known.number(check.relations[0].left) is not None and not working.taken:
        return None
    sides = [check.relations[0].left, *(relation.right for relation in check.relations)]
    if any(finding.fails or finding.carried for finding in findings):
        return sides[-1] if numeric(sides[-1]) else None
    return next((number(value) for side in sides if (value := working.known.number(side)) is not None), None)


def _carries_a_slip(relation: Relation, known: Knowledge) -> bool:
    """Whether the step is right if the wrong results above it are believed."""
    slips = [Relation(quantity, "=", result.written) for quantity, result in known.results.items() if not result.passed]
    if not slips:
        return False
    return carried(relation, known) or (
        bool(quantities(relation)) and not conflict(slips) and holds_by_value(relation, knowing(slips))
    )


def _rounds_the_true_value(relation: Relation, check: Check, working: Working) -> bool:
    """`0.333 = 1/3`; or the writer showed rounded numbers and went on with the full ones."""
    known, left, right = working.known, relation.left, relation.right
    if relation.operator not in ("=", "≈") or not (numeric(left) and numeric(right)):
        return False
    if numeral(left) and not numeral(right):
        return holds_by_value(Relation(right, "=", left), known)
    earlier = check.relations[: check.relations.index(relation)]
    if not any(
        judge(step, known).status == "rounded"
        for step in earlier
        if numeric(step.right) and known.number(step.left) is not None
    ):
        return False
    return any(holds_by_value(Relation(step.left, relation.operator, right), known) for step in earlier)


def _as_written(verdict: Verdict, check: Check) -> Verdict:
    if isinstance(verdict, Marked):
        findings = (replace(f, relation=r) for f, r in zip(verdict.findings, check.relations, strict=True))
        verdict = replace(verdict, findings=tuple(findings))
    return replace(verdict, question=check)
