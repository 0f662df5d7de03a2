"""A checked document as a linter reports it, and a class of them as a table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from symprob.answers.verdicts import Unknown
from symprob.layout import marks
from symprob.layout.blocks import Block, Grid, Paragraph, Section, Sheet, Solution, Style
from symprob.layout.sheet import solutions
from symprob.marking.documents.entries import Entry, Report
from symprob.marking.mistakes import MISTAKES
from symprob.marking.verdicts import Marked, Wrong
from symprob.terms.problem import Notation
from symprob.terms.wording import Phrase, Sentence, Text, as_text

STATUSES = {
    "correct": marks.MARKS["holds"],
    "rounded": marks.MARKS["rounded"],
    "wrong": marks.MARKS["false"],
    "unknown": Phrase("unknown", "не проверено", "未能判定"),
    "undefined": marks.MARKS["undefined"],
    "contradiction": Phrase("contradiction", "противоречие", "矛盾"),
}
ALWAYS_COUNTED = ("correct", "rounded", "wrong", "unknown")
NOTE = Phrase("note", "замечание", "提示")
TAKEN = Phrase("Taken as given: {numbers}.", "Принято как данное: {numbers}.", "视为已知：{numbers}。")
COUNT = Phrase("{count} {status}", "{status} — {count}", "{status} {count} 个")
ONE = Phrase("{file}: 1 calculation: {counts}.", "{file}: вычислений — 1: {counts}.", "{file}：共 1 个计算：{counts}。")
MANY = Phrase(
    "{file}: {total} calculations: {counts}.",
    "{file}: вычислений — {total}: {counts}.",
    "{file}：共 {total} 个计算：{counts}。",
)
NONE = Phrase(
    "{file}: no calculation with a probability was found.",
    "{file}: вычислений с вероятностями не найдено.",
    "{file}：未找到含概率的计算。",
)
FILE, MISTAKES_MADE = Phrase("file", "файл", "文件"), Phrase("errors", "ошибки", "错误之处")
AT_LINE = Phrase("line {line}", "строка {line}", "第 {line} 行")
NAMED = Phrase("{place} ({names})", "{place} ({names})", "{place}（{names}）")


def sheet(name: str, report: Report, style: Style) -> Sheet:
    """What needs the writer's attention, in order, and then the summary. In full detail, every chain."""
    messages = [((e.cell, e.line, 1), tuple(_entry(name, e, style))) for e in report.entries]
    for remark in report.remarks:
        said = _message(name, remark.cell, remark.line, NOTE(), remark.sentence.text(style.lang), style, "aside")
        messages.append(((remark.cell, remark.line, 0), (said,)))
    shown = [blocks for _, blocks in sorted(messages, key=lambda message: message[0]) if blocks]
    shown.append((Paragraph(_summary(name, report).text(style.lang)),))
    return _untitled(shown)


def class_sheet(reports: Sequence[tuple[str, Report]], style: Style) -> Sheet:
    counts = [Counter(verdict.status for verdict in report.verdicts) for _, report in reports]
    statuses = [status for status in STATUSES if status in ALWAYS_COUNTED or any(count[status] for count in counts)]
    rows = [tuple(phrase().text(style.lang) for phrase in (FILE, *map(STATUSES.__getitem__, statuses), MISTAKES_MADE))]
    for (name, report), count in zip(reports, counts, strict=True):
        errors = tuple(_error(entry, entry.verdict) for entry in report.entries if isinstance(entry.verdict, Wrong))
        rows.append(((name,), *((str(count[status]),) for status in statuses), as_text(errors, style.lang)))
    return _untitled([(Grid(tuple(rows)),)])


def _untitled(messages: Sequence[tuple[Block, ...]]) -> Sheet:
    section = Section(title=(), facts=(), solutions=tuple(Solution((), blocks) for blocks in messages))
    return Sheet("", (section,), Notation())


def _place(cell: int, line: int) -> str:
    return f"cell {cell}:{line}" if cell else str(line)


def _message(name: str, cell: int, line: int, kind: Sentence, text: Text, style: Style, tone: str) -> Paragraph:
    return Paragraph((f"{name}:{_place(cell, line)}: ", *kind.text(style.lang), *((": ", *text) if text else ())), tone)


def _entry(name: str, entry: Entry, style: Style) -> Iterator[Block]:
    verdict, lang = entry.verdict, style.lang

    def message(text: Text, tone: str) -> Paragraph:
        return _message(name, entry.cell, entry.line, STATUSES[verdict.status](), text, style, tone)

    if isinstance(verdict, Unknown):
        yield message(verdict.reason.text(lang), "aside")
        return
    if not isinstance(verdict, Marked):
        yield message((), "bad")
        yield from next(solutions([verdict], style, alone=False)).blocks
        return
    headline, notes = marks.headline(verdict).text(lang), [n for n in verdict.notes if isinstance(n, Sentence)]
    if style.detail == "full" or isinstance(verdict, Wrong):
        yield message(headline, "good" if verdict.passes else "bad")
        if style.detail != "brief":
            yield from (block for block in marks.blocks(verdict, style) if getattr(block, "text", None) != headline)
            notes += [TAKEN(numbers=entry.taken)] if entry.taken else []
            yield from (Paragraph(note.text(lang), "aside") for note in notes)
    elif not verdict.passes or (style.detail != "brief" and verdict.status == "rounded"):
        yield message(headline, "aside" if verdict.passes else "bad")
    elif style.detail != "brief" and verdict.assumes:
        yield message(marks.ASSUMES(facts=verdict.assumes).text(lang), "aside")


def _summary(name: str, report: Report) -> Sentence:
    counted = Counter(verdict.status for verdict in report.verdicts)
    counts = tuple(COUNT(count=counted[status], status=said()) for status, said in STATUSES.items() if counted[status])
    total = len(report.entries)
    return (MANY if total > 1 else ONE if total else NONE)(file=name, total=total, counts=counts)


def _error(entry: Entry, verdict: Wrong) -> Sentence:
    place = AT_LINE(line=_place(entry.cell, entry.line))
    names = tuple(MISTAKES[name].title() for name in verdict.mistakes)
    return NAMED(place=place, names=names) if names else place
