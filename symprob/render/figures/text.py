"""Figures in characters: the tree as an outline, and the others as tables."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil

from symprob.answers.figures.records import Branch, Plot, Tree
from symprob.layout.figures import Figure, plot
from symprob.layout.figures.wording import MARKS
from symprob.render.figures import captioned
from symprob.render.markdown import Markdown
from symprob.render.page import Renderer
from symprob.render.text import Terminal
from symprob.terms.nodes import Relation, Term
from symprob.terms.wording import columns, padded

SKYLINE, STOREYS, BLOCKS = 60, 4, " ▁▂▃▄▅▆▇█"


def in_text(page: Terminal, figure: Figure) -> str:
    lines = _sketch(page, figure)
    fits = lines and max(map(columns, lines)) <= page.width
    body = "\n".join(lines) if fits else page.grid(figure.listed(page.style.lang))
    return _captioned(page, figure, body)


def in_markdown(page: Markdown, figure: Figure) -> str:
    """GitHub shows neither inline SVG nor an embedded image."""
    terminal = Terminal(page.style)
    terminal.use(page.printer.notation)
    if sketch := "\n".join(_sketch(terminal, figure)):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", sketch))])
        body = f"{fence}text\n{sketch}\n{fence}"
    else:
        body = page.grid(figure.listed(page.style.lang))
    return _captioned(page, figure, body)


def _captioned(page: Renderer, figure: Figure, body: str) -> str:
    """Bars become the Bayes table, in which nothing is scaled."""
    tabled = isinstance(figure.subject, Plot) and figure.subject.cases
    return "\n\n".join([body, *map(page.block, [] if tabled else captioned(figure))])


def _sketch(page: Terminal, figure: Figure) -> list[str]:
    if isinstance(figure.subject, Plot):
        return [] if plot.has_bars(figure.subject) else _skylines(page, figure.subject)
    if not (figure.kind == "tree" and isinstance(figure.subject, Tree)):
        return []
    rows = list(_outline(page, figure.subject.branches, "  ", "┌"))
    stems, joints = (max(columns(row[place]) for row in rows) for place in (0, 1))
    return [f"{padded(stem, stems)}   {padded(joint, joints)}  {mark}".rstrip() for stem, joint, mark in rows]


def _skylines(page: Terminal, subject: Plot) -> list[str]:
    """Each curve in block characters, to one scale, above one axis."""
    (curves, top), places = plot.series(subject), subject.places
    names = [curve.name.words(page.style.lang) for curve in curves]
    margin = 4 + max(map(columns, names))
    width = int(max(min(SKYLINE, page.width - margin - 10), 10))
    step = (places[-1] - places[0]) / width
    starts = [min(bisect_left(places, places[0] + step * k), len(places) - 1) for k in range(width + 1)]
    lines = []
    for name, curve in zip(names, curves, strict=True):
        eighths = [round(8 * STOREYS * max(curve.heights[a : max(b, a + 1)]) / top) for a, b in pairwise(starts)]
        for storey in reversed(range(max(1, ceil(max(eighths) / 8)))):
            blocks = "".join(BLOCKS[min(max(height - 8 * storey, 0), 8)] for height in eighths)
            lines.append((padded("" if storey else f"  {name}", margin) + blocks).rstrip())
        lines.append("")
    axis, labels = ["─"] * (width + 1), ""
    for tick in plot.ticks(places[0], places[-1], subject.discrete, most=width // 9 + 1):
        at, label = round((float(tick) - places[0]) / step), page.spelt(page.phrase((plot.axis_label(tick),)))
        axis[at], labels = "┬", padded(labels + " ", margin + at - len(label) // 2) + label
    variable = page.spelt(page.phrase((subject.variable or "",)))
    return [*lines[:-1], f"{' ' * margin}{''.join(axis)} {variable}", labels]


def _outline(page: Terminal, branches: Sequence[Branch], indent: str, first: str) -> Iterator[tuple[str, str, str]]:
    def spelt(term: Term) -> str:
        return page.spelt(page.phrase((term,)))

    chances = [spelt(branch.chance.value) for branch in branches]
    for place, (branch, chance) in enumerate(zip(branches, chances, strict=True)):
        last = place == len(branches) - 1
        run = f"─ {chance} {'─' * (1 + max(map(columns, chances)) - columns(chance))} "
        stem = f"{indent}{'└' if last else '├' if place else first}{run}{spelt(branch.event)}"
        if branch.branches:
            yield stem, "", ""
            yield from _outline(page, branch.branches, indent + (" " if last else "│") + " " * columns(run), "├")
        else:
            yield stem, spelt(Relation(branch.joint.quantity, "=", branch.joint.value)), MARKS[branch.role]
