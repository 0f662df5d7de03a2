"""A drawing as SVG. Labels are plain SVG text, which every viewer sets."""

from __future__ import annotations

from collections.abc import Callable
from html import escape

from symprob.layout.figures import Figure
from symprob.layout.figures.shapes import COLOURS, Drawing, Easel, Length, Path, Rectangle, Shape, Writing
from symprob.layout.figures.wording import TITLES
from symprob.render.figures import decimal, measure
from symprob.render.folding import unstacked
from symprob.render.typeset import Typeset
from symprob.terms.spelling.boxes import Box, Target, concatenate, speller

EM = 16
"""Units to the em. Browsers round type that is nominally tiny, however it is scaled."""
FONTS = "'Latin Modern Roman', 'CMU Serif', 'Latin Modern Math', 'STIX Two Text', Cambria, 'Times New Roman', serif"
THIN = "\u2009"


def _spaced(sign: str) -> str:
    return f"{THIN}|{THIN}" if sign == "|" else f" <tspan>{escape(sign)}</tspan> "


def _shifted(by: float) -> Callable[[str, str], str]:
    there, back = f'<tspan dy="{by / 0.75:.2f}em" font-size="75%">', f'<tspan dy="{-by}em">\u200b</tspan>'
    return lambda base, script: f"{base}{there}{script}</tspan>{back}"


SVG: Target[str] = {
    **dict.fromkeys(("digits", "word", "text", "sign", "slash", "open", "close", "function", "large"), escape),
    **dict.fromkeys(("binary", "relation", "connective"), _spaced),
    **dict.fromkeys(("gap", "kern"), lambda _: THIN),
    **dict.fromkeys(("row", "fence"), concatenate),
    "letter": lambda letter: letter if "Α" <= letter <= "Ω" else f'<tspan font-style="italic">{letter}</tspan>',
    "comma": "{} ".format,
    "power": _shifted(-0.36),
    "subscript": _shifted(0.21),
    "overline": '<tspan text-decoration="overline">{}</tspan>'.format,
    "index": str,
    "live": '<tspan data-number="{}">{}</tspan>'.format,
}
_spelt = speller(SVG)


def _level(box: Box) -> Box:
    form, content = box
    if isinstance(content, str):
        return box
    return (form, tuple(map(_level, content))) if form in SVG else _level(unstacked(form, content))


def easel(page: Typeset) -> Easel:
    return Easel(measure(page), 44, 30, page.style.lang)


def image(page: Typeset, figure: Figure) -> str:
    """A file of its own, with a white ground, so that it reads in a dark notebook too."""
    return Svg(page).picture(figure, figure.drawing(easel(page)), ground=True)


class Svg:
    def __init__(self, page: Typeset) -> None:
        self.page = page

    def picture(self, figure: Figure, drawing: Drawing, ground: bool = False) -> str:
        width, height = (round(EM * (side + 1)) for side in (drawing.width, drawing.height))
        shapes = [Rectangle(-0.5, -0.5, width / EM, height / EM, "paper")] * ground + [*drawing.shapes]
        title = TITLES[figure.kind].words(self.page.style.lang)
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-EM // 2} {-EM // 2} {width} {height}" '
            f'width="{width}" height="{height}" aria-label="{title}" font-family="{FONTS}" stroke-linejoin="round">'
        )
        return "\n".join([opening, *map(self._shape, shapes), "</svg>"])

    def lengths(self, **attributes: list[Length]) -> str:
        return " ".join(f'{name}="{" ".join(decimal(EM * x) for x in xs)}"' for name, xs in attributes.items())

    def colour(self, name: str) -> str:
        return f"#{COLOURS[name]}"

    def _shape(self, shape: Shape) -> str:
        if isinstance(shape, Writing):
            style = f'text-anchor="{shape.anchor}" font-size="{EM * shape.size:g}" fill="{self.colour(shape.colour)}"'
            words = _spelt(_level(self.page.phrase(shape.text)))
            return f"<text {self.lengths(x=[shape.x], y=[shape.baseline])} {style}>{words}</text>"
        paint = f'fill="{self.colour(shape.fill) if shape.fill else "none"}"'
        if shape.colour and not (isinstance(shape, Path) and shape.fill):
            paint += f' stroke="{self.colour(shape.colour)}" stroke-width="{EM * shape.weight:g}"'
        if isinstance(shape, Rectangle):
            place = self.lengths(x=[shape.x], y=[shape.y], width=[shape.width], height=[shape.height])
            return f'<rect {place} rx="{EM * shape.radius:g}" {paint}/>'
        points = self.lengths(points=[length for point in shape.points for length in point])
        return f"<polyline {points} {paint}" + ' stroke-dasharray="5 4"' * shape.dashed + "/>"
