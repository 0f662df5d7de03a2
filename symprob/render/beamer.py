"""Beamer slides: the facts and the question, then the derivation a line at a time, over as many frames as it takes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby, takewhile
from typing import TYPE_CHECKING

from msgspec.structs import replace

from symprob.layout.blocks import Block, Equations, Grid, Paragraph, Section, Style
from symprob.render import tex
from symprob.render.folding import Row
from symprob.render.latex import Article, small
from symprob.render.page import GIVEN, PART, QUESTION, SHEET, Givens, Heading, Renderer
from symprob.render.preamble import needs
from symprob.render.typeset import FittedTable
from symprob.terms.spelling.boxes import NOTHING, Box, speller
from symprob.terms.wording import Phrase, Text

if TYPE_CHECKING:
    from symprob.layout.figures import Figure

BEAMER = r"""\documentclass[aspectratio=169,fleqn]{beamer}
\usefonttheme[onlymath]{serif}
\setbeamertemplate{navigation symbols}{}
"""
PROBLEM = Phrase("Problem", "Задача", "题目")
SOLUTION = Phrase("Solution", "Решение", "解答")
CONTINUED = Phrase(" (continued)", " (продолжение)", "（续）")

HEIGHT, TITLE_LINE, TITLE_SCALE = 21.3, 1.9, 1.5
"""In ems of the frame's text: the room under a title of one line, each further line, and the title's size."""

TEXT_LINE, SKIP, ROW_GAP, DISPLAY, TABLE_LINE, TABLE = 1.2, 0.45, 0.45, 1.6, 1.45, 2.2
MOST_CLOSING = 3
MOST_LISTED = 9
"""More facts than this run on in a paragraph."""

TEX = small(r"\scriptsize\color{black!60}")


@cache
def _on_slide(slide: int) -> Callable[[Box], str]:
    """What a line changes is highlighted on the slide where it appears, and not on a handout."""
    return speller({**TEX, "changed": lambda body: f"\\alert<{slide}|handout:0>{{{tex.continuing(body)}}}"})


class Slides(Article):
    spelt = staticmethod(speller(TEX))

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.room = 37 if style.standalone else 30  # a fragment may be put in a 4:3 deck
        self.shows_changes = self.states_facts = True
        self.frames: list[str] = []
        self.body: list[str] = []
        self.title, self.subtitle, self.continued = "", "", False
        self.height = self.free = HEIGHT
        self.lead_in: tuple[str, float] | None = None
        self.afterword = 0.0
        """The room to keep for the closing sentences, which are not to have a frame to themselves."""
        self.slide, self.slides = 0, dict[int, int]()
        """The frame's latest slide, and the one on which each line of the chain in hand appears."""

    def section(self, section: Section) -> Iterator[Block]:
        """A frame that poses the problem, and then each solution under its question."""
        solved = [solution for solution in section.solutions if solution.blocks]
        yield Heading(section.title or PROBLEM().text(self.style.lang), PART)
        poses = section.facts or section.tables or not solved
        if poses:
            if section.facts:
                yield Givens(section.facts)
            yield from section.tables
            questions = dict.fromkeys(solution.question for solution in section.solutions)
            yield from (Paragraph(question, "asked") for question in questions)
        for solution in solved:
            if solution.question:
                title = (*section.title, ". ", *solution.question) if section.title else solution.question
                just_posed = poses and len(section.solutions) == 1 and self._title_lines(title) > 2
                yield Heading(SOLUTION().text(self.style.lang) if just_posed else title, QUESTION)
            closing = list(takewhile(lambda block: isinstance(block, Paragraph), reversed(solution.blocks)))
            for place, block in enumerate(solution.blocks, 1):
                last = place == len(solution.blocks) - len(closing)
                self.afterword = (TEXT_LINE + SKIP) * min(len(closing), MOST_CLOSING) * last
                yield block

    def assemble(self, blocks: Iterator[Block]) -> str:
        """Each block's method places its own pieces on the frames, and returns nothing."""
        for block in blocks:
            self.block(block)
        self._close()
        body = "\n".join(self.frames)
        return self.whole(BEAMER, body) if self.style.standalone else needs(body, "the beamer class") + body

    # Frames

    def _close(self) -> None:
        if self.body:
            title = self.title + CONTINUED.words(self.style.lang) * self.continued
            subtitle = f"\\framesubtitle{{{self.subtitle}}}\n" if self.subtitle else ""
            body = "\n".join(self.body).replace("\\end{itemize}\\par\n\\begin{itemize}", "")
            self.frames.append(
                f"\\begin{{frame}}[t]{{{title}}}\n{subtitle}\\small\\setlength{{\\jot}}{{5pt}}\n{body}\n\\end{{frame}}\n"
            )
            self.continued = True
        self.body, self.free, self.slide, self.lead_in = [], self.height, 0, None

    def _turn(self) -> None:
        """On to a further frame, taking along a sentence that leads into what comes next."""
        lead_in = self.lead_in if self.body[1:] else None
        if lead_in:
            self.body.pop()
        self._close()
        if lead_in:
            self.place(*lead_in)

    def place(self, latex: str, height: float, leading: bool = False) -> None:
        """Add to the frame, or to the next if this one is too full. What follows a derivation appears after it."""
        if height > self.free:
            self._turn()
        if height > self.free:
            self._close()
        if self.slide and self.body[-1].endswith("\\end{align*}"):
            self.slide += 1
        self.body.append(f"\\uncover<{self.slide}->{{{latex}\\par}}" if self.slide > 1 else f"{latex}\\par")
        self.free, self.lead_in = self.free - height, (latex, height) if leading else None

    def _lines(self, text: Text, room: float) -> list[Box]:
        return self.folder.lines(self.phrase(text), room - 1, prose=True)

    def _title_lines(self, text: Text) -> int:
        return len(self._lines((*text, CONTINUED.words(self.style.lang)), self.room / TITLE_SCALE))

    # Blocks

    def heading(self, block: Heading) -> str:
        self._close()
        room = self.room / TITLE_SCALE
        if block.level == SHEET:
            fits = len(self._lines(block.text, self.room)) == 1
            self.subtitle = self.prose(block.text if fits else ("…" + str(block.text[0])[-30:],))
            return ""
        lines = self._title_lines(block.text)
        text = block.text if lines <= 2 else SOLUTION().text(self.style.lang)
        self.title, self.continued = self.prose(text, room).removesuffix(".").removesuffix("。"), False
        self.height = HEIGHT - TITLE_LINE * (lines == 2) - TEXT_LINE * bool(self.subtitle)
        self.free = self.height + TITLE_LINE * (lines == 2 and len(self._lines(text, room)) == 1)
        return self.paragraph(Paragraph(block.text, "asked")) if lines > 2 else ""

    def givens(self, block: Givens) -> str:
        if len(block.facts) > MOST_LISTED:
            return Renderer.givens(self, block)
        self.paragraph(Paragraph((GIVEN.words(self.style.lang),)))
        return "".join(self.paragraph(Paragraph(fact, "item")) for fact in block.facts)

    def paragraph(self, block: Paragraph) -> str:
        room = self.room - 2 * (block.tone == "item")
        lines = self._lines(block.text, room)
        heights = [max(TEXT_LINE, self.folder.size(line)[1] + 0.1) for line in lines]
        if sum(heights) > self.height - 2 * TEXT_LINE:
            for line, height in zip(lines, heights, strict=True):
                self.place(f"${self.spelt(line)}$", height)
            return ""
        asks = block.tone == "asked"
        words = self.prose(block.text, room, asks=asks)
        stacked = (self.stacked(piece) for piece in block.text if asks and not isinstance(piece, str))
        heights += [self.folder.size(box)[1] - TEXT_LINE / 2 for box in stacked if box]
        latex = {
            "item": f"\\begin{{itemize}}\n\\item {words}\\end{{itemize}}",
            "asked": f"\\medskip\\structure{{{words}}}",
            "bad": f"\\smallskip\\alert{{{words}}}",
        }.get(block.tone, f"\\smallskip {words}")
        self.place(latex, sum(heights) + SKIP + TEXT_LINE * (len(lines) // 5), block.leads_in)
        return ""

    def equations(self, block: Equations) -> str:
        """A chain that would fit a frame is not parted, and a frame never starts with a chain's last line alone."""
        rows = self.arranged(block)
        lines = [list(line) for _, line in groupby(rows, key=lambda row: row.line)]
        heights = [sum(map(self._height, line)) for line in lines]
        heights[-1] += self.afterword
        whole = DISPLAY + sum(heights)
        begun = self.continued or self.body[1:] or self.slide
        if begun and whole <= self.height and self.free < min(whole, 0.75 * self.height):
            self._turn()
        run: list[Row] = []
        self.free -= DISPLAY
        for number, line in enumerate(lines):
            together = sum(heights[number:]) if number == len(lines) - 2 else heights[number]
            for place, row in enumerate(line):
                needed = together if not place and together < 0.6 * self.height else self._height(row)
                if needed > self.free and (run or self.body):
                    self._display(run, None)
                    self._close()
                    *run, row = [row] if place else _resumed(row, rows, block)
                    self.free = self.height - DISPLAY - sum(map(self._height, run))
                run.append(row)
                self.free -= self._height(row)
        self._display(run, block.number)
        return ""

    def _height(self, row: Row) -> float:
        tallest = max(self.folder.size(box)[1] for box in (row.left, row.right, row.reason))
        return ROW_GAP + max(TEXT_LINE, tallest + 0.1) - 0.3 * row.aside

    def _display(self, rows: Sequence[Row], number: int | None) -> None:
        if rows:
            self.slides = {line: self.slide + n for n, line in enumerate(dict.fromkeys(row.line for row in rows), 1)}
            self.slide, self.lead_in = self.slide + len(self.slides), None
            # A display that opens a paragraph has an empty line above it.
            opening = not (self.body and self.body[-1].endswith("\\end{align*}"))
            self.body.append("\\vspace{-\\baselineskip}\n" * opening + self.aligned(rows, number))

    def cell(self, box: Box, row: Row) -> str:
        """Inside `align*`, \\pause shows the wrong lines, so each cell is uncovered by itself."""
        latex = _on_slide(self.slides[row.line])(box).strip()
        latex = "{}" * (box is row.right or latex.startswith("[")) + latex  # so that a relation keeps its spacing
        return self.revealed(latex, row)

    def revealed(self, latex: str, row: Row) -> str:
        slide = self.slides[row.line]
        return f"\\uncover<{slide}->{{{latex}}}" if slide > 1 else latex

    def figure(self, block: Figure) -> str:
        from symprob.render.figures.tikz import on_slide

        return on_slide(self, block)

    def grid(self, block: Grid) -> str:
        for table in self.tables(block):
            header, *body = table.rows
            first, *heights = (self._row_height(cells, table) for cells in table.rows)
            start, used = 0, TABLE + first
            for place, height in enumerate(heights):
                if used + height > self.height and place > start:
                    self.place(self.tabular(replace(table, rows=(header, *body[start:place]))), used)
                    start, used = place, TABLE + first
                used += height
            self.place(self.tabular(replace(table, rows=(header, *body[start:]))), used)
        return ""

    def _row_height(self, cells: tuple[Text, ...], table: FittedTable) -> float:
        lines = (len(self._lines(cell, width)) if width else 1 for cell, width in zip(cells, table.widths, strict=True))
        return TABLE_LINE + TEXT_LINE * (max(lines) - 1)


def _resumed(row: Row, rows: Sequence[Row], block: Equations) -> list[Row]:
    """A chain of equalities that goes on to a new frame starts there with its left side again."""
    earlier = block.lines[: row.line]
    equal = all(line.relation == "=" for line in earlier) and not any(line.left for line in earlier[1:])
    if not (earlier and equal and block.lines[0].left and block.lines[row.line].left is None):
        return [row]
    if rows[0].left is not NOTHING:
        return [replace(row, left=rows[0].left)]
    # The left side has a row to itself, which is repeated unless it goes on to another.
    return [replace(rows[0], line=row.line), row] if rows[1].opens else [row]
