"""Fitting a table to a width: long cells wrap, and columns that still do not fit go to a further table."""

from __future__ import annotations

from collections.abc import Sequence


def fitted_widths(natural: Sequence[float], room: float, gap: float, least: float) -> list[float]:
    """The widest columns give way first, but none is squeezed below `least`."""
    left, count = room - gap * (len(natural) - 1), len(natural)
    for width in sorted(natural):
        if width > left / count:
            cap = max(left / count, min(least, (room - gap) / 2))
            return [min(width, cap) for width in natural]
        left, count = left - width, count - 1
    return list(natural)


def column_groups(widths: Sequence[float], room: float, gap: float) -> list[list[int]]:
    """The columns of each table. Every one starts with the first column, which names the rows."""
    groups, used = [[0]], widths[0]
    for place in range(1, len(widths)):
        if groups[-1][1:] and used + gap + widths[place] > room + 1e-6:
            groups.append([0])
            used = widths[0]
        groups[-1].append(place)
        used += gap + widths[place]
    return groups
