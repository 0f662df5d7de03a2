"""An answer with figures in Jupyter: Markdown and SVG in turn, as outputs that every front end and exporter knows."""

from __future__ import annotations

from collections.abc import Sequence

from symprob.layout.blocks import Sheet, Style
from symprob.layout.figures import Figure
from symprob.render.figures import captioned
from symprob.render.figures.svg import image
from symprob.render.markdown import Notebook
from symprob.terms.nodes import Record


class Picture(Record, frozen=True):
    """A figure: its `kind`, as after `show`, and an `svg` file's text."""

    kind: str
    svg: str

    def __repr__(self) -> str:
        return f"<figure: {self.kind}>"

    def _repr_svg_(self) -> str:
        return self.svg


def outputs(sheets: Sequence[Sheet], style: Style) -> list[str | Picture]:
    page = Notebook(style)
    found: list[str | Picture] = []
    text = ""
    for block in page.stream(sheets):
        if isinstance(block, Figure):
            found += text, Picture(block.kind, image(page, block))
            text = ""
        for each in captioned(block) if isinstance(block, Figure) else (block,):
            text += f"{page.block(each)}\n\n"
    return [output for output in (*found, text) if output]


def show(pieces: Sequence[str | Picture], plain: str) -> None:
    """A front end without Markdown, such as a terminal, gets the whole answer as text, once."""
    from IPython.display import display

    for place, piece in enumerate(pieces):
        rich = {"image/svg+xml": piece.svg} if isinstance(piece, Picture) else {"text/markdown": piece}
        display({**rich, "text/plain": "" if place else plain}, raw=True)
