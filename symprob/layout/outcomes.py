"""What a reader is told for each status of verdict, around its proof."""

from __future__ import annotations

from collections.abc import Iterator

from symprob.algebra.evaluate import constant
from symprob.answers.verdicts import Contradiction, Proved, Refuted, Table, Undetermined, Unknown, Value, Verdict
from symprob.layout.blocks import Block, Equations, Grid, Line, Paragraph, Style
from symprob.layout.decimals import approximation
from symprob.layout.proofs import Narrator
from symprob.terms.build import INFINITY
from symprob.terms.nodes import And, Negative, Relation, Term, Values
from symprob.terms.problem import Find, Solve
from symprob.terms.tree import is_event, walk
from symprob.terms.wording import Phrase, Sentence, as_text

PROVIDED = Phrase("This holds provided {conditions}.", "Это верно при {conditions}.", "成立条件：{conditions}。")
PROVED = Phrase("This completes the proof.", "Что и требовалось доказать.", "证毕。")
REFUTED = Phrase(
    "It does not follow. Here is a counterexample:", "Нет, не следует. Контрпример:", "不能推出。反例如下："
)
QUANTITY, VALUE = Phrase("quantity", "величина", "量"), Phrase("value", "значение", "取值")
UNDETERMINED = Phrase(
    "The facts do not determine the answer.", "Для ответа недостаточно данных.", "已知条件不足以确定答案。"
)
BOUNDS = Phrase("They give only {bounds}.", "Из них следует лишь, что {bounds}.", "只能得到 {bounds}。")
ROUGHLY = Phrase("Here {decimals}.", "Здесь {decimals}.", "其中 {decimals}。")
MISSING = Phrase("This would settle it: {fact}.", "Достаточно добавить: {fact}.", "补充此条件即可确定：{fact}。")
MISSING_ANY = Phrase(
    "Any one of these would settle it:", "Достаточно добавить одно из следующего:", "补充以下任一条件即可确定："
)
CONTRADICTION = Phrase("These facts cannot all hold:", "Эти условия противоречат друг другу:", "以下条件不能同时成立：")
IMPOSSIBLE = Phrase("This fact cannot hold:", "Это условие невыполнимо:", "以下条件不能成立：")
LINE = Phrase("line {line}: {fact}", "строка {line}: {fact}", "第 {line} 行：{fact}")
MORE = Phrase("… and {count} more", "… и ещё {count}", "……另有 {count} 条")
UNDEFINED = Phrase("The answer is undefined.", "Ответ не определён.", "答案无定义。")
UNKNOWN = Phrase("No answer was found: {reason}.", "Ответ не найден: {reason}.", "未能得出答案：{reason}。")
MOST_CONFLICTING = 20


def outcome(verdict: Verdict, narrator: Narrator, style: Style) -> Iterator[Block]:
    lang = style.lang
    yield from _opening(verdict, style)
    solving = isinstance(verdict.question, Solve)
    if verdict.proof:
        for proof in (verdict.proof, *(verdict.cases if isinstance(verdict, Proved) else ())):
            yield from narrator.blocks(proof, answer=isinstance(verdict, Value) and not solving)
    notes = [as_block(note, lang) for note in verdict.notes]
    if solving:
        yield from notes  # They are the working, so they come before the answer.
    if isinstance(verdict, Value) and (solving or not verdict.proof):
        yield from _result(verdict, style)
    if verdict.provided:
        yield Paragraph(PROVIDED(conditions=verdict.provided).text(lang), "aside")
    if not solving:
        yield from notes
    if isinstance(verdict, Proved):
        yield Paragraph(PROVED().text(lang), "good")


def as_block(said: Block | Sentence | Table, lang: str) -> Block:
    if isinstance(said, Table):
        return Grid(tuple(tuple(as_text(cell, lang) for cell in row) for row in said.rows))
    return Paragraph(said.text(lang)) if isinstance(said, Sentence) else said


def tabulated(example: tuple[tuple[Term, Term], ...]) -> Table:
    return Table(((QUANTITY(), VALUE()), *example))


def _opening(verdict: Verdict, style: Style) -> Iterator[Block]:
    lang = style.lang

    def say(sentence: Sentence, tone: str = "") -> Paragraph:
        return Paragraph(sentence.text(lang), tone)

    match verdict:
        case Undetermined(missing=missing):
            yield say(UNDETERMINED(), "bad")
            if bounds := _bounds(verdict):
                yield say(BOUNDS(bounds=bounds))
            if decimals := _irrational_bounds(verdict, style.digits):
                yield say(ROUGHLY(decimals=decimals))
            if len(missing) > 1:
                yield say(MISSING_ANY())
                yield from (say(fact, "item") for fact in missing)
            elif missing:
                yield say(MISSING(fact=missing[0]))
        case Contradiction(conflict=conflict):
            yield say((CONTRADICTION if conflict[1:] else IMPOSSIBLE)(), "bad")
            yield from (say(LINE(line=fact.line, fact=fact.statement), "item") for fact in conflict[:MOST_CONFLICTING])
            if left_out := conflict[MOST_CONFLICTING:]:
                yield say(MORE(count=len(left_out)))
        case Refuted(counterexample=example):
            yield say(REFUTED(), "bad")
            yield as_block(tabulated(example), lang)
        case Unknown(reason=reason):
            yield say(UNKNOWN(reason=reason), "bad")
        case Verdict(status="undefined"):
            yield say(UNDEFINED(), "bad")


def _bounds(verdict: Undetermined) -> Term | None:
    if not isinstance(verdict.question, Find):
        return None
    asked = verdict.question.expression
    if verdict.values:
        return Relation(asked, "in", Values(verdict.values))
    low, high = ("<" if attained is False else "<=" for attained in verdict.attained)
    links = []
    if verdict.lower and verdict.lower != Negative(INFINITY):
        links.append(Relation(verdict.lower, low, asked))
    if verdict.upper and verdict.upper != INFINITY:
        links.append(Relation(asked, high, verdict.upper))
    return And(tuple(links)) if links else None


def _irrational_bounds(verdict: Undetermined, digits: int) -> tuple[Term, ...]:
    ends = [end for end in verdict.values or (verdict.lower, verdict.upper) if end and constant(end) is None]
    finite = [end for end in ends if INFINITY not in walk(end)]
    return tuple(Relation(end, "≈", decimal) for end in finite if (decimal := approximation(end, digits)))


def _result(verdict: Value, style: Style) -> Iterator[Block]:
    """The answer itself, where no proof ends in it. A note says so when an equation has no solution."""
    question, value = verdict.question, verdict.value
    assert isinstance(question, Find | Solve)
    left = question.expression if isinstance(question, Find) else question.unknowns[0]
    if is_event(value):
        line = Line(None, "", value)
    elif isinstance(value, Values):
        line = Line(left, "in", value)
    else:
        line = Line(left, "=", value, approximately=approximation(value, style.digits))
    if value != Values(()):
        yield Equations((line,), answer=True)
