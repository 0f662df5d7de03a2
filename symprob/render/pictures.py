"""PDF, SVG and PNG without TeX, through the optional `typst` package."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import cast

from msgspec.structs import replace

from symprob.layout.blocks import Sheet, Style
from symprob.render.typst import Typst
from symprob.terms.errors import InputError

CROPPED = """#set page(width: auto, height: auto, margin: 1em, fill: white)
#show: body => context block(width: calc.min(measure(body).width + 1pt, 52em.to-absolute()), body)
"""
PIXELS_PER_INCH = 300
MOST_PICTURED = 200_000
"""Characters of Typst. One picture of more would take gigabytes."""

NO_TYPST = "a .{kind} file needs the typst package: pip install typst"
NO_FONT = (
    "no installed font has {letters}: install one that does, such as Noto Sans CJK or WenQuanYi Micro Hei "
    "for Chinese (Debian: fonts-wqy-microhei)"
)


def picture(sheets: Sequence[Sheet], kind: str, style: Style) -> bytes:
    """A PDF has pages. A picture is as large as its content, for pasting on a slide."""
    try:
        import typst
    except ImportError:
        raise InputError(NO_TYPST.format(kind=kind)) from None
    renderer = Typst(replace(style, standalone=True) if kind == "pdf" else style)
    if kind != "pdf":
        renderer.page, renderer.room = CROPPED, 50
    source = renderer.document(sheets)
    if kind != "pdf" and len(source) > MOST_PICTURED:
        raise InputError(f"this is too long for one .{kind} picture: write a .pdf, which has pages")
    typeset = partial(typst.compile, source.encode(errors="replace"), font_paths=typst.Fonts())
    try:
        # Typst draws a box for a missing letter and says nothing, unless it is making an archival PDF.
        document = typeset(format="pdf", pdf_standards="a-2b")
        return cast(bytes, document if kind == "pdf" else typeset(format=kind, ppi=PIXELS_PER_INCH))
    except typst.TypstError as fault:
        if missing := re.search(r'the text `?(".*?")`? could not be displayed', str(fault)):
            raise InputError(NO_FONT.format(letters=missing[1])) from None
        raise
