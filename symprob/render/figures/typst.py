"""A drawing in Typst, with no packages."""

from __future__ import annotations

from symprob.layout.figures import Figure
from symprob.layout.figures.shapes import COLOURS, Path, Rectangle, Shape, Writing
from symprob.render.figures import caption_line, caption_lines, decimal, fitted, instead, label
from symprob.render.typst import Typst

PAGE = 50
WRITE = """let write(x, y, side, size, it) = place(dx: x, dy: y, context {
    let body = box(text(size: size, top-edge: "baseline", bottom-edge: "baseline", it))
    let width = measure(body).width
    move(dx: -side * width, box(width: width + 1em, height: 0pt, align(left + bottom, body)))
  })"""
SIDES = {"start": 0, "middle": 0.5, "end": 1}


def in_typst(page: Typst, figure: Figure) -> str:
    if not (fit := fitted(page, figure, PAGE)):
        return "\n\n".join(map(page.block, instead(figure, page.style.lang)))
    drawing, scale = fit
    body = "\n  ".join([WRITE, *(_shape(page, shape) for shape in drawing.shapes)])
    size = f"width: {_em(drawing.width)}, height: {_em(drawing.height)}"
    picture = f"#text(size: {_em(scale)}, box({size}, align(left + top, {{\n  {body}\n}})))"
    caption = "".join(f"\n\n{caption_line(page, line)}" for line in caption_lines(page, figure.caption))
    return f"#align(center, block(breakable: false, above: 1.6em)[\n{picture}{caption}\n])"


def _em(length: float) -> str:
    return f"{decimal(length)}em"


def _colour(name: str) -> str:
    return f'rgb("{COLOURS[name]}")' if name else "none"


def _shape(page: Typst, shape: Shape) -> str:
    if isinstance(shape, Writing):
        words = label(page, shape.text)
        body = f"[{words}]" if shape.colour == "ink" else f"text({_colour(shape.colour)})[{words}]"
        return f"write({_em(shape.x)}, {_em(shape.baseline)}, {SIDES[shape.anchor]}, {_em(shape.size)}, {body})"
    dash = ', dash: "dashed"' * (isinstance(shape, Path) and shape.dashed)
    stroke = f'(paint: {_colour(shape.colour)}, thickness: {_em(shape.weight)}, join: "round"{dash})'
    if isinstance(shape, Rectangle):
        size = f"width: {_em(shape.width)}, height: {_em(shape.height)}, radius: {_em(shape.radius)}"
        paint = f"fill: {_colour(shape.fill)}, stroke: {stroke if shape.colour else 'none'}"
        return f"place(dx: {_em(shape.x)}, dy: {_em(shape.y)}, rect({size}, {paint}))"
    points = [f"({_em(x)}, {_em(y)})" for x, y in shape.points]
    if shape.fill:
        return f"place(polygon(fill: {_colour(shape.fill)}, {', '.join(points)}))"
    return f"place(curve(stroke: {stroke}, curve.move({points[0]}), ..({', '.join(points[1:])},).map(curve.line)))"
