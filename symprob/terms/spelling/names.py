"""A user's name: when it needs quotes, and how a book would set it."""

from __future__ import annotations

import re
from functools import lru_cache
from unicodedata import normalize

from symprob.terms.spelling.boxes import Box

RESERVED = frozenset(
    """and or not given in if then else for of by whether implies propto iid pi oo
    independent pairwise disjoint partition let assume find prove solve check show part""".split()  # noqa: SIM905
)
GREEK = dict(
    zip(
        """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi
        omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega""".split(),  # noqa: SIM905
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ",
        strict=True,
    )
)


def _reads_unquoted(name: str) -> bool:
    if not name.isidentifier() or name.lower() in RESERVED:
        return False
    return name.isascii() or (
        name != "Ω" and normalize("NFKC", name) == name and "\u0304" not in normalize("NFD", name)
    )


@lru_cache(maxsize=4096)
def typed(name: str) -> Box:
    if _reads_unquoted(name):
        return ("word", name)
    return ("word", '"' + re.sub(r'"|\\(?=["\\]|$)', r"\\\g<0>", name) + '"')


@lru_cache(maxsize=4096)
def typeset(name: str) -> Box:
    """`theta` is θ, `H_1`, `H1` and `Coin2` have subscripts, and words are upright."""
    if letter := _letter(name):
        return letter
    if parts := re.fullmatch(r"([^\W\d_]\w*?)(?:_([^\W_]+)|([0-9]+))", name):
        base, index = parts[1], parts[2] or parts[3]
        whole = index.isascii() and index.isdigit()
        if _letter(base) or (whole and (parts[2] or len(index) <= 2)) or len(index) == 1:
            return ("subscript", (typeset(base), ("digits", index) if whole else typeset(index)))
    return ("word", name)


def label(name: str) -> Box:
    """A variable's value follows an equals sign, so one such as `<5` is quoted."""
    return ("word", f"“{name}”" if name.startswith(("<", ">", "=")) else name)


def _letter(name: str) -> Box | None:
    name = GREEK.get(name, name)
    latin = len(name) == 1 and name.isascii() and name.isalpha()
    return ("letter", name) if latin or name in GREEK.values() else None
