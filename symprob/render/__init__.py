"""Sheets in each output format. A format is a row of FORMATS and a module, which is loaded only when it is used."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symprob.layout.blocks import Sheet, Style
    from symprob.render.page import Renderer

FORMATS = {
    "text": "text.Terminal",
    "latex": "latex.Article",
    "beamer": "beamer.Slides",
    "markdown": "markdown.Markdown",
    "typst": "typst.Typst",
    "html": "html.Html",
}
"""Each format's Renderer. JSON is no layout, and pictures are compiled Typst."""

PICTURES = ("pdf", "svg", "png")
EXTENSIONS = {
    ".txt": "text",
    ".tex": "latex",
    ".md": "markdown",
    ".typ": "typst",
    ".html": "html",
    ".json": "json",
    ".jsonl": "json",
    **{f".{kind}": kind for kind in PICTURES},
}
"""The format that an output file's extension picks."""


def renderer(format: str, style: Style) -> Renderer:
    module, name = FORMATS[format].split(".")
    kind: type[Renderer] = getattr(import_module(f"symprob.render.{module}"), name)
    return kind(style)


def render(sheets: Sequence[Sheet], format: str, style: Style) -> str:
    return renderer(format, style).document(sheets)
