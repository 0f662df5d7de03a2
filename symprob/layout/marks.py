"""A marked calculation: the chain with a verdict beside each line, and then what a tutor would say of it."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.answers.verdicts import Table
from symprob.kernel.law import find_law
from symprob.layout.blocks import Block, Equations, Line, Paragraph, Style
from symprob.layout.decimals import approximation
from symprob.layout.outcomes import PROVIDED, as_block, tabulated
from symprob.layout.proofs import Narrator
from symprob.marking.align import is_plain_number
from symprob.marking.mistakes import MISTAKES
from symprob.marking.quantities import is_equation
from symprob.marking.verdicts import Finding, Marked, Rounded, Wrong
from symprob.terms.build import ONE, ZERO
from symprob.terms.nodes import And, Family, Number, Probability, Relation, Term
from symprob.terms.spelling import plain
from symprob.terms.wording import Phrase, Sentence

LONGEST = 24
MARKS = {
    "holds": Phrase("correct", "верно", "正确"),
    "rounded": Phrase("rounded", "округлено", "已舍入"),
    "false": Phrase("wrong", "неверно", "错误"),
    "open": Phrase("does not follow", "не следует", "不能推出"),
    "undefined": Phrase("undefined", "не определено", "无定义"),
    "unknown": Phrase("not decided", "не проверено", "未能判定"),
}
DRIFTED = Phrase("drifted", "накопилась погрешность", "误差累积")
MARK_AND_REASON = Phrase("{mark}: {reasons}", "{mark}: {reasons}", "{mark}：{reasons}")

CORRECT = Phrase("Every step is correct.", "Все шаги верны.", "每一步都正确。")
EQUALS_SIGN = Phrase(
    "The calculation is right up to rounding, but {signs} should be written with ≈.",
    "Вычисление верно с точностью до округления, но {signs} нужно писать со знаком ≈.",
    "计算在舍入意义下正确，但{signs}应当用 ≈。",
)
LAST_DIGIT = Phrase(
    "Every step holds, but rounding on the way has moved the last digit: {written} should be {right}.",
    "Все шаги верны, но из-за промежуточных округлений сдвинулась последняя цифра: не {written}, а {right}.",
    "每一步都成立，但中途舍入使末位出现偏差：{written} 应为 {right}。",
)
STRICT = Phrase(
    "Under strict marking this does not pass.", "При строгой проверке это не зачёт.", "严格模式下不予通过。"
)
STEP = Phrase("step {number}", "шаг {number}", "第 {number} 步")
WRONG = Phrase("Step {number} is wrong{names}.", "Шаг {number} неверен{names}.", "第 {number} 步有误{names}。")
OPEN = Phrase(
    "Step {number} does not follow from the facts{names}.",
    "Шаг {number} не следует из условия{names}.",
    "第 {number} 步不能由已知条件推出{names}。",
)
NAMES = Phrase(" ({names})", " ({names})", "（{names}）")
SIDES = Phrase(
    "The left side is {left}, and the right side is {right}.",
    "Левая часть равна {left}, а правая — {right}.",
    "左边等于 {left}，右边等于 {right}。",
)
ABOUT = Phrase("about {value}", "примерно {value}", "约 {value}")
LEFT_SIDE = Phrase("The left side is {value}.", "Левая часть равна {value}.", "左边等于 {value}。")
RIGHT_SIDE = Phrase("The right side is {value}.", "Правая часть равна {value}.", "右边等于 {value}。")
MISPLACED = Phrase(
    "{written} stands where {right} belongs.", "На месте {written} должно стоять {right}.", "{written} 处应为 {right}。"
)
TOO_EARLY = Phrase(
    "Each step holds by itself, but the numbers were rounded too early.",
    "Каждый шаг по отдельности верен, но числа округлены слишком рано.",
    "每一步单独看都成立，但舍入得太早。",
)
CARRIED = Phrase(
    "It would be right but for the wrong result that it takes from an earlier calculation.",
    "Этот шаг был бы верен, если бы не ошибочный результат, взятый из предыдущего вычисления.",
    "若不是沿用了前面计算的错误结果，这一步本来是对的。",
)
COUNTEREXAMPLE = Phrase(
    "It fails in this case, which meets all the facts:",
    "В этом примере все условия выполнены, а переход неверен:",
    "下面的情形满足全部已知条件，但这一步不成立：",
)
SHOULD_READ = Phrase("It should read:", "Должно быть:", "应改为：")
FOLLOWS_ON = Phrase(
    "What comes after it is right, apart from the slip that it carries.",
    "Дальше всё верно, если не считать перенесённой ошибки.",
    "后面的步骤本身没有错，只是沿用了这个错误。",
)
OUT_OF_RANGE = Phrase(
    "A probability lies between 0 and 1, so {result} could not have been right.",
    "Вероятность лежит между 0 и 1, так что ответ {result} невозможен.",
    "概率介于 0 和 1 之间，所以 {result} 不可能正确。",
)
RIGHT_ANYWAY = Phrase(
    "The result is right, but this route does not show it.",
    "Ответ верен, но это рассуждение его не доказывает.",
    "结果是对的，但这样的推导不能说明它。",
)
TRUE_ANSWER = Phrase("The true answer is {answer}.", "Верный ответ: {answer}.", "正确答案是 {answer}。")
EXACTLY = Phrase("The exact answer is {answer}.", "Точный ответ: {answer}.", "精确答案是 {answer}。")
ONLY_BOUNDS = Phrase(
    "The facts do not determine the answer: they give only {bounds}.",
    "Данных для ответа недостаточно: из них следует лишь, что {bounds}.",
    "已知条件不足以确定答案，只能得到 {bounds}。",
)
ASSUMES = Phrase("This assumes: {facts}.", "Здесь предполагается: {facts}.", "这里假定了：{facts}。")


def headline(verdict: Marked) -> Sentence:
    """The verdict in one sentence."""
    if isinstance(verdict, Wrong):
        return _fault(verdict.first_wrong, verdict.fault)
    if verdict.drift:
        return LAST_DIGIT(written=verdict.drift.written, right=verdict.drift.right)
    return _equals_signs(verdict) or CORRECT()


def blocks(verdict: Marked, style: Style) -> list[Block]:
    lines = tuple(_line(verdict, position, style) for position in range(len(verdict.findings)))
    comments = _wrong(verdict, style) if isinstance(verdict, Wrong) else _right(verdict, style)
    said = [Equations(lines), *(as_block(comment, style.lang) for comment in comments)]
    if verdict.assumes:
        said.append(Paragraph(ASSUMES(facts=verdict.assumes).text(style.lang), "aside"))
    return said


def _line(verdict: Marked, position: int, style: Style) -> Line:
    finding = verdict.findings[position]
    relation, mark = finding.relation, MARKS[finding.status]()
    if drifted := bool(verdict.drift and verdict.drift.position == position + 1):
        mark = DRIFTED()
    elif finding.status == "rounded" and relation.operator == "≈":
        mark = MARKS["holds"]()
    laws = () if style.detail == "brief" or drifted else finding.laws
    reasons = _names(finding) or tuple(dict.fromkeys(find_law(law).title() for law in laws))
    return Line(
        None if position else relation.left,
        relation.operator,
        relation.right,
        (MARK_AND_REASON(mark=mark, reasons=reasons) if reasons else mark).text(style.lang),
        finding.laws,
        finding.marked,
        wrong=bool(finding.marked),
    )


def _right(verdict: Marked, style: Style) -> Iterator[Block | Sentence | Table]:
    yield Paragraph(headline(verdict).text(style.lang), "good" if verdict.passes else "bad")
    if verdict.drift and (signs := _equals_signs(verdict)):
        yield signs
    if isinstance(verdict, Rounded):
        if verdict.answer is not None and style.detail != "brief":
            yield EXACTLY(answer=_answer(verdict, verdict.answer, style))
        if verdict.strict:
            yield STRICT()
    if verdict.provided:
        yield Paragraph(PROVIDED(conditions=verdict.provided).text(style.lang), "aside")


def _wrong(verdict: Wrong, style: Style) -> Iterator[Block | Sentence | Table]:
    later = verdict.findings[verdict.first_wrong :]
    yield Paragraph(headline(verdict).text(style.lang), "bad")
    if verdict.drift:
        yield TOO_EARLY()
    yield from _explanation(_from_the_start(verdict), style, whole=style.detail != "brief")
    if later and all(finding.passes for finding in later):
        yield FOLLOWS_ON()
    for number, finding in enumerate(later, verdict.first_wrong + 1):
        if finding.fails:
            yield Paragraph(_fault(number, finding).text(style.lang), "bad")
            yield from _explanation(finding, style, whole=style.detail == "full")
    if result := _no_probability(verdict):
        yield OUT_OF_RANGE(result=result)
    if verdict.right_result:
        yield RIGHT_ANYWAY()
    if verdict.answer is not None:
        yield TRUE_ANSWER(answer=_answer(verdict, verdict.answer, style))
    elif verdict.bounds and verdict.bounds != (ZERO, ONE):
        start, (low, high) = verdict.findings[0].relation.left, verdict.bounds
        yield ONLY_BOUNDS(bounds=And((Relation(low, "<=", start), Relation(start, "<=", high))))
    if verdict.solution and style.detail == "full" and (proof := verdict.solution.proof()):
        yield from Narrator(Style(lang=style.lang, digits=style.digits)).blocks(proof)


def _from_the_start(verdict: Wrong) -> Finding:
    """The fault, whose corrected line starts from the chain's first side if all before it is exact."""
    fault, before = verdict.fault, verdict.findings[: verdict.first_wrong - 1]
    exact = all(finding.status == "holds" and finding.relation.operator == "=" for finding in before)
    if not (exact and fault.corrected and fault.corrected.left == fault.relation.left):
        return fault
    return replace(fault, corrected=replace(fault.corrected, left=verdict.findings[0].relation.left))


def _explanation(finding: Finding, style: Style, whole: bool) -> Iterator[Block | Sentence | Table]:
    yield from (mistake.explanation for mistake in finding.mistakes)
    yield from (MISPLACED(written=written, right=right) for written, right in finding.misplaced)
    if finding.carried:
        yield CARRIED()
    if finding.mistakes and not whole:
        return
    if sides := _sides(finding, style):
        yield sides
    if finding.counterexample and whole:
        yield COUNTEREXAMPLE()
        yield tabulated(finding.counterexample)
        yield from finding.notes
    if (corrected := finding.corrected) and whole:
        yield SHOULD_READ()
        yield Equations((Line(corrected.left, corrected.operator, corrected.right),))


def _sides(finding: Finding, style: Style) -> Sentence | None:
    """What each side really equals, unless the line or the mistake's own sentence shows that already."""
    relation = finding.relation
    about_a_number = any(not MISTAKES[mistake.name].ways for mistake in finding.mistakes)
    if finding.values == (relation.left, relation.right) or (about_a_number and is_plain_number(relation.right)):
        return None
    left, right = (value and _briefly(value, style) for value in finding.values)
    if left and right:
        return SIDES(left=left, right=right)
    if left and not is_plain_number(relation.left):
        return LEFT_SIDE(value=left)
    return RIGHT_SIDE(value=right) if right and not is_plain_number(relation.right) else None


def _no_probability(verdict: Wrong) -> Term | None:
    """The result, if its size alone should have given the slip away."""
    relations = [finding.relation for finding in verdict.findings]
    value = constant(relations[-1].right)
    equal = isinstance(relations[0].left, Probability) and all(map(is_equation, relations))
    return relations[-1].right if equal and value is not None and not 0 <= value <= 1 else None


def _fault(number: int, finding: Finding) -> Sentence:
    names = _names(finding)
    return (OPEN if finding.status == "open" else WRONG)(number=number, names=NAMES(names=names) if names else "")


def _names(finding: Finding) -> tuple[Sentence, ...]:
    return tuple(MISTAKES[mistake.name].title() for mistake in finding.mistakes)


def _equals_signs(verdict: Marked) -> Sentence | None:
    steps = tuple(
        STEP(number=number)
        for number, finding in enumerate(verdict.findings, 1)
        if finding.status == "rounded" and finding.relation.operator == "="
    )
    return EQUALS_SIGN(signs=steps) if steps else None


def _with_decimal(value: Term, style: Style) -> Term:
    decimal = None if isinstance(value, Number) and value.spelling else approximation(value, style.digits)
    return value if decimal is None else Relation(value, "≈", decimal)


def _briefly(value: Term, style: Style) -> Term | Sentence:
    """A long exact value is given once, as the true answer."""
    decimal = approximation(value, style.digits) if len(plain(value)) > LONGEST else None
    return _with_decimal(value, style) if decimal is None else ABOUT(value=decimal)


def _answer(verdict: Marked, value: Term, style: Style) -> Term:
    exact = Relation(verdict.findings[0].relation.left, "~" if isinstance(value, Family) else "=", value)
    rough = _with_decimal(value, style)
    if exact.left == value:
        return rough
    return exact if rough == value else And((exact, rough))
