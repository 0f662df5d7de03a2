"""A worksheet: the questions of every problem first, and their worked solutions after."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from msgspec.structs import replace

from symprob.layout.blocks import Section, Sheet, Solution
from symprob.terms.problem import Notation
from symprob.terms.wording import Phrase, Text

QUESTIONS = Phrase("Problems", "Задачи", "习题")
SOLUTIONS = Phrase("Solutions", "Решения", "解答")
PROBLEM = Phrase("Problem {number}", "Задача {number}", "习题 {number}")


def worksheet(sheets: Sequence[Sheet], lang: str) -> list[Sheet]:
    """Two sheets, on which a question has the same number."""
    asked, solved = [], []
    for number, sheet in enumerate(sheets, 1):
        places = count(1)
        several = sum(len(section.solutions) for section in sheet.sections) > 1
        problem = PROBLEM(number=number).text(lang)
        for section in sheet.sections:
            title: Text = (*problem, ". ", *section.title) if section.title else problem
            labelled = [
                replace(each, question=(f"{number}.{next(places)}. ", *each.question) if several else each.question)
                for each in section.solutions
            ]
            if section.facts or section.tables or labelled:
                questions = tuple(Solution(each.question, each.posed) for each in labelled)
                asked.append(Section(title, section.facts, questions, section.tables, sheet.notation))
            if labelled:
                solved.append(Section(title, (), tuple(labelled), (), sheet.notation))
    halves = (QUESTIONS, asked), (SOLUTIONS, solved)
    return [Sheet(title.words(lang), tuple(sections), Notation()) for title, sections in halves]
