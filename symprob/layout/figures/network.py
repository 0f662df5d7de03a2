"""The network in layers, downwards or to the right, with the query and the evidence marked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import dist

from symprob.answers.figures.records import ASKED, OBSERVED, Graph
from symprob.layout.figures.layers import Layers
from symprob.layout.figures.shapes import Drawing, Easel, Path, Point, Rectangle, Shape, Writing
from symprob.terms.wording import Phrase

TALL, HEAD = 1.8, 0.55
"""The height of a node, and the length of an arrow's head."""
ROLES = {ASKED: Phrase("query", "запрос", "查询"), OBSERVED: Phrase("evidence", "свидетельство", "证据")}


def draw(graph: Graph, easel: Easel) -> Drawing:
    """Downwards, unless it can be set much larger the other way."""
    layers = Layers([node.parents for node in graph.nodes])
    down, across = (_drawn(graph, layers, easel, sideways) for sideways in (False, True))
    chain = all(len(row) == 1 for row in layers.rows)
    return across if easel.scale(across) > easel.scale(down) * (0.85 if chain else 1.1) else down


def _drawn(graph: Graph, layers: Layers, easel: Easel, sideways: bool) -> Drawing:
    count, crowded = len(graph.nodes), len(graph.nodes) > 12
    widths = [max(TALL, easel.measure((node.label,)) + (0.7 if crowded else 1.3)) for node in graph.nodes]
    along, deep = ([TALL] * count, widths) if sideways else (widths, [TALL] * count)
    gap, step = (0.5, 1.7) if crowded else (1.6, 2.4)
    offsets = layers.positions([size + gap for size in along] + [gap + 0.2] * (len(layers.depth) - count))
    bands = [max((deep[node] for node in row if node < count), default=TALL) for row in layers.rows]
    starts = list(accumulate((band + step for band in bands), initial=0.1))

    def point(node: int, onward: float = 0, aside: float = 0) -> Point:
        depth = layers.depth[node]
        at = offsets[node] + aside, starts[depth] + bands[depth] / 2 + onward
        return at[::-1] if sideways else at

    def port(node: int, other: int, way: int) -> Point:
        """Edges meet a node's side in the order of their other ends, and leave its layer before they turn."""
        others = sorted((layers.below if way > 0 else layers.above)[node], key=offsets.__getitem__)
        pitch = min(1.4, max(along[node] - 1, 0.8) / len(others))
        return point(node, way * deep[node] / 2, pitch * (others.index(other) - (len(others) - 1) / 2))

    def clear(end: Point, node: int, way: int) -> list[Point]:
        spare = way * (bands[layers.depth[node]] - deep[node]) / 2
        return [(end[0] + spare, end[1])] if abs(spare) > 1 and layers.rows[layers.depth[node]][1:] else []

    def passage(node: int) -> list[Point]:
        """A long edge runs straight through a layer where a node is near."""
        depth = layers.depth[node]
        room = (abs(offsets[other] - offsets[node]) - along[other] / 2 for other in layers.rows[depth] if other < count)
        return [point(node, way * bands[depth] / 2) for way in ((-1, 1) if min(room, default=9) < 2.5 else (0,))]

    shapes: list[Shape] = []
    for first, *between, last in layers.routes:
        start, end = port(first, [*between, last][0], 1), port(last, [first, *between][-1], -1)
        bends = [bend for node in between for bend in passage(node)]
        shapes += _arrow([start, *clear(start, first, 1), *bends, *clear(end, last, -1), end], graph.nodes[last].cuts)
    for place, (node, width) in enumerate(zip(graph.nodes, widths, strict=True)):
        x, y = point(place)
        fill, colour = (f"{node.role}-tint", node.role) if node.role else ("paper", "ink")
        weight = 0.13 if node.role == ASKED else 0.05
        shapes.append(Rectangle(x - width / 2, y - TALL / 2, width, TALL, fill, colour, weight, 0.6))
        shapes.append(Writing(x, y, (node.label,)))
    extent = max(offset + (along[node] if node < count else 0) / 2 for node, offset in enumerate(offsets)) + gap / 2
    width, height = (starts[-1] - step + 0.1, extent) if sideways else (extent, starts[-1] - step + 0.1)
    used = [role for role in ROLES if any(node.role == role for node in graph.nodes)]
    entries = [(f"{role}-tint", ROLES[role]().text(easel.lang)) for role in used]
    spare = max(0, width - easel.key(entries, 0, 0, easel.room).width) / 2
    key = easel.key(entries, spare + 0.05, height + 0.8 * bool(entries), easel.room)
    return Drawing(max(width, key.width), key.height, (*shapes, *key.shapes))


def _arrow(points: Sequence[Point], cut: bool) -> Iterator[Shape]:
    colour = "rule" if cut else "ink"
    (x, y), before = points[-1], points[-2]
    dx, dy = ((tip - tail) / dist(points[-1], before) * HEAD for tip, tail in zip(points[-1], before, strict=True))
    yield Path(_rounded(_rounded([*points[:-1], (x - 0.8 * dx, y - 0.8 * dy)])), colour, dashed=cut)
    yield Path(
        ((x, y), (x - dx - 0.36 * dy, y - dy + 0.36 * dx), (x - dx + 0.36 * dy, y - dy - 0.36 * dx)), fill=colour
    )


def _rounded(points: Sequence[Point]) -> tuple[Point, ...]:
    """With each corner cut off."""
    cut: list[Point] = []
    for a, b in pairwise(points):
        share = min(0.25, 0.6 / (dist(a, b) or 1))
        cut += ((a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t) for t in (share, 1 - share))
    return (points[0], *cut[1:-1], points[-1])
