"""Goes through a document as its reader would: some chains give numbers, and the others are checked against them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.answers.verdicts import Verdict
from symprob.marking.align import is_plain_number
from symprob.marking.documents.assumptions import distinct
from symprob.marking.documents.calculation import Calculation
from symprob.marking.documents.doubts import Doubts
from symprob.marking.documents.entries import Entry, Remark, why_unread
from symprob.marking.documents.facts import knowing
from symprob.marking.documents.general import general_step, is_formula
from symprob.marking.documents.instances import Instances
from symprob.marking.documents.numbers import Numbers
from symprob.marking.documents.scope import Given, Kind, Scope, numbers_in, values_of
from symprob.marking.documents.steps import Working, undecided
from symprob.marking.knowledge import Result
from symprob.marking.marker import conclude
from symprob.marking.quantities import is_equation, numeric, quantities, settled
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


class Reader:
    """Adds to `remarks` what it has to say beside its verdicts."""

    def __init__(self, strict: bool, remarks: list[Remark]) -> None:
        self.strict, self.remarks = strict, remarks
        self._begin(0)

    def _begin(self, section: int) -> None:
        self.section, self.scope, self.instances = section, Scope(), Instances()
        self._last: Calculation | None = None

    def read(self, passage: Passage) -> Entry | None:
        """None for a chain that only gives something."""
        if passage.section != self.section:
            self._begin(passage.section)
        calculation = self._last = Calculation(passage, self.instances, self.scope.events, self._last)
        self.scope.advance(calculation)
        self.instances.defined |= {name: self.instances.event(event) for name, event in passage.definitions}
        working, findings = self._best_attempt(calculation)
        if _only_gives(calculation, findings, working):
            self._remember(calculation, findings, working, checked=False)
            return None
        findings = list(map(Doubts(calculation, self.scope, working).weighed, findings))
        verdict = self._verdict(calculation, findings, working)
        with suppress(GaveUp):  # Explaining may have used up the time, and the verdict stands.
            self._remember(calculation, findings, working, checked=True)
        taken = tuple(Relation(quantity, "=", value) for quantity, value in working.taken.items())
        return self.instances.restored(Entry(verdict, calculation.check.line, passage.cell, taken))

    def _best_attempt(self, calculation: Calculation) -> tuple[Working, list[Finding]]:
        """With all the givens; or, if that fails, without those that may no longer be meant."""
        givens = self.scope.about(calculation.steps)
        working, findings = self._attempt(calculation, givens)
        for afresh in (False, True):
            surer = (
                self.scope.surer(givens, calculation, findings, working.known, afresh)
                if _failures(findings)
                else givens
            )
            if surer == givens:
                continue
            other, others = self._attempt(calculation, surer)
            if _failures(others) >= _failures(findings):
                continue
            dropped = next(given for given in reversed(givens) if given not in surer)
            brought, reused = numbers_in(findings) - values_of(givens), numbers_in(findings) & values_of(givens)
            if not afresh or (not calculation.prose.concluded if calculation.is_lone else brought and not reused):
                working, findings, givens = other, others, surer
            elif not reused or self.scope.varied_at > dropped.place:
                findings = [_in_doubt(old, new, dropped.line) for old, new in zip(findings, others, strict=True)]
        if working.assumes and (constant(calculation.result) or 0) > 1:
            # The numbers that were put in later may rule out what was assumed earlier.
            return self._attempt(
                calculation, givens, {q: v for q, v in working.taken.items() if isinstance(q, Probability)}
            )
        return working, findings

    def _attempt(
        self, calculation: Calculation, givens: Sequence[Given], numbers: Numbers | None = None
    ) -> tuple[Working, list[Finding]]:
        premises = {premise.left: premise.right for premise in self.scope.premises if premise.operator == "="}
        working = Working((given.relation for given in givens), self.scope.results, premises, self.instances)
        working.take(numbers or _listed_givens(calculation, working))
        findings: list[Finding] = []
        start = calculation.start
        for step, general in zip(calculation.steps, calculation.general, strict=True):
            if reason := why_unread(step.left, step.right):
                finding = undecided(step, reason)
            elif general and is_formula(general):
                finding = general_step(general, step, start, working)
            else:
                finding = working.step(step, start)
                finding = finding if findings else self._resumed(finding, working)
            findings.append(finding)
            if step.operator != "∝" and (finding.status != "holds" or not is_equation(step)):
                start = step.right
        return working, findings

    def _resumed(self, first: Finding, working: Working) -> Finding:
        """A writer may repeat the left side, and go on from the formula that it was last shown to equal."""
        step = first.relation
        if first.status in ("open", "unknown") and step.left in self.scope.formulas and quantities(step.right):
            resumed = working.step(replace(step, left=self.scope.formulas[step.left]), step.left)
            return replace(resumed, relation=step) if resumed.passes else first
        return first

    def _verdict(self, calculation: Calculation, findings: list[Finding], working: Working) -> Verdict:
        slipped = any(finding.carried for finding in findings)
        findings = list(map(_about_what_is_written, findings, calculation.written.relations))
        verdict = conclude(calculation.check, findings, knowing(()) if slipped else working.known, self.strict)
        if slipped and numeric(calculation.result):
            working.known.results[calculation.start] = Result(calculation.result, passed=False)
        notes: list[Sentence] = [CARRIES()] if slipped else []
        if isinstance(verdict, Marked):
            verdict = replace(verdict, assumes=distinct(working.assumes))
        if isinstance(verdict, Wrong):
            verdict = replace(verdict, solution=None)
            notes += [SHORTENED()] if any(calculation.general) else []
        else:
            verdict = _as_written(verdict, calculation.written)
        notes += [READ_AS(name=name, full=full) for name, full in working.read_as.items()]
        return replace(verdict, notes=(*verdict.notes, *notes))

    def _remember(self, calculation: Calculation, findings: list[Finding], working: Working, checked: bool) -> None:
        scope, start, line = self.scope, calculation.start, calculation.check.line
        for finding in () if any(calculation.general) else findings:
            step = finding.relation
            if not quantities(step.left) or numeric(step.right) or isinstance(step.right, Unread):
                continue
            if finding.fails and checked:
                scope.slips.append(step)
            elif not finding.passes or step.left in working.taken:
                scope.premises.append(step)
        if all(f.status == "holds" and is_equation(f.relation) for f in findings) and quantities(calculation.result):
            scope.formulas[start] = calculation.result
        for kind, fact in _numbers_given(calculation, findings, working):
            for old in scope.add(Given(kind, fact, line, scope.place)):
                if old.kind == "stated":
                    said = self.instances.restored(REPLACES(new=fact, old=old.relation, line=old.line))
                    self.remarks.append(Remark(line, calculation.prose.passage.cell, said))
        if start in working.known.results:
            scope.results[start] = working.known.results[start]


def _failures(findings: list[Finding]) -> int:
    return sum(finding.fails for finding in findings)


def _in_doubt(finding: Finding, afresh: Finding, line: int) -> Finding:
    """A step that fails only by the givens down to this line, which may be another example's."""
    if afresh.fails:
        return afresh
    step = finding.relation
    return undecided(step, ANOTHER_EXAMPLE(relation=step, line=line)) if finding.fails else finding


def _listed_givens(calculation: Calculation, working: Working) -> Numbers:
    """`P(A) = P(B) = 0.3` gives two numbers; but `P(A | B) = P(B | A) = 0.3` is a step of reasoning."""
    listed = [step.left for step in calculation.steps if isinstance(step.left, Probability)]
    joint = {working.known.hypotheses.node(quantity.event, quantity.given) for quantity in listed}
    if not calculation.is_lone or len(listed) == 1 or len(joint) < len(listed):
        return {}
    return {quantity: calculation.result for quantity in listed if working.known.number(quantity) is None}


def _only_gives(calculation: Calculation, findings: list[Finding], working: Working) -> bool:
    """Whether the chain states a number, a condition, a hypothesis or a definition, and calculates nothing."""
    left, right, statuses = calculation.start, calculation.result, {finding.status for finding in findings}
    claims_a_law = any(step and step.operator == "=" and is_formula(step) for step in calculation.general)
    if claims_a_law or why_unread(left, *(step.right for step in calculation.steps)):
        return False
    if calculation.is_lone:
        return statuses == {"holds"} and bool(working.taken)
    if not any(step.operator in ("=", "≈", "∝") for step in calculation.steps):
        return "unknown" in statuses and "false" not in statuses
    unsettled = statuses <= {"open", "unknown"}
    if len(findings) > 1 or not (working.taken or unsettled):
        return False
    if isinstance(left, Symbol) or (isinstance(left, Probability) and _is_in_symbols(right)):
        return True
    if (left in working.taken and _is_in_symbols(right)) or (right in working.taken and _is_in_symbols(left)):
        return True
    multiple = isinstance(right, Product) and len(quantities(right)) == 1 == len(quantities(left))
    return unsettled and (calculation.prose.hypothesis or multiple)


def _is_in_symbols(side: Term) -> bool:
    return settled(side) and not numeric(side)


def _numbers_given(calculation: Calculation, findings: list[Finding], working: Working) -> list[tuple[Kind, Relation]]:
    """The probabilities that later chains may rely on."""
    start = calculation.start
    passed = all(finding.passes and not finding.carried for finding in findings)
    stated = is_plain_number(calculation.steps[0].right) or calculation.is_lone
    values = {q: value for q, value in working.taken.items() if passed or (q == start and stated)}
    kinds: dict[Term, Kind] = {q: "stated" if stated else "result" if q == start else "taken" for q in values}
    if start not in values and (result := _result(calculation, findings, working)) is not None:
        values[start], kinds[start] = result, "result"
    return [
        (kinds[quantity], Relation(quantity, "=", value))
        for quantity, value in values.items()
        if isinstance(quantity, Probability) and (size := constant(value)) is not None and 0 <= size <= 1
    ]


def _result(calculation: Calculation, findings: list[Finding], working: Working) -> Term | None:
    """The value at which the chain arrives: exact if it passes, else as it was written."""
    known = working.known
    if not all(map(is_equation, calculation.steps)) or (
        known.number(calculation.start) is not None and not working.taken
    ):
        return None
    if any(finding.fails or finding.carried for finding in findings):
        return calculation.result if numeric(calculation.result) else None
    sides = [calculation.start, *(step.right for step in calculation.steps)]
    return next((number(value) for side in sides if (value := known.number(side)) is not None), None)


def _about_what_is_written(finding: Finding, written: Relation) -> Finding:
    """A reason quotes the writer's own step, and not the small case that was tried."""
    if finding.reason is None:
        return finding
    slots = tuple((name, written if name == "relation" else slot) for name, slot in finding.reason.slots)
    return replace(finding, reason=replace(finding.reason, slots=slots))


def _as_written(verdict: Verdict, check: Check) -> Verdict:
    if isinstance(verdict, Marked):
        findings = (replace(f, relation=r) for f, r in zip(verdict.findings, check.relations, strict=True))
        verdict = replace(verdict, findings=tuple(findings))
    return replace(verdict, question=check)
