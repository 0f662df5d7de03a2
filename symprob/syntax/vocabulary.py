"""The names that the language knows."""

from __future__ import annotations

import re
from collections.abc import Iterable

ANY = 1_000_000
FUNCTIONS = {
    **dict.fromkeys(("sqrt", "exp", "ln", "abs", "floor", "factorial", "erf", "Phi", "gamma"), (1, 1)),
    **dict.fromkeys(("mod", "binomial", "beta"), (2, 2)),
    **dict.fromkeys(("min", "max", "mean"), (1, ANY)),
    **dict.fromkeys(("erfinv", "digamma", "atan", "asin"), (1, 1)),
    "log": (1, 2),
    "root": (4, 4),
}
"""Each with its least and greatest number of arguments."""
STATISTICS = {
    **dict.fromkeys(("E", "Var", "median"), (1, 1)),
    **dict.fromkeys(("Cov", "quantile"), (2, 2)),
    **dict.fromkeys(("density", "distribution", "map", "mle"), (1, ANY)),
}
PROBABILITIES = {"P", "Pr", "Prob", "ℙ", "Р", "p"}
ITERATED = {"sum", "prod", "integral"}
WITH_SYMBOL = {"diff", "argmin", "argmax"}
ALIASES = {"Φ": "Phi", "Γ": "gamma", "𝔼": "E"}
CALLED = {*FUNCTIONS, *STATISTICS, *PROBABILITIES, *ITERATED, *WITH_SYMBOL, *ALIASES, "odds", "count", "do"}
CONSTANTS = {"pi": "pi", "π": "pi", "oo": "oo", "∞": "oo"}
GREEK = {
    *("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu"),
    *("nu", "xi", "omicron", "pi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega"),
}
TOTALS = {"total", "totals", "grand total", "sum", "всего", "итого", "合计", "总计"}
"""Headings of a table's margins."""

FACTS_IN_WORDS = {
    r"solve\s+independent": "the equation that it means, `solve P(A and B) = P(A) P(B) for x`",
    r"exhaustive|partition\s*(;|$)|=\s*Ω|полн\w+ групп|完备": "`partition A, B, C`",
    r"exclusive|disjoint\s*(;|$)|=\s*∅|несовмест|互斥|互不相容": "`disjoint A, B`",
    r"independent\s*(;|$)|независим|独立": "`independent A, B`",
    r"(^|;)\s*\w+\s*=[^;=]*(\bor\b|\band\b|[∪∩&])": "`let C = A or B` to give an event a name",
}
EVENTS_IN_WORDS = {
    "xor": "exactly 1 of (A, B)",
    "Δ": "exactly 1 of (A, B)",
    "either": "A or B",
    "both": "A and B",
    "neither": "not A and not B",
    "no": "not A",
    "или": "A or B",
    "и": "A and B",
    "не": "not A",
}


def is_word(name: str) -> bool:
    """Whether it reads as a word of prose rather than as a letter of algebra."""
    return len(name) > 1 and name.isalpha() and name.lower() not in GREEK


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, if one is near."""
    from difflib import get_close_matches

    folded = {other.casefold(): other for other in sorted(known)}
    near = get_close_matches(name.casefold()[:100], folded, n=1, cutoff=0.7)
    return f" Did you mean `{folded[near[0]]}`?" if near else ""


def fact_hint(line: str) -> str:
    """How to write what the line seems to say in words."""
    written = next((form for words, form in FACTS_IN_WORDS.items() if re.search(words, line, re.IGNORECASE)), None)
    if written:
        return f" Write {written}"
    return " A fact is written like `P(A) = 0.3` or `independent A, B`, and a comment starts with `#`"
