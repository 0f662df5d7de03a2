"""Sheets in each output format. A format is a row of FORMATS and a module, which is loaded only when it is used."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symprob.layout.blocks import Sheet, Style
    from symprob.render.page import Renderer

FORMATS = {
    "text": ("text.Terminal", ".txt"),
    "latex": ("latex.Article", ".tex"),
    "beamer": ("beamer.Slides", ""),
    "markdown": ("markdown.Markdown", ".md"),
    "typst": ("typst.Typst", ".typ"),
    "html": ("html.Html", ".html"),
}
"""Each format's Renderer, and the extension that picks it. JSON is no layout, and pictures are compiled Typst."""

PICTURES = (".pdf", ".svg", ".png")


def renderer(format: str, style: Style) -> Renderer:
    module, name = FORMATS[format][0].split(".")
    kind: type[Renderer] = getattr(import_module(f"symprob.render.{module}"), name)
    return kind(style)


def render(sheets: Sequence[Sheet], format: str, style: Style) -> str:
    return renderer(format, style).document(sheets)
