"""LaTeX for an article: a fragment to \\input or paste, or a whole document."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from operator import add
from typing import TYPE_CHECKING

from symprob.layout.blocks import Block, Equations, Grid, Paragraph, Style
from symprob.render import tex
from symprob.render.folding import Row
from symprob.render.page import PART, QUESTION, Givens, Heading
from symprob.render.preamble import needs, preamble
from symprob.render.typeset import MOST_ROWS, FittedTable, Typeset
from symprob.terms.spelling.boxes import NOTHING, Box, Target, speller

if TYPE_CHECKING:
    from symprob.layout.figures import Figure

ARTICLE = r"""\documentclass[11pt,fleqn]{article}
\usepackage[a4paper,margin=25mm]{geometry}
"""
WORDS = re.compile(r"\\text\{[^{}]*\}(?:\\text\{[^-',{}][^{}]*\})+")
ALL_WORDS = re.compile(r"\\text\{([^{}]*)\}")
BOLD, ITALIC = r"\textbf{{{}}}", r"\emph{{{}}}"
RAGGED = r"\raggedright\allowdisplaybreaks"
SPACING = r"\setlength{\parskip}{0.6ex}\setlength{\jot}{5pt}"


def small(size: str) -> Target[str]:
    """The table for LaTeX itself, with reasons in this size. They are text, since they stand in a \\tag."""

    def reason(*lines: str) -> str:
        runs = [WORDS.sub(lambda run: run[0].replace("}\\text{", ""), line) for line in lines]
        texts = [found[1].strip() if (found := ALL_WORDS.fullmatch(run)) else f"${run}$" for run in runs]
        stacked = "\\begin{tabular}{@{}r@{}}" + "\\\\".join(f"{{{text}}}" for text in texts) + "\\end{tabular}"
        return f"{{{size} {stacked if texts[1:] else texts[0]}}}"

    return tex.table(reason, {'"': r'\text{\texttt{"}}'})


class Article(Typeset):
    spelt = staticmethod(speller(small(r"\footnotesize")))
    full_size = r"\displaystyle {}"
    flushes = True

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.room = 38.5 if style.standalone else 32.4  # the standard classes give at least 32.5

    def assemble(self, blocks: Iterator[Block]) -> str:
        pieces: list[str] = []
        bare = True
        for block in blocks:
            bare = bare and isinstance(block, Equations) and len(block.lines) < 10
            # A blank line before a display would leave an empty line on the page.
            pieces += "\n" * (bool(pieces) and not isinstance(block, Equations)), self.block(block), "\n"
        body = "".join(pieces).replace("\\end{itemize}\n\n\\begin{itemize}\n", "")
        if self.style.standalone:
            return self.whole(ARTICLE, f"{RAGGED}\n{SPACING}\n\n{body}")
        return needs(body) + (body if bare else f"\\begingroup{RAGGED}\n{body}\\par\\endgroup\n")

    def whole(self, opening: str, body: str) -> str:
        return f"{preamble(opening, body)}\n\\begin{{document}}\n{body}\\end{{document}}\n"

    def words(self, text: str, room: float) -> str:
        """A word that might not fit in a line, such as a path, may break anywhere."""
        longest = max(int(room / 1.2), 2)
        if len(text) <= longest:
            return tex.escaped(text)
        parts = re.split(f"([^\\s\u2e80-\u9fff]{{{longest},}})", text)
        return "".join(
            self._breakable(part, room) if place % 2 else tex.escaped(part) for place, part in enumerate(parts)
        )

    def _breakable(self, word: str, room: float) -> str:
        return "\\allowbreak{}".join(tex.escaped(str(cut)) for _, cut in self.folder.pieces(("word", word), room / 1.2))

    def mathematics(self, pieces: list[str]) -> str:
        """TeX cannot read a line of any length."""
        return "$" + ("\\allowbreak\n" if pieces[MOST_ROWS:] else "\\allowbreak ").join(pieces).strip() + "$"

    def heading(self, block: Heading) -> str:
        if block.level == QUESTION:
            return f"\\medskip {self.prose(block.text, self.room / 1.2, BOLD, asks=True)}\\nopagebreak"
        turn = "\\newpage\n" if block.new_page else ""
        command = "subsection" if block.level == PART else "section"
        return f"{turn}\\{command}*{{{self.prose(block.text, self.room / 1.8)}}}"

    def paragraph(self, block: Paragraph) -> str:
        if block.tone == "item":
            return f"\\begin{{itemize}}\n\\item {self.prose(block.text, self.room - 3)}\n\\end{{itemize}}"
        words = self.prose(block.text, font=ITALIC if block.tone == "bad" and self.style.lang != "zh" else "{}")
        return words + "\\nopagebreak" * block.leads_in

    def givens(self, block: Givens) -> str:
        return super().givens(block) + "\\nopagebreak"

    def equations(self, block: Equations) -> str:
        rows = self.arranged(block)
        runs = [rows[start : start + 4 * MOST_ROWS] for start in range(0, len(rows), 4 * MOST_ROWS)]
        return "\n".join(self.aligned(run, block.number if run is runs[-1] else None) for run in runs)

    def aligned(self, rows: Sequence[Row], number: int | None) -> str:
        """A page may turn between the lines of a long chain, and within a line only if that is very long."""
        numbered = max((place for place, row in enumerate(rows) if not row.aside), default=0) if number else None
        latex = "\\begin{align*}\n"
        for place, row in enumerate(rows):
            if place:
                kept = row.aside or len(rows) <= 6 or place == len(rows) - 1 or _within_short_line(rows, place)
                latex += f" \\\\{'*' * kept}{'[-0.8ex]' * row.aside}\n"
            latex += self._row(row, number if place == numbered else None)
        return latex + "\n\\end{align*}"

    def _row(self, row: Row, number: int | None) -> str:
        left = "" if row.left is NOTHING else self.cell(row.left, row) + " "
        right = "" if row.right is NOTHING else self.cell(row.right, row)
        tags = [] if row.reason is NOTHING else [self.cell(row.reason, row)]
        if number:
            tags.append(self.revealed(BOLD.format(f"({number})"), row))
        latex = f"  {left}&{right}"
        return latex + " \\tag*{" + "\\quad ".join(tags) + "}" if tags else latex

    def cell(self, box: Box, row: Row) -> str:
        return tex.continuing(self.spelt(box)).strip()

    def revealed(self, latex: str, row: Row) -> str:
        return latex

    def figure(self, block: Figure) -> str:
        from symprob.render.figures.tikz import in_article

        return in_article(self, block)

    def grid(self, block: Grid) -> str:
        return "\n".join(map(self.tabular, self.tables(block)))

    def tabular(self, table: FittedTable) -> str:
        columns = (
            f"p{{{width:.1f}em}}" if width else "c" if centred else "l"
            for width, centred in zip(table.widths, table.centred, strict=True)
        )
        end = " \\tabularnewline" if table.widths[-1] else " \\\\"
        starts = ["\\raggedright " if width else "" for width in table.widths]
        header, *body = (f"  {' & '.join(map(add, starts, cells))}{end}" for cells in self.cells(table))
        # Unlike `center`, this lets no page turn between a table and the sentence that leads into it.
        opening = "{\\centering\\medskip\\renewcommand{\\arraystretch}{1.2}\n\\begin{tabular}{" + "".join(columns) + "}"
        rule = "  \\hline"
        return "\n".join([opening, rule, header, rule, *body, rule, "\\end{tabular}\\par\\medskip}"])


def _within_short_line(rows: Sequence[Row], place: int) -> bool:
    """Whether the row continues a line of at most five rows."""
    line = rows[place].line
    return rows[place - 1].line == line and sum(row.line == line for row in rows) <= 5
