"""Figures, and the web page whose sliders move them."""

from __future__ import annotations

import random

from benchmarks.formats import screenings
from benchmarks.work import Feature


def illustrated(size: int, seed: int) -> str:
    """Each part has a tree, an area diagram, a table and a network."""
    return screenings(size, seed).replace("= ?", "= ?\nshow tree, area, table, network")


def movable(size: int, seed: int) -> str:
    return screenings(size, seed).replace("= ?", "= ?\nshow area")


def posteriors(size: int, seed: int) -> str:
    draw = random.Random(seed)
    return "\n".join(
        f"part {part + 1}\ntheta ~ Beta({draw.randint(1, 9)}, {draw.randint(1, 9)}); K | theta ~ Binomial(20, theta)\n"
        f"find distribution(theta | K = {draw.randint(0, 20)})\nshow plot"
        for part in range(size)
    )


FEATURES = [
    Feature("four figures, as TikZ", illustrated, format="beamer"),
    Feature("a posterior's plot, as TikZ", posteriors, format="latex"),
    Feature("HTML with sliders", movable, format="html"),
]
