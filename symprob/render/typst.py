"""Typst: a fragment to include, or a whole document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from symprob.layout.blocks import Block, Equations, Grid, Paragraph, Style
from symprob.render.page import QUESTION, Givens, Heading
from symprob.render.typeset import FittedTable, Typeset
from symprob.terms.spelling.boxes import Target, respelt, speller
from symprob.terms.wording import harmless

if TYPE_CHECKING:
    from symprob.layout.figures import Figure

MARKUP = re.compile(r"[\\#$*_`<>@\[\]~/\"'=+-]|\.(?=\.)|(?<=\d)\.(?= |$)|^[.(;]")
APOSTROPHE = re.compile(r"(?<=[a-z]{2})'")
TALL = re.compile(r"(?:frac|binom|cases|vec|underbrace|sqrt)\(|[∑∏∫]")
BREAKABLE = "#show math.equation: set block(breakable: true)"
DISPLAYS = """#show math.equation.where(block: true): set par(leading: 0.8em)
#show math.equation.where(block: true): set align(left)
#show math.equation.where(block: true): it => pad(left: 1em, it)
"""
DEFINITIONS = {
    "reason": "#let reason(..lines) = text(0.85em, luma(35%), box(\n"
    "  baseline: 0.55em * (lines.pos().len() - 1), lines.pos().map(line => $#line$).join(linebreak())))\n",
    "boxed": "#let boxed(it) = box(stroke: 0.5pt, inset: 0.3em,\n"
    '  text(top-edge: "bounds", bottom-edge: "bounds", $display(it)$))\n',
    "wrong": "#let wrong(it) = text(red.darken(15%), $underline(it)$)\n",
}
LONGEST_HEADING = 4000
"""A heading is also a bookmark of the PDF, which has a limit."""

PAGE = '#set page(paper: "a4", margin: 25mm, numbering: "1")\n'
HEADINGS = "#show heading: set block(above: 1.6em, below: 1.1em)\n"
SIGNS = {**{sign: "\\" + sign for sign in "()[]{},;/^_|"}, "√": "\\√", "′": "'", "…": " dots.h "}
SPACED = {"~": " ∼ ", "|": " ∣ ", "/": r"\/"}


def _string(text: str) -> str:
    return '"' + harmless(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _upright(text: str) -> str:
    return f" upright({_string(text)})" if len(text) == 1 else _string(text)


def _row(*parts: str) -> str:
    """Two letters that touched would be a name."""
    return "".join(
        " " * (before[-1:].isalnum() and part[:1].isalnum()) + part
        for before, part in pairwise(("", *filter(None, parts)))
    )


def _fence(opening: str, body: str, closing: str) -> str:
    """Brackets that are not escaped grow, even around a mere subscript."""
    if opening == "\\|":
        return f" abs({body})"
    if not TALL.search(body):
        return opening + body + closing
    return opening.lstrip("\\") + body + closing.lstrip("\\")


def _limits(sign: str, low: str, high: str) -> str:
    return f"{sign}_({low})" + (f"^({high}) " if high else " ")


def _cases(*cells: str) -> str:
    rows = (f"{value}\\, & quad {condition}" for value, condition in zip(cells[::2], cells[1::2], strict=True))
    return f" cases({', '.join(rows)})"


def _stack(*lines: str) -> str:
    return " vec(delim: #none, gap: #0.5em, " + ", ".join(f'display(""{line})' for line in lines) + ")"


def _reason(*lines: str) -> str:
    return f" reason({', '.join(lines)})"


TYPST: Target[str] = {
    **dict.fromkeys(("letter", "large"), str),
    **dict.fromkeys(("sign", "open", "close", "slash"), respelt(SIGNS)),
    **dict.fromkeys(("binary", "relation"), lambda sign: SPACED.get(sign) or f" {sign} "),
    "word": _upright,
    "text": lambda text: _upright(APOSTROPHE.sub("’", text)),
    **dict.fromkeys(("gap", "kern"), lambda _: " thin "),
    "digits": lambda digits: _string(digits) if "," in digits else digits,
    "function": lambda name: f" op({_string(name)}{', limits: #true' * name.startswith('arg')})",
    "connective": lambda word: _string(f" {word} "),
    "comma": respelt({",": r"\,", ";": r"\; thick", ":": ' class("punctuation", colon)'}, "{} "),
    "indent": lambda _: ' quad ""',
    "row": _row,
    "fence": _fence,
    "power": "{}^({})".format,
    "subscript": "{}_({})".format,
    "fraction": " frac({}, {})".format,
    "minor": " inline(frac({}, {}))".format,
    "major": " display(frac({}, {}))".format,
    "binomial": " binom({}, {})".format,
    "brace": " underbrace({}, {})".format,
    "root": " sqrt({})".format,
    "overline": " overline({})".format,
    **dict.fromkeys(("limits", "scripts"), _limits),
    "cases": _cases,
    "stack": _stack,
    "reason": _reason,
    "boxed": " boxed({})".format,
    "wrong": " wrong({})".format,
}


class Typst(Typeset):
    spelt = staticmethod(speller(TYPST))
    full_size = "display({})"
    room = 39.5

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.page = PAGE if style.standalone else ""
        """What sets the page up. A fragment has nothing here, and keeps its rules to itself."""

    def assemble(self, blocks: Iterator[Block]) -> str:
        body = "".join(f"\n{self.block(block)}\n" for block in blocks)
        body = DISPLAYS + "".join(code for name, code in DEFINITIONS.items() if f"{name}(" in body) + body
        if not self.page:
            return f"#[\n{body}]\n"
        fonts = f'#set text(font: "New Computer Modern", size: 11pt, lang: "{self.style.lang}")\n'
        return fonts + self.page + HEADINGS + body

    def words(self, text: str, room: float) -> str:
        return MARKUP.sub(r"\\\g<0>", APOSTROPHE.sub("’", text)).replace("≈", "$≈$")

    def mathematics(self, pieces: list[str]) -> str:
        """A sign that leads a piece keeps its spacing after an empty string."""
        first, *rest = pieces
        return "\u200b".join([f"#box(${first.strip()}$)", *(f'#box($""{piece}$)' for piece in rest)])

    def heading(self, block: Heading) -> str:
        turn = "#pagebreak()\n" if block.new_page and self.page == PAGE else ""
        asks = block.level == QUESTION
        words = self.prose(block.text, self.room / (1.2 if asks else 1.6), asks=asks)
        return f"{turn}{'=' * block.level} {words}" if len(words) <= LONGEST_HEADING else f"{turn}#strong[{words}]"

    def paragraph(self, block: Paragraph) -> str:
        words = self.prose(block.text, self.room - 2)
        words = f"#block(sticky: true)[{words}]" if block.leads_in else words
        if block.tone == "bad" and self.style.lang != "zh":  # Chinese has no italics
            return f"#emph[{words}]"
        return "- " * (block.tone == "item") + words

    def givens(self, block: Givens) -> str:
        return f"#block(sticky: true)[{super().givens(block)}]"

    def equations(self, block: Equations) -> str:
        rows = self.arranged(block)
        lines = [[self.spelt(box).strip() for box in (row.left, row.right, row.reason)] for row in rows]
        if block.number:
            lines[-1][2] += f" quad bold(({block.number}))"
        body = (f"  {left} & {right}" + f" && wide {reason}" * bool(reason) for left, right, reason in lines)
        display = "$\n" + " \\\n".join(body) + "\n$"
        return display if len(rows) <= 8 else f"#[{BREAKABLE}\n{display}]"

    def figure(self, block: Figure) -> str:
        from symprob.render.figures.typst import in_typst

        return in_typst(self, block)

    def grid(self, block: Grid) -> str:
        return "\n".join(map(self._table, self.tables(block)))

    def _table(self, table: FittedTable) -> str:
        columns = "".join(f"{width:.1f}em, " if width else "auto, " for width in table.widths)
        align = "".join("center, " if centred else "left, " for centred in table.centred)
        header, *body = ("".join(f"[{cell}], " for cell in cells).strip() for cells in self.cells(table))
        rule = "table.hline(stroke: 0.5pt),"
        lines = [f"columns: ({columns}), align: ({align}), stroke: none,", rule, header, rule, *body, rule]
        return "#align(center, table(\n  " + "\n  ".join(lines) + "\n))"
