"""The probability tree, from left to right, with the paths that matter marked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from symprob.answers.figures.records import Branch, Tree, common_variable, leaves
from symprob.layout.figures.shapes import SMALL, Drawing, Easel, Path, Rectangle, Shape, Writing
from symprob.terms.nodes import Relation
from symprob.terms.wording import Text

FORK, PAD = 2.4, 0.35
"""The width over which branches part, and the space around a name."""


def draw(tree: Tree, easel: Easel) -> Drawing:
    """Each leaf names its probability in full, if there is room."""
    named = _Geometry(tree, easel, True).drawing()
    return named if named.width <= easel.room / 0.85 else _Geometry(tree, easel, False).drawing()


def _levels(branches: Sequence[Branch]) -> Iterator[Sequence[Branch]]:
    while branches:
        yield branches
        branches = [below for branch in branches for below in branch.branches]


class _Geometry:
    def __init__(self, tree: Tree, easel: Easel, named: bool) -> None:
        self.tree, self.easel, self.named = tree, easel, named
        self.shapes: list[Shape] = []
        levels = list(_levels(tree.branches))
        self.headings = list(map(common_variable, levels))
        self.top = 1.7 * any(self.headings) + 0.3
        self.leaves = list(leaves(tree.branches))
        self.row = max(1.45, min(3, (min(easel.height, 24) - self.top) / len(self.leaves)))
        self.rows = count()
        self.columns: list[tuple[float, float, float]] = []
        """For each stage: where its branches start, and where its names start and end."""
        x = 0.3
        for depth, level in enumerate(levels):
            run = max(SMALL * easel.measure((easel.shown(branch.chance),)) for branch in level)
            title = SMALL * easel.measure((heading,)) if (heading := self.headings[depth]) else 0
            names = x + FORK + max(run + 0.6, 2.2, title - FORK)
            end = names + 2 * PAD + max(easel.measure(self._name(branch, depth)) for branch in level)
            self.columns.append((x, names, end))
            x = end
        self.joints = x + 1.2

    def drawing(self) -> Drawing:
        for heading, (start, _, end) in zip(self.headings, self.columns, strict=True):
            if heading:
                self.shapes.append(Writing((start + 0.6 + end) / 2, 0.7, (heading,), size=SMALL))
                self.shapes.append(Path(((start + 0.6, 1.45), (end, 1.45)), weight=0.03))
        y = self._fork(self.tree.branches, 0)
        self.shapes.append(Rectangle(0.1, y - 0.2, 0.4, 0.4, "ink", radius=0.2))
        width = self.joints + 2 * PAD + max(self.easel.measure(self._joint(leaf)) for leaf in self.leaves)
        return Drawing(width + 0.1, self.top + self.row * (len(self.leaves) - 1) + 2.3, tuple(self.shapes))

    def _name(self, branch: Branch, depth: int) -> Text:
        return (branch.event.right if self.headings[depth] and isinstance(branch.event, Relation) else branch.event,)

    def _joint(self, leaf: Branch) -> Text:
        return (self.easel.equation(leaf.joint) if self.named else self.easel.shown(leaf.joint),)

    def _fork(self, branches: Sequence[Branch], depth: int) -> float:
        """Draws the branches and all beyond them, and returns the height from which they start."""
        start, names, end = self.columns[depth]
        heights = [self._fork(each.branches, depth + 1) if each.branches else self._leaf(each) for each in branches]
        middle = (heights[0] + heights[-1]) / 2
        for branch, y in sorted(zip(branches, heights, strict=True), key=lambda pair: bool(pair[0].role)):
            name = self._name(branch, depth)
            points = (start, middle), (start + FORK, y), (names, y)
            self.shapes += (
                Path(points, branch.role or "rule", 0.13 if branch.role else 0.05),
                Writing((start + FORK + names) / 2, y - 0.62, (self.easel.shown(branch.chance),), size=SMALL),
                Writing((names + end) / 2, y, name) if branch.branches else Writing(names + PAD, y, name, "start"),
            )
            if not branch.branches and depth + 1 < len(self.columns):
                self.shapes.append(Path(((end, y), (self.joints - 0.4, y)), weight=0.03, dashed=True))
        return middle

    def _leaf(self, leaf: Branch) -> float:
        y, text = self.top + 1 + self.row * next(self.rows), self._joint(leaf)
        if leaf.role:
            width = max(self.easel.measure(self._joint(each)) for each in self.leaves if each.role) + 2 * PAD
            self.shapes.append(Rectangle(self.joints, y - 0.68, width, 1.36, f"{leaf.role}-tint", radius=0.25))
        self.shapes.append(Writing(self.joints + PAD, y, text, "start"))
        return y
