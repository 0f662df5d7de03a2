"""The size of typeset boxes, in ems. It errs a little on the large side of Computer Modern and its relatives."""

from __future__ import annotations

from functools import cache

from symprob.render.folding import Size
from symprob.terms.spelling.boxes import Target, speller
from symprob.terms.wording import columns

SMALL, SCRIPT = 0.86, 0.8
"""The width of a reason's type and of an exponent's, against the text's."""

LINE = 1.0
UPRIGHT = {
    **dict.fromkeys("il.,:;!'[]", 0.29),
    **dict.fromkeys(" fj-", 0.34),
    **dict.fromkeys("rst()I", 0.4),
    **dict.fromkeys("0123456789/acegoz", 0.5),
    **dict.fromkeys("bdhknpquvxy", 0.56),
    **dict.fromkeys("mw%жмфшщыю", 0.84),
    **dict.fromkeys("MWЖМФШЩЫЮ…—", 1.17),
}
ITALIC = {
    **dict.fromkeys("ijlt", 0.47),
    **dict.fromkeys("IJLST", 0.73),
    **dict.fromkeys("ACEFGOPQRUYZwω", 0.8),
    **dict.fromkeys("mHKNX", 0.92),
    **dict.fromkeys("MW", 1.09),
}


@cache
def _character(sign: str) -> float:
    return UPRIGHT.get(sign) or (1.02 if columns(sign) > 1 else 0.59 if sign.islower() else 0.79)


def _upright(text: str) -> Size:
    return sum(map(_character, text)), LINE


def _across(*parts: Size) -> Size:
    width, height = 0.0, LINE
    for part in parts:
        width += part[0]
        if part[1] > height:
            height = part[1]
    return width, height


def _down(*parts: Size, gap: float = 0.5) -> Size:
    widths, heights = zip(*parts, strict=True)
    return max(widths), sum(heights) + gap * (len(parts) - 1)


def _padded(size: Size, width: float, height: float) -> Size:
    return size[0] + width, size[1] + height


def _script(size: Size) -> Size:
    return size[0] * SCRIPT, size[1] * SCRIPT


def _fence(opening: Size, body: Size, closing: Size) -> Size:
    if body[1] < 1.29:
        return opening[0] + body[0] + closing[0], body[1]
    return _padded(body, 1.3 if body[1] < 1.7 else 2, 0.1)


def _limits(sign: Size, low: Size, high: Size) -> Size:
    """Only an integral is narrow, and it has its limits beside it."""
    widest = SCRIPT * max(low[0], high[0])
    if sign[0] <= 1:
        return 0.35 + sign[0] + widest, 2.6
    return 0.35 + max(sign[0], widest), 3.1 if high[0] else 2.5 if sign[0] < 2 else 1.9  # 1.9 for arg max


def _cases(*cells: Size) -> Size:
    values, conditions = _down(*cells[::2]), _down(*cells[1::2])
    return values[0] + conditions[0] + 2.4, max(values[1], conditions[1]) + 0.6


RULER: Target[Size] = {
    **dict.fromkeys(("digits", "word", "text", "sign", "slash"), _upright),
    **dict.fromkeys(("open", "close"), lambda sign: (0.5 if sign in "{}⌊⌋" else 0.39, LINE)),
    **dict.fromkeys(("gap", "kern"), lambda _: (0.17, LINE)),
    **dict.fromkeys(("row", "changed"), _across),
    **dict.fromkeys(("wrong", "overline"), lambda body: _padded(body, 0.05, 0.2)),
    **dict.fromkeys(("power", "subscript"), lambda base, s: (base[0] + SCRIPT * s[0] + 0.05, base[1] + 0.2 * s[1])),
    "letter": lambda letter: (ITALIC.get(letter) or (0.6 if letter.islower() else 0.86), LINE),
    "function": lambda name: _padded(_upright(name), 0.17, 0),
    "connective": lambda word: _padded(_upright(word), 0.67, 0),
    "large": lambda sign: (1 if sign == "∫" else 1.45, LINE),
    "binary": lambda _: (1.23, LINE),
    "relation": lambda sign: (0.84 if sign == "|" else 1.56 if sign == "→" else 1.34, LINE),
    "comma": lambda sign: (0.45 if sign == "," else 0.78, LINE),
    "indent": lambda _: (1, LINE),
    "fence": _fence,
    "fraction": lambda top, bottom: (max(top[0], bottom[0]) + 0.25, top[1] + bottom[1] + 0.3),
    "major": lambda top, bottom: (max(top[0], bottom[0]) + 0.25, top[1] + bottom[1] + 0.6),
    "minor": lambda top, bottom: (SCRIPT * max(top[0], bottom[0]) + 0.25, 0.65 * (top[1] + bottom[1])),
    "binomial": lambda top, bottom: _padded(_down(top, bottom), 1.5, 0),
    "limits": _limits,
    "scripts": lambda sign, low, high: (sign[0] + SCRIPT * max(low[0], high[0]) + 0.1, 1.3),
    "root": lambda body: _padded(body, 1.05, 0.3),
    "cases": _cases,
    "stack": _down,
    "brace": lambda body, label: _down(_padded(body, 0.34, 0), (1.8, 0.2), _script(label), gap=0.4),
    "boxed": lambda body: _padded(body, 0.7, 0.7),
    "index": _upright,
    "live": lambda _, body: body,
    "reason": lambda *lines: (SMALL * _down(*lines)[0], _down(*lines, gap=0.1)[1]),
}
size_of = speller(RULER)
