"""A proof by elimination in a few lines. Its tables are all in the proof record, and are not for reading."""

from __future__ import annotations

from collections.abc import Sequence

from symprob.kernel.proof import Chain
from symprob.layout.blocks import Block, Paragraph, Style
from symprob.terms.nodes import Name, Term, Weights
from symprob.terms.statements import Potential, SummedOut
from symprob.terms.wording import Phrase

MOST_NAMED = 8
MOST_VALUES = 12
SUMMED = Phrase(
    "The joint distribution is the product of the variables' tables. Summed out of it, a lemma each: {names}. "
    "The largest table on the way has {size} entries.",
    "Совместное распределение — произведение таблиц отдельных величин. Из него по очереди исключены {names}. "
    "Чисел в самой большой промежуточной таблице: {size}.",
    "联合分布是各变量概率表的乘积。依次消去：{names}。中间最大的表有 {size} 项。",
)
MANY = Phrase("{names} ({count} in all)", "{names} (всего {count})", "{names}（共 {count} 个）")


def is_unreadable(chain: Chain) -> bool:
    """A sum of tables, or a distribution that is too long to print as a lemma."""
    return isinstance(chain.start, SummedOut) or (
        isinstance(chain.end, Weights) and len(chain.end.values) > MOST_VALUES
    )


def summary(hidden: Sequence[Chain], style: Style) -> list[Block]:
    steps = [chain.start for chain in hidden if isinstance(chain.start, SummedOut)]
    names: list[Term | str] = [
        *dict.fromkeys(s.name for s in steps if isinstance(s.name, Name) and s.name.name[0] != "#")
    ]
    if not names:
        return []
    size = max(len(chain.end.keys) for chain in hidden if isinstance(chain.end, Potential))
    few = len(names) <= MOST_NAMED or style.detail == "full"
    listed = tuple(names) if few else MANY(names=(*names[:3], "…", names[-1]), count=len(names))
    return [Paragraph(SUMMED(names=listed, size=size).text(style.lang), "aside")]
