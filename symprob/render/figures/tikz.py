"""A drawing as TikZ, with no libraries."""

from __future__ import annotations

from math import ceil

from symprob.layout.figures import Figure
from symprob.layout.figures.shapes import COLOURS, Drawing, Path, Rectangle, Shape, Writing
from symprob.render.beamer import SKIP, TEXT_LINE, Slides
from symprob.render.figures import caption_line, caption_lines, caption_width, decimal, fitted, instead, label
from symprob.render.latex import Article

PAGE, LARGEST = 44, 1.2
ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}


def in_article(page: Article, figure: Figure) -> str:
    if not (fit := fitted(page, figure, PAGE)):
        return "\n\n".join(map(page.block, instead(figure, page.style.lang)))
    caption = "".join(f"\\\\*[1.5ex]\n{caption_line(page, line)}" for line in caption_lines(page, figure.caption))
    return f"\\begin{{center}}\n{picture(page, *fit)}{caption}\n\\end{{center}}"


def on_slide(page: Slides, figure: Figure) -> str:
    """With its caption, on the frame in hand if it has room there."""
    lines = caption_lines(page, figure.caption)
    heights = (SKIP + TEXT_LINE * ceil(caption_width(page, line) / page.room) for line in lines)
    words = 1.1 + 1.3 * bool(lines) + sum(heights)
    if not (fit := fitted(page, figure, max(page.height - words, 1), LARGEST)):
        return "".join(map(page.block, instead(figure, page.style.lang)))
    caption = "".join(f"\\par\\medskip\n{caption_line(page, line)}" for line in lines)
    height = min(fit[0].height * fit[1] + words, page.height)
    page.place(f"{{\\centering\\smallskip\n{picture(page, *fit)}{caption}\\par\\smallskip}}", height)
    return ""


def picture(page: Article, drawing: Drawing, scale: float) -> str:
    """Its size is fixed, so a label that is wider than was reckoned cannot make a box overfull."""
    shapes = [_shape(page, shape, scale) for shape in drawing.shapes]
    used = {getattr(shape, key, "") for shape in drawing.shapes for key in ("fill", "colour")}
    colours = [f"\\definecolor{{{name}}}{{HTML}}{{{COLOURS[name].upper()}}}" for name in COLOURS if name in used]
    unit = decimal(scale)
    opening = f"\\begin{{tikzpicture}}[x={unit}em, y=-{unit}em, inner sep=0, line join=round]"
    bounds = f"\\useasboundingbox (0,0) rectangle {_point(drawing.width, drawing.height)};"
    return "\n  ".join([opening, *colours, bounds, *shapes]) + "\n\\end{tikzpicture}"


def _point(x: float, y: float) -> str:
    return f"({decimal(x)},{decimal(y)})"


def _shape(page: Article, shape: Shape, scale: float) -> str:
    if isinstance(shape, Writing):
        size = f", scale={decimal(shape.size * scale)}" * (shape.size * scale != 1)
        colour = f", text={shape.colour}" * (shape.colour != "ink")
        words = label(page, shape.text)
        return f"\\node[anchor={ANCHORS[shape.anchor]}{size}{colour}] at {_point(shape.x, shape.baseline)} {{{words}}};"
    options = [f"fill={shape.fill}"] * bool(shape.fill)
    if shape.colour and not (isinstance(shape, Path) and shape.fill):
        options += f"draw={shape.colour}", f"line width={decimal(shape.weight * scale)}em"
    if isinstance(shape, Rectangle):
        options += [f"rounded corners={decimal(shape.radius * scale)}em"] * bool(shape.radius)
        route = f"{_point(shape.x, shape.y)} rectangle {_point(shape.x + shape.width, shape.y + shape.height)}"
    else:
        options += ["dashed"] * shape.dashed
        route = " -- ".join([*(_point(*point) for point in shape.points), *["cycle"] * bool(shape.fill)])
    return f"\\path[{', '.join(options)}] {route};"
