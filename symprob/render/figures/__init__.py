"""Figures on a page. The modules here only spell shapes; where the shapes go is settled in layout/figures."""

from __future__ import annotations

from collections.abc import Callable

from symprob.layout.blocks import Block, Paragraph
from symprob.layout.figures import Figure
from symprob.layout.figures.shapes import Drawing, Easel
from symprob.layout.figures.wording import TITLES
from symprob.render.typeset import Typeset
from symprob.terms.nodes import And, Probability, Relation, Term
from symprob.terms.spelling.boxes import Box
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


def caption_lines(page: Typeset, text: Text) -> list[Text]:
    """A caption too long for one line is parted before its sum."""
    place = next((place for place, piece in enumerate(text) if _is_sum(piece)), 0)
    if place and caption_width(page, text) > page.room:
        return [text[:place], text[place:]]
    return [text] if text else []


def caption_width(page: Typeset, text: Text) -> float:
    return sum(page.folder.width(_stacked(page, piece) or page.phrase((piece,))) for piece in text)


def caption_line(page: Typeset, text: Text) -> str:
    boxes = ((piece, _stacked(page, piece)) for piece in text)
    return "".join(page.displayed(box) if box else page.prose((piece,)) for piece, box in boxes)


def _is_sum(piece: str | Term) -> bool:
    first = piece.parts[0] if isinstance(piece, And) and piece.parts else piece
    return isinstance(first, Relation) and isinstance(first.left, Probability)


def _stacked(page: Typeset, piece: str | Term) -> Box | None:
    return page.in_display(piece) if isinstance(piece, Term) and _is_sum(piece) else None


def label(page: Typeset, text: Text) -> str:
    """On one line, however long."""
    return "".join(page.prose((piece,), room=1000) for piece in text)


def decimal(length: float) -> str:
    return f"{round(length, 3) + 0:g}"
