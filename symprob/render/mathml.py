"""Boxes as MathML Core, which browsers set by themselves. The classes are the page's to style."""

from __future__ import annotations

from collections.abc import Callable
from html import escape

from symprob.terms.spelling.boxes import Target

TALL = ("<mfrac", "<munder", "<msubsup", "<mtable")
FIXED = ' stretchy="false"'


def _leaf(tag: str, attributes: str = "") -> Callable[[str], str]:
    return lambda text: f"<{tag}{attributes}>{escape(text).replace(' ', '&#160;')}</{tag}>"


def _around(tag: str, attributes: str = "") -> Callable[..., str]:
    return lambda *parts: f"<{tag}{attributes}>{''.join(parts)}</{tag}>"


_row = _around("mrow")


def _fence(opening: str, body: str, closing: str) -> str:
    if any(tag in body for tag in TALL):
        opening, closing = opening.replace(FIXED, ""), closing.replace(FIXED, "")
    return _row(opening, body, closing)


def _limits(sign: str, low: str, high: str) -> str:
    tag = "msubsup" if "∫" in sign else "munderover"
    return _row(f"<{tag}>{sign}{low}{high}</{tag}>", '<mspace width="0.17em"/>')


def _table(name: str, *rows: tuple[str, ...]) -> str:
    body = "".join("<mtr>" + "".join(f"<mtd>{cell}</mtd>" for cell in cells) + "</mtr>" for cells in rows)
    return f'<mtable class="{name}">{body}</mtable>'


MATHML: Target[str] = {
    # A browser takes <mtext> for a space, and would set the bar of P(Old | Faulty) as if it were the whole event.
    "word": _leaf("mi", ' mathvariant="normal" class="word"'),
    "text": _leaf("mtext"),
    **dict.fromkeys(("sign", "slash", "open", "close"), _leaf("mo", f' lspace="0" rspace="0"{FIXED}')),
    **dict.fromkeys(("gap", "kern"), lambda _: '<mspace width="0.17em"/>'),
    **{form: _around("mrow", f' class="{form}"') for form in ("changed", "wrong", "boxed")},
    "digits": _leaf("mn"),
    "letter": lambda letter: _leaf("mi", ' mathvariant="normal"' * ("Α" <= letter <= "Ω"))(letter),
    "function": _leaf("mi", ' mathvariant="normal"'),
    "large": _leaf("mo", ' lspace="0" rspace="0"'),
    "binary": _leaf("mo", ' form="infix"'),
    "relation": lambda sign: _leaf("mo", ' form="infix"')(sign.replace("|", "∣").replace("~", "∼")),
    "connective": lambda word: _leaf("mtext")(f" {word} "),
    "comma": _leaf("mo", ' lspace="0" rspace="0.17em"'),
    "indent": lambda _: '<mspace width="1em"/>',
    "row": _row,
    "fence": _fence,
    "power": _around("msup"),
    "subscript": _around("msub"),
    **dict.fromkeys(("fraction", "minor"), _around("mfrac")),
    "major": _around("mfrac", ' displaystyle="true"'),
    "root": _around("msqrt"),
    **dict.fromkeys(("limits", "scripts"), _limits),
    "binomial": lambda top, bottom: _row("<mo>(</mo>", f'<mfrac linethickness="0">{top}{bottom}</mfrac>', "<mo>)</mo>"),
    "overline": _around("mrow", ' style="border-top:0.06em solid;padding-top:0.12em"'),
    "brace": lambda body, label: f"<munder><munder>{body}<mo>⏟</mo></munder>{label}</munder>",
    "cases": lambda *cells: _row("<mo>{</mo>", _table("cases", *zip(cells[::2], cells[1::2], strict=True))),
    "stack": lambda *lines: _table("stack", *zip(lines)),
    "index": str,
    "live": '<mrow data-number="{}">{}</mrow>'.format,
    "reason": lambda *lines: _table("reason", *zip(lines)),
}
