"""A layered drawing of a graph without cycles, after Sugiyama: layers, then their order, then positions."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from random import Random
from statistics import fmean

SWEEPS, TRIES = 6, 8


class Layers:
    """Nodes are numbered with parents first. A long edge passes through a further node in each layer on its way."""

    def __init__(self, parents: Sequence[Sequence[int]]) -> None:
        self.depth = _depths(parents)
        self.routes: list[list[int]] = []
        for child, own in enumerate(parents):
            for parent in own:
                between = range(self.depth[parent] + 1, self.depth[child])
                self.routes.append([parent, *range(len(self.depth), len(self.depth) + len(between)), child])
                self.depth += between
        self.above: list[list[int]] = [[] for _ in self.depth]
        self.below: list[list[int]] = [[] for _ in self.depth]
        for upper, lower in (link for route in self.routes for link in pairwise(route)):
            self.above[lower].append(upper)
            self.below[upper].append(lower)
        rows = [[node for node, at in enumerate(self.depth) if at == depth] for depth in range(max(self.depth) + 1)]
        self.rows, shuffle = self._untangled(rows), Random(0)
        for _ in range(TRIES):
            if self.crossings(self.rows):
                other = self._untangled([shuffle.sample(row, len(row)) for row in rows])
                self.rows = min(self.rows, other, key=self.crossings)

    def crossings(self, rows: Sequence[Sequence[int]]) -> int:
        place = {node: at for row in rows for at, node in enumerate(row)}
        return sum(
            self._crossed(a, b, place, self.below) for row in rows for i, a in enumerate(row) for b in row[i + 1 :]
        )

    @staticmethod
    def _crossed(left: int, right: int, place: dict[int, int], neighbours: list[list[int]]) -> int:
        return sum(place[a] > place[b] for a in neighbours[left] for b in neighbours[right])

    def _untangled(self, rows: list[list[int]]) -> list[list[int]]:
        """Each node goes to the mean place of its neighbours, and then neighbours in a row swap where that helps."""
        place = {node: at for row in rows for at, node in enumerate(row)}
        rows = [list(row) for row in rows]
        for sweep in range(SWEEPS):
            near = self.below if sweep % 2 else self.above
            for row in rows[:: -1 if sweep % 2 else 1]:
                row.sort(key=lambda node: fmean([place[other] for other in near[node]] or [place[node]]))
                place |= {node: at for at, node in enumerate(row)}
        for row in rows * 3:
            for at in range(len(row) - 1):
                a, b = row[at : at + 2]
                sides = self.above, self.below
                if sum(self._crossed(a, b, place, side) - self._crossed(b, a, place, side) for side in sides) > 0:
                    row[at : at + 2], place[a], place[b] = (b, a), at + 1, at
        return rows

    def positions(self, sizes: Sequence[float]) -> list[float]:
        """Centres along the layers, from 0: near the neighbours', but no further out than the fullest layer needs."""
        extent = 1.15 * max(sum(sizes[node] for node in row) for row in self.rows)
        centres = [extent / 2] * len(sizes)
        for sweep in range(4 * SWEEPS):
            for row in self.rows[:: -1 if sweep % 2 else 1]:
                wanted = [fmean([centres[n] for n in self.above[v] + self.below[v]] or [centres[v]]) for v in row]
                for node, centre in zip(row, _packed(wanted, [sizes[v] for v in row], extent), strict=True):
                    centres[node] = centre
        start = min(centre - size / 2 for centre, size in zip(centres, sizes, strict=True))
        return [centre - start for centre in centres]


def _depths(parents: Sequence[Sequence[int]]) -> list[int]:
    """Below all the parents, and then as near the children as may be, for a node with more of those."""
    depths: list[int] = []
    for own in parents:
        depths.append(max((depths[parent] + 1 for parent in own), default=0))
    for node in reversed(range(len(parents))):
        children = [depths[child] for child, own in enumerate(parents) if node in own]
        if len(children) > len(parents[node]):
            depths[node] = min(children) - 1
    return depths


def _packed(wanted: Sequence[float], sizes: Sequence[float], extent: float) -> list[float]:
    """The nearest centres, in least squares, at which nothing overlaps: runs that would are pooled."""
    offsets = [end - size / 2 for end, size in zip(accumulate(sizes), sizes, strict=True)]
    pools: list[list[float]] = []
    for centre, offset in zip(wanted, offsets, strict=True):
        pools.append([centre - offset])
        while pools[1:] and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    shifts = [min(max(fmean(pool), 0), extent - sum(sizes)) for pool in pools for _ in pool]
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]
