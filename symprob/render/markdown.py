"""Markdown with mathematics, as GitHub and GitLab read it, and as Jupyter does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from symprob.layout.blocks import Block, Equations, Grid, Paragraph
from symprob.render import tex
from symprob.render.page import QUESTION, Heading
from symprob.render.typeset import Typeset
from symprob.terms.spelling.boxes import speller

if TYPE_CHECKING:
    from symprob.layout.figures import Figure

MARKUP = re.compile(r"[\\`*_\[\]|~#$!@]|^[-+]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|:(?=//)|(?<=www)\.")
ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def _reason(*lines: str) -> str:
    small = [f"{{\\small {line}}}" for line in lines]
    return "\\begin{aligned} &" + " \\\\[-1ex] &".join(small) + " \\end{aligned}" if small[1:] else small[0]


class Markdown(Typeset):
    spelt = staticmethod(speller(tex.table(_reason, {"<": r"\lt ", ">": r"\gt ", '"': r'\text{"}'})))
    full_size = r"\displaystyle {}"
    room = 46
    inline_form, display_form = "$`{}`$", "```math\n{}\n```"
    """Within backticks, Markdown leaves backslashes and underscores alone."""

    def assemble(self, blocks: Iterator[Block]) -> str:
        return "\n".join(f"{self.block(block)}\n" for block in blocks)

    def words(self, text: str, room: float) -> str:
        return MARKUP.sub(r"\\\g<0>", text).translate(ENTITIES)

    def mathematics(self, pieces: list[str]) -> str:
        return " ".join(self.inline_form.format(tex.continuing(piece).strip()) for piece in pieces)

    def heading(self, block: Heading) -> str:
        asks = block.level == QUESTION
        return f"{'#' * (4 if asks else block.level)} {self.prose(block.text, asks=asks)}"

    def paragraph(self, block: Paragraph) -> str:
        return "- " * (block.tone == "item") + self.prose(block.text).strip()

    def equations(self, block: Equations) -> str:
        rows = self.arranged(block)
        lines = [[tex.continuing(self.spelt(box)).strip() for box in (row.left, row.right, row.reason)] for row in rows]
        if block.number:
            lines[-1][2] += f" \\qquad \\textbf{{({block.number})}}"
        body = " \\\\\n".join(
            f"{left} &{right}".lstrip() + f" && {reason}" * bool(reason) for left, right, reason in lines
        )
        return self.display_form.format(f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}")

    def figure(self, block: Figure) -> str:
        from symprob.render.figures.text import in_markdown

        return in_markdown(self, block)

    def grid(self, block: Grid) -> str:
        header, *body = (f"| {' | '.join(map(self.prose, cells))} |" for cells in block.rows)
        return "\n".join([header, "|" + " --- |" * len(block.rows[0]), *body])


class Notebook(Markdown):
    inline_form, display_form = "${}$", "$$\n{}\n$$"

    def words(self, text: str, room: float) -> str:
        """MathJax reads the page after Markdown has, so a dollar sign is kept apart from any other."""
        return super().words(text, room).replace("\\$", '<span class="tex2jax_ignore">&#36;</span>')
