"""Figures on a page. The modules here only spell shapes; where the shapes go is settled in layout/figures."""

from __future__ import annotations

from collections.abc import Callable

from symprob.layout.blocks import Block, Paragraph
from symprob.layout.figures import Figure
from symprob.layout.figures.shapes import Drawing, Easel
from symprob.layout.figures.wording import TITLES
from symprob.render.typeset import Typeset
from symprob.terms.nodes import And, Relation
from symprob.terms.wording import Phrase, Text

SMALLEST = 0.42
"""The least scale at which type can still be read."""
TOO_LARGE = Phrase(
    "{title}, as a list, since a drawing would not fit:",
    "{title} в виде списка, так как рисунок не помещается:",
    "{title}太大，无法画出，改为列表：",
)


def measure(page: Typeset) -> Callable[[Text], float]:
    return lambda text: page.folder.width(page.phrase(text))


def fitted(page: Typeset, figure: Figure, height: float, largest: float = 1) -> tuple[Drawing, float] | None:
    """The drawing and the scale at which it fits the page, if it can be read at that scale."""
    easel = Easel(measure(page), page.room - 0.5, height, page.style.lang)
    drawing = figure.drawing(easel)
    return (drawing, scale) if (scale := easel.scale(drawing, largest)) >= SMALLEST else None


def instead(figure: Figure, lang: str) -> list[Block]:
    return [Paragraph(TOO_LARGE(title=TITLES[figure.kind]()).text(lang)), figure.listed(lang), *captioned(figure)]


def captioned(figure: Figure) -> list[Block]:
    return [Paragraph(figure.caption)] if figure.caption else []


def displayed(page: Typeset, text: Text, template: str) -> str:
    """A caption, whose sum has stacked fractions if it then fits a line. The template asks for their full size."""
    pieces = []
    for piece in text:
        box = page.printer.box(piece) if isinstance(piece, And | Relation) else None
        fits = box and page.folder.width(box) < page.room - 3
        pieces.append(page.mathematics([template.format(page.spelt(box))]) if box and fits else page.prose((piece,)))
    return "".join(pieces)


def decimal(length: float) -> str:
    return f"{round(length, 3) + 0:g}"
