"""Goes through a document as its reader would: some chains give numbers, and the others are checked against them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.answers.verdicts import Verdict
from symprob.marking.align import is_plain_number
from symprob.marking.documents.aliases import Aliases
from symprob.marking.documents.assumptions import distinct
from symprob.marking.documents.attempt import Attempt, undecided
from symprob.marking.documents.calculation import Calculation
from symprob.marking.documents.doubts import Doubts
from symprob.marking.documents.entries import Entry, Remark, why_unread
from symprob.marking.documents.facts import knowledge_of
from symprob.marking.documents.general import general_step, is_formula
from symprob.marking.documents.numbers import Numbers
from symprob.marking.documents.scope import Given, Kind, Scope, numbers_in, values_of
from symprob.marking.knowledge import EarlierResult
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
        self.section, self.scope, self.aliases = section, Scope(), Aliases()
        self._last: Calculation | None = None

    def read(self, passage: Passage) -> Entry | None:
        """None for a chain that only gives something."""
        if passage.section != self.section:
            self._begin(passage.section)
        calculation = self._last = Calculation(passage, self.aliases, self.scope.events, self._last)
        self.scope.advance(calculation)
        self.aliases.defined |= {name: self.aliases.event(event) for name, event in passage.definitions}
        attempt = self._best_attempt(calculation)
        if _only_gives(calculation, attempt):
            self._remember(calculation, attempt, checked=False)
            return None
        attempt.findings = list(map(Doubts(calculation, self.scope, attempt).weighed, attempt.findings))
        verdict = self._verdict(calculation, attempt)
        with suppress(GaveUp):  # Explaining may have used up the time, and the verdict stands.
            self._remember(calculation, attempt, checked=True)
        taken = tuple(Relation(quantity, "=", value) for quantity, value in attempt.taken.items())
        return self.aliases.restored(Entry(verdict, calculation.check.line, passage.cell, taken))

    def _best_attempt(self, calculation: Calculation) -> Attempt:
        """With all the givens. If that fails, without the restated ones, and then without an earlier example's."""
        givens = self.scope.bearing_on(calculation.steps)
        best = self._attempt(calculation, givens)
        for new_example in (False, True):
            if not best.failures:
                break
            fewer = self.scope.still_meant(givens, calculation, best, new_example)
            if fewer == givens or (other := self._attempt(calculation, fewer)).failures >= best.failures:
                continue
            written, old = numbers_in(best.findings), values_of(givens)
            all_new = bool(written) and written.isdisjoint(old)
            gives_its_own = not calculation.prose.concluded if calculation.is_bare_value else all_new
            dropped = next(given for given in reversed(givens) if given not in fewer)
            if not new_example or gives_its_own:
                best, givens = other, fewer
            elif written.isdisjoint(old) or self.scope.varied_at > dropped.place:
                best.findings = [
                    _in_doubt(a, b, dropped.line) for a, b in zip(best.findings, other.findings, strict=True)
                ]
        if best.assumes and (constant(calculation.result) or 0) > 1:
            # The numbers that were put in later may rule out what was assumed earlier.
            numbers: Numbers = {q: value for q, value in best.taken.items() if isinstance(q, Probability)}
            return self._attempt(calculation, givens, numbers)
        return best

    def _attempt(self, calculation: Calculation, givens: Sequence[Given], numbers: Numbers | None = None) -> Attempt:
        premises = {premise.left: premise.right for premise in self.scope.premises if premise.operator == "="}
        attempt = Attempt((given.relation for given in givens), self.scope.results, premises, self.aliases)
        attempt.take(numbers or _listed_givens(calculation, attempt))
        start = calculation.start
        for step, general in zip(calculation.steps, calculation.general, strict=True):
            if reason := why_unread(step.left, step.right):
                finding = undecided(step, reason)
            elif general and is_formula(general):
                finding = general_step(general, step, start, attempt)
            elif attempt.findings:
                finding = attempt.step(step, start)
            else:
                finding = self._resumed(attempt.step(step, start), attempt)
            attempt.findings.append(finding)
            if step.operator != "∝" and (finding.status != "holds" or not is_equation(step)):
                start = step.right
        return attempt

    def _resumed(self, first: Finding, attempt: Attempt) -> Finding:
        """A writer may repeat the left side, and go on from the formula that it was last shown to equal."""
        step = first.relation
        if first.status in ("open", "unknown") and step.left in self.scope.formulas and quantities(step.right):
            resumed = attempt.step(replace(step, left=self.scope.formulas[step.left]), step.left)
            return replace(resumed, relation=step) if resumed.passes else first
        return first

    def _verdict(self, calculation: Calculation, attempt: Attempt) -> Verdict:
        slipped = any(finding.carried for finding in attempt.findings)
        findings = list(map(_about_what_is_written, attempt.findings, calculation.written.relations))
        verdict = conclude(calculation.check, findings, knowledge_of(()) if slipped else attempt.known, self.strict)
        if slipped and numeric(calculation.result):
            attempt.known.results[calculation.start] = EarlierResult(calculation.result, passed=False)
        notes: list[Sentence] = [CARRIES()] if slipped else []
        if isinstance(verdict, Marked):
            verdict = replace(verdict, assumes=distinct(attempt.assumes))
        if isinstance(verdict, Wrong):
            verdict = replace(verdict, solution=None)
            notes += [SHORTENED()] if any(calculation.general) else []
        else:
            verdict = _as_written(verdict, calculation.written)
        notes += [READ_AS(name=name, full=full) for name, full in attempt.read_as.items()]
        return replace(verdict, notes=(*verdict.notes, *notes))

    def _remember(self, calculation: Calculation, attempt: Attempt, checked: bool) -> None:
        """Adds the chain's slips, premises, formula and numbers to the scope."""
        scope, start, line, findings = self.scope, calculation.start, calculation.check.line, attempt.findings
        for finding in () if any(calculation.general) else findings:
            step = finding.relation
            if not quantities(step.left) or numeric(step.right) or isinstance(step.right, Unread):
                continue
            if finding.fails and checked:
                scope.slips.append(step)
            elif not finding.passes or step.left in attempt.taken:
                scope.premises.append(step)
        if all(f.status == "holds" and is_equation(f.relation) for f in findings) and quantities(calculation.result):
            scope.formulas[start] = calculation.result
        for kind, fact in _numbers_given(calculation, attempt):
            for old in scope.add(Given(kind, fact, line, scope.place)):
                if old.kind == "stated":
                    said = self.aliases.restored(REPLACES(new=fact, old=old.relation, line=old.line))
                    self.remarks.append(Remark(line, calculation.prose.passage.cell, said))
        if start in attempt.known.results:
            scope.results[start] = attempt.known.results[start]


def _in_doubt(finding: Finding, without_them: Finding, line: int) -> Finding:
    """A step that fails only by the givens down to this line, which may be another example's."""
    if without_them.fails:
        return without_them
    step = finding.relation
    return undecided(step, ANOTHER_EXAMPLE(relation=step, line=line)) if finding.fails else finding


def _listed_givens(calculation: Calculation, attempt: Attempt) -> Numbers:
    """`P(A) = P(B) = 0.3` gives two numbers; but `P(A | B) = P(B | A) = 0.3` is a step of reasoning."""
    listed = [step.left for step in calculation.steps if isinstance(step.left, Probability)]
    joint = {attempt.known.hypotheses.node(quantity.event, quantity.given) for quantity in listed}
    if not calculation.is_bare_value or len(listed) == 1 or len(joint) < len(listed):
        return {}
    return {quantity: calculation.result for quantity in listed if attempt.known.number(quantity) is None}


def _only_gives(calculation: Calculation, attempt: Attempt) -> bool:
    """Whether the chain states a number, a condition, a hypothesis or a definition, and calculates nothing."""
    left, right = calculation.start, calculation.result
    statuses = {finding.status for finding in attempt.findings}
    claims_a_law = any(step and step.operator == "=" and is_formula(step) for step in calculation.general)
    if claims_a_law or why_unread(left, *(step.right for step in calculation.steps)):
        return False
    if calculation.is_bare_value:
        return statuses == {"holds"} and bool(attempt.taken)
    if not any(step.operator in ("=", "≈", "∝") for step in calculation.steps):
        return "unknown" in statuses and "false" not in statuses
    unsettled = statuses <= {"open", "unknown"}
    if len(calculation.steps) > 1 or not (attempt.taken or unsettled):
        return False
    if isinstance(left, Symbol) or (isinstance(left, Probability) and _is_in_symbols(right)):
        return True
    if (left in attempt.taken and _is_in_symbols(right)) or (right in attempt.taken and _is_in_symbols(left)):
        return True
    multiple = isinstance(right, Product) and len(quantities(right)) == 1 == len(quantities(left))
    return unsettled and (calculation.prose.hypothesis or multiple)


def _is_in_symbols(side: Term) -> bool:
    return settled(side) and not numeric(side)


def _numbers_given(calculation: Calculation, attempt: Attempt) -> list[tuple[Kind, Relation]]:
    """The probabilities that later chains may rely on."""
    start = calculation.start
    passed = all(finding.passes and not finding.carried for finding in attempt.findings)
    stated = is_plain_number(calculation.steps[0].right) or calculation.is_bare_value
    values = {q: value for q, value in attempt.taken.items() if passed or (q == start and stated)}
    kinds: dict[Term, Kind] = {q: "stated" if stated else "result" if q == start else "taken" for q in values}
    if start not in values and (result := _result(calculation, attempt)) is not None:
        values[start], kinds[start] = result, "result"
    return [
        (kinds[quantity], Relation(quantity, "=", value))
        for quantity, value in values.items()
        if isinstance(quantity, Probability) and (size := constant(value)) is not None and 0 <= size <= 1
    ]


def _result(calculation: Calculation, attempt: Attempt) -> Term | None:
    """The value at which the chain arrives: exact if it passes, else as it was written."""
    known = attempt.known
    known_before = known.number(calculation.start) is not None and not attempt.taken
    if known_before or not all(map(is_equation, calculation.steps)):
        return None
    if any(finding.fails or finding.carried for finding in attempt.findings):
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
