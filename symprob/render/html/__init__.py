"""One HTML file that needs no network: MathML, steps that appear on a key press, and a light and a dark theme."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from importlib.resources import files
from itertools import groupby

from symprob.layout.blocks import Block, Equations, Grid, Paragraph, Section, Style
from symprob.layout.figures import Figure
from symprob.render.html.figures import panel
from symprob.render.mathml import MATHML
from symprob.render.page import QUESTION, Heading
from symprob.render.typeset import Typeset
from symprob.terms.spelling import plain_text
from symprob.terms.spelling.boxes import NOTHING, Box, speller
from symprob.terms.wording import Phrase, harmless

POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
BUTTONS = {
    "back": ("←", Phrase("Back", "Назад", "上一步")),
    "next": ("→", Phrase("Next step", "Следующий шаг", "下一步")),
    "all": ("A", Phrase("Show all", "Показать всё", "全部显示")),
    "theme": ("T", Phrase("Theme", "Тема", "明暗")),
}
REASON = 12
"""The ems kept free for a reason, where its line leaves them."""


class Drawn(Block, frozen=True):
    """The figures of one question, which share its sliders."""

    figures: tuple[Figure, ...]


class Html(Typeset):
    spelt = staticmethod(speller(MATHML))
    full_size = '<mrow displaystyle="true">{}</mrow>'
    room = 50

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.states_facts = self.shows_changes = True
        self.title, self.scripts = "", list[str]()
        self.asked = self.begun = False
        """Whether a question is in hand, and whether its derivation has begun: what follows that is a step."""

    def section(self, section: Section) -> Iterator[Block]:
        self.asked = self.begun = False
        for drawn, run in groupby(super().section(section), key=lambda block: isinstance(block, Figure)):
            blocks = list(run)
            yield from [Drawn(tuple(each for each in blocks if isinstance(each, Figure)))] if drawn else blocks

    def assemble(self, blocks: Iterator[Block]) -> str:
        body = "\n".join(map(self.block, blocks)).replace("</ul>\n<ul>", "\n")
        lang, folder = self.style.lang, files(__name__)
        buttons = (
            f'<button id="{name}"><kbd>{key}</kbd> {label.words(lang)}</button>'
            for name, (key, label) in BUTTONS.items()
        )
        names = ["steps.js", "sliders.js"] if self.scripts else ["steps.js"]
        code = [(folder / name).read_text("utf-8") for name in names]
        lines = [
            f'<!DOCTYPE html>\n<html lang="{lang}">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
            f"<title>{escape(harmless(self.title or 'symprob'))}</title>",
            f"<style>\n{(folder / 'page.css').read_text('utf-8')}</style>\n</head>\n<body>\n<main>\n{body}\n</main>",
            f"<nav hidden>{''.join(buttons)}</nav>",
            "<script>",
            *code,
            *self.scripts,
            "</script>\n</body>\n</html>\n",
        ]
        return "\n".join(lines)

    def words(self, text: str, room: float) -> str:
        return escape(text)

    def mathematics(self, pieces: list[str]) -> str:
        return "<wbr>".join(f"<math>{piece}</math>" for piece in pieces)

    def display(self, box: Box) -> str:
        return "" if box is NOTHING else f'<math displaystyle="true">{self.spelt(box)}</math>'

    def heading(self, block: Heading) -> str:
        self.title = self.title or plain_text(block.text)
        self.asked, self.begun = block.level == QUESTION, False
        return f"<h{block.level}>{self.prose(block.text, asks=self.asked)}</h{block.level}>"

    def _classes(self, *names: str) -> str:
        listed = " ".join(filter(None, [*names, "step" * self.begun]))
        return f' class="{listed}"' if listed else ""

    def paragraph(self, block: Paragraph) -> str:
        if block.tone == "item":
            return f"<ul><li{self._classes()}>{self.prose(block.text, self.room - 3)}</li></ul>"
        return f"<p{self._classes(block.tone)}>{self.prose(block.text)}</p>"

    def equations(self, block: Equations) -> str:
        """A table with a group of rows for each line. The browser wraps the reasons."""
        folder, sides = self.folder, self.sides(block)
        room = self.room - REASON * any(line.reason for line in block.lines)
        hang = folder.margin(sides) > room / 3 and folder.longest(sides) > room
        groups = []
        for place, run in groupby(folder.rows(sides, room, hang), key=lambda row: row.line):
            cells = [f'<td class="left">{self.display(row.left)}<td>{self.display(row.right)}' for row in run]
            number = f"({block.number})" if block.number and place == len(sides) - 1 else ""
            cells[-1] += f'<td class="why">{self.prose(block.lines[place].reason, REASON)}<td class="tag">{number}'
            groups.append(f"<tbody{self._classes()}>{''.join(f'<tr>{row}' for row in cells)}</tbody>")
            self.begun = self.asked
        return '<div class="wide"><table class="chain">\n' + "\n".join(groups) + "\n</table></div>"

    def grid(self, block: Grid) -> str:
        rows: list[str] = []
        for cells in block.rows:
            tag = "td" if rows else "th"
            rows.append("<tr>" + "".join(f"<{tag}>{self.prose(cell)}" for cell in cells))
        return f'<div{self._classes("wide")}><table class="grid">\n' + "\n".join(rows) + "\n</table></div>"

    def drawn(self, block: Drawn) -> str:
        return panel(self, block.figures)
