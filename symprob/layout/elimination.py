"""A proof by elimination in a few lines. Its tables are all in the proof record, and are not for reading."""

from __future__ import annotations

from collections.abc import Sequence

from symprob.kernel.proof import Chain
from symprob.layout.blocks import Block, Paragraph, Style
from symprob.terms.nodes import Name, Weights
from symprob.terms.numbers import is_long
from symprob.terms.statements import Potential, SummedOut
from symprob.terms.wording import Phrase

MOST_NAMED = 8
SUMMED = Phrase(
    "The joint distribution is the product of the variables' tables. These are summed out in turn: {names}. "
    "The largest table on the way has {size} entries.",
    "Совместное распределение — произведение таблиц отдельных величин. Из него по очереди исключены {names}. "
    "Размер наибольшей промежуточной таблицы — {size}.",
    "联合分布是各变量概率表的乘积。依次消去：{names}。中间最大的表有 {size} 项。",
)
LONG = Phrase(
    "A lemma that is too long to print gives {quantity}, with {count} values.",
    "В лемме, которая слишком длинна для печати, найдено {quantity}; число значений — {count}.",
    "一个过长而未列出的引理给出了 {quantity}，共 {count} 个取值。",
)
MULTIPLIED = Phrase(
    "The joint distribution is the product of the variables' tables. With the question's values put in, no variable "
    "is left to sum out.",
    "Совместное распределение — произведение таблиц отдельных величин. После подстановки значений из вопроса "
    "исключать нечего.",
    "联合分布是各变量概率表的乘积。代入问题中的取值后，已没有需要消去的变量。",
)
MANY = Phrase("{names} ({count} in all)", "{names} (всего {count})", "{names}（共 {count} 个）")


def is_unreadable(chain: Chain) -> bool:
    """A sum of tables, or a distribution that is too long to print as a lemma."""
    return isinstance(chain.start, SummedOut) or (isinstance(chain.end, Weights) and is_long(chain.end))


def summary(chains: Sequence[Chain], style: Style) -> list[Block]:
    hidden = list(filter(is_unreadable, chains[:-1]))
    summed = [chain.start.name for chain in hidden if isinstance(chain.start, SummedOut)]
    names = list(dict.fromkeys(name for name in summed if isinstance(name, Name) and not name.name.startswith("#")))
    said = []
    if names:
        size = max(len(chain.end.keys) for chain in hidden if isinstance(chain.end, Potential))
        few = len(names) <= MOST_NAMED or style.detail == "full"
        listed = tuple(names) if few else MANY(names=(*names[:3], "…", names[-1]), count=len(names))
        said.append(SUMMED(names=listed, size=size))
    elif any(rewrite.law == "elimination" for step in chains[-1].steps for rewrite in step.rewrites):
        said.append(MULTIPLIED())
    said += [LONG(quantity=c.start, count=len(c.end.values)) for c in hidden if isinstance(c.end, Weights)]
    return [Paragraph(sentence.text(style.lang), "aside") for sentence in said]
