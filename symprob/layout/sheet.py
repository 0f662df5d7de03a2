"""A problem and its verdicts as a sheet: the facts, each question, and what there is to say in answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from symprob.answers.verdicts import Verdict
from symprob.layout.blocks import Block, Equations, Line, Section, Sheet, Solution, Style
from symprob.layout.facts import stated
from symprob.layout.outcomes import outcome
from symprob.layout.proofs import Narrator
from symprob.terms.nodes import Record, Statistic
from symprob.terms.problem import Check, Find, Problem, Prove, Question, Solve
from symprob.terms.spelling.statements import Listed
from symprob.terms.wording import Phrase, Text

PART = Phrase("Part {name}", "Пункт {name}", "小题 {name}")
FIND = Phrase("Find {it}.", "Найти {it}.", "求 {it}。")
DISTRIBUTION = Phrase("Find the distribution of {these}.", "Найти распределение {these}.", "求 {these} 的分布。")
CONDITIONAL = Phrase(
    "Find the distribution of {these} given {given}.",
    "Найти распределение {these} при условии {given}.",
    "在 {given} 的条件下，求 {these} 的分布。",
)
IN_TERMS_OF = Phrase("Express {it} in terms of {these}.", "Выразить {it} через {these}.", "用 {these} 表示 {it}。")
PROVE = Phrase("Prove that {it}.", "Доказать, что {it}.", "证明：{it}。")
DECIDE = Phrase("Does it follow that {it}?", "Следует ли из условия, что {it}?", "能否推出 {it}？")
SOLVE = Phrase("Solve {it} for {unknowns}.", "Найти {unknowns} из условия {it}.", "由 {it} 解出 {unknowns}。")
CHECK = Phrase("Check the calculation of {it}.", "Проверить вычисление {it}.", "检查 {it} 的计算。")


class Worked(Record, frozen=True):
    """A problem with, for each of its parts, a verdict on each question."""

    problem: Problem
    verdicts: tuple[tuple[Verdict, ...], ...]


def sheet(title: str, worked: Worked, style: Style) -> Sheet:
    alone = sum(map(len, worked.verdicts)) == 1
    sections = []
    for part, verdicts in zip(worked.problem.parts, worked.verdicts, strict=True):
        facts, tables = stated(part.facts[part.inherited :], style.lang)
        heading = PART(name=part.name).text(style.lang) if part.name else ()
        sections.append(Section(heading, facts, tuple(solutions(verdicts, style, alone)), tables))
    return Sheet(title, tuple(sections), worked.problem.notation)


def solutions(verdicts: Iterable[Verdict], style: Style, alone: bool) -> Iterator[Solution]:
    """Those of one part, in order: a later one may cite an earlier one's lemmas."""
    narrator = Narrator(style)
    for verdict in verdicts:
        evident = alone and verdict.status == "value" and isinstance(verdict.question, Find)
        blocks = tuple(_blocks(verdict, narrator, style))
        if verdict.figures:
            from symprob.layout import figures

            blocks += tuple(figures.blocks(verdict, style))
        yield Solution(_asked(verdict.question, verdict.status, style), blocks, evident, _posed(verdict.question))


def _posed(question: Question) -> tuple[Block, ...]:
    """A hand calculation, as yet without marks."""
    if not (isinstance(question, Check) and question.relations):
        return ()
    lines = (Line(None if place else r.left, r.operator, r.right) for place, r in enumerate(question.relations))
    return (Equations(tuple(lines)),)


def _blocks(verdict: Verdict, narrator: Narrator, style: Style) -> Iterable[Block]:
    if verdict.status in ("correct", "rounded", "wrong"):
        from symprob.layout import marks
        from symprob.marking.verdicts import Marked

        assert isinstance(verdict, Marked)
        return marks.blocks(verdict, style)
    return outcome(verdict, narrator, style)


def _asked(question: Question, status: str, style: Style) -> Text:
    match question:
        case Find(Statistic("distribution", these, given), _, ()):
            sentence = CONDITIONAL(these=these, given=Listed((given,))) if given else DISTRIBUTION(these=these)
        case Find(expression, _, ()):
            sentence = FIND(it=expression)
        case Find(expression, _, these):
            sentence = IN_TERMS_OF(it=expression, these=these)
        case Prove(statement):
            sentence = (PROVE if status == "proved" else DECIDE)(it=statement)
        case Solve(statement, unknowns):
            sentence = SOLVE(it=statement, unknowns=unknowns)
        case Check(()):  # a document's calculation that could not be read
            return ()
        case Check(relations):
            sentence = CHECK(it=relations[0].left)
    return sentence.text(style.lang)
